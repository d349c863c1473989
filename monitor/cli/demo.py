"""`evalmon demo`."""

import logging
import shlex
import shutil
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlencode

import typer

from monitor.cli import canary as canary_command
from monitor.cli.incidents import print_list
from monitor.cli.output import fail, print_table, say
from monitor.cli.run import run_to_the_end, stop_signal
from monitor.core.clock import DAY, HOUR
from monitor.core.format import length_of_time, quantity
from monitor.core.signal import State

if TYPE_CHECKING:
    from monitor.demo.incidents import Incident
    from monitor.reports.status import Status

_HEALTHY_S = 30 * HOUR  # baselines take a day, and each further hour delays the start
_BEFORE_A_CANARY_S, _BEFORE_AN_INCIDENT_S = 2 * DAY, 7 * DAY
_MAX_INCIDENTS = 5
_HEADLINES = {
    "availability": "available",
    "grounding": "of claims grounded",
    "cost": "for the median task",
}


def demo(
    incident: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Play this incident; `list` names them all."),
    ] = None,
    canary: Annotated[
        str | None,
        typer.Option(metavar="good|bad", help="Roll out a new index to a tenth of the calls."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="For the pages; by default 9464 if it is free."),
    ] = None,
) -> None:
    """Run the whole product against a simulated provider. It needs no key and costs nothing."""
    from monitor.demo.incidents import CANARIES, INCIDENTS

    if incident == "list":
        return print_table(("Incident", "What happens"), (i[:2] for i in INCIDENTS.values()))
    if incident is not None and incident not in INCIDENTS:
        nearest = "".join(f" Did you mean {n}?" for n in get_close_matches(incident, INCIDENTS, 1))
        fail(f"There is no incident {incident!r}.{nearest} `--incident list` names them all.")
    if canary is not None and (incident or canary not in CANARIES):
        fail("--canary takes good or bad, and does not go with --incident.")
    played = CANARIES[canary] if canary else INCIDENTS.get(incident or "")
    # Until the daemon runs there is nothing to drain, so a signal ends the work where it is.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    with suppress(KeyboardInterrupt), TemporaryDirectory(prefix="evalmon-demo-") as folder:
        run_to_the_end(_show(Path(folder), port, played), logging.ERROR)
    return None


def _program() -> str:
    """`make demo` runs it from an environment that is not on the PATH."""
    return "evalmon" if shutil.which("evalmon") else shlex.quote(sys.argv[0])


def _interrupt(*_: object) -> None:
    raise KeyboardInterrupt


async def _show(folder: Path, port: int | None, incident: "Incident | None") -> None:
    say("Everything here is simulated: provider, judge, assistant, agent and customers.")
    if incident:
        say(f"{incident.story} This began {length_of_time(incident.shown_after_s)} ago.")
    is_canary = incident is not None and incident.fault.is_canary
    healthy_s = (
        _BEFORE_A_CANARY_S if is_canary else _BEFORE_AN_INCIDENT_S if incident else _HEALTHY_S
    )
    say(f"Replaying a healthy {length_of_time(healthy_s)}{' before it' * bool(incident)}...")

    from monitor.demo.run import running_demo
    from monitor.demo.simulation.levels import CANARY, SERVICE
    from monitor.reports.overview import query_for
    from monitor.reports.status import status_of

    async with running_demo(folder, port, incident, healthy_s / DAY) as running:
        stopping, config = stop_signal(), running.daemon.reloader.config
        status = await running.daemon.store.read(status_of, config, time.time())
        say()
        _summarise(status, SERVICE)
        say(f"\nOpen {config.settings.url}", "bold")
        if incident and (shown := incident.best_shown_by(status.signals)):
            say(f"The incident: {config.settings.url}/signal?{urlencode(query_for(shown))}", "bold")
        command = "explain" if incident else "status --all"
        if is_canary:
            say(f"The canary: {config.settings.url}/canary?{urlencode(CANARY.labels)}", "bold")
            command = f"canary {SERVICE} --by {CANARY.label} {CANARY.old} {CANARY.new}"
        say(f"Other commands work on it too, such as: {_program()} {command} -c {config.file}")
        say("Ctrl-C stops it.")
        await stopping.wait()


def _summarise(status: "Status", service: str) -> None:
    own = {s.name: s for s in status.signals if s.about.labels == {"service": service}}
    figures = [
        f"{quantity(own[name].value, own[name].unit)} {words}"
        for name, words in _HEADLINES.items()
        if name in own and own[name].value is not None
    ]
    if figures:
        say(f"{service}: {', '.join(figures)}.")
    counts = Counter(signal.state for signal in status.signals)
    say(
        f"{len(status.signals)} signals: {counts[State.BREACHED]} breached, "
        f"{counts[State.OK]} ok, {counts[State.NO_DATA]} without data."
    )
    for one in status.canaries:
        say(f"Canary, by {one.label}: {one.summary}", canary_command.STYLES[one.verdict])
    if status.incidents:
        say()
        print_list(status.incidents[:_MAX_INCIDENTS], status.at)
    else:
        say("No incident is open. `--incident list` names some to play.", "green")
