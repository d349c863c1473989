"""A fingerprint suite, from its probes to its signal's page."""

import json
import time
from collections import Counter
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from monitor.config.starter import suites_folder
from monitor.core.clock import HOUR
from monitor.core.signal import Signal, State, Subject
from monitor.demo.serving import serve
from monitor.detection import subjects
from monitor.detection.specs import pattern_for
from monitor.endpoints.client import EndpointClient
from monitor.endpoints.logprobs import of_first_token
from monitor.explain.explain import explain
from monitor.explain.explanation import Origin
from monitor.explain.fingerprint import weighed
from monitor.explain.origin import Side
from monitor.explain.render import markdown
from monitor.gate.jobs import jobs_to_compare
from monitor.gate.report import report_of
from monitor.gate.run import run_once
from monitor.prober.estimate import project
from monitor.prober.record import record
from monitor.prober.rounds import cases_of_round
from monitor.prober.runner import Prober
from monitor.signals.spec import AlertName
from monitor.stats.fingerprint import MIN_ROUNDS
from monitor.store import signals
from monitor.store.database import Store
from tests.support.llama import MODEL, LlamaServer
from tests.support.programs import cached, program, run
from tests.support.simulated import config_in, write_suite
from tests.support.site import NOW, ONSET, add_incident, site_in

pytestmark = pytest.mark.anyio

CASES = [{"id": "animal", "input": "Name a random animal. One word."}]
ABOUT = Subject("s", "t")


@pytest.fixture(scope="module")
async def client():
    """One for all tests, since its process is slow to start. A Watch sets its time."""
    async with EndpointClient(lambda: client.now) as client:
        client.now = time.time()
        yield client


@pytest.fixture(scope="module")
def stub():
    """Chat Completions, with `reply(body)` deciding: a word, or a status and a message."""
    stub = SimpleNamespace(bodies=[])

    async def complete(request):
        stub.bodies.append(body := await request.json())
        if not isinstance(said := stub.reply(body), str):
            return JSONResponse({"error": {"message": said[1]}}, said[0])
        top = [{"token": said[:12], "logprob": -0.1}]
        choice = {"message": {"content": said}, "finish_reason": "length"}
        choice["logprobs"] = {"content": [{"top_logprobs": top}]} if body.get("logprobs") else None
        usage = {"prompt_tokens": 20, "completion_tokens": stub.output_tokens}
        return JSONResponse({"choices": [choice], "usage": usage})

    with serve(Starlette(routes=[Route("/chat/completions", complete, methods=["POST"])])) as url:
        stub.target = {"api": "openai", "base_url": url, "model": "gpt-4.1"}
        yield stub


@pytest.fixture
def endpoint(stub):
    stub.bodies.clear()
    stub.reply, stub.output_tokens = lambda body: "Otter", 1
    return stub


class Watch:
    """The prober and the analysis, an hour at a time."""

    def __init__(self, config, client, store):
        self.config, self.client, self.store, self.now = config, client, store, time.time()

    async def hour(self, most=None):
        config, suite, self.now = self.config, self.config.suites["s"], self.now + HOUR
        self.client.now = self.now
        monitor = self.store.read_now(subjects.kind_monitor, suite, "t", self.now)
        prober, self.results = Prober(config, self.client, self.store, time.time), []
        for case in cases_of_round(suite, suite.schedule, 0, monitor)[:most]:
            self.results += await prober.run(suite, case, "t")
        self.store.write_now(record, config, self.results, self.now)
        # A quarter of an hour on, by when even a round that was cut short has ended.
        return self.store.write_now(subjects.update, config, ABOUT, self.now + 900).signals[0]

    async def learn(self):
        for _ in range(MIN_ROUNDS):
            assert (await self.hour(most=2)).state == State.NO_DATA
        assert (await self.hour(most=2)).state == State.OK


@contextmanager
def watching(client, folder, target, suite=None, **settings):
    write_suite(folder, "s", CASES, **{"kind": "fingerprint", "max_tokens": 1, **(suite or {})})
    config = config_in(folder, targets={"t": target}, **settings)
    with Store.open(config.settings.store_url, as_daemon=True) as store:
        yield Watch(config, client, store)


async def test_other_weights_behind_the_same_address_are_a_breach(client, tmp_path):
    for weights in ("Q8_0", "Q4_0"):
        run(program("llama-quantize"), cached("smol.gguf"), tmp_path / weights, weights, 1)
    (served := tmp_path / "served.gguf").symlink_to(tmp_path / "Q8_0")
    with LlamaServer(tmp_path, served) as server:
        target = {"api": "openai", "base_url": f"{server.url}/v1", "model": MODEL}
        with watching(client, tmp_path, target, {"per_round": 12}) as watch:
            await watch.learn()
            server.restart()
            assert (await watch.hour()).state == State.OK
            (tmp_path / "Q4_0").replace(tmp_path / "Q8_0")
            server.restart()
            signal = await watch.hour()
            assert (signal.state, signal.urgent, signal.onset) == (State.BREACHED, False, watch.now)
            assert signal.name in pattern_for(AlertName.MODEL_CHANGED).split("|")
            assert {result.call.model for result in watch.results} == {MODEL}

            query = {"signal": signal.key}
            found = watch.store.read_now(explain, watch.config, query, watch.now + 900)
            assert (found.origin.side, found.can_accept) == (Side.PROVIDER, True)
            assert abs(found.moves[0].after - found.moves[0].before) > 0.01
            assert f"{found.moves[0].after:.1%}" in markdown(found)

            assert not watch.store.write_now(subjects.accept, watch.config, [signal.key], watch.now)
            assert (await watch.hour(most=1)).note.startswith("learning its answers, 1 of")

        # llama-server's Responses route refuses log probabilities.
        with watching(client, tmp_path, target | {"api": "openai-responses"}) as watch:
            await watch.hour(most=1)
            assert [(r.verdict.outcome, r.call.error) for r in watch.results] == [("pass", None)]


@pytest.mark.parametrize("status", [400, 403, 500])
async def test_a_rejection_of_log_probabilities_is_no_error(endpoint, client, tmp_path, status):
    endpoint.reply = lambda body: (status, "no") if "logprobs" in body else "Otter"
    write_suite(tmp_path, "s", CASES, kind="fingerprint")
    config = config_in(tmp_path, targets={"t": endpoint.target})
    with Store.in_memory() as store:
        prober, suite = Prober(config, client, store, time.time), config.suites["s"]
        results = [r for _ in range(10) for r in await prober.run(suite, suite.cases[0], "t")]
    assert [(r.call.error, r.verdict.detail["answer"]) for r in results] == [(None, "Otter")] * 10
    assert Counter("logprobs" in body for body in endpoint.bodies) == {True: 2, False: 10}
    assert not any("temperature" in body for body in endpoint.bodies)


async def test_errors_still_count_and_what_is_kept_is_redacted(client, endpoint, tmp_path):
    with watching(client, tmp_path, endpoint.target, {"per_round": 3, "max_tokens": 20}) as watch:
        replies = iter(["ann@shop.com is it", (500, "down"), "Otter"])
        endpoint.reply = lambda body: next(replies)
        await watch.hour()
    first, *_ = watch.results
    assert [result.verdict.outcome for result in watch.results] == ["pass", "error", "pass"]
    assert len(first.verdict.detail["logprobs"]) == 1
    assert "ann@" not in repr(watch.results)


async def test_samples_alone_breach_and_the_page_shows_which_answers_moved(
    client, endpoint, tmp_path
):
    def saying(word):
        return lambda body: (400, "no logprobs") if "logprobs" in body else word

    endpoint.reply = saying("Otter")
    with watching(client, tmp_path, endpoint.target, {"per_round": 12}) as watch:
        await watch.learn()
        endpoint.reply = saying("<b>Fox")
        signal = await watch.hour()
        assert signal.note == "the answers to animal moved most; from sampled answers alone"
    with site_in(tmp_path, targets={"t": endpoint.target}) as site:
        site.now = watch.now + 900
        page = site.client.get("/signal", params={"signal": signal.key}).text
    assert "&lt;b&gt;Fox" in page.partition('id="moves"')[2]


async def test_a_request_that_we_changed_is_learnt_again(client, endpoint, tmp_path):
    with watching(client, tmp_path, endpoint.target, {"per_round": 12}) as watch:
        await watch.learn()
        warmer = endpoint.target | {"params": {"temperature": 2}}
        watch.config, endpoint.reply = config_in(tmp_path, targets={"t": warmer}), lambda _: "Fox"
        assert (await watch.hour()).note.startswith("learning")


async def test_a_model_that_thinks_first_gets_the_probes_that_the_sum_buys(
    client, endpoint, tmp_path
):
    endpoint.output_tokens = 250
    with watching(client, tmp_path, endpoint.target | {"model": "gpt-5"}) as watch:
        assert "so a round has only 4" in (await watch.hour()).note
        await watch.hour()
        assert 0.2 < 24 * sum(result.call.cost_usd for result in watch.results) <= 0.25
        assert project(watch.config, watch.now)[0].usd_per_day == pytest.approx(0.25)


async def test_a_model_that_thinks_only_sometimes_is_the_same_model(client, endpoint, tmp_path):
    def reply(body):
        has_room = body["max_tokens"] > 1
        return thoughts.pop() if thoughts else "Otter" if has_room else "Ot"

    thoughts, endpoint.reply = [], reply
    unknown, suite = endpoint.target | {"model": "new"}, {"params": {"logprobs": None}}
    with watching(client, tmp_path, unknown, suite | {"per_round": 12}) as watch:
        await watch.learn()
        thoughts.append("<think>")
        assert [(await watch.hour()).state for _ in range(3)] == [State.OK] * 3


async def test_an_unknown_model_that_always_thinks_gets_room_to_answer(client, endpoint, tmp_path):
    endpoint.reply = lambda body: "<think>" if body["max_tokens"] == 1 else "Otter"
    with watching(client, tmp_path, endpoint.target | {"model": "odd"}, {"per_round": 4}) as watch:
        assert (await watch.hour()).samples == 4


@pytest.mark.parametrize("said", ["", "<think>"])
async def test_a_model_that_never_begins_an_answer_is_not_green(client, endpoint, tmp_path, said):
    endpoint.reply = lambda body: said
    with watching(client, tmp_path, endpoint.target) as watch:
        assert (await watch.hour(most=2)).state == State.NO_DATA
        assert any(signal.blind for signal in watch.store.read_now(signals.current, watch.now))


@pytest.mark.parametrize(("new", "state"), [("Otter", State.OK), ("Fox", State.BREACHED)])
async def test_two_endpoints_are_compared(endpoint, tmp_path, new, state):
    endpoint.reply = lambda body: new if body["model"] == "other" else "Otter"
    write_suite(tmp_path, "s", CASES, kind="fingerprint", per_round=12, blocking=True)
    targets = {"old": endpoint.target, "new": endpoint.target | {"model": "other"}}
    config = config_in(tmp_path, targets=targets)
    jobs = jobs_to_compare(config, (), None, "old", "new")
    ran = await run_once(config, jobs, 4, time.time, in_pairs=True)
    report = report_of(config, ran, {}, ("old", "new"))
    signal = report.decisions[0].checks[0].signal
    assert (signal.state, report.exit_code) == (state, state == State.BREACHED)
    assert ("'Fox' to animal goes from 0.0% to 100.0%" in signal.note) == (new == "Fox")
    assert len(endpoint.bodies) == 2 * 12 * (1 if new == "Fox" else 8)


def test_the_starter_suite_keeps_to_its_probes_and_its_cost(tmp_path):
    sonnet = {"api": "anthropic", "model": "claude-sonnet-4-6", "system": "Be kind. " * 999}
    file = str(suites_folder() / "fingerprint.yaml")
    (found,) = project(config_in(tmp_path, targets={"t": sonnet}, suites=[file]), time.time())
    assert found.calls_per_day == 30 * 24
    assert found.usd_per_day < 0.1


@pytest.mark.parametrize(
    ("side", "state", "onset", "expected"),
    [
        (Side.CANNOT_TELL, State.BREACHED, ONSET, Side.PROVIDER),
        (Side.US, State.BREACHED, ONSET, Side.CANNOT_TELL),
        (Side.US, State.BREACHED, ONSET - 99 * HOUR, Side.US),
        (Side.CANNOT_TELL, State.OK, None, Side.CANNOT_TELL),
    ],
)
def test_a_fingerprint_is_weighed_in_whose_fault_it_is(side, state, onset, expected):
    direct = Signal(name="fingerprint", about=ABOUT, state=state, onset=onset)
    assert weighed(Origin(side, "Us: so it seems."), direct, ONSET).side == expected


def test_a_fall_in_live_traffic_is_put_down_to_the_changed_model(tmp_path):
    about = Subject("s", "prod")
    changed = Signal(name="fingerprint", about=about, state=State.BREACHED, onset=ONSET)
    with site_in(tmp_path) as site:
        site.store.write_now(add_incident)
        site.store.write_now(signals.save, about.id, [changed], b"")
        found = site.store.read_now(explain, site.config, {"signal": "grounding"}, NOW)
    assert "the fingerprint of prod changed" in found.origin.sentence
    assert ("provider", "prod") in [(cause.kind, cause.value) for cause in found.causes]


@pytest.mark.parametrize(
    "given", ["null", "[]", "[3]", '[{"top_logprobs": [{"token": "a", "logprob": NaN}, 4]}]']
)
def test_odd_log_probabilities_are_left_out(given):
    assert of_first_token(json.loads(given)) == {}


@pytest.mark.parametrize(("word", "state"), [("Otter", State.OK), ("Fox", State.BREACHED)])
async def test_room_to_end_a_word_is_no_difference(endpoint, tmp_path, word, state):
    def reply(body):
        endpoint.output_tokens = 1 if body["model"] == "gpt-4.1" else 2
        return "Ot" if body["model"] == "gpt-4.1" else word

    endpoint.reply = reply
    write_suite(tmp_path, "s", CASES, kind="fingerprint", per_round=3, params={"logprobs": None})
    targets = {"old": endpoint.target, "new": endpoint.target | {"model": "other"}}
    config = config_in(tmp_path, targets=targets)
    jobs = jobs_to_compare(config, (), None, "old", "new")
    ran = await run_once(config, jobs, 4, time.time, in_pairs=True)
    assert report_of(config, ran, {}, ("old", "new")).decisions[0].checks[0].signal.state == state


async def test_no_parameter_is_sent_without_the_one_that_it_needs(client, endpoint, tmp_path):
    own = {"tools": [{"name": "track"}], "params": {"tool_choice": "auto", "seed": 1}}
    suite = {"tools": [], "params": {"logprobs": None}}
    with watching(client, tmp_path, endpoint.target | own, suite) as watch:
        await watch.hour(most=1)
    (body,) = endpoint.bodies
    assert body.keys() & {"tools", "tool_choice", "logprobs", "top_logprobs", "seed"} == {"seed"}
