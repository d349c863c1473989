"""The same alerts as a Grafana provisioning file. They need no recording rules."""

import re
from typing import Any

from dashboards import indicators
from dashboards.alert import FACTS, Alert, Dialect, Group, annotations
from dashboards.promql import ABOUT, SIGNAL, labels, own_service, select
from monitor.export import catalogue as metrics

_DATASOURCE = "prometheus"  # its uid in kube-prometheus-stack
# Older versions want titles to be unique in a folder, and a title is the alert's name.
_FOLDERS = {"page": "evalmon pages", "ticket": "evalmon tickets", "none": "evalmon inhibitors"}
_DIALECT = Dialect(
    "$values.query.Value",
    lambda name, number: f'{{{{ printf "{number}" $values.{name}.Value }}}}',
    "{{ with $values.links }}",
)


def provisioning_file(groups: list[Group]) -> dict[str, Any]:
    return {
        "apiVersion": 1,
        "groups": [
            {
                "name": group.name,
                "folder": folder,
                "interval": _interval(group, severity),
                "rules": rules,
            }
            for group in groups
            for severity, folder in _FOLDERS.items()
            if (rules := [_rule(a, group) for a in group.alerts if a.severity == severity])
        ],
    }


def _interval(group: Group, severity: str) -> str:
    """With nothing recorded, a burn's ticket goes through three days at each evaluation."""
    return "5m" if group.records and severity == "ticket" else group.interval


def _rule(alert: Alert, group: Group) -> dict[str, Any]:
    def inlined(expr: str) -> str:
        return re.sub(r"evalmon:[\w:]+", lambda name: f"({group.records[name[0]]})", expr)

    is_any_value = "is_number($query) || is_nan($query) || is_inf($query)"
    is_above_zero = [{"evaluator": {"type": "gt", "params": [0]}}]
    return {
        "uid": f"{alert.name}-{alert.severity}",
        "title": alert.name,
        "condition": "firing",
        "data": [
            _query("query", inlined(alert.expr)),
            *(_query(name, inlined(context)) for name, context in _context(alert).items()),
            _expression("found", type="math", expression=is_any_value),
            _expression("firing", type="threshold", expression="found", conditions=is_above_zero),
        ],
        "noDataState": "OK",  # a healthy query is empty
        "execErrState": "Error",
        "for": alert.pending or "0s",
        "keepFiringFor": alert.keep_firing or "0s",
        "labels": alert.labels,
        "annotations": annotations(alert, _DIALECT),
    }


def _context(alert: Alert) -> dict[str, str]:
    """Queries for the annotations.

    Grafana gives an alert the series whose labels equal its own, or else contain or are contained
    in them. So these have exactly the alert's labels, and `links` has two more. Grafana calls the
    whole rule No Data if any query is empty, so each ends in a stand-in.
    """

    def as_the_alert(series: str) -> str:
        if not alert.owners:
            return own_service(f"max by ({labels(*SIGNAL)}) ({series})")
        unowned = own_service(f"max by ({labels(*ABOUT)}) ({series})")
        return f"({unowned} + on ({indicators.SUBJECT}) group_left (owner) 0 * {alert.owners})"

    every = f"last_over_time({select(metrics.SIGNAL_BREACHED, alert.signals)}[15m])"
    subjects = as_the_alert(every) if alert.signals else f"({alert.expr})"
    if alert.severity == "none":  # nobody follows its links, and its expression is long
        subjects = f"group by ({labels()}) ({select(metrics.BUILD_INFO)})"
    build = select(metrics.BUILD_INFO)
    links = f"topk by ({labels()}) (1, {build} or on ({labels()}) last_over_time({build}[1d]))"
    context = {"links": f"{subjects}\n* on ({labels()}) group_left (url, grafana_url) {links}"}
    for name, metric in FACTS.items() if alert.signals else ():
        known = f"last_over_time({select(metric, alert.signals)}[2m])"
        context[name] = as_the_alert(f"{known} or {every} * NaN")
    return {name: f"{expr}\nor on () vector(NaN)" for name, expr in context.items()}


def _query(name: str, expr: str) -> dict[str, Any]:
    # On one line and with few spaces, since the file has to fit in a ConfigMap.
    model = {
        "expr": re.sub(r"(?<=[,(]) | (?=[()])", "", " ".join(expr.split())),
        "instant": True,
        "range": False,
    }
    return _node(name, _DATASOURCE, model)


def _expression(name: str, **model: object) -> dict[str, Any]:
    return _node(name, "__expr__", model)


def _node(name: str, datasource: str, model: dict[str, Any]) -> dict[str, Any]:
    return {
        "refId": name,
        "datasourceUid": datasource,
        "relativeTimeRange": {"from": 600, "to": 0},
        "model": {"refId": name, **model},
    }
