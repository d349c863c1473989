"""A waterfall nests its steps as their spans were nested."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.core.call import Step
from monitor.reports.tasks import TaskFilter, list_tasks, nested, task_report
from tests.ingest.stacks import pipeline_after, records_of, send


@pytest.mark.parametrize("stack", ["agents-oi", "adk-oi", "llamaindex-oi"])
def test_a_real_frameworks_steps_are_under_their_nearest_ancestors(stack):
    spans = [record.message for _, record in records_of(stack) if not record.is_log]
    parents = {span.span_id: span.parent_span_id for span in spans}
    with pipeline_after(stack) as pipeline:
        send(pipeline, records_of(stack))
        pipeline.wait()
        tasks = pipeline.store.read_now(list_tasks, TaskFilter()).tasks
        reports = [
            pipeline.store.read_now(task_report, pipeline._config, bytes.fromhex(task.trace_id))
            for task in tasks
        ]
    assert max(step.depth for report in reports for step in report.steps) >= 1
    assert all(s.call_id for report in reports for s in report.steps if s.kind == "call")
    for task in tasks:
        shown, path = {step.span_id for step in task.steps if step.kind != "call"}, [b""]
        for step, depth in nested(task.steps):
            ancestor = parents[step.span_id]
            while ancestor and ancestor not in shown:
                ancestor = parents.get(ancestor, b"")
            assert path[depth] == ancestor, step
            path[depth + 1 :] = [step.span_id]


def test_steps_that_ran_side_by_side_are_not_nested_by_their_times():
    steps = [
        Step("lead", "agent", 0, 10, "ok", None, b"lead"),
        Step("left", "agent", 1, 8, "ok", None, b"left", b"hidden"),
        Step("right", "agent", 2, 6, "ok", None, b"right", b"hidden"),
        Step("slow", "tool", 3, 4, "ok", None, b"slow", b"right"),
        Step("quick", "tool", 4, 1, "ok", None, b"quick", b"right"),
        Step("of either", "call", 5, 1, "ok", None, b"call", b"unknown"),
    ]
    assert [(step.name, depth) for step, depth in nested(steps)] == [
        *(("lead", 0), ("left", 1), ("right", 1), ("slow", 2), ("quick", 2), ("of either", 1))
    ]


IDS = st.sampled_from([b"", b"a", b"b", b"c"])
KINDS = st.sampled_from(["call", "tool", "agent"])
TIMES = st.integers(0, 4)


@given(
    st.lists(st.builds(Step, st.just(""), KINDS, TIMES, TIMES, st.just("ok"), st.none(), IDS, IDS))
)
def test_every_step_is_shown_once_whatever_its_ids(steps):
    assert sorted(repr(step) for step, _ in nested(steps)) == sorted(map(repr, steps))
