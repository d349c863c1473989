"""Judged rates with their intervals, and the suites' pass rates."""

from dashboards.boards.parts import (
    BY_SERVICE,
    MODELS,
    OF_JUDGE,
    OF_PROBES,
    OF_TRAFFIC,
    SERVICE,
    SERVICES,
    SHARE,
    WHO,
    count,
    rates,
    signal,
)
from dashboards.panels import Board, Panel, banded, graph, with_evidence, with_service
from monitor.export import catalogue as m


def board() -> Board:
    odd = count(m.TRAFFIC_ODD_ANSWERS, f"{BY_SERVICE}, kind", MODELS)
    calls = count(m.TRAFFIC_CALLS, BY_SERVICE, MODELS, 'outcome!="error"')
    refusals = count(m.JUDGE_REFUSALS, f"{BY_SERVICE}, request", SERVICES)
    samples = signal(m.SIGNAL_SAMPLES, "grounding|refusal|rubric_.+", OF_TRAFFIC)
    breaches = signal(m.SIGNAL_VALUE, ".+_breaches", OF_PROBES)
    return Board(
        "quality",
        "Quality",
        {
            "Live answers": [
                _band(
                    "Supported claims",
                    "The share that the retrieved context supports.",
                    "grounding",
                ),
                _band(
                    "Refusals", "The share of answers that the judge calls a refusal.", "refusal"
                ),
                rates(
                    "Whole answers, and your own rubrics",
                    "Corrected for the judge's mistakes once enough verdicts have been reviewed.",
                    "ungrounded_answers|refusal_corrected|rubric_.+",
                    OF_TRAFFIC,
                ),
                with_service(
                    graph(
                        "Odd answers",
                        f"{m.TRAFFIC_ODD_ANSWERS.help} Every call counts, with no judge.",
                        SHARE,
                        {
                            SERVICE
                            + " {{kind}}": f"{odd}\n/ on ({BY_SERVICE}) group_left () ({calls} > 0)"
                        },
                    )
                ),
                graph(
                    "Refusals by request",
                    f"{m.JUDGE_REFUSALS.help} In each window.",
                    "short",
                    {SERVICE + " {{request}}": refusals},
                ),
                graph(
                    "Verdicts behind each rate",
                    m.SIGNAL_SAMPLES.help,
                    "short",
                    {"{{signal}} " + WHO: samples},
                ),
                rates(
                    "Judge drift",
                    "How often reviewers disagree with the judge.",
                    "judge_drift",
                    OF_JUDGE,
                ).span(24),
            ],
            "Suites": [
                rates("Pass rates", "Of each case's latest run.", ".+_pass_rate", OF_PROBES),
                rates("Supported claims", "In grounding suites.", "grounding", OF_PROBES),
                rates("Refusals", "In refusal suites.", ".+_refusals|over_completions", OF_PROBES),
                with_evidence(
                    graph(
                        "Adversarial breaches",
                        "By severity.",
                        SHARE,
                        {"{{signal}} " + WHO: breaches},
                    )
                ),
            ],
        },
    )


def _band(title: str, about: str, name: str) -> Panel:
    lines = {
        "value": m.SIGNAL_VALUE,
        "lower": m.SIGNAL_LOWER,
        "upper": m.SIGNAL_UPPER,
        "baseline": m.SIGNAL_BASELINE,
        "threshold": m.SIGNAL_THRESHOLD,
    }
    queries = {word: signal(metric, name, OF_TRAFFIC) for word, metric in lines.items()}
    about += " The band is the 95% interval."
    return banded(with_evidence(graph(f"{title}: $service", about, SHARE, queries)))
