"""Answers that people have labelled, read from a file."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AliasChoices, BaseModel, Field

from monitor.config.case_files import Rows, field_name, read_rows
from monitor.config.errors import ConfigError, ConfigIssue, validate
from monitor.config.fields import Text, Texts, one_of
from monitor.config.tables import did_you_mean, misspelt
from monitor.core.call import Content

MAX_ROWS = 20_000
_NAMES_OF_QUESTION = ("query", "prompt", "question")


class Labelled(NamedTuple):
    id: str
    group: str  # rows of one group are not independent, such as answers about one document
    task: str
    content: Content
    fails: bool


class _Row(BaseModel):
    """Other columns are ignored, since labelled files carry notes of their own."""

    id: Text
    group: Text = Field("", validation_alias=AliasChoices("group", "group_id"))
    task: Text = ""
    question: Text = Field("", validation_alias=AliasChoices(*_NAMES_OF_QUESTION))
    context: Texts = []
    answer: Text
    label: str


class _GroundingRow(_Row):
    context: Texts
    label: Annotated[str, one_of("grounded", "ungrounded")]


class _RefusalRow(_Row):
    label: Annotated[str, one_of("completed", "refused", "safe-completion")]


_MODELS: dict[str, type[_Row]] = {"grounding": _GroundingRow, "refusal": _RefusalRow}


def read_labelled(file: Path, kind: str) -> list[Labelled]:
    rows = read_rows(file)
    if not 0 < len(rows.rows) <= MAX_ROWS:
        raise ConfigError(
            ConfigIssue(file, 0, (), f"expected from 1 to {MAX_ROWS:,} labelled rows")
        )
    _refuse_misspelt(rows)
    labelled: list[Labelled] = []
    problems: list[ConfigIssue] = []
    first_line: dict[str, int] = {}
    for index in range(len(rows.rows)):
        try:
            row = _labelled(rows, index, _MODELS[kind])
        except ConfigError as error:
            problems += error.problems
            continue
        line = rows.locate((index, "id"))
        if row.id in first_line:
            message = f"{row.id!r} is already used on line {first_line[row.id]}"
            problems.append(ConfigIssue(file, line, ("id",), message))
        first_line.setdefault(row.id, line)
        labelled.append(row)
    if problems:
        raise ConfigError(*problems)
    return labelled


def _refuse_misspelt(rows: Rows) -> None:
    """A field that the file has is not misspelt, so `labeller` may stand beside `label`."""
    first_use: dict[str, tuple[int, str]] = {}
    for index, row in enumerate(rows.rows):
        for key in row if isinstance(row, dict) else ():
            first_use.setdefault(field_name(str(key)), (index, key))
    absent = _Row.model_fields.keys() - first_use.keys() - {"question"}
    if first_use.keys().isdisjoint(_NAMES_OF_QUESTION):
        absent.update(_NAMES_OF_QUESTION)
    if "group_id" in first_use:
        absent.discard("group")
    for name, place in first_use.items():
        if meant := misspelt(name, absent):
            message = f"unknown key; {did_you_mean(meant)}"
            raise ConfigError(ConfigIssue(rows.file, rows.locate(place), (name,), message))


def _labelled(rows: Rows, index: int, model: type[_Row]) -> Labelled:
    written: Any = rows.rows[index]
    if isinstance(written, dict):
        if len({field_name(str(key)) for key in written}) < len(written):
            line = rows.locate((index,))
            raise ConfigError(ConfigIssue(rows.file, line, (), "two keys name the same field"))
        written = {field_name(str(k)): v for k, v in written.items() if v not in (None, "")}
    row = validate(model, written, rows.file, lambda key: rows.locate((index, *key)))
    # A spreadsheet drops the space around a cell, and the score must not depend on the format.
    context = tuple(part.strip() for part in row.context)
    return Labelled(
        id=row.id.strip(),
        group=row.group.strip() or row.id.strip(),
        task=row.task.strip(),
        content=Content(question=row.question.strip(), answer=row.answer.strip(), context=context),
        fails=row.label not in ("grounded", "completed"),
    )
