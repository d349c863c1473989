"""From a fault to a page: the daemon, Prometheus and Alertmanager, as shipped."""

import json
import re
import time

import httpx
import yaml

from dashboards.outputs import ROOT
from monitor.demo.provider.behaviour import Reply
from tests.dashboards.routing import paged, routes_to_slack, shipped_routes
from tests.support.daemon import Daemon
from tests.support.llama import MODEL
from tests.support.prometheus import HTTP
from tests.support.simulated import simulated_provider, write_suite
from tests.support.waiting import wait_until

HEARTBEAT = {
    "name": "heartbeat",
    "kind": "latency",
    "owner": "sre",
    "schedule": "1s",
    "max_tokens": 1,
    "cases": [{"id": "ping", "input": "Say OK."}],
}


def test_stopping_the_server_pages_once(
    tmp_path, start_llama_server, prometheus, alertmanager, webhook
):
    llama = start_llama_server()
    (tmp_path / "heartbeat.yaml").write_text(yaml.safe_dump(HEARTBEAT))
    model = {"model": MODEL, "api_key_env": "KEY"}
    targets = {
        "messages": model | {"api": "anthropic", "base_url": llama.url},
        "chat": model | {"api": "openai", "base_url": f"{llama.url}/v1", "upstream": "messages"},
    }
    links = {"grafana": "https://grafana.example.com"}
    config = {"targets": targets, "suites": ["heartbeat.yaml"], "links": links}
    daemon = Daemon(config, tmp_path, {"KEY": "unused"})
    manager = alertmanager(shipped_routes(webhook.url))
    server = prometheus([daemon.url], [ROOT / "dashboards/prometheus/rules.yaml"], manager, "llm")
    with daemon:
        answering = 'count(evalmon_probe_runs_total{outcome="pass"} >= 2)'
        wait_until(lambda: server.value(answering) == 2, 90, "both routes to answer")
        assert not server.query('ALERTS{severity="page"}')

        llama.stop()
        wait_until(lambda: paged(webhook), 60, "a page")

        def down():
            alerts = (alert["labels"] for alert in manager.alerts())
            return {labels["target"] for labels in alerts if labels["severity"] == "page"}

        wait_until(lambda: down() == targets.keys(), 30, "both targets' alerts")
        time.sleep(6)  # past `group_wait`
        [page] = webhook.notifications
        assert [alert["labels"]["target"] for alert in page["alerts"]] == ["messages"]

        labels, told = page["alerts"][0]["labels"], page["alerts"][0]["annotations"]
        target = labels["target"]
        assert (labels["alertname"], labels["owner"]) == ("LlmUnavailable", "sre")
        lower, upper = map(float, told["interval"].split(" to "))
        assert lower <= float(told["value"]) <= upper < float(told["threshold"]) == 0.995
        assert int(told["count"]) >= 1
        assert told["evidence_url"] == f"{daemon.url}/signal?signal=availability&target={target}"
        assert told["dashboard_url"].startswith("https://grafana.example.com/d/evalmon-overview?")
        query = told["evidence_url"].partition("?")[2]
        assert told["runbook_url"] == f"{daemon.url}/runbooks/LlmUnavailable?{query}"
        for link in ("evidence_url", "runbook_url"):
            assert httpx.get(told[link], trust_env=False).is_success, told[link]

        rules = [r for g in server.get("/api/v1/rules")["data"]["groups"] for r in g["rules"]]
        assert [rule for rule in rules if rule["health"] == "err"] == []


def test_an_accepted_baseline_survives_a_restart_and_resolves_its_alert(
    tmp_path, prometheus, alertmanager, webhook
):
    def after_two_more_rounds():
        runs = daemon.metric("evalmon_probe_runs_total")
        daemon.wait_for_metric("evalmon_probe_runs_total", runs + 2 * len(cases), timeout=60)
        [signal] = daemon.samples("evalmon_signal_baseline", signal="regression_pass_rate")
        return signal.value, daemon.metric("evalmon_signal_breached")

    def reply(prompt):
        if prompt.schema:  # the judge
            mark = {"number": 1, "reason": "As scripted.", "met": "zebra" not in prompt.question}
            return Reply(json.dumps({"criteria": [mark]}))
        return Reply("zebra" if prompt.question in spoilt else "Done.")

    def in_slack():
        return [message["attachments"][0] for message in webhook.notifications]

    # The shipped rules for signals, evaluated every second and not every ten.
    shipped = yaml.load((ROOT / "dashboards/prometheus/rules.yaml").read_text(), yaml.CSafeLoader)
    rules = {"groups": [shipped["groups"][0] | {"interval": "1s"}]}
    (tmp_path / "rules.yaml").write_text(yaml.dump(rules, Dumper=yaml.CSafeDumper))
    quick = {"group_wait": "200ms", "group_interval": "200ms"}
    manager = alertmanager(routes_to_slack(tmp_path, webhook.url, **quick))
    cases = [{"id": f"c{n}", "input": f"Say {n}.", "rubric": ["Says it"]} for n in range(6)]
    write_suite(tmp_path, "answers", cases, kind="regression", schedule="1s", owner="sre")
    spoilt = []
    with simulated_provider(script=reply) as provider:
        target = provider.openai | {"api_key_env": "KEY"}
        config = {"targets": {"prod": target}, "judge": target, "suites": ["probes"]}
        daemon = Daemon(config | {"budget": {"judge_usd_per_day": 1000}}, tmp_path, {"KEY": "k"})
        prometheus([daemon.url], [tmp_path / "rules.yaml"], manager)
        with daemon:
            daemon.wait_for_metric(
                "evalmon_signal_baseline", timeout=60, signal="regression_pass_rate"
            )
            spoilt += [case["input"] for case in cases[:3]]
            [page] = wait_until(
                lambda: [one for one in in_slack() if one["title"].startswith("Page")], 60, "a page"
            )
            as_shown = re.sub(r"<\S+\|(\w+)>", r"\1", f"{page['title']}\n{page['text']}")
            assert f"```\n{as_shown}\n```" in (ROOT / "docs/dashboards.md").read_text(), as_shown
            links = {name: url for url, name in re.findall(r"<(\S+)\|(\w+)>", page["text"])}
            query = "signal=regression_pass_rate&suite=answers&target=prod"
            assert page["title_link"] == links["Evidence"] == f"{daemon.url}/signal?{query}"
            assert links["Runbook"] == f"{daemon.url}/runbooks/LlmQualityFell?{query}"
            assert all(HTTP.get(url).is_success for url in links.values())

            [incident] = daemon.samples("evalmon_incident_start_timestamp_seconds", target="prod")
            named = {"incident": int(incident.labels["incident"])}
            HTTP.post(f"{daemon.url}/api/incident/accept", params=named).raise_for_status()
            daemon.kill()
            daemon.start()

            wait_until(lambda: not manager.alerts(), 60, "the alert to resolve")
            assert after_two_more_rounds() == (0.5, 0)
            wait_until(lambda: in_slack()[-1]["title"].startswith("Resolved"), what="the news")
            assert not manager.alerts()
            assert not daemon.samples("evalmon_incident_start_timestamp_seconds")
