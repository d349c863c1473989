"""Latency at equal work, cost with a reason, blips and silence, from calls to signals."""

import msgspec
import numpy as np
import pytest

from monitor.backtest.lone_calls import rollups_of
from monitor.config.settings import Settings
from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.rollup import Rollup, SeriesKey
from monitor.core.signal import State
from monitor.detection.service import ServiceMonitor
from monitor.ingest.aggregate import Calls

MODELS = "claude-sonnet-4-6", "claude-haiku-4-5"
SLOW = {"ttft", "ttft_p95", "duration", "duration_p95", "token_time"}


class Shop:
    def __init__(self, has_sizes=True):
        self.now, self.stored, self.has_sizes = 500_000.0 * HOUR, {}, has_sizes
        self.monitor, self.settings = ServiceMonitor(self.now), Settings()
        self.rng, self.raised = np.random.default_rng(1), {}

    def copy(self):
        """Through its stored form."""
        other = Shop(self.has_sizes)
        other.now = self.now
        other.monitor = msgspec.msgpack.decode(
            msgspec.msgpack.encode(self.monitor), type=ServiceMonitor
        )
        other.stored = {key: Rollup() for key in self.stored}
        for key, rollup in self.stored.items():
            other.stored[key].absorb(rollup)
        return other

    def run(self, steps, step_s=HOUR, services=1, **traffic):
        """What was raised meanwhile, by name."""
        self.raised = {}
        for _ in range(steps):
            for key, rollup in self.rollups(step_s, **traffic).items():
                rollup.work = rollup.work if self.has_sizes else {}
                self.stored.setdefault((int(self.now // HOUR), key), Rollup()).absorb(rollup)
            self.now += step_s
            first = self.monitor.needs_since // HOUR
            self.stored = {key: rollup for key, rollup in self.stored.items() if key[0] >= first}
            rows = [(*key, rollup) for key, rollup in self.stored.items()]
            found = self.monitor.update(
                "shop", self.settings, rows, [], {}, "", self.now - 1, "", services
            )
            self.signals = {signal.name: signal for signal in found.signals}
            for signal in found.signals:
                if signal.is_troubled and self.raised.get(signal.name) != "page":
                    self.raised[signal.name] = "page" if signal.urgent else "ticket"
        return self.raised

    def rollups(
        self, step_s, rate=360, prompt=1000, added=0, answer=200, slow=1, minor_slow=1, decode=1,
        cached=0.0, price=1, version="v1", has_counts=True, fails=False,
    ):  # fmt: skip
        count, rng = round(rate * step_s / HOUR), self.rng
        if not count:
            return {}
        is_minor = np.arange(count) % 6 == 5
        prompts, answers = (np.round(n * rng.lognormal(0, 0.4, count)) for n in (prompt, answer))
        prompts += added
        noise = slow * np.where(is_minor, minor_slow / 2, 1) * rng.lognormal(0, 0.25, (2, count))
        first_s, decode_s = noise * [0.3 + prompts / 3000, decode * answers / 40]
        read = np.round(prompts * cached)
        calls = Calls.of(
            is_minor * 1,
            self.now + np.linspace(0, step_s - 2, count),
            uncached=prompts - read,
            cache_read=read,
            output=answers,
            has_usage=np.full(count, has_counts),
            error=np.full(count, fails * 1),
            ttft_s=first_s,
            total_s=first_s + decode_s,
            cost_usd=price * (prompts - 0.9 * read + 5 * answers) * np.where(is_minor, 1, 3) / 1e6,
        )
        keys = [SeriesKey("shop", model, (("prompt_version", version),)) for model in MODELS]
        return {key: r for (_, key), r in rollups_of(calls, keys, self.settings.slo).items()}


@pytest.fixture(scope="module")
def learnt():
    shop = Shop()
    assert not shop.run(80)
    return shop


@pytest.fixture
def shop(learnt):
    return learnt.copy()


@pytest.mark.parametrize("shift", [{"answer": 600}, {"prompt": 20_000}, {"answer": 40}])
def test_a_shift_of_workload_is_shown_and_notifies_nobody(shop, shift):
    shop.run(1)
    before = shop.signals
    assert not shop.run(12, **shift)
    moved = shop.signals["duration"].value / before["duration"].value
    assert abs(np.log(moved)) > 0.5
    assert any("workload" in signal.note for signal in shop.signals.values())
    assert not shop.run(4)


def test_the_same_work_taking_twice_as_long_pages_within_minutes(shop):
    assert shop.run(20, MINUTE, slow=2.2)["duration"] == "page"
    signal = shop.signals["duration"]
    assert signal.value / signal.baseline == pytest.approx(2.2, rel=0.15)
    assert not signal.model


def test_a_breachs_figures_are_of_its_own_hours(shop):
    """With few calls, the plain median would reach back to before the onset."""
    shop.run(6, rate=100)
    usual = shop.signals["duration"].value
    shop.run(1, rate=100, slow=2)
    signal = shop.signals["duration"]
    assert (signal.state, signal.measured_from) == (State.BREACHED, shop.now - HOUR)
    assert (signal.baseline, signal.value) == pytest.approx((usual, 2 * usual), rel=0.25)


def test_slowness_is_found_behind_shorter_answers(shop):
    assert "duration" in shop.run(3, slow=1.6, answer=100)


def test_a_minor_model_that_is_slow_is_a_ticket_that_names_it(shop):
    assert shop.run(2, minor_slow=2)["duration"] == "ticket"
    signal = shop.signals["duration"]
    assert signal.model == MODELS[1]
    assert MODELS[1] in signal.note
    assert signal.value / signal.baseline == pytest.approx(2, rel=0.15)
    for name in SLOW & shop.raised.keys():
        assert shop.monitor.accept(shop.settings, shop.signals[name])
    assert not shop.run(6, minor_slow=2)


def test_accepting_a_slower_provider_ends_every_signal_of_it(shop):
    assert shop.run(4, slow=2).keys() == SLOW
    for name in SLOW:
        assert shop.monitor.accept(shop.settings, shop.signals[name])
    assert not shop.run(8, slow=2)
    assert shop.run(3, slow=3).keys() == SLOW


def test_slower_decoding_is_found_with_the_first_token_on_time(shop):
    found = shop.run(4, decode=1.4)
    assert "token_time" in found
    assert "ttft" not in found


@pytest.mark.parametrize("minute", [0, 1, 7, 29, 58, 59])
def test_a_blip_of_two_minutes_never_pages(shop, minute):
    shop.run(bool(minute), minute * MINUTE)
    raised = shop.run(4, 30, slow=12, rate=3000) | shop.run(12, MINUTE)
    assert "page" not in raised.values()


def test_nothing_but_failures_pages_once_it_is_longer_than_a_blip(shop):
    assert "availability" not in shop.run(12, 10, fails=True, rate=1800)
    assert shop.run(2, 10, fails=True, rate=1800)["availability"] == "page"


def test_without_token_counts_it_says_so_and_duration_does_not_page():
    shop = Shop()
    shop.run(30, has_counts=False)
    assert "no token counts" in shop.signals["duration"].note
    shop.run(2, has_counts=False, slow=3)
    found = shop.run(6, 10 * MINUTE, has_counts=False, slow=3)
    assert (found["duration"], found["ttft"]) == ("ticket", "page")


def test_a_breach_from_before_sizes_were_kept_goes_on_until_it_ends():
    shop = Shop(has_sizes=False)
    shop.run(30)
    assert shop.run(4, slow=3, price=2)["duration"] == "page"
    onset, shop.has_sizes = shop.signals["duration"].onset, True
    for _ in range(30):
        assert shop.run(1, slow=3)["duration"] == "page"
        assert shop.signals["duration"].onset == onset
    shop.run(3)
    assert shop.signals["duration"].state == State.OK


def test_dearer_tasks_alert_at_once_with_a_release_and_end_with_its_rollback(shop):
    assert "cost" in shop.run(1, prompt=3000, version="v2")
    assert "prompt version v2" in shop.signals["cost"].note
    shop.run(4)
    assert shop.signals["cost"].state == State.OK


def test_a_harmless_release_is_quiet(shop):
    assert not shop.run(6, version="v2")


def test_a_longer_prompt_is_found_while_answers_happen_to_be_short(shop):
    assert "cost" in shop.run(5, added=600, answer=100, version="v2")
    assert "shortest prompts" in shop.signals["cost"].note


def test_dearer_tasks_alert_without_a_release_only_once_they_have_lasted(shop):
    assert not shop.run(48, added=700)
    assert "cost" in shop.run(14, added=700)
    signal = shop.signals["cost"]
    assert signal.value / signal.baseline == pytest.approx(1.35, abs=0.07)
    assert shop.now - signal.onset == pytest.approx(62 * HOUR, abs=HOUR)
    for name in list(shop.raised):
        shop.monitor.accept(shop.settings, shop.signals[name])
    assert not shop.run(24, added=700)


def test_a_new_price_alerts_at_once(shop):
    shop.settings = Settings.model_validate({"prices": {MODELS[0]: {"input": 6, "output": 30}}})
    assert "cost" in shop.run(2, price=2)
    assert "price" in shop.signals["cost"].note


def test_a_broken_cache_alerts_on_cost_at_once():
    shop = Shop()
    shop.run(30, cached=0.9)
    assert {"cost", "cache_hit"} <= shop.run(2).keys()


def test_shorter_answers_alert_with_a_release(shop):
    assert "answer_length" in shop.run(2, answer=90, version="v2")


def test_many_services_take_more_evidence_each(shop):
    def evidence(services):
        one = shop.copy()
        one.run(1, slow=1.2, services=services)
        return sum(detector.score for detector in one.monitor.latency.detectors.by_key.values())

    assert evidence(100) < 0.9 * evidence(1)


def test_a_service_on_its_first_day_is_not_green_when_silent_and_is_missed_after_a_day():
    shop = Shop()
    shop.run(3)
    assert not shop.run(22, rate=0)
    assert {signal.state for signal in shop.signals.values()} == {State.NO_DATA}
    assert shop.run(1, DAY / 4, rate=0) == {"traffic": "ticket"}
