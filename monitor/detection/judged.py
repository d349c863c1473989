"""The signals that only a judge can give: their reported rates, and when they are blind."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log

from msgspec import Struct, field
from msgspec.structs import replace

from monitor.config.settings import Objectives, Settings
from monitor.core.clock import HOUR
from monitor.core.rollup import SeriesKey
from monitor.core.signal import Signal, State, Subject
from monitor.detection.detector_set import Cells, DetectorSet, limit_signal, without_data
from monitor.detection.specs import of_judged, of_services
from monitor.signals import catalogue
from monitor.stats import detector_params as params
from monitor.stats import sensitivity
from monitor.stats.absence import Streak
from monitor.stats.change_detector import ChangeDetector
from monitor.stats.cusum import BernoulliCusum, CounterDelta, CusumParams
from monitor.stats.judge_accuracy import ConfusionMatrix
from monitor.stats.judged_sums import JudgedSums
from monitor.stats.moments import Moments, Quantity, shares
from monitor.stats.ppi import Estimate, proportion

# A screen of middling skill moves by a sixth when the share that fails doubles.
_SUSPECTED = Quantity("suspected", "relative", 0.10, dispersion=1.0)


class ScreenPrior(Struct, array_like=True):
    """A screen sees every sampled call, so it notices a change before the judge can.

    It cannot raise an alarm or end one. It calls on the judge's reserve, and shortens its test.
    """

    detectors: DetectorSet = field(default_factory=DetectorSet)
    passed_on: float = 0.0  # the most evidence that it has given since it was last at ease
    was_breached: bool = False

    def advise(
        self,
        judge: ChangeDetector,
        hours: Mapping[int, JudgedSums],
        open_from: int,
        now: float,
        services: int = 1,
    ) -> None:
        cells = {hour: found for hour, sums in hours.items() if (found := _cells(sums))}
        self.detectors.advance({_SUSPECTED.name: _SUSPECTED}, cells, open_from, now)
        if (own := self.detectors.by_key.get(_SUSPECTED.name)) is None:
            return
        # Among many services some screen is always a little high, and the reserve is for one.
        is_heard = own.evidence >= min(params.SCREEN_CAUTION * log(services), params.ALARM)
        if is_heard and own.evidence > self.passed_on:
            judge.suspect(own.evidence - self.passed_on, own.rolling.since or now)
            self.passed_on = own.evidence
        elif own.is_breached and not judge.evidence:
            # The judge has looked and found nothing, so the traffic or the screen has changed.
            own.accept(_SUSPECTED)
            self.passed_on = 0.0
        elif not (own.evidence or own.rolling.score):
            if self.was_breached:
                judge.reassure()
            self.passed_on = 0.0
        self.was_breached = own.rolling.is_breached


def _cells(sums: JudgedSums) -> Cells:
    count, share = sums.counts.get("screened", 0), sums.suspected_share()
    if count < params.MIN_SCREENED_CALLS or share <= 0:
        return {}
    return {
        _SUSPECTED.name: {
            "": Moments(count, count * log(share), count * (log(share) ** 2 + params.SCREEN_SPREAD))
        }
    }


# Nothing is wrong with these: the call has nothing of this kind to judge.
_NOTHING_TO_JUDGE = ("unscored:no_context", "unscored:no_claims", "unscored:no_answer")


class JudgedMonitor(Struct, array_like=True):
    hours: dict[str, dict[int, JudgedSums]] = {}  # by kind, for the past day
    judges: dict[str, str] = {}
    first_hours: dict[str, int] = {}  # of each kind's present judge
    screen_priors: dict[str, ScreenPrior] = {}
    objective: BernoulliCusum = field(default_factory=BernoulliCusum)
    new_claims: CounterDelta = field(default_factory=CounterDelta)
    no_context: Streak = field(default_factory=Streak)
    no_claims: Streak = field(default_factory=Streak)
    mostly_unscored: set[str] = set()  # kinds

    def keep_only(self, kinds: Sequence[str], detectors: DetectorSet) -> None:
        """No verdict could ever end a breach of a kind that is no longer judged."""
        for kind in self.hours.keys() - kinds:
            del self.hours[kind]
            self.screen_priors.pop(kind, None)
            detectors.by_key.pop(of_judged(kind).name, None)
            if kind == "grounding":
                self.objective = BernoulliCusum()

    def add_cells(
        self,
        judged: Sequence[tuple[int, str, SeriesKey, JudgedSums]],
        cells: dict[int, Cells],
        detectors: DetectorSet,
        objectives: Objectives,
        now: float,
    ) -> None:
        fresh: defaultdict[tuple[str, int], JudgedSums] = defaultdict(JudgedSums)
        for hour, kind, _, part in judged:
            fresh[kind, hour] += part
            self._note_judge(kind, hour, part.judge, detectors)
        for (kind, hour), sums in fresh.items():
            self.hours.setdefault(kind, {})[hour] = sums
            # The hour in which the judge changed has verdicts of both.
            if hour >= self.first_hours.get(kind, 0) and (
                cell := shares({"": sums.for_detection()})
            ):
                cells.setdefault(hour, {})[of_judged(kind).name] = cell
        for kind, hours in self.hours.items():
            self.hours[kind] = {
                h: s for h, s in hours.items() if h > now // HOUR - params.JUDGED_HOURS
            }

        claims = {
            h: (s.paced.failing, s.paced.units) for (k, h), s in fresh.items() if k == "grounding"
        }
        rule = CusumParams.for_claims(objectives.grounding)
        self.new_claims.feed(self.objective, rule, claims, now)
        counts = {h: Counter(s.counts) for (k, h), s in fresh.items() if k == "grounding"}
        self.no_context.feed(
            {h: (c["unscored:no_context"], c["screened"]) for h, c in counts.items()}, now
        )
        self.no_claims.feed(
            {h: (c["unscored:no_claims"], c["pass"] + c["fail"]) for h, c in counts.items()}, now
        )

    def heed_screens(
        self, detectors: DetectorSet, open_from: int, now: float, services: int
    ) -> None:
        for kind, hours in self.hours.items():
            if detector := detectors.by_key.get(of_judged(kind).name):
                self.screen_priors.setdefault(kind, ScreenPrior()).advise(
                    detector, hours, open_from, now, services
                )

    def needs_verdicts(self, kind: str, detectors: DetectorSet, services: int) -> bool:
        """Whether it calls on the judge's reserve, which takes more doubt the more share it."""
        detector, prior = detectors.by_key.get(of_judged(kind).name), self.screen_priors.get(kind)
        if detector is None or not detector.needs_samples:
            return False
        is_screened = prior is not None and prior.passed_on > 0
        return is_screened or detector.evidence >= min(
            params.SUSPICION + log(services), params.ALARM
        )

    def completed(
        self,
        signals: list[Signal],
        detectors: DetectorSet,
        about: Subject,
        settings: Settings,
        reviews: Mapping[str, ConfusionMatrix],
        trouble: str,
        calls: int,
        now: float,
    ) -> list[Signal]:
        """The tests say whether each is breached. The rates to report come from the estimator."""
        objectives = settings.slo.of(service := about.service)
        by_key = {signal.key: signal for signal in signals}
        for kind in (
            settings.judge.kinds_for(service) if settings.judge else ["grounding", "refusal"]
        ):
            spec, owner = of_judged(kind), objectives.owner
            tested = by_key.get((blank := spec.signal(about, owner)).key, blank)
            sums = self._since(kind, tested.onset or 0)
            by_answer, is_corrected = sums.answer_rate(reviews.get(kind, ConfusionMatrix()))
            if spec is catalogue.GROUNDING:
                limit = limit_signal(
                    self.objective, catalogue.GROUNDING_SLO, about, owner, objectives.grounding
                )
                tracked = catalogue.UNGROUNDED_ANSWERS.signal(about, owner, State.OK)
                found = [
                    _reporting(tested, sums.unit_rate(), False),
                    _reporting(limit, self._since(kind, limit.onset or 0).unit_rate(), False),
                    _reporting(tracked, by_answer, is_corrected),
                ]
            else:
                # Its baseline is of the judge's own rate, so a corrected one is shown apart.
                found = [_reporting(tested, sums.unit_rate(), False)]
                if is_corrected:
                    tracked = catalogue.corrected(spec).signal(
                        about, owner, State.OK, as_of=tested.as_of
                    )
                    found.append(_reporting(tracked, by_answer, True))
            found = [self._dated(signal, kind, tested) for signal in found]
            if settings.judge and tested.state == State.OK:
                day, detector = self._since(kind, 0), detectors.by_key[spec.name]
                found[0] = _with_sensitivity(found[0], day, detector, settings)
            if gap := self._gap(kind, settings.judge is not None, trouble, calls, now):
                why, is_blind = gap
                since = self._last_verdict_at(kind, now) if is_blind else None
                found = [without_data(s, why, since if s is found[0] else None) for s in found]
            by_key |= {signal.key: signal for signal in found}
        return list(by_key.values())

    def _note_judge(self, kind: str, hour: int, judge: str, detectors: DetectorSet) -> None:
        known = self.judges.get(kind)
        if judge and judge != known and hour >= self.first_hours.get(kind, 0):
            self.judges[kind] = judge
            if known:  # another judge is another scale
                self.first_hours[kind] = hour + 1
                self.hours.pop(kind, None)
                detectors.by_key.pop(of_judged(kind).name, None)

    def _hours_since(self, kind: str, start: float) -> list[int]:
        first = max(start // HOUR, self.first_hours.get(kind, 0) - 1)
        return sorted(hour for hour in self.hours.get(kind, ()) if hour >= first)

    def _since(self, kind: str, start: float) -> JudgedSums:
        return sum((self.hours[kind][h] for h in self._hours_since(kind, start)), JudgedSums())

    def _dated(self, signal: Signal, kind: str, tested: Signal) -> Signal:
        own = signal if signal.name == catalogue.GROUNDING_SLO.name else tested
        hours = self._hours_since(kind, own.onset or 0)
        return replace(signal, measured_from=hours[0] * HOUR if hours else None)

    def _last_verdict_at(self, kind: str, now: float) -> float:
        hours = [hour for hour, sums in self.hours.get(kind, {}).items() if sums.units.judged]
        return min((max(hours) + 1) * HOUR, now) if hours else now // HOUR * HOUR

    def _is_mostly_unscored(
        self, kind: str, counts: Counter[str], faults: int, verdicts: int
    ) -> bool:
        """Calls are lost before any are chosen, and again among the chosen."""
        lost, screened = min(counts["lost"], faults), counts["screened"]
        scored = screened / max(screened + faults - lost, 1)
        scored *= verdicts / (verdicts + lost) if lost else 1
        enough = (
            params.RECOVERED_SCORED_SHARE
            if kind in self.mostly_unscored
            else params.MIN_SCORED_SHARE
        )
        if faults >= params.MIN_UNSCORED_CALLS and scored < enough:
            self.mostly_unscored.add(kind)
        else:
            self.mostly_unscored.discard(kind)
        return kind in self.mostly_unscored

    def _gap(
        self, kind: str, has_judge: bool, trouble: str, calls: int, now: float
    ) -> tuple[str, bool] | None:
        """Why there is no rate, and whether there should be one."""
        if not has_judge:
            return "the config has no `judge` section", False
        if trouble:
            return trouble, True
        hours = self.hours.get(kind, {})
        lately = sum(
            (
                Counter(s.counts)
                for h, s in hours.items()
                if h > now // HOUR - params.JUDGE_STALL_HOURS
            ),
            Counter[str](),
        )
        faults = Counter(
            {
                n: c
                for n, c in lately.items()
                if n.startswith("unscored:") and n not in _NOTHING_TO_JUDGE
            }
        )
        verdicts = lately["pass"] + lately["fail"] + lately["unscored:no_claims"]
        if not verdicts and faults.total() >= max(params.MIN_UNSCORED_CALLS, lately["screened"]):
            return f"its calls are {faults.most_common(1)[0][0].replace(':', ': ')}", True
        if not verdicts and min(faults.total(), lately["chosen"]) >= params.MIN_MISSING_VERDICTS:
            return f"its verdicts are {faults.most_common(1)[0][0].replace(':', ': ')}", True
        earlier = sum(
            s.counts.get("chosen", 0)
            for h, s in hours.items()
            if 0 < now // HOUR - h < params.JUDGE_STALL_HOURS
        )
        if not verdicts and earlier >= params.MIN_MISSING_VERDICTS:
            return "the judge is not answering", True
        if self._is_mostly_unscored(kind, lately, faults.total(), verdicts):
            return f"most of its calls are {faults.most_common(1)[0][0].replace(':', ': ')}", True
        if kind == "grounding" and (self.no_context.is_unusual or self.no_claims.is_unusual):
            return "its answers have stopped having context or claims to check", True
        if any(sums.units.judged for sums in hours.values()):
            return None
        if not hours and calls >= 10 * params.MIN_UNSCORED_CALLS:
            return "no call is being sampled", True
        return "no call has had anything to judge", False


def _with_sensitivity(
    signal: Signal, day: JudgedSums, detector: ChangeDetector, settings: Settings
) -> Signal:
    """What the past day's verdicts could have found, so that `ok` is not taken for more."""
    spec = next(one for one in of_services(settings) if one.name == signal.name)
    verdicts, (_, units) = day.units.judged, day.for_detection()
    if signal.baseline is None or not (verdicts and units > 0):
        return signal
    # The noise that it has learnt allows for claims that fail together, and for a screen's help.
    outcomes, wanted = units / detector.baseline.inflation(spec.quantity()), spec.usual_change
    bad = signal.baseline if spec.higher_is_worse else 1 - signal.baseline
    least = max(sensitivity.least_change(bad, outcomes), wanted)
    times = sensitivity.outcomes_to_find(bad, wanted) / outcomes
    way, usd = "rise" if spec.higher_is_worse else "fall", None
    note = f"in a day it can find a {way} of {100 * least:.0f} points"
    if least >= 1 - bad:
        least, note = 1 - bad, f"with so few verdicts, only its screen can notice a {way} in a day"
    if times > max(day.counts.get("screened", 0) / verdicts, 1):
        note += f"; it has too few calls for any budget to find {100 * wanted:g}"
    elif times > 1:
        usd = float(f"{times * settings.budget.judge_usd_per_day:.2g}")
        note += f"; to find {100 * wanted:g} takes a `judge_usd_per_day` of about {usd:,g}"
    note = "; ".join(filter(None, [signal.note, note]))
    return replace(signal, least_change=least, budget_needed_usd=usd, note=note)


def drift_signal(kind: str, earlier: ConfusionMatrix, lately: ConfusionMatrix) -> Signal:
    """Do people disagree with the judge more than they used to?"""

    def disagreement(reviews: ConfusionMatrix) -> Estimate:
        return proportion((reviews.missed + reviews.false_alarms).count, reviews.count)

    then, now = disagreement(earlier), disagreement(lately)
    is_known = min(earlier.count, lately.count) >= params.MIN_DRIFT_REVIEWS
    threshold = max(then.value + catalogue.JUDGE_DRIFT.usual_change, then.upper)
    signal = catalogue.JUDGE_DRIFT.signal(
        Subject(kind=kind),
        state=State.BREACHED if now.lower > threshold else State.OK,
        baseline=then.value,
        threshold=threshold,
    )
    if not is_known:
        note = (
            f"it takes {params.MIN_DRIFT_REVIEWS} reviews in the past fortnight, and as many before"
        )
        signal = replace(signal, state=State.NO_DATA, baseline=None, threshold=None, note=note)
    return replace(_reporting(signal, now if lately.count else None, False), corrected=None)


def _reporting(signal: Signal, rate: Estimate | None, is_corrected: bool) -> Signal:
    if rate is None:
        state = State.BREACHED if signal.state == State.BREACHED else State.NO_DATA
        return replace(signal, state=state, value=None, lower=None, upper=None, samples=0)
    if not signal.higher_is_worse:
        rate = rate.complement()
    return replace(
        signal,
        value=rate.value,
        lower=rate.lower,
        upper=rate.upper,
        samples=rate.judged,
        corrected=is_corrected,
    )
