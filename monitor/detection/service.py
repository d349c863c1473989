"""The monitor of one service's live traffic."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import log

from msgspec import Struct, field
from msgspec.structs import replace

from monitor.config.settings import Settings
from monitor.core.call import Usage
from monitor.core.clock import HOUR
from monitor.core.rollup import OPERATION, Rollup, SeriesKey, class_of
from monitor.core.signal import Signal, State, Subject
from monitor.core.sketch import value_of
from monitor.detection.detector_set import (
    Cells,
    DetectorSet,
    Evaluation,
    Handover,
    limit_signal,
    without_data,
)
from monitor.detection.judged import JudgedMonitor
from monitor.detection.latency import LatencyMonitor
from monitor.detection.parts import PartMonitor
from monitor.detection.prices import list_price
from monitor.detection.releases import PRICE, Releases
from monitor.detection.specs import of_parts, of_services, spec_of
from monitor.detection.workload import LASTED, WorkloadTest, reading_of
from monitor.signals import catalogue
from monitor.signals.spec import SignalSpec
from monitor.stats import detector_params as params
from monitor.stats.absence import AbsenceDetector, Streak
from monitor.stats.change_detector import ChangeDetector
from monitor.stats.cusum import BernoulliCusum, CounterDelta, CusumParams
from monitor.stats.judge_accuracy import ConfusionMatrix
from monitor.stats.judged_sums import JudgedSums
from monitor.stats.lasting import FailingRun
from monitor.stats.moments import Moments, Quantity, quantiles, shares

_ANY_TOKENS = Usage(1000, 1000, 1000, 1000)


class Hour:
    """One hour of one service."""

    def __init__(self) -> None:
        self.by_class: defaultdict[str, Rollup] = defaultdict(Rollup)
        self.models: defaultdict[str, Counter[str]] = defaultdict(Counter)  # calls, by class
        self.counts: Counter[str] = Counter()
        self.chats = 0

    def is_mostly_lone_calls(self) -> bool:
        steps = [r.sketches.get("task_steps", {}) for r in self.by_class.values()]
        several = sum(n for sketch in steps for index, n in sketch.items() if value_of(index) > 1.5)
        return several <= params.MIN_MULTI_STEP_SHARE * self.counts["tasks"]

    def slow(self) -> tuple[float, float]:
        answered = self._fresh("calls", "late") - self._fresh("error", "late:error")
        return self._fresh("slow", "late:slow"), answered

    def unpriced(self) -> tuple[float, float]:
        answered = self.counts["calls"] - self.counts["error"]
        return self.counts["unpriced"], max(answered - self.counts["unpriced"], 0)

    def _fresh(self, every: str, late: str) -> int:
        """A replayed backlog tells of an incident that is over."""
        return self.counts[every] - self.counts[late]


def by_hour(rollups: Sequence[tuple[int, SeriesKey, Rollup]]) -> dict[int, Hour]:
    hours: defaultdict[int, Hour] = defaultdict(Hour)
    for number, where, rollup in rollups:
        hour, task_class = hours[number], class_of(dict(where.labels))
        hour.by_class[task_class].absorb(replace(rollup, work={}, five_minutes={}))
        if where.model and not where.label(OPERATION):
            # A failed call names the model that was asked for, which may be an alias.
            hour.models[task_class][where.model] += rollup.answered
            hour.chats += rollup.counts.get("calls", 0)
        hour.counts.update(rollup.counts)
    return hours


def main_model(hour: Hour) -> str:
    calls = sum(hour.models.values(), Counter[str]())
    return calls.most_common(1)[0][0] if calls else ""


def cells_of(hour: Hour, specs: Sequence[SignalSpec], usual_model: str) -> Cells:
    """Task classes are strata, or else have a signal each."""
    cells: Cells = {}
    for spec in specs:
        read, classes = spec.measurement, hour.by_class.items()
        if spec is catalogue.TOKEN_TIME or (spec.needs_steps and hour.is_mostly_lone_calls()):
            continue
        if spec is catalogue.MODEL_MIX:
            models = hour.models.items()
            cell = shares({c: (m.total() - m[usual_model], m.total()) for c, m in models})
        elif read.sketch:
            sketches = {c: r.sketches[read.sketch] for c, r in classes if read.sketch in r.sketches}
            cell = quantiles(sketches, spec.quantile)
        else:  # judged rates have no rollups, and come from `JudgedMonitor`
            sums = {c: read.of_rollup(r) for c, r in classes if read.of_rollup}
            cell = {
                c: Moments(s.weight, s.total, s.squares) for c, s in sums.items() if s.weight > 0
            }
        if spec.by_class:
            cells |= {f"{spec.name}/{c}".rstrip("/"): {"": part} for c, part in cell.items()}
        elif cell:
            cells[spec.name] = cell
    return cells


class ServiceMonitor(Struct, array_like=True, tag="service"):
    since: float
    detectors: DetectorSet = field(default_factory=DetectorSet)
    judging: JudgedMonitor = field(default_factory=JudgedMonitor)
    absence: AbsenceDetector = field(default_factory=AbsenceDetector)
    errors: BernoulliCusum = field(default_factory=BernoulliCusum)
    new_errors: CounterDelta = field(default_factory=CounterDelta)
    slow: BernoulliCusum = field(default_factory=BernoulliCusum)
    new_slow: CounterDelta = field(default_factory=CounterDelta)
    usual_model: str = ""
    unpriced: Streak = field(default_factory=Streak)
    has_tasks: bool = False  # until one has ended, availability is of calls
    parts: dict[str, PartMonitor] = {}  # by signal
    latency: LatencyMonitor = field(default_factory=LatencyMonitor)
    releases: Releases = field(default_factory=Releases)
    workload: dict[str, WorkloadTest] = {}  # by signal
    handover: Handover = field(default_factory=Handover)  # to those
    failing_run: FailingRun = field(default_factory=FailingRun)

    @property
    def is_undecided(self) -> bool:
        """Looking again soon could raise an alert sooner."""
        plain = self.detectors.by_key.items()
        specs = ((spec_of(key.partition("/")[0]), d) for key, d in plain if d.is_undecided)
        return any(d.is_undecided for d in self.latency.detectors.by_key.values()) or any(
            not (spec.workload or (spec.work and self.latency.detectors.by_key))
            for spec, _ in specs
        )

    @property
    def needs_since(self) -> float:
        """`update` must be given every hour from this time on."""
        return (self.detectors.closed_hour + 1) * HOUR

    def update(
        self,
        service: str,
        settings: Settings,
        rollups: Sequence[tuple[int, SeriesKey, Rollup]],
        judged: Sequence[tuple[int, str, SeriesKey, JudgedSums]],
        reviews: Mapping[str, ConfusionMatrix],
        judge_trouble: str,
        now: float,
        environment: str = "",
        services: int = 1,
    ) -> Evaluation:
        """`services` is how many are being watched."""
        objectives = settings.slo.of(service)
        about = Subject(service=service, environment=environment)
        tested, hours = of_services(settings), by_hour(rollups)
        known = _quantities(tested, services)
        if self.detectors.is_saturated(catalogue.MODEL_MIX.name):
            self._forget_usual_model()
        if hours and not self.usual_model:
            self.usual_model = main_model(hours[max(hours)])
        cells = {h: cells_of(hour, tested, self.usual_model) for h, hour in hours.items()}
        kinds = settings.judge.kinds_for(service) if settings.judge else []
        self.judging.keep_only(kinds, self.detectors)
        judged = [row for row in judged if row[1] in kinds]
        self.judging.add_cells(judged, cells, self.detectors, objectives, now)
        open_from = int((now - params.HOUR_CLOSES_AFTER_S - settings.traffic.settle) // HOUR)
        self.judging.heed_screens(self.detectors, open_from, now, max(services, 1))
        self.handover.begin(self.detectors, now)
        timed = [spec for spec in tested if spec.work]
        self.latency.advance(timed, known, rollups, cells, self.detectors, open_from, now)
        closed_hour = self.detectors.closed_hour
        self.detectors.advance(known, cells, open_from, now)
        self.releases.note(rollups, now)
        if self.detectors.closed_hour > closed_hour:
            price = list_price(settings, now)
            self.releases.note_prices(open_from, lambda model: price(model, _ANY_TOKENS))
        for spec in tested:
            if spec.workload and (plain := self.detectors.by_key.get(spec.name)):
                readings = {
                    h: reading_of(
                        known[spec.name],
                        cells[h][spec.name],
                        hour.by_class if spec is catalogue.COST else None,
                    )
                    for h, hour in hours.items()
                    if h > closed_hour and spec.name in cells[h]
                }
                self.workload.setdefault(spec.name, WorkloadTest()).advance(
                    known[spec.name],
                    readings,
                    self.releases.recent,
                    plain,
                    spec.workload == "lasted",
                    open_from,
                    now,
                )

        self.absence.hear(max((rollup.last_at for *_, rollup in rollups), default=0.0))
        if not self.has_tasks and any(hour.counts["tasks"] for hour in hours.values()):
            self.has_tasks, self.new_errors.seen = True, {}
        count = Rollup.failed_tasks if self.has_tasks else Rollup.errors
        errors: dict[int, tuple[float, float]] = {
            h: count(Rollup(hour.counts)) for h, hour in hours.items()
        }
        rule = CusumParams.for_errors(objectives.availability)
        failing, ended = self.new_errors.feed(self.errors, rule, errors, now)
        if self.failing_run.is_outage(failing, ended, self.absence.last_at):
            self.errors.breach(self.errors.cusum.since or self.failing_run.since, now)
        owner = objectives.owner
        up = limit_signal(
            self.errors, catalogue.AVAILABILITY, about, owner, objectives.availability
        )
        are_rejected = any(hour.counts["error:bad_request"] for hour in hours.values())
        signals = [self._unless_all_rejected(up) if are_rejected else up]
        for spec in of_parts():
            monitor = self.parts.setdefault(spec.name, PartMonitor())
            signals += monitor.update(spec, about, owner, rollups, open_from, now)
        if objectives.ttft or objectives.total:
            slow = {h: hour.slow() for h, hour in hours.items()}
            self.new_slow.feed(self.slow, CusumParams.for_slow_calls(objectives.latency), slow, now)
            signals.append(
                limit_signal(self.slow, catalogue.LATENCY_BUDGET, about, owner, objectives.latency)
            )
        else:
            self.slow = BernoulliCusum()
        self.unpriced.feed({h: hour.unpriced() for h, hour in hours.items()}, now)
        signals += map(self._unless_unpriced, self._like_with_like(known, about, owner, now))
        calls = sum(hour.chats for hour in hours.values())
        signals = self.judging.completed(
            signals, self.detectors, about, settings, reviews, judge_trouble, calls, now
        )

        pending = [
            k for k in kinds if self.judging.needs_verdicts(k, self.detectors, max(services, 1))
        ]
        is_expected = service in settings.slo.services
        return Evaluation(self._as_fresh(signals, about, owner, is_expected, now), pending)

    def accept(self, settings: Settings, signal: Signal) -> bool:
        if signal.name in self.parts:
            return self.parts[signal.name].accept(spec_of(signal.name), signal.about)
        if signal.name == catalogue.MODEL_MIX.name:
            return self._forget_usual_model()
        known = {spec.name: spec.quantity() for spec in of_services(settings)}
        spec, is_accepted = spec_of(signal.name), False
        if spec.work:
            is_accepted = self.latency.accept(spec, known[spec.name], signal.about.task_class)
        if test := self.workload.get(signal.name):
            test.accept(signal.onset)
        return self.detectors.accept(known, signal) or is_accepted

    def _like_with_like(
        self, known: Mapping[str, Quantity], about: Subject, owner: str, now: float
    ) -> Iterator[Signal]:
        """The plain detectors' signals, breached only where more than the workload has changed."""
        for shown in self.detectors.signals(known, about, owner, now):
            spec, quantity = spec_of(shown.name), known[shown.name]
            plain = self.detectors.by_key[f"{shown.name}/{shown.about.task_class}".rstrip("/")]
            signal = shown
            if spec.work:
                signal = self.latency.decided(spec, quantity, shown, plain)
            elif test := self.workload.get(spec.name):
                signal = test.decided(quantity, shown, plain, self._reason(spec, plain, now))
            is_shift = plain.rolling.is_breached and signal.state != State.BREACHED
            if is_shift and now - (plain.onset or now) > params.SHIFT_ACCEPTED_AFTER_S:
                plain.accept(quantity)
            is_stale = now - (shown.as_of or now) > params.STALE_AFTER_S
            yield without_data(signal, "too few calls lately") if is_stale else signal
        spec = catalogue.TOKEN_TIME
        yield from self.latency.alone(spec, known[spec.name], about, owner, now)

    def _reason(self, spec: SignalSpec, plain: ChangeDetector, now: float) -> str | None:
        """Why a breach of cost is more than its users' doing, where that is plain at once."""
        if not plain.is_breached:
            return None
        if self.handover.is_under_way(plain):
            return ""
        if spec.unit != "usd":
            return None
        onset = plain.onset or now
        if now - onset >= params.SURELY_LASTED_S:
            return LASTED
        changes = [
            (float(release.hour * HOUR), f"a change in {release.what}")
            for release in self.releases.recent
            if release.what.startswith(PRICE)
        ]
        for other, what in (
            (catalogue.MODEL_MIX, "a change of model"),
            (catalogue.CACHE_HIT, "a fall in cache hits"),
        ):
            if (detector := self.detectors.by_key.get(other.name)) and detector.onset:
                changes.append((detector.onset, what))
        near = (
            what for at, what in changes if abs(at - onset) <= params.HOURS_AFTER_RELEASE * HOUR
        )
        return next((f"it came with {what}" for what in near), None)

    def _forget_usual_model(self) -> bool:
        self.usual_model = ""
        return self.detectors.by_key.pop(catalogue.MODEL_MIX.name, None) is not None

    def _unless_all_rejected(self, availability: Signal) -> Signal:
        """Rejected calls are left out of it, and a retired model rejects them all."""
        counted_at = self.errors.as_of or self.since
        if self.absence.last_at - counted_at <= self.absence.allowed_s():
            return availability
        return without_data(availability, "every call is rejected as invalid", counted_at)

    def _unless_unpriced(self, signal: Signal) -> Signal:
        if signal.unit != "usd" or not self.unpriced.is_unusual:
            return signal
        why = "its calls have stopped having a price; `evalmon status` says why"
        return without_data(signal, why, self.unpriced.since if signal.name == "cost" else None)

    def _as_fresh(
        self, signals: list[Signal], about: Subject, owner: str, is_expected: bool, now: float
    ) -> list[Signal]:
        last, allowed_s = self.absence.last_at, self.absence.allowed_s()
        alerts_after_s = allowed_s if is_expected else self.absence.alerts_after_s()
        traffic = catalogue.TRAFFIC.signal(
            about,
            owner,
            state=State.OK if last else State.NO_DATA,
            value=max(now - last, 0) if last else None,
            threshold=alerts_after_s,
            as_of=last or None,
        )
        signals = [replace(s, as_of=min(s.as_of, last)) if s.as_of else s for s in signals]
        if now - (last or self.since) <= allowed_s:
            return [*signals, traffic]
        why = "no calls are arriving"
        silent = [replace(without_data(signal, why), blind=False) for signal in signals]
        since = last or self.since
        if now - since <= alerts_after_s:
            return [*silent, without_data(traffic, f"{why}, and its habits are not known yet")]
        return [*silent, without_data(traffic, why, since)]


def _quantities(specs: Sequence[SignalSpec], services: int) -> dict[str, Quantity]:
    """Bonferroni's correction: n services take n times the likelihood ratio that one does.

    Judged rates are left alone. They share one budget, so each has that much less evidence already.
    """
    caution = 1 + log(max(services, 1)) / params.ALARM
    return {
        spec.name: quantity if spec.measurement.judged_kind else quantity._replace(caution=caution)
        for spec in specs
        for quantity in [spec.quantity()]
    }
