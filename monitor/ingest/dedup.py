"""Which spans describe the same call. The answer does not depend on their order."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, islice

from monitor.ingest.records import SpanIdentity

# Two producers open and close their spans for one call within moments of each other.
_MAX_START_GAP_S = 1.0
_MAX_GATEWAY_LAG_S = 1.0  # from the end of its span to the end of its client's
_MIN_OVERLAP = 0.5
_OVERHEAD_S = 0.25  # which a producer may add to a call that is itself very short
_MAX_NEIGHBOURS = 40
_MAX_PRODUCERS = 4

_BY_RESPONSE, _BY_PARENT, _BY_TIME = range(3)


def same_calls(
    identities: Sequence[SpanIdentity],
    counted: Sequence[Sequence[int]] = (),
    trace_of: Mapping[bytes, int] | None = None,
) -> list[list[int]]:
    """Groups of indexes. `counted` are groups that were counted earlier, and stay as they are.

    `trace_of` has the trace of each span id, where the spans are of several.
    """
    copies = _copies(identities)
    if not counted and _are_distinct(identities):
        return copies
    # From here on, a span stands for its resent copies and its log events.
    spans = [identities[indexes[0]] for indexes in copies]
    group_of = [[number] for number in range(len(spans))]

    def join(one: int, other: int) -> None:
        kept, moved = group_of[one], group_of[other]
        if kept is not moved:
            kept += moved
            for number in moved:
                group_of[number] = kept

    fixed = set()
    if counted:
        span_of = {index: number for number, indexes in enumerate(copies) for index in indexes}
        for group in counted:
            for index in group:
                join(span_of[group[0]], span_of[index])
                fixed.add(span_of[index])

    traces = [trace_of.get(span.span_id, 0) for span in spans] if trace_of else [0] * len(spans)

    def try_to_join(one: int, other: int) -> bool:
        ours, theirs = group_of[one], group_of[other]
        if ours is theirs or not (fixed.isdisjoint(ours) or fixed.isdisjoint(theirs)):
            return False
        if fits := all(_compatible(spans[a], spans[b]) for a in ours for b in theirs):
            join(one, other)
        return fits

    for one, other in _likeliest_first(spans, traces):
        try_to_join(one, other)
    if len(spans) > _MAX_NEIGHBOURS:
        _pair_in_turn(spans, [group[0] for group in group_of if len(group) == 1], try_to_join)
    groups = [group for number, group in enumerate(group_of) if group[0] == number]
    return [[index for number in group for index in copies[number]] for group in groups]


def repeats_usage(wrapper: SpanIdentity, others: Sequence[SpanIdentity]) -> bool:
    """It calls itself a call, but its tokens are the sum of those of several calls below it."""
    if len(others) < 2:
        return False
    by_producer = defaultdict(list)
    for other in {identity.span_id: identity for identity in others}.values():
        by_producer[other.producer].append(other.tokens or 0)
    return any(
        sum(map(bool, tokens)) > 1 and sum(tokens) == wrapper.tokens
        for tokens in by_producer.values()
    )


def _are_distinct(identities: Sequence[SpanIdentity]) -> bool:
    """One producer's spans, none within another: most traces, and nothing in them can match."""
    parents = {identity.parent_id for identity in identities}
    return len({identity.producer for identity in identities}) == 1 and parents.isdisjoint(
        [identity.span_id for identity in identities]
    )


def _copies(identities: Sequence[SpanIdentity]) -> list[list[int]]:
    """The indexes of each span, with the span itself before its log events."""
    by_span: defaultdict[object, list[int]] = defaultdict(list)
    for index, identity in enumerate(identities):
        if identity.may_repeat and identity.tokens:
            by_span[identity.parent_id, identity.start, identity.end, identity.tokens].append(index)
        else:
            by_span[identity.span_id].append(index)
    copies: list[list[int]] = []
    for indexes in by_span.values():
        if len(indexes) > 1 and not identities[indexes[0]].may_repeat:
            indexes.sort(key=lambda index: identities[index].start - identities[index].end)
            # Where calls have no spans of their own, their events all name the span around them.
            by_response = defaultdict(list)
            for index in indexes:
                by_response[identities[index].response_id].append(index)
            if len(by_response.keys() - {""}) > 1:
                copies += by_response.values()
                continue
        copies.append(indexes)
    return copies


def _likeliest_first(
    identities: Sequence[SpanIdentity], traces: list[int]
) -> list[tuple[int, int]]:
    def unlikeliness(candidate: tuple[int, int, int]) -> tuple[object, ...]:
        rule, a, b = candidate[0], identities[candidate[1]], identities[candidate[2]]
        # Between concurrent calls, equal usage and outcome tell more than the clock does.
        differences = (a.tokens != b.tokens) + (a.failed != b.failed)
        distance = abs(a.start - b.start) + abs(a.end - b.end)
        is_apart = traces[candidate[1]] != traces[candidate[2]]
        return rule, differences, distance, is_apart, sorted([a.span_id, b.span_id])

    candidates = list(_candidates(identities, traces))
    if len(identities) > 2:
        candidates.sort(key=unlikeliness)
    return [(one, other) for _, one, other in candidates]


def _candidates(
    identities: Sequence[SpanIdentity], traces: list[int]
) -> Iterator[tuple[int, int, int]]:
    """Pairs that could be one call, each with the rule that suggests it."""
    by_id = {identity.span_id: index for index, identity in enumerate(identities)}
    by_response = defaultdict(list)
    for index, identity in enumerate(identities):
        by_response[identity.response_id].append(index)
        if identity.parent_id in by_id:
            yield _BY_PARENT, index, by_id[identity.parent_id]

    nameless = set()
    for response_id, indexes in by_response.items():
        producers = {identities[index].producer for index in indexes}
        # An id that one producer gives to two calls, as a mock's may be, identifies nothing.
        if response_id and len(indexes) == len(producers) <= _MAX_PRODUCERS:
            yield from [(_BY_RESPONSE, one, other) for one, other in combinations(indexes, 2)]
        else:
            nameless.update(indexes)
    # A gateway may make up an id of its own.
    nameless.update(
        n
        for n, identity in enumerate(identities)
        if identity.is_gateway and len(by_response[identity.response_id]) == 1
    )
    if nameless and len({identity.producer for identity in identities}) > 1:
        pairs = _pairs_in_time(identities, nameless, [0] * len(traces))
        if len(set(traces)) > 1:  # in a burst, other traces' spans come between a trace's own
            pairs |= _pairs_in_time(identities, nameless, traces)
        yield from [(_BY_TIME, one, other) for one, other in pairs]


def _pairs_in_time(
    identities: Sequence[SpanIdentity], nameless: set[int], traces: list[int]
) -> set[tuple[int, int]]:
    """In a burst of calls, duplicates that start far apart in the order still end side by side."""
    pairs = set()
    for moment in ("start", "end"):
        order = sorted(
            range(len(identities)),
            key=lambda i: (traces[i], getattr(identities[i], moment), identities[i].span_id),
        )
        for place, one in enumerate(order):
            for other in order[place + 1 : place + 1 + _MAX_NEIGHBOURS]:
                a, b = identities[one], identities[other]
                gap_s = getattr(b, moment) - getattr(a, moment)
                if gap_s > _MAX_START_GAP_S or traces[one] != traces[other]:
                    break
                if (one in nameless or other in nameless) and _coincide(a, b):
                    pairs.add((min(one, other), max(one, other)))
    return pairs


def _pair_in_turn(
    spans: Sequence[SpanIdentity], single: list[int], try_to_join: Callable[[int, int], bool]
) -> None:
    """In a large burst of equal calls, each producer's spans have only one another as neighbours.

    So each span that is still single takes the earliest of another producer's that fits.
    """
    waiting: defaultdict[object, dict[int, deque[int]]] = defaultdict(dict)
    for one in sorted(single, key=lambda index: (spans[index].end, spans[index].span_id)):
        span = spans[one]
        queues = waiting[span.failed, span.tokens]
        for producer, queue in islice(queues.items(), _MAX_PRODUCERS):
            while queue and span.end - spans[queue[0]].end > _MAX_START_GAP_S:
                queue.popleft()
            fitting = (
                other
                for other in islice(queue, _MAX_NEIGHBOURS * (producer != span.producer))
                if not (span.response_id and spans[other].response_id)
                and _coincide(span, spans[other])
                and try_to_join(one, other)
            )
            if (other := next(fitting, None)) is not None:
                queue.remove(other)
                break
        else:
            queues.setdefault(span.producer, deque()).append(one)


def _coincide(one: SpanIdentity, other: SpanIdentity) -> bool:
    if one.producer == other.producer or one.failed != other.failed:
        return False
    if one.is_gateway != other.is_gateway:
        return _is_proxied(one, other)
    if one.service and other.service and one.service != other.service:
        return False
    if one.is_detached != other.is_detached and _is_its_client(one, other):
        return True
    if abs(one.start - other.start) > _MAX_START_GAP_S:
        return False
    shared = min(one.end, other.end) - max(one.start, other.start)
    whole = max(one.end, other.end) - min(one.start, other.start)
    coincide = shared >= _MIN_OVERLAP * whole or (shared > 0 and whole - shared < _OVERHEAD_S)
    # A framework's span may go on for long after the client's, while it reads the answer.
    inner_s = min(one.end - one.start, other.end - other.start)
    repeats = bool(one.tokens) and one.tokens == other.tokens and shared >= 0.9 * inner_s > 0
    # Or it ends at once, having made a stream that sends its request when it is first read.
    first, second = (one, other) if one.start <= other.start else (other, one)
    is_lazy = first.start == first.end and first.parent_id == second.parent_id != b""
    repeats = repeats or (is_lazy and one.tokens == other.tokens)
    return (coincide or repeats) and _is_one_model(one, other)


def _is_its_client(one: SpanIdentity, other: SpanIdentity) -> bool:
    """On a busy event loop, a framework's span may be far longer than its client's."""
    framework, client = (one, other) if one.is_detached else (other, one)
    is_within = framework.start <= client.start and client.end <= framework.end
    return is_within and _is_one_model(one, other) and one.tokens == other.tokens


def _is_one_model(one: SpanIdentity, other: SpanIdentity) -> bool:
    return one.model in other.model or other.model in one.model


def _is_proxied(one: SpanIdentity, other: SpanIdentity) -> bool:
    """The models tell nothing, since a client asks a gateway for an alias."""
    gateway, client = (one, other) if one.is_gateway else (other, one)
    return (
        gateway.start > client.start - _OVERHEAD_S
        and abs(client.end - gateway.end) <= _MAX_GATEWAY_LAG_S
        and (gateway.tokens == client.tokens or not (gateway.tokens and client.tokens))
    )


def _compatible(one: SpanIdentity, other: SpanIdentity) -> bool:
    if one.response_id and other.response_id and one.response_id != other.response_id:
        # Unless a framework around the call, or a gateway, made up an id of its own.
        is_around = _is_nested(one, other) or one.is_gateway != other.is_gateway
        return is_around and bool(one.tokens) and one.tokens == other.tokens
    if one.producer != other.producer:
        return True
    # One producer writes one span for a call, unless one span wraps another and repeats it.
    return _is_nested(one, other) and (
        one.tokens == other.tokens or None in (one.tokens, other.tokens)
    )


def _is_nested(one: SpanIdentity, other: SpanIdentity) -> bool:
    return one.parent_id == other.span_id or other.parent_id == one.span_id
