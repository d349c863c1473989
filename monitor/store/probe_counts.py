"""How many of each target's probes were answered in a period."""

from collections import Counter

import msgspec
from sqlalchemy import Connection, func, select

from monitor.core.call import ErrorClass, Failure
from monitor.store.schema import HAS_FAILED, calls

# As for the signal, these say nothing about the target.
_NOT_ITS_FAULT = (ErrorClass.AUTH, ErrorClass.BAD_REQUEST, ErrorClass.MONITOR)


class _Call(msgspec.Struct):
    error: Failure | None = None


def availability(connection: Connection, target: str, start: float, end: float) -> tuple[int, int]:
    """Failed probes, and all that count."""
    # Naming the suites makes the period a seek in the index, and not a scan of all its probes.
    suites, first = [""], select(func.min(calls.c.suite)).where(calls.c.source == target)
    while suite := connection.scalar(first.where(calls.c.suite > suites[-1])):
        suites.append(suite)
    own = calls.c.source == target, calls.c.at >= start, calls.c.at < end
    sent = connection.scalar(select(func.count()).where(*own, calls.c.suite.in_(suites[1:]))) or 0
    query = select(calls.c.suite, calls.c.record).where(*own, HAS_FAILED)
    records = [record for suite, record in connection.execute(query) if suite]
    errors = (msgspec.json.decode(record, type=_Call).error for record in records)
    kinds = Counter(error.kind for error in errors if error)
    failed = sum(count for kind, count in kinds.items() if kind not in _NOT_ITS_FAULT)
    return failed, sent - len(records) + failed
