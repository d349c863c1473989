"""`evalmon backup` and `evalmon restore`."""

import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write; an earlier backup is replaced.")],
    salvage: Annotated[
        bool, typer.Option("--salvage", help="Copy what can still be read of a damaged store.")
    ] = False,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Write a consistent copy of the SQLite store. The daemon may be running."""
    from monitor.store import backup
    from monitor.store.database import StoreError

    store, incomplete = _store_file(config_file), {}
    try:
        if salvage:
            incomplete = backup.salvage(store, file)
        else:
            backup.back_up(store, file)
    except (StoreError, OSError) as error:
        fail(f"No backup was made: {error}")

    size = file.stat().st_size
    if as_json:
        found = {"file": str(file), "store": str(store), "bytes": size, "incomplete": incomplete}
        return output.print_json(found)
    for table, rows in incomplete.items():
        say(f"The table {table} is damaged; {rows:,} of its rows were saved.", "yellow")
    return say(f"Backed up {store} to {file} ({size / 1e6:,.1f} MB). It holds users' text.")


def restore(
    file: Annotated[Path, typer.Argument(help="What `evalmon backup` wrote.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Replace it without asking.")] = False,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Replace the SQLite store with a backup. The daemon must be stopped."""
    from monitor.store import backup
    from monitor.store.database import StoreError
    from monitor.store.store_file import InUse

    store = _store_file(config_file)
    if store.exists() and not yes:
        if not sys.stdin.isatty():
            fail(f"This would replace {store}; pass --yes to go ahead.")
        typer.confirm(f"Replace {store} with {file}?", abort=True, err=True)
    try:
        old_store, kept_spend = backup.restore(file, store, time.time())
    except InUse:
        fail(f"Nothing was restored: evalmon is running on {store}. Stop it first.")
    except (StoreError, OSError) as error:
        fail(f"Nothing was restored: {error}")

    if as_json:
        found = {"file": str(file), "store": str(store), "old_store": old_store and str(old_store)}
        return output.print_json(found | {"kept_spend": kept_spend})
    say(f"Restored {store} from {file}. Start evalmon again.")
    if not kept_spend:
        say("What was spent since the backup is unknown, so today's caps leave it out.", "yellow")
    if old_store:
        say(f"The old store is now {old_store}. Its text never expires, so delete it soon.")
    return None


def _store_file(config_file: Path) -> Path:
    url = output.load_config(config_file, lazily=True).settings.store_url
    if not url.startswith("sqlite:"):
        fail("The store is PostgreSQL: use pg_dump and pg_restore, as docs/backups.md shows.")
    from monitor.store.engines import sqlite_path

    return Path(sqlite_path(url)).resolve()
