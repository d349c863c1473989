"""Starts every part of the daemon, and stops them in the order that loses nothing."""

import asyncio
import ctypes
import gc
import os
import socket
import sys
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

import structlog

from monitor.core.clock import Clock
from monitor.core.metrics import MetricBatch
from monitor.daemon.election import BEAT_EVERY_S, Election
from monitor.daemon.leader import DRAIN_S, Leader
from monitor.daemon.reload import Reloader
from monitor.daemon.servers import serving_grpc, serving_http
from monitor.daemon.tasks import repeat
from monitor.endpoints.client import EndpointClient
from monitor.export import catalogue as metrics
from monitor.export import snapshot
from monitor.export.otlp import OtlpExport
from monitor.ingest.otlp.http import create_otlp_app
from monitor.ingest.otlp.receiver import Receiver
from monitor.judge.client import Judge
from monitor.judge.worker import Worker
from monitor.load import Config
from monitor.store.database import Store
from monitor.web.app import create_web_app
from monitor.web.request import AppState

log = structlog.get_logger()

_TRIM_EVERY_S = 10.0


class Daemon(NamedTuple):
    store: Store
    reloader: Reloader


@asynccontextmanager
async def running(config: Config, clock: Clock = time.time) -> AsyncIterator[Daemon]:
    local, settings = MetricBatch(), config.settings
    local.add(metrics.TIMER_RESTARTS, 0)
    replica = f"{socket.gethostname()}-{os.urandom(3).hex()}"
    reloader = Reloader(config, local, clock)

    def take_snapshot() -> snapshot.Snapshot:
        return snapshot.take(store, reloader.config, replica, local, clock())

    async with AsyncExitStack() as stack:
        store = stack.enter_context(Store.open(settings.store_url, as_daemon=True))
        export = OtlpExport(take_snapshot, local)
        stack.push_async_callback(asyncio.to_thread, export.close)
        client = await stack.enter_async_context(
            EndpointClient(clock, on_restart=lambda: local.add(metrics.TIMER_RESTARTS))
        )
        state = AppState(
            lambda: reloader.config, store, clock, take_snapshot, lambda: reloader.problem
        )
        await stack.enter_async_context(
            serving_http("listen", create_web_app(state), settings.listen)
        )
        receivers = await stack.enter_async_context(AsyncExitStack())
        await _receive(receivers, config, Receiver(state.config, store, local, clock))

        election = Election(
            store, replica, lambda led: Leader(reloader, led, client, export, local, clock)
        )
        worker = Worker(lambda: Judge(reloader.config, client, store, clock), export.add_verdict)
        reloading, judging, electing, trimming = (
            asyncio.create_task(repeat(name, every_s, step, local))
            for name, every_s, step in (
                ("reload", 1, reloader.poll),
                ("judge", 0.25, worker.step),
                ("lease", BEAT_EVERY_S, election.step),
                ("memory", _TRIM_EVERY_S, _return_free_memory),
            )
        )
        try:
            await asyncio.sleep(0)
            await store.on_writer(tune_interpreter)  # after the first election, in turn
            state.is_ready = True
            log.info("ready", url=settings.url, otlp=str(settings.otlp.http or "off"))
            yield Daemon(store, reloader)
        finally:
            state.is_ready = False
            store.draining.set()
            reloading.cancel()
            judging.cancel()
            trimming.cancel()
            await asyncio.gather(receivers.aclose(), election.drain(), worker.stop(DRAIN_S))
            electing.cancel()
            await asyncio.gather(reloading, judging, electing, trimming, return_exceptions=True)
            if store.is_shared:
                await election.release()


async def _receive(stack: AsyncExitStack, config: Config, receiver: Receiver) -> None:
    otlp = config.settings.otlp
    if otlp.http:
        app = create_otlp_app(receiver)
        await stack.enter_async_context(serving_http("otlp.http", app, otlp.http, otlp.tls))
    if otlp.grpc:
        await stack.enter_async_context(serving_grpc(receiver, otlp.grpc, otlp.tls))


async def _return_free_memory() -> None:
    """glibc keeps what each thread has freed, so a burst's memory would be held for good."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        await asyncio.to_thread(trim, 0)


def tune_interpreter() -> None:
    # By default the collector walks every imported object again after each few batches of spans.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    # SQLite gives up Python's lock at every row, and beside a busy thread waits this long for it.
    sys.setswitchinterval(0.0002)
