"""The monitor of one suite on one target."""

from collections.abc import Sequence
from math import log

from msgspec import Struct, field, msgpack
from msgspec.structs import replace

from monitor.config.settings import Objectives
from monitor.core.call import Call, ErrorClass
from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.signal import Signal, State, Subject
from monitor.core.sketch import Sketch, merge_into, quantile, sketch_of
from monitor.core.verdict import Outcome, ProbeResult
from monitor.detection.detector_set import (
    Cells,
    DetectorSet,
    Evaluation,
    limit_signal,
    without_data,
)
from monitor.detection.pass_rate import PassRateState
from monitor.evals.base import STEP, FixedLimit, KindMonitor, Suite
from monitor.evals.pass_rate import has_fixed_limit
from monitor.evals.trials import is_measured
from monitor.signals import catalogue
from monitor.signals.spec import SignalSpec
from monitor.stats import detector_params as params
from monitor.stats.attribution import Sums
from monitor.stats.change_detector import MOVED_MOST
from monitor.stats.cusum import BernoulliCusum
from monitor.stats.moments import Moments, Quantity

# An outage has its own signal, and does not leave the suites blind as well.
_OURS_TO_FIX = (ErrorClass.AUTH, ErrorClass.BAD_REQUEST)


class SuiteMonitor(Struct, array_like=True, tag="suite"):
    since: float
    scored_at: float | None = None
    down_at: float = 0.0
    obstacle: str = ""  # why the latest result was not scored
    detectors: DetectorSet = field(default_factory=DetectorSet)
    hours: dict[int, Cells] = {}
    round_values: dict[str, dict[int, Sketch]] = {}  # by signal and hour, for its quantile
    limits: dict[str, BernoulliCusum] = {}  # by task class
    usual_model: str = ""
    latest_model: str = ""
    judge: str = ""
    kind: str = ""
    pass_rates: PassRateState = field(default_factory=PassRateState)
    kind_state: bytes = b""  # the kind's own monitor, whose type only the suite knows
    why_unsent: str = ""  # the obstacle in full, if it is on our side

    def update(
        self,
        suite: Suite,
        target: str,
        objectives: Objectives,
        results: Sequence[ProbeResult],
        now: float,
    ) -> Evaluation:
        """`results` are those that are new, oldest first."""
        if suite.kind.name != (
            self.kind or suite.kind.name
        ):  # another suite has taken this one's name
            self.detectors, self.hours, self.limits, self.pass_rates = (
                DetectorSet(),
                {},
                {},
                PassRateState(),
            )
        own, self.kind, self.kind_state = self.kind_monitor(suite), suite.kind.name, b""
        limit = suite.kind.fixed_limit(suite, suite.threshold, objectives)
        for result in results:
            self._add(suite, limit, result)
        about = Subject(suite.name, target)
        if own:
            signals = own.update(suite, about, results, now)
            is_tracked, self.kind_state = suite.mode == "tracked", msgpack.encode(own)
            evaluation = Evaluation([_only_tracked(s) if is_tracked else s for s in signals], [])
        elif suite.kind.is_case_by_case:
            evaluation = self.pass_rates.evaluation(suite, target, self.scored_at, now)
        else:
            evaluation = self._tested(suite, about, limit, now)
        return evaluation._replace(signals=self._as_fresh(suite, about, evaluation.signals, now))

    def kind_monitor(self, suite: Suite) -> KindMonitor | None:
        if (monitor_type := suite.kind.monitor_type) is None:
            return None
        is_known = self.kind_state and self.kind == suite.kind.name
        return msgpack.decode(self.kind_state, type=monitor_type) if is_known else monitor_type()

    def accept(self, suite: Suite, signal: Signal) -> bool:
        if own := self.kind_monitor(suite):
            is_accepted = signal.name != catalogue.ROUNDS.name and own.accept()
            self.kind_state = msgpack.encode(own)
            return is_accepted
        if has_fixed_limit(suite, signal.name):
            return False
        if suite.kind.is_case_by_case:
            self.pass_rates.pin(suite)
            return True
        if signal.name == catalogue.MODEL_MIX.name:
            return self._adopt_latest_model()
        return self.detectors.accept(_quantities(suite), signal)

    def _adopt_latest_model(self) -> bool:
        self.usual_model = self.latest_model
        for cells in self.hours.values():
            cells.pop(catalogue.MODEL_MIX.name, None)
        return self.detectors.by_key.pop(catalogue.MODEL_MIX.name, None) is not None

    def _add(self, suite: Suite, limit: FixedLimit | None, result: ProbeResult) -> None:
        verdict, call = result.verdict, result.call
        if verdict.judge and verdict.outcome != Outcome.UNSCORED and verdict.judge != self.judge:
            if self.judge:  # another judge is another scale
                self.detectors, self.hours = DetectorSet(), {}
                self.pass_rates.forget_judged()
            self.judge = verdict.judge
        if suite.kind.is_case_by_case:
            self.pass_rates.add(suite, result)
        if call is None or not is_measured(verdict):
            is_down = verdict.outcome == Outcome.ERROR and verdict.code not in _OURS_TO_FIX
            self.down_at = result.at if is_down else self.down_at
            self.obstacle, self.why_unsent = verdict.code, result.why_unsent
        elif verdict.code != STEP:
            self.scored_at, self.obstacle, self.why_unsent = result.at, "", ""
            self._measure(suite, limit, result, call)

    def _measure(
        self, suite: Suite, limit: FixedLimit | None, result: ProbeResult, call: Call
    ) -> None:
        if limit:
            block_s = min(suite.schedule.period_s if suite.schedule else HOUR, MINUTE)
            failing, test = result.verdict.outcome == Outcome.FAIL, limit.params
            self.limits.setdefault(result.task_class, BernoulliCusum()).add(
                test._replace(block_s=block_s), failing, 1, result.at, 0, result.confirming
            )
        hour = max(int(result.at // HOUR), self.detectors.closed_hour + 1)
        cells = self.hours.setdefault(hour, {})
        for spec in suite.kind.trends(suite, suite.threshold):
            key = f"{spec.name}/{result.task_class}" if spec.by_class else spec.name
            if spec.quantile > 0.5:
                self._add_to_round(spec, len(suite.cases), result, call, hour)
            elif sums := self._read(spec, result, call):
                # A case has too few outcomes for a share to have a baseline of its own.
                stratum = "" if spec.unit == "ratio" else result.case
                cells.setdefault(key, {}).setdefault(stratum, Moments()).add(sums.mean, sums.weight)

    def _read(self, spec: SignalSpec, result: ProbeResult, call: Call) -> Sums | None:
        """A level as its logarithm, and a share as the share that is bad."""
        value = spec.measurement.of_task(call, result.verdict)
        if spec is catalogue.MODEL_MIX:
            self.usual_model, self.latest_model = self.usual_model or call.model, call.model
            return Sums.of(call.model != self.usual_model)
        if spec is catalogue.LATENCY_TAIL:
            durations = self.detectors.by_key.get(f"{catalogue.DURATION.name}/{result.task_class}")
            usual = durations.baseline.level_of(result.case) if durations else None
            if not value or usual is None or result.confirming:
                return None
            return Sums.of(log(value) > usual + params.SLOW_PROBE)
        if spec.unit == "ratio":
            return spec.measurement.of_call(call, result.verdict)
        return Sums.of(log(value)) if value else None

    def _add_to_round(
        self, spec: SignalSpec, cases: int, result: ProbeResult, call: Call, hour: int
    ) -> None:
        """The same cases each time make a high quantile steady, but only those of a whole round."""
        if (value := spec.measurement.of_task(call, result.verdict)) and not result.confirming:
            values = self.round_values.setdefault(spec.name, {}).setdefault(hour, {})
            merge_into(values, sketch_of([value]))
            if (count := sum(values.values())) >= params.WHOLE_ROUND * cases:
                self.hours[hour][spec.name] = {"": (moments := Moments())}
                moments.add(log(quantile(values, spec.quantile) or value), count)

    def _tested(
        self, suite: Suite, about: Subject, limit: FixedLimit | None, now: float
    ) -> Evaluation:
        known, open_from = _quantities(suite), int((now - params.HOUR_CLOSES_AFTER_S) // HOUR)
        if self.detectors.is_saturated(catalogue.MODEL_MIX.name):
            self._adopt_latest_model()
        self.detectors.advance(known, self.hours, open_from, now)
        self.hours = {hour: cells for hour, cells in self.hours.items() if hour >= open_from}
        for name, by_hour in self.round_values.items():
            self.round_values[name] = {h: v for h, v in by_hour.items() if h >= open_from}
        class_of = {case.id: case.task_class for case in suite.cases}
        classes = set(class_of.values())
        signals = [
            _naming_the_class(signal, class_of)
            for signal in self.detectors.signals(known, about, suite.owner, now)
            if signal.about.task_class in {"", *classes}
        ]
        # Confirming probes are left out of the tail, so more of them would not settle it.
        unsettled = set(self.detectors.needing_samples()) - {catalogue.LATENCY_TAIL.name}
        pending = [key.partition("/")[2] for key in unsettled]
        for task_class, test in sorted(self.limits.items()):
            if limit and task_class in classes and limit.applies_to(task_class):
                where = about.narrowed(task_class)
                signals.append(limit_signal(test, limit.spec, where, suite.owner, limit.objective))
                pending += [task_class] * test.needs_samples
        if suite.mode == "tracked":
            return Evaluation([_only_tracked(signal) for signal in signals], [])
        return Evaluation(signals, [] if self.obstacle else sorted(set(pending)))

    def _as_fresh(
        self, suite: Suite, about: Subject, signals: list[Signal], now: float
    ) -> list[Signal]:
        """Adds the one signal that alerts when the suite is not being measured."""
        last, state = self.scored_at or self.since, State.OK if self.scored_at else State.NO_DATA
        rounds = catalogue.ROUNDS.signal(about, suite.owner, state, as_of=self.scored_at)
        is_overdue = suite.schedule is not None and suite.schedule.is_overdue(last, now)
        if not (is_overdue or (self.obstacle and not self.scored_at)):
            noted = (replace(s, note=self.why_unsent or s.note) if s.blind else s for s in signals)
            return [*noted, rounds]
        why = self.why_unsent or (
            f"its probes end in {self.obstacle}" if self.obstacle else "its rounds are not running"
        )
        is_outage = (
            suite.schedule is not None
            and self.down_at
            and not suite.schedule.is_overdue(self.down_at, now)
        )
        blind_since = None if is_outage else last
        return [*(without_data(s, why) for s in signals), without_data(rounds, why, blind_since)]


def _quantities(suite: Suite) -> dict[str, Quantity]:
    period_s = max(suite.schedule.period_s if suite.schedule else DAY, HOUR)
    # A case is asked the same thing at any hour, so only the provider's speed has a cycle.
    return {
        spec.name: spec._replace(
            has_cycles=spec.measurement.unit == "seconds" and period_s <= params.MAX_CYCLIC_PERIOD_S
        ).quantity(period_s)
        for spec in suite.kind.trends(suite, suite.threshold)
    }


def _only_tracked(signal: Signal) -> Signal:
    state = State.OK if signal.state == State.BREACHED else signal.state
    return replace(signal, state=state, threshold=None, onset=None, urgent=False)


def _naming_the_class(signal: Signal, class_of: dict[str, str]) -> Signal:
    before, words, case = signal.note.rpartition(MOVED_MOST)
    return replace(signal, note=before + words + class_of[case]) if case in class_of else signal
