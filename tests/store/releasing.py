"""Writes this version's folder in tests/data/stores: python -m tests.store.releasing [FOLDER]

Run it for each release that changes what is stored. It never replaces a folder.
"""

import asyncio
import json
import shutil
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from random import Random

import yaml
from opentelemetry.proto.trace.v1.trace_pb2 import Span, Status
from sqlalchemy import func, select

from monitor.canary.watcher import Watcher
from monitor.core.clock import DAY, MINUTE
from monitor.core.metrics import WHOLE
from monitor.core.verdict import ProbeResult, unscored
from monitor.detection import acceptance
from monitor.detection.evaluator import Evaluator
from monitor.judge import live
from monitor.judge.screen import fit
from monitor.load import load
from monitor.stats.prediction import Example
from monitor.store import (
    adhoc_runs,
    batch_jobs,
    calls,
    canaries,
    events,
    incidents,
    lease,
    maintenance,
    manual_runs,
    reviews,
    schema,
    signals,
    summaries,
    totals,
    verdicts,
)
from monitor.store.database import Store
from tests.support.daemon import Daemon
from tests.support.ingest import Ingest
from tests.support.otlp_load import chat_span, deliver, messages, put, request_of
from tests.support.simulated import simulated_provider, write_suite
from tests.support.waiting import wait_until

STORES = Path(__file__).parents[1] / "data/stores"

_MODEL = {"api": "anthropic", "model": "claude-sonnet-4-6"}
_SETTINGS = {
    "targets": {"prod": _MODEL},
    "judge": _MODEL,
    "suites": ["probes"],
    "traffic": {"settle": "1s", "sample_rate": 1, "report_labels": {"tenant": ["tenant"]}},
    "budget": {"judge_usd_per_day": 10**6},
}
_LIVE_CALLS = 30


def summary(connection, now):
    """What a user would miss if an upgrade changed it."""
    sums = Counter()
    for name, _, values in totals.read(connection):
        sums[name] += values[WHOLE]
    return {
        "totals": {name: round(value, 6) for name, value in sums.items()},
        "signals": {
            s.key: [s.state.value, s.value, s.baseline] for s in signals.current(connection, now)
        },
        "rows": {
            name: connection.scalar(select(func.count()).select_from(table))
            for name, table in schema.metadata.tables.items()
        },
    }


def _questions(rng, count):
    exchanges = [messages(f"Where is order {n}, für Zoë?", "It left today.") for n in range(count)]
    return [chat_span(rng, exchange) for exchange in exchanges]


def _task(rng, end, release="v1", tool_fails=False):
    """An agent's trace: a retrieval, a tool and a call, under a root that has feedback."""
    trace, root = rng.randbytes(16), rng.randbytes(8)

    def step(operation, attributes, span_id=None, **fields):
        span = Span(trace_id=trace, span_id=span_id or rng.randbytes(8), name=operation, **fields)
        span.start_time_unix_nano, span.end_time_unix_nano = int((end - 3) * 1e9), int(end * 1e9)
        put(span.attributes, {"gen_ai.operation.name": operation, **attributes})
        return span

    whole = step("invoke_agent", {"gen_ai.agent.name": "helper"}, root)
    thumbs = {"gen_ai.evaluation.name": "thumbs", "gen_ai.evaluation.score.label": "good"}
    put(whole.events.add(name="gen_ai.evaluation.result").attributes, thumbs)
    status = Status(code=Status.STATUS_CODE_ERROR if tool_fails else Status.STATUS_CODE_OK)
    labels = {"prompt_version": release, "tenant": rng.choice(["north", "south"])}
    return [
        step("retrieval", {"gen_ai.retrieval.documents": "[]"}, parent_span_id=root),
        step("execute_tool", {"gen_ai.tool.name": "track"}, parent_span_id=root, status=status),
        chat_span(rng, labels, end=end, trace_id=trace, parent_span_id=root),
        whole,
    ]


def _send_tasks(ingest, rng, service, count, **options):
    spans = [span for _ in range(count) for span in _task(rng, ingest.now, **options)]
    request = request_of(spans, service)
    put(request.resource_spans[0].resource.attributes, {"deployment.environment.name": "prod"})
    ingest.send_body(request.SerializeToString())


def _live_some_days_ago(store, rng, now):
    """Two agents' tools fail, and one of the incidents is accepted."""
    ingest = Ingest(store, **_SETTINGS | {"suites": []})
    ingest.now = now - 3 * DAY
    ingest.restart()
    evaluator = Evaluator(store, lambda: ingest.now)
    for minute in range(8):
        for service in ("orders", "returns"):
            _send_tasks(ingest, rng, service, 6, tool_fails=minute > 0)
        ingest.settle(MINUTE)
        store.write_now(evaluator.step_now, ingest.config, ingest.now)
    found = store.read_now(incidents.since, ingest.now)
    first, _ = (one for one in found if any(f.name == "tool_errors" for f in one.firings))
    store.write_now(acceptance.accept, ingest.config, first.id, ingest.now)
    while store.write_now(summaries.advance, now):
        pass


def _run_the_daemon(folder, rng):
    write_suite(folder, "latency", 2, schedule="hourly")
    case = {"id": "ask", "input": "Say hello.", "rubric": ["Greets the user"]}
    write_suite(folder, "regression", [case], kind="regression", schedule="hourly")
    with simulated_provider() as provider:
        env = {"ANTHROPIC_BASE_URL": provider.url, "ANTHROPIC_API_KEY": "simulated"}
        with Daemon(_SETTINGS, folder, env) as daemon:
            deliver(daemon.otlp_url, [request_of(_questions(rng, _LIVE_CALLS)).SerializeToString()])
            daemon.wait_for_metric("evalmon_judge_verdicts_total", _LIVE_CALLS, timeout=300)
            for about in ({"service": "shop"}, {"suite": "regression"}, {"target": "prod"}):
                daemon.wait_for_metric("evalmon_signal_samples", timeout=300, **about)
            with Store.open(load(daemon.config_file).settings.store_url) as store:
                wait_until(lambda: store.read_now(reviews.waiting))
            daemon.cli("baseline", "--pin", "latency", "regression")


def _leave_work_unfinished(store, rng, now):
    """What is in a store only for moments, and what takes a person or days to get there."""
    ingest = Ingest(store, **_SETTINGS | {"suites": []})
    ingest.now = now - 2
    for release in ("v1", "v2"):
        _send_tasks(ingest, rng, "canary", 3, release=release)
    ingest.send(_task(rng, ingest.now)[:-1], service="canary")  # its root is yet to come
    ingest.settle()
    asyncio.run(Watcher(store, lambda: ingest.now).step(ingest.config.settings))
    assert store.read_now(canaries.found)
    ingest.send(_questions(rng, 2), service="help")
    ingest.settle()
    ingest.send(_questions(rng, 2))

    def add_the_rest(connection):
        first = reviews.waiting(connection)[0]
        reviews.answer(connection, first.call_seq, first.kind, False, now)
        adhoc_runs.ask(connection, adhoc_runs.AdHocRun("latency", "prod", "asked"))
        manual_runs.ask(connection, "latency", "prod", now)
        maintenance.add(connection, maintenance.Window(now + DAY, now + 2 * DAY, "prod", "a move"))
        events.add(connection, events.Event(now, "model", "shop", "before", "after"))
        seq = connection.scalar(select(schema.calls.c.seq).filter_by(suite="regression"))
        verdict = unscored("regression", "batch", "it waits for a batch")
        result = ProbeResult(
            suite="regression",
            case="ask",
            target="prod",
            task_class="short",
            at=now,
            call=calls.with_text(connection, seq),
            verdict=verdict,
        )
        batch_jobs.put(connection, batch_jobs.BatchJob([result], "batch-1"))
        judged = verdicts.examples(connection, "refusal", _LIVE_CALLS)
        examples = [Example(each.features, n % 2, 1) for n, each in enumerate(judged)]
        live.save_screen(connection, "refusal", fit("refusal", examples))
        lease.release(connection, lease.current(connection).holder)  # it names this host

    store.write_now(add_the_rest)


def write(destination):
    rng = Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with Store.open(f"sqlite:///{folder}/evalmon.db", as_daemon=True) as store:
            _live_some_days_ago(store, rng, time.time())
        _run_the_daemon(folder, rng)
        now = time.time()
        with Store.open(f"sqlite:///{folder}/evalmon.db") as store:
            _leave_work_unfinished(store, rng, now)
            found = store.read_now(summary, now)
        empty = [name for name, count in found["rows"].items() if not count]
        empty.remove("unsummed")  # only a store that has just been migrated has a row there
        assert not empty, f"put something in {empty}"

        shutil.copytree(folder / "probes", destination / "probes")
        shutil.copy(folder / "evalmon.baseline.json", destination)
        with closing(sqlite3.connect(folder / "evalmon.db")) as database:
            database.execute("VACUUM INTO ?", [str(destination / "evalmon.db")])
    (destination / "evalmon.yaml").write_text(yaml.safe_dump(json.loads(json.dumps(_SETTINGS))))
    expected = json.dumps({"at": now, "summary": found}, indent=1, sort_keys=True)
    (destination / "expected.json").write_text(expected + "\n")


if __name__ == "__main__":
    wanted = Path(sys.argv[1]) if sys.argv[1:] else STORES / version("evalmon")
    if wanted.exists():
        sys.exit(f"{wanted} exists already. Name another folder, or raise the version.")
    write(wanted)
