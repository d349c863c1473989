"""A snapshot in Prometheus's text format.

prometheus-client's own writer sorts and escapes a series' labels again for each of its buckets,
which takes most of a scrape's time. A test holds the two to the same meaning.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate

from prometheus_client.utils import floatToGoString

from monitor.core.metrics import WHOLE, Labels, Metric
from monitor.export.catalogue import prometheus_name
from monitor.export.snapshot import Series, Snapshot, bucket_counts

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

# Each chunk costs a wait for Python's lock, twice.
_CHUNK_BYTES = 4 * 2**20

_IN_HELP = str.maketrans({"\\": r"\\", "\n": r"\n"})
_IN_A_LABEL = str.maketrans({"\\": r"\\", "\n": r"\n", '"': r"\""})


def render(snapshot: Snapshot) -> Iterator[bytes]:
    """In chunks, since the whole can be hundreds of megabytes."""
    chunk, size = [], 0
    for text in _texts(snapshot):
        chunk.append(text.encode())
        if (size := size + len(text)) >= _CHUNK_BYTES:
            yield b"".join(chunk)
            chunk, size = [], 0
    yield b"".join(chunk)


def _texts(snapshot: Snapshot) -> Iterator[str]:
    for metric, parts in snapshot.metrics:
        name, help = prometheus_name(metric), metric.help.translate(_IN_HELP)
        yield f"# HELP {name} {help}\n# TYPE {name} {metric.kind}\n"
        write = _histograms if metric.kind == "histogram" else _samples
        yield from ("".join(write(metric, series)) for series in parts)


def _samples(metric: Metric, series: Series) -> list[str]:
    name = prometheus_name(metric)
    return [
        f"{name}{_written(labels)} {values.get(WHOLE, 0.0)!r}\n"
        for labels, values in series.items()
    ]


def _histograms(metric: Metric, series: Series) -> Iterator[str]:
    name, buckets = prometheus_name(metric), _buckets(metric)
    for labels, values in series.items():
        written, whole = _written(labels), repr(values.get(WHOLE, 0.0))
        start = f"{name}_bucket{written[:-1]}," if labels else f"{name}_bucket{{"
        counts = tuple(accumulate(bucket_counts(metric, values)))
        yield (buckets % counts).replace("{", start)
        yield f"{name}_sum{written} {whole}\n{name}_count{written} {counts[-1]}\n"


@lru_cache(maxsize=8192)  # a signal's dozen metrics have the same labels
def _written(labels: Labels) -> str:
    return f"{{{','.join(map(_pair, labels))}}}" if labels else ""


@lru_cache(maxsize=16384)
def _pair(label: tuple[str, str]) -> str:
    return f'{label[0]}="{label[1].translate(_IN_A_LABEL)}"'


@cache
def _buckets(metric: Metric) -> str:
    """A histogram's lines, with `%d` for each count and `{` for all that comes before `le`."""
    bounds = [*map(floatToGoString, metric.bounds), "+Inf"]
    return "".join(f'{{le="{le}"}} %d\n' for le in bounds)
