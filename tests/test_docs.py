"""The manual's examples work, and it leaves nothing out."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer
import yaml

from monitor.cli.main import app
from monitor.config import settings, targets
from monitor.config.fields import Strict, keys_of
from monitor.load import load

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("dashboards/runbooks/*.md")]


def blocks(language):
    return [
        pytest.param(block, id=f"{page.name}-{number}")
        for page in sorted(PAGES)
        for number, block in enumerate(
            re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)
        )
    ]


def is_config(block):
    data = yaml.safe_load(block)
    return isinstance(data, dict) and data.keys() <= keys_of(settings.Settings).keys()


@pytest.mark.parametrize("block", [b for b in blocks("yaml") if is_config(b.values[0])])
def test_config_examples_load(block, tmp_path):
    shutil.copytree(ROOT / "probes", tmp_path / "probes")
    for name in re.findall(r"_file: ([\w.]+)", block):
        (tmp_path / name).touch()
    (tmp_path / "evalmon.yaml").write_text(block)
    assert load(tmp_path / "evalmon.yaml").settings.model_fields_set == set(yaml.safe_load(block))


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_commands_and_their_options_exist(page):
    commands = typer.main.get_command(app).commands
    lines = re.findall(r"(?m)(?:^[ $]*|`)evalmon ([a-z][^`#|\n\\]*)", _code_of(page.read_text()))
    for line in lines:
        name, *words = shlex.split(line)
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= {*options, "--help"}, line


def _code_of(text):
    return "\n".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.S))


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / link if link else page
        assert file.exists(), link
        assert not anchor or anchor in _anchors_of(file), f"{link}#{anchor}"


def _anchors_of(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_setting_is_documented():
    text = (ROOT / "docs" / "configuration.md").read_text()
    models = [
        m for module in (settings, targets) for m in vars(module).values() if isinstance(m, type)
    ]
    keys = {key for model in models if issubclass(model, Strict) for key in keys_of(model)}
    assert {key for key in keys if not re.search(rf"\b{key}\b", text)} == set()
