"""The pages over a small store, in which a bad index has broken one service's grounding."""

from contextlib import contextmanager
from types import SimpleNamespace

from starlette.testclient import TestClient

from monitor.backtest.table import Table
from monitor.config.settings import Settings
from monitor.core.call import Call, Content, Timing
from monitor.core.clock import HOUR
from monitor.core.rollup import SeriesKey
from monitor.core.signal import Signal, State, Subject
from monitor.core.verdict import Outcome, Verdict
from monitor.detection import incident_log, subjects
from monitor.export.snapshot import Snapshot
from monitor.reports.status import status_of
from monitor.stats.judged_sums import DetectionSums, JudgedSums
from monitor.stats.ppi import PpiSums
from monitor.store import calls, events, judged_rollups, rollups, schema, signals, verdicts
from monitor.store.database import Store
from monitor.web.app import create_web_app
from monitor.web.request import AppState
from tests.backtest.calls import START, during, steady
from tests.support.simulated import config_in, write_suite

NOW = 1_800_000_000.0
ONSET = NOW - 6 * HOUR
# Something that would run, link, restyle or redraw, in each place where text is shown.
MARKUP = "<img src=x id=planted>\"'[a](http://b.test) ``` | @team [red]\x1b[2J\u202e\n# Planted"
GROUNDING = "signal=grounding&service=shop"


@contextmanager
def site_in(folder, **settings):
    """Its store is empty until `add_incident`."""
    cases = [{"id": f"case-{n}", "input": "Returns?", "context": ["30 days."]} for n in range(2)]
    write_suite(folder, "facts", cases, kind="grounding")
    model = {"api": "anthropic", "model": "claude-sonnet-4-6", "base_url": "http://127.0.0.1:1"}
    usual = {"targets": {"prod": model | {"service": "shop"}}, "judge": model}
    site = SimpleNamespace(config=config_in(folder, **usual | settings), now=NOW)
    with Store.open(site.config.settings.store_url, as_daemon=True) as site.store:
        parts = lambda: site.config, site.store, lambda: site.now, lambda: Snapshot([], 0, NOW), str
        site.app = create_web_app(AppState(*parts, is_ready=True))
        with TestClient(site.app, "http://127.0.0.1:9464", follow_redirects=False) as site.client:
            yield site


@contextmanager
def slowed_site(folder):
    """By the real analysis: a release has made the service slower for four hours."""
    made = steady(2.5)
    made["ttft_s"] = made["duration_s"] / 4
    for name in ("ttft_s", "duration_s"):
        made[name][during(made, 50.5)] *= 2.5
    with site_in(folder, judge=None) as site:
        table = Table(site.config.settings)
        table.add(made)
        [traffic], hours = table.traffic(), iter(range(int(START // HOUR), 10**9))

        def an_hour(connection):
            hour = next(hours)
            site.now = (hour + 1) * HOUR - 1.0
            own = traffic.rollups(hour, site.now + 1).items()
            rollups.add(connection, {(hour, key): rollup for key, rollup in own})
            subjects.update(connection, site.config, Subject(service="shop"), site.now)
            signals.note_analysed(connection, site.now)

        site.released = events.Event(START + 50.5 * HOUR, "prompt_version", "shop", "v1", "v2")
        site.store.write_now(events.add, site.released)
        site.an_hour = lambda: site.store.write_now(an_hour)
        site.status = lambda: site.store.read_now(status_of, site.config, site.now)
        site.breached = lambda: {s.key for s in site.status().signals if s.state == State.BREACHED}
        for _ in range(55):
            site.an_hour()
        yield site


def add_incident(connection, text="", version="v2"):
    """Returns the one stored call, which has `text` in all that a customer or a model wrote."""
    signal = Signal(
        name="grounding",
        about=Subject(service="shop"),
        state=State.BREACHED,
        higher_is_worse=False,
        value=0.8,
        lower=0.75,
        upper=0.85,
        samples=240,
        baseline=0.95,
        threshold=0.92,
        onset=ONSET,
        as_of=NOW - 60,
    )
    events.add(connection, events.Event(ONSET, "index_version", "shop", "v1", version))
    incident_log.record(connection, Settings(), signal.about.id, [signal], ONSET + HOUR)
    signals.save(connection, signal.about.id, [signal], b"")
    signals.note_analysed(connection, NOW)
    for hours_ago in range(12):
        at = NOW - hours_ago * HOUR
        signals.add_history(connection, [signal], at)
        for index, failing in {"v1": 5, version: 35}.items() if at >= ONSET else [("v1", 5)]:
            sums = JudgedSums(PpiSums(judged=20), paced=DetectionSums(failing, 100))
            judged_rollups.add(connection, {(int(at // HOUR), "grounding", _slice(index)): sums})
    return _add_failing_call(connection, text, _slice(version))


def _add_failing_call(connection, text, where):
    context = (f"{text} Delivery is free. Returns take 30 days.",)
    call = Call(
        at=NOW - HOUR,
        source="shop",
        trace_id=bytes(range(16)),
        span_id=bytes(8),
        model=where.model,
        timing=Timing(total_s=1.5),
        cost_usd=0.25,
        request_id=f"req_1{text}",
        content=Content(
            f"{text}Returns?", f"{text}Delivery is free. Returns take 90 days.", context
        ),
    )
    (seq,) = calls.add_samples(connection, [calls.Sample(call, where, 1)])
    findings = [
        {"claim": "Delivery is free", "quote": "Delivery is free", "problem": ""},
        {"claim": "Returns take 90 days", "quote": text, "problem": "unsupported"},
    ]
    detail = {"claims": 2, "unsupported": 1, "findings": findings}
    verdict = Verdict(
        "grounding", Outcome.FAIL, f"It invents a term{text}", "unsupported", detail, "j"
    )
    verdicts.add(
        connection, [verdicts.row(seq, call, "grounding", "shop") | verdicts.decided(verdict)]
    )
    review = {"call_seq": seq, "kind": "grounding", "queued_at": NOW, "weight": 1, "judge": "j"}
    flags = {"is_drawn": True, "is_breach": False, "judge_fails": True}
    connection.execute(schema.reviews.insert(), review | flags)
    return call


def _slice(index):
    return SeriesKey("shop", "claude-sonnet-4-6", (("index_version", index),))
