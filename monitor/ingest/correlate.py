"""Which of a trace's records, with the state that earlier ones left, are calls not yet counted."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct, field

from monitor.core.clock import HOUR, MINUTE
from monitor.core.rollup import SeriesKey
from monitor.ingest.attempts import Attempt
from monitor.ingest.context import TraceContext
from monitor.ingest.dedup import repeats_usage, same_calls
from monitor.ingest.records import Role, SpanIdentity, SpanRecord
from monitor.ingest.tasks import QUIET_S, Task

_MAX_WRAPPED = 100
_ROUNDING_S = 0.002  # JavaScript rounds a span's start to the millisecond
_MAX_BACKGROUND_S = HOUR
_SETTLES_FOR_TOTALS = 3
_in_time = attrgetter("start", "span_id")
_CALL, _AGENT, _FETCH, _FEEDBACK = Role.CALL, Role.AGENT, Role.FETCH, Role.FEEDBACK


class Counted(Struct, array_like=True, gc=False):
    at: float
    identities: list[SpanIdentity]
    is_total: bool = False  # an agent's usage, counted for want of its calls


class TaskCost(Struct, array_like=True, gc=False):
    """A trace's cost so far, and the rollup in which it stands."""

    hour: int
    series: SeriesKey
    cost_usd: float


class Caller(Struct, array_like=True, gc=False):
    """The application behind a gateway's trace."""

    service: str
    labels: tuple[tuple[str, str], ...]


class TraceState(Struct, array_like=True, gc=False):
    """It is stored by position, so a new field goes last."""

    counted: list[Counted] = []
    context: list[SpanRecord] = []
    costs: dict[int, TaskCost] = {}  # by trace key
    task: Task = field(default_factory=Task)
    seen: list[bytes] = []  # the ids of its other spans, so that a resent one is dropped
    held: list[SpanRecord] = []  # calls that wait for longer than `settle`
    caller: Caller | None = None
    has_lost_context: bool = False
    was_quiet: bool = False  # it has been noted in its service's habits, without a root
    was_rooted: bool = False  # and with one
    trace_id: bytes = b""
    attempt: Attempt | None = None


@dataclass(slots=True)
class Trace:
    key: int
    due: list[SpanRecord]
    ahead: Sequence[SpanRecord]  # in the inbox, and not yet due
    state: TraceState
    context: TraceContext
    spans: list[SpanRecord]  # those that may be calls
    hold_until: float | None = None

    @classmethod
    def of(
        cls, key: int, due: list[SpanRecord], ahead: Sequence[SpanRecord], state: TraceState
    ) -> "Trace":
        spans, others = [], list(state.context)
        for record in (*state.held, *due, *ahead):
            role = record.fields.role
            if role is _CALL or (role is _AGENT and record.identity.tokens is not None):
                spans.append(record)
            elif role is not _FEEDBACK:
                others.append(record)
        if len(spans) > 1 or (spans and state.counted):
            spans, wrappers = _split_wrappers(spans, state)
            for wrapper in wrappers:
                wrapper.content = None
            others += wrappers
        return cls(key, due, ahead, state, TraceContext(others), spans)


class Merged(NamedTuple):
    calls: list[list[SpanRecord]]  # each new call's spans, best first
    duplicates: int


def merge(traces: Sequence[Trace], now: float, settle_s: float) -> Merged:
    """Finds each new call that has a due record, with what has arrived since, and notes it.

    There are several traces where one call may have spans in more than one.
    """
    spans = sorted([span for trace in traces for span in trace.spans], key=_best_first)
    is_due = {id(record) for trace in traces for record in (*trace.state.held, *trace.due)}
    for trace in traces:
        trace.state.held = []
    if not spans:
        return Merged([], 0)

    by_key = {trace.key: trace for trace in traces}
    identities = [span.identity for span in spans]
    earlier = []
    counted_at: dict[int, Counted] = {}
    for counted in _near([c for trace in traces for c in trace.state.counted], identities):
        earlier.append(range(len(identities), len(identities) + len(counted.identities)))
        counted_at |= dict.fromkeys(earlier[-1], counted)
        identities += counted.identities
    totals = [counted for counted in counted_at.values() if counted.is_total]

    calls, duplicates = [], 0
    trace_of = {span.identity.span_id: span.keys[0] for span in spans} if len(traces) > 1 else None
    for group in same_calls(identities, earlier, trace_of):
        members = [spans[index] for index in sorted(group) if index < len(spans)]
        if not (ready := [member for member in members if id(member) in is_due]):
            continue
        before = next((counted_at[n] for n in group if n in counted_at), None) if earlier else None
        if before:
            # One that had arrived by then was part of the count.
            duplicates += sum(member.received_at > before.at for member in ready)
            before.identities = [*dict.fromkeys([*before.identities, *(m.identity for m in ready)])]
            _note_caller(ready, before, by_key)
        elif totals and any(_is_within(members[0].identity, c.identities[0]) for c in totals):
            duplicates += len(ready)
        elif (until := _hold_until(members, by_key, settle_s)) > now:
            for member in {member.identity: member for member in ready[::-1]}.values():
                trace = by_key[member.keys[0]]
                trace.state.held.append(member)
                trace.hold_until = min(until, trace.hold_until or until)
        else:
            own = [*dict.fromkeys([member.identity for member in members])]
            counted = Counted(now, own, members[0].fields.role is _AGENT)
            for key in {member.keys[0] for member in members}:
                by_key[key].state.counted.append(counted)
            calls.append(members)
    return Merged(calls, duplicates)


def _note_caller(late: list[SpanRecord], call: Counted, traces: dict[int, Trace]) -> None:
    """A gateway's span of a call that was counted already still shows whose its trace is."""
    for record in late:
        if record.fields.is_gateway and not (state := traces[record.keys[0]].state).task.counted:
            for other in (trace.state for trace in traces.values() if trace.state is not state):
                if other.task.service and not other.caller and call in other.counted:
                    state.caller = Caller(other.task.service, other.task.labels)


def is_in_background(record: SpanRecord) -> bool:
    """A response that was only started. Its usage comes with a later fetch."""
    fields = record.fields
    if record.identity.tokens or fields.error or not fields.response_id:
        return False
    is_unsaid = not (fields.stop_reason or fields.streamed) and fields.response_id[:5] == "resp_"
    return is_unsaid or fields.stop_reason in ("queued", "in_progress")


def _hold_until(members: list[SpanRecord], traces: dict[int, Trace], settle_s: float) -> float:
    """Some calls cannot be told after `settle`. A fetch that ends the wait joins the members."""
    best = members[0]
    if best.fields.role is _AGENT and all(member.fields.role is _AGENT for member in members):
        # Its calls may be on their way from another process.
        return min(member.received_at for member in members) + (1 + _SETTLES_FOR_TOTALS) * settle_s
    if best.identity.tokens:
        return 0
    if is_in_background(best):
        for trace in traces.values():
            for fetch in (*trace.due, *trace.ahead):
                is_result = fetch.fields.role is _FETCH and fetch.identity.tokens
                if is_result and fetch.fields.response_id == best.fields.response_id:
                    members.insert(0, fetch)
                    return 0
        return best.received_at + _MAX_BACKGROUND_S
    if best.identity.failed and all(member.fields.is_gateway for member in members):
        # Whose attempt it was shows only once the gateway has answered.
        trace = traces[best.keys[0]]
        if not (best.is_root or trace.context.root or trace.state.caller):
            return best.received_at + QUIET_S
    return 0


def _best_first(record: SpanRecord) -> tuple[object, ...]:
    identity, fields = record.identity, record.fields
    is_doubtful = fields.is_usage_partial or fields.is_usage_inconsistent
    quality = identity.tokens is None, is_doubtful, -record.trust, -identity.start
    return *quality, identity.span_id, record.rate, record.received_at


def _is_within(inner: SpanIdentity, outer: SpanIdentity) -> bool:
    return outer.start - _ROUNDING_S <= inner.start < outer.end


def _near(counted: list[Counted], identities: list[SpanIdentity]) -> list[Counted]:
    """A long trace remembers thousands of calls, and few of them can matter here."""
    if not counted:
        return []
    start = min(identity.start for identity in identities) - MINUTE
    end = max(identity.end for identity in identities) + MINUTE
    return [c for c in counted if any(i.end >= start and i.start <= end for i in c.identities)]


def _split_wrappers(
    spans: list[SpanRecord], state: TraceState
) -> tuple[list[SpanRecord], list[SpanRecord]]:
    """The spans to count, and those that only repeat the usage of others."""
    identities = [span.identity for span in spans]
    identities += [identity for counted in state.counted for identity in counted.identities]
    below: defaultdict[bytes, list[SpanIdentity]] = defaultdict(list)
    for identity in identities:
        below[identity.parent_id].append(identity)
    agents = {span.identity.span_id for span in spans if span.fields.role is _AGENT}
    calls: list[SpanIdentity] = []

    def calls_during(outer: SpanIdentity) -> list[SpanIdentity]:
        """Spans that are not about a model may stand between a wrapper and its calls."""
        if not calls:
            calls.extend(sorted({i for i in identities if i.span_id not in agents}, key=_in_time))
        first = bisect_left(calls, (outer.start - _ROUNDING_S, b""), key=_in_time)
        return list(takewhile(lambda c: c.start < outer.end, calls[first : first + _MAX_WRAPPED]))

    lengths = {(i.span_id, i.start, i.end) for i in identities if i.may_repeat}

    def is_wrapper(identity: SpanIdentity) -> bool:
        if identity.may_repeat and (identity.parent_id, identity.start, identity.end) in lengths:
            return True  # it says part of what its parent does
        if identity.span_id in agents:
            return identity.span_id in below or bool(calls_during(identity))
        if identity.span_id in below:
            return repeats_usage(identity, below[identity.span_id])
        if identity.response_id or not identity.tokens or len(identities) < 3:
            return False
        inner = [call for call in calls_during(identity) if call.parent_id != identity.parent_id]
        return repeats_usage(identity, inner)

    if not (wrappers := [span for span in spans if is_wrapper(span.identity)]):
        return spans, []
    dropped = {wrapper.identity.span_id for wrapper in wrappers}
    return [span for span in spans if span.identity.span_id not in dropped], wrappers
