"""The text of OpenInference's spans.

It writes each field of each message as an attribute, and the whole request and response again as
`input.value` and `output.value`. The fields are in one form, and the whole has more in it.
"""

import re
from contextlib import suppress
from typing import Any

from monitor.core.call import NOTHING_RETRIEVED, Content
from monitor.ingest.dialects import otel_genai, printed
from monitor.ingest.dialects.otel_genai import with_context_lost
from monitor.ingest.messages import answer_of, as_answer, distinct, prompt_of
from monitor.ingest.span import CutOff, Span, parsed

KIND = "openinference.span.kind"
HIDDEN = "__REDACTED__"
PRINTED_RESPONSE = '"Response('  # all that DSPy's span has of a reply
_DEFAULT_MAX_ATTRIBUTES = 128  # of OpenTelemetry's SDKs, which a long conversation outgrows
_RESPONSES_API = re.compile(r'"object": ?"response"')
# The provider keeps the earlier turns or the prompt, or found pages whose text it does not give.
_HELD_BY_PROVIDER = re.compile(
    r'"(?:previous_response_id|conversation|cached_content|grounding_metadata)": ?["{]'
)
_SERVER_TOOLS = ("file_search_call", "web_search_call", "code_interpreter_call", "mcp_call")
_SERVER_TOOL = re.compile(f'"type": ?"(?:{"|".join(_SERVER_TOOLS)})"')
_TURN_BUDGET = "[{'text': '<turn_budget>"
_OF_A_RESULT = ("content", "contents.0.message_content.type")
_FIRST = "llm.output_messages.0.message."
_NOT_ONLY_TEXT = frozenset(
    f"llm.output_messages.{key}"
    for key in ("1.message.role", "0.message.tool_calls.0.tool_call.function.name")
)
_GLANCED_AT = [
    [
        f"llm.output_messages.{number}.message.{key}"
        for key in (
            "tool_calls.0.tool_call.function.name",
            "content",
            "contents.0.message_content.type",
            "contents.0.message_content.text",
        )
    ]
    for number in range(2)  # reasoning may come first
]


def found_nothing(span: Span) -> bool | None:
    if any(key.startswith("retrieval.documents.") for key in span.attributes):
        return False
    return None if span.text("output.value") == HIDDEN else True


def prompt(span: Span) -> Content | None:
    kind, whole = span.text(KIND), span.text("input.value")
    if not kind:
        return otel_genai.prompt(span)
    if kind in ("RETRIEVER", "RERANKER"):
        found = _fields(span, "retrieval.documents.") | _fields(span, "reranker.output_documents.")
        if not found and span.text("output.value") != HIDDEN:
            return Content(context=(NOTHING_RETRIEVED,))
        texts = (text for key, text in found.items() if key.endswith(".document.content"))
        return Content(context=distinct(text for text in texts if text != HIDDEN))
    fields = _fields(span, "llm.input_messages.")
    if HIDDEN in fields.values() or (whole == HIDDEN and not fields):
        return None
    if kind == "AGENT":  # a whole run, with neither its system prompt nor its tools' results
        return with_context_lost(prompt_of(whole))
    if (content := _request(span, fields)) is None:
        if not fields and whole.startswith('{"prompt": "Request('):
            raise CutOff
        content = prompt_of(_input_messages(span, fields, whole))
        content = with_context_lost(content) if _lacks_a_result(fields) else content
    options = span.text("llm.invocation_parameters")
    return with_context_lost(content) if _HELD_BY_PROVIDER.search(options) else content


def _request(span: Span, fields: dict[str, str]) -> Content | None:
    with suppress(CutOff):
        match span.structure("input.value"):
            case {"messages": [{"role": _}, *_] as messages} as request:
                return prompt_of(messages, request.get("system"))
            case {"input": str() | [{}, *_] as items, "model": _} as request:
                found = prompt_of(items, request.get("instructions"))
                return with_context_lost(found) if request.get("prompt") else found
            case {"prompt": str(text)} if text.startswith("Request("):
                return _printed_request(text)
            case {"messages": [str(), *_] as texts} if _lacks_a_result(fields):
                return prompt_of([*map(printed.read, texts)])
            case [{}, *_] as items if span.scope.endswith("openai_agents"):
                is_system = fields.get("0.message.role") == "system"
                system = fields.get("0.message.content") if is_system else None
                return prompt_of(items, system or _instructions(span))
    return None


def _printed_request(text: str) -> Content | None:
    request = printed.read(text)
    # An agent's later turns end on a message of DSPy's own, which is not the question.
    said = [m for m in request["messages"] if not str(m["parts"]).startswith(_TURN_BUDGET)]
    return prompt_of(said, request.get("system"))


def _lacks_a_result(fields: dict[str, str]) -> bool:
    """Some instrumentors write a tool's message with only its role."""
    tools = [key.removesuffix("role") for key, role in fields.items() if role == "tool"]
    return any(
        prefix.endswith(".message.")
        and fields.keys().isdisjoint(prefix + key for key in _OF_A_RESULT)
        for prefix in tools
    )


def _instructions(span: Span) -> Any:
    response = span.structure("output.value")
    return response.get("instructions") if isinstance(response, dict) else None


def answer(span: Span) -> Content | None:
    whole, text = span.text("output.value"), span.text(f"{_FIRST}content")
    if not (kind := span.text(KIND)):
        return otel_genai.answer(span)
    if kind == "AGENT":
        return Content(answer=whole) if whole and whole != HIDDEN else None
    if whole.startswith(PRINTED_RESPONSE):
        reply = printed.read(parsed(whole))
        return as_answer(answer_of([reply.get("message") or reply["text"]]), ("submit",))
    is_response = '"response"' in whole and _RESPONSES_API.search(whole)
    if text and not is_response and _NOT_ONLY_TEXT.isdisjoint(span.attributes):
        is_plain = f"{_FIRST}contents.0.message_content.type" not in span.attributes
        if is_plain and text != HIDDEN and len(text) != len(whole) and "grounding_" not in whole:
            return Content(answer=text)
    fields = _fields(span, "llm.output_messages.")
    if HIDDEN in fields.values():
        return None
    if is_response:
        with suppress(CutOff):
            match parsed(whole):
                case {"output": list(items)}:
                    return answer_of(items, is_one_choice=True)
    messages = _messages(fields, whole)
    if not messages and whole.startswith('[{"id"') and '"function"' in whole:
        messages = [{"tool_calls": parsed(whole)}]  # CrewAI's reply is only its calls of tools
    found = answer_of(messages[:1] if '"choices"' in whole else messages)
    # The fields name a tool that the provider ran as if the model had asked for it.
    is_held = bool(found and any(call.name in _SERVER_TOOLS for call in found.tool_calls))
    if is_response or "grounding_" in whole:
        is_held = is_held or bool(_HELD_BY_PROVIDER.search(whole) or _SERVER_TOOL.search(whole))
    return with_context_lost(found) if is_held else found


def has_plain_answer(span: Span) -> bool:
    for tool, content, kind, part in _GLANCED_AT:
        if tool in span.attributes:
            return True
        if text := span.text(content) or (span.text(kind) == "text" and span.text(part)):
            return text.isascii() and not text.isspace() and text != HIDDEN
    return False


def _fields(span: Span, prefix: str) -> dict[str, str]:
    return {key[len(prefix) :]: span.text(key) for key in span.attributes if key.startswith(prefix)}


def _input_messages(span: Span, fields: dict[str, str], whole: str) -> list[dict[str, Any]]:
    numbers = {int(key.partition(".")[0]) for key in fields}
    is_full = len(span.attributes) == _DEFAULT_MAX_ATTRIBUTES
    if is_full or (numbers and max(numbers) >= len(numbers)):  # a limit on attributes took some
        raise CutOff
    return _messages(fields, whole)


def _messages(fields: dict[str, str], whole: str) -> list[dict[str, Any]]:
    # A limit on length cuts a message and the JSON that holds it to the same size.
    if whole.startswith(("{", "[")) and len(whole) in map(len, fields.values()):
        parsed(whole)
    tree: dict[str, Any] = {}
    for key, text in fields.items():
        *path, name = key.split(".")
        branch = tree
        for step in path:
            branch = branch.setdefault(step, {})
        branch[name] = text
    return [_message(item["message"]) for item in _in_order(tree)]


def _in_order(numbered: dict[str, Any]) -> list[Any]:
    """A part that is not written, such as reasoning, still takes a number."""
    return [numbered[number] for number in sorted(numbered, key=int)]


def _message(fields: dict[str, Any]) -> dict[str, Any]:
    parts = [item["message_content"] for item in _in_order(fields.get("contents", {}))]
    text = fields.get("content")
    said = [part.get("text", "") for part in parts if part.get("type") == "text"]
    is_repeat = said and text in ("".join(said), "\n".join(said))
    return {
        "role": fields.get("role"),
        "content": [None if is_repeat else text, *map(_part, parts)],
        "tool_calls": [item["tool_call"] for item in _in_order(fields.get("tool_calls", {}))],
    }


def _part(fields: dict[str, Any]) -> Any:
    match fields:
        case {"type": "tool_use"}:
            return None  # it is among the message's `tool_calls` too
        case {"type": "document" | "search_result", "text": block}:
            return parsed(block)
    return fields
