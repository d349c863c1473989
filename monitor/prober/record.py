"""A probe's result, written to the store as evidence and as metrics."""

from sqlalchemy import Connection

from monitor.core.call import USAGE_TYPES, Call, ErrorClass
from monitor.core.metrics import MetricBatch
from monitor.core.verdict import Outcome, ProbeResult
from monitor.export import catalogue as metrics
from monitor.load import Config
from monitor.store import calls, events, reviews, totals

_BY_CLASS = {
    metrics.PROBE_TTFT: "ttft_s",
    metrics.PROBE_FIRST_TEXT: "first_text_s",
    metrics.PROBE_DURATION: "total_s",
}
_BY_TARGET = {
    metrics.PROBE_CONNECT: "connect_s",
    metrics.PROBE_TLS: "tls_s",
    metrics.PROBE_STALL: "longest_stall_s",
    metrics.PROBE_SPEED: "tokens_per_s",
}


def record(connection: Connection, config: Config, results: list[ProbeResult], now: float) -> None:
    updates = MetricBatch()
    for result in results:
        if call := result.call:
            if (seq := calls.add_probe(connection, result, call)) is None:
                continue
            _count_call(updates, call, result)
            weekly_limit = config.settings.judge.reviews_per_week if config.settings.judge else 0
            reviews.offer(connection, seq, call, result.verdict, 1.0, weekly_limit, now)
            if call.model and not call.error:
                model = call.model.replace("\0", "")
                events.note_value(connection, "model", result.target, model, call.at)
        _count_verdict(updates, result)
    totals.add(connection, updates, now)


def start_at_zero(connection: Connection, config: Config, now: float) -> None:
    """Prometheus cannot see the increase in a counter that first appears at 1."""
    updates = MetricBatch()
    for suite in config.suites.values():
        task_classes = {case.task_class for case in suite.cases}
        for target in suite.targets if suite.schedule or suite.runs_on else ():
            about = {"suite": suite.name, "target": target}
            _zero_target(updates, target)
            updates.add(metrics.ROUNDS, 0, **about)
            updates.add(metrics.ROUNDS_MISSED, 0, **about)
            for result in suite.kind.cache_results:
                updates.add(metrics.PROBE_CACHE_CHECKS, 0, result=result, **about)
            for task_class in task_classes:
                for outcome in Outcome:
                    updates.add(
                        metrics.PROBE_RUNS, 0, task_class=task_class, outcome=outcome.value, **about
                    )
                for metric in _BY_CLASS:
                    updates.observe(metric, [], target=target, task_class=task_class)
    totals.add(connection, updates, now)


def _zero_target(updates: MetricBatch, target: str) -> None:
    updates.add(metrics.PROBE_COST, 0, target=target)
    updates.add(metrics.PROBE_UNPRICED, 0, target=target)
    for name in USAGE_TYPES:
        updates.add(metrics.PROBE_TOKENS, 0, target=target, type=name)
    for error in set(ErrorClass) - {ErrorClass.MONITOR}:
        updates.add(metrics.PROBE_ERRORS, 0, target=target, error=error.value)
    for metric in _BY_TARGET:
        updates.observe(metric, [], target=target)


def _count_verdict(updates: MetricBatch, result: ProbeResult) -> None:
    verdict, about = result.verdict, {"suite": result.suite, "target": result.target}
    runs = metrics.PROBE_CONFIRMATIONS if result.confirming else metrics.PROBE_RUNS
    updates.add(runs, task_class=result.task_class, outcome=verdict.outcome.value, **about)
    if verdict.judge:
        updates.add(
            metrics.JUDGE_VERDICTS, kind=verdict.kind, outcome=verdict.outcome.value, **about
        )
    if verdict.outcome == Outcome.UNSCORED:
        updates.add(metrics.PROBE_UNSCORED, reason=verdict.code, **about)
    elif verdict.outcome == Outcome.ERROR:
        updates.add(metrics.PROBE_ERRORS, target=result.target, error=verdict.code)
    elif "hit_ratio" in verdict.detail:
        updates.add(metrics.PROBE_CACHE_CHECKS, result=verdict.code, **about)
        updates.set(metrics.PROBE_CACHE_HIT, verdict.detail["hit_ratio"], **about)
        updates.set(metrics.PROBE_CACHE_SAVED_TIME, verdict.detail.get("saved_s", 0), **about)
        updates.set(metrics.PROBE_CACHE_SAVED_COST, verdict.detail.get("saved_usd", 0), **about)


def _count_call(updates: MetricBatch, call: Call, result: ProbeResult) -> None:
    target, task_class = result.target, result.task_class
    for name, count in call.usage.counts().items() if call.usage else ():
        updates.add(metrics.PROBE_TOKENS, count, target=target, type=name)
    updates.add(metrics.PROBE_COST, call.cost_usd or 0, target=target)
    updates.add(metrics.PROBE_UNPRICED, call.unpriced, target=target)
    for limit, share in (call.headroom or {}).items():
        updates.set(metrics.PROBE_HEADROOM, share, target=target, limit=limit)
    # A quick failure is not a quick answer: counting it would make an outage look like a speed-up.
    if call.error is None and not result.confirming:
        for metric, field in _BY_CLASS.items():
            value = getattr(call.timing, field)
            updates.observe(metric, [value], target=target, task_class=task_class)
        for metric, field in _BY_TARGET.items():
            updates.observe(metric, [getattr(call.timing, field)], target=target)
