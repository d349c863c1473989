"""A call from the spans that describe it: each fact from the one that knows it best."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, force_setattr, replace

from monitor.core.call import NOTHING_RETRIEVED, Call, Content, Timing, Usage
from monitor.core.metrics import Labels
from monitor.core.patterns import SLOW_PATTERN
from monitor.core.pricing import Pricer
from monitor.core.redaction import mask_alike, number_placeholders
from monitor.core.rollup import AGENT, OPERATION
from monitor.ingest import messages
from monitor.ingest.clock_skew import LATE_S, ClockSkew
from monitor.ingest.context import MAX_RETRIEVALS_OF_A_CALL
from monitor.ingest.correlate import Caller, Trace
from monitor.ingest.records import CallFields, Role, SpanRecord
from monitor.ingest.sampling import is_kept

# Where a call's spans disagree: one that has the answer outweighs one that lacks it.
_ANOMALIES = (None, "empty", "", "unexpected_script")
_UNSET = astuple(CallFields())


class LiveCall(Struct, gc=False):
    call: Call  # with content only if it is sampled
    record: SpanRecord  # what its spans say together, under the ids of the application's
    labels: Labels  # the record's, and the call's agent and operation
    anomaly: str
    is_late: bool  # from a backlog


class _Offer(NamedTuple):
    content: Content
    dialect: str
    trace_id: bytes


def combine(members: Sequence[SpanRecord], traces: Mapping[int, Trace]) -> SpanRecord:
    """One record for a call, from its spans as `merge` lists them and from their traces."""
    lead = members[0] if len(members) == 1 else min(members, key=_nearest_the_user)
    trace = traces[lead.keys[0]]
    related = trace.context.text_of(members)
    record = replace(lead, labels=trace.context.labels_of(lead))
    if len(members) > 1 or related:
        for key in sorted({member.keys[0] for member in members} - {trace.key}):
            related += traces[key].context.text_of(members)
        spans = (*members, *related)
        record.fields = _combined(members, lead, related)
        record.anomaly = max([span.anomaly for span in spans], key=_ANOMALIES.index)
        record.rate = min([s.rate for s in spans if s.trace_id == lead.trace_id and s.has_text])
        labels = dict(record.labels)
        for member in members[::-1]:
            if member.service == lead.service and member.has_own_labels:
                labels.update(member.labels)
        record.labels = tuple(sorted(labels.items()))

    error = record.fields.error
    if error and not error.status and trace.context.was_cancelled_by_guardrail(lead):
        record.fields, record.anomaly = replace(record.fields, error=None), ""

    if lead.fields.is_gateway:
        if caller := trace.state.caller:
            record.service, record.labels = caller.service, caller.labels
        elif span := trace.context.caller_of(lead):
            record.service, record.labels = span.service, trace.context.labels_of(span)
    elif len(members) > 1:
        for member in members:
            if member.fields.is_gateway and member.trace_id != lead.trace_id:
                traces[member.keys[0]].state.caller = Caller(record.service, record.labels)

    record.content = None
    if is_kept(trace.key, record.rate):
        record.content, record.dialect = _content(members, related, trace.state.has_lost_context)
        named = (span for span in members if span.session_key is not None)
        if span := next(named, None) or trace.context.with_session():
            record.session_key = span.session_key
            record.fields = replace(record.fields, session_id=span.fields.session_id)
    return record


def alone(record: SpanRecord) -> SpanRecord:
    """What `combine` makes of the only span in its trace."""
    return (
        replace(record, content=number_placeholders(record.content)) if record.content else record
    )


def live_call(record: SpanRecord, pricer: Pricer, skew: ClockSkew) -> LiveCall:
    fields, labels = record.fields, record.labels
    at = skew.time_of(record.service, record.received_at, record.identity.end)
    call = Call(
        at=at,
        source=record.service,
        trace_id=record.trace_id,
        span_id=record.identity.span_id,
        provider=fields.provider,
        requested_model=fields.requested_model,
        model=fields.model,
        usage=fields.usage,
        billing=fields.billing,
        timing=Timing(fields.duration_s, fields.ttft_s),
        streamed=fields.streamed,
        stop_reason=fields.stop_reason,
        refusal_category=fields.refusal_category,
        error=fields.error,
        response_id=fields.response_id,
        request_id=fields.request_id,
        content=record.content,
        operation=fields.operation,
        session_id=fields.session_id,
    )
    cost_usd = pricer.cost_of(call)
    if fields.cost_usd and (
        cost_usd is None or fields.is_usage_partial or fields.is_usage_inconsistent
    ):
        cost_usd = fields.cost_usd
    force_setattr(call, "cost_usd", cost_usd)
    if fields.name:
        labels = record.labels = tuple(sorted(({AGENT: fields.name} | dict(labels)).items()))
    if fields.operation:
        labels = tuple(sorted((dict(labels) | {OPERATION: fields.operation}).items()))
    is_late = record.received_at - at > LATE_S
    return LiveCall(call, record, labels, _anomaly(call, record.anomaly), is_late)


def _nearest_the_user(record: SpanRecord) -> tuple[object, ...]:
    # Of two spans in two traces, the one that is not the SDK's has the text by default.
    fields = record.fields
    # A framework's is in the trace that has the rest of the task.
    rank = fields.role is Role.FETCH, fields.is_gateway, not fields.is_detached
    return *rank, record.trust, record.trace_id


def _combined(
    members: Sequence[SpanRecord], lead: SpanRecord, related: Sequence[SpanRecord]
) -> CallFields:
    every = [member.fields for member in members]
    best, values = every[0], astuple(every[0])
    for fields in every[1:]:
        columns = zip(values, astuple(fields), _UNSET, strict=True)
        values = tuple([other if own == unset else own for own, other, unset in columns])
    combined = CallFields(*values)
    combined.is_usage_partial = best.is_usage_partial
    combined.is_usage_inconsistent = best.is_usage_inconsistent
    if best.usage:
        combined.usage = _most_detailed(best.usage, [f.usage for f in every[1:] if f.usage])
    # A framework that fails afterwards, on parsing the answer, does not make the call a failure.
    if best.stop_reason:
        combined.error = best.error

    # A gateway knows which model stands behind an alias, and its client how long the user waited.
    if not lead.fields.is_gateway and (gateway := next((f for f in every if f.is_gateway), None)):
        combined.provider = gateway.provider or combined.provider
        combined.model = gateway.model or combined.model
        combined.duration_s = lead.fields.duration_s or combined.duration_s
        combined.ttft_s = lead.fields.ttft_s or combined.ttft_s
        combined.is_gateway = False
    # Some producers report only the name that was asked for, and others the dated snapshot.
    if combined.model == best.requested_model or not best.model:
        snapshots = (f.model for f in every if f.model.startswith(f"{combined.model}-2"))
        combined.model = next(snapshots, combined.model)

    if best.role is Role.FETCH:
        combined.duration_s = combined.ttft_s = None  # neither span has the length of the work
    for record in related:
        if record.fields.role is Role.OPENING and combined.duration_s is not None:
            combined.duration_s += record.fields.duration_s or 0
    return combined


def _most_detailed(best: Usage, others: Sequence[Usage]) -> Usage:
    """Of those with the same totals, since a producer may leave out how they divide."""
    alike = [u for u in others if u != best and (u.input, u.output) == (best.input, best.output)]
    if not alike:
        return best
    usage = min(
        [best, *alike],
        key=lambda u: (u.uncached, -u.cache_write_1h, -u.audio_input - u.audio_output),
    )
    return replace(usage, reasoning=max(u.reasoning for u in (best, *alike)))


def _anomaly(call: Call, seen: str | None) -> str:
    if call.error or call.operation or call.stop_reason == "refusal":
        return ""
    if call.truncated:
        return "truncated"
    if seen is None and call.usage and call.usage.output == 0:
        # A stream that ended early never got its stop reason, or its count of output tokens.
        return "truncated" if call.streamed and not call.stop_reason else "empty"
    return seen or ""


def _content(
    members: Sequence[SpanRecord], related: Sequence[SpanRecord], has_lost_context: bool
) -> tuple[Content, str]:
    parts = [(r.content, r.trace_id) for r in (*members, *related) if r.content]
    if any(content.gap == SLOW_PATTERN for content, _ in parts):
        return Content(gap=SLOW_PATTERN), members[0].dialect
    if len(parts) > 1:
        masked = iter(mask_alike(parts))
        members = [replace(r, content=r.content and next(masked)) for r in members]
        related = [replace(r, content=r.content and next(masked)) for r in related]
    # Of offers that are equally full, the least trusted is likelier to be meant for the text.
    offers = [_Offer(m.content, m.dialect, m.trace_id) for m in members[::-1] if m.content]
    if events := [r.content for r in related if r.fields.role == Role.MESSAGE and r.content]:
        offers.append(_Offer(_from_events(events), members[-1].dialect, members[-1].trace_id))
    if reply := next((r.content for r in related if r.fields.role is Role.REPLY), None):
        offers = [offer._replace(content=_with_reply(offer.content, reply)) for offer in offers]
    if not offers:
        return Content(gap=messages.NO_CONTENT), members[0].dialect
    content, dialect, trace_id = max(offers, key=lambda offer: _fullness(offer.content))
    if content.gap == messages.NO_ANSWER:
        # Text from another trace was masked with other tags, which would not match.
        answers = [offer.content.answer for offer in offers if offer.trace_id == trace_id]
        if answer := max(answers, key=len):
            content = replace(content, answer=answer, gap="")
    # One producer drops a document silently where another says that there was one.
    lost = (offer.content for offer in offers if offer.content.gap == messages.CONTEXT_LOST)
    if not content.gap and any(len(other.context) >= len(content.context) for other in lost):
        content = replace(content, gap=messages.CONTEXT_LOST)

    # A lost context hides that the answer is missing too, and may yet be found.
    is_unanswered = content.gap == messages.CONTEXT_LOST and not (
        content.answer or content.tool_calls or reply or members[0].fields.error
    )
    retrieved = [r.content for r in related if r.is_source and r.content]
    has_lost_context |= len(retrieved) > MAX_RETRIEVALS_OF_A_CALL
    has_lost_context |= any(found.gap == messages.TOO_LONG for found in retrieved)
    if retrieved := retrieved[-MAX_RETRIEVALS_OF_A_CALL:]:
        given = "\n".join(content.context)
        more = [text for found in retrieved for text in found.context if text not in given]
        is_found = any(text != NOTHING_RETRIEVED for text in more)
        gap = "" if is_found and content.gap == messages.CONTEXT_LOST else content.gap
        content = replace(content, context=messages.distinct([*content.context, *more]), gap=gap)
    if content.gap == "" and is_unanswered:
        content = replace(content, gap=messages.NO_ANSWER)
    if has_lost_context and not content.gap:
        content = replace(content, gap=messages.CONTEXT_LOST)
    return number_placeholders(content), dialect


def _with_reply(content: Content, reply: Content) -> Content:
    if content.answer or content.tool_calls:
        return content
    gap = "" if content.gap == messages.NO_ANSWER else content.gap
    return replace(content, answer=reply.answer, tool_calls=reply.tool_calls, gap=gap or reply.gap)


def _fullness(content: Content) -> tuple[bool, bool, int, int]:
    context = sum(map(len, content.context))
    return not content.gap, content.gap != messages.NO_CONTENT, context, len(content.answer)


def _from_events(events: Sequence[Content]) -> Content:
    asked = max((n for n, event in enumerate(events) if event.question), default=None)
    history = [
        turn
        for n, event in enumerate(events)
        for turn in event.history
        or [f"user: {event.question}"] * bool(event.question and n != asked)
    ]
    reply = next((event for event in events if event.answer or event.tool_calls), None)
    missing = messages.NO_CONTENT if asked is None else "" if reply else messages.NO_ANSWER
    return Content(
        question="" if asked is None else events[asked].question,
        answer=reply.answer if reply else "",
        tool_calls=reply.tool_calls if reply else (),
        context=messages.distinct(text for event in events for text in event.context),
        history=tuple(history),
        gap=max(event.gap for event in events) or missing,
        instructions=events[0].instructions,
    )
