"""Playwright driving the Chromium on the PATH."""

from contextlib import ExitStack

import pytest

from tests.support.programs import program

_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


# Not for the whole session: Playwright keeps an event loop running in this thread, and no async
# test or `asyncio.run` can start until it stops.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright  # slow to import, and most tests need none

    chromium = program("chromium", "chromium-browser", "google-chrome")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=_OFFLINE) as browser,
    ):
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(params=[1280, 390])
def open_url(browser, request):
    """On a desktop, and on a phone with a touch screen.

    A script's error, anything that the policy blocks, or a page that is too wide fails the test.
    """
    width, problems, pages = request.param, [], []
    with ExitStack() as stack:

        def open_url(url, **options):
            usual = {"viewport": {"width": width, "height": 800}, "has_touch": width < 500}
            context = browser.new_context(timezone_id="Asia/Kathmandu", **usual | options)
            pages.append(page := stack.enter_context(context).new_page())
            page.on("pageerror", lambda error: problems.append(error))
            page.on("console", lambda said: "Policy" in said.text and problems.append(said.text))
            page.goto(url)
            return page

        yield open_url
        assert {page.evaluate("document.documentElement.scrollWidth") for page in pages} == {width}
    assert problems == []


def press(page, name, **options):
    """A link or a button, and then waits for the page that it leads to."""
    link, button = (page.get_by_role(role, name=name, **options) for role in ("link", "button"))
    with page.expect_navigation():
        link.or_(button).first.click()
