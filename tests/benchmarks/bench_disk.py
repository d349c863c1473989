"""What each part of a live call takes in SQLite: python -m tests.benchmarks.bench_disk"""

import sys
import tempfile

from monitor.store import rollups
from monitor.store.database import Store
from tests.support import otlp_load
from tests.support.ingest import Ingest

CALLS, HOURS = 4000, 48
_SIZES = """SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name) GROUP BY 1"""


def measure(sample_rate):
    """Each table's bytes before and after settling, the bytes of text, and the rollups' rows."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Store.open(f"sqlite:///{folder}/evalmon.db", as_daemon=True) as store,
    ):

        def query(sql):
            return store.read_now(lambda db: db.exec_driver_sql(sql).all())

        ingest = Ingest(store, traffic={"sample_rate": sample_rate})
        for request in otlp_load.requests(CALLS):
            ingest.send_body(request.SerializeToString())
        before = dict(query(_SIZES))
        ingest.settle()
        # One hour's few rows would measure the size of a page.
        parts = [row for service in otlp_load.SERVICES for row in ingest.rows(service)]
        for back in range(1, HOURS):
            store.write_now(rollups.add, {(hour - back, where): r for hour, where, r in parts})
        [counts] = query("SELECT sum(size), (SELECT count(*) FROM rollups) FROM texts")
        return before, dict(query(_SIZES)), *counts


def main():
    waiting, *_ = measure(sample_rate=0.0)
    _, stored, text_bytes, rollup_rows = measure(sample_rate=1.0)
    missed = False
    for part, size, documented in [
        ("a KB of text", 1000 * stored["texts"] / text_bytes, 1200),
        ("a call", stored["calls"] / CALLS, 800),
        ("a rollup", stored["rollups"] / rollup_rows, 3400),
        ("a recent trace", (stored["traces"] + stored["trace_batches"]) / CALLS, 500),
        ("a waiting span", waiting["inbox"] / CALLS, 450),
    ]:
        miss = size > 1.25 * documented
        missed |= miss
        print(f"{part:16}{size:7,.0f} bytes; documented as about {documented:,}{'  MISSED' * miss}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
