"""Semantic Kernel. It follows the official conventions, and never reports cached tokens."""

from monitor.ingest.dialects import otel_genai
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Span

_CURE = "add the instrumentor of the provider's SDK, such as openinference-instrumentation-openai"


def meter(span: Span) -> CallFields | None:
    found = otel_genai.meter(span)
    if found and found.role is Role.CALL and found.usage:
        found.is_usage_partial = not found.usage.cache_read
    return found


DIALECT = Dialect(
    "semantic-kernel",
    ("semantic_kernel",),
    meter,
    otel_genai.prompt,
    otel_genai.answer,
    _CURE,
    usage_advice=_CURE,
)
