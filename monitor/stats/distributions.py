"""The beta distribution, and the binomial and Student's t, which follow from it.

SciPy would add 140 MiB to an install for these. The tests hold them to its values.
"""

from functools import lru_cache
from math import exp, inf, lgamma, log, log1p, pi, sqrt, ulp
from statistics import NormalDist

_MAX_STEPS = 200
_SMALLEST = 1e-300


def binomial_at_least(successes: int, trials: int, chance: float) -> float:
    if not 0 < successes <= trials:
        return float(successes <= 0)
    return beta_cdf(successes, trials - successes + 1, chance)


def t_quantile(degrees: float, share: float) -> float:
    """For a share above one half."""
    x = beta_quantile(degrees / 2, 0.5, 2 * (1 - share))
    return sqrt(degrees * (1 - x) / x)


def beta_cdf(a: float, b: float, x: float) -> float:
    return _cdf(a, b, x, _kernel(a, b, x)) if 0 < x < 1 else float(x >= 1)


@lru_cache(maxsize=1024)  # a rate is looked at far more often than it changes
def beta_quantile(a: float, b: float, share: float) -> float:
    """By Halley's method, and by halving wherever that would leave what is known of the root."""
    low, high, x = 0.0, 1.0, _rough_quantile(a, b, share)
    for _ in range(_MAX_STEPS):
        kernel = _kernel(a, b, x)
        error = _cdf(a, b, x, kernel) - share
        low, high = (low, x) if error > 0 else (x, high)
        step = error * x * (1 - x) / kernel if kernel else inf
        bend = step * ((a - 1) / x - (b - 1) / (1 - x)) / 2
        if abs(bend) < 0.5:
            step /= 1 - bend
        # Each step triples the digits that are right.
        if abs(error) < 1e-5 * min(share, 1 - share) or abs(step) < ulp(x):
            return x - step
        x -= step
        if not low < x < high:
            x = sqrt(max(low, _SMALLEST)) * sqrt(high)
            if not low < x < high:
                break
    return x


def _rough_quantile(a: float, b: float, share: float) -> float:
    if min(a, b) > 1:  # the log odds are close to normal, with this skew
        z, variance = NormalDist().inv_cdf(share), 1 / (a - 0.5) + 1 / (b - 0.5)
        skew = (1 / (b - 0.5) ** 2 - 1 / (a - 0.5) ** 2) / variance
        odds = (a - 0.5) / (b - 0.5) * exp(z * sqrt(variance) + (z * z - 1) * skew / 6)
        x = odds / (1 + odds)
    else:
        x = a / (a + b)
    return min(max(x, _SMALLEST), 1 - ulp(1))


def _cdf(a: float, b: float, x: float, kernel: float) -> float:
    # The fraction converges quickly only below the mean.
    if x * (a + b + 2) < a + 1:
        return kernel * _continued_fraction(a, b, x) / a
    return 1 - kernel * _continued_fraction(b, a, 1 - x) / b


def _continued_fraction(a: float, b: float, x: float) -> float:
    """That of the incomplete beta function, by Lentz's method."""
    c, d = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value, m, change = d, 0, 0.0
    while abs(change - 1) > 1e-15:
        m += 1
        top = a + 2 * m
        term = m * (b - m) * x / ((top - 1) * top)
        c, d = 1 + term / c, 1 / (1 + term * d)
        value *= c * d
        term = -(a + m) * (a + b + m) * x / (top * (top + 1))
        c, d = 1 + term / c, 1 / (1 + term * d)
        value *= (change := c * d)
    return value


def _kernel(a: float, b: float, x: float) -> float:
    """x^a (1-x)^b / B(a, b). It is taken around the mean, since large log gammas would cancel."""
    n = a + b
    gap = x * b - (1 - x) * a
    rises = log1p(gap / a) if gap > -a / 2 else log(x * n / a)
    falls = log1p(-gap / b) if gap < b / 2 else log((1 - x) * n / b)
    rest = _beyond_stirling(n) - _beyond_stirling(a) - _beyond_stirling(b)
    return sqrt(a * b / (2 * pi * n)) * exp(a * rises + b * falls + rest)


def _beyond_stirling(z: float) -> float:
    if z < 15:
        return lgamma(z) - (z - 0.5) * log(z) + z - log(2 * pi) / 2
    w = 1 / (z * z)
    return (1 / 12 - w * (1 / 360 - w * (1 / 1260 - w * (1 / 1680 - w / 1188)))) / z
