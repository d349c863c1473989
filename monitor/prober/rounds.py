"""Which cases a round takes."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from monitor.config.schedule import Schedule
from monitor.evals.base import KindMonitor, Suite
from monitor.evals.cases import Case

if TYPE_CHECKING:  # `check` comes here, and has no time to import the store
    from monitor.store.adhoc_runs import AdHocRun


def starts_at_once(suite: Suite, schedule: Schedule) -> bool:
    """A new suite starts with a subset, and its full round waits for the night."""
    return schedule == suite.schedule


def cases_of_round(
    suite: Suite, schedule: Schedule, slot_end: float, monitor: KindMonitor | None = None
) -> Sequence[Case]:
    if new_monitor := suite.kind.monitor_type:
        return (monitor or new_monitor()).cases_of_round(suite)
    if not (suite.runs_in_subsets and schedule == suite.schedule):
        return suite.cases
    order = _interleaved(suite)
    first = round(slot_end / schedule.period_s) * suite.per_round
    return [order[(first + step) % len(order)] for step in range(suite.per_round)]


def cases_of_adhoc_run(
    suite: Suite, adhoc_run: "AdHocRun", now: float, monitor: KindMonitor | None = None
) -> Sequence[Case]:
    if new_monitor := suite.kind.monitor_type:
        return (monitor or new_monitor()).cases_of_round(suite)
    if adhoc_run.reason != "confirm" or suite.kind.is_case_by_case:
        return suite.cases
    fitting = [
        case for case in _interleaved(suite) if adhoc_run.task_class in ("", case.task_class)
    ]
    count = 1 if suite.heartbeat else min(suite.per_round, 2 * len(fitting))
    return [fitting[(int(now) + step) % len(fitting)] for step in range(count if fitting else 0)]


@lru_cache(maxsize=256)
def _interleaved(suite: Suite) -> list[Case]:
    """Spreads each task class evenly, so that every subset has the suite's own mix."""
    by_class = defaultdict(list)
    for case in suite.cases:
        by_class[case.task_class].append(case)
    places = {
        case.id: (index + 0.5) / len(cases)
        for cases in by_class.values()
        for index, case in enumerate(cases)
    }
    return sorted(suite.cases, key=lambda case: places[case.id])


def cases_per_round(suite: Suite, schedule: Schedule) -> int:
    return len(cases_of_round(suite, schedule, 0))
