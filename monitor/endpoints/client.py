"""Makes calls through the worker process, prices them, and restarts that process if it dies."""

import asyncio
import itertools
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self

from msgspec.structs import replace

from monitor.config.targets import Target
from monitor.core.call import Call, ErrorClass, Failure
from monitor.core.clock import Clock
from monitor.core.pricing import Pricer
from monitor.core.request import Request
from monitor.core.trace_ids import new_ids
from monitor.endpoints.costs import provider_of
from monitor.endpoints.frames import (
    BATCH_TIMEOUT_S,
    LOOKUP_TIMEOUT_S,
    TOKEN_TIMEOUT_S,
    frame,
    read_frame,
)
from monitor.endpoints.reasoning import is_asked_to_think

# The process holds each call's deadline itself. Silence for this much longer means it is stuck.
_GRACE_S = 10.0
_START_TIMEOUT_S = 60.0
_OURS = (ErrorClass.MONITOR, ErrorClass.AUTH)  # if they come before the request is written


class _WorkerLost(Exception):
    pass


class _Worker:
    def __init__(self, child: asyncio.subprocess.Process) -> None:
        self.child = child
        self.targets: dict[str, Target] = {}
        self._request_ids = itertools.count()
        self._pending: dict[int, asyncio.Future[Any]] = {}
        self.reading = asyncio.create_task(self._read_replies())

    @classmethod
    async def start(cls) -> Self:
        # -P keeps the working directory off the path, where a `monitor.py` would shadow us.
        command = (sys.executable, "-P", "-m", "monitor.endpoints.worker_process")
        pipe = asyncio.subprocess.PIPE
        return cls(await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe))

    async def request(self, method: str, *arguments: object, timeout_s: float) -> Any:
        assert self.child.stdin
        if self.reading.done():
            raise _WorkerLost
        request_id = next(self._request_ids)
        reply = self._pending[request_id] = asyncio.get_running_loop().create_future()
        self.child.stdin.write(frame((method, request_id, *arguments)))
        try:
            return await asyncio.wait_for(reply, timeout_s)
        except TimeoutError:
            await self.kill()
            raise _WorkerLost from None
        finally:
            del self._pending[request_id]

    async def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.child.kill()
        await self.reading
        await self.child.wait()

    async def _read_replies(self) -> None:
        assert self.child.stdout
        while message := await read_frame(self.child.stdout):
            request_id, result = message
            if (reply := self._pending.get(request_id)) and not reply.done():
                reply.set_result(result)
        for reply in self._pending.values():
            if not reply.done():
                reply.set_exception(_WorkerLost())


class EndpointClient:
    def __init__(self, clock: Clock, on_restart: Callable[[], None] = lambda: None) -> None:
        self._clock = clock
        self._on_restart = on_restart
        self._process: _Worker | None = None
        self._preparing = asyncio.Lock()
        self._reasoning: set[tuple[str, str]] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._process:
            await self._process.kill()

    @property
    def pid(self) -> int | None:
        return self._process.child.pid if self._process else None

    async def prepare(self, targets: Mapping[str, Target]) -> None:
        """Build every client now, so that doing so later does not hold up a call being timed."""
        with suppress(_WorkerLost, OSError):  # each call will report it
            await self._ready(targets)

    async def call(self, name: str, target: Target, request: Request, pricer: Pricer) -> Call:
        call = await self._request(
            name, target, "send", lambda: (request, self._clock()), request.timeout_s
        )
        if isinstance(call, Failure):
            trace_id, span_id = new_ids()
            return Call(
                at=self._clock(), source=name, trace_id=trace_id, span_id=span_id, error=call
            )
        if call.has_reasoned and not is_asked_to_think(request.params):
            self._reasoning.add((name, target.model))
        if call.error and call.error.kind in _OURS and call.timing.total_s is None:
            call = replace(call, error=replace(call.error, is_unsent=not call.error.status))
        return _priced(call, target, pricer)

    def has_reasoned(self, name: str, target: Target) -> bool:
        """Has any reply from this target shown that its model thinks without being asked to?"""
        return (name, target.model) in self._reasoning

    async def retirement(self, name: str, target: Target) -> float | None:
        """When the Models API says that the model retires; None if it does not say, or fails."""
        moment = await self._request(name, target, "retirement", lambda: (), LOOKUP_TIMEOUT_S)
        return moment if isinstance(moment, float) else None

    async def submit_batch(
        self, name: str, target: Target, requests: Mapping[str, Request]
    ) -> str | Failure:
        """Returns the batch's id. Each key must be 1 to 64 letters, digits, `_` or `-`."""
        batch_id: str | Failure = await self._request(
            name, target, "submit_batch", lambda: (dict(requests),), BATCH_TIMEOUT_S
        )
        return batch_id

    async def batch_results(
        self, name: str, target: Target, batch_id: str, pricer: Pricer
    ) -> dict[str, Call] | Failure | None:
        """A Call under each submitted key, with the answer but no question; None until it ends."""
        calls: dict[str, Call] | Failure | None = await self._request(
            name, target, "batch_results", lambda: (batch_id, self._clock()), BATCH_TIMEOUT_S
        )
        if not isinstance(calls, dict):
            return calls
        return {key: _priced(call, target, pricer) for key, call in calls.items()}

    async def _request(
        self,
        name: str,
        target: Target,
        method: str,
        arguments: Callable[[], tuple[object, ...]],
        timeout_s: float,
    ) -> Any:
        """Run a method of the target's Sender, in the worker process.

        The arguments are made once that process is ready, since starting it takes a second.
        """
        timeout_s += TOKEN_TIMEOUT_S if target.auth else 0
        try:
            process = await self._ready({name: target})
        except (_WorkerLost, OSError):
            message = "the process that times calls cannot start; the log may say why"
            return Failure(ErrorClass.MONITOR, message, is_unsent=True)
        try:
            return await process.request(method, name, *arguments(), timeout_s=timeout_s + _GRACE_S)
        except (_WorkerLost, OSError):
            return Failure(ErrorClass.MONITOR, "the process that times calls died")

    async def _ready(self, targets: Mapping[str, Target]) -> _Worker:
        async with self._preparing:
            if self._process is None or self._process.reading.done():
                if self._process:
                    targets = {**self._process.targets, **targets}
                    await self._process.kill()
                    self._on_restart()
                self._process = await _Worker.start()
            known = self._process.targets
            if changed := {n: t for n, t in targets.items() if known.get(n) is not t}:
                known |= changed
                await self._process.request("targets", changed, timeout_s=_START_TIMEOUT_S)
            return self._process


def _priced(call: Call, target: Target, pricer: Pricer) -> Call:
    call = replace(call, provider=provider_of(target))
    return replace(call, cost_usd=pricer.cost_of(call))
