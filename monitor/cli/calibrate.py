"""`evalmon calibrate`."""

import asyncio
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say
from monitor.core.format import NOTHING, quantity

if TYPE_CHECKING:
    from monitor.judge.labelled import Labelled
    from monitor.stats.judge_accuracy import Agreement, Scored
    from monitor.stats.ppi import Estimate


def calibrate(
    file: Annotated[Path, typer.Argument(help="Labelled rows, as JSONL or CSV.")],
    kind: Annotated[Literal["grounding", "refusal"], typer.Option(help="What the labels say.")],
    screen: Annotated[
        bool, typer.Option("--screen", help="Measure the free local check instead of the judge.")
    ] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Use this many rows, drawn from the whole file.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Spend without asking.")] = False,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Measure the judge, or the free local check, against rows that people have labelled."""
    from monitor.config.errors import ConfigError
    from monitor.judge.calibration import by_screen, sample
    from monitor.judge.labelled import read_labelled
    from monitor.stats.judge_accuracy import agreement

    try:
        rows = read_labelled(file, kind)
    except ConfigError as error:
        fail(error)
    rows = sample(rows, limit) if limit else rows
    scored = by_screen(kind, rows) if screen else _by_judge(kind, rows, config_file, yes)

    overall = agreement(scored)
    tasks = {
        task: agreement([row for row in scored if row.task == task])
        for task in sorted({row.task for row in scored} - {""})
    }
    if as_json:
        about = {"kind": kind, "scorer": "screen" if screen else "judge"}
        output.print_json(about | msgspec.to_builtins(overall) | {"tasks": tasks, "rows": scored})
    elif overall.scored:
        columns = (
            "Rows",
            ">Scored",
            ">Unscored",
            "Accuracy",
            "Sensitivity",
            "Specificity",
            ">AUROC",
        )
        output.print_table(columns, (_row(*item) for item in [("all", overall), *tasks.items()]))
        say("\nSensitivity is the share of failing answers caught. Ranges are 95% intervals.")
    _explain_unscored(scored)
    if not overall.scored:
        fail("no row could be scored")


def _by_judge(kind: str, rows: "list[Labelled]", config_file: Path, yes: bool) -> "list[Scored]":
    from monitor.endpoints.client import EndpointClient
    from monitor.judge.calibration import by_judge, cost_of, questions
    from monitor.judge.client import Judge
    from monitor.store import ledger
    from monitor.store.database import Store, StoreError

    config = output.load_config(config_file)
    if (judge := config.settings.judge) is None:
        fail(f"{config_file} has no `judge` section; add one, or use --screen")
    asked = questions(kind, rows, config)
    if (cost := cost_of(asked, judge, config, time.time())) is None:
        fail(f"{judge.model} has no price, so its cost cannot be capped; add it to `prices`")

    # The cap is kept in the store, so one is made now unless a daemon has made it.
    with suppress(StoreError):
        Store.open(config.settings.store_url, as_daemon=True).close()
    with output.opened_store(config) as store:
        spent = store.read_now(ledger.spent, "judge", time.time()).usd
        left = max(0.0, config.settings.budget.judge_usd_per_day - spent)
        say(
            f"{cost.calls:,} calls to {judge.model} will cost about "
            f"{quantity(cost.likely_usd, 'usd')}, or {quantity(cost.worst_usd, 'usd')} at worst. "
            f"Judging stops at the {quantity(left, 'usd')} left of today's budget, "
            "which live judging shares.",
            stderr=True,
        )
        if not yes and sys.stdin.isatty() and not typer.confirm("Go on?", err=True):
            fail("nothing was sent")

        async def judge_all() -> "list[Scored]":
            async with EndpointClient(time.time) as client:
                return await by_judge(Judge(config, client, store, time.time), rows, asked)

        return asyncio.run(judge_all())


def _row(name: str, found: "Agreement") -> list[object]:
    return [
        name,
        f"{found.scored:,}",
        f"{found.unscored:,}",
        *map(_with_range, (found.accuracy, found.sensitivity, found.specificity)),
        NOTHING if found.auroc is None else f"{found.auroc:.3f}",
    ]


def _with_range(share: "Estimate | None") -> str:
    if share is None:
        return NOTHING
    return f"{share.value:.1%} ({share.lower:.1%} to {share.upper:.1%})"


def _explain_unscored(scored: "list[Scored]") -> None:
    unscored = [row for row in scored if row.score is None]
    reasons = {row.code: row.reason for row in unscored}
    for code, count in Counter(row.code for row in unscored).most_common():
        say(f"{count:,} unscored ({code}): {reasons[code]}", "yellow", stderr=True)
