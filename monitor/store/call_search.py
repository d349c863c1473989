"""Finds stored calls. One scan reads a bounded part of the store, and says where it stopped.

Text is compared in Python, because each database folds case in its own way.
"""

from base64 import b64encode
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Connection, Text, cast, exists, func, or_, select, tuple_

from monitor.core.call import Content, Failure
from monitor.core.clock import HOUR
from monitor.core.months import month_of
from monitor.core.rollup import ENVIRONMENT, SeriesKey
from monitor.core.search import Words
from monitor.core.trace_ids import key_of
from monitor.store.browsing import END_OF_TIME, Seq
from monitor.store.schema import calls, sums, texts, verdicts
from monitor.store.sql import decode_series_key, exact_text, read_at_once, to_json

# In one scan.
_MAX_CALLS, _MAX_MATCHES = 10_000, 2_500
_MAX_TEXTS, _MAX_TEXT_BYTES = 1000, 2_500_000
_MAX_WITH_AN_ID = 10_000

Moment = Annotated[float, Meta(ge=0, le=END_OF_TIME)]
Stream = tuple[str, str]  # a source, and a suite or else "" for its live calls
_Condition = ColumnElement[bool]


class Position(NamedTuple):
    at: float
    seq: int


class Filter(Struct, frozen=True, omit_defaults=True):
    source: str = ""
    environment: str = ""
    suite: str = ""
    case: str = ""
    model: str = ""
    label: str = ""  # NAME=VALUE
    outcome: str = ""
    verdict: str = ""
    kind: str = ""  # of the verdict
    q: str = ""  # words of the text; or the id of a call, request, response, trace or session
    # Only the question and the answer; all but the system prompt, which calls share; or all.
    within: Literal["turn", "", "all"] = ""
    since: Moment = 0.0
    before: Moment = END_OF_TIME
    # The scan goes on from this call, to older ones or else to newer.
    from_at: Moment = 0.0
    from_seq: Seq = 0
    newer: bool = False

    def continued(self, position: Position, newer: bool) -> "Filter":
        return replace(self, from_at=position.at, from_seq=position.seq, newer=newer)

    def reversed(self) -> "Filter":
        """For the calls that this one has gone past, and the call that it goes on from."""
        seq = self.from_seq + 1 if self.newer else max(self.from_seq - 1, 0)
        return self.continued(Position(self.from_at, seq), not self.newer)

    def from_the_start(self) -> "Filter":
        return self.continued(Position(0.0, 0), newer=False)


class Scan(NamedTuple):
    matches: list[Position]  # in the scan's direction
    rest: Filter | None  # None if nothing is left to scan
    is_by_id: bool = False


class _Searched(Struct):
    """The part of a call's record that a search reads."""

    error: Failure | None = None
    request_id: str = ""
    response_id: str = ""
    session_id: str = ""
    trace_id: bytes = b""


_decode_searched = msgspec.json.Decoder(_Searched).decode
_decode_content = msgspec.json.Decoder(Content).decode


def streams(connection: Connection) -> list[Stream]:
    """A seek or two for each, where DISTINCT would read every call."""
    later = calls.alias()
    first = select(later.c.seq).order_by(later.c.source, later.c.suite).limit(1)
    found = select(first.scalar_subquery().label("seq")).cte(recursive=True)
    next_suite = first.where(later.c.source == calls.c.source, later.c.suite > calls.c.suite)
    next_source = first.where(later.c.source > calls.c.source)
    following = func.coalesce(next_suite.scalar_subquery(), next_source.scalar_subquery())
    found = found.union_all(select(following).join_from(found, calls, calls.c.seq == found.c.seq))
    pairs = select(*calls.c["source", "suite"]).where(calls.c.seq.in_(select(found.c.seq)))
    return sorted((row[0], row[1]) for row in read_at_once(connection, *pairs.subquery().c))


def scan(connection: Connection, wanted: Filter) -> Scan:
    in_scope, conditions = _in_scope(connection, wanted), _conditions(wanted)
    if with_id := _with_id(connection, wanted.q):
        own = [calls.c.seq.in_(with_id), *_in_time(wanted), *_of_streams(in_scope)]
        named = _first(connection, wanted, [*own, *conditions], _MAX_WITH_AN_ID)
        return Scan(list(named), None, is_by_id=True)

    end = _end_of_scan(connection, wanted, in_scope)
    conditions += [*_in_time(wanted, end), *_of_streams(in_scope)]
    if wanted.q:
        conditions.append(_may_have(wanted.q))
    most = _MAX_TEXTS if wanted.q else _MAX_MATCHES
    sizes = _first(connection, wanted, conditions, most)
    found, room = [], _MAX_TEXT_BYTES
    for position, size in sizes.items():
        found.append(position)
        room -= size
        if room <= 0 or len(found) == most:
            end = position
            break
    if wanted.q:
        found = _with_words(connection, wanted, found)
    return Scan(found, end and wanted.continued(end, wanted.newer))


def _in_scope(connection: Connection, wanted: Filter) -> list[Stream] | None:
    """None stands for all of them."""
    if not (wanted.source or wanted.suite):
        return None
    return [
        (source, suite)
        for source, suite in streams(connection)
        if wanted.source in ("", source) and wanted.suite in ("", suite)
    ]


def _of_streams(in_scope: list[Stream] | None) -> list[_Condition]:
    if in_scope is None:
        return []
    sources, suites = {stream[0] for stream in in_scope}, {stream[1] for stream in in_scope}
    return [calls.c.source.in_(sources), calls.c.suite.in_(suites)]


def _end_of_scan(
    connection: Connection, wanted: Filter, in_scope: list[Stream] | None
) -> Position | None:
    """Each stream is in order in the index, so the one that uses up its share first decides."""
    scopes = [None] if in_scope is None else [[stream] for stream in in_scope]
    query = select(calls.c.at, calls.c.seq).where(*_in_time(wanted)).order_by(*_order(wanted))
    query = query.offset(_MAX_CALLS // max(len(scopes), 1)).limit(1)
    ends = [
        Position(*row) for s in scopes for row in connection.execute(query.where(*_of_streams(s)))
    ]
    return (min if wanted.newer else max)(ends, default=None)


def _in_time(wanted: Filter, end: Position | None = None) -> list[_Condition]:
    """After the scan's start, and up to its end."""
    start = Position(wanted.from_at, wanted.from_seq) if wanted.from_at else None
    low, high = (start, end) if wanted.newer else (end, start)
    # One plain bound on each side, which is all that an index uses.
    since = max(wanted.since, low.at) if low else wanted.since
    until = min(wanted.before, high.at) if high else wanted.before
    conditions = [calls.c.at.between(since, until), calls.c.at != wanted.before]
    position = tuple_(calls.c.at + 0, calls.c.seq)
    if start:
        conditions.append(position > start if wanted.newer else position < start)
    if end:
        conditions.append(position <= end if wanted.newer else position >= end)
    return conditions


def _order(wanted: Filter) -> list[ColumnElement[Any]]:
    return [column if wanted.newer else column.desc() for column in calls.c["at", "seq"]]


def _first(
    connection: Connection, wanted: Filter, conditions: list[_Condition], limit: int
) -> dict[Position, int]:
    """Each with the size of the text that a search would read."""
    query = select(calls.c.at, calls.c.seq).where(*conditions).order_by(*_order(wanted))
    rows = query.limit(limit).subquery()
    size = select(func.max(texts.c.size)).where(texts.c.call_seq == rows.c.seq).scalar_subquery()
    columns = exact_text(connection, rows.c.at), cast(rows.c.seq, Text)
    sized = [*columns, cast(func.coalesce(size, 0) if wanted.q else 0, Text)]
    found = {
        Position(float(at), int(seq)): int(n) for at, seq, n in read_at_once(connection, *sized)
    }
    return dict(sorted(found.items(), reverse=not wanted.newer))


def _conditions(wanted: Filter) -> list[_Condition]:
    equal = {"case_id": wanted.case, "model": wanted.model, "outcome": wanted.outcome}
    conditions = [calls.c[name] == value for name, value in equal.items() if value]
    if wanted.environment:
        conditions.append(_has_label(ENVIRONMENT, wanted.environment))
    if wanted.label:
        conditions.append(_has_label(*wanted.label.partition("=")[::2]))
    if wanted.verdict or wanted.kind:
        judged = exists().where(verdicts.c.call_seq == calls.c.seq)
        for column, value in ((verdicts.c.outcome, wanted.verdict), (verdicts.c.kind, wanted.kind)):
            judged = judged.where(column == value) if value else judged
        conditions.append(judged)
    return conditions


def _has_label(name: str, value: str) -> _Condition:
    """Not with LIKE, which ignores case only on SQLite."""
    return func.replace(calls.c.labels, to_json({name: value})[1:-1], "") != calls.c.labels


def _with_id(connection: Connection, typed: str) -> list[int]:
    """These are found however old they are, and a session by an id that was redacted."""
    if not typed:
        return []
    key = key_of(typed.encode(errors="replace"))
    named = [calls.c.id == typed.lower(), calls.c.response_key == key, calls.c.session_key == key]
    if trace_id := trace_id_in(typed):
        named.append(calls.c.trace_key == key_of(trace_id))
    query = select(calls.c.seq).where(or_(*named)).limit(_MAX_WITH_AN_ID + 1).subquery()
    seqs = [int(seq) for (seq,) in read_at_once(connection, cast(query.c.seq, Text))]
    return seqs if len(seqs) <= _MAX_WITH_AN_ID else []  # a scan finds them all


def trace_id_in(typed: str) -> bytes | None:
    with suppress(ValueError):
        if len(trace_id := bytes.fromhex(typed)) == 16:
            return trace_id
    return None


def _may_have(typed: str) -> _Condition:
    """Of a call without text, only its error and its ids are left."""
    trace_id = trace_id_in(typed)
    as_recorded = to_json(b64encode(trace_id).decode() if trace_id else typed)
    return or_(
        exists().where(texts.c.call_seq == calls.c.seq),
        calls.c.outcome == "error",
        calls.c.record.contains(as_recorded, autoescape=True),
    )


def _with_words(connection: Connection, wanted: Filter, found: list[Position]) -> list[Position]:
    rows = (
        select(cast(calls.c.seq, Text).label("seq"), calls.c.record)
        .add_columns(func.coalesce(texts.c.record, "{}").label("content"))
        .outerjoin(texts, texts.c.call_seq == calls.c.seq)
        .where(calls.c.seq.in_([position.seq for position in found]))
        .subquery()
    )
    words, trace_id, matching = Words(wanted.q), trace_id_in(wanted.q), set()
    for seq, record, content in read_at_once(connection, *rows.c):
        call = _decode_searched(record)
        has_id = wanted.q in (call.request_id, call.response_id, call.session_id)
        parts = searched_text(_decode_content(content), call.error, wanted.within)
        if has_id or call.trace_id == trace_id or words.are_in(parts):
            matching.add(int(seq))
    return [position for position in found if position.seq in matching]


def searched_text(content: Content, error: Failure | None, within: str) -> list[str]:
    parts = [content.question, content.answer]
    if error:
        parts.append(f"{error.kind.value} {error.status or ''} {error.message}")
    if within != "turn":
        parts += [*content.context[0 if within else content.instructions :], *content.history]
        parts += [f"{tool.name} {tool.arguments}" for tool in content.tool_calls]
    return parts


def recent_series(connection: Connection, stream: Stream | None, limit: int) -> list[list[str]]:
    """The model and the labels of the latest calls, of one stream or of all, without repeats."""
    query = select(*calls.c["model", "labels"]).order_by(calls.c.at.desc()).limit(limit)
    if stream:
        query = query.filter_by(source=stream[0], suite=stream[1])
    return read_at_once(connection, *select(query.subquery()).distinct().subquery().c)


def live_series(connection: Connection, service: str, since: float, limit: int) -> list[SeriesKey]:
    """From the monthly sums, and so not only the latest."""
    query = select(sums.c.slice).filter_by(label="", period="month")
    query = query.where(sums.c.hour >= month_of(int(since // HOUR)).start)
    query = query.filter_by(service=service) if service else query
    newest = query.order_by(sums.c.hour.desc()).limit(limit).subquery()
    return [decode_series_key(name) for (name,) in read_at_once(connection, newest.c.slice)]


def oldest_text_at(connection: Connection) -> float | None:
    at: float | None = connection.scalar(select(func.min(texts.c.at)))
    return at
