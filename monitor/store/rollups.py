"""Live traffic by hour and series, kept long after the calls themselves."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import pairwise

import msgspec
from sqlalchemy import Connection, func, select

from monitor.core.clock import DAY, HOUR
from monitor.core.rollup import Rollup, SeriesKey
from monitor.store import sums
from monitor.store.schema import rollups
from monitor.store.sql import decode_series_key, in_parts, to_json, upsert

_decode = msgspec.msgpack.Decoder(Rollup).decode


def add(connection: Connection, parts: Mapping[tuple[int, SeriesKey], Rollup]) -> None:
    sums.add(connection, ((*cell, sums.of_rollup(rollup)) for cell, rollup in parts.items()))
    by_hour: dict[int, dict[str, Rollup]] = {}
    for (hour, where), rollup in parts.items():
        by_hour.setdefault(hour, {})[to_json(where)] = rollup
    for hour, new in by_hour.items():
        for names in in_parts(list(new)):
            query = select(rollups.c.slice, rollups.c.record).where(rollups.c.hour == hour)
            for name, record in connection.execute(query.where(rollups.c.slice.in_(names))):
                stored = _decode(record)
                stored.absorb(new[name])
                new[name] = stored
        rows = [
            {"hour": hour, "slice": name, "service": decode_series_key(name).service}
            | {"record": msgspec.msgpack.encode(rollup)}
            for name, rollup in new.items()
        ]
        upsert(connection, rollups, rows)


def take_contents(connection: Connection, now: float) -> list[tuple[int, SeriesKey, Rollup]]:
    """For a replay: what has been added since it last asked. Each row stays, and is empty."""
    empty = msgspec.msgpack.encode(Rollup())
    is_new = (rollups.c.hour >= int(now // HOUR) - 48) & (rollups.c.record != empty)
    rows = connection.execute(select(*rollups.c["hour", "slice", "record"]).where(is_new)).all()
    connection.execute(rollups.update().where(is_new).values(record=empty))
    return [(hour, decode_series_key(name), _decode(data)) for hour, name, data in rows]


def between(
    connection: Connection, service: str, start: float, end: float
) -> list[tuple[int, SeriesKey, Rollup]]:
    """Every hour that the period touches, oldest first."""
    query = select(*rollups.c["hour", "slice", "record"]).where(
        rollups.c.service == service, rollups.c.hour.between(int(start // HOUR), int(end // HOUR))
    )
    rows = connection.execute(query.order_by(rollups.c.hour))
    return [(hour, decode_series_key(name), _decode(data)) for hour, name, data in rows]


def series_since(connection: Connection, since: float) -> list[SeriesKey]:
    """The one that was seen last comes last."""
    query = select(rollups.c.slice).where(rollups.c.hour >= int(since // HOUR))
    query = query.group_by(rollups.c.slice).order_by(func.max(rollups.c.hour), rollups.c.slice)
    return [decode_series_key(name) for name in connection.scalars(query)]


def series_before_silence(connection: Connection, service: str, now: float) -> list[SeriesKey]:
    """Those of its last day, if it has come back within a day from a day or more of silence."""
    day, hour, own = int(DAY // HOUR), int(now // HOUR), rollups.c.service == service
    query = select(rollups.c.hour).where(own).distinct().order_by(rollups.c.hour.desc())
    for later, earlier in pairwise([hour, *connection.scalars(query.limit(day + 2))]):
        if later - earlier >= day > hour - later:
            last_day = rollups.c.hour.between(earlier - day, earlier)
            names = connection.scalars(select(rollups.c.slice).where(own, last_day).distinct())
            return [decode_series_key(name) for name in names]
    return []


class _Counts(msgspec.Struct):
    counts: dict[str, int] = {}


def counts_since(
    connection: Connection, since: float, services: Collection[str] | None = None
) -> dict[str, Counter[str]]:
    """By service, without the cost of decoding the sketches."""
    query = select(*rollups.c["service", "record"]).where(rollups.c.hour >= int(since // HOUR))
    query = query if services is None else query.where(rollups.c.service.in_(services))
    found: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for service, record in connection.execute(query):
        found[service].update(msgspec.msgpack.decode(record, type=_Counts).counts)
    return found


def heard_since(connection: Connection, since: float) -> list[str]:
    """One seek for each service, where DISTINCT would read every hour of it."""
    names = select(func.min(rollups.c.service).label("name")).cte(recursive=True)
    following = select(func.min(rollups.c.service)).where(rollups.c.service > names.c.name)
    names = names.union_all(select(following.scalar_subquery()).where(names.c.name.is_not(None)))
    last_hour = select(func.max(rollups.c.hour)).where(rollups.c.service == names.c.name)
    query = select(names.c.name).where(last_hour.scalar_subquery() >= int(since // HOUR))
    return list(connection.scalars(query))
