"""LiteLLM, as a gateway and as a library.

As a library it writes on the application's current span by default, under that span's scope.
"""

from typing import Any
from zlib import crc32

from monitor.core.call import EMBEDDINGS
from monitor.ingest.dialects import otel_genai
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.dialects.counts import JSON_OBJECT, decoded, set_raw_usage
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Span

_USAGE = "metadata.usage_object"
_OPERATIONS = {
    "embedding": EMBEDDINGS,
    "image_generation": "image",
    **{name: name for name in ("rerank", "speech", "transcription", "moderation")},
}
_FETCHES = ("get_responses", "aget_responses")
_WITHHELD = "redacted-by-litellm"
_FIRST_ATTEMPT = '"x-litellm-attempted-retries": 0, "x-litellm-attempted-fallbacks": 0'
_PYTHON_TO_JSON = (("'", '"'), ("None", "null"), ("True", "true"), ("False", "false"))


def meter(span: Span) -> CallFields | None:
    if span.name == "raw_gen_ai_request":
        return _raw_request(span)
    if "gen_ai.request.model" not in span.attributes:  # its router, or its cache
        return None
    found = otel_genai.meter(span)
    if not found or found.role != Role.CALL:
        return found
    kind = span.text("llm.request.type")
    found.operation = found.operation or _OPERATIONS.get(kind.removeprefix("a"), "")
    if kind in _FETCHES:
        found.role = Role.FETCH
    found.streamed = found.streamed or span.text("llm.is_streaming") == "True"
    found.is_gateway = bool(span.text("metadata.user_api_key_request_route", "http.route"))
    vendor, slash, _ = span.text("litellm.provider.model").partition("/")
    found.provider = found.provider or otel_genai.provider(vendor if slash else "")
    if found.model == span.text("litellm.model_group"):  # the gateway answers with its alias
        found.model = found.requested_model
    if found.response_id == span.text("litellm.call_id"):  # which its client never sees
        found.response_id = ""
    # A retry or a fallback writes over the attempt that failed, and leaves its error in place.
    if found.usage and found.usage.input and not span.failed:
        found.error = None
    # With no span around a Router's call, each attempt is a trace. Only some say which they are.
    is_alone = not (span.is_log or found.is_gateway or any(span.record.parent_span_id))
    is_routed = is_alone and span.text("litellm.model_group")
    if is_routed and not span.mentions(_FIRST_ATTEMPT, "hidden_params"):
        # With message logging off, every request would pass for a retry of the one before.
        prompt = span.text("gen_ai.input.messages")
        found.prompt_key = crc32(prompt.encode()) if prompt and _WITHHELD not in prompt else None

    if raw := _usage_object(span.text(_USAGE)):
        set_raw_usage(found, raw, found.billing.tier)
    elif found.usage and not found.operation:
        found.is_usage_partial = not (found.usage.cache_read or found.usage.cache_write)
    return found


def _raw_request(span: Span) -> CallFields | None:
    """All that is left of a call, once a later one has written over the application's span."""
    usage_key = next((key for key in span.attributes if key.endswith(".usage")), "")
    if not (raw := _usage_object(span.text(usage_key))):
        return None
    prefix = usage_key.removesuffix("usage")
    found = CallFields(
        provider=otel_genai.provider(prefix.removeprefix("llm.")),
        model=span.text(f"{prefix}model"),
        response_id=span.text(f"{prefix}id"),
        operation=EMBEDDINGS if span.text(f"{prefix}object") == "list" else "",
    )
    set_raw_usage(found, raw, span.text(f"{prefix}service_tier"))
    return found


def _usage_object(written: str) -> dict[str, Any] | None:
    """It is written as Python prints it."""
    for python, json in _PYTHON_TO_JSON:
        written = written.replace(python, json)
    return decoded(written, JSON_OBJECT)


DIALECT = Dialect(
    "litellm",
    ("litellm",),
    meter,
    otel_genai.prompt,
    otel_genai.answer,
    "set USE_OTEL_LITELLM_REQUEST_SPAN=true, and leave turn_off_message_logging unset",
    trust=2,  # it knows the model behind an alias
    marks=("litellm.call_id", _USAGE),
    may_stand_apart=True,
    may_repeat=True,
    usage_advice="upgrade LiteLLM, whose spans then carry metadata.usage_object",
)
