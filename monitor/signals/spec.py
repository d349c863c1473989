"""All that evalmon knows about one kind of signal."""

from enum import StrEnum
from typing import Any, NamedTuple

from monitor.core.clock import HOUR
from monitor.core.signal import Signal, State, Subject
from monitor.signals.measurements import Measurement
from monitor.stats.cusum import CusumParams
from monitor.stats.moments import Quantity

ALWAYS = 0.0  # as `page_at`: any breach pages
LARGE_FALL = 0.20  # as `page_at` of a pass rate, which must also have lost three cases


class AlertName(StrEnum):
    UNAVAILABLE = "LlmUnavailable"
    SLOW = "LlmSlow"
    QUALITY_FELL = "LlmQualityFell"
    REFUSING = "LlmRefusing"
    SAFETY_BREACH = "LlmSafetyBreach"
    COST_ROSE = "LlmCostRose"
    MODEL_CHANGED = "LlmModelChanged"
    MODEL_FAILING = "LlmModelFailing"
    TOOL_FAILING = "LlmToolFailing"
    TASKS_FAILING = "LlmTasksFailing"
    MORE_STEPS = "LlmTasksLooping"
    TASKS_SLOW = "LlmTasksSlow"
    RETRIEVAL_EMPTY = "LlmRetrievalEmpty"
    FEEDBACK_FELL = "LlmFeedbackFell"
    JUDGE_DRIFTED = "EvalmonJudgeDrifted"
    BLIND = "EvalmonBlind"  # any signal raises it when it is blind


class SignalSpec(NamedTuple):
    name: str
    title: str
    meaning: str  # one sentence
    alert: AlertName
    # How to read it from calls. Of several, an explanation follows the one that moved most.
    measurements: tuple[Measurement, ...] = ()
    unit: str = "ratio"  # or "seconds", "usd", "tokens", "steps"
    higher_is_worse: bool = True

    # The least move from the baseline that matters: in points for a ratio, and otherwise relative.
    change: float | None = None
    limit: str = ""  # for the docs, where something other than a baseline decides
    page_at: float | None = None  # a change so large that it pages
    is_live: bool = False  # every service's traffic is tested for `change`
    quantile: float = 0.5
    by_class: bool = False  # each task class has its own signal
    part: str = ""  # or each live "model", "tool" or "feedback" has; "service" for just one
    fixed: CusumParams | None = None  # for a part: a rate that is bad whatever its baseline
    needs_steps: bool = False  # where a task is one call, another signal says the same
    work: str = ""  # live calls are compared at equal work, on this kind of time
    # Users' requests move it. It alerts with a "release", or also once it has "lasted" for days.
    workload: str = ""
    has_cycles: bool = True  # it follows the time of day
    dispersion: float = 2.0  # its noise against chance's, until that has been learnt
    counts: str = "calls"  # what its live samples are
    gate_name: str = ""  # what the gate's reports call it, if not by its name

    @property
    def measurement(self) -> Measurement:
        return self.measurements[0]

    @property
    def usual_change(self) -> float:
        assert self.change is not None, f"{self.name} is not tested against a baseline"
        return self.change

    def with_change(self, change: float) -> "SignalSpec":
        """With a threshold of the user's. A page never takes less than a ticket does."""
        return self._replace(change=change, page_at=self.page_at and max(self.page_at, change))

    def quantity(self, period_s: float = HOUR) -> Quantity:
        """As its detector tests it. A share is tested as the share that is bad."""
        is_share, falls = self.unit == "ratio", not self.higher_is_worse
        change = self.usual_change * (-1 if falls and not is_share else 1)
        return Quantity(
            self.name,
            self.unit,
            change,
            self.page_at,
            falls and is_share,
            self.has_cycles,
            self.dispersion,
            period_s,
            # Verdicts are few and come late, so two minutes of them cannot page.
            must_last=bool(self.page_at) and not any(m.judged_kind for m in self.measurements),
        )

    def signal(
        self, about: Subject, owner: str = "", state: State = State.NO_DATA, **figures: Any
    ) -> Signal:
        return Signal(
            name=self.name,
            about=about,
            owner=owner,
            state=state,
            unit=self.unit,
            higher_is_worse=self.higher_is_worse,
            **figures,
        )
