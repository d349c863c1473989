"""The order agent of the same shop: a loop of model calls and tools on the real Anthropic SDK."""

import asyncio
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from monitor.demo.order_tools import MAX_TOOL_CALLS, PENDING, TOOLS
from monitor.demo.sdk import call_errors, traced_client
from monitor.demo.simulation.faults import Fault
from monitor.demo.simulation.levels import AGENT, MODEL

if TYPE_CHECKING:
    from anthropic import Anthropic
    from anthropic.types import Message

_SCHEMA = {"type": "object", "properties": {"reference": {"type": "string"}}}
_DEFINITIONS: list[Any] = [
    {"name": name, "description": tool.description, "input_schema": _SCHEMA}
    for name, tool in TOOLS.items()
]


class Agent:
    def __init__(self, provider_url: str, otlp_url: str, fault: Fault) -> None:
        self._fault = fault
        self._tracing = TracerProvider(resource=Resource({"service.name": AGENT}))
        exporter = OTLPSpanExporter(f"{otlp_url}/v1/traces", timeout=2)
        self._tracing.add_span_processor(BatchSpanProcessor(exporter, schedule_delay_millis=200))
        self._tracer = self._tracing.get_tracer(__name__)
        self._provider_url = provider_url

    @cached_property
    def _client(self) -> "Anthropic":
        return traced_client(self._provider_url, self._tracing, retries=2)

    def ask(self, question: str) -> "list[Message]":
        """Returns each of the model's turns."""
        attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": AGENT}
        messages: list[Any] = [{"role": "user", "content": question}]
        with self._tracer.start_as_current_span(f"invoke_agent {AGENT}", attributes=attributes):
            turns = [self._generate(messages, "")]
            while uses := [block for block in turns[-1].content if block.type == "tool_use"]:
                results = [self._use(use.name, use.id) for use in uses]
                messages.append({"role": "assistant", "content": turns[-1].content})
                messages.append({"role": "user", "content": results})
                asks_again = results[0]["content"] == PENDING and len(turns) < MAX_TOOL_CALLS
                turns.append(self._generate(messages, uses[0].name * asks_again))
            return turns

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()
        self._tracing.shutdown()

    def _generate(self, messages: list[Any], tool: str) -> "Message":
        choice: Any = {"type": "tool", "name": tool} if tool else {"type": "auto"}
        with self._client.messages.stream(
            model=MODEL, max_tokens=400, tools=_DEFINITIONS, tool_choice=choice, messages=messages
        ) as stream:
            return stream.get_final_message()

    def _use(self, name: str, call_id: str) -> dict[str, Any]:
        attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}
        result = {"type": "tool_result", "tool_use_id": call_id}
        try:
            with self._tracer.start_as_current_span(f"execute_tool {name}", attributes=attributes):
                if name == self._fault.broken_tool:
                    raise ConnectionError("The carrier does not answer. Try again in 1 hour.")
                is_stuck = name == self._fault.looping_tool
                return result | {"content": PENDING if is_stuck else TOOLS[name].result}
        except ConnectionError as error:
            return result | {"content": str(error), "is_error": True}


async def simulate_orders(agent: Agent, rng: Random, every_s: float) -> None:
    """Customers ask one at a time, until this is cancelled."""
    errors = await asyncio.to_thread(call_errors)
    while True:
        with suppress(*errors):
            await asyncio.to_thread(agent.ask, rng.choice(list(TOOLS.values())).question)
        await asyncio.sleep(rng.expovariate(1 / every_s))
