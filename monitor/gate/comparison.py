"""Latency, cost and grounding in one run, against the same cases in the baseline.

One run is noisy, so a shift must pass its threshold and also stand out from how the cases differ
among themselves. Each case is compared with itself, so adding or removing cases moves nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil, log, sqrt
from statistics import fmean, median, stdev
from typing import NamedTuple

from msgspec.structs import replace

from monitor.core.signal import Signal, State, Subject
from monitor.evals.base import Suite
from monitor.evals.baseline import SuiteBaseline, numbers_of
from monitor.evals.trials import Trial
from monitor.signals.spec import SignalSpec
from monitor.stats.distributions import t_quantile

# A latency suite makes a dozen comparisons in each run, and a grounding suite one.
_FALSE_ALARMS = 0.002
_FALSE_ALARMS_IN_GROUNDING = 0.02
# Below this a rise is the machine's own jitter.
_MIN_RISE = {"seconds": 0.02, "usd": 0.0}
# How many cases must stand out for a tail to have moved. A slow call or two is everyday luck.
_MIN_IN_A_TAIL = {"seconds": 3, "usd": 2}
_SIGMAS_PER_DEVIATION = 1.4826
_TINY = 1e-9


class _Pair(NamedTuple):
    task_class: str
    now: dict[str, float]
    before: dict[str, float]  # empty if the baseline does not have the case


def compare(
    suite: Suite, about: Subject, trials: Sequence[Trial], baseline: SuiteBaseline | None
) -> list[Signal]:
    pinned = {name: case.numbers for name, case in baseline.cases.items()} if baseline else {}
    pairs = [
        _Pair(trial.case.task_class, numbers_of(suite, trial), pinned.get(trial.case.id, {}))
        for trial in trials
        if trial.is_measured
    ]
    classes = defaultdict(list)
    for pair in pairs:
        classes[pair.task_class].append(pair)

    def signals(specs: list[SignalSpec], task_class: str, own: list[_Pair]) -> list[Signal]:
        found = []
        for spec in specs:
            signal = spec.signal(about.narrowed(task_class), suite.owner, State.OK)
            signal = replace(signal, name=spec.gate_name or spec.name)
            found.append((_fall if spec.unit == "ratio" else _rise)(signal, spec, own))
        return found

    specs = [s for s in suite.kind.comparisons(suite.threshold) if pairs or s.unit == "ratio"]
    whole = [spec for spec in specs if not spec.by_class]
    found = signals(whole, "", pairs)
    # A level of the whole suite is shown for each class too, if there are several.
    split = [s for s in specs if s.by_class or (len(classes) > 1 and s.unit != "ratio")]
    if whole and whole[0] in split:
        mover = _biggest_mover(whole[0].measurement.key, list(classes.values()))
        found[0] = replace(found[0], note="; ".join(filter(None, [found[0].note, mover])))
    found += [signal for name, own in classes.items() for signal in signals(split, name, own)]
    if suite.mode == "tracked":
        return [replace(s, threshold=None, state=s.state if s.blind else State.OK) for s in found]
    return found


def _biggest_mover(key: str, classes: list[list[_Pair]]) -> str:
    """By its total, since that is what moves the bill."""
    moves = []
    for pairs in classes:
        shared = [pair for pair in pairs if key in pair.before]
        if before := sum(pair.before[key] for pair in shared):
            change = sum(pair.now[key] for pair in shared) - before
            moves.append((abs(change), change / before, pairs[0].task_class))
    _, share, name = max(moves, default=(0, 0, ""))
    return f"{name} moved most, by {share:+.0%}" if abs(share) >= 0.01 else ""


def _quantile(values: Sequence[float], share: float) -> float:
    return median(values) if share == 0.5 else sorted(values)[ceil(share * len(values) - _TINY) - 1]


def _rise(signal: Signal, spec: SignalSpec, pairs: list[_Pair]) -> Signal:
    number, limit = spec.measurement.key, spec.usual_change
    shared = [(pair.now[number], pair.before[number]) for pair in pairs if number in pair.before]
    if not shared:
        values = [pair.now[number] for pair in pairs]
        return replace(signal, value=_quantile(values, spec.quantile), samples=len(values))
    value, before = (_quantile(side, spec.quantile) for side in zip(*shared, strict=True))
    threshold = before + max(before * limit, _MIN_RISE[signal.unit])
    signal = replace(signal, value=value, samples=len(shared), baseline=before, threshold=threshold)
    if value < threshold * (1 - _TINY) or value <= before:
        return signal

    ratios = [log(max(new, _TINY) / max(old, _TINY)) for new, old in shared]
    centre = median(ratios)
    noise = _SIGMAS_PER_DEVIATION * median(abs(ratio - centre) for ratio in ratios)
    standing_out = sum(ratio > log(1 + limit) + 3 * noise - _TINY for ratio in ratios)
    tail_moved = spec.quantile > 0.5 and standing_out >= _MIN_IN_A_TAIL[signal.unit]
    rise = f"up {value / before - 1:.0%}" if before else "up from nothing"
    if tail_moved or _is_above_zero(ratios, _FALSE_ALARMS):
        return replace(signal, state=State.BREACHED, note=rise)
    return replace(signal, note=f"{rise}, which {len(shared)} cases cannot tell from noise")


def _is_above_zero(differences: Sequence[float], false_alarms: float) -> bool:
    """A one-sided paired t test."""
    if (count := len(differences)) < 2:
        return False
    margin = t_quantile(count - 1, 1 - false_alarms) * stdev(differences) / sqrt(count)
    return fmean(differences) > margin


def _fall(signal: Signal, spec: SignalSpec, pairs: list[_Pair]) -> Signal:
    """In the share of claims that are supported."""

    def supported(counts: list[dict[str, float]]) -> float | None:
        claims = sum(count["claims"] for count in counts)
        return 1 - sum(count["unsupported"] for count in counts) / claims if claims else None

    if (value := supported([pair.now for pair in pairs])) is None:
        return replace(signal, state=State.NO_DATA, blind=True, note="no claim was judged")
    signal = replace(signal, value=value, samples=round(sum(pair.now["claims"] for pair in pairs)))

    shared = [pair for pair in pairs if "claims" in pair.before]
    now, before = supported([p.now for p in shared]), supported([p.before for p in shared])
    if now is None or before is None:
        return signal
    signal = replace(signal, value=now, baseline=before, threshold=before - spec.usual_change)
    if before - now >= max(spec.usual_change - _TINY, _TINY):
        # Claims in one answer fail together, so the answer is the unit of the test.
        worse = [
            (p.now["unsupported"] - p.before["unsupported"])
            - (1 - before) * (p.now["claims"] - p.before["claims"])
            for p in shared
        ]
        fall = f"down {100 * (before - now):.1f} points"
        if _is_above_zero(worse, _FALSE_ALARMS_IN_GROUNDING):
            signal = replace(signal, state=State.BREACHED, note=fall)
        else:
            signal = replace(
                signal, note=f"{fall}, which {len(shared)} cases cannot tell from noise"
            )
    return signal
