"""A service's latency at equal work: each model's calls against its earlier calls of their size."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import erf, sqrt
from statistics import NormalDist

from msgspec import Struct, field
from msgspec.structs import replace

from monitor.core.clock import HOUR
from monitor.core.rollup import Rollup, SeriesKey, class_of, without_snapshot
from monitor.core.signal import Signal, State, Subject
from monitor.core.work import TOTAL, UNCOUNTED, UNITS_PER_LOG, TimesBySize, merge_times
from monitor.detection.detector_set import Cells, DetectorSet, Handover, only_shown, without_data
from monitor.signals.spec import SignalSpec
from monitor.stats import detector_params as params
from monitor.stats.change_detector import ChangeDetector
from monitor.stats.cusum import Cusum
from monitor.stats.moments import Moments, Quantity, StratifiedMoments

NO_COUNTS = "its spans have no token counts, so longer requests look like slowness"
_WORKLOAD = "it is up only because calls are larger, or go to slower models"
_BETWEEN = "\n"  # a task class and a model, neither of which can hold it

_Times = dict[tuple[str, str, str], TimesBySize]  # by kind of time, task class and model
# Normal distributions of logarithms, each as its calls, its mean, and its width for `erf`.
_Mixture = list[tuple[float, float, float]]
_NORMAL = NormalDist()


class LatencyMonitor(Struct, array_like=True):
    """The plain quantiles give a signal its value. These detectors give it its state."""

    detectors: DetectorSet = field(default_factory=DetectorSet)
    handover: Handover = field(default_factory=Handover)
    uncounted: dict[str, bool] = {}  # by detector: most of its latest calls had no token counts

    def advance(
        self,
        specs: Sequence[SignalSpec],
        quantities: Mapping[str, Quantity],
        rollups: Sequence[tuple[int, SeriesKey, Rollup]],
        plain_cells: Mapping[int, Cells],
        plain: DetectorSet,
        open_from: int,
        now: float,
    ) -> None:
        hours = _by_hour(rollups)
        if not (hours or self.detectors.by_key):
            return
        self.handover.begin(plain, now)
        cells = {h: self._cells(specs, times, plain_cells[h]) for h, times in hours.items()}
        known = {
            spec.name: quantities[spec.name]._replace(is_sparse=spec.quantile == 0.5)
            for spec in specs
        }
        self.detectors.advance(known, cells, open_from, now)
        self.uncounted = {k: v for k, v in self.uncounted.items() if k in self.detectors.by_key}
        latest = max((d.latest_hour for d in self.detectors.by_key.values()), default=0)
        for detector in self.detectors.by_key.values():
            # A model that is no longer called, perhaps because it was slow, could never recover.
            if (
                detector.is_breached
                and (latest - detector.latest_hour) * HOUR > params.STALE_AFTER_S
            ):
                detector.rolling = detector.drift = Cusum()
                detector.held_back, detector.is_urgent = [], False

    def decided(
        self,
        spec: SignalSpec,
        quantity: Quantity,
        shown: Signal,
        plain: ChangeDetector,
    ) -> Signal:
        """`shown` is of the plain quantile, and `plain` is its detector."""
        models = self._models(spec, shown.about.task_class)
        if not models:  # its rollups are from before sizes were kept
            is_bare = not self.detectors.by_key or self.handover.is_under_way(plain)
            return shown if is_bare else only_shown(shown, _WORKLOAD)
        if self.handover.is_under_way(plain) and (
            plain.is_breached or not any(d.is_breached for d in models.values())
        ):
            return shown
        signal = self._of_models(spec, quantity, models, shown.about, shown.owner, plain)
        signal = replace(signal, as_of=shown.as_of)
        latest = max(detector.latest_hour for detector in models.values())
        if (plain.latest_hour - latest) * HOUR > params.STALE_AFTER_S:
            return without_data(signal, "too few calls of a known size lately")
        if signal.state == State.OK and plain.is_breached and not signal.note:
            return replace(signal, note=_WORKLOAD)
        return signal

    def alone(
        self, spec: SignalSpec, quantity: Quantity, about: Subject, owner: str, now: float
    ) -> list[Signal]:
        """For a time that has no plain quantile."""
        models = self._models(spec, "")
        if not models:
            return []
        signal = self._of_models(spec, quantity, models, about, owner, None)
        as_of = (max(detector.latest_hour for detector in models.values()) + 1) * HOUR
        signal = replace(signal, as_of=min(as_of, now))
        is_stale = now - as_of > params.STALE_AFTER_S
        return [without_data(signal, "too few streams lately") if is_stale else signal]

    def accept(self, spec: SignalSpec, quantity: Quantity, task_class: str) -> bool:
        models = self._models(spec, task_class)
        tail = self.detectors.by_key.get(_key(f"{spec.name}_p95", task_class, ""))
        for detector in models.values():
            if detector.is_breached:
                detector.leave_out_alarms_hour()
                detector.accept(quantity._replace(is_sparse=spec.quantile == 0.5))
                if tail:  # it is measured against the levels that have just moved
                    tail.mixed_hour = max(tail.mixed_hour, detector.mixed_hour)
                    tail.accept(quantity)
                    tail.baseline.forget_levels()
        return bool(models)

    def _models(self, spec: SignalSpec, task_class: str) -> dict[str, ChangeDetector]:
        start = _key(spec.name, task_class, "")
        return {
            key.removeprefix(start): detector
            for key, detector in self.detectors.by_key.items()
            if key.startswith(start) and (detector.open or detector.recent)
        }

    def _of_models(
        self,
        spec: SignalSpec,
        quantity: Quantity,
        models: Mapping[str, ChangeDetector],
        about: Subject,
        owner: str,
        plain: ChangeDetector | None,
    ) -> Signal:
        latest = max(detector.latest_hour for detector in models.values())
        calls = {model: d.calls_since(latest - 1) for model, d in models.items()}
        signals = {
            model: signal
            for model, d in models.items()
            if (calls[model] or d.is_breached) and (signal := d.signal(quantity, about, owner))
        }
        breached = [model for model, s in signals.items() if s.state == State.BREACHED]
        tested = [model for model, s in signals.items() if s.baseline is not None]
        model = max(breached or tested or signals, key=lambda m: (signals[m].urgent, calls[m]))
        signal, notes = signals[model], [signals[model].note]

        # One with fewer calls may be as slow, and only take longer to prove it.
        others = (signals[m] for m in tested if m not in breached)
        is_of_some = bool(breached) and any((s.value or 0) < (s.threshold or 0) for s in others)
        figures = plain and plain.figures_since(quantity, signal.measured_from)
        if is_of_some:
            notes.insert(0, f"{', '.join(breached)} {'are' if breached[1:] else 'is'} slower")
        elif figures and signal.value:
            # What the same calls would usually take, beside what they did take.
            scale = figures["value"] / signal.value
            baseline, threshold = (v and v * scale for v in (signal.baseline, signal.threshold))
            signal = replace(signal, baseline=baseline, threshold=threshold, **figures)
        if tested and (new := [m for m in signals if m not in tested]):
            notes.append(f"{', '.join(new)} cannot be compared yet")
        is_uncounted = self.uncounted.get(_key(spec.name, about.task_class, model), False)
        urgent_calls = sum(calls[m] for m in breached if signals[m].urgent)
        is_urgent = (
            signal.urgent
            and (plain is None or not (is_uncounted and spec.work == TOTAL))
            and (
                models[model].has_paged
                or urgent_calls >= params.MIN_SHARE_TO_PAGE * sum(calls.values())
            )
        )
        models[model].has_paged = is_urgent
        return replace(
            signal,
            onset=min((signals[m].onset or 0.0 for m in breached), default=None),
            urgent=is_urgent,
            model=model if is_of_some else "",
            note="; ".join(filter(None, [*notes, NO_COUNTS * is_uncounted])),
        )

    def _cells(self, specs: Sequence[SignalSpec], times: _Times, plain: Cells) -> Cells:
        cells: Cells = {}
        medians = {spec.work: spec for spec in specs if spec.quantile == 0.5}
        mixtures = defaultdict[tuple[str, str], list[str]](list)
        for (kind, task_class, model), sizes in times.items():
            if spec := medians.get(kind):
                key = _key(spec.name, task_class if spec.by_class else "", model)
                within = "" if spec.by_class else task_class
                cells.setdefault(key, {}).update(_moments(sizes, within))
                mixtures[kind, task_class].append(key)
                if UNCOUNTED in sizes or key in self.uncounted:
                    calls = sum(count for count, _, _ in sizes.values())
                    self.uncounted[key] = 2 * sizes.get(UNCOUNTED, (0,))[0] > calls
        for spec in specs:
            for (kind, task_class), keys in mixtures.items():
                if spec.quantile == 0.5 or kind != spec.work:
                    continue
                seen = plain.get(f"{spec.name}/{task_class}".rstrip("/"), {}).get("")
                if seen and (parts := self._usual_times(keys, cells)):
                    key = _key(spec.name, task_class, "")
                    cells[key] = {"": self._against_usual(key, seen, parts, spec.quantile)}
                    if any(of_model in self.uncounted for of_model in keys):
                        self.uncounted[key] = any(self.uncounted.get(k) for k in keys)
        return cells

    def _against_usual(self, key: str, seen: Moments, parts: _Mixture, share: float) -> Moments:
        """A real quantile, less the one that these calls would usually have."""
        usual, mean = _quantile_of_mixture(parts, share), seen.total / seen.count
        detector = self.detectors.by_key.get(key)
        level = detector.baseline.level_of("") if detector else None
        if level is not None and (excess := mean - usual - level) > 0:
            # Where nearly a twentieth of the calls are large, a few outliers carry the p95 across
            # the gap. Calls that were all of one size would have no such gap.
            higher, sigma = share + params.TAIL_UNSURE_SHARE, max(parts)[2] / sqrt(2)
            step = _quantile_of_mixture(parts, higher) - usual
            gap = step - sigma * (_NORMAL.inv_cdf(higher) - _NORMAL.inv_cdf(share))
            usual += min(max(gap, 0.0), excess)
        return seen.less(usual)

    def _usual_times(self, keys: Sequence[str], cells: Cells) -> _Mixture:
        """Of these calls, if most are of a known size. The others count as they are."""
        parts, known = [], 0.0
        for key in keys:
            detector = self.detectors.by_key.get(key)
            spread = detector.baseline.spread.mean() if detector else 0.0
            width = sqrt(2 * max(spread, params.MIN_SPREAD))
            for size, sums in cells[key].items():
                level = detector.baseline.sure_level_of(size) if detector and spread else None
                known += 0 if level is None else sums.count
                parts.append(
                    (sums.count, sums.total / sums.count if level is None else level, width)
                )
        return parts if 2 * known > sum(count for count, _, _ in parts) else []


def _quantile_of_mixture(parts: _Mixture, share: float) -> float:
    rank = share * sum(count for count, _, _ in parts)
    low = min(mean for _, mean, _ in parts)
    high = max(mean + 2 * width for _, mean, width in parts)
    while high - low > 0.005:
        middle = (low + high) / 2
        under = sum([count * (1 + erf((middle - mean) / width)) for count, mean, width in parts])
        low, high = (middle, high) if under < 2 * rank else (low, middle)
    return (low + high) / 2


def _key(name: str, task_class: str, model: str) -> str:
    return f"{name}/{task_class}{_BETWEEN}{model}"


def _by_hour(rollups: Sequence[tuple[int, SeriesKey, Rollup]]) -> dict[int, _Times]:
    hours = defaultdict[int, _Times](dict)
    for hour, key, rollup in rollups:
        for kind, sizes in rollup.work.items():
            where = kind, class_of(dict(key.labels)), without_snapshot(key.model)
            merge_times(hours[hour].setdefault(where, {}), sizes)
    return hours


def _moments(sizes: TimesBySize, prefix: str) -> StratifiedMoments:
    return {
        f"{prefix} {size}" if prefix else str(size): Moments(
            count, total / UNITS_PER_LOG, squares / UNITS_PER_LOG**2
        )
        for size, (count, total, squares) in sizes.items()
    }
