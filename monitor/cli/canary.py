"""`evalmon canary`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, UrlOption, fail, say, text

if TYPE_CHECKING:
    from monitor.core.canary import Comparison, Question

STYLES = {"safe": "green", "worse": "bold red", "unknown": "yellow"}
_EXIT_CODES = {"safe": 0, "worse": 1, "unknown": output.COULD_NOT_MEASURE}
_LOOK_EVERY_S = 5.0

_Ask = Callable[[], "Comparison"]


def canary(
    service: Annotated[str, typer.Argument(help="The service's name.")],
    old: Annotated[str, typer.Argument(help="The label's value in the release that is trusted.")],
    new: Annotated[str, typer.Argument(help="Its value in the canary.")],
    by: Annotated[
        str, typer.Option(metavar="LABEL", help="Such as prompt_version, service_version or model.")
    ],
    environment: Annotated[str, typer.Option(help="By default, production.")] = "",
    tolerate: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=SIZE", help="Harm that is acceptable, such as cost=40%."),
    ] = None,
    wait: Annotated[bool, typer.Option("--wait", help="Look until there is a verdict.")] = False,
    timeout: Annotated[str, typer.Option(help="How long --wait may take.")] = "6h",
    config_file: ConfigOption = DEFAULT_CONFIG,
    url: UrlOption = "",
    as_json: JsonOption = False,
) -> None:
    """Compare a new release with the old one beside it. Exits 0 if safe, 1 if worse, or else 2."""
    from monitor.config.fields import parse_duration
    from monitor.core.canary import Question

    try:
        deadline = time.monotonic() + parse_duration(timeout) * wait
    except ValueError as error:
        fail(f"--timeout: {error}")
    asked = Question(service, by, old, new, environment, ",".join(tolerate or ()))
    with _of_daemon(url, asked, deadline) if url else _of_store(config_file, asked) as ask:
        found, told = ask(), ""
        while found.verdict == "unknown" and (left_s := deadline - time.monotonic()) > 0:
            if found.summary != told:
                say(told := found.summary, stderr=True)
            time.sleep(min(left_s, _LOOK_EVERY_S))
            found = ask()
    if as_json:
        output.print_json(found)
    else:
        _print(found)
    raise typer.Exit(_EXIT_CODES[found.verdict])


@contextmanager
def _of_store(config_file: Path, asked: "Question") -> Iterator[_Ask]:
    from monitor.canary.comparison import BadQuestion, answer

    config = output.load_config(config_file, lazily=True)
    with output.opened_store(config) as store:
        try:
            yield lambda: store.read_now(answer, config.settings, asked, time.time())
        except BadQuestion as error:
            fail(error)


@contextmanager
def _of_daemon(url: str, asked: "Question", deadline: float) -> Iterator[_Ask]:
    import httpx

    from monitor.config.targets import secret
    from monitor.core.canary import Comparison

    address = f"{'' if '://' in url else 'http://'}{url.rstrip('/')}/api/canary"
    token = secret("EVALMON_TOKEN")
    if not token.isprintable():
        fail("EVALMON_TOKEN holds a line break or another control character")
    headers = {b"authorization": f"Bearer {token}".encode()} if token else {}
    has_answered = False

    def ask() -> "Comparison":
        nonlocal has_answered
        while True:
            try:
                reply = httpx.get(
                    address, params=msgspec.structs.asdict(asked), headers=headers, timeout=30
                )
                problem = f"{url} answered with status {reply.status_code}"
                if not reply.is_server_error:
                    break
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                problem = f"cannot reach {url}: {error}"
            # A restart of evalmon should not end a rollout that is waiting.
            if not has_answered or time.monotonic() > deadline:
                fail(problem)
            time.sleep(_LOOK_EVERY_S)
        has_answered = True
        if reply.status_code == httpx.codes.UNAUTHORIZED:
            fail(f"{url} needs its token in EVALMON_TOKEN")
        try:
            if reply.is_success:
                return msgspec.json.decode(reply.content, type=Comparison)
            fail(msgspec.json.decode(reply.content, type=dict[str, object]).get("error", problem))
        except msgspec.DecodeError:
            fail(f"{problem}, and not as this evalmon does")

    yield ask


def _print(found: "Comparison") -> None:
    from monitor.canary import wording

    say(f"{found.verdict}: {found.summary}", STYLES[found.verdict])
    if not found.findings:
        return
    say(f"{wording.basis(found)}\n")
    rows = ([text(f.verdict, STYLES[f.verdict]), *wording.cells(f)] for f in found.findings)
    output.print_table(("Verdict", *wording.COLUMNS), rows)
    if found.not_measured:
        say("\nNot measured:", "bold")
    for line in wording.not_measured(found):
        say(f"  {line}")
