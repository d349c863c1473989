"""The files that a new installation starts from."""

import json
import re
from pathlib import Path

from monitor.config.providers import Preset
from monitor.core.model_names import without_route
from monitor.core.pricing import PROPRIETARY

_PACKAGE = Path(__file__).parent.parent
_CONFIG = _PACKAGE / "config" / "starter.yaml"
_IGNORED = _PACKAGE / "config" / "starter.gitignore"


def suites_folder() -> Path:
    """A wheel carries the repository's `probes/` inside the package."""
    in_wheel = _PACKAGE / "starter_suites"
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / "probes"


def starter_files(preset: Preset) -> dict[Path, bytes]:
    """Each file's content, by its path in the new folder."""
    folder = suites_folder()
    suites = {"probes" / f.relative_to(folder): f for f in sorted(folder.rglob("*")) if f.is_file()}
    copied = {Path(".gitignore"): _IGNORED, **suites}
    contents = {name: source.read_bytes() for name, source in copied.items()}
    return {Path("evalmon.yaml"): _config(preset).encode(), **contents}


def _config(preset: Preset) -> str:
    def target(model: str, indent: str) -> str:
        keys = {"api": preset.api, "model": model, **preset.keys}
        return f"\n{indent}".join(f"{key}: {_scalar(value)}" for key, value in keys.items())

    parts = {
        "target": target(preset.model, "    "),
        "judge": target(preset.judge or preset.model, "  "),
        "prices": f"prices:\n  {_scalar(preset.model)}: {{input: 0, output: 0}}"
        # Behind a local address, a proprietary model can only be a gateway's, and is billed.
        if preset.is_free and not PROPRIETARY.match(without_route(preset.model).lower())
        else "# prices:\n#   my-model: {input: 0.2, output: 0.8}",
    }
    return re.sub(r"<(\w+)>", lambda mark: parts[mark[1]], _CONFIG.read_text(encoding="utf-8"))


def _scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[A-Za-z][\w./:-]*\w", text) and text.lower() not in (
        "null",
        "true",
        "false",
    )
    return text if is_plain else json.dumps(text, ensure_ascii=False)
