"""Keeps the store's size bounded, a little at a time so that nothing else waits long."""

import msgspec
from sqlalchemy import Connection, delete, func, select, update

from monitor.config.settings import Retention
from monitor.core.clock import DAY, HOUR, day_of
from monitor.core.verdict import Verdict
from monitor.store import manual_runs, outlines, slots, sums
from monitor.store.schema import (
    calls,
    events,
    incidents,
    judged_rollups,
    reviews,
    rollups,
    signal_history,
    spend,
    summaries,
    texts,
    verdicts,
)
from monitor.store.sql import to_json
from monitor.store.summaries import SUMMARISED_S

_AT_ONCE = 2000
# Deleted text is overwritten by way of the log, which must fit on a disk that is nearly full.
_MAX_TEXT_AT_ONCE = 2 * 10**6
_SLOTS_KEPT_S = 35 * DAY


def prune(connection: Connection, keep: Retention, now: float) -> bool:
    """True if there is more to do."""
    slots.forget(connection, now - _SLOTS_KEPT_S)
    manual_runs.forget(connection, now - keep.calls)
    connection.execute(delete(spend).where(spend.c.day < day_of(now - keep.rollups)))
    connection.execute(delete(events).where(events.c.at < now - keep.rollups))
    connection.execute(delete(incidents).where(incidents.c.ends_at < now - keep.rollups))
    connection.execute(delete(reviews).where(reviews.c.queued_at < now - keep.rollups))
    for table, kept_s in (
        (rollups, keep.rollups),
        (judged_rollups, keep.rollups),
        (summaries, min(keep.rollups, SUMMARISED_S)),
        (signal_history, keep.calls),
    ):
        connection.execute(delete(table).where(table.c.hour < int((now - kept_s) // HOUR)))
    sums.prune(connection, int((now - keep.rollups) // HOUR))
    outlines.prune(connection, now - keep.text)
    return _prune_text(connection, keep, now) or _prune_calls(connection, keep, now)


def _prune_text(connection: Connection, keep: Retention, now: float) -> bool:
    excess = (connection.scalar(select(func.sum(texts.c.size))) or 0) - keep.max_text_size
    oldest = select(texts.c.call_seq, texts.c.at, texts.c.size).order_by(texts.c.at)
    expired, freed = [], 0
    for seq, at, size in connection.execute(oldest.limit(_AT_ONCE)).all():
        if (freed >= excess and at >= now - keep.text) or freed >= _MAX_TEXT_AT_ONCE:
            break
        expired.append(seq)
        freed += size
    connection.execute(delete(texts).where(texts.c.call_seq.in_(expired)))
    _strip_quotations(connection, expired)
    unanswerable = reviews.c.call_seq.in_(expired) & reviews.c.reviewed_at.is_(None)
    connection.execute(delete(reviews).where(unanswerable))
    return len(expired) >= _AT_ONCE or freed >= _MAX_TEXT_AT_ONCE


def _strip_quotations(connection: Connection, seqs: list[int]) -> None:
    """A verdict's reason and claims quote the call, so they expire with its text."""
    query = select(verdicts.c.call_seq, verdicts.c.record).where(
        verdicts.c.call_seq.in_(seqs), verdicts.c.record.is_not(None)
    )
    for seq, record in connection.execute(query).all():
        verdict = msgspec.json.decode(record, type=Verdict)
        if (bare := verdict.without_text()) != verdict:
            this_one = (verdicts.c.call_seq == seq) & (verdicts.c.kind == verdict.kind)
            connection.execute(update(verdicts).where(this_one).values(record=to_json(bare)))


def _prune_calls(connection: Connection, keep: Retention, now: float) -> bool:
    newest = connection.scalar(select(func.max(calls.c.seq))) or 0
    # A flood of live calls must not push out the probes, which the budget bounds.
    too_many = (calls.c.seq <= newest - keep.max_calls) & (calls.c.suite == "")
    oldest = select(calls.c.seq).limit(_AT_ONCE)
    expired = set(connection.scalars(oldest.where(calls.c.at < now - keep.calls)))
    expired.update(connection.scalars(oldest.where(too_many).order_by(calls.c.seq)))
    has_more, freed = len(expired) >= _AT_ONCE, 0
    sizes = select(texts.c.call_seq, texts.c.size).where(texts.c.call_seq.in_(expired))
    for seq, size in connection.execute(sizes.order_by(texts.c.call_seq)).all():
        if freed >= _MAX_TEXT_AT_ONCE:
            expired.remove(seq)
            has_more = True
        freed += size
    unanswerable = reviews.c.call_seq.in_(expired) & reviews.c.reviewed_at.is_(None)
    connection.execute(delete(reviews).where(unanswerable))
    for column in (texts.c.call_seq, verdicts.c.call_seq, calls.c.seq):
        connection.execute(delete(column.table).where(column.in_(expired)))
    return has_more
