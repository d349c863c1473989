"""What a kind of eval must say about itself, and a suite of that kind."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from monitor.config.prompt import request_options
from monitor.config.schedule import NIGHTLY, Schedule
from monitor.config.settings import Objectives
from monitor.config.targets import Target
from monitor.config.templates import render
from monitor.core.call import Call, Content, Usage
from monitor.core.clock import DAY
from monitor.core.pricing import Pricer
from monitor.core.request import Request, ToolTurn
from monitor.core.signal import Signal, Subject
from monitor.core.verdict import Outcome, ProbeResult, Verdict
from monitor.endpoints.reasoning import time_to_think_s, with_room
from monitor.evals.cases import Case, SuitePrompt
from monitor.evals.judge_prompt import JudgeRequest
from monitor.evals.lint import CaseHistory
from monitor.evals.thresholds import Threshold
from monitor.signals.spec import SignalSpec
from monitor.stats.cusum import CusumParams

if TYPE_CHECKING:
    from monitor.evals.trials import Trial

C = TypeVar("C", bound=Case)
T = TypeVar("T", bound=Threshold)
# "critical" blocks on a suite's critical breaches, and advises on the rest.
Mode = Literal["blocking", "critical", "advisory", "tracked"]
Send = Callable[[Request], Awaitable[Call | None]]  # None if a cap stopped it
Redact = Callable[[str], str]

MAX_TURNS = 8
# The code of a verdict that a judge has yet to replace.
AWAITING_JUDGE = "awaiting_judge"
# The code of every call of a case but its last, which alone holds the verdict.
STEP = "step"
# The code of a case that is unscored because our own limit on tokens ended its answer.
CUT_OFF = "cut_off"


class Run(NamedTuple):
    """One run of a case, in which every call was answered. Its text is not redacted yet."""

    calls: Sequence[Call]
    tools: Sequence[dict[str, Any]]
    pricer: Pricer
    request: Request | None = None

    @property
    def content(self) -> Content:
        return self.calls[-1].content or Content()


class PassRateCheck(NamedTuple):
    """A limit on the share of a suite's cases that fail."""

    spec: SignalSpec
    limit: float | None  # None if it is only tracked
    includes: Callable[[Any], bool] = lambda case: True
    breaches_at_limit: bool = True  # "under 5%" does, and "95% or more" does not
    over_baseline: bool = False  # the limit is added to the share that failed in the baseline
    across_suite: bool = False  # the share is of all the suite's cases
    task_class: str = ""
    counts_code: str = ""  # it is the share with this verdict code, and not the share that fails
    is_critical: bool = False  # one case is all it takes, so none may go unmeasured
    is_advisory: bool = False  # even in a blocking suite

    @classmethod
    def at_least(cls, spec: SignalSpec, pass_rate: float | None, **more: Any) -> "PassRateCheck":
        return cls(spec, None if pass_rate is None else 1 - pass_rate, **more)._replace(
            breaches_at_limit=False
        )


class FixedLimit(NamedTuple):
    """An objective for the share of each task class's probes that pass, tested over time."""

    spec: SignalSpec
    objective: float
    params: CusumParams
    applies_to: Callable[[str], bool] = lambda task_class: True


class KindMonitor(Struct, array_like=True):
    """A kind's own state for one suite on one target. It is stored by position."""

    def update(
        self, suite: "Suite", about: Subject, results: Sequence[ProbeResult], now: float
    ) -> list[Signal]:
        """`results` are those that are new, oldest first and without the calls' text."""
        return []

    def cases_of_round(self, suite: "Suite") -> Sequence[Case]:
        """The next round: at most `per_round` cases, which may repeat."""
        return suite.cases[: suite.per_round]

    def accept(self) -> bool:
        """Takes the present as normal. False if it has no baseline."""
        return False


class EvalKind(Generic[C, T]):
    """Each kind overrides what is its own, and has one line in `kinds.KINDS`."""

    name: str
    case_type: type[C]
    threshold_type: type[T]
    specs: tuple[SignalSpec, ...] = ()  # the signals that no other kind has
    # With one, that makes the kind's signals in the daemon, and chooses every round's cases.
    monitor_type: type[KindMonitor] | None = None

    # A suite's defaults.
    schedule = "nightly"
    per_round = 10
    mode: Mode = "advisory"
    runs_on: tuple[str, ...] = ()

    # The daemon decides it from each case's latest run, as the gate does, and not over time.
    is_case_by_case = False
    # The daemon's next round tells a bad call from a bad target, so only the gate repeats a case.
    repeats_only_in_gate = False
    is_sequential = False  # its calls would disturb each other
    needs_tool_calls = False
    # Room to think changes what it measures, so a model not known to think gets it only as a second
    # try at a case that it began no answer to.
    tries_without_room = False
    shares_case_files = False  # it ignores the fields of other kinds
    scores_every_turn = True  # what was said on the way through a tool loop is part of the answer
    endless_loop = Outcome.FAIL
    cache_results: tuple[str, ...] = ()  # the codes of its verdicts on the cache, if it gives any
    min_cases = 30  # with fewer, `check` advises adding some

    # Reading a suite.

    @property
    def case_fields(self) -> set[str]:
        return {field.alias or name for name, field in self.case_type.model_fields.items()}

    def problems(self, case: C, tools: set[str]) -> Mapping[str, str]:
        """By field, given the names of the tools that the case is offered."""
        return {}

    def advice(self, suite: "Suite", now: float) -> list[str]:
        return []

    def advice_from_history(
        self, suite: "Suite", history: Callable[[], Mapping[str, CaseHistory]], now: float
    ) -> list[str]:
        return []

    # Running a case.

    def needs_answer(self, suite: "Suite") -> bool:
        """If not, a model gets no room to think, and may be cut off before it says anything."""
        return True

    def request(self, request: Request, target: Target) -> Request:
        return request

    async def run(self, case: C, request: Request, send: Send) -> list[Call | None]:
        """Each tool that the model calls is given its scripted result."""
        calls = [call := await send(request)]
        while len(calls) < MAX_TURNS and (following := next_turn(case, request, call)):
            calls.append(call := await send(request := following))
        if request.tool_turns and call and call.content and not _tool_use(call):
            # The last call stands for the whole task, so that it can be judged by itself.
            earlier = [turn.said for turn in request.tool_turns]
            said = [*earlier, call.content] if self.scores_every_turn else [call.content]
            whole = replace(
                call.content,
                answer="\n".join(content.answer for content in said if content.answer),
                tool_calls=tuple(use for content in earlier for use in content.tool_calls),
            )
            calls[-1] = replace(call, content=whole)
        return calls

    def step(self, case: C, index: int) -> str:
        """The name of one of a run's calls."""
        return f"turn-{index + 1}" if case.scripted_results else ""

    def usual_calls(self, case: C) -> int:
        return 1 + len(case.scripted_results)

    def likely_usage(self, case: C, request: Request) -> Usage:
        """Every answer is taken to run to its limit, so a projection errs high."""
        calls = self.usual_calls(case)
        return Usage(
            calls * request.likely_input_tokens(), output=calls * request.likely_output_tokens()
        )

    def max_usd_per_day(self, threshold: T) -> float | None:
        """On each target, if its own monitor shrinks the rounds to stay within a sum."""
        return None

    # Scoring a run.

    @property
    def verdict_kind(self) -> str:
        """What its judged verdicts are stored and reviewed under."""
        return self.name

    def breach(self, case: C, calls: Sequence[Call]) -> Verdict | None:
        """A failure that stands even if the stream or the tool loop then broke."""
        return None

    def score(self, case: C, threshold: T, run: Run) -> Verdict:
        """What can be decided without a judge."""
        return Verdict(self.name, Outcome.PASS)

    def redacted(self, verdict: Verdict, call: Call, redact: Redact) -> Verdict:
        """For a kind that quotes the reply in a verdict's detail. `call` is redacted already."""
        return verdict

    def is_omission(self, failure: Verdict) -> bool:
        """Could the rest of an answer that was cut off have made it pass?"""
        return False

    def needs_judge(self, case: C) -> bool:
        return False

    def judge_request(self, case: C, call: Call, redact: Redact) -> Verdict | JudgeRequest:
        """For a case that passed `score` and needs a judge, from its last call as stored."""
        raise NotImplementedError

    def criteria(self, case: C) -> list[str]:
        """The standard that the judge was given, for a person who reviews its verdict."""
        return []

    def rubric(self, case: C) -> list[str]:
        """All that the case asks of an answer, as the rubric of a regression case."""
        return self.criteria(case)

    def is_never_excused(self, case: C) -> bool:
        """One failure stands, however its repeats would go."""
        return False

    def repeats_a_failure(self, case: C) -> bool:
        return not self.is_never_excused(case)

    def failure_reason(self, case: C, reason: str) -> str:
        return reason

    # Signals.

    def checks(self, suite: "Suite", threshold: T) -> list[PassRateCheck]:
        """For the gate; and for the daemon, if it is decided case by case."""
        return []

    def trends(self, suite: "Suite", threshold: T) -> list[SignalSpec]:
        """What the daemon tests against a baseline over time."""
        return []

    def fixed_limit(
        self, suite: "Suite", threshold: T, objectives: Objectives
    ) -> FixedLimit | None:
        return None

    def comparisons(self, threshold: T) -> list[SignalSpec]:
        """What the gate compares with the same cases in its baseline."""
        return []

    def numbers(self, calls: Sequence[Call], verdict: Verdict) -> dict[str, float]:
        """What the gate's baseline keeps of a run, for `comparisons`."""
        return {}

    def figures(self, blank: Signal, trials: Sequence["Trial"]) -> list[Signal]:
        """What the gate reports besides, with no threshold. Each is a change to `blank`."""
        return []

    def cases_to_compare(
        self, suite: "Suite", old: Sequence[ProbeResult], new: Sequence[ProbeResult]
    ) -> Sequence[Case]:
        """The next cases for both of two targets, given their results so far, until it is empty."""
        return [] if old else suite.cases

    def compared(
        self, suite: "Suite", about: Subject, old: Sequence[ProbeResult], new: Sequence[ProbeResult]
    ) -> list[Signal]:
        """What only two targets' runs side by side can show."""
        return []


@dataclass(frozen=True, eq=False)
class Suite:
    name: str
    kind: EvalKind[Any, Any]
    owner: str
    schedule: Schedule | None
    runs_on: tuple[str, ...]
    mode: Mode
    heartbeat: bool
    per_round: int
    threshold: Threshold
    targets: tuple[str, ...]
    cases: tuple[Any, ...]  # of its kind's case type
    prompt: SuitePrompt
    file: Path
    case_file: Path
    refreshed: date | None
    unread_columns: tuple[str, ...] = ()  # of its case file

    @property
    def blocking(self) -> bool:
        return self.mode in ("blocking", "critical")

    @property
    def needs_judge(self) -> bool:
        return any(map(self.kind.needs_judge, self.cases))

    @property
    def runs_in_subsets(self) -> bool:
        """Rounds more frequent than daily take a subset, and a nightly round takes it all."""
        frequent = self.schedule is not None and self.schedule.period_s < DAY
        return frequent and len(self.cases) > self.per_round and not self.kind.monitor_type

    @property
    def schedules(self) -> list[Schedule]:
        own = [self.schedule] if self.schedule else []
        return [*own, NIGHTLY] if self.runs_in_subsets else own

    def checks(self) -> list[PassRateCheck]:
        return self.kind.checks(self, self.threshold)

    def advice(self, now: float) -> list[str]:
        """What its own file shows."""
        found, count, wanted = [], len(self.cases), self.kind.min_cases
        if not self.owner.strip() or self.owner.startswith("<"):
            found.append("it has no owner, so a breach goes to nobody; set `owner`")
        if self.unread_columns:
            names = ", ".join(self.unread_columns)
            found.append(
                f"these columns are not read: {names}; if that is meant, begin each with #"
            )
        if not self.heartbeat:
            if count < wanted:
                moves = f"so one case is {100 / count:.0f} points of any rate"
                found.append(f"it has too few cases ({count}), {moves}; aim for {wanted}")
            found += self.kind.advice(self, now)
        return [f"{self.name}: {line}" for line in found]

    def files(self) -> set[Path]:
        prompts = [self.prompt, *self.cases]
        templates = [self.prompt.input_file, *(prompt.system_file for prompt in prompts)]
        return {self.file, self.case_file, *filter(None, templates)}


def request_for(suite: Suite, case: Case, target: Target, has_reasoned: bool = False) -> Request:
    options = request_options(target, suite.prompt, case)
    if "system" in options and (values := suite.prompt.vars | case.vars):
        options["system"] = _rendered(options["system"], values)
    if not suite.kind.needs_answer(suite):
        options["reasoning_tokens"] = 0
    request = Request(messages=case.input, documents=tuple(case.context), **options)
    request = with_room(suite.kind.request(request, target), target, has_reasoned)
    if "timeout_s" in options:
        return request
    return replace(request, timeout_s=request.timeout_s + time_to_think_s(request))


def _rendered(system: str | list[dict[str, Any]], values: dict[str, Any]) -> Any:
    if isinstance(system, str):
        return render(system, values)
    return [b | {"text": render(b["text"], values)} if "text" in b else b for b in system]


def next_turn(case: Case, request: Request, call: Call | None) -> Request | None:
    """None unless the reply called tools, and the case has results for some."""
    if request.runs_tools or not (call and case.scripted_results and (said := _tool_use(call))):
        return None
    turn = ToolTurn(said, tuple(case.result_of(use.name) for use in said.tool_calls), call.raw_turn)
    return replace(request, tool_turns=(*request.tool_turns, turn))


def _tool_use(call: Call | None) -> Content | None:
    said = call.content if call and not call.error else None
    return said if said and said.tool_calls else None
