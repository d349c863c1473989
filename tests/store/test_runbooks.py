"""Each command in the runbooks, run as it is written."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from monitor.demo.simulation.levels import CANARY
from monitor.demo.simulation.scenario import STAND_IN_KEY
from monitor.load import load
from monitor.store import backup
from tests.store.harms import daemon_on, filled_store, spoil
from tests.support.daemon import EVALMON, Daemon
from tests.support.demo import demo_process, get, printed_links
from tests.support.labelled import grounding_rows
from tests.support.programs import program, run

ROOT = Path(__file__).parents[2]
TEXT = "\n".join(page.read_text() for page in sorted(ROOT.glob("dashboards/runbooks/*.md")))
SPANS = re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", TEXT))
# They need systemd, the host's kernel log, or a cluster's metrics-server.
CANNOT_RUN = ("systemctl ", "journalctl ", "dmesg", "kubectl -n evalmon top ")
FOR_A_STOPPED_DAEMON = ("evalmon backup --salvage", "evalmon restore")


def lines_in(language):
    blocks = re.findall(f"(?s)```{language}\n(.*?)```", TEXT)
    return [line for block in blocks for line in block.splitlines()]


def is_command(span):
    name, _, rest = span.partition(" ")
    return rest and (name in ("evalmon", "time", "kubectl", "amtool") or shutil.which(name))


QUERIES = [*lines_in("promql"), *(s for s in SPANS if re.search(r"evalmon_\w+(\)| ==|{)", s))]
COMMANDS = [*dict.fromkeys(s for s in SPANS if is_command(s) and s not in QUERIES), *lines_in("sh")]


def starting(*words):
    return [command for command in COMMANDS if command.startswith(words)]


def shell(command, values=(), env=(), **options):
    """Words in capitals are for the reader to fill in."""
    for name, value in dict(values).items():
        command = command.replace(name, str(value))
    env = os.environ | {"PATH": f"{EVALMON.parent}:{os.environ['PATH']}"} | dict(env)
    return run(
        "bash", "-o", "pipefail", "-c", command, env=env, stdin=subprocess.DEVNULL, **options
    )


BESIDE_THE_DAEMON = [
    command
    for command in starting("evalmon ", "time evalmon ", "curl ", "df ")
    if not command.startswith(FOR_A_STOPPED_DAEMON)
]


def test_no_command_is_left_out():
    with_tests_of_their_own = ("kill ", "kubectl ", "amtool ", "pg_isready ")
    others = starting(*CANNOT_RUN, *FOR_A_STOPPED_DAEMON, *with_tests_of_their_own)
    assert set(COMMANDS) == {*BESIDE_THE_DAEMON, *others}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with demo_process(tmp_path_factory.mktemp("demo"), "--canary", "good") as process:
        process.url = printed_links(process)[0]
        process.config = load(Path(re.search(r"-c (\S+)", process.output())[1]))
        yield process


def shorten(suite_file):
    """To two cases of each task class, since the demo answers as slowly as a real model."""
    suite = yaml.safe_load(suite_file.read_text())
    if isinstance(cases := suite.pop("cases"), str):
        cases = yaml.safe_load((suite_file.parent / cases).read_text())
    by_class = defaultdict(list)
    for case in cases:
        by_class[case.get("task_class")].append(case)
    suite["cases"] = [case for some in by_class.values() for case in some[:2]]
    suite_file.write_text(yaml.safe_dump(suite, sort_keys=False))  # `promote` adds at the end


def test_beside_a_running_daemon(demo):
    for suite_file in demo.config.file.parent.glob("probes/*.yaml"):
        shorten(suite_file)
    shutil.rmtree(demo.config.file.parent / "probes/cases")
    folder, target = demo.config.file.parent, next(iter(demo.config.settings.targets))
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, grounding_rows(4))))
    with closing(sqlite3.connect(demo.config.settings.store_url.removeprefix("sqlite:///"))) as db:
        live = "SELECT id FROM calls JOIN texts ON call_seq = seq WHERE suite = '' LIMIT 1"
        (call,) = db.execute(live).fetchone()
    values = {
        "-c FILE": f"-c {demo.config.file}",
        "FILE": "rows.jsonl",
        "FOLDER": folder,
        "http://HOST:9464": f"--fail --noproxy '*' {demo.url}",
        "LABEL OLD NEW": f"{CANARY.label} {CANARY.old} {CANARY.new}",
        "SERVICE": CANARY.service,
        "OLD NEW": " ".join(list(demo.config.settings.targets)[:2]),
        "PROVIDER": target,
        "ID": call,
        "SIGNAL": f"ttft/latency/{target}/short",
        "SUITE": "heartbeat",
        "TARGET": target,
    }

    def follow(command):
        env = {STAND_IN_KEY: "simulated"}
        done = shell(command, values, env, cwd=folder, check=False, timeout=400)
        # The gate exits with 1 when it has measured and found a failure.
        allowed = (0, 1) if "probe" in command.split() else (0,)
        # The demo's provider fails a call now and then, and the gate says so with 2.
        if "Could not measure" in done.stdout or "overloaded" in done.stdout:
            allowed += (2,)
        if " canary " in command and "unknown" in done.stdout.lower():
            allowed = (2,)
        assert done.returncode in allowed, command + done.stdout + done.stderr
        assert "Traceback" not in done.stderr

    # Side by side, and before anything changes a suite. Comparing takes longest, so it goes first.
    reading = [command for command in BESIDE_THE_DAEMON if " promote " not in command]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(follow, sorted(reading, key=lambda command: "--compare" not in command)))
    for command in starting("evalmon promote "):
        follow(command)
    get(f"{demo.url}/readyz")


@pytest.mark.parametrize(
    "steps", [starting("evalmon restore BACKUP"), lines_in("sh")], ids=["restore", "salvage"]
)
def test_on_a_damaged_store(tmp_path, steps):
    (tmp_path / "evalmon.yaml").write_text("{}")
    backup.back_up(file := filled_store(tmp_path), tmp_path / "copy.db")
    spoil(file)
    for command in steps:
        if command.startswith(FOR_A_STOPPED_DAEMON):
            shell(command, {"BACKUP": "copy.db"}, cwd=tmp_path)
    with daemon_on(file) as store:
        count = "SELECT count(*) FROM kv"
        assert store.read_now(lambda db: db.exec_driver_sql(count).scalar()) == 300


def test_the_signal_reloads():
    with Daemon() as daemon:
        for command in starting("kill "):
            shell(command, {"PID": daemon.pid})
        daemon.process.wait_until(lambda: "reloaded the config" in daemon.log())


def test_on_postgresql(postgres):
    for command in starting("pg_isready "):
        values = {"pg_isready": program("pg_isready"), "HOST": "127.0.0.1"}
        assert "accepting" in shell(command, values, {"PGPORT": str(postgres.port)}).stdout


def test_on_prometheus_and_alertmanager(prometheus, alertmanager):
    server, alerts = prometheus(), alertmanager()
    assert QUERIES
    for query in QUERIES:
        assert server.query(query) == []
    for command in starting("amtool "):
        shell(command, {"amtool": program("amtool"), "http://ALERTMANAGER:9093": alerts.url})


def test_on_kubernetes(kubernetes):
    """With no kubelet, a pod is accepted but never runs, and its log is empty."""
    kubernetes.kubectl("create", "namespace", "evalmon")
    kubernetes.kubectl("label", "ns", "evalmon", "pod-security.kubernetes.io/enforce=restricted")
    kubernetes.helm("-n", "evalmon", "install", "evalmon", ROOT / "helm/evalmon")
    env = {"KUBECONFIG": str(kubernetes.kubeconfig), "HOME": str(kubernetes.kubeconfig.parent)}
    values = {"kubectl": program("kubectl"), "POD": "evalmon-restore"}
    program("jq")
    manual = (ROOT / "docs/backups.md").read_text()
    shell(re.search(r"(?s)kubectl -n evalmon scale.*?create -f -", manual)[0], values, env)
    for command in sorted(starting("kubectl "), key=lambda command: " delete " in command):
        if not command.startswith(CANNOT_RUN):
            done = shell(command, values, env, check=False)
            assert done.returncode == int("| grep" in command), done.stderr
            assert not done.stderr or "No resources found in evalmon" in done.stderr
