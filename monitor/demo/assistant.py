"""The support assistant of Larkspur Home, a fictional shop.

It is a small RAG application on the real Anthropic SDK, and exports the SDK's own spans.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from monitor.demo.customers import customer_message
from monitor.demo.help_centre import search
from monitor.demo.instructions import INSTRUCTIONS
from monitor.demo.provider.answers import CUT_OFF, OVER_CAUTIOUS
from monitor.demo.sdk import call_errors, traced_client
from monitor.demo.simulation.levels import MODEL, SERVICE

if TYPE_CHECKING:
    from anthropic import Anthropic

_ARTICLES_READ = {"short": 1, "medium": 2, "long": 3}
_MAX_WAITING = 32


@dataclass(slots=True)
class Settings:
    """Any field may change while the assistant runs."""

    model: str = MODEL
    api_key: str = "simulated"
    prompt_version: str = "v1"
    index_version: str = "v1"
    bad_index_share: float = 0  # of requests, which get articles that are cut short
    bad_index_version: str = "v2"
    timestamp_in_prompt: bool = False
    over_cautious: bool = False
    broken: bool = False  # it fails before it calls the model
    silent: bool = False  # it exports no spans


class Answer(Struct, frozen=True):
    answer: str
    sources: list[str]  # the text of each article that the model was given
    usage: dict[str, Any]  # as Anthropic reports it
    model: str


class Unavailable(Exception):
    """The assistant could not answer."""


def task_class(message: str) -> str:
    questions = message.count("?")
    return "short" if questions < 2 else "medium" if questions == 2 else "long"


class Assistant:
    """It uses the blocking client, so that a server's event loop and the demo's can share it."""

    def __init__(
        self, provider_url: str, otlp_url: str, settings: Settings, rng: Random | None = None
    ) -> None:
        self.settings = settings
        self._rng = rng or Random(0)
        self._tracing = TracerProvider(resource=Resource({"service.name": SERVICE}))
        self._tracing.add_span_processor(_Exporting(otlp_url, settings))
        self._tracer = self._tracing.get_tracer(__name__)
        self._provider_url = provider_url

    @cached_property
    def _client(self) -> "Anthropic":
        return traced_client(self._provider_url, self._tracing, retries=0)

    def ask(self, message: str, headers: Mapping[str, str] | None = None) -> Answer:
        settings = self.settings
        bad_index = self._rng.random() < settings.bad_index_share
        attributes = {
            "task_class": task_class(message),
            "prompt_version": settings.prompt_version,
            "index_version": settings.bad_index_version if bad_index else settings.index_version,
        }
        parent = TraceContextTextMapPropagator().extract(headers or {})
        with self._tracer.start_as_current_span("POST /chat", parent, SpanKind.SERVER, attributes):
            if settings.broken:
                raise Unavailable("the article index is not loaded")
            articles = search(message, _ARTICLES_READ[attributes["task_class"]])
            sources = [_cut_short(found.text) if bad_index else found.text for found in articles]
            try:
                return self._generate(message, sources)
            except call_errors() as error:
                raise Unavailable(f"the model call failed: {type(error).__name__}") from error

    def flush(self) -> None:
        self._tracing.force_flush()

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()
        self._tracing.shutdown()

    def _generate(self, message: str, sources: list[str]) -> Answer:
        # As text, because the SDK's span leaves out what a `document` block holds.
        documents = "".join(
            f'<document index="{number}">\n{text}\n</document>\n'
            for number, text in enumerate(sources, 1)
        )
        self._client.api_key = self.settings.api_key
        with self._client.messages.stream(
            model=self.settings.model,
            max_tokens=400,
            system=[
                {"type": "text", "text": self._system(), "cache_control": {"type": "ephemeral"}}
            ],
            messages=[{"role": "user", "content": f"{documents}\n{message}".lstrip()}],
        ) as stream:
            reply = stream.get_final_message()
        text = "".join(block.text for block in reply.content if block.type == "text")
        return Answer(text, sources, reply.usage.model_dump(exclude_none=True), reply.model)

    def _system(self) -> str:
        system = INSTRUCTIONS + (OVER_CAUTIOUS if self.settings.over_cautious else "")
        if self.settings.timestamp_in_prompt:
            return f"The time is {datetime.now(UTC).isoformat()}.\n{system}"
        return system


class _Exporting(BatchSpanProcessor):
    def __init__(self, otlp_url: str, settings: Settings) -> None:
        exporter = OTLPSpanExporter(f"{otlp_url.removesuffix('/v1/traces')}/v1/traces", timeout=2)
        super().__init__(exporter, schedule_delay_millis=200)
        self._settings = settings

    def on_end(self, span: ReadableSpan) -> None:
        if not self._settings.silent:
            super().on_end(span)


def _cut_short(text: str) -> str:
    return text.rpartition(". ")[0] + CUT_OFF


class _Chat(Struct):
    message: str


def create_assistant_app(assistant: Assistant) -> Starlette:
    async def chat(request: Request) -> Response:
        try:
            message = msgspec.json.decode(await request.body(), type=_Chat).message
            answer = await run_in_threadpool(assistant.ask, message, request.headers)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            return JSONResponse({"error": str(error)}, 400)
        except Unavailable as error:
            return JSONResponse({"error": str(error)}, 500)
        return JSONResponse(msgspec.to_builtins(answer))

    return Starlette(routes=[Route("/chat", chat, methods=["POST"])])


async def simulate_customers(assistant: Assistant, rng: Random, per_second: float) -> None:
    """Customers arrive at random, until this is cancelled."""
    room = asyncio.Semaphore(_MAX_WAITING)

    async def visit(message: str) -> None:
        with suppress(Unavailable):
            await run_in_threadpool(assistant.ask, message)
        room.release()

    async with asyncio.TaskGroup() as visits:
        while True:
            await room.acquire()
            visits.create_task(visit(customer_message(rng)))
            await asyncio.sleep(rng.expovariate(per_second))
