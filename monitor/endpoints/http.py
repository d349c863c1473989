"""A team's own application: a JSON body from a template, and paths into its JSON or SSE reply."""

import json
import re
import uuid
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

import httpx
import jmespath
from httpx_sse import EventSource

from monitor.config.targets import PLACEHOLDER, HttpTarget
from monitor.core.call import ErrorClass, Usage, stop_reason
from monitor.core.request import Request, text_of
from monitor.endpoints import transport
from monitor.endpoints.timing import EndpointError, ResponseRecorder, count

_ARGUMENT_KEYS = ("arguments", "input", "args")
_TOOL_CALL_KEY = re.compile(r"(?i)(tool|function)_?(call|use|invocation)s?")


class HttpEndpoint:
    def __init__(self, target: HttpTarget) -> None:
        self._target = target
        self._paths = target.reply
        self._is_path_proven = not target.reply.tool_calls  # or else a reply has had that path
        self._client = transport.http_client(target)
        self._client.headers["accept"] = "application/json, text/event-stream"

    async def exchange(
        self, request: Request, headers: dict[str, str], into: ResponseRecorder
    ) -> None:
        body = _fill(self._target.body, _placeholder_values(request)) | request.params
        url, parts = self._target.url, list[Any]()
        async with self._client.stream("POST", url, json=body, headers=headers) as response:
            await transport.raise_for_status(response, lambda body: self._read(body, into, {}))
            if into.is_event_stream:
                into.streamed = True
                found_text = await self._read_stream(response, into, parts)
            else:
                parts.append(json.loads(await response.aread()))
                found_text = self._read(parts[0], into, {})
        if request.tools:
            self._check_tool_calls_path(parts)
        if not (found_text or into.tool_calls) and into.stop_reason != "refusal":
            message = f"the reply has no text at {self._paths.text!r}; see reply.text"
            raise EndpointError(ErrorClass.BAD_REPLY, message)

    def _check_tool_calls_path(self, parts: list[Any]) -> None:
        """A reply may leave the path out when no tool was called, so its absence is no proof."""
        path = self._paths.tool_calls or ""
        for part in () if self._is_path_proven else parts:
            for found in _likely_tool_calls(part, re.findall(r"\w+", path)[-1:]):
                message = (
                    f"the reply has nothing at {path!r}, but seems to have tool calls at "
                    f"{found.lstrip('.') or '@'!r}; see reply.tool_calls. If it is right, write "
                    f"{path} || `[]`"
                )
                raise EndpointError(ErrorClass.MONITOR, message)

    async def _read_stream(
        self, response: httpx.Response, into: ResponseRecorder, parts: list[Any]
    ) -> bool:
        counts: dict[str, int] = {}
        found_text, is_bare_text = False, self._paths.text == "@"
        async for event in EventSource(response).aiter_sse():
            data = _event_data(event.data, is_bare_text)
            if not self._is_path_proven:
                parts.append(data)
            if event.event == "error":
                self._read(data, into, counts, takes_text=False)
                raise transport.reported_error(data, streamed=True)
            kind = data.get("type") if isinstance(data, dict) else None
            # In a stream of bare text, `done` is a word of the answer like any other.
            is_word = is_bare_text and event.data.isalpha()
            marks = (event.event, kind) if is_word else (event.event, kind, event.data)
            is_last = any(mark in self._paths.done for mark in marks)
            # A closing event often repeats the whole answer.
            takes_text = self._paths.text_event in (None, event.event, kind) and not (
                is_last and (found_text or isinstance(data, str))
            )
            earlier = dict(into.tool_calls)
            found_text |= self._read(data, into, counts, takes_text)
            if is_last and earlier:  # and its tool calls
                into.tool_calls = earlier
            if is_last:
                return found_text
        if "close" not in self._paths.done:
            raise transport.incomplete_stream(f"any of {self._paths.done}; see reply.done")
        return found_text

    def _read(
        self, data: Any, into: ResponseRecorder, counts: dict[str, int], takes_text: bool = True
    ) -> bool:
        def find(path: str | None) -> Any:
            return jmespath.search(path, data) if path else None

        paths = self._paths
        text = find(paths.text) if takes_text else None
        if text is not None:
            into.add_text(_as_text(text))
        if passages := find(paths.context):
            listed = passages if isinstance(passages, list) else [passages]
            into.context = list(dict.fromkeys([*into.context, *map(_as_text, listed)]))
        found = find(paths.tool_calls)
        self._is_path_proven |= found is not None
        if found:
            for call in found if isinstance(found, list) else [found]:
                _read_tool_call(call, into)
        into.model = str(find(paths.model) or into.model)
        into.stop_reason = stop_reason(find(paths.stop_reason)) or into.stop_reason
        for name, path in paths.usage or ():
            if (reported := find(path)) is not None:
                counts[name] = count(reported)  # cumulative, so the last one stands
        if counts:
            rest = {name: counts.get(name, 0) for name in ("cache_read", "cache_write", "output")}
            into.usage = (
                Usage.from_total_input(counts["input"], **rest)
                if "input" in counts
                else Usage(counts.get("uncached", 0), **rest)
            )
        into.reports_cache = "cache_read" in counts
        if error := find(paths.error):  # last, since a failed call may still have been billed
            raise transport.reported_error(error, streamed=into.streamed)
        return text is not None


def _read_tool_call(call: Any, into: ResponseRecorder) -> None:
    """A name, or an object as OpenAI, Anthropic, LangChain or Vercel's SDK writes it."""
    if isinstance(call, str):
        call = {"name": call}
    function = call.get("function") or call if isinstance(call, dict) else {}
    name = function.get("name") or function.get("toolName")
    given = (function.get(key) for key in (*_ARGUMENT_KEYS, "parameters"))
    arguments = next((_as_text(value) for value in given if value is not None), None)
    if name and (call.get("index") is None or not into.streamed):
        into.add_tool_call(
            len(into.tool_calls), id=call.get("id"), name=str(name), arguments=arguments
        )
    elif function and into.streamed and call.get("index") is not None:
        into.add_tool_call_delta(call["index"], call.get("id"), name, arguments)
    else:
        message = "a tool call in the reply has no name; see reply.tool_calls"
        raise EndpointError(ErrorClass.BAD_REPLY, message)


def _likely_tool_calls(data: Any, names: list[str], at: str = "") -> Iterator[str]:
    """The paths of what is named like tool calls, or like one of `names`, or has their form."""
    if isinstance(data, list):
        for index, item in enumerate(data):
            yield from _likely_tool_calls(item, names, f"{at}[{index}]")
    elif isinstance(data, dict):
        if data.keys() & {"name", "toolName"} and data.keys() & _ARGUMENT_KEYS:
            yield at
        for key, value in data.items():
            if value and isinstance(value, list | dict):
                if _TOOL_CALL_KEY.fullmatch(key) or get_close_matches(key, names, 1, 0.8):
                    yield f"{at}.{key}"
                yield from _likely_tool_calls(value, names, f"{at}.{key}")


def _event_data(data: str, is_bare_text: bool) -> Any:
    """Some applications stream bare text, in which a token such as `42` must stay text."""
    opening = r'"|\{"error"' if is_bare_text else r'\s*[{\["]'
    try:
        return json.loads(data) if re.match(opening, data) else data
    except ValueError:
        return data


def _as_text(value: Any, separator: str = "") -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return separator.join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _placeholder_values(request: Request) -> dict[str, Any]:
    return {
        "input": request.question,
        "messages": request.messages,
        "history": request.messages[:-1],
        "system": text_of(request.system),
        "context": list(request.documents),
        "tools": request.tools,
        "max_tokens": request.max_tokens,
        "uuid": str(uuid.uuid4()),
    }


def _fill(template: Any, values: dict[str, Any]) -> Any:
    """Works on the parsed template, in one pass, so a case's text can only ever be a value."""
    if isinstance(template, dict):
        return {key: _fill(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [_fill(item, values) for item in template]
    if not isinstance(template, str):
        return template
    if whole := PLACEHOLDER.fullmatch(template):
        return values[whole[1]]
    return PLACEHOLDER.sub(lambda match: _as_text(values[match[1]], "\n\n"), template)
