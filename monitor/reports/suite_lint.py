"""Advice on maintaining the suites, from their files and from what the daemon has seen."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy import Connection

from monitor.core.clock import DAY, HOUR
from monitor.core.format import length_of_time
from monitor.core.signal import Signal, State
from monitor.load import Config
from monitor.store import calls, kv, reviews, signals

if TYPE_CHECKING:
    from monitor.evals.base import Suite

_STABLE_DAYS = 60
# A signal that was mostly without data has not shown that it is stable.
_MIN_MEASURED_DAYS = 45

_KEY = "advice_by_suite"
_FRESH_FOR_S = 2 * HOUR


class _Advice(NamedTuple):
    on_file: list[str]
    on_history: list[str]


BySuite = dict[str, _Advice]


def advice(connection: Connection, config: Config, now: float) -> list[str]:
    """On the suites that the daemon runs. While it does, their files need not be read."""
    by_suite = _latest(connection, config, now)
    lines = [line for own in by_suite.values() for line in (*own.on_file, *own.on_history)]
    return _about_reviews(connection, now) + lines


def advice_on_files(connection: Connection, config: Config, now: float) -> list[str]:
    """On the suites as they are in `config`, which the daemon may not have loaded."""
    lines, by_suite = _about_reviews(connection, now), _latest(connection, config, now)
    for name, suite in config.suites.items():
        lines += [*suite.advice(now), *by_suite.get(name, _Advice([], [])).on_history]
    return lines


def _latest(connection: Connection, config: Config, now: float) -> BySuite:
    at, by_suite = kv.get_as(connection, _KEY, tuple[float, BySuite]) or (0, {})
    return by_suite if abs(now - at) <= _FRESH_FOR_S else from_history(connection, config, now)


def keep(connection: Connection, by_suite: BySuite, now: float) -> None:
    """The daemon does this hourly, so that no page or command has to read months of history."""
    kv.put(connection, _KEY, (now, by_suite))


def from_history(connection: Connection, config: Config, now: float) -> BySuite:
    by_suite: BySuite = {}
    monitored = signals.current_beside(connection, (), now)
    for suite in config.suites.values():
        history = partial(calls.of_suite, connection, suite.name, suite.targets)
        found = suite.kind.advice_from_history(suite, history, now)
        lines = [f"{suite.name}: {line}" for line in found]
        by_suite[suite.name] = _Advice(suite.advice(now), lines)
        if _is_ready_to_block(connection, suite, monitored, now):
            stable = f"it is advisory and has been stable for {_STABLE_DAYS} days"
            lines.append(f"{suite.name}: {stable}; consider `blocking: true`")
    return by_suite


def _about_reviews(connection: Connection, now: float) -> list[str]:
    late = [w for w in reviews.waiting(connection) if w.is_breach and now - w.queued_at > DAY]
    if not late:
        return []
    count = f"{len(late)} adversarial breach{'es' * (len(late) > 1)}"
    oldest = length_of_time(now - min(waiting.queued_at for waiting in late))
    return [f"{count} unreviewed after 24 hours; the oldest has waited {oldest}"]


def _is_ready_to_block(
    connection: Connection, suite: "Suite", monitored: list[Signal], now: float
) -> bool:
    own = [s for s in monitored if s.about.suite == suite.name and s.threshold is not None]
    if suite.mode != "advisory" or suite.heartbeat or not own:
        return False
    start = now - _STABLE_DAYS * DAY
    measured_days: set[int] = set()
    for signal in own:
        if not signals.history(connection, signal, start - 7 * DAY, start):
            return False
        days = {(p.hour // 24, p.state) for p in signals.history(connection, signal, start, now)}
        if any(state == State.BREACHED for _, state in days):
            return False
        measured_days.update(day for day, state in days if state == State.OK)
    return len(measured_days) >= _MIN_MEASURED_DAYS
