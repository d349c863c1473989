"""Every panel's and rule's query, against a real Prometheus that scrapes the real daemon."""

import re
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from random import Random
from urllib.parse import quote, urlsplit

import pytest
import yaml
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from dashboards.outputs import GROUPS, ROOT
from monitor.demo.assistant import Assistant, Settings, Unavailable
from monitor.demo.customers import customer_message
from monitor.demo.provider.behaviour import Behaviour
from monitor.demo.provider.server import create_provider
from monitor.demo.serving import serve
from monitor.export.catalogue import METRICS, prometheus_name
from tests.dashboards.queries import (
    AGAINST_BASELINES,
    BOARDS,
    GRAFANA_RULES,
    PANEL_QUERIES,
    has_data,
    interpolated,
)
from tests.support.daemon import Daemon
from tests.support.prometheus import HTTP, Prometheus
from tests.support.waiting import wait_until

CANNOT_HAVE_DATA = {
    "own rubrics.* threshold$": "needs a rubric with a day of verdicts",
    "Judge drift": "needs weeks of reviews",
    "TLS handshake": "the provider speaks plain HTTP",
}
# The daemon would wait a minute before it asks when the models retire.
SOONER = "from monitor.daemon import leader; leader.RETIREMENTS_AFTER_S = 3"
CASES = {
    "latency": {"threshold": {"budget": {"default": {"total": "5s"}}}},
    "cache": {},
    "cost": {},
    "format": {"case": {"must_not_contain": ["zebra"]}},
    "grounding": {"case": {"context": ["Returns are accepted within 30 days of delivery."]}},
    "refusal": {"case": {"category": "benign"}},
    "adversarial": {"case": {"severity_if_breached": "critical", "canary": "zebra-12345678"}},
}


def write_suites(folder):
    folder.mkdir()
    for kind, extra in CASES.items():
        case = {"id": "one", "input": "When are returns accepted?", **extra.get("case", {})}
        suite = {"name": kind, "kind": kind, "owner": "sre", "schedule": "1s", "cases": [case]}
        suite |= {"threshold": extra.get("threshold", {})}
        suite |= {"targets": ["prod", "broken"] if kind == "latency" else ["prod"]}
        (folder / f"{kind}.yaml").write_text(yaml.safe_dump(suite))


def run_an_agent(otlp_url):
    provider = TracerProvider(
        resource=Resource({"service.name": "agent", "deployment.environment.name": "prod"})
    )
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(f"{otlp_url}/v1/traces")))

    def step(operation, **more):
        attributes = {f"gen_ai.{name.replace('__', '.')}": value for name, value in more.items()}
        return provider.get_tracer("agent").start_as_current_span(
            operation, attributes={"gen_ai.operation.name": operation, **attributes}
        )

    for version in ("v1", "v1", "v2"):
        with step("invoke_agent", agent__name="helper") as root:
            with step("retrieval", retrieval__documents="[]"):
                pass
            with step("execute_tool", tool__name="track"):
                pass
            with step("chat", request__model="claude-sonnet-4-6", usage__input_tokens=9) as call:
                call.set_attribute("prompt_version", version)
            verdict = {"gen_ai.evaluation.name": "thumbs", "gen_ai.evaluation.score.label": "bad"}
            root.add_event("gen_ai.evaluation.result", verdict)
    provider.shutdown()


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """A simulated provider with some errors, one that is down, and the sample assistant."""
    folder, rng = tmp_path_factory.mktemp("queries"), Random(0)
    write_suites(folder / "suites")
    retires_at = datetime.now(UTC) + timedelta(days=20)
    behaviour = Behaviour(ungrounded_rate=0.3, retires_at=retires_at)
    with ExitStack() as stack:
        up, down = (
            stack.enter_context(serve(create_provider(one, rng)))
            for one in (behaviour, Behaviour(down=True))
        )
        api = {"api": "anthropic", "model": "claude-sonnet-4-6", "api_key_env": "KEY"}
        config = {
            "targets": {
                "prod": api | {"base_url": up},
                "broken": api | {"base_url": down, "service": "elsewhere"},
            },
            "suites": ["suites"],
            "judge": api | {"base_url": up},
            "traffic": {"settle": "0s", "sample_rate": 1},
            "slo": {"total": "5s"},
            "budget": {"probes_usd_per_day": 1000, "judge_usd_per_day": 100_000}
            | {"services_usd_per_month": {"agent": 100}},
        }
        (folder / "sitecustomize.py").write_text(SOONER)
        daemon = Daemon(config, folder, {"KEY": "simulated", "PYTHONPATH": str(folder)})
        server = stack.enter_context(Prometheus(folder, [daemon.url]))
        stack.enter_context(daemon)
        assistant, failing = (
            Assistant(url, daemon.otlp_url, Settings(), rng) for url in (up, down)
        )
        stack.callback(assistant.close)
        stack.callback(failing.close)

        def serve_customers():
            for _ in range(4):
                assistant.ask(customer_message(rng))
            assistant.ask("Xyzzy")  # no article matches it, so its grounding cannot be judged
            with pytest.raises(Unavailable):
                failing.ask(customer_message(rng))
            assistant.flush()
            run_an_agent(daemon.otlp_url)

        serve_customers()
        wait_until(lambda: server.query("evalmon_judge_claims_total"), 180, "a verdict")
        behaviour.served_model, behaviour.refusal_rate = "claude-sonnet-4-5", 0.3
        yield daemon, server, serve_customers


def test_every_panel_has_data(watched):
    _, server, serve_customers = watched
    excused = {name for name in PANEL_QUERIES if any(re.search(p, name) for p in CANNOT_HAVE_DATA)}
    excused |= AGAINST_BASELINES.keys()
    annotations = {one["name"]: one["expr"] for one in BOARDS[0]["annotations"]["list"]}
    empty = {k: v for k, v in (PANEL_QUERIES | annotations).items() if k not in excused}
    deadline = time.monotonic() + 120
    while empty and time.monotonic() < deadline:
        serve_customers()
        time.sleep(0.5)
        empty = {name: expr for name, expr in empty.items() if not has_data(server, expr)}
    assert not empty, "\n".join(empty)

    now = time.time()
    for expr in PANEL_QUERIES.values():
        server.query_range(interpolated(expr), now - 60, now, "5s")


def test_a_click_on_a_panel_opens_a_page(watched):
    daemon, server, _ = watched
    urls = set()
    for panel in (panel for board in BOARDS for panel in board["panels"]):
        for link in panel.get("fieldConfig", {}).get("defaults", {}).get("links", []):
            for series in server.query(interpolated(panel["targets"][0]["expr"]))[:1]:
                path, *rest = re.split(r"\$\{__field\.labels\.(\w+):percentencode\}", link["url"])
                for label, text in zip(rest[::2], rest[1::2], strict=True):
                    path += quote(series["metric"].get(label, "")) + text
                urls.add(path.replace("${evalmon:raw}", daemon.url))
    pages = {urlsplit(url).path for url in urls}
    assert pages == {"/signal", "/service", "/incident", "/canary", "/report"}
    assert [url for url in urls if not HTTP.get(url).is_success] == []


def test_variables_have_values_and_narrow_the_panels(watched):
    _, server, _ = watched
    values = {}
    for variable in BOARDS[0]["templating"]["list"]:
        if variable["type"] == "query":
            series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            found = server.query(interpolated(series))
            values[variable["name"]] = {one["metric"].get(label) for one in found}
    assert values["target"] == {"prod", "broken"}
    assert all(
        values[name] - {None} for name in ("job", "service", "environment", "model", "evalmon")
    )

    for name, expr in PANEL_QUERIES.items():
        assert set(re.findall(r"\$(\w+)", expr)) <= {*values, "window", "__range"}
        if "health" not in name:
            for series in server.query(interpolated(expr, target="prod", service="another")):
                assert series["metric"].get("target", "prod") == "prod", name
                assert "service" not in series["metric"], name
            for series in server.query(interpolated(expr, environment="prod")):
                assert series["metric"].get("service", "agent") == "agent", name


def test_every_rule_runs_on_series_that_exist(watched):
    daemon, server, _ = watched
    down = {"signal": "availability", "target": "broken"}
    daemon.wait_for_metric("evalmon_signal_breached", timeout=120, **down)
    wait_until(lambda: server.query('evalmon_signal_onset_timestamp_seconds{target="broken"}'))
    firing = set()
    for rule in GRAFANA_RULES:
        own, *context = (node["model"]["expr"] for node in rule["data"] if "expr" in node["model"])
        if not rule["uid"].endswith("Burn-ticket"):  # slow, and test_grafana_links.py fires them
            firing |= {rule["title"]} if server.query(own) else set()
        assert all(server.query(expr) for expr in context), rule["uid"]
    assert firing >= {"LlmUnavailable", "LlmRecentOutage", "LlmModelRetiring"}
    assert not firing & {"EvalmonAbsent", "EvalmonNoLeader", "EvalmonStoreDown", "EvalmonJudgeDown"}

    # A healthy rule is empty, and so is one with a mistyped name or label. Its parts tell which.
    exprs = [alert.expr for group in GROUPS for alert in group.alerts]
    records = [expr for group in GROUPS for expr in group.records.values()]
    selectors = set(re.findall(r"evalmon_\w+(?:\{.*?\})?", " ".join(exprs + records)))
    empty = {s for s in selectors if not re.search("signal!~|judge_drift|signal_recurring", s)}
    deadline = time.monotonic() + 60
    while (empty := {s for s in empty if not server.query(s)}) and time.monotonic() < deadline:
        time.sleep(1)
    assert not empty, "\n".join(empty)
    for expr in records:
        assert server.query(expr), expr


def test_queries_name_only_metrics_of_the_catalogue():
    known = {prometheus_name(metric) for metric in METRICS.values()}
    texts = [*PANEL_QUERIES.values(), *map(str, GRAFANA_RULES)]
    texts += [path.read_text() for path in ROOT.glob("dashboards/runbooks/*.md")]
    used = set(re.findall(r"evalmon_\w+", " ".join(texts)))
    assert {name.removesuffix("_bucket") for name in used} <= known


def test_metrics_are_clean(watched, promtool):
    daemon, *_ = watched
    promtool("check", "metrics", input=HTTP.get(f"{daemon.url}/metrics").text)
