"""A service's live traffic over a period, in figures."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from monitor.config.settings import Settings
from monitor.core.clock import HOUR
from monitor.core.months import HOURS_A_DAY, midnight_of
from monitor.core.rollup import ENVIRONMENT, FIVE_MINUTES_S, OPERATION, FiveMinutes, Outcomes
from monitor.core.signal import Signal, Subject
from monitor.core.sketch import quantile
from monitor.reports import incidents
from monitor.reports.overview import severity_order
from monitor.stats.ppi import Estimate
from monitor.store import events, rollups, signals, summaries, sums
from monitor.store.events import Event
from monitor.store.summaries import HOURS_A_BLOCK, Summary
from monitor.store.sums import Sums


class Range(NamedTuple):
    name: str
    hours: int
    step: int  # in hours


RANGES = {
    "1h": Range("1 hour", 1, 1),
    "6h": Range("6 hours", 6, 1),
    "24h": Range("24 hours", 24, 1),
    "7d": Range("7 days", 7 * HOURS_A_DAY, HOURS_A_BLOCK),
    "30d": Range("30 days", 30 * HOURS_A_DAY, HOURS_A_DAY),
    "90d": Range("90 days", 90 * HOURS_A_DAY, HOURS_A_DAY),
}
_MAX_HOURS_BY_MINUTES = 6
_USUAL_DAYS = 7


class PeriodFigures(Struct, kw_only=True, omit_defaults=True):
    """Of the time from `start`. Five minutes have only the first four, and the mean duration."""

    start: float
    calls: int
    failed_calls: int
    cost_usd: float
    mean_duration_s: float | None = None
    unpriced_calls: int = 0
    tasks: int = 0  # without those that the client got wrong
    failed_tasks: int = 0
    mean_task_cost_usd: float | None = None
    duration_p50_s: float | None = None
    duration_p95_s: float | None = None
    ttft_p50_s: float | None = None
    ttft_p95_s: float | None = None
    judged: dict[str, Estimate] = {}  # the share that fails, by kind
    feedback: dict[str, Outcomes] = {}

    @property
    def failed_call_share(self) -> float | None:
        return self.failed_calls / self.calls if self.calls else None

    @property
    def failed_task_share(self) -> float | None:
        return self.failed_tasks / self.tasks if self.tasks > 0 else None


class ModelFigures(Struct, frozen=True):
    model: str
    calls: int
    failed_calls: int
    unpriced_calls: int
    input_tokens: int
    cache_read_tokens: int
    output_tokens: int
    cost_usd: float


class ToolFigures(Struct, frozen=True):
    tool: str
    calls: int
    failed_calls: int
    mean_duration_s: float


class ServiceReport(Struct, frozen=True, kw_only=True):
    service: str
    owner: str
    environments: list[str]  # that the figures are of
    all_environments: list[str]
    step_s: float
    total: PeriodFigures
    points: list[PeriodFigures]
    five_minutes: list[PeriodFigures]  # of a short period
    models: list[ModelFigures]
    tools: list[ToolFigures]
    changes: list[Event]
    incidents: list[incidents.IncidentReport]
    signals: list[Signal]


class Lately(NamedTuple):
    """For one row of a list of services."""

    figures: PeriodFigures  # since the start of the last hour
    usual_task_cost_usd: float | None  # over the week before today

    @property
    def cost_ratio(self) -> float | None:
        mean, usual = self.figures.mean_task_cost_usd, self.usual_task_cost_usd
        return mean / usual if mean and usual else None


def report_of(
    connection: Connection,
    settings: Settings,
    service: str,
    environment: str,
    length: Range,
    now: float,
) -> ServiceReport | None:
    """None if the service or environment is unknown. Without one, it is of production."""
    last = int(now // HOUR)
    first = last - length.hours
    hours = range(first - first % length.step, last + 1, length.step)
    parts = list(summaries.between(connection, service, hours))
    current = signals.current_of(connection, Subject(service=service).id, now)
    known = sorted({name for _, name, _ in parts} | {s.about.environment for s in current})
    if not known or environment not in ("", *known):
        return None
    chosen = _chosen(known, environment, settings.environments.is_production)

    by_step, whole = dict[int, Summary](), Summary()
    for hour, name, part in parts:
        if (
            name in chosen
            and (own := by_step.setdefault(hour - hour % hours.step, part)) is not part
        ):
            own.absorb(part)
    for part in by_step.values():
        whole.absorb(part)
    start = hours.start * HOUR
    total = _figures(start, whole)
    is_short = length.hours <= _MAX_HOURS_BY_MINUTES
    minutes = _five_minutes(connection, service, chosen, start, now) if is_short else []
    changes = events.between(connection, start, now, service)
    return ServiceReport(
        service=service,
        owner=settings.slo.of(service).owner,
        environments=chosen,
        all_environments=known,
        step_s=hours.step * HOUR,
        total=total,
        points=[_figures(hour * HOUR, part) for hour, part in sorted(by_step.items())],
        # Hours that an earlier release counted have no finer sums.
        five_minutes=minutes if sum(one.calls for one in minutes) >= total.calls else [],
        models=_models(whole),
        tools=_tools(whole),
        changes=changes,
        incidents=[
            one
            for one in incidents.of_service(connection, settings, service, start, now)
            if any(s.about.target or s.about.environment in chosen for s in one.signals)
        ],
        signals=sorted((s for s in current if s.about.environment in chosen), key=severity_order),
    )


def lately(
    connection: Connection, settings: Settings, services: Sequence[str], now: float
) -> dict[str, Lately]:
    """Of production, for a service that runs there."""
    hour = int(now // HOUR)
    start, today = (hour - 1) * HOUR, midnight_of(hour)
    week = range(today - _USUAL_DAYS * HOURS_A_DAY, today, HOURS_A_DAY)
    earlier = defaultdict[str, dict[str, list[Sums]]](dict)
    for key, usd, tasks in sums.task_costs(connection, services, week):
        own = earlier[key.service].setdefault(key.label(ENVIRONMENT), [])
        own.append(Sums(cost_usd=usd, priced_tasks=tasks))
    found = {}
    for service in services:
        rows = rollups.between(connection, service, start, now)
        known = {key.label(ENVIRONMENT) for _, key, _ in rows} | earlier[service].keys()
        chosen, whole = _chosen(known, "", settings.environments.is_production), Summary()
        for _, key, rollup in rows:
            if key.label(ENVIRONMENT) in chosen:
                whole.absorb(Summary.of(key, rollup))
        usual = sums.total(part for name in chosen for part in earlier[service].get(name, ()))
        found[service] = Lately(_figures(start, whole), _mean_task_cost(usual))
    return found


def _chosen(known: Collection[str], asked: str, is_production: Callable[[str], bool]) -> list[str]:
    return [asked] if asked else list(filter(is_production, known)) or list(known)


def _figures(start: float, summary: Summary) -> PeriodFigures:
    total = summary.total
    rates = {kind: judged.unit_rate() for kind, judged in sorted(summary.judged.items())}
    return PeriodFigures(
        start=start,
        calls=round(total.calls),
        failed_calls=round(total.errors),
        cost_usd=total.cost_usd,
        unpriced_calls=round(total.unpriced),
        tasks=round(total.tasks - total.invalid_tasks),
        failed_tasks=round(total.failed_tasks),
        mean_task_cost_usd=_mean_task_cost(total),
        duration_p50_s=quantile(summary.durations, 0.5),
        duration_p95_s=quantile(summary.durations, 0.95),
        ttft_p50_s=quantile(summary.ttfts, 0.5),
        ttft_p95_s=quantile(summary.ttfts, 0.95),
        judged={kind: rate for kind, rate in rates.items() if rate},
        feedback=summary.feedback,
    )


def _mean_task_cost(total: Sums) -> float | None:
    return total.cost_usd / total.priced_tasks if total.priced_tasks > 0 else None


def _five_minutes(
    connection: Connection, service: str, environments: Iterable[str], start: float, now: float
) -> list[PeriodFigures]:
    every, chats = (defaultdict[float, FiveMinutes](FiveMinutes) for _ in range(2))
    for hour, key, rollup in rollups.between(connection, service, start, now):
        if key.label(ENVIRONMENT) in environments:
            for number, part in rollup.five_minutes.items():
                at = hour * HOUR + number * FIVE_MINUTES_S
                every[at] += part
                if not key.label(OPERATION):
                    chats[at] += part
    return [
        PeriodFigures(
            start=at,
            calls=own.calls,
            failed_calls=own.errors,
            cost_usd=own.cost_nano_usd / 1e9,
            mean_duration_s=timed.duration_ms / timed.timed / 1e3 if timed.timed else None,
        )
        for at, own in sorted(every.items())
        for timed in [chats[at]]
    ]


def _models(summary: Summary) -> list[ModelFigures]:
    used = [
        ModelFigures(
            model,
            round(own.calls),
            round(own.errors),
            round(own.unpriced),
            own.usage.input,
            own.usage.cache_read,
            own.usage.output,
            own.cost_usd,
        )
        for model, own in summary.models.items()
        if own.calls
    ]
    return sorted(used, key=lambda one: (-one.cost_usd, -one.calls))


def _tools(summary: Summary) -> list[ToolFigures]:
    used = [ToolFigures(n, o.count, o.bad, o.total / o.count) for n, o in summary.tools.items()]
    return sorted(used, key=lambda one: (-one.failed_calls, -one.calls))
