"""Stored calls, as people look through them. No query reads more than a fixed number of rows."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta
from sqlalchemy import Connection, Select, select

from monitor.core.call import Call, Content
from monitor.core.trace_ids import key_of
from monitor.core.verdict import Verdict
from monitor.store.calls import decode_call
from monitor.store.schema import calls, texts, verdicts
from monitor.store.sql import in_parts

_MAX_VERDICTS_SCANNED = 30_000
END_OF_TIME = 1e11

Seq = Annotated[int, Meta(ge=0, le=2**62)]

_COLUMNS = calls.c["seq", "id", "source", "suite", "case_id", "step", "confirming", "model"]
_NEWEST_FIRST = calls.c.at.desc(), calls.c.seq.desc()
_decode_labels = msgspec.json.Decoder(dict[str, str]).decode
_decode_verdict = msgspec.json.Decoder(Verdict).decode


class CallRow(NamedTuple):
    seq: int
    id: str
    source: str
    suite: str  # empty for a live call
    case: str
    step: str
    confirming: bool
    model: str
    labels: dict[str, str]
    call: Call  # without its text


def by_id(connection: Connection, call_id: str) -> CallRow | None:
    return next(iter(_read(connection, _all().where(calls.c.id == call_id))), None)


def by_seqs(connection: Connection, seqs: Sequence[int]) -> list[CallRow]:
    """Newest first."""
    found = _read(connection, _all().where(calls.c.seq.in_(seqs)))
    return sorted(found, key=lambda stored: (stored.call.at, stored.seq), reverse=True)


def of_trace(connection: Connection, trace_id: bytes, limit: int) -> list[CallRow]:
    """Only live calls."""
    return _read(connection, _all().where(calls.c.trace_key == key_of(trace_id)).limit(limit))


def latest(
    connection: Connection, source: str, suite: str, start: float, end: float, limit: int
) -> list[CallRow]:
    query = _all().filter_by(source=source, suite=suite)
    query = query.where(calls.c.at >= start, calls.c.at < end)
    return _read(connection, query.order_by(*_NEWEST_FIRST).limit(limit))


def latest_failing(
    connection: Connection, service: str, kind: str, start: float, limit: int
) -> list[CallRow]:
    """Live calls that the judge failed."""
    recent = (
        select(verdicts.c.call_seq, verdicts.c.outcome)
        .filter_by(source=service, suite="", kind=kind)
        .where(verdicts.c.at >= start)
        .order_by(verdicts.c.at.desc())
        .limit(_MAX_VERDICTS_SCANNED)
        .subquery()
    )
    seqs = connection.scalars(select(recent.c.call_seq).filter_by(outcome="fail").limit(limit))
    query = _all().where(calls.c.seq.in_(seqs.all()))
    return _read(connection, query.order_by(*_NEWEST_FIRST))


def verdicts_of(
    connection: Connection, found: Iterable[CallRow]
) -> defaultdict[int, list[Verdict]]:
    by_call = defaultdict(list)
    query = select(verdicts.c.call_seq, verdicts.c.record).where(verdicts.c.record.is_not(None))
    for part in in_parts([stored.seq for stored in found]):
        for seq, record in connection.execute(query.where(verdicts.c.call_seq.in_(part))).all():
            by_call[seq].append(_decode_verdict(record))
    return by_call


def texts_of(connection: Connection, found: Iterable[CallRow]) -> dict[int, Content]:
    seqs = [stored.seq for stored in found]
    query = select(texts.c.call_seq, texts.c.record).where(texts.c.call_seq.in_(seqs))
    return {seq: msgspec.json.decode(text, type=Content) for seq, text in connection.execute(query)}


def _all() -> Select[*tuple[Any, ...]]:
    return select(*_COLUMNS, calls.c.labels, calls.c.record)


def _read(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[CallRow]:
    return [
        CallRow._make((*plain, _decode_labels(labels), decode_call(record)))
        for *plain, labels, record in connection.execute(query).all()
    ]
