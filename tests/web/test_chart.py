import re

from hypothesis import given
from hypothesis import strategies as st

from monitor.core.clock import HOUR
from monitor.core.signal import Signal, State, Subject
from monitor.store.signals import Point
from monitor.web.signal_chart import signal_chart


def chart(values, unit="seconds"):
    history = [Point(hour, State.OK, v, v, v, 9, None, None) for hour, v in values.items()]
    signal = Signal(name="ttft", about=Subject(), state=State.OK, unit=unit)
    return signal_chart(signal, history, (max(values) + 1) * HOUR)


def test_hours_without_data_are_a_gap():
    assert chart({1: 1.0, 2: 2.0, 5: 1.0, 6: 1.0}).paths["value"].count("M") == 2


@given(
    st.dictionaries(st.integers(0, 1440), st.floats(0, 1e6).map(lambda v: round(v, 9)), min_size=1),
    st.sampled_from(["ratio", "seconds", "usd"]),
)
def test_any_history_is_drawn_within_the_frame(values, unit):
    drawn = chart({h: min(v, 1) if unit == "ratio" else v for h, v in sorted(values.items())}, unit)
    points = re.findall(r"([-\d.]+),([-\d.]+)", drawn.paths["value"])
    assert points
    assert all(0 <= float(number) <= 100 for point in points for number in point)
    assert 2 <= len(drawn.value_ticks) <= 7
