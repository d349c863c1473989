from monitor.store import manual_runs, probe_outcomes
from tests.store.records import race


def test_replicas_that_ask_together_share_a_run_until_it_ends(store, store_url):
    (run_id,) = set(race(store_url, lambda one: one.write_now(manual_runs.ask, "s", "t", 1.0)))
    assert store.read_now(manual_runs.unfinished) == [run_id]
    ended = manual_runs.ManualRun("s", "t", 1.0, 2.0, 3.0, 1, {"passed": 1})
    store.write_now(manual_runs.save, run_id, ended)
    assert store.read_now(manual_runs.get, run_id) == ended
    assert store.read_now(manual_runs.unfinished) == []
    store.write_now(manual_runs.forget, 4.0)
    assert store.read_now(manual_runs.get, run_id) is None
    assert store.write_now(manual_runs.ask, "s", "t", 5.0) > run_id


def test_a_suite_with_no_probes_has_no_outcomes(store):
    assert store.read_now(probe_outcomes.by_case, "s", "t") == {}
    assert store.read_now(probe_outcomes.details, ["gone"]) == {}
