"""What case files, labelled files and files of calls share: finding a CSV's header, and telling a
column of notes from a misspelt field."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

DELIMITERS = ",;\t|"
MAX_LINES_ABOVE = 20  # the header, such as a title

_NOTE = r"(?:notes?|comments?|remarks?|todo)"
_NOTES = re.compile(rf"#.*|{_NOTE}(?:[\W\d_].*)?|[^.]*_{_NOTE}\W*")
_OPEN_CELL = re.compile(rf'(?:^|[{DELIMITERS}]) *"[^"]*\Z')
_MIN_LIKENESS = 0.8


class TableError(ValueError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


class Header(NamedTuple):
    names: list[str]
    delimiter: str
    line: int


def find_header(
    lines: Iterable[str], required: Collection[str], name_of: Callable[[str], str]
) -> Header | None:
    """Takes lines up to the first with every required name. None if no line has any."""
    above, best, most = dict[int, str](), None, 0
    for number, line in _records(islice(lines, MAX_LINES_ABOVE + 1)):
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            names = [name_of(cell) for cell in _cells(line, delimiter)]
            if (found := len(set(required) & set(names))) > most:
                best, most = Header(names, delimiter, number), found
        if best and most == len(required):
            _check(best, above)
            return best
        above[number] = line
    if best is None:
        return None
    missing = ", ".join(name for name in required if name not in best.names)
    others = ", ".join([name[:40] for name in best.names if name not in required][:20])
    hint = f"; its other columns are {others}" if others else ""
    raise TableError(best.line, f"the header lacks {missing}{hint}")


def is_notes(name: str) -> bool:
    return _NOTES.fullmatch(name) is not None


def misspelt(name: str, fields: Collection[str]) -> str:
    """The field that an unknown column looks meant for, if there is one."""
    if is_notes(name):
        return ""
    reordered = [field for field in fields if sorted(field) == sorted(name)]
    return next(iter(reordered or get_close_matches(name, fields, 1, _MIN_LIKENESS)), "")


def did_you_mean(field: str) -> str:
    return f"did you mean {field!r}? If it is not to be read, begin its name with #"


def _records(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each with its last line's number. A quoted cell may have several lines."""
    record = ""
    for number, line in enumerate(lines, 1):
        record += line
        if record.count('"') % 2 == 0 or not _OPEN_CELL.search(record.replace('""', "")):
            yield number, record
            record = ""


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # too long to be a header
        return []


def _check(header: Header, above: dict[int, str]) -> None:
    counts = Counter(name for name in header.names if name and not is_notes(name))
    for name in (name for name, count in counts.items() if count > 1):
        raise TableError(header.line, f"the header has {name} twice")
    # Sorting a sheet can leave rows above its header, and they must not pass for a title.
    in_a_row = min(max(len(counts), 2), max(len(counts) // 2 + 1, 3))
    for number, line in above.items():
        if sum(bool(cell.strip()) for cell in _cells(line, header.delimiter)) >= in_a_row:
            problem = f"this looks like a row, but is above the header on line {header.line}"
            raise TableError(number, f"{problem}; move it down, or put a title in quotes")
