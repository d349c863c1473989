"""One reading of every metric. Both exports are made from it."""

import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from itertools import chain
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection

from monitor.core.metrics import WHOLE, Labels, Metric, MetricBatch
from monitor.export import catalogue as metrics
from monitor.export import gauges
from monitor.load import Config
from monitor.store import kv, lease, totals
from monitor.store.database import Store, StoreError

VERSION = version("evalmon")

Series = dict[Labels, dict[float, float]]  # each one's values, by `le`

MAX_PART = 250  # series
# Compressing takes time, so it begins only after so many parts of a metric.
_MAX_PLAIN_PARTS = 8

_encode, _decode = msgspec.msgpack.encode, msgspec.msgpack.Decoder(Series).decode


class Packed:
    """A metric's series, in parts. As objects, a large metric's would not fit in memory."""

    def __init__(self, series: Series | None = None) -> None:
        self._plain: list[Series] = []
        self._compressed: list[bytes] = []
        self._open = series or {}

    def add(self, labels: Labels, values: dict[float, float]) -> None:
        self._open[labels] = values
        if len(self._open) >= MAX_PART:
            self._plain.append(self._open)
            self._open = {}
            if self._compressed or len(self._plain) > _MAX_PLAIN_PARTS:
                self._compressed += [zlib.compress(_encode(part), 1) for part in self._plain]
                self._plain = []

    def __iter__(self) -> Iterator[Series]:
        yield from (_decode(zlib.decompress(part)) for part in self._compressed)
        yield from self._plain
        if self._open:
            yield self._open


class Snapshot(NamedTuple):
    metrics: list[tuple[Metric, Packed]]
    since: float  # when the counters began
    at: float


def take(store: Store, config: Config, replica: str, local: MetricBatch, now: float) -> Snapshot:
    """`local` holds what only this process knows, which is still told when the store is down."""
    own, links = MetricBatch(), config.settings.links
    try:
        shared = store.read_now(_read, config, replica, now)
        own.set(metrics.STORE_UP, store.is_healthy)
    except StoreError:
        shared = None
        own.set(metrics.STORE_UP, 0)
    by_name, since = shared or (defaultdict(Packed), now)
    own.set(metrics.LEADER, shared is not None)
    url, grafana_url = config.settings.url, (links.grafana or "").rstrip("/")
    own.set(metrics.BUILD_INFO, 1, version=VERSION, url=url, grafana_url=grafana_url)
    for name, labels, values in _rows([local, own]):
        by_name[name].add(labels, values)
    found = [(metric, by_name[name]) for name, metric in metrics.METRICS.items() if name in by_name]
    return Snapshot(found, since, now)


def bucket_counts(metric: Metric, values: dict[float, float]) -> list[int]:
    """A count for each bound, and one for what is beyond the last."""
    bounds = metric.bounds
    counts = [0] * (len(bounds) + 1)
    for le, count in values.items():
        if le != WHOLE:
            counts[bisect_left(bounds, le)] += int(count)
    return counts


def _read(
    connection: Connection, config: Config, replica: str, now: float
) -> tuple[defaultdict[str, Packed], float] | None:
    """The shared series, which only the leader exports, and the time from which they count."""
    if lease.current(connection).holder != replica:
        return None
    by_name: defaultdict[str, Packed] = defaultdict(Packed)
    live = _rows(gauges.read(connection, config.settings, now))
    previous, is_retired = None, False
    for name, labels, values in chain(totals.each(connection), live):
        if labels is not previous:  # a signal's gauges come together
            previous, is_retired = labels, _is_retired(dict(labels), config)
        if not is_retired:
            by_name[name].add(labels, values)
    return by_name, kv.created_at(connection) or now


def _rows(batches: Iterable[MetricBatch]) -> Iterator[totals.Row]:
    for updates in batches:
        series: defaultdict[tuple[str, Labels], dict[float, float]] = defaultdict(dict)
        # Copies, since another thread may be adding to them.
        for (name, labels, le), value in updates.added.copy().items():
            series[name, labels][le] = value
        yield from ((name, labels, values) for (name, labels), values in series.items())
        for (name, labels, le), value in updates.gauges.copy().items():
            yield name, labels, {le: float(value)}


def _is_retired(labels: dict[str, str], config: Config) -> bool:
    """The last reading of a target that is no longer probed would stay green for ever."""
    if "service" in labels:  # live traffic, where a user's own labels may have these names
        return False
    return ("target" in labels and labels["target"] not in config.settings.targets) or (
        "suite" in labels and labels["suite"] not in config.suites
    )
