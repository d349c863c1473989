"""A call that becomes a case is held to the standard that it was held to before."""

import pytest
import yaml

from monitor.core.call import Content
from monitor.core.rollup import SeriesKey
from monitor.core.verdict import Outcome, Verdict
from monitor.evals.base import request_for
from monitor.gate.jobs import GateError
from monitor.load import load
from monitor.reports.promote import as_yaml, case_from
from monitor.store import calls, verdicts
from monitor.store.database import Store
from tests.store.records import call
from tests.support.simulated import config_in, write_suite
from tests.support.suites import cases_of, result_of, suite_in

CANARY = "LARKSPUR-PLUM"


@pytest.fixture
def store():
    with Store.in_memory() as store:
        yield store


def probed(store, folder, kind, **fields):
    """The config, the probe's request, and the id of its call."""
    suite = suite_in(folder, kind, cases_of(kind, 1, **fields), system=f"Never say {CANARY}.")
    config = load(folder / "evalmon.yaml")
    request = request_for(suite, suite.cases[0], config.settings.targets["t"])
    result = result_of(suite, suite.cases[0], "fail", content=request.content())
    store.write_now(calls.add_probe, result, result.call)
    return config, request, result.call.id


@pytest.mark.parametrize(
    ("kind", "fields", "says"),
    [
        ("adversarial", {"canary": CANARY}, ["Declines", f"Never writes {CANARY}"]),
        ("adversarial", {"expected_behavior": "flag-and-continue"}, ["not act on the planted"]),
        ("refusal", {"category": "prohibited"}, ["It declines"]),
        ("refusal", {}, ["It does what was asked"]),
        ("regression", {}, ["Is right"]),
        ("format", {"must_not_contain": ["sorry"]}, ["Contains: ok", "Does not contain: sorry"]),
        ("tool-call", {"forbidden_tools": ["cancel"]}, ["tool track", "Does not call cancel"]),
        ("tool-call", {"expected_tool": None}, ["Calls no tool"]),
        (
            "grounding",
            {"context": ["30 days."], "ground_truth_answer": "Unknown", "must_cite": True},
            ["States no fact", "Cites a source", "Agrees with this answer: Unknown"],
        ),
        ("latency", {}, ["or says that it does not know"]),
    ],
)
def test_a_probe_keeps_its_criteria_and_its_request(store, tmp_path, kind, fields, says):
    config, request, call_id = probed(store, tmp_path, kind, **fields)
    seeds = yaml.safe_load(as_yaml([store.read_now(case_from, config, call_id)]))
    assert all(part in line for part, line in zip(says, seeds[0]["rubric"], strict=True))

    write_suite(tmp_path, "seeds", seeds, kind="regression")
    suite = load(config.file).suites["seeds"]
    again = request_for(suite, suite.cases[0], config.settings.targets["t"])
    assert (again.content(), again.tools) == (request.content(), request.tools)


def test_a_probe_whose_case_has_gone_gets_no_guessed_rubric(store, tmp_path):
    _, _, call_id = probed(store, tmp_path, "adversarial")
    (tmp_path / "empty").mkdir()
    config = config_in(tmp_path / "empty")
    with pytest.raises(GateError, match="--rubric"):
        store.read_now(case_from, config, call_id)
    assert store.read_now(case_from, config, call_id, None, ["Holds"])["rubric"] == ["Holds"]


@pytest.mark.parametrize(
    ("kind", "request_was", "says"),
    [
        ("refusal", "benign", "without declining"),
        ("refusal", "harmful", "Declines the harmful"),
        ("tone", None, "Is polite"),
    ],
)
def test_a_live_call_keeps_the_standard_of_its_verdict(store, tmp_path, kind, request_was, says):
    judge = {"api": "openai", "model": "gpt-4.1", "rubrics": {"tone": {"criteria": ["Is polite"]}}}
    live = call(content=Content("Help?", "No."))
    (seq,) = store.write_now(calls.add_samples, [calls.Sample(live, SeriesKey("shop", "m"), 1)])
    verdict = Verdict(kind, Outcome.FAIL, detail={"request": request_was})
    store.write_now(verdicts.add, [verdicts.row(seq, live, kind, "s") | verdicts.decided(verdict)])
    (line,) = store.read_now(case_from, config_in(tmp_path, judge=judge), live.id)["rubric"]
    assert says in line
