import json

import pytest
import yaml
from typer.testing import CliRunner

from monitor.cli import rules
from monitor.cli.main import app

ROUTES = "monitoring/alertmanager/alertmanager.yaml"
RULES = "monitoring/prometheus/rules.yaml"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*args):
    return CliRunner().invoke(app, ["rules", *args])


def outcomes(*args):
    return json.loads(run("--json", *args).stdout)


def upgrade(monkeypatch):
    shipped = rules._files
    newer = lambda settings: {k: v + b"\n" for k, v in shipped(settings).items()}  # noqa: E731
    monkeypatch.setattr(rules, "_files", newer)


@pytest.mark.parametrize(
    ("listen", "scraped"), [("0.0.0.0:9999", "127.0.0.1:9999"), ("[::1]:9464", "[::1]:9464")]
)
def test_prometheus_takes_its_files_and_scrapes_the_configs_address(
    tmp_path, promtool, monkeypatch, listen, scraped
):
    monkeypatch.setenv("EVALMON_TOKEN", "a-token-that-is-long-enough")
    (tmp_path / "other.yaml").write_text(yaml.safe_dump({"listen": listen}))
    assert run("out", "-c", "other.yaml").exit_code == 0
    file = tmp_path / "out/prometheus/prometheus.yaml"
    assert "rules found" in promtool("check", "config", file).stdout
    [job] = yaml.safe_load(file.read_text())["scrape_configs"]
    assert job["static_configs"] == [{"targets": [scraped]}]
    assert "Change the generator" not in file.with_name("rules.yaml").read_text()


def test_an_upgrade_replaces_only_what_was_not_edited(tmp_path, monkeypatch):
    written = outcomes()["written"]
    assert {ROUTES, RULES} < set(written)
    assert outcomes()["unchanged"] == written
    routes, beside = tmp_path / ROUTES, tmp_path / f"{ROUTES}.new"
    shipped = routes.read_text()
    routes.write_text("mine")
    assert (outcomes()["kept"], beside.exists()) == ([ROUTES], False)

    upgrade(monkeypatch)
    found = outcomes()
    assert (found["to_merge"], len(found["written"])) == ([ROUTES], len(written) - 1)
    assert (routes.read_text(), beside.read_text()) == ("mine", f"{shipped}\n")
    assert f"merge {ROUTES}.new into it" in run().stdout
    beside.unlink()
    assert outcomes()["kept"] == [ROUTES]

    assert outcomes("--force")["written"] == [ROUTES]
    assert routes.read_text() == f"{shipped}\n"


@pytest.mark.parametrize("record", [None, "damaged"])
def test_a_file_that_it_did_not_write_is_kept(tmp_path, record):
    (tmp_path / RULES).parent.mkdir(parents=True)
    (tmp_path / RULES).write_text("mine")
    if record:
        (tmp_path / "monitoring/.evalmon-rules").write_text(record)
    for _ in range(2):
        assert outcomes()["to_merge"] == [RULES]
        assert (tmp_path / RULES).read_text() == "mine"


def test_bad_paths_are_named(tmp_path):
    (tmp_path / "taken").write_text("")
    for args, words in ((["taken"], "cannot write taken"), (["-c", "none.yaml"], "none.yaml")):
        done = run(*args)
        assert (done.exit_code, words in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "monitoring").exists()
