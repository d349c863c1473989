"""evalmon as a user installs it, run from outside the checkout."""

import json
import re
import signal
import sys
import tomllib

import httpx
import pytest
import yaml

from tests.deploy.installing import ROOT, copy_checkout, install, pip
from tests.support.demo import total
from tests.support.programs import run, running
from tests.support.simulated import simulated_provider
from tests.support.waiting import free_port

SHIPPED = {"monitor": ".", "probes": "starter_suites", "dashboards/runbooks": "runbooks"}


def wheel_from_sdist(checkout, folder):
    backend = tomllib.loads((checkout / "pyproject.toml").read_text())["build-system"]["requires"]
    pip("install", "--no-compile", "--target", folder / "backend", *backend)
    options = {"env": {"PYTHONPATH": folder / "backend"}}
    build = [sys.executable, "-m", "hatchling", "build", "-d", folder / "dist", "-t"]
    run(*build, "sdist", cwd=checkout, **options)
    (sdist,) = (folder / "dist").glob("*.tar.gz")
    run("tar", "xf", sdist, "-C", folder)
    run(*build, "wheel", cwd=folder / sdist.name.removesuffix(".tar.gz"), **options)
    (wheel,) = (folder / "dist").glob("*.whl")
    return wheel


def git_url(checkout, _):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Test"]):
        run("git", *command, cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return copy_checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module", params=[wheel_from_sdist, git_url])
def evalmon(request, checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    return install(request.param(checkout, folder), folder / "venv")


def get(port, path):
    return httpx.get(f"http://127.0.0.1:{port}{path}", trust_env=False, follow_redirects=True)


def counts(port, metric):
    return total(f"http://127.0.0.1:{port}", metric)


def test_it_carries_every_file_that_it_reads(evalmon, checkout):
    (package,) = evalmon.parents[1].glob("lib/python*/site-packages/monitor")
    for source, destination in SHIPPED.items():
        files = [file for file in (checkout / source).rglob("*") if file.is_file()]
        assert files, source
        for file in files:
            installed = package / destination / file.relative_to(checkout / source)
            assert installed.read_bytes() == file.read_bytes()


def test_it_writes_the_rules_routes_and_dashboards(evalmon, checkout, tmp_path, promtool):
    written = json.loads(run(evalmon, "rules", "--json", cwd=tmp_path).stdout)["written"]
    shipped = [*checkout.glob("dashboards/*/*.json"), *checkout.glob("dashboards/*/*.yaml")]
    shipped.remove(checkout / "dashboards/prometheus/rules_test.yaml")
    assert len(written) == len(shipped) + 1  # and a config for Prometheus
    for file in shipped:
        copy = tmp_path / "monitoring" / file.relative_to(checkout / "dashboards")
        assert copy.read_text() == re.sub(r"\A# Written by.*\n", "", file.read_text())
    promtool("check", "config", tmp_path / "monitoring/prometheus/prometheus.yaml")


def test_the_demo_runs(evalmon, tmp_path):
    port = free_port()
    ready = f"http://127.0.0.1:{port}/readyz"
    command = [evalmon, "demo", "--port", port]
    with running(command, ready=ready, timeout=180, cwd=tmp_path) as demo:
        for metric in ("evalmon_probe_runs_total", "evalmon_traffic_calls_total"):
            demo.wait_until(lambda metric=metric: counts(port, metric), what=metric)
        assert "Traceback" not in demo.output()


def test_what_init_writes_runs(evalmon, tmp_path):
    run(evalmon, "init", cwd=tmp_path)
    assert (tmp_path / "probes/heartbeat.yaml").read_text() == (
        ROOT / "probes/heartbeat.yaml"
    ).read_text()
    file, port = tmp_path / "evalmon.yaml", free_port()
    otlp = {protocol: f"127.0.0.1:{free_port()}" for protocol in ("http", "grpc")}
    ports = {"listen": f"127.0.0.1:{port}", "otlp": otlp}
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | ports))

    with simulated_provider() as provider:
        env = {"ANTHROPIC_BASE_URL": provider.url, "ANTHROPIC_API_KEY": "simulated"}
        ready = f"http://127.0.0.1:{port}/readyz"
        with running([evalmon, "run"], ready=ready, cwd=tmp_path, env=env) as daemon:
            daemon.wait_until(lambda: counts(port, "evalmon_probe_cost_usd_total"), 180)
            assert get(port, "/").status_code == 200
            assert get(port, "/runbooks/LlmUnavailable").status_code == 200
            daemon.send_signal(signal.SIGTERM)
            assert daemon.wait(40) == 0
