"""Shapes that LangChain, the OpenAI Agents SDK and OpenLIT were seen to export."""

import json
from itertools import count

import pytest

from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.store import events
from tests.ingest.pipeline import NOW, OFFICIAL, Pipeline, chat, event, span, text

LANGCHAIN = "openinference.instrumentation.langchain"
OPENAI = "openinference.instrumentation.openai"
AGENTS = "openinference.instrumentation.openai_agents"
KIND = "openinference.span.kind"


def llm(response_id=None, tokens=None, stream=False):
    return {
        KIND: "LLM",
        "llm.model_name": "gpt-4o-mini",
        "llm.invocation_parameters": json.dumps({"model": "gpt-4o-mini", "stream": stream}),
        "output.value": response_id and json.dumps({"id": response_id}),
        "llm.token_count.prompt": tokens,
        "llm.token_count.completion": tokens and 10,
    }


@pytest.fixture
def pipeline():
    with Pipeline() as pipeline:
        pipeline.wait(MINUTE)
        yield pipeline


def outcomes(pipeline, name):
    pipeline.wait(5 * MINUTE)
    return {key: count for key, count in pipeline.by(name, "outcome").items() if count}


@pytest.mark.parametrize("first", ["framework", "client", "both"])
@pytest.mark.parametrize(
    ("framework", "client"),
    [
        (llm("c1", 100), llm("c1", 100)),
        (llm(None, 100, stream=True), llm("c1", 100, stream=True)),
        (llm(stream=True), llm("c1", stream=True)),
    ],
)
def test_a_chain_and_its_clients_traces_are_one_task(pipeline, framework, client, first):
    root = span(LANGCHAIN, {KIND: "CHAIN"}, 0, 4, trace=2)
    error = "Error code: 503 - overloaded"
    chain = [
        span(LANGCHAIN, llm(), 0, 1.3, parent=root, trace=2, error=error),
        span(LANGCHAIN, framework, 1.3, 4, parent=root, trace=2),
        root,
    ]
    clients = [
        span(OPENAI, llm(), 0.6, 1, trace=1, error=error),
        span(OPENAI, client, 1.4, 3.9, trace=3),
    ]
    batches = {"framework": (chain, clients), "client": (clients, chain)}
    for batch in batches.get(first, [chain + clients]):
        pipeline.send(*batch)
        pipeline.wait(5)
    pipeline.wait(5)
    assert outcomes(pipeline, "calls") == {"ok": 1, "error": 1}
    assert outcomes(pipeline, "task_outcomes") == {"ok": 1}


@pytest.mark.parametrize(
    ("turn_error", "call_error", "call", "task"),
    [
        ("Tool not found: {'tool_name': 'x'}", None, "ok", "error"),
        ("Guardrail tripwire triggered: {'guardrail': 'g'}", "CancelledError: ", "ok", "ok"),
        ("Guardrail tripwire triggered: {}", "Error code: 503 - overloaded", "error", "error"),
        (None, "CancelledError: ", "error", "error"),
    ],
)
def test_how_a_turn_ends_a_run(pipeline, turn_error, call_error, call, task):
    root = span(AGENTS, {KIND: "AGENT", "agent.name": "triage"}, 0, 2)
    turn = span(AGENTS, {KIND: "CHAIN"}, 0, 2, parent=root, name="turn", error=turn_error)
    answered = llm() if call_error else llm("c1", 100)
    pipeline.run(span(OPENAI, answered, 0.1, 1.99, parent=turn, error=call_error), turn, root)
    assert outcomes(pipeline, "calls") == {call: 1}
    assert outcomes(pipeline, "task_outcomes") == {task: 1}


def test_a_call_that_was_given_up_on_is_a_timeout(pipeline):
    [call] = pipeline.run(span(OPENAI, llm(), error="CancelledError: "))
    assert call.error.kind == "timeout"


def test_an_instrumentors_default_does_not_move_staging_to_production(pipeline):
    root = span("app", {"deployment.environment.name": "staging"})
    pipeline.run(span("openlit", chat() | {"deployment.environment": "default"}, parent=root), root)
    assert pipeline.total("calls", environment="staging") == 1


@pytest.mark.parametrize(
    ("label", "outcome"), [("Not helpful", "bad"), (False, "bad"), (True, "good"), ("up", "good")]
)
def test_labels_of_feedback(pipeline, label, outcome):
    given = {"gen_ai.evaluation.name": "vote", "gen_ai.evaluation.score.label": label}
    pipeline.run(event(span("app", {}), "gen_ai.evaluation.result", given))
    assert outcomes(pipeline, "feedback") == {outcome: 1}


@pytest.mark.parametrize(
    ("question", "tools", "gap"),
    [("Why?", None, "context_lost"), ("Why? " * 600, None, ""), ("Why?", "[]", "")],
)
def test_tokens_that_no_text_explains_are_a_dropped_document(pipeline, question, tools, gap):
    attributes = chat(tokens=(1000, 10)) | text(question) | {"gen_ai.tool.definitions": tools}
    [call] = pipeline.run(span(OFFICIAL, attributes))
    assert call.content.gap == gap


@pytest.mark.parametrize(
    ("lives", "usd"), [(["1h"], 0.006), (["1h", "5m"], 0.00375), ([], 0.00375)]
)
def test_a_request_that_asks_only_for_the_one_hour_cache_is_priced_so(pipeline, lives, usd):
    marks = [{"cache_control": {"type": "ephemeral", "ttl": life}} for life in lives]
    parts = [{"type": "text", "content": "Terms."} | mark for mark in marks]
    quoted = {"type": "text", "content": '{"cache_control": {"ttl": "1h"}}'}
    written = chat(tokens=(1000, 0)) | {"gen_ai.usage.cache_creation.input_tokens": 1000}
    [call] = pipeline.run(span("app", written | text([*parts, quoted])))
    assert call.cost_usd == pytest.approx(usd)


@pytest.mark.parametrize(("models", "named"), [(["a"], "a"), (["a", "b"], "unknown")])
def test_a_failure_that_names_no_model_is_the_services_only_models(pipeline, models, named):
    calls = [span(OFFICIAL, chat(m, model=m), trace=n) for n, m in enumerate(models, 2)]
    pipeline.run(*calls, span(OPENAI, {KIND: "LLM"}, error="Error code: 503"))
    assert pipeline.by("calls", "model", outcome="error") == {named: 1}


def test_a_tools_message_without_its_result_is_a_lost_context(pipeline):
    fields = {"0.message.role": "user", "0.message.content": "Why?", "1.message.role": "tool"}
    messages = {f"llm.input_messages.{key}": value for key, value in fields.items()}
    answer = {"llm.output_messages.0.message.content": "Because."}
    [call] = pipeline.run(span(OPENAI, llm("c1", 100) | messages | answer))
    assert call.content.gap == "context_lost"


def test_haystack_without_content_tracing_still_shows_its_calls(pipeline):
    [call] = pipeline.run(span("my_application", {}, name="haystack.agent.step.llm"))
    assert (call.usage, call.content.gap) == (None, "no_content")


@pytest.mark.parametrize("cost", [0, -1.0, 1e9, float("nan")])
def test_a_producers_cost_that_cannot_be_true_is_ignored(pipeline, cost):
    [call] = pipeline.run(span("app", chat(model="unlisted") | {"gen_ai.usage.cost": cost}))
    assert call.cost_usd is None


@pytest.mark.parametrize(
    ("silent_s", "second", "changes"),
    [(3 * DAY, "b", []), (3 * DAY, "c", [("a", "c")]), (0, "b", [("a", "b")])],
)
def test_a_service_that_comes_back_as_it_was_has_not_changed(silent_s, second, changes):
    """With no silence, `b` has been out of use for a day, and comes back as a rollback does."""
    with Pipeline(sample_rate=0) as pipeline:
        numbers = count(1)

        def call(*models):
            at = pipeline.now - NOW + 1000
            for n, model in zip(numbers, models, strict=False):
                pipeline.send(span(OFFICIAL, chat(f"m{n}", model=model), at - 1, at, trace=n))
            pipeline.wait()

        call("a", "b")
        pipeline.wait(silent_s)
        for _ in range(1 if silent_s else 4):
            call("a")
            pipeline.wait(2 * HOUR if silent_s else 8 * HOUR)
        call(second)
        logged = pipeline.store.read_now(events.between, 0, pipeline.now + 1)
    assert [(event.before, event.after) for event in logged] == changes
