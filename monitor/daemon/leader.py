"""What only one replica does: probing, counting spans, analysis and retention."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from hashlib import blake2s
from time import monotonic

import structlog
from sqlalchemy import Connection

from monitor.canary import watcher
from monitor.core.clock import HOUR, MINUTE, Clock
from monitor.core.metrics import MetricBatch
from monitor.daemon.reload import Reloader
from monitor.daemon.retention import Retention
from monitor.daemon.tasks import repeat
from monitor.detection.evaluator import Evaluator
from monitor.detection.subjects import kind_monitor
from monitor.endpoints.client import EndpointClient
from monitor.export import catalogue as metrics
from monitor.export.otlp import OtlpExport
from monitor.ingest.consumer import InboxConsumer
from monitor.judge import worker
from monitor.judge.client import JUDGE
from monitor.load import Config
from monitor.prober import model_retirement, record, scheduler
from monitor.prober.batches import Batches
from monitor.prober.runner import Prober
from monitor.prober.scheduler import Scheduler
from monitor.reports import suite_lint
from monitor.store import events, kv, ledger, maintenance, manual_runs, sums
from monitor.store.database import Store

log = structlog.get_logger()

DRAIN_S = 20.0
RETIREMENTS_AFTER_S = MINUTE  # until live traffic has shown its models
_MIN_JUMP_S = 30
_FILL_PAUSE_S = 0.05  # leaves the writer free for spans


@dataclass
class Leader:
    reloader: Reloader
    store: Store  # refuses every write once the lease is lost
    client: EndpointClient
    export: OtlpExport
    local: MetricBatch
    clock: Clock

    def __post_init__(self) -> None:
        self._config: Config | None = None
        self._advised: tuple[Config, float] | None = None
        self._scheduler = Scheduler(self.export.add_probes, kind_monitor)
        self._consumer = InboxConsumer(self.clock())
        self._counted_at = 0.0
        self._jumps = ClockJumps(self.clock, self.local)
        self._evaluator = Evaluator(self.store, self.clock)
        self._canaries = watcher.Watcher(self.store, self.clock)
        self._retention = Retention(self.store, self.clock)
        self._tasks: list[asyncio.Task[None]] = []

    def start(self) -> None:
        duties: dict[str, tuple[float, Callable[[], Awaitable[object]]]] = {
            "schedule": (0.5, self._schedule),
            "batches": (5, self._judge_batches),
            "count_spans": (0.25, self._count_spans),
            "analyse": (1, lambda: self._evaluator.step(self.reloader.config)),
            "canaries": (
                watcher.EVERY_S,
                lambda: self._canaries.step(self.reloader.config.settings),
            ),
            "catch_up": (MINUTE, self._catch_up),
            "retention": (1, lambda: self._retention.step(self.reloader.config)),
            "shed_series": (5, lambda: self._retention.shed(self.reloader.config)),
            "sum_history": (HOUR, self._sum_history),
            "advise": (MINUTE, self._advise),
            "refit": (10 * MINUTE, partial(worker.refit, self.store)),
            "retirements": (6 * HOUR, self._look_up_retirements),
        }
        self._tasks = [
            asyncio.create_task(repeat(name, every_s, step, self.local))
            for name, (every_s, step) in duties.items()
        ]

    async def stop(self, grace_s: float) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._scheduler.stop(grace_s)

    async def _schedule(self) -> None:
        if self._jumps.has_jumped():
            self._scheduler.catch_up()
        if (config := self.reloader.config) is not self._config:
            await self.store.write(_apply_config, config, self.clock())
            judge = {JUDGE: config.settings.judge} if config.settings.judge else {}
            await self.client.prepare(config.settings.targets | judge)
            self._scheduler.use(Prober(config, self.client, self.store, self.clock))
            self._config = config
        for adhoc_run in await self.store.write(scheduler.take_adhoc_runs, config, self.clock()):
            self._scheduler.run_adhoc(adhoc_run)
        for run_id in await self.store.read(manual_runs.unfinished):
            self._scheduler.run_manual(run_id)

    async def _judge_batches(self) -> None:
        prober = Prober(self.reloader.config, self.client, self.store, self.clock)
        await Batches(prober, self.export.add_probes).step(
            self._scheduler.has_long_rounds_under_way
        )

    async def _count_spans(self) -> bool:
        config = self.reloader.config
        # Each transaction has a fixed cost, so spans wait up to a tenth longer and share one.
        if monotonic() < self._counted_at + min(config.settings.traffic.settle / 10, 1):
            return False
        has_more = await self.store.write(
            lambda db: self._consumer.consume(db, config, self.clock())
        )
        self._counted_at = 0.0 if has_more else monotonic()
        return has_more

    async def _sum_history(self) -> bool:
        await asyncio.sleep(_FILL_PAUSE_S)
        return await self.store.write(sums.fill)

    async def _catch_up(self) -> None:
        self._scheduler.catch_up()
        await self.store.write(maintenance.keep, self.reloader.config.settings, self.clock())

    async def _advise(self) -> None:
        config, now = self.reloader.config, self.clock()
        if self._advised != (config, now // HOUR):
            found = await self.store.read(suite_lint.from_history, config, now)
            await self.store.write(suite_lint.keep, found, now)
            self._advised = config, now // HOUR

    async def _look_up_retirements(self) -> None:
        await asyncio.sleep(RETIREMENTS_AFTER_S)
        await model_retirement.look_up(self.reloader.config, self.client, self.store, self.clock())


def _apply_config(connection: Connection, config: Config, now: float) -> None:
    kv.note_created(connection, now)
    ledger.clear_exhausted(connection)
    record.start_at_zero(connection, config, now)
    written = [config.document.data, *(s.prompt for s in config.suites.values())]
    digest = blake2s(repr(written).encode(), digest_size=4).hexdigest()
    events.note_value(connection, "config", "", digest, now)


class ClockJumps:
    """Notices when the machine's clock is set, by comparing it with one that cannot be."""

    def __init__(self, clock: Clock, local: MetricBatch, steady: Clock = monotonic) -> None:
        self._clock, self._local, self._steady = clock, local, steady
        self._offset = clock() - steady()
        local.add(metrics.CLOCK_JUMPS, 0)

    def has_jumped(self) -> bool:
        """Since the last look."""
        before, self._offset = self._offset, self._clock() - self._steady()
        if abs(jump_s := self._offset - before) < _MIN_JUMP_S:
            return False
        log.warning("the clock jumped", by_s=round(jump_s))
        self._local.add(metrics.CLOCK_JUMPS)
        return True
