"""The cases that evalmon's own set-up kept from being measured. They need not wait for a slot."""

from sqlalchemy import Connection

from monitor.core.call import ErrorClass
from monitor.core.clock import DAY, day_of
from monitor.evals.base import Suite
from monitor.evals.cases import Case
from monitor.load import Config
from monitor.store import probe_outcomes, slots

# Verdicts' codes.
NO_ACCESS = (ErrorClass.MONITOR, ErrorClass.AUTH)
_NO_JUDGE = ("no_judge", "judge_monitor", "judge_auth")
SET_UP_CODES = NO_ACCESS + _NO_JUDGE
_MAX_PROBES_A_CASE = 10  # in one round, with its turns and repeats


def cases_to_retry(
    connection: Connection, config: Config, suite: Suite, target: str, before: float
) -> list[Case]:
    """Those whose latest run ended so, before this time."""
    # Where a monitor chooses the cases, an old one may never be run again.
    limit = 1 if suite.kind.monitor_type else _MAX_PROBES_A_CASE * len(suite.cases)
    found = probe_outcomes.by_case(connection, suite.name, target, limit)
    judge = config.settings.judge
    codes = SET_UP_CODES if judge and not judge.missing_variables() else NO_ACCESS
    lost = {c: last for c, (last, *_) in found.items() if last.code in codes and last.at < before}
    free = {c for c, last in lost.items() if last.total_s is None or last.code == ErrorClass.AUTH}
    # The others are paid for again, which a crash loop may do only once a day.
    may_pay = len(free) < len(lost) and slots.claim(
        connection, suite.name, target, "retry", (day_of(before) + 1) * DAY
    )
    return [case for case in suite.cases if case.id in (lost if may_pay else free)]
