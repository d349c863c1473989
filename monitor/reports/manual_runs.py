"""How far a run that a person asked for has come, and what it found."""

from typing import Literal, get_args

from msgspec import Struct
from sqlalchemy import Connection

from monitor.store import manual_runs, probe_outcomes, signals
from monitor.store.manual_runs import ManualRun, Result
from monitor.store.probe_outcomes import ProbeDetail

# A leader looks twice a second, and another takes its place within this time.
_MAX_WAIT_S = 15.0
_NO_LEADER = (
    "no replica is leading, and only the leader sends probes. Check that `evalmon run` is up and "
    "can write to its store"
)


class CaseReport(Struct, frozen=True):
    case: str
    result: Result
    call_id: str  # empty once the call has expired
    total_s: float | None
    reason: str


class RunReport(Struct, frozen=True):
    id: int
    suite: str
    target: str
    state: Literal["waiting", "running", "stalled", "finished", "stopped", "not run"]
    problem: str
    asked_at: float
    started_at: float | None
    ended_at: float | None
    total: int
    done: int
    counts: dict[Result, int]  # worst first
    cases: list[CaseReport]


def report_of(connection: Connection, run_id: int, now: float) -> RunReport | None:
    if (run := manual_runs.get(connection, run_id)) is None:
        return None
    order = get_args(Result)
    details = probe_outcomes.details(connection, [one.call_id for one in run.cases])
    cases = [
        CaseReport(one.case, one.result, one.call_id * (one.call_id in details), *detail)
        for one in sorted(run.cases, key=lambda one: order.index(one.result))
        for detail in [details.get(one.call_id, ProbeDetail(None, ""))]
    ]
    is_stalled = run.ended_at is None and not _has_leader(connection, run, now)
    return RunReport(
        run_id,
        run.suite,
        run.target,
        "stalled" if is_stalled else _state(run),
        _NO_LEADER if is_stalled else run.problem,
        run.asked_at,
        run.started_at,
        run.ended_at,
        run.total,
        run.done,
        {result: run.counts[result] for result in order if result in run.counts},
        cases,
    )


def _has_leader(connection: Connection, run: ManualRun, now: float) -> bool:
    if run.started_at is None:
        return now - run.asked_at <= _MAX_WAIT_S
    return now - max(signals.analysed_at(connection) or 0, run.started_at) <= signals.STALE_AFTER_S


def _state(run: ManualRun) -> Literal["waiting", "running", "finished", "stopped", "not run"]:
    if run.ended_at is None:
        return "running" if run.started_at else "waiting"
    if not run.problem:
        return "finished"
    return "stopped" if run.done > run.counts.get("not sent", 0) else "not run"
