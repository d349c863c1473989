"""The `evalmon` command."""

import atexit
import gc
from typing import Annotated

import typer

from monitor.cli import (
    backtest,
    backup,
    baseline,
    calibrate,
    canary,
    check,
    demo,
    explain,
    incidents,
    init,
    maintenance,
    probe,
    promote,
    report,
    rules,
    run,
    status,
)

# Importing and loading make many objects and no garbage, so collecting them, on the way or at
# exit, only takes time.
gc.set_threshold(50_000)
atexit.register(gc.freeze)

app = typer.Typer(
    help="A production monitor for LLM applications.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, and so keys and text
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("evalmon"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


for command in (
    demo.demo,
    init.init,
    check.check,
    run.run,
    rules.rules,
    probe.probe,
    baseline.baseline,
    status.status,
    incidents.incidents,
    explain.explain,
    canary.canary,
    report.report,
    maintenance.maintenance,
    backtest.backtest,
    calibrate.calibrate,
    promote.promote,
    backup.backup,
    backup.restore,
):
    app.command()(command)
