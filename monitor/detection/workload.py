"""Signals that users' own requests move, such as cost. A rise alerts only with a reason.

The reason is a change of ours or the provider's that came with it, or else that it has lasted.
"""

from collections.abc import Mapping, Sequence
from math import exp, log1p
from statistics import median
from typing import NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from monitor.core.clock import HOUR
from monitor.core.rollup import Rollup
from monitor.core.signal import Signal, State
from monitor.core.sketch import quantile
from monitor.detection.detector_set import only_shown
from monitor.detection.releases import Release
from monitor.stats import detector_params as params
from monitor.stats.change_detector import ChangeDetector
from monitor.stats.cost_split import typical_price
from monitor.stats.habit import History, Levels, Usual, at_least, excesses, raised, usual_of
from monitor.stats.moments import Quantity, StratifiedMoments

LASTED = "it has lasted for days, with no change to account for it"
_WORKLOAD = "it has moved with the workload: no release or change of model came with it"


class Reading(NamedTuple):
    """Of one hour. Higher is worse."""

    levels: Levels
    prompts: Levels = {}  # the tokens of the shortest
    token_usd: float = 0.0  # what one more input token in each call adds to a task


def reading_of(
    quantity: Quantity, cell: StratifiedMoments, by_class: Mapping[str, Rollup] | None
) -> Reading:
    """`by_class` is given for the signal that a longer prompt would raise."""
    levels = {
        name: (part.count, quantity.sign * part.total / part.count)
        for name, part in cell.items()
        if part.count >= params.MIN_HABIT_CALLS
    }
    prompts, usd = {}, 0.0
    for name, rollup in (by_class or {}).items():
        tokens, usage = rollup.sketches.get("input_tokens", {}), rollup.usage
        if name in levels and usage.input and sum(tokens.values()) >= params.MIN_UNCLIPPED_COUNT:
            prompts[name] = levels[name][0], quantile(tokens, params.SHORTEST_PROMPTS) or 0.0
            inputs_usd = rollup.cost_usd * typical_price(replace(usage, output=0))
            usd += inputs_usd / typical_price(usage) / usage.input * rollup.answered
    return Reading(levels, prompts, usd / (sum(n for n, _ in prompts.values()) or 1))


class _Rise(Struct, array_like=True):
    onset: float
    note: str
    usual: Usual  # from before it, so that it is not learnt
    hours_to_end: int
    per_token: float = 0.0  # where longer prompts showed it: one token's share of a task's cost
    excess: float = 0.0  # lately


class WorkloadTest(Struct, array_like=True):
    levels: History = field(default_factory=History)
    prompts: History = field(default_factory=History)
    rise: _Rise | None = None
    confirmed_at: float | None = None  # the plain detector's breach that has a reason
    reason: str = ""

    def advance(
        self,
        quantity: Quantity,
        hours: Mapping[int, Reading],
        releases: Sequence[Release],
        plain: ChangeDetector,
        alerts_once_lasted: bool,
        open_from: int,
        now: float,
    ) -> None:
        """`hours` are those that had not closed at the last call."""
        size = quantity.size_of(quantity.change)
        for hour, reading in sorted(hours.items()):
            if hour < open_from and reading.levels:
                self.levels.add(hour, reading.levels)
                self.prompts.add(hour, reading.prompts)
                if alerts_once_lasted and not (self.rise or self.confirmed_at):
                    self.rise = self._lasted(size, hour + 1)
        current = {
            hour: reading
            for hour, reading in hours.items()
            if hour >= open_from and now - hour * HOUR >= params.MIN_PART_OF_AN_HOUR_S
        }
        if self.rise:
            self._follow(self.rise, size, current)
        elif not self.confirmed_at:
            share = max((reading.token_usd for reading in hours.values()), default=0.0)
            found = (self._came_with(r, size, current, share, plain) for r in releases)
            self.rise = next(filter(None, found), None)

    def decided(
        self, quantity: Quantity, shown: Signal, plain: ChangeDetector, reason: str | None
    ) -> Signal:
        """`reason` is one that the plain detector's breach has now, if it has any."""
        breached_at = plain.rolling.breached_at or plain.drift.breached_at
        if breached_at is None:
            self.confirmed_at = None
        elif reason is not None and not (self.confirmed_at or self.rise):
            self.confirmed_at, self.reason = breached_at, reason
        if self.confirmed_at:
            return replace(shown, note="; ".join(filter(None, [self.reason, shown.note])))
        if self.rise is None or shown.value is None:
            return only_shown(shown, _WORKLOAD)
        figures = plain.figures_since(quantity, self.rise.onset)
        baseline = figures["value"] / exp(quantity.sign * self.rise.excess)
        return replace(
            shown,
            state=State.BREACHED,
            baseline=baseline,
            threshold=baseline * (1 + quantity.change),
            onset=self.rise.onset,
            note=self.rise.note,
            **figures,
        )

    def accept(self, onset: float | None) -> None:
        """Its habits are now those since the onset, whose own hour is partly the old level."""
        for history in (self.levels, self.prompts) if onset else ():
            history.hours = {h: v for h, v in history.hours.items() if h * HOUR > (onset or 0)}
        self.rise = self.confirmed_at = None

    def _lasted(self, size: float, end: int) -> _Rise | None:
        start = end - params.LASTED_HOURS
        earlier = self.levels.week_before(start)
        if len(earlier) < params.MIN_HABIT_HOURS or start - min(earlier) < params.MIN_HABIT_SPAN:
            return None
        usual = usual_of(earlier)
        lately = excesses(self.levels.between(start, end), usual)
        high = [hour for hour, excess in lately.items() if excess > size]
        if (
            len(high) < max(params.LASTED_SHARE * len(lately), params.MIN_HABIT_HOURS / 2)
            or high[-1] - high[0] < params.MIN_LASTED_SPAN
        ):
            return None
        excess = median(lately.values())
        return _Rise(high[0] * HOUR, LASTED, usual, params.LASTED_ENDS_HOURS, 0.0, excess)

    def _came_with(
        self,
        release: Release,
        size: float,
        current: Mapping[int, Reading],
        token_usd: float,
        plain: ChangeDetector,
    ) -> _Rise | None:
        """The first hours after it must all be above both their habit and the hours before it."""
        closed = [hour for hour in self.levels.hours if hour > release.hour]
        if len(closed) > params.HOURS_AFTER_RELEASE:
            return None
        earlier = self.levels.week_before(release.hour)
        if len(earlier) < params.HOURS_AFTER_RELEASE:
            return None
        usual = usual_of(earlier)
        before = at_least(usual, _last(earlier))
        levels = self.levels.between(release.hour, 2**62) | {
            h: r.levels for h, r in current.items()
        }
        since = excesses(levels, before)
        note, onset = f"it came with a change: {release.what}", release.hour * HOUR
        latest = since[max(since)] if since else 0.0
        # A level that the past week never came near needs no more hours to show it.
        record = max(excesses(earlier, usual).values())
        is_plain = plain.is_breached and latest > max(record + size / 2, size)
        if is_plain or (plain.baseline.is_ready and _all_above(since, release.hour, size)):
            return _Rise(onset, note, before, params.RELEASE_ENDS_HOURS, 0.0, latest)

        # A longer prompt lengthens even the shortest calls, which users' habits seldom do.
        prompts = self.prompts.week_before(release.hour)
        if not (prompts and token_usd and plain.baseline.is_ready):
            return None
        typical_usd = exp(median(level for hour in earlier.values() for _, level in hour.values()))
        before, per_token = raised(usual_of(prompts), _last(prompts)), token_usd / typical_usd
        after = self.prompts.between(release.hour, 2**62) | {
            h: r.prompts for h, r in current.items()
        }
        added = excesses(after, before)
        if not _all_above(added, release.hour, (exp(size) - 1) / per_token):
            return None
        tokens = min(more for hour, more in added.items() if hour > release.hour)
        note += f"; even the shortest prompts have {tokens:,.0f} more tokens"
        return _Rise(
            onset, note, before, params.RELEASE_ENDS_HOURS, per_token, log1p(tokens * per_token)
        )

    def _follow(self, rise: _Rise, size: float, current: Mapping[int, Reading]) -> None:
        history, first = self.prompts if rise.per_token else self.levels, int(rise.onset // HOUR)
        latest = sorted(h for h in history.hours if h > first)[-params.RECENT_HOURS :]
        hours = history.between(min(latest, default=2**62), 2**62)
        hours |= {h: r.prompts if rise.per_token else r.levels for h, r in current.items()}
        lately = list(excesses(hours, rise.usual).values())
        if rise.per_token:
            lately = [log1p(max(tokens * rise.per_token, 0)) for tokens in lately]
        if not lately:
            # Once every task class has been replaced, nothing could end it.
            self.rise = None if len(latest) >= params.RECENT_HOURS else rise
            return
        rise.excess = median(lately[-rise.hours_to_end :])
        if len(lately) >= rise.hours_to_end and max(lately[-rise.hours_to_end :]) < size / 2:
            self.rise = None
            # What has been reported must not be taken for a habit, or be reported again as lasting.
            for kept in (self.levels, self.prompts):
                kept.hours = {h: levels for h, levels in kept.hours.items() if h < first}


def _last(hours: Mapping[int, Levels]) -> dict[int, Levels]:
    return {hour: hours[hour] for hour in sorted(hours)[-params.HOURS_AFTER_RELEASE :]}


def _all_above(excess: Mapping[int, float], after: int, size: float) -> bool:
    first = [value for hour, value in excess.items() if hour > after][: params.HOURS_AFTER_RELEASE]
    return len(first) == params.HOURS_AFTER_RELEASE and min(first) > size
