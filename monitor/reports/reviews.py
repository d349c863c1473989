"""The review queue, as a reviewer sees it."""

from hashlib import blake2b

from msgspec import Struct
from sqlalchemy import Connection

from monitor.load import Config
from monitor.reports.calls import CallReport, case_of, report_of
from monitor.stats.judge_accuracy import MIN_REVIEWS, accuracy
from monitor.stats.ppi import Estimate
from monitor.store import browsing, kv, reviews
from monitor.store.browsing import CallRow


class JudgeHealth(Struct, frozen=True):
    kind: str
    judge: str  # its model and prompt version
    trouble: str
    reviews: int
    sensitivity: Estimate | None
    specificity: Estimate | None
    # Before its error can be allowed for: reviews in which a person fails the answer, or passes it.
    failing_needed: int = 0
    passing_needed: int = 0


class Answers(Struct, frozen=True):
    judge_fails: bool
    person_fails: bool | None
    is_own: bool


class Review(Struct, frozen=True):
    seq: int
    kind: str
    criteria: list[str]
    call: CallReport
    answers: Answers | None  # until there are, the call carries no verdict and no marks


class Queue(Struct, frozen=True):
    waiting: int
    review: Review | None
    judges: list[JudgeHealth]


def queue(
    connection: Connection, config: Config, asked: tuple[int, str] | None, reviewer: str = ""
) -> Queue:
    """Shows the one that was asked for, if it is still there, and otherwise the next."""
    waiting = reviews.waiting(connection)
    if reviewer:  # each has an order of their own, so that two seldom meet
        waiting.sort(
            key=lambda one: (not one.is_breach, blake2b(f"{one}{reviewer}".encode()).digest())
        )
    candidates = [*filter(None, [asked]), *(one[:2] for one in waiting)]
    review = next(
        filter(None, (_review(connection, config, *c, reviewer) for c in candidates)), None
    )
    judges = reviews.latest_judges(connection).items()
    return Queue(len(waiting), review, [health_of(connection, *judge) for judge in judges])


def health_of(connection: Connection, kind: str, judge: str) -> JudgeHealth:
    reviewed, trouble = reviews.of_judge(connection, kind, judge), kv.judge_trouble(connection)
    rates = accuracy(reviewed)
    failing, passing = (max(MIN_REVIEWS - (rate.judged if rate else 0), 0) for rate in rates)
    reason = trouble.reason if trouble else ""
    return JudgeHealth(kind, judge, reason, reviewed.count, *rates, failing, passing)


def _review(
    connection: Connection, config: Config, seq: int, kind: str, reviewer: str
) -> Review | None:
    entry, found = reviews.entry(connection, seq, kind), browsing.by_seqs(connection, [seq])
    if not (entry and found):
        return None
    answers, verdicts = None, []
    if entry.reviewed_at is not None:
        answers = Answers(entry.judge_fails, entry.person_fails, entry.reviewer == reviewer)
        verdicts = [v for v in browsing.verdicts_of(connection, found)[seq] if v.kind == kind]
    call = report_of(config, found[0], verdicts, browsing.texts_of(connection, found).get(seq))
    return Review(seq, kind, _criteria(config, found[0], kind), call, answers)


def _criteria(config: Config, stored: CallRow, kind: str) -> list[str]:
    """A reviewer must hold the answer to the standard that the judge was given."""
    if case := case_of(config, stored):
        return config.suites[stored.suite].kind.criteria(case)
    judge = config.settings.judge
    return judge.rubrics[kind].criteria if judge and kind in judge.rubrics else []
