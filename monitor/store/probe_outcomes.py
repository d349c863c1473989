"""How a suite's latest probes ended, without the cost of decoding them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, select

from monitor.core.verdict import Verdict
from monitor.evals.base import STEP
from monitor.store.schema import calls, verdicts
from monitor.store.sql import in_parts

MAX_PROBES = 4000

_OWN_VERDICT = verdicts.c.call_seq == calls.c.seq
_decode_verdict = msgspec.json.Decoder(Verdict).decode


class ProbeOutcome(NamedTuple):
    """The last call of one run of a case."""

    at: float
    id: str
    confirming: bool
    total_s: float | None
    outcome: str
    code: str


class ProbeDetail(NamedTuple):
    total_s: float | None
    reason: str


def by_case(
    connection: Connection, suite: str, target: str, limit: int = MAX_PROBES
) -> defaultdict[str, list[ProbeOutcome]]:
    """Newest first."""
    columns = calls.c["case_id", "at", "id", "confirming", "total_s"]
    query = (
        select(*columns, verdicts.c.outcome, verdicts.c.code)
        .join(verdicts, _OWN_VERDICT)
        .where(calls.c.source == target, calls.c.suite == suite)
        .order_by(calls.c.at.desc(), calls.c.seq.desc())
        .limit(min(limit, MAX_PROBES))
    )
    found = defaultdict(list)
    for case, *rest in connection.execute(query).all():
        if (probe := ProbeOutcome._make(rest)).code != STEP:
            found[case].append(probe)
    return found


def details(connection: Connection, call_ids: Sequence[str]) -> dict[str, ProbeDetail]:
    """Of those that are still stored."""
    query = select(calls.c.id, calls.c.total_s, verdicts.c.record).join(verdicts, _OWN_VERDICT)
    return {
        call_id: ProbeDetail(total_s, (v := _decode_verdict(record)).reason or v.code)
        for part in in_parts(call_ids)
        for call_id, total_s, record in connection.execute(query.where(calls.c.id.in_(part)))
    }
