"""A suite file."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, PlainValidator, model_validator

from monitor.config.case_files import MAX_ROWS, VAR_PREFIX, Rows, field_name, read_rows
from monitor.config.errors import (
    ConfigError,
    ConfigIssue,
    KeyPath,
    KeyProblem,
    suggestion,
    validate,
)
from monitor.config.fields import (
    Count,
    Name,
    Slug,
    Text,
    Texts,
    beside,
    chosen,
    listed,
    slug,
)
from monitor.config.prompt import Prompt, request_options
from monitor.config.schedule import NAMED, Schedule, parse_schedule
from monitor.config.tables import did_you_mean, misspelt
from monitor.config.targets import Target
from monitor.config.templates import names_in, render, substitute
from monitor.config.yaml_file import YamlFile, read_text
from monitor.evals.base import EvalKind, Mode, Suite, request_for
from monitor.evals.cases import Case, SuitePrompt
from monitor.evals.kinds import KINDS

# Each becomes a label on two dozen series.
MAX_TASK_CLASSES = 50

# The templates say when a suite runs in phrases, such as "on every model bump".
_TRIGGERS = {
    r"(pre-?merge)(-.*)?": "pre-merge",
    r"hourly-.*": "hourly",
    r"nightly-.*": "nightly",
    r"weekly-.*": "weekly",
    r"(on-)?(every-)?deploys?": "deploy",
    r"(on-)?(every-)?model-(bump|change)s?": "model-change",
    r"(on-)?(every-)?(system-)?prompt-changes?": "prompt-change",
}
_MODES = {
    **dict.fromkeys(("true", "yes", "blocking"), "blocking"),
    **dict.fromkeys(("false", "no", "advisory"), "advisory"),
    **dict.fromkeys(("tracked", "tracked-only"), "tracked"),
    **dict.fromkeys(("critical", "true-on-critical-violations"), "critical"),
}


def trigger(phrase: str) -> str:
    word = slug(phrase)
    return next((name for form, name in _TRIGGERS.items() if re.fullmatch(form, word)), word)


def _mode(value: Any) -> str:
    if slug(value) not in _MODES:
        raise ValueError("expected true, false (advisory), tracked or critical")
    return _MODES[slug(value)]


def _date(value: Any) -> date:
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError("expected a date such as 2026-05-31") from None


class _SuiteFile(SuitePrompt):
    name: Name
    kind: Annotated[str, BeforeValidator(lambda name: chosen(name, KINDS))]
    owner: Text = ""
    schedule: Annotated[Schedule | None, PlainValidator(parse_schedule)] = None
    runs_on: Annotated[list[Slug], BeforeValidator(listed)] | None = None
    blocking: Annotated[Mode | None, PlainValidator(_mode)] = None
    refreshed: Annotated[date | None, PlainValidator(_date)] = None
    heartbeat: bool | None = None
    per_round: Count | None = None
    threshold: dict[Any, Any] = {}
    targets: Texts | None = None
    cases: Any
    # The templates' notes for people, so that a suite can start as a copy of one.
    inputs: Any = None
    scoring: Any = None
    retire_when: Any = None

    @model_validator(mode="after")
    def _mode_fits_kind(self) -> Self:
        if self.blocking == "critical" and KINDS[self.kind].mode != "critical":
            raise KeyProblem(("blocking",), "only an adversarial suite has critical cases")
        return self


def read_suite(document: YamlFile, targets: Mapping[str, Target]) -> Suite:
    file = document.file
    written = validate(_SuiteFile, document.data, file, document.line_of)
    kind = KINDS[written.kind]
    threshold = validate(
        kind.threshold_type, written.threshold, file, document.line_of, ("threshold",)
    )

    for index, name in enumerate(written.targets or ()):
        if name not in targets:
            message = f"no target is named {name!r}; {suggestion(name, targets)}"
            raise ConfigError(document.problem(("targets", index), message))
    # An application has real tools, so it gets only the suites that name it.
    models = [name for name, target in targets.items() if target.api != "http"]
    names = tuple(dict.fromkeys(models if written.targets is None else written.targets))

    runs_on = kind.runs_on if written.runs_on is None else tuple(map(trigger, written.runs_on))
    schedule = written.schedule
    if "schedule" not in written.model_fields_set:
        named = [word for word in NAMED if word in runs_on]
        schedule = parse_schedule(named[0] if named else kind.schedule)

    shared_tools = _tool_names(written).union(*(_tool_names(targets[n], written) for n in names))

    def tools_of(case: Case) -> set[str]:
        return shared_tools if case.tools is None else _tool_names(case)

    rows = _rows(document, written.cases)
    unread = _drop_unread_columns(rows, written, [targets[name] for name in names])
    suite = Suite(
        name=written.name,
        kind=kind,
        owner=written.owner,
        schedule=schedule,
        runs_on=tuple(dict.fromkeys(runs_on)),
        mode=written.blocking or kind.mode,
        heartbeat=written.name == "heartbeat" if written.heartbeat is None else written.heartbeat,
        per_round=written.per_round or kind.per_round,
        threshold=threshold,
        targets=names,
        cases=_cases(rows, kind, tools_of, written),
        prompt=written,
        file=file,
        case_file=rows.file,
        refreshed=written.refreshed,
        unread_columns=unread,
    )
    _check_system_templates(suite, rows, [targets[name] for name in names])
    return suite


def _check_system_templates(suite: Suite, rows: Rows, targets: list[Target]) -> None:
    distinct = {repr(target.system): target for target in targets}.values()
    for index, case in enumerate(suite.cases):
        for target in distinct if suite.prompt.vars or case.vars else ():
            try:
                request_for(suite, case, target)
            except ValueError as error:
                key, message = ("cases", index, "vars"), f"in the system prompt, {error}"
                raise ConfigError(
                    ConfigIssue(rows.file, rows.locate((index,)), key, message)
                ) from None


def _with_input_filled(case: Case, template: str, shared: dict[str, Any], has_input: bool) -> Case:
    """Raises ValueError."""
    folded = {name.casefold(): name for name in shared}
    for name in case.vars.keys() - shared.keys():
        if name.casefold() in folded:  # the suite's value would be used without a word
            raise ValueError(f"the suite spells {name!r} as {folded[name.casefold()]!r}")
    values = shared | case.vars
    messages = [
        turn | {"content": substitute(turn["content"], values)}
        if isinstance(turn["content"], str)
        else turn
        for turn in case.input
    ]
    if template:
        own = {"input": messages[-1]["content"]} if has_input else {}
        messages[-1] = messages[-1] | {"content": render(template, values | own)}
    return case.model_copy(update={"input": messages})


def _tool_names(*layers: Prompt) -> set[str]:
    offered = request_options(*layers).get("tools", [])
    return {tool.get("function", tool).get("name", "") for tool in offered}


def _rows(document: YamlFile, cases: Any) -> Rows:
    if isinstance(cases, list):
        return Rows(document.file, cases, lambda key: document.line_of(("cases", *key)))
    if not isinstance(cases, str):
        raise ConfigError(document.problem(("cases",), "expected a list, or the path of a file"))
    if not (file := beside(document.file, cases)).is_file():
        raise ConfigError(document.problem(("cases",), f"there is no file {file}"))
    return read_rows(file)


def _drop_unread_columns(rows: Rows, prompt: SuitePrompt, targets: list[Target]) -> tuple[str, ...]:
    """Returns their names. One that looks meant for a field, of any kind, is an error."""
    if not rows.is_table:
        return ()
    fields = sorted({"query", *(name for kind in KINDS.values() for name in kind.case_fields)})
    first_use = {name: index for index, row in reversed([*enumerate(rows.rows)]) for name in row}
    unread = sorted(n for n in first_use if n not in fields and not n.startswith(VAR_PREFIX))
    if not unread:
        return ()
    template = read_text(prompt.input_file) if prompt.input_file else ""
    texts = repr([template, prompt.system, *(target.system for target in targets), rows.rows])
    variables = {field_name(v): v for v in [*names_in(texts), *prompt.vars]}
    for name in unread:
        word, _, rest = name.replace(".", "_").partition("_")
        kin = [field for field in fields if len(word) > 2 and field.partition("_")[0] == word]
        variable = variables.get(rest if word in ("var", "vars") else name)
        if meant := (
            (variable and VAR_PREFIX + variable)
            or misspelt(name, fields)
            or next(iter(get_close_matches(name, kin, 1, 0)), "")
        ):
            key, message = ("cases", first_use[name], name), f"unknown key; {did_you_mean(meant)}"
            raise ConfigError(ConfigIssue(rows.file, rows.locate(key[1:]), key, message))
    for row in rows.rows:
        for name in unread:
            row.pop(name, None)
    return tuple(unread)


def _fields(row: dict[Any, Any], kind: EvalKind[Any, Any]) -> dict[str, Any] | None:
    """None if two keys name the same field."""
    names = [field_name(str(key)) for key in row]
    fields = dict(zip(["input" if n == "query" else n for n in names], row.values(), strict=True))
    if len(fields) < len(row):
        return None
    for name in [name for name in fields if name.startswith(VAR_PREFIX)]:
        others, var = fields.get("vars") or {}, name.removeprefix(VAR_PREFIX)
        if not isinstance(others, dict) or var in others:
            return None
        if (value := fields.pop(name)) is not None:
            fields["vars"] = others | {var: value}
    if kind.shares_case_files:
        for name in _fields_of_other_kinds(kind) & fields.keys():
            del fields[name]
    return fields


@cache
def _fields_of_other_kinds(own: EvalKind[Any, Any]) -> set[str]:
    every = {name for kind in KINDS.values() for name in kind.case_fields}
    return every - own.case_fields


def _cases(
    rows: Rows, kind: EvalKind[Any, Any], tools_of: Callable[[Case], set[str]], prompt: SuitePrompt
) -> tuple[Case, ...]:
    def locate(key: KeyPath) -> int:
        return rows.locate(key[1:])

    def problem(message: str, *key: str | int) -> ConfigIssue:
        return ConfigIssue(rows.file, rows.locate(key), ("cases", *key), message)

    if not 0 < len(rows.rows) <= MAX_ROWS:
        raise ConfigError(problem(f"a suite needs from 1 to {MAX_ROWS:,} cases"))
    template = read_text(prompt.input_file) if prompt.input_file else ""
    if prompt.input_file and not template.strip():
        raise ConfigError(ConfigIssue(prompt.input_file, 0, (), "this template is empty"))
    cases: list[Case] = []
    problems: list[ConfigIssue] = []
    first_use: dict[str, int] = {}
    for index, row in enumerate(rows.rows):
        fields = _fields(row, kind) if isinstance(row, dict) else row
        if isinstance(row, dict) and fields is None:
            problems.append(problem("two keys name the same field", index))
            continue
        has_input = not isinstance(fields, dict) or fields.get("input") is not None
        if template and not has_input:
            fields = {**(fields or {}), "input": template}
        try:
            case = validate(kind.case_type, fields, rows.file, locate, ("cases", index))
        except ConfigError as error:
            problems += error.problems
            if len(problems) > 100:
                break
            continue
        if template or prompt.vars or case.vars:
            try:
                case = _with_input_filled(case, template, prompt.vars, has_input)
            except ValueError as error:
                problems.append(problem(f"in the input, {error}", index))
        if (first := first_use.setdefault(case.id, index)) != index:
            line = rows.locate((first, "id"))
            problems.append(problem(f"{case.id!r} is already used on line {line}", index, "id"))
        for field, message in kind.problems(case, tools_of(case)).items():
            problems.append(problem(message, index, field))
        cases.append(case)
    if len({case.task_class for case in cases}) > MAX_TASK_CLASSES:
        problems.append(problem(f"a suite may have up to {MAX_TASK_CLASSES} task classes"))
    if problems:
        raise ConfigError(*problems)
    return tuple(cases)
