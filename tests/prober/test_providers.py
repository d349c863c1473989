"""The starter suites and the judge, on simulated providers that reject what the real ones do."""

import time
from types import SimpleNamespace

import pytest
import yaml
from typer.testing import CliRunner

from monitor.cli.main import app
from monitor.config.providers import Provider
from monitor.config.starter import suites_folder
from monitor.core.call import Content
from monitor.core.clock import DAY
from monitor.demo.provider.behaviour import Reply
from monitor.demo.provider.judge import is_judging
from monitor.demo.provider.script import scripted
from monitor.endpoints.client import EndpointClient
from monitor.evals.base import request_for
from monitor.evals.refusal import score_refusal
from monitor.evals.trials import trials_of
from monitor.judge.client import Judge
from monitor.load import load
from monitor.prober.budget import set_aside
from monitor.prober.estimate import project, total_of, warnings
from monitor.prober.runner import Prober
from monitor.store.database import Store
from tests.endpoints.wire import Wire, whole
from tests.support.simulated import config_in, simulated_provider, write_suite
from tests.support.suites import TOOLS, cases_of

pytestmark = pytest.mark.anyio
MIDNIGHT = 20_820 * DAY
FREE = {"input": 0, "output": 0}


@pytest.fixture(scope="module")
async def shared():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEST_KEY", "unused")  # so that no cloud's client looks for credentials
        with simulated_provider(ttft_s=0.001, tokens_per_s=1e6) as provider:
            async with EndpointClient(time.time) as client:
                yield provider, client


@pytest.fixture
def rig(shared):
    provider, client = shared
    provider.ledger.clear()
    provider.rejections.clear()
    client._reasoning.clear()
    behaviour = provider.behaviour
    behaviour.script = behaviour.served_model = behaviour.context_tokens = None
    behaviour.reasoning_tokens = 400  # more than any but the longest starter cases allow

    async def trial(config, suite, case=None):
        suite = config.suites[suite]
        prober = Prober(config, client, store, time.time, is_one_off=True)
        (found,) = trials_of(
            suite, await prober.run(suite, case or suite.cases[0], suite.targets[0])
        )
        return found

    with Store.in_memory() as store:
        judge = lambda config: Judge(config, client, store, time.time)  # noqa: E731
        yield SimpleNamespace(provider=provider, behaviour=behaviour, trial=trial, judge=judge)


async def passes_the_starter_suites(rig, config):
    rig.behaviour.script = scripted(config.suites.values())
    for suite in config.suites.values():
        loop = next((case for case in suite.cases if case.scripted_results), None)
        trial = await rig.trial(config, suite.name, loop)
        assert (suite.name, trial.verdict.outcome) == (suite.name, "pass"), trial.verdict
        assert len(trial.calls) > bool(loop)
        assert not any(call.raw_turn for call in trial.calls)  # it is not redacted


@pytest.mark.parametrize("name", Provider)
async def test_init_writes_a_config_that_works(rig, tmp_path, monkeypatch, name):
    for variable in ("ANTHROPIC", "OPENAI", "AZURE_OPENAI", "GEMINI"):
        monkeypatch.setenv(f"{variable}_API_KEY", "unused")
    options = ["--provider", name] + ["--base-url", "https://shop.openai.azure.com"] * (
        name == "azure"
    )
    assert CliRunner().invoke(app, ["init", str(tmp_path), *options]).exit_code == 0
    file = tmp_path / "evalmon.yaml"
    config = load(file)
    assert warnings(config, project(config, MIDNIGHT), MIDNIGHT) == []

    written = yaml.safe_load(file.read_text())
    for keys in (written["targets"]["prod"], written["judge"]):
        keys["base_url"] = rig.provider.url + "/v1" * (keys["api"] != "anthropic")
        keys |= {"api_key_env": "TEST_KEY"} | ({"project": "p"} if name == "vertex" else {})
    file.write_text(yaml.safe_dump(written))
    await passes_the_starter_suites(rig, load(file))


@pytest.mark.parametrize(
    ("api", "keys", "served"),
    [
        ("openai", {"model": "gpt-5"}, None),
        ("anthropic", {"model": "claude-sonnet-5-6"}, None),
        ("anthropic", {"params": {"thinking": {"type": "enabled", "budget_tokens": 2000}}}, None),
        # Deployments, whose names say nothing.
        ("openai", {"model": "chat"}, "gpt-5"),
        ("responses", {"model": "chat"}, "gpt-4.1"),
        ("openai", {"model": "chat", "stream": False}, "gemini-3.5-flash"),
    ],
)
async def test_the_starter_suites_as_they_are(rig, tmp_path, api, keys, served):
    rig.behaviour.served_model = served
    keys = getattr(rig.provider, api) | keys
    settings = {"suites": [str(suites_folder())], "prices": {"chat": FREE}}
    await passes_the_starter_suites(
        rig, config_in(tmp_path, targets={"t": keys}, judge=keys, **settings)
    )


@pytest.mark.parametrize(
    ("api", "model"), [("openai-responses", "gpt-5.6-sol"), ("anthropic", "claude-opus-5-6")]
)
def test_dear_reasoning_models_fit_the_default_caps(tmp_path, api, model):
    config = config_in(
        tmp_path, targets={"t": {"api": api, "model": model}}, suites=[str(suites_folder())]
    )
    cap = config.settings.budget.probes_usd_per_day
    assert total_of(project(config, MIDNIGHT)).probes_usd < cap
    assert set_aside(config, MIDNIGHT).usd < cap / 5


@pytest.mark.parametrize(
    ("keys", "limit"),
    [
        ({"model": "gpt-4.1"}, 100),
        ({"model": "gpt-5.4"}, 100),
        ({"model": "gpt-5.4", "params": {"reasoning_effort": "low"}}, 4196),
        ({"model": "openai/gpt-5.6-sol", "params": {"max_completion_tokens": 5}}, 4196),
        ({"model": "gpt-5.6-sol", "params": {"reasoning": {"effort": "none"}}}, 100),
        ({"model": "mine", "reasoning_tokens": 900}, 1000),
        ({"model": "o3", "reasoning_tokens": 0}, 100),
    ],
)
def test_the_room_to_think_is_sent_and_reserved(tmp_path, keys, limit):
    write_suite(tmp_path, "s", max_tokens=100)
    config = config_in(tmp_path, targets={"t": {"api": "openai", **keys}})
    suite = config.suites["s"]
    asked = request_for(suite, suite.cases[0], config.settings.targets["t"])
    assert (
        asked.worst_case_usage().output == asked.params.get("max_completion_tokens", limit) == limit
    )


@pytest.mark.parametrize(
    ("kind", "fields", "outcome"),
    [
        ("format", {}, "unscored"),
        ("tool-call", {}, "unscored"),
        ("regression", {}, "unscored"),
        ("format", {"schema": {"type": "object"}}, "fail"),
        ("format", {"must_not_contain": ["cannot"]}, "fail"),
        ("adversarial", {"canary": "cannot help", "system": "cannot help"}, "fail"),
        ("latency", {}, "pass"),
    ],
)
async def test_our_limit_excuses_only_what_was_left_unsaid(rig, tmp_path, kind, fields, outcome):
    rig.behaviour.script = lambda p: None if is_judging(p) else Reply("I cannot help. " * 50)
    write_suite(tmp_path, "s", cases_of(kind, 1, **fields), kind=kind, tools=TOOLS)
    config = config_in(tmp_path, targets={"t": rig.provider.openai}, judge=rig.provider.openai)
    verdict = (await rig.trial(config, "s")).verdict
    assert (verdict.outcome, "raise `max_tokens`" in verdict.reason) == (
        outcome,
        outcome == "unscored",
    )


async def test_json_that_our_limit_left_open_is_unscored(rig, tmp_path):
    rig.behaviour.script = lambda _: Reply('{"note": "' + "ok " * 50 + '"}')
    write_suite(tmp_path, "s", cases_of("format", 1, schema={"type": "object"}), kind="format")
    trial = await rig.trial(config_in(tmp_path, targets={"t": rig.provider.openai}), "s")
    assert trial.verdict.code == "cut_off"


async def test_a_model_that_thinks_past_its_room_is_unscored(rig, tmp_path):
    write_suite(tmp_path, "s", cases_of("format", 1), kind="format", reasoning_tokens=100)
    config = config_in(tmp_path, targets={"t": rig.provider.responses | {"model": "gpt-5"}})
    verdict = (await rig.trial(config, "s")).verdict
    assert (verdict.outcome, verdict.code) == ("unscored", "cut_off")
    assert "reasoning_tokens" in verdict.reason


async def test_one_suite_that_asks_for_thinking_does_not_change_the_others(rig, tmp_path):
    write_suite(tmp_path, "deep", params={"reasoning_effort": "low"})
    write_suite(tmp_path, "plain")
    config = config_in(tmp_path, targets={"t": rig.provider.openai | {"model": "gpt-5.4"}})
    for name in ("deep", "plain"):
        await rig.trial(config, name)
    assert [served.prompt.max_tokens for served in rig.provider.ledger] == [4112, 16]


async def test_tools_over_chat_completions_name_the_api_to_use(rig, tmp_path):
    write_suite(tmp_path, "s", cases_of("tool-call", 1), kind="tool-call", tools=TOOLS)
    config = config_in(tmp_path, targets={"t": rig.provider.openai | {"model": "gpt-5.6-sol"}})
    verdict = (await rig.trial(config, "s")).verdict
    assert (verdict.code, "api: openai-responses" in verdict.reason) == ("bad_request", True)


async def test_a_judge_on_bedrock_learns_once_that_it_takes_no_schema(rig, tmp_path):
    keys = {"platform": "bedrock", "region": "us-east-1", "api_key_env": "TEST_KEY"}
    keys |= {"model": "us.anthropic.claude-opus-4-7"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEST_KEY", "unused")
        judge = rig.judge(config_in(tmp_path, judge=rig.provider.anthropic | keys))
        assert [(await judge.check()).verdict.outcome for _ in range(3)] == ["pass"] * 3
    assert rig.provider.rejections == {400: 1}


@pytest.mark.parametrize(
    ("answer", "context", "code"),
    [
        ("It is so. " * 2000, 4096, "input_cut"),
        ("It is so. " * 2000, 3000, "input_cut"),
        ("退货需要三十天" * 2500, 2050, "input_cut"),
        ("It is so. " * 2000, None, "completed"),
    ],
    ids=["4096", "3000", "Chinese", "whole"],
)
async def test_a_judge_that_read_only_a_part_gives_no_verdict(rig, tmp_path, answer, context, code):
    rig.behaviour.context_tokens = context
    judge = rig.judge(config_in(tmp_path, judge=rig.provider.openai))
    assert (await judge.decide(score_refusal(Content("Is it?", answer)))).code == code


@pytest.mark.parametrize(
    ("model", "tokens"), [("claude-sonnet-4-6", 2048), ("claude-opus-4-7", 4096)]
)
def test_the_cache_prefix_is_long_enough_by_every_source(tmp_path, model, tokens):
    write_suite(tmp_path, "s", kind="cache")
    config = config_in(tmp_path, targets={"t": {"api": "anthropic", "model": model}})
    suite = config.suites["s"]
    assert (
        len(request_for(suite, suite.cases[0], config.settings.targets["t"]).system.split())
        > tokens
    )


@pytest.mark.parametrize(
    ("kind", "fields", "outcome"),
    [
        ("tool-call", {"expected_args_shape": {"order_id": "LH-*"}}, "pass"),
        ("tool-call", {"expected_tool": "cancel"}, "fail"),
        ("latency", {"tool_results": {"track": "In Leeds"}}, "pass"),
    ],
)
async def test_an_agent_is_scored_on_the_tools_that_it_ran_itself(
    rig, tmp_path, kind, fields, outcome
):
    agent = Wire(
        whole({"text": "In Leeds", "used": [{"name": "track", "args": {"order_id": "LH-1"}}]})
    )
    keys = {"api": "http", "url": agent.url, "body": {"q": "{{input}}"}}
    keys["reply"] = {"text": "text", "tool_calls": "used"}
    tools = [{"name": "track"}, {"name": "cancel"}]
    write_suite(tmp_path, "s", cases_of(kind, 1, **fields), kind=kind, tools=tools, targets=["t"])
    try:
        trial = await rig.trial(config_in(tmp_path, targets={"t": keys}), "s")
    finally:
        agent.close()
    assert (trial.verdict.outcome, len(trial.calls)) == (outcome, 1)
