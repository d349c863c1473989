"""From due span records, and the states of their traces, to counted calls, tools and tasks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from monitor.config.settings import Traffic
from monitor.core.clock import MINUTE
from monitor.core.pricing import Pricer
from monitor.core.trace_ids import key_of
from monitor.export import catalogue as metrics
from monitor.ingest import attempts
from monitor.ingest.aggregate import ENDINGS
from monitor.ingest.assembly import alone, combine, live_call
from monitor.ingest.clock_skew import LATE_S, ClockSkew
from monitor.ingest.correlate import Counted, Trace, TraceState, is_in_background, merge
from monitor.ingest.records import Role, SpanRecord
from monitor.ingest.report_labels import split
from monitor.ingest.tasks import QUIET_S, Ended, RootHabits, Task, ending_of
from monitor.ingest.writer import Writer
from monitor.store.outlines import Outline

MAX_FAILED_OUTLINES = 10  # of one service, in each window
OUTLINE_WINDOW_S = 10 * MINUTE
_MAX_OLD_CALLS = 1000  # of one trace, beyond those that `remember` covers
_MAX_SEEN = 20_000
_STEPS = frozenset({Role.TOOL, Role.CONTEXT, Role.AGENT, Role.WORKFLOW})
_COUNTED_BY_THEMSELVES = frozenset({Role.TOOL, Role.CONTEXT, Role.FEEDBACK, Role.UNKNOWN})
_NOT_OF_THE_TASK = frozenset({Role.FEEDBACK, Role.FETCH, Role.MESSAGE, Role.REPLY})
_CALL, _FEEDBACK, _WORKFLOW = Role.CALL, Role.FEEDBACK, Role.WORKFLOW


def is_lone_call(record: SpanRecord) -> bool:
    """It can take the fast lane, if nothing else is known of its trace or linked to it."""
    fields = record.fields
    may_be_retried = fields.prompt_key is not None and fields.error
    is_ready = (record.identity.tokens or not is_in_background(record)) and not may_be_retried
    return record.is_root and fields.role is _CALL and bool(is_ready)


@dataclass
class Counting:
    """One transaction's."""

    writer: Writer
    pricer: Pricer
    traffic: Traffic
    skew: ClockSkew
    habits: RootHabits
    failed_outlines: Counter[str]
    now: float
    may_time_out: bool  # false just after a start, while exporters have yet to resend
    due_at: dict[int, float] = field(default_factory=dict)

    def count_lone_call(self, record: SpanRecord) -> TraceState:
        """The fast lane: what `count` does with such a trace, without looking for other spans."""
        live = live_call(alone(record), self.pricer, self.skew)
        call, record, identity = live.call, live.record, record.identity
        state = TraceState([Counted(self.now, [identity])], [], {}, task := Task())
        self.writer.add_call(live, state.costs)
        ending, duration_s = ending_of(call), identity.end - identity.start
        series = self.writer.series_of(record.service, record.labels)
        own = split(record.labels)[1]
        ended = Ended(series, call.at, ending, max(duration_s, 0) or None, 1, live.is_late, own)
        self.writer.add_task(ended)
        if ending or call.content is not None:  # further spans would give it an outline
            task.note_call(call, record, record.labels, identity.start)
        task.service, task.labels, task.counted = record.service, record.labels, ended
        task.start, task.at, task.is_late = identity.start, call.at, live.is_late
        task.end = task.last_step_end = task.last_call_end = identity.end
        task.steps, task.last_call_ending, task.has_root = 1, ending, True
        state.trace_id = record.trace_id
        return state

    def count(self, traces: Sequence[Trace]) -> None:
        """One trace, or several that are linked."""
        by_key = {trace.key: trace for trace in traces}
        merged = merge(traces, self.now, self.traffic.settle)
        if merged.duplicates:
            self.writer.updates.add(metrics.TRAFFIC_DROPPED, merged.duplicates, reason="duplicate")
        # A call with an application's span shows whose the gateway's other attempts are.
        merged.calls.sort(key=lambda members: all(m.fields.is_gateway for m in members))
        records = [(combine(members, by_key), members) for members in merged.calls]
        # A task's cost stands with its first chat.
        records.sort(key=lambda pair: _chats_first(pair[0]))
        for record, members in records:
            state = by_key[record.keys[0]].state
            live = live_call(record, self.pricer, self.skew)
            self.writer.add_call(live, state.costs)
            if not state.caller:  # else the task is the application's trace
                start = min([member.identity.start for member in members])
                state.task.note_call(live.call, record, record.labels, start)
                self._note_times(state, [record])
            if (key := record.fields.prompt_key) is not None:
                start, end = record.identity.start, record.identity.end
                state.attempt = attempts.Attempt(key, start, end, live.call.error is not None)
        if len(traces) > 1:
            attempts.join([(t.state.attempt, t.state.task) for t in traces if t.state.attempt])
        for trace in traces:
            self._count_other_spans(trace)
            self._end_task(trace)
            self._trim(trace)

    def _count_other_spans(self, trace: Trace) -> None:
        state, task, context = trace.state, trace.state.task, trace.context
        seen, new = set(state.seen), []
        for record in trace.due:
            role = record.fields.role
            if role is _CALL and not record.is_root:
                continue
            if (
                span_id := _feedback_id(record) if role is _FEEDBACK else record.identity.span_id
            ) in seen:
                continue
            if role is not Role.MESSAGE:
                seen.add(span_id)
                state.seen.append(span_id)
            if role not in _NOT_OF_THE_TASK:
                new.append(record)
            if record.is_root:
                task.has_root = True
                if role is not _CALL:
                    task.has_root_failed |= record.identity.failed
            labels = record.labels
            if role in _COUNTED_BY_THEMSELVES:
                parent = context.parent_of(record)
                if parent and (parent.fields.role, parent.fields.name) == (
                    role,
                    record.fields.name,
                ):
                    continue  # a second instrumentor's span of the same step
                labels = context.labels_of(record)
                at = self.skew.time_of(record.service, record.received_at, record.identity.end)
                self.writer.add_other(record, labels, at)
            elif role in _STEPS and not task.service:
                labels = context.labels_of(record)
            if role in _STEPS:
                task.note_span(record, labels)
        if new:
            self._note_times(state, new)

    def _note_times(self, state: TraceState, records: list[SpanRecord]) -> None:
        task = state.task
        for record in records:
            identity = record.identity
            if identity.start < task.start:
                task.start = identity.start
            if record.received_at > task.heard_at:
                task.heard_at = record.received_at
            if identity.end >= task.end:
                task.end, state.trace_id = identity.end, record.trace_id
                task.at = self.skew.time_of(record.service, record.received_at, identity.end)
                task.is_late = record.received_at - task.at > LATE_S

    def _end_task(self, trace: Trace) -> None:
        state, task = trace.state, trace.state.task
        if trace.hold_until:
            self.due_at[trace.key] = trace.hold_until
        if not task.service or state.held or state.caller:
            return
        if state.attempt and state.attempt.was_followed:
            return
        series = self.writer.series_of(task.service, labels := task.labels)
        if not task.counted and (until := self._wait_until(trace, series.service)):
            self.due_at[trace.key] = until
            return
        if (root := trace.context.root) and root.has_own_labels and root.service == task.service:
            labels = tuple(sorted((dict(root.labels) | dict(task.labels)).items()))
            series = self.writer.series_of(task.service, labels)

        before = task.counted
        ending = (before and before.ending) or task.ending  # a failure has been reported already
        duration_s = max(task.end - task.start, 0) or None
        own = split(labels)[1]
        task.counted = Ended(series, task.at, ending, duration_s, task.steps, task.is_late, own)
        if root and not state.was_rooted:
            state.was_rooted = True
            self.habits.note(series.service, has_root=True)
        if task.counted == before:
            return
        if before:
            self.writer.add_task(before, weight=-1)
        self.writer.add_task(task.counted)
        self._keep_outline(state, task.counted)

    def _wait_until(self, trace: Trace, service: str) -> float | None:
        """None if the task has ended."""
        state, task = trace.state, trace.state.task
        if state.attempt and state.attempt.failed:
            quiet_at = task.heard_at + QUIET_S + self.traffic.settle
            if self.now < quiet_at or not self.may_time_out:
                return max(quiet_at, self.now + 1)
        if task.has_root:
            return self.now + self.traffic.settle + 1 if trace.ahead else None
        may_pause = self.habits.may_pause(service, task.is_unfinished)
        quiet_at = task.deadline(may_pause=False)
        if self.now < quiet_at or not self.may_time_out or (trace.ahead and not task.ending):
            return max(quiet_at, self.now + 1)
        if any(r.fields.role is _CALL and not r.identity.failed for r in trace.ahead):
            return self.now + 1
        if not (state.was_quiet or task.ending):
            state.was_quiet = True
            self.habits.note(service, has_root=False)
        if self.now < (deadline := task.deadline(may_pause)):
            # It looks again now and then, in case the service has stopped exporting roots.
            return min(deadline, self.now + max(QUIET_S, (self.now - task.heard_at) / 2))
        return None

    def _keep_outline(self, state: TraceState, ended: Ended) -> None:
        task, service = state.task, ended.series.service
        # A lone call's outline would say nothing that the call does not.
        if len(task.outline) < (1 if ended.ending and state.was_rooted else 2):
            return
        if not task.is_sampled:
            if not ended.ending or self.failed_outlines[service] >= MAX_FAILED_OUTLINES:
                return
            self.failed_outlines[service] += 1
        task.trim_outline()
        about = state.trace_id.hex(), service, dict(ended.series.labels), ended.at
        result = ENDINGS[ended.ending], ended.duration_s, ended.steps
        self.writer.outlines.append(Outline(*about, *result, list(task.outline)))

    def _trim(self, trace: Trace) -> None:
        """Bounds the state. Text stays only while a call may still need it."""
        state, task = trace.state, trace.state.task
        counted = [identity for call in state.counted for identity in call.identities]
        state.context = trace.context.still_wanted(counted)
        if task.counted and task.has_root and not (task.is_sampled or task.counted.ending):
            task.outline = []
        elif len(task.outline) > 1:
            task.trim_outline()
        del state.seen[:-_MAX_SEEN]
        if len(state.counted) > _MAX_OLD_CALLS:
            since = state.counted[-_MAX_OLD_CALLS].at - self.traffic.remember
            state.counted = [call for call in state.counted if call.at >= since]

        if with_text := [record for record in state.context if record.content]:
            latest = max(task.heard_at, *[record.received_at for record in with_text])
            expires_at = latest + self.traffic.remember + self.traffic.settle
            if self.now < expires_at or trace.ahead or not self.may_time_out:
                due_at = max(expires_at, self.now + QUIET_S)
                self.due_at[trace.key] = min(due_at, self.due_at.get(trace.key, due_at))
            else:
                state.has_lost_context |= any(r.is_source for r in with_text)
                state.context = [replace(record, content=None) for record in state.context]


def _chats_first(record: SpanRecord) -> tuple[bool, float, bytes]:
    return bool(record.fields.operation), record.identity.end, record.identity.span_id


def _feedback_id(record: SpanRecord) -> bytes:
    """Several may share a span."""
    fields, identity = record.fields, record.identity
    own = f"{identity.span_id.hex()} {identity.end} {fields.name} {fields.score} {fields.is_bad}"
    return key_of(own.encode()).to_bytes(8, signed=True)
