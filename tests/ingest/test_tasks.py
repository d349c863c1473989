"""A trace is one task, with the outcome that its user saw."""

import json
from collections import Counter

import pytest

from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.rollup import Rollup
from monitor.core.sketch import quantile
from monitor.ingest.cardinality import MAX_NAMES
from monitor.ingest.counting import MAX_FAILED_OUTLINES
from monitor.reports.call_list import list_calls
from monitor.reports.calls import call_report
from monitor.reports.tasks import TaskFilter, list_tasks
from monitor.store import retention, rollups
from monitor.store.call_search import Filter
from tests.ingest.pipeline import OFFICIAL, Pipeline, chat, event, span, text

FAILED = chat(None, None) | {"error.type": "overloaded_error"}
INVALID = chat(None, None) | {"error.type": "400"}
AGENT = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "billing"}
FEEDBACK = "gen_ai.evaluation.result"


def tool(name="lookup"):
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name}


def retrieval(documents):
    found = json.dumps([{"content": document} for document in documents])
    return {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": found}


@pytest.fixture
def pipeline():
    with Pipeline() as pipeline:
        pipeline.wait(MINUTE)
        pipeline.now -= 1000 + MINUTE - 10  # so that spans arrive as they end
        yield pipeline


def outcomes(pipeline):
    return dict(pipeline.by("task_outcomes", "outcome"))


def rollup_of(pipeline):
    whole = Rollup()
    for *_, part in pipeline.store.read_now(rollups.between, "support-bot", 0, pipeline.now + DAY):
        whole.absorb(part)
    return whole


def endings(pipeline):
    counts = +Counter(rollup_of(pipeline).counts)
    return {name: count for name, count in counts.items() if name.startswith("tasks")}


@pytest.mark.parametrize(
    ("last", "agent_error", "root_error", "ending"),
    [
        (chat("b"), None, None, None),
        (FAILED, None, None, "call"),
        (FAILED, "Boom", "Boom", "call"),
        (INVALID, "Boom", "Boom", "bad_request"),
        (chat("b"), "Boom", None, "step"),
        (chat("b"), None, "Boom", "step"),
    ],
)
@pytest.mark.parametrize("apart", [False, True])
def test_how_a_task_ends(pipeline, last, agent_error, root_error, ending, apart):
    root = span("app", {}, 0, 9, error=root_error)
    agent = span(OFFICIAL, AGENT, 0, 8, parent=root, error=agent_error)
    records = [
        span(OFFICIAL, FAILED, 0, 1, parent=agent, error=""),
        span(OFFICIAL, tool(), 2, 3, parent=agent, error="Boom"),
        span(OFFICIAL, last, 4, 5, parent=agent),
        agent,
        root,
    ]
    for part in [*([[record] for record in records] if apart else []), records, records]:
        pipeline.run(*part)
    assert endings(pipeline) == {"tasks": 1} | ({f"tasks:{ending}": 1} if ending else {})
    assert outcomes(pipeline) == {"error" if ending else "ok": 1}
    assert pipeline.total("excused_tasks") == (ending == "bad_request")
    assert pipeline.by("tool_calls", "outcome", tool="lookup") == {"error": 1}
    assert quantile(rollup_of(pipeline).sketches["task_steps"], 1) == pytest.approx(3, rel=0.01)


def test_a_trace_with_nothing_about_a_model_is_no_task_and_no_service(pipeline):
    pipeline.run(span("app", {}, error="Boom"))
    pipeline.wait(HOUR)
    assert not any(pipeline.totals().values())


def test_a_rootless_failure_counts_within_a_minute_unless_a_retry_makes_it_good(pipeline):
    root = span("app", {})
    pipeline.run(*(span(OFFICIAL, FAILED, parent=root, trace=n, error="") for n in (1, 2)))
    pipeline.wait(45)
    assert outcomes(pipeline) == {}
    pipeline.send(span(OFFICIAL, chat(), 50, 55, parent=root, trace=2))
    pipeline.wait(5)
    assert outcomes(pipeline) == {"error": 1}
    pipeline.wait(10)
    pipeline.wait(MINUTE)
    assert outcomes(pipeline) == {"error": 1, "ok": 1}


def test_retries_that_never_stop_do_not_hide_an_outage(pipeline):
    root = span("app", {})
    for at in range(0, 140, 20):
        pipeline.run(span(OFFICIAL, FAILED, at, at + 1, parent=root, error=""))
        pipeline.wait(10)
    assert outcomes(pipeline) == {"error": 1}


def test_a_task_may_pause_for_hours(pipeline):
    root = span("app", {}, 0, 5 * HOUR, error="Boom")
    pipeline.run(span(OFFICIAL, chat("a", finish="tool_use"), parent=root))
    for _ in range(5):
        pipeline.wait(HOUR)
    assert outcomes(pipeline) == {}
    pipeline.run(span(OFFICIAL, tool(), 5 * HOUR - 2, 5 * HOUR - 1, parent=root), root)
    assert (outcomes(pipeline), endings(pipeline)) == ({"error": 1}, {"tasks": 1, "tasks:step": 1})


def test_a_service_that_exports_no_roots_has_its_successes_counted_promptly(pipeline):
    root = span("app", {})
    asking = [
        span(OFFICIAL, chat(str(n), finish="tool_use"), parent=root, trace=n) for n in range(1, 31)
    ]
    pipeline.run(*asking)
    for _ in range(2):
        pipeline.wait(MINUTE)
    assert outcomes(pipeline) == {"ok": 30}


def test_a_task_that_was_taken_for_a_success_may_yet_fail(pipeline):
    root = span("app", {}, 0, 600, error="Boom")
    pipeline.run(span(OFFICIAL, chat(), parent=root))
    pipeline.wait(590)
    assert outcomes(pipeline) == {"ok": 1}
    pipeline.run(root)
    assert endings(pipeline) == {"tasks": 1, "tasks:step": 1}
    pipeline.run(span(OFFICIAL, chat("b"), 600, 602, trace=2))
    assert outcomes(pipeline) == {"ok": 1, "error": 1}


def test_a_call_belongs_to_the_innermost_agent_around_it(pipeline):
    outer = span(OFFICIAL, AGENT | {"gen_ai.agent.name": "triage"}, 0, 9)
    inner = span(OFFICIAL, AGENT, 3, 8, parent=outer)
    unexported = span("app", {}, parent=inner)
    places = {"a": (1, outer), "b": (4, inner), "c": (6, unexported), "d": (4, outer)}
    calls = [span(OFFICIAL, chat(n), at, at + 1, parent=p) for n, (at, p) in places.items()]
    pipeline.run(outer, inner, *calls)
    assert pipeline.by("calls", "agent") == {"triage": 2, "billing": 2}


def test_retrievals_tools_and_their_names_are_counted_and_bounded(pipeline):
    root, most = span("app", {}, 0, 9), MAX_NAMES["tool"]
    steps = [retrieval(["a"]), retrieval([]), *(tool(f"tool-{n}") for n in range(most + 5))]
    pipeline.run(root, *(span(OFFICIAL, step, 1, 3, parent=root) for step in steps))
    assert pipeline.by("retrievals", "outcome") == {"found": 1, "empty": 1}
    by_tool = pipeline.by("tool_calls", "tool")
    assert (len(by_tool), by_tool["other"], pipeline.total("tool_time")) == (
        most + 1,
        5,
        2 * most + 10,
    )


def test_a_sampled_call_shows_its_task_its_feedback_and_its_session(pipeline):
    session = "jane.doe@example.com"
    root = span("app", {"session.id": session}, 0, 9)
    asking = span(OFFICIAL, chat("a") | text(), 1, 2, parent=root)
    [call] = pipeline.run(root, asking, span(OFFICIAL, tool(f"mail {session}"), 3, 4, parent=root))
    given = {"gen_ai.evaluation.name": "thumbs", "gen_ai.evaluation.score.value": 0.0}
    given |= {"gen_ai.evaluation.score.label": "thumbs_down", "gen_ai.response.id": "a"}
    thumbs_down = event(span("app", {}, trace=2), FEEDBACK, given, at=20)
    pipeline.run(thumbs_down, thumbs_down)
    assert pipeline.by("feedback", "outcome", name="thumbs") == {"bad": 1}

    def report():
        return pipeline.store.read_now(call_report, pipeline._config, call.id)

    assert [(given.name, given.is_bad) for given in report().feedback] == [("thumbs", True)]
    assert [(step.kind, step.name, step.cost_usd) for step in report().task.steps] == [
        ("call", call.model, call.cost_usd),
        ("tool", "mail [EMAIL_1]", None),
    ]
    found = pipeline.store.read_now(list_calls, pipeline._config, Filter(q=session))
    assert [each.id for each in found.calls] == [call.id]
    assert "jane" not in pipeline.every_table()

    keep = pipeline._config.settings.retention
    pipeline.store.write_now(retention.prune, keep, pipeline.now + keep.text + HOUR)
    assert (report().text, report().task) == (None, None)


def test_only_some_failed_tasks_keep_an_outline():
    with Pipeline(sample_rate=0) as pipeline:
        for n in range(1, 41):
            root = span("app", {}, 0, 9, trace=n, error="Boom" if n % 2 else None)
            pipeline.send(root, span(OFFICIAL, tool(), 1, 2, parent=root, trace=n, error="Boom"))
        pipeline.wait()
        kept = pipeline.store.read_now(list_tasks, TaskFilter("support-bot")).tasks
        assert outcomes(pipeline) == {"ok": 20, "error": 20}
    assert [(task.ending, task.steps[0].name) for task in kept] == [
        ("step", "lookup")
    ] * MAX_FAILED_OUTLINES
