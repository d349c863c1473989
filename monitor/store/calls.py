"""Probes and sampled live calls, with their text. Text must be redacted before it comes here."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, func, select, update

from monitor.core.call import Call, Content, Feedback
from monitor.core.rollup import SeriesKey
from monitor.core.trace_ids import key_of
from monitor.core.verdict import Outcome, ProbeResult, Verdict
from monitor.evals.lint import CaseHistory
from monitor.store import schema, verdicts
from monitor.store.schema import calls, texts
from monitor.store.sql import insert_new, to_json

_MAX_FEEDBACK = 20  # on one call
_ADD_TEXTS = texts.insert()
decode_call = msgspec.json.Decoder(Call).decode


class Sample(NamedTuple):
    call: Call
    series: SeriesKey
    inclusion: float  # the probability with which it was kept


def add_samples(
    connection: Connection,
    samples: Sequence[Sample],
    session_keys: Mapping[bytes, int] | None = None,
) -> dict[int, Sample]:
    """Returns those that were new, by their sequence number. `session_keys` are by span id."""
    entries = [
        (call, _row(call, where.service, dict(where.labels), inclusion) | {"model": where.model})
        for call, where, inclusion in samples
    ]
    for call, row in entries:
        row["trace_key"] = key_of(call.trace_id)
        row["response_key"] = key_of(call.response_id.encode()) if call.response_id else None
        row["session_key"] = session_keys.get(call.span_id) if session_keys else None
    added = _add(connection, entries)
    numbers = (added.get(row["id"]) for _, row in entries)
    return {seq: sample for seq, sample in zip(numbers, samples, strict=True) if seq}


def add_feedback(
    connection: Connection, feedback: Feedback, response_id: str, trace_id: bytes, span_id: bytes
) -> None:
    """To the call that it names, or else to its span, or else to the last call of its trace."""
    if response_id:
        named = calls.c.response_key == key_of(response_id.encode())
    else:
        named = calls.c.trace_key == key_of(trace_id)
    query = select(calls.c.seq, calls.c.record).where(named).order_by(calls.c.seq.desc()).limit(100)
    if found := {seq: decode_call(record) for seq, record in connection.execute(query)}:
        seq = max(found, key=lambda n: (found[n].span_id == span_id, found[n].at))
        every = tuple(dict.fromkeys([*found[seq].feedback, feedback]))[-_MAX_FEEDBACK:]
        record = to_json(replace(found[seq], feedback=every))
        connection.execute(update(calls).filter_by(seq=seq).values(record=record))


def add_probe(connection: Connection, result: ProbeResult, call: Call) -> int | None:
    """None if it is stored already."""
    row = _row(call, result.target, {"task_class": result.task_class}, 1.0)
    row |= {"suite": result.suite, "case_id": result.case, "step": result.step}
    seq = _add(connection, [(call, row | {"confirming": result.confirming})]).get(call.id)
    if seq:
        verdict = verdicts.row(seq, call, result.verdict.kind, result.target, result.suite)
        verdicts.add(connection, [verdict | verdicts.decided(result.verdict)])
    return seq


def _row(call: Call, source: str, labels: Mapping[str, str], inclusion: float) -> dict[str, Any]:
    return {
        "id": call.id,
        "at": call.at,
        "source": source,
        "suite": "",
        "case_id": "",
        "step": "",
        "confirming": False,
        "model": call.model.replace("\0", ""),  # PostgreSQL has no such character
        "outcome": call.outcome,
        "labels": to_json(labels),
        "inclusion": inclusion,
        "total_s": call.timing.total_s,
        "cost_usd": call.cost_usd,
        "record": to_json(replace(call, content=None)),
    }


def _add(connection: Connection, entries: Sequence[tuple[Call, dict[str, Any]]]) -> dict[str, int]:
    if not entries:
        return {}
    statement = insert_new(connection.dialect.name, calls, "id", "seq")
    rows = connection.execute(statement, [row for _, row in entries])
    added: dict[str, int] = {row.id: row.seq for row in rows}
    text_rows = {}
    for call, row in entries:
        if call.content and (seq := added.get(row["id"])):
            record = msgspec.json.encode(call.content)
            text_rows[seq] = {
                "call_seq": seq,
                "at": call.at,
                "size": len(record),
                "record": record.decode(),
            }
    if text_rows:
        connection.execute(_ADD_TEXTS, list(text_rows.values()))
    return added


def with_text(connection: Connection, seq: int) -> Call | None:
    query = select(calls.c.record, texts.c.record).outerjoin(texts, texts.c.call_seq == calls.c.seq)
    row = connection.execute(query.where(calls.c.seq == seq)).first()
    if row is None:
        return None
    content = msgspec.json.decode(row[1], type=Content) if row[1] else None
    return replace(decode_call(row[0]), content=content)


def probed_after(connection: Connection, seq: int) -> tuple[set[tuple[str, str]], int]:
    """Each target and suite with a newer probe, and the newest sequence number."""
    newest = connection.scalar(select(func.max(calls.c.seq))) or 0
    query = select(calls.c.source, calls.c.suite).where(calls.c.seq > seq, calls.c.suite != "")
    rows = connection.execute(query.distinct()) if seq else ()
    return {(row.source, row.suite) for row in rows}, newest or -1


def probes_after(
    connection: Connection, target: str, suite: str, seq: int, since: float
) -> tuple[list[ProbeResult], int]:
    """Of one suite or all, oldest first and without text; and the newest sequence number."""
    newest = connection.scalar(select(func.max(calls.c.seq))) or 0
    if not seq:
        seq = (
            connection.scalar(select(func.min(calls.c.seq)).where(calls.c.at >= since))
            or newest + 1
        ) - 1
    columns = calls.c["suite", "case_id", "step", "confirming", "labels", "record"]
    # As an expression, so that the database reads the few new rows and not the target's index.
    source = calls.c.source + ""
    rows: Any = connection.execute(
        select(*columns, schema.verdicts.c.record.label("verdict"))
        .join(schema.verdicts, schema.verdicts.c.call_seq == calls.c.seq)
        .where(
            calls.c.seq > seq,
            source == target,
            calls.c.suite == suite if suite else calls.c.suite != "",
        )
        .order_by(calls.c.seq)
    )
    results = [
        ProbeResult(
            suite=name,
            case=case,
            step=step,
            confirming=confirming,
            target=target,
            task_class=msgspec.json.decode(labels)["task_class"],
            call=(call := decode_call(record)),
            at=call.at,
            verdict=msgspec.json.decode(verdict, type=Verdict),
        )
        for name, case, step, confirming, labels, record, verdict in rows
    ]
    return results, newest


def of_suite(
    connection: Connection, suite: str, targets: tuple[str, ...]
) -> dict[str, CaseHistory]:
    failed_at = func.max(calls.c.at).filter(schema.verdicts.c.outcome == Outcome.FAIL.value)
    query = (
        select(calls.c.case_id, func.min(calls.c.at), failed_at)
        .join(schema.verdicts, schema.verdicts.c.call_seq == calls.c.seq)
        .where(calls.c.source.in_(targets), calls.c.suite == suite)
        .group_by(calls.c.case_id)
    )
    return {name: CaseHistory(first, failed) for name, first, failed in connection.execute(query)}


def live_with_text(
    connection: Connection, since: float, service: str | None
) -> list[tuple[int, float, str]]:
    """Each answered call's number, its chance of having been kept, and its labels as JSON."""
    query = (
        select(*calls.c["seq", "inclusion", "labels"])
        .join(texts, texts.c.call_seq == calls.c.seq)
        .where(calls.c.suite == "", calls.c.outcome != "error", calls.c.at >= since)
        .order_by(calls.c.seq)
    )
    rows = connection.execute(query.where(calls.c.source == service) if service else query)
    return [(seq, inclusion, labels) for seq, inclusion, labels in rows]
