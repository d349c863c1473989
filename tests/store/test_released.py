"""What each release wrote, opened by this version. releasing.py writes a release's folder."""

import json
import shutil
from types import SimpleNamespace

import msgspec
import pytest
from msgspec import json as as_json
from msgspec import msgpack
from sqlalchemy import LargeBinary, select

from monitor.core.call import Call, Content
from monitor.core.canary import Comparison
from monitor.core.rollup import Rollup, SeriesKey
from monitor.core.signal import Signal
from monitor.core.verdict import Outcome, Verdict
from monitor.detection.evaluator import Evaluator
from monitor.detection.subjects import Saved
from monitor.evals.baseline import baseline_of
from monitor.evals.scoring import results_of
from monitor.gate import baseline_file
from monitor.ingest.correlate import TraceState
from monitor.ingest.records import SpanRecord
from monitor.ingest.trace_states import Batch
from monitor.judge.screen import Screen
from monitor.load import load
from monitor.stats.judged_sums import JudgedSums
from monitor.stats.pacing import Stream
from monitor.store import inbox, schema, signals, verdicts
from monitor.store.batch_jobs import BatchJob
from monitor.store.database import Store
from monitor.store.incidents import Incident
from monitor.store.lease import Lease
from monitor.store.maintenance import Window
from monitor.store.manual_runs import ManualRun
from monitor.store.outlines import Outline
from monitor.store.summaries import Summary
from tests.store.releasing import STORES, summary
from tests.support.ingest import Ingest

RECORDS = {
    schema.calls.c.record: (as_json, Call),
    schema.texts.c.record: (as_json, Content),
    schema.verdicts.c.record: (as_json, Verdict),
    schema.verdicts.c.choice: (msgpack, verdicts.Choice),
    schema.inbox.c.fragments: (msgpack, list[SpanRecord]),
    schema.traces.c.record: (msgpack, TraceState),
    schema.trace_batches.c.record: (msgpack, Batch),
    schema.rollups.c.slice: (as_json, SeriesKey),
    schema.rollups.c.record: (msgpack, Rollup),
    schema.judged_rollups.c.record: (msgpack, JudgedSums),
    schema.summaries.c.record: (msgpack, dict[str, Summary]),
    schema.batch_jobs.c.record: (msgpack, BatchJob),
    schema.outlines.c.record: (as_json, Outline),
    schema.manual_runs.c.record: (as_json, ManualRun),
    schema.incidents.c.record: (as_json, Incident),
    schema.incidents.c.undo: (msgpack, dict[str, bytes]),
    schema.detector_state.c.signals: (as_json, list[Signal]),
    schema.detector_state.c.state: (msgpack, Saved),
    schema.signal_history.c.record: (msgpack, signals.Point),
}
RENAMED_TABLES = {
    "watches": "detector_state",
    "errands": "adhoc_runs",
    "awaiting": "batch_jobs",
    "rate_sums": "judged_rollups",
    "notes": "kv",
}
NOTES = {"lease": Lease, "judging/streams": dict[str, Stream], "judging/screen/refusal": Screen}
NOTES_AFTER_THE_FIRST = {"maintenance": list[Window], "canary/found/%": Comparison}


@pytest.fixture(params=sorted(folder.name for folder in STORES.iterdir()))
def released(request, tmp_path):
    folder = shutil.copytree(STORES / request.param, tmp_path / "copy")
    config = load(folder / "evalmon.yaml")
    with Store.open(config.settings.store_url, as_daemon=True) as store:
        expected = json.loads((folder / "expected.json").read_text())
        yield SimpleNamespace(name=request.param, config=config, store=store, **expected)


def lost(before, after, path=""):
    """Where `after` lacks what `before` held. It may hold more."""
    if isinstance(before, dict) and isinstance(after, dict):
        return [at for k, v in before.items() for at in lost(v, after.get(k, ...), f"{path}/{k}")]
    if isinstance(before, list) and isinstance(after, list):
        return lost(dict(enumerate(before)), dict(enumerate(after)), path)
    return [] if before == after else [path]


def lost_in_reading(codec, form, stored):
    """Decoding passes over a field that it does not know, so a renamed one would go unnoticed."""
    again = codec.encode(codec.decode(stored, type=form))
    return lost(codec.decode(stored), codec.decode(again))


def test_a_renamed_field_would_be_noticed():
    renamed = msgspec.defstruct("Renamed", [("holder", str), ("pulse", int, 0)])
    assert lost_in_reading(as_json, renamed, as_json.encode(Lease("a", 1))) == ["/beat"]


def test_every_binary_column_is_checked():
    columns = [column for table in schema.metadata.tables.values() for column in table.c]
    binary = {str(column) for column in columns if isinstance(column.type, LargeBinary)}
    assert binary - set(map(str, RECORDS)) == {
        "inbox.trace_keys",
        "trace_batches.lookup_keys",
    }  # plain integers


def test_rows_totals_and_signals_are_as_they_were(released):
    rows = released.summary["rows"]
    released.summary["rows"] = {RENAMED_TABLES.get(name, name): n for name, n in rows.items()}
    assert lost(released.summary, released.store.read_now(summary, released.at)) == []
    for table in schema.metadata.tables.values():  # with every column that this version expects
        found = released.store.read_now(lambda db, table=table: db.execute(select(table)).all())
        assert found or not released.summary["rows"].get(table.name)


def test_every_record_is_read_whole(released):
    def stored(query):
        return released.store.read_now(lambda db: db.scalars(query).all())

    for column, (codec, form) in RECORDS.items():
        for record in stored(select(column).where(column.is_not(None))):
            assert lost_in_reading(codec, form, record) == [], str(column)
    for name, form in (NOTES | ({} if released.name == "0.1.0" else NOTES_AFTER_THE_FIRST)).items():
        (value,) = stored(select(schema.kv.c.value).where(schema.kv.c.name.like(name)))
        assert lost_in_reading(as_json, form, value) == [], name


def test_unfinished_work_carries_on(released):
    store, ingest = released.store, Ingest(released.store)
    ingest.config, ingest.now = released.config, released.at
    ingest.restart()
    before = ingest.total()
    assert store.write_now(verdicts.take, released.at + 3600, 60)
    ingest.settle()
    assert (ingest.total(), store.read_now(inbox.oldest)) == (before + 2, None)

    store.write_now(Evaluator(store, lambda: ingest.now).step_now, released.config, ingest.now)
    after = {signal.key for signal in store.read_now(signals.current, ingest.now)}
    assert after >= released.summary["signals"].keys()


def test_the_baseline_file_is_read_whole_and_still_fits_its_suites(released, tmp_path):
    config, file = released.config, baseline_file.beside(released.config)
    pinned = baseline_file.read(file)
    baseline_file.write(tmp_path / "again.json", pinned)
    before, after = (json.loads(each.read_text()) for each in (file, tmp_path / "again.json"))
    assert lost(before["suites"], after["suites"]) == []

    # Were digests to change, the gate would take every case for an edited one.
    assert pinned.keys() == config.suites.keys()
    for name, suite in config.suites.items():
        passed = Verdict(kind=suite.kind.name, outcome=Outcome.PASS)
        results = [
            result
            for case in suite.cases
            for result in results_of(suite, case, "prod", [None], passed, 0)
        ]
        now = baseline_of(suite, results, config.settings.targets["prod"])
        assert digests(now) == digests(pinned[name]["prod"])


def digests(baseline):
    return baseline.prompt, {name: case.digest for name, case in baseline.cases.items()}
