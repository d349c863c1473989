"""Where the work of ingest falls among three replicas: python -m tests.benchmarks.bench_replicas

Every replica parses its share of the spans, but only the leader counts them, so the leader's CPU
time bounds the whole deployment.
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg

from tests.benchmarks.bench_ingest import Case, bodies_of, cpu_s, family
from tests.support.daemon import Daemon, peak_mib
from tests.support.otlp_load import deliver
from tests.support.postgres import running_postgres

CALLS, REPLICAS = 150_000, 3
SIZED_FOR = 10_000  # calls a second


def main():
    bodies = bodies_of(Case(CALLS))
    with ExitStack() as stack:
        postgres = stack.enter_context(running_postgres())
        daemons = [stack.enter_context(Daemon({"store": postgres.url()})) for _ in range(REPLICAS)]
        database = stack.enter_context(psycopg.connect(postgres.url(), autocommit=True))
        leader, follower, _ = daemons
        assert leader.metric("evalmon_leader")

        def ask(query):
            return database.execute(query).fetchone()[0]

        pids = {"leader": leader.pid, "follower": follower.pid, "PostgreSQL": postgres.process.pid}
        before = {name: cpu_s(pid) for name, pid in pids.items()}
        log_at = ask("SELECT pg_current_wal_lsn()")
        with ThreadPoolExecutor(REPLICAS) as threads:
            shares = [bodies[n::REPLICAS] for n in range(REPLICAS)]
            list(threads.map(deliver, [daemon.otlp_url for daemon in daemons], shares))
        deadline = time.monotonic() + 300
        while ask("SELECT count(*) FROM inbox") and time.monotonic() < deadline:
            time.sleep(0.5)
        cores = {
            name: (cpu_s(pid) - before[name]) / CALLS * SIZED_FOR for name, pid in pids.items()
        }
        assert leader.metric("evalmon_traffic_calls_total") == CALLS

        print(f"Cores that {SIZED_FOR:,} calls a second would take (target: the leader under 1)")
        for name, pid in pids.items():
            mib = sum(peak_mib(process.pid) for process in family(pid))
            memory = "" if name == "PostgreSQL" else f"  peak {mib:.0f} MiB"
            print(f"  {name:12}{cores[name]:5.2f}{memory}")
        logged = ask(f"SELECT pg_current_wal_lsn() - '{log_at}'")
        remembered = ask(
            "SELECT pg_total_relation_size('traces') + pg_total_relation_size('trace_batches')"
        )
        print(
            f"Bytes a call: {logged / CALLS:.0f} of WAL, {remembered / CALLS:.0f} to know it again"
        )
        return int(cores["leader"] >= 1)


if __name__ == "__main__":
    sys.exit(main())
