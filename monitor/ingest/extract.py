"""From decoded spans and log records to span records, with their text masked or left behind."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from math import isfinite
from operator import attrgetter
from typing import Any
from zlib import crc32

from msgspec.structs import replace

from monitor.core.call import Content, ErrorClass, Failure, ToolCall
from monitor.core.clock import DAY
from monitor.core.metrics import Labels
from monitor.core.trace_ids import MONITOR_PREFIX, key_of
from monitor.core.unicode_scripts import missing_from, scripts_in
from monitor.ingest import messages
from monitor.ingest.dialects import dialect_of
from monitor.ingest.dialects.base import Dialect
from monitor.ingest.dialects.counts import set_hour_share
from monitor.ingest.dialects.feedback import EVENT as FEEDBACK_EVENT
from monitor.ingest.labels import MAX_NAME_CHARS, LabelReader
from monitor.ingest.otlp.decode import Group
from monitor.ingest.records import (
    ROLES_WITH_TEXT,
    ROLES_WITH_USAGE,
    CallFields,
    Role,
    SpanIdentity,
    SpanRecord,
)
from monitor.ingest.report_labels import MARK
from monitor.ingest.sampling import Sampler, is_kept
from monitor.ingest.span import CutOff, Span
from monitor.load import Config

MAX_TEXT_CHARS = 2_000_000  # of one span
_MAX_SCORE = 1e12
_MAX_CALL_USD = 10_000
_LINK_WINDOW_S = 4
_MAX_READING_S = 1  # from the end of a client's span to the end of its framework's
# What a span of an unexpected shape can raise in a dialect.
_MISSHAPEN = (CutOff, TypeError, ValueError, AttributeError, LookupError, RecursionError)
_NAMES = (
    "provider",
    "requested_model",
    "model",
    "response_id",
    "request_id",
    "stop_reason",
    "refusal_category",
    "operation",
)
_names = attrgetter(*_NAMES)
_PROMPT_KEYS = ("gen_ai.input.messages", "input.value", "ai.prompt.messages")
_SESSION_KEYS = ("session.id", "gen_ai.conversation.id")
_UNREADABLE = Content(gap=messages.CUT_OFF)
_FAILED = Failure(ErrorClass.SERVER)
_ROLES_WITH_ONLY_A_NAME = frozenset({Role.LABELS, Role.WORKFLOW, Role.TOOL, Role.CONTEXT})
_NO_TRACE, _NO_SPAN = bytes(16), bytes(8)
# Looking a member up in its enum takes as long as reading an attribute of a span.
_CALL, _AGENT, _LABELS = Role.CALL, Role.AGENT, Role.LABELS
_FEEDBACK, _FETCH = Role.FEEDBACK, Role.FETCH


class Reader:
    """Reads requests, one at a time, under one config."""

    def __init__(self, config: Config, sampler: Sampler) -> None:
        self.config = config
        self._sampler, self._redactor = sampler, config.redactor
        self._fixed_rate = config.settings.traffic.sample_rate
        traffic = config.settings.traffic
        for_reports = {MARK + name: keys for name, keys in traffic.report_labels.items()}
        self._labels = LabelReader(traffic.labels | for_reports, config.redactor)
        self._resource: dict[str, Any] | None = None
        self._inherited: Labels = ()
        self._service, self._service_hash, self._producer, self._now = "", 0, 0, 0.0
        self._trace: tuple[bytes, int] = b"", 0

    def read(self, group: Group, now: float, dropped: Counter[str]) -> list[SpanRecord]:
        if group.resource is not self._resource:
            resource = Span(group.resource, "", "", None)
            self._service = resource.text("service.name")[:MAX_NAME_CHARS] or "unknown_service"
            self._service_hash = crc32(self._service.encode())
            self._resource, self._inherited = group.resource, self._labels.read(resource, ())
        self._producer, self._now = crc32(group.scope.encode()), now
        records: list[SpanRecord] = []
        for span in group.spans:
            if span is None:
                dropped["invalid"] += 1
                continue
            try:
                self._read_span(span, records, dropped)
            except (*_MISSHAPEN, OverflowError):
                dropped["invalid"] += 1
        return records

    def _read_span(self, span: Span, records: list[SpanRecord], dropped: Counter[str]) -> None:
        message = span.record
        if span.is_log:
            span.name, parent_id = span.name or span.text("event.name"), b""
        elif (parent_id := message.parent_span_id) == _NO_SPAN:
            parent_id = b""
        dialect = dialect_of(span)
        fields, labels = dialect.meter(span), self._labels.read(span, self._inherited)
        events = () if span.is_log or not message.events else _feedback_in(span)
        if fields is None:
            if span.is_log or (parent_id and labels is self._inherited and not events):
                return
            fields = CallFields(_LABELS, error=_FAILED if span.failed else None)

        trace_id, span_id = message.trace_id, message.span_id
        is_root = not (parent_id or span.is_log)
        if dialect.names_calls_by_request and fields.request_id:
            own_id = key_of(fields.request_id.encode()).to_bytes(8, signed=True)
            if span.is_log and any(trace_id):
                parent_id = span_id
            elif span.is_log:
                trace_id, is_root = own_id * 2, fields.role is _CALL
            span_id = own_id
        if len(trace_id) != 16 or len(span_id) != 8 or trace_id == _NO_TRACE or span_id == _NO_SPAN:
            trace_id, span_id = _made_up_ids(span, fields)
            is_root = fields.role is _CALL
        elif trace_id.startswith(MONITOR_PREFIX):
            dropped["monitor"] += fields.role is _CALL
            return

        record = self._record(span, fields, dialect, labels, trace_id, span_id, parent_id)
        record.is_root = is_root
        records.append(record)
        for event, feedback in events:
            records.append(self._record(event, feedback, dialect, labels, trace_id, span_id, b""))

    def _record(
        self,
        span: Span,
        fields: CallFields,
        dialect: Dialect,
        labels: Labels,
        trace_id: bytes,
        span_id: bytes,
        parent_id: bytes,
    ) -> SpanRecord:
        role, usage = fields.role, fields.usage
        start, end = _times(span, fields)
        if role not in _ROLES_WITH_ONLY_A_NAME:
            _bound(fields)
        if usage and usage.cache_write and not usage.cache_write_1h:
            set_hour_share(fields, span)
        if fields.name:
            fields.name = self._labels.name(fields.name)
        identity = SpanIdentity(
            span_id,
            parent_id,
            self._producer,
            start,
            end,
            fields.response_id,
            fields.requested_model or fields.model,
            usage.uncached + usage.cache_read + usage.cache_write + usage.output if usage else None,
            fields.error is not None,
            fields.is_gateway,
            dialect.may_repeat,
            self._service_hash,
            fields.is_detached,
        )
        if trace_id != self._trace[0]:
            self._trace = trace_id, key_of(trace_id)
        key, rate = self._trace[1], self._fixed_rate
        has_text = role in ROLES_WITH_TEXT and (usage is not None or role is not _AGENT)
        if rate is None:
            is_call = has_text and role in ROLES_WITH_USAGE
            rate = self._sampler.rate(self._service, self._now, is_call)
        record = SpanRecord(
            (key,),
            trace_id,
            identity,
            fields,
            dialect.name,
            0 if span.is_log else dialect.trust,
            self._service,
            labels,
            self._now,
            rate,
        )
        record.has_own_labels = labels is not self._inherited
        if role is _CALL or role is _FETCH:
            record.links = _links(identity, fields, not parent_id)
            if fields.prompt_key is not None:
                # A failure is sought by every later attempt, and a success only by failures.
                link = key_of(f"{self._service} {fields.prompt_key}".encode()) & ~1
                record.links += (link, link + 1) if identity.failed else (link + 1,)
            if (
                dialect.may_stand_apart
                and role is _CALL
                and (fields.may_span_traces or not parent_id)
            ):
                # A failed call has no response id, but its two spans start in the same instant.
                shared = f"{self._service} {fields.response_id or start // 60}"
                record.keys = key, key_of(shared.encode())

        is_sampled, session_id = is_kept(key, rate), fields.session_id
        fields.session_id = ""
        if is_sampled and (session_id := session_id or span.text(*_SESSION_KEYS)):
            record.session_key = key_of(session_id.encode())
            fields.session_id = self._labels.name(session_id)
        if has_text or fields.is_source:
            self._read_text(record, span, dialect, is_sampled)
        return record

    def _read_text(
        self, record: SpanRecord, span: Span, dialect: Dialect, is_sampled: bool
    ) -> None:
        if span.is_cut:
            record.content = Content(gap=messages.TOO_LONG) if is_sampled else None
            return
        is_plain = dialect.has_plain_answer and dialect.has_plain_answer(span)
        answer = None if is_plain and not is_sampled else _attempt(dialect.answer, span)
        if answer and answer.tool_calls:
            answer = messages.as_answer(answer, ("final_answer",))
        if is_plain:
            record.anomaly = ""
        elif answer and not answer.gap:
            record.anomaly = _anomaly(answer, span, dialect)
        if is_sampled:
            content = _whole(_attempt(dialect.prompt, span), answer, record.fields)
            record.content = self._masked(content, record.trace_id)

    def _masked(self, content: Content, trace_id: bytes) -> Content:
        redact = self._redactor.redact_text
        if calls := [
            ToolCall(redact(c.id), redact(c.name), c.arguments) for c in content.tool_calls
        ]:
            content = replace(content, tool_calls=tuple(calls))
        return self._redactor.mask(content, trace_id)


def _feedback_in(span: Span) -> list[tuple[Span, CallFields]]:
    name = FEEDBACK_EVENT.encode()
    if not any(type(event) is not bytes or name in event for event in span.record.events):
        return []
    found = [(e, dialect_of(e).meter(e)) for e in span.events() if e.name == FEEDBACK_EVENT]
    return [(event, fields) for event, fields in found if fields and fields.role is _FEEDBACK]


def _made_up_ids(span: Span, fields: CallFields) -> tuple[bytes, bytes]:
    """For an application that exports events and no traces."""
    if not (span.is_log and (fields.response_id or fields.role is _FEEDBACK)):
        raise ValueError("the ids are not valid")
    made_up = key_of((fields.response_id or str(_times(span, fields))).encode())
    return made_up.to_bytes(8, signed=True) * 2, made_up.to_bytes(8, signed=True)


def _times(span: Span, fields: CallFields) -> tuple[float, float]:
    """Also gives the fields their duration."""
    record, duration_s = span.record, fields.duration_s
    if span.is_log:
        start = end = (record.time_unix_nano or getattr(record, "observed_time_unix_nano", 0)) / 1e9
    else:
        start, end = record.start_time_unix_nano / 1e9, record.end_time_unix_nano / 1e9
    if duration_s is not None:
        start = end - duration_s
    elif start < end:
        duration_s = end - start
    # A number that cannot be true must not reach a histogram. Only a task can take days.
    max_s = DAY if fields.role is _CALL else 30 * DAY
    if not (duration_s is None or 0 <= duration_s < max_s):
        duration_s, start = None, end
    fields.duration_s = duration_s
    return start, end


def _bound(fields: CallFields) -> None:
    names = _names(fields)
    if len("".join(names)) > MAX_NAME_CHARS:
        for field, name in zip(_NAMES, names, strict=True):
            setattr(fields, field, name[:MAX_NAME_CHARS])
    if not (fields.ttft_s is None or 0 <= fields.ttft_s < DAY):
        fields.ttft_s = None
    # A producer that has no price for the model reports zero.
    if not (fields.cost_usd is None or 0 < fields.cost_usd < _MAX_CALL_USD):
        fields.cost_usd = None
    if not (fields.score is None or (isfinite(fields.score) and abs(fields.score) < _MAX_SCORE)):
        fields.score = None


def _links(identity: SpanIdentity, fields: CallFields, is_root: bool) -> tuple[int, ...]:
    """What a call has in common with a gateway's or a framework's span of it in another trace."""
    is_named = identity.response_id and not identity.failed
    by_id = (_id_link(identity.response_id.encode()),) if is_named else ()
    if fields.role is _FETCH:
        return tuple(link + 1 for link in by_id)
    if not fields.is_gateway:
        own = by_id or _by_time(identity, identity.end)
        if fields.is_detached:
            # Its client's span lies within it. LangChain leaves out the id of a stream.
            ends = () if by_id else (identity.end - _MAX_READING_S, identity.end)
            return (*own, *sorted({link + 1 for link in (*by_id, *_by_end(identity, *ends))}))
        if is_root and (fields.streamed if by_id else not own):
            return (*by_id, *_by_end(identity, identity.end))
        return own
    around = {*_by_time(identity, identity.end - 1), *_by_time(identity, identity.end + 1)}
    return tuple(link + 1 for link in (*by_id, *sorted(around)))


def _id_link(response_id: bytes) -> int:
    """A link only suggests a match, so a quick hash will do."""
    return (crc32(response_id) << 32 | crc32(response_id[::-1]) & ~1) - 2**63


def _by_time(identity: SpanIdentity, moment: float) -> tuple[int, ...]:
    return _by_end(identity, moment) if identity.failed or identity.tokens else ()


def _by_end(identity: SpanIdentity, *moments: float) -> tuple[int, ...]:
    tokens = 0 if identity.failed else identity.tokens
    return tuple([_time_link(tokens, moment // _LINK_WINDOW_S) for moment in moments])


@lru_cache(maxsize=256)
def _time_link(tokens: int | None, window: float) -> int:
    return key_of(f"{tokens} {window}".encode()) & ~1


def _attempt(read: Callable[[Span], Content | None], span: Span) -> Content | None:
    try:
        return read(span)
    except _MISSHAPEN:
        return _UNREADABLE


def _anomaly(answer: Content, span: Span, dialect: Dialect) -> str:
    if not answer.answer or answer.answer.isspace():
        return "" if answer.tool_calls else "empty"
    if not (scripts := scripts_in(answer.answer)):
        return ""
    # An application in Japanese comes here with every span, so look before parsing anything.
    for letter in scripts.values():
        if not span.mentions(letter, *_PROMPT_KEYS):
            break
    else:
        return ""
    if not (scripts := missing_from(span.text(*_PROMPT_KEYS), scripts)):
        return ""
    prompt = _attempt(dialect.prompt, span)
    if not prompt or prompt.gap:
        return ""
    return "unexpected_script" if missing_from("".join(_texts(prompt)), scripts) else ""


def _texts(content: Content) -> list[str]:
    tools = [call.id + call.name + call.arguments for call in content.tool_calls]
    return [content.question, content.answer, *content.context, *content.history, *tools]


def _whole(prompt: Content | None, answer: Content | None, fields: CallFields) -> Content:
    if fields.role not in ROLES_WITH_USAGE:
        content = prompt or answer or Content()
    elif prompt is None:
        content = replace(answer or Content(), gap=messages.NO_CONTENT)
    elif answer is None:
        is_expected = fields.error or fields.operation or fields.stop_reason == "refusal"
        content = prompt if is_expected else replace(prompt, gap=prompt.gap or messages.NO_ANSWER)
    else:
        content = replace(
            prompt,
            answer=answer.answer,
            tool_calls=answer.tool_calls,
            context=(*prompt.context, *answer.context),
            gap=answer.gap or prompt.gap,
        )
    is_too_long = sum(map(len, _texts(content))) > MAX_TEXT_CHARS
    return Content(gap=messages.TOO_LONG) if is_too_long else content
