"""CrewAI under OpenInference, with the OpenAI SDK's instrumentor or, with `events`, without it."""

import os
import sys

os.environ |= {
    "CREWAI_DISABLE_TELEMETRY": "true",
    "CREWAI_TRACING_ENABLED": "false",
    "CREWAI_DISABLE_VERSION_CHECK": "true",
    "ANONYMIZED_TELEMETRY": "False",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}

from application import POLICY, SCENARIOS, broken, lookup, scenario
from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool
from openinference.instrumentation.crewai import CrewAIInstrumentor
from openinference.instrumentation.openai import OpenAIInstrumentor

CrewAIInstrumentor().instrument(use_event_listener="events" in sys.argv)
if "events" not in sys.argv:
    OpenAIInstrumentor().instrument()

for name, question in SCENARIOS.items():
    agent = Agent(
        role="shop",
        goal="Help customers.",
        backstory=POLICY,
        llm=LLM(model="gpt-4o-mini", stream=name == "stream", max_retries=0),
        tools=[tool(lookup), tool(broken)] if "USE:" in question else [],
        max_retry_limit=1,
    )
    task = Task(description=question, expected_output="One sentence.", agent=agent)
    with scenario(name):
        Crew(agents=[agent], tasks=[task], tracing=False).kickoff()
