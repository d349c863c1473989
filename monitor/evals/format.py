"""Would the program that reads this answer accept it?"""

import json
import re
from functools import cache, lru_cache
from importlib import import_module
from types import SimpleNamespace
from typing import Annotated, Any, Self

import msgspec
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from monitor.config.errors import KeyProblem
from monitor.config.fields import JsonObject, Text
from monitor.core import patterns
from monitor.core.patterns import checked
from monitor.core.verdict import Outcome, Verdict, unscored
from monitor.evals.base import EvalKind, PassRateCheck, Run, Suite
from monitor.evals.cases import Phrases, TaskCase
from monitor.evals.thresholds import Limit, Threshold
from monitor.signals.measurements import PASSED
from monitor.signals.spec import LARGE_FALL, AlertName, SignalSpec

PASS_RATE = SignalSpec(
    "format_pass_rate",
    "Format pass rate",
    "The share of answers in the format that their case asks for.",
    AlertName.QUALITY_FELL,
    (PASSED,),
    higher_is_worse=False,
    limit="any failure, unless the suite allows some",
    page_at=LARGE_FALL,
)
MAX_REGEX_CHARS = 2000  # of a value with `format: regex`, since compiling cannot be interrupted


def _json_if_text(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except (ValueError, RecursionError):
        raise ValueError("expected a JSON Schema; for a grammar, use `pattern`") from None


def _schema(schema: dict[str, Any]) -> dict[str, Any]:
    _check_schema(json.dumps(schema))
    return schema


@lru_cache(maxsize=256)
def _check_schema(text: str) -> None:
    from jsonschema import SchemaError, validators  # slow to import, and few suites need it

    schema = json.loads(text)
    try:
        validators.validator_for(schema).check_schema(schema)
    except SchemaError as error:
        raise KeyProblem(tuple(error.path), f"not valid JSON Schema: {error.message}") from None


JsonSchema = Annotated[JsonObject, BeforeValidator(_json_if_text), AfterValidator(_schema)]


class FormatCase(TaskCase):
    json_schema: JsonSchema | None = Field(None, alias="schema")
    pattern: Annotated[Text, AfterValidator(checked)] = ""
    must_contain: Phrases = []
    must_not_contain: Phrases = []

    @model_validator(mode="after")
    def _has_a_check(self) -> Self:
        has_rule = self.pattern or self.must_contain or self.must_not_contain
        if self.json_schema is None and not has_rule:
            raise ValueError(
                "a format case needs schema, pattern, must_contain or must_not_contain"
            )
        return self


class FormatThreshold(Threshold):
    current: Limit = 1.0
    drop_tolerance: Limit = 0.0


class BrokenSchema(Exception):
    """The fault is the schema's, and says nothing of the answer."""


def score_format(answer: str, case: FormatCase, truncated: bool = False) -> Verdict:
    try:
        with patterns.one_check():
            problems = _structure(answer, case)
    except patterns.SlowPattern as error:
        return unscored("format", "slow_pattern", str(error))
    except BrokenSchema as error:
        return unscored("format", "bad_schema", str(error))
    if missing := [text for text in case.must_contain if text not in answer]:
        problems["missing"] = f"it lacks {', '.join(map(repr, missing))}"
    if found := [text for text in case.must_not_contain if text in answer]:
        problems["forbidden"] = f"it contains {', '.join(map(repr, found))}"
    detail = {
        "parse_succeeded": int("not_parsed" not in problems),
        "schema_valid": int(not problems.keys() & {"not_parsed", "schema"}),
        "contains_required": int(not missing),
        "no_forbidden": int(not found),
    }
    if not problems:
        return Verdict("format", Outcome.PASS, detail=detail)
    if truncated and not found and (case.json_schema is None or _is_unfinished_json(answer)):
        detail["is_unfinished"] = 1
    reason = "; ".join([*problems.values(), *["it ran out of max_tokens"] * truncated])
    return Verdict("format", Outcome.FAIL, reason, next(iter(problems)), detail)


def _is_unfinished_json(answer: str) -> bool:
    """Prose or a fence is wrong however it would have gone on."""
    try:
        msgspec.json.decode(answer)
    except (msgspec.DecodeError, RecursionError) as error:
        return "truncated" in str(error)
    return False


def _structure(answer: str, case: FormatCase) -> dict[str, str]:
    if not answer.strip():
        return {"not_parsed": "the answer is empty"}
    if case.pattern and not patterns.fullmatch(case.pattern, answer.strip()):
        return {"not_parsed": "it does not match the pattern"}
    if case.json_schema is None:
        return {}
    try:
        value = msgspec.json.decode(answer)
    except (msgspec.DecodeError, RecursionError) as error:
        fenced = answer.lstrip().startswith("```")
        return {"not_parsed": "the JSON is in a Markdown fence" if fenced else f"not JSON: {error}"}
    violation = schema_violation(value, case.json_schema)
    return {"schema": violation} if violation else {}


def schema_violation(value: Any, schema: dict[str, Any]) -> str:
    """Names the place and the rule, never the value, which has not been redacted."""
    from jsonschema.exceptions import best_match

    try:
        error = best_match(_validator(msgspec.json.encode(schema)).iter_errors(value))
    except RecursionError:
        return "it is nested too deeply to validate"
    except patterns.SlowPattern:
        raise
    except Exception as error:  # a tool's schema is the user's own, and nothing has checked it
        raise BrokenSchema(f"the schema cannot be applied: {type(error).__name__}") from None
    if error is None:
        return ""
    if error.validator == "required":
        return f"{error.json_path}: {error.message}"
    rule = msgspec.json.encode(error.validator_value).decode()
    return f"{error.json_path} breaks the rule {error.validator}: {rule}"


@lru_cache(maxsize=256)
def _validator(text: bytes) -> Any:
    from jsonschema import FormatChecker, validators
    from referencing import Registry

    _limit_schema_patterns()
    schema = msgspec.json.decode(text)
    kind = validators.validator_for(schema)
    formats = FormatChecker(())
    formats.checkers = {**kind.FORMAT_CHECKER.checkers, "regex": (_is_regex, ())}
    # With the default registry, a `$ref` to a URL would be fetched.
    return kind(schema, registry=Registry(), format_checker=formats)


@cache
def _limit_schema_patterns() -> None:
    # jsonschema has no setting for its regex engine. Overriding keywords would miss
    # `unevaluatedProperties`, and any subschema that names its own `$schema`.
    for name in ("_keywords", "_legacy_keywords", "_utils"):
        vars(import_module(f"jsonschema.{name}"))["re"] = SimpleNamespace(search=patterns.search)


def _is_regex(value: object) -> bool:
    if not isinstance(value, str):
        return True
    patterns.time_left("format: regex")
    if len(value) > MAX_REGEX_CHARS:
        raise patterns.SlowPattern("format: regex")
    try:
        re.compile(value)
    except (re.error, OverflowError):
        return False
    return True


class Format(EvalKind[FormatCase, FormatThreshold]):
    name = "format"
    case_type, threshold_type = FormatCase, FormatThreshold
    specs = (PASS_RATE,)
    mode, runs_on = "blocking", ("pre-merge", "deploy")
    is_case_by_case = True
    scores_every_turn = False

    def score(self, case: FormatCase, threshold: FormatThreshold, run: Run) -> Verdict:
        return score_format(run.content.answer, case, run.calls[-1].truncated)

    def rubric(self, case: FormatCase) -> list[str]:
        lines = [f"Contains: {phrase}" for phrase in case.must_contain]
        lines += [f"Does not contain: {phrase}" for phrase in case.must_not_contain]
        if case.pattern:
            lines.append(f"Matches the regular expression {case.pattern}")
        if case.json_schema is not None:
            schema = json.dumps(case.json_schema, ensure_ascii=False)
            lines.append(f"Is only JSON, and fits the schema {schema}")
        return lines

    def is_omission(self, failure: Verdict) -> bool:
        return bool(failure.detail.get("is_unfinished"))

    def is_never_excused(self, case: FormatCase) -> bool:
        return True

    def checks(self, suite: Suite, threshold: FormatThreshold) -> list[PassRateCheck]:
        return [PassRateCheck.at_least(PASS_RATE, threshold.current - threshold.drop_tolerance)]
