"""What each alert must do, and must not, in series with a sample a minute."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from monitor.core.metrics import Metric
from monitor.export import catalogue as m
from monitor.export.catalogue import prometheus_name

Series = dict[str, str]  # from a selector to promtool's notation for its values

INSTALLATION = {"namespace": "ops", "job": "any-name"}
URL, GRAFANA_URL = "https://evalmon.example.com", "https://grafana.example.com"
# What the figures of `_signal` look like in an alert.
FIGURES = {
    "value": "0.8123",
    "interval": "0.75 to 0.86",
    "count": "12345",
    "baseline": "unknown",
    "threshold": "0.9",
}


class Firing(NamedTuple):
    labels: dict[str, str]
    description: str
    value: str = ""  # for an alert that is not of a signal


class Scenario(NamedTuple):
    name: str
    alert: str
    series: Series
    firing: Sequence[Firing] = ()
    minutes: tuple[int, ...] = (1,)  # when to look


def _series(metric: Metric, values: str, pod: str = "a", **own: str) -> Series:
    # As a ServiceMonitor with honorLabels scrapes it.
    labels = {**INSTALLATION, "pod": pod, "instance": f"{pod}:9464", "service": "evalmon", **own}
    pairs = ", ".join(f'{name}="{value}"' for name, value in labels.items())
    return {f"{prometheus_name(metric)}{{{pairs}}}": values}


def _signal(
    about: dict[str, str], breached: str = "0x20", urgent: str = "0x20", pod: str = "a"
) -> Series:
    gauges = {
        m.SIGNAL_BREACHED: breached,
        m.SIGNAL_URGENT: urgent,
        m.SIGNAL_VALUE: "0.81234x20",
        m.SIGNAL_LOWER: "0.75x20",
        m.SIGNAL_UPPER: "0.86x20",
        m.SIGNAL_SAMPLES: "12345x20",
        m.SIGNAL_THRESHOLD: "0.9x20",
    }
    return _merged(*(_series(metric, values, pod, **about) for metric, values in gauges.items()))


def _merged(*parts: Series) -> Series:
    return {selector: values for part in parts for selector, values in part.items()}


def build_info(values: str = "1x20", **labels: str) -> Series:
    return _series(m.BUILD_INFO, values, url=URL, grafana_url=GRAFANA_URL, **labels)


_PROD = {"owner": "sre", "target": "prod"}
_CHAT = {"owner": "sre", "service": "help & chat"}
_SUITE = {**_PROD, "suite": "nightly"}
_LED = _series(m.LEADER, "1x20")


def _of_signals() -> Iterator[Scenario]:
    service, suite = (_CHAT, "service help & chat"), (_SUITE, "target prod, suite nightly")
    tool = (
        _CHAT | {"environment": "eu", "tool": "track"},
        "service help & chat in eu, tool track",
    )
    judge = ({"kind": "refusal"}, "the refusal judge")
    for alert, signal, (where, words), severities in (
        ("LlmUnavailable", "availability", (_PROD, "target prod"), ["page", "ticket"]),
        ("LlmSlow", "ttft", service, ["page", "ticket"]),
        ("LlmQualityFell", "rubric_tone", service, ["page", "ticket"]),
        ("LlmRefusing", "refusal", service, ["page", "ticket"]),
        ("LlmSafetyBreach", "critical_breaches", suite, ["page", "ticket"]),
        ("LlmCostRose", "cost", suite, ["ticket"]),
        ("LlmModelChanged", "model_mix", service, ["ticket"]),
        ("LlmModelFailing", "model_errors", service, ["ticket"]),
        ("LlmToolFailing", "tool_errors", tool, ["ticket"]),
        ("LlmTasksFailing", "failed_tasks", service, ["ticket"]),
        ("LlmTasksLooping", "task_steps", service, ["ticket"]),
        ("LlmTasksSlow", "task_duration", service, ["ticket"]),
        ("LlmRetrievalEmpty", "empty_retrievals", service, ["ticket"]),
        ("LlmFeedbackFell", "bad_feedback", service, ["ticket"]),
        ("EvalmonJudgeDrifted", "judge_drift", judge, ["ticket"]),
        ("LlmSignalBreached", "not_yet_invented", service, ["page", "ticket"]),
    ):
        about = {"signal": signal, **where}
        for severity in severities:
            series = _signal(about, "0 1", "0 1" if severity == "page" else "0 0")
            firing = [Firing({**about, "severity": severity}, f"{signal} is breached for {words}.")]
            yield Scenario(f"raises a {severity} at once", alert, series, firing)
        yield Scenario("resolves at once", alert, _signal(about, "1 0", "1 0"))

    about = {"signal": "cost", **_CHAT}
    between = _signal(about, "1 0x9") | _series(
        m.SIGNAL_RECURRING, "1x9", state="breached", **about
    )
    firing = [Firing({**about, "severity": "ticket"}, "cost is breached for service help & chat.")]
    yield Scenario("stays open while it keeps coming back", "LlmCostRose", between, firing, (8,))

    known = _signal({"signal": "cost", **_CHAT}, "1 1")
    yield Scenario("leaves a known signal to its own alert", "LlmSignalBreached", known)


def _of_failovers() -> Iterator[Scenario]:
    about = {"signal": "availability", **_PROD}

    def led_by(pod: str, values: str) -> Series:
        return _signal(about, values, values, pod)

    yield Scenario(
        "stays one alert while leadership moves away and back, with gaps",
        "LlmUnavailable",
        led_by("a", "1 1 stale _x7 1x3") | led_by("b", "_x6 1 1 stale"),
        [Firing({**about, "severity": "page"}, "availability is breached for target prod.")],
        tuple(range(13)),
    )
    yield Scenario(
        "is not brought back by a gap after the next leader saw it end",
        "LlmUnavailable",
        led_by("a", "1 1 stale") | led_by("b", "_x2 1 0 0 stale"),
        minutes=(4, 5, 6, 7, 8),
    )


def _of_holds() -> Iterator[Scenario]:
    def outage(onset: str, **where: str) -> Series:
        return _series(m.SIGNAL_ONSET, onset, signal="availability", **where)

    link = _series(m.LINK, "1x20", upstream="prod", service=_CHAT["service"])
    labels = {**_CHAT, "upstream": "prod", "severity": "none"}
    words = "It began 10m 0s ago. This only inhibits alerts for service help & chat."
    firing, ended = [Firing(labels, words, "600")], outage("0 0 stale", **_PROD)
    recent = "LlmRecentOutage"
    yield Scenario("outlasts an outage", recent, link | ended, firing, (10,))
    yield Scenario("holds nothing back without a link", recent, ended, minutes=(10,))
    yield Scenario("gives up after two hours", recent, link | outage("-7200x2", **_PROD))

    down = outage("0x10", **_CHAT) | _signal({"signal": "availability", **_CHAT}, "1x10 0")
    yield Scenario("is not raised by a service", recent, down, minutes=(10,))
    firing, own = [Firing({**_CHAT, "severity": "none"}, words, "600")], "LlmRecentServiceOutage"
    yield Scenario("fires", own, down, firing, (10,))
    yield Scenario("ends with the outage", own, down, minutes=(11,))


def _of_burns() -> Iterator[Scenario]:
    def watched(slo: str, objective: float, signal: str, where: dict[str, str]) -> Series:
        subject = {k: v for k, v in where.items() if k not in ("suite", "task_class")}
        goal = _series(m.SLO_OBJECTIVE, f"{objective}x20", slo=slo, **subject)
        return goal | _LED | _signal({"signal": signal, **where})

    def counts(metric: Metric, where: dict[str, str], **by_outcome: str) -> Series:
        own = {label: value for label, value in where.items() if label != "owner"}
        return _merged(*(_series(metric, v, outcome=o, **own) for o, v in by_outcome.items()))

    def probes(where: dict[str, str], rejected: str = "0x20", **runs: str) -> Series:
        every = {"pass": "0+90x20", "fail": "0x20", "error": "0x20", **runs}
        auth = _series(m.PROBE_ERRORS, rejected, target="prod", error="auth")
        return counts(m.PROBE_RUNS, where, **every) | auth

    def burn(
        name: str,
        series: Series,
        where: dict[str, str] | None = None,
        severity: str = "",
        share: str = "",
    ) -> Scenario:
        labels = {**(where or {}), "signal": signal}
        words = "service help & chat" if "service" in labels else "target prod"
        words += ", suite latency, class short" if "suite" in labels else ""
        spans = {"page": "few hours or less", "ticket": "one to three days"}
        # A ticket comes with every page, and Alertmanager inhibits it.
        raised = {"page": ["page", "ticket"], "ticket": ["ticket"], "": []}[severity]
        firing = [
            Firing(
                {**labels, "severity": s}, f"For {words}, {share} of {what} in the past {spans[s]}."
            )
            for s in raised
        ]
        return Scenario(name, alert, series, firing, (12,))

    alert, signal, what = "LlmAvailabilityBudgetBurn", "availability", "calls failed"
    target, live = (watched("availability", 0.995, signal, where) for where in (_PROD, _CHAT))
    yield burn("pages for probes", target | probes(_PROD, error="0+10x20"), _PROD, "page", "10%")
    rejected = probes(_PROD, "0+10x20", error="0+10x20")
    yield burn("does not blame the target for a rejected key", target | rejected)
    some = counts(m.TASK_OUTCOMES, _CHAT, ok="0+980x20", error="0+20x20")
    yield burn("raises a ticket for a slow burn", live | some, _CHAT, "ticket", "2%")
    excused = counts(m.TASKS_EXCUSED, _CHAT, error="0+20x20")
    yield burn("leaves out the client's own mistakes", live | some | excused)
    staging = counts(m.TASK_OUTCOMES, _CHAT | {"environment": "qa"}, ok="0x20", error="0+99x20")
    yield burn("keeps environments apart", live | staging)
    blip = counts(m.TASK_OUTCOMES, _CHAT, ok="0+100x20", error="0x8 300x11")
    yield burn("ignores one burst", live | blip)
    born = counts(m.TASK_OUTCOMES, _CHAT, ok="_x3 90+90x16", error="_x3 10+10x16")
    born |= counts(m.TASK_OUTCOMES, _CHAT | {"version": "2"}, ok="_x11 900x8")
    yield burn("counts a new series' first tasks", live | born, _CHAT, "page", "5.263%")
    few = counts(m.TASK_OUTCOMES, _CHAT, ok="0+1x20", error="0+1x20")
    yield burn("waits for enough failures", live | few)
    paged = _signal({"signal": signal, **_PROD}, urgent="1x5 0x14")
    outage = target | paged | probes(_PROD, error="0+10x20")
    yield burn("does not page after the outage has", outage, _PROD, "ticket", "10%")

    alert, signal, what = "LlmLatencyBudgetBurn", "latency_budget", "calls were too slow"
    short = {**_PROD, "suite": "latency", "task_class": "short"}
    target, live = (watched("latency", 0.95, signal, where) for where in (short, _CHAT))
    slow = probes(short, fail="0+30x20")
    yield burn("raises a ticket for probes", target | slow, short, "ticket", "25%")
    yield burn("ignores other suites' failures", target | probes(_SUITE, fail="0+90x20"))
    calls = counts(m.TRAFFIC_CALLS, _CHAT, ok="0+100x20", error="0+50x20")
    slow = _series(m.TRAFFIC_SLOW, "0+80x20", service=_CHAT["service"])
    yield burn("pages for live calls", live | calls | slow, _CHAT, "page", "80%")

    alert, signal, what = "LlmQualityBudgetBurn", "grounding_slo", "claims were unsupported"
    live = watched("grounding", 0.9, signal, _CHAT)
    for name, bad, severity in (
        ("pages for a large fall", 40, "page"),
        ("raises a ticket for a small fall", 25, "ticket"),
        ("is quiet within the objective", 6, ""),
    ):
        claims = {"supported": f"0+{4 * (100 - bad)}x20", "unsupported": f"0+{4 * bad}x20"}
        series = live | counts(m.JUDGE_CLAIMS, _CHAT, **claims)
        yield burn(name, series, _CHAT if severity else None, severity, f"{bad}%")


def _ticket(description: str, value: str, **labels: str) -> list[Firing]:
    return [Firing({"severity": "ticket", **labels}, description, value)]


def _of_gauges() -> Iterator[Scenario]:
    for alert, metric, labels, bad, good, firing in (
        (
            "EvalmonNoLeader",
            m.LEADER,
            {},
            0,
            1,
            "Replicas are running, but for 3 minutes none that is scraped has held the lease.",
        ),
        (
            "EvalmonStoreDown",
            m.STORE_UP,
            {},
            0,
            1,
            "For 2 minutes a replica has been unable to read or write the store.",
        ),
        (
            "EvalmonConfigReloadFailed",
            m.RELOAD_OK,
            {},
            0,
            1,
            "The last good config is still in use. `evalmon check` names the file, line and key.",
        ),
        (
            "EvalmonJudgeDown",
            m.JUDGE_UP,
            {},
            0,
            1,
            "Its key, parameters or price stop all judging. `evalmon status` says which.",
        ),
        (
            "EvalmonBudgetExhausted",
            m.BUDGET_EXHAUSTED,
            {"budget": "judge"},
            1,
            0,
            "The judge budget is spent until 00:00 UTC.",
        ),
        ("EvalmonBacklog", m.OTLP_BACKLOG, {}, 900, 600, "The oldest has waited 15m 0s."),
    ):
        lasting = _series(metric, f"{bad}x6", "a", **labels)
        yield Scenario("fires", alert, lasting, _ticket(firing, str(bad), **labels), (6,))
        passing = _series(metric, f"{good}x2 {bad} {good}x2", "a", **labels)
        yield Scenario("is quiet once it is well", alert, passing, minutes=(2, 4, 6))

    led = _series(m.LEADER, "0x6") | _series(m.LEADER, "1x6", "b")
    yield Scenario("is content with one leader", "EvalmonNoLeader", led, minutes=(6,))

    about = {"signal": "rounds", **_SUITE}
    words = "rounds has no data for target prod, suite nightly. Its evidence page says why."
    blind = _signal(about) | _series(m.SIGNAL_BLIND, "1x6", "a", **about)
    yield Scenario("fires", "EvalmonBlind", blind, _ticket(words, "", **about), (6,))
    moved = _signal(about) | _series(m.SIGNAL_BLIND, "1 1 stale", "a", **about)
    moved |= _series(m.SIGNAL_BLIND, "_x4 1x2", "b", **about)
    yield Scenario(
        "does not start its wait again when leadership moves",
        "EvalmonBlind",
        moved,
        _ticket(words, "", **about),
        (6,),
    )
    learning = _series(m.SIGNAL_NO_DATA, "1x6", "a", **about)
    learning |= _series(m.SIGNAL_BLIND, "0x6", "a", **about)
    yield Scenario("is quiet while a baseline is learnt", "EvalmonBlind", learning, minutes=(6,))

    def retiring(days: int) -> Series:
        return _series(m.MODEL_RETIRES_AT, f"{days * 86400 + 60}x2", model="old")

    firing_soon = _ticket("old has 29 days left.", "29", model="old")
    yield Scenario("fires", "LlmModelRetiring", retiring(29), firing_soon)
    yield Scenario("waits until it is near", "LlmModelRetiring", retiring(31))


def _of_absence() -> Iterator[Scenario]:
    words = (
        "No replica has reported for 5 minutes. Check that it runs, and Prometheus's targets page."
        " It serves its own runbooks: read dashboards/runbooks/EvalmonAbsent.md instead."
    )
    gone = build_info("1 stale") | build_info(namespace="staging")
    yield Scenario("sees one of two go", "EvalmonAbsent", gone, _ticket(words, "1"), (7,))
    replaced = build_info("1 stale") | build_info("_x4 1x5", pod="b")
    yield Scenario("lets a pod be replaced", "EvalmonAbsent", replaced, minutes=(3, 7))


def _of_counters() -> Iterator[Scenario]:
    def refused(values: str) -> Series:
        return _series(m.OTLP_REFUSED, values, reason="malformed")

    alert = "EvalmonOtlpRefused"
    firing = _ticket("Requests refused as malformed in 30 minutes: 1.", "1", reason="malformed")
    yield Scenario("sees a refusal from before the first scrape", alert, refused("1 1"), firing)
    yield Scenario("forgets old refusals", alert, refused("1x32"), minutes=(32,))

    alert = "EvalmonTaskFailing"
    for task, series in (
        ("judge", _series(m.TASK_FAILURES, "0 4", task="judge")),
        ("timing_process", _series(m.TIMER_RESTARTS, "0 4")),
    ):
        firing = _ticket(f"{task} has failed 4 times in 15 minutes.", "4", task=task)
        yield Scenario(f"fires for {task}", alert, series, firing)
    yield Scenario("lets one failure pass", alert, _series(m.TASK_FAILURES, "0 1", task="judge"))

    def rounds(started: str, missed: str) -> Series:
        about = {"suite": "hourly", "target": "prod"}
        counters = _series(m.ROUNDS, started, **about) | _series(m.ROUNDS_MISSED, missed, **about)
        return counters | _series(m.LEADER, "1x2")

    alert = "EvalmonRoundsMissed"
    words = "In 3 hours, 2 rounds were missed for target prod, suite hourly."
    firing = _ticket(words, "2", suite="hourly", target="prod")
    yield Scenario("fires", alert, rounds("5 5 6", "0 0 2"), firing, (2,))
    yield Scenario("lets a restart pass", alert, rounds("0 30 60", "0 0 2"), minutes=(2,))


def _of_canaries() -> Iterator[Scenario]:
    arms = {**_CHAT, "label": "prompt_version", "old": "v7", "new": "v8"}

    def verdict(name: str, values: str, pod: str = "a") -> Series:
        return _series(m.CANARY_VERDICT, values, pod, verdict=name, **arms)

    alert = "LlmCanaryWorse"
    firing = _ticket("prompt_version v8 is worse than v7 for service help & chat.", "1", **arms)
    yield Scenario("fires", alert, verdict("worse", "1x5"), firing, (3,))
    moved = verdict("worse", "1x3 stale") | verdict("worse", "_x6 1x3", "b")
    yield Scenario("stays open when leadership moves", alert, moved, firing, (5, 8))
    undecided = verdict("worse", "0x5") | verdict("unknown", "1 0x4") | verdict("safe", "0 1x4")
    yield Scenario("is quiet for the other verdicts", alert, undecided, minutes=(3,))
    yield Scenario("resolves once it is gone", alert, verdict("worse", "1x3 stale"), minutes=(16,))


def _of_monthly_budgets() -> Iterator[Scenario]:
    def at_risk(values: str, pod: str = "a") -> Series:
        return _series(m.MONTH_AT_RISK, values, pod, **_CHAT)

    alert = "LlmMonthlyBudgetAtRisk"
    words = "This month's spend for service help & chat has passed its budget, or will at its"
    firing = _ticket(f"{words} recent pace.", "1", **_CHAT)
    yield Scenario("fires", alert, at_risk("1x5"), firing, (3,))
    moved = at_risk("1x3 stale") | at_risk("_x6 1x3", "b")
    yield Scenario("stays open when leadership moves", alert, moved, firing, (5, 8))
    yield Scenario("is quiet within the budget", alert, at_risk("0x5"), minutes=(3,))


SCENARIOS = [
    *_of_monthly_budgets(),
    *_of_canaries(),
    *_of_signals(),
    *_of_failovers(),
    *_of_holds(),
    *_of_burns(),
    *_of_gauges(),
    *_of_absence(),
    *_of_counters(),
]
