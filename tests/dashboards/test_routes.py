"""The shipped routes and inhibitions, in a real Alertmanager."""

import time
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from tests.dashboards.routing import active_in, paged, routes_to_slack, send, shipped_routes
from tests.support.waiting import wait_until

LINKS = ("evidence", "runbook", "dashboard")


def alert(name, severity="page", **labels):
    return {"alertname": name, "severity": severity, "job": "llm", "owner": "sre", **labels}


def down(**labels):
    return alert("LlmUnavailable", signal="availability", **labels)


def burns(**labels):
    name = "LlmAvailabilityBudgetBurn"
    return [alert(name, level, signal="availability", **labels) for level in ("page", "ticket")]


def hold(**labels):
    return alert("LlmRecentOutage", "none", **labels)


@pytest.fixture
def manager(alertmanager, webhook):
    # Updates are sent as soon as they can be, so that the wait for them hides no second page.
    return alertmanager(shipped_routes(webhook.url, group_wait="200ms", group_interval="200ms"))


def settle(manager, *expected):
    wanted = sorted(expected, key=lambda labels: sorted(labels.items()))
    wait_until(lambda: active_in(manager) == wanted, 30, f"only {wanted} to be active")


def test_a_linked_outage_is_one_page(manager, webhook):
    holds = [hold(target="prod"), hold(upstream="prod", target="app")]
    holds += [hold(upstream="prod", service=name) for name in ("chat", "search")]
    slow = alert("LlmSlow", signal="latency_budget", target="prod", suite="latency")
    live = [down(service="chat"), down(service="search", owner=""), *burns(service="chat")]
    send(manager, *holds, down(target="prod"))
    wait_until(lambda: paged(webhook), what="a page")

    send(manager, down(target="app"), slow, *live, *burns(target="prod"), *burns(target="app"))
    settle(manager, *holds, down(target="prod"))
    time.sleep(1)
    assert [len(page["alerts"]) for page in webhook.notifications] == [1]


def test_an_unrelated_page_is_a_new_incident_and_does_not_wait(alertmanager, webhook):
    manager = alertmanager(shipped_routes(webhook.url, group_wait="0s", group_interval="1h"))
    pages = [
        down(target="prod"),
        down(target="other"),
        down(service="prod"),
        down(service="prod", job="staging"),
        alert("LlmSlow", signal="ttft", service="chat"),
        alert("LlmQualityFell", signal="grounding", service="chat"),
        alert("LlmRefusing", signal="refusal", service="chat"),
        alert("LlmSafetyBreach", signal="critical_breaches", target="prod", suite="attacks"),
        alert("LlmSafetyBreach", signal="critical_breaches", target="prod", suite="leaks"),
    ]
    for count, page in enumerate(pages, 1):
        send(manager, page)
        wait_until(lambda count=count: len(paged(webhook)) == count, what=f"a page for {page}")
    assert len({page["groupKey"] for page in paged(webhook)}) == len(pages)


def test_one_symptom_of_one_subject_is_one_incident(manager, webhook):
    send(manager, alert("LlmLatencyBudgetBurn", signal="latency_budget", service="chat"))
    wait_until(lambda: paged(webhook), what="a page")
    send(manager, alert("LlmSlow", signal="ttft", service="chat", task_class="long"))
    wait_until(lambda: len(paged(webhook)) == 2, what="an update")
    assert len({page["groupKey"] for page in paged(webhook)}) == 1


def test_a_silenced_outage_hides_only_what_is_linked_and_only_while_it_lasts(manager, webhook):
    def post(path, body):
        httpx.post(f"{manager.url}/api/v2/{path}", json=body, trust_env=False).raise_for_status()

    def services():
        return [page["commonLabels"]["service"] for page in paged(webhook)]

    now, linked = datetime.now(UTC), hold(upstream="prod", service="chat")
    silence = {"startsAt": now.isoformat(), "endsAt": (now + timedelta(hours=1)).isoformat()}
    matchers = [{"name": "target", "value": "prod", "isRegex": False}]
    post("silences", silence | {"matchers": matchers, "createdBy": "test", "comment": "planned"})
    send(manager, hold(target="prod"), linked, down(target="prod"))
    send(manager, down(service="chat", owner=""), down(service="billing", owner=""))
    wait_until(lambda: services() == ["billing"], what="a page for billing alone")

    post("alerts", [{"labels": linked, "endsAt": datetime.now(UTC).isoformat()}])
    wait_until(lambda: services() == ["billing", "chat"], what="a page once the hold has ended")


def test_no_inhibition_reaches_a_fault_elsewhere(manager):
    def burn(severity, **labels):
        return alert("LlmLatencyBudgetBurn", severity, signal="latency_budget", **labels)

    def blind(signal, **labels):
        return alert("EvalmonBlind", "ticket", signal=signal, **labels)

    short, long = ({"target": "dev", "suite": "s", "task_class": c} for c in ("short", "long"))
    alerts = [
        *(down(target="prod"), hold(target="prod"), hold(upstream="prod", service="chat")),
        *(down(service="chat", owner="payments"), down(service="chat", job="staging")),
        alert("LlmSafetyBreach", signal="critical_breaches", target="prod", suite="attacks"),
        alert("LlmQualityFell", signal="regression_pass_rate", target="prod", suite="nightly"),
        alert("LlmQualityBudgetBurn", signal="grounding_slo", service="chat"),
        alert("LlmSlow", signal="ttft", service="prod"),
        *(alert("LlmSlow", signal="latency_budget", **short), burn("page", **long)),
        burn("ticket", **long | {"task_class": "tools"}),
        alert("EvalmonStoreDown", "ticket"),
        alert("EvalmonOtlpRefused", "ticket", reason="unauthorized"),
        *(alert("EvalmonJudgeDown", "ticket"), blind("grounding", service="a", job="staging")),
        alert("EvalmonBudgetExhausted", "ticket", budget="judge"),
        *(blind("rounds", target="prod"), blind("traffic", service="chat")),
        alert("EvalmonBudgetExhausted", "ticket", budget="probes", job="staging"),
    ]
    # The last is inhibited, which shows that all before it have been taken in.
    send(manager, *alerts, down(target="last"), burns(target="last")[0])
    settle(manager, *alerts, down(target="last"))


def test_slack_gets_a_readable_message_with_links(alertmanager, webhook, tmp_path):
    def told(service, **more):
        links = {f"{n}_url": f"https://e.example.com/{n}?a=1&b=2" for n in LINKS}
        figures = {"value": "1.9", "baseline": "unknown", "threshold": "1.2", "count": "240"}
        words = {"summary": "Answers are slow.", "description": f"ttft is breached for {service}."}
        labels = alert("LlmSlow", more.pop("severity", "page"), service=service)
        return {"labels": labels, "annotations": links | figures | words, **more}

    def message(*alerts):
        before = len(webhook.notifications)
        url = f"{manager.url}/api/v2/alerts"
        httpx.post(url, json=alerts, trust_env=False).raise_for_status()
        return wait_until(lambda: webhook.notifications[before:])[0]["attachments"][0]

    quick = {"group_wait": "200ms", "group_interval": "200ms"}
    manager = alertmanager(routes_to_slack(tmp_path, webhook.url, **quick))
    page = message(told("<!channel> & co"))
    words = "ttft is breached for &lt;!channel&gt; &amp; co."
    links = " · ".join(f"<https://e.example.com/{n}?a=1&b=2|{n.title()}>" for n in LINKS)
    last_line = f"{links} · LlmSlow · owner sre"
    assert (page["title"], page["color"]) == ("Page: Answers are slow.", "danger")
    assert page["title_link"] == "https://e.example.com/evidence?a=1&b=2"
    assert page["text"] == f"{words}\nNow 1.9, threshold 1.2, from 240 samples.\n{last_line}"
    assert page["fallback"] == words

    over = message(told("<!channel> & co", endsAt=datetime.now(UTC).isoformat()))
    assert (over["title"], over["color"]) == ("Resolved: Answers are slow.", "good")
    assert over["text"] == f"No longer: {words}\n{last_line}"

    many = message(*(told(f"s{n}", severity="ticket") for n in range(7)))
    assert (many["title"], many["color"]) == ("Ticket: Answers are slow.", "warning")
    assert many["text"].count("|Evidence>") == 5
    assert many["text"].endswith("owner sre\n\nThese are the first 5 of 7.")


def test_a_cause_hides_its_own_effects(manager):
    page, ticket = burns(service="chat")
    fell = alert("LlmQualityFell", "ticket", signal="grounding_slo", service="chat")
    judge_down = alert("EvalmonJudgeDown", "ticket")
    unjudged, silent = (
        alert("EvalmonBlind", "ticket", signal=name, service="chat")
        for name in ("grounding", "traffic")
    )
    echo = fell | {"alertname": "LlmQualityBudgetBurn"}
    send(manager, page, ticket, fell, echo, judge_down, unjudged, silent)
    settle(manager, page, fell, judge_down, silent)
