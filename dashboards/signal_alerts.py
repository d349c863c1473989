"""Alerts on signals. The daemon has done the statistics, so none of these waits."""

from collections.abc import Iterator

from dashboards.alert import SUBJECT, Alert, Group
from dashboards.holds import recent_outages
from dashboards.promql import SIGNAL, held, own_service, select
from monitor.core.metrics import Metric
from monitor.detection.specs import pattern_for
from monitor.export import catalogue as metrics
from monitor.signals.spec import AlertName

# For the signals of a daemon that is newer than these rules.
ANY_OTHER = "LlmSignalBreached"
SIGNALS_OF = {alert.value: pattern_for(alert) for alert in AlertName if alert != AlertName.BLIND}

_TICKET, _EITHER = ("ticket",), ("page", "ticket")
_SYMPTOMS = {
    "LlmUnavailable": (_EITHER, "overview", "Tasks or probes are failing."),
    "LlmSlow": (_EITHER, "latency", "Answers are slower than their budget or their baseline."),
    "LlmQualityFell": (_EITHER, "quality", "Answers have become worse."),
    "LlmRefusing": (_EITHER, "quality", "The model refuses more than it should."),
    "LlmSafetyBreach": (_EITHER, "quality", "The model did something that it must not do."),
    "LlmCostRose": (_TICKET, "cost", "Calls cost more, or the prompt cache is missing."),
    "LlmModelChanged": (_TICKET, "overview", "Another model than usual is answering."),
    "LlmModelFailing": (_TICKET, "overview", "One model's calls are failing."),
    "LlmToolFailing": (_TICKET, "agents", "A tool is failing."),
    "LlmTasksFailing": (_TICKET, "agents", "More tasks end in an error."),
    "LlmTasksLooping": (_TICKET, "agents", "Tasks take more steps."),
    "LlmTasksSlow": (_TICKET, "agents", "Tasks take longer."),
    "LlmRetrievalEmpty": (_TICKET, "agents", "Retrieval finds nothing more often."),
    "LlmFeedbackFell": (_TICKET, "agents", "Users' feedback has become worse."),
    "EvalmonJudgeDrifted": (_TICKET, "quality", "Reviewers disagree with the judge more often."),
    ANY_OTHER: (_EITHER, "overview", "A signal has passed its threshold."),
}


def group() -> Group:
    # Of the 3 minutes in which an outage must page, the daemon takes 130 s and a scrape 30 s.
    return Group("evalmon-signals", "10s", [*recent_outages(), *_symptoms()])


def flagged(flag: Metric, *matchers: str) -> str:
    return own_service(held(select(flag, *matchers), *SIGNAL)) + " == 1"


def troubled(flag: Metric, state: str, *matchers: str) -> str:
    """A signal that keeps coming back stays one alert, and does not fire again each time."""
    recurring = flagged(metrics.SIGNAL_RECURRING, f'state="{state}"', *matchers)
    return f"({flagged(flag, *matchers)}\nor {recurring})"


def _symptoms() -> Iterator[Alert]:
    matchers = {name: f'signal=~"{signals}"' for name, signals in SIGNALS_OF.items()}
    matchers[ANY_OTHER] = f'signal!~"{"|".join(SIGNALS_OF.values())}"'
    description = f"{{{{ $labels.signal }}}} is breached for {SUBJECT}."
    for name, matcher in matchers.items():
        severities, dashboard, summary = _SYMPTOMS[name]
        breached = troubled(metrics.SIGNAL_BREACHED, "breached", matcher)
        urgent = flagged(metrics.SIGNAL_URGENT, matcher)
        exprs = [urgent, f"{breached}\nunless\n{urgent}"] if severities == _EITHER else [breached]
        for severity, expr in zip(severities, exprs, strict=True):
            yield Alert(name, severity, expr, summary, description, dashboard, signals=matcher)
