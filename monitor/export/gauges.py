"""The gauges that are worked out from the store's tables at each reading."""

from collections.abc import Iterator
from math import inf

from msgspec.structs import replace
from sqlalchemy import Connection

from monitor.config.settings import Settings
from monitor.core.canary import VERDICTS
from monitor.core.clock import DAY
from monitor.core.metrics import MetricBatch
from monitor.core.signal import Signal, State, Subject
from monitor.export import catalogue as metrics
from monitor.store import (
    canaries,
    events,
    inbox,
    incidents,
    kv,
    maintenance,
    signals,
    sums,
    verdicts,
)
from monitor.store.ledger import budgets

_MAX_CHANGES = 200


def read(connection: Connection, settings: Settings, now: float) -> Iterator[MetricBatch]:
    unended = incidents.since(connection, now)
    yield _incidents(unended, now)
    firings = [firing for one in unended for firing in one.firings]
    echoes = {(f.name, f.about) for f in firings if f.is_echo and not f.end}
    # From the start of its return, so that its alert has no gap when it recovers.
    recurring = {
        (f.name, f.about): f
        for f in firings
        if f.is_recurring and f.start <= now < (f.resolves_at or inf)
    }
    windows = maintenance.windows(connection, settings, now)
    paused = {window.target for window in windows if window.start <= now < window.end}
    for current in signals.in_pages(connection, now):
        live = MetricBatch()
        for signal in current:
            if not _has_gone_quiet(signal, now):
                is_echo = signal.urgent and (signal.name, signal.about) in echoes
                _set_signal(live, replace(signal, urgent=False) if is_echo else signal)
            if recurring and (firing := recurring.get((signal.name, signal.about))):
                labels = {"signal": signal.name, "owner": signal.owner, **signal.about.labels}
                state = "blind" if firing.blind else "breached"
                live.set(metrics.SIGNAL_RECURRING, 1, state=state, **labels)
        _set_objectives(live, settings, [s for s in current if s.about.target not in paused])
        yield live
    yield _others(connection, settings, now)


def _incidents(unended: list[incidents.Incident], now: float) -> MetricBatch:
    live = MetricBatch()
    for one in unended:
        begun = [firing for firing in one.firings if firing.start <= now]
        severity = "page" if one.paged_at else "ticket"
        first_signals = {
            Subject(
                target=f.about.target,
                service=f.about.service,
                environment=f.about.environment,
                kind=f.about.kind,
            ): f.name
            for f in reversed(begun)
        }
        for about, signal in first_signals.items():
            labels = {"incident": str(one.id), "severity": severity, "signal": signal}
            live.set(metrics.INCIDENT_START, one.start, **labels, **about.labels)
    return live


def _has_gone_quiet(signal: Signal, now: float) -> bool:
    """Services and task classes are watched for weeks after they give up their place."""
    is_idle = signal.state == State.NO_DATA and not signal.blind
    return bool(is_idle and signal.about.service) and (signal.as_of or now) < now - DAY


def _others(connection: Connection, settings: Settings, now: float) -> MetricBatch:
    live = MetricBatch()
    _set_links(live, settings)
    _set_canaries(live, connection, settings, now)
    for budget in budgets(connection, settings, now):
        live.set(metrics.BUDGET_SPENT, budget.spent_usd, budget=budget.name)
        live.set(metrics.BUDGET_CAP, budget.cap_usd, budget=budget.name)
        live.set(metrics.BUDGET_CALLS, budget.calls, budget=budget.name)
        live.set(metrics.BUDGET_CALLS_CAP, budget.cap_calls, budget=budget.name)
        live.set(metrics.BUDGET_EXHAUSTED, budget.exhausted, budget=budget.name)
    monthly = settings.budget.services_usd_per_month
    for service, outlook in sums.outlooks(connection, monthly, now).items():
        about = {"service": service, "owner": settings.slo.of(service).owner}
        live.set(metrics.MONTH_BUDGET, monthly[service], **about)
        live.set(metrics.MONTH_SPENT, outlook.spent_usd, **about)
        live.set(metrics.MONTH_PROJECTED, outlook.projected_usd, **about)
        live.set(metrics.MONTH_AT_RISK, outlook.is_at_risk, **about)
    for event in events.between(connection, now - DAY, now)[-_MAX_CHANGES:]:
        live.set(metrics.CHANGED_AT, event.at, kind=event.kind, source=event.source, to=event.after)
    for model, at in kv.retirements(connection).items():
        live.set(metrics.MODEL_RETIRES_AT, at, model=model)
    live.set(metrics.OTLP_BACKLOG, max(now - (inbox.oldest(connection) or now), 0))
    if settings.judge:
        live.set(metrics.JUDGE_QUEUE, verdicts.waiting(connection))
        live.set(metrics.JUDGE_UP, kv.judge_trouble(connection) is None)
    return live


def _set_signal(live: MetricBatch, signal: Signal) -> None:
    is_breached = signal.state == State.BREACHED
    live.set_all(
        {
            metrics.SIGNAL_VALUE.name: signal.value,
            metrics.SIGNAL_LOWER.name: signal.lower,
            metrics.SIGNAL_UPPER.name: signal.upper,
            metrics.SIGNAL_SAMPLES.name: signal.samples,
            metrics.SIGNAL_BASELINE.name: signal.baseline,
            metrics.SIGNAL_THRESHOLD.name: signal.threshold,
            metrics.SIGNAL_BREACHED.name: is_breached,
            metrics.SIGNAL_URGENT.name: signal.urgent,
            metrics.SIGNAL_NO_DATA.name: signal.state == State.NO_DATA,
            metrics.SIGNAL_BLIND.name: signal.blind,
            metrics.SIGNAL_ONSET.name: signal.onset if is_breached else None,
        },
        signal=signal.name,
        owner=signal.owner,
        **signal.about.labels,
    )


def _set_objectives(live: MetricBatch, settings: Settings, current: list[Signal]) -> None:
    watched = [s for s in current if s.name == "availability"]
    # With no objective there is no burn alert, so nothing outside production pages.
    for signal in (s for s in watched if settings.environments.is_production(s.about.environment)):
        objectives = settings.slo.of(signal.about.source)
        for slo in ("availability", "latency", "grounding"):
            share = getattr(objectives, slo)
            live.set(
                metrics.SLO_OBJECTIVE, share, slo=slo, owner=signal.owner, **signal.about.labels
            )


def _set_canaries(
    live: MetricBatch, connection: Connection, settings: Settings, now: float
) -> None:
    for one in canaries.live(connection, now):
        labels = {"owner": settings.slo.of(one.service).owner, **one.labels}
        live.set(metrics.CANARY_LAST_CALL, one.new_last_at, **labels)
        for verdict in VERDICTS:
            live.set(metrics.CANARY_VERDICT, verdict == one.verdict, verdict=verdict, **labels)


def _set_links(live: MetricBatch, settings: Settings) -> None:
    def above(name: str) -> list[str]:
        found: list[str] = []
        while (name := settings.targets[name].upstream) and name not in found:
            found.append(name)
        return found

    for name, target in settings.targets.items():
        for upstream in above(name):
            # Targets in a circle would hold back each other's pages, and none would be sent.
            if name not in above(upstream):
                live.set(metrics.LINK, 1, upstream=upstream, target=name)
        for upstream in (name, *above(name)) if target.service else ():
            live.set(metrics.LINK, 1, upstream=upstream, service=target.service)
