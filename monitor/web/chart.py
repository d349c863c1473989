"""Where everything in a chart goes, in percent of its width and height."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from math import ceil, floor, log10
from typing import NamedTuple

from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.format import quantity

_TIME_STEPS = (
    *(minutes * MINUTE for minutes in (15, 30)),
    *(hours * HOUR for hours in (1, 2, 3, 6, 12)),
    *(days * DAY for days in (1, 2, 7, 14, 28)),
)
_VALUE_TICKS = 4
_BAR_WIDTH = 0.8


class DataPoint(NamedTuple):
    at: float  # where it is drawn
    start: float  # the time that its reading is given with
    values: Mapping[str, float | None]  # by the style of their line, or "bars"
    reading: str
    interval: tuple[float, float] | None = None
    is_breached: bool = False


class Mark(NamedTuple):
    """A moment, or with an end a period."""

    style: str
    label: str
    start: float
    end: float | None = None


class Frame(NamedTuple):
    start: float
    end: float
    step_s: float  # points further apart than this are not joined
    marks: Sequence[Mark] = ()
    max_ticks: int = 6

    def x(self, at: float) -> float:
        return _percent(at - self.start, self.end - self.start)


class Spot(NamedTuple):
    x: float
    y: float
    at: float
    reading: str
    is_breached: bool


class Chart(NamedTuple):
    title: str
    legend: dict[str, str]  # by style
    paths: dict[str, str]  # likewise, in SVG
    spots: list[Spot]
    marks: list[tuple[Mark, float, float]]  # with where each begins and ends
    value_ticks: list[tuple[float, str]]
    time_ticks: list[tuple[float, float, str]]


def chart_of(
    title: str,
    unit: str,
    legend: Mapping[str, str],
    data: Iterable[DataPoint],
    frame: Frame,
    from_zero: bool = False,
) -> Chart | None:
    """A time without data is a gap, never a line drawn across it."""
    known = [s for s in data if any(value is not None for value in s.values.values())]
    if not known:
        return None
    ticks = _value_ticks(known, unit, from_zero)

    def y(value: float) -> float:
        return _percent(ticks[-1] - value, ticks[-1] - ticks[0])

    def runs(points: Iterable[tuple[float, float | None]]) -> list[list[str]]:
        found: list[list[str]] = []
        last = None
        for at, value in points:
            if value is not None:
                if last is None or at - last > 1.01 * frame.step_s:
                    found.append([])
                found[-1].append(f"{frame.x(at)},{y(value)}")
                last = at
        return found

    def path(style: str) -> str:
        points = [(s.at, s.values.get(style)) for s in known]
        if style == "bars":
            half = _BAR_WIDTH * frame.step_s / 2
            bars = ((frame.x(at - half), y(v), frame.x(at + half)) for at, v in points if v)
            return " ".join(f"M{left},100V{top}H{right}V100Z" for left, top, right in bars)
        # A lone point is drawn as a short dash.
        return " ".join(f"M{' '.join(run)}{' h-1' * (len(run) == 1)}" for run in runs(points))

    lower, upper = (runs((s.at, s.interval and s.interval[n]) for s in known) for n in (0, 1))
    edges = zip(upper, lower, strict=True)
    paths = {"interval": " ".join(f"M{' '.join([*up, *reversed(down)])}Z" for up, down in edges)}
    paths |= {style: path(style) for style in reversed(list(legend))}
    names = {**legend, "interval": "95% interval"}
    return Chart(
        title,
        {style: name for style, name in names.items() if paths[style] and name},
        {style: drawn for style, drawn in paths.items() if drawn},
        [Spot(frame.x(s.at), y(_first(s)), s.start, s.reading, s.is_breached) for s in known],
        [(mark, frame.x(mark.start), frame.x(mark.end or mark.start)) for mark in frame.marks],
        [(y(tick), _label(tick, ticks[1] - ticks[0], unit)) for tick in ticks],
        _time_ticks(frame),
    )


def _percent(part: float, whole: float) -> float:
    return round(min(max(100 * part / whole, 0), 100), 2)


def _label(tick: float, step: float, unit: str) -> str:
    if unit == "usd":
        return f"${tick:,.{0 if step >= 1 else max(2, -floor(log10(step) + 1e-9))}f}"
    return quantity(tick, unit).removesuffix(f" {unit}")


def _first(one: DataPoint) -> float:
    return next(value for value in one.values.values() if value is not None)


def _time_ticks(frame: Frame) -> list[tuple[float, float, str]]:
    fitting = (s for s in _TIME_STEPS if (frame.end - frame.start) / s <= frame.max_ticks)
    step = next(fitting, _TIME_STEPS[-1])
    return [
        (frame.x(at), at, datetime.fromtimestamp(at, UTC).strftime("%d %b %H:%MZ"))
        for at in range(ceil(frame.start / step) * step, int(frame.end), step)
        if 4 < frame.x(at) < 92
    ]


def _value_ticks(data: Sequence[DataPoint], unit: str, from_zero: bool) -> list[float]:
    """Round values that take in every line, but not the odd interval that is far wider."""
    lines = [value for s in data for value in s.values.values() if value is not None]
    lowers = sorted(s.interval[0] for s in data if s.interval)
    uppers = sorted((s.interval[1] for s in data if s.interval), reverse=True)
    lines += [v for ends in (lowers, uppers) for v in ends[len(ends) // 10 :][:1]]
    low, high = 0 if from_zero else min(lines), max(lines)
    if high - low < (least := _VALUE_TICKS if unit == "calls" else abs(high) / 50 or 0.02):
        low, high = max(low - least, 0), high + least
    high = min(high, 1) if unit == "ratio" else high
    rough = (high - low) / _VALUE_TICKS
    power = 10.0 ** floor(log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    return [n * step for n in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]
