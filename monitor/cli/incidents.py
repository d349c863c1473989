"""`evalmon incidents`."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say, text
from monitor.core.clock import DAY
from monitor.core.format import length_of_time

if TYPE_CHECKING:
    from monitor.reports.incidents import IncidentReport

_LISTED_DAYS = 7
_MAX_ENTRIES = 20


def incidents(
    number: Annotated[
        int | None, typer.Argument(metavar="ID", help="Show this one's timeline.")
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Take its signals' levels as the new normal.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Undo its Accept.")] = False,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """List the past week's incidents, show one, or accept one as the new normal."""
    from monitor.reports.incidents import report_of, since

    if accept + undo > (number is not None):
        fail("give an incident's ID, as `evalmon incidents` lists it, and --accept or --undo")
    config, now = output.load_config(config_file, lazily=True), time.time()
    outcome: object = None
    with output.opened_store(config) as store:
        if number is None:
            found = store.read_now(since, now - _LISTED_DAYS * DAY, now)
            if as_json:
                return output.print_json({"incidents": found})
            return print_list(found, now) if found else say(f"None in {_LISTED_DAYS} days.")
        from monitor.detection import acceptance  # it brings in all of detection

        try:
            if accept:
                outcome = store.write_now(acceptance.accept, config, number, now)
            elif undo:
                store.write_now(acceptance.undo, config, number, now)
            report = report_of(store.read_now(acceptance.find, number, now), now)
        except (acceptance.NoSuchIncident, acceptance.Refused) as error:
            fail(error)
    if as_json:
        return output.print_json(outcome or report)
    print_timeline(report, now)
    if isinstance(outcome, acceptance.Accepted):
        for key in outcome.not_accepted:
            say(f"{key} has no baseline, and is still in trouble.", "yellow")
        say(f"`evalmon incidents {number} --undo` takes this back.")
    return None


def print_list(found: "Sequence[IncidentReport]", now: float) -> None:
    def row(one: "IncidentReport") -> list[object]:
        change = f"{one.change.kind} {one.change.after}" if one.change else ""
        severity = text(_severity(one), _style(one))
        return [one.id, severity, moment(one.onset), _state(one, now), one.title, change]

    columns = (">Incident", "Alert", "Onset (UTC)", "State", "What", "After a change of")
    output.print_table(columns, map(row, found))


def print_timeline(one: "IncidentReport", now: float) -> None:
    say(f"Incident {one.id}, a {_severity(one)}, {_state(one, now)}. {one.title}", _style(one))
    for entry in one.timeline[:_MAX_ENTRIES]:
        say(f"  {moment(entry.at)}  {entry.text}")
    if len(one.timeline) > _MAX_ENTRIES:
        say(f"  and {len(one.timeline) - _MAX_ENTRIES:,} more, which --json lists")


def moment(at: float) -> str:
    return f"{datetime.fromtimestamp(at, UTC):%a %Y-%m-%d %H:%M}"


def _severity(one: "IncidentReport") -> str:
    return "page" if one.paged_at else "ticket"


def _style(one: "IncidentReport") -> str:
    return "bold red" if one.paged_at else "yellow"


def _state(one: "IncidentReport", now: float) -> str:
    state = "open for" if one.end is None else "accepted after" if one.accepted_at else "over after"
    return f"{state} {length_of_time((one.end or now) - one.start)}"
