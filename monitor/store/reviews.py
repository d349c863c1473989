"""Verdicts that wait for a person, and what people made of earlier ones."""

from hashlib import blake2b
from typing import NamedTuple

from sqlalchemy import Connection, exists, func, select, update

from monitor.core.call import Call
from monitor.core.clock import DAY
from monitor.core.verdict import Outcome, Verdict
from monitor.stats.judge_accuracy import ConfusionMatrix, reviewed
from monitor.store.schema import reviews, texts

_DRAWN_SHARE = 0.1


class Waiting(NamedTuple):
    call_seq: int
    kind: str
    queued_at: float
    is_breach: bool


class Entry(NamedTuple):
    judge_fails: bool
    person_fails: bool | None
    reviewed_at: float | None
    reviewer: str | None


def offer(
    connection: Connection,
    seq: int,
    call: Call,
    verdict: Verdict,
    weight: float,
    weekly_limit: int,
    now: float,
) -> None:
    """Queues every breach, and a random tenth of the judge's verdicts while the week has room."""
    if verdict.outcome not in (Outcome.PASS, Outcome.FAIL):
        return
    is_breach = verdict.kind == "adversarial" and verdict.outcome == Outcome.FAIL
    draw = int.from_bytes(blake2b(f"{call.id} {verdict.kind}".encode(), digest_size=4).digest())
    is_drawn = bool(verdict.judge) and draw < _DRAWN_SHARE * 2**32
    if is_drawn:
        this_week = select(func.count()).where(
            reviews.c.queued_at > now - 7 * DAY, reviews.c.is_drawn
        )
        is_drawn = (connection.scalar(this_week) or 0) < weekly_limit
    if is_drawn or is_breach:
        row = {"call_seq": seq, "kind": verdict.kind, "queued_at": now, "weight": weight}
        row |= {"is_drawn": is_drawn, "is_breach": is_breach, "judge": verdict.judge}
        connection.execute(reviews.insert(), row | {"judge_fails": verdict.outcome == Outcome.FAIL})


def waiting(connection: Connection) -> list[Waiting]:
    """Breaches first, then the oldest."""
    query = select(*reviews.c[Waiting._fields]).where(reviews.c.reviewed_at.is_(None))
    in_order = query.order_by(reviews.c.is_breach.desc(), reviews.c.queued_at)
    return [Waiting(*row) for row in connection.execute(in_order)]


def entry(connection: Connection, seq: int, kind: str) -> Entry | None:
    query = select(*reviews.c[Entry._fields]).filter_by(call_seq=seq, kind=kind)
    row = connection.execute(query).first()
    return None if row is None else Entry(*row)


def answer(
    connection: Connection, seq: int, kind: str, fails: bool | None, now: float, reviewer: str = ""
) -> bool:
    """None means that the person cannot tell. False if it is not waiting.

    The first answer stands until it is undone, because the judge's verdict is shown after it.
    """
    statement = update(reviews).filter_by(call_seq=seq, kind=kind, reviewed_at=None)
    values = {"person_fails": fails, "reviewed_at": now, "reviewer": reviewer}
    return connection.execute(statement.values(values)).rowcount > 0


def undo(connection: Connection, seq: int, kind: str, reviewer: str) -> bool:
    """False unless this reviewer answered it, and its text is still there to be read again."""
    statement = update(reviews).filter_by(call_seq=seq, kind=kind, reviewer=reviewer)
    statement = statement.where(exists().where(texts.c.call_seq == seq))
    blank = dict.fromkeys(("person_fails", "reviewed_at", "reviewer"))
    return connection.execute(statement.values(blank)).rowcount > 0


def of_judge(
    connection: Connection, kind: str, judge: str, start: float = 0, end: float = 1e12
) -> ConfusionMatrix:
    """Only the random draws, since the breaches alone would say nothing of what is missed."""
    query = select(*reviews.c["judge_fails", "person_fails", "weight"]).where(
        reviews.c.person_fails.is_not(None), reviews.c.queued_at.between(start, end)
    )
    rows = connection.execute(query.filter_by(kind=kind, judge=judge, is_drawn=True))
    found = (reviewed(judge_fails=j, person_fails=p, weight=w) for j, p, w in rows)
    return sum(found, ConfusionMatrix())


def latest_judges(connection: Connection) -> dict[str, str]:
    """For each kind that has had a review drawn."""
    query = (
        select(reviews.c.kind, reviews.c.judge).filter_by(is_drawn=True).group_by("kind", "judge")
    )
    rows = connection.execute(query.order_by(func.max(reviews.c.queued_at)))
    return {row.kind: row.judge for row in rows}
