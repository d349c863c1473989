"""What needs attention, and how each error budget stands."""

from dashboards import indicators
from dashboards.boards.parts import (
    BY_SERVICE,
    MODELS,
    OF_JUDGE,
    OF_PROBES,
    OF_TRAFFIC,
    SERVICE,
    SERVICES,
    SHARE,
    TARGETS,
    WHO,
    count,
    gauge,
    is_led,
    signal,
    watched,
)
from dashboards.canary_alerts import ARMS
from dashboards.indicators import Window
from dashboards.panels import (
    Board,
    Panel,
    graph,
    linked,
    named,
    steps,
    tiles,
    timeline,
    with_evidence,
    with_service,
)
from dashboards.promql import labels, own_service, select
from monitor.core.metrics import Metric
from monitor.export import catalogue as m

_STATES = {1: ("blind", "purple"), 2: ("breached", "orange"), 3: ("urgent", "red")}


def board() -> Board:
    about, legend = "Signals that are breached or blind. Click for evidence.", "{{signal}} " + WHO
    now = named(tiles("Needs attention", about, "none", legend, _trouble()), _STATES)
    history = named(timeline("Breaches and blind spots", about, legend, _trouble()), _STATES)
    calls = count(m.TRAFFIC_CALLS, f"{BY_SERVICE}, model, outcome", MODELS)
    probe_errors = count(m.PROBE_ERRORS, "target, error", TARGETS)
    live_errors = count(m.TRAFFIC_ERRORS, f"{BY_SERVICE}, error", MODELS)
    return Board(
        "overview",
        "SLO overview",
        {
            "Now": [
                is_led().span(4),
                with_evidence(now).no_value("None reported").span(20),
                with_evidence(history),
            ],
            "Incidents and releases": [*_incidents(), _canaries()],
            "Availability": _slo("availability", "Tasks and probes that succeed"),
            "Latency": _slo("latency", "Calls within their budget"),
            "Grounding": _slo("grounding", "Claims that are supported"),
            "Calls": [
                with_service(
                    graph(
                        "Live calls",
                        "In each window.",
                        "short",
                        {SERVICE + " {{model}} {{outcome}}": calls},
                    )
                ).span(8),
                graph(
                    "Errors by class",
                    "In each window. Probes' errors include those of confirmations.",
                    "short",
                    {
                        "{{target}} {{error}}": f"{probe_errors} > 0",
                        SERVICE + " {{error}}": f"{live_errors} > 0",
                    },
                ).span(8),
                watched(
                    "Served by an unusual model",
                    "The share of calls that another model than the usual one answered.",
                    SHARE,
                    "model_mix",
                    OF_PROBES,
                    OF_TRAFFIC,
                ).span(8),
            ],
        },
    )


def _trouble() -> str:
    def flag(metric: Metric) -> str:
        return signal(metric, ".+", OF_PROBES, OF_TRAFFIC, OF_JUDGE)

    breached = f"({flag(m.SIGNAL_BREACHED)} == 1) + 1 + {flag(m.SIGNAL_URGENT)}"
    return f"{breached}\nor {flag(m.SIGNAL_BLIND)} == 1"


def _incidents() -> list[Panel]:
    def starts(*matchers: str) -> str:
        scopes = (OF_PROBES, OF_TRAFFIC, OF_JUDGE)
        series = " or ".join(select(m.INCIDENT_START, scope, *matchers) for scope in scopes)
        by = labels("incident", "signal", "target", "service", "environment", "kind")
        return own_service(f"min by ({by}) ({series})")

    legend = "#{{incident}} {{signal}} {{service}}{{target}} {{environment}}{{kind}}"
    about = "Alerts that share a cause. Click for the incident's page."
    ages = tiles(
        "Open incidents", f"How long each has lasted. {about}", "s", legend, f"time() - {starts()}"
    )
    paged = starts('severity="page"')
    history = timeline("Incidents", about, legend, f"0 * {paged} + 2\nor 0 * {starts()} + 1")
    return [
        linked(panel, "Open the incident", "incident", "incident")
        for panel in (
            ages.no_value("None reported").span(24),
            named(history, {1: ("ticket", "orange"), 2: ("paged", "red")}).span(12),
        )
    ]


def _canaries() -> Panel:
    safe, worse = (
        gauge(m.CANARY_VERDICT, ", ".join(ARMS), f'{SERVICES}, verdict="{verdict}"')
        for verdict in ("safe", "worse")
    )
    panel = timeline(
        "Canaries",
        "Each new release beside the old one. Click for the differences.",
        SERVICE + " {{label}} {{new}} beside {{old}}",
        f"{safe}\n- {worse}",
    )
    named(panel, {1: ("safe", "green"), 0: ("unknown", "yellow"), -1: ("worse", "red")})
    return linked(panel, "Compare the releases", "canary", *ARMS).span(12)


def _bad_share(slo: str, over: str) -> str:
    bad, events = indicators.COUNTS[slo](Window(over, TARGETS, SERVICES))
    by = f"sum by ({indicators.SUBJECT})"
    # Slow probes are counted for every suite, and events only where there is a budget.
    return f"{by} (({bad})\nand ({events}))\n/ ({by} ({events}) > 0)"


def _slo(slo: str, good: str) -> list[Panel]:
    who, allowed = "{{service}}{{target}} {{environment}}", indicators.allowed(slo)
    lately = _bad_share(slo, "$window")
    objective = " or ".join(
        select(m.SLO_OBJECTIVE, f'slo="{slo}"', scope)
        for scope in ([OF_TRAFFIC] if slo == "grounding" else [OF_PROBES, OF_TRAFFIC])
    )
    per_budget = f"/ on ({indicators.SUBJECT}) ({allowed} > 0)"
    return [
        tiles(
            "Error budget left",
            "Of what the objective allows over the dashboard's time range.",
            SHARE,
            who,
            f"1 - ({_bad_share(slo, '$__range')})\n{per_budget}",
        )
        .thresholds(steps("red", (0, "orange"), (0.25, "green")))
        .height(8)
        .span(6),
        graph(
            good,
            "Over the window, beside the objective.",
            SHARE,
            {
                who: f"1 - {lately}",
                f"{who} objective": own_service(
                    f"max by (target, service, environment) ({objective})"
                ),
            },
        ).span(10),
        graph(
            "Burn rate",
            "At 1, the budget lasts exactly as long as it is meant to.",
            "suffix:x",
            {who: f"({lately})\n{per_budget}", "threshold": "vector(1)"},
        ).span(8),
    ]
