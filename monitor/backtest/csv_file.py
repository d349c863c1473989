"""Reads a CSV file with one call a row, as columns."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from monitor.backtest.errors import InputError
from monitor.config.tables import Header, TableError, did_you_mean, find_header, is_notes, misspelt
from monitor.core.clock import DAY
from monitor.core.usage import MAX_TOKENS
from monitor.ingest.cardinality import MAX_VALUE_BYTES

REQUIRED = ("time", "service", "model", "input_tokens", "output_tokens", "duration_s")
_TOKENS = (
    "input_tokens",
    "output_tokens",
    "cache_read_tokens",
    "cache_write_tokens",
    "reasoning_tokens",
)
_SECONDS = ("duration_s", "ttft_s")
NUMBERS = ("time", *_TOKENS, *_SECONDS)
COLUMNS = {*REQUIRED, *NUMBERS, "error", "provider"}  # besides labels

_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2015, 2100))
_ROWS_AT_ONCE = 4000
# As databases, spreadsheets and data frames write a missing value.
MISSING = frozenset({"", "nan", "null", "none", "na", "n/a", "#n/a", "\\n", "-"})

# Numbers are floats, with NaN for a missing one. Anything else is a sequence of its texts.
Columns = dict[str, Any]


class _BadValue(Exception):
    def __init__(self, row: int, problem: str) -> None:
        self.row, self.problem = row, problem


def read(file: Path, lines: Iterator[str], labels: Collection[str]) -> Iterator[Columns]:
    """Some thousands of rows at a time."""
    header, delimiter, above = _header(file, lines, labels)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first_line = above + reader.line_num + 1
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, _ROWS_AT_ONCE))
            if not rows:
                return
            if columns := _columns(header, rows, delimiter):
                yield columns
        except csv.Error as error:
            problem = f"this row is not valid CSV: {error}"
            raise InputError(file, first_line + _lines_in(rows), problem) from None
        except _BadValue as bad:
            raise InputError(file, first_line + _lines_in(rows[: bad.row]), bad.problem) from None


def _lines_in(rows: Sequence[list[str]]) -> int:
    return len(rows) + sum(cell.count("\n") for cell in chain.from_iterable(rows))


def _header(file: Path, lines: Iterable[str], labels: Collection[str]) -> Header:
    try:
        header = find_header(lines, REQUIRED, _name)
    except TableError as error:
        raise InputError(file, error.line, str(error)) from None
    if header is None:
        expected = f"OTLP JSON lines, or CSV with the header {','.join(REQUIRED)}"
        raise InputError(file, 1, f"expected {expected}")
    known = {*COLUMNS, *labels}
    for name in header.names:
        if name not in known and (meant := misspelt(name, known - {*header.names})):
            raise InputError(file, header.line, f"{name} is no known column; {did_you_mean(meant)}")
    return header._replace(
        names=["" if n not in known and is_notes(n) else n for n in header.names]
    )


def _name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _columns(header: list[str], rows: list[list[str]], delimiter: str) -> Columns:
    kept: Sequence[int] = range(len(rows))
    found = _transposed(header, rows) if set(map(len, rows)) == {len(header)} else {}
    if not (found and min(found["time"])[:1].isdigit() and max(found["time"])[:1].isdigit()):
        kept = [n for n, row in enumerate(rows) if _is_a_call(header, row, n)]
        found = _transposed(header, [(rows[n] + [""] * len(header))[: len(header)] for n in kept])
    try:
        for name in (name for name in NUMBERS if name in found):
            if delimiter == ";" and name not in _TOKENS:  # as saved where decimals have commas
                found[name] = [text.replace(",", ".") for text in found[name]]
            found[name] = _numbers(name, found[name])
        for text in dict.fromkeys(found.get("service", ())):
            name = text.strip()
            if not (name and name.isprintable() and len(name.encode()) <= MAX_VALUE_BYTES):
                problem = f"{text[:60]!r}; expected up to {MAX_VALUE_BYTES} bytes of plain text"
                row = found["service"].index(text)
                raise _BadValue(row, f"service is {problem if name else 'empty'}")
    except _BadValue as bad:
        raise _BadValue(kept[bad.row], bad.problem) from None
    return found


def _transposed(header: list[str], rows: list[list[str]]) -> Columns:
    cells = list(chain.from_iterable(rows))
    return {name: cells[n :: len(header)] for n, name in enumerate(header) if rows}


def _is_a_call(header: list[str], row: list[str], number: int) -> bool:
    """A row with nothing but a note is not, and nor is the header of a file that was appended."""
    cells = [cell.strip() for cell in row]
    named = [(name, cell) for name, cell in zip(header, cells, strict=False) if name and cell]
    if all(_name(cell) == name for name, cell in named) and not any(cells[len(header) :]):
        return False
    needed = 1 + max(map(header.index, REQUIRED))
    if len(cells) < needed or any(cells[len(header) :]):
        raise _BadValue(number, f"this row has {len(row)} fields, and the header {len(header)}")
    return True


def _numbers(name: str, texts: Sequence[str]) -> NDArray[np.float64]:
    try:
        spelt = map({"": "nan"}.get, texts, texts) if "" in texts else texts
        values = np.fromiter(map(float, spelt), float, len(texts))
    except ValueError:
        parse: Callable[[str], float] = _time if name == "time" else _number
        values = np.empty(len(texts))
        for row, text in enumerate(texts):
            try:
                values[row] = parse(text.strip())
            except ValueError:
                raise _BadValue(row, _problem(name, text)) from None
    if name == "time":
        is_bad = ~((values >= _EARLIEST) & (values < _LATEST))
    elif name in _SECONDS:
        is_bad = (values < 0) | (values >= DAY)
    else:
        is_bad = (values < 0) | (values > MAX_TOKENS) | (np.floor(values) < values)
    if is_bad.any():
        raise _BadValue(row := int(is_bad.argmax()), _problem(name, texts[row]))
    is_coarse = name == "time" and len(values) > 1 and not (values % 100).any()
    if is_coarse and all("e" in text.lower() for text in texts):
        raise _BadValue(0, f"time is {texts[0]!r}, which was rounded; export all of its digits")
    return values


def _number(text: str) -> float:
    return np.nan if text.lower() in MISSING else float(text)


def _time(text: str) -> float:
    if text[4:5] == "/":  # the year comes first, so the month is next
        text = text.replace("/", "-", 2)
    if text[4:5] != "-" and "T" not in text:
        return float(text)
    moment = datetime.fromisoformat(text.removesuffix(" UTC").upper())
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _problem(name: str, text: str) -> str:
    if name == "time":
        expected = "Unix seconds or ISO 8601, such as 1780900000 or 2026-06-08T06:26:40Z"
        expected += ", and not milliseconds" * bool(re.fullmatch(r"\d{13,}(\.\d*)?", text))
        if re.match(r"\d{1,2}[/. -]|\d{5}(\.|$)", text):
            expected += "; in a spreadsheet, format the column as yyyy-mm-dd hh:mm:ss"
    elif name in _SECONDS:
        expected = "seconds, from 0 to a day, such as 1.25"
    else:
        expected = "a whole number with no separators, such as 1250"
    return f"{name} is {text[:60]!r}; expected {expected}"
