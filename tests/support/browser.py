"""Playwright driving the Chromium on the PATH."""

from contextlib import ExitStack

import pytest

from tests.support.programs import program

_WIDTH = "document.documentElement.scrollWidth"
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


@pytest.fixture(scope="module")
def tabs(browser):
    """With scripts and without. They are shared, since a new tab costs more than most tests."""
    with ExitStack() as stack:
        options = {"timezone_id": "Asia/Kathmandu", "has_touch": True}
        contexts = {
            on: browser.new_context(java_script_enabled=on, **options) for on in (True, False)
        }
        yield {on: stack.enter_context(context).new_page() for on, context in contexts.items()}


@pytest.fixture(params=[1280, 390])
def open_url(tabs, request):
    """On a desktop and on a phone. A script's error, or a page that is too wide, fails the test."""
    problems, opened, widths = [], set(), set()

    def note(error):
        problems.append(error)

    def open_url(url, scripts=True):
        opened.add(page := tabs[scripts])
        page.set_viewport_size({"width": request.param, "height": 800})
        page.goto(url)
        widths.add(page.evaluate(_WIDTH))
        return page

    tabs[True].on("pageerror", note)
    yield open_url
    tabs[True].remove_listener("pageerror", note)
    widths |= {page.evaluate(_WIDTH) for page in opened}
    assert (problems, widths) == ([], {request.param})


def follow(page, action):
    with page.expect_navigation():
        action()


def press(page, name, **options):
    """A link or a button, and then waits for the page that it leads to."""
    link, button = (page.get_by_role(role, name=name, **options) for role in ("link", "button"))
    follow(page, link.or_(button).first.click)
