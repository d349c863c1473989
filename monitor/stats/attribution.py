"""How far a quantity shifted at a moment, and which slice of the calls accounts for it.

Each slice is tried against the plain account, that everything got worse at the onset. It can win
in two ways: it arrived and was worse wherever it appeared, as a new version does; or it was always
there and got worse while the rest did not. One that merely holds most calls does neither.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import hypot, inf, isinf, sqrt
from typing import NamedTuple

from msgspec import Struct

# Calls that are close in time are alike, so they say less than their number suggests.
_DISPERSION = 2.0
_MIN_VARIANCE = 1e-3


class Sums(Struct, frozen=True, gc=False):
    """Of values for which higher is worse. `count` is of calls, whatever their weights."""

    count: float = 0.0
    weight: float = 0.0
    total: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, value: float, weight: float = 1.0) -> "Sums":
        return cls(1, weight, weight * value, weight * value * value)

    @classmethod
    def share(cls, failing: float, count: float) -> "Sums":
        return cls(count, count, failing, failing)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.count + other.count,
            self.weight + other.weight,
            self.total + other.total,
            self.squares + other.squares,
        )

    def __sub__(self, part: "Sums") -> "Sums":
        if part.count >= self.count:
            return Sums()  # and not what rounding leaves over
        return self + Sums(-part.count, -part.weight, -part.total, -part.squares)

    @property
    def mean(self) -> float:
        return self.total / self.weight if self.weight > 0 else 0.0

    @property
    def scatter(self) -> float:
        """The sum of squared deviations, as if each call had the same weight."""
        return self.count * (self.squares / self.weight - self.mean**2) if self.weight > 0 else 0.0

    def less(self, level: float) -> "Sums":
        squares = self.squares - 2 * level * self.total + level * level * self.weight
        return Sums(self.count, self.weight, self.total - level * self.weight, squares)


class Cell(NamedTuple):
    """Calls that share every label, on one side of the moment."""

    is_after: bool
    stratum: str  # a case or a task class: what is expected to differ, and is not news
    labels: tuple[tuple[str, str], ...]
    sums: Sums


class Shift(NamedTuple):
    before: Sums  # with its strata in the shares that they have after
    after: Sums
    change: float
    variance: float  # of one call

    @property
    def error(self) -> float:
        return self.error_at(self.variance)

    def error_at(self, variance: float) -> float:
        if not (self.before.count and self.after.count):
            return inf
        return sqrt(variance / self.after.count + self.variance / self.before.count)


def added_up(cells: Iterable[Cell], is_after: bool) -> Sums:
    return sum((cell.sums for cell in cells if cell.is_after == is_after), Sums())


def against_usual(cells: Sequence[Cell]) -> list[Cell]:
    """Each cell less its stratum's earlier mean, or less everyone's if the stratum is new."""
    usual: defaultdict[str, Sums] = defaultdict(Sums)
    for cell in cells:
        if not cell.is_after:
            usual[cell.stratum] += cell.sums
    overall = added_up(cells, False)
    return [c._replace(sums=c.sums.less(usual.get(c.stratum, overall).mean)) for c in cells]


def shift_of(cells: Sequence[Cell]) -> Shift:
    residuals = against_usual(cells)
    before, after = added_up(residuals, False), added_up(residuals, True)
    variance = (before.scatter + after.scatter) / max(before.count + after.count - 2, 1)
    was, now = added_up(cells, False), added_up(cells, True)
    return Shift(
        _in_the_later_mix(was, now, after.mean),
        now,
        after.mean if before.count else 0.0,
        _DISPERSION * max(variance, _MIN_VARIANCE),
    )


def _in_the_later_mix(before: Sums, after: Sums, change: float) -> Sums:
    """What the same mix of strata used to give, so that the two means differ by `change`."""
    return before.less(before.mean - (after.mean - change)) if after.count else before


ERROR_CLASS = "error"  # as the metrics' label is

# Log odds before the data: few slices arrive at the onset, and many are always there.
_FOR_AN_ARRIVAL = 3.0
_AGAINST_A_RESIDENT = 2.0
# With very many calls, the slightest misfit would outweigh any prior.
_MISFIT_FORGIVEN = 0.05
_GROWTH_OF_AN_ARRIVAL = 1.5
_MOST_OF_IT = 0.5


class Ranked(NamedTuple):
    dimension: str
    value: str
    before: Sums
    after: Sums
    share: float  # of the whole shift; the values of one dimension add up to 1
    has_arrived: bool
    score: float  # log odds against the plain account

    @property
    def stands_out(self) -> bool:
        return self.score > 0 and self.share >= _MOST_OF_IT


def rank(cells: Sequence[Cell]) -> list[Ranked]:
    """Best first. Nothing, unless the whole did get worse."""
    whole = shift_of(cells)
    if whole.change <= 0:
        return []
    residuals = against_usual(cells)
    raw, own = _by_slice(cells), _by_slice(residuals)
    everything = added_up(residuals, False), added_up(residuals, True)
    found = []
    for name, (before, after) in own.items():
        is_everything = (before.count, after.count) == (whole.before.count, whole.after.count)
        excess = after.total / whole.after.weight - before.total / whole.before.weight
        if after.count and excess > 0 and not is_everything:
            has_arrived, score = _weigh((before, after), everything, whole)
            share, (was, now) = excess / whole.change, raw[name]
            was = _in_the_later_mix(was, now, after.mean - before.mean)
            found.append(Ranked(*name, was, now, share, has_arrived, score))
    return sorted(found, key=lambda r: (not r.stands_out, -r.score, r.dimension, r.value))


def against_the_rest(dimension: str, value: str, own: Shift, rest: Shift) -> list[Ranked]:
    """For a slice that raised its own alarm. The whole may even have improved meanwhile."""
    if own.change <= 0 or isinf(error := hypot(own.error, rest.error)):
        return []
    excess, others = own.change * own.after.weight, max(rest.change, 0) * rest.after.weight
    lead = own.change - rest.change if rest.change < own.change * _MOST_OF_IT else 0
    score = (lead / error) ** 2 / 2 - _AGAINST_A_RESIDENT
    return [
        Ranked(dimension, value, own.before, own.after, excess / (excess + others), False, score)
    ]


def rank_errors(errors: Mapping[str, tuple[float, float]], whole: Shift) -> list[Ranked]:
    """From each class's count before and after. It says how calls fail, and a slice says where."""
    rises = {
        name: after / max(whole.after.count, 1) - before / max(whole.before.count, 1)
        for name, (before, after) in errors.items()
    }
    total = sum(rise for rise in rises.values() if rise > 0)
    return [
        Ranked(
            ERROR_CLASS,
            name,
            Sums.share(errors[name][0], whole.before.count),
            Sums.share(errors[name][1], whole.after.count),
            rise / total,
            has_arrived=not errors[name][0],
            score=rise / total,
        )
        for name, rise in sorted(rises.items(), key=lambda item: -item[1])
        if rise > 0
    ]


def _by_slice(cells: Sequence[Cell]) -> dict[tuple[str, str], list[Sums]]:
    sides: defaultdict[tuple[str, str], list[Sums]] = defaultdict(lambda: [Sums(), Sums()])
    for cell in cells:
        for label in cell.labels:
            sides[label][cell.is_after] += cell.sums
    return sides


def _weigh(
    own: tuple[Sums, Sums], everything: tuple[Sums, Sums], whole: Shift
) -> tuple[bool, float]:
    (before, after), (all_before, all_after) = own, everything

    def fit(better: Sums, worse: Sums) -> float:
        """The log likelihood gained by letting the two differ."""
        if not (better.count and worse.count):
            return 0.0
        size = better.count * worse.count / (better.count + worse.count)
        return size * max(worse.mean - better.mean, 0) ** 2 / (2 * whole.variance)

    plain = fit(all_before, all_after)
    as_resident = fit(before, after) - plain - _AGAINST_A_RESIDENT
    if after.weight / all_after.weight < _GROWTH_OF_AN_ARRIVAL * before.weight / all_before.weight:
        return False, as_resident
    rest = (all_before - before) + (all_after - after)
    as_arrival = fit(rest, before + after) - (1 - _MISFIT_FORGIVEN) * plain + _FOR_AN_ARRIVAL
    return as_arrival >= as_resident, max(as_arrival, as_resident)
