"""Keys and personal data reach no table, wherever in a span they are."""

import base64
import json

import pytest

from monitor.core import patterns
from monitor.core.call import Content
from monitor.core.redaction import Redactor
from monitor.load import Config
from tests.ingest.captures import CAPTURES, CASES, records_of
from tests.ingest.pipeline import OFFICIAL, SDK, Pipeline, Record, chat, event, put, span, text

SECRETS = [
    "sk-ant-api03-" + "Zx9" * 12,
    "ada@example.com",
    "4111 1111 1111 1111",
    "+44 20 7946 0958",
]
LEAK = " and ".join(SECRETS)


def assert_nothing_is_stored(*records):
    """Returns the calls."""
    with Pipeline() as pipeline:
        assert pipeline.send(*records) == 0
        waiting = pipeline.every_table()
        pipeline.wait()
        stored = waiting + pipeline.every_table()
        assert [secret for secret in SECRETS if secret[:-2] in stored] == []
        return pipeline.calls()


def with_leaks(record):
    """After each question, answer, document and tool argument, and in the error's message."""
    texts = {case[key] for case in CASES.values() for key in ("question", "answer", "context")}

    def plant(value):
        for known in filter(None, [*texts, "A-1042"]):
            if known in value.string_value:
                value.string_value = value.string_value.replace(known, f"{known} {LEAK} ")
        for item in value.array_value.values:
            plant(item)
        for pair in value.kvlist_value.values:
            plant(pair.value)

    message = type(record.message).FromString(record.message.SerializeToString())
    for attribute in message.attributes:
        plant(attribute.value)
    put(message.attributes, {"http.request.header.x-api-key": LEAK})
    if not record.is_log:
        message.status.message += LEAK
    return Record(record.scope, message)


@pytest.mark.parametrize("capture", sorted(set(CAPTURES) - {"anthropic-sdk-default"}))
def test_in_every_dialect(capture):
    calls = assert_nothing_is_stored(*map(with_leaks, records_of(capture)))
    answers = [call.content.answer for call in calls]
    assert any("[KEY_1] and [EMAIL_1] and [CARD_1] and [PHONE_1]" in answer for answer in answers)


def test_in_blobs_tool_calls_labels_and_cut_off_json():
    blob = {"type": "blob", "mime_type": "text/plain"}
    blob["content"] = base64.b64encode(LEAK.encode()).decode()
    tool = {"type": "tool_call", "id": SECRETS[0], "name": SECRETS[0], "arguments": {"to": LEAK}}
    cut_off = {"gen_ai.input.messages": text(LEAK)["gen_ai.input.messages"][:-5]}
    labels = {"task_class": SECRETS[1], "prompt_version": "x " * 93 + SECRETS[1]}
    calls = assert_nothing_is_stored(
        span(OFFICIAL, chat("a") | text([blob], [tool]) | labels),
        span(OFFICIAL, chat("b") | cut_off, trace=2),
    )
    assert len(calls) == 2


def test_equal_values_have_equal_placeholders_across_a_calls_spans():
    documents = json.dumps([{"content": "Billing: bob@example.com. Returns: ada@example.com."}])
    retrieval = {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": documents}
    outer = span(OFFICIAL, chat(), 1, 3)
    [call] = assert_nothing_is_stored(
        span("retriever", retrieval, 0, 1),
        outer,
        span(
            SDK, chat() | text("I am eve@example.com. Who takes returns?", None), 1, 3, parent=outer
        ),
        event(outer, "gen_ai.choice", body={"message": {"content": "Write to ADA@example.com."}}),
    )
    assert call.content.question == "I am [EMAIL_1]. Who takes returns?"
    assert call.content.context == ("Billing: [EMAIL_2]. Returns: [EMAIL_3].",)
    assert call.content.answer == "Write to [EMAIL_3]."


def spans_of_one_call(document, answer):
    documents = json.dumps([{"content": document}])
    retrieval = {"gen_ai.operation.name": "retrieval", "gen_ai.retrieval.documents": documents}
    call = span(OFFICIAL, chat() | text("Which one?", None), 1, 3)
    choice = event(call, "gen_ai.choice", body={"message": {"content": answer}})
    return [span("retriever", retrieval, 0, 1), call, choice]


@pytest.mark.parametrize("order", [1, -1])
def test_a_value_named_in_one_span_is_masked_in_the_others(order):
    document = json.dumps({"account_number": "73915502846", "balance": "73915502847"})
    with Pipeline() as pipeline:
        for record in spans_of_one_call(document, "73915502846 holds 73915502847.")[::order]:
            assert pipeline.send(record) == 0
        pipeline.wait()
        [call] = pipeline.calls()
    assert call.content.context == ('{"account_number": "[BANK_1]", "balance": "73915502847"}',)
    assert call.content.answer == "[BANK_1] holds 73915502847."


def test_a_value_named_in_the_same_request_or_an_earlier_one_is_never_stored():
    records = spans_of_one_call('{"account_number": "73915502846"}', "It is 73915502846.")
    with Pipeline() as pipeline:
        for record in records:
            assert pipeline.send(record) == 0
        repeated = span(OFFICIAL, chat("b") | text("Which?", "73915502846"), 4, 5, trace=2)
        named = span("retriever", {}, trace=2)
        named.message.attributes.extend(records[0].message.attributes)
        assert pipeline.send(repeated, named) == 0
        assert "73915502846" not in pipeline.every_table()
        pipeline.wait()
        assert [call.content.answer for call in pipeline.calls()] == ["It is [BANK_1].", "[BANK_1]"]


def test_a_call_is_counted_without_text_if_a_pattern_cannot_finish_a_part(monkeypatch):
    monkeypatch.setattr(patterns, "MAX_SCAN_S", 0.02)
    redactor = Redactor({"x": "(a|aa)+$"})
    monkeypatch.setattr(Config, "redactor", property(lambda _: redactor))
    with Pipeline() as pipeline:
        assert pipeline.send(*spans_of_one_call("a" * 90 + "b", "That one.")) == 0
        pipeline.wait()
        [call] = pipeline.calls()
    assert call.content == Content(gap="slow_pattern")
    assert call.usage.output == 10
