"""Haystack, under its own tracer or under `openinference`, and the SDK's with `openai`."""

import os
import sys

os.environ |= {"HAYSTACK_TELEMETRY_ENABLED": "False", "HAYSTACK_CONTENT_TRACING_ENABLED": "true"}

from application import POLICY, QUESTION, SCENARIOS, broken, lookup, scenario, trace
from haystack import Document, Pipeline, tracing
from haystack.components.agents import Agent
from haystack.components.builders import ChatPromptBuilder
from haystack.components.generators.chat import OpenAIChatGenerator
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.dataclasses import ChatMessage
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.tools import tool

if "openinference" in sys.argv:
    from openinference.instrumentation.haystack import HaystackInstrumentor

    HaystackInstrumentor().instrument()
else:
    from haystack_integrations.tracing.opentelemetry import OpenTelemetryTracer

    tracing.enable_tracing(OpenTelemetryTracer(trace.get_tracer("my_application")))
if "openai" in sys.argv:
    from openinference.instrumentation.openai import OpenAIInstrumentor

    OpenAIInstrumentor().instrument()

model = OpenAIChatGenerator(model="gpt-4o-mini", max_retries=1)
agent = Agent(chat_generator=model, tools=[tool(lookup), tool(broken)], system_prompt=POLICY)
STREAM = {
    "streaming_callback": lambda chunk: None,
    "generation_kwargs": {"stream_options": {"include_usage": True}},
}
for name, question in SCENARIOS.items():
    with scenario(name):
        agent.run(messages=[ChatMessage.from_user(question)], **STREAM if name == "stream" else {})

store, rag = InMemoryDocumentStore(), Pipeline()
store.write_documents([Document(content="DOC1: the return window is 30 days.")])
template = [
    ChatMessage.from_system("{% for d in documents %}{{ d.content }}{% endfor %}"),
    ChatMessage.from_user("{{ query }}"),
]
rag.add_component("search", InMemoryBM25Retriever(store))
rag.add_component("prompt", ChatPromptBuilder(template, required_variables="*"))
rag.add_component("llm", OpenAIChatGenerator(model="gpt-4o-mini"))
rag.connect("search.documents", "prompt.documents")
rag.connect("prompt.prompt", "llm.messages")
with scenario("rag"):
    rag.run({"search": {"query": QUESTION}, "prompt": {"query": QUESTION}})
