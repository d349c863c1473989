"""Server time of every page, API route and command that reads the store, on a very large one.

The store begins as the demo's simulated incident, and is then copied into a million calls and 500
services with 90 days of hourly history, 2,000 incidents and 100,000 tasks' steps. Each added
service has all of its signals and two days of every slice; further back it has one slice and one
signal's history. The demo's own service has every slice throughout. The newest fifth of the calls
have their text. A command's time leaves out starting Python, which bench_startup has.
"""

import argparse
import asyncio
import sqlite3
import statistics
import sys
import time
from contextlib import closing
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import httpx
from typer.testing import CliRunner

from monitor.cli.main import app as commands
from monitor.core.call import Step
from monitor.core.clock import DAY, HOUR
from monitor.daemon.main import tune_interpreter
from monitor.demo import backfill
from monitor.demo.incidents import INCIDENTS
from monitor.demo.run import configure
from monitor.demo.simulation.levels import PROVIDER, SERVICE
from monitor.demo.simulation.scenario import Addresses
from monitor.load import load
from monitor.reports import incidents, suite_lint
from monitor.reports.service import RANGES
from monitor.store import judged_rollups, outlines, reviews, rollups, signals, summaries
from monitor.store.database import Store
from monitor.store.outlines import Outline
from monitor.store.sums import Sums
from monitor.web import health
from monitor.web.app import create_web_app
from monitor.web.request import AppState

CALLS, SERVICES, DAYS, PAST_INCIDENTS, TASKS = 1_000_000, 500, 90, 2000, 100_000
PAGE_TARGET_S, COMMAND_TARGET_S = 0.15, 0.3
RUNS = 3
_NOWHERE = "http://127.0.0.1:1"  # no probe is sent

# Half of the added calls stay with the demo's service, and the probes stay with their targets.
_GROW = """
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -400000;
CREATE TEMP TABLE numbers (n INTEGER PRIMARY KEY);
WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < {calls})
INSERT INTO numbers SELECT n FROM up;
CREATE TEMP TABLE others AS SELECT 'service-' || n AS name FROM numbers WHERE n < {services};
CREATE TEMP TABLE copies AS
    SELECT {last} + n AS seq, 1 + n % {last} AS original,
        {now} - {days} * 86400.0 * (1 - n * 1.0 / {calls}) - 60 AS at FROM numbers;

INSERT INTO calls SELECT k.seq, printf('%016x', k.seq), k.at,
    iif(suite = '' AND k.seq % 2, 'service-' || (1 + k.seq / 2 % ({services} - 1)), source),
    suite, case_id, step, confirming, model, outcome, labels, inclusion, total_s, cost_usd,
    '{{"at":' || k.at || substr(record, instr(record, ',')), NULL, NULL, NULL
    FROM copies k CROSS JOIN calls c ON c.seq = original;
INSERT INTO verdicts SELECT k.seq, kind, k.at, c.source, v.suite, v.outcome, code, judge, v.record,
    NULL, NULL, 0
    FROM copies k CROSS JOIN verdicts v ON call_seq = original CROSS JOIN calls c ON c.seq = k.seq;
INSERT INTO texts SELECT k.seq, k.at, size, record
    FROM copies k CROSS JOIN texts ON call_seq = original WHERE k.seq > {last} + {calls} * 0.8;

CREATE TEMP TABLE hours AS SELECT {hour} + 1 - n AS hour FROM numbers WHERE n <= {days} * 24;
CREATE TEMP TABLE lately AS SELECT * FROM rollups WHERE hour > {hour} - 48;
CREATE TEMP TABLE quiet AS SELECT * FROM rollups ORDER BY length(record) LIMIT 1;
INSERT INTO rollups SELECT h.hour, replace(slice, service, name), name, record
    FROM hours h CROSS JOIN others CROSS JOIN quiet WHERE h.hour <= {hour} - 48;
INSERT INTO rollups SELECT hour, replace(slice, service, name), name, record FROM lately, others;
INSERT INTO judged_rollups SELECT name, hour, kind, replace(slice, service, name), record
    FROM others CROSS JOIN judged_rollups WHERE hour > {hour} - 48;
INSERT INTO detector_state SELECT replace(subject, '{service}', name),
    replace(signals, '{service}', name), state
    FROM detector_state CROSS JOIN others WHERE subject LIKE '%{service}%';
CREATE TEMP TABLE points AS SELECT key, record FROM signal_history WHERE hour = {hour};
INSERT INTO signal_history SELECT 'grounding?service=' || name, hour, record
    FROM others CROSS JOIN hours CROSS JOIN points WHERE key = 'grounding?service={service}';
INSERT OR IGNORE INTO signal_history SELECT key, hour, record FROM points CROSS JOIN hours;
INSERT INTO events (at, kind, source, before, after)
    SELECT {now} - n * 86400 + others.rowid, 'prompt_version', name, 'v' || (n + 1), 'v' || n
    FROM numbers, others WHERE n <= {days};
INSERT INTO sums SELECT label, period, hour, name, replace(slice, service, name), {summed}
    FROM sums CROSS JOIN others WHERE service = '{service}' AND hour > {hour} - 240;
INSERT INTO summaries SELECT name, hour, record
    FROM summaries CROSS JOIN others WHERE service = '{service}' AND hour > {hour} - 240;
INSERT INTO incidents SELECT 1000 + n, at + 3600, json_set(
        replace(record, '{service}', 'service-' || (1 + n % ({services} - 1))), '$.id', 1000 + n,
        '$.firings[0].start', at, '$.firings[0].onset', at - 600, '$.firings[0].end', at + 3600),
        NULL
    FROM (SELECT n, {now} - n * {days} * 86400.0 / {incidents} - 3700 AS at FROM numbers
        WHERE n <= {incidents})
    CROSS JOIN (SELECT json_remove(record, '$.firings[2]', '$.firings[1]') AS record
        FROM incidents ORDER BY id DESC LIMIT 1);
PRAGMA journal_mode = WAL;
"""


def lengthen(connection, now):
    """The demo's own service gets its first week again and again, with every slice."""
    start = now - 8 * DAY
    week = rollups.between(connection, SERVICE, start, start + 7 * DAY - HOUR)
    judged = judged_rollups.between(connection, SERVICE, start, start + 7 * DAY - HOUR)
    for back in range(168, DAYS * 24, 168):
        rollups.add(connection, {(h - back, key): deepcopy(own) for h, key, own in week})
        judged_rollups.add(connection, {(h - back, kind, k): own for h, kind, k, own in judged})
    while summaries.advance(connection, now):
        pass


def add_tasks(connection, now):
    """One has as many steps as are kept."""

    def outline(number, count):
        steps = [Step("search", "tool", now + n, 1.0, "ok") for n in range(count)]
        at, ending = now - 10 * number, "step" * (number % 10 == 0)
        return Outline(f"{number:032x}", SERVICE, {}, at, ending, count, count, steps)

    outlines.add(connection, [outline(n, 100 if n == 1 else 6) for n in range(1, TASKS)])


def build(folder):
    config, now = (
        configure(folder, Addresses(*[_NOWHERE] * 3), "127.0.0.1:9464", "127.0.0.1:4318"),
        time.time(),
    )
    with Store.open(config.settings.store_url, as_daemon=True) as store:
        backfill.write(store, config, now, INCIDENTS["bad-index"])
        store.write_now(lengthen, now)
        store.write_now(add_tasks, now)
    with closing(sqlite3.connect(folder / "evalmon.db")) as database:
        (last,) = database.execute("SELECT max(seq) FROM calls").fetchone()
        sizes = {"calls": CALLS, "services": SERVICES, "days": DAYS, "last": last}
        sizes |= {"incidents": PAST_INCIDENTS, "summed": ", ".join(Sums._fields)}
        database.executescript(
            _GROW.format(**sizes, now=now, hour=int(now // HOUR), service=SERVICE)
        )


def requests(now, call_id, incident, waiting):
    """Each is a method, the status expected, and an address; `*` stands for a page and its API."""
    live, probed = f"service={SERVICE}", f"target={PROVIDER}"
    grounding = f"signal=grounding&{live}"
    old, reviewed = (
        f"from_at={now - 5 * DAY}&from_seq=1",
        [f"seq={r.call_seq}&kind={r.kind}" for r in waiting],
    )
    pages = [
        *("/", "/api/status", "/signals", "/signals?q=grounding&page=3", "/suites"),
        *(f"/service?{live}&range={length}" for length in RANGES),
        *(f"/api/service?{live}", "/service?service=service-250&range=90d", "/?q=service-4&page=2"),
        *("*/incidents", "/incidents?days=90&page=30", "/incident?incident=2000"),
        *(f"*/incident?incident={incident}", f"/incident/confirm?incident={incident}"),
        *(f"/runbooks/LlmQualityFell?{grounding}", "*/canaries", "*/report", "/report?since=90d"),
        f"*/canary?{live}&label=index_version&old=v1&new=v2",
        *("/signal", f"*/signal?{grounding}", f"/signal.md?{grounding}"),
        *(f"/signal?signal={name}&{live}" for name in ("availability", "cost", "cut_answers")),
        f"/signal?signal=ttft&{live}&task_class=short",
        f"/signal?signal=availability&{probed}",
        f"/signal?signal=latency_budget&suite=latency&{probed}&task_class=short",
        f"/signal?signal=regression_pass_rate&suite=regression&{probed}",
        "/signal?signal=refusal&service=service-250",
        *("*/calls", "/calls?q=absent", "/calls?model=absent", "/calls?label=a=b"),
        *(f"/calls?{own}&{old}" for own in ("q=sofa+warranty&newer=1", "verdict=fail")),
        *(f"/calls/more?q=absent&{old}", "/calls.csv?last=15m", "/calls?suite=latency"),
        *("*/tasks", "/tasks?environment=absent", f"*/task?trace={1:032x}"),
        *("/calls?verdict=unscored&kind=absent", f"/calls?source={PROVIDER}&outcome=refused"),
        *(f"/calls?source={SERVICE}&q=absent", f"/calls?before={now - 60 * DAY}"),
        *(f"*/call?id={call_id}", f"*/case?id={call_id}", "*/suite?suite=latency"),
        *(f"*/review?{reviewed[0]}", "/runbooks", "/runbooks/LlmSlow", "/static/evalmon.css"),
    ]
    return [
        *(("GET", 200, address) for address in pages),
        ("GET", 404, "/signal?signal=groundng&service=servise-7"),
        ("GET", 404, "/nowhere"),
        ("GET", 303, "/sign-in"),
        *(("POST", 303, address) for address in ("/sign-in", "/sign-out")),
        ("POST", 303, f"*/signal/probe?{grounding}"),
        ("POST", 303, "*/suite/probe?suite=latency"),
        ("GET", 200, "*/suite/runs?runs=1"),
        *(
            ("POST", 303, f"{api}/review/{action}&{one}")
            for api, one in zip(("", "/api"), reviewed, strict=False)
            for action in ("answer?answer=pass", "undo?")
        ),
        *(
            ("POST", 303, f"{api}/incident/{action}?incident={incident}")
            for api in ("", "/api")
            for action in ("accept", "undo")
        ),
        ("POST", 303, f"*/signal/accept?signal=cost&{live}"),
    ]


def timed(action, runs=RUNS):
    """The median seconds on the clock, and of the processor."""
    times = []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        action()
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return [statistics.median(column) for column in zip(*times, strict=True)]


def of_commands(config, call_id):
    def run(words):
        result = CliRunner().invoke(commands, [*words.split(), "-c", str(config.file)])
        assert result.exit_code == 0, result.output

    for words in (
        *("status", "status --json", "baseline", "check", f"promote {call_id}"),
        *("explain", f"explain grounding/{SERVICE} --markdown"),
    ):
        yield f"evalmon {words}", timed(lambda words=words: run(words))


def of_routes(config, store, now, call_id):
    app = create_web_app(AppState(lambda: config, store, lambda: now, None, str))
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    unvisited = [route for route in app.routes if route not in health.ROUTES]
    incident = store.read_now(incidents.since, now, now, {SERVICE})[0].id
    tune_interpreter()  # as the daemon does
    with asyncio.Runner() as runner:
        for method, status, pattern in requests(
            now, call_id, incident, store.read_now(reviews.waiting)
        ):
            for address in sorted({pattern.replace("*", api) for api in ("", "/api")}):
                expected = 200 if address.startswith("/api") else status

                def ask(method=method, address=address, expected=expected):
                    reply = runner.run(client.request(method, address))
                    assert reply.status_code == expected, (address, reply.text[-500:])

                yield f"{method} {address}", timed(ask, RUNS if method == "GET" else 1)
                path = address.split("?")[0]
                route = next(
                    r for r in app.routes if r.path_regex.match(path) and method in r.methods
                )
                unvisited = [other for other in unvisited if other is not route]
    assert not unvisited, unvisited


def measure(folder):
    if not (folder / "evalmon.db").exists():
        build(folder)
    with closing(sqlite3.connect(folder / "evalmon.db")) as database:
        for table in ("calls", "verdicts", "rollups", "signal_history", "detector_state"):
            (count,) = database.execute(f"SELECT count(*) FROM {table}").fetchone()
            print(f"{count:,} {table}", end="; ")
        newest_live = "SELECT id FROM calls WHERE suite = '' ORDER BY seq DESC"
        (call_id,) = database.execute(f"{newest_live} LIMIT 1").fetchone()
    config = load(folder / "evalmon.yaml")
    with Store.open(config.settings.store_url) as store:
        now = store.read_now(signals.analysed_at)
        # As the daemon does each hour.
        store.write_now(suite_lint.keep, store.read_now(suite_lint.from_history, config, now), now)
        print(f"{len(store.read_now(signals.current, now)):,} signals\n   clock     CPU")
        with mock.patch("time.time", return_value=now):  # as if the daemon were still running
            yield from of_commands(config, call_id)
        yield from of_routes(config, store, now, call_id)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the store between runs")
    kept, has_missed = parser.parse_args().keep, False
    with TemporaryDirectory() as folder:
        for name, (wall, cpu) in measure(kept or Path(folder)):
            is_slow = wall > (COMMAND_TARGET_S if name.startswith("evalmon") else PAGE_TARGET_S)
            print(
                f"{wall * 1000:5.0f} ms {cpu * 1000:4.0f} ms  {'MISSED ' * is_slow}{name}",
                flush=True,
            )
            has_missed |= is_slow
    print(
        f"The targets are {PAGE_TARGET_S:.2f} s for a page, and {COMMAND_TARGET_S} s for a command."
    )
    return has_missed


if __name__ == "__main__":
    sys.exit(main())
