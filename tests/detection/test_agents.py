"""Tasks, tools, models, feedback and environments, from rollups to signals."""

from random import Random

import msgspec
import pytest

from monitor.config.environments import Environments
from monitor.config.settings import Settings
from monitor.core.clock import HOUR, MINUTE
from monitor.core.rollup import Outcomes, Rollup, SeriesKey
from monitor.core.signal import State
from monitor.core.sketch import sketch_of
from monitor.detection.environments import ServiceEnvironments


class Shop:
    def __init__(self, **settings):
        self.now, self.stored, self.monitor = 500_000.0 * HOUR, {}, ServiceEnvironments()
        self.settings = Settings.model_validate(settings)

    def run(self, steps, *parts, step_s=MINUTE):
        """Each part is a model, labels and a rollup, or a function that gives them."""
        for _ in range(steps):
            self.now += step_s
            for part in parts:
                model, labels, rollup = part() if callable(part) else part
                key = int((self.now - 1) // HOUR), SeriesKey("shop", model, tuple(labels.items()))
                self.stored.setdefault(key, Rollup(last_at=self.now)).absorb(rollup)
                self.stored[key].last_at = self.now - 1
            first = self.monitor.needs_since // HOUR
            rows = [(*key, rollup) for key, rollup in self.stored.items() if key[0] >= first]
            found = self.monitor.update("shop", self.settings, rows, [], {}, "", self.now).signals
        stored = msgspec.msgpack.encode(self.monitor)
        self.monitor = msgspec.msgpack.decode(stored, type=ServiceEnvironments)
        self.signals = {signal.key: signal for signal in found}
        return {s.key: "page" if s.urgent else "ticket" for s in found if s.is_troubled}

    def hours(self, count, *parts):
        return self.run(count, *parts, step_s=HOUR)


def calls(model, count, failed=0, **labels):
    return model, labels, Rollup({"calls": count, "error": failed})


def tasks(count, steps=3, seconds=5, counts=(), tools=(), feedback=(), **labels):
    sketches = {"task_steps": sketch_of([steps] * count), "task_s": sketch_of([seconds] * count)}
    named = {"tools": dict(tools), "feedback": dict(feedback)}
    return "", labels, Rollup({"tasks": count, **dict(counts)}, sketches=sketches, **named)


def test_a_working_fallback_is_a_ticket_on_the_model():
    shop = Shop()
    found = shop.run(20, calls("first", 10, 10), calls("second", 10), tasks(10))
    assert found == {"model_errors/shop/first": "ticket"}
    assert shop.signals["availability/shop"].value == 1


def test_one_model_failing_among_several_is_named():
    parts = calls("big", 90), calls("small-20260101", 8), calls("small", 2, 2)
    assert Shop().run(30, *parts, tasks(100)) == {"model_errors/shop/small": "ticket"}


def test_an_alias_that_only_failed_calls_carry_is_not_a_failing_model():
    assert not Shop().run(60, calls("gpt-4o", 200), calls("smart", 1, 1), tasks(201))


def test_tasks_that_fail_with_good_calls_page():
    found = Shop().run(7, calls("m", 50), tasks(10, counts={"tasks:step": 5}))
    assert found == {"availability/shop": "page"}


def test_a_clients_own_mistakes_are_not_an_outage():
    assert not Shop().run(20, calls("m", 5), tasks(10, counts={"tasks:bad_request": 5}))


def test_a_tool_that_always_fails_needs_no_baseline_and_can_be_accepted():
    shop, tools = Shop(), {"track": Outcomes(5, 5), "read_file": Outcomes(10, 2)}
    assert shop.run(5, calls("m", 10), tasks(5, tools=tools)) == {
        "tool_errors/shop/track": "ticket"
    }
    assert shop.monitor.monitors[""].accept(shop.settings, shop.signals["tool_errors/shop/track"])
    assert not shop.run(5, calls("m", 10), tasks(5, tools=tools))


def test_an_accepted_rate_of_failures_alerts_again_when_it_gets_worse():
    shop, key = Shop(), "tool_errors/shop/track"

    def run(failing):
        return shop.run(10, calls("m", 10), tasks(5, tools={"track": Outcomes(50, failing)}))

    assert run(35) == {key: "ticket"}
    assert shop.monitor.monitors[""].accept(shop.settings, shop.signals[key])
    assert not run(35)
    assert shop.signals[key].baseline == pytest.approx(0.7)
    assert run(50) == {key: "ticket"}


@pytest.mark.parametrize(
    ("change", "signal"),
    [
        ({"steps": 6}, "task_steps/shop"),
        ({"seconds": 12}, "task_duration/shop"),
        ({"counts": {"tasks:step": 10}}, "failed_tasks/shop"),
        ({"counts": {"retrievals": 200, "empty_retrievals": 70}}, "empty_retrievals/shop"),
        ({"tools": {"track": Outcomes(200, 70)}}, "tool_errors/shop/track"),
        ({"feedback": {"thumbs": Outcomes(200, 90)}}, "bad_feedback/shop/thumbs"),
    ],
)
def test_each_rise_over_its_baseline_is_one_ticket(change, signal):
    rng, shop = Random(1), Shop()

    def usual():
        return tasks(
            200,
            counts={"retrievals": 200, "empty_retrievals": rng.randint(8, 14)},
            tools={"track": Outcomes(200, rng.randint(8, 14))},
            feedback={"thumbs": Outcomes(200, rng.randint(25, 35))},
        )

    assert not shop.hours(50, calls("m", 400), usual)
    assert shop.hours(4, calls("m", 400), tasks(200, **change)) == {signal: "ticket"}


def test_a_lone_calls_duration_is_not_watched_twice():
    shop = Shop()
    shop.hours(2, calls("m", 50), tasks(50, steps=1))
    assert "task_steps/shop" in shop.signals
    assert "task_duration/shop" not in shop.signals


@pytest.mark.parametrize(
    ("settings", "severity"),
    [({}, "ticket"), ({"environments": {"production": "staging"}}, "page")],
)
def test_staging_pages_only_if_the_config_says_so(settings, severity):
    shop, broken = Shop(**settings), tasks(10, counts={"tasks:step": 10}, environment="staging")
    found = shop.run(10, broken, tasks(10, environment="prod"))
    assert found == {"availability/shop/staging": severity}
    assert shop.signals["availability/shop/prod"].value == 1


def test_staging_may_fall_silent_and_production_may_not():
    shop = Shop()
    shop.hours(26, *(tasks(10, environment=name) for name in ("qa", "eu", "us")))
    assert shop.hours(5, tasks(10, environment="us")) == {"traffic/shop/eu": "ticket"}


def test_production_takes_over_the_services_baselines():
    shop = Shop()
    shop.hours(50, calls("m", 400), tasks(200))
    assert not shop.hours(4, *(tasks(200, environment=name) for name in ("dev", "live")))
    assert shop.signals["task_steps/shop/live"].baseline == pytest.approx(3, rel=0.02)
    assert shop.signals["task_steps/shop/dev"].state == State.NO_DATA
    assert "traffic/shop" not in shop.signals


def test_a_service_that_was_staging_all_along_is_not_missed():
    shop = Shop()
    shop.run(5, tasks(10))
    assert not shop.run(30, tasks(10, environment="staging"), step_s=5 * MINUTE)


@pytest.mark.parametrize(
    ("names", "is_production"),
    [
        ("Staging dev-2 eu_qa pre-prod nonprod pr-1234 preview/cart local UAT test3", False),
        ("production prod-eu live blue canary devon latest prod-dev-portal", True),
    ],
)
def test_which_names_are_production(names, is_production):
    assert {Environments().is_production(name) for name in names.split()} == {is_production}
