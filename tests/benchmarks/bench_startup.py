"""How soon the commands and the daemon answer, what the daemon holds when idle, and the install.

The daemon has the starter config and suites, against the simulated provider.
"""

import compileall
import statistics
import sys
import tempfile
import time
import tomllib
from importlib.metadata import distribution
from pathlib import Path

import psutil
from packaging.requirements import Requirement

import monitor
from monitor.demo.provider.script import scripted
from monitor.load import load
from tests.support import otlp_load
from tests.support.daemon import EVALMON, Daemon
from tests.support.programs import run
from tests.support.simulated import simulated_provider

RUNS = 7


def median_s(action):
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def installed_mib(extra):
    """On disk: evalmon and all that it needs, with the bytecode that pip compiled for them."""
    root = Path(monitor.__path__[0]).parent
    settings = tomllib.loads((root / "pyproject.toml").read_text())
    project, wheel = settings["project"], settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    own = [*wheel["packages"], *wheel["force-include"]]
    files = {file for name in own for file in (root / name, *(root / name).rglob("*"))}
    wanted = {*map(Requirement, project["dependencies"] + project["optional-dependencies"][extra])}
    seen = set()
    while wanted := wanted - seen:
        seen.add(one := wanted.pop())
        found = distribution(one.name)
        files |= {Path(file.locate()) for file in found.files}
        for needed in map(Requirement, found.requires or ()):
            extras = ({"extra": name} for name in ("", *one.extras))
            if not needed.marker or any(map(needed.marker.evaluate, extras)):
                wanted.add(needed)
    files = {file for file in files if file.exists()}
    assert any(file.suffix == ".pyc" and "site-packages" in file.parts for file in files)
    return sum(file.stat().st_blocks for file in files | {f.parent for f in files}) * 512 / 2**20


def measure(folder):
    yield "installed, with postgres", installed_mib("postgres"), 350, "MiB"
    run(EVALMON, "init", folder)
    yield "evalmon --help", median_s(lambda: run(EVALMON, "--help")), 0.5, "s"
    yield "evalmon check", median_s(lambda: run(EVALMON, "check", cwd=folder)), 0.4, "s"

    suites = load(folder / "evalmon.yaml").suites.values()
    with simulated_provider(script=scripted(suites)) as provider:
        judge = provider.anthropic | {"model": "claude-opus-4-7"}
        settings = {"targets": {"prod": provider.anthropic}, "suites": ["probes"], "judge": judge}
        start = time.perf_counter()
        with Daemon(settings | {"traffic": {"settle": "1s"}}, folder) as daemon:
            yield "ready, creating the store", time.perf_counter() - start, 3, "s"
            otlp_load.deliver(
                daemon.otlp_url, [r.SerializeToString() for r in otlp_load.requests(300)]
            )
            daemon.wait_for_metric("evalmon_judge_verdicts_total", 100, timeout=120)
            time.sleep(20)
            processes = [psutil.Process(daemon.pid), *psutil.Process(daemon.pid).children()]
            yield "idle, resident", sum(p.memory_info().rss for p in processes) / 2**20, 180, "MiB"
            before = sum(sum(p.cpu_times()[:2]) for p in processes)
            time.sleep(10)
            yield (
                "idle, of one core",
                (sum(sum(p.cpu_times()[:2]) for p in processes) - before) * 10,
                5,
                "%",
            )
            yield (
                "a scrape",
                median_s(lambda: daemon._client.get(f"{daemon.url}/metrics")),
                0.2,
                "s",
            )
            yield "evalmon status", median_s(lambda: daemon.cli("status")), 0.5, "s"


def main():
    compileall.compile_dir(monitor.__path__[0], quiet=1)  # as `pip install` does
    with tempfile.TemporaryDirectory() as folder:
        rows = list(measure(Path(folder)))
    for name, value, target, unit in rows:
        print(f"{name:28}{value:8.2f} {unit:4} target {target:<5}{'MISSED' * (value > target)}")
    return any(value > target for _, value, target, _ in rows)


if __name__ == "__main__":
    sys.exit(main())
