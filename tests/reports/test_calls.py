"""On both databases, since each filter is a piece of SQL."""

import asyncio
import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.core.call import Content, ErrorClass, Failure, ToolCall
from monitor.core.clock import DAY, HOUR
from monitor.core.rollup import Rollup, SeriesKey
from monitor.explain.explain import explain
from monitor.ingest.messages import prompt_of
from monitor.reports.call_list import choices, list_calls, more_calls
from monitor.reports.calls import marked, report_of
from monitor.reports.calls_csv import csv_of
from monitor.reports.reviews import queue
from monitor.reports.tasks import TaskFilter, list_tasks
from monitor.store import call_search, calls, outlines, reviews, rollups
from monitor.store.browsing import CallRow
from monitor.store.call_search import Filter
from monitor.store.outlines import Outline
from tests.store.conftest import store, store_url  # noqa: F401
from tests.store.records import call
from tests.support.simulated import config_in
from tests.support.site import NOW, add_incident


@pytest.fixture
def config(tmp_path):
    return config_in(tmp_path)


@pytest.fixture
def stored(store):  # noqa: F811
    where = SeriesKey("desk", "m", (("index_version", "v20"),))
    samples = [
        calls.Sample(call(n, at=NOW - DAY + n // 3, content=Content(f"100 times {n}")), where, 1)
        for n in range(20)
    ]
    store.write_now(calls.add_samples, samples)
    store.write_now(add_incident, 'Café "100%" ')
    return store


def pages_of(stored, config, wanted, limit=50, direction="older"):
    while wanted:
        page = stored.read_now(list_calls, config, wanted, limit)
        yield page
        wanted = getattr(page, direction)


def ids_of(pages):
    return [found.id for page in pages for found in page.calls]


def test_each_filter_finds_the_one_call(stored, config, monkeypatch):
    monkeypatch.setattr(call_search, "_MAX_CALLS", 4)
    (one,) = stored.read_now(list_calls, config, Filter(source="shop")).calls
    texts = ("RETURNS", 'café "100', "100%", one.request_id, one.id, one.trace_id)
    for wanted in (
        *(Filter(q=text) for text in texts),
        Filter(model=one.model),
        Filter(label="index_version=v2"),
        Filter(verdict="fail", kind="grounding"),
        Filter(since=one.at),
    ):
        assert ids_of(pages_of(stored, config, wanted)) == [one.id], wanted
    for wanted in (
        Filter(label="index_version=V2"),
        Filter(before=one.at, source="shop"),
        Filter(q=one.id, source="desk"),
        Filter(suite="none"),
    ):
        assert ids_of(pages_of(stored, config, wanted)) == [], wanted


def test_a_search_ignores_order_case_and_typography(store, config):  # noqa: F811
    contents = [
        Content("Is there a WARRANTY?", "On each sofa.", ("Be brief.",), instructions=1),
        Content("I can\u2019t pay", "Per Überweisung, Hauptstraße 1\u20132"),
        Content("Ο ΔΡΟΜΟΣ", "返品は30日以内", ("A sofa\nwarranty",)),  # noqa: RUF001
        Content("Find it", tool_calls=(ToolCall("1", "track", '{"city": "M\\u00fcnchen"}'),)),
        None,
    ]
    made = [call(n, at=NOW + n, content=content) for n, content in enumerate(contents)]
    made.append(call(5, at=NOW + 5, error=Failure(ErrorClass.RATE_LIMIT, "Quota exceeded", 429)))
    where = SeriesKey("shop", "m")
    store.write_now(calls.add_samples, [calls.Sample(one, where, 1) for one in made])
    expected = {
        "sofa warranty": [2, 0],
        "warranty, SOFA?": [2, 0],
        "\u201csofa warranty\u201d": [2],
        "sofa pay": [],
        "brief": [],
        **{typed: [1] for typed in ("can't", "CAN\u00b4T", "überweisung", "u\u0308berweisung")},
        **{typed: [1] for typed in ("uberweisung", "HAUPTSTRASSE 1-2")},
        **{typed: [2] for typed in ("δρόμος", "\uff13\uff10日")},
        "münchen": [3],
        "429 quota": [5],
        **{typed: [] for typed in ("question", "%", "s_fa", "\u200b")},
    }
    for typed, numbers in expected.items():
        found = ids_of(pages_of(store, config, Filter(q=typed)))
        assert found == [made[n].id for n in numbers], typed
    assert store.read_now(list_calls, config, Filter(q="sofa")).matched_elsewhere == [made[2].id]
    assert ids_of(pages_of(store, config, Filter(q="sofa", within="turn"))) == [made[0].id]
    assert ids_of(pages_of(store, config, Filter(q="brief", within="all"))) == [made[0].id]


@pytest.mark.parametrize(
    ("limit", "most"),
    [("_MAX_CALLS", 2), ("_MAX_CALLS", 1000), ("_MAX_TEXTS", 5), ("_MAX_TEXT_BYTES", 100)],
)
def test_paging_counting_and_csv_give_every_call_once_though_times_are_equal(
    stored, config, monkeypatch, limit, most
):
    wanted = Filter(q="times 100", source="desk")
    everything = ids_of(pages_of(stored, config, wanted))
    assert len(everything) == 20
    monkeypatch.setattr(call_search, limit, most)
    first, *_, last = pages = list(pages_of(stored, config, wanted, 4))
    assert ids_of(pages) == everything
    assert {(page.matches, page.uncounted) for page in pages} == {(first.matches, first.uncounted)}

    upwards = list(pages_of(stored, config, last.newer, 4, "newer"))
    assert list(dict.fromkeys(ids_of([*upwards[::-1], last]))) == everything

    count, rest = first.matches, first.uncounted
    while rest:
        more = stored.read_now(more_calls, config, rest)
        count, rest = count + more.matches, more.uncounted
    assert count == 20

    async def sheet():
        return "".join([part async for part in csv_of(stored, config, last.filter)])

    rows = list(csv.DictReader(io.StringIO(asyncio.run(sheet())[1:])))
    assert [row["id"] for row in rows] == everything
    assert {row["label.index_version"] for row in rows} == {"v20"}


def test_the_lists_have_what_is_stored(stored, config):
    retired = SeriesKey("desk", "retired", (("environment", "staging"),))
    stored.write_now(rollups.add, {(int(NOW // HOUR) - 900, retired): Rollup(counts={"calls": 1})})
    found = stored.read_now(choices, config, Filter(), NOW)
    assert (found.services, found.environments) == (["desk", "shop"], ["staging"])
    assert found.models == ["claude-sonnet-4-6", "m", "retired"]
    own = stored.read_now(choices, config, Filter("shop"), NOW)
    assert [value for value, _ in own.labels["index_version"]] == [
        f"index_version=v{n}" for n in "12"
    ]


def test_only_whoever_answered_a_review_can_undo_it(stored):
    item = stored.read_now(reviews.waiting)[0][:2]
    assert stored.write_now(reviews.answer, *item, True, NOW, "one")
    assert not stored.write_now(reviews.undo, *item, "other")
    assert stored.write_now(reviews.undo, *item, "one")
    assert stored.read_now(reviews.of_judge, "grounding", "j").count == 0
    assert stored.write_now(reviews.answer, *item, False, NOW, "other")


def test_tasks_are_paged_though_times_are_equal(store):  # noqa: F811
    def task(n):
        labels = {"environment": "staging"} if n % 3 == 0 else {}
        return Outline(f"{n:032x}", "shop", labels, NOW + n // 4, "step" * (n % 2), 1.0, 2, [])

    def numbers(wanted):
        while wanted:
            page = store.read_now(list_tasks, wanted, 3)
            yield from (int(found.trace_id, 16) for found in page.tasks)
            wanted = page.older

    store.write_now(outlines.add, list(map(task, range(12))))
    assert sorted(numbers(TaskFilter())) == list(range(12))
    assert list(numbers(TaskFilter("shop", "staging", "error"))) == [9, 3]


def test_an_explanation_and_a_review_lead_to_the_failing_call(stored, config):
    found = stored.read_now(explain, config, {}, NOW)
    assert (found.causes[0].kind, found.causes[0].value) == ("index_version", "v2")
    assert [c.id for c in found.calls] == [stored.read_now(queue, config, None).review.call.id]


@given(st.text("ab .", max_size=30), st.lists(st.text("ab .", max_size=6), max_size=4))
def test_marking_never_changes_the_text(text, quotations):
    assert "".join(piece.text for piece in marked(text, quotations, "support")) == text


@pytest.mark.parametrize(
    ("system", "documents", "names"),
    [
        ("Be brief.", ["One", "Two"], ["Instructions", "[1]", "[2]"]),
        (None, ["One"], ["[1]"]),
        ("Be brief.", ['<doc id="7">Seven</doc>', "A tool's result"], ["Instructions", "[7]", ""]),
        (None, ["[1] One\n[2] Two"], [""]),
    ],
)
def test_passages_are_numbered_as_they_are_cited(config, system, documents, names):
    turns = [{"role": "tool", "content": document} for document in documents]
    live = prompt_of([*turns, {"role": "user", "content": "Why?"}], system)
    row = CallRow(1, "", "shop", "", "", "", False, "m", {}, call())
    assert report_of(config, row, [], live).text.names == names
