"""Deletes what has expired, and maintains the store's file."""

from collections.abc import Mapping
from time import monotonic

from msgspec import Struct
from sqlalchemy import Connection

from monitor.core.clock import DAY, HOUR, MINUTE, Clock
from monitor.ingest.cardinality import CardinalityLimiter
from monitor.judge import worker
from monitor.load import Config
from monitor.store import kv, retention, rollups, summaries, totals, traces
from monitor.store.database import Store

_IDLE_SERIES_KEPT_S = 7 * DAY
_MIN_CLOCK_JUMP_S = DAY
_JUMP_DISTRUSTED_S = DAY
_LABELS_WITHIN_A_SERIES = ("outcome", "type", "kind", "error")


class _ClockReading(Struct):
    """The time that was last read, and how far a jump is discounted until when."""

    seen_at: float
    ahead_s: float = 0.0
    until: float = 0.0


class Retention:
    """Once a minute, and at once after a reload, which may have lowered `retention`."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store, self._clock = store, clock
        self._done_for: Config | None = None
        self._due_at = 0.0
        self._shed_for: tuple[Config, float] | None = None

    async def step(self, config: Config) -> bool:
        if config is self._done_for and monotonic() < self._due_at:
            return False
        if await enforce_retention(self._store, config, self._clock()):
            return True
        self._done_for, self._due_at = config, monotonic() + MINUTE
        return False

    async def shed(self, config: Config) -> None:
        """Once an hour, and at once after a reload, which may have lowered the caps."""
        now = self._clock()
        if self._shed_for != (config, now // HOUR):
            await shed_series(self._store, config, now)
            self._shed_for = config, now // HOUR


async def enforce_retention(store: Store, config: Config, now: float) -> bool:
    """True if there is more to do."""
    if await store.write(prune, config, now):
        return True
    await store.maintain_file()
    return False


def prune(connection: Connection, config: Config, now: float) -> bool:
    """True if there is more to do."""
    worker.expire(connection, now)
    keep, expiry = config.settings.retention, time_for_expiry(connection, now)
    remember_s = config.settings.traffic.remember + config.settings.traffic.settle
    return (
        traces.forget(connection, remember_s)
        or retention.prune(connection, keep, expiry)
        or summaries.advance(connection, expiry)
    )


async def shed_series(store: Store, config: Config, now: float) -> None:
    """Drops the series that are idle or beyond the caps. There may be millions of rows.

    So they are chosen beside the writer, and deleted a page to a transaction.
    """
    idle_since = await store.write(time_for_expiry, now) - _IDLE_SERIES_KEPT_S

    def idle(connection: Connection) -> totals.IsGone | None:
        return totals.idle(connection, idle_since, _live_subject)

    def crowded_out(connection: Connection) -> totals.IsGone | None:
        known = rollups.series_since(connection, now - DAY)
        limiter = CardinalityLimiter(config.settings.traffic, known, config.settings.environments)
        return limiter.crowded_out(connection)

    for choose in (crowded_out, idle):
        if is_gone := await store.read(choose):
            for page in await store.read(totals.all_pages):
                await store.write(totals.forget, page, is_gone, now)


def time_for_expiry(connection: Connection, now: float) -> float:
    """A clock that is wrong by a year, for a minute, must not delete a year of history.

    The last reading is in the store, since a restart or a new leader may bring the wrong clock.
    """
    last = kv.get_as(connection, "clock", _ClockReading) or _ClockReading(now)
    step_s, last.seen_at = now - last.seen_at, now
    if step_s > _MIN_CLOCK_JUMP_S:
        last.ahead_s, last.until = step_s, now + _JUMP_DISTRUSTED_S
    elif step_s < 0:
        last.ahead_s, last.until = max(last.ahead_s + step_s, 0), last.until + step_s
    kv.put(connection, "clock", last)
    return now - last.ahead_s if now < last.until else now


def _live_subject(labels: Mapping[str, str]) -> object:
    """A series key's counters expire together, so that a rare error's outlasts a quiet week."""
    if "model" not in labels or "service" not in labels:
        return labels.get("service")
    return tuple(pair for pair in labels.items() if pair[0] not in _LABELS_WITHIN_A_SERIES)
