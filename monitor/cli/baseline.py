"""`evalmon baseline`."""

import time
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import output, probe
from monitor.cli.check import has_store_file
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say
from monitor.core.format import NOTHING, quantity
from monitor.core.signal import Signal, State

if TYPE_CHECKING:
    from monitor.gate.baseline_file import Baselines
    from monitor.gate.jobs import Job
    from monitor.load import Config

_MAX_SHOWN = 200


def baseline(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME", help="Suites; with --accept, signals."),
    ] = None,
    pin: Annotated[
        bool, typer.Option("--pin", help="Run the suites, and write the gate's baseline file.")
    ] = False,
    accept: Annotated[
        bool,
        typer.Option("--accept", help="Take these signals' values as the daemon's new normal."),
    ] = False,
    on: probe.OnOption = None,
    targets: probe.TargetOption = None,
    file: probe.BaselineOption = None,
    concurrency: probe.ConcurrencyOption = probe.DEFAULT_CONCURRENCY,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Show the baselines, pin the gate's, or accept a new normal for the daemon's."""
    from monitor.gate import baseline_file
    from monitor.gate.jobs import GateError, jobs_for

    config = output.load_config(config_file)
    if accept:
        if pin or not names:
            fail("--accept takes signals as `evalmon status` names them, and no --pin")
        _accept(config, names, as_json)
        return
    if file and not (pin or file.exists()):
        fail(f"there is no file {file}; --pin writes one")
    file = file or baseline_file.beside(config)
    try:
        pinned = baseline_file.read(file)
        if pin:
            jobs = jobs_for(config, names or (), on, targets or ())
            pinned = _pin(config, jobs, file, pinned, concurrency)
        elif names or on or targets:
            chosen = {
                (j.suite.name, j.target) for j in jobs_for(config, names or (), on, targets or ())
            }
            pinned = {
                suite: {name: found for name, found in by_target.items() if (suite, name) in chosen}
                for suite, by_target in pinned.items()
            }
    except GateError as error:
        fail(error)
    monitored = [] if pin else _daemons_baselines(config)
    monitored = [s for s in monitored if not names or s.about.suite in names]
    if as_json:
        output.print_json({"file": str(file), "suites": pinned, "signals": monitored})
    else:
        _print_pinned(file, pinned)
        _print_monitored(monitored)


def _pin(
    config: "Config", jobs: "list[Job]", file: Path, before: "Baselines", concurrency: int
) -> "Baselines":
    from monitor.gate import baseline_file
    from monitor.gate.report import report_of

    if not file.parent.is_dir():
        fail(f"there is no folder {file.parent}")
    run = probe.run_with_progress(config, jobs, concurrency)
    report = report_of(config, run, before)
    if lacking := [decision for decision in report.decisions if decision.unmeasured]:
        for decision in lacking:
            reasons = [f.reason for f in decision.findings if f.status in ("error", "unscored")]
            cause = ": ".join([decision.unmeasured, *reasons[:1]])
            say(f"{decision.suite} on {decision.target}: {cause}", stderr=True)
        fail("nothing was pinned, since too little could be measured")
    for decision in report.decisions:
        if failing := [f.case for f in decision.findings if f.status == "failed"]:
            say(f"{decision.suite}: pinned as failing: {', '.join(failing)}", "yellow", stderr=True)
    pinned = baseline_file.updated(before, config, run)
    baseline_file.write(file, pinned)
    say(f"{report.spend} Commit {file}.", stderr=True)
    return pinned


def _accept(config: "Config", keys: list[str], as_json: bool) -> None:
    from monitor.detection.subjects import accept

    with output.opened_store(config) as store:
        unknown = store.write_now(accept, config, keys, time.time())
    accepted = [key for key in keys if key not in unknown]
    if as_json:
        output.print_json({"accepted": accepted, "not_found": unknown})
    else:
        for key in accepted:
            say(f"Accepted {key} as it is now.")
    if unknown:
        why = "no signal has that name in `evalmon status`, or its limit is set in the config"
        fail(f"cannot accept {', '.join(unknown)}: {why}")


def _daemons_baselines(config: "Config") -> list[Signal]:
    from monitor.store import signals
    from monitor.store.database import Store, StoreError

    url = config.settings.store_url
    if not (has_store_file(config) or url.startswith("postgres")):
        return []
    try:
        with Store.open(url) as store:
            current = store.read_now(signals.current, time.time())
    except StoreError as error:  # a CI job has the file, and no way to the daemon's database
        say(f"The daemon's baselines are not shown: {error}", "yellow", stderr=True)
        return []
    return [signal for signal in current if signal.baseline is not None]


def _print_pinned(file: Path, pinned: "Baselines") -> None:
    rows = [
        [
            suite,
            target,
            found.model or NOTHING,
            f"{datetime.fromtimestamp(found.at, UTC):%Y-%m-%d %H:%M}",
            f"{len(found.cases):,}",
            quantity(found.pass_rate, "ratio"),
        ]
        for suite, by_target in pinned.items()
        for target, found in by_target.items()
    ]
    if not rows:
        say(f"Nothing is pinned in {file}; `evalmon baseline --pin` runs the suites and pins them.")
        return
    say(f"The gate's baselines, in {file}:", "bold")
    output.print_table(("Suite", "Target", "Model", "Pinned (UTC)", ">Cases", ">Passing"), rows)


def _print_monitored(monitored: list[Signal]) -> None:
    if not monitored:
        return
    say("\nThe daemon's baselines:", "bold")
    output.print_table(
        ("Signal", "State", ">Value", ">Baseline", ">Threshold"),
        (
            [
                s.key,
                s.state.value,
                *(quantity(n, s.unit) for n in (s.value, s.baseline, s.threshold)),
            ]
            for s in sorted(monitored, key=lambda s: s.state != State.BREACHED)[:_MAX_SHOWN]
        ),
    )
    if len(monitored) > _MAX_SHOWN:
        say(f"And {len(monitored) - _MAX_SHOWN:,} more; --json lists them.")
