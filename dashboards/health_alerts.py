"""Alerts on the monitor's own blindness. None is the product's outage, so all are tickets."""

from dashboards.alert import SUBJECT, Alert, Group
from dashboards.promql import held, increase, labels, own_increase, select
from dashboards.signal_alerts import troubled
from monitor.core.metrics import Metric
from monitor.export import catalogue as metrics
from monitor.signals.spec import AlertName


def group() -> Group:
    return Group("evalmon-health", "30s", [*_of_replicas(), *_of_measuring()])


def _ticket(name: str, expr: str, summary: str, description: str, pending: str = "") -> Alert:
    return Alert(name, "ticket", expr, summary, description, "health", pending=pending)


def _unless_store_is_down(expr: str) -> str:
    """On every replica. An inhibition could not tell that from one replica's trouble."""
    up = f"max by ({labels()}) (max_over_time({select(metrics.STORE_UP)}[2m]))"
    return f"{expr}\nunless on ({labels()}) {up} == 0"


def _of_replicas() -> list[Alert]:
    build, by = select(metrics.BUILD_INFO), f"by ({labels()})"
    restarts = own_increase(select(metrics.TIMER_RESTARTS), "15m", labels())
    return [
        _ticket(
            "EvalmonAbsent",
            # The first half sees one installation vanish among several.
            f"(max {by} (last_over_time({build}[1d])) unless max {by} ({build}))\n"
            f"or absent_over_time({build}[1d])",
            "evalmon is not being scraped, so nothing watches the LLM.",
            "No replica has reported for 5 minutes. Check that it runs, and Prometheus's targets"
            " page. It serves its own runbooks: read dashboards/runbooks/EvalmonAbsent.md instead.",
            "5m",
        ),
        _ticket(
            "EvalmonNoLeader",
            _unless_store_is_down(f"max {by} ({select(metrics.LEADER)}) == 0"),
            "No replica leads, so nothing is probed or analysed.",
            "Replicas are running, but for 3 minutes none that is scraped has held the lease.",
            "3m",
        ),
        _ticket(
            "EvalmonStoreDown",
            f"min {by} ({select(metrics.STORE_UP)}) == 0",
            "evalmon cannot use its database.",
            "For 2 minutes a replica has been unable to read or write the store.",
            "2m",
        ),
        _ticket(
            "EvalmonConfigReloadFailed",
            f"min {by} ({select(metrics.RELOAD_OK)}) == 0",
            "The config on disk is invalid, and a restart would fail.",
            "The last good config is still in use. `evalmon check` names the file, line and key.",
            "5m",
        ),
        _ticket(
            "EvalmonOtlpRefused",
            own_increase(select(metrics.OTLP_REFUSED), "30m", labels("reason")) + " > 0",
            "evalmon is refusing spans, so live traffic may be undercounted.",
            'Requests refused as {{ $labels.reason }} in 30 minutes: {{ printf "%.0f" $value }}.',
        ),
        _ticket(
            "EvalmonTaskFailing",
            # A task is retried within seconds, so one failure is nothing to act on.
            own_increase(select(metrics.TASK_FAILURES), "15m", labels("task")) + " >= 3\n"
            f'or label_replace({restarts}, "task", "timing_process", "", "") >= 3',
            "A part of evalmon keeps failing.",
            '{{ $labels.task }} has failed {{ printf "%.0f" $value }} times in 15 minutes.',
        ),
    ]


def _of_measuring() -> list[Alert]:
    def rounds(metric: Metric) -> str:
        return increase(select(metric), "3h", labels("suite", "target"))

    blind = _ticket(
        AlertName.BLIND.value,
        _unless_store_is_down(troubled(metrics.SIGNAL_BLIND, "blind")),
        "Something that should be measured is not.",
        f"{{{{ $labels.signal }}}} has no data for {SUBJECT}. Its evidence page says why.",
        "5m",  # after a restart every signal is blind until it has been analysed again
    )
    return [
        blind._replace(signals='signal!=""'),
        _ticket(
            "EvalmonJudgeDown",
            held(select(metrics.JUDGE_UP), pick="min") + " == 0",
            "The judge cannot be used, so quality is not measured.",
            "Its key, parameters or price stop all judging. `evalmon status` says which.",
            "3m",
        ),
        _ticket(
            "EvalmonBudgetExhausted",
            held(select(metrics.BUDGET_EXHAUSTED), "budget") + " == 1",
            "A daily cap has stopped evalmon's calls.",
            "The {{ $labels.budget }} budget is spent until 00:00 UTC.",
        ),
        _ticket(
            "EvalmonRoundsMissed",
            # A restart costs a heartbeat a slot or two.
            f"{rounds(metrics.ROUNDS_MISSED)}\n> 0.1 * {rounds(metrics.ROUNDS)}",
            "Scheduled probes are not being sent.",
            f'In 3 hours, {{{{ printf "%.0f" $value }}}} rounds were missed for {SUBJECT}.',
        ),
        _ticket(
            "EvalmonBacklog",
            # Spans wait for `traffic.settle` on purpose, and that may be as long as 10 minutes.
            _unless_store_is_down(held(select(metrics.OTLP_BACKLOG)) + " > 11 * 60"),
            "Spans are received but not counted.",
            "The oldest has waited {{ humanizeDuration $value }}.",
            "3m",
        ),
        _ticket(
            "LlmModelRetiring",
            f"({held(select(metrics.MODEL_RETIRES_AT), 'model')} - time()) / 86400 < 30",
            "A model in use retires within 30 days.",
            '{{ $labels.model }} has {{ printf "%.0f" $value }} days left.',
        ),
    ]
