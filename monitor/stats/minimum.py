"""The lowest point of a smooth convex function, by L-BFGS."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]

_STEPS_REMEMBERED = 10
_MAX_STEPS = 1000
_MIN_GAIN = 1e-8  # as a share of the value


def minimum(value_and_gradient: Callable[[Vector], tuple[float, Vector]], at: Vector) -> Vector:
    value, gradient = value_and_gradient(at)
    # Each step, the gradient's change over it, and their product.
    past: deque[tuple[Vector, Vector, float]] = deque(maxlen=_STEPS_REMEMBERED)
    for _ in range(_MAX_STEPS):
        step, enough = -_newton_step(gradient, past), _MIN_GAIN * max(abs(value), 1)
        while True:
            if not (promised := -(gradient @ step)) > enough:
                return at
            new_value, new_gradient = value_and_gradient(at + step)
            if value - new_value >= 1e-4 * promised:
                break
            step /= 2
        change = new_gradient - gradient
        past.append((step, change, float(step @ change)))
        at, value, gradient = at + step, new_value, new_gradient
    return at


def _newton_step(gradient: Vector, past: deque[tuple[Vector, Vector, float]]) -> Vector:
    """The gradient over the curvature, as far as the past steps show it."""
    if not past:
        return gradient / max(float(np.linalg.norm(gradient)), 1)
    found, shares = gradient.copy(), []
    for step, change, product in reversed(past):
        shares.append(step @ found / product)
        found -= shares[-1] * change
    _, change, product = past[-1]
    found *= product / (change @ change)
    for step, change, product in past:
        found += (shares.pop() - change @ found / product) * step
    return found
