"""The forms and settings that the captures do not show."""

import json

import pytest

from monitor.core.call import Billing, Content, ToolCall, Usage
from tests.ingest.pipeline import (
    MODEL,
    OFFICIAL,
    OPENINFERENCE,
    OPENLLMETRY,
    SDK,
    Pipeline,
    chat,
    event,
    put,
    span,
    text,
)

CACHED = {
    "gen_ai.usage.cache_read.input_tokens": 40,
    "gen_ai.usage.cache_creation.input_tokens": 10,
}
OPENINFERENCE_CALL = {
    "openinference.span.kind": "LLM",
    "llm.model_name": MODEL,
    "llm.token_count.prompt": 100,
    "llm.token_count.completion": 10,
    "llm.input_messages.0.message.role": "user",
    "llm.input_messages.0.message.content": "How long?",
    "llm.output_messages.0.message.role": "assistant",
    "llm.output_messages.0.message.content": "30 days.",
}
UNESCAPED = {"gen_ai.input.messages": '[{"role": "user", "content": "返品の期限は"}]'}
EXCHANGE = Content("How long?", "30 days.", ("Returns: 30 days.",), instructions=1)


def only_call(*records):
    with Pipeline() as pipeline:
        [call] = pipeline.run(*records)
    return call


def oddities(*records):
    with Pipeline(sample_rate=0) as pipeline:
        pipeline.run(*records)
        return list(pipeline.by("odd_answers", "kind"))


@pytest.mark.parametrize(
    ("scope", "given"),
    [
        (OFFICIAL, 150),
        ("openlit.instrumentation.openai", 150),
        ("openlit.instrumentation.anthropic", 100),
    ],
)
def test_four_disjoint_counts_whether_or_not_input_includes_the_cache(scope, given):
    assert only_call(span(scope, chat(tokens=(given, 5)) | CACHED)).usage == Usage(100, 40, 10, 5)


def test_an_hours_cache_write_costs_more_than_five_minutes():
    written = chat(tokens=(1000, 0)) | {"gen_ai.usage.cache_write.input_tokens": 1000}
    hour = {"anthropic.usage.cache_creation.ephemeral_1h_input_tokens": 1000}
    assert only_call(span(SDK, written)).cost_usd == pytest.approx(0.00375)
    assert only_call(span(SDK, written | hour)).cost_usd == pytest.approx(0.006)


def test_usage_that_a_streams_events_repeat_is_counted_once():
    stream = span(OFFICIAL, chat(tokens=(100, 30)))
    for so_far in (10, 20, 30):
        put(stream.message.events.add(name="chunk").attributes, chat(tokens=(100, so_far)))
    assert only_call(stream).usage == Usage(100, output=30)


@pytest.mark.parametrize("attributes", [chat(model="in-house-7b"), chat(tokens=None)])
def test_a_call_without_a_price_or_counts_is_unpriced_and_not_free(attributes):
    with Pipeline() as pipeline:
        [call] = pipeline.run(span(OFFICIAL, attributes))
        assert (call.cost_usd, pipeline.total("unpriced_calls")) == (None, 1)


def test_what_only_the_raw_usage_says_reaches_the_merged_call():
    raw = {"input_tokens": 100, "output_tokens": 10, "cache_creation_input_tokens": 0}
    raw |= {"inference_geo": "us", "server_tool_use": {"web_search_requests": 2}}
    output = {"output.value": json.dumps({"id": "msg_1", "usage": raw})}
    outer = span(OPENINFERENCE, OPENINFERENCE_CALL | output)
    call = only_call(outer, span(SDK, chat(), parent=outer))
    assert call.billing == Billing(regional=True, web_searches=2)


def test_a_policy_block_sent_as_an_error_is_a_refusal():
    blocked = span(OFFICIAL, chat(None, None), error="400: content_policy_violation")
    assert only_call(blocked).outcome == "refused"


@pytest.mark.parametrize(
    "key", ["gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.system_instructions"]
)
def test_messages_cut_off_anywhere_keep_their_usage_and_are_unscored(key):
    whole = chat() | text(system="Returns: 30 days.")
    cuts = range(1, len(whole[key]))
    spans = [span(OFFICIAL, whole | {key: whole[key][:cut]}, trace=cut) for cut in cuts]
    with Pipeline() as pipeline:
        calls = pipeline.run(*spans)
        assert pipeline.total("odd_answers") == 0
    assert [(c.usage, c.content.gap) for c in calls] == [(Usage(100, output=10), "cut_off")] * len(
        cuts
    )


def test_a_whole_twin_makes_up_for_one_that_was_cut_off():
    outer = span(OFFICIAL, chat() | text(system="Returns: 30 days."))
    inner = span(SDK, chat() | text() | {"anthropic.content.truncated": True}, parent=outer)
    assert only_call(inner).content.gap == "cut_off"
    assert only_call(outer, inner).content == EXCHANGE


def test_one_twin_tells_that_the_other_dropped_a_document():
    question = {"type": "text", "content": "How long?"}
    outer = span(OFFICIAL, chat() | text())
    inner = span(SDK, chat() | text([{"type": "anthropic_search_result"}, question]), parent=outer)
    assert only_call(outer, inner).content.gap == "context_lost"


@pytest.mark.parametrize(
    ("side", "whole"), [("input", '{"messages": [{"'), ("output", '{"id":"msg_9","c')]
)
def test_openinference_text_cut_to_the_length_limit_is_noticed(side, whole):
    cut = {f"{side}.value": whole, f"llm.{side}_messages.0.message.content": "x" * len(whole)}
    call = only_call(span(OPENINFERENCE, OPENINFERENCE_CALL | cut))
    assert (call.usage, call.content.gap) == (Usage(100, output=10), "cut_off")
    assert call.response_id == ("msg_9" if side == "output" else "")


def test_openinference_messages_lost_to_the_limit_on_attributes_are_noticed():
    later = {
        k.replace("input_messages.0", "input_messages.9"): v for k, v in OPENINFERENCE_CALL.items()
    }
    assert only_call(span(OPENINFERENCE, later)).content.gap == "cut_off"


def test_openinference_without_the_raw_request_reads_each_field():
    block = {"type": "document", "source": {"type": "text", "data": "Returns: 30 days."}}
    part = "llm.input_messages.0.message.contents.0.message_content"
    document = {f"{part}.type": "document", f"{part}.text": json.dumps(block)}
    assert only_call(span("mine", OPENINFERENCE_CALL | document)).content == Content(
        "How long?", "30 days.", ("Returns: 30 days.",)
    )


@pytest.mark.parametrize(
    "retrieval",
    [
        {
            "openinference.span.kind": "RETRIEVER",
            "retrieval.documents.0.document.id": "d1",
            "retrieval.documents.0.document.content": "Returns: 30 days.",
        },
        {
            "gen_ai.operation.name": "retrieval",
            "gen_ai.retrieval.documents": json.dumps([{"content": "Returns: 30 days."}]),
        },
    ],
)
def test_what_was_retrieved_is_context_for_later_calls_of_its_trace(retrieval):
    with Pipeline() as pipeline:
        earlier = span(OFFICIAL, chat("a") | text(), 0, 1)
        pipeline.run(earlier, span("retriever", retrieval, 2, 3))
        later = span(OFFICIAL, chat("b") | text(), 4, 5)
        calls = pipeline.run(later, span(OFFICIAL, chat("c") | text(), 4, 6, trace=2))
    assert [call.content.context for call in calls] == [(), EXCHANGE.context, ()]


def test_documents_pasted_into_the_question_are_context():
    pasted = '<document id="1">Returns: 30 days.</document>'
    content = only_call(span(OFFICIAL, chat() | text(f"{pasted}\nHow long?"))).content
    assert (content.question, content.context) == ("How long?", (pasted,))


def message_events(call):
    return [
        event(call, "gen_ai.system.message", body={"content": "Returns: 30 days."}, at=0.1),
        event(call, "gen_ai.user.message", body={"content": "How long?"}, at=0.2),
        event(call, "gen_ai.choice", body={"index": 0, "message": {"content": "30 days."}}, at=2),
        event(call, "gen_ai.choice", body={"index": 1, "message": {"content": "A month."}}, at=2),
    ]


def test_message_events_may_come_long_before_their_span():
    call = span(OFFICIAL, chat())
    events = message_events(call)
    with Pipeline() as pipeline:
        assert pipeline.run(*events[:2]) == []
        assert [found.content for found in pipeline.run(call, *events)] == [EXCHANGE]


def test_many_calls_in_one_trace_all_get_their_message_events():
    calls = [span(OFFICIAL, chat(f"msg_{n}")) for n in range(300)]
    with Pipeline() as pipeline:
        found = pipeline.run(*calls, *(e for call in calls for e in message_events(call)))
    assert [call.content for call in found] == [EXCHANGE] * 300


def test_messages_as_events_of_the_span():
    call = span(OFFICIAL, chat())
    for name, fields in [
        ("gen_ai.system.message", {"content": "Returns: 30 days."}),
        ("gen_ai.user.message", {"gen_ai.event.content": '{"content": "How long?"}'}),
        ("gen_ai.choice", {"message": "30 days."}),
    ]:
        put(call.message.events.add(name=name).attributes, fields)
    assert only_call(call).content == EXCHANGE


OLDER_NAMES = {
    "gen_ai.system": "Anthropic",
    "gen_ai.request.model": MODEL,
    "llm.request.type": "chat",
    "gen_ai.usage.prompt_tokens": 100,
    "gen_ai.usage.completion_tokens": 10,
}


def test_the_older_names():
    messages = {
        "gen_ai.prompt.0.role": "system",
        "gen_ai.prompt.0.content": "Returns: 30 days.",
        "gen_ai.prompt.1.role": "user",
        "gen_ai.prompt.1.content": "How long?",
        "gen_ai.completion.0.role": "thinking",
        "gen_ai.completion.0.content": "Let me see.",
        "gen_ai.completion.0.finish_reason": "max_tokens",
        "gen_ai.completion.1.role": "assistant",
        "gen_ai.completion.1.content": "30 days.",
    }
    call = only_call(span(OPENLLMETRY, OLDER_NAMES | messages))
    assert (call.provider, call.usage) == ("anthropic", Usage(100, output=10))
    assert (call.content, call.truncated) == (EXCHANGE, True)


def test_a_tool_call_in_a_choice_event():
    call = span(OFFICIAL, chat())
    tool = {"id": "t1", "function": {"name": "get_order", "arguments": "{}"}}
    question = event(call, "gen_ai.user.message", body={"content": "Where?"})
    choice = event(call, "gen_ai.choice", body={"message": {}, "tool_calls": [tool]}, at=2)
    assert only_call(call, question, choice).content.tool_calls == (
        ToolCall("t1", "get_order", "{}"),
    )


def with_content_off():
    outline = [{"type": "text"}]
    yield [span("pydantic-ai", chat() | text(outline, outline))]
    roles = {"gen_ai.prompt.0.role": "user", "gen_ai.completion.0.role": "assistant"}
    yield [span(OPENLLMETRY, OLDER_NAMES | roles)]
    hidden = {key: "__REDACTED__" for key in OPENINFERENCE_CALL if key.endswith(".content")}
    yield [span(OPENINFERENCE, OPENINFERENCE_CALL | hidden)]
    call = span(OFFICIAL, chat())
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant"}}
    yield [call, event(call, "gen_ai.user.message"), event(call, "gen_ai.choice", body=choice)]


@pytest.mark.parametrize("records", list(with_content_off()))
def test_an_answer_that_was_not_exported_is_not_an_empty_one(records):
    assert only_call(*records).content.gap == "no_content"
    assert oddities(*records) == []


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        (chat() | text(), []),
        (chat() | text(answer=" \n"), ["empty"]),
        (chat() | text(answer=[]), ["empty"]),
        (chat() | text(answer=[{"type": "reasoning", "content": "Hm."}]), ["empty"]),
        (chat(tokens=(100, 0)), ["empty"]),
        (chat() | text(answer=[{"type": "blob", "mime_type": "image/png"}]), []),
        (chat(finish="refusal") | text(answer=[]), []),
        (chat(tokens=(100, 0)) | {"gen_ai.operation.name": "embeddings"}, []),
        (chat(finish="length"), ["truncated"]),
        (chat(tokens=(100, 0), finish="") | {"gen_ai.request.stream": True}, ["truncated"]),
        (chat() | text(answer="You have สวัสดี 30 days."), ["unexpected_script"]),
        (chat() | text("返品の期限は", "30日です。"), []),
        (chat() | text("返品の期限は", "30日です。 Тридцать."), ["unexpected_script"]),
        (chat() | text(answer="30日です。") | UNESCAPED, []),
        (chat() | text(answer="30日, тридцать.") | UNESCAPED, ["unexpected_script"]),
        (chat() | text(answer="Visit 東京.", system="Our shop is in 東京."), []),
        (chat() | text(answer="Café, 5 µm, π, €3 👍"), []),
        (chat() | text(None, "Тридцать дней."), []),  # the question may have been in Russian too
    ],
)
def test_odd_answers_are_counted_without_a_sample(attributes, expected):
    assert oddities(span(OFFICIAL, attributes)) == expected


def test_an_answer_is_not_empty_if_a_twin_has_it():
    outer = span(OFFICIAL, chat() | text(answer=[]))
    assert oddities(outer, span(SDK, chat() | text(), parent=outer)) == []


@pytest.mark.parametrize("kind", ["asyncio.exceptions.CancelledError", "GeneratorExit"])
@pytest.mark.parametrize(("response_id", "outcome"), [("msg_1", "ok"), (None, "error")])
def test_a_reply_that_the_user_cancels_is_no_outage(kind, response_id, outcome):
    attributes = chat(response_id, tokens=None) | {"error.type": kind}
    with Pipeline() as pipeline:
        [call] = pipeline.run(span(OFFICIAL, attributes, error=""))
    assert call.outcome == outcome
