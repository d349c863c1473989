"""`evalmon probe`."""

import asyncio
import sys
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say, text

if TYPE_CHECKING:
    from monitor.gate.decision import Decision
    from monitor.gate.jobs import Job
    from monitor.gate.report import Report
    from monitor.gate.run import Run
    from monitor.load import Config

SuitesArgument = Annotated[
    list[str] | None, typer.Argument(metavar="SUITE", help="By default, all of them.")
]
OnOption = Annotated[
    str | None,
    typer.Option(
        "--on", help="Only suites with this in runs_on, such as pre-merge; a,b for either."
    ),
]
TargetOption = Annotated[
    list[str] | None, typer.Option("--target", "-t", help="Only this target; may be repeated.")
]
BaselineOption = Annotated[
    Path | None,
    typer.Option("--baseline", help="By default evalmon.baseline.json, beside the config."),
]
ConcurrencyOption = Annotated[
    int, typer.Option(min=1, max=64, help="Cases at a time. Latency and cache cases go singly.")
]
DEFAULT_CONCURRENCY = 4

_STYLES = {"BLOCKS": "bold red", "advisory": "yellow", "no data": "yellow", "ok": "green"}
_HEADLINE_STYLES = ("bold green", "bold red", "bold yellow")
_MAX_FINDINGS = 20
_PROGRESS_EVERY_S = 10


def probe(
    suites: SuitesArgument = None,
    on: OnOption = None,
    targets: TargetOption = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="OLD NEW", help="Run two targets, and compare NEW with OLD."),
    ] = None,
    baseline_file: BaselineOption = None,
    junit: Annotated[Path | None, typer.Option(help="Write JUnit XML to this file.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(help="Write a summary for a pull request to this file.")
    ] = None,
    concurrency: ConcurrencyOption = DEFAULT_CONCURRENCY,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Run every case of the suites once. Exit 0 passed, 1 blocked, 2 could not measure."""
    from monitor.gate import formats, report
    from monitor.gate.baseline_file import beside, read
    from monitor.gate.jobs import GateError, jobs_for, jobs_to_compare

    config = output.load_config(config_file)
    if compare and (targets or baseline_file):
        fail("--compare names its own targets, and the first is its baseline")
    if baseline_file and not baseline_file.is_file():
        fail(f"there is no file {baseline_file}; `evalmon baseline --pin` writes one")
    wanted = (junit, formats.junit), (markdown, formats.markdown)
    outputs = [(file, form) for file, form in wanted if file]
    for file, _ in outputs:
        _write(file, "")  # before any money is spent, and so that no stale report is left
    try:
        if compare:
            jobs = jobs_to_compare(config, suites or (), on, *compare)
        else:
            jobs = jobs_for(config, suites or (), on, targets or ())
        baselines = {} if compare else read(baseline_file or beside(config))
        run = run_with_progress(config, jobs, concurrency, in_pairs=bool(compare))
    except GateError as error:
        fail(error)

    found = report.report_of(config, run, baselines, compare)
    for file, form in outputs:
        _write(file, form(found))
    if as_json:
        output.print_json(report.as_json(found))
    else:
        print_report(found)
    say(found.headline + ".", _HEADLINE_STYLES[found.exit_code], stderr=as_json)
    raise typer.Exit(found.exit_code)


def _write(file: Path, content: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content, encoding="utf-8")
    except OSError as error:
        fail(f"cannot write {file}: {error.strerror}")


def run_with_progress(
    config: "Config", jobs: "list[Job]", concurrency: int, in_pairs: bool = False
) -> "Run":
    from rich.progress import MofNCompleteColumn, Progress

    from monitor.gate.run import run_once

    is_terminal = sys.stderr.isatty()
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=output.console(stderr=True),
        transient=True,
        disable=not is_terminal,
    )
    task = bar.add_task("Probing", total=sum(len(job.suite.cases) for job in jobs))
    done: Counter[Job] = Counter()
    said_at = time.monotonic()

    def on_case(job: "Job") -> None:
        nonlocal said_at
        done[job] += 1
        bar.advance(task)
        is_due = done[job] == len(job.suite.cases) or time.monotonic() > said_at + _PROGRESS_EVERY_S
        if is_due and not is_terminal:  # a CI log gets lines in place of a bar
            # A comparison may repeat cases until it can tell.
            of = f" of {len(job.suite.cases):,}" * (done[job] <= len(job.suite.cases))
            say(f"{job.suite.name} on {job.target}: {done[job]:,}{of}", stderr=True)
            said_at = time.monotonic()

    with bar:
        return asyncio.run(run_once(config, jobs, concurrency, time.time, on_case, in_pairs))


def print_report(found: "Report") -> None:
    rows = ([text(state, _STYLES.get(state, "dim")), *rest] for state, *rest in found.rows())
    output.print_table(found.columns, rows)
    for decision in found.decisions:
        if decision.needs_attention:
            _print_findings(decision)
    say(f"\n{found.spend}")


def _print_findings(decision: "Decision") -> None:
    from monitor.gate.report import context_of, excerpt, status_of

    say(f"\n{decision.suite} on {decision.target}", "bold")
    say(" ".join(context_of(decision)))
    # An outage gives every case the same reason, which is worth one line.
    lost = Counter(f.reason for f in decision.findings if f.status in ("error", "unscored"))
    alike = {reason: count for reason, count in lost.items() if count > 3}
    findings = [finding for finding in decision.findings if finding.reason not in alike]
    for finding in findings[:_MAX_FINDINGS]:
        say(f"  {finding.case}: {status_of(finding)}", "red" * finding.blocks)
        if finding.reason:
            say(f"    {' '.join(finding.reason.split())}")
        if finding.answer and finding.status == "failed":
            say(f"    answer: {excerpt(finding.answer)}", "dim")
    if len(findings) > _MAX_FINDINGS:
        say(f"  and {len(findings) - _MAX_FINDINGS:,} more; --json has them all")
    for reason, count in alike.items():
        say(f"  {count:,} cases: {' '.join(reason.split())}")
