import re
import sys

import pytest
from rich.text import Text
from typer.main import get_command
from typer.testing import CliRunner

from monitor.cli.main import app
from monitor.load import load
from monitor.store.database import Store
from tests.support.programs import run

COMMANDS = list(get_command(app).commands)


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)], ids=str)
def test_a_flag_is_shown_without_a_value(words):
    done = CliRunner().invoke(app, [*words, "--help"])
    assert (done.exit_code, "--help" in done.output) == (0, True)
    assert "bool" not in done.output
    assert "list[" not in done.output


@pytest.mark.parametrize("name", COMMANDS)
def test_arguments_are_shown_as_in_a_manual_page(name):
    output = Text.from_ansi(CliRunner().invoke(app, [name, "--help"]).output).plain
    for word in re.search(r"Usage: .*\[OPTIONS\](.*)", output)[1].split():
        assert re.fullmatch(r"([A-Z]+|\[[A-Z]+\])(\.\.\.)?", word)


def test_an_option_is_shown_with_its_value():
    assert "<path>" in CliRunner().invoke(app, ["status", "--help"]).output


def test_a_misspelt_command_is_named():
    done = CliRunner().invoke(app, ["stats"])
    assert (done.exit_code, "Did you mean 'status'" in done.output) == (2, True)


@pytest.mark.parametrize("command", ["status", "incidents"])
def test_reading_the_store_imports_nothing_heavy(tmp_path, command):
    (tmp_path / "evalmon.yaml").write_text("targets: {}\n")
    Store.open(load(tmp_path / "evalmon.yaml").settings.store_url, as_daemon=True).close()
    heavy = {"alembic", "genai_prices", "httpx", "numpy", "sqlalchemy.dialects.postgresql"}
    code = (
        f"import sys; from monitor.cli.main import app; app([{command!r}], standalone_mode=False);"
        f"sys.exit(str({heavy} & sys.modules.keys()))"
    )
    assert run(sys.executable, "-c", code, cwd=tmp_path, check=False).stderr == "set()\n"
