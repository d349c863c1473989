"""Live traffic by day and by month, so that a report of a year reads few rows.

They grow with the hourly rollups, in the same transaction. Hours from before there were such sums
are added by `fill`, and until then are read from the rollups, so a report is always whole.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import add as plus
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, Table, delete, func, select, update

from monitor.core.call import Usage
from monitor.core.clock import HOUR
from monitor.core.months import HOURS_A_DAY, midnight_of, month_of
from monitor.core.rollup import Rollup, SeriesKey
from monitor.stats.judged_sums import JudgedSums
from monitor.stats.monthly_spend import WEEK, Outlook, outlook
from monitor.store.schema import judged_rollups, label_values, rollups, sums, unsummed
from monitor.store.sql import decode_series_key, in_parts, to_json, upsert

MAX_VALUES_A_MONTH = 20_000  # of each of `traffic.report_labels`
_DAY, _MONTH = "day", "month"
_OF_SERIES = ""  # in place of a report label's name


class Sums(NamedTuple):
    calls: float = 0
    cost_usd: float = 0
    unpriced: float = 0
    uncached: float = 0
    cache_read: float = 0
    cache_write: float = 0
    cache_write_1h: float = 0
    output: float = 0
    errors: float = 0
    invalid_calls: float = 0  # errors that were the client's fault
    slow: float = 0
    tasks: float = 0
    failed_tasks: float = 0  # without the invalid ones
    invalid_tasks: float = 0
    priced_tasks: float = 0  # each under its first chat's model
    claims: float = 0
    unsupported_claims: float = 0

    @property
    def usage(self) -> Usage:
        counts = self.uncached, self.cache_read, self.cache_write, self.output, self.cache_write_1h
        return Usage(*map(int, counts))


def total(parts: Iterable[Sums]) -> Sums:
    return Sums(*map(sum, zip(*parts, strict=True)))


class _Sketches(msgspec.Struct):
    task_cost_usd: dict[int, int] = {}


class _Stored(msgspec.Struct):
    """A rollup, without the cost of decoding what is not summed."""

    counts: dict[str, int] = {}
    usage: Usage = Usage()
    cost_usd: float = 0.0
    sketches: _Sketches = msgspec.field(default_factory=_Sketches)


def of_rollup(rollup: Rollup) -> Sums:
    return _of(rollup, rollup.sketches.get("task_cost_usd", {}))


def _of(rollup: Rollup | _Stored, task_costs: Mapping[int, int]) -> Sums:
    count, usage = rollup.counts.get, rollup.usage
    return Sums(
        count("calls", 0),
        rollup.cost_usd,
        count("unpriced", 0),
        usage.uncached,
        usage.cache_read,
        usage.cache_write,
        usage.cache_write_1h,
        usage.output,
        count("error", 0),
        count("error:bad_request", 0),
        count("slow", 0),
        count("tasks", 0),
        count("tasks:call", 0) + count("tasks:step", 0),
        count("tasks:bad_request", 0),
        sum(task_costs.values()),
    )


def of_grounding(judged: JudgedSums) -> Sums:
    return Sums(claims=judged.paced.units, unsupported_claims=judged.paced.failing)


def add(connection: Connection, parts: Iterable[tuple[int, SeriesKey, Sums]]) -> None:
    """For what is being added to the hourly rollups."""
    if counted := [part for part in parts if any(part[2])]:
        first = _first_summed_hour(connection)
        _add(connection, _OF_SERIES, [part for part in counted if part[0] >= first])


def add_labelled(
    connection: Connection, label: str, parts: Collection[tuple[int, SeriesKey, Sums]], other: str
) -> None:
    """Each key has a value of this report label. Those beyond the month's cap count as `other`."""
    wanted = defaultdict(set)
    for hour, key, _ in parts:
        wanted[month_of(hour).start].add(key.label(label))
    kept = {month: _admit(connection, label, month, values) for month, values in wanted.items()}

    def capped(hour: int, key: SeriesKey) -> SeriesKey:
        if key.label(label) in kept[month_of(hour).start]:
            return key
        return key._replace(labels=tuple((n, other if n == label else v) for n, v in key.labels))

    _add(connection, label, [(hour, capped(hour, key), part) for hour, key, part in parts])


def _admit(connection: Connection, label: str, month: int, values: set[str]) -> set[str]:
    own = label_values.c.label == label, label_values.c.hour == month
    query, known = select(label_values.c.value).where(*own), set[str]()
    for some in in_parts(list(values)):
        known.update(connection.scalars(query.where(label_values.c.value.in_(some))))
    if new := sorted(values - known):
        taken = connection.scalar(select(func.count()).where(*own)) or 0
        if new := new[: max(MAX_VALUES_A_MONTH - taken, 0)]:
            rows = [{"label": label, "hour": month, "value": value} for value in new]
            connection.execute(label_values.insert(), rows)
    return known | set(new)


def _add(connection: Connection, label: str, parts: Iterable[tuple[int, SeriesKey, Sums]]) -> None:
    merged: dict[tuple[str, int, SeriesKey], Sums] = {}
    for hour, key, part in parts:
        for cell in (_DAY, midnight_of(hour), key), (_MONTH, month_of(hour).start, key):
            merged[cell] = Sums(*map(plus, merged[cell], part)) if cell in merged else part
    rows = [
        {"label": label, "period": period, "hour": hour, "service": key.service}
        | {"slice": to_json(key), **part._asdict()}
        for (period, hour, key), part in merged.items()
    ]
    upsert(connection, sums, rows, add=Sums._fields)


def _first_summed_hour(connection: Connection) -> int:
    return connection.scalar(select(unsummed.c.before_hour)) or 0


def fill(connection: Connection) -> bool:
    """Sums the latest hour that is not summed yet. True if there may be more."""
    if not (first := _first_summed_hour(connection)):
        return False
    latest = [
        connection.scalar(select(func.max(table.c.hour)).where(table.c.hour < first))
        for table in (rollups, judged_rollups)
    ]
    if not (hour := max(filter(None, latest), default=0)):
        connection.execute(delete(unsummed))
        return False
    parts = _of_hours(connection, range(hour, hour + 1), "")
    _add(connection, _OF_SERIES, [(hour, key, part) for key, part in parts])
    connection.execute(update(unsummed).values(before_hour=hour))
    return True


def between(
    connection: Connection, hours: range, service: str = "", label: str = _OF_SERIES
) -> dict[SeriesKey, Sums]:
    """A report label is kept only by the day, so with one `hours` must be whole days."""
    first = hours.start if label else max(hours.start, _first_summed_hour(connection))
    start = min(midnight_of(first + HOURS_A_DAY - 1), hours.stop)
    stop = max(midnight_of(hours.stop), start)
    starts: dict[str, list[int]] = {_DAY: [], _MONTH: []}
    hour = start
    while hour < stop:
        is_month = hour == (month := month_of(hour)).start and month.stop <= stop
        starts[_MONTH if is_month else _DAY].append(hour)
        hour = month.stop if is_month else hour + HOURS_A_DAY

    found = defaultdict(list)
    query = select(sums.c.slice, *(func.sum(sums.c[name]) for name in Sums._fields))
    query = query.where(sums.c.label == label, *[sums.c.service == service] * bool(service))
    for period, own in starts.items():
        within = query.where(sums.c.period == period, sums.c.hour.in_(own))
        for name, *numbers in connection.execute(within.group_by(sums.c.slice)).all():
            found[decode_series_key(name)].append(Sums(*numbers))
    for edge in filter(None, (range(hours.start, start), range(stop, hours.stop))):
        for key, part in _of_hours(connection, edge, service):
            found[key].append(part)
    return {key: total(parts) for key, parts in found.items()}


def _of_hours(
    connection: Connection, hours: range, service: str
) -> Iterator[tuple[SeriesKey, Sums]]:
    def read(table: Table, *more: ColumnElement[bool]) -> Iterator[tuple[SeriesKey, bytes]]:
        query = select(table.c.slice, table.c.record).where(*more)
        query = query.where(table.c.hour.between(hours.start, hours.stop - 1))
        rows = connection.execute(query.filter_by(service=service) if service else query)
        for some in rows.partitions(1000):
            yield from ((decode_series_key(name), record) for name, record in some)

    decode = msgspec.msgpack.Decoder(_Stored).decode
    for key, record in read(rollups):
        stored = decode(record)
        yield key, _of(stored, stored.sketches.task_cost_usd)
    for key, record in read(judged_rollups, judged_rollups.c.kind == "grounding"):
        yield key, of_grounding(msgspec.msgpack.decode(record, type=JudgedSums))


def first_hour(connection: Connection) -> int | None:
    """Of all the live traffic that is kept."""
    hour: int | None = connection.scalar(select(func.min(rollups.c.hour)))
    return hour


def outlooks(
    connection: Connection, budgets: Mapping[str, float], now: float
) -> dict[str, Outlook]:
    """For each service that has a monthly budget."""
    month = month_of(int(now // HOUR))
    hours = range(month.start - 2 * WEEK, month.stop)
    costs = _daily_cost(connection, list(budgets), hours) if budgets else {}
    return {service: outlook(costs[service], usd, now) for service, usd in budgets.items()}


def _daily_cost(
    connection: Connection, services: Collection[str], hours: range
) -> dict[str, dict[int, float]]:
    """By service, and by each day's first hour."""
    days = range(midnight_of(hours.start), hours.stop, HOURS_A_DAY)
    query = select(sums.c.service, sums.c.hour, func.sum(sums.c.cost_usd)).where(
        sums.c.label == _OF_SERIES,
        sums.c.period == _DAY,
        sums.c.hour.in_(days),
        sums.c.service.in_(services),
    )
    found: dict[str, dict[int, float]] = {service: {} for service in services}
    for service, hour, usd in connection.execute(query.group_by(sums.c.service, sums.c.hour)):
        found[service][hour] = usd
    return found


def task_costs(
    connection: Connection, services: Collection[str], days: range
) -> Iterator[tuple[SeriesKey, float, float]]:
    """Each series' dollars and priced tasks. `days` are the first hours of whole days."""
    query = select(sums.c.slice, func.sum(sums.c.cost_usd), func.sum(sums.c.priced_tasks)).where(
        sums.c.label == _OF_SERIES,
        sums.c.period == _DAY,
        sums.c.hour.in_(days),
        sums.c.service.in_(services),
    )
    for name, usd, tasks in connection.execute(query.group_by(sums.c.slice)):
        yield decode_series_key(name), usd, tasks


def prune(connection: Connection, before_hour: int) -> None:
    """A day or month that began before then is no longer whole, and so is never read."""
    # Naming the leading columns of the key makes each of these a seek.
    label = connection.scalar(select(func.min(sums.c.label)))
    while label is not None:
        old = sums.c.period.in_((_DAY, _MONTH)), sums.c.hour < before_hour
        connection.execute(delete(sums).where(sums.c.label == label, *old))
        label = connection.scalar(select(func.min(sums.c.label)).where(sums.c.label > label))
    connection.execute(
        delete(label_values).where(label_values.c.hour < month_of(before_hour).start)
    )
