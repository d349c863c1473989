"""`evalmon init`."""

import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from monitor.cli import output
from monitor.cli.output import JsonOption, fail, say
from monitor.config.providers import PRESETS, Provider
from monitor.config.starter import starter_files

_OPENAI_ROUTE = r"/(chat/completions|responses)"


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")] = Path(),
    provider: Annotated[
        Provider, typer.Option(case_sensitive=False, help="Who serves the model.")
    ] = Provider.ANTHROPIC,
    model: Annotated[str, typer.Option(help="The model, or Azure deployment, to probe.")] = "",
    base_url: Annotated[str, typer.Option(help="The address of your server or resource.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Write a commented config and the starter suites. No file is overwritten."""
    if base_url and not re.match(r"https?://\S+$", base_url):
        fail("--base-url should start with http:// or https://")
    preset = PRESETS[provider]
    base_url = _without_route(base_url, provider)
    keys, setup = preset.keys | ({"base_url": base_url} if base_url else {}), preset.setup
    if keys.get("base_url") == "":
        # Not a name that anyone could own, since the key would be sent there.
        keys["base_url"] = "https://<your-resource>.openai.azure.com/openai/v1"
        setup = f"put your resource in both `base_url` lines, {setup}"
    elif preset.api != "anthropic" and re.fullmatch(r"https?://[^/]+/?", base_url):
        # As Azure's portal and a local server's log show it.
        path = "/openai/v1" if provider == Provider.AZURE else "/v1"
        keys["base_url"] = base_url.rstrip("/") + path
    preset = preset._replace(model=model or preset.model, keys=keys)
    files = {folder / name: content for name, content in starter_files(preset).items()}
    kept = [file for file in files if file.exists()]
    written = [file for file in files if file not in kept]
    try:
        for file in written:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(files[file])
    except OSError as error:
        fail(f"cannot write {error.filename}: {error.strerror}")
    if as_json:
        output.print_json({"written": [*map(str, written)], "kept": [*map(str, kept)]})
        return
    for file in files:
        say(f"kept  {file}, which was there already" if file in kept else f"wrote {file}")
    say(f"\nNext, {setup}, and run:")
    steps = ["evalmon check", "evalmon probe heartbeat", "evalmon run"]
    for step in steps if folder == Path() else [f"cd {shlex.quote(str(folder))}", *steps]:
        say(f"  {step}")


def _without_route(url: str, provider: Provider) -> str:
    """Consoles and examples show the address of a whole request, and evalmon adds the route."""
    if provider == Provider.AZURE:
        url = re.sub(r"(?<=\w)/openai(/(deployments|responses)\b.*|/?)$", "/openai/v1", url)
    route = r"/v1(/messages)?" if PRESETS[provider].api == "anthropic" else _OPENAI_ROUTE
    return re.sub(rf"(?<!/){route}/?(?=\?|$)", "", url)
