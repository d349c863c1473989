"""What every command shares: options, failing clearly, and printing.

Commands import the rest of evalmon only once they run, so that `--help` is instant.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, NoReturn

import msgspec
import typer
from rich.cells import cell_len

from monitor.core.format import UNPRINTABLE

if TYPE_CHECKING:
    from rich.console import Console

    from monitor.load import Config
    from monitor.store.database import Store

DEFAULT_CONFIG = Path("evalmon.yaml")
ConfigOption = Annotated[Path, typer.Option("--config", "-c", help="The config file.")]
UrlOption = Annotated[
    str, typer.Option(help="Ask a running daemon, with any token in EVALMON_TOKEN.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]

COULD_NOT_MEASURE = 2
_WIDTH_IN_A_PIPE = 200


class Styled(NamedTuple):
    plain: str
    style: str


def text(content: object, style: str = "") -> Styled:
    """Anything from a user or a model goes through here, so that it stays text."""
    # Escape sequences could redraw the terminal, and direction marks could reorder it.
    return Styled(UNPRINTABLE.sub("\ufffd", str(content)), style)


def console(stderr: bool = False) -> "Console":
    from rich.console import Console  # slow to import, and plain output does without it

    is_terminal = (sys.stderr if stderr else sys.stdout).isatty()
    width = None if is_terminal else _WIDTH_IN_A_PIPE
    return Console(stderr=stderr, width=width, markup=False, highlight=False, emoji=False)


def say(content: object = "", style: str = "", stderr: bool = False) -> None:
    shown, stream = text(content).plain, sys.stderr if stderr else sys.stdout
    if style and (stream.isatty() or os.environ.get("FORCE_COLOR")):
        console(stderr).print(shown, style=style, soft_wrap=True)
    else:
        print(shown.expandtabs(), file=stream, flush=True)


def print_table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """A column whose name begins with `>` is aligned right."""
    columns = list(columns)
    cells = [[cell if isinstance(cell, Styled) else text(cell) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        _print_unwrapped(columns, [[" ".join(c.plain.split()) for c in row] for row in cells])
        return
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, header_style="bold")
    for name in columns:
        table.add_column(
            name.lstrip(">"), justify="right" if name[:1] == ">" else "left", overflow="fold"
        )
    for row in cells:
        table.add_row(*(Text(*cell) for cell in row))
    console().print(table)


def _print_unwrapped(columns: list[str], rows: list[list[str]]) -> None:
    """In a pipe or a log each row is one line, so that grep finds the whole of it."""
    rows = [[text(name.lstrip(">")).plain for name in columns], *rows]
    widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]
    for row in rows:
        padded = []
        for name, width, cell in zip(columns, widths, row, strict=False):
            gap = " " * (width - cell_len(cell))
            padded.append(gap + cell if name[:1] == ">" else cell + gap)
        print("  ".join(padded).rstrip())


def print_json(value: object) -> None:
    typer.echo(msgspec.json.format(msgspec.json.encode(value)))  # as UTF-8, whatever the locale


def fail(problem: object) -> NoReturn:
    say(problem, "red", stderr=True)
    raise typer.Exit(COULD_NOT_MEASURE)


def load_config(file: Path, lazily: bool = False) -> "Config":
    """If `lazily`, use its suites only inside `opened_store`, which reports their faults."""
    from monitor.config.errors import ConfigError
    from monitor.load import load, load_lazily

    try:
        return load_lazily(file) if lazily else load(file)
    except ConfigError as error:
        fail(error)


@contextmanager
def opened_store(config: "Config") -> Iterator["Store"]:
    from monitor.config.errors import ConfigError
    from monitor.store.database import Store, StoreError

    try:
        with Store.open(config.settings.store_url) as store:
            yield store
    except (ConfigError, StoreError) as error:
        fail(error)
