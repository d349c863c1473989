"""Alerts on error budgets. They count raw events, so they do not rest on the daemon's tests."""

from dashboards import indicators
from dashboards.alert import SUBJECT, Alert, Group
from dashboards.promql import labels, own_service, select
from monitor.export import catalogue as metrics
from monitor.stats import burn
from monitor.stats.burn import Burn

# For each SLO: its alert, the signal that has its evidence, its dashboard, and what is bad.
SLOS = {
    "availability": ("LlmAvailabilityBudgetBurn", "availability", "overview", "calls failed"),
    "latency": ("LlmLatencyBudgetBurn", "latency_budget", "latency", "calls were too slow"),
    "grounding": ("LlmQualityBudgetBurn", "grounding_slo", "quality", "claims were unsupported"),
}


def groups() -> list[Group]:
    return [Group(f"evalmon-{slo}-budget", "1m", _alerts(slo), _records(slo)) for slo in burn.BURNS]


def duration(minutes: int) -> str:
    size, unit = next(
        u for u in ((burn.DAY, "d"), (burn.HOUR, "h"), (1, "m")) if not minutes % u[0]
    )
    return f"{minutes // size}{unit}"


def _count(slo: str, what: str, minutes: int) -> str:
    return f"evalmon:{slo}_{what}:increase{duration(minutes)}"


def _allowed(slo: str) -> str:
    return f"evalmon:{slo}_allowed:ratio"


def _records(slo: str) -> dict[str, str]:
    records = {_allowed(slo): indicators.allowed(slo)}
    spans = {span for one in burn.BURNS[slo] for span in (one.long, one.short)}
    for minutes in sorted({burn.BURST, *spans}):
        window = indicators.Window(duration(minutes), without_late=True)
        counts = indicators.COUNTS[slo](window)
        records[_count(slo, "bad", minutes)] = counts.bad
        if minutes in spans:
            records[_count(slo, "events", minutes)] = counts.events
    return records


def _burning(slo: str, one: Burn) -> str:
    def too_bad(minutes: int) -> str:
        share = f"{_count(slo, 'bad', minutes)} / {_count(slo, 'events', minutes)}"
        limit = f"{one.factor:g} * {_allowed(slo)}"
        return f"{share}\n    > on ({indicators.SUBJECT}) group_left (owner) {limit}"

    # Adding up the stretches, rather than taking the long count, makes one burst cancel exactly.
    stretches = f"{_count(slo, 'bad', burn.BURST)}[{duration(one.long)}:1m]"
    but_worst = f"sum_over_time({stretches}) / {burn.BURST}\n    - max_over_time({stretches})"
    enough = f"ignoring (owner) {but_worst} >= {one.fewest_bad}"
    return f"(\n  {too_bad(one.long)}\n  and {too_bad(one.short)}\n  and {enough}\n)"


def _alerts(slo: str) -> list[Alert]:
    name, signal, dashboard, what = SLOS[slo]
    page, ticket = (
        " or ".join(_burning(slo, one) for one in burn.BURNS[slo] if one.severity == severity)
        for severity in ("page", "ticket")
    )
    # A burn outlasts its cause. Were it only inhibited, it would page when the outage ended.
    signals = select(metrics.SIGNAL_URGENT, f'signal=~"{slo}|{signal}"')
    urgent = f"max_over_time({signals}[{duration(burn.ALREADY_PAGED)}])"
    same = labels("suite", "target", "task_class", *indicators.SERVICE)
    page = f"({page})\nunless on ({same}) {own_service(f'max by ({same}) ({urgent})')} == 1"
    return [
        Alert(
            name,
            severity,
            expr,
            f"The {slo} error budget is being spent {pace}.",
            f"For {SUBJECT}, {{{{ humanizePercentage $value }}}} of {what} in the past {spans}.",
            dashboard,
            signals=f'signal="{signal}"',
            signal=signal,
            owners=_allowed(slo),
            keep_firing=duration(burn.KEEP_FIRING[severity]),
        )
        for severity, expr, pace, spans in (
            ("page", page, "fast", "few hours or less"),
            ("ticket", ticket, "faster than it lasts", "one to three days"),
        )
    ]
