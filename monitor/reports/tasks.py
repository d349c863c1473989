"""A task's steps, each under the step that ran it; and the list of tasks."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from monitor.core.call import Step
from monitor.core.verdict import Outcome
from monitor.load import Config
from monitor.reports.calls import trace_url
from monitor.store import browsing, outlines
from monitor.store.browsing import END_OF_TIME
from monitor.store.call_search import Moment, trace_id_in
from monitor.store.outlines import Outline

PAGE_SIZE = 50
_MAX_CALLS = 1000  # of one trace, among which its steps' calls are looked for
_CLOCK_SLACK_S = 0.001
_COUNTED = ("call", "tool", "retrieval")


class StepReport(Struct, frozen=True):
    name: str
    kind: str
    depth: int
    start_s: float  # since the first step began
    duration_s: float | None
    outcome: str
    cost_usd: float | None
    call_id: str  # if it is a model call that was stored
    failed_verdicts: list[str]  # their kinds


class TaskReport(Struct, frozen=True):
    trace_id: str
    trace_url: str
    service: str
    labels: dict[str, str]
    at: float
    ending: str
    duration_s: float | None
    step_count: int
    left_out: int  # from the middle of a long task
    cost_usd: float | None  # of the steps that are shown
    length_s: float  # from the first step's start to the last one's end
    steps: list[StepReport]


class TaskFilter(Struct, frozen=True, omit_defaults=True):
    source: str = ""
    environment: str = ""
    outcome: Literal["", "ok", "error"] = ""
    before: Moment = END_OF_TIME
    before_trace: str = ""  # tasks at exactly `before` go on from this one


class TaskList(Struct, frozen=True):
    filter: TaskFilter
    tasks: list[Outline]  # the latest first
    older: TaskFilter | None


def list_tasks(connection: Connection, wanted: TaskFilter, limit: int = PAGE_SIZE) -> TaskList:
    have_failed = [wanted.outcome == "error"] if wanted.outcome else [True, False]
    start = wanted.before, trace_id_in(wanted.before_trace)
    found = outlines.latest(
        connection, wanted.source, wanted.environment, have_failed, *start, limit + 1
    )
    if len(found) <= limit:
        return TaskList(wanted, found, None)
    last = found[limit - 1]
    older = replace(wanted, before=last.at, before_trace=last.trace_id)
    return TaskList(wanted, found[:limit], older)


def task_report(connection: Connection, config: Config, trace_id: bytes) -> TaskReport | None:
    if (task := outlines.of_trace(connection, trace_id)) is None:
        return None
    stored = browsing.of_trace(connection, trace_id, _MAX_CALLS)
    # Calls that are known only from log events can share a span.
    by_span = {("call", row.call.span_id, row.call.timing.total_s): row for row in stored}
    verdicts = browsing.verdicts_of(connection, stored)
    began = min(step.start for step in task.steps)
    steps = []
    for step, depth in nested(task.steps):
        row = by_span.get((step.kind, step.span_id, step.duration_s))
        failed = [v.kind for v in verdicts[row.seq] if v.outcome == Outcome.FAIL] if row else []
        timed = step.name, step.kind, depth, step.start - began, step.duration_s
        steps.append(StepReport(*timed, step.outcome, step.cost_usd, row.id if row else "", failed))
    costs = [step.cost_usd for step in steps if step.cost_usd is not None]
    return TaskReport(
        trace_id=task.trace_id,
        trace_url=trace_url(config, trace_id),
        service=task.service,
        labels=task.labels,
        at=task.at,
        ending=task.ending,
        duration_s=task.duration_s,
        step_count=task.step_count,
        left_out=max(task.step_count - sum(step.kind in _COUNTED for step in steps), 0),
        cost_usd=sum(costs) if costs else None,
        length_s=max(map(_end, task.steps)) - began,
        steps=steps,
    )


def nested(steps: Sequence[Step]) -> list[tuple[Step, int]]:
    """Each step once, with its depth, after the step that ran it."""
    in_order = sorted(steps, key=lambda step: (step.start, -_end(step), step.kind in _COUNTED))
    children: dict[int | None, list[int]] = {None: []}
    parents: dict[bytes, int] = {}
    for number, step in enumerate(in_order):
        parent = parents.get(step.parent_id)
        # Frameworks put spans between steps, and those are not kept. Then times must tell.
        while step.parent_id not in parents:
            around = [n for n in children[parent] if _may_hold(in_order[n], step)]
            if len(around) != 1:
                break
            (parent,) = around
        children[parent].append(number)
        children[number] = []
        if step.span_id and step.kind != "call":
            parents[step.span_id] = number

    def below(parent: int | None, depth: int) -> Iterator[tuple[Step, int]]:
        for number in children[parent]:
            yield in_order[number], depth
            yield from below(number, depth + 1)

    return list(below(None, 0))


def _may_hold(outer: Step, inner: Step) -> bool:
    """Two tools, or two retrievals, that overlap ran side by side."""
    are_siblings = bool(inner.parent_id) and inner.parent_id == outer.parent_id
    is_peer = outer.kind == "call" or (outer.kind == inner.kind and outer.kind in _COUNTED)
    return not (are_siblings or is_peer) and _end(inner) <= _end(outer) + _CLOCK_SLACK_S


def _end(step: Step) -> float:
    return step.start + (step.duration_s or 0)
