"""AutoGen's own spans, with OpenLLMetry's OpenAI instrumentor for the calls."""

import asyncio

from application import POLICY, SCENARIOS, broken, lookup, scenario
from autogen_agentchat.agents import AssistantAgent
from autogen_ext.models.openai import OpenAIChatCompletionClient
from opentelemetry.instrumentation.openai import OpenAIInstrumentor

OpenAIInstrumentor().instrument()


async def main():
    for name, question in SCENARIOS.items():
        streams = name == "stream"
        options = {"stream_options": {"include_usage": True}} if streams else {}
        agent = AssistantAgent(
            "shop",
            OpenAIChatCompletionClient(model="gpt-4o-mini", **options),
            tools=[lookup, broken],
            system_message=POLICY,
            model_client_stream=streams,
            max_tool_iterations=3,
        )
        with scenario(name):
            await agent.run(task=question)


asyncio.run(main())
