"""A task is one trace, as its user felt it: when it ended, and how."""

from msgspec import Struct

from monitor.core.call import Call, ErrorClass, Step
from monitor.core.clock import HOUR, MINUTE
from monitor.core.metrics import Labels
from monitor.core.rollup import SeriesKey
from monitor.ingest.aggregate import ENDINGS
from monitor.ingest.records import Role, SpanRecord

# From the arrival of a task's latest span, if its root has not come.
QUIET_S = MINUTE
_MAX_FAILING_S = 2 * MINUTE  # of retries that keep it from falling quiet
_MAX_PAUSE_S = 12 * HOUR

_MAX_STEPS, _FIRST_STEPS = 100, 20  # in an outline, which keeps its start and its end
# Some frameworks record a failure on the agent, and not on the run that ends with it.
_MAX_UNWINDING_S = 0.1
_OK, _CALL, _BAD_REQUEST, _STEP = map(ENDINGS.index, ("", "call", "bad_request", "step"))
_KINDS = {
    Role.TOOL: "tool",
    Role.CONTEXT: "retrieval",
    Role.AGENT: "agent",
    Role.WORKFLOW: "workflow",
}


class Ended(Struct, array_like=True, frozen=True, gc=False):
    """A task as it stands in a rollup."""

    series: SeriesKey
    at: float
    ending: int
    duration_s: float | None
    steps: int
    is_late: bool
    report_labels: Labels = ()


class Task(Struct, array_like=True, gc=False):
    """What is known of it so far. The order in which spans are noted makes no difference."""

    service: str = ""  # of its latest call, or else of another step; empty if it is no task
    labels: Labels = ()
    start: float = float("inf")
    end: float = float("-inf")
    at: float = 0.0  # its end, by our clock
    is_late: bool = False
    heard_at: float = 0.0
    steps: int = 0  # model calls, tool calls and retrievals
    last_step_end: float = float("-inf")
    last_call_end: float = float("-inf")
    last_call_ending: int = _OK
    has_root: bool = False
    is_sampled: bool = False
    counted: Ended | None = None
    has_root_failed: bool = False
    is_mid_turn: bool = False  # its last step was a tool, or a call that asked for one
    failing_since: float = 0.0
    outermost: tuple[float, float, bool] | None = None  # end, minus start, and whether it failed
    failed_agent_end: float = float("-inf")
    outline: list[Step] = []

    def note_call(self, call: Call, record: SpanRecord, labels: Labels, start: float) -> None:
        """`start` is the earliest of its spans', since `record` may have a log event's."""
        end, ending = record.identity.end, ending_of(call)
        if (end, -ending) > (self.last_call_end, -self.last_call_ending):
            if ending and not self.last_call_ending:
                self.failing_since = record.received_at
            self.last_call_end, self.last_call_ending = end, ending
            self.service, self.labels = call.source, labels
        self._note_step(end, call.stop_reason == "tool_use")
        self.is_sampled |= call.content is not None
        duration_s, ids = call.timing.total_s, (call.span_id, record.identity.parent_id)
        self.outline.append(
            Step(call.model, "call", start, duration_s, call.outcome, call.cost_usd, *ids)
        )

    def note_span(self, record: SpanRecord, labels: Labels) -> None:
        """A tool, a retrieval, an agent or a workflow."""
        fields, identity = record.fields, record.identity
        kind, failed = _KINDS[fields.role], identity.failed
        if kind in ("tool", "retrieval"):
            self._note_step(identity.end, True)
        else:
            own = identity.end, -identity.start, failed
            self.outermost = max(own, self.outermost or own)
            if failed and kind == "agent":
                self.failed_agent_end = max(self.failed_agent_end, identity.end)
        if kind != "retrieval" and not self.service:
            self.service, self.labels = record.service, labels
        if failed or kind != "workflow":
            outcome = "error" if failed else "empty" if fields.is_empty else "ok"
            step = fields.name, kind, identity.start, fields.duration_s, outcome, None
            self.outline.append(Step(*step, identity.span_id, identity.parent_id))

    def _note_step(self, end: float, is_mid_turn: bool) -> None:
        self.steps += 1
        if end >= self.last_step_end:
            self.last_step_end, self.is_mid_turn = end, is_mid_turn

    def trim_outline(self) -> None:
        self.outline.sort(key=lambda step: (step.start, -(step.duration_s or 0), step.name))
        del self.outline[_FIRST_STEPS : _FIRST_STEPS - _MAX_STEPS]

    @property
    def ending(self) -> int:
        if self.last_call_ending:
            return self.last_call_ending
        end, _, has_failed = self.outermost or (self.last_step_end, 0, False)
        # A span that failed before the last step was not the outermost, and was made good.
        is_last = end + _MAX_UNWINDING_S >= self.last_step_end
        ended_the_run = self.failed_agent_end >= max(self.last_step_end, end - _MAX_UNWINDING_S)
        has_agent_failed = self.outermost is not None and ended_the_run
        return (
            _STEP if self.has_root_failed or (has_failed and is_last) or has_agent_failed else _OK
        )

    @property
    def is_unfinished(self) -> bool:
        """Its last step calls for another, and no agent has ended since."""
        return self.is_mid_turn and not (self.outermost and self.outermost[0] >= self.last_step_end)

    def deadline(self, may_pause: bool) -> float:
        """When it is taken to have ended, if nothing more arrives."""
        if self.has_root:
            return float("-inf")
        if self.last_call_ending:
            return min(self.heard_at + QUIET_S, self.failing_since + _MAX_FAILING_S)
        return self.heard_at + (_MAX_PAUSE_S if may_pause and not self.ending else QUIET_S)


def ending_of(call: Call) -> int:
    if call.error is None:
        return _OK
    return _BAD_REQUEST if call.error.kind is ErrorClass.BAD_REQUEST else _CALL


class RootHabits:
    """How often each service's tasks end with a root span, which says whether to wait for one."""

    _UNKNOWN, _STEP = 0.5, 0.05

    def __init__(self, shares: dict[str, float]) -> None:
        self._shares = shares

    def note(self, service: str, has_root: bool) -> None:
        share = self._shares.get(service, self._UNKNOWN)
        self._shares[service] = share + self._STEP * (has_root - share)

    def may_pause(self, service: str, is_unfinished: bool) -> bool:
        # A task that pauses is noted once without its root, and once with it.
        share = self._shares.get(service, self._UNKNOWN)
        return share > (self._UNKNOWN / 2 if is_unfinished else self._UNKNOWN)
