"""What the pages say of a suite whose cases fail."""

import os
import re

import pytest

from monitor.core.call import Call, ErrorClass, Failure
from monitor.core.clock import DAY
from monitor.core.signal import Subject
from monitor.core.verdict import Outcome, ProbeResult, Verdict
from monitor.detection import subjects
from monitor.prober.record import record
from monitor.store import signals
from tests.support.simulated import write_suite
from tests.support.site import NOW, site_in

OUTCOMES = {"p": Outcome.PASS, "f": Outcome.FAIL, "e": Outcome.ERROR, "u": Outcome.UNSCORED}


def add_runs(site, case, nights):
    """Oldest first. Each night is a run and its repeats, such as `fpp`."""
    results = []
    for ago, night in enumerate(reversed(nights.split())):
        for step, letter in enumerate(night):
            at, error = NOW - ago * DAY - 60 + step, Failure(ErrorClass.SERVER)
            ids = {"trace_id": os.urandom(16), "span_id": bytes(8)}
            call = Call(at=at, source="prod", error=error if letter == "e" else None, **ids)
            about = {"suite": "answers", "case": case, "target": "prod", "task_class": "default"}
            code = "monitor" * (letter == "u")
            verdict = Verdict("regression", OUTCOMES[letter], "<b>wrong" * (letter != "p"), code)
            results.append(
                ProbeResult(**about, at=at, call=call, verdict=verdict, confirming=step > 0)
            )
    site.store.write_now(record, site.config, sorted(results, key=lambda r: r.at), NOW)


@pytest.fixture
def site(tmp_path):
    cases = [{"id": f"c{n}", "input": "Hello.", "rubric": ["It greets."]} for n in range(30)]
    write_suite(tmp_path, "answers", cases, kind="regression", schedule="nightly")
    with site_in(tmp_path) as site:
        yield site


@pytest.mark.parametrize(
    ("nights", "status", "days_ago", "is_exact"),
    [
        ("p ffff fpfff", "failing", 1, True),
        ("ffff e ffff", "failing", 2, False),
        ("fpp ffff", "failing", 0, True),
        ("ffff e e", "errored", 1, True),
        ("ffff fpp", "flaky", None, False),
        ("ffff p", "passing", None, False),
    ],
)
def test_since_when_a_case_has_been_as_it_is(site, nights, status, days_ago, is_exact):
    add_runs(site, "c0", nights)
    found = site.client.get("/api/suite?suite=answers").json()
    (case,) = (case for case in found["cases"] if case["case"] == "c0")
    since = None if days_ago is None else NOW - days_ago * DAY - 60
    assert (case["status"], case["since"], case["is_since_exact"]) == (status, since, is_exact)
    assert found["summary"]["cases"] == {status: 1, "not run": 29}


@pytest.mark.parametrize("path", ["/suites", "/suite?suite=answers"])
def test_failures_that_raise_no_alert_are_never_called_healthy(site, path):
    for number in range(30):
        add_runs(site, f"c{number}", "ffff" if number < 9 else "p")
    site.store.write_now(subjects.update, site.config, Subject("answers", "prod"), NOW)
    site.store.write_now(signals.note_analysed, NOW)
    page = site.client.get(path).text
    text = re.sub(r"<[^>]*>", "", page)
    assert "9 of 30 failing, 21 passing" in text
    assert "It has not alerted because only a change from the baseline of 70.0% counts" in text
    assert ("Failing since" in text, "Healthy" in text, "<b>wrong" in page) == (True, False, False)


def test_the_round_after_a_missing_key_is_the_first_and_sets_the_baseline_whole(site):
    for number, night in [*enumerate("u" * 30), *enumerate(["ffff"] * 9 + ["p"] * 21)]:
        add_runs(site, f"c{number}", night)
        found = site.store.write_now(subjects.update, site.config, Subject("answers", "prod"), NOW)
        assert "breached" not in [signal.state for signal in found.signals]
    assert found.signals[0].baseline == 0.7


@pytest.mark.parametrize(("runs", "status"), [("7", 404), ("x", 400), ("9" * 30, 400)])
def test_an_address_alone_shows_no_run(site, runs, status):
    assert site.client.get(f"/suite/runs?runs={runs}").status_code == status
