"""A backtest from beginning to end."""

import gzip
import io
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any

from msgspec import Struct

from monitor.backtest import csv_file
from monitor.backtest.errors import InputError
from monitor.backtest.replay import incidents_of
from monitor.backtest.table import Table
from monitor.backtest.traffic import Traffic
from monitor.config.settings import Settings
from monitor.core.clock import DAY
from monitor.detection.incidents import alert_of
from monitor.reports.incidents import IncidentReport

# Is given what is being done, and the share of that which is done.
Progress = Callable[[str, float], None]

MAX_DAYS = 400
_LEARNING_DAYS = 2


class Backtest(Struct, frozen=True):
    incidents: list[IncidentReport]
    start: float
    end: float
    calls: int
    services: int
    pages: int  # an incident can have several
    notes: list[str]  # what it could not look at


def of_columns(tables: Iterable[Mapping[str, Any]], settings: Settings | None = None) -> Backtest:
    """Each table has the CSV's columns: numbers as arrays with NaN for none, texts as lists.

    An array of texts is slower, but does too.
    """
    table = Table(settings := settings or Settings())
    for columns in tables:
        table.add(columns)
    return _replay(table, [], settings, [], lambda *_: None)


def of_files(files: Sequence[Path], settings: Settings, progress: Progress) -> Backtest:
    """Raises InputError."""
    table, spans, notes = Table(settings), None, []

    def reading(done: int, share: float) -> None:
        progress("Reading", (done + share) / len(files))

    for done, file in enumerate(files):
        with _lines(file, partial(reading, done)) as lines:
            first = next(lines, "")
            if not first:
                raise InputError(file, None, "it is empty")
            if first.lstrip().startswith("{"):
                from monitor.backtest.otlp_file import Spans  # it brings in the store

                spans = spans or Spans(settings)
                spans.read(file, chain([first], lines))
            else:
                for columns in csv_file.read(file, chain([first], lines), table.label_of):
                    table.add(columns)
    from_spans = spans.traffic(lambda share: progress("Metering", share)) if spans else []
    if spans and spans.invalid:
        notes.append(f"Spans that are not valid were left out: {spans.invalid:,}.")
    if both := table.spans().keys() & {traffic.service for traffic in from_spans}:
        raise InputError(files[0], None, f"{min(both)} has calls both as CSV and as OTLP; give one")
    periods = [*table.spans().values(), *((t.start, t.end) for t in from_spans)]
    if not periods:
        raise InputError(files[0], None, "there are no calls to a model in it")
    if (
        days := (max(end for _, end in periods) - min(start for start, _ in periods)) / DAY
    ) > MAX_DAYS:
        problem = f"the calls span {days:,.0f} days, and the limit is {MAX_DAYS}; is a time wrong?"
        raise InputError(files[0], None, problem)
    return _replay(table, from_spans, settings, notes, progress)


def _replay(
    table: Table, others: list[Traffic], settings: Settings, notes: list[str], progress: Progress
) -> Backtest:
    periods = table.spans() | {t.service: (t.start, t.end) for t in others}
    start, end = min(p[0] for p in periods.values()), float(max(p[1] for p in periods.values()))
    calls, unpriced = Counter[str](), set[str]()

    def services() -> Iterator[Traffic]:
        for traffic in chain(table.traffic(), others):
            calls[traffic.service] += traffic.calls
            unpriced.update(traffic.unpriced)
            yield traffic

    def of_one(share: float) -> None:
        progress("Replaying", (len(calls) - 1 + share) / len(periods))

    incidents = incidents_of(services(), len(periods), settings, end, of_one)
    if short := [
        name for name, (first, last) in periods.items() if last - first < _LEARNING_DAYS * DAY
    ]:
        notes.append(f"A baseline takes a day to learn, and these have under two: {_some(short)}.")
    if unpriced:
        notes.append(f"Cost was not watched for these, which need `prices`: {_some(unpriced)}.")
    if table.lack_errors:
        notes.append(
            f"With no `error` column, no call counted as failed: {_some(table.lack_errors)}."
        )
    if table.ignored:
        notes.append(
            f"Columns that `traffic.labels` does not name were not read: {_some(table.ignored)}."
        )
    pages = sum(map(_pages, incidents))
    return Backtest(incidents, float(start), end, calls.total(), len(calls), pages, notes)


def _pages(incident: IncidentReport) -> int:
    """Signals of one service and alert share a page while any of them is firing."""
    count, firing_until = 0, dict[tuple[str, str], float]()
    paged = [(signal.paged_at, signal) for signal in incident.signals if signal.paged_at]
    for at, signal in sorted(paged, key=lambda pair: pair[0]):
        group = signal.service, alert_of(signal.name)
        count += at > firing_until.get(group, 0)
        firing_until[group] = max(firing_until.get(group, 0), signal.end or inf)
    return count


def _some(names: Iterable[str]) -> str:
    first, rest = sorted(names)[:5], sorted(names)[5:]
    return ", ".join(name[:100] for name in first) + f" and {len(rest):,} more" * bool(rest)


@contextmanager
def _lines(file: Path, progress: Callable[[float], None]) -> Iterator[Iterator[str]]:
    count = 0

    def read(text: io.TextIOWrapper, size: int) -> Iterator[list[str]]:
        nonlocal count
        while lines := text.readlines(2**20):
            count += len(lines)
            if "\0" in lines[0]:
                raise InputError(file, None, "it is not UTF-8 text, or gzip of that")
            progress(raw.tell() / size if size else 0)
            yield lines

    try:
        with file.open("rb") as raw:
            text = io.TextIOWrapper(_plain(raw), "utf-8-sig", newline="")
            yield chain.from_iterable(read(text, file.stat().st_size * raw.seekable()))
    except UnicodeDecodeError:
        problem = "this is not UTF-8; save the file as UTF-8"
        raise InputError(file, _first_line_not_utf8(file), problem) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(file, None, f"its gzip is damaged after line {count:,}: {error}") from None
    except OSError as error:
        raise InputError(file, None, f"cannot read it: {error.strerror}") from None


def _plain(raw: io.BufferedReader) -> gzip.GzipFile | io.BufferedReader:
    return gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw


def _first_line_not_utf8(file: Path) -> int | None:
    if not file.is_file():  # a pipe cannot be read again
        return None
    with file.open("rb") as raw:
        lines = enumerate(_plain(raw), 1)
        return next((n for n, line in lines if line.decode(errors="ignore").encode() != line), None)
