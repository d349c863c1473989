"""A suite's pass and breach rates against their thresholds. The gate and the daemon share them.

A rate is reported from first runs alone, and its state is decided from the failures that stand.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from monitor.core.signal import Signal, State, Subject
from monitor.core.verdict import ProbeResult
from monitor.evals.base import PassRateCheck, Suite
from monitor.evals.baseline import SuiteBaseline
from monitor.evals.trials import Trial, is_measured, trials_of
from monitor.signals.spec import ALWAYS
from monitor.stats.distributions import binomial_at_least
from monitor.stats.ppi import proportion

MAX_UNMEASURED = 0.10
_ORDINARY_FLAKINESS = 0.05
# How seldom ordinary flakiness may be taken for a target that has become unreliable.
_FALSE_ALARMS = 0.001
_MIN_IN_A_LARGE_FALL = 3
_ROUNDING = 1e-9


def suite_signals(
    suite: Suite, target: str, results: Iterable[ProbeResult], baseline: SuiteBaseline | None
) -> list[Signal]:
    """`results` holds each case's latest run, with its repeats."""
    trials = trials_of(suite, results)
    return [rate_signal(check, suite, target, trials, baseline) for check in suite.checks()]


def has_fixed_limit(suite: Suite, signal_name: str) -> bool:
    """Of a suite that is decided case by case: no new baseline would end this signal's breach."""
    relative = [check.spec.name for check in suite.checks() if check.over_baseline]
    return suite.kind.is_case_by_case and signal_name not in relative


def blindness(trials: Sequence[Trial]) -> str:
    """Why too little was measured, if so. Only first runs count: a repeat hides no outage."""
    lost = [verdict for trial in trials if not is_measured(verdict := trial.verdicts[0])]
    if len(lost) <= MAX_UNMEASURED * len(trials) + _ROUNDING:
        return ""
    return _unmeasured(Counter(verdict.code for verdict in lost), len(trials))


def _unmeasured(codes: Counter[str], total: int) -> str:
    causes = ", ".join(code for code, _ in codes.most_common(3))
    return f"{codes.total()} of {total} cases errored or were unscored ({causes})"


def rate_signal(
    check: PassRateCheck,
    suite: Suite,
    target: str,
    trials: Sequence[Trial],
    baseline: SuiteBaseline | None,
) -> Signal:
    spec, size = check.spec, sum(map(check.includes, suite.cases))
    own = [trial for trial in trials if check.includes(trial.case)]
    measured = [trial for trial in own if trial.is_measured]
    total = sum(t.is_measured for t in trials) if check.across_suite and measured else len(measured)
    pinned = baseline.cases if baseline else {}
    before = [pinned[trial.case.id] for trial in measured if trial.case.id in pinned]
    if check.counts_code:
        first = standing = sum(trial.verdict.code == check.counts_code for trial in measured)
        known = sum(case.code == check.counts_code for case in before)
    else:
        first = sum(trial.failed_at_first for trial in measured)
        standing = sum(trial.failed for trial in measured)
        known = sum(case.failed for case in before)

    # A case that the baseline does not have is expected to pass.
    excused = known if check.over_baseline else 0
    limit = None if suite.mode == "tracked" else check.limit
    flakiness = sum(case.flaky for case in before) / len(before) if before else 0.0

    def is_breached(among: int) -> bool:
        if limit is None or not among:
            return False
        excess = (standing - excused) / among - limit
        if standing > excused and excess > (-_ROUNDING if check.breaches_at_limit else _ROUNDING):
            return True
        usual = max(_ORDINARY_FLAKINESS, limit, flakiness)
        is_over = (first - excused) / among > limit
        return is_over and _is_beyond_chance(first - excused, len(measured) - excused, usual)

    lost = Counter(trial.verdict.code for trial in own if not trial.is_measured)
    # No critical case may go unseen, since one breach is all it takes.
    may_lose = 0 if check.is_critical else MAX_UNMEASURED * size + _ROUNDING
    blind = blindness(trials) or (_unmeasured(lost, size) if lost.total() > may_lose else "")
    is_incomplete = bool(blind) or size - len(measured) > may_lose or not size

    # With much unmeasured, a breach must hold even if all of that would have passed.
    if is_breached((len(suite.cases) if check.across_suite else size) if is_incomplete else total):
        state, note = State.BREACHED, _failures(first, standing, known, len(measured), True)
    elif not size:
        state, note, blind = State.NO_DATA, "the suite has no such cases", ""
    elif is_incomplete:
        state, note = State.NO_DATA, blind or f"{len(measured)} of {size} cases have run"
    elif check.counts_code:
        labels = Counter(trial.verdict.code for trial in measured)
        state, note = State.OK, ", ".join(f"{n} {label}" for label, n in sorted(labels.items()))
    else:
        state, note = State.OK, _failures(first, standing, known, len(measured), False)
    if check.over_baseline and not baseline and state == State.BREACHED:
        note += "; no baseline is pinned, so every case must pass"

    def shown(failing: float) -> float:
        return round(failing if spec.higher_is_worse else 1 - failing, 9)

    rate = proportion(first, total)
    lower, upper = sorted((shown(rate.lower), shown(rate.upper)))
    fall = standing - known if before else 0
    fell_far = spec.page_at and fall >= max(_MIN_IN_A_LARGE_FALL, spec.page_at * total)
    pages = spec.page_at == ALWAYS or bool(fell_far)
    about = Subject(suite.name, target)
    return Signal(
        name=spec.gate_name or spec.name,
        about=about.narrowed(check.task_class),
        owner=suite.owner,
        state=state,
        higher_is_worse=spec.higher_is_worse,
        value=shown(rate.value) if total else None,
        lower=lower if total else None,
        upper=upper if total else None,
        samples=total,
        baseline=shown(known / total) if before else None,
        threshold=None if limit is None else shown(min(limit + excused / max(total, 1), 1)),
        as_of=max((trial.runs[-1][-1].at for trial in own), default=None),
        urgent=pages and state == State.BREACHED,
        blind=bool(blind) and state == State.NO_DATA,
        note=note,
    )


def _is_beyond_chance(failures: int, runs: int, chance: float) -> bool:
    """Repeats excuse each flaky case, but not a target on which many cases have turned flaky."""
    return failures > 0 and binomial_at_least(failures, runs, chance) < _FALSE_ALARMS


def _failures(first: int, standing: int, known: int, measured: int, is_breach: bool) -> str:
    parts = [f"{standing} of {measured} cases fail"] * bool(standing)
    parts += [f"{known} failed in the baseline"] * bool(known)
    if flaky := first - standing:
        too_many = ", too many to be chance" * (is_breach and standing <= known)
        parts.append(f"{flaky} flaky (failed, then passed on repeats){too_many}")
    return "; ".join(parts)
