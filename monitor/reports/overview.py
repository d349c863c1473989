"""Finds signals by what a person typed or a link gave, and groups them by subject."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection

from monitor.core.signal import Signal, State, Subject
from monitor.detection.specs import spec_of
from monitor.signals.catalogue import AVAILABILITY
from monitor.store.signals import current, current_beside

ABOUT = Subject.__struct_fields__
_MAX_SUGGESTED, _MIN_SAMPLES = 10, 100
_RANKS = {"breached": 1, "blind": 2, "past": 3, "healthy": 4, "waiting": 5}
_INCIDENTAL = ("answer_length", "model_mix", "judge_drift")


class Miss(Struct, frozen=True, omit_defaults=True):
    error: str
    suggestions: list[Signal] = []
    is_all_clear: bool = False  # the worst was asked for, and nothing is wrong


class NoSuchSignal(Exception):
    def __init__(self, error: str, near: Sequence[Signal] = (), is_all_clear: bool = False) -> None:
        super().__init__(error)
        self.miss = Miss(error, sorted(near, key=severity_order)[:_MAX_SUGGESTED], is_all_clear)


def severity_order(signal: Signal) -> tuple[int, float, str, Subject]:
    """Sorts the worst first: pages, other breaches, blindness; and of equals, the earliest."""
    is_breached = signal.state == State.BREACHED
    return (
        0 if signal.urgent and is_breached else _RANKS[grade(signal)],
        signal.onset or 0,
        signal.name,
        signal.about,
    )


def query_for(signal: Signal) -> dict[str, str]:
    return {"signal": signal.name, **signal.about.labels}


def about_in(query: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name in ABOUT if (value := query.get(name))}


def within(signals: Sequence[Signal], about: Mapping[str, str]) -> Sequence[Signal]:
    for name, value in about.items():
        signals = [signal for signal in signals if getattr(signal.about, name) == value]
    return signals


def look_up(connection: Connection, query: Mapping[str, str], now: float) -> Signal:
    """As `find` does. An alert's link names its subject, which spares reading every service."""
    if source := query.get("service") or query.get("target"):
        with suppress(NoSuchSignal):
            return find(current_beside(connection, [source], now), query)
    return find(current(connection, now), query)


def find(signals: Sequence[Signal], query: Mapping[str, str]) -> Signal:
    """`signal` is a name, a key or a part of one; without it, this finds the worst."""
    if not signals:
        raise NoSuchSignal("There are no signals yet; they appear once the daemon has measured.")
    typed = query.get("signal", "").strip()
    about = about_in(query)
    named = within(signals, about)
    if not typed:
        if troubled := [s for s in named if s.is_troubled]:
            return min(troubled, key=severity_order)
        raise NoSuchSignal(
            "Nothing is breached or blind. Name a signal to see it anyway.", named, True
        )

    parts = typed.lower().replace("/", " ").split()
    fitting = (
        [s for s in named if s.name == typed and s.about.labels == about]
        or [s for s in named if typed in (s.name, s.key)]
        or [s for s in named if all(part in s.key.lower() for part in parts)]
    )
    for candidates in (fitting, [s for s in fitting if s.is_troubled]):
        if len(candidates) == 1:
            return candidates[0]
    asked = "/".join([typed, *about.values()])
    if fitting:
        raise NoSuchSignal(f"{len(fitting):,} signals match {asked!r}.", fitting)
    raise NoSuchSignal(
        f"No signal matches {asked!r}.", _resembling(signals, [*parts, *about.values()])
    )


def _resembling(signals: Sequence[Signal], parts: list[str]) -> list[Signal]:
    words = [{s.name, *s.about.labels.values()} for s in signals]
    known = set[str]().union(*words)
    meant = {word for part in parts[: len(ABOUT)] for word in get_close_matches(part, known, 1)}
    best = max(len(meant & own) for own in words)
    return [s for s, own in zip(signals, words, strict=True) if 0 < best == len(meant & own)]


class Counts(NamedTuple):
    breached: int
    blind: int
    past: int  # their threshold, without the evidence for a breach
    waiting: int  # without data, and not expected to have any yet
    healthy: int

    @classmethod
    def of(cls, signals: Sequence[Signal]) -> "Counts":
        return cls.of_grades(list(map(grade, signals)))

    @classmethod
    def of_grades(cls, grades: list[str]) -> "Counts":
        return cls(*map(grades.count, cls._fields))

    @property
    def grade(self) -> str:
        """A baseline that is still being learnt does not make the whole unhealthy."""
        worst = (name for name in ("breached", "blind", "past", "healthy") if getattr(self, name))
        return next(worst, "waiting")


class Group(NamedTuple):
    about: dict[str, str]
    members: list[Signal]
    counts: Counts

    @property
    def signals(self) -> list[Signal]:
        """The worst first."""
        return sorted(self.members, key=severity_order)

    @property
    def wrong(self) -> list[Signal]:
        count = self.counts.breached + self.counts.blind + self.counts.past
        return self.signals[:count] if count else []

    @property
    def headline(self) -> Signal:
        """What is in trouble, or else what the group is there to measure."""
        return min(
            self.signals,
            key=lambda s: (severity_order(s)[0], s.value is None, s.name in _INCIDENTAL),
        )


def grade(signal: Signal) -> str:
    if signal.state == State.NO_DATA:
        return "blind" if signal.blind else "waiting"
    if signal.state == State.BREACHED:
        return "breached"
    return "past" if signal.is_past_threshold and _is_worth_a_look(signal) else "healthy"


def _is_worth_a_look(signal: Signal) -> bool:
    """Some noisy value is always past its threshold. A service's objective is a promise, though."""
    is_objective = bool(signal.about.service) and signal.baseline is None
    return (is_objective and signal.samples >= _MIN_SAMPLES) or not signal.could_be_at_threshold


def grouped(signals: Sequence[Signal], *names: str) -> list[Group]:
    """Those that are about `names[0]`, by all of `names`. Groups in trouble come first."""
    by_subject, members = defaultdict(list), defaultdict[tuple[str, ...], list[Signal]](list)
    for signal in signals:
        by_subject[signal.about].append(signal)
    for about, own in by_subject.items():
        if getattr(about, names[0]):
            members[tuple(getattr(about, name) for name in names)] += own
    groups = [
        Group(
            {n: v for n, v in zip(names, values, strict=True) if v},
            own,
            Counts.of(own),
        )
        for values, own in sorted(members.items())
    ]
    return sorted(groups, key=_trouble_order)


def _trouble_order(group: Group) -> tuple[int, bool]:
    """By its worst signal; and of equals, first one whose users are getting errors."""
    wrong = group.wrong
    if not wrong:
        return len(_RANKS), True
    return severity_order(wrong[0])[0], all(s.name != AVAILABILITY.name for s in wrong)


def containing(signals: Sequence[Signal], typed: str) -> list[Signal]:
    """Each word must be in its name, title, meaning or note, or in what it is about."""
    parts = typed.casefold().replace("\u2019", "'").split()

    def has_all(signal: Signal) -> bool:
        text = f"{_described(signal.name)} {signal.key} {signal.note}".casefold()
        return all(part in text for part in parts)

    return list(filter(has_all, signals)) if parts else list(signals)


@lru_cache(maxsize=256)
def _described(name: str) -> str:
    return f"{spec_of(name).title} {spec_of(name).meaning} {spec_of(name).alert}"
