"""How long calls take, and where the time goes."""

from dashboards.boards.parts import MODELS, OF_PROBES, OF_TRAFFIC, TARGETS, rates, watched
from dashboards.panels import Board, Panel, graph, with_service
from dashboards.promql import increase, select
from monitor.core.metrics import Metric
from monitor.export import catalogue as m


def board() -> Board:
    tested, by_class = "As the daemon tests it, against its baseline.", ("target", "task_class")
    by_model = ("service", "environment", "model")
    return Board(
        "latency",
        "Latency",
        {
            "Live traffic": [
                with_service(_quantiles("Time to first token", m.TRAFFIC_TTFT, MODELS, *by_model)),
                with_service(_quantiles("Total time", m.TRAFFIC_DURATION, MODELS, *by_model)),
                watched("First token against baseline", tested, "s", "ttft.*", OF_TRAFFIC),
                watched("Total time against baseline", tested, "s", "duration.*", OF_TRAFFIC),
            ],
            "Probes": [
                _quantiles("Time to first token", m.PROBE_TTFT, TARGETS, *by_class),
                _quantiles("Total time", m.PROBE_DURATION, TARGETS, *by_class),
                watched("First token against baseline", tested, "s", "ttft", OF_PROBES),
                watched("Total time against baseline", tested, "s", "duration", OF_PROBES),
                rates("Within budget", "The share fast enough.", "latency_budget", OF_PROBES),
                _quantiles("Time to first visible text", m.PROBE_FIRST_TEXT, TARGETS, *by_class),
            ],
            "Where a probe's time goes": [
                _quantiles("Connecting", m.PROBE_CONNECT, TARGETS, "target"),
                _quantiles("TLS handshake", m.PROBE_TLS, TARGETS, "target"),
                _quantiles("Output speed", m.PROBE_SPEED, TARGETS, "target", unit="suffix: tok/s"),
                _quantiles("Longest stall", m.PROBE_STALL, TARGETS, "target"),
            ],
        },
    )


def _quantiles(title: str, metric: Metric, scope: str, *by: str, unit: str = "s") -> Panel:
    buckets = select(metric, scope, suffix="_bucket")
    counts = increase(buckets, "$window", ", ".join(["le", *by]))
    legend = " ".join(f"{{{{{label}}}}}" for label in by)
    # Speed is at its worst where it is lowest.
    tail = 95 if unit == "s" else 5
    queries = {
        f"{legend} p{p}": f"histogram_quantile({p / 100}, {counts}) >= 0" for p in (50, tail)
    }
    return graph(title, f"{metric.help} Over the window.", unit, queries)
