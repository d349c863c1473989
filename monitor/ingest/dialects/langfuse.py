"""Langfuse's SDK. Each span is an observation, with a type and JSON in attributes of its own."""

import re
from typing import Any

import msgspec

from monitor.core.call import EMBEDDINGS, Content, ErrorClass, Failure
from monitor.core.usage import Count
from monitor.ingest.dialects import otel_genai, outcome, retrieval
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.dialects.counts import JSON_OBJECT, decoded, set_raw_usage, set_tier, set_usage
from monitor.ingest.messages import answer_of, prompt_of
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Span, parsed

_TYPE = "langfuse.observation.type"
_INPUT, _OUTPUT = "langfuse.observation.input", "langfuse.observation.output"
_STEPS = {"agent": Role.AGENT, "chain": Role.WORKFLOW, "retriever": Role.CONTEXT}
_FLAT_COUNTS = msgspec.json.Decoder(dict[str, Count | None])
_JSON = re.compile(r'\[[{\["\]]|\{"')


def meter(span: Span) -> CallFields | None:
    kind, session = span.text(_TYPE), span.text("session.id", "langfuse.session.id")
    has_failed = span.text("langfuse.observation.level") == "ERROR"
    if kind == "tool":
        return outcome.tool(span, span.name, session, span.text(_OUTPUT), has_failed)
    if role := _STEPS.get(kind):
        found = outcome.step(span, role, span.name, session)
        if role == Role.CONTEXT:
            found.is_empty = retrieval.is_empty(span.text(_OUTPUT))
    elif kind in ("generation", "embedding") and "gen_ai.request.model" not in span.attributes:
        found = _call(span, kind, session)
    else:
        return otel_genai.meter(span)
    if has_failed and not span.failed:
        found.error = Failure(ErrorClass.SERVER)
    return found


def _call(span: Span, kind: str, session: str) -> CallFields:
    found = CallFields(
        model=span.text("langfuse.observation.model.name"),
        stop_reason=otel_genai.finish_reason(
            span.text("langfuse.observation.metadata.finish_reason")
        ),
        streamed="langfuse.observation.completion_start_time" in span.attributes,
        operation=EMBEDDINGS if kind == "embedding" else "",
        session_id=session,
    )
    options = decoded(span.text("langfuse.observation.model.parameters"), JSON_OBJECT) or {}
    set_tier(found, options.get("service_tier"))
    details = span.text("langfuse.observation.usage_details")
    counts = decoded(details, _FLAT_COUNTS)
    if counts and not counts.keys().isdisjoint(("input", "output", "total")):
        _set_flat_usage(found, {key: count or 0 for key, count in counts.items()})
    else:
        set_raw_usage(found, decoded(details, JSON_OBJECT), found.billing.tier)
    costs = decoded(span.text("langfuse.observation.cost_details"), JSON_OBJECT) or {}
    cost = costs.get("total") or sum(c for c in costs.values() if isinstance(c, int | float))
    if isinstance(cost, int | float):
        found.cost_usd = float(cost)
    return outcome.with_outcome(found, span)


def _set_flat_usage(found: CallFields, counts: dict[str, int]) -> None:
    """Each key is a count apart from the others, unless the total says that it is a share."""

    def added(*words: str) -> int:
        return sum(n for key, n in counts.items() if any(word in key for word in words))

    read, write = added("cache_read", "cached"), added("cache_creation", "cache_write")
    reasoning, heard, spoken = added("reasoning"), added("input_audio"), added("output_audio")
    given, output, total = counts.get("input", 0), counts.get("output", 0), counts.get("total")
    if total != given + output:
        given, output = given + read + write + heard, output + reasoning + spoken
    if given + output:
        set_usage(found, given, output, read, write, reasoning, total)
    else:
        set_usage(found, None, None, total=total)
    found.usage = found.usage and found.usage.with_shares(found.usage.reasoning, heard, spoken)


def _value(span: Span, key: str) -> Any:
    """Text is written as it is, and anything else as JSON."""
    text = span.text(key)
    return parsed(text) if _JSON.match(text) else text or None


def prompt(span: Span) -> Content | None:
    if span.text(_TYPE) == "retriever":
        found = _value(span, _OUTPUT)
        return retrieval.retrieved([found] if isinstance(found, str) else found)
    match _value(span, _INPUT):
        case None:
            return otel_genai.prompt(span)
        case {"messages": messages} | {"input": messages} as request:
            return prompt_of(messages, request.get("system") or request.get("instructions"))
        case dict(other) if "role" not in other:  # a function's arguments, and not what was sent
            return otel_genai.with_context_lost(prompt_of(span.text(_INPUT)))
        case messages:
            return prompt_of(messages)


def answer(span: Span) -> Content | None:
    if span.text(_TYPE) != "generation":
        return None
    match _value(span, _OUTPUT):
        case None:
            return otel_genai.answer(span)
        case ({"role": _} | [{"role": _}, *_] | [{"type": _}, *_]) as messages:
            return answer_of(messages)
    return Content(answer=span.text(_OUTPUT))


DIALECT = Dialect(
    "langfuse",
    ("langfuse-sdk",),
    meter,
    prompt,
    answer,
    "give each generation its messages as input and its reply as output, and leave "
    "LANGFUSE_OBSERVE_DECORATOR_IO_CAPTURE_ENABLED unset",
    marks=(_TYPE,),
    usage_advice="give each generation its model and usage_details",
    context_advice="give each generation the messages that were sent as its input",
)
