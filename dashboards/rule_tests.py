"""The scenarios as a file for `promtool test rules`."""

from typing import Any
from urllib.parse import urlencode

from dashboards.alert import VARIABLES, Alert, Group
from dashboards.promql import ABOUT
from dashboards.scenarios import (
    FIGURES,
    GRAFANA_URL,
    INSTALLATION,
    SCENARIOS,
    URL,
    Firing,
    Scenario,
    build_info,
)


def test_file(groups: list[Group]) -> dict[str, Any]:
    alerts = {(alert.name, alert.severity): alert for group in groups for alert in group.alerts}
    return {
        "rule_files": ["rules.yaml"],
        "evaluation_interval": "1m",
        "tests": [_test(scenario, alerts) for scenario in SCENARIOS],
    }


def _test(scenario: Scenario, alerts: dict[tuple[str, str], Alert]) -> dict[str, Any]:
    expected = [
        _expected(alerts[scenario.alert, firing.labels["severity"]], firing)
        for firing in scenario.firing
    ]
    series = build_info() | scenario.series
    return {
        "name": f"{scenario.alert} {scenario.name}",
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "alert_rule_test": [
            {"eval_time": f"{minute}m", "alertname": scenario.alert, "exp_alerts": expected}
            for minute in scenario.minutes
        ],
    }


def _expected(alert: Alert, firing: Firing) -> dict[str, Any]:
    labels = firing.labels
    variables = {f"var-{name}": labels[name] for name in VARIABLES if name in labels}
    view = urlencode({"from": "now-24h", **variables})
    annotations = {
        "summary": alert.summary,
        "description": firing.description,
        "value": firing.value,
        "evidence_url": f"{URL}/",
        "dashboard_url": f"{GRAFANA_URL}/d/evalmon-{alert.dashboard}?{view}",
        "runbook_url": f"{URL}/runbooks/{alert.name}",
    }
    if alert.evidence:
        page, names = alert.evidence
        query = urlencode({name: labels.get(name, "") for name in names})
        annotations["evidence_url"] = f"{URL}/{page}?{query}"
        annotations["runbook_url"] += f"?{query}"
    if "signal" in labels:
        about = {name: labels[name] for name in ("signal", *ABOUT) if name in labels}
        annotations |= {**FIGURES, "evidence_url": f"{URL}/signal?{urlencode(about)}"}
        annotations["runbook_url"] += f"?{urlencode(about)}"
    return {"exp_labels": INSTALLATION | labels, "exp_annotations": annotations}
