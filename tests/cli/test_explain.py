import json
import re

import pytest
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from monitor.cli.main import app
from monitor.demo.serving import serve
from monitor.store import signals
from tests.support.site import MARKUP, NOW, add_incident, site_in


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("time.time", lambda: NOW)
    with site_in(tmp_path) as site:
        site.store.write_now(add_incident, MARKUP, "<b>v2</b>|x")
        yield site


def explain(*words):
    return CliRunner().invoke(app, ["explain", *words], catch_exceptions=False)


def test_the_terminal_gets_the_five_answers_as_plain_text(site):
    shown = explain().stdout
    assert "Likeliest cause: Index version <b>v2</b>|x accounts for 100%" in shown
    assert re.findall(r"(?m)^\d\. .*", shown) == [
        *("1. Is it real?", "2. Us or the provider?", "3. What changed?", "4. Show me", "5. Act")
    ]
    assert "[[unsupported: Returns take 90 days]]" in shown
    assert "[red]" in shown
    assert not re.search("(?m)[\x1b\u202e]|^# Planted", shown)


def test_text_stays_text_in_markdown(site):
    written = explain("--markdown").stdout
    html = MarkdownIt("commonmark").enable("table").render(written)
    assert "&lt;img src=x id=planted&gt;" in html
    assert not re.search("<img|<b>|<h1>Planted|\x1b|\u202e", html)
    assert set(re.findall('href="http://([^/"]*)', html)) == {"127.0.0.1:9464"}
    assert "@team" not in re.sub("(?s)<code.*?</code>", "", html)
    assert written == site.client.get("/signal.md").text


def test_a_daemons_url_gives_what_the_store_gives(site, monkeypatch):
    with serve(site.app) as url:
        for form in ([], ["--markdown"], ["--json"]):
            assert explain("grounding", "--url", url, *form).stdout == explain(*form).stdout
        assert json.loads(explain("--json").stdout) == site.client.get("/api/signal").json()
        assert "grounding/shop" in explain("groundng", "--url", url).stderr
        monkeypatch.setenv("EVALMON_TOKEN", "a-token-for-tests")
        assert explain("--url", url).exit_code == 0
    assert "cannot reach" in explain("--url", url).stderr


def test_a_missing_token_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ITS_TOKEN", "a-token-for-tests")
    with site_in(tmp_path, token_env="ITS_TOKEN") as site, serve(site.app) as url:
        refused = explain("--url", url)
    assert refused.exit_code == 2
    assert "needs its token in EVALMON_TOKEN" in refused.stderr


def test_having_nothing_to_explain_is_no_failure_but_a_wrong_name_is(site):
    (signal,) = site.store.read_now(signals.current, NOW)
    healthy = signals.replace(signal, state=signals.State.OK, onset=None)
    site.store.write_now(signals.save, signal.about.id, [healthy], b"")
    assert (explain().exit_code, explain("absent").exit_code) == (0, 2)
    assert "Nothing is breached" in explain().stderr
