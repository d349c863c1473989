"""One watched quantity."""

from enum import StrEnum
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import asdict, replace


class State(StrEnum):
    OK = "ok"
    BREACHED = "breached"
    NO_DATA = "no data"


class Subject(Struct, frozen=True, omit_defaults=True, order=True, gc=False):
    """What a signal is about: a target, a suite on a target, a service, or a kind of judging."""

    suite: str = ""
    target: str = ""
    service: str = ""
    environment: str = ""  # of a service
    # Each of these narrows a suite or a service.
    task_class: str = ""
    model: str = ""
    tool: str = ""
    feedback: str = ""
    kind: str = ""

    @property
    def source(self) -> str:
        """The target or service whose calls are measured."""
        return self.service or self.target

    @property
    def labels(self) -> dict[str, str]:
        return {name: value for name, value in asdict(self).items() if value}

    @property
    def id(self) -> str:
        """It names each part, so that a target and a service may share a name."""
        return urlencode(self.labels)

    @property
    def whole(self) -> "Subject":
        """Without what narrows it."""
        return Subject(self.suite, self.target, self.service, self.environment, kind=self.kind)

    def narrowed(self, task_class: str) -> "Subject":
        return replace(self, task_class=task_class)


class Signal(Struct, frozen=True, kw_only=True, gc=False):
    name: str
    about: Subject
    owner: str = ""
    state: State
    unit: str = "ratio"  # or "seconds", "usd", "tokens"
    higher_is_worse: bool = True
    value: float | None = None
    lower: float | None = None
    upper: float | None = None
    samples: int = 0
    baseline: float | None = None
    threshold: float | None = None  # None if it is only tracked
    onset: float | None = None  # when its breach, or its blindness, began
    as_of: float | None = None  # the time of its latest data
    measured_from: float | None = None  # and of the earliest that its value is of
    urgent: bool = False  # breached badly enough to page
    is_suspected: bool = False  # the evidence for a breach of its fixed limit is adding up
    blind: bool = False  # it has no data, and should have
    corrected: bool | None = None  # for the judge's mistakes; None where there is no judge
    # Of a judged rate: the least that a day's verdicts find, and the cap that finds its threshold.
    least_change: float | None = None
    budget_needed_usd: float | None = None
    note: str = ""  # why it is in this state; never user text
    model: str = ""  # the one that is slow, where others in the same signal are not

    @property
    def is_troubled(self) -> bool:
        return self.state == State.BREACHED or self.blind

    @property
    def is_past_threshold(self) -> bool:
        """Whether or not its test has had the evidence to call that a breach."""
        if self.value is None or self.threshold is None:
            return False
        return self.value > self.threshold if self.higher_is_worse else self.value < self.threshold

    @property
    def could_be_at_threshold(self) -> bool:
        if self.lower is None or self.upper is None or self.threshold is None:
            return False
        return self.lower <= self.threshold <= self.upper

    @property
    def key(self) -> str:
        """As people type it."""
        return "/".join([self.name, *self.about.labels.values()])

    @property
    def id(self) -> str:
        return f"{self.name}?{self.about.id}"
