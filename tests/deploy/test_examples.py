"""The files in deploy/, checked by the programs that read them, where those run here."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from monitor.config.fields import parse_duration
from monitor.config.settings import Settings
from tests.deploy.installing import ROOT
from tests.support.programs import program, run

DEPLOY = ROOT / "deploy"


@pytest.fixture(scope="module")
def services():
    compose = [program("docker-compose"), "-f", DEPLOY / "compose.yaml"]
    return json.loads(run(*compose, "config", "--format", "json").stdout)["services"]


def mounted(service, root):
    """Copies a service's mounts to their places under `root`. Returns its options."""
    for volume in service["volumes"]:
        source, target = Path(volume["source"]), root / volume["target"][1:]
        target.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copy)(source, target)
    return dict(option.split("=", 1) for option in service["command"] or ())


def test_the_compose_stack_is_valid_and_its_parts_find_each_other(services, promtool, tmp_path):
    prometheus = mounted(services["prometheus"], tmp_path)
    alertmanager = mounted(services["alertmanager"], tmp_path)
    mounted(services["grafana"], tmp_path)
    config = tmp_path / prometheus["--config.file"][1:]
    assert "1 rule files found" in promtool("check", "config", config).stdout
    run(program("amtool"), "check-config", tmp_path / alertmanager["--config.file"][1:])

    def read(file):
        return yaml.load(file.read_text(), yaml.CSafeLoader)

    (scrape,), (alerting,) = (
        read(config)["scrape_configs"],
        read(config)["alerting"]["alertmanagers"],
    )
    demo_address = f"127.0.0.1:{services['evalmon']['command'][-1]}"
    assert scrape["static_configs"] == [{"targets": [demo_address]}]
    assert alerting["static_configs"] == [{"targets": [alertmanager["--web.listen-address"]]}]

    provisioning = tmp_path / "etc/grafana/provisioning"
    (source,) = read(provisioning / "datasources/evalmon.yaml")["datasources"]
    assert source["url"] == f"http://{prometheus['--web.listen-address']}"
    alerts = (provisioning / "alerting/evalmon.yaml").read_text()
    assert set(re.findall(r"datasourceUid: (\w+)", alerts)) - {"__expr__"} == {source["uid"]}
    (boards,) = read(provisioning / "dashboards/evalmon.yaml")["providers"]
    assert list((tmp_path / boards["options"]["path"][1:]).glob("*.json"))


def test_the_compose_stack_listens_only_on_loopback(services):
    assert {service["network_mode"] for service in services.values()} == {"host"}
    assert services["grafana"]["environment"]["GF_SERVER_HTTP_ADDR"] == "127.0.0.1"
    assert "--cluster.listen-address=" in services["alertmanager"]["command"]
    for name in ("prometheus", "alertmanager"):
        assert "--web.listen-address=127.0.0.1:" in " ".join(services[name]["command"])


def test_systemd_has_no_complaint_about_the_unit(tmp_path):
    unit = (DEPLOY / "evalmon.service").read_text()
    (tmp_path / "evalmon.service").write_text(
        unit.replace("/opt/evalmon/bin", str(Path(sys.executable).parent))
    )
    done = run(program("systemd-analyze"), "verify", tmp_path / "evalmon.service")
    assert "evalmon" not in done.stdout + done.stderr


def test_the_collector_gives_up_before_evalmon_forgets_what_it_has_counted():
    config = yaml.safe_load((DEPLOY / "collector.yaml").read_text())
    retries = config["exporters"]["otlp_http/evalmon"]["retry_on_failure"]
    assert parse_duration(retries["max_elapsed_time"]) < Settings().traffic.remember
    for role in ("receivers", "processors", "exporters"):
        used = {name for line in config["service"]["pipelines"].values() for name in line[role]}
        assert used == config[role].keys()
