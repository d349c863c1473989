"""From two arms' hourly sums to a verdict. Nothing here reads the store."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from math import ceil, expm1, isfinite
from typing import NamedTuple

import numpy as np

from monitor.canary import measures, strata, wording
from monitor.canary.measures import FAILED_CALLS, FAILED_TASKS, Measure
from monitor.canary.strata import Hour, JudgedHour
from monitor.config.canary import Tolerances
from monitor.core.canary import (
    MODEL,
    NEW,
    OLD,
    Arms,
    CanaryVerdict,
    Comparison,
    Finding,
    Unmeasured,
)
from monitor.core.clock import HOUR
from monitor.core.rollup import OPERATION, without_snapshot
from monitor.stats.two_arms import Array, Difference, Interval

MIN_CALLS = 100  # for `safe`, however much is tolerated
# A measure that is seen in fewer tasks than this could keep a rollout waiting for days.
MIN_SHARE_OF_TASKS = 0.05
_MAX_UNPRICED = 0.05
_CORRELATION_IN_A_TASK = 0.5
_TIMES = np.geomspace(1.05, 10_000, 80)
_BY_MODEL = "it is counted by task, and a task belongs to no one model"


@dataclass
class Evidence:
    rows: Sequence[Hour]
    judged: Sequence[JudgedHour] = ()
    calls_in_a_task: float = 1.0
    rubrics: Sequence[str] = ()
    not_judged: str = "there is no judge"  # why the judge is not asked at all
    judge_trouble: str = ""  # why it is not answering
    _histograms: dict[str, tuple[Array, Array]] = field(default_factory=dict)

    def histograms(self, name: str) -> tuple[Array, Array]:
        if name not in self._histograms:
            self._histograms[name] = strata.histograms(name, self.rows)
        return self._histograms[name]


class _Reading(NamedTuple):
    measure: Measure
    difference: Difference
    finding: Finding


def decide(
    arms: Arms,
    evidence: Evidence,
    tolerances: Tolerances,
    now: float,
    proven: Collection[tuple[str, float]] = (),
) -> Comparison:
    """`proven` has the measures that an earlier look found worse, each with its tolerance then."""
    calls = strata.of_shares(FAILED_CALLS, evidence.rows, 1)
    has_tasks = arms.label != MODEL and any(r.rollup.counts.get("tasks") for r in evidence.rows)
    readings, unmeasured, spend_rise = [], [], None
    for measure in measures.measures(evidence.rubrics, has_tasks):
        if not (reason := _why_not(measure, arms, evidence, tolerances)):
            is_proven = (measure.name, measure.tolerance(tolerances)) in proven
            reading = _read(measure, arms, evidence, tolerances, is_proven)
            is_needed = measure.method == "judged" or (measure is FAILED_TASKS and has_tasks)
            enough = MIN_SHARE_OF_TASKS * calls.information / evidence.calls_in_a_task
            is_rare = reading.difference.information < enough and not is_needed
            if reading.finding.verdict != "unknown" or not is_rare:
                readings.append(reading)
                continue
            if measure.unit == "usd":
                spend_rise = _rise_without_task_costs(evidence.rows, has_tasks)
                reason = "" if spend_rise is None else wording.no_task_costs(arms, spend_rise)
        unmeasured.append(Unmeasured(measure.name, measure.title, reason or measure.absent))

    found, new_calls = {r.finding.verdict for r in readings}, round(float(calls.new_count))
    verdict: CanaryVerdict = "worse" if "worse" in found else "unknown"
    is_otherwise_safe = found == {"safe"} and new_calls >= MIN_CALLS
    # It has no interval, so it proves nothing, but `safe` would be wrong beside it.
    looks_dearer = (spend_rise or 0) > tolerances.cost
    if is_otherwise_safe and not looks_dearer:
        verdict = "safe"
    is_waiting = verdict == "unknown" and not is_otherwise_safe
    more_calls = _more_calls(readings, tolerances, new_calls) if is_waiting else None
    old_rows, new_rows = ([r for r in evidence.rows if r.arm == arm] for arm in (OLD, NEW))
    findings = [reading.finding for reading in readings] if new_calls else []
    waiting = [r.finding for r in readings if r.measure.method == "judged"]
    if not new_calls:
        summary = wording.nothing_to_compare(arms, bool(old_rows), bool(new_rows))
    elif is_otherwise_safe and looks_dearer:
        summary = wording.looks_dearer(arms, spend_rise or 0)
    else:
        trouble = evidence.judge_trouble
        summary = wording.summary(arms, verdict, findings, more_calls, waiting, trouble)
    return Comparison(
        *(getattr(arms, name) for name in Arms.__struct_fields__),
        verdict=verdict,
        summary=summary,
        old_calls=round(float(calls.old_count)),
        new_calls=new_calls,
        more_calls=more_calls,
        findings=findings,
        not_measured=[*unmeasured, *_left_out(arms, evidence.rows)] if new_calls else [],
        since=min((row.hour * HOUR for row in new_rows), default=None),
        old_last_at=max((row.rollup.last_at for row in old_rows), default=None),
        new_last_at=max((row.rollup.last_at for row in new_rows), default=None),
        as_of=now,
    )


def _rise_without_task_costs(rows: Sequence[Hour], has_tasks: bool) -> float | None:
    """In an arm's own spend a task, or else a call, where tasks begin outside the arms."""
    spends, has_task_costs = [], True
    for arm in (OLD, NEW):
        own = [row.rollup for row in rows if row.arm == arm]
        count = sum(r.counts.get("tasks", 0) if has_tasks else r.answered for r in own)
        costed = sum(sum(r.sketches.get(measures.COST.source, {}).values()) for r in own)
        has_task_costs &= costed >= MIN_SHARE_OF_TASKS * count
        spends.append(sum(r.cost_usd for r in own) / count if count > 0 else 0.0)
    return None if has_task_costs or min(spends) <= 0 else spends[NEW] / spends[OLD] - 1


def _why_not(measure: Measure, arms: Arms, evidence: Evidence, tolerances: Tolerances) -> str:
    if measure.is_share and measure.tolerance(tolerances) >= 1:
        return "any harm is tolerated"
    if arms.label == MODEL:
        if measure.needs_tasks:
            return _BY_MODEL
        if measure is FAILED_CALLS and without_snapshot(arms.old) == without_snapshot(arms.new):
            return "a failed call does not name its snapshot"
    for arm, value in enumerate((arms.old, arms.new)):
        if measure.unit == "usd":
            own = [row.rollup for row in evidence.rows if row.arm == arm]
            unpriced = sum(rollup.counts.get("unpriced", 0) for rollup in own)
            if unpriced > _MAX_UNPRICED * sum(rollup.answered for rollup in own):
                return f"{unpriced:,} calls of {value} have no price"
    if measure.method != "judged" or evidence.not_judged:
        return evidence.not_judged * (measure.method == "judged")
    if all(row.key.label(OPERATION) for row in evidence.rows if row.key.model):
        return "only chats are judged"
    counts = [Counter[str](), Counter[str]()]
    for row in evidence.judged:
        if row.kind == measure.source:
            counts[row.arm].update(row.sums.counts)
    # A judge that is down or out of money leaves the question open. So does an arm that has lost
    # what the other is judged on.
    if evidence.judge_trouble or any(own["screened"] for own in counts):
        return ""
    return measure.absent if any(counts) else ""


def _read(
    measure: Measure, arms: Arms, evidence: Evidence, tolerances: Tolerances, is_proven: bool
) -> _Reading:
    dispersion, levels = 1.0, None
    if measure.is_of_calls and evidence.calls_in_a_task > 1:
        dispersion += _CORRELATION_IN_A_TASK * (evidence.calls_in_a_task - 1)
        dispersion = max(dispersion, measures.MIN_RUN_OF_FAILURES * measure.is_share)
    match measure.method:
        case "share":
            difference = strata.of_shares(measure, evidence.rows, dispersion)
        case "equal work":
            difference = strata.of_equal_work(evidence.rows, arms.label == MODEL, dispersion)
        case "typical":
            difference = strata.of_typical(evidence.histograms(measure.source)[0], dispersion)
            levels = strata.medians(*evidence.histograms(measure.source))
        case "mean":
            difference = strata.of_means(*evidence.histograms(measure.source), dispersion)
        case "judged":
            difference = strata.of_verdicts(
                [r for r in evidence.judged if r.kind == measure.source]
            )

    def shown(value: Array) -> float | None:
        if not (difference.information > 0 and isfinite(value)) or value > 100:
            return None
        return float(value) if measure.is_share else expm1(value)

    interval = difference.interval(measure.confidence)
    verdict: CanaryVerdict = "unknown"
    if measure.is_safe(interval, tolerances):
        verdict = "safe"
    elif is_proven or measure.is_worse(interval, tolerances):
        verdict = "worse"
    both = (levels or difference.levels()) if difference.information > 0 else None
    finding = Finding(
        measure.name,
        measure.title,
        measure.is_share,
        verdict,
        measure.tolerance(tolerances),
        difference=shown(interval.value),
        lower=shown(interval.lower),
        upper=shown(interval.upper),
        old=float(both[OLD]) if both else None,
        new=float(both[NEW]) if both else None,
        unit=measure.unit,
        old_samples=round(float(difference.old_count)),
        new_samples=round(float(difference.new_count)),
        was_proven_earlier=verdict == "worse" and not measure.is_worse(interval, tolerances),
    )
    return _Reading(measure, difference, finding)


def _more_calls(readings: Sequence[_Reading], tolerances: Tolerances, calls: int) -> int | None:
    """Until one measure is worse or all are safe, if the differences seen so far are real."""
    all_safe, any_worse = _TIMES * calls >= MIN_CALLS, np.zeros(len(_TIMES), bool)
    for measure, difference, finding in readings:
        if finding.verdict == "safe":
            continue
        later = difference.interval(measure.confidence, _TIMES)
        # What is within a standard error or two of nothing is taken to be chance.
        widths = np.minimum(later.upper - later.value, later.value - later.lower)
        error = (widths * np.sqrt(_TIMES)).min() / 3.5
        seen = float(later.value[0])
        chance = seen if abs(seen) <= 1.5 * error else (1.5 * error) ** 2 / seen
        expected = Interval(*(end - chance for end in later))
        all_safe &= measure.is_safe(expected, tolerances)
        any_worse |= measure.is_worse(expected, tolerances)
    decided = _TIMES[all_safe | any_worse]
    return int(float(f"{ceil(calls * (decided[0] - 1)):.2g}")) if len(decided) and calls else None


def _left_out(arms: Arms, rows: Sequence[Hour]) -> list[Unmeasured]:
    """The new arm's kinds of task that the old one never served beside it."""
    served = {strata.stratum_of(row) for row in rows if row.arm == OLD}
    hours, calls, compared = {hour for hour, *_ in served}, Counter[str](), set()
    for row in rows:
        if row.arm == NEW and row.hour in hours:
            where = strata.stratum_of(row)
            name = " ".join(filter(None, where[1:])) or "no class"
            calls[name] += row.rollup.counts.get("calls", 0)
            compared |= {name} if where in served else set()
    return [
        Unmeasured("task_class", f"{count:,} calls of {name}", f"{arms.old} served none like them")
        for name, count in sorted(calls.items())
        if count and name not in compared
    ]
