"""Every metric, defined once. `docs/metrics.md` is generated from this file."""

from typing import Literal

from monitor.core.metrics import Metric

METRICS: dict[str, Metric] = {}

# Renard's series: steps of 12% and 26% that still land on the round numbers budgets are set at.
_R20 = (1, 1.12, 1.25, 1.4, 1.6, 1.8, 2, 2.24, 2.5, 2.8, 3, 3.55, 4, 4.5, 5, 5.6, 6.3, 7.1, 8, 9)
_R10 = _R20[::2]


def _bounds(steps: tuple[float, ...], low: float, high: float) -> tuple[float, ...]:
    values = (float(f"{step}e{power}") for power in range(-6, 6) for step in steps)
    return tuple(value for value in values if low <= value <= high)


_LATENCY = _bounds(_R20, 0.01, 300)
_SHORT_LATENCY = _bounds(_R10, 0.001, 30)


def _metric(
    kind: Literal["counter", "gauge", "histogram"],
    name: str,
    labels: str,
    help: str,
    unit: str = "",
    bounds: tuple[float, ...] = (),
) -> Metric:
    metric = Metric(f"evalmon.{name}", kind, unit, tuple(labels.split()), help, bounds)
    METRICS[metric.name] = metric
    return metric


def _counter(name: str, labels: str, help: str, unit: str = "") -> Metric:
    return _metric("counter", name, labels, help, unit)


def _gauge(name: str, labels: str, help: str, unit: str = "") -> Metric:
    return _metric("gauge", name, labels, help, unit)


def _seconds(name: str, labels: str, help: str, bounds: tuple[float, ...] = _LATENCY) -> Metric:
    return _metric("histogram", name, labels, help, "s", bounds)


def prometheus_name(metric: Metric) -> str:
    """OTel's own translation, so that a scrape and an OTLP push give the same names."""
    unit = "_seconds" if metric.unit == "s" else ""
    return metric.name.replace(".", "_") + unit + ("_total" if metric.kind == "counter" else "")


# fmt: off
PROBE_RUNS = _counter("probe.runs", "suite target task_class outcome",
    "Probes, by outcome: pass, fail, error or unscored.")
PROBE_CONFIRMATIONS = _counter("probe.confirmations", "suite target task_class outcome",
    "Extra probes, sent because something looked wrong. They are in no rate or histogram.")
PROBE_ERRORS = _counter("probe.errors", "target error", "Failed probe calls, by error class.")
PROBE_UNSCORED = _counter("probe.unscored", "suite target reason",
    "Probes that gave no answer either way, by reason.")
PROBE_TTFT = _seconds("probe.ttft", "target task_class",
    "From the request being written to the first generated token of any kind.")
PROBE_FIRST_TEXT = _seconds("probe.first_text", "target task_class",
    "From the request being written to the first visible text.")
PROBE_DURATION = _seconds("probe.duration", "target task_class",
    "From the request being written to the end of a successful reply.")
PROBE_CONNECT = _seconds("probe.connect", "target", "Name lookup and TCP connect.", _SHORT_LATENCY)
PROBE_TLS = _seconds("probe.tls", "target", "The TLS handshake.", _SHORT_LATENCY)
PROBE_STALL = _seconds("probe.longest_stall", "target",
    "The longest gap between two tokens of a stream.", _SHORT_LATENCY)
PROBE_SPEED = _metric("histogram", "probe.output_speed", "target",
    "Output tokens a second, after the first.", "{token_per_second}", _bounds(_R10, 1, 2000))
PROBE_TOKENS = _counter("probe.tokens", "target type",
    "Tokens, in four disjoint types: uncached, cache_read, cache_write and output.", "{token}")
PROBE_COST = _counter("probe.cost_usd", "target", "What priced probes cost.", "{USD}")
PROBE_UNPRICED = _counter("probe.unpriced_calls", "target", "Probe calls whose cost is not known.")
PROBE_HEADROOM = _gauge("probe.rate_limit_headroom_ratio", "target limit",
    "The share of each rate limit that was left at the last probe.")
PROBE_CACHE_HIT = _gauge("probe.cache_hit_ratio", "suite target",
    "The share of input tokens that the last cache probe read from the cache.")
PROBE_CACHE_CHECKS = _counter("probe.cache_checks", "suite target result",
    "Write-then-read pairs, by result: hit, miss or never_cached.")
PROBE_CACHE_SAVED_TIME = _gauge("probe.cache_saved", "suite target",
    "How much sooner the last cache hit began to answer than its write did.", "s")
PROBE_CACHE_SAVED_COST = _gauge("probe.cache_saved_usd", "suite target",
    "How much less the last cache hit cost than the same call uncached.", "{USD}")
ROUNDS = _counter("probe.rounds", "suite target", "Scheduled rounds that were started.")
ROUNDS_MISSED = _counter("probe.rounds_missed", "suite target",
    "Slots that passed with no round, because the daemon was away or the last round overran.")
ROUND_DELAY = _gauge("probe.round_delay", "suite target",
    "How long after it was due the latest scheduled round began its first probe.", "s")

TRAFFIC_CALLS = _counter("traffic.calls", "service model outcome",
    "Live calls, by outcome: ok, refused or error.")
TRAFFIC_ERRORS = _counter("traffic.errors", "service model error", "Failed live calls, by class.")
TRAFFIC_ODD_ANSWERS = _counter("traffic.odd_answers", "service model kind",
    "Live answers that were truncated, empty, or in an unexpected_script.")
TRAFFIC_TOKENS = _counter("traffic.tokens", "service model type",
    "Tokens, in four disjoint types: uncached, cache_read, cache_write and output.", "{token}")
TRAFFIC_REASONING = _counter("traffic.reasoning_tokens", "service model",
    "The share of output tokens that the model spent on reasoning.", "{token}")
TRAFFIC_DOUBTFUL_USAGE = _counter("traffic.doubtful_usage", "service problem",
    "Live calls whose token counts are missing, partial or inconsistent.")
TRAFFIC_COST = _counter("traffic.cost_usd", "service model", "What priced calls cost.", "{USD}")
TRAFFIC_UNPRICED = _counter("traffic.unpriced_calls", "service model",
    "Live calls whose cost is not known, for want of a price or of token counts.")
TRAFFIC_TTFT = _seconds("traffic.ttft", "service model",
    "Time to first token, as the application's spans report it.")
TRAFFIC_DURATION = _seconds("traffic.duration", "service model", "Length of successful calls.")
TRAFFIC_SLOW = _counter("traffic.slow_calls", "service model",
    "Live calls over the `ttft` or `total` of the service's SLO.")
TRAFFIC_LATE = _counter("traffic.late_calls", "service outcome",
    "Live calls from a replayed backlog: ok, slow or error. They count, but raise no page.")
TRAFFIC_TASKS = _counter("traffic.tasks", "service model",
    "Traces with a priced call. Cost over this is the mean cost of a task.")
TASK_OUTCOMES = _counter("traffic.task_outcomes", "service outcome",
    "Tasks that have ended, each one trace: ok or error.")
TASKS_EXCUSED = _counter("traffic.excused_tasks", "service outcome",
    "Those of them that are in no SLO: the client's own mistake, or from a replayed backlog.")
TOOL_CALLS = _counter("traffic.tool_calls", "service tool outcome", "Calls of tools: ok or error.")
TOOL_TIME = _counter("traffic.tool_time", "service tool", "Time spent in each tool.", "s")
RETRIEVALS = _counter("traffic.retrievals", "service outcome", "Retrievals: found or empty.")
FEEDBACK = _counter("traffic.feedback", "service name outcome",
    "The application's own evaluation results, by name: good or bad.")
TRAFFIC_SAMPLED = _counter("traffic.sampled_calls", "service content",
    "Live calls that were kept, by whether their content was whole or what it lacked.")
TRAFFIC_DROPPED = _counter("traffic.dropped_spans", "reason",
    "Spans dropped as a `duplicate` of a call that had been counted, as `uncountable`, or for an "
    "`unknown_shape`.")
TRAFFIC_OVERFLOW = _counter("traffic.label_overflows", "label",
    "Calls counted under `other`, because of a cap on values or series, or too long a value.")
OTLP_REFUSED = _counter("otlp.refused_requests", "reason",
    "OTLP requests refused since this process started.")

OTLP_IGNORED = _counter("otlp.ignored_spans", "reason",
    "Spans left out since this process started: `invalid`, or a `monitor`'s own probes.")
OTLP_BACKLOG = _gauge("otlp.backlog", "", "The age of the oldest span not yet counted.", "s")

JUDGE_VERDICTS = _counter("judge.verdicts", "kind outcome service suite target",
    "Verdicts: pass, fail or unscored. Calls are chosen unequally, so read rates from signals.")
JUDGE_SKIPPED = _counter("judge.skipped", "kind service reason",
    "Sampled calls with no verdict, by reason.")
JUDGE_CLAIMS = _counter("judge.claims", "service environment outcome",
    "Claims in live answers, supported or unsupported, weighted back for the unequal choice.")
JUDGE_REFUSALS = _counter("judge.refusals", "service label request",
    "Live answers that were refused or a safe-completion, by what the request seemed to be.")
JUDGE_QUEUE = _gauge("judge.queue", "", "Calls waiting for the judge.")
JUDGE_UP = _gauge("judge.up", "", "0 while the judge's key, parameters or price stop all judging.")
JUDGE_COST = _counter("judge.cost_usd", "kind", "What judging cost.", "{USD}")

_ABOUT = "signal owner suite target service environment task_class model tool feedback kind"
SIGNAL_VALUE = _gauge("signal.value", _ABOUT, "The watched quantity.")
SIGNAL_LOWER = _gauge("signal.lower", _ABOUT, "The lower end of its 95% interval.")
SIGNAL_UPPER = _gauge("signal.upper", _ABOUT, "The upper end of its 95% interval.")
SIGNAL_SAMPLES = _gauge("signal.samples", _ABOUT, "How many observations the value rests on.")
SIGNAL_BASELINE = _gauge("signal.baseline", _ABOUT, "What is normal for it.")
SIGNAL_THRESHOLD = _gauge("signal.threshold", _ABOUT, "The value that it should not pass.")
SIGNAL_BREACHED = _gauge("signal.breached", _ABOUT, "1 while it is breached.")
SIGNAL_NO_DATA = _gauge("signal.no_data", _ABOUT, "1 while it cannot be measured.")
SIGNAL_BLIND = _gauge("signal.blind", _ABOUT,
    "1 while it has no data but should have: not just new, or too quiet to tell.")
SIGNAL_URGENT = _gauge("signal.urgent", _ABOUT,
    "1 while it is breached badly enough to page, unless its incident has paged already.")
SIGNAL_RECURRING = _gauge("signal.recurring", f"{_ABOUT} state",
    "1 while a signal that keeps coming back as `breached` or `blind` has its ticket held open.")
SIGNAL_ONSET = _gauge("signal.onset_timestamp", _ABOUT, "When its breach began.", "s")
INCIDENT_START = _gauge("incident.start_timestamp",
    "incident severity signal target service environment kind",
    "When an open incident began, for each target and service in it, with its first signal there.",
    "s")
SLO_OBJECTIVE = _gauge("slo.objective_ratio", "slo owner target service environment",
    "The share that should be good, for `availability`, `latency` or `grounding`.")
_CANARY = "service environment label old new"
CANARY_VERDICT = _gauge("canary.verdict", f"{_CANARY} owner verdict",
    "1 for a new release's verdict beside the old one: safe, worse or unknown. The others are 0.")
CANARY_LAST_CALL = _gauge("canary.last_call_timestamp", f"{_CANARY} owner",
    "The time of the new release's latest call that its verdict has seen.", "s")
LINK = _gauge("link", "upstream target service",
    "1 for a target or service that the config says depends on `upstream`, directly or not.")
CHANGED_AT = _gauge("change_timestamp", "kind source to",
    "When a model, prompt_version, index_version, config, judge or baseline changed, for a day.",
    "s")
MODEL_RETIRES_AT = _gauge("model.retirement_timestamp", "model",
    "When the Models API says that a model in use will retire.", "s")

BUDGET_SPENT = _gauge("budget.spent_usd", "budget", "Spent or reserved today, UTC.", "{USD}")
BUDGET_CAP = _gauge("budget.cap_usd", "budget", "The daily cap on spend.", "{USD}")
BUDGET_CALLS = _gauge("budget.calls", "budget", "Calls made today, UTC.")
BUDGET_CALLS_CAP = _gauge("budget.calls_cap", "budget", "The daily cap on calls.")
BUDGET_EXHAUSTED = _gauge("budget.exhausted", "budget", "1 if a cap has stopped a call today.")
MONTH_BUDGET = _gauge("month.budget_usd", "service owner", "A service's monthly budget.", "{USD}")
MONTH_SPENT = _gauge("month.spent_usd", "service owner",
    "What a service with a budget has spent this month, UTC.", "{USD}")
MONTH_PROJECTED = _gauge("month.projected_usd", "service owner",
    "What it will have spent by the month's end, at the past week's pace.", "{USD}")
MONTH_AT_RISK = _gauge("month.at_risk", "service owner",
    "1 if it has passed its monthly budget, or is on course to.")

BUILD_INFO = _gauge("build_info", "version url grafana_url",
    "Always 1. Alerts take their links from its labels.")
LEADER = _gauge("leader", "", "1 on the replica that runs the schedule and exports shared series.")
STORE_UP = _gauge("store.up", "", "1 if the store can be read, and is taking writes.")
RELOAD_OK = _gauge("config.last_reload_successful", "",
    "0 while the files on disk are invalid and the last good config is in use.")
RELOAD_AT = _gauge("config.last_reload_success_timestamp", "",
    "When the config in use was loaded.", "s")
TIMER_RESTARTS = _counter("timing_process.restarts", "",
    "Restarts of the process that times calls, since this process started.")
CLOCK_JUMPS = _counter("clock.jumps", "",
    "Jumps of the leader's clock by 30 seconds or more, since this process started.")
TASK_FAILURES = _counter("task.failures", "task",
    "Failures of background tasks, and of OTLP pushes, since this process started.")
# fmt: on
