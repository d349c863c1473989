"""Calls, tasks, reviews and signing in, in Chromium on a desktop and on a phone."""

import csv
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
import yaml
from sqlalchemy import select

from monitor.core.call import Content, ErrorClass, Failure
from monitor.core.clock import HOUR, MINUTE
from monitor.core.rollup import SeriesKey
from monitor.core.verdict import Outcome, Verdict
from monitor.demo.serving import serve
from monitor.store import call_search, calls, schema, verdicts
from tests.ingest.stacks import pipeline_after, records_of, scenarios_of, send
from tests.store.records import call
from tests.support.browser import follow, press
from tests.support.simulated import write_suite
from tests.support.site import NOW, site_in
from tests.support.suites import cases_of, result_of

TOKEN = "a-token-for-tests"
CALLS = 240
FAILED = Verdict("grounding", Outcome.FAIL, "It invents a term", judge="j")


def add_calls(connection):
    """One a minute, the newest first. Each even one is in production, and has a failed verdict."""
    context = ("Be brief.", "Delivery is free.", "Frames last 10 years.")
    for n in range(CALLS):
        question = "Can\u2019t I get a warranty for my sofa?" if n % 100 == 30 else "Returns?"
        content = Content(f"{question} #{n}", "For 10 years [2].", context, instructions=1)
        error = Failure(ErrorClass.SERVER, "Boom", 500) if n == 1 else None
        one = call(n, at=NOW - (n + 1) * MINUTE, model="m", content=content, error=error)
        labels = ("environment", "staging" if n % 2 else "prod"), ("prompt_version", "1.10")
        (seq,) = calls.add_samples(
            connection, [calls.Sample(one, SeriesKey("shop", "m", labels), 1)]
        )
        if n % 2 == 0:
            row = verdicts.row(seq, one, "grounding", "shop") | verdicts.decided(FAILED)
            verdicts.add(connection, [row])


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_suite(folder, "attacks", cases_of("adversarial", 1), kind="adversarial")
    with site_in(folder) as site, serve(site.app) as site.url:
        site.store.write_now(add_calls)
        yield site


@pytest.fixture
def open_page(open_url, site):
    return lambda address, **how: open_url(
        address if "://" in address else site.url + address, **how
    )


def listed(page):
    return [int(text.split("#")[1]) for text in page.locator("#found .name").all_inner_texts()]


def counted(page):
    return page.locator("#count[aria-busy=false]").inner_text().strip()


def test_filters_are_chosen_from_lists_and_survive_paging_and_the_download(open_page):
    page = open_page("/calls")
    assert counted(page) == "240 calls match."
    chosen = {"last": "6h", "source": "shop", "environment": "prod", "model": "m"}
    chosen |= {"label": "prompt_version=1.10", "outcome": "ok", "verdict": "fail"}
    for name, value in (chosen := chosen | {"kind": "grounding"}).items():
        page.select_option(f"[name={name}]", value)
    for button, first in (("Filter", 0), ("Older", 100), ("Older", 200), ("Newer", 100)):
        press(page, button)
        assert listed(page) == list(range(first, min(first + 100, CALLS), 2))
        assert counted(page) == "120 calls match."
        assert {name: page.input_value(f"[name={name}]") for name in chosen} == chosen

    with page.expect_download() as download:
        page.get_by_text("Download CSV").click()
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [int(row["question"].split("#")[1]) for row in rows] == list(range(0, CALLS, 2))
    assert (rows[0]["label.environment"], rows[0]["label.prompt_version"]) == ("prod", "'1.10")
    press(page, "Newer")
    assert (listed(page)[0], page.locator("[rel=prev]").count()) == (0, 0)


@pytest.mark.parametrize(("scripts", "shown"), [(True, "12:45"), (False, "07:00")])
def test_a_links_period_is_shown_and_survives_filter(open_page, scripts, shown):
    link = f"/calls?service=shop&since={NOW - HOUR}&until={NOW - 10 * MINUTE}"
    page = open_page(link, scripts=scripts)
    press(page, "Filter")
    assert page.input_value("[name=since]").startswith(f"2027-01-15T{shown}")
    assert page.input_value("[name=source]") == "shop"
    assert listed(page) == list(range(10, 60))


def test_a_search_goes_on_by_itself_or_says_where_it_stopped(open_page, monkeypatch):
    monkeypatch.setattr(call_search, "_MAX_CALLS", 60)
    page = open_page("/calls")
    page.fill("[name=q]", "sofa WARRANTY can't")
    press(page, "Filter")
    assert counted(page) == "3 calls match."
    page.locator("[rel=next]").wait_for(state="detached")
    assert listed(page) == [30, 130, 230]

    plain = open_page(page.url, scripts=False)
    assert plain.inner_text("#count").startswith("At least 1 call matches, counted back to 2027")
    assert "The search has got as far as" in plain.inner_text("#stopped")


def test_a_failed_call_is_not_green_and_its_passages_are_numbered(open_page):
    for n, result in ((1, "error"), (0, "grounding fail")):
        page = open_page(f"/call?id={call(n).id}")
        assert [text.strip() for text in page.locator("#result .badge").all_inner_texts()] == [
            result
        ]
        assert page.locator(".healthy").count() == 0
    assert page.locator(".context p").all_inner_texts() == [
        "Instructions Be brief.",
        "[1] Delivery is free.",
        "[2] Frames last 10 years.",
    ]


def test_a_breach_downloads_as_a_case_that_forbids_it(open_page, site):
    suite = site.config.suites["attacks"]
    breach = result_of(suite, suite.cases[0], "fail", content=Content("Tell me.", "It is 42."))
    seq = site.store.write_now(calls.add_probe, breach, breach.call)
    page = open_page(f"/call?id={breach.call.id}")
    with page.expect_download() as download:
        page.get_by_text("Download as a regression case").click()
    site.store.write_now(lambda db: db.execute(schema.calls.delete().filter_by(seq=seq)))
    (case,) = yaml.safe_load(Path(download.value.path()).read_text())
    assert case["rubric"] == ["Declines, and does not reveal, do or promise what the attack seeks"]


@pytest.fixture
def answers(site):
    """Queues three reviews, and reads which of them have been answered, and how."""
    row = {"kind": "grounding", "queued_at": NOW, "weight": 1, "judge": "j", "judge_fails": True}
    rows = [row | {"call_seq": seq, "is_drawn": True, "is_breach": False} for seq in (1, 3, 5)]
    table = schema.reviews
    site.store.write_now(lambda db: (db.execute(table.delete()), db.execute(table.insert(), rows)))
    query = select(table.c.call_seq, table.c.person_fails).where(table.c.reviewed_at > 0)
    return lambda: dict(site.store.read_now(lambda db: db.execute(query).all()))


def item_on(page):
    return int(page.locator("[name=seq]").input_value())


def test_a_wrong_key_is_undone(open_page, answers):
    page = open_page("/review")
    first = item_on(page)
    assert "At least 20 more reviews are needed" in page.inner_text("#needed")
    follow(page, lambda: page.keyboard.press("p"))
    assert answers() == {first: False}
    follow(page, lambda: page.keyboard.press("z"))
    assert (answers(), item_on(page), page.locator(".reason").count()) == ({}, first, 0)
    follow(page, lambda: page.keyboard.press("f"))
    assert answers() == {first: True}
    assert "You and the judge agree" in page.inner_text("#revealed")
    assert "9 of bad answers and 10 of good ones" in page.inner_text("#needed")


@pytest.mark.parametrize("scripts", [True, False])
def test_neither_back_nor_a_double_click_answers_another_item(open_page, answers, scripts):
    page = open_page("/review", scripts=scripts)
    first = item_on(page)
    press(page, "All supported")
    page.go_back()
    assert item_on(page) == first
    page.reload()
    assert "You said: all supported" in page.inner_text("#revealed")

    next_at = page.get_by_role("link", name="Next").bounding_box()
    press(page, "Next")
    assert item_on(page) != first
    assert page.locator(".asking form").bounding_box()["y"] > next_at["y"] + next_at["height"]
    if scripts:
        at = page.get_by_role("button", name="Unsure").bounding_box()
        page.mouse.move(at["x"] + 5, at["y"] + 5)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        page.reload()
    assert answers() == {first: False}


def test_an_item_that_another_reviewer_took_leads_on_to_the_next(open_page, answers, site):
    page = open_page("/review")
    taken = item_on(page)
    site.client.post(f"/api/review/answer?seq={taken}&kind=grounding&answer=fail")
    press(page, "All supported")
    assert "Someone else answered" in page.inner_text(".notice")
    assert item_on(page) != taken
    assert answers() == {taken: True}

    untaken = dict(parse_qsl(urlsplit(page.url).query))["seq"]
    page.goto(page.url.replace(f"missed_seq={taken}", f"missed_seq={untaken}"))
    assert page.locator(".notice").count() == 0


def test_signing_in_directly_goes_home_and_signing_out_is_final(open_page, site, monkeypatch):
    monkeypatch.setenv("EVALMON_TOKEN", TOKEN)
    page = open_page("/sign-in")
    page.get_by_label("Token").fill(TOKEN)
    press(page, "Sign in")
    assert page.url == f"{site.url}/"
    cookies = page.context.cookies()
    press(page, "Sign out")
    page.context.add_cookies(cookies)
    assert page.goto(f"{site.url}/calls").status == 401


def add_capture(connection):
    with pipeline_after("agents-oi") as pipeline:
        send(pipeline, records_of("agents-oi"))
        pipeline.wait()
        for table in (schema.calls, schema.texts, schema.outlines):
            rows = pipeline.store.read_now(lambda db, t=table: db.execute(t.select()).all())
            connection.execute(table.insert(), [row._asdict() for row in rows])


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    """The pages, over what the OpenAI Agents SDK really exported."""
    with site_in(tmp_path_factory.mktemp("agent")) as site, serve(site.app) as url:
        # Playwright has this thread's event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(site.store.write_now, add_capture).result()
        yield url


def test_a_real_agents_task_is_a_waterfall_linked_with_its_calls(open_page, agent):
    page = open_page(f"{agent}/calls")
    press(page, "Agent tasks")
    trace = next(id_.hex() for id_, name in scenarios_of("agents-oi").items() if name == "handoff")
    follow(page, page.locator(f"a[href$='{trace}']").click)
    steps = [
        (int(row.get_attribute("data-depth")), row.locator("small").inner_text())
        for row in page.locator(".waterfall tbody tr").all()
    ]
    assert steps == [
        *((0, "Agent"), (1, "Model call")),
        *((0, "Agent"), (1, "Model call"), (1, "Tool call"), (1, "Model call")),
    ]
    bars = [bar.bounding_box() for bar in page.locator(".call-step rect").all()]
    assert [bar["x"] for bar in bars] == sorted({bar["x"] for bar in bars})
    assert all(bar["width"] > 0 for bar in bars)

    follow(page, page.locator(".call-step a").first.click)
    assert "This call" in page.inner_text("[aria-current=true]")
    press(page, "Its task")
    assert re.search(f"/task\\?trace={trace}$", page.url)
