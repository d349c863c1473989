"""`evalmon maintenance`."""

import time
from typing import Annotated

import typer

from monitor.cli import output
from monitor.cli.incidents import moment
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say

_MAX_REASON = 200


def maintenance(
    target: Annotated[str, typer.Argument(help="A target's name.")] = "",
    duration: Annotated[
        str, typer.Option("--for", metavar="DURATION", help="Open a window now, for up to 7d.")
    ] = "",
    reason: Annotated[str, typer.Option(help="Why, for the report.")] = "",
    end: Annotated[bool, typer.Option("--end", help="End its window now.")] = False,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Pause a target's probes and alerts for a time, or list the open and planned windows."""
    from monitor.config.errors import suggestion
    from monitor.store import maintenance as windows

    if bool(duration) + end > bool(target) or (reason and not duration):
        fail("give a target, and either --for with any --reason, or --end")
    if len(reason) > _MAX_REASON:
        fail(f"--reason may have at most {_MAX_REASON} characters")
    config, now = output.load_config(config_file, lazily=True), time.time()
    settings = config.settings
    if target and target not in settings.targets:
        fail(f"no target has this name; {suggestion(target, settings.targets)}")
    with output.opened_store(config) as store:
        if duration:
            store.write_now(
                windows.add, windows.Window(now, now + _length(duration), target, reason)
            )
        elif end and not store.write_now(windows.end, settings, target, now):
            say(f"{target} was not in a window.", stderr=True)
        every = store.read_now(windows.windows, settings, now)
    found = [one for one in every if one.end > now and target in ("", one.target)]
    if as_json:
        output.print_json({"windows": found})
    elif found:
        rows = ([one.target, moment(one.start), moment(one.end), one.reason] for one in found)
        output.print_table(("Target", "Start (UTC)", "End (UTC)", "Reason"), rows)
    else:
        say("No window is open or planned.")


def _length(duration: str) -> float:
    from monitor.config.fields import parse_duration
    from monitor.config.maintenance import MAX_WINDOW_S

    try:
        length_s = parse_duration(duration)
    except ValueError as error:
        fail(f"--for: {error}")
    if not 0 < length_s <= MAX_WINDOW_S:
        fail("--for must be more than 0 and at most 7d")
    return length_s
