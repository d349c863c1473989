"""A service's live traffic over any period, with its models, tools, times and judged rates.

Ninety days of hourly rollups take too long to read, so older ones are also kept in blocks. Hours
that are not in a block yet are read from the rollups, so a period is always whole.
"""

from collections import defaultdict
from collections.abc import Iterator
from operator import add

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, func, select

from monitor.core.clock import DAY, HOUR
from monitor.core.rollup import ENVIRONMENT, OPERATION, Outcomes, Rollup, SeriesKey
from monitor.core.sketch import Sketch, merge_into
from monitor.stats.judged_sums import JudgedSums
from monitor.store import inbox, judged_rollups, kv, rollups, schema, sums
from monitor.store.sql import upsert
from monitor.store.sums import Sums

HOURS_A_BLOCK = 6
SUMMARISED_S = 92 * DAY

# A span may be a day old when it arrives, and its verdict takes some hours more.
_SETTLED_AFTER_S = DAY + 4 * HOUR
_SERVICES_AT_ONCE = 20
_CURSOR = "summaries/cursor"


class Summary(Struct, omit_defaults=True):
    models: dict[str, Sums] = {}  # tasks are under the empty name
    durations: Sketch = {}  # of chats, since an embedding takes a hundredth of the time
    ttfts: Sketch = {}
    tools: dict[str, Outcomes] = {}
    feedback: dict[str, Outcomes] = {}
    judged: dict[str, JudgedSums] = {}  # by kind

    @classmethod
    def of(cls, key: SeriesKey, rollup: Rollup) -> "Summary":
        times = {} if key.label(OPERATION) else rollup.sketches
        return cls(
            {key.model: sums.of_rollup(rollup)},
            times.get("total_s", {}),
            times.get("ttft_s", {}),
            rollup.tools,
            rollup.feedback,
        )

    @property
    def total(self) -> Sums:
        return sums.total(self.models.values())

    def absorb(self, other: "Summary") -> None:
        for model, part in other.models.items():
            known = self.models.get(model)
            self.models[model] = Sums(*map(add, known, part)) if known else part
        merge_into(self.durations, other.durations)
        merge_into(self.ttfts, other.ttfts)
        for own, more in ((self.tools, other.tools), (self.feedback, other.feedback)):
            for name, outcomes in more.items():
                own[name] = own[name] + outcomes if name in own else outcomes
        for kind, judged in other.judged.items():
            self.judged[kind] = self.judged[kind] + judged if kind in self.judged else judged


class _Cursor(Struct):
    hour: int  # the first of the block that is being made
    service: str | None = None  # the last one that has it


_decode = msgspec.msgpack.Decoder(dict[str, Summary]).decode


def between(
    connection: Connection, service: str, hours: range
) -> Iterator[tuple[int, str, Summary]]:
    """Parts of the period, each with its first hour and its environment.

    `hours.step` is how finely it will be divided, and `hours.start` is a multiple of that.
    """
    rest, table = hours.start, schema.summaries
    if hours.step % HOURS_A_BLOCK == 0:
        query = select(table.c.hour, table.c.record).filter_by(service=service)
        query = query.where(table.c.hour.between(hours.start, hours.stop - HOURS_A_BLOCK))
        for hour, record in connection.execute(query.order_by(table.c.hour)).all():
            rest = hour + HOURS_A_BLOCK
            yield from ((hour, name, summary) for name, summary in _decode(record).items())
    yield from _of_rollups(connection, service, range(rest, hours.stop))


def _of_rollups(
    connection: Connection, service: str, hours: range
) -> Iterator[tuple[int, str, Summary]]:
    period = hours.start * HOUR, (hours.stop - 1) * HOUR
    for hour, key, rollup in rollups.between(connection, service, *period):
        yield hour, key.label(ENVIRONMENT), Summary.of(key, rollup)
    for hour, kind, key, judged in judged_rollups.between(connection, service, *period):
        yield hour, key.label(ENVIRONMENT), Summary(judged={kind: judged})


def advance(connection: Connection, now: float) -> bool:
    """Makes the next block for a few services. True if there may be more."""
    hourly = schema.rollups.c
    settled = (min(inbox.oldest(connection) or now, now) - _SETTLED_AFTER_S) // HOUR
    cursor = kv.get_as(connection, _CURSOR, _Cursor) or _Cursor(int((now - SUMMARISED_S) // HOUR))
    first = connection.scalar(select(func.min(hourly.hour)).where(hourly.hour >= cursor.hour))
    if first is None or (start := first - first % HOURS_A_BLOCK) + HOURS_A_BLOCK > settled:
        return False
    block = range(start, start + HOURS_A_BLOCK)
    query = select(hourly.service).where(hourly.hour.between(block[0], block[-1])).distinct()
    heard = sorted(connection.scalars(query))
    services = [name for name in heard if cursor.service is None or name > cursor.service]
    rows = []
    for service in services[:_SERVICES_AT_ONCE]:
        by_environment = defaultdict[str, Summary](Summary)
        for _, environment, part in _of_rollups(connection, service, block):
            by_environment[environment].absorb(part)
        record = msgspec.msgpack.encode(by_environment)
        rows.append({"service": service, "hour": start, "record": record})
    upsert(connection, schema.summaries, rows)
    is_done = len(services) <= _SERVICES_AT_ONCE
    cursor = _Cursor(block.stop) if is_done else _Cursor(start, services[_SERVICES_AT_ONCE - 1])
    kv.put(connection, _CURSOR, cursor)
    return True
