"""In Chromium, against llama-server: no key, then a key, then Probe now."""

import pytest
from playwright.sync_api import expect

from tests.support.daemon import Daemon
from tests.support.llama import MODEL
from tests.support.simulated import write_suite
from tests.support.waiting import wait_until

PATIENCE_MS = 90_000
CURE = "SHOP_KEY is not set; set it in evalmon's environment, and start evalmon again"


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport={"width": 390, "height": 800}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


def shows(page, url, text):
    def is_there():
        page.goto(url)
        return text in page.locator("main").inner_text()

    wait_until(is_there, PATIENCE_MS / 1000, text)
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        assert text in page.locator("main").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_from_a_missing_key_to_a_result(tmp_path, llama_server, phone):
    cases = [
        {"id": "any", "input": "Say hello.", "max_tokens": 48, "pattern": "(?s).+"},
        {"id": "impossible", "input": "Say hello.", "max_tokens": 48, "pattern": "zqxj"},
    ]
    write_suite(tmp_path, "answers", cases, kind="format", schedule="nightly", blocking="tracked")
    write_suite(tmp_path, "latency", cases=4, per_round=1, max_tokens=2, schedule="12h")
    target = {"api": "openai", "model": MODEL, "base_url": f"{llama_server}/v1"}
    config = {"suites": ["probes"], "targets": {"prod": target | {"api_key_env": "SHOP_KEY"}}}

    with Daemon(config, tmp_path) as daemon:
        shows(phone, f"{daemon.url}/suite?suite=answers", CURE)
        phone.get_by_role("button", name="Probe now").click()
        phone.get_by_text(f"It did not run: {CURE}.").wait_for()

    with Daemon(config, tmp_path, env={"SHOP_KEY": "any"}) as daemon:
        shows(phone, f"{daemon.url}/suites", "It has not alerted because the suite is only tracked")
        row = phone.locator("tr", has_text="answers").inner_text()
        assert all(s in row for s in ("1 of 2 failing", "Failing since", "Failing, no alert"))

        shows(phone, f"{daemon.url}/signal?signal=duration&suite=latency", "Probe now")
        signal_page = phone.locator("h1").inner_text()
        phone.get_by_role("button", name="Probe now").click()
        run = phone.locator("section", has_text="latency on prod")
        run.get_by_text("Finished").wait_for()  # with no reload from here
        expect(run.locator(".conclusion")).to_have_text("4 of 4 passed")
        phone.reload()
        expect(run.locator("tbody tr")).to_have_count(4)
        phone.get_by_role("link", name="Back to the signal").click()
        assert phone.locator("h1").inner_text() == signal_page
