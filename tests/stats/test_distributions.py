import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

from monitor.stats.distributions import beta_cdf, beta_quantile, binomial_at_least, t_quantile
from monitor.stats.minimum import minimum

shapes = st.floats(-3, 8).map(lambda power: 10**power)


def close_to(expected):
    return pytest.approx(expected, rel=1e-11, abs=1e-15)


@given(shapes, shapes, st.sampled_from([0.002, 0.025, 0.5, 0.975]))
def test_beta_quantiles_are_scipys(a, b, share):
    assert beta_quantile(a, b, share) == close_to(special.betaincinv(a, b, share))


@given(st.floats(0.01, 1000), st.floats(0.01, 1000), st.floats(0, 1, allow_subnormal=False))
def test_the_beta_distribution_is_scipys(a, b, x):
    assert beta_cdf(a, b, x) == close_to(special.betainc(a, b, x))


@given(st.integers(0, 300), st.integers(0, 3000), st.sampled_from([0, 0.001, 0.02, 0.3, 1]))
def test_binomial_tails_are_scipys(successes, others, chance):
    expected = special.betainc(successes, others + 1, chance) if successes else 1
    assert binomial_at_least(successes, successes + others, chance) == close_to(expected)


def test_binomial_tails_by_hand():
    assert [binomial_at_least(n, 3, 0.5) for n in range(5)] == close_to([1, 7 / 8, 0.5, 1 / 8, 0])


@given(st.integers(1, 100_000), st.sampled_from([0.9, 0.975, 0.998]))
def test_t_quantiles_are_scipys(degrees, share):
    assert t_quantile(degrees, share) == close_to(special.stdtrit(degrees, share))


@pytest.mark.parametrize("spread", [0.01, 1, 30])
def test_the_minimum_of_a_logistic_loss_is_scipys(spread):
    rng = np.random.default_rng(0)
    design, outcomes = spread * rng.normal(size=(200, 40)), rng.random(200) < 0.2

    def loss(at):
        logits = design @ at
        value = np.sum(np.logaddexp(0, logits) - outcomes * logits) + at @ at / 2
        return value, (special.expit(logits) - outcomes) @ design + at

    best = optimize.minimize(loss, np.zeros(40), jac=True, method="L-BFGS-B", tol=1e-14)
    assert loss(minimum(loss, np.zeros(40)))[0] == pytest.approx(best.fun, rel=1e-7)
