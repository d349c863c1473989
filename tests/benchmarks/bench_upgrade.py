"""An upgrade from the released version, under load: python -m tests.benchmarks.bench_upgrade

The release runs with its own rules and routes in a real Prometheus and Alertmanager, until a target
and two services are paging. It is stopped with spans waiting, while senders go on. This version's
daemon takes its place, then its rules do, and then its routes. Nothing may be lost or counted
twice, no page may go quiet, and none may be opened again before the routes change.

It installs the release from git, unless `--released` names a venv that has it.
"""

import argparse
import signal
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

import yaml
from opentelemetry.proto.trace.v1.trace_pb2 import Status
from sqlalchemy import create_engine, text

from tests.deploy.installing import ROOT, pip
from tests.support.daemon import Daemon
from tests.support.otlp_load import chat_span, deliver, put, request_of
from tests.support.postgres import running_postgres
from tests.support.programs import run
from tests.support.prometheus import HTTP, Alertmanager, Prometheus
from tests.support.simulated import simulated_provider, write_suite
from tests.support.waiting import wait_until
from tests.support.webhook import running_webhook

RELEASE = "8bef7ad"
MAX_LOAD_S = 900
WATCHED_S = 75  # after each step: long enough for every group of rules to be evaluated
# For each service: its calls a second, its environment, and whether they all fail.
SERVICES = {
    "shop": (50, "", False),
    "search": (40, "production", False),
    "chat": (5, "", True),
    "help": (5, "production", True),
}
DOWN = {"broken", "chat", "help"}
INPUT_TOKENS, OUTPUT_TOKENS, USD_A_CALL = 1000, 200, 0.006
CALL = {
    "gen_ai.provider.name": "anthropic",
    "gen_ai.request.model": "claude-sonnet-4-6",
    "gen_ai.response.model": "claude-sonnet-4-6",
    "gen_ai.usage.input_tokens": INPUT_TOKENS,
    "gen_ai.usage.output_tokens": OUTPUT_TOKENS,
    "gen_ai.usage.cache_read.input_tokens": 0,
    "gen_ai.usage.cache_creation.input_tokens": 0,
}


class Senders(threading.Thread):
    """A batch a second for each service, sent until it is acknowledged."""

    def __init__(self, url):
        super().__init__(daemon=True)
        self.url, self.calls, self.bodies, self.stopping = url, Counter(), [], threading.Event()

    def run(self):
        rng, began = Random(0), time.monotonic()
        for second in range(1, MAX_LOAD_S):
            for service, (count, environment, fails) in SERVICES.items():
                attributes = CALL | ({"error.type": "overloaded_error"} if fails else {})
                status = Status(code=Status.STATUS_CODE_ERROR if fails else 0)
                spans = [
                    chat_span(rng, attributes, content_bytes=1000, status=status)
                    for _ in range(count)
                ]
                request = request_of(spans, service)
                if environment:
                    resource = request.resource_spans[0].resource
                    put(resource.attributes, {"deployment.environment.name": environment})
                body = request.SerializeToString()
                deliver(self.url, [body], timeout=180)
                self.bodies.append(body)
                self.calls[service] += count
            if self.stopping.wait(began + second - time.monotonic()):
                return


def rules_of(source):
    return (source / "dashboards/prometheus/rules.yaml").read_text()


def routes_of(source, webhook):
    """Updates go out at once, so that no timer hides a second page."""
    config = yaml.safe_load((source / "dashboards/alertmanager/alertmanager.yaml").read_text())
    for receiver in config["receivers"]:
        if receiver["name"] in ("pager", "tickets"):
            receiver["webhook_configs"] = [{"url": webhook.url}]
    for route in config["route"]["routes"]:
        route.update(group_wait="1s", group_interval="1s")
    return config


def subject(labels):
    return labels.get("target") or labels.get("service")


def waiting(url):
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.connect() as connection:
        batches = connection.scalar(text("SELECT count(*) FROM inbox"))
    engine.dispose()
    return batches


def upgrade(folder, url, source, released):
    """Returns lines to print, each with whether it is as it should be."""
    lines = []

    def paging():
        active = (a["labels"] for a in manager.alerts() if a["status"]["state"] == "active")
        return {subject(labels) for labels in active if labels["severity"] == "page"}

    @contextmanager
    def watched(step, may_page=False):
        """A paging service opens an incident for each group key that it has not seen."""
        before, quiet = list(webhook.notifications), set()
        yield
        for _ in range(WATCHED_S):
            quiet |= DOWN - paging()
            time.sleep(1)
        sent = webhook.notifications[len(before) :]
        pages = [one for one in sent if one["receiver"] == "pager"]
        opened = {one["groupKey"] for one in pages} - {one["groupKey"] for one in before}
        known = {a["fingerprint"] for one in before for a in one["alerts"]}
        news = {
            f"{a['labels']['severity']} {a['labels']['alertname']} {a['labels'].get('signal', '')}"
            f" {subject(a['labels'])} {a['labels'].get('environment', '')}".strip()
            for one in sent
            for a in one["alerts"]
            if a["fingerprint"] not in known
        }
        told = f"{len(opened)} new pager incidents, {len(pages)} notifications to the pager"
        lines.append((f"{step}: {told}", may_page or not opened))
        lines.append((f"  pages that went quiet: {sorted(quiet) or 'none'}", not quiet))
        lines.append((f"  alerts not seen before: {sorted(news) or 'none'}", True))

    with ExitStack() as stack:
        up, down = (stack.enter_context(simulated_provider(down=d)) for d in (False, True))
        write_suite(folder, "heartbeat", schedule="2s", owner="sre")
        key = {"api_key_env": "KEY"}
        config = {
            "store": url,
            "targets": {"prod": up.openai | key, "broken": down.openai | key},
            "suites": ["probes"],
            "slo": {"services": {name: {"owner": name} for name in ("chat", "help")}},
        }
        old = Daemon(config, folder, {"KEY": "simulated"}, released / "bin/evalmon")
        new = Daemon(old.config, folder, {"KEY": "simulated"})
        for name in ("prometheus", "alertmanager"):
            (folder / name).mkdir()
        (rules := folder / "rules.yaml").write_text(rules_of(source))
        webhook = stack.enter_context(running_webhook())
        manager = stack.enter_context(
            Alertmanager(folder / "alertmanager", routes_of(source, webhook))
        )
        server = stack.enter_context(Prometheus(folder / "prometheus", [old.url], [rules], manager))

        senders = Senders(old.otlp_url)
        stack.callback(senders.stopping.set)
        stack.enter_context(old)
        senders.start()
        wait_until(lambda: time.sleep(1) or paging() == DOWN, 480, "the release to page")
        time.sleep(5)
        with watched("This version's daemon"):
            old.stop()
            batches, again = waiting(url), senders.bodies[-30 * len(SERVICES) :]
            lines.append((f"The release stopped with {batches} batches waiting", batches > 0))
            stack.enter_context(new)
            # As if their answers had been lost. Some were counted, and some are waiting.
            deliver(new.otlp_url, again)
        with watched("Its rules, under the release's routes"):
            rules.write_text(rules_of(ROOT))
            server.process.send_signal(signal.SIGHUP)
        with watched("Its routes", may_page=True):
            routes = yaml.safe_dump(routes_of(ROOT, webhook))
            (folder / "alertmanager/config.yaml").write_text(routes)
            HTTP.post(f"{manager.url}/-/reload").raise_for_status()

        lines.append(("The senders never gave up", senders.is_alive()))
        senders.stopping.set()
        senders.join()
        wait_until(lambda: time.sleep(1) or not waiting(url), 120, "the last spans to be counted")
        for service, sent in senders.calls.items():
            calls = new.metric("evalmon_traffic_calls_total", service=service)
            lines.append((f"{service}: {sent:,} calls sent, {calls:,.0f} counted", calls == sent))
        sent = senders.calls["shop"]
        tokens = new.metric("evalmon_traffic_tokens_total", service="shop")
        usd = new.metric("evalmon_traffic_cost_usd_total", service="shop")
        is_right = tokens == sent * (INPUT_TOKENS + OUTPUT_TOKENS)
        is_right &= abs(usd - sent * USD_A_CALL) < USD_A_CALL / 2
        lines.append((f"shop: {tokens:,.0f} tokens and ${usd:.3f}", is_right))
        lines.append(probes(new, up))
        troubled = {
            f"{one.labels['signal']} {subject(one.labels)} {one.labels.get('environment', '')}"
            for name in ("breached", "blind")
            for one in new.samples(f"evalmon_signal_{name}")
            if one.value and subject(one.labels) not in DOWN
        }
        lines.append((f"Trouble with what is healthy: {sorted(troubled) or 'none'}", not troubled))
        failures = new.metric("evalmon_task_failures_total") + new.log().count("Traceback")
        lines.append((f"Failures in the daemon: {failures:.0f}", not failures))
    return lines


def probes(daemon, provider):
    """Once the provider has stopped answering, its ledger stands still."""
    provider.behaviour.down = True
    time.sleep(5)
    counted = daemon.metric("evalmon_probe_runs_total", target="prod", outcome="pass")
    counted += daemon.metric("evalmon_probe_confirmations_total", target="prod", outcome="pass")
    served = len(provider.ledger)
    return f"prod: {served} probes served, {counted:.0f} counted", served == counted


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--released", type=Path, help="a venv with the release and psycopg")
    released = parser.parse_args().released
    with tempfile.TemporaryDirectory() as scratch, running_postgres() as postgres:
        source, lite, server = (Path(scratch, name) for name in ("source", "sqlite", "postgresql"))
        source.mkdir()
        run("git", "archive", "-o", source / "all.tar", RELEASE, cwd=ROOT)
        run("tar", "xf", "all.tar", cwd=source)
        if not released:
            run(sys.executable, "-m", "venv", "--without-pip", released := Path(scratch, "venv"))
            pinned = ("--constraint", source / "requirements-dev.txt")
            pip("install", *pinned, f"{source}[postgres]", python=released / "bin/python")
        stores = {lite: f"sqlite:///{lite}/evalmon.db", server: postgres.url()}
        with ThreadPoolExecutor() as threads:
            found = threads.map(lambda it: upgrade(*it, source, released), stores.items())
            results = dict(zip(("SQLite", "PostgreSQL"), found, strict=True))
    for name, lines in results.items():
        print(name)
        for line, is_right in lines:
            print(f"  {line}{'' if is_right else '  MISSED'}")
    return int(not all(is_right for lines in results.values() for _, is_right in lines))


if __name__ == "__main__":
    sys.exit(main())
