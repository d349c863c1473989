"""Agno under OpenInference, with its own retries in place of the SDK's."""

import os

os.environ["AGNO_TELEMETRY"] = "false"

from agno.agent import Agent
from agno.models.openai import OpenAIChat
from application import POLICY, SCENARIOS, broken, lookup, scenario
from openinference.instrumentation.agno import AgnoInstrumentor

AgnoInstrumentor().instrument()
model = OpenAIChat("gpt-4o-mini", max_retries=0, retries=1)
for name, question in SCENARIOS.items():
    agent = Agent(
        name="shop", model=model, tools=[lookup, broken], instructions=POLICY, telemetry=False
    )
    with scenario(name):
        list(agent.run(question, stream=True)) if name == "stream" else agent.run(question)
