"""`evalmon report`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, UrlOption, fail, say

if TYPE_CHECKING:
    from monitor.reports.report import Report, Request

_TIMEOUT_S = 120


def report(
    since: Annotated[
        str, typer.Option(help="A date, a month, or a duration such as 7d; by default this month.")
    ] = "",
    until: Annotated[str, typer.Option(help="Where the period ends; by default now.")] = "",
    service: Annotated[str, typer.Option(help="Only this service.")] = "",
    by: Annotated[
        str, typer.Option(metavar="LABEL", help="service, environment, model, or a label of yours.")
    ] = "service",
    config_file: ConfigOption = DEFAULT_CONFIG,
    url: UrlOption = "",
    as_json: JsonOption = False,
    as_markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the table of spend as CSV.")] = False,
) -> None:
    """Show spend, why it changed, and each SLO's attainment, for a period."""
    from monitor.reports import report_tables
    from monitor.reports.report import Request

    if as_json + as_markdown + as_csv > 1:
        fail("choose one of --json, --markdown and --csv")
    asked = Request(since, until, service, by)
    found = _from_daemon(url, asked) if url else _from_store(config_file, asked)
    if as_json:
        output.print_json(found)
    elif as_markdown:
        typer.echo(report_tables.as_markdown(found).encode(), nl=False)
    elif as_csv:
        typer.echo(report_tables.as_csv(found).encode(), nl=False)
        for note in found.notes:
            say(note, stderr=True)
    else:
        for line in (report_tables.headline(found), *found.notes):
            say(line)
        for title, columns, rows in report_tables.tables(found):
            say(f"\n{title}", "bold underline")
            output.print_table(columns, rows)


def _from_store(config_file: Path, asked: "Request") -> "Report":
    from monitor.reports.period import BadRequest
    from monitor.reports.report import report

    config = output.load_config(config_file, lazily=True)
    with output.opened_store(config) as store:
        try:
            return store.read_now(report, config.settings, asked, time.time())
        except BadRequest as error:
            fail(error)


def _from_daemon(url: str, asked: "Request") -> "Report":
    import httpx

    from monitor.config.targets import secret
    from monitor.reports.overview import Miss
    from monitor.reports.report import Report

    address = f"{'' if '://' in url else 'http://'}{url.rstrip('/')}/api/report"
    token = secret("EVALMON_TOKEN")
    if not token.isprintable():
        fail("EVALMON_TOKEN holds a line break or another control character")
    headers = {b"authorization": f"Bearer {token}".encode()} if token else {}
    try:
        query = msgspec.structs.asdict(asked)
        reply = httpx.get(address, params=query, headers=headers, timeout=_TIMEOUT_S)
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            fail(f"{url} needs its token in EVALMON_TOKEN")
        if reply.is_success:
            return msgspec.json.decode(reply.content, type=Report)
        fail(msgspec.json.decode(reply.content, type=Miss).error)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        fail(f"cannot reach {url}: {error}")
    except msgspec.DecodeError:
        fail(f"{address} answered with status {reply.status_code}, and not as this evalmon does")
