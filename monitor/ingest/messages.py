"""From a list of messages, in any producer's form, to the question, context and answer."""

import re
from base64 import b64decode
from collections.abc import Container, Iterable
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from monitor.core.call import NOTHING_RETRIEVED, Content, ToolCall

# Why a call's text is not whole.
NO_CONTENT = "no_content"
NO_ANSWER = "answer_missing"
CUT_OFF = "cut_off"
CONTEXT_LOST = "context_lost"
NOT_TEXT = "not_text"
TOO_LONG = "too_long"

_ROLES = {"tool-response": "tool", "tool-call": "assistant"}
_TEXT = ("text", "input_text", "output_text", "refusal")
_TEXT_KEYS = ("content", "text", "refusal")
_TOOL_CALLS = ("tool_call", "tool_use", "tool-call", "function_call", "custom_tool_call")
_TOOL_RESULTS = ("tool_call_response", "tool_result", "tool-result", "_call_output")
_RESULT_KEYS = ("response", "result", "output", "content")
_MEDIA = (
    *("image", "image_url", "input_image", "audio", "input_audio", "output_audio", "video"),
    *("uri", "file", "input_file", "blob", "binary", "media", "image_generation_call"),
)
# Parts that are neither said to the user nor a source for the answer.
_WITHOUT_TEXT = (
    *("reasoning", "thinking", "redacted_thinking", "reasoning_content", "redacted-reasoning"),
    *("server_tool_use", "mcp_tool_use", "mcp_list_tools", "tool_reference", "source"),
    *("mcp_approval_request", "mcp_approval_response", "executable_code", "cache_point", "custom"),
)
# Gemini's, Bedrock's and Haystack's parts have no type. A field says what each holds.
_KIND_OF_FIELD = {
    **dict.fromkeys(("toolUse", "functionCall", "function_call", "tool_call"), "tool_call"),
    **dict.fromkeys(("toolResult", "functionResponse", "function_response"), "tool_result"),
    **dict.fromkeys(("tool_call_result", "origin"), "tool_result"),
    "tool_name": "tool_call",
    **dict.fromkeys(("codeExecutionResult", "code_execution_result"), "tool_result"),
    **dict.fromkeys(("inlineData", "inline_data", "fileData", "file_data"), "file"),
    **dict.fromkeys(("image", "video", "audio", "file", "base64_image"), "file"),
    **dict.fromkeys(("executableCode", "executable_code"), "executable_code"),
    "document": "document",
    "searchResult": "search_result",
    **dict.fromkeys(("reasoningContent", "reasoning", "reasoning_text"), "reasoning"),
    "cachePoint": "cache_point",
}
_PASTED_OPENING = re.compile(
    r"<((?:document|context|source|passage|article)s?|system-reminder)(?:\s[^<>]{0,300})?>", re.I
)
_PASTED_HEADING = re.compile(
    r"^\W{0,4}(context|documents?|sources?|passages?)\b.{0,60}$", re.I | re.M
)
# LlamaIndex's default template.
_CONTEXT_THEN_QUERY = ("Context information is below.\n", "\nQuery: ", "\nAnswer: ")
_MAX_BARE_QUESTION = 1000


class _Turn:
    """One message's parts, sorted by what they are."""

    def __init__(self, message: Any) -> None:
        self.texts: list[str] = []
        self.context: list[str] = []
        self.tool_calls: list[ToolCall] = []
        self.gap = ""
        self._is_result_due = False
        # The Responses API lists calls, results and reasoning among the messages.
        if not isinstance(message, dict) or _is_part(message):
            message = {"role": "user", "content": message}
        role = str(message.get("role") or "user").lower()
        self.role = _ROLES.get(role, role)
        self.has_tool_result = self.role == "tool"
        self._add(message.get("parts") or message.get("content") or message.get("refusal"))
        for call in message.get("tool_calls") or ():
            self._add_tool_call(call.get("function", call) | {"id": call.get("id")})
        if self._is_result_due:
            self.gap = self.gap or CONTEXT_LOST

    def _add(self, part: Any) -> None:
        if isinstance(part, str):
            self.texts.append(part)
        elif isinstance(part, list):
            for item in part:
                self._add(item)
        elif isinstance(part, dict):
            if kind := part.get("type"):
                self._add_typed(str(kind), part)
            else:
                self._add_untyped(part)

    def _add_untyped(self, part: dict[str, Any]) -> None:
        if field := next((f for f in part if f in _KIND_OF_FIELD and part[f]), None):
            held = part[field]
            is_inside = isinstance(held, dict) and field != "origin"
            self._add_typed(_KIND_OF_FIELD[field], held if is_inside else part)
        elif "json" in part:
            self.texts.append(_as_json(part["json"]))
        elif "guardContent" in part:
            self._add(part["guardContent"].get("text"))
        elif "parts" in part:
            self._add(part["parts"])
        elif not part.get("thought") and part.keys() - {"thought_signature", "thoughtSignature"}:
            self._add_typed("text", part)

    def _add_typed(self, kind: str, part: dict[str, Any]) -> None:
        if kind in _TEXT:
            if part.keys().isdisjoint(_TEXT_KEYS):  # with content turned off, some send the outline
                self.gap = NO_CONTENT
            self._add(part.get("content") or part.get("text") or part.get("refusal"))
        elif kind in _TOOL_CALLS:
            self._add_tool_call(part)
        elif kind.endswith(_TOOL_RESULTS):
            self.has_tool_result, self._is_result_due = True, False
            results = (part[key] for key in (*_RESULT_KEYS, kind) if key in part)
            self._add_context(_flatten(next(results, None)))
        elif kind.endswith(("document", "search_result")):
            source = part.get("source")
            held = source.get("content") if isinstance(source, dict) else part.get("content")
            if isinstance(source, dict) and source.get("type") == "text":
                held = source.get("data")
            elif isinstance(source, dict):
                held = held or source.get("text")
            self._add_context(_flatten(held), title=part.get("title"))
        elif kind == "blob" and str(part.get("mime_type")).startswith("text/"):
            self._add_context(_blob_text(part.get("content")))
        elif kind in _MEDIA:
            self.gap = NOT_TEXT
        elif kind.endswith("_call"):
            self._add_server_tool(part.get("server_tool_call") or part)
        elif kind not in _WITHOUT_TEXT:
            self.gap = self.gap or CONTEXT_LOST

    def _add_server_tool(self, call: dict[str, Any]) -> None:
        """A tool that the provider ran. What it found is in the call, in a later part, or lost."""
        found = (call[key] for key in ("results", "outputs", "output") if call.get(key) is not None)
        match next(found, None):
            case None:
                self._is_result_due = True
            case []:
                self.context.append(NOTHING_RETRIEVED)
            case [{"text": str()}, *_] as results:
                self.context += [str(result.get("text") or "") for result in results]
            case result:
                self._add_context(_flatten(result))

    def _add_context(self, text: str | None, title: Any = None) -> None:
        if text is None:
            self.gap = CONTEXT_LOST
        else:
            self.context.append(f"{title}\n{text}" if title else text or "[]")

    def _add_tool_call(self, part: dict[str, Any]) -> None:
        given = next((part[k] for k in ("arguments", "input", "args") if k in part), None) or {}
        call_id, name = (
            next(filter(None, map(part.get, ("call_id", "id", "toolCallId", "toolUseId"))), ""),
            part.get("name") or part.get("toolName") or part.get("tool_name"),
        )
        self.tool_calls.append(ToolCall(str(call_id or ""), str(name or ""), _as_json(given)))


def _is_part(item: dict[str, Any]) -> bool:
    if "role" in item:
        return False
    kind = item.get("type")
    return bool(kind) and kind not in ("message", "human", "ai", "system", "tool")


def as_answer(content: Content | None, tools: Container[str]) -> Content | None:
    """Some agents have the model give its answer as the arguments of one of these tools."""
    if not content or len(content.tool_calls) != 1 or content.tool_calls[0].name not in tools:
        return content
    answer = content.tool_calls[0].arguments
    with suppress(ValueError, RecursionError):
        [answer] = msgspec.json.decode(answer, type=dict[str, str]).values()
    return replace(content, answer=answer, tool_calls=())


def answer_of(messages: Any, is_one_choice: bool = False) -> Content | None:
    """The first choice. None if there are no messages, which is not the same as an empty answer."""
    if not messages:
        return None
    listed = messages if isinstance(messages, list) else [messages]
    # One choice may be several messages, such as reasoning and then text.
    ends = (n for n, m in enumerate(listed, 1) if isinstance(m, dict) and m.get("finish_reason"))
    turns = [_Turn(message) for message in listed[: None if is_one_choice else next(ends, None)]]
    return Content(
        answer="".join([text for turn in turns for text in turn.texts]),
        # What a server's own tools found comes back within the answer.
        context=tuple([text for turn in turns for text in turn.context]),
        tool_calls=tuple([call for turn in turns for call in turn.tool_calls]),
        gap=max([turn.gap for turn in turns]),
    )


def prompt_of(messages: Any, system: Any = None, is_whole: bool = True) -> Content | None:
    """Not `is_whole`: these are some of a call's messages, and the others come apart."""
    if not messages:
        return None
    listed = messages if isinstance(messages, list) else [messages]
    context: list[str] = []
    spoken: list[tuple[str, str]] = []
    gap, has_results, instructions = "", False, 0
    for turn in map(_Turn, [{"role": "system", "content": system}, *listed]):
        gap = gap or turn.gap
        text = "\n".join(turn.texts)
        if turn.role in ("system", "developer") and not spoken:
            instructions = len(distinct([*context, text]))
        if turn.role in ("system", "developer", "tool", "function"):
            context.append(text)
        elif turn.role == "user":
            text, pasted = _split_pasted(text)
            context += pasted
        context += turn.context
        has_results = has_results or turn.has_tool_result
        if text and turn.role in ("user", "assistant", "model"):
            spoken.append(("user" if turn.role == "user" else "assistant", text))
    asked = max((n for n, (role, _) in enumerate(spoken) if role == "user"), default=None)
    if is_whole and has_results and asked is None:  # the provider keeps the earlier turns
        gap = gap or CONTEXT_LOST
    return Content(
        question="" if asked is None else spoken[asked][1],
        context=distinct(context),
        history=tuple(f"{role}: {text}" for n, (role, text) in enumerate(spoken) if n != asked),
        gap=gap,
        instructions=instructions,
    )


def distinct(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text for text in texts if text.strip()))


def _split_pasted(text: str) -> tuple[str, list[str]]:
    """Most applications paste what they retrieved into the user's message."""
    opening_words, query, cue = _CONTEXT_THEN_QUERY
    if text.startswith(opening_words) and text.endswith(cue) and query in text:
        found, _, question = text.removesuffix(cue).rpartition(query)
        return question, [found]
    rest, pasted, at = [], [], 0
    while opening := _PASTED_OPENING.search(text, at):
        closing = f"</{opening[1]}>"
        if (end := text.find(closing, opening.end())) < 0:
            break
        rest.append(text[at : opening.start()])
        pasted.append(text[opening.start() : (at := end + len(closing))])
    if pasted and (question := "".join([*rest, text[at:]]).strip()):
        return question, pasted
    is_mixed = pasted or len(text) > _MAX_BARE_QUESTION or _PASTED_HEADING.search(text)
    return text, [text] if is_mixed else []


def _flatten(held: Any) -> str | None:
    if isinstance(held, dict) and held.keys() == {"type", "value"}:  # Vercel's wrapping
        held = held["value"]
    if held is None or isinstance(held, str):
        return held
    if isinstance(held, list) and all(map(_is_content_block, held)):
        turn = _Turn({"content": held})
        if turn.gap == CONTEXT_LOST:
            return None
        if texts := turn.texts + turn.context:
            return "\n".join(texts)
    return _as_json(held)


def _is_content_block(item: Any) -> bool:
    """A tool's own data may have a `type` too."""
    if not isinstance(item, dict):
        return False
    if "type" not in item:
        return item.keys() in ({"text"}, {"json"})
    kind = str(item["type"])
    return kind in _TEXT or kind in _MEDIA or kind.endswith(("document", "search_result"))


def _blob_text(content: Any) -> str | None:
    if isinstance(content, str):
        content = b64decode(content)
    return content.decode(errors="replace") if content else None


def _as_json(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
