"""Changes to metrics, added up in memory so that the store takes them in one write."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

Labels = tuple[tuple[str, str], ...]

# The `le` of a counter, a gauge or a histogram's sum; any other `le` is a bucket's upper bound.
WHOLE = -1.0
OVERFLOW = 1e300


class Metric(NamedTuple):
    name: str  # as OTel spells it
    kind: Literal["counter", "gauge", "histogram"]
    unit: str
    labels: tuple[str, ...]
    help: str
    bounds: tuple[float, ...] = ()


def labels_of(**labels: str) -> Labels:
    return tuple(sorted((name, value) for name, value in labels.items() if value))


class MetricBatch:
    def __init__(self) -> None:
        self.added: defaultdict[tuple[str, Labels, float], float] = defaultdict(float)
        self.gauges: dict[tuple[str, Labels, float], float] = {}

    def add(self, metric: Metric, amount: float = 1, /, **labels: str) -> None:
        self.added[metric.name, labels_of(**labels), WHOLE] += amount

    def set(self, metric: Metric, value: float | None, /, **labels: str) -> None:
        if value is not None:
            self.gauges[metric.name, labels_of(**labels), WHOLE] = value

    def set_all(self, values: Mapping[str, float | None], /, **labels: str) -> None:
        """Several gauges, by name, of one series."""
        series = labels_of(**labels)
        for name, value in values.items():
            if value is not None:
                self.gauges[name, series, WHOLE] = value

    def observe(self, metric: Metric, values: Iterable[float | None], /, **labels: str) -> None:
        """With no values, this makes the histogram present at zero."""
        series, bounds = labels_of(**labels), (*metric.bounds, OVERFLOW)
        counts: defaultdict[int, int] = defaultdict(int)
        total = 0.0
        for value in values:
            if value is not None:
                counts[bisect_left(bounds, value)] += 1
                total += value
        self.added[metric.name, series, WHOLE] += total
        for index, count in counts.items():
            self.added[metric.name, series, bounds[index]] += count
