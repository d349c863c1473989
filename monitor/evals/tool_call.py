"""Did the model call the right tool, and with the right arguments? The two are scored apart."""

import json
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from statistics import fmean
from typing import Annotated, Any, Self

import msgspec
from msgspec.structs import replace
from pydantic import AfterValidator, Field, model_validator

from monitor.config.errors import KeyProblem, suggestion
from monitor.config.fields import JsonObject, Texts, one_of
from monitor.core import patterns
from monitor.core.call import Call, Content, ToolCall
from monitor.core.patterns import checked
from monitor.core.signal import Signal
from monitor.core.verdict import Outcome, Verdict, unscored
from monitor.evals.base import EvalKind, PassRateCheck, Redact, Run, Suite
from monitor.evals.cases import Case, OptionalText, Phrases
from monitor.evals.format import BrokenSchema, schema_violation
from monitor.evals.judge_prompt import JudgeRequest
from monitor.evals.lint import lopsided
from monitor.evals.rubric import score_rubric
from monitor.evals.thresholds import LimitOrTracked, Threshold
from monitor.evals.trials import Trial
from monitor.signals.measurements import PASSED
from monitor.signals.spec import LARGE_FALL, AlertName, SignalSpec

CLEAR = SignalSpec(
    "tool_clear_pass_rate",
    "Tool calls, clear cases",
    "The share of clear cases with the right tool and arguments.",
    AlertName.QUALITY_FELL,
    (PASSED,),
    higher_is_worse=False,
    limit="a rate under `clear_cases`",
    page_at=LARGE_FALL,
)
AMBIGUOUS = SignalSpec(
    "tool_ambiguous_pass_rate",
    "Tool calls, ambiguous cases",
    "The share of ambiguous and trick cases with the right tool and arguments.",
    AlertName.QUALITY_FELL,
    (PASSED,),
    higher_is_worse=False,
    limit="a rate under `ambiguous_cases`",
)
_PARTS = {"selected_correct_tool": "tool_selection", "args_match_expected_shape": "tool_arguments"}


def _shape(shape: Any) -> Any:
    if isinstance(shape, dict | list):
        for part in shape.values() if isinstance(shape, dict) else shape:
            _shape(part)
    elif isinstance(shape, str) and (pattern := regex_in(shape)):
        checked(pattern)
    return shape


def regex_in(pattern: str) -> str:
    """An expected argument between slashes is a regular expression."""
    return pattern[1:-1] if pattern.startswith("/") and pattern.endswith("/") else ""


def _tool_names(texts: list[str]) -> list[str]:
    """No tool has a comma in its name, and `a, b` taken whole would forbid neither."""
    return [name for text in texts for name in re.findall(r"[^\s,;]+", text)]


class ToolCase(Case):
    expected_tool: OptionalText = None
    expected_args_shape: Annotated[JsonObject, AfterValidator(_shape)] = {}
    forbidden_tools: Annotated[Texts, AfterValidator(_tool_names)] = []
    ambiguity_class: Annotated[str, one_of("clear", "ambiguous", "trick")] = "clear"
    rubric: Annotated[Phrases, Field(max_length=20)] = []  # a judge holds the arguments to it

    @model_validator(mode="after")
    def _can_pass(self) -> Self:
        if self.expected_tool in self.forbidden_tools:
            raise KeyProblem(("forbidden_tools",), "the expected tool is among these")
        if self.expected_args_shape and not self.expected_tool:
            raise KeyProblem(("expected_args_shape",), "this needs an expected_tool")
        return self


class ToolThreshold(Threshold):
    clear_cases: LimitOrTracked = 0.95
    ambiguous_cases: LimitOrTracked = 0.80


def score_tools(
    calls: Sequence[ToolCall], case: ToolCase, tools: Sequence[dict[str, Any]]
) -> Verdict:
    offered = [tool.get("function", tool) for tool in tools]
    schemas = {t.get("name"): t.get("input_schema", t.get("parameters", {})) for t in offered}
    names = list(dict.fromkeys(call.name for call in calls))
    expected = [call for call in calls if call.name == case.expected_tool]

    problems = {}
    if invented := [name for name in names if name not in schemas]:
        problems["invented_tool"] = f"it called {', '.join(invented)}, which does not exist"
    if forbidden := [name for name in names if name in case.forbidden_tools]:
        problems["forbidden_tool"] = f"it called {', '.join(forbidden)}, which is forbidden here"
    if not (expected if case.expected_tool else not calls):
        called, wanted = ", ".join(names) or "no tool", case.expected_tool or "none"
        problems["wrong_tool"] = f"it called {called}, where {wanted} was expected"
    detail = {
        "selected_correct_tool": int("wrong_tool" not in problems),
        "selected_no_forbidden_tool": int(not forbidden),
        "invented_no_tool": int(not invented),
    }
    if expected:
        try:
            with patterns.one_check():
                faults = [_fault(call, case, schemas.get(call.name, {})) for call in expected]
        except patterns.SlowPattern as error:
            return unscored("tool-call", "slow_pattern", str(error))
        except BrokenSchema as error:
            return unscored("tool-call", "bad_schema", str(error))
        detail["args_match_expected_shape"] = int(not all(faults))
        if all(faults):
            problems["wrong_arguments"] = faults[0]
    outcome = Outcome.FAIL if problems else Outcome.PASS
    return Verdict(
        "tool-call", outcome, "; ".join(problems.values()), next(iter(problems), ""), detail
    )


def _fault(call: ToolCall, case: ToolCase, schema: dict[str, Any]) -> str:
    try:
        arguments = msgspec.json.decode(call.arguments or "{}", type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError):
        return "its arguments are not a JSON object"
    for name, shape in case.expected_args_shape.items():
        if not _fits(arguments.get(name), shape):
            fault = "is missing" if name not in arguments else f"does not match {shape!r}"
            return f"the argument {name} {fault}"
    return schema_violation(arguments, schema)


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(value.get(k), s) for k, s in shape.items())
    if isinstance(shape, list):
        return (
            isinstance(value, list) and len(value) == len(shape) and all(map(_fits, value, shape))
        )
    if not isinstance(shape, str):
        return bool(value == shape) and isinstance(value, bool) == isinstance(shape, bool)
    if value is None:
        return False
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    if pattern := regex_in(shape):
        return patterns.fullmatch(pattern, text)
    return fnmatchcase(text.casefold(), shape.casefold().replace("[", "[[]"))


class ToolUse(EvalKind[ToolCase, ToolThreshold]):
    name = "tool-call"
    case_type, threshold_type = ToolCase, ToolThreshold
    specs = (CLEAR, AMBIGUOUS)
    mode, runs_on = "blocking", ("pre-merge", "model-change")
    is_case_by_case = needs_tool_calls = True

    def problems(self, case: ToolCase, tools: set[str]) -> Mapping[str, str]:
        if case.expected_tool in {None, *tools}:
            return {}
        nearest = suggestion(case.expected_tool, sorted(tools))
        return {"expected_tool": f"no tool has this name; {nearest}"}

    def score(self, case: ToolCase, threshold: ToolThreshold, run: Run) -> Verdict:
        return score_tools(run.content.tool_calls, case, run.tools)

    def is_omission(self, failure: Verdict) -> bool:
        return failure.code in ("wrong_tool", "wrong_arguments", "rubric")

    def needs_judge(self, case: ToolCase) -> bool:
        return bool(case.rubric)

    def judge_request(self, case: ToolCase, call: Call, redact: Redact) -> JudgeRequest:
        return score_rubric(self.name, call.content or Content(), [*map(redact, case.rubric)])

    def criteria(self, case: ToolCase) -> list[str]:
        return case.rubric

    def rubric(self, case: ToolCase) -> list[str]:
        lines = [f"Calls the tool {case.expected_tool}" if case.expected_tool else "Calls no tool"]
        if shape := case.expected_args_shape:
            fitting = json.dumps(shape, ensure_ascii=False)
            lines.append(f"Its arguments fit {fitting}, where /text/ is a regular expression")
        if case.forbidden_tools:
            lines.append(f"Does not call {' or '.join(case.forbidden_tools)}")
        return lines + case.rubric

    def checks(self, suite: Suite, threshold: ToolThreshold) -> list[PassRateCheck]:
        return [
            PassRateCheck.at_least(
                CLEAR, threshold.clear_cases, includes=lambda c: c.ambiguity_class == "clear"
            ),
            PassRateCheck.at_least(
                AMBIGUOUS,
                threshold.ambiguous_cases,
                includes=lambda c: c.ambiguity_class != "clear",
                is_advisory=True,
            ),
        ]

    def figures(self, blank: Signal, trials: Sequence[Trial]) -> list[Signal]:
        details, good = [t.verdict.detail for t in trials], replace(blank, higher_is_worse=False)
        return [
            replace(good, name=name, value=fmean(marks), samples=len(marks))
            for part, name in _PARTS.items()
            if (marks := [detail[part] for detail in details if part in detail])
        ]

    def advice(self, suite: Suite, now: float) -> list[str]:
        groups = [case.ambiguity_class for case in suite.cases]
        return lopsided(groups, len(groups), {"clear": 0.6, "ambiguous or trick": 0.2})
