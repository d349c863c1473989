"""`evalmon explain`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import msgspec
import typer
from rich.padding import Padding
from rich.text import Text

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, UrlOption, fail, say, text

if TYPE_CHECKING:
    from monitor.explain.explanation import Explanation
    from monitor.explain.render import Block
    from monitor.reports.overview import Miss

_MARKS = {"unsupported": "bold red", "support": "green", "": ""}
_TIMEOUT_S = 30


def explain(
    signal: Annotated[
        str, typer.Argument(help="A signal's name, or any part of it; by default the worst.")
    ] = "",
    config_file: ConfigOption = DEFAULT_CONFIG,
    url: UrlOption = "",
    as_json: JsonOption = False,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown, for a postmortem.")
    ] = False,
) -> None:
    """Show why a signal is breached, with the evidence."""
    from monitor.explain.render import markdown, outline

    if as_json and as_markdown:
        fail("choose one of --json and --markdown")
    found = _from_daemon(url, signal) if url else _from_store(config_file, signal)
    if as_json:
        output.print_json(found)
    elif as_markdown:
        print(markdown(found), end="")
    else:
        for block in outline(found):
            _print(block)


def _from_store(config_file: Path, signal: str) -> "Explanation":
    from monitor.explain.explain import explain
    from monitor.reports.overview import NoSuchSignal

    config = output.load_config(config_file, lazily=True)
    with output.opened_store(config) as store:
        try:
            return store.read_now(explain, config, {"signal": signal}, time.time())
        except NoSuchSignal as error:
            _stop(error.miss)


def _from_daemon(url: str, signal: str) -> "Explanation":
    import httpx

    from monitor.config.targets import secret
    from monitor.explain.explanation import Explanation
    from monitor.reports.overview import Miss

    address = f"{'' if '://' in url else 'http://'}{url.rstrip('/')}/api/signal"
    token = secret("EVALMON_TOKEN")
    if not token.isprintable():
        fail("EVALMON_TOKEN holds a line break or another control character")
    headers = {b"authorization": f"Bearer {token}".encode()} if token else {}
    try:
        reply = httpx.get(address, params={"signal": signal}, headers=headers, timeout=_TIMEOUT_S)
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            fail(f"{url} needs its token in EVALMON_TOKEN")
        if reply.is_success:
            return msgspec.json.decode(reply.content, type=Explanation)
        _stop(msgspec.json.decode(reply.content, type=Miss))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        fail(f"cannot reach {url}: {error}")
    except msgspec.DecodeError:
        fail(f"{address} answered with status {reply.status_code}, and not as this evalmon does")


def _stop(miss: "Miss") -> NoReturn:
    """Having nothing to explain is good news, and not a failure."""
    suggested = ["Try one of these:"] * bool(miss.suggestions)
    message = "\n".join([miss.error, *suggested, *(f"  {s.key}" for s in miss.suggestions)])
    if not miss.is_all_clear:
        fail(message)
    say(message, stderr=True)
    raise typer.Exit


def _print(block: "Block") -> None:
    from monitor.explain.render import Heading, Line, Link, Quotation, Table

    match block:
        case Heading(words, level):
            say("\n" * (level > 1) + words, "bold" if level == 3 else "bold underline")
        case Line(words, label) | Link(label, words):
            one_line = " ".join(words.split())  # or a judge's reason could pass for our own lines
            line = Text.assemble(text(label and f"{label}: ", "bold"), text(one_line))
            output.console().print(line, soft_wrap=True)
        case Table(columns, rows):
            output.print_table(columns, rows)
        case Quotation(label, _):
            say(f"{label}:", "bold")
            pieces = (text(piece.text, _MARKS[piece.mark]) for piece in block.bracketed())
            output.console().print(Padding(Text.assemble(*pieces), (0, 0, 0, 4), expand=False))
