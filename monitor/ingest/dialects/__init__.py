"""One file for each producer of spans. Anything unknown is read by the official conventions."""

from functools import lru_cache

from monitor.ingest.dialects import (
    agent_framework,
    anthropic_sdk,
    botocore,
    claude_code,
    envoy,
    feedback,
    google_adk,
    haystack,
    langfuse,
    litellm,
    logfire,
    mastra,
    openinference,
    openlit,
    openllmetry,
    otel_genai,
    pydantic_ai,
    semantic_kernel,
    spring_ai,
    strands,
    vercel,
)
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.span import Span

# Of a span with the marks of two, the earlier is the producer.
_ALL = (
    agent_framework,
    anthropic_sdk,
    botocore,
    claude_code,
    envoy,
    feedback,
    google_adk,
    haystack,
    litellm,
    logfire,
    mastra,
    otel_genai,
    openinference,
    openlit,
    openllmetry,
    pydantic_ai,
    semantic_kernel,
    spring_ai,
    strands,
    vercel,
    langfuse,
)
DIALECTS: dict[str, Dialect] = {module.DIALECT.name: module.DIALECT for module in _ALL}
_BY_MARK = {mark: dialect for dialect in DIALECTS.values() for mark in dialect.marks}
_MARKS = frozenset(_BY_MARK)
_BY_NAME = {name: dialect for dialect in DIALECTS.values() for name in dialect.span_names}


def dialect_of(span: Span) -> Dialect:
    if span.is_log and span.name == feedback.EVENT:
        return feedback.DIALECT
    if dialect := _of_scope(span.scope):
        return dialect
    if _MARKS.isdisjoint(span.attributes):
        return _BY_NAME.get(span.name, otel_genai.DIALECT)
    return next(dialect for mark, dialect in _BY_MARK.items() if mark in span.attributes)


@lru_cache(maxsize=1024)
def _of_scope(scope: str) -> Dialect | None:
    owners = (
        dialect
        for dialect in DIALECTS.values()
        if any(f"{scope}.".startswith(f"{prefix}.") for prefix in dialect.scopes)
    )
    return next(owners, None)
