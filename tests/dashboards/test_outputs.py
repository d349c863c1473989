import json
import re
from collections import defaultdict

import pytest
import yaml
from typer.main import get_command

from dashboards.burn_alerts import duration
from dashboards.outputs import GROUPS, ROOT, outputs
from dashboards.scenarios import SCENARIOS
from dashboards.signal_alerts import SIGNALS_OF
from monitor.cli.main import app
from monitor.detection.specs import SPECS, spec_of
from monitor.stats.burn import BURNS

OUTPUTS = outputs()
ALERTS = [alert for group in GROUPS for alert in group.alerts]
RUNBOOKS = {path.stem: path.read_text() for path in ROOT.glob("dashboards/runbooks/*.md")}


def test_no_output_is_stale():
    stale = [path for path, text in OUTPUTS.items() if (ROOT / path).read_text() != text]
    assert not stale, "run `python -m dashboards`"
    folders = ("dashboards/grafana", "dashboards/prometheus", "helm/evalmon/files")
    on_disk = {path for folder in folders for path in (ROOT / folder).rglob("*.*")}
    assert on_disk <= {ROOT / path for path in OUTPUTS}


def test_the_rules_pass_their_tests(promtool, tmp_path):
    """promtool would evaluate every rule in every scenario, though each looks at one alert."""
    promtool("check", "rules", "--lint-fatal", ROOT / "dashboards/prometheus/rules.yaml")
    rules, whole = (
        yaml.load((ROOT / f"dashboards/prometheus/{name}.yaml").read_text(), yaml.CSafeLoader)
        for name in ("rules", "rules_test")
    )
    by_alert = defaultdict(list)
    for test in whole["tests"]:
        [name] = {check["alertname"] for check in test["alert_rule_test"]}
        by_alert[name].append(test)
    for name, tests in by_alert.items():
        [group] = (g for g in rules["groups"] if any(r.get("alert") == name for r in g["rules"]))
        own = [rule for rule in group["rules"] if rule.get("alert", name) == name]
        for file, document in {
            f"{name}.yaml": {"groups": [group | {"rules": own}]},
            f"{name}_test.yaml": whole | {"rule_files": [f"{name}.yaml"], "tests": tests},
        }.items():
            (tmp_path / file).write_text(yaml.dump(document, Dumper=yaml.CSafeDumper))
    promtool("test", "rules", *tmp_path.glob("*_test.yaml"))


def test_every_alert_is_seen_to_fire_and_to_stay_quiet():
    fired = {(s.alert, firing.labels["severity"]) for s in SCENARIOS for firing in s.firing}
    assert fired == {(alert.name, alert.severity) for alert in ALERTS}
    assert {s.alert for s in SCENARIOS if not s.firing} == {alert.name for alert in ALERTS}


def test_every_alert_has_a_whole_runbook():
    assert RUNBOOKS.keys() == {alert.name for alert in ALERTS}
    for name, text in RUNBOOKS.items():
        headings = re.findall(r"^##? (.*)", text, re.MULTILINE)
        assert headings == [name, "Meaning", "Impact", "Diagnosis", "Mitigation"]
        assert set(re.findall(r"\]\((\w+)\.md\)", text)) <= RUNBOOKS.keys()


def test_runbooks_use_real_commands_and_options():
    commands = get_command(app).commands
    used = re.findall(r"`(?:time )?evalmon ([a-z]+)([^`]*)`", "".join(RUNBOOKS.values()))
    assert {name for name, _ in used} <= commands.keys()
    for name, rest in used:
        known = {option for parameter in commands[name].params for option in parameter.opts}
        assert {word for word in rest.split() if word.startswith("-")} <= known, name + rest


def test_each_signal_has_one_alert():
    for name in [*SPECS, "rubric_cost", "rubric_tone_corrected"]:
        alerts = [alert for alert, names in SIGNALS_OF.items() if re.fullmatch(names, name)]
        assert (alerts or ["EvalmonBlind"]) == [spec_of(name).alert], name
    assert spec_of("rubric_cost").alert == "LlmQualityFell"
    assert spec_of("rounds").alert == "EvalmonBlind"
    with pytest.raises(LookupError, match="costume"):
        spec_of("costume")


def test_dashboards_fit_grafanas_schema(grafana_schema_errors):
    paths = sorted(ROOT.glob("dashboards/grafana/*.json"))
    boards = [json.loads(path.read_text()) for path in paths]
    complaints = grafana_schema_errors(*boards)
    assert not complaints, re.sub(r"(?m)(?<=^.{200}).+", "", complaints)
    assert {f"evalmon-{alert.dashboard}" for alert in ALERTS} == {board["uid"] for board in boards}
    for board in boards:
        cells = [
            (x, y)
            for place in (panel["gridPos"] for panel in board["panels"])
            for x in range(place["x"], place["x"] + place["w"])
            for y in range(place["y"], place["y"] + place["h"])
        ]
        assert len(cells) == len(set(cells)), f"panels overlap in {board['uid']}"
        assert max(x for x, _ in cells) < 24


def test_grafanas_rules_keep_its_provisioning_limits():
    groups = yaml.load(OUTPUTS["dashboards/grafana/alerts.yaml"], yaml.CSafeLoader)["groups"]
    rules = [(group["folder"], rule) for group in groups for rule in group["rules"]]
    assert len({rule["uid"] for _, rule in rules}) == len(ALERTS)
    assert len({(folder, rule["title"]) for folder, rule in rules}) == len(ALERTS)
    assert all(re.fullmatch(r"\d+0s|\d+m", group["interval"]) for group in groups)
    for _, rule in rules:
        assert re.fullmatch(r"[\w-]{1,40}", rule["uid"])
        queries = {node["refId"] for node in rule["data"]}
        assert {rule["condition"], *re.findall(r"\$values\.(\w+)", str(rule))} <= queries
        assert "evalmon:" not in str(rule["data"])
        assert "$" not in str(rule["labels"])


@pytest.mark.parametrize("path", [path for path in OUTPUTS if path.startswith("helm/")])
def test_kubectl_can_apply_it(path):
    """It keeps a copy of each object in an annotation, which holds 256 KiB."""
    # The chart makes an object of each group of rules.
    objects = yaml.load(OUTPUTS[path], yaml.CSafeLoader).get("groups") or [OUTPUTS[path]]
    texts = [
        one if isinstance(one, str) else yaml.dump(one, Dumper=yaml.CSafeDumper) for one in objects
    ]
    assert max(len(json.dumps(text)) for text in texts) < 240_000


def test_the_manual_lists_every_alert_and_burn_rate():
    manual = (ROOT / "docs/dashboards.md").read_text()
    listed = dict(re.findall(r"(?m)^\| \[(\w+)\]\(\S+/runbooks/\1\.md\) \| (.+?) \|", manual))
    assert listed == {
        name: " or ".join(alert.severity for alert in ALERTS if alert.name == name)
        for name in RUNBOOKS
    }
    for slo, burns in BURNS.items():
        for severity, long, short, factor, fewest in burns:
            row = f"| {severity} | {duration(long)} | {duration(short)} | {factor} | {fewest} |"
            assert any(slo in line and row in line for line in manual.splitlines()), row
