"""A service's figures, against the calls that they were made from."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.config.settings import Settings
from monitor.core.clock import DAY, HOUR
from monitor.core.rollup import Outcomes, Rollup, SeriesKey
from monitor.ingest.aggregate import Calls, roll_up
from monitor.reports.service import RANGES, report_of
from monitor.stats import ppi
from monitor.stats.judged_sums import JudgedSums
from monitor.store import inbox, judged_rollups, rollups, schema, summaries
from monitor.store.database import Store

NOW = 1_800_000_000.0 + 1234
SETTINGS = Settings()
PRODUCTION = (("environment", "production"),)
KEYS = [
    SeriesKey("shop", "large", PRODUCTION),
    SeriesKey("shop", "small", (*PRODUCTION, ("task_class", "short"))),
    SeriesKey("shop", "large", (("environment", "staging"),)),
    SeriesKey("shop", "embedder", (*PRODUCTION, ("operation", "embeddings"))),
]


def calls_over(seconds, count, seed=0):
    rng = np.random.default_rng(seed)
    return Calls.of(
        rng.integers(len(KEYS), size=count),
        NOW - seconds * rng.random(count),
        output=rng.integers(1, 500, count),
        error=rng.random(count) < 0.1,
        total_s=rng.lognormal(0, 1, count),
        cost_usd=rng.random(count) / 100,
    )


def store_with(calls):
    store = Store.in_memory()
    store.write_now(rollups.add, roll_up(calls, KEYS, SETTINGS.slo))
    return store


def report(store, length, environment="", service="shop"):
    return store.read_now(report_of, SETTINGS, service, environment, RANGES[length], NOW)


def summarise(store, now=NOW):
    while store.write_now(summaries.advance, now):
        pass


@pytest.mark.parametrize("length", RANGES)
def test_every_range_gives_the_figures_of_productions_calls(length):
    calls = calls_over(1.3 * RANGES[length].hours * HOUR + HOUR, 400)
    with store_with(calls) as store:
        found = report(store, length)
    assert 0 <= NOW - found.total.start - RANGES[length].hours * HOUR < found.step_s
    own = (calls.at >= found.total.start) & (calls.series != 2)
    chats = calls.total_s[own & (calls.series != 3) & (calls.error == 0)]
    assert (found.total.calls, found.total.failed_calls) == (own.sum(), calls.error[own].sum())
    assert found.total.cost_usd == pytest.approx(calls.cost_usd[own].sum())
    p95 = np.quantile(chats, 0.95, method="inverted_cdf")
    assert found.total.duration_p95_s == pytest.approx(p95, rel=0.01)
    assert {one.model: one.calls for one in found.models}["small"] == sum(calls.series[own] == 1)
    for point in found.points:
        within = own & (calls.at >= point.start) & (calls.at < point.start + found.step_s)
        assert point.calls == within.sum()


def test_a_short_range_is_in_steps_of_five_minutes():
    calls = calls_over(HOUR, 500)
    with store_with(calls) as store:
        found = report(store, "1h")
        assert report(store, "1h", "staging").total.calls == sum(calls.series == 2)
    assert len(found.five_minutes) == 13
    for point in found.five_minutes:
        own = (calls.at >= point.start) & (calls.at < point.start + 300) & (calls.series != 2)
        assert (point.calls, point.failed_calls) == (own.sum(), calls.error[own].sum())
        assert point.cost_usd == pytest.approx(calls.cost_usd[own].sum(), rel=1e-6)
        chats = calls.total_s[own & (calls.series != 3) & (calls.error == 0)]
        assert point.mean_duration_s == (
            pytest.approx(chats.mean(), abs=1e-3) if len(chats) else None
        )


def test_hours_with_no_finer_sums_are_shown_by_the_hour():
    with store_with(calls_over(600, 20)) as store:
        store.write_now(rollups.add, {(int(NOW // HOUR) - 1, KEYS[0]): Rollup({"calls": 7})})
        found = report(store, "1h")
    assert (found.five_minutes, found.points[0].calls) == ([], 7)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.floats(0, 12 * DAY))
def test_blocks_change_no_figure_however_far_they_have_got(seed, behind_s):
    with store_with(calls_over(9 * DAY, 60, seed)) as store:
        for days in (0, 2, 5):
            hour, answer = int(NOW // HOUR) - 24 * days, ppi.counted(days, 8)
            tools = Rollup(tools={"search": Outcomes(4, 1, 2.0)})
            store.write_now(rollups.add, {(hour, KEYS[0]._replace(model="")): tools})
            store.write_now(judged_rollups.add, {(hour, "grounding", KEYS[0]): JudgedSums(answer)})
        hourly = [report(store, length) for length in ("7d", "90d")]
        summarise(store, NOW - behind_s)
        for before, after in zip(hourly, (report(store, n) for n in ("7d", "90d")), strict=True):
            assert (after.tools, after.total.judged) == (before.tools, before.total.judged)
            assert after.total.judged["grounding"].value == pytest.approx(7 / 24)
            for one, other in zip(before.points, after.points, strict=True):
                assert (one.calls, one.duration_p50_s) == (other.calls, other.duration_p50_s)
                assert one.cost_usd == pytest.approx(other.cost_usd)


def test_every_service_gets_its_blocks_and_they_are_what_is_read():
    hour, names = int(NOW // HOUR) - 72, [f"service-{n}" for n in range(45)]
    with Store.in_memory() as store:
        store.write_now(
            rollups.add, {(hour, SeriesKey(n, "m")): Rollup({"calls": 3}) for n in names}
        )
        summarise(store)
        store.write_now(lambda connection: connection.execute(schema.rollups.delete()))
        assert {report(store, "7d", service=name).total.calls for name in names} == {3}


def test_no_block_is_made_while_spans_of_its_hours_may_be_waiting():
    with store_with(calls_over(4 * DAY, 50)) as store:
        store.write_now(inbox.add, NOW - 3 * DAY, [], b"")
        assert not store.write_now(summaries.advance, NOW)
