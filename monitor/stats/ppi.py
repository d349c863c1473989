"""A failure rate with its 95% interval, by prediction-powered inference (PPI).

The verdicts, weighted back, give the rate. The screen only removes the luck of the draw: if the
judged calls looked worse to it than all calls did, the rate is lowered to match, as far as the
verdicts show that the screen can be trusted. docs/rates.md has the method.
"""

from functools import partial
from itertools import combinations_with_replacement
from operator import add
from typing import NamedTuple

from msgspec import Struct

from monitor.stats.distributions import beta_quantile
from monitor.stats.prediction import NO_PREDICTION, Prediction

Sums = tuple[float, ...]  # empty stands for all zeros


class Row(NamedTuple):
    """A judged call, a sum of them, or the coefficients of a linear function of one."""

    calls: float = 0.0
    predicted_failing: float = 0.0
    predicted_units: float = 0.0
    failing: float = 0.0
    units: float = 0.0


_PAIRS = list(combinations_with_replacement(range(len(Row._fields)), 2))


class PpiSums(Struct, frozen=True, omit_defaults=True, gc=False):
    """Adds up, in any order, over calls, hours and slices. `Evidence()` is none.

    A judged call is a `Row`, and stands for `weight / chance` calls: its reach.
    """

    judged: int = 0
    kept: Sums = ()  # the row's first three, for every screened call, by weight
    rows: Sums = ()  # by reach
    by_reach: Sums = ()  # products of each pair in the row, by reach squared
    by_weight: Sums = ()  # the same products, by reach times weight
    cubes: float = 0.0  # of reach times units

    def __add__(self, other: "PpiSums") -> "PpiSums":
        return PpiSums(
            self.judged + other.judged,
            _plus(self.kept, other.kept),
            _plus(self.rows, other.rows),
            _plus(self.by_reach, other.by_reach),
            _plus(self.by_weight, other.by_weight),
            self.cubes + other.cubes,
        )


def screened(weight: float, prediction: Prediction) -> PpiSums:
    """For every kept call, chosen or not. It was kept with probability 1 / `weight`."""
    return PpiSums(kept=(weight, weight * prediction.failing, weight * prediction.units))


def judged(
    weight: float, chance: float, prediction: Prediction, failing: float, units: float
) -> PpiSums:
    """For a verdict, with the prediction that its call was screened with, not a newer one."""
    reach = weight / chance
    row = Row(1.0, prediction.failing, prediction.units, failing, units)
    products = [row[i] * row[j] for i, j in _PAIRS]
    return PpiSums(
        judged=1,
        rows=tuple([reach * value for value in row]),
        by_reach=tuple([reach * reach * product for product in products]),
        by_weight=tuple([reach * weight * product for product in products]),
        cubes=(reach * units) ** 3,
    )


def counted(failing: float, units: float) -> PpiSums:
    """One answer that was certain to be scored, such as a probe's."""
    return screened(1.0, NO_PREDICTION) + judged(1.0, 1.0, NO_PREDICTION, failing, units)


def product_sum(products: Sums, left: Row, right: Row) -> float:
    """The sum over judged calls of one linear function times another, from their `products`."""
    return sum(
        total * (left[i] * right[j] + (left[j] * right[i] if i != j else 0))
        for total, (i, j) in zip(products, _PAIRS, strict=True)
    )


def _plus(left: Sums, right: Sums) -> Sums:
    return tuple(map(add, left, right)) if left and right else left or right


_TAIL = 0.025
_HALF = 0.5
# A screen fitted on few verdicts is timid, so its predictions may deserve to be stretched.
_MAX_TRUST = 1.5
# In wholly failing answers. These three were tuned on the replays of tests/benchmarks/.
_FEW_FAILURES = 0.1
_PRESUMED_WHOLE = 0.1
_MORE_IF_UNEVEN = 0.65


class Estimate(Struct, frozen=True):
    value: float
    lower: float
    upper: float
    judged: int

    def complement(self) -> "Estimate":
        """The share that is good, from the share that fails."""
        return Estimate(1 - self.value, 1 - self.upper, 1 - self.lower, self.judged)


class _Missed(NamedTuple):
    """The failing answers that a sample happened to miss, which an interval must allow for."""

    step: float  # the share of the estimate that one would carry
    answers: float = _HALF


def proportion(failing: float, total: float) -> Estimate:
    """For independent outcomes. With none, the interval is everything."""
    if not total:
        return Estimate(0.0, 0.0, 1.0, 0)
    rate = failing / total
    return _with_interval(rate, rate * (1 - rate) / total, _Missed(1 / total), round(total))


def estimate(evidence: PpiSums) -> Estimate | None:
    """Failing units over all units; None until a verdict has a unit in it."""
    if not evidence.judged:
        return None
    rows = Row(*evidence.rows)
    if not rows.units:
        return None
    # Dividing by the reach of the verdicts that arrived makes up for those that never did.
    rate = rows.failing / rows.units
    calls, all_failing, all_units = evidence.kept or rows[:3]
    among_all = (all_failing - rate * all_units) / calls
    among_judged = (rows.predicted_failing - rate * rows.predicted_units) / rows.calls

    # How far a call pulls the rate up: in truth, and as the screen sees it.
    pull = Row(failing=1, units=-rate)
    guess = Row(calls=-among_judged, predicted_failing=1, predicted_units=-rate)
    arrived = min(1.0, rows.calls / calls)

    def inherent(left: Row, right: Row) -> float:
        """The (co)variance that would remain if every kept call were judged."""
        return arrived * product_sum(evidence.by_weight, left, right)

    def from_choosing(left: Row, right: Row) -> float:
        return product_sum(evidence.by_reach, left, right) - inherent(left, right)

    scatter = from_choosing(guess, guess)
    trust = min(_MAX_TRUST, max(0.0, from_choosing(pull, guess) / scatter)) if scatter > 0 else 0.0
    error = Row(*(truth - trust * guessed for truth, guessed in zip(pull, guess, strict=True)))
    # The rate and the trust were fitted to these same verdicts, which flatters their errors.
    flattery = evidence.judged / max(1, evidence.judged - 2)
    variance = inherent(pull, pull) + flattery * from_choosing(error, error)
    luck = (among_judged - among_all) * rows.calls / rows.units
    value = min(1.0, max(0.0, rate - trust * luck))
    return _with_interval(
        value, max(0.0, variance) / rows.units**2, _missed(evidence, value), evidence.judged
    )


def _missed(evidence: PpiSums, rate: float) -> _Missed:
    """While failures are few, it is an ordinary answer, failing as much as others have.

    Once they are many, what is left to miss is the rare one that is long or stands for many calls.
    That comes sooner when claims fail together, and matters more the more uneven the verdicts are.
    """
    failing, units, total = Row(failing=1), Row(units=1), Row(*evidence.rows).units
    products = partial(product_sum, evidence.by_reach)
    squares = products(units, units)
    ordinary, heavy = squares / total**2, evidence.cubes / squares / total
    presumed = _PRESUMED_WHOLE * (squares / total) ** 2
    together = (products(failing, failing) + presumed) / (products(failing, units) + presumed)
    many = rate / (rate + ordinary * _FEW_FAILURES / together**2)
    return _Missed(
        step=(1 - many) * ordinary * together + many * heavy,
        answers=_HALF + _MORE_IF_UNEVEN * many * (1 - ordinary / heavy),
    )


def _with_interval(value: float, variance: float, missed: _Missed, count: int) -> Estimate:
    lower = 1 - _upper_bound(1 - value, variance, missed.step, _HALF)
    return Estimate(value, min(lower, value), _upper_bound(value, variance, *missed), count)


def _upper_bound(value: float, variance: float, step: float, answers: float) -> float:
    """From the beta distribution that fits the verdicts and so many more failing answers.

    Rare failures are mostly absent from a sample, so its own variance is too hopeful. With no
    failure at all three quarters is added, which gives the rule of three.
    """
    if value > 1 - 1e-9:
        return 1.0
    extra = answers if value > 0 else 0.75
    mean = (value + extra * step) / (1 + extra * step)
    spread = (variance + extra * (step * (1 - value)) ** 2) / (1 + extra * step) ** 2
    size = mean * (1 - mean) / spread
    return max(value, beta_quantile(mean * size, (1 - mean) * size, 1 - _TAIL))
