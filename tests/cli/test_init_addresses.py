"""`init --base-url` takes an address as a console or an example shows it."""

import pytest
import yaml
from typer.testing import CliRunner

from monitor.cli.init import init
from monitor.cli.main import app
from monitor.config.errors import ConfigError
from monitor.config.providers import Provider
from monitor.load import load

AZURE = "https://shop.openai.azure.com"


@pytest.mark.parametrize(
    ("provider", "given", "written"),
    [
        ("azure", f"{AZURE}/openai/deployments/a/chat/completions?api-version=1", "/openai/v1"),
        ("azure", f"{AZURE}/openai/responses?api-version=1", "/openai/v1"),
        ("azure", f"{AZURE}/openai/v1/responses", "/openai/v1"),
        ("azure", f"{AZURE}/openai/", "/openai/v1"),
        ("local", "http://llm:8080/v1/chat/completions", "/v1"),
        ("local", "http://responses", "/v1"),
        ("anthropic", "http://llm/v1/messages", ""),
        ("anthropic", "http://llm/claude/v1/", "/claude"),
    ],
)
def test_the_route_is_left_off(tmp_path, provider, given, written):
    init(tmp_path, Provider(provider), base_url=given)
    target = yaml.safe_load((tmp_path / "evalmon.yaml").read_text())["targets"]["prod"]
    assert target["base_url"] == "/".join(given.split("/")[:3]) + written


def test_the_placeholder_for_an_azure_resource_is_not_valid(tmp_path):
    init(tmp_path, Provider.AZURE)
    with pytest.raises(ConfigError, match=r"prod\.base_url: <your-resource> is a placeholder"):
        load(tmp_path / "evalmon.yaml")


@pytest.mark.parametrize(("model", "is_free"), [("gpt-oss-20b", True), ("gpt-4o-mini", False)])
def test_only_a_model_that_can_run_locally_is_priced_at_nothing(tmp_path, model, is_free):
    CliRunner().invoke(app, ["init", str(tmp_path), "--provider", "local", "--model", model])
    assert (model in load(tmp_path / "evalmon.yaml").settings.prices) == is_free
