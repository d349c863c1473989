"""Whether agents finish their tasks, and how their tools and retrievals fare."""

from dashboards.boards.parts import (
    BY_SERVICE,
    OF_TRAFFIC,
    SERVICE,
    SERVICES,
    SHARE,
    USD,
    count,
    watched,
)
from dashboards.panels import Board, Panel, graph, with_service
from monitor.core.metrics import Metric
from monitor.export import catalogue as m
from monitor.signals import catalogue as specs
from monitor.signals.spec import SignalSpec

_UNITS = {"ratio": SHARE, "seconds": "s", "steps": "short"}


def board() -> Board:
    def counted(title: str, metric: Metric, *names: str, unit: str = "short") -> Panel:
        legend = " ".join([SERVICE, *(f"{{{{{name}}}}}" for name in names)])
        query = count(metric, ", ".join([BY_SERVICE, *names]), SERVICES)
        return with_service(graph(title, "In each window.", unit, {legend: query})).span(8)

    seconds, calls = (
        count(metric, f"{BY_SERVICE}, tool", SERVICES) for metric in (m.TOOL_TIME, m.TOOL_CALLS)
    )
    tool_time = {f"{SERVICE} {{{{tool}}}}": f"{seconds}\n/ ({calls} > 0)"}
    return Board(
        "agents",
        "Agents and tools",
        {
            "Tasks": [
                counted("Tasks", m.TASK_OUTCOMES, "outcome"),
                *map(_signal, (specs.FAILED_TASKS, specs.MODEL_ERRORS)),
                *(_signal(spec).span(12) for spec in (specs.TASK_STEPS, specs.TASK_DURATION)),
            ],
            "Agents": [
                counted("Model calls by agent", m.TRAFFIC_CALLS, "agent", "outcome").span(12),
                counted("Spend by agent", m.TRAFFIC_COST, "agent", unit=USD).span(12),
            ],
            "Tools": [
                counted("Tool calls", m.TOOL_CALLS, "tool", "outcome"),
                _signal(specs.TOOL_ERRORS),
                graph("Time in a tool", "The mean, in each window.", "s", tool_time).span(8),
            ],
            "Retrieval and feedback": [
                counted("Retrievals", m.RETRIEVALS, "outcome").span(12),
                _signal(specs.EMPTY_RETRIEVALS).span(12),
                counted("Feedback", m.FEEDBACK, "name", "outcome").span(12),
                _signal(specs.BAD_FEEDBACK).span(12),
            ],
        },
    )


def _signal(spec: SignalSpec) -> Panel:
    unit, has_baseline = _UNITS[spec.unit], spec.change is not None
    return watched(
        spec.title, spec.meaning, unit, spec.name, OF_TRAFFIC, has_baseline=has_baseline
    ).span(8)
