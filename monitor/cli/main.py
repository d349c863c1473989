"""The `evalmon` command."""

import atexit
import gc
import os
from collections import UserDict
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption
from typer.main import get_command

# Each command, in the order of the help, and the module of `cli/` that has its function.
_MODULES = {
    "demo": "demo",
    "init": "init",
    "check": "check",
    "run": "run",
    "rules": "rules",
    "probe": "probe",
    "baseline": "baseline",
    "status": "status",
    "incidents": "incidents",
    "explain": "explain",
    "canary": "canary",
    "report": "report",
    "maintenance": "maintenance",
    "backtest": "backtest",
    "calibrate": "calibrate",
    "promote": "promote",
    "backup": "backup",
    "restore": "backup",
}

# Importing and loading make many objects and no garbage, so collecting them, on the way or at
# exit, only takes time.
gc.set_threshold(200_000)
atexit.register(gc.freeze)
# NumPy would start a thread for each of the machine's cores, for arrays too small to share out.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Pydantic would search every installed package for plugins, and show them the config.
os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        parameters = _with_plain_types(super().get_params(ctx))
        for parameter in parameters:
            if isinstance(parameter, TyperArgument):
                parameter.metavar = parameter.display_name_raw.upper()
        return parameters

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer puts braces around a required argument, where a manual page has none."""
        pieces = super().collect_usage_pieces(ctx)
        return [piece.replace("{", "").replace("}", "") for piece in pieces]


class _Commands(UserDict[str, Any]):
    """Only the command that is asked for is imported and built."""

    def __getitem__(self, name: str) -> Any:
        function = getattr(import_module(f"monitor.cli.{self.data[name]}"), name)
        alone = typer.Typer(add_completion=False)
        alone.command(cls=_Command)(function)
        return get_command(alone)


class _Group(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _Commands(_MODULES)

    def get_params(self, ctx: Any) -> list[Any]:
        return _with_plain_types(super().get_params(ctx))


def _with_plain_types(parameters: list[Any]) -> list[Any]:
    """Typer shows `<bool>` beside a flag, as if it took a value, and `<list[str]>` for a string."""
    for parameter in parameters:
        if not isinstance(parameter, TyperOption) or parameter.is_flag:
            parameter.display_type_rich = lambda ctx: None
        elif parameter.multiple:
            parameter.metavar = parameter.metavar or "<str>"
    return parameters


app = typer.Typer(
    cls=_Group,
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
