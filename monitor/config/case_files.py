"""Cases from a JSONL, YAML or CSV file, as people really save them."""

import csv
import io
import json
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from monitor.config.cells import cell_value, json_value, not_json, string_value
from monitor.config.errors import ConfigError, ConfigIssue, KeyPath, Locate
from monitor.config.tables import MAX_LINES_ABOVE, Header, TableError, find_header, is_notes
from monitor.config.yaml_file import MAX_FILE_BYTES, YamlFile, read_text

MAX_ROWS = 100_000
VAR_PREFIX = "vars."  # of a column that holds one of a case's vars

# What pandas calls an index that it saved with no header and then read back.
_INDEX_COLUMN = re.compile(r"(?i)unnamed:[ _]\d+(\.\d+)?")
_ROW_NUMBER = re.compile(r"\d+(\.0+)?")
_NEXT_ITEM = re.compile(r"[^\s,]")


class Rows(NamedTuple):
    file: Path
    rows: list[Any]
    locate: Locate  # from (row index, key, ...) to a line

    @property
    def is_table(self) -> bool:
        return self.file.suffix.lower() in (".csv", ".tsv")


def read_rows(file: Path) -> Rows:
    suffix = file.suffix.lower()
    if suffix in (".yaml", ".yml"):
        document = YamlFile(file)
        if not isinstance(document.data, list):
            raise ConfigError(document.problem((), "expected a list of cases"))
        return _tidied(Rows(file, document.data, document.line_of))
    if suffix in (".jsonl", ".ndjson"):
        numbered = _jsonl_rows(file)
    elif suffix == ".json":
        numbered = _json_rows(file)
    elif suffix in (".csv", ".tsv"):
        numbered = _csv_rows(file)
    else:
        raise ConfigError(ConfigIssue(file, 0, (), "expected a .jsonl, .yaml or .csv file"))

    def locate(key: KeyPath) -> int:
        return numbered[int(key[0])][0] if key else 1

    rows = Rows(file, [row for _, row in numbered], locate)
    return rows if rows.is_table else _tidied(rows)


@lru_cache(maxsize=1024)
def field_name(header: str) -> str:
    """`Task Class`, `task-class` and `taskClass` all name `task_class`."""
    if header.strip().lower().startswith(VAR_PREFIX):  # the rest is the template's own name
        return VAR_PREFIX + header.strip()[len(VAR_PREFIX) :]
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=[A-Z])", "_", header.strip()).lower()


def _tidied(rows: Rows) -> Rows:
    """Undoes what a data frame leaves in a JSON or YAML file, and drops notes."""
    for index, row in enumerate(rows.rows):
        for key, value in list(row.items()) if isinstance(row, dict) else ():
            if _INDEX_COLUMN.fullmatch(str(key)) or is_notes(field_name(str(key))):
                del row[key]
            elif isinstance(value, str):
                try:
                    row[key] = string_value(field_name(str(key)), value)
                except ValueError as error:
                    line = rows.locate((index, key))
                    raise ConfigError(ConfigIssue(rows.file, line, (key,), str(error))) from None
    return rows


def _parse_json(text: str, file: Path, line: int) -> Any:
    try:
        return json_value(text)
    except json.JSONDecodeError as error:
        line, message = line + error.lineno - 1, not_json(error)
    except ValueError as error:
        message = str(error)
    raise ConfigError(ConfigIssue(file, line, (), message))


def _jsonl_rows(file: Path) -> list[tuple[int, Any]]:
    if (text := read_text(file)).lstrip().startswith("["):
        return _json_rows(file)  # a case is never a list, so this is the list of them all
    lines = (line for line in enumerate(io.StringIO(text), 1) if line[1].strip())
    _refuse_too_many(file, len(some := list(islice(lines, MAX_ROWS + 1))))
    return [(number, _parse_json(line.rstrip("\n"), file, number)) for number, line in some]


def _refuse_too_many(file: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise ConfigError(ConfigIssue(file, 0, (), f"it has more than {MAX_ROWS:,} rows"))


def _json_rows(file: Path) -> list[tuple[int, Any]]:
    """Not read as YAML, which refuses the escapes that JSON writers use for emoji."""
    text = read_text(file)
    if not isinstance(rows := _parse_json(text, file, 1), list):
        raise ConfigError(ConfigIssue(file, 1, (), "expected a list of cases"))
    _refuse_too_many(file, len(rows))
    numbered, line, start, end = [], 1, 0, text.index("[") + 1
    for row in rows:
        previous, start = start, next(_NEXT_ITEM.finditer(text, end)).start()
        line += text.count("\n", previous, start)
        end = json.JSONDecoder().raw_decode(text, start)[1]
        numbered.append((line, row))
    return numbered


def _csv_rows(file: Path) -> list[tuple[int, Any]]:
    if not re.search(r"\w", text := read_text(file)):
        return []
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = io.StringIO(text)
    try:
        header = find_header(lines, ["id"], field_name)
    except TableError as error:
        raise ConfigError(ConfigIssue(file, error.line, (), str(error))) from None
    if header is None:
        message = f"expected a header with an `id` column, under at most {MAX_LINES_ABOVE} lines"
        raise ConfigError(ConfigIssue(file, 1, (), message))
    columns, body = header.names, _csv_records(file, lines, header)

    first_named = next(index for index, name in enumerate(columns) if name)
    unread = {
        n for n, name in enumerate(columns) if _INDEX_COLUMN.fullmatch(name) or is_notes(name)
    }
    # A spreadsheet gives every row as many cells as the header, and a stray separator does not.
    if {len(cells) for _, cells in body} == {len(columns)}:
        # Under a name, it is reported as a column that is not read.
        columns = [name or f"column_{n + 1}" * (n > first_named) for n, name in enumerate(columns)]
    rows = []
    for line, cells in body:
        if list(map(field_name, cells)) == header.names:  # two files, one pasted under the other
            continue
        row = {}
        for index, cell in enumerate(cells):
            # pandas saves its row numbers first, under no header.
            if not cell or index in unread or (index < first_named and _ROW_NUMBER.fullmatch(cell)):
                continue
            if index >= len(columns) or not columns[index]:
                message = f"cell {index + 1} has no header; quote text that has the separator in it"
                if index < first_named:
                    message = f"cell {index + 1} has no header; name it, or save with index=False"
                raise ConfigError(ConfigIssue(file, line, (), message))
            if (value := _cell_value(columns[index], cell, file, line)) is not None:
                row[columns[index]] = value
        if row:
            rows.append((line, row))
    return rows


def _csv_records(file: Path, lines: Iterable[str], header: Header) -> list[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    records: list[tuple[int, list[str]]] = []
    line = header.line + 1
    try:
        for record in reader:
            if any(cells := [cell.strip() for cell in record]):
                records.append((line, cells))
                _refuse_too_many(file, len(records))
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise ConfigError(
            ConfigIssue(file, line, (), f"a quote is out of place: {error}")
        ) from None
    return records


def _cell_value(column: str, cell: str, file: Path, line: int) -> Any:
    try:
        return cell_value(column, cell)
    except ValueError as error:
        raise ConfigError(ConfigIssue(file, line, (column,), str(error))) from None
