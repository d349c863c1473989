"""The process in which calls are made and timed. It does nothing else.

Sharing an interpreter with OTLP parsing would add tens of milliseconds to TTFT.
"""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Awaitable
from contextlib import suppress

# httpx would load its own command line, and with it 5 MiB of Click, Rich and Pygments.
sys.modules["httpx._main"] = None  # type: ignore[assignment]

from monitor.config.targets import Target  # noqa: E402
from monitor.endpoints.frames import frame, read_frame  # noqa: E402
from monitor.endpoints.sender import Sender  # noqa: E402

# Building clients stops everything for up to a second, which a call in flight would report as
# latency. But new calls wait meanwhile, so one that hangs is not waited for to its end.
_MAX_WAIT_TO_PREPARE_S = 5.0


async def serve(replies: int) -> None:
    loop = asyncio.get_running_loop()
    reader = asyncio.StreamReader()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    pipe, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(replies, "wb"))
    senders: dict[str, Sender] = {}
    in_flight: set[asyncio.Task[None]] = set()

    async def answer(request_id: int, work: Awaitable[object]) -> None:
        pipe.write(frame((request_id, await work)))

    # The parent's end of the pipe closes however it dies, and then this process ends too.
    while message := await read_frame(reader):
        match message:
            case ("targets", request_id, targets):
                if in_flight:
                    await asyncio.wait(in_flight, timeout=_MAX_WAIT_TO_PREPARE_S)
                senders |= _prepared(targets)
                pipe.write(frame((request_id, None)))
            case (method, request_id, name, *arguments):
                work = getattr(senders[name], method)(*arguments)
                task = asyncio.create_task(answer(request_id, work))
                in_flight.add(task)
                task.add_done_callback(in_flight.discard)


def _prepared(targets: dict[str, Target]) -> dict[str, Sender]:
    senders = {name: Sender(name, target) for name, target in targets.items()}
    for sender in senders.values():
        with suppress(Exception):  # each call will report it
            sender.prepare()
    # A full collection of the SDK's objects takes tens of milliseconds, in mid-stream.
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    return senders


if __name__ == "__main__":
    # Signals go to the whole process group, but the parent decides when draining is over.
    for ignored in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ignored, signal.SIG_IGN)
    reply_pipe = os.dup(1)
    os.dup2(2, 1)  # a stray print must not corrupt the replies
    asyncio.run(serve(reply_pipe))
