"""What it takes to read one producer's spans."""

from collections.abc import Callable
from typing import NamedTuple

from monitor.core.call import Content
from monitor.ingest.records import CallFields
from monitor.ingest.span import Span


class Dialect(NamedTuple):
    name: str
    scopes: tuple[str, ...]  # how its instrumentation scopes begin, up to a dot
    # Runs on every span, so it should not parse the messages. None: this is not about a model.
    meter: Callable[[Span], CallFields | None]
    # These return None when the text was not exported, and may raise CutOff.
    prompt: Callable[[Span], Content | None]
    answer: Callable[[Span], Content | None]
    advice: str  # the setting that makes it export whole text
    trust: int = 1
    marks: tuple[str, ...] = ()  # attributes that give it away under a scope of any name
    span_names: tuple[str, ...] = ()  # the same, where a span may have no attributes
    # With no span around them, its span and another producer's can be in two traces.
    may_stand_apart: bool = False
    may_repeat: bool = False  # it can export one call as two spans, with the same times and counts
    # Its log events name the span around a call, and share only a request id with the call's own.
    names_calls_by_request: bool = False
    # Where `answer` is slow: true if a glance shows ASCII text or a call of a tool.
    has_plain_answer: Callable[[Span], bool] | None = None
    # What to do when its counts are missing or do not add up.
    usage_advice: str = (
        'upgrade the instrumentor, and give streams stream_options={"include_usage": true}'
    )
    length_advice: str = (
        "raise OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT, and any limit of the instrumentor's own"
    )
    # What to do when it names a source and leaves out the text.
    context_advice: str = (
        'send documents as text, and give the Responses API include=["file_search_call.results"] '
        "and the earlier turns in place of previous_response_id"
    )


def no_text(_: Span) -> None:
    return None
