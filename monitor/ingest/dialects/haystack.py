"""Haystack's own tracer. The application names its scope, so its spans are known by their names.

All that it says of a call is in the reply, which it exports only with content tracing on.
"""

from contextlib import suppress
from typing import Any

from monitor.core.call import EMBEDDINGS, Content, stop_reason
from monitor.ingest.dialects import outcome, printed, retrieval
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.dialects.counts import set_raw_usage
from monitor.ingest.messages import answer_of, prompt_of
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import CutOff, Span

_AGENT, _CALL, _TOOL = "haystack.agent.run", "haystack.agent.step.llm", "haystack.agent.step.tool"
_COMPONENT = "haystack.component.run"
_PIPELINES = ("haystack.pipeline.run", "haystack.async_pipeline.run")
_CURE = "set HAYSTACK_CONTENT_TRACING_ENABLED=true"


def meter(span: Span) -> CallFields | None:
    if span.name == _TOOL:
        has_failed = span.flag("haystack.tool.error")
        return outcome.tool(span, span.text("haystack.tool.name"), has_failed=has_failed)
    if span.name == _AGENT:
        return outcome.step(span, Role.AGENT, "")
    if span.name in _PIPELINES:
        return outcome.step(span, Role.WORKFLOW, "pipeline")
    kind = span.text("haystack.component.type")
    if span.name == _CALL or kind.endswith("Generator"):
        return outcome.with_outcome(_call(span), span)
    if kind.endswith("Embedder"):
        # One that runs in the process reports no usage, and is no call to a provider.
        found = _call(span, EMBEDDINGS)
        return found if found.usage else None
    if not kind.endswith("Retriever"):
        return None
    found = outcome.step(span, Role.CONTEXT, span.text("haystack.component.name"))
    found.is_empty = retrieval.is_empty(span.text("haystack.component.output"))
    return found


def _call(span: Span, operation: str = "") -> CallFields:
    found = CallFields(operation=operation)
    with suppress(CutOff):
        match _side(span, "output"):
            case {"replies": [{"meta": dict(meta)}, *_]} | {"meta": dict(meta) | [dict(meta), *_]}:
                found.model = str(meta.get("model") or "")
                found.stop_reason = stop_reason(meta.get("finish_reason"))
                set_raw_usage(found, meta.get("usage"))
    return found


def _side(span: Span, side: str) -> dict[str, Any]:
    key = f"{_CALL if span.name == _CALL else 'haystack.component'}.{side}"
    # What it cannot write as JSON, such as a stream's callback, it prints.
    text = span.text(key)
    given = printed.read(text) if text.startswith("{'") else span.structure(key)
    return given if isinstance(given, dict) else {}


def prompt(span: Span) -> Content | None:
    if span.text("haystack.component.type").endswith("Retriever"):
        return retrieval.retrieved(_side(span, "output").get("documents"))
    given = _side(span, "input")
    return prompt_of(given.get("messages") or given.get("prompt"), given.get("system_prompt"))


def answer(span: Span) -> Content | None:
    return answer_of((_side(span, "output").get("replies") or [])[:1])


DIALECT = Dialect(
    "haystack",
    (),
    meter,
    prompt,
    answer,
    _CURE,
    trust=0,  # the span of the provider's SDK inside it knows more
    span_names=(_AGENT, _CALL, _TOOL, _COMPONENT, *_PIPELINES),
    usage_advice=f'{_CURE}, and give streams stream_options={{"include_usage": true}}',
)
