"""How everything stands now."""

from collections.abc import Collection

from msgspec import Struct
from sqlalchemy import Connection

from monitor.core.canary import Comparison
from monitor.core.clock import DAY
from monitor.core.signal import Signal
from monitor.load import Config
from monitor.reports import incidents, suite_lint, traffic_advice
from monitor.store import canaries, kv, reviews, signals
from monitor.store.ledger import BudgetUse, budgets

_RETIREMENT_NOTICE_S = 60 * DAY


class Status(Struct, frozen=True):
    at: float
    analysed_at: float | None
    incidents: list[incidents.IncidentReport]  # that are open
    signals: list[Signal]
    canaries: list[Comparison]  # that are serving
    budgets: list[BudgetUse]
    judge_trouble: kv.JudgeTrouble | None
    reviews_waiting: int
    advice: list[str]


def status_of(connection: Connection, config: Config, now: float) -> Status:
    return status_with(connection, config, signals.current(connection, now), None, now)


def status_with(
    connection: Connection,
    config: Config,
    current: list[Signal],
    advised: Collection[str] | None,
    now: float,
) -> Status:
    """`advised` limits the advice on spans to these services."""
    return Status(
        at=now,
        analysed_at=signals.analysed_at(connection),
        incidents=incidents.since(connection, now, now),
        signals=current,
        canaries=canaries.live(connection, now),
        budgets=budgets(connection, config.settings, now),
        judge_trouble=kv.judge_trouble(connection) if config.settings.judge else None,
        reviews_waiting=len(reviews.waiting(connection)),
        advice=[
            *traffic_advice.advice(connection, now, advised),
            *_about_retirements(connection, now),
            *suite_lint.advice(connection, config, now),
        ],
    )


def _about_retirements(connection: Connection, now: float) -> list[str]:
    return [
        f"{model} retires in {max(at - now, 0) / DAY:.0f} days"
        for model, at in kv.retirements(connection).items()
        if at - now < _RETIREMENT_NOTICE_S
    ]
