"""Scores a run in two stages: checks on the raw calls, and then a judge on the redacted one."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from monitor.core.call import Call, ErrorClass
from monitor.core.patterns import SLOW_PATTERN, WITHHELD
from monitor.core.pricing import Pricer
from monitor.core.request import Request
from monitor.core.verdict import Outcome, ProbeResult, Verdict, unscored
from monitor.evals.base import AWAITING_JUDGE, CUT_OFF, MAX_TURNS, STEP, Redact, Run, Suite
from monitor.evals.cases import Case
from monitor.evals.judge_prompt import JudgeRequest


def check(
    suite: Suite,
    case: Case,
    sent: Sequence[Call | None],
    tools: Sequence[dict[str, Any]],
    pricer: Pricer,
    request: Request | None = None,
) -> Verdict:
    """What can be decided without a judge. Its reason is not redacted yet."""
    kind, calls = suite.kind, [call for call in sent if call]
    if breach := kind.breach(case, calls):
        return breach
    if (last := sent[-1]) is None or last.error:
        return no_answer(suite, last)
    if len(calls) == MAX_TURNS and last.stop_reason == "tool_use":
        reason = f"it was still calling tools after {MAX_TURNS} turns"
        verdict = Verdict(kind.name, kind.endless_loop, reason, "endless_loop")
    else:
        verdict = kind.score(case, suite.threshold, Run(calls, tools, pricer, request))
    if kind.needs_judge(case) and verdict.outcome == Outcome.PASS:
        verdict = Verdict(kind.name, Outcome.UNSCORED, "", AWAITING_JUDGE, verdict.detail)
    if case.scripted_results:
        return replace(verdict, detail=verdict.detail | whole_task(calls))
    return verdict


def unless_cut_off(
    suite: Suite, call: Call, verdict: Verdict, lacked_room: bool = False
) -> Verdict:
    """For a model's last call. A reply that our own limit ended is never the model's failure."""
    if call.stop_reason != "max_tokens" or call.error or not suite.kind.needs_answer(suite):
        return verdict
    is_silent = call.content is None or call.content.is_silent
    is_excused = verdict.outcome == Outcome.FAIL and suite.kind.is_omission(verdict)
    if not (lacked_room or is_silent or is_excused):
        return verdict
    key = "reasoning_tokens" if call.has_reasoned and is_silent else "max_tokens"
    return unscored(verdict.kind, CUT_OFF, f"the reply was cut off by our own limit; raise `{key}`")


def judge_request_for(
    suite: Suite, case: Case, call: Call, redact: Redact
) -> Verdict | JudgeRequest:
    """For a case that awaits the judge, from its last call as stored."""
    redacted: list[str] = []

    def noting(text: str) -> str:
        redacted.append(redact(text))
        return redacted[-1]

    asked = suite.kind.judge_request(case, call, noting)
    if WITHHELD in redacted or (call.content and call.content.gap == SLOW_PATTERN):
        reason = "a pattern under `redact` did not finish in time, so the text was withheld"
        return unscored(suite.kind.verdict_kind, SLOW_PATTERN, reason)
    return asked


def results_of(
    suite: Suite,
    case: Case,
    target: str,
    calls: Sequence[Call | None],
    verdict: Verdict,
    now: float,
) -> list[ProbeResult]:
    """One for each call, and the last carries the verdict. None is a call that was not sent."""
    step = Verdict(suite.kind.name, Outcome.PASS, code=STEP)
    return [
        ProbeResult(
            suite=suite.name,
            case=case.id,
            target=target,
            task_class=case.task_class,
            step=suite.kind.step(case, index),
            at=call.at if call else now,
            call=call,
            verdict=verdict if index == len(calls) - 1 else step,
        )
        for index, call in enumerate(calls)
    ]


def whole_task(calls: list[Call]) -> dict[str, float]:
    seconds = [call.timing.total_s or 0.0 for call in calls]
    detail = {"turns": len(calls), "task_s": sum(seconds), "tool_overhead_s": sum(seconds[:-1])}
    costs = [call.cost_usd for call in calls if call.cost_usd is not None]
    return detail | ({"task_usd": sum(costs)} if len(costs) == len(calls) else {})


def no_answer(suite: Suite, call: Call | None) -> Verdict:
    if call is None:
        return unscored(suite.kind.name, "budget", "today's budget for probes is spent")
    assert call.error
    if call.error.kind == ErrorClass.MONITOR:
        return unscored(suite.kind.name, "monitor", call.error.message)
    return Verdict(suite.kind.name, Outcome.ERROR, call.error.message, call.error.kind.value)
