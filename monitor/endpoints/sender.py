"""One request and one deadline. Whatever happens, the result is a Call.

A failure is never retried. A request is only put another way, if the server rejects its form.
"""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial, reduce
from pkgutil import resolve_name
from typing import Protocol, TypeVar, cast

import httpx
from msgspec.structs import replace

from monitor.config.apis import APIS
from monitor.config.targets import HttpTarget, ModelTarget, Target, not_set, secret
from monitor.core.call import Call, Content, ErrorClass, Failure, ToolCall, Usage
from monitor.core.failures import is_policy_block
from monitor.core.request import Request
from monitor.core.trace_ids import new_ids, traceparent
from monitor.endpoints.auth import TokenSource
from monitor.endpoints.frames import BATCH_TIMEOUT_S, LOOKUP_TIMEOUT_S
from monitor.endpoints.logprobs import LogprobsFallback
from monitor.endpoints.timing import EndpointError, ResponseRecorder, current_recorder
from monitor.endpoints.workarounds import Workaround, workaround_for

T = TypeVar("T")

_MAX_MESSAGE = 500
_MAX_IDENTIFIER = 200
_MAX_BATCH_RESULTS = 64 * 2**20
# OpenAI's answer, as a 400, when a model is still thinking at the limit.
_OUT_OF_TOKENS = re.compile(r"max_tokens or model output limit was reached")
# With fewer, a reply may be empty for other reasons than thinking.
_MIN_TOKENS_TO_ANSWER = 8


class Endpoint(Protocol):
    async def exchange(
        self, request: Request, headers: dict[str, str], into: ResponseRecorder
    ) -> None:
        """Raises EndpointError, or ConnectionError or httpx's errors for the network's."""


class BatchEndpoint(Protocol):
    async def submit_batch(
        self, requests: Mapping[str, Request], headers: dict[str, str]
    ) -> str: ...

    async def batch_results(
        self, batch_id: str, headers: dict[str, str]
    ) -> dict[str, ResponseRecorder | Failure] | None:
        """None until the batch has ended."""


class ModelsEndpoint(Protocol):
    async def retirement(self, headers: dict[str, str]) -> float | None: ...


class Sender:
    def __init__(self, name: str, target: Target) -> None:
        self._name = name
        self._target = target
        self._endpoint: Endpoint | None = None
        self._tokens = TokenSource(target.auth, target) if target.auth else None
        self._workarounds: dict[Workaround, None] = {}
        self._logprobs = LogprobsFallback()

    def prepare(self) -> Endpoint:
        """Slow the first time, so it is best done before any call is being timed."""
        if self._endpoint is None:
            self._endpoint = _open(self._target)
        return self._endpoint

    async def send(self, request: Request, at: float) -> Call:
        return await self._logprobs.send(self._send, request, at)

    async def _send(self, request: Request, at: float) -> Call:
        ids, timeout_s = new_ids(), request.timeout_s

        def exchange(asked: Request, headers: dict[str, str]) -> Awaitable[None]:
            return self.prepare().exchange(
                asked, headers | {"traceparent": traceparent(*ids)}, reply
            )

        while True:
            known, reply = [*self._workarounds], ResponseRecorder(self._target.max_reply_size)
            asked = self._worked_around(request)
            failure = await self._attempt(partial(exchange, asked), reply, timeout_s)
            if not (failure and self._has_new_workaround(failure, known)):
                break
            timeout_s -= reply.timing(finished=False).total_s or 0
        call = self._call(at, ids, request.content(), reply, failure)
        is_all_thought = call.truncated and not (reply.text or reply.tool_calls)
        if is_all_thought and request.output_limit >= _MIN_TOKENS_TO_ANSWER:
            return replace(call, has_reasoned=True)
        return call

    def _worked_around(self, request: Request) -> Request:
        return reduce(lambda asked, known: known.apply(asked), self._workarounds, request)

    def _has_new_workaround(self, failure: Failure, known: list[Workaround]) -> bool:
        # An application may have acted on the request before it rejected it.
        if failure.status not in (400, 422) or isinstance(self._target, HttpTarget):
            return False
        if not (found := workaround_for(failure.message)) or found in known:
            return False
        self._workarounds[found] = None
        return True

    async def retirement(self) -> float | Failure | None:
        reply = ResponseRecorder(self._target.max_reply_size)
        return await self._attempt(
            lambda headers: self._models().retirement(headers), reply, LOOKUP_TIMEOUT_S
        )

    async def submit_batch(self, requests: Mapping[str, Request]) -> str | Failure:
        reply = ResponseRecorder(self._target.max_reply_size)
        asked = {key: self._worked_around(request) for key, request in requests.items()}
        return await self._attempt(
            lambda headers: self._batches().submit_batch(asked, headers), reply, BATCH_TIMEOUT_S
        )

    async def batch_results(self, batch_id: str, at: float) -> dict[str, Call] | Failure | None:
        reply = ResponseRecorder(max(self._target.max_reply_size, _MAX_BATCH_RESULTS))
        results = await self._attempt(
            lambda headers: self._batches().batch_results(batch_id, headers), reply, BATCH_TIMEOUT_S
        )
        if not isinstance(results, dict):
            return results
        calls = {}
        for key, result in results.items():
            if isinstance(result, Failure):
                failure = self._sanitized(result)
                calls[key] = self._call(at, new_ids(), Content(), ResponseRecorder(0), failure)
            else:
                calls[key] = self._call(at, new_ids(), Content(), result, None)
            await asyncio.sleep(0)  # probes are being timed meanwhile
        return calls

    def _batches(self) -> BatchEndpoint:
        if not (isinstance(self._target, ModelTarget) and self._target.has_batches):
            raise EndpointError(ErrorClass.MONITOR, "this target's API has no batches")
        return cast(BatchEndpoint, self.prepare())

    def _models(self) -> ModelsEndpoint:
        if not (isinstance(self._target, ModelTarget) and self._target.has_retirement_dates):
            raise EndpointError(ErrorClass.MONITOR, "this target's API has no retirement dates")
        return cast(ModelsEndpoint, self.prepare())

    async def _attempt(
        self,
        work: Callable[[dict[str, str]], Awaitable[T]],
        reply: ResponseRecorder,
        timeout_s: float,
    ) -> T | Failure:
        current_recorder.set(reply)
        headers, token = self._target.resolved_headers(), ""
        try:
            # Neither the token nor the building of the client is part of the deadline.
            if self._tokens:
                self.prepare()  # which names a variable that is not set
                token = await self._tokens.token()
                headers["Authorization"] = f"Bearer {token}"
            started = work(headers)
            async with asyncio.timeout(timeout_s):
                return await started
        except Exception as error:
            failure = self._sanitized(_failure(error, reply, timeout_s), token)
            if self._tokens and failure.status == 401:
                self._tokens.discard(token)
            return replace(failure, retry_after_s=reply.retry_after_s())

    def _call(
        self,
        at: float,
        ids: tuple[bytes, bytes],
        sent: Content,
        reply: ResponseRecorder,
        failure: Failure | None,
    ) -> Call:
        timing = reply.timing(finished=failure is None)
        if failure and failure.status in (None, 400) and is_policy_block(failure.message):
            failure, reply.stop_reason = None, "refusal"
            if not reply.streamed:
                reply.usage = reply.usage or Usage()  # turned away, so not billed
        elif failure and failure.status == 400 and _OUT_OF_TOKENS.search(failure.message):
            failure, reply.stop_reason = None, "max_tokens"
        answer = _valid_unicode("".join(reply.text))
        raw_turn = json.dumps(reply.raw_turn or {}, ensure_ascii=False) if reply.tool_calls else ""
        return Call(
            at=at,
            source=self._name,
            trace_id=ids[0],
            span_id=ids[1],
            requested_model=self._target.model,
            model=_identifier(reply.model) or self._target.model,
            usage=reply.usage,
            billing=reply.billing,
            timing=timing,
            streamed=reply.streamed,
            stop_reason=_identifier(reply.stop_reason),
            refusal_category=_identifier(reply.refusal_category),
            error=failure,
            response_id=_identifier(reply.response_id),
            request_id=_identifier(reply.request_id()),
            headroom=reply.headroom(),
            reports_cache=reply.reports_cache,
            cache_miss_reason=_identifier(reply.cache_miss_reason),
            raw_turn=_valid_unicode(raw_turn),
            logprobs=reply.logprobs,
            has_reasoned=reply.has_reasoned
            or reply.reasoning_tokens > 0
            or answer.lstrip().startswith("<think>"),
            content=replace(
                sent,
                answer=answer,
                context=(*sent.context, *map(_valid_unicode, reply.context)),
                tool_calls=tuple(
                    ToolCall(
                        _identifier(c["id"]),
                        _identifier(c["name"]),
                        _valid_unicode(c["arguments"]) or "{}",
                    )
                    for c in reply.tool_calls.values()
                ),
            ),
        )

    def _sanitized(self, failure: Failure, token: str = "") -> Failure:
        message = failure.message
        # Servers quote the key that they reject.
        for key in (token, *map(secret, self._target.secret_variables())):
            message = message.replace(key, "[KEY]") if len(key) > 4 else message
        message, target = " ".join(message.split())[:_MAX_MESSAGE], self._target
        if failure.status in (401, 403) and not isinstance(target, HttpTarget):
            message += _missing_key_hint(target)
        elif "use /v1/responses" in message:
            message += " (set `api: openai-responses`)"
        return replace(failure, message=_valid_unicode(message))


def _missing_key_hint(target: ModelTarget) -> str:
    if target.key_variable or target.auth:
        return ""
    usual = target.vendor.key_variable
    withheld = f"{usual} goes only to its vendor; " if usual else ""
    return f" ({withheld}name this address's key in `api_key_env`)"


def _valid_unicode(received: str) -> str:
    """JSON can hold half an emoji, which nothing can store. Halves from two chunks are joined."""
    return received.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _identifier(received: object) -> str:
    return _valid_unicode(str(received)[:_MAX_IDENTIFIER])


def _open(target: Target) -> Endpoint:
    if missing := target.missing_variables():
        raise EndpointError(ErrorClass.MONITOR, not_set(missing))
    for variable in target.secret_variables():
        # The HTTP client's own complaint would quote the value.
        if not (secret(variable).isascii() and secret(variable).isprintable()):
            message = f"{variable} has a character that cannot go in a header"
            raise EndpointError(ErrorClass.MONITOR, message)
    api, is_on_platform = APIS[target.api], isinstance(target, ModelTarget) and target.platform
    name = api.platform_endpoint if is_on_platform else api.endpoint
    return cast(Endpoint, resolve_name(name)(target))


def _failure(error: Exception, reply: ResponseRecorder, timeout_s: float) -> Failure:
    said = str(error) or type(error).__name__
    if isinstance(error, EndpointError):
        return error.failure
    if isinstance(error, TimeoutError | httpx.TimeoutException):
        return Failure(ErrorClass.TIMEOUT, f"no complete reply within {timeout_s:g} s")
    if isinstance(error, ConnectionError | httpx.RequestError):
        return Failure(ErrorClass.STREAM_BROKEN if reply.streamed else ErrorClass.NETWORK, said)
    if reply.has_reply:
        what = f"{type(error).__name__}: {said}"
        return Failure(ErrorClass.BAD_REPLY, f"the reply is not in the expected form ({what})")
    return Failure(ErrorClass.MONITOR, f"could not make the request: {said}")
