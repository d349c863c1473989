"""Each Grafana alert's links and figures, paired by Grafana's rule, on a real Prometheus."""

import pytest

from dashboards.outputs import GROUPS
from monitor.export import catalogue as m
from tests.dashboards.history import START, holding
from tests.dashboards.queries import GRAFANA_RULES

END = 30
SUBJECTS = {
    "target": {"target": "prod"},
    "service": {"service": "chat"},
    "environment": {"service": "chat", "environment": "eu"},
}
SUITE = {"suite": "latency", "task_class": "short"}
BURNS = {alert.name: alert.signal for group in GROUPS for alert in group.alerts if alert.signal}
VALUES = {"target": 0.1, "service": 0.2, "environment": 0.3}


def series(job, owner):
    """Every budget burns, and `ttft` is breached. A ServiceMonitor adds its own `service`."""
    yield m.LEADER, {}, 1, 0
    yield m.BUILD_INFO, {"url": f"https://{job}.example.com"}, 1, 0
    for name, about in SUBJECTS.items():
        is_probed, owned = "target" in about, about | {"owner": owner}
        for slo in ("availability", "latency", "grounding"):
            yield m.SLO_OBJECTIVE, owned | {"slo": slo}, 0.99, 0
        for signal in (*BURNS.values(), "ttft"):
            # A suite's owner need not be its target's.
            of_suite = is_probed and signal != "availability"
            labels = owned | {"signal": signal} | (SUITE | {"owner": "qa"} if of_suite else {})
            yield m.SIGNAL_BREACHED, labels, int(signal == "ttft"), 0
            yield m.SIGNAL_VALUE, labels, VALUES[name], 0
        if is_probed:
            yield m.PROBE_ERRORS, about | {"error": "auth"}, 0, 0
            for outcome in ("error", "fail"):
                yield m.PROBE_RUNS, about | SUITE | {"outcome": outcome}, 0, 100
        else:
            yield m.TASK_OUTCOMES, about | {"outcome": "error"}, 0, 100
            yield m.TRAFFIC_CALLS, about | {"outcome": "ok"}, 0, 100
            yield m.TRAFFIC_SLOW, about, 0, 100
            yield m.JUDGE_CLAIMS, about | {"outcome": "unsupported"}, 0, 100


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    lines = []
    for job, owner in (("owned", "sre"), ("unowned", "")):
        for metric, own, first, rise in series(job, owner):
            labels = {"job": job, "service": "evalmon"} | own
            pairs = ",".join(f'{name}="{value}"' for name, value in labels.items() if value)
            name = f"{m.prometheus_name(metric)}{{{pairs}}}"
            lines += [f"{name} {first + rise * t} {START + 60 * t}\n" for t in range(END + 1)]
    with holding(tmp_path_factory.mktemp("links"), lines) as server:
        yield server


def attached(alert, found):
    """The series with the same labels, or else all that have more or fewer. Grafana takes any."""
    own = alert["metric"].items()
    same = [one for one in found if one["metric"].items() == own]
    return same or [o for o in found if o["metric"].items() >= own or o["metric"].items() <= own]


@pytest.mark.parametrize(
    "uid", [*(f"{name}-{s}" for name in BURNS for s in ("page", "ticket")), "LlmSlow-ticket"]
)
def test_an_alert_gets_its_own_links_and_figures(server, uid):
    [rule] = (rule for rule in GRAFANA_RULES if rule["uid"] == uid)
    found = {
        node["refId"]: server.query(node["model"]["expr"], time=START + 60 * END + 1)
        for node in rule["data"]
        if "expr" in node["model"]
    }
    assert len(found["query"]) == (4 if "Quality" in uid else 6)
    assert {alert["metric"].get("owner") for alert in found["query"]} >= {"sre", None}
    for alert in found["query"]:
        labels = alert["metric"]
        urls = {one["metric"].get("url") for one in attached(alert, found["links"])}
        assert urls == {f"https://{labels['job']}.example.com"}, labels
        name = next(name for name in ("environment", "target", "service") if name in labels)
        assert [float(one["value"][1]) for one in attached(alert, found["value"])] == [VALUES[name]]
