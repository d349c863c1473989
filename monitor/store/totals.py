"""The value of every metric, which is why totals continue across restarts."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, func, select

from monitor.core.metrics import Labels, Metric, MetricBatch
from monitor.store.schema import totals
from monitor.store.sql import exact_text, in_parts, pages, read_at_once, to_json, upsert

Values = dict[tuple[str, Labels, float], float]
Row = tuple[str, Labels, dict[float, float]]  # a series' metric, labels, and values by `le`
IsGone = Callable[[Mapping[str, str]], bool]  # by a series' labels
Page = ColumnElement[bool]

_ROWS_AT_ONCE = 5000
_NAMES = totals.c.metric, totals.c.labels
# From strings, since JSON has no number for infinity.
_decode_values = msgspec.json.Decoder(dict[float, float], strict=False).decode


@lru_cache(maxsize=8192)
def _encode(labels: Labels) -> str:
    return to_json(dict(labels))


@lru_cache(maxsize=8192)
def _decode(labels: str) -> Labels:
    return tuple(msgspec.json.decode(labels).items())


def add(connection: Connection, updates: MetricBatch, now: float) -> None:
    def rows(values: Values) -> list[dict[str, object]]:
        return [
            {"metric": name, "labels": _encode(labels), "le": le, "value": value, "touched_at": now}
            for (name, labels, le), value in values.items()
        ]

    upsert(connection, totals, rows(updates.added), add=("value",))
    upsert(connection, totals, rows(updates.gauges))


def read(connection: Connection) -> list[Row]:
    return list(each(connection))


def each(connection: Connection) -> Iterator[Row]:
    le, value = exact_text(connection, totals.c.le), exact_text(connection, totals.c.value)
    members = func.aggregate_strings(le + '":"' + value, '","')
    for name, labels, text in _by_series(connection, members):
        text = text.replace("9.0e+999", "inf")  # as SQLite writes it since 3.42
        yield name, _decode(labels), _decode_values(f'{{"{text}"}}')


def _by_series(connection: Connection, text: ColumnElement[str]) -> Iterator[list[str]]:
    for page in pages(connection, _ROWS_AT_ONCE, *_NAMES):
        series = select(*_NAMES, text).where(page).group_by(*_NAMES).subquery()
        yield from read_at_once(connection, *series.c)


def latest_first(connection: Connection, metric: Metric, since: float = 0.0) -> Iterator[Labels]:
    """The labels of a counter's series, from the one that was added to last."""
    query = select(totals.c.labels).filter_by(metric=metric.name)
    query = query.where(totals.c.touched_at >= since)
    query = query.order_by(totals.c.touched_at.desc(), totals.c.labels)
    return map(_decode, connection.scalars(query))


def all_pages(connection: Connection) -> list[Page]:
    return list(pages(connection, _ROWS_AT_ONCE, *_NAMES))


def forget(connection: Connection, page: Page, is_gone: IsGone, as_of: float) -> None:
    """Drops one page's series that have such labels, unless they were added to after `as_of`."""
    idle = select(totals.c.labels).where(page).group_by(totals.c.labels)
    series = idle.having(func.max(totals.c.touched_at) <= as_of).subquery()
    gone = [text for [text] in read_at_once(connection, *series.c) if is_gone(dict(_decode(text)))]
    for part in in_parts(gone):
        connection.execute(delete(totals).where(page, totals.c.labels.in_(part)))


def idle(
    connection: Connection, before: float, subject_of: Callable[[Mapping[str, str]], object]
) -> IsGone | None:
    """The series of each subject, such as a retired model, that has only idle ones."""
    active: set[object] = {None}
    quiet: set[object] = set()
    touched = _by_series(connection, exact_text(connection, func.max(totals.c.touched_at)))
    for _, text, at in touched:
        (active if float(at) >= before else quiet).add(subject_of(dict(_decode(text))))
    gone = quiet - active
    return (lambda labels: subject_of(labels) in gone) if gone else None
