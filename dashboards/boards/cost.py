"""What calls cost, and what the cache saves."""

from dashboards.boards.parts import (
    BY_SERVICE,
    MODELS,
    OF_PROBES,
    OF_TRAFFIC,
    SERVICE,
    SHARE,
    TARGETS,
    USD,
    WHO,
    count,
    gauge,
    share,
    watched,
)
from dashboards.panels import SCOPE, Board, Panel, graph, linked, steps, tiles, with_service
from monitor.core.metrics import Metric
from monitor.export import catalogue as m


def board() -> Board:
    def spend(title: str, metric: Metric, by: str, scope: str) -> Panel:
        total = count(metric, by, scope, over="$__range")
        about = "Over the dashboard's time range. Unpriced calls are left out."
        return tiles(title, about, USD, WHO, total).span(6)

    both, who = (OF_PROBES, OF_TRAFFIC), SERVICE + " {{model}}"
    cost = count(m.TRAFFIC_COST, f"{BY_SERVICE}, model", MODELS)
    tasks = count(m.TRAFFIC_TASKS, f"{BY_SERVICE}, model", MODELS)
    tokens = count(m.TRAFFIC_TOKENS, f"{BY_SERVICE}, type", MODELS)
    read = share(
        m.TRAFFIC_TOKENS, f"{BY_SERVICE}, model", 'type="cache_read"', MODELS, 'type!="output"'
    )
    unpriced = (
        f"{count(m.TRAFFIC_UNPRICED, BY_SERVICE, MODELS, over='$__range')}\n"
        f"or {count(m.PROBE_UNPRICED, 'target', TARGETS, over='$__range')}"
    )
    checks = count(m.PROBE_CACHE_CHECKS, "target, result", TARGETS)
    return Board(
        "cost",
        "Cost and cache",
        {
            "Spend": [
                linked(
                    spend("Live traffic", m.TRAFFIC_COST, BY_SERVICE, MODELS),
                    "Open the report",
                    "report",
                    "service",
                ),
                spend("Probes", m.PROBE_COST, "target", TARGETS),
                spend("Judge", m.JUDGE_COST, "kind", SCOPE),
                tiles("Unpriced calls", m.TRAFFIC_UNPRICED.help, "short", WHO, unpriced)
                .thresholds(steps("green", (0.5, "orange")))
                .decimals(0)
                .span(6),
                with_service(graph("Live spend", "In each window.", USD, {who: cost})),
                graph(
                    "Mean cost of a task",
                    "A task is a trace.",
                    USD,
                    {who: f"{cost}\n/ ({tasks} > 0)"},
                ),
                watched("Cost against baseline", "Typical, and p95.", USD, "cost.*", *both),
                watched(
                    "Answer length",
                    "Output tokens. A fall is bad.",
                    "short",
                    "answer_length",
                    *both,
                ),
            ],
            "Cache": [
                graph("Live input read from the cache", "By tokens.", SHARE, {who: read}),
                graph("Live tokens", "In each window.", "short", {SERVICE + " {{type}}": tokens}),
                graph(
                    "Cache probes",
                    m.PROBE_CACHE_CHECKS.help,
                    "short",
                    {"{{target}} {{result}}": checks},
                ),
                watched(
                    "Cache hits against threshold",
                    "Of probes, or of live input tokens.",
                    SHARE,
                    "cache_hit",
                    *both,
                ),
                *(
                    tiles(title, metric.help, unit, WHO, gauge(metric, "suite, target", TARGETS))
                    for title, metric, unit in (
                        ("Read from the cache", m.PROBE_CACHE_HIT, SHARE),
                        ("Time that a hit saved", m.PROBE_CACHE_SAVED_TIME, "s"),
                        ("Money that a hit saved", m.PROBE_CACHE_SAVED_COST, USD),
                    )
                ),
            ],
        },
    )
