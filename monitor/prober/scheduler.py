"""Runs each suite's rounds, on its schedule or on a change. The store says whether one is due."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import NamedTuple

import structlog
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger
from msgspec.structs import replace
from sqlalchemy import Connection

from monitor.config.schedule import Schedule
from monitor.config.targets import Target
from monitor.core.budget import HEARTBEAT_PATIENCE_S
from monitor.core.clock import DAY, MINUTE
from monitor.core.metrics import MetricBatch
from monitor.core.verdict import Outcome, ProbeResult
from monitor.evals.base import AWAITING_JUDGE, KindMonitor, Suite
from monitor.evals.cases import Case
from monitor.export import catalogue as metrics
from monitor.load import Config
from monitor.prober import progress, record, retries
from monitor.prober.rounds import cases_of_adhoc_run, cases_of_round, starts_at_once
from monitor.prober.runner import Prober
from monitor.store import adhoc_runs, batch_jobs, events, maintenance, manual_runs, slots, totals
from monitor.store.adhoc_runs import AdHocRun
from monitor.store.database import StoreError
from monitor.store.events import Event
from monitor.store.lease import LeaseLost
from monitor.store.manual_runs import ManualRun

log = structlog.get_logger()

_STORE_RETRY_S = 5.0
_MAX_SKEW_S = 60.0  # between two replicas' clocks
_TRIGGERS = {"model": "model-change", "prompt_version": "prompt-change"}
# A rollout shows up in several services at once, and is worth one run.
_MIN_TRIGGER_INTERVAL_S = 10 * MINUTE
# Why a round ended early, for the person who asked for it.
_STOPPED = "evalmon stopped, or another replica took the lead"
_GONE = "the config no longer runs this suite on this target"
_PAUSED = "the target is in a maintenance window, which pauses its probes"
_LOST = "evalmon or its store failed; the log has the cause"

# A kind's own monitor of a suite on a target, as it is stored at a time.
ReadMonitor = Callable[[Connection, Suite, str, float], KindMonitor | None]


class _Recurring(NamedTuple):
    suite: str
    target: str
    schedule: Schedule


class _Slot(NamedTuple):
    due: float
    end: float


class _FromNow(BaseTrigger):  # type: ignore[misc]
    """APScheduler's own triggers list every missed firing, so a clock jump would freeze us."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return datetime.fromtimestamp(self._schedule.next_after(now.timestamp()), UTC)


class Scheduler:
    _prober: Prober

    def __init__(
        self,
        on_results: Callable[[list[ProbeResult]], None],
        read_monitor: ReadMonitor = lambda *_: None,
    ) -> None:
        self._read_monitor = read_monitor
        self._on_results = on_results
        self._timers = AsyncIOScheduler(timezone=UTC)
        self._running: dict[_Recurring | AdHocRun | int, asyncio.Task[None]] = {}
        # By target: each suite and case that could not reach it.
        self._shut_out: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._stopping = False
        self._timers.start()

    def use(self, prober: Prober) -> None:
        """Takes up a new config. Anything in it that has not had its current slot runs now."""
        self._prober = prober
        self._timers.remove_all_jobs()
        for suite in sorted(prober.config.suites.values(), key=lambda suite: not suite.heartbeat):
            for schedule in suite.schedules:
                self._timers.add_job(
                    self._wake,
                    _FromNow(schedule),
                    args=[[_Recurring(suite.name, target, schedule) for target in suite.targets]],
                    misfire_grace_time=None,  # by default, waking a second late skips the run
                    coalesce=True,
                )
        self.catch_up()
        for target in prober.config.settings.targets:
            self._retry(target)

    def catch_up(self) -> None:
        """Starts whatever is due. Timers stand still while a machine sleeps or its clock jumps."""
        for job in self._timers.get_jobs():
            self._begin(job.args[0])
            job.reschedule(job.trigger)

    def run_adhoc(self, adhoc_run: AdHocRun) -> None:
        suite = self._prober.config.suites.get(adhoc_run.suite)
        if (
            suite
            and adhoc_run.target in suite.targets
            and adhoc_run not in self._running
            and not self._stopping
        ):
            self._running[adhoc_run] = asyncio.create_task(self._run_adhoc(suite, adhoc_run))

    def run_manual(self, run_id: int) -> None:
        if run_id not in self._running and not self._stopping:
            self._running[run_id] = asyncio.create_task(self._run_manual(run_id))

    @property
    def has_long_rounds_under_way(self) -> bool:
        recurring = [running for running in self._running if isinstance(running, _Recurring)]
        return any(one.schedule.period_s >= DAY for one in recurring)

    async def stop(self, grace_s: float) -> None:
        """Lets calls in flight finish and be recorded, and starts no more."""
        if not self._stopping:
            self._stopping = True
            self._timers.shutdown(wait=False)
        if tasks := list(self._running.values()):
            await asyncio.wait(tasks, timeout=grace_s)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _wake(self, due: list[_Recurring]) -> None:
        """APScheduler would run a plain function on another thread."""
        self._begin(due)

    def _begin(self, due: list[_Recurring]) -> None:
        # In tasks of our own, because APScheduler cancels its coroutines at shutdown.
        for recurring in due:
            if recurring not in self._running and not self._stopping:
                self._running[recurring] = asyncio.create_task(self._run_while_due(recurring))

    async def _run_while_due(self, recurring: _Recurring) -> None:
        try:
            while suite := self._suite_of(recurring):
                try:
                    slot = await self._prober.store.write(self._claim, suite, recurring)
                    if slot is None:
                        return
                    monitor = await self._monitor_of(suite, recurring.target)
                    cases = cases_of_round(suite, recurring.schedule, slot.end, monitor)
                    can_wait = recurring.schedule.period_s >= DAY
                    await self._run_round(
                        suite, recurring.target, cases, can_wait=can_wait, due=slot.due
                    )
                except StoreError as error:
                    log.error("cannot probe", suite=recurring.suite, cause=str(error))
                    await asyncio.sleep(_STORE_RETRY_S)
        except Exception:
            log.exception("a round failed", suite=recurring.suite, target=recurring.target)
        finally:
            del self._running[recurring]

    async def _monitor_of(self, suite: Suite, target: str) -> KindMonitor | None:
        if suite.kind.monitor_type is None:
            return None
        prober = self._prober
        return await prober.store.read(self._read_monitor, suite, target, prober.clock())

    def _suite_of(self, recurring: _Recurring) -> Suite | None:
        """None once a reload has removed it, or the daemon is stopping."""
        suite = self._prober.config.suites.get(recurring.suite)
        if suite and recurring.target in suite.targets and recurring.schedule in suite.schedules:
            return None if self._stopping else suite
        return None

    def _claim(self, connection: Connection, suite: Suite, recurring: _Recurring) -> _Slot | None:
        now, schedule = self._prober.clock(), recurring.schedule
        names = (recurring.suite, recurring.target, schedule.text)
        window = maintenance.latest(connection, self._prober.config.settings, recurring.target, now)
        if window and now < window.end:
            return None  # its slot stays free, so `catch_up` runs the round afterwards
        slot_end = schedule.next_after(now)
        previous_end = slots.last_claimed(connection, *names)
        if previous_end is not None and previous_end > schedule.next_after(now + _MAX_SKEW_S):
            # The clock was put back, and nothing would be probed until it had caught up.
            slots.give_back(connection, *names, after=slot_end)
        if not slots.claim(connection, *names, slot_end):
            return None
        if previous_end is None and not starts_at_once(suite, schedule):
            return None
        updates, about = MetricBatch(), {"suite": recurring.suite, "target": recurring.target}
        updates.add(metrics.ROUNDS, **about)
        was_paused = window and previous_end is not None and previous_end < window.end
        if previous_end is not None and previous_end < now:
            since = window.end if window and was_paused else previous_end
            missed = schedule.firings_between(since, now) - bool(was_paused)
            updates.add(metrics.ROUNDS_MISSED, max(missed, 0), **about)
        totals.add(connection, updates, now)
        if previous_end is None or previous_end > now or was_paused:
            return _Slot(now, slot_end)  # a new suite is due when it is loaded
        return _Slot(schedule.latest_firing(previous_end, now), slot_end)

    async def _run_adhoc(self, suite: Suite, adhoc_run: AdHocRun) -> None:
        try:
            cases = await self._cases_of(suite, adhoc_run)
            await self._run_round(suite, adhoc_run.target, cases, adhoc_run.reason == "confirm")
        except Exception:
            log.exception("a round failed", suite=adhoc_run.suite, target=adhoc_run.target)
        finally:
            del self._running[adhoc_run]

    async def _cases_of(self, suite: Suite, adhoc_run: AdHocRun) -> Sequence[Case]:
        prober, target, now = self._prober, adhoc_run.target, self._prober.clock()
        if adhoc_run.reason == "retry":
            # A round that is due anyway goes first, so that no case is paid for twice.
            own = (_Recurring(suite.name, target, schedule) for schedule in suite.schedules)
            if due := [self._running[one] for one in own if one in self._running]:
                await asyncio.wait(due)
            lost = await prober.store.write(
                retries.cases_to_retry, prober.config, suite, target, now
            )
            if not (lost and suite.kind.monitor_type):
                return lost
        return cases_of_adhoc_run(suite, adhoc_run, now, await self._monitor_of(suite, target))

    def _retry(self, target: str) -> None:
        self._shut_out.pop(target, None)
        for suite in self._prober.config.suites.values():
            if suite.schedule or suite.runs_on:
                self.run_adhoc(AdHocRun(suite.name, target, "retry"))

    def _retry_once_reached(self, result: ProbeResult) -> None:
        """A token file can appear, or a key be accepted again, with no reload."""
        shut_out = self._shut_out[result.target]
        if result.verdict.code in retries.NO_ACCESS:
            shut_out.add((result.suite, result.case))
        elif (result.suite, result.case) in shut_out and result.call and not result.call.error:
            self._retry(result.target)

    async def _run_manual(self, run_id: int) -> None:
        try:
            run = await self._prober.store.read(manual_runs.get, run_id)
            if run and run.ended_at is None:
                # One that has started is not taken up again, so that a crash loop pays only once.
                ending = _STOPPED if run.started_at else await self._run_in_sight(run_id, run)
                run.problem, run.ended_at = ending or run.problem, self._prober.clock()
                await self._prober.store.write(manual_runs.save, run_id, run)
        except StoreError as error:
            log.error("cannot probe", run=run_id, cause=str(error))
        finally:
            del self._running[run_id]

    async def _run_in_sight(self, run_id: int, run: ManualRun) -> str:
        """Returns why it ended early, if it did."""
        suite = self._prober.config.suites.get(run.suite)
        if not (suite and run.target in suite.targets):
            return _GONE

        async def save() -> None:
            prober = self._prober
            await prober.store.write(progress.save, prober.config, run_id, run, prober.clock())

        async def note(case: Case, results: list[ProbeResult]) -> None:
            progress.add_case(run, suite, case, results)
            await save()

        try:
            cases = await self._cases_of(suite, AdHocRun(run.suite, run.target, "asked"))
            run.started_at, run.total = self._prober.clock(), len(cases)
            await save()
            ending = await self._run_round(suite, run.target, cases, on_case=note)
        except Exception:
            log.exception("a round failed", suite=run.suite, target=run.target)
            return _LOST
        return ending or _LOST * (run.done < run.total)

    async def _run_round(
        self,
        suite: Suite,
        target: str,
        cases: Sequence[Case],
        confirming: bool = False,
        can_wait: bool = False,
        due: float | None = None,
        on_case: Callable[[Case, list[ProbeResult]], Awaitable[None]] | None = None,
    ) -> str:
        """Returns why it ended early, if it did."""
        store, was_interrupted = self._prober.store, False
        for case in cases:
            while was_interrupted and store.writes_are_failing and not self._stopping:  # noqa: ASYNC110
                await asyncio.sleep(1)
            was_interrupted = False
            try:
                results = await self._run_case(suite, target, case, confirming, can_wait, due)
                if isinstance(results, str):
                    return results
                due = None
                if on_case:
                    await on_case(case, results)
            except LeaseLost:
                raise
            except StoreError as error:
                # The slot is claimed, so nothing else would run the rest of its cases.
                log.error("lost a probe", suite=suite.name, case=case.id, cause=str(error))
                was_interrupted = True
        return ""

    async def _run_case(
        self,
        suite: Suite,
        target: str,
        case: Case,
        confirming: bool,
        can_wait: bool,
        due: float | None,
    ) -> list[ProbeResult] | str:
        """Its results, or why the round should end."""
        async with self._turn(target, suite.heartbeat):
            prober = self._prober
            current = prober.config.suites.get(suite.name)
            if self._stopping or not current or target not in current.targets:
                return _STOPPED if self._stopping else _GONE
            settings = prober.config.settings
            if await prober.store.read(maintenance.is_open, settings, target, prober.clock()):
                return _PAUSED
            judge, began = settings.judge, prober.clock()
            if not (can_wait and judge and judge.batch):
                results = await prober.run(suite, case, target)
            else:
                results = await _run_or_leave_for_a_batch(prober, suite, case, target)
        if due is not None:
            delay = MetricBatch()
            delay.set(metrics.ROUND_DELAY, max(began - due, 0), suite=suite.name, target=target)
            await prober.store.write(totals.add, delay, prober.clock())
        if not results:
            return results
        if confirming:
            results = [replace(result, confirming=True) for result in results]
        await prober.store.write(record.record, prober.config, results, prober.clock())
        self._on_results(results)
        self._retry_once_reached(results[-1])
        for result in results:
            if result.verdict.outcome != Outcome.PASS:
                _log_trouble(result)
        return results

    @asynccontextmanager
    async def _turn(self, target: str, is_heartbeat: bool) -> AsyncIterator[None]:
        """Probes of one target go one at a time, so that they do not slow each other."""
        lock, has_turn = self._turns[target], False
        with suppress(TimeoutError):
            async with asyncio.timeout(HEARTBEAT_PATIENCE_S if is_heartbeat else None):
                has_turn = await lock.acquire()
        try:
            yield
        finally:
            if has_turn:
                lock.release()


async def _run_or_leave_for_a_batch(
    prober: Prober, suite: Suite, case: Case, target: str
) -> list[ProbeResult]:
    results = await prober.send(suite, case, target)
    if results[-1].verdict.code != AWAITING_JUDGE:
        return results + await prober.repeats(suite, case, target, results[-1].verdict)
    await prober.store.write(batch_jobs.put, batch_jobs.BatchJob(results))
    return []


def _log_trouble(result: ProbeResult) -> None:
    # The reason can quote the call, and so stays out of the log.
    error = result.call and result.call.error
    log.warning(
        "probe did not pass",
        suite=result.suite,
        case=result.case,
        target=result.target,
        outcome=result.verdict.outcome.value,
        cause=result.verdict.code,
        **({"status": error.status} if error and error.status else {}),
        **({"problem": error.message} if error and error.is_unsent else {}),
    )


def take_adhoc_runs(connection: Connection, config: Config, now: float) -> list[AdHocRun]:
    changes = [event for event in events.take_new(connection) if event.kind in _TRIGGERS]
    slot_end = (now // _MIN_TRIGGER_INTERVAL_S + 1) * _MIN_TRIGGER_INTERVAL_S
    triggered = [
        AdHocRun(suite.name, name, "change")
        for event in changes
        for suite in config.suites.values()
        if _TRIGGERS[event.kind] in suite.runs_on
        for name in suite.targets
        if _concerns(event, name, config.settings.targets[name])
        and slots.claim(connection, suite.name, name, _TRIGGERS[event.kind], slot_end)
    ]
    return [*triggered, *adhoc_runs.take(connection)]


def _concerns(event: Event, name: str, target: Target) -> bool:
    # A probe sees its own model, but a prompt's version shows only in live traffic.
    is_anyones = event.kind == "prompt_version" and not target.service
    return is_anyones or event.source in (name, target.service)
