"""How a suite, and each of its cases, has fared on a target."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from monitor.core.clock import HOUR
from monitor.core.format import length_of_time, quantity
from monitor.core.signal import Signal, State
from monitor.core.verdict import Outcome
from monitor.detection.specs import spec_of
from monitor.evals.base import Suite
from monitor.reports.overview import Counts, severity_order
from monitor.signals import catalogue
from monitor.store import probe_outcomes
from monitor.store.probe_outcomes import ProbeOutcome

CASES_ON_A_PAGE = 100
_MAX_RUNS = 30
_USUAL_PROBES_A_CASE = 4
_MAX_REASONS = 2
_WORST_FIRST = ("failing", "errored", "unscored", "flaky", "passing", "not run")
# Shares that say nothing of whether cases pass.
_OTHER_SHARES = (catalogue.MODEL_MIX.name, catalogue.LATENCY_TAIL.name)


class Run(Struct, frozen=True):
    id: str
    at: float
    outcome: Outcome
    confirming: bool


class Status(NamedTuple):
    """Of one case, from its latest run and that run's repeats."""

    name: str  # one of `_WORST_FIRST`
    since: float | None = None  # if it is failing, errored or unscored
    is_since_exact: bool = False  # or else it was so in the oldest run that was read


class CaseHistory(Struct, frozen=True):
    case: str
    task_class: str
    runs: list[Run]  # oldest first
    passed: int  # of the first runs, which are all that count toward a rate
    scored: int
    median_s: float | None
    reason: str  # why the latest run did not pass
    status: str
    since: float | None
    is_since_exact: bool


class SuiteSummary(Struct, frozen=True):
    grade: str  # of its signals
    last_run: float | None
    cases: dict[str, int]  # by status, worst first
    failing_since: float | None
    is_since_exact: bool
    alert: str  # what its worst signal says
    why_no_alert: str  # if there is none, though some cases did not pass

    @property
    def rank(self) -> int:
        """The worst has the lowest."""
        return [
            self.grade == "breached",
            self.grade == "blind",
            self.why_no_alert != "",
            True,
        ].index(True)


class SuiteHistory(Struct, frozen=True):
    suite: str
    target: str
    total: int
    summary: SuiteSummary
    cases: list[CaseHistory]  # one page of them, with those that fail now first


def summary_of(
    connection: Connection, suite: Suite, target: str, own: Sequence[Signal], max_probes: int
) -> SuiteSummary:
    """It reads further back than the latest round only to find when a failure began."""
    limit = _USUAL_PROBES_A_CASE * len(suite.cases)
    found = probe_outcomes.by_case(connection, suite.name, target, limit)
    statuses = (_status(found.get(case.id, [])) for case in suite.cases)
    if limit < max_probes and any(s.name in ("failing", "not run") for s in statuses):
        found = probe_outcomes.by_case(connection, suite.name, target, max_probes)
    return _summary(suite, found, own)


def history_of(
    connection: Connection, suite: Suite, target: str, own: Sequence[Signal], page: int
) -> SuiteHistory:
    found = probe_outcomes.by_case(connection, suite.name, target)
    in_order = sorted(suite.cases, key=lambda c: _WORST_FIRST.index(_status(found[c.id]).name))
    shown = in_order[(page - 1) * CASES_ON_A_PAGE : page * CASES_ON_A_PAGE]
    latest = [p.id for case in shown for p in found[case.id][:1] if p.outcome != Outcome.PASS]
    reasons = {id_: d.reason for id_, d in probe_outcomes.details(connection, latest).items()}
    cases = [_of_case(case.id, case.task_class, found[case.id], reasons) for case in shown]
    return SuiteHistory(suite.name, target, len(in_order), _summary(suite, found, own), cases)


def _of_case(
    case: str, task_class: str, newest_first: list[ProbeOutcome], reasons: dict[str, str]
) -> CaseHistory:
    shown = newest_first[:_MAX_RUNS]
    counted = [p.outcome for p in shown if not p.confirming and p.outcome != Outcome.UNSCORED]
    times = [p.total_s for p in shown if p.outcome != Outcome.ERROR and p.total_s is not None]
    return CaseHistory(
        case,
        task_class,
        [Run(p.id, p.at, Outcome(p.outcome), p.confirming) for p in reversed(shown)],
        counted.count(Outcome.PASS),
        len(counted),
        median(times) if times else None,
        reasons.get(shown[0].id, "") if shown else "",
        *_status(newest_first),
    )


def _status(newest_first: list[ProbeOutcome]) -> Status:
    if not newest_first:
        return Status("not run")
    latest = newest_first[0]
    # An answer that makes no claims is in no rate, but nothing is wrong with it.
    if latest.outcome == Outcome.PASS or latest.code == "no_claims":
        first = next((probe for probe in newest_first if not probe.confirming), latest)
        return Status("flaky" if first.outcome == Outcome.FAIL else "passing")
    name = {"fail": "failing", "error": "errored"}.get(latest.outcome, "unscored")
    since, was_repeated = latest.at, False
    for probe in newest_first:
        if probe.outcome == latest.outcome:
            since = probe.at
        # Neither an error nor one lucky repeat interrupts a failure.
        elif name != "failing" or (
            probe.outcome == Outcome.PASS and not (probe.confirming and was_repeated)
        ):
            return Status(name, since, True)
        was_repeated = probe.confirming
    return Status(name, since)


def _summary(
    suite: Suite, found: dict[str, list[ProbeOutcome]], own: Sequence[Signal]
) -> SuiteSummary:
    statuses = [_status(found.get(case.id, [])) for case in suite.cases]
    counts = Counter(status.name for status in statuses)
    oldest = min((s for s in statuses if s.name == "failing"), default=Status(""))
    worst = min((s for s in own if s.is_troubled), key=severity_order, default=None)
    return SuiteSummary(
        Counts.of(own).grade,
        max((probes[0].at for probes in found.values() if probes), default=None),
        {name: counts[name] for name in _WORST_FIRST if counts[name]},
        oldest.since,
        oldest.is_since_exact,
        _in_words(worst) if worst else "",
        "" if worst else "; ".join(_why_no_alert(suite, counts, own)),
    )


def _in_words(signal: Signal) -> str:
    if signal.state != State.BREACHED:
        return f"“{spec_of(signal.name).title}” has no result yet ({signal.note})"
    return "; ".join(filter(None, [_reading(signal), signal.note]))


def _reading(signal: Signal) -> str:
    of_class = f" in {signal.about.task_class}" * bool(signal.about.task_class)
    span_s = (signal.as_of or 0) - signal.measured_from if signal.measured_from else 0
    period = f" over {length_of_time(span_s)}" * (span_s > HOUR)
    value = quantity(signal.value, signal.unit)
    return f"“{spec_of(signal.name).title}”{of_class} is {value}{period}"


def _why_no_alert(suite: Suite, counts: Counter[str], own: Sequence[Signal]) -> Iterator[str]:
    if not (counts["failing"] or counts["errored"] or counts["unscored"]):
        return
    if not own:
        yield "its results are not analysed yet" if suite.schedule else "it has no schedule"
        return
    if counts["failing"] and suite.mode == "tracked":
        yield "the suite is only tracked, so its failures never alert"
    elif counts["failing"]:
        rates = [s for s in own if s.unit == "ratio" and s.name not in _OTHER_SHARES]
        reasons = dict.fromkeys(filter(None, (_why_not_breached(suite, s) for s in rates)))
        yield from list(reasons)[:_MAX_REASONS] or ["no signal of the suite counts these failures"]
    if counts["errored"]:
        yield "errors count toward the target's availability, which has its own alert"
    if counts["unscored"]:
        yield "unscored cases alert once they leave too little of the suite measured"


def _why_not_breached(suite: Suite, signal: Signal) -> str:
    if signal.state == State.NO_DATA:
        return f"“{spec_of(signal.name).title}” has no result yet ({signal.note})"
    if signal.value in (None, 0 if signal.higher_is_worse else 1):
        return ""
    reading, threshold = _reading(signal), quantity(signal.threshold, signal.unit)
    if signal.threshold is None:
        return f"{reading}, and has no threshold"
    if signal.is_past_threshold:
        return f"{reading}, past {threshold}, but this could still be chance"
    limit = f"alerts {'over' if signal.higher_is_worse else 'under'} {threshold}"
    is_relative = not suite.kind.is_case_by_case or any(c.over_baseline for c in suite.checks())
    if is_relative and signal.baseline is not None:
        baseline = quantity(signal.baseline, signal.unit)
        return f"only a change from the baseline of {baseline} counts: {reading}, and {limit}"
    return f"{reading}, and {limit}"
