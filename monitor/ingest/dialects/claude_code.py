"""Claude Code, which the Claude Agent SDK runs.

Its traces have calls and tools. Its logs have calls too, and on request their text.
"""

from msgspec.structs import replace

from monitor.core.call import Billing, Content
from monitor.ingest.dialects import otel_genai, outcome
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.dialects.counts import set_usage
from monitor.ingest.messages import answer_of, prompt_of
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Span


def meter(span: Span) -> CallFields | None:
    session = span.text("session.id")
    match span.name.removeprefix("claude_code."):
        case "llm_request":
            return _call(span, session)
        # Only a request id keeps these from counting again beside their span.
        case "api_request" | "api_error" if span.text("request_id"):
            found = _call(span, session)
            found.duration_s = (span.number("duration_ms") or 0) / 1000
            return found
        case "api_request_body" if any(span.record.trace_id):
            return CallFields(Role.MESSAGE, model=span.text("model").removesuffix("[1m]"))
        case "api_response_body" if request_id := span.text("request_id"):
            return CallFields(Role.MESSAGE, request_id=request_id)
        case "interaction":
            return outcome.step(span, Role.AGENT, "claude-code", session)
        # The span around this one includes the wait for permission, and never fails.
        case "tool.execution" if name := span.text("tool_name"):
            return outcome.tool(span, name, session, has_failed=span.value("success") is False)
        # Releases from before the official conventions name the tool only on that outer span.
        case "tool" if "gen_ai.operation.name" not in span.attributes:
            return outcome.tool(span, span.text("tool_name"), session)
    return None


def _call(span: Span, session: str) -> CallFields:
    requested = span.text("gen_ai.request.model", "model")
    first_token_ms = span.number("ttft_ms")
    found = CallFields(
        provider=otel_genai.provider(span.text("gen_ai.provider.name", "gen_ai.system")),
        requested_model=requested.removesuffix("[1m]"),
        model=(span.text("gen_ai.response.model") or requested).removesuffix("[1m]"),
        response_id=span.text("gen_ai.response.id"),
        request_id=span.text("request_id"),
        ttft_s=first_token_ms and first_token_ms / 1000,
        stop_reason=otel_genai.finish_reason(span.text("stop_reason")),
        streamed=first_token_ms is not None,
        cost_usd=span.number("cost_usd"),
        session_id=session,
    )
    if span.text("speed") == "fast":
        found.billing = Billing(fast=True)
    given, output = span.count("input_tokens"), span.count("output_tokens")
    read, write = span.count("cache_read_tokens"), span.count("cache_creation_tokens")
    set_usage(found, given, output, read, write, input_includes_cache=False)
    if found.usage and span.text("cache_ttl") == "1h":
        found.usage = replace(found.usage, cache_write_1h=found.usage.cache_write)
    if span.name.endswith("api_error") or (span.value("success") is False and not span.failed):
        found.stop_reason = "error"
    return outcome.with_outcome(found, span)


def prompt(span: Span) -> Content | None:
    if not span.name.endswith("api_request_body") or not (request := span.structure("body")):
        return None
    return prompt_of(request.get("messages"), request.get("system"))


def answer(span: Span) -> Content | None:
    return answer_of(span.structure("body")) if span.name.endswith("api_response_body") else None


DIALECT = Dialect(
    "claude-code",
    ("com.anthropic.claude_code",),
    meter,
    prompt,
    answer,
    "export both traces and logs, and set OTEL_LOG_RAW_API_BODIES=1",
    names_calls_by_request=True,
    length_advice="raise CLAUDE_CODE_OTEL_CONTENT_MAX_LENGTH",
    trust=2,
    usage_advice="set CLAUDE_CODE_ENHANCED_TELEMETRY_BETA=1 and OTEL_TRACES_EXPORTER=otlp",
)
