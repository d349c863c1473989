"""OpenInference, Arize's instrumentors. `openinference_text` reads their messages."""

import re
from contextlib import suppress
from math import nan
from typing import Any

from msgspec import Struct, convert
from msgspec.json import Decoder
from msgspec.structs import replace

from monitor.core.call import EMBEDDINGS
from monitor.ingest.dialects import openinference_text, otel_genai, outcome, printed
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.dialects.counts import decoded, set_raw_usage, set_usage
from monitor.ingest.dialects.openinference_text import HIDDEN, KIND, PRINTED_RESPONSE
from monitor.ingest.records import CallFields, Role
from monitor.ingest.span import Count, CutOff, Span, parsed

__all__ = ["DIALECT", "KIND"]

_LEADING_ID = re.compile(r'\{"id": ?"([^"]+)"')
_STREAM = re.compile(r'"stream": ?true')
_MODEL = re.compile(r'"model(?:_name|_id)?": ?"([^"]+)"')
# LlamaIndex has a span for each method on the way. These are the ones that do the work.
_LLAMA_INDEX_CALLS = ("chat", "complete")
_MAX_CHARS_A_TOKEN = 20
_DSPY_COUNTS = ("input", "output", "cache_read", "cache_write", "reasoning", "total")
# An agent or a tool with no name of its own has a span named after the method that ran it.
_METHOD = re.compile(r"\.(?:a?run|run_async|__call__|acall)$")
# No model is this quick, so the reply came from the framework's own cache.
_MIN_CALL_S, _MIN_S_A_TOKEN = 0.02, 0.0002


class _StopDetails(Struct, gc=False):
    category: str | None = None


class _Part(Struct, gc=False):
    type: str | None = None
    refusal: str | None = None


class _Item(Struct, gc=False):
    type: str | None = None
    content: list[_Part] | str | None = None


class _Choice(Struct, gc=False):
    finish_reason: str | None = None
    message: _Part | None = None


class _PromptFeedback(Struct, gc=False):
    block_reason: str | None = None


class _Response(Struct, gc=False):
    """The fields that matter of any provider's reply, and of LangChain's wrapping of one."""

    id: str | None = None
    model_name: str | None = None
    model: Any = None
    service_tier: str | None = None
    usage: Any = None
    # Anthropic
    stop_reason: str | None = None
    stop_details: _StopDetails | None = None
    # OpenAI
    choices: list[_Choice] | None = None
    output: list[_Item] | None = None
    # Gemini
    usage_metadata: Any = None
    finish_reason: str | None = None
    candidates: list[_Choice] | None = None
    prompt_feedback: _PromptFeedback | None = None
    # LangChain
    token_usage: Any = None
    generations: "list[list[_Generation]] | None" = None
    # The provider's reply or a framework's message, as Python prints it
    raw: Any = None
    replies: Any = None


class _Fields(Struct, gc=False):
    response_metadata: _Response | None = None


class _Message(Struct, gc=False):
    kwargs: _Fields | None = None


class _Generation(Struct, gc=False):
    message: _Message | None = None


_RESPONSE = Decoder(_Response)


def meter(span: Span) -> CallFields | None:
    kind = span.text(KIND)
    if not kind:  # on Google's ADK, it leaves a failed call and log events as they are
        return otel_genai.meter(span)
    if span.scope.endswith("llama_index") and _is_on_the_way(span, kind):
        return None
    if kind in ("LLM", "EMBEDDING"):
        found = _call(span, kind)
        return None if _is_from_cache(found, span) else outcome.with_outcome(found, span)
    session = span.text("session.id")
    if kind == "TOOL":  # a handoff has this kind too, and no tool
        name = span.text("tool.name") or ("" if span.name.startswith("handoff") else _owner(span))
        return outcome.tool(span, name, session, span.text("output.value")) if name else None
    if kind in ("RETRIEVER", "RERANKER"):
        found = outcome.step(span, Role.CONTEXT, span.name, session)
        if kind == "RETRIEVER" and not found.error:
            found.is_empty = openinference_text.found_nothing(span)
        return found
    if kind == "AGENT" and span.scope.endswith("claude_agent_sdk"):
        return _claude_agent(span)
    if kind == "CHAIN" and span.name == "turn":
        return _turn(span, session)
    # A graph's nodes are inside a span that has the outcome.
    if kind not in ("AGENT", "CHAIN") or span.mentions('"langgraph_node"', "metadata"):
        return None
    name = span.text("agent.name")
    is_agent = kind == "AGENT" and (name or not span.scope.endswith("openai_agents"))
    if is_agent:
        return outcome.step(span, Role.AGENT, name or _owner(span), session)
    return outcome.step(span, Role.WORKFLOW, name or span.name, session)


def _owner(span: Span) -> str:
    if span.text(KIND) == "AGENT" and ".crewai" in span.scope:  # whose name can quote the task
        return span.text("graph.node.id") or span.name.partition(".")[0]
    return _METHOD.sub("", span.name)


def _is_from_cache(found: CallFields, span: Span) -> bool:
    """DSPy's cache is on by default, and gives the first reply again with its usage."""
    if not span.scope.endswith("dspy") or span.failed:
        return False
    duration_s: float = (span.record.end_time_unix_nano - span.record.start_time_unix_nano) / 1e9
    return duration_s < _MIN_CALL_S + _MIN_S_A_TOKEN * (found.usage.output if found.usage else 0)


def _turn(span: Span, session: str) -> CallFields | None:
    """The Agents SDK records some ends of a run, such as an unknown tool, on the turn alone."""
    found = outcome.step(span, Role.AGENT, "", session)
    return found if found.error or found.has_tripped else None


def _is_on_the_way(span: Span, kind: str) -> bool:
    method = span.name.rpartition(".")[2]
    if kind == "LLM" and "llm.token_count.prompt" not in span.attributes:
        return not method.endswith(_LLAMA_INDEX_CALLS)
    return kind != "LLM" and method.startswith("_")


def _call(span: Span, kind: str) -> CallFields:
    options = span.text("llm.invocation_parameters", "embedding.invocation_parameters")
    output = "" if kind == "EMBEDDING" else span.text("output.value")
    response = _response(output)
    requested = span.text("llm.request.model_name", "gen_ai.request.model")
    # The Agents SDK's instrumentor gives the response as the parameters.
    if not requested and not options.startswith('{"id"') and (asked := _MODEL.search(options)):
        requested = asked[1]
    served = span.text("llm.response.model_name", "llm.model_name", "embedding.model_name")
    if not requested and response.model and response.model == response.model_name:
        requested = served
    found = CallFields(
        provider=otel_genai.provider(span.text("llm.provider", "llm.system")),
        requested_model=requested,
        model=response.model_name or served or requested,
        response_id=response.id or "",
        stop_reason=_stop_reason(span, response),
        streamed=_STREAM.search(options) is not None or "stream" in span.name,
        refusal_category=(response.stop_details and response.stop_details.category) or "",
        operation=EMBEDDINGS if kind == "EMBEDDING" else "",
        cost_usd=span.number("llm.cost.total"),
        name=span.text("agent.name", "gen_ai.agent.name"),
        session_id=span.text("session.id"),
    )
    found.is_detached = span.scope.endswith("langchain")
    if found.provider == "aws":  # which has only the name that was asked for
        found.requested_model = requested or served
    if found.streamed and span.scope.endswith("llama_index"):
        found.duration_s = nan  # the span ends before the request is sent
    _set_counts(found, span)
    raw = response.usage or response.token_usage or response.usage_metadata
    if isinstance(raw, dict) and "cache_read_tokens" in raw:
        _set_dspy_counts(found, raw)
    else:
        set_raw_usage(found, raw, response.service_tier)
    if found.usage and not raw and span.scope.endswith("smolagents"):
        found.is_usage_partial = not found.usage.cache_read  # its streams count no cached tokens
    if response.output and (searches := [i.type for i in response.output].count("web_search_call")):
        found.billing = replace(found.billing, web_searches=searches)
    return found


def _response(output: str) -> _Response:
    if not output.startswith("{"):
        return _printed(output) if output.startswith(PRINTED_RESPONSE) else _Response()
    if (response := decoded(output, _RESPONSE)) is None:  # probably cut off
        return _Response(match[1] if (match := _LEADING_ID.match(output)) else None)
    match response.generations:
        case [[_Generation(_Message(_Fields(_Response() as wrapped))), *_], *_]:
            return wrapped
    if response.raw or response.replies:
        match response.raw or response.replies:
            case str(text) | [str(text), *_] if text.endswith(")"):
                return _printed(text)
    return response


def _printed(text: str) -> _Response:
    with suppress(CutOff, ValueError):
        fields = printed.read(parsed(text) if text.startswith('"') else text)
        if isinstance(fields, dict):
            response = convert(fields.get("meta") or fields, _Response)
            response.model_name = response.model if isinstance(response.model, str) else None
            return response
    return _Response()


def _stop_reason(span: Span, response: _Response) -> str:
    choice = (response.choices or response.candidates or (_Choice(),))[0]
    if (choice.message and choice.message.refusal) or (
        response.prompt_feedback and response.prompt_feedback.block_reason
    ):
        return "refusal"
    for item in response.output or ():
        if isinstance(item.content, list) and any(part.refusal for part in item.content):
            return "refusal"
    reason = response.stop_reason or response.finish_reason or choice.finish_reason
    return otel_genai.finish_reason(span.text("llm.finish_reason") or reason or "")


def _set_counts(found: CallFields, span: Span) -> None:
    set_usage(
        found,
        span.count("llm.token_count.prompt"),
        span.count("llm.token_count.completion"),
        span.count("llm.token_count.prompt_details.cache_read", otel_genai.CACHE_READ),
        span.count("llm.token_count.prompt_details.cache_write"),
        span.count("llm.token_count.completion_details.reasoning"),
        span.count("llm.token_count.total"),
    )
    heard = span.count("llm.token_count.prompt_details.audio") or 0
    spoken = span.count("llm.token_count.completion_details.audio") or 0
    if found.usage and (heard or spoken):
        found.usage = found.usage.with_shares(found.usage.reasoning, heard, spoken)


def _set_dspy_counts(found: CallFields, usage: dict[str, Any]) -> None:
    with suppress(ValueError):
        counts = convert([usage.get(f"{name}_tokens") for name in _DSPY_COUNTS], list[Count | None])
        given, output, read, write, reasoning, total = counts
        set_usage(found, given, output, read, write, reasoning, total)


def _claude_agent(span: Span) -> CallFields:
    """It has no span for a call, only the totals of a run."""
    found = _call(span, "AGENT")
    found.role, found.name = Role.AGENT, "claude-code"
    found.error = outcome.step(span, Role.AGENT, "").error
    if not (usage := found.usage) or not usage.input:
        found.usage, found.model = None, ""
    # It may add up the placeholders with which streams begin, in place of their output counts.
    elif (answer := span.text("output.value")) != HIDDEN:
        found.is_usage_inconsistent = len(answer) > _MAX_CHARS_A_TOKEN * usage.output
        found.is_usage_partial = found.is_usage_inconsistent
    return found


DIALECT = Dialect(
    "openinference",
    ("openinference",),
    meter,
    openinference_text.prompt,
    openinference_text.answer,
    "unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_OUTPUTS and their _MESSAGES and _TEXT "
    "forms",
    marks=(KIND,),
    may_stand_apart=True,
    has_plain_answer=openinference_text.has_plain_answer,
    usage_advice="add the instrumentor of the provider's own SDK, such as "
    "openinference-instrumentation-openai, and give streams "
    'stream_options={"include_usage": true}; '
    "for the Claude Agent SDK, turn on Claude Code's own traces",
)
