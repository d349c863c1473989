"""What a scorer made of a call, and a probe with its verdict."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from monitor.core.call import Call


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"  # the endpoint failed
    UNSCORED = "unscored"  # we could not tell; in no rate's numerator or denominator


class Verdict(Struct, frozen=True, omit_defaults=True):
    kind: str
    outcome: Outcome
    reason: str = ""  # for people; may quote the call, so never a label
    code: str = ""  # one of a few fixed words, safe as a label
    detail: dict[str, Any] = {}
    judge: str = ""  # the judge's model and prompt version, if one was asked

    def without_text(self) -> "Verdict":
        """What may be kept after the call's text has expired: codes and numbers."""
        numbers = {k: v for k, v in self.detail.items() if isinstance(v, int | float)}
        return Verdict(self.kind, self.outcome, "", self.code, numbers, self.judge)


def unscored(kind: str, code: str, reason: str) -> Verdict:
    return Verdict(kind, Outcome.UNSCORED, reason, code)


class ProbeResult(Struct, frozen=True, kw_only=True):
    suite: str
    case: str
    target: str
    task_class: str
    at: float
    call: Call | None  # None if it was never sent
    verdict: Verdict
    step: str = ""  # for a case of several calls, such as "write" and "read"
    # Sent because an earlier result looked bad. It helps to decide, and stays out of the rates.
    confirming: bool = False

    @property
    def why_unsent(self) -> str:
        """What stopped it, or its judging, on evalmon's side."""
        if self.call and self.call.error and self.call.error.is_unsent:
            return f"its probes cannot be sent: {self.call.error.message}"
        if self.verdict.code in ("no_judge", "judge_monitor", "judge_unpriced"):
            return f"its answers cannot be sent to the judge: {self.verdict.reason}"
        return ""
