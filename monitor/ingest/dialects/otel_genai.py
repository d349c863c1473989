"""OpenTelemetry's GenAI conventions, under their current and their older names.

Several other dialects differ only a little, and are written as changes to this one.
"""

import re
from functools import lru_cache
from itertools import count
from typing import Any, Literal

from msgspec import Struct
from msgspec.json import Decoder
from msgspec.structs import replace

from monitor.core.call import EMBEDDINGS, Content, stop_reason
from monitor.ingest.dialects import outcome, retrieval
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.dialects.counts import decoded, set_tier, set_usage
from monitor.ingest.messages import CONTEXT_LOST, answer_of, prompt_of
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Span, parsed, plain

_CHATS = frozenset({"chat", "generate_content", "text_completion", "completion"})
_OTHER_CALLS = {
    **dict.fromkeys((EMBEDDINGS, "embedding", "embed_content"), EMBEDDINGS),
    **dict.fromkeys(("image", "image_generation"), "image"),
    **{name: name for name in ("rerank", "speech", "transcription", "moderation")},
}
_STEPS = frozenset({"invoke_agent", "invoke_workflow", "execute_tool", "retrieval"})
_NOT_CALLS = frozenset({"create_agent", "count_tokens", "handoff", "framework"})
_NO_MODEL = frozenset({"none", "None", "unknown", "<synthetic>"})
_DETAILS_EVENT = "gen_ai.client.inference.operation.details"
_MESSAGE_EVENTS = {f"gen_ai.{r}.message": r for r in ("system", "user", "assistant", "tool")}
_CHOICE_EVENT = "gen_ai.choice"
_PROVIDERS = {
    **dict.fromkeys(("aws.bedrock", "amazon-bedrock", "bedrock", "bedrock_converse"), "aws"),
    **dict.fromkeys(("gcp", "gemini", "vertex_ai", "google_genai", "google_vertexai"), "google"),
    **dict.fromkeys(("langchain", "langgraph", "strands-agents", "litellm", "none"), ""),
    **dict.fromkeys(("x_ai", "xai"), "x-ai"),
    "azure_openai": "azure",
    "azure-openai": "azure",
}
_SESSION = ("gen_ai.conversation.id", "session.id")
_TTFT = ("gen_ai.response.time_to_first_chunk", "gen_ai.client.operation.time_to_first_chunk")
_FINISH = ("gen_ai.response.finish_reasons", "gen_ai.response.finish_reason")
CACHE_READ = "gen_ai.usage.cache_read.input_tokens"
_READ = (
    CACHE_READ,
    "gen_ai.usage.cache_read_input_tokens",
    "gen_ai.usage.input_tokens.cached",
    "gen_ai.usage.details.cache_read_tokens",
)
_WRITE = (
    "gen_ai.usage.cache_write.input_tokens",
    "gen_ai.usage.cache_creation.input_tokens",
    "gen_ai.usage.cache_creation_input_tokens",
    "gen_ai.usage.cache_write_input_tokens",
)
_REASONING = (
    "gen_ai.usage.reasoning.output_tokens",
    "gen_ai.usage.reasoning_tokens",
    "llm.usage.reasoning_tokens",
    "gen_ai.usage.output_tokens.reasoning",
    "gen_ai.usage.details.reasoning_tokens",
    "gen_ai.usage.details.thoughts_tokens",
)
_TOTAL = ("gen_ai.usage.total_tokens", "llm.usage.total_tokens")
_FOR_AN_HOUR = (
    "anthropic.usage.cache_creation.ephemeral_1h_input_tokens",
    "gen_ai.usage.details.ephemeral_1h_input_tokens",
)
_AUDIO_INPUT = ("gen_ai.usage.audio.input_tokens", "gen_ai.usage.details.input_audio_tokens")
_AUDIO_OUTPUT = ("gen_ai.usage.audio.output_tokens", "gen_ai.usage.details.output_audio_tokens")
_TIER = ("openai.response.service_tier", "gen_ai.openai.response.service_tier")
_COST = ("gen_ai.usage.cost", "gen_ai.cost.total_cost", "litellm.cost.total", "operation.cost")
# Most spans have none of a group, and one look at a set is cheaper than one at each of its keys.
_RARE_FACTS = frozenset(
    (*_FOR_AN_HOUR, *_AUDIO_INPUT, *_AUDIO_OUTPUT, *_TIER, *_COST, *_SESSION, "gen_ai.agent.name")
)
_RARE = _RARE_FACTS | {*_REASONING, *_TOTAL}
_ALL_THAT_IS_SENT = (
    "gen_ai.input.messages",
    "gen_ai.system_instructions",
    "gen_ai.tool.definitions",
)
_MAX_HIDDEN_PROMPT_TOKENS = 3000  # for the provider's own preamble, and for schemas
_MAX_HIDDEN_PLAIN_TOKENS = 300
_MIN_BYTES_A_TOKEN = 2
_BLOB = re.compile(r"""["']type["']: ?["']blob["']""")
_TOKEN_COUNT = re.compile(r"(?:input|output|prompt|completion)[._]?token|token_?(?:count|usage)")
_CALL = Role.CALL  # a look into an enum is slow, and `meter` runs on every span


class _Text(Struct, gc=False):
    type: Literal["text"]
    content: str


class _TextMessage(Struct, gc=False):
    parts: tuple[_Text]


_ONLY_TEXT = Decoder(tuple[_TextMessage])  # by far the commonest form of an answer


def meter(span: Span, input_includes_cache: bool = True) -> CallFields | None:
    if span.is_log and span.name != _DETAILS_EVENT:
        is_message = span.name in _MESSAGE_EVENTS or span.name == _CHOICE_EVENT
        return CallFields(Role.MESSAGE) if is_message else None
    operation = span.text("gen_ai.operation.name")
    if operation in _STEPS:
        return _step(span, operation, input_includes_cache)
    if operation in _NOT_CALLS:
        return None
    requested, served = span.text("gen_ai.request.model"), span.text("gen_ai.response.model")
    if not (requested or served or operation in _CHATS or operation in _OTHER_CALLS or span.is_log):
        return _without_a_model(span, input_includes_cache)
    found = _call(span, operation, requested, served, input_includes_cache)
    if operation == "fetch_response":
        found.role = Role.FETCH
    elif not (requested or served or found.usage or span.failed):
        return None if span.is_log else CallFields(Role.UNKNOWN)
    return outcome.with_outcome(found, span)


def _call(
    span: Span, operation: str, requested: str, served: str, input_includes_cache: bool
) -> CallFields:
    attributes = span.attributes
    ttft_s = span.number(_TTFT[0] if _TTFT[0] in attributes else _TTFT[1])
    if requested in _NO_MODEL:
        requested = ""
    found = CallFields(
        _CALL,
        provider(span.text("gen_ai.provider.name", "gen_ai.system")),
        requested,
        served if served and served not in _NO_MODEL else requested,
        span.text("gen_ai.response.id"),
        None,
        ttft_s,
        finish_reason(span.value(_FINISH[0] if _FINISH[0] in attributes else _FINISH[1])),
        ttft_s is not None or span.flag("gen_ai.request.stream"),
    )
    found.operation = _OTHER_CALLS.get(operation, "")
    given = span.count("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
    output = span.count("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens")
    reasoning = total = None
    if has_rare_keys := not _RARE.isdisjoint(attributes):
        reasoning, total = span.count(*_REASONING), span.count(*_TOTAL)
    read, write = span.count(*_READ), span.count(*_WRITE)
    set_usage(found, given, output, read, write, reasoning, total, input_includes_cache)
    if has_rare_keys and not _RARE_FACTS.isdisjoint(attributes):
        _add_rare_facts(found, span)
    return found


def _add_rare_facts(found: CallFields, span: Span) -> None:
    found.name, found.session_id = span.text("gen_ai.agent.name"), span.text(*_SESSION)
    found.cost_usd = next(filter(None, map(span.number, _COST)), None)
    set_tier(found, span.text(*_TIER))
    if usage := found.usage:
        if for_an_hour := usage.cache_write and span.count(*_FOR_AN_HOUR):
            usage = replace(usage, cache_write_1h=min(for_an_hour, usage.cache_write))
        heard, spoken = span.count(*_AUDIO_INPUT) or 0, span.count(*_AUDIO_OUTPUT) or 0
        found.usage = (
            usage.with_shares(usage.reasoning, heard, spoken) if heard or spoken else usage
        )


def _step(span: Span, operation: str, input_includes_cache: bool) -> CallFields | None:
    session = span.text(*_SESSION)
    named = span.name.removeprefix(operation).strip()
    if operation == "execute_tool":
        if span.scope == "mcp-python-sdk":  # the server's side of a call that its agent reports
            return None
        name, result = span.text("gen_ai.tool.name") or named, span.text("gen_ai.tool.call.result")
        return outcome.tool(span, name, session, result, span.text("gen_ai.tool.status") == "error")
    if operation == "retrieval":
        name = span.text("gen_ai.data_source.id") or named
        found = outcome.step(span, Role.CONTEXT, name, session)
        found.is_empty = retrieval.is_empty(span.value("gen_ai.retrieval.documents"))
        return found
    # Either may repeat the usage of its calls, which counts if they were not exported.
    requested, served = span.text("gen_ai.request.model"), span.text("gen_ai.response.model")
    found = _call(span, operation, requested, served, input_includes_cache)
    found.role = Role.AGENT if operation == "invoke_agent" or found.usage else Role.WORKFLOW
    found.name = span.text("gen_ai.agent.name", "gen_ai.workflow.name") or named
    found.error = outcome.step(span, found.role, "").error
    return found


def _without_a_model(span: Span, input_includes_cache: bool) -> CallFields | None:
    if "gen_ai.tool.name" in span.attributes:  # before the conventions had an operation for it
        return _step(span, "execute_tool", input_includes_cache)
    keys = " ".join(span.attributes).lower()
    if "token" in keys and _TOKEN_COUNT.search(keys):
        found = _call(span, "", "", "", input_includes_cache)
        found.role = Role.AGENT  # usage with no model is a total of other spans' calls
        return found if found.usage else CallFields(Role.UNKNOWN)
    if session := span.text(*_SESSION):
        return outcome.step(span, Role.LABELS, "", session)
    return None


def without_totals(found: CallFields | None) -> CallFields | None:
    """For a producer that writes a span for every call, so that an agent's totals add nothing."""
    if found and found.role == Role.AGENT:
        return CallFields(
            Role.AGENT, name=found.name, error=found.error, session_id=found.session_id
        )
    return found


@lru_cache(maxsize=256)
def provider(name: str) -> str:
    """As the price list spells it: `azure.ai.openai` is `azure`. A framework is no provider."""
    lowered = name.lower()
    family = lowered.partition(".")[0]
    return _PROVIDERS.get(lowered, _PROVIDERS.get(family, family))


def finish_reason(reported: Any) -> str:
    if isinstance(reported, list):
        reported = reported[0] if reported else ""
    return _finish_reason(reported[:100]) if isinstance(reported, str) else stop_reason(reported)


@lru_cache(maxsize=256)
def _finish_reason(reported: str) -> str:
    return stop_reason(reported.partition(",")[0].strip("[]\"' "))  # a list, written as a string


def prompt(span: Span) -> Content | None:
    if "gen_ai.input.messages" in span.attributes:
        found = prompt_of(span.structure("gen_ai.input.messages"), _system(span))
        is_lost = _continues_a_stored_turn(span) or _has_dropped_blocks(span)
        return with_context_lost(found) if is_lost else found
    if span.text("gen_ai.operation.name") == "retrieval":
        return retrieval.retrieved(span.structure("gen_ai.retrieval.documents"))
    if span.name in _MESSAGE_EVENTS:
        return prompt_of([_message(span)], is_whole=False)
    if messages := _older_form(span, "gen_ai.prompt"):
        return prompt_of(list(filter(_is_exported, messages)))
    events = span.events()
    if details := next((e for e in events if "gen_ai.input.messages" in e.attributes), None):
        system = next(filter(None, map(_system, (span, *events))), None)
        return prompt_of(details.structure("gen_ai.input.messages"), system)
    messages = [_message(event) for event in events if event.name in _MESSAGE_EVENTS]
    return prompt_of(list(filter(_is_exported, messages)))


def answer(span: Span) -> Content | None:
    if "gen_ai.output.messages" in span.attributes:
        if only_text := decoded(span.text("gen_ai.output.messages"), _ONLY_TEXT):
            return Content("", only_text[0].parts[0].content)
        messages = span.structure("gen_ai.output.messages")
        # Each item of a Response is written as if it were a choice.
        is_one = (
            bool(messages) and len(messages) > 1 and span.text("openai.api.type") == "responses"
        )
        return answer_of(messages, is_one)
    if span.name == _CHOICE_EVENT:
        choice = _body(span)
        message = choice | (choice.get("message") or {})
        return answer_of([message]) if _is_exported(message) and not choice.get("index") else None
    if messages := _older_form(span, "gen_ai.completion"):
        return answer_of([m for m in messages if _is_exported(m)][:1])
    return next(filter(None, map(answer, span.events())), None)


def with_context_lost(content: Content | None) -> Content | None:
    return content and replace(content, gap=content.gap or CONTEXT_LOST)


def _continues_a_stored_turn(span: Span) -> bool:
    """The Responses API keeps earlier turns, and some producers do not say when it drew on them."""
    if span.text("gen_ai.request.previous_response.id", "gen_ai.request.previous_response_id"):
        return True
    if span.text("openai.api.type") != "responses" and span.name != "openai.response":
        return False
    exported = sum(len(str(span.value(key) or "")) for key in _ALL_THAT_IS_SENT)
    unexplained = (span.count("gen_ai.usage.input_tokens") or 0) - exported  # a token a character
    return unexplained > _MAX_HIDDEN_PROMPT_TOKENS


def _has_dropped_blocks(span: Span) -> bool:
    """Two instrumentors leave out Anthropic's documents, which then show only in the count."""
    # OpenLIT's span leaves out the tools as well, and only its log event has them.
    is_openlit = span.scope == "openlit.instrumentation.anthropic" and span.is_log
    if not (is_openlit or span.scope == "opentelemetry.instrumentation.genai.anthropic"):
        return False
    usage = _call(span, "", "", "", input_includes_cache=not is_openlit).usage
    sent = "".join(str(span.value(key) or "") for key in _ALL_THAT_IS_SENT)
    # The provider adds a prompt of its own for tools, and for documents that may be cited.
    has_preamble = "gen_ai.tool.definitions" in span.attributes or _BLOB.search(sent)
    hidden = _MAX_HIDDEN_PROMPT_TOKENS if has_preamble else _MAX_HIDDEN_PLAIN_TOKENS
    return usage is not None and usage.uncached > len(sent.encode()) / _MIN_BYTES_A_TOKEN + hidden


def _is_exported(message: Any) -> bool:
    """With content turned off, the older forms still name each message's role."""
    if not isinstance(message, dict):
        return True
    has_content = message.get("content") is not None or message.get("tool_calls")
    return bool(has_content or message.get("parts")) and message.get("role") != "thinking"


def _system(span: Span) -> Any:
    text = span.text("gen_ai.system_instructions")
    is_bare = text and text[:2] not in ("[", "[{", "[ ", "[\n", '["', "[]")
    return text if is_bare else span.structure("gen_ai.system_instructions")


def _body(event: Span) -> dict[str, Any]:
    """A log record has a body; a span's event has the same as an attribute."""
    body = plain(event.record.body) if hasattr(event.record, "body") else None
    body = body or event.structure("gen_ai.event.content")
    if not body:
        held = event.value("content") or event.value("message")
        is_parts = isinstance(held, str) and held.startswith('[{"')
        return {"content": parsed(held) if is_parts else held}
    is_object = isinstance(body, dict) or (isinstance(body, str) and body.startswith("{"))
    return dict(parsed(body)) if is_object else {"content": body}


def _message(event: Span) -> dict[str, Any]:
    return {"role": _MESSAGE_EVENTS[event.name]} | _body(event)


def _older_form(span: Span, key: str) -> list[Any]:
    """One attribute for all messages, here or on an event, or one for each field of each."""
    for holder in (span, *span.events()):
        if text := holder.text(key):
            return list(parsed(text)) if text.startswith("[{") else [text]
    messages: list[Any] = []
    for number in count():
        prefix = f"{key}.{number}"
        role, content = span.text(f"{prefix}.role"), span.value(f"{prefix}.content")
        if not role and content is None:
            break
        if isinstance(content, str) and content.startswith('[{"type"'):
            content = parsed(content)
        tool = span.text(f"{prefix}.tool_calls.0.name")
        call = {"name": tool, "arguments": span.text(f"{prefix}.tool_calls.0.arguments")}
        messages.append({"role": role, "content": content, "tool_calls": [call] if tool else []})
    return messages


DIALECT = Dialect(
    "official",
    (),
    meter,
    prompt,
    answer,
    "set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY",
)
