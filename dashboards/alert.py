"""An alert, as both Prometheus and Grafana are told of it."""

from collections.abc import Callable
from typing import NamedTuple

from dashboards.promql import ABOUT
from monitor.export import catalogue as metrics

FACTS = {
    "value": metrics.SIGNAL_VALUE,
    "lower": metrics.SIGNAL_LOWER,
    "upper": metrics.SIGNAL_UPPER,
    "count": metrics.SIGNAL_SAMPLES,
    "baseline": metrics.SIGNAL_BASELINE,
    "threshold": metrics.SIGNAL_THRESHOLD,
}
# The labels that a link to a dashboard sets its variables from.
VARIABLES = ("service", "environment", "target")


class Alert(NamedTuple):
    name: str
    severity: str  # page, ticket, or none for one that only inhibits
    expr: str
    summary: str
    description: str  # a template, with $labels and $value
    dashboard: str
    signals: str = ""  # a matcher for the signals whose figures and evidence it carries
    signal: str = ""  # the signal's name, where `expr` does not give it as a label
    owners: str = ""  # series with each target's and service's owner, where not the signal's
    pending: str = ""
    keep_firing: str = ""
    # Its own page, and the labels that it takes.
    evidence: tuple[str, tuple[str, ...]] | None = None

    @property
    def labels(self) -> dict[str, str]:
        return {"severity": self.severity} | ({"signal": self.signal} if self.signal else {})


class Group(NamedTuple):
    name: str
    interval: str
    alerts: list[Alert]
    records: dict[str, str] = {}


class Dialect(NamedTuple):
    """The template text that each system needs for what is not in an alert's own labels."""

    value: str  # an operand: the value of `expr`
    fact: Callable[[str, str], str]  # given the fact's name and a printf format
    with_links: str  # opens a block in which .Labels are those of evalmon_build_info


SUBJECT = (
    "{{ with $labels.target }}target {{ . }}{{ end }}"
    "{{ with $labels.service }}service {{ . }}{{ end }}"
    "{{ with $labels.environment }} in {{ . }}{{ end }}"
    "{{ with $labels.kind }}the {{ . }} judge{{ end }}"
    "{{ with $labels.suite }}, suite {{ . }}{{ end }}"
    "{{ with $labels.task_class }}, class {{ . }}{{ end }}"
    "{{ with $labels.model }}, model {{ . }}{{ end }}"
    "{{ with $labels.tool }}, tool {{ . }}{{ end }}"
    "{{ with $labels.feedback }}, feedback {{ . }}{{ end }}"
)


def annotations(alert: Alert, dialect: Dialect) -> dict[str, str]:
    def link(path: str, otherwise: str = "") -> str:
        fallback = f"{{{{ else }}}}{otherwise}" if otherwise else ""
        return f"{dialect.with_links}{path}{fallback}{{{{ end }}}}"

    variables = "".join(_parameter(label, f"var-{label}") for label in VARIABLES)
    page, query = _evidence(alert)
    told = {
        "summary": alert.summary,
        "description": alert.description.replace("$value", dialect.value),
        "value": f'{{{{ printf "%.4g" {dialect.value} }}}}',
        "evidence_url": link(f"{{{{ .Labels.url }}}}/{page}{query}"),
        "dashboard_url": link(
            f"{{{{ with .Labels.grafana_url }}}}{{{{ . }}}}/d/evalmon-{alert.dashboard}"
            f"?from=now-24h{variables}{{{{ else }}}}{{{{ .Labels.url }}}}/{{{{ end }}}}"
        ),
        "runbook_url": link(
            f"{{{{ .Labels.url }}}}/runbooks/{alert.name}{query}",
            f"dashboards/runbooks/{alert.name}.md",
        ),
    }
    if not alert.signals:
        return told
    return told | {
        "value": dialect.fact("value", "%.4g"),
        "interval": f"{dialect.fact('lower', '%.4g')} to {dialect.fact('upper', '%.4g')}",
        "count": dialect.fact("count", "%.0f"),
        "baseline": dialect.fact("baseline", "%.4g"),
        "threshold": dialect.fact("threshold", "%.4g"),
    }


def _evidence(alert: Alert) -> tuple[str, str]:
    """Its page and query. The runbook takes its names from the same query."""
    if alert.signals:
        signal = alert.signal or "{{ urlquery $labels.signal }}"
        return "signal", f"?signal={signal}" + "".join(_parameter(name, name) for name in ABOUT)
    if alert.evidence:
        page, names = alert.evidence
        pairs = (f'{name}={{{{ urlquery (or $labels.{name} "") }}}}' for name in names)
        return page, f"?{'&'.join(pairs)}"
    return "", ""


def _parameter(label: str, name: str) -> str:
    return f"{{{{ with $labels.{label} }}}}&{name}={{{{ urlquery . }}}}{{{{ end }}}}"
