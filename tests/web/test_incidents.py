"""The home page, a service, incidents and runbooks, in Chromium on a desktop and on a phone."""

import re

import pytest
from msgspec.structs import replace

from monitor.core.call import ErrorClass, Failure
from monitor.core.clock import HOUR
from monitor.core.rollup import Outcomes, Rollup, SeriesKey
from monitor.core.signal import Signal, State, Subject
from monitor.core.sketch import sketch_of
from monitor.demo.serving import serve
from monitor.detection import incident_log, subjects
from monitor.prober.record import record
from monitor.store import rollups, signals
from tests.support.browser import press
from tests.support.simulated import write_suite
from tests.support.site import NOW, site_in, slowed_site
from tests.support.suites import cases_of, result_of, suite_in

HOUR_NOW = int(NOW // HOUR)


@pytest.fixture(scope="module")
def slowed(tmp_path_factory):
    with slowed_site(tmp_path_factory.mktemp("slowed")) as site, serve(site.app) as site.url:
        yield site


@pytest.fixture
def empty(tmp_path):
    with site_in(tmp_path, judge=None) as site, serve(site.app) as site.url:
        yield site


def show(site, *found):
    site.store.write_now(signals.save, found[0].about.id, found, b"")
    site.store.write_now(signals.note_analysed, site.now)


def test_from_home_to_an_incident_that_is_accepted_and_undone(slowed, open_url):
    page, breached = open_url(slowed.url), slowed.breached()
    assert page.locator("h1").inner_text() == "1 incident is open"
    assert "Time to first token: " in page.locator("#services tbody tr").inner_text()
    press(page, re.compile("^#1 "))
    assert "Prompt version changed from v1 to v2" in page.locator("#timeline").inner_text()
    assert page.locator("#members tbody tr").count() == len(breached)

    press(page, "Accept a new baseline")
    assert page.locator("#accepted li").count() == len(breached)
    assert slowed.breached() == breached
    press(page, "Accept", exact=True)
    assert "new baselines" in page.locator("#accepted").inner_text()
    assert slowed.breached() == set()
    assert "Accepted" in open_url(f"{slowed.url}/incidents").locator("tbody").inner_text()

    press(page, re.compile("^#1 "))
    press(page, "Undo the Accept")
    assert (slowed.breached(), page.locator("#accepted").count()) == (breached, 0)
    assert re.search(r"(?s)Accepted\..*Accept undone", page.locator("#timeline").inner_text())


def test_a_services_charts_have_marks_and_give_a_reading_to_a_finger(slowed, open_url):
    page = open_url(slowed.url)
    press(page, "shop", exact=True)
    for length in ("1 hour", "90 days", "7 days", "24 hours"):
        press(page, length, exact=True)
        assert page.locator(".chart path.bars").count() == 2
    chart = page.locator(".chart", has_text="Calls each hour")
    assert chart.locator("g.incident").count() == chart.locator("g.change").count() == 1
    chart.scroll_into_view_if_needed()
    box = chart.locator("g.change").bounding_box()
    point = page.touchscreen.tap if page.viewport_size["width"] < 500 else page.mouse.move
    point(box["x"], box["y"] + 20)
    reading = chart.locator("output").inner_text()
    assert re.search(r"1 hour: [\d,]+ · Incident 1 · Prompt version v2$", reading)


@pytest.mark.parametrize(
    ("typed", "title"), [("time to FIRST token", "Time to first token"), ("errors", "Availability")]
)
def test_signals_are_found_by_the_words_shown(slowed, open_url, typed, title):
    page = open_url(f"{slowed.url}/signals")
    page.get_by_label("Search").fill(typed)
    press(page, "Filter")
    titles = page.locator("tbody .name").all_inner_texts()
    assert title in titles
    assert "Cost per task" not in titles


def test_an_address_makes_no_banner_and_fills_in_no_runbook(slowed, open_url):
    for address in ("/?done=accept", "/incident?incident=1&done=undo", "/signals?done=probe"):
        assert open_url(slowed.url + address).get_by_role("status").locator("p").count() == 0
    page = open_url(f"{slowed.url}/runbooks/LlmSlow?signal=ttft&service=planted")
    assert "planted" not in page.locator("main").inner_text()


def test_a_doubled_bill_shows_on_home_and_its_accept_leads_somewhere(empty, open_url):
    """A quarter of the tasks move to a model that costs five times as much."""

    def rollup(hour, count, usd):
        counts, costs = {"calls": count, "ok": count}, {"task_cost_usd": sketch_of([usd] * count)}
        tools = {"search": Outcomes(10, 1, 5.0)}
        return Rollup(
            counts, cost_usd=count * usd, sketches=costs, last_at=(hour + 1) * HOUR - 2, tools=tools
        )

    for hour in range(HOUR_NOW - 60, HOUR_NOW):
        mix = {"small": 300, "large": 100} if hour >= HOUR_NOW - 4 else {"small": 400}
        prices, empty.now = {"small": 0.01, "large": 0.05}, (hour + 1) * HOUR - 1
        parts = {(hour, SeriesKey("shop", m)): rollup(hour, n, prices[m]) for m, n in mix.items()}
        empty.store.write_now(rollups.add, parts)
        empty.store.write_now(subjects.update, empty.config, Subject(service="shop"), empty.now)
    empty.store.write_now(signals.note_analysed, empty.now)

    page = open_url(empty.url)
    row = page.locator("#services tbody tr").text_content()
    assert re.search(r"\$0\.020002\.0\u00d7 last week's.*\s+\$16\.00", row)
    service = open_url(f"{empty.url}/service?service=shop&range=6h")
    assert re.search(r"large\s+400\s", service.locator("#models").inner_text())
    assert re.search(r"search\s+110\s+10.0%\s+500 ms", service.locator("#tools").inner_text())

    mix = f"{empty.url}/signal?signal=model_mix&service=shop"
    page.goto(mix)
    press(page, "Accept a new baseline")
    assert "25.0% becomes normal" in page.locator("#accepted").inner_text()
    press(page, "Accept", exact=True)
    assert page.locator("#accepted").is_visible()
    assert page.goto(mix).status == 200


@pytest.mark.parametrize(
    ("upper", "is_suspected", "why"),
    [(0.91, False, "could be chance"), (0.895, False, "A burn alert"), (0.895, True, "not lasted")],
)
def test_a_missed_objective_says_why_it_has_not_alerted(empty, open_url, upper, is_suspected, why):
    figures = {"value": 0.888, "lower": 0.86, "upper": upper, "threshold": 0.9, "samples": 400}
    figures |= {"is_suspected": is_suspected, "note": "see `<b>`"}
    shop, state = Subject(service="shop"), State.OK
    show(
        empty,
        Signal(name="grounding_slo", about=shop, state=state, higher_is_worse=False, **figures),
    )
    page = open_url(empty.url)
    assert "1 signal is past its threshold" in page.locator("h1").inner_text()
    assert why in page.locator("table.signals").inner_text()
    assert page.locator("table.signals code").inner_text() == "<b>"


def test_the_applications_own_outage_has_its_own_runbook(tmp_path, open_url):
    suite, onset = suite_in(tmp_path, "latency", 1), NOW - 1200
    write_suite(tmp_path, "s", cases_of("latency", 1), kind="latency", targets=["t", "my provider"])
    provider = {"api": "openai", "model": "gpt-4.1"}
    targets = {
        "t": provider | {"upstream": "my provider", "service": "shop"},
        "my provider": provider,
    }
    down = Signal(name="availability", about=Subject(target="t"), state=State.BREACHED, onset=onset)
    with site_in(tmp_path, targets=targets, judge=None) as site, serve(site.app) as url:
        results = [
            replace(result_of(suite, suite.cases[0], at=at, error=error), target=target)
            for at in range(int(NOW - HOUR), int(NOW), 60)
            for target in targets
            for error in [
                Failure(ErrorClass.SERVER, "", 500) if target == "t" and at >= onset else None
            ]
        ]
        results = [
            replace(r, call=replace(r.call, source=r.target, span_id=r.target.encode()))
            for r in results
        ]
        site.store.write_now(record, site.config, results, NOW)
        earlier = Rollup({"calls": 500}, last_at=onset - 3)
        site.store.write_now(rollups.add, {(HOUR_NOW - 1, SeriesKey("shop", "m")): earlier})
        site.store.write_now(incident_log.record, site.config.settings, down.about.id, [down], NOW)
        show(site, down)

        page = open_url(f"{url}/signal")
        assert (
            "No calls since" in page.locator(".paths > div", has_text="Live traffic").inner_text()
        )
        press(page, "Runbook", exact=True)
        steps = page.locator("article").inner_text()
        assert "The application's own 500s" in steps
        assert "status page" not in steps
        assert "evalmon probe s --target t." in steps
        press(page, "the evidence", exact=True)
        assert page.locator("#origin").inner_text().startswith("Us")
        assert "Availability" in open_url(f"{url}/service?service=shop").inner_text(".incidents")
        assert page.goto(f"{url}/service?service=shop&environment=prodution").status == 404
