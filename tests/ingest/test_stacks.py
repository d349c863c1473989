"""Real frameworks and gateways give their provider's ledger, but for what they do not export."""

import json
from collections import Counter
from copy import deepcopy
from functools import cache
from random import Random
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from monitor.core.call import NOTHING_RETRIEVED
from monitor.core.model_names import known_name
from monitor.core.rollup import without_snapshot
from monitor.reports.status import status_of
from tests.ingest.pipeline import SETTLE_S, Pipeline
from tests.ingest.stacks import (
    FOLDER,
    STACKS,
    pipeline_after,
    records_of,
    scenarios_of,
    send,
    send_file,
    truth_of,
)

ANSWER = "Returns are accepted within 30 days."
# The lines of the ledger that a producer leaves out, as docs/connecting.md lists them.
NO_SPAN = {
    "resp-ol": [4],  # an incomplete Response
    "litellm-sdk": [2],  # an attempt that the fallback wrote over
    "claude-code": [5, 6],  # attempts that share the span of the last
    "claude-code-logs": [5, 6],
    "dspy": [6, 8],  # the same
    "mastra": [6, 8, 10, 12],
}
NO_CACHE = {"semantic-kernel": [0, 1, 2, 3, 4, 5, 7], "smolagents": [1]}  # whose counts lack it
CACHE_SAVING_USD = 1024 * (0.15 - 0.075) / 1e6
NO_COUNTS = {"llamaindex-oi": [0, 1, 3, 4]}  # embeddings, and a stream
ONLY_TOTALS = "claude-agent-oi"
# Flex is half of the standard price, and priority is 1.8 times it for this model.
PRICE_FACTORS = {"tier-oi": [0.5, 1.8]}

NO_TEXT = {"adk", "claude-code-logs"}
GAPS = {
    ("agent-framework", "agent"): "context_lost",
    ("agent-framework", "toolfail"): "context_lost",
    ("resp-oi", "previous_id"): "context_lost",
    ("resp-ol", "file_search"): "context_lost",
    ("resp-official", "incomplete"): "answer_missing",
}
NO_ANSWER = {"blocked", "refusal", "incomplete"}
QUESTIONS = {
    "agent": "Where is my order? USE:",
    "handoff": "Where is my order? USE:",
    "turn2": "And can I return it?",
    "previous_id": "Say that again?",
    "pause": "Refund me USE:",
    "resume": "Refund me USE:",
    **dict.fromkeys(
        ("plain", "stream", "rag", "rag_stream", "empty"), "What is the return window?"
    ),
}
# What a framework adds before the question, and around the answer.
PREAMBLES = {
    **dict.fromkeys(("crewai", "crewai-events"), "\nCurrent Task: "),
    "dspy": "<question>\n",
    "smolagents": "New task:\n",
}
TAGGED = f"<answer>\n{ANSWER}\n</answer>"
SOURCES = {
    "agent": "TOOLRESULT",
    "handoff": "TOOLRESULT",
    "turn2": "TOOLRESULT",
    "resume": "TOOLRESULT",
    "rag": "DOC1",
    "rag_stream": "DOC1",
    "file_search": "FILEDOC",
    "empty": NOTHING_RETRIEVED,
}


class Result(NamedTuple):
    calls: list
    totals: dict
    advice: list

    def by(self, metric, *labels):
        found = Counter()
        for (name, pairs, _), value in self.totals.items():
            if name.endswith(f"traffic.{metric}"):
                key = tuple(dict(pairs).get(label, "") for label in labels)
                found[key[0] if len(key) == 1 else key] += value
        return +found

    def total(self, metric):
        return self.by(metric).total()


def result(pipeline):
    pipeline.wait()
    pipeline.wait(7 * SETTLE_S)  # an agent's totals wait for its calls, and a failure for a retry
    advice = pipeline.store.read_now(status_of, pipeline._config, pipeline.now).advice
    totals = {k: round(v, 9) for k, v in pipeline.totals().items() if v and "dropped" not in k[0]}
    assert pipeline.total("dropped_spans", reason="uncountable") == 0
    return Result(pipeline.calls(), totals, advice)


@cache
def read(stack):
    with pipeline_after(stack) as pipeline:
        send(pipeline, records_of(stack))
        return result(pipeline)


def chats_of(stack):
    calls = [call for call in read(stack).calls if not call.operation]
    return [(scenarios_of(stack).get(call.trace_id), call) for call in calls]


@pytest.mark.parametrize("stack", [stack for stack in STACKS if stack != ONLY_TOTALS])
def test_totals_equal_the_providers_ledger(stack):
    ledger, found = truth_of(stack)["ledger"], read(stack)
    lines = {n: line for n, line in enumerate(ledger) if n not in NO_SPAN.get(stack, ())}
    lines = {n: line for n, line in lines.items() if not line.get("retried_by_sdk")}
    uncounted = len(NO_CACHE.get(stack, ()))
    counted = [line for n, line in lines.items() if n not in NO_COUNTS.get(stack, ())]
    factors = PRICE_FACTORS.get(stack, [1] * len(counted))

    def added(name):
        return sum(line.get(name, 0) for line in counted)

    assert found.total("calls") == len(lines)
    assert found.by("calls", "outcome")["error"] == sum(x["status"] != 200 for x in lines.values())
    assert found.total("unpriced_calls") == len(lines) - len(counted)
    tokens = found.by("tokens", "type")
    assert tokens["uncached"] + tokens["cache_read"] + tokens["cache_write"] == added("input")
    assert tokens["cache_read"] == added("cached") - 1024 * uncounted
    assert tokens["cache_write"] == added("written")
    assert tokens["output"] == added("output")
    cost = sum(line.get("cost", 0) * f for line, f in zip(counted, factors, strict=True))
    assert found.total("cost_usd") == pytest.approx(cost + CACHE_SAVING_USD * uncounted)
    embeddings = sum(line.get("kind") == "embedding" for line in lines.values())
    assert found.by("calls", "operation")["embeddings"] == embeddings
    if stack != "lc-ol-openai":  # whose LangChain instrumentor leaves reasoning out
        assert sum(call.usage.reasoning for call in found.calls if call.usage) == added("reasoning")


@pytest.mark.parametrize("stack", STACKS)
def test_a_call_is_its_applications_and_a_model_has_one_name(stack):
    asked_for = {without_snapshot(known_name(line["model"])) for line in truth_of(stack)["ledger"]}
    if stack == "litellm-sdk":
        asked_for.remove("gpt-4.1")  # in the attempt that has no span
    assert sorted(map(without_snapshot, read(stack).by("calls", "model"))) == sorted(asked_for)
    assert set(read(stack).by("calls", "service")) <= {stack, f"{stack}.app"}


@pytest.mark.parametrize("stack", [stack for stack in STACKS if stack != ONLY_TOTALS])
def test_text_is_whole_or_says_why_not(stack):
    for scenario, call in chats_of(stack):
        content = call.content
        if call.error or (stack == "litellm-sdk-shared" and content.gap == "no_content"):
            continue
        gap = "no_content" if stack in NO_TEXT else GAPS.get((stack, scenario), "")
        # Only the turn after a tool rests on what the provider kept.
        assert content.gap == ("" if stack == "agent-framework" and content.tool_calls else gap)
        if content.gap:
            continue
        question = PREAMBLES.get(stack, "") + QUESTIONS.get(scenario, "")
        assert content.question.startswith(question), scenario
        assert "{" not in content.question.partition("Output format")[0], scenario
        if content.tool_calls:
            [asked] = content.tool_calls
            assert json.loads(asked.arguments) in ({"order": "LH-1"}, {}), scenario
        elif scenario not in NO_ANSWER:
            # ADK writes Gemini's thoughts, where they are asked for, as if they were the answer.
            thoughts = "Let me think." if stack == "adk-latest" else ""
            is_tagged = stack == "dspy" and scenario not in ("agent", "toolfail")
            assert content.answer == (TAGGED if is_tagged else thoughts + ANSWER), scenario
            assert SOURCES.get(scenario, "") in "".join(content.context), scenario


@pytest.mark.parametrize("stack", STACKS)
def test_a_blocked_answer_is_a_refusal_and_not_an_empty_one(stack):
    for scenario, call in chats_of(stack):
        # The official instrumentor writes a refusal as text, which is left to the judge.
        is_refusal = scenario in ("blocked", "refusal") and stack != "resp-official"
        assert call.refused == is_refusal, scenario
    assert set(read(stack).by("odd_answers", "kind")) <= {"truncated"}


@pytest.mark.parametrize("stack", STACKS)
def test_order_splitting_and_resending_change_nothing(stack):
    rng = Random(stack)
    records = [*records_of(stack), *rng.choices(records_of(stack), k=15)]
    rng.shuffle(records)
    with pipeline_after(stack) as pipeline:
        for number in range(3):
            send(pipeline, records[number::3])
            pipeline.wait(0.3 * SETTLE_S)
        for _ in range(3):  # so that each batch comes due by itself
            pipeline.wait(0.3 * SETTLE_S)
        send(pipeline, records_of(stack))
        found = result(pipeline)
    assert found.calls == read(stack).calls
    assert comparable(found.totals) == comparable(read(stack).totals)


@pytest.mark.parametrize("limit", [60, 256])
@pytest.mark.parametrize("stack", ["agents-oi", "resp-oi", "resp-ol", "adk-legacy", "langfuse"])
def test_text_cut_to_a_limit_on_length_is_never_called_whole(stack, limit):
    records = deepcopy(records_of(stack))
    for _, (_, message) in records:
        for attribute in message.attributes:
            if (text := attribute.value.string_value) and "usage" not in attribute.key:
                attribute.value.string_value = text[:limit]
    with pipeline_after(stack) as pipeline:
        send(pipeline, records)
        found = result(pipeline)
    assert found.by("tokens", "type") == read(stack).by("tokens", "type")
    for cut, whole in zip(found.calls, read(stack).calls, strict=True):
        assert cut.content.gap or replace(cut.content, tool_calls=()) == replace(
            whole.content, tool_calls=()
        )


def comparable(totals):
    """An alias takes its snapshot's name once that is known, and a task its first call's labels."""
    found = Counter()
    for (name, pairs, bound), value in totals.items():
        labels = () if name.endswith(".tasks") else pairs
        found[
            name, *((k, without_snapshot(v) if k == "model" else v) for k, v in labels), bound
        ] += value
    return {key: round(value, 7) for key, value in found.items()}


@pytest.mark.parametrize(
    ("stacks", "succeeded", "failed"),
    [
        (["lc-oi-openai", "lc-ol-openai"], {"lookup": 6}, {"broken": 1}),
        (["langgraph-oi", "langgraph-ol"], {"refund": 1}, {"broken": 1}),
        (["agents-oi", "agents-ol"], {"lookup": 5}, {"broken": 1}),
        (["adk", "adk-latest", "adk-legacy", "adk-oi", "langfuse"], {"lookup": 1}, {"broken": 1}),
        (["claude-code", ONLY_TOTALS], {"mcp__shop__lookup": 1}, {"mcp__shop__broken": 1}),
        (["strands"], {"lookup": 1}, {}),
        (["agent-framework", "agno", "autogen", "haystack"], {"lookup": 1}, {"broken": 1}),
        (["crewai", "crewai-events", "mastra"], {"lookup": 1}, {"broken": 1}),
        (["dspy"], {"lookup": 1, "submit": 2}, {"broken": 1}),
        (["smolagents"], {"lookup": 1, "final_answer": 5}, {"broken": 1}),
        (["semantic-kernel", "semantic-kernel-openai"], {"Shop-lookup": 1}, {"Shop-broken": 1}),
    ],
)
def test_each_run_of_a_tool_counts_once_with_its_outcome(stacks, succeeded, failed):
    expected = {(name, "ok"): count for name, count in succeeded.items()}
    expected |= {(name, "error"): count for name, count in failed.items()}
    for stack in stacks:
        assert read(stack).by("tool_calls", "tool", "outcome") == expected, stack


@pytest.mark.parametrize(
    ("stacks", "failed"),
    [
        (
            ["lc-oi-openai", "lc-ol-openai"],
            2,
        ),  # the tool's error ends the run, and so does the loop
        (["langgraph-oi", "langgraph-ol", "strands", "litellm-sdk", "litellm-gw-prop"], 0),
        (["agents-oi", "agents-ol"], 1),  # the loop
        (["adk", "adk-legacy", "adk-oi", "langfuse", "bedrock-botocore", "claude-code"], 1),
    ],
)
def test_a_pause_a_fallback_or_a_handled_error_fails_no_task(stacks, failed):
    for stack in stacks:
        outcomes = read(stack).by("task_outcomes", "outcome")
        assert outcomes["ok"] > 0, stack
        assert outcomes.total() - outcomes["ok"] == failed, stack


@pytest.mark.parametrize(
    ("stacks", "succeeded", "agents"),
    [
        (["agent-framework", "agno", "autogen", "crewai", "crewai-events", "mastra"], 5, {"shop"}),
        (["semantic-kernel", "semantic-kernel-openai"], 5, {"shop"}),
        (["smolagents"], 5, {"ToolCallingAgent"}),
        (["dspy"], 5, set()),
        (["haystack", "haystack-oi"], 6, set()),
        (["litellm-router"], 4, set()),
    ],
)
def test_only_the_request_that_never_got_an_answer_fails(stacks, succeeded, agents):
    for stack in stacks:
        found = read(stack)
        assert found.by("task_outcomes", "outcome") == {"ok": succeeded, "error": 1}, stack
        assert set(found.by("errors", "error")) == {"overloaded"}, stack
        assert set(found.by("calls", "agent")) - {""} == agents, stack


@pytest.mark.parametrize(
    ("stack", "scenario", "session_id"),
    [
        ("lc-oi-openai", "agent", "a"),
        ("lc-ol-openai", "agent", "a"),
        ("adk", "plain", "s-plain"),
        ("adk-legacy", "plain", "s-plain"),
        ("langfuse", "plain", "s-42"),
        ("resp-official", "plain", "s-42"),  # which only the application's own span has
    ],
)
def test_a_call_has_its_session(stack, scenario, session_id):
    assert {call.session_id for name, call in chats_of(stack) if name == scenario} == {session_id}


@pytest.mark.parametrize(
    ("stack", "cure"),
    [
        ("adk", "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY"),
        ("claude-code-logs", "OTEL_LOG_RAW_API_BODIES=1"),
        ("llamaindex-oi", "openinference-instrumentation-openai"),
        ("litellm-sdk-shared", "USE_OTEL_LITELLM_REQUEST_SPAN=true"),
        ("resp-oi", "previous_response_id"),
        ("resp-ol", "OpenLLMetry leaves out"),
        (ONLY_TOTALS, "Claude Code's own traces"),
        ("agent-framework", '"store": False'),
        ("semantic-kernel", "openinference-instrumentation-openai"),
    ],
)
def test_status_says_what_to_do_for_that_producer(stack, cure):
    assert any(cure in line for line in read(stack).advice), read(stack).advice
    assert not any("`prices`" in line for line in read(stack).advice)


@pytest.mark.parametrize(
    "stack",
    sorted(
        {*STACKS}
        - {*NO_TEXT, *NO_COUNTS, *(s for s, _ in GAPS), ONLY_TOTALS, "litellm-sdk-shared"}
        - {"semantic-kernel"}
    ),
)
def test_status_has_no_advice_where_nothing_is_missing(stack):
    assert read(stack).advice == []


REPORTS = FOLDER.parent / "reports"
LABELS = {"bedrock_system_profile_arn": "claude-sonnet-4-5-20250929"}


@pytest.mark.parametrize(
    "report",
    [
        *("adk_thinking", "audio_tokens", "bedrock_system_profile_arn", "claude_code_flat_tokens"),
        *("envoy_and_client", "langfuse_attributes", "litellm_span_twice"),
        *("spring_failed_call_model", "strands_priced"),
    ],
)
def test_spans_modelled_on_a_public_bug_report(report):
    expected = json.loads((REPORTS / report / "expected.json").read_text())["expected"]
    with Pipeline() as pipeline:
        for _ in range(2):
            send_file(pipeline, REPORTS / report / "traces.json")
        found = result(pipeline)
    [model], [service] = found.by("calls", "model"), found.by("calls", "service")
    got = {
        "calls": found.total("calls"),
        "error": found.by("calls", "outcome")["error"],
        "usd": pytest.approx(found.total("cost_usd")),
        "unpriced": found.total("unpriced_calls"),
        "models": [model],
        "label": "names it" if model == LABELS.get(report) else model,
        "services": ["gateway" if service.endswith("-gateway") else "app"],
    } | found.by("tokens", "type")
    assert {key: got.get(key) for key in expected} == expected


@pytest.mark.parametrize("stack", ["agents-oi", "agents-ol"])
def test_a_loop_fails_its_task_when_the_agents_sdk_has_the_root_span(stack):
    """The SDK's span of the whole run never fails. Only its last agent's does."""
    records = deepcopy(records_of(stack))
    own = {record.message.span_id for _, record in records if record.scope == "app"}
    for _, (_, message) in records:
        if message.parent_span_id in own:
            message.parent_span_id = b""
    with pipeline_after(stack) as pipeline:
        send(pipeline, [item for item in records if item[1].scope != "app"])
        assert result(pipeline).by("task_outcomes", "outcome") == {"ok": 3, "error": 1}
