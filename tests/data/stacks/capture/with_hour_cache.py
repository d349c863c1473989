"""Writes to Anthropic's one-hour cache, with the SDK's own tracing off."""

import os
import sys
import time

os.environ |= {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "USE_OTEL_LITELLM_REQUEST_SPAN": "true",
    "ANTHROPIC_OPEN_TELEMETRY": "false",
    "HAYSTACK_TELEMETRY_ENABLED": "False",
    "HAYSTACK_CONTENT_TRACING_ENABLED": "true",
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY",
    "ANTHROPIC_BASE_URL": os.environ["PROVIDER_URL"],
    "ANTHROPIC_API_KEY": "simulated",
}

from application import POLICY, QUESTION, URL, scenario, trace

MODEL, HOUR = "claude-sonnet-4-6", {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
SYSTEM, USER = [{"type": "text", "text": POLICY} | HOUR], {"role": "user", "content": QUESTION}


def litellm(streams):
    import litellm

    litellm.telemetry, litellm.callbacks = False, ["otel"]
    messages = [{"role": "system", "content": SYSTEM}, USER]
    list(litellm.completion(f"anthropic/{MODEL}", messages, api_base=URL, stream=streams))
    time.sleep(1)  # it writes its spans in the background


def haystack(streams):
    from haystack import tracing
    from haystack.components.agents import Agent
    from haystack.dataclasses import ChatMessage
    from haystack_integrations.components.generators.anthropic import AnthropicChatGenerator
    from haystack_integrations.tracing.opentelemetry import OpenTelemetryTracer

    tracing.enable_tracing(OpenTelemetryTracer(trace.get_tracer("my_application")))
    messages = [ChatMessage.from_system(POLICY, meta=HOUR), ChatMessage.from_user(QUESTION)]
    agent = Agent(chat_generator=AnthropicChatGenerator(model=MODEL))
    agent.run(messages, (lambda chunk: None) if streams else None)


def sdk(streams):
    import anthropic

    request = {"model": MODEL, "max_tokens": 200, "system": SYSTEM, "messages": [USER]}
    list(anthropic.Anthropic().messages.create(**request, stream=streams))


def openllmetry(streams):
    from opentelemetry.instrumentation.anthropic import AnthropicInstrumentor

    streams or AnthropicInstrumentor().instrument()
    sdk(streams)


def official(streams):
    from opentelemetry.instrumentation.genai.anthropic import AnthropicInstrumentor

    streams or AnthropicInstrumentor().instrument()
    sdk(streams)


for name in ("plain", "stream"):
    with scenario(name):
        globals()[sys.argv[1]](name == "stream")
