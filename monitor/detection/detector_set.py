"""The change detectors of one suite or service, and the signals that monitors conclude with."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from monitor.core.clock import HOUR
from monitor.core.signal import Signal, State, Subject
from monitor.signals.spec import ALWAYS, SignalSpec
from monitor.stats import detector_params as params
from monitor.stats.change_detector import ChangeDetector
from monitor.stats.cusum import BernoulliCusum
from monitor.stats.moments import Quantity, StratifiedMoments


class Evaluation(NamedTuple):
    signals: list[Signal]
    # What it wants more evidence on, now: suites, task classes or kinds of judging.
    pending: list[str]


def limit_signal(
    limit: BernoulliCusum, spec: SignalSpec, about: Subject, owner: str, objective: float
) -> Signal:
    """It shows the share that is good or the share that is bad, as its spec does."""
    rate, is_breached = limit.rate(), limit.cusum.is_breached
    if rate and not spec.higher_is_worse:
        rate = rate.complement()
    figures = (rate.value, rate.lower, rate.upper) if rate else (None, None, None)
    return spec.signal(
        about,
        owner,
        state=State.BREACHED if is_breached else State.OK if rate else State.NO_DATA,
        value=figures[0],
        lower=figures[1],
        upper=figures[2],
        samples=rate.judged if rate else 0,
        threshold=objective,
        onset=limit.cusum.since if is_breached else None,
        as_of=limit.as_of,
        measured_from=limit.measured_from,
        is_suspected=limit.needs_samples and not is_breached,
        urgent=is_breached and spec.page_at == ALWAYS,
        note="" if rate else "nothing has been measured yet",
    )


def without_data(signal: Signal, why: str, blind_since: float | None = None) -> Signal:
    """A breach stays a breach until it is seen to end. Nothing else stays as it was."""
    if signal.state == State.BREACHED:
        return replace(signal, note=why)
    is_blind = blind_since is not None
    return replace(signal, state=State.NO_DATA, blind=is_blind, onset=blind_since, note=why)


def only_shown(signal: Signal, why: str) -> Signal:
    """A breach that is no fault notifies nobody."""
    if signal.state != State.BREACHED:
        return signal
    return replace(signal, state=State.OK, threshold=None, onset=None, urgent=False, note=why)


# One hour's cells, each under "NAME" or "NAME/TASK_CLASS".
Cells = dict[str, StratifiedMoments]


class DetectorSet(Struct, array_like=True):
    by_key: dict[str, ChangeDetector] = {}
    closed_hour: int = 0  # the latest

    def advance(
        self,
        quantities: Mapping[str, Quantity],
        hours: Mapping[int, Cells],
        open_from: int,
        now: float,
    ) -> None:
        """`hours` must hold every hour with data since `closed_hour`."""
        for cells in hours.values():
            for key in cells.keys() - self.by_key.keys():
                self.by_key[key] = ChangeDetector()
        for key, detector in list(self.by_key.items()):
            quantity = quantities.get(key.partition("/")[0])
            own = {
                h: cells[key]
                for h, cells in sorted(hours.items())
                if key in cells and h > self.closed_hour
            }
            if quantity is None or not (own or now - _latest(detector) < params.FORGOTTEN_AFTER_S):
                del self.by_key[key]
                continue
            for hour in [hour for hour in own if hour < open_from]:
                detector.close(quantity, hour, own.pop(hour))
            detector.look(quantity, own, now)
        self.closed_hour = max(self.closed_hour, open_from - 1)

    def signals(
        self, quantities: Mapping[str, Quantity], about: Subject, owner: str, now: float
    ) -> Iterator[Signal]:
        for key, detector in sorted(self.by_key.items()):
            name, _, task_class = key.partition("/")
            where = about.narrowed(task_class)
            if signal := detector.signal(quantities[name], where, owner):
                signal = replace(signal, as_of=min(_latest(detector), now))
                is_stale = now - _latest(detector) > max(
                    params.STALE_AFTER_S, 2 * quantities[name].period_s
                )
                yield without_data(signal, "too few calls lately") if is_stale else signal

    def needing_samples(self) -> list[str]:
        return [key for key, detector in self.by_key.items() if detector.needs_samples]

    def is_saturated(self, key: str) -> bool:
        """This share has been learnt as nearly everything, so no rise in it could be seen."""
        detector = self.by_key.get(key)
        if detector is None or detector.is_breached or not detector.baseline.is_ready:
            return False
        return all(
            known.level.mean() >= params.SATURATED_SHARE
            for known in detector.baseline.strata.values()
        )

    def accept(self, quantities: Mapping[str, Quantity], signal: Signal) -> bool:
        key = "/".join(filter(None, [signal.name, signal.about.task_class]))
        if key in self.by_key and signal.name in quantities:
            if quantities[signal.name].period_s <= HOUR:  # a nightly round is all of one level
                self.by_key[key].leave_out_alarms_hour()
            self.by_key[key].accept(quantities[signal.name])
        return key in self.by_key


class Handover(Struct, array_like=True):
    """A test that is newer than a store needs a day. Until then, the earlier baselines decide."""

    until: float | None = None

    def begin(self, earlier: DetectorSet, now: float) -> None:
        if self.until is None:
            is_ready = any(detector.baseline.is_ready for detector in earlier.by_key.values())
            self.until = now + params.HANDOVER_S if is_ready else 0.0

    def is_under_way(self, earlier: ChangeDetector) -> bool:
        """A breach that it raised is also its to end."""
        since = earlier.rolling.breached_at or earlier.drift.breached_at or _latest(earlier)
        return since <= (self.until or 0.0)


def _latest(detector: ChangeDetector) -> float:
    return (detector.latest_hour + 1) * HOUR
