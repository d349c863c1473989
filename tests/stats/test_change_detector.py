from math import log, sin, tau
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.core.clock import HOUR
from monitor.core.signal import State
from monitor.core.sketch import sketch_of
from monitor.stats.change_detector import ChangeDetector
from monitor.stats.moments import Moments, Quantity, quantiles, shares

LATENCY = Quantity("duration", "seconds", 0.20, page_at=0.5)
GROUNDING = Quantity("grounding", "ratio", 0.03, 0.10, True, False, 3.0)
WEEK = 168


class Replay:
    def __init__(self, measure=LATENCY, seed=1):
        self.measure, self.rng, self.series, self.hour = (
            measure,
            Random(seed),
            ChangeDetector(),
            500_000,
        )

    def run(self, hours, cell_of):
        """The state after each hour."""
        states = []
        for _ in range(hours):
            self.series.close(self.measure, self.hour, cell_of(self))
            self.hour += 1
            self.series.look(self.measure, {}, self.hour * HOUR)
            states.append(self.signal.state)
        return states

    @property
    def signal(self):
        return self.series.signal(self.measure, {}, "")


def timings(factor=1.0, calls=200, long_share=0.5, cycle=0.0):
    def cell_of(replay):
        level = log(factor) + cycle * sin(tau * replay.hour / 24) + replay.rng.gauss(0, 0.02)
        cell = {"short": Moments(), "long": Moments()}
        for _ in range(calls):
            is_long = replay.rng.random() < long_share
            cell["long" if is_long else "short"].add(
                level + is_long * 2 + replay.rng.gauss(0, 0.35)
            )
        return {name: part for name, part in cell.items() if part.count}

    return cell_of


def claims(rate):
    def cell_of(replay):
        unfaithful = sum(replay.rng.random() < rate / 0.4 for _ in range(20))
        return shares({"": (sum(replay.rng.random() < 0.4 for _ in range(6 * unfaithful)), 120)})

    return cell_of


def test_it_is_not_green_until_it_has_a_baseline():
    states = Replay().run(30, timings())
    assert set(states[:23]) == {State.NO_DATA}
    assert states[-1] == State.OK


def test_a_daily_cycle_and_a_change_of_mix_are_not_changes():
    replay = Replay()
    states = replay.run(2 * WEEK, timings(cycle=0.15))
    states += replay.run(WEEK, timings(cycle=0.15, long_share=0.9))
    assert State.BREACHED not in states


def test_a_rise_is_found_stays_found_and_resolves():
    replay = Replay()
    replay.run(WEEK, timings())
    began = replay.hour * HOUR
    states = replay.run(2 * WEEK, timings(1.3))
    assert set(states[3:]) == {State.BREACHED}  # the baseline has not learnt from it
    signal = replay.signal
    assert (signal.onset, signal.urgent) == (began, False)
    assert signal.lower < 1.3 * signal.baseline < signal.upper
    assert set(replay.run(48, timings())[2:]) == {State.OK}


def test_one_odd_hour_is_not_an_incident_unless_it_is_glaring():
    replay = Replay()
    replay.run(WEEK, timings())
    assert State.BREACHED not in replay.run(1, timings(1.35)) + replay.run(6, timings())
    replay.series.look(LATENCY, {replay.hour: timings(3)(replay)}, (replay.hour + 0.3) * HOUR)
    assert (replay.signal.state, replay.signal.urgent) == (State.BREACHED, True)


def test_getting_faster_is_no_breach_but_getting_shorter_is():
    for measure, state in (
        (LATENCY, State.OK),
        (Quantity("length", "tokens", -0.25), State.BREACHED),
    ):
        replay = Replay(measure)
        replay.run(WEEK, timings())
        assert replay.run(6, timings(0.5))[-1] == state


def test_slow_decay_is_caught_against_the_pinned_baseline():
    replay = Replay()
    replay.run(8 * 24, timings())
    for day in range(1, 21):
        replay.run(24, timings(1 + 0.015 * day))
    assert replay.signal.state == State.BREACHED
    assert "pinned" in replay.signal.note


def test_a_fall_in_a_share():
    replay = Replay(GROUNDING)
    assert State.BREACHED not in replay.run(4 * WEEK, claims(0.06))
    assert replay.run(24, claims(0.12))[-1] == State.BREACHED
    assert replay.signal.value < replay.signal.threshold < replay.signal.baseline


def test_accepting_makes_the_new_level_normal():
    replay = Replay()
    replay.run(WEEK, timings())
    replay.run(6, timings(1.5))
    replay.series.accept(LATENCY)
    assert State.BREACHED not in replay.run(2 * WEEK, timings(1.5))
    assert replay.run(4, timings(2.2))[-1] == State.BREACHED


@given(st.integers(0, 59))
def test_a_restart_at_any_hour_changes_nothing(stop):
    whole, restarted = Replay(), Replay()
    whole.run(60, timings(calls=4))
    restarted.run(stop, timings(calls=4))
    restarted.series = msgspec.msgpack.decode(
        msgspec.msgpack.encode(restarted.series), type=ChangeDetector
    )
    restarted.run(60 - stop, timings(calls=4))
    assert restarted.signal == whole.signal


def test_a_quantile_needs_enough_calls_beyond_it():
    values = [Random(n).lognormvariate(0, 0.35) for n in range(2000)]
    cell = quantiles({"many": sketch_of(values), "few": sketch_of(values[:20])}, 0.95)
    assert list(cell) == ["many"]
    assert cell["many"].total / 2000 == pytest.approx(log(sorted(values)[1899]), abs=0.011)


def test_one_wholly_bad_answer_in_a_thin_hour_is_no_alarm():
    replay = Replay(GROUNDING)
    replay.run(WEEK, claims(0.06))
    replay.series.look(GROUNDING, {replay.hour: shares({"": (18, 20)})}, replay.hour * HOUR + 600)
    assert replay.signal.state == State.OK


def test_a_sure_change_under_the_threshold_is_no_alarm():
    replay = Replay()
    replay.run(WEEK, timings(calls=1000))
    assert State.BREACHED not in replay.run(24, timings(1.13, calls=1000))


@pytest.mark.parametrize("seed", range(8))
def test_a_rare_share_that_begins_at_zero_is_learnt_truly(seed):
    replay = Replay(Quantity("latency_tail", "ratio", 0.05), seed)

    def slow_probes(rate):
        return lambda r: shares({"": (sum(r.rng.random() < rate for _ in range(6)), 6)})

    states = replay.run(12, slow_probes(0)) + replay.run(2 * WEEK, slow_probes(0.04))
    assert State.BREACHED not in states
    assert replay.signal.baseline == pytest.approx(0.04, abs=0.03)


@pytest.mark.parametrize("missed", [1.0, 0.999])
def test_a_share_that_falls_to_nothing_has_a_narrow_interval(missed):
    replay = Replay(Quantity("cache_hit", "ratio", 0.15, shows_good_share=True))
    replay.run(48, lambda _: shares({"short": (70, 700), "long": (90, 514)}))
    replay.run(3, lambda _: shares({"short": (700 * missed, 700), "long": (514 * missed, 514)}))
    signal = replay.signal
    assert signal.value == pytest.approx(1 - missed, abs=1e-9)
    assert 0 <= signal.lower <= signal.value < signal.upper < 0.03
    assert signal.measured_from >= (replay.hour - 3) * HOUR
