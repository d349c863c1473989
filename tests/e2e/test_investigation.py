"""In Chromium, from an alert's link to the cause of a demo incident, and on to a promoted case."""

import re
from pathlib import Path

import pytest
import yaml

from dashboards.outputs import ROOT
from monitor.demo.incidents import INCIDENTS
from monitor.load import load
from tests.support.daemon import EVALMON
from tests.support.demo import demo_process, get, printed_links
from tests.support.programs import run
from tests.support.waiting import free_port, wait_until

INCIDENT = INCIDENTS["bad-index"]
PATIENCE_S = 120


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Its address, and its config file."""
    options = "--incident", INCIDENT.name, "--port", free_port()
    with demo_process(tmp_path_factory.mktemp("demo"), *options) as process:
        url = printed_links(process)[0]
        yield url, Path(re.search(r"-c (\S+)", process.output())[1])


@pytest.fixture
def page(browser):
    """Any script's error, or anything that the page's own policy blocks, fails the test."""
    problems = []
    with browser.new_context(timezone_id="Asia/Kathmandu", locale="en-GB") as context:
        context.set_default_timeout(PATIENCE_S * 1000)
        page = context.new_page()
        page.on("pageerror", problems.append)
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        yield page
    assert problems == []


def test_from_the_alerts_link_to_the_cause_and_a_promoted_case(demo, page, prometheus):
    url, config_file = demo
    server = prometheus([url], [ROOT / "dashboards/prometheus/rules.yaml"], None, "llm")

    def links():
        alerts = server.get("/api/v1/alerts")["data"]["alerts"]
        own = (a for a in alerts if a["labels"].get("signal") == INCIDENT.signals[0])
        return [link for alert in own if (link := alert["annotations"]["evidence_url"])]

    page.goto(wait_until(links, PATIENCE_S, "the alert")[0])
    assert page.locator("#cause").inner_text().startswith("Index version v2 accounts for")
    assert page.locator("#origin").inner_text().startswith("Us")
    assert "Index version v2" in page.locator(".slices .leading").first.inner_text()
    page.locator(".chart").hover()
    assert "%" in page.locator(".chart output").inner_text()

    worst = page.locator("details.call[open]")
    assert worst.locator(".answer mark.unsupported").count() >= 1
    assert worst.locator("dt:text-is('Index version') + dd").inner_text() == "v2"
    question = worst.locator("h4:text-is('Question') + p").text_content()
    with page.expect_download() as download:
        worst.get_by_text("Download as a regression case").click()
    (case,) = yaml.safe_load(Path(download.value.path()).read_text())
    assert case["input"] == question

    worst.get_by_text("The whole call").click()
    call_id = page.locator("h1:has-text('Call') .subject").inner_text()
    run(EVALMON, "promote", call_id, "--suite", "regression", "-c", config_file)
    promoted = load(config_file).suites["regression"].cases[-1]
    assert (promoted.id, promoted.context) == (case["id"], case["context"])


def test_the_review_queue_is_worked_by_keyboard(demo, page):
    page.goto(f"{demo[0]}/review")
    first = page.locator("[name=seq]").input_value()
    assert page.locator(".reason, #revealed, mark").count() == 0
    page.keyboard.press("p")
    assert "The judge said" in page.locator("#revealed").inner_text()
    page.wait_for_load_state()
    with page.expect_navigation():
        page.keyboard.press("n")
    assert page.locator("[name=seq]").input_value() != first


def test_pages_fit_a_phone_and_show_the_readers_time(demo, page):
    page.set_viewport_size({"width": 360, "height": 700})
    for path in (
        "",
        "signals",
        "calls",
        "suites",
        "suite?suite=latency",
        "review",
        "signal",
        "incidents",
        "runbooks",
        "report",
        "service?service=order-agent",
    ):
        page.goto(f"{demo[0]}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    time = page.locator("footer time")
    minutes = int(time.get_attribute("data-at")) // 60 + 5 * 60 + 45
    assert time.inner_text().endswith(f"{minutes // 60 % 24:02}:{minutes % 60:02}")


def test_probe_now_probes_and_accepting_a_baseline_ends_the_breach(demo, page):
    url, signal = demo[0], "signal?signal=grounding&service=support-assistant"

    def probes():
        calls = get(f"{url}/api/calls?suite=grounding").json()["calls"]
        return [call["id"] for call in calls]

    before = probes()
    page.goto(f"{url}/{signal}")
    page.get_by_role("button", name="Probe now").click()
    wait_until(lambda: probes() != before, PATIENCE_S, "the probes")
    page.get_by_role("link", name="Back to the signal").click()

    page.get_by_role("link", name="Accept a new baseline").click()
    page.get_by_role("button", name="Accept").click()
    page.get_by_text("are the new baselines").wait_for()
    assert get(f"{url}/api/{signal}").json()["signal"]["state"] != "breached"
