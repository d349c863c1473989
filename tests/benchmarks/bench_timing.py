"""How far a probe's TTFT is from the server's own: python -m tests.benchmarks.bench_timing"""

import asyncio
import gc
import multiprocessing
import os
import socket
import sys
import time
from contextlib import contextmanager, nullcontext
from itertools import cycle, takewhile
from math import ceil
from random import Random

from monitor.core.pricing import Pricer
from monitor.endpoints.client import EndpointClient
from tests.endpoints.wire import APIS, ENDING, OPENING, STREAM, TEXT, request, target
from tests.support import otlp_load
from tests.support.daemon import Daemon

MEDIAN_MS, P99_MS = 1.0, 5.0
MAX_LOAD_S = 300
PROCESSES, CALLS_EACH, AT_ONCE = 6, 40, 8


@contextmanager
def full_ingest():
    """A daemon takes spans as fast as it can, so that one core is never free."""
    with Daemon({"traffic": {"settle": "1s"}}) as daemon:
        stopping = multiprocessing.Event()
        sender = multiprocessing.Process(target=send_spans, args=[daemon.otlp_url, stopping])
        sender.start()
        try:
            daemon.wait_for_metric("evalmon_traffic_calls_total")
            yield
        finally:
            stopping.set()
            sender.join()


def send_spans(url, stopping):
    bodies = [request.SerializeToString() for request in otlp_load.requests(20_000)]
    deadline = time.monotonic() + MAX_LOAD_S
    going = takewhile(
        lambda _: not stopping.is_set() and time.monotonic() < deadline, cycle(bodies)
    )
    otlp_load.deliver(url, going)


# What else goes on while calls are timed. Every figure is measured under each.
LOADS = {"idle": nullcontext, "ingest": full_ingest}


def serve(listener):
    """The first token's text is how long, by this process's clock, the request waited for it."""
    gc.disable()  # a pause before this process reads its clock would count as the probe's error
    rng = Random(0)

    async def reply(reader, writer):
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        await reader.readexactly(int(head.partition("content-length:")[2].split()[0]))
        received = time.perf_counter()
        api = head.split("/")[1]
        writer.write(STREAM + OPENING[api])
        await asyncio.sleep(rng.uniform(0.005, 0.025))
        before, after = TEXT[api]("@@").split(b"@@")
        writer.write(b"%b%.9f%b" % (before, time.perf_counter() - received, after))
        await asyncio.sleep(0.002)
        writer.write(ENDING[api])
        writer.close()

    async def forever():
        await (await asyncio.start_server(reply, sock=listener)).serve_forever()

    asyncio.run(forever())


@contextmanager
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        process = multiprocessing.get_context("fork").Process(target=serve, args=(listener,))
        process.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.kill()


async def errors_ms(api, url):
    targets, pricer = {name: target(name, f"{url}/{name}/") for name in APIS}, Pricer()

    async def error_ms(client, api=api, after_s=0):
        await asyncio.sleep(after_s)
        call = await client.call(api, targets[api], request(), pricer)
        if call.error:
            sys.exit(f"{api}: {call.error}")
        return abs(call.timing.ttft_s - float(call.content.answer)) * 1000

    first, later, together = [], [], []
    for _ in range(PROCESSES):
        async with EndpointClient(time.time) as client:
            await client.prepare(targets)
            # As in a daemon's first round, other targets' first calls start during this one.
            others = (error_ms(client, other, after_s=0.005) for other in APIS if other != api)
            first.append((await asyncio.gather(error_ms(client), *others))[0])
            later += [await error_ms(client) for _ in range(CALLS_EACH)]
            for _ in range(CALLS_EACH // AT_ONCE):
                together += await asyncio.gather(*(error_ms(client) for _ in range(AT_ONCE)))
    return {"first call": first, "one at a time": later, f"{AT_ONCE} at once": together}


def main():
    print(f"TTFT error in ms; targets: median {MEDIAN_MS:g}, p99 {P99_MS:g}")
    missed = False
    with server() as url:
        for load, running in LOADS.items():
            with running():
                measured = {api: asyncio.run(errors_ms(api, url)) for api in APIS}
            for api, modes in measured.items():
                for mode, errors in modes.items():
                    median, p99 = (sorted(errors)[ceil(q * len(errors)) - 1] for q in (0.5, 0.99))
                    miss = median > MEDIAN_MS or p99 > P99_MS
                    missed |= miss
                    print(
                        f"{load:8}{api:18}{mode:15}n={len(errors):<5}"
                        f"median {median:5.2f}  p99 {p99:5.2f}{'  MISSED' * miss}"
                    )
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
