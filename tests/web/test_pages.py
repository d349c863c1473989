import csv
import io
import re
from html.parser import HTMLParser
from urllib.parse import quote

import pytest
import yaml
from msgspec.structs import replace

from monitor.core.clock import HOUR
from monitor.core.signal import Signal, State, Subject
from monitor.detection import incident_log
from monitor.prober.record import record
from monitor.store import manual_runs, signals
from monitor.store.database import StoreError
from tests.support.site import GROUNDING, MARKUP, NOW, add_incident, site_in
from tests.support.suites import result_of


def elements_of(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def test_an_alerts_page_answers_five_questions_in_order(site):
    html = site.client.get(f"/signal?{GROUNDING}").text
    in_order = [
        "Index version v2 accounts for 100% of the shift",
        *("Is it real?", "75.0% to 85.0%", "60 s ago", ">Onset</text>", "j is usable"),
        *("Us or the provider?", "Us, most likely"),
        *("What changed?", "<code>v1</code> → <code>v2</code>", "65.0%<small>140 calls"),
        *("Show me", "It invents a term", '<mark class="unsupported">Returns take 90 days'),
        *('<mark class="support">Delivery is free', "1.50 s", "$0.25", "req_1"),
        *("Download as a regression case", f"https://traces.test/{site.call.trace_id.hex()}"),
        *("Probe now", "Accept a new baseline", "/runbooks/LlmQualityFell"),
    ]
    for expected in in_order:
        _, found, html = html.partition(expected)
        assert found, expected


def test_an_empty_install_shows_how_to_connect(tmp_path):
    with site_in(tmp_path) as site:
        home = site.client.get("/").text
        assert "Nothing has been measured yet" in home
        assert "OTEL_EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318" in home
        for path in ("/signals", "/calls", "/suites", "/suite?suite=facts", "/review"):
            assert site.client.get(path).status_code == 200


def test_the_home_page_is_never_green_once_analysis_has_stopped(site):
    assert "1 incident is open" in site.client.get("/").text
    site.store.write_now(incident_log.record, site.config.settings, "service=shop", [], NOW)
    healthy = Signal(
        name="cost", about=Subject(service="shop"), state=State.OK, value=1, unit="usd"
    )
    site.store.write_now(signals.save, "service=shop", [healthy], b"")
    home = site.client.get("/").text
    assert "Everything measured is healthy" in home
    assert "<b>$0.00</b> of $10.00" in home
    site.now += HOUR
    assert "1 signal is not being measured" in site.client.get("/").text


def test_text_stays_text_on_every_page(tmp_path):
    with site_in(tmp_path) as site:
        call = site.store.write_now(add_incident, MARKUP, MARKUP)
        typed = quote(MARKUP)
        for address in (
            *("/", "/incidents", "/incident?incident=1", "/service?service=shop"),
            *(f"/signal?{GROUNDING}", f"/call?id={call.id}", "/calls", "/review"),
            *(f"/calls?{name}={typed}" for name in ("q", "source", "label")),
            *(f"/signal?signal={typed}", f"/signals?q={typed}&service={typed}"),
        ):
            html = site.client.get(address, follow_redirects=True).text
            assert "&lt;img src=x id=planted&gt;" in html, address
            for tag, attributes in elements_of(html):
                assert attributes.get("id") != "planted"
                # The policy would block any of these, and so break the page.
                assert not any(name == "style" or name.startswith("on") for name in attributes)
                assert tag not in ("script", "img") or attributes["src"].startswith("/static/")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", '\r\n=1,"2"'])
def test_a_spreadsheet_gets_no_formula(tmp_path, text):
    with site_in(tmp_path) as site:
        site.store.write_now(add_incident, text)
        sheet = site.client.get("/calls.csv").content.decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(sheet, newline=""))
    assert (row["question"], row["total_s"]) == (f"'{text}Returns?", "1.5")


def test_no_formula_follows_a_semicolon(tmp_path):
    with site_in(tmp_path) as site:
        site.store.write_now(add_incident, "a;=1+1")
        assert "a;'=1+1Returns?" in site.client.get("/calls.csv").text


def test_a_spreadsheet_has_the_whole_answer(tmp_path):
    with site_in(tmp_path) as site:
        call = site.store.write_now(add_incident, "word " * 100)
        assert call.content.answer in site.client.get("/calls.csv").text


def test_a_call_downloads_as_a_case(site):
    (case,) = yaml.safe_load(site.client.get(f"/case?id={site.call.id}&bug=INC-7").text)
    assert (case["input"], case["is_regression_seed_for"]) == ("Returns?", "INC-7")


def test_probe_now_asks_for_the_suite_that_measures_it(site):
    assert site.client.post(f"/api/signal/probe?{GROUNDING}").json() == {
        "asked": [["facts", "prod"]],
        "runs": [1],
    }
    assert site.store.read_now(manual_runs.under_way, "facts", "prod") == 1


def test_a_baseline_is_accepted_only_for_a_signal_named_in_full(site):
    reply = site.client.post("/api/signal/accept?signal=ground")
    assert reply.status_code == 400
    assert "grounding/shop" in reply.json()["error"]


def test_the_judges_verdict_is_hidden_until_the_reviewer_has_answered(site):
    which = "seq=1&kind=grounding"
    for address in ("/review", "/api/review", f"/review?{which}", f"/api/review?{which}"):
        shown = site.client.get(address, follow_redirects=True).text
        assert "Returns take 90 days" in shown
        assert not re.search('It invents|<mark|"mark"|judge_fails|The judge said', shown)
    answered = site.client.post(f"/review/answer?{which}&answer=pass")
    revealed = site.client.get(answered.headers["location"]).text
    assert "You and the judge disagree" in revealed
    assert "It invents a term" in revealed
    assert site.client.post(f"/api/review/answer?{which}&answer=fail").status_code == 409
    assert "Nothing is waiting" in site.client.get("/review").text


def test_a_suites_history_puts_the_failing_case_first(site):
    suite = site.config.suites["facts"]
    runs = [(0, "pass"), (1, "pass"), (1, "unscored"), (1, "fail")]
    results = [
        replace(result_of(suite, suite.cases[case], outcome, at=NOW + number), target="prod")
        for number, (case, outcome) in enumerate(runs)
    ]
    site.store.write_now(record, site.config, results, NOW)
    first, second = site.client.get("/api/suite?suite=facts").json()["cases"]
    assert [run["outcome"] for run in first["runs"]] == ["pass", "unscored", "fail"]
    assert (first["case"], first["passed"], first["scored"]) == ("case-1", 1, 2)
    assert f"/call?id={second['runs'][0]['id']}" in site.client.get("/suite?suite=facts").text


@pytest.mark.parametrize(
    ("address", "status", "says"),
    [
        ("/api/signal?signal=groundng", 404, "No signal matches"),
        ("/api/call?id=%00", 404, "No stored call"),
        ("/api/case?id=1", 404, "no call"),
        ("/api/suite?suite=facts&target=other", 404, "does not run on"),
        ("/api/suite?suite=facts&page=0", 400, "page"),
        ("/api/calls?before=nan", 400, "before"),
        (f"/api/review?seq={2**64}", 400, "seq"),
        (f"/api/calls?q={'a' * 9000}", 413, "8,192 bytes"),
        ("/runbooks/..%2F..%2FREADME", 404, "nothing at this address"),
        ("/static/templating.py", 404, "nothing at this address"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_told_its_cause(site, address, status, says):
    reply = site.client.get(address)
    assert reply.status_code == status
    assert says in reply.text


def test_a_store_that_is_away_is_a_503(site, monkeypatch):
    def away(*_):
        raise StoreError("store at a private address")

    monkeypatch.setattr(site.store, "read_now", away)
    reply = site.client.get("/")
    assert reply.status_code == 503
    assert "private" not in reply.text
