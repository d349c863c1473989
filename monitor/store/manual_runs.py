"""Runs that a person asked for, and how far each has come. Any replica asks; the leader runs."""

from typing import Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, select, update

from monitor.store.schema import manual_runs
from monitor.store.sql import to_json

Result = Literal["failed", "errored", "unscored", "not sent", "flaky", "passed"]


class CaseRun(Struct, frozen=True, array_like=True):
    """It holds no text, which would outlive `retention.text`."""

    case: str
    result: Result
    call_id: str


class ManualRun(Struct):
    suite: str
    target: str
    asked_at: float
    started_at: float | None = None
    ended_at: float | None = None
    total: int = 0  # cases; known once it has started
    counts: dict[Result, int] = {}
    cases: list[CaseRun] = []  # the first few with each result
    problem: str = ""  # why some cases were not run

    @property
    def done(self) -> int:
        return sum(self.counts.values())


_UNFINISHED = select(manual_runs.c.id).where(manual_runs.c.ended_at.is_(None))


def ask(connection: Connection, suite: str, target: str, now: float) -> int:
    """Returns its id. Asking again before it has ended gives the same run."""
    row = {"suite": suite, "target": target, "record": to_json(ManualRun(suite, target, now))}
    added = manual_runs.insert().values(row).returning(manual_runs.c.id)
    return under_way(connection, suite, target) or int(connection.execute(added).scalar_one())


def under_way(connection: Connection, suite: str, target: str) -> int | None:
    run_id: int | None = connection.scalar(_UNFINISHED.filter_by(suite=suite, target=target))
    return run_id


def unfinished(connection: Connection) -> list[int]:
    return sorted(connection.scalars(_UNFINISHED))


def get(connection: Connection, run_id: int) -> ManualRun | None:
    record = connection.scalar(select(manual_runs.c.record).filter_by(id=run_id))
    return msgspec.json.decode(record, type=ManualRun) if record else None


def save(connection: Connection, run_id: int, run: ManualRun) -> None:
    values = {"ended_at": run.ended_at, "record": to_json(run)}
    connection.execute(update(manual_runs).filter_by(id=run_id).values(values))


def forget(connection: Connection, before: float) -> None:
    connection.execute(delete(manual_runs).where(manual_runs.c.ended_at < before))
