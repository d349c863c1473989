"""What reaches the pager: histories in a real Prometheus, and its alerts in a real Alertmanager.

Each story is an installation of its own. Outages begin at minute 10.
"""

from functools import cache

import pytest

from dashboards.outputs import GROUPS
from monitor.export import catalogue as m
from tests.dashboards.history import START, holding
from tests.dashboards.queries import GRAFANA_RULES
from tests.dashboards.routing import active_in, send, shipped_routes
from tests.support.prometheus import Alertmanager
from tests.support.waiting import wait_until

END = 150
# A burn's ticket is slow to evaluate, and the source of no inhibition.
RULES = [rule for rule in GRAFANA_RULES if not rule["uid"].endswith("Burn-ticket")]


def series(metric, at, **labels):
    """`at` gives the value at a minute, or None. A ServiceMonitor adds its own `service`."""
    return [(m.prometheus_name(metric), {"service": "evalmon"} | labels, at)]


def breach(start=10, end=END, signal="availability", found=None, **about):
    def is_on(t):
        return (found or start) <= t < end

    return [
        *series(m.SIGNAL_BREACHED, lambda t: int(is_on(t)), signal=signal, **about),
        *series(m.SIGNAL_URGENT, lambda t: int(is_on(t)), signal=signal, **about),
        *series(
            m.SIGNAL_ONSET,
            lambda t: START + 60 * start if is_on(t) else None,
            signal=signal,
            **about,
        ),
    ]


def link(upstream="prod", **dependant):
    return series(m.LINK, lambda t: 1, upstream=upstream, **dependant)


def rising(rate, start=0, end=END):
    return lambda t: rate * max(min(t, end) - start, 0)


def calls(errors, ok=None, service="chat"):
    return [
        *series(m.TASK_OUTCOMES, errors, service=service, outcome="error"),
        *series(m.TASK_OUTCOMES, ok or rising(100), service=service, outcome="ok"),
        *series(m.TRAFFIC_CALLS, errors, service=service, outcome="error"),
        *series(m.TRAFFIC_CALLS, ok or rising(100), service=service, outcome="ok"),
        *series(m.SLO_OBJECTIVE, lambda t: 0.995, service=service, slo="availability"),
    ]


def late(outcome, count):
    """It first appears with the backlog, as after an upgrade."""
    return [
        *series(m.TRAFFIC_LATE, lambda t: count(t) or None, service="chat", outcome=outcome),
        *series(m.TASKS_EXCUSED, lambda t: count(t) or None, service="chat", outcome=outcome),
    ]


def slow(count):
    return [
        *calls(rising(0), lambda t: 100 * t + count(t)),
        *series(m.TRAFFIC_SLOW, count, service="chat"),
        *series(m.SLO_OBJECTIVE, lambda t: 0.95, service="chat", slo="latency"),
        *breach(END, signal="latency_budget", service="chat"),
    ]


def blind(*stores_up):
    ups = (series(m.STORE_UP, lambda t, up=up: up, pod=str(n)) for n, up in enumerate(stores_up))
    return sum(ups, series(m.SIGNAL_BLIND, lambda t: 1, signal="traffic", service="chat"))


PROD, CHAT = breach(target="prod", owner="sre"), breach(14, service="chat")
BRIEF = breach(end=30, target="prod", owner="sre") + link(service="chat")
OF_PROD = {"signal": "availability", "target": "prod"}
BACKLOG = rising(20_000, 20, 35)
FAILED_PROBES = series(m.PROBE_RUNS, rising(1, 10), target="prod", outcome="error")
APP = breach(found=11, target="app") + link(target="app")
UNGROUNDED = [
    *series(m.JUDGE_CLAIMS, rising(20), service="chat", outcome="unsupported"),
    *series(m.SLO_OBJECTIVE, lambda t: 0.9, service="chat", slo="grounding"),
]
P, C, A = (f"LlmUnavailable {who}" for who in ("target=prod", "service=chat", "target=app"))
BURN = "LlmAvailabilityBudgetBurn service=chat"

# Each story's series, and the pages that are active at some of its minutes.
STORIES = {
    "an unlinked service with no owner": (PROD + CHAT, {15: {P, C}}),
    "an unlinked service of the same owner": (
        PROD + breach(14, service="chat", owner="sre"),
        {15: {P, C}},
    ),
    "a service linked to another target": (PROD + CHAT + link("dev", service="chat"), {15: {P, C}}),
    "a service with the target's name": (
        PROD + breach(service="prod"),
        {15: {P, "LlmUnavailable service=prod"}},
    ),
    "a target with a linked service's name": (
        PROD + link(service="chat") + breach(target="chat"),
        {15: {P, "LlmUnavailable target=chat"}},
    ),
    "a service with an upstream target's name": (
        breach(service="prod") + link(service="chat") + CHAT,
        {15: {"LlmUnavailable service=prod", C}},
    ),
    "a linked service of another owner": (
        PROD + link(service="chat") + breach(service="chat", owner="shop"),
        {15: {P, C}},
    ),
    "a linked outage is one page, for two hours": (
        PROD
        + APP
        + CHAT
        + link(service="chat")
        + calls(rising(100, 10))
        + breach(signal="ttft", target="prod", suite="latency"),
        {15: {P}, 125: {P}, 135: {P, A, C, "LlmSlow target=prod"}},
    ),
    "a service that is down is also slow": (
        CHAT + breach(14, signal="ttft", service="chat"),
        {15: {C}},
    ),
    "the application's verdict comes first": (
        breach(found=12.5, target="prod") + FAILED_PROBES + APP,
        {11.5: set(), 12: set(), 13: {P}, 20: {P}},
    ),
    "the application fails, and its provider only falters": (
        breach(END, target="prod") + FAILED_PROBES + APP,
        {12: set(), 13: {A}},
    ),
    "the application fails alone": (breach(END, target="prod") + APP, {11: {A}}),
    "the target recovers and the service does not": (
        BRIEF + CHAT + calls(rising(100, 10)),
        {33: set(), 35: {C}},
    ),
    "a quiet service is slow to recover": (
        BRIEF + breach(14, 42, service="chat") + calls(rising(1, 10, 30), rising(0)),
        {36: set(), 41: set(), 46: set()},
    ),
    "a quiet service never recovers": (BRIEF + CHAT, {44: set(), 46: {C}}),
    "quality falls during an outage": (
        PROD + CHAT + link(service="chat") + breach(signal="grounding", service="chat"),
        {15: {P, "LlmQualityFell service=chat"}},
    ),
    "a burn waits an hour after its own signal's page": (
        breach(10, 20, service="chat") + calls(rising(10, 10)),
        {15: {C}, 75: set(), 85: {BURN}},
    ),
    "a burn does not wait after another SLO's page": (
        breach(10, 20, service="chat") + UNGROUNDED + slow(rising(1000)),
        {25: {"LlmQualityBudgetBurn service=chat", "LlmLatencyBudgetBurn service=chat"}},
    ),
    "a burn does not wait after a page for a target of its name": (
        breach(10, 20, target="chat") + calls(rising(10, 10)),
        {40: {BURN}},
    ),
    "a silent leader's last word does not hide the next one's": (
        series(m.SIGNAL_URGENT, lambda t: 0 if t < 10 else None, pod="a", **OF_PROD)
        + series(m.SIGNAL_URGENT, lambda t: 1 if t >= 11 else None, pod="b", **OF_PROD),
        {10: set(), 11: {P}},
    ),
    "new errors": (calls(BACKLOG), {30: {BURN}}),
    "a backlog of errors": (
        calls(lambda t: 10**6 + BACKLOG(t)) + late("error", BACKLOG),
        {25: set(), 30.1: set(), 36: set(), 45: set()},
    ),
    "a backlog of a service's first errors": (
        calls(BACKLOG) + late("error", BACKLOG),
        {25: set(), 30.1: set(), 36: set(), 45: set()},
    ),
    "new errors beside a backlog of good calls": (
        calls(rising(50, 20), lambda t: 10**6 + 100 * t + BACKLOG(t)) + late("ok", BACKLOG),
        {34: {BURN}},
    ),
    "new slow calls": (slow(rising(20_000, 20)), {30: {"LlmLatencyBudgetBurn service=chat"}}),
    "a backlog of slow calls": (slow(BACKLOG) + late("slow", BACKLOG), {30: set(), 36: set()}),
}
OF_TICKETS = {"one replica has no store": blind(1, 0), "no replica has a store": blind(0, 0)}


@pytest.fixture(scope="module")
def active(tmp_path_factory):
    lines = []
    for story, every in ({name: s for name, (s, _) in STORIES.items()} | OF_TICKETS).items():
        for name, labels, at in every + series(m.LEADER, lambda t: 1):
            pairs = ",".join(f'{k}="{v}"' for k, v in (labels | {"job": story}).items())
            values = ((at(s / 60), START + s) for s in range(0, 60 * END, 30))
            lines += [f"{name}{{{pairs}}} {v} {when}\n" for v, when in values if v is not None]

    def look(story, minute, severity="page"):
        moment = {"job": story, "cluster": f"minute {minute}"}
        raised = [labels | moment for labels in firing(minute) if labels.get("job") == story]
        # Inhibitions are learnt in order, so once this last one works, so do the others.
        last = moment | {"target": "last", "signal": "availability"}
        cause, effect = (last | {"alertname": n} for n in ("LlmUnavailable", "LlmAnyBudgetBurn"))
        send(manager, *raised, cause, effect)
        wait_until(lambda: effect not in active_in(manager))
        return {
            " ".join([it["alertname"], *(f"{k}={it[k]}" for k in ("target", "service") if k in it)])
            for it in active_in(manager)
            if (moment | {"severity": severity}).items() <= it.items()
        }

    @cache
    def firing(minute):
        return [
            one["metric"] | rule["labels"] | {"alertname": rule["title"]}
            for rule in RULES
            for one in server.query(rule["data"][0]["model"]["expr"], time=START + 60 * minute + 1)
        ]

    with (
        holding(tmp_path_factory.mktemp("stories"), lines) as server,
        Alertmanager(tmp_path_factory.mktemp("manager"), shipped_routes()) as manager,
    ):
        yield look


@pytest.mark.parametrize("story", STORIES)
def test_what_pages(active, story):
    _, expected = STORIES[story]
    assert {minute: active(story, minute) for minute in expected} == expected


def test_only_a_store_that_is_down_for_all_explains_blindness(active):
    found = [active(story, 10, "ticket") for story in OF_TICKETS]
    assert found == [{"EvalmonStoreDown", "EvalmonBlind service=chat"}, {"EvalmonStoreDown"}]


def test_no_page_waits_for_a_pending_time_that_a_flapping_fault_would_restart():
    alerts = [alert for group in GROUPS for alert in group.alerts]
    assert {alert.severity for alert in alerts if alert.pending} == {"ticket"}
