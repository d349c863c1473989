"""Anthropic's Messages API.

Its SDK takes 50 MiB and most of a second to load, so only the cloud platforms go through it. A test
holds these requests to the SDK's own.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterable, AsyncIterator, Mapping
from contextlib import suppress
from datetime import datetime
from typing import Any
from urllib.parse import quote

import httpx
from httpx_sse import EventSource
from msgspec.structs import replace

from monitor.config.targets import ModelTarget, secret
from monitor.core.call import ErrorClass, Failure, ToolCall, stop_reason
from monitor.core.request import Request, ToolTurn
from monitor.endpoints import transport
from monitor.endpoints.timing import ResponseRecorder

_API_VERSION = "2026-10-21"
_BATCHES = ("messages", "batches")
# On Bedrock only these take the SDK's own API version. Every model takes Bedrock's older one,
# which is therefore right for an ARN that does not name its model.
_SINCE_CLAUDE_4_7 = re.compile(r"claude-([a-z]+-(4-[7-9]\b|[5-9])|fable|mythos)")
_BEDROCK_VERSION = "bedrock-2023-05-31"


class MessagesEndpoint:
    def __init__(self, target: ModelTarget) -> None:
        self._target = target
        self._client = transport.http_client(target)
        # As with its key, the vendor's variable is not for an address that the config names.
        lines = "" if target.base_url else secret("ANTHROPIC_CUSTOM_HEADERS")
        custom = (line.partition(":") for line in lines.splitlines())
        self._client.headers.update(
            {
                "anthropic-version": _API_VERSION,
                "accept": "application/json",
                # Some compatible servers want the header, whatever is in it.
                "authorization": f"Bearer {secret(target.key_variable) or 'none'}",
                **{name.strip().lower(): value.strip() for name, colon, value in custom if colon},
            }
        )

    async def exchange(
        self, request: Request, headers: dict[str, str], into: ResponseRecorder
    ) -> None:
        url, reader = self._url("messages"), MessageReader(into)
        body = {"stream": request.stream, **self._params(request)}
        async with self._client.stream("POST", url, json=body, headers=headers) as response:
            await transport.raise_for_status(response, lambda _: None)
            if request.stream and into.is_event_stream:
                await reader.read_stream(_events(response))
            else:
                reader.read_message(json.loads(await response.aread()))

    async def retirement(self, headers: dict[str, str]) -> float | None:
        model = json.loads(await self._fetch(("models", self._target.model), headers))
        return datetime.fromisoformat(at).timestamp() if (at := model.get("retires_at")) else None

    async def submit_batch(self, requests: Mapping[str, Request], headers: dict[str, str]) -> str:
        entries = [{"custom_id": key, "params": self._params(one)} for key, one in requests.items()]
        batch = json.loads(await self._fetch(_BATCHES, headers, {"requests": entries}))
        if not batch.get("id"):
            raise ValueError("it has no batch id")
        return str(batch["id"])

    async def batch_results(
        self, batch_id: str, headers: dict[str, str]
    ) -> dict[str, ResponseRecorder | Failure] | None:
        batch = json.loads(await self._fetch((*_BATCHES, batch_id), headers))
        if {"in_progress": True, "canceling": True, "ended": False}[batch["processing_status"]]:
            return None
        # Not `results_url`: behind a gateway it names another host, which would get the key.
        lines = await self._fetch((*_BATCHES, batch_id, "results"), headers)
        results = {}
        for line in filter(None, lines.splitlines()):
            entry = json.loads(line)
            results[str(entry["custom_id"])] = _batch_result(entry["result"])
            await asyncio.sleep(0)  # probes are being timed meanwhile
        return results

    async def _fetch(
        self, path: tuple[str, ...], headers: dict[str, str], body: object = None
    ) -> bytes:
        method, url = "POST" if body else "GET", self._url(*path)
        response = await self._client.request(method, url, json=body, headers=headers)
        await transport.raise_for_status(response, lambda _: None)
        return response.content

    def _url(self, *path: str) -> httpx.URL:
        base = httpx.URL(self._target.url)
        start, mark, query = base.raw_path.decode().partition("?")
        route = "/".join([start.rstrip("/"), "v1", *(quote(part, safe=":@") for part in path)])
        return base.copy_with(raw_path=f"{route}{mark}{query}".encode())

    def _params(self, request: Request) -> dict[str, Any]:
        return required_fields(request, self._target) | optional_fields(request, self._target)


async def _events(response: httpx.Response) -> AsyncIterator[Any]:
    async for event in EventSource(response).aiter_sse():
        if event.event == "error":
            with suppress(ValueError):
                raise transport.reported_error(event.json(), streamed=True)
            raise transport.reported_error(event.data, streamed=True)
        # The SDK skips an event with no name, so a stream of those is broken for applications too.
        if event.data and event.event not in ("ping", "message"):
            yield {"type": event.event, **event.json()}


def _batch_result(result: dict[str, Any]) -> ResponseRecorder | Failure:
    match result["type"]:
        case "succeeded":
            reply = ResponseRecorder(max_bytes=0)
            MessageReader(reply).read_message(result["message"])
            reply.billing = replace(reply.billing, tier="batch")
            return reply
        case "expired":
            return Failure(ErrorClass.TIMEOUT, "the batch expired before this request was run")
        case "canceled":
            return Failure(ErrorClass.MONITOR, "the batch was canceled before this request was run")
    return transport.reported_error(result, streamed=False).failure


def required_fields(request: Request, target: ModelTarget) -> dict[str, Any]:
    return {
        "model": target.model,
        "messages": messages_of(request),
        "max_tokens": request.output_limit,
    }


def optional_fields(request: Request, target: ModelTarget) -> dict[str, Any]:
    fields: dict[str, Any] = {"system": request.system, "tools": [*map(_tool, request.tools)]}
    marked = "'cache_control':" in repr([fields, request.params])
    if request.cache_prefix and not marked and (system := request.system):
        *earlier, last = [{"type": "text", "text": system}] if isinstance(system, str) else system
        fields["system"] = [*earlier, {**last, "cache_control": {"type": "ephemeral"}}]
    if request.diagnose_cache and not target.platform:
        fields["diagnostics"] = {"previous_message_id": request.previous_response_id or None}
    if target.platform == "bedrock" and not _SINCE_CLAUDE_4_7.search(target.model):
        fields["anthropic_version"] = _BEDROCK_VERSION
    fields = {name: value for name, value in fields.items() if value}
    fields |= {name: value for name, value in request.params.items() if value is not None}
    if request.reply_schema:
        reply_format = {"type": "json_schema", "schema": request.reply_schema}
        fields["output_config"] = {**fields.get("output_config", {}), "format": reply_format}
    return fields


def _tool(tool: dict[str, Any]) -> dict[str, Any]:
    """One suite serves every target, so a tool in OpenAI's form is translated."""
    if tool.get("type", "function") != "function":
        return tool
    function = {key: value for key, value in tool.get("function", tool).items() if key != "type"}
    return {"input_schema": function.pop("parameters", {"type": "object"}), **function}


class MessageReader:
    def __init__(self, into: ResponseRecorder, regional: bool = False) -> None:
        self._into = into
        self._regional = regional
        self._usage: dict[str, Any] = {}
        self._blocks: dict[int, dict[str, Any]] = {}
        into.raw_turn = self._blocks

    async def read_stream(self, events: AsyncIterable[Any]) -> None:
        self._into.streamed = True
        async for event in events:
            if event["type"] == "message_stop":
                return
            self._read_event(event)
        raise transport.incomplete_stream("message_stop")

    def _read_event(self, event: dict[str, Any]) -> None:
        match event["type"]:
            case "content_block_delta":
                self._read_delta(event.get("index", 0), event["delta"])
            case "content_block_start":
                self._read_block(event.get("index", 0), event["content_block"])
            case "message_start":
                self.read_message({"content": [], **event["message"]})
            case "message_delta":
                self._read_ending(event["delta"])
                self._read_usage(event.get("usage"))

    def read_message(self, message: dict[str, Any]) -> None:
        if message.get("error"):
            raise transport.reported_error(message, streamed=False)
        self._into.response_id = message.get("id") or ""
        self._into.model = message.get("model") or ""
        for index, block in enumerate(message["content"]):
            self._read_block(index, block)
        self._read_ending(message)
        self._read_usage(message.get("usage"))

    def _read_block(self, index: int, block: dict[str, Any]) -> None:
        self._blocks[index] = block
        self._into.has_reasoned |= "thinking" in block["type"]
        match block["type"]:
            case "text":
                self._into.add_text(block.get("text"))
            case "thinking":
                self._into.add_reasoning(block.get("thinking"))
            case "tool_use":
                arguments = json.dumps(block["input"]) if block.get("input") else ""
                self._into.add_tool_call(
                    index, id=block.get("id"), name=block["name"], arguments=arguments
                )
            case _:  # redacted thinking, or the use of a server's tool
                self._into.add_token()

    def _read_delta(self, index: int, delta: dict[str, Any]) -> None:
        block = self._blocks.setdefault(index, {"type": "text"})
        for key in delta.keys() & {"text", "thinking", "signature", "partial_json"}:
            block[key] = (block.get(key) or "") + delta[key]
        self._into.add_text(delta.get("text"))
        self._into.add_reasoning(delta.get("thinking"))
        if index in self._into.tool_calls:
            self._into.add_tool_call(index, arguments=delta.get("partial_json"))
        elif delta.get("signature") or delta.get("partial_json"):
            self._into.add_token()

    def _read_ending(self, fields: dict[str, Any]) -> None:
        self._into.stop_reason = stop_reason(fields.get("stop_reason")) or self._into.stop_reason
        with suppress(KeyError, TypeError):
            self._into.refusal_category = fields["stop_details"]["category"] or ""
        with suppress(KeyError, TypeError):
            self._into.cache_miss_reason = fields["diagnostics"]["cache_miss_reason"]["type"]

    def _read_usage(self, reported: dict[str, Any] | None) -> None:
        # A stream's counts are cumulative, and its later events leave some fields out.
        self._usage |= {key: value for key, value in (reported or {}).items() if value is not None}
        if not (usage := self._usage):
            return
        self._into.set_usage(usage)
        if self._regional:
            self._into.billing = replace(self._into.billing, regional=True)


def _blocks_of(turn: ToolTurn) -> list[dict[str, Any]]:
    """In the order in which they came, since a thinking block's signature depends on it."""
    uses = [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.valid_arguments()}
        for call in turn.said.tool_calls
    ]
    received: Any = (
        json.loads(turn.raw).values()
        if turn.raw
        else [{"type": "text", "text": turn.said.answer}, *uses]
    )
    blocks: list[dict[str, Any]] = []
    for block in received:
        if block["type"] == "tool_use":
            blocks.append(uses.pop(0))
        elif arguments := block.pop("partial_json", ""):  # of a server's tool
            blocks.append(block | {"input": ToolCall("", "", arguments).valid_arguments()})
        elif block["type"] != "text" or block.get("text", "").strip():
            blocks.append(block)
    return blocks


def messages_of(request: Request) -> list[dict[str, Any]]:
    messages = list(request.messages_with_documents())
    for turn in request.tool_turns:
        calls = turn.said.tool_calls
        results = [
            {"type": "tool_result", "tool_use_id": call.id, "content": result}
            for call, result in zip(calls, turn.results, strict=True)
        ]
        messages.append({"role": "assistant", "content": _blocks_of(turn)})
        messages.append({"role": "user", "content": results})
    return messages
