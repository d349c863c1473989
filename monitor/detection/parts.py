"""A signal of each of a service's models, tools or names of feedback."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from monitor.core.clock import HOUR
from monitor.core.rollup import Rollup, SeriesKey
from monitor.core.signal import Signal, State, Subject
from monitor.detection.detector_set import Cells, DetectorSet, limit_signal
from monitor.signals.spec import SignalSpec
from monitor.stats import detector_params as params
from monitor.stats.cusum import BernoulliCusum, CounterDelta, CusumParams
from monitor.stats.moments import shares

_Totals = dict[int, tuple[float, float]]  # by hour: what is bad, and all


class _Part(Struct, array_like=True):
    limit: BernoulliCusum = field(default_factory=BernoulliCusum)
    new: CounterDelta = field(default_factory=CounterDelta)
    has_succeeded: bool = False
    accepted_rate: float | None = None  # until this breach ends
    beyond: BernoulliCusum = field(default_factory=BernoulliCusum)  # tests for worse than that


class PartMonitor(Struct, array_like=True):
    """Each part is tested against its baseline, against a fixed limit, or both."""

    detectors: DetectorSet = field(default_factory=DetectorSet)
    parts: dict[str, _Part] = {}

    def update(
        self,
        spec: SignalSpec,
        about: Subject,
        owner: str,
        rollups: Sequence[tuple[int, SeriesKey, Rollup]],
        open_from: int,
        now: float,
    ) -> Iterator[Signal]:
        totals, found = _by_part(spec, rollups), {}
        if spec.change and (totals or self.detectors.by_key):
            known, cells = {spec.name: spec.quantity()}, defaultdict[int, Cells](dict)
            for name, hours in totals.items():
                for hour, counts in hours.items():
                    cells[hour][_key(spec, name)] = shares({"": counts})
            self.detectors.advance(known, cells, open_from, now)
            found = {
                s.about.task_class: s for s in self.detectors.signals(known, about, owner, now)
            }
        if spec.fixed:
            self._feed(spec, spec.fixed, totals, now)
            for name, part in self.parts.items():
                limited = _limited(spec, spec.fixed, part, about, owner)
                found[name] = _worse(found.get(name), limited)
        for name, signal in sorted(found.items()):
            yield replace(signal, about=replace(about, **{spec.part: name}) if name else about)

    def accept(self, spec: SignalSpec, about: Subject) -> bool:
        name = "" if spec.part == "service" else getattr(about, spec.part)
        if part := self.parts.get(name):
            latest = part.beyond.rate() if part.beyond.cusum.is_breached else part.limit.rate()
            part.accepted_rate, part.beyond = latest.value if latest else None, BernoulliCusum()
        if detector := self.detectors.by_key.get(_key(spec, name)):
            detector.leave_out_alarms_hour()
            detector.accept(spec.quantity())
        return bool(part or detector)

    def _feed(
        self, spec: SignalSpec, test: CusumParams, totals: dict[str, _Totals], now: float
    ) -> None:
        for name in totals.keys() - self.parts.keys():
            self.parts[name] = _Part()
        for name, part in list(self.parts.items()):
            own = totals.get(name, {})
            if not part.has_succeeded and any(bad < count for bad, count in own.values()):
                part.has_succeeded = True
                if spec.part == "model":  # what was seen so far was counted among all calls
                    part.new.seen = {h: (bad, bad) for h, (bad, _) in part.new.seen.items()}
            if spec.part == "model" and not part.has_succeeded:
                # It may be a gateway's alias, which only the failed calls carry.
                own = _among_all(own, totals)
            looked_at = part.new.looked_at or now
            bad, count = part.new.feed(part.limit, test, own, now)
            if not part.limit.cusum.is_breached:
                part.accepted_rate, part.beyond = None, BernoulliCusum()
            if count > 0 and (beyond := _beyond(test, part.accepted_rate)):
                part.beyond.add(beyond, bad, count, now, min(now - looked_at, HOUR))
            for limit in (part.limit, part.beyond):
                del limit.reported[: -params.MAX_PART_BUCKETS]
            # One that is no longer called, perhaps because it failed, could never recover.
            if now - (part.limit.as_of or 0) > params.STALE_AFTER_S:
                del self.parts[name]


def _by_part(
    spec: SignalSpec, rollups: Sequence[tuple[int, SeriesKey, Rollup]]
) -> dict[str, _Totals]:
    read, found = spec.measurement, defaultdict[str, _Totals](dict)
    for hour, key, rollup in rollups:
        parts = read.by_part(key, rollup) if read.by_part else {}
        if not read.by_part and read.of_rollup and (sums := read.of_rollup(rollup)).count:
            parts = {"": (sums.total, sums.count)}
        for name, (bad, count) in parts.items():
            if count > 0:
                before = found[name].get(hour, (0.0, 0.0))
                found[name][hour] = before[0] + bad, before[1] + count
    return found


def _among_all(own: _Totals, totals: dict[str, _Totals]) -> _Totals:
    hours = {hour for part in totals.values() for hour in part}
    return {
        hour: (own.get(hour, (0, 0))[0], sum(p.get(hour, (0, 0))[1] for p in totals.values()))
        for hour in hours
        if own
    }


def _key(spec: SignalSpec, name: str) -> str:
    return f"{spec.name}/{name}" if name else spec.name


def _limited(
    spec: SignalSpec, test: CusumParams, part: _Part, about: Subject, owner: str
) -> Signal:
    signal = limit_signal(part.limit, spec, about, owner, test.good)
    if part.accepted_rate is None:
        return signal
    beyond = _beyond(test, part.accepted_rate)
    if beyond and part.beyond.rate():
        signal = limit_signal(part.beyond, spec, about, owner, beyond.good)
    else:
        signal = replace(signal, state=State.OK, threshold=beyond and beyond.good, onset=None)
    note = f"a rate of {part.accepted_rate:.0%} was accepted"
    return replace(signal, baseline=part.accepted_rate, note=note)


def _beyond(test: CusumParams, accepted_rate: float | None) -> CusumParams | None:
    """The test for a rate clearly worse than the one accepted, if there is room for one."""
    if accepted_rate is None or accepted_rate >= params.TOTAL_SHARE:
        return None
    excess = min(params.EXCESS_OVER_ACCEPTED, (1 - accepted_rate) / 2)
    return test._replace(good=accepted_rate + excess / 5, bad=accepted_rate + excess)


def _worse(against_baseline: Signal | None, limited: Signal) -> Signal:
    """The baseline's, once it has one, unless only the fixed limit is breached."""
    if against_baseline is None or against_baseline.baseline is None:
        return limited
    is_news = limited.state == State.BREACHED and against_baseline.state != State.BREACHED
    return replace(limited, baseline=against_baseline.baseline) if is_news else against_baseline
