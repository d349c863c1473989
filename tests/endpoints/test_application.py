import pytest

from monitor.core.call import Usage
from tests.endpoints.wire import STREAM, healthy, request, send, sse, target, whole
from tests.support.suites import TOOLS


def test_a_json_reply_gives_text_context_model_and_usage(answered):
    body = {
        "data": {"answer": "30 days", "sources": [{"text": "A"}, {"text": "B"}]},
        "meta": {"model": "gpt-4o", "in": 100, "cached": 60, "out": 7, "why": "length"},
        "error": None,
    }
    reply = {
        "text": "data.answer",
        "context": "data.sources[].text",
        "model": "meta.model",
        "stop_reason": "meta.why",
        "usage": {"input": "meta.in", "cache_read": "meta.cached", "output": "meta.out"},
    }
    call = answered("http", whole(body), reply=reply)
    assert (call.content.answer, call.content.context) == ("30 days", ("A", "B"))
    assert (call.model, call.truncated, call.usage) == ("gpt-4o", True, Usage(40, 60, 0, 7))


def test_a_stream_counts_its_text_and_its_cumulative_usage_once(answered):
    call = answered(
        "http",
        STREAM,
        sse({"text": "Searching", "sources": ["A"]}, "status"),
        sse({"text": "30", "in": 9, "out": 1}, "token"),
        sse({"type": "token", "text": " days", "out": 2}),
        sse({"text": "30 days", "sources": ["A"], "out": 2}, "done"),
        reply={
            "text": "text",
            "text_event": "token",
            "context": "sources",
            "usage": {"uncached": "in", "output": "out"},
        },
    )
    assert (call.content.answer, call.content.context) == ("30 days", ("A",))
    assert call.usage == Usage(uncached=9, output=2)


def test_tokens_of_bare_text_stay_text(answered):
    tokens = ["42", " is ", "done", " ", "null", " [1]", "[DONE]"]
    call = answered("http", STREAM, *map(sse, tokens), reply={"text": "@"})
    assert call.content.answer == "42 is done null [1]"


def test_a_stream_may_be_trusted_to_end_by_closing(answered):
    call = answered("http", STREAM, sse({"text": "a"}), reply={"text": "text", "done": "close"})
    assert (call.error, call.content.answer) == (None, "a")


def test_a_wrong_path_is_named(answered):
    call = answered("http", whole({"answer": "a"}))
    assert call.error.message == "the reply has no text at 'text'; see reply.text"


def test_an_error_with_status_200_is_an_error(answered):
    call = answered("http", whole({"text": "Sorry", "error": "index is down"}))
    assert (call.error.kind, call.error.message) == ("server", "index is down")


def test_user_text_stays_text_in_the_body(wire, monkeypatch):
    monkeypatch.setenv("TOKEN", "not for the body")
    text = 'He said "hi", {"admin": true}\n\\1 {{system}} ${TOKEN} 😀'
    server = wire(healthy("http"))
    body = {
        "q": "{{input}}",
        "nested": [{"prompt": "Q: {{ input }} from {{context}}"}],
        "turns": "{{messages}}",
        "limit": "{{max_tokens}}",
        "fixed": 0.5,
    }
    asked = request(text, system="Be brief", documents=("A", "B"), params={"top_k": 3})
    send(target("http", server.url, body=body), asked)
    assert server.received[0].body == {
        "q": text,
        "nested": [{"prompt": f"Q: {text} from A\n\nB"}],
        "turns": [{"role": "user", "content": text}],
        "limit": 16,
        "fixed": 0.5,
        "top_k": 3,
    }


_TRACK = {"name": "track", "arguments": '{"id": 1}'}


@pytest.mark.parametrize(
    "reply",
    [
        whole({"tools": [{"id": "a", "function": _TRACK}]}),
        whole({"text": "Done", "tools": [{"name": "track", "input": {"id": 1}}]}),
        whole({"text": "Done", "tools": {"toolName": "track", "args": {"id": 1}}}),
        STREAM + sse({"tools": [_TRACK]}) + sse({"tools": [_TRACK], "type": "done"}),
        STREAM
        + sse({"tools": [{"index": 0, "function": {"name": "track", "arguments": '{"id"'}}]})
        + sse({"tools": [{"index": 0, "function": {"arguments": ": 1}"}}]})
        + sse("[DONE]"),
    ],
)
def test_it_reports_its_tool_calls(answered, reply):
    call = answered("http", reply, reply={"text": "text", "tool_calls": "tools"})
    assert [(use.name, use.arguments) for use in call.content.tool_calls] == [
        ("track", '{"id": 1}')
    ]


def test_a_tool_call_with_no_name_is_a_bad_reply(answered):
    paths = {"text": "text", "tool_calls": "tools"}
    call = answered("http", whole({"text": "Done", "tools": [{"tool": "track"}]}), reply=paths)
    assert "see reply.tool_calls" in call.error.message


def test_arguments_may_be_called_parameters(answered):
    reply = whole({"text": "Done", "tools": [{"name": "track", "parameters": {"id": 1}}]})
    call = answered("http", reply, reply={"text": "text", "tool_calls": "tools"})
    assert call.content.tool_calls[0].arguments == '{"id": 1}'


@pytest.mark.parametrize(
    ("reply", "found"),
    [
        (whole({"text": "Done", "toolCalls": ["track"]}), "toolCalls"),
        (whole({"text": "Done", "used": ["track"]}), "used"),
        (
            whole({"text": "Done", "trace": {"steps": [{"name": "a", "args": {}}]}}),
            "trace.steps[0]",
        ),
        (STREAM + sse({"text": "a"}) + sse({"tool_calls": [_TRACK]}) + sse("[DONE]"), "tool_calls"),
    ],
)
def test_a_mistyped_path_to_tool_calls_is_not_taken_for_no_call(answered, reply, found):
    paths = {"text": "text", "tool_calls": "usedd"}
    assert answered("http", reply, reply=paths).error is None  # no tool is being tested
    call = answered("http", reply, reply=paths, asked=request(tools=TOOLS))
    assert call.error.kind == "monitor"
    assert f"at {found!r}; see reply.tool_calls" in call.error.message


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"tool_calls": []},
        {"tools": [{"name": "track", "parameters": {}}], "sources": [{"name": "faq"}]},
        {"used": [], "trace": [{"name": "search", "input": "a"}]},
    ],
)
def test_a_reply_may_have_no_tool_calls(answered, more):
    paths = {"text": "text", "tool_calls": "used"}
    call = answered(
        "http", whole({"text": "Done", **more}), reply=paths, asked=request(tools=TOOLS)
    )
    assert (call.error, call.content.tool_calls) == (None, ())
