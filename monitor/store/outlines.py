"""The steps of sampled tasks, and of some failed ones. Names must be redacted before they come."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, func, select

from monitor.core.call import Step
from monitor.core.rollup import ENVIRONMENT
from monitor.core.trace_ids import key_of
from monitor.store.schema import outlines, texts
from monitor.store.sql import to_json, upsert

MAX_FAILED = 10_000


class Outline(Struct, frozen=True):
    trace_id: str
    service: str
    labels: dict[str, str]
    at: float
    ending: str  # empty, or what failed: `call`, `bad_request` or `step`
    duration_s: float | None
    step_count: int  # of calls, tools and retrievals; a long task's middle is not in `steps`
    steps: list[Step]


_decode = msgspec.json.Decoder(Outline).decode


def add(connection: Connection, found: Sequence[Outline]) -> None:
    rows = [
        {"trace_key": key_of(bytes.fromhex(outline.trace_id)), "at": outline.at}
        | {"service": outline.service, "has_failed": bool(outline.ending)}
        | {"environment": outline.labels.get(ENVIRONMENT, ""), "record": to_json(outline)}
        for outline in found
    ]
    upsert(connection, outlines, rows)


def of_trace(connection: Connection, trace_id: bytes) -> Outline | None:
    record = connection.scalar(select(outlines.c.record).filter_by(trace_key=key_of(trace_id)))
    return _decode(record) if record else None


def kept(connection: Connection, trace_ids: Iterable[bytes]) -> list[str]:
    """Those that have an outline, in hex."""
    by_key = {key_of(trace_id): trace_id.hex() for trace_id in trace_ids}
    query = select(outlines.c.trace_key).where(outlines.c.trace_key.in_(by_key))
    return sorted(by_key[key] for key in connection.scalars(query))


def latest(
    connection: Connection,
    service: str,
    environment: str,
    have_failed: Sequence[bool],
    before: float,
    before_trace: bytes | None,
    limit: int,
) -> list[Outline]:
    """Those at exactly `before` go on from `before_trace`."""
    at, key = outlines.c.at, outlines.c.trace_key
    is_older = (at < before) | (key < key_of(before_trace)) if before_trace else at < before
    named = {"service": service, "environment": environment}
    query = select(at, key).where(at <= before, is_older).order_by(at.desc(), key.desc())
    query = query.filter_by(**{name: value for name, value in named.items() if value}).limit(limit)
    found = [
        tuple(row)
        for has_failed in have_failed
        for row in connection.execute(query.filter_by(has_failed=has_failed))
    ]
    keys = [row[1] for row in sorted(found, reverse=True)[:limit]]
    records = select(outlines.c.record).where(key.in_(keys)).order_by(at.desc(), key.desc())
    return list(map(_decode, connection.scalars(records)))


def prune(connection: Connection, since: float) -> None:
    """A sampled task's goes no later than its text, which may go early for lack of room."""
    failed = select(outlines.c.at).filter_by(has_failed=True).order_by(outlines.c.at.desc())
    oldest = {
        True: connection.scalar(failed.offset(MAX_FAILED - 1).limit(1)),
        False: connection.scalar(select(func.min(texts.c.at))),
    }
    for has_failed, at in oldest.items():
        expired = outlines.c.at < max(since, at or since)
        connection.execute(delete(outlines).filter_by(has_failed=has_failed).where(expired))
