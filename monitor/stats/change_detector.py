"""One quantity, tested hour by hour against a rolling baseline and against a pinned one."""

from collections.abc import Mapping
from itertools import takewhile
from math import ceil, exp, sqrt
from typing import Any, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from monitor.core.clock import HOUR
from monitor.core.signal import Signal, State, Subject
from monitor.stats import detector_params as params
from monitor.stats.cusum import Cusum, Relapses, share_evidence
from monitor.stats.lasting import Persistence
from monitor.stats.moments import Quantity, StratifiedMoments
from monitor.stats.ppi import proportion
from monitor.stats.seasonal_baseline import Residual, SeasonalBaseline

MOVED_MOST = "it moved most in the task class "


class _Recent(Struct, array_like=True, gc=False):
    hour: int
    count: float
    value: float
    expected: float | None
    variance: float


class _Window(NamedTuple):
    size: float
    value: float
    expected: float | None
    error: float
    first_hour: int

    def change(self, quantity: Quantity) -> float:
        return 0.0 if self.expected is None else quantity.sign * (self.value - self.expected)


class ChangeDetector(Struct, array_like=True):
    baseline: SeasonalBaseline = field(default_factory=SeasonalBaseline)
    rolling: Cusum = Cusum()
    drift: Cusum = Cusum()
    # Hours that may be the start of an incident. The baseline learns them only if they were not.
    held_back: list[tuple[int, StratifiedMoments]] = []
    recent: list[_Recent] = []
    open: list[_Recent] = []
    score: float = 0.0  # of the rolling test, with the open hours
    depth: float = 0.0  # how large the present breach has surely been
    needs_samples: bool = False
    is_urgent: bool = False
    mover: str = ""  # the stratum that has moved most
    mixed_hour: int = 0  # partly from before a change that was accepted
    relapses: Relapses = field(default_factory=Relapses)
    persistence: Persistence | None = None
    has_lasted: bool = False  # the present breach is no blip
    has_paged: bool = False  # for whoever decides that from several detectors

    @property
    def latest_hour(self) -> int:
        hours = self.open or self.recent
        return hours[-1].hour if hours else int(self.baseline.at // HOUR) - 1

    @property
    def is_undecided(self) -> bool:
        """Looking again soon could raise an alarm or a page."""
        return (self.needs_samples and not self.is_breached) or self._awaits_later_calls

    @property
    def _awaits_later_calls(self) -> bool:
        return self.persistence is not None and not self.has_lasted

    def calls_since(self, hour: int) -> float:
        return sum(one.count for one in (*self.recent[-2:], *self.open) if one.hour >= hour)

    @property
    def is_breached(self) -> bool:
        return self.rolling.is_breached or self.drift.is_breached

    @property
    def evidence(self) -> float:
        """For a change, by the rolling test."""
        return params.ALARM if self.rolling.is_breached else self.score

    @property
    def onset(self) -> float | None:
        return next((test.since for test in (self.rolling, self.drift) if test.is_breached), None)

    def close(self, quantity: Quantity, hour: int, cell: StratifiedMoments) -> None:
        """Each hour once, in order, when nothing more will arrive for it."""
        if not cell or hour == self.mixed_hour:
            return
        reading = self.baseline.read(quantity, cell, hour)
        self.recent = [
            *self.recent[1 - params.RECENT_HOURS :],
            self._noted(quantity, hour, cell, reading),
        ]
        self.open = []
        if reading is None and self.rolling.score:
            self._give_up_on_lost_strata(hour)
        was_breached = self.rolling.is_breached
        test = self._tested(self.rolling, quantity, hour, reading, (hour + 1) * HOUR)
        self.rolling = self.relapses.noted(self.rolling, test, (hour + 1) * HOUR)
        if not self.rolling.is_breached:
            self._test_drift(quantity, hour, cell)
        if was_breached and not self.rolling.is_breached:
            self.held_back = []
        self.held_back.append((hour, cell))
        kept = params.MAX_HOURS_HELD_BACK if self.rolling.score else 0
        while len(self.held_back) > kept:
            earlier_hour, earlier = self.held_back.pop(0)
            if not self.rolling.is_breached:
                self.baseline.learn(quantity, earlier, earlier_hour)

    def look(self, quantity: Quantity, cells: Mapping[int, StratifiedMoments], now: float) -> None:
        """At the hours that are still open. A breach, or its end, need not wait for them."""
        test, self.open, elapsed = self.rolling, [], 1.0
        for hour, cell in sorted(cells.items()):
            if cell:
                elapsed = min(max(now / HOUR - hour, 0.02), 1.0)
                reading = self.baseline.read(quantity, cell, hour, elapsed=elapsed)
                self.open.append(self._noted(quantity, hour, cell, reading))
                test = self._tested(test, quantity, hour, reading, now)
        self._tell_from_a_blip(quantity, test, now)
        is_new = test.is_breached and not self.rolling.is_breached
        if is_new and not self.has_lasted and elapsed < params.BLIP_DILUTED:
            test = Cusum(params.ALARM - params.SUSPICION / 2, test.since)
        if test.is_breached != self.rolling.is_breached:
            self.held_back = self.held_back if test.is_breached else []
            self.rolling = test = self.relapses.noted(
                self.rolling, test if test.is_breached else Cusum(), now
            )
        self.score = test.score
        self.depth = max(self.depth, self._least_change(quantity)) if test.is_breached else 0.0
        is_deep = bool(quantity.page_at and self.depth >= quantity.size_of(quantity.page_at))
        self.is_urgent = is_deep and self.has_lasted
        self.needs_samples = test.needs_samples(params.SUSPICION, self._calm) or (
            is_deep and not self.has_lasted
        )
        latest = cells.get(max(cells, default=0)) or (
            self.held_back[-1][1] if self.held_back else {}
        )
        self.mover = (
            self._mover(quantity, latest) if self.is_breached and not quantity.is_sparse else ""
        )

    def suspect(self, evidence: float, since: float) -> None:
        """Gives the test a head start, because something that goes with this quantity has moved."""
        test = self.rolling
        score = min(test.score + evidence, params.ALARM - params.MIN_OWN_EVIDENCE)
        if self.baseline.is_ready and not test.is_breached and score > test.score:
            self.rolling = Cusum(score, since if test.since is None else test.since)

    def reassure(self) -> None:
        """The same, toward the end of a breach."""
        if self.rolling.is_breached:
            self.rolling = replace(self.rolling, score=min(self.rolling.score, params.CALM / 2))

    def leave_out_alarms_hour(self) -> None:
        """Learnt as the new level, it would raise the alarm again in the next."""
        if self.rolling.breached_at:
            self.mixed_hour = ceil(self.rolling.breached_at / HOUR) - 1

    def accept(self, quantity: Quantity) -> None:
        """Takes the level that it has now as normal."""
        if self.rolling.is_breached:
            self.baseline.forget_levels()
            # The incident's first hour is partly the old level.
            for hour, cell in self.held_back[1:][-params.RECENT_HOURS :]:
                self.baseline.learn(quantity, cell, hour)
        else:
            self.baseline.pin()
        self.rolling = self.drift = Cusum()
        self.relapses, self.persistence, self.has_lasted = Relapses(), None, False
        self.held_back, self.recent, self.is_urgent, self.depth = [], [], False, 0.0

    def figures_since(self, quantity: Quantity, since: float | None) -> dict[str, Any]:
        """For another test's signal, whose value must not be of hours from before its own."""
        signal = self.signal(quantity, Subject(), "", since)
        names = "value", "lower", "upper", "samples", "measured_from"
        return {name: getattr(signal, name) for name in names} if signal else {}

    def signal(
        self, quantity: Quantity, about: Subject, owner: str, since: float | None = None
    ) -> Signal | None:
        """None until it has had some data."""
        if (window := self._window(quantity, since or self.onset)) is None:
            return None
        low, high = (
            window.value - params.Z_95 * window.error,
            window.value + params.Z_95 * window.error,
        )
        if quantity.is_share:
            share = min(max(window.value, 0.0), 1.0)
            # The error is of a share at the expected level. It says how many independent
            # outcomes the window is worth, and the interval is of so many at the level seen.
            level = share if window.expected is None else window.expected
            level = min(max(level, params.MIN_SHARE), 1 - params.MIN_SHARE)
            worth = min(level * (1 - level) / window.error**2, window.size)
            rate = proportion(share * worth, worth)
            low, high = rate.lower, rate.upper
        normal, threshold, note = window.expected, None, "learning its baseline, which takes a day"
        if normal is not None:
            hour, is_drift = (
                (self.open or self.recent)[-1].hour,
                not self.rolling.is_breached and self.drift.is_breached,
            )
            normal += self.baseline.pinned_offset() if is_drift else 0.0
            threshold = normal + quantity.sign * self._size(quantity, hour, is_drift)
            note = "it has drifted from its pinned baseline" if is_drift else ""
        if self.mover:
            note = "; ".join(filter(None, [note, MOVED_MOST + self.mover]))
        lower, upper = sorted((_shown(quantity, low), _shown(quantity, high)))
        return Signal(
            name=quantity.name,
            about=about,
            owner=owner,
            state=State.BREACHED
            if self.is_breached
            else State.NO_DATA
            if normal is None
            else State.OK,
            unit=quantity.unit,
            higher_is_worse=quantity.sign > 0 and not quantity.shows_good_share,
            value=_shown(quantity, window.value),
            lower=lower,
            upper=upper,
            samples=round(window.size),
            baseline=None if normal is None else _shown(quantity, normal),
            threshold=None if threshold is None else _shown(quantity, threshold),
            onset=self.onset,
            measured_from=window.first_hour * HOUR,
            urgent=self.is_urgent,
            note=note,
        )

    @property
    def _calm(self) -> float:
        return params.CALM * self.relapses.factor

    def _tell_from_a_blip(self, quantity: Quantity, test: Cusum, now: float) -> None:
        if not (test.is_breached and quantity.must_last) or self.is_urgent:
            self.persistence, self.has_lasted = None, test.is_breached
            return
        hours = [one for one in (*self.recent, *self.open) if one.expected is not None]
        if self.has_lasted or not hours:
            return
        if self.persistence is None:
            tail_s = 2 * exp(hours[-1].value) if quantity.unit == "seconds" else 0.0
            self.persistence = Persistence(
                now + params.BLIP_S + min(tail_s, params.MAX_BLIP_TAIL_S)
            )
        size, sign = quantity.size_of(quantity.change), quantity.sign
        share = min((hours[-1].expected or 0) + size, 0.5)
        spread = share * (1 - share) if quantity.is_share else self.baseline.spread.mean()
        sums = {h.hour: (h.count, h.count * sign * (h.value - (h.expected or 0))) for h in hours}
        self.has_lasted = self.persistence.is_shown(sums, size, spread, now)

    def _give_up_on_lost_strata(self, hour: int) -> None:
        """Once every case or class has been replaced, nothing could end the test, or be learnt."""
        *_, first = takewhile(lambda one: one.expected is None, reversed(self.recent))
        if hour - first.hour >= params.RECENT_HOURS - 1:
            self.rolling = Cusum()
            self.held_back = [held for held in self.held_back if held[0] >= first.hour]

    def _tested(
        self, test: Cusum, quantity: Quantity, hour: int, reading: Residual | None, now: float
    ) -> Cusum:
        # The hour that raised the alarm cannot also end it.
        if (
            reading is None
            or not self.baseline.is_ready
            or hour * HOUR < (test.breached_at or 0) <= (hour + 1) * HOUR
        ):
            return test
        evidence = self._evidence(quantity, hour, reading)
        if not test.is_breached and test.score + evidence >= params.ALARM:
            # A change can be certain, and still be smaller than the threshold.
            window = self._window(quantity, hour * HOUR if test.since is None else test.since)
            if not window or window.change(quantity) < quantity.size_of(quantity.change):
                evidence = params.ALARM - params.SUSPICION / 2 - test.score
        return test.after(evidence, hour * HOUR, now, params.ALARM, self._calm)

    def _test_drift(self, quantity: Quantity, hour: int, cell: StratifiedMoments) -> None:
        if self.baseline.is_ready and (
            reading := self.baseline.read(quantity, cell, hour, pinned=True)
        ):
            evidence, now = self._evidence(quantity, hour, reading, pinned=True), (hour + 1) * HOUR
            if now - (self.drift.since or now) < params.MIN_DRIFT_S:
                evidence = min(evidence, params.CALM - self.drift.score)
            # It takes more to end, since a slow change hovers near the line for long.
            evidence = min(evidence, params.MAX_EVIDENCE_IN_AN_HOUR / 4)
            self.drift = self.drift.after(
                evidence, hour * HOUR, now, params.ALARM, 2 * params.ALARM
            )

    def _size(self, quantity: Quantity, hour: int, pinned: bool) -> float:
        """The change that matters, or the least that so uncertain a baseline can show."""
        size = quantity.size_of(quantity.change) * (params.DRIFT_SIZE if pinned else 1)
        return max(size, 3 * self.baseline.error(quantity, hour, pinned))

    def _evidence(
        self, quantity: Quantity, hour: int, reading: Residual, pinned: bool = False
    ) -> float:
        size = max(self._size(quantity, hour, pinned), 3 * reading.error)
        # The worse a breach has been, the sooner a return to normal shows. At twice the size, the
        # test still leans toward recovery only under the threshold.
        aim = size if pinned else max(params.AIM * size, min(self.depth, 2 * size))
        # An error in the baseline is the same every hour, so it must not be allowed to add up.
        allowance = max(self.baseline.error(quantity, hour, pinned), reading.error)
        variance = reading.variance * self.baseline.inflation(quantity)
        change = quantity.sign * reading.clipped - allowance
        if quantity.is_share:
            good = max(reading.expected + allowance, params.MIN_SHARE)
            if good + size >= 1:
                return -params.CALM  # it cannot get that much worse
            bad = min(good + aim, (good + size + 1) / 2)
            level = min(max(reading.expected, params.MIN_SHARE), 1 - params.MIN_SHARE)
            worth = level * (1 - level) / variance
            seen = min(max(good + change, good), 1 - params.MIN_SHARE)
            evidence = share_evidence((good + change) * worth, worth, good, bad)
            surprise = share_evidence(seen * worth, worth, good, seen) * (
                worth >= params.MIN_OUTCOMES_TO_GLARE
            )
            # However much a share wanders with the workload, it does not wander to the very end.
            is_total = reading.expected + reading.residual >= params.TOTAL_SHARE
            if is_total and change >= size and reading.size >= params.MIN_OUTCOMES_TO_BE_TOTAL:
                evidence = max(evidence, params.MAX_EVIDENCE_IN_AN_HOUR * quantity.caution)
        else:
            evidence = aim * (change - aim / 2) / variance
            surprise = change**2 / variance / 2
            # Allowing for a long run of like hours is too cautious for one that stands far out.
            alone = sqrt(reading.variance * self.baseline.noisiness(quantity))
            if (
                change >= max(size, params.OUTLYING_Z * sqrt(quantity.caution) * alone)
                and size >= params.OUTLYING_Z / 2 * alone
            ):
                evidence = max(evidence, params.MAX_EVIDENCE_IN_AN_HOUR * quantity.caution)
        is_glaring = (
            change >= params.GLARING_CHANGE * size
            and surprise >= params.GLARING_Z**2 / 2
            and not pinned
        )
        if evidence > 0:
            evidence = min(evidence / quantity.caution, params.MAX_EVIDENCE_IN_AN_HOUR)
        return params.ALARM if is_glaring else evidence

    def _noted(
        self, quantity: Quantity, hour: int, cell: StratifiedMoments, reading: Residual | None
    ) -> _Recent:
        if reading and self.baseline.is_ready:
            variance = reading.variance * self.baseline.noisiness(quantity)
            return _Recent(
                hour, reading.size, reading.expected + reading.residual, reading.expected, variance
            )
        count = sum(part.count for part in cell.values())
        mean = sum(part.total for part in cell.values()) / count
        return _Recent(hour, count, mean, None, self.baseline.plain_variance(quantity, cell))

    def _window(self, quantity: Quantity, since: float | None) -> _Window | None:
        """The latest hours, as few as give a useful interval."""
        hours = [*self.recent, *self.open]
        if not hours:
            return None
        start = max(since or 0, (hours[-1].hour + 1 - params.RECENT_HOURS) * HOUR)
        wanted = (4 / quantity.size_of(quantity.change)) ** 2
        count = precision = value = expected = 0.0
        first = hours[-1].hour
        for one in reversed(hours):
            is_alike = (one.expected is None) == (hours[-1].expected is None)
            if precision and (precision >= wanted or one.hour * HOUR < start or not is_alike):
                break
            # While it is learning, an hour's variance depends on its own value, and would bias it.
            weight = one.count if one.expected is None else 1 / one.variance
            count, precision, first = count + one.count, precision + 1 / one.variance, one.hour
            value, expected = value + weight * one.value, expected + weight * (one.expected or 0)
        if hours[-1].expected is None:
            return _Window(count, value / count, None, sqrt(1 / precision), first)
        return _Window(count, value / precision, expected / precision, sqrt(1 / precision), first)

    def _least_change(self, quantity: Quantity) -> float:
        window = self._window(quantity, self.onset)
        return window.change(quantity) - params.Z_95 * window.error if window else 0.0

    def _mover(self, quantity: Quantity, cell: StratifiedMoments) -> str:
        def moved(name: str) -> float:
            level = self.baseline.level_of(name)
            part = cell[name]
            return 0.0 if level is None else quantity.sign * (part.total - part.count * level)

        return max(cell, key=moved) if len(cell) > 1 else ""


def _shown(quantity: Quantity, value: float) -> float:
    if not quantity.is_share:
        return exp(value)
    share = min(max(round(value, 12), 0.0), 1.0)  # a sum of levels may miss 0 or 1 by rounding
    return 1 - share if quantity.shows_good_share else share
