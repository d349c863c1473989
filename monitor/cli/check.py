"""`evalmon check`."""

import time
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, say
from monitor.core.format import NOTHING, quantity

if TYPE_CHECKING:
    from monitor.load import Config
    from monitor.prober.estimate import Projection

_COLUMNS = (
    "Suite",
    "Target",
    "Gate",
    ">Cases",
    "Schedule",
    "Next (UTC)",
    ">Calls a day",
    ">Probes",
    ">Judging",
)


def check(config_file: ConfigOption = DEFAULT_CONFIG, as_json: JsonOption = False) -> None:
    """Validate the config and suites offline, and show the schedule and the projected spend."""
    from monitor.prober.estimate import project, total_of, warnings

    config, now = output.load_config(config_file), time.time()
    projections = project(config, now)
    total, warned = total_of(projections), warnings(config, projections, now)
    advice = _advice(config, now)
    if as_json:
        output.print_json(
            {"suites": projections, "per_day": total, "warnings": warned, "advice": advice}
        )
        return
    if projections:
        probes = f"{total.calls:,.0f} {'probe' if round(total.calls) == 1 else 'probes'}"
        output.print_table(_COLUMNS, (_row(config, each) for each in projections))
        say(
            f"\nProjected: {quantity(total.usd, 'usd')} a day, of which "
            f"{quantity(total.probes_usd, 'usd')} is {probes} and "
            f"{quantity(total.judge_usd, 'usd')} is judging them, if every answer runs to its "
            "max_tokens. Repeats, triggered runs and live traffic's judging are extra."
        )
    for line in warned:
        say(f"Warning: {line}", "yellow")
    for line in advice:
        say(f"Advice: {line}")
    say(f"{config_file} is valid.", "green")


def _advice(config: "Config", now: float) -> list[str]:
    """A store file beside us adds what the daemon has seen. A database is not offline."""
    if has_store_file(config):
        from monitor.reports.suite_lint import advice_on_files
        from monitor.store.database import Store, StoreError

        try:
            with Store.open(config.settings.store_url) as store:
                return store.read_now(advice_on_files, config, now)
        except StoreError as error:
            say(f"Warning: {error}", "yellow", stderr=True)
    return [line for suite in config.suites.values() for line in suite.advice(now)]


def has_store_file(config: "Config") -> bool:
    url = config.settings.store_url
    return url.startswith("sqlite:///") and Path(url.removeprefix("sqlite:///")).is_file()


def _row(config: "Config", found: "Projection") -> list[object]:
    def dollars(amount: float | None) -> str:
        return "unpriced" if amount is None else f"${amount:,.2f}" if amount else NOTHING

    subset = f", {found.per_round} a round" if 0 < found.per_round < found.cases else ""
    next_run = found.next_run and datetime.fromtimestamp(found.next_run, UTC)
    return [
        found.suite,
        found.target,
        config.suites[found.suite].mode,
        f"{found.cases:,}",
        found.schedule + subset,
        f"{next_run:%a %H:%M}" if next_run else NOTHING,
        f"{found.calls_per_day:,.0f}",
        dollars(found.usd_per_day),
        dollars(found.judge_usd_per_day),
    ]
