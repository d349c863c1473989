"""smolagents under OpenInference. With `openai`, the SDK's instrumentor is on too."""

import os
import sys

os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}

from application import POLICY, SCENARIOS, broken, lookup, scenario
from openinference.instrumentation.smolagents import SmolagentsInstrumentor
from smolagents import OpenAIModel, ToolCallingAgent, tool

SmolagentsInstrumentor().instrument()
if "openai" in sys.argv:
    from openinference.instrumentation.openai import OpenAIInstrumentor

    OpenAIInstrumentor().instrument()

model, tools = OpenAIModel("gpt-4o-mini"), [tool(lookup), tool(broken)]
for name, question in SCENARIOS.items():
    options = {"instructions": POLICY, "stream_outputs": name == "stream", "verbosity_level": -1}
    with scenario(name):
        ToolCallingAgent(tools, model, **options).run(question)
