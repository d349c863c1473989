"""Probe now, and probes that could not be sent, through the scheduler."""

import asyncio

import pytest

from monitor.core.clock import HOUR
from monitor.core.signal import Subject
from monitor.detection import subjects
from monitor.endpoints.client import EndpointClient
from monitor.reports.manual_runs import report_of
from monitor.store import ledger, maintenance, manual_runs
from monitor.store.database import Store
from tests.prober.test_scheduler import Rig
from tests.support.simulated import config_in, simulated_provider, write_suite

pytestmark = pytest.mark.anyio


@pytest.fixture(scope="module")
async def client():
    async with EndpointClient(lambda: shared.rig.now) as shared:
        yield shared


@pytest.fixture
def rig(tmp_path, client):
    with simulated_provider() as provider, Store.in_memory() as store:
        client.rig = Rig(tmp_path, provider, client, store)
        yield client.rig


def ask(rig, suite="latency"):
    return rig.store.write_now(manual_runs.ask, suite, "prod", rig.now)


async def finished(rig, run_id):
    async with rig.daemon() as scheduler:
        scheduler.run_manual(run_id)
    return rig.store.read_now(report_of, run_id, rig.now)


def configure(rig, target, **settings):
    rig.config = config_in(rig.folder, targets={"prod": rig.provider.openai | target}, **settings)


async def test_a_suite_that_runs_in_slices_runs_whole_and_once(rig):
    write_suite(rig.folder, "latency", cases=6, per_round=2)
    rig.configure()
    run_id = ask(rig)
    assert ask(rig) == run_id
    run = await finished(rig, run_id)
    assert (run.state, run.counts) == ("finished", {"passed": 6})
    assert await finished(rig, run_id) == run
    assert len(rig.provider.ledger) == 2 + 6
    assert ask(rig) != run_id


async def test_the_cap_is_named(rig):
    write_suite(rig.folder, "latency", cases=5, schedule="never")
    rig.configure(budget={"probes_per_day": 3})
    run = await finished(rig, ask(rig))
    assert (run.state, run.counts) == ("stopped", {"not sent": 2, "passed": 3})
    assert "3 of 3 calls" in run.problem
    assert (await finished(rig, ask(rig))).state == "not run"


async def test_errors_are_a_result(rig):
    rig.provider.behaviour.error_rate = 1
    write_suite(rig.folder, "latency", cases=2, schedule="never")
    rig.configure()
    run = await finished(rig, ask(rig))
    assert (run.state, run.counts) == ("finished", {"errored": 2})
    assert all(case.reason and case.call_id for case in run.cases)


async def test_each_other_reason_not_to_run_is_named(rig):
    write_suite(rig.folder, "latency", schedule="never")
    rig.configure()
    assert "no longer runs" in (await finished(rig, ask(rig, "removed"))).problem

    waiting = rig.store.read_now(report_of, run_id := ask(rig), rig.now + 60)
    assert (waiting.state, waiting.problem[:21]) == ("stalled", "no replica is leading")
    crashed = manual_runs.ManualRun("latency", "prod", rig.now, rig.now, total=1)
    rig.store.write_now(manual_runs.save, run_id, crashed)
    assert "evalmon stopped" in (await finished(rig, run_id)).problem

    rig.store.write_now(maintenance.add, maintenance.Window(rig.now, rig.now + 9, "prod"))
    assert "maintenance" in (await finished(rig, ask(rig))).problem
    assert not rig.provider.ledger


async def test_a_stop_ends_the_run_with_what_it_has(rig):
    rig.provider.behaviour.ttft_s = 0.2
    write_suite(rig.folder, "latency", cases=50, schedule="never")
    rig.configure()
    async with rig.daemon() as scheduler:
        scheduler.run_manual(run_id := ask(rig))
        while not rig.provider.ledger:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await scheduler.stop(10)
    run = rig.store.read_now(report_of, run_id, rig.now)
    assert (run.state, run.done) == ("stopped", len(rig.provider.ledger))


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ({"api_key_env": "SHOP_KEY"}, "SHOP_KEY is not set; set it in evalmon's environment"),
        ({"headers": {"x-team": "${TEAM}"}}, "TEAM is not set"),
        ({"auth": {"token_file": "token"}}, "no token: cannot read"),
    ],
)
async def test_unsent_probes_say_why_cost_nothing_and_run_once_mended(rig, broken, cause):
    write_suite(rig.folder, "nightly", cases=3, kind="cost")
    write_suite(rig.folder, "latency", cases=2)
    configure(rig, broken, budget={"probes_per_day": 5})
    run = await finished(rig, ask(rig))
    assert (run.state, run.counts, cause in run.problem) == ("not run", {"not sent": 2}, True)
    assert rig.store.read_now(ledger.spent, "probes", rig.now) == (0, 0)
    for about in (Subject(target="prod"), Subject("nightly", "prod")):
        found = rig.store.write_now(subjects.update, rig.config, about, rig.now).signals
        assert {cause in signal.note for signal in found} == {True}

    configure(rig, {}, budget={"probes_per_day": 5})
    # The hourly suite is due by then, and is not run twice. Nor is anything at a second restart.
    rig.results.clear()
    for step_s in (HOUR, 9):
        rig.now += step_s
        await rig.restart()
    assert (rig.outcomes("nightly"), rig.outcomes("latency")) == ({"pass": 3}, {"pass": 2})


async def test_a_token_file_that_appears_needs_no_reload(rig):
    write_suite(rig.folder, "heartbeat", schedule="1h")
    write_suite(rig.folder, "nightly", cases=3, kind="cost")
    configure(rig, {"auth": {"token_file": "token"}})
    async with rig.daemon() as scheduler:
        await asyncio.gather(*scheduler._running.values())
        (rig.folder / "token").write_text("mended")
        rig.now += HOUR
        scheduler.catch_up()
        await asyncio.gather(*scheduler._running.values())
    assert rig.outcomes("nightly") == {"auth": 3, "pass": 3}


async def test_answers_that_lacked_a_judges_key_are_asked_again_once_it_is_set(rig):
    cases = [{"id": "a", "input": "Say hello.", "rubric": ["It answers."]}]
    write_suite(rig.folder, "judged", cases, kind="regression", schedule="nightly")
    judge = rig.provider.anthropic | {"batch": False}
    rig.configure(judge=judge | {"api_key_env": "JUDGE_KEY"})
    for step_s in (0, 9):
        rig.now += step_s
        await rig.restart()
    about = Subject("judged", "prod")
    found = rig.store.write_now(subjects.update, rig.config, about, rig.now).signals
    assert "the judge: JUDGE_KEY is not set" in found[0].note
    assert len(rig.results) == 1
    rig.configure(judge=judge)
    await rig.restart()
    assert rig.results[1].verdict.judge
