"""The signals that belong to no one kind of eval. `docs/signals.md` is generated from the specs."""

from monitor.core import work
from monitor.signals import measurements as by
from monitor.signals.spec import ALWAYS, AlertName, SignalSpec
from monitor.stats import detector_params as params
from monitor.stats.cusum import CusumParams

SPECS: list[SignalSpec] = []


def _add(spec: SignalSpec) -> SignalSpec:
    SPECS.append(spec)
    return spec


def _p95(spec: SignalSpec, gate_name: str = "", change: float | None = None) -> SignalSpec:
    return _add(spec._replace(
        name=f"{spec.name}_p95", title=f"{spec.title}, p95", quantile=0.95,
        meaning=spec.meaning.replace("at the median", "at the 95th percentile"),
        change=change or spec.change, page_at=None, gate_name=gate_name,
        workload=spec.workload and "release",
    ))  # fmt: skip


# fmt: off
AVAILABILITY = _add(SignalSpec(
    "availability", "Availability", "The share of tasks, or of probes, that are free of errors.",
    AlertName.UNAVAILABLE, (by.ANSWERED, by.FAILED_STEP), higher_is_worse=False, page_at=ALWAYS,
    limit="errors far above the objective; for a target, also nothing but errors for a minute",
    counts="tasks"))
MODEL_ERRORS = _add(SignalSpec(
    "model_errors", "A model's errors",
    "The share of one model's calls that fail, even if a retry or a fallback made them good.",
    AlertName.MODEL_FAILING, (by.ANSWERED_BY_MODEL,), part="model",
    fixed=CusumParams(*params.MODEL_ERRORS), limit="about one call in seven failing"))

TOOL_ERRORS = _add(SignalSpec(
    "tool_errors", "A tool's errors", "The share of one tool's calls that fail.",
    AlertName.TOOL_FAILING, (by.TOOL_ERROR,), change=0.10, part="tool", has_cycles=False,
    fixed=CusumParams(*params.MOSTLY_FAILING), limit="most calls failing, with no baseline"))
FAILED_TASKS = _add(SignalSpec(
    "failed_tasks", "Failed tasks",
    "The share of tasks that the application itself ends in an error, as at a limit on steps.",
    AlertName.TASKS_FAILING, (by.FAILED_STEP,), change=0.03, is_live=True, has_cycles=False,
    counts="tasks"))
TASK_STEPS = _add(SignalSpec(
    "task_steps", "Steps in a task",
    "How many model calls, tool calls and retrievals a task takes. A loop shows here first.",
    AlertName.MORE_STEPS, (by.STEPS,), "steps", change=0.25, is_live=True, counts="tasks"))
TASK_DURATION = _add(SignalSpec(
    "task_duration", "Task duration", "How long a task of several steps takes, at the median.",
    AlertName.TASKS_SLOW, (by.TASK_TIME,), "seconds", change=0.50, is_live=True, needs_steps=True,
    counts="tasks"))
EMPTY_RETRIEVALS = _add(SignalSpec(
    "empty_retrievals", "Empty retrievals", "The share of retrievals that find nothing.",
    AlertName.RETRIEVAL_EMPTY, (by.EMPTY_RETRIEVAL,), change=0.10, part="service", has_cycles=False,
    fixed=CusumParams(*params.MOSTLY_FAILING), limit="most finding nothing, with no baseline",
    counts="retrievals"))
BAD_FEEDBACK = _add(SignalSpec(
    "bad_feedback", "Bad feedback",
    "The share of the application's own evaluation results, such as thumbs, that are bad.",
    AlertName.FEEDBACK_FELL, (by.BAD_FEEDBACK,), change=0.10, part="feedback", has_cycles=False,
    counts="results"))

LATENCY_BUDGET = _add(SignalSpec(
    "latency_budget", "Calls within the latency budget",
    "The share of calls that were as fast as their budget asks.",
    AlertName.SLOW, (by.TTFT, by.DURATION), higher_is_worse=False, page_at=ALWAYS,
    limit="calls over their budget, far above the objective", gate_name="within_budget"))
TTFT = _add(SignalSpec(
    "ttft", "Time to first token", "How long a stream takes to begin, at the median.",
    AlertName.SLOW, (by.TTFT,), "seconds",
    change=0.20, page_at=0.50, is_live=True, by_class=True, work=work.TTFT, gate_name="ttft_p50"))
TTFT_P95 = _p95(TTFT)
DURATION = _add(SignalSpec(
    "duration", "Duration", "How long a whole answer takes, at the median.",
    AlertName.SLOW, (by.DURATION,), "seconds",
    change=0.20, page_at=0.50, is_live=True, by_class=True, work=work.TOTAL, gate_name="total_p50"))
DURATION_P95 = _p95(DURATION, "total_p95")
TOKEN_TIME = _add(SignalSpec(
    "token_time", "Time per output token", "How long each further token of a stream takes.",
    AlertName.SLOW, (by.TOKEN_TIME,), "seconds", change=0.20, is_live=True, work=work.PER_TOKEN))
LATENCY_TAIL = _add(SignalSpec(
    "latency_tail", "Unusually slow probes", "The share of probes at twice their usual time.",
    AlertName.SLOW, (by.DURATION,), change=0.05))

COST = _add(SignalSpec(
    "cost", "Cost per task", "What a task costs, at the median.",
    AlertName.COST_ROSE, (by.COST,), "usd", change=0.15, is_live=True, workload="lasted",
    counts="tasks", gate_name="cost_median"))
COST_P95 = _p95(COST, change=0.30)
CACHE_HIT = _add(SignalSpec(
    "cache_hit", "Cache hits", "The share of input that was read from the provider's prompt cache.",
    AlertName.COST_ROSE, (by.CACHED,), higher_is_worse=False, change=0.15, is_live=True,
    limit="for a cache suite, most reads missing", gate_name="cache_pass_rate"))
MODEL_MIX = _add(SignalSpec(
    "model_mix", "Calls served by another model",
    "The share of calls that another model than the usual one answered.",
    AlertName.MODEL_CHANGED, (by.OTHER_MODEL,), change=0.10, is_live=True))

ANSWER_LENGTH = _add(SignalSpec(
    "answer_length", "Answer length", "How many tokens an answer has, at the median.",
    AlertName.QUALITY_FELL, (by.LENGTH,), "tokens", higher_is_worse=False,
    change=0.25, is_live=True, workload="release"))
CUT_ANSWERS = _add(SignalSpec(
    "cut_answers", "Cut or empty answers", "The share of answers that were truncated or empty.",
    AlertName.QUALITY_FELL, (by.CUT,), change=0.03, is_live=True))
UNEXPECTED_SCRIPT = _add(SignalSpec(
    "unexpected_script", "Unexpected script",
    "The share of answers that use a writing system which their prompt does not.",
    AlertName.QUALITY_FELL, (by.OTHER_SCRIPT,), change=0.01, is_live=True, has_cycles=False))
GROUNDING = _add(SignalSpec(
    "grounding", "Grounding", "The share of claims in answers that their context supports.",
    AlertName.QUALITY_FELL, (by.SUPPORTED,), higher_is_worse=False,
    change=0.03, page_at=0.10, is_live=True, has_cycles=False,
    dispersion=3.0,  # an answer's claims fail together
    gate_name="supported_claims"))
GROUNDING_SLO = _add(SignalSpec(
    "grounding_slo", "Grounding against its objective",
    "The share of supported claims, against the objective and not a baseline.",
    AlertName.QUALITY_FELL, (by.SUPPORTED,), higher_is_worse=False,
    limit="supported claims well under the objective"))
UNGROUNDED_ANSWERS = _add(SignalSpec(
    "ungrounded_answers", "Ungrounded answers", "The share of answers with an unsupported claim.",
    AlertName.QUALITY_FELL, (by.SUPPORTED,)))

REFUSAL = _add(SignalSpec(
    "refusal", "Refusals", "The share of requests that the judge found declined, in whole or part.",
    AlertName.REFUSING, (by.REFUSED,), change=0.05, page_at=0.20, is_live=True, has_cycles=False))
REFUSAL_STOPS = _add(SignalSpec(
    "refusal_stops", "Refusal stops", "The share of calls that the provider stopped as refusals.",
    AlertName.REFUSING, (by.STOPPED,), change=0.02, page_at=0.10, is_live=True, has_cycles=False))

JUDGE_DRIFT = _add(SignalSpec(
    "judge_drift", "Judge drift", "The share of reviews that disagreed with the judge.",
    AlertName.JUDGE_DRIFTED, change=0.05))
ROUNDS = _add(SignalSpec(
    "rounds", "Probe rounds", "Whether a suite's probes are being sent and scored.",
    AlertName.BLIND, (by.UNSCORED,)))
TRAFFIC = _add(SignalSpec(
    "traffic", "Time since the last call", "How long a service has been silent.",
    AlertName.BLIND, unit="seconds"))
ANALYSIS = _add(SignalSpec(
    "analysis", "Analysis", "Appears when a target, suite or service cannot be analysed.",
    AlertName.BLIND))
# fmt: on

RUBRIC_PREFIX, CORRECTED_SUFFIX = "rubric_", "_corrected"


def rubric(kind: str) -> SignalSpec:
    """One of the user's own judges."""
    return SignalSpec(
        RUBRIC_PREFIX + kind,
        f"Rubric {kind}",
        "The share of answers that meet every criterion of this rubric.",
        AlertName.QUALITY_FELL,
        (by.judged("Answers that pass", kind),),
        higher_is_worse=False,
        limit="a fall by the rubric's `drop_tolerance`",
        has_cycles=False,
    )


def corrected(spec: SignalSpec) -> SignalSpec:
    """A judged rate, with the judge's own mistakes taken out. It is only tracked."""
    return spec._replace(
        name=spec.name + CORRECTED_SUFFIX,
        title=f"{spec.title}, corrected",
        meaning=f"`{spec.name}`, corrected for the judge's mistakes that reviews have shown.",
        change=None,
        page_at=None,
        is_live=False,
        limit="",
    )


_add(corrected(REFUSAL))
