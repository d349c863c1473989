"""Microsoft Agent Framework on the Responses API. With `unstored`, it resends each turn."""

import asyncio
import os
import sys

os.environ |= {"AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true", "ENABLE_SENSITIVE_DATA": "true"}

from agent_framework import Agent
from agent_framework.openai import OpenAIChatClient
from application import POLICY, SCENARIOS, broken, lookup, scenario


async def main():
    client = OpenAIChatClient(model="gpt-4o-mini")
    options = {"default_options": {"store": False}} if "unstored" in sys.argv else {}
    agent = Agent(client, POLICY, name="shop", tools=[lookup, broken], **options)
    for name, question in SCENARIOS.items():
        with scenario(name):
            if name == "stream":
                [update async for update in agent.run(question, stream=True)]
            else:
                await agent.run(question)


asyncio.run(main())
