"""Fits a screen to judged calls, by ridge logistic regression.

It is imported only to fit one, since NumPy is slow to import.
"""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from monitor.judge.screen import Screen
from monitor.judge.screen_features import BUCKETS
from monitor.stats.minimum import Vector, minimum
from monitor.stats.prediction import Example


class _Prior(NamedTuple):
    """How far weights are expected to stray from zero, in log odds."""

    together: float  # for one standard deviation of all the measures at once
    measure: float  # for one standard deviation of one
    terms: float


# Grounding's measures all point one way, and which words are new says less than how many are.
# A refusal is in its wording.
_PRIORS = {"grounding": _Prior(2.0, 0.2, 1.0), "refusal": _Prior(0.0, 0.25, 5.0)}
_INTERCEPT_PRIOR = 2.0
_SHAPE_PRIOR = 0.6  # a shape's own weights, against the shared ones
_STRETCH_PRIOR = 0.5
# Keeps a measure that has barely varied so far from swamping the rest when it does.
_MIN_SCALE = 0.05
_FOLDS = 3
# A screen that is right is set aside in at most one fit of this many, and only until the next.
_ODDS_OF_CHANGE = 100


class Fitted(NamedTuple):
    screen: Screen
    unseen: Vector  # each example's log odds, by a fit that left it out


class _Design:
    """A row for each example: its dense columns, and then its bag of terms at unit length."""

    def __init__(self, dense: Vector, bags: Sequence[Collection[int]] = ()) -> None:
        self._dense, self._buckets = dense, BUCKETS if bags else 0
        self._counts = np.array([len(bag) for bag in bags] or [0] * len(dense))
        self._terms = np.fromiter(chain.from_iterable(bags), int)
        self._values = 1 / np.sqrt(np.maximum(self._counts, 1))
        self._with_terms = np.flatnonzero(self._counts)
        self._starts = (self._counts.cumsum() - self._counts)[self._with_terms]

    def times(self, weights: Vector) -> Vector:
        of_dense, of_terms = np.split(weights, [self._dense.shape[1]])
        sums = np.zeros(len(self._dense))
        sums[self._with_terms] = np.add.reduceat(of_terms.take(self._terms), self._starts)
        logits: Vector = self._dense @ of_dense + self._values * sums
        return logits

    def transposed_times(self, by_row: Vector) -> Vector:
        by_term = np.repeat(by_row * self._values, self._counts)
        return np.append(by_row @ self._dense, np.bincount(self._terms, by_term, self._buckets))


def fitted(kind: str, examples: Sequence[Example]) -> Fitted:
    failing, units, size, importance = np.array(
        [(e.failing, e.units, e.features.size, e.weight) for e in examples], float
    ).T
    importance /= importance.mean()
    failed = np.sign(failing)

    measures = np.array([e.features.measures for e in examples])
    centre, scale = measures.mean(axis=0), measures.std(axis=0) + _MIN_SCALE
    standard = (measures - centre) / scale
    block = np.column_stack([np.ones(len(examples)), standard.mean(axis=1), standard])
    prior = _PRIORS[kind]
    spread = np.array([_INTERCEPT_PRIOR, prior.together, *[prior.measure] * len(centre)])

    # One block of weights serves every call, and each shape adds a block of its own.
    shape_of = np.array([[e.features.shape] for e in examples])
    shapes = np.unique(shape_of).tolist()
    dense = np.hstack([block, *(block * (shape_of == shape) for shape in shapes)])
    spreads = [spread, np.tile(_SHAPE_PRIOR * spread, len(shapes)), np.full(BUCKETS, prior.terms)]

    design = _Design(dense, [example.features.terms for example in examples])
    weights, unseen = _tempered_weights(design, failed, importance, np.concatenate(spreads))
    shared, *own = weights[:-BUCKETS].reshape(-1, len(spread))

    def unscaled(of_block: Vector) -> tuple[float, ...]:
        slopes = (of_block[2:] + of_block[1] / len(centre)) / scale
        return (float(of_block[0] - slopes @ centre), *slopes.tolist())

    others = importance @ (failed * (units - 1))
    screen = Screen(
        by_shape={
            shape: unscaled(shared + extra) for shape, extra in zip(shapes, own, strict=True)
        },
        shared=unscaled(shared),
        term_weights=tuple(weights[-BUCKETS:].tolist()),
        further_units=max(0.0, float(importance @ (units - 1) / (importance @ size))),
        further_share=float(importance @ (failing - failed) / others) if others > 0 else 0.0,
    )
    return Fitted(screen, unseen)


def since_change(newest_first: Sequence[Example], unseen: Vector) -> int | None:
    """How many of the newest examples a constant clearly predicts better than the screen does."""
    failed = np.array([example.failing > 0 for example in newest_first])
    counts, failures = np.arange(1, len(failed) + 1), np.cumsum(failed)
    # The constant is learnt along the way, so that it too is scored on what it has not seen.
    rate = (failures - failed + 0.5) / counts
    by_constant = np.log(np.where(failed, rate, 1 - rate))
    by_screen = failed * unseen - np.logaddexp(0, unseen)
    lead = np.cumsum(by_constant - by_screen)
    return int(lead.argmax()) + 1 if lead.max() > np.log(_ODDS_OF_CHANGE) else None


def _tempered_weights(
    design: _Design, failed: Vector, importance: Vector, spread: Vector
) -> tuple[Vector, Vector]:
    """The fitted weights, made only as sure as they prove to be on examples left out.

    A screen that had learned noise would otherwise choose calls unevenly for no gain.
    """
    fold = np.arange(len(failed)) % _FOLDS
    unseen = np.zeros(len(failed))
    for left_out in range(_FOLDS):
        logits = design.times(_solve(design, failed, importance * (fold != left_out), spread))
        unseen[fold == left_out] = logits[fold == left_out]
    middle = importance @ unseen / len(failed)
    line = _Design(np.column_stack([np.ones(len(failed)), unseen - middle]))
    line_spread = np.array([_INTERCEPT_PRIOR, _STRETCH_PRIOR])
    shift, stretch = _solve(line, failed, importance, line_spread, offset=unseen)
    stretch = max(-1.0, stretch)

    weights: Vector = (1 + stretch) * _solve(design, failed, importance, spread)
    weights[0] += shift - stretch * middle
    return weights, unseen + shift + stretch * (unseen - middle)


def _solve(
    design: _Design,
    outcomes: Vector,
    importance: Vector,
    spread: Vector,
    offset: Vector | float = 0.0,
) -> Vector:
    """The likeliest weights, when each has a normal prior around zero with this `spread`."""

    def loss_and_gradient(at: Vector) -> tuple[float, Vector]:
        logits = offset + design.times(spread * at)
        log_total = np.logaddexp(0, logits)
        loss = importance @ (log_total - outcomes * logits) + at @ at / 2
        errors = importance * (np.exp(logits - log_total) - outcomes)
        return float(loss), spread * design.transposed_times(errors) + at

    return spread * minimum(loss_and_gradient, np.zeros(len(spread)))
