import json
import tomllib

import pytest
import yaml

from tests.deploy.installing import ROOT
from tests.helm.chart import CHART, EVERYTHING, REPLICATED, pod_of, render, template
from tests.support.programs import program, run


@pytest.fixture(scope="module")
def everything():
    return render(EVERYTHING)


def config_of(values):
    return yaml.safe_load(render(values)["ConfigMap/evalmon"]["data"]["evalmon.yaml"])


def test_the_chart_is_clean_and_of_this_version():
    run(program("helm"), "lint", "--strict", CHART)
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version


@pytest.mark.parametrize(
    ("values", "replicas", "strategy", "others"),
    [
        ({}, 1, "Recreate", {"PersistentVolumeClaim"}),
        ({"replicas": 0, "persistence": {"existingClaim": "old"}}, 0, "Recreate", set()),
        (REPLICATED, 3, "RollingUpdate", {"PodDisruptionBudget"}),
        (REPLICATED | {"replicas": 1}, 1, "RollingUpdate", set()),
    ],
)
def test_the_store_decides_the_shape(values, replicas, strategy, others):
    objects = render(values)
    spec = objects["Deployment/evalmon"]["spec"]
    assert (spec["replicas"], spec["strategy"]["type"]) == (replicas, strategy)
    always = {"ConfigMap", "Deployment", "Pod", "Service", "ServiceAccount"}
    assert {each["kind"] for each in objects.values()} == always | others


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"replicas": 2}, "SQLite serves one pod"),
        ({"replicaCount": 2}, "'replicaCount' not allowed"),
        ({"postgresql": {"url": "postgresql://me:secret@db/evalmon"}}, "'url' not allowed"),
        ({"config": {"store": "postgresql://db/evalmon"}}, "Use postgresql.existingSecret"),
        ({"config": {"suites": ["probes"]}}, "Use starterSuites, files or suiteConfigMaps"),
        ({"config": {"otlp": {"http": "127.0.0.1:4318"}}}, "sets the ports of config.otlp"),
        ({"files": {"evalmon.yaml": "{}"}}, "use existingConfigMap"),
        ({"files": {"probes/a.yaml": "{}"}}, "probes/a.yaml"),
        ({"existingConfigMap": "own", "config": {"slo": {}}}, "would be ignored"),
        ({"env": [{"name": "OPENAI_API_KEY", "value": "sk-1"}]}, "Put it in the Secret evalmon"),
        ({"ingress": {"enabled": True}}, "needs ingress.host"),
        ({"image": {"tag": 1.10}}, "want string"),
    ],
)
def test_a_mistake_is_named(values, message):
    done = template(values, check=False)
    assert done.returncode
    assert message in done.stderr


def test_it_renders_the_same_every_time_and_holds_no_secret_or_right(everything):
    assert render(EVERYTHING) == everything
    assert not [name for name in everything if "Secret" in name or "Role" in name]
    for pod in (pod_of(everything), everything["Pod/evalmon-test"]):
        assert pod["spec"]["automountServiceAccountToken"] is False
        assert pod["spec"]["containers"][0]["securityContext"]["readOnlyRootFilesystem"]


def test_your_own_targets_replace_the_default_one():
    own = {"local": {"api": "openai", "model": "mine"}}
    assert config_of({"config": {"targets": own}})["targets"] == own
    assert config_of({"config": {"targets": {}}})["targets"] == {}


def test_links_lead_to_the_ingress_unless_they_are_set():
    assert config_of(EVERYTHING)["links"] == {"evalmon": "https://evalmon.example.com"}
    links = {"evalmon": "https://sre.example.com", "grafana": "https://grafana.example.com"}
    assert config_of(EVERYTHING | {"config": {"links": links}})["links"] == links


def test_an_ipv6_cluster_and_openshift_can_be_served():
    assert config_of({"bindAddress": "::"})["listen"] == "[::]:9464"
    ids = dict.fromkeys(["runAsUser", "runAsGroup", "fsGroup"])
    context = pod_of(render({"podSecurityContext": ids}))["spec"]["securityContext"]
    assert context["runAsNonRoot"]
    assert not ids.keys() & context.keys()


def test_your_own_config_map_is_mounted_in_place_of_the_charts():
    objects = render({"existingConfigMap": "own"})
    assert "ConfigMap/evalmon" not in objects
    assert {"name": "config", "configMap": {"name": "own"}} in pod_of(objects)["spec"]["volumes"]


def test_rules_and_dashboards_are_the_generators(everything):
    generated = ROOT / "dashboards"
    rules = yaml.load((generated / "prometheus/rules.yaml").read_text(), yaml.CSafeLoader)
    specs = [each["spec"] for each in everything.values() if each["kind"] == "PrometheusRule"]
    assert [group for spec in specs for group in spec["groups"]] == rules["groups"]

    def shipped(label):
        found = [each for each in everything.values() if label in each["metadata"]["labels"]]
        return [text for each in found for text in each["data"].values()]

    boards = [json.loads(file.read_text()) for file in sorted(generated.glob("grafana/*.json"))]
    assert boards
    assert list(map(json.loads, shipped("grafana_dashboard"))) == boards
    alerts = yaml.load((generated / "grafana/alerts.yaml").read_text(), yaml.CSafeLoader)
    parts = [yaml.load(text, yaml.CSafeLoader) for text in shipped("grafana_alert")]
    assert parts == [alerts | {"groups": [group]} for group in alerts["groups"]]


def test_grafanas_alerts_go_where_its_sidecar_looks():
    sidecars = {"dashboards": {"enabled": True}, "alerts": {"enabled": True}}
    assert "needs grafana.alerts.namespace" in template({"grafana": sidecars}, check=False).stderr
    sidecars["alerts"]["namespace"] = "monitoring"
    for name, each in render({"grafana": sidecars}).items():
        assert (each["metadata"]["namespace"] == "monitoring") == ("-alerts-" in name), name


def test_selectors_find_what_they_should_and_nothing_else(everything):
    def selected(selector, kinds):
        return [
            name
            for name, each in candidates.items()
            if name.startswith(kinds) and selector.items() <= each["metadata"]["labels"].items()
        ]

    candidates = everything | {"Pod/daemon": pod_of(everything)}
    policy = everything["NetworkPolicy/evalmon"]["spec"]
    for selector in (
        everything["Service/evalmon"]["spec"]["selector"],
        everything["Service/evalmon-metrics"]["spec"]["selector"],
        everything["PodDisruptionBudget/evalmon"]["spec"]["selector"]["matchLabels"],
        policy["podSelector"]["matchLabels"],
    ):
        assert selected(selector, "Pod/") == ["Pod/daemon"]
    admitted = policy["ingress"][0]["from"][0]["podSelector"]["matchLabels"]
    assert selected(admitted, "Pod/") == ["Pod/evalmon-test"]
    scraped = everything["ServiceMonitor/evalmon"]["spec"]["selector"]["matchLabels"]
    assert selected(scraped, "Service/") == ["Service/evalmon-metrics"]


def test_an_empty_list_of_senders_admits_nobody():
    objects = render({"networkPolicy": {"enabled": True, "webFrom": [], "otlpFrom": []}})
    (rule,) = objects["NetworkPolicy/evalmon"]["spec"]["ingress"]
    assert (rule["ports"][0]["port"], len(rule["from"])) == ("web", 1)


def test_the_longest_release_name_fits_a_service():
    services = [name for name in render(EVERYTHING, "a" * 53) if name.startswith("Service/")]
    assert len(services) == 2
    assert all(len(name.removeprefix("Service/")) <= 63 for name in services)


def test_the_default_suites_are_the_starters_that_run_at_least_hourly():
    starters = {f.stem: yaml.safe_load(f.read_text()) for f in (ROOT / "probes").glob("*.yaml")}
    frequent = {name for name, s in starters.items() if s.get("schedule") in ("hourly", "1m")}
    assert set(yaml.safe_load((CHART / "values.yaml").read_text())["starterSuites"]) == frequent
