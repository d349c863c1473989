"""The spans around a call: its messages, retrieved documents, agents and labels.

They may come long before the call, so a bounded number wait in the trace's state.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from monitor.core.metrics import Labels
from monitor.core.rollup import AGENT, ENVIRONMENT, SERVICE_VERSION
from monitor.ingest.records import Role, SpanIdentity, SpanRecord

# Of one trace, for the calls that have yet to arrive.
_MAX_MESSAGES = 1000
_MAX_OF_A_KIND = 50
MAX_RETRIEVALS_OF_A_CALL = 20
_MAX_ANCESTORS = 50
_MAX_REQUESTS = 4
_CLOCK_SLACK_S = 0.01
_REQUEST_SLACK_S = 0.02
_MAX_CANCELLING_S = 0.25
_OF_ITS_SERVICE = (ENVIRONMENT, SERVICE_VERSION)
_AGENT, _MESSAGE, _CONTEXT, _OPENING = Role.AGENT, Role.MESSAGE, Role.CONTEXT, Role.OPENING
_REPLY = Role.REPLY


class TraceContext:
    """Of one trace. Every list is in the order in which its spans ended."""

    def __init__(self, records: Iterable[SpanRecord]) -> None:
        self._messages: defaultdict[bytes, list[SpanRecord]] = defaultdict(list)
        self._openings: defaultdict[bytes, list[SpanRecord]] = defaultdict(list)
        self._retrievals: list[SpanRecord] = []
        self._replies: dict[bytes, SpanRecord] = {}
        self._requests: list[SpanRecord] = []  # whole prompts, logged on the span around their call
        self._agents: list[SpanRecord] = []
        self._labelled: list[SpanRecord] = []
        self._tripped: list[SpanIdentity] = []
        self._by_id: dict[bytes, SpanRecord] = {}
        self.root: SpanRecord | None = None
        for record in sorted(records, key=_by_end):
            role, span_id = record.fields.role, record.identity.span_id
            if role is _MESSAGE:
                messages = self._requests if record.identity.model else self._messages[span_id]
                if not (messages and _is_copy(messages[-1], record)):
                    messages.append(record)
                continue
            if span_id in self._by_id:
                continue
            self._by_id[span_id] = record
            if role is _CONTEXT or record.fields.is_source:
                self._retrievals.append(record)
            elif role is _REPLY:
                self._replies[span_id] = record
            elif role is _OPENING:
                self._openings[record.identity.parent_id].append(record)
            elif role is _AGENT and record.fields.name:
                self._agents.append(record)
            if record.has_own_labels or record.session_key is not None:
                self._labelled.append(record)
            if record.fields.has_tripped:
                self._tripped.append(record.identity)
            if record.is_root:
                self.root = record
        self._labelled = self._labelled[-_MAX_OF_A_KIND:]

    def text_of(self, spans: Sequence[SpanRecord]) -> list[SpanRecord]:
        """A call's own message events, and what went just before it."""
        has_text = self._messages or self._requests or self._retrievals or self._replies
        if not (has_text or self._openings):
            return []
        found: list[SpanRecord] = []
        for span_id in sorted({span.identity.span_id for span in spans}):
            found += self._messages.get(span_id, ())
        best = spans[0].identity
        sent = {
            request.content: request
            for request in self._requests
            if (request.identity.span_id, request.identity.model) == (best.parent_id, best.model)
            and best.start - _REQUEST_SLACK_S <= request.identity.end < best.end - _CLOCK_SLACK_S
        }
        if len(sent) == 1:  # of calls at the same time, there is no telling whose is which
            found += sent.values()
        if not best.failed and (reply := self._replies.get(best.parent_id)):
            found.append(reply)
        # One more than are used, which shows that some were left out.
        found += _latest(self._retrievals, best.start, MAX_RETRIEVALS_OF_A_CALL + 1)
        if spans[0].fields.follows_opening:
            found += _latest(self._openings[best.parent_id], best.start, 1)
        return found

    def parent_of(self, record: SpanRecord) -> SpanRecord | None:
        return self._by_id.get(record.identity.parent_id)

    def labels_of(self, record: SpanRecord) -> Labels:
        """Its own win, then its parent's, then those of the spans around it, then any."""
        if not (self._labelled or self._agents):
            return record.labels
        found: dict[str, str] = {}
        if agent := self._agent_of(record):
            found[AGENT] = agent
        if self._labelled:
            start, parent = record.identity.start, self.parent_of(record)
            others = sorted(
                self._labelled,
                key=lambda r: (r.identity.start <= start <= r.identity.end, r.identity.start),
            )
            if parent and parent.has_own_labels:
                others.append(parent)
            # A framework repeats the same labels on every span, and only the last copy matters.
            distinct = dict.fromkeys([(r.labels, r.service) for r in reversed(others)])
            for labels, service in reversed(distinct):
                is_own = service == record.service
                found.update([p for p in labels if is_own or p[0] not in _OF_ITS_SERVICE])
        found.update(record.labels)
        return tuple(sorted(found.items()))

    def was_cancelled_by_guardrail(self, call: SpanRecord) -> bool:
        start, end = call.identity.start, call.identity.end
        return any(
            step.start <= start and abs(step.end - end) < _MAX_CANCELLING_S
            for step in self._tripped
        )

    def with_session(self) -> SpanRecord | None:
        return next((r for r in self._labelled[::-1] if r.session_key is not None), None)

    def caller_of(self, gateway: SpanRecord) -> SpanRecord | None:
        """The innermost span of another service that was open at the time."""
        middle = (gateway.identity.start + gateway.identity.end) / 2
        return next(
            (
                record
                for record in self._by_id.values()
                if record.service != gateway.service
                and record.identity.start <= middle <= record.identity.end
            ),
            None,
        )

    def still_wanted(self, calls: Collection[SpanIdentity]) -> list[SpanRecord]:
        """Each kind has its own limit, so that no kind can crowd out another."""
        counted = {call.span_id for call in calls}
        messages = [m for key, own in self._messages.items() if key not in counted for m in own]
        openings = sorted((r for own in self._openings.values() for r in own), key=_by_end)
        answered = {call.parent_id for call in calls if not call.failed} if self._replies else ()
        replies = [reply for key, reply in self._replies.items() if key not in answered]
        kinds = (self._retrievals, openings, replies, self._agents, self._labelled)
        others = [record for kind in kinds for record in kind[-_MAX_OF_A_KIND:]]
        others += self._requests[-_MAX_REQUESTS:]
        others += [self.root] if self.root else []
        return [*messages[-_MAX_MESSAGES:], *{id(record): record for record in others}.values()]

    def _agent_of(self, record: SpanRecord) -> str:
        if not self._agents:
            return ""
        ancestor = record
        for _ in range(_MAX_ANCESTORS):
            if (parent := self._by_id.get(ancestor.identity.parent_id)) is None:
                break
            if parent.fields.role is _AGENT and parent.fields.name:
                return parent.fields.name
            ancestor = parent
        if ancestor.is_root:
            return ""
        # A span between them was not exported, or says nothing about a model.
        start, end = record.identity.start + _CLOCK_SLACK_S, record.identity.end - _CLOCK_SLACK_S
        first = bisect_right(self._agents, end, key=lambda agent: agent.identity.end)
        later = self._agents[first : first + _MAX_OF_A_KIND]
        return next((agent.fields.name for agent in later if agent.identity.start <= start), "")


def _by_end(record: SpanRecord) -> tuple[float, bytes, str, float]:
    """Of a resent span, the copy that was sampled at the lowest rate comes first, and decides."""
    text = repr(record.content) if record.fields.role is _MESSAGE else ""
    return record.identity.end, record.identity.span_id, text, record.rate


def _is_copy(one: SpanRecord, other: SpanRecord) -> bool:
    return (one.identity, one.content) == (other.identity, other.content)


def _latest(by_end: list[SpanRecord], before: float, most: int) -> list[SpanRecord]:
    place = bisect_right(by_end, before + _CLOCK_SLACK_S, key=lambda record: record.identity.end)
    return by_end[max(0, place - most) : place]
