"""`evalmon rules`."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from monitor.cli import output
from monitor.cli.output import DEFAULT_CONFIG, ConfigOption, JsonOption, fail, say

if TYPE_CHECKING:
    from monitor.config.settings import Settings

_PACKAGE = Path(__file__).parent.parent
_SHIPPED = ("prometheus/rules.yaml", "alertmanager/*.yaml", "grafana/*.yaml", "grafana/*.json")
_GENERATED = b"# Written by `python -m dashboards`"
# The digest of each file as it was last written, which tells an edit from an older version.
_RECORD = ".evalmon-rules"

_PROMETHEUS = """\
# Run Prometheus on this file, or copy these keys into your own.
rule_files: [rules.yaml]
scrape_configs:
  - job_name: evalmon
    scrape_interval: 30s  # or less; more delays an outage's page past 3 minutes
    scrape_timeout: 30s
    static_configs: [{{targets: ["{address}"]}}]  # list every replica
alerting:
  alertmanagers: [{{static_configs: [{{targets: ["127.0.0.1:9093"]}}]}}]
"""
_TOLD = {
    "written": "wrote {0}",
    "unchanged": "kept  {0}, which is up to date",
    "kept": "kept  {0}, which you edited",
    "to_merge": "kept  {0}, which you edited; merge {0}.new into it",
}


def rules(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")] = Path(
        "monitoring"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace files that you edited.")] = False,
    config: ConfigOption = DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Write the alert rules, Alertmanager routes and Grafana dashboards. Your edits are kept."""
    from monitor.config.settings import Settings

    has_config = config != DEFAULT_CONFIG or config.exists()
    settings = output.load_config(config, lazily=True).settings if has_config else Settings()
    try:
        outcomes = _write(folder, _files(settings), force)
    except OSError as error:
        fail(f"cannot write {error.filename or folder}: {error.strerror}")
    if as_json:
        output.print_json({one: [str(f) for f in outcomes if outcomes[f] == one] for one in _TOLD})
        return
    for file, outcome in outcomes.items():
        say(_TOLD[outcome].format(file))
    if outcomes[routes := folder / "alertmanager/alertmanager.yaml"] in ("written", "unchanged"):
        say(f"\nNobody is told of alerts until you fill in `pager` and `tickets` in {routes}.")
    if not settings.links.evalmon:
        say(f"Alerts will link to {settings.url}. Set `links.evalmon` to where people reach it.")


def _files(settings: "Settings") -> dict[str, bytes]:
    """A wheel carries these parts of the repository's `dashboards/` inside the package."""
    in_wheel = _PACKAGE / "dashboards"
    source = in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "dashboards"
    listen = settings.listen
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listen.host, listen.host)
    scraping = _PROMETHEUS.format(address=listen._replace(host=host))
    files = {"prometheus/prometheus.yaml": scraping.encode()}
    for file in (file for pattern in _SHIPPED for file in sorted(source.glob(pattern))):
        content = file.read_bytes()
        if content.startswith(_GENERATED):  # this copy is the user's to edit
            content = content.partition(b"\n")[2]
        files[file.relative_to(source).as_posix()] = content
    return files


def _write(folder: Path, files: dict[str, bytes], force: bool) -> dict[Path, str]:
    recorded, outcomes = _recorded(folder / _RECORD), {}
    for name, content in files.items():
        file = folder / name
        beside = file.with_name(f"{file.name}.new")
        present = file.read_bytes() if file.exists() else None
        if present == content:
            outcomes[file] = "unchanged"
        elif force or present is None or _digest(present) == recorded.get(name):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
            outcomes[file] = "written"
        elif _digest(content) == recorded.get(name):
            outcomes[file] = "to_merge" if beside.exists() else "kept"
        else:
            beside.write_bytes(content)
            outcomes[file] = "to_merge"
    digests = {name: _digest(content) for name, content in files.items()}
    (folder / _RECORD).write_bytes(msgspec.json.format(msgspec.json.encode(digests)) + b"\n")
    return outcomes


def _recorded(file: Path) -> dict[str, str]:
    """Without it, every file that differs is taken for an edit."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
