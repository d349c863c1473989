"""The latest state of every signal, its history, and what its test has learnt."""

from collections.abc import Collection, Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, delete, select, update

from monitor.core.clock import HOUR, MINUTE
from monitor.core.signal import Signal, State, Subject
from monitor.store import kv
from monitor.store.schema import detector_state, signal_history
from monitor.store.sql import in_parts, pages, read_at_once, to_json, upsert

STALE_AFTER_S = 2 * MINUTE
_SUBJECTS_AT_ONCE = 50

_SIGNALS = msgspec.json.Decoder(list[Signal])


def _decode_signals(record: str) -> list[Signal]:
    """A damaged row must not hide the others. Its subject's next analysis writes it again."""
    try:
        return _SIGNALS.decode(record)
    except ValueError:
        return []


class Point(Struct, frozen=True, array_like=True, gc=False):
    hour: int
    state: State
    value: float | None
    lower: float | None
    upper: float | None
    samples: int
    baseline: float | None
    threshold: float | None


_decode_point = msgspec.msgpack.Decoder(Point).decode


def save(connection: Connection, subject: str, current: Sequence[Signal], state: bytes) -> None:
    upsert(
        connection,
        detector_state,
        [{"subject": subject, "signals": to_json(current), "state": state}],
    )


def state_of(connection: Connection, subject: str) -> bytes | None:
    return connection.scalar(select(detector_state.c.state).filter_by(subject=subject))  # type: ignore[no-any-return]


def of_subject(connection: Connection, subject: str) -> list[Signal]:
    return _decode_signals(
        connection.scalar(select(detector_state.c.signals).filter_by(subject=subject)) or "[]"
    )


def subjects(connection: Connection) -> list[str]:
    return list(connection.scalars(select(detector_state.c.subject)))


def forget(connection: Connection, gone: Collection[str]) -> None:
    for part in in_parts(list(gone)):
        connection.execute(delete(detector_state).where(detector_state.c.subject.in_(part)))


def note_analysed(connection: Connection, now: float) -> None:
    kv.put(connection, "analysed_at", now)


def analysed_at(connection: Connection) -> float | None:
    return kv.get_as(connection, "analysed_at", float)


def current(connection: Connection, now: float) -> list[Signal]:
    return [signal for page in in_pages(connection, now) for signal in page]


def current_of(connection: Connection, subject: str, now: float) -> list[Signal]:
    return _current(connection, now, detector_state.c.subject == subject)


def current_beside(connection: Connection, services: Collection[str], now: float) -> list[Signal]:
    """Of these services, and of all that is no service. The rest may be thousands."""
    subject, ids = detector_state.c.subject, [Subject(service=name).id for name in services]
    return _current(connection, now, subject.in_(ids) | ~subject.startswith("service="))


def in_pages(connection: Connection, now: float) -> Iterator[list[Signal]]:
    """As text, all signals at once take several times the memory that they do decoded."""
    for page in pages(connection, _SUBJECTS_AT_ONCE, detector_state.c.subject):
        yield _current(connection, now, page)


def _current(connection: Connection, now: float, page: ColumnElement[bool]) -> list[Signal]:
    """Nothing stays green once the daemon has stopped looking. A breach stays a breach."""
    chosen = select(detector_state.c.subject, detector_state.c.signals).where(page).subquery()
    rows = sorted(read_at_once(connection, *chosen.c))
    saved = [signal for _, record in rows for signal in _decode_signals(record)]
    if now - (then := analysed_at(connection) or 0) <= STALE_AFTER_S:
        return saved
    note = "the daemon is not running, or has stopped analysing"
    return [
        replace(s, state=State.NO_DATA, blind=True, onset=then, note=note)
        if s.state == State.OK
        else s
        for s in saved
    ]


def add_history(connection: Connection, current: Sequence[Signal], now: float) -> None:
    hour = int(now // HOUR)
    points = {
        s.id: Point(hour, s.state, s.value, s.lower, s.upper, s.samples, s.baseline, s.threshold)
        for s in current
    }
    encode = msgspec.msgpack.encode
    rows = [{"key": key, "hour": hour, "record": encode(point)} for key, point in points.items()]
    upsert(connection, signal_history, rows)


def history(connection: Connection, signal: Signal, start: float, end: float) -> list[Point]:
    in_period = signal_history.c.hour.between(int(start // HOUR), int(end // HOUR))
    query = select(signal_history.c.record).filter_by(key=signal.id).where(in_period)
    records = connection.scalars(query.order_by(signal_history.c.hour))
    return list(map(_decode_point, records.all()))


def move_history(connection: Connection, old: Signal, new: Signal) -> None:
    connection.execute(delete(signal_history).filter_by(key=new.id))
    connection.execute(update(signal_history).filter_by(key=old.id).values(key=new.id))
