"""`evalmon promote`."""

import time
from random import Random
from typing import Annotated

import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say
from monitor.core.clock import DAY


def promote(
    call_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="A call, as the pages and alerts name it.")
    ] = None,
    bug: Annotated[str | None, typer.Option(help="The bug that the case guards against.")] = None,
    rubric: Annotated[
        list[str] | None, typer.Option(help="What a good answer does; may be repeated.")
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(min=1, max=10_000, help="Draw this many live calls, for a cost suite."),
    ] = None,
    service: Annotated[str | None, typer.Option(help="Draw from this service only.")] = None,
    days: Annotated[int, typer.Option(min=1, help="Draw from this many days.")] = 7,
    suite_name: Annotated[
        str | None, typer.Option("--suite", help="Add to this suite's file, rather than print.")
    ] = None,
    config_file: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Turn a stored call into a regression case, or a sample of live calls into cost cases."""
    from monitor.config.errors import suggestion
    from monitor.gate.jobs import GateError
    from monitor.reports.promote import append, as_yaml, case_from, cost_sample

    if bool(call_id) == bool(sample):
        fail("give a call's id, or --sample with a number")
    if (bug or rubric) if sample else service:
        fail("--bug and --rubric go with a call's id, and --service with --sample")
    config, kind = output.load_config(config_file), "cost" if sample else "regression"
    fitting = {name: suite for name, suite in config.suites.items() if suite.kind.name == kind}
    if suite_name and suite_name not in fitting:
        fail(f"no {kind} suite is named {suite_name!r}; {suggestion(suite_name, fitting)}")

    try:
        with output.opened_store(config) as store:
            if sample:
                since = time.time() - days * DAY
                cases = store.read_now(cost_sample, sample, since, service, Random())
            else:
                cases = [store.read_now(case_from, config, call_id or "", bug, rubric or ())]
        file = append(config, fitting[suite_name], cases) if suite_name else None
    except GateError as error:
        fail(error)

    if as_json:
        output.print_json({"cases": cases, "file": file and str(file)})
    elif file:
        say(f"Added {len(cases):,} case{'s' * (len(cases) > 1)} to {file}.")
    else:
        say(as_yaml(cases).rstrip("\n"))
    say("This is users' text. Redaction misses names, so read it before you commit.", stderr=True)
