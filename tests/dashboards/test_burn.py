"""Burn alerts on simulated counts, and their arithmetic against a real Prometheus."""

import numpy as np
import pytest

from dashboards import indicators
from monitor.stats.burn import DAY, HOUR, KEEP_FIRING, burning, kept_firing
from tests.dashboards.history import START, holding
from tests.dashboards.queries import GRAFANA_RULES

YEAR = 365 * DAY
OBJECTIVES = {"availability": 0.995, "latency": 0.95, "grounding": 0.9}


def arrivals(rng, minutes, per_hour):
    cycle = 1 + 0.7 * np.sin(np.arange(DAY) * 2 * np.pi / DAY)
    return rng.poisson(np.resize(cycle, minutes) * per_hour / HOUR)


def with_errors(rng, calls, share=0.002):
    """Four times a week, everything fails for a whole minute."""
    is_burst = rng.random(len(calls)) < 4 / (7 * DAY)
    return np.where(is_burst, calls, rng.binomial(calls, share)), calls


def probes(rng, minutes):
    """A heartbeat, an hourly round and a nightly one, each within a single minute."""
    day = np.ones(DAY, int)
    day[::HOUR] += 10
    day[0] += 150
    return with_errors(rng, np.resize(day, minutes))


def live(per_hour):
    return lambda rng, minutes: with_errors(rng, arrivals(rng, minutes, per_hour))


def slow_calls(rng, minutes):
    """2% are slow, but some hours are several times worse than others."""
    calls = arrivals(rng, minutes, 100)
    shares = np.repeat(rng.beta(1.5, 73.5, minutes // HOUR), HOUR)
    return rng.binomial(calls, shares), calls


def claims(rng, minutes, share=0.06):
    """Ten answers an hour, of four claims. One in five weighs 3, and bad claims come together."""
    answers = rng.binomial(1, np.resize(1 + 0.7 * np.sin(np.arange(DAY) / 229.2), minutes) / 6)
    weight = answers * np.where(rng.random(minutes) < 0.2, 3, 0.5)
    size = 1 + rng.poisson(3, minutes)
    is_bad = rng.random(minutes) < share / 0.75
    return weight * is_bad * rng.binomial(size, 0.75), weight * size


def burning_minutes(slo, severity, bad, events):
    return np.flatnonzero(burning(slo, severity, OBJECTIVES[slo], bad, events)).tolist()


@pytest.mark.parametrize(
    ("slo", "healthy"),
    [
        pytest.param("availability", probes, id="probes"),
        pytest.param("availability", live(20), id="20 an hour"),
        pytest.param("availability", live(100), id="100 an hour"),
        pytest.param("availability", live(2000), id="2000 an hour"),
        pytest.param("latency", slow_calls, id="slow calls"),
        pytest.param("grounding", claims, id="claims"),
    ],
)
def test_five_healthy_years_are_quiet(slo, healthy):
    counts = healthy(np.random.default_rng(1), 5 * YEAR)
    pages, tickets = (
        len({minute // DAY for minute in burning_minutes(slo, severity, *counts)})
        for severity in ("page", "ticket")
    )
    print(f"days with a page: {pages}, with a ticket: {tickets}")
    assert pages == 0
    assert tickets <= 2


@pytest.mark.parametrize(
    ("slo", "share", "severity", "within"),
    [
        ("availability", 0.2, "page", 2 * HOUR),
        ("availability", 0.02, "ticket", DAY),
        ("grounding", 0.45, "page", 12 * HOUR),
        ("grounding", 0.2, "ticket", 2 * DAY),
    ],
)
def test_a_real_burn_is_found(slo, share, severity, within):
    def counts(rng, minutes, **options):
        if slo == "grounding":
            return claims(rng, minutes, **options)
        return with_errors(rng, arrivals(rng, minutes, 100), **options)

    for seed in range(5):
        rng = np.random.default_rng(seed)
        both = np.hstack([counts(rng, 3 * DAY), counts(rng, within, share=share)])
        assert min(burning_minutes(slo, severity, *both), default=0) > 3 * DAY


@pytest.mark.parametrize("per_hour", [100, 2000])
def test_a_steady_burn_is_one_ticket_though_the_nights_are_empty(per_hour):
    rng = np.random.default_rng(0)
    calls = arrivals(rng, 28 * DAY, per_hour) * (np.arange(28 * DAY) % DAY < 12 * HOUR)
    is_burning = burning("availability", "ticket", 0.995, rng.binomial(calls, 0.015), calls)
    assert (np.diff(is_burning.astype(int)) > 0).sum() > 20
    assert np.diff(kept_firing(is_burning, KEEP_FIRING["ticket"])).sum() == 1


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Five days of live calls, in which two pods take turns to lead, a minute apart."""
    rng, shares = np.random.default_rng(0), np.full(5 * DAY, 0.002)
    shares[3 * DAY : 4 * DAY], shares[4 * DAY + 12 * HOUR :] = 0.011, 0.25
    events = rng.poisson(30, len(shares))
    bad = rng.binomial(events, shares)
    bad[2 * DAY] = events[2 * DAY] = 3000
    bad, events = np.cumsum(bad), np.cumsum(events)
    series = {
        ("evalmon_traffic_task_outcomes_total", 'outcome="error"'): bad,
        ("evalmon_traffic_task_outcomes_total", 'outcome="ok"'): events - bad,
        ("evalmon_slo_objective_ratio", 'slo="availability"'): np.full(len(bad), 0.995),
        ("evalmon_leader", 'replica="any"'): np.ones(len(bad)),
    }
    lines = [
        f'{name}{{service="chat",pod="{pod}",{label}}} {value} {START + 60 * minute}\n'
        for (name, label), values in series.items()
        for pod in (0, 1)
        for minute, value in enumerate(values)
        if minute // 20 % 2 == pod and minute % 20
    ]
    with holding(tmp_path_factory.mktemp("history"), lines) as server:
        yield server, bad.tolist(), events.tolist()


def test_counts_are_right_when_leadership_moves_away_and_back(history):
    server, _, events = history
    counted = indicators.availability(indicators.Window("1h")).events
    for minute in range(DAY, DAY + 40, 3):
        [found] = server.query(counted, time=START + 60 * minute + 1)
        true = events[minute] - events[minute - HOUR]
        assert float(found["value"][1]) == pytest.approx(true, rel=0.04)


def test_the_rules_agree_with_their_replay(history):
    server, bad, events = history
    exprs = {rule["uid"]: rule["data"][0]["model"]["expr"] for rule in GRAFANA_RULES}
    for minute, expected in {
        2 * DAY + 2: set(),  # just after one large burst
        3 * DAY + 2 * HOUR: set(),
        4 * DAY - HOUR: {"ticket"},
        4 * DAY + 10 * HOUR: set(),
        4 * DAY + 13 * HOUR: {"page", "ticket"},
    }.items():
        for severity in ("page", "ticket"):
            counts = (np.diff(totals, prepend=0) for totals in (bad, events))
            replayed = burning("availability", severity, 0.995, *counts)
            assert replayed[minute] == (severity in expected)
            expr = exprs[f"LlmAvailabilityBudgetBurn-{severity}"]
            found = server.query(expr, time=START + 60 * minute + 1)
            assert bool(found) == (severity in expected), (minute, severity)
