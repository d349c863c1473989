"""A Semantic Kernel agent. With `openai`, the SDK's instrumentor stands in for its logs."""

import asyncio
import logging
import os
import sys

os.environ |= {
    "AZURE_TELEMETRY_DISABLED": "true",
    "SEMANTICKERNEL_EXPERIMENTAL_GENAI_ENABLE_OTEL_DIAGNOSTICS_SENSITIVE": "true",
}

from application import POLICY, SCENARIOS, broken, lookup, scenario
from opentelemetry.instrumentation.logging.handler import LoggingHandler
from semantic_kernel.agents import ChatCompletionAgent
from semantic_kernel.connectors.ai.open_ai import OpenAIChatCompletion
from semantic_kernel.functions import kernel_function

if "openai" in sys.argv:
    from openinference.instrumentation.openai import OpenAIInstrumentor

    OpenAIInstrumentor().instrument()
else:
    logging.getLogger("semantic_kernel").addHandler(LoggingHandler())
    logging.getLogger("semantic_kernel").setLevel(logging.INFO)


class Shop:
    lookup = staticmethod(kernel_function(lookup))
    broken = staticmethod(kernel_function(broken))


async def main():
    service = OpenAIChatCompletion(ai_model_id="gpt-4o-mini")
    agent = ChatCompletionAgent(service=service, name="shop", instructions=POLICY, plugins=[Shop()])
    for name, question in SCENARIOS.items():
        with scenario(name):
            if name == "stream":
                [chunk async for chunk in agent.invoke_stream(question)]
            else:
                await agent.get_response(question.replace("USE:", "USE:Shop-"))


asyncio.run(main())
