"""The chart of a signal's history."""

from collections.abc import Sequence
from math import ceil

from monitor.core.clock import HOUR
from monitor.core.format import quantity
from monitor.core.signal import Signal, State
from monitor.store.signals import Point
from monitor.web.chart import Chart, DataPoint, Frame, Mark, chart_of

_MAX_POINTS = 240
_MIN_S = 4 * HOUR
_LEGEND = {"value": "Value", "baseline": "Baseline", "threshold": "Threshold"}


def signal_chart(
    signal: Signal, history: Sequence[Point], now: float, ended: float | None = None
) -> Chart | None:
    stride = ceil(len(history) / _MAX_POINTS) or 1
    points = [p for p in history[::-stride][::-1] if p.value is not None and _is_current(p, signal)]
    data = [_data_point(point, signal.unit, now) for point in points]
    start = min([now - _MIN_S, *(one.at for one in data[:1])])
    onset = [Mark("onset", "Onset", signal.onset, ended or now)] if signal.onset else []
    return chart_of("", signal.unit, _LEGEND, data, Frame(start, now, stride * HOUR, onset))


def _is_current(point: Point, signal: Signal) -> bool:
    """A signal that has gone blind keeps its last value, which is not that hour's."""
    return (
        point.state != State.NO_DATA
        or not signal.blind
        or (point.hour + 1) * HOUR <= (signal.onset or 0)
    )


def _data_point(point: Point, unit: str, now: float) -> DataPoint:
    reading, interval = quantity(point.value, unit), None
    if point.lower is not None and point.upper is not None:
        interval = point.lower, point.upper
        ends = " to ".join(quantity(end, unit) for end in interval)
        reading += f" ({ends}), from {point.samples:,}"
    values = {style: getattr(point, style) for style in _LEGEND}
    at = min((point.hour + 1) * HOUR, now)
    return DataPoint(at, at, values, reading, interval, point.state == State.BREACHED)
