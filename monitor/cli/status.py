"""`evalmon status`."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import canary, output
from monitor.cli.incidents import print_list
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, say, text
from monitor.core.format import NOTHING, length_of_time, quantity
from monitor.core.signal import Signal, State

if TYPE_CHECKING:
    from monitor.reports.status import Status

_STYLES = {State.BREACHED: "bold red", State.NO_DATA: "yellow", State.OK: "green"}
_MAX_INCIDENTS, _MAX_HEALTHY_SHOWN, _MAX_SHOWN = 20, 40, 100


def status(
    config_file: ConfigOption = DEFAULT_CONFIG,
    show_all: Annotated[bool, typer.Option("--all", help="List every signal.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show open incidents, what is breached, what is unmeasured, and today's spend."""
    from monitor.reports.status import status_of

    config = output.load_config(config_file, lazily=True)
    with output.opened_store(config) as store:
        found = store.read_now(status_of, config, time.time())
    if as_json:
        output.print_json(found)
    else:
        _print_status(found, show_all)


def _print_status(found: "Status", show_all: bool) -> None:
    if found.incidents:
        print_list(found.incidents[:_MAX_INCIDENTS], found.at)
        say(f"Open incidents: {len(found.incidents):,}; `evalmon incidents ID` has a timeline.\n")
    troubled = [s for s in found.signals if s.is_troubled]
    measured = [s for s in found.signals if s.state == State.OK]
    shown = (
        found.signals if show_all else troubled + measured * (len(measured) <= _MAX_HEALTHY_SHOWN)
    )
    if shown:
        shown = sorted(shown, key=lambda s: (list(_STYLES).index(s.state), not s.urgent))
        shown = shown if show_all else shown[:_MAX_SHOWN]
        columns = (
            "State",
            "Signal",
            ">Value",
            "95% interval",
            ">Count",
            ">Baseline",
            ">Threshold",
            "Note",
        )
        output.print_table(columns, (_row(signal, found.at) for signal in shown))
        say()
    counts = [f"{sum(s.state == state for s in found.signals)} {state.value}" for state in _STYLES]
    hidden = "; --all lists them" if len(shown) < len(found.signals) else ""
    say(f"Signals: {', '.join(counts)}{hidden}.")
    for one in found.canaries:
        where = f"{one.service} {one.environment}".strip()
        say(f"Canary of {where}, by {one.label}: {one.summary}", canary.STYLES[one.verdict])
    for budget in found.budgets:
        calls = f"{budget.calls:,}" + (f" of {budget.cap_calls:,}" if budget.cap_calls else "")
        spent = f"{quantity(budget.spent_usd, 'usd')} of {quantity(budget.cap_usd, 'usd')}"
        line = f"Today's {budget.name}: {spent}, {calls} calls."
        say(line + " The cap has been reached." * budget.exhausted, "yellow" * budget.exhausted)
    if found.judge_trouble:
        say(f"The judge cannot be used: {found.judge_trouble.reason}", "yellow")
    for line in found.advice:
        say(f"Advice: {line}")


def _row(signal: Signal, now: float) -> list[object]:
    def shown(value: float | None) -> str:
        return quantity(value, signal.unit)

    since = f"for {length_of_time(now - signal.onset)}" if signal.onset else ""
    uncorrected = "not corrected for judge error" if signal.corrected is False else ""
    is_unproven = signal.state == State.OK and signal.is_past_threshold
    unproven = "past its threshold, with too little evidence to alert" * is_unproven
    return [
        text(signal.state.value, _STYLES[signal.state]),
        signal.key,
        shown(signal.value),
        NOTHING if signal.lower is None else f"{shown(signal.lower)} to {shown(signal.upper)}",
        f"{signal.samples:,}",
        shown(signal.baseline),
        shown(signal.threshold),
        "; ".join(filter(None, [since, unproven, signal.note, uncorrected])),
    ]
