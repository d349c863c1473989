"""A new release beside an old one, and what comparing them found."""

from math import sqrt
from typing import Literal

from msgspec import Struct

from monitor.core.clock import DAY, HOUR
from monitor.core.rollup import ENVIRONMENT, SeriesKey, without_snapshot

MODEL = "model"
VERDICTS = ("safe", "worse", "unknown")

OLD, NEW = 0, 1
WINDOW_S = 7 * DAY  # how far back two arms are compared
MAX_LEAN = 10.0

CanaryVerdict = Literal["safe", "worse", "unknown"]


class Arms(Struct, frozen=True):
    service: str
    label: str
    old: str
    new: str
    environment: str = ""

    @property
    def labels(self) -> dict[str, str]:
        return {name: value for name in Arms.__struct_fields__ if (value := getattr(self, name))}

    def arm_of(self, key: SeriesKey) -> int | None:
        if (key.service, key.label(ENVIRONMENT)) != (self.service, self.environment):
            return None
        value, values = key.as_labels().get(self.label), (self.old, self.new)
        if self.label == MODEL and without_snapshot(self.old) != without_snapshot(self.new):
            value = without_snapshot(key.model)
            values = without_snapshot(self.old), without_snapshot(self.new)
        return values.index(value) if value in values else None


class Question(Arms, frozen=True):
    """With no environment, it is of production."""

    tolerate: str = ""  # such as "cost=0.4,latency=30%"


class Finding(Struct, frozen=True):
    """Harm is positive: points of a share that is bad, or the rise in a level over the old one."""

    name: str
    title: str
    is_share: bool
    verdict: CanaryVerdict
    tolerance: float
    difference: float | None = None
    lower: float | None = None
    upper: float | None = None  # more harm than this is ruled out
    old: float | None = None  # each arm's own figure, on the same mix of tasks
    new: float | None = None
    unit: str = "ratio"
    old_samples: int = 0
    new_samples: int = 0
    was_proven_earlier: bool = False  # it stays `worse`, though this interval would not say so


class Unmeasured(Struct, frozen=True):
    name: str
    title: str
    reason: str


class Comparison(Arms, frozen=True, kw_only=True):
    verdict: CanaryVerdict
    summary: str
    old_calls: int = 0  # in the hours and kinds of task that both arms served
    new_calls: int = 0
    more_calls: int | None = None  # that the new arm needs, if the verdict is unknown
    findings: list[Finding] = []
    not_measured: list[Unmeasured] = []
    since: float | None = None
    old_last_at: float | None = None
    new_last_at: float | None = None
    as_of: float

    @property
    def arms(self) -> Arms:
        return Arms(self.service, self.label, self.old, self.new, self.environment)

    def is_live(self, now: float) -> bool:
        """Until an hour after the new arm is taken away, or a day after the old one is."""
        return now - (self.new_last_at or 0) < HOUR and now - (self.old_last_at or 0) < DAY


class Focus(Struct, frozen=True):
    """Kinds of judging on which a canary is still open."""

    arms: Arms
    kinds: list[str]
    lean: float  # how many times as much a verdict on the new arm is wanted


def lean_of(old_calls: float, new_calls: float) -> float:
    """Short of an even split, since the service's own rates rest on the larger arm."""
    return min(max(sqrt(old_calls / max(new_calls, 1)), 1 / MAX_LEAN), MAX_LEAN)
