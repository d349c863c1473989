"""What one span or log record says, and how that waits in the inbox."""

from collections.abc import Iterable, Set
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

import msgspec
from msgspec import Struct

from monitor.core.call import STANDARD_BILLING, Billing, Content, Failure, Usage
from monitor.core.metrics import Labels
from monitor.ingest.otlp.decode import MAX_REQUEST_BYTES, too_large


class Role(IntEnum):
    CALL = 0  # a call to a model; other producers may describe the same one
    AGENT = 1  # repeats the usage of calls below it, so it counts only if they were not exported
    MESSAGE = 2  # one message of the call with the same span id
    CONTEXT = 3  # what a retriever found
    LABELS = 4  # any other span that is a root, or has a label or a session's id
    OPENING = 5  # the first of a stream's two spans, which has only the wait for the headers
    WORKFLOW = 6  # a graph, chain or run; it is no agent, and its usage is never counted
    TOOL = 7  # one run of a tool
    FEEDBACK = 8  # an application's own evaluation, such as a thumbs-down
    FETCH = 9  # reads an earlier response again; it gives usage only to a call that had none
    UNKNOWN = 10  # looks like a model call, in a shape that no dialect can read
    REPLY = 11  # has the answer of the call inside it, and is not itself a call


class CallFields(Struct, array_like=True, gc=False):
    """What a dialect reads from every span. It is stored by position, so a new field goes last.

    A tool, an agent, a workflow and a retrieval need only `role`, `name` and `error`. A dialect is
    also given each span event named `gen_ai.evaluation.result`, as if it were a log record.
    """

    role: Role = Role.CALL
    provider: str = ""
    requested_model: str = ""
    model: str = ""
    response_id: str = ""
    usage: Usage | None = None
    ttft_s: float | None = None
    stop_reason: str = ""
    streamed: bool = False
    error: Failure | None = None
    billing: Billing = STANDARD_BILLING
    refusal_category: str = ""
    request_id: str = ""
    duration_s: float | None = None  # where the span's own length is not the call's
    follows_opening: bool = False
    may_span_traces: bool = False  # its duplicate may be in another trace, although it has a parent
    operation: str = ""  # empty for a chat; otherwise as OTel names it, such as "embeddings"
    cost_usd: float | None = None  # the producer's own; used if the counts or the price fall short
    is_usage_partial: bool = False  # the producer leaves out counts that change the price
    is_usage_inconsistent: bool = False  # its counts do not add up
    is_gateway: bool = False  # written by a proxy, and not by the application that made the call
    name: str = ""  # of the tool, agent, workflow, retriever or feedback; for a call, of its agent
    session_id: str = ""  # or the conversation's id
    is_empty: bool | None = None  # a retrieval found nothing; None if the span does not say
    score: float | None = None  # of feedback, whose `response_id` names the call that it is about
    is_bad: bool = False  # of feedback
    # Its span is never the current one, so the client's span of the call can be another trace.
    is_detached: bool = False
    has_tripped: bool = False  # a guardrail ended this step, and cancelled what was running in it
    is_source: bool = False  # of a tool: later calls leave its result out, so its span supplies it
    # A hash of the prompt, if this call is a trace of its own and may be one of several attempts.
    prompt_key: int | None = None


class SpanIdentity(Struct, array_like=True, frozen=True, gc=False):
    """Enough to tell whether two spans describe one call. It is remembered after the count."""

    span_id: bytes
    parent_id: bytes
    producer: int  # a hash of its instrumentation scope
    start: float
    end: float
    response_id: str
    model: str
    tokens: int | None
    failed: bool
    is_gateway: bool = False
    may_repeat: bool = False  # its producer can export one call twice, under other ids
    service: int = 0  # a hash of its name
    is_detached: bool = False


class SpanRecord(Struct, array_like=True, gc=False):
    """It is stored by position, so a new field goes last."""

    keys: tuple[int, ...]  # its trace's, then any that a duplicate in another trace would share
    trace_id: bytes
    identity: SpanIdentity
    fields: CallFields
    dialect: str
    trust: int  # of two spans of one call, the higher has the better numbers
    service: str
    labels: Labels
    received_at: float
    rate: float  # the sampling rate when it arrived
    content: Content | None = None  # masked; only if it was sampled at that rate
    anomaly: str | None = None  # of its answer: "", "empty" or "unexpected_script"; None if unseen
    # An application's call has an even link. A gateway's span of it, or a fetch, has that plus one.
    links: tuple[int, ...] = ()
    is_root: bool = False
    has_own_labels: bool = True  # besides its resource's
    session_key: int | None = None  # a hash of the session's id, before that was redacted

    @property
    def has_text(self) -> bool:
        """Or would have, if it were sampled."""
        return self.fields.role in ROLES_WITH_TEXT or self.fields.is_source

    @property
    def is_source(self) -> bool:
        """Its text is context for the calls that follow it."""
        return self.fields.role is Role.CONTEXT or self.fields.is_source


ROLES_WITH_USAGE = frozenset({Role.CALL, Role.AGENT})
ROLES_WITH_TEXT = ROLES_WITH_USAGE | {Role.MESSAGE, Role.CONTEXT, Role.REPLY}

# A row is counted whole, so it is kept small.
_MAX_RECORDS_IN_A_ROW = 1000
_MAX_BYTES_IN_A_ROW = 2**20


class _Keys(Struct, array_like=True, gc=False):
    keys: tuple[int, ...]


_encode = msgspec.msgpack.Encoder().encode
_decode_all = msgspec.msgpack.Decoder(list[SpanRecord]).decode
_decode_one = msgspec.msgpack.Decoder(SpanRecord).decode
_decode_keys = msgspec.msgpack.Decoder(list[_Keys]).decode
_split = msgspec.msgpack.Decoder(list[msgspec.Raw]).decode


class Row(NamedTuple):
    keys: set[int]  # and links
    records: bytes


class Packer:
    """For one request."""

    def __init__(self) -> None:
        self._rows: list[Row] = []
        self._keys: set[int] = set()
        self._encoded: list[msgspec.Raw] = []
        self._size = self._total_size = 0

    def add(self, records: Iterable[SpanRecord]) -> int:
        """Returns the number that could not be encoded."""
        failed = 0
        for record in records:
            try:
                encoded = _encode(record)
            except (TypeError, ValueError, OverflowError):
                failed += 1
                continue
            self._keys.update(record.keys, record.links)
            self._encoded.append(msgspec.Raw(encoded))
            self._size += len(encoded)
            if self._size >= _MAX_BYTES_IN_A_ROW or len(self._encoded) == _MAX_RECORDS_IN_A_ROW:
                self.finish()
        return failed

    def finish(self) -> list[Row]:
        if self._encoded:
            self._rows.append(Row(self._keys, _encode(self._encoded)))
            self._total_size += self._size
            self._keys, self._encoded, self._size = set(), [], 0
        # Each record repeats its resource's labels, so a request can grow.
        if self._total_size > 1.2 * MAX_REQUEST_BYTES:
            raise too_large()
        return self._rows


def joined(rows: list[Row]) -> list[Row]:
    """Small rows as one, since each row costs as much as dozens of records."""
    if len(rows) == 1 or sum(len(row.records) for row in rows) > _MAX_BYTES_IN_A_ROW // 8:
        return rows
    records = [record for row in rows for record in _split(row.records)]
    return [Row(set().union(*(row.keys for row in rows)), _encode(records))]


def unpack(row: bytes) -> tuple[list[SpanRecord], int]:
    """And the number that could not be decoded."""
    with suppress(ValueError):
        return _decode_all(row), 0
    try:
        parts = _split(row)
    except ValueError:
        return [], 1
    records = []
    for part in parts:
        with suppress(ValueError):
            records.append(_decode_one(part))
    return records, len(parts) - len(records)


def unpack_traces(row: bytes, trace_keys: Set[int]) -> list[SpanRecord]:
    """Only the records of these traces, without the cost of decoding the rest."""
    try:
        parts = zip(_decode_keys(row), _split(row), strict=True)
        return [_decode_one(part) for head, part in parts if head.keys[0] in trace_keys]
    except ValueError:
        return [record for record in unpack(row)[0] if record.keys[0] in trace_keys]
