"""The few pieces of SQL that every table's module needs."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from importlib import import_module
from sys import intern
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Executable,
    Insert,
    Integer,
    Table,
    Text,
    case,
    cast,
    func,
    select,
    true,
    tuple_,
)

from monitor.core.rollup import SeriesKey

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")

# Well under every database's limit on the parameters of one statement.
_MAX_IN_A_LIST = 5000
# Neither JSON nor a name can hold these.
_BETWEEN_COLUMNS, _BETWEEN_ROWS = "\x1f", "\x1e"


def insert(connection: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    return _insert(connection.dialect.name, table)


@lru_cache(maxsize=64)  # building a statement takes longer than running it
def insert_new(dialect: str, table: Table, *returned: str) -> Executable:
    """It leaves out rows that exist, and returns these columns of the others."""
    return _insert(dialect, table).on_conflict_do_nothing().returning(*table.c[returned])


def upsert(
    connection: Connection, table: Table, rows: Sequence[dict[str, Any]], add: tuple[str, ...] = ()
) -> None:
    """Where a row exists, the columns in `add` grow and the rest are replaced."""
    if rows:
        connection.execute(_upsert(connection.dialect.name, table, tuple(rows[0]), add), rows)


def _insert(dialect: str, table: Table) -> "sqlite.Insert | postgresql.Insert":
    # Each dialect is slow to import, and a process uses one.
    return import_module(f"sqlalchemy.dialects.{dialect}").insert(table)  # type: ignore[no-any-return]


@lru_cache(maxsize=64)
def _upsert(dialect: str, table: Table, names: tuple[str, ...], add: tuple[str, ...]) -> Insert:
    statement = _insert(dialect, table)
    changes = {
        name: table.c[name] + statement.excluded[name] if name in add else statement.excluded[name]
        for name in names
        if not table.c[name].primary_key
    }
    return statement.on_conflict_do_update(index_elements=table.primary_key, set_=changes)


def in_parts(items: Sequence[T], size: int = _MAX_IN_A_LIST) -> Iterator[Sequence[T]]:
    for start in range(0, len(items), size):
        yield items[start : start + size]


def pages(connection: Connection, size: int, *keys: Column[Any]) -> Iterator[ColumnElement[bool]]:
    """A condition for each page of about `size` rows. Rows with equal `keys` stay together."""
    key = tuple_(*keys)
    rest: ColumnElement[bool] = true()
    while last := connection.execute(
        select(*keys).where(rest).order_by(*keys).offset(size - 1).limit(1)
    ).first():
        yield rest & (key <= tuple(last))
        rest = key > tuple(last)
    yield rest


def read_at_once(connection: Connection, *columns: ColumnElement[str]) -> list[list[str]]:
    """Every row of these text columns, in no order.

    SQLite gives up Python's lock at each row, and beside a busy thread waits milliseconds to get it
    back. So the database joins them into one.
    """
    row = reduce(lambda left, right: left + _BETWEEN_COLUMNS + right, columns)
    rows = connection.scalar(select(func.aggregate_strings(row, _BETWEEN_ROWS)))
    return [row.split(_BETWEEN_COLUMNS) for row in rows.split(_BETWEEN_ROWS)] if rows else []


def exact_text(connection: Connection, number: ColumnElement[Any]) -> ColumnElement[str]:
    """SQLite's own cast keeps only 15 digits, and it writes whole numbers much faster as such."""
    if connection.dialect.name != "sqlite":
        return cast(number, Text)
    whole = cast(number, Integer)
    return cast(case((number == whole, whole), else_=func.quote(number)), Text)


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


@lru_cache(maxsize=16384)
def decode_series_key(text: str) -> SeriesKey:
    # Tens of thousands of keys are made of far fewer values.
    service, model, labels = msgspec.json.decode(text, type=SeriesKey)
    return SeriesKey(
        intern(service), intern(model), tuple((intern(k), intern(v)) for k, v in labels)
    )
