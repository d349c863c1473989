"""Rounds wanted outside the schedule. Any replica may ask, and the leader runs them."""

from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete

from monitor.store.schema import adhoc_runs
from monitor.store.sql import insert


class AdHocRun(NamedTuple):
    suite: str
    target: str
    # A person asked; a model or prompt changed; a signal looks bad; or a key may have been mended.
    reason: Literal["asked", "change", "confirm", "retry"]
    task_class: str = ""  # only these cases


def ask(connection: Connection, adhoc_run: AdHocRun) -> None:
    """Asking again before it has begun changes nothing."""
    connection.execute(insert(connection, adhoc_runs).on_conflict_do_nothing(), adhoc_run._asdict())


def take(connection: Connection) -> list[AdHocRun]:
    statement = delete(adhoc_runs).returning(*adhoc_runs.c[AdHocRun._fields])
    return [AdHocRun(*row) for row in connection.execute(statement)]
