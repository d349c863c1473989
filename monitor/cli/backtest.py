"""`evalmon backtest`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import output
from monitor.cli.incidents import moment, print_timeline
from monitor.cli.output import JsonOption, fail, say

if TYPE_CHECKING:
    from monitor.backtest.run import Backtest

_SECONDS_BETWEEN_LINES = 5


def backtest(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="CSV or OTLP JSON lines, gzipped or not."),
    ],
    config_file: Annotated[
        Path | None,
        typer.Option("--config", "-c", help="For its objectives, prices and labels."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Replay past calls, and list what would have alerted. It needs no config, daemon or store."""
    from monitor.backtest.errors import InputError
    from monitor.backtest.run import of_files
    from monitor.config.settings import Settings

    settings = output.load_config(config_file, lazily=True).settings if config_file else Settings()
    try:
        with _progress() as progress:
            found = of_files(list(dict.fromkeys(files)), settings, progress)
    except InputError as error:
        fail(error)
    if as_json:
        output.print_json(found)
    else:
        _print(found)


@contextmanager
def _progress() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and otherwise a line every few seconds."""
    if sys.stderr.isatty():
        from rich.progress import Progress

        with Progress(console=output.console(stderr=True), transient=True) as bar:
            task = bar.add_task("Reading", total=1)
            yield lambda doing, share: bar.update(task, description=doing, completed=share)
        return
    told_at = monotonic()

    def tell(doing: str, share: float) -> None:
        nonlocal told_at
        if monotonic() - told_at >= _SECONDS_BETWEEN_LINES:
            told_at = monotonic()
            say(f"{doing}: {share:.0%}", stderr=True)

    yield tell


def _print(found: "Backtest") -> None:
    def count(number: int, thing: str) -> str:
        return f"{number:,} {thing}{'s' * (number != 1)}"

    for incident in found.incidents:
        print_timeline(incident, found.end)
        say()
    what = f"{count(found.calls, 'call')} of {count(found.services, 'service')}"
    say(f"Replayed {what}, from {moment(found.start)} to {moment(found.end)} UTC.")
    pages, tickets = found.pages, sum(incident.paged_at is None for incident in found.incidents)
    say(f"That would have been {count(pages, 'page')} and {count(tickets, 'ticket')}.", "bold")
    for note in found.notes:
        say(note, "yellow")
