import msgspec
import pytest

from monitor.core.pricing import Pricer
from tests.endpoints.wire import (
    APIS,
    ENDING,
    HANG,
    OPENING,
    STREAM,
    TEXT,
    chunk,
    event,
    healthy,
    message_end,
    message_start,
    repeating,
    request,
    send,
    sse,
    target,
    whole,
)
from tests.support.waiting import free_port

each_api = pytest.mark.parametrize("api", APIS)


@each_api
def test_a_status_gives_its_class_and_is_never_retried(wire, api, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "own-key")
    keys = {} if api == "http" else {"api_key_env": "OWN_KEY"}
    classes = {
        307: "bad_request", 400: "bad_request", 401: "auth", 403: "auth", 404: "bad_request",
        408: "timeout", 429: "rate_limit", 500: "server", 503: "overloaded", 529: "overloaded",
    }  # fmt: skip
    server = wire()
    for status, kind in classes.items():
        body = {"error": {"type": "some_error", "message": "No."}}
        server.script = [whole(body, status, retry_after=7, request_id="r1", location=server.url)]
        call = send(target(api, server.url, **keys))
        assert msgspec.structs.astuple(call.error) == (
            kind,
            f"HTTP {status}: some_error: No.",
            status,
            7,
            False,
        )
        assert (call.request_id, call.unpriced) == ("r1", False)
    assert len(server.received) == len(classes)


@each_api
def test_no_server_and_no_reply_are_network_errors(wire, api):
    assert send(target(api, f"http://127.0.0.1:{free_port()}")).error.kind == "network"
    server = wire()
    assert send(target(api, server.url)).error.kind == "network"
    assert len(server.received) == 1


@each_api
def test_an_error_event_after_some_text_is_an_error(answered, api):
    overloaded = event("error", error={"type": "overloaded_error", "message": "Overloaded"})
    call = answered(api, STREAM, OPENING[api], TEXT[api]("Hel"), overloaded)
    assert (call.error.kind, call.content.answer) == ("overloaded", "Hel")


def test_an_error_inside_an_ordinary_chunk_is_an_error(answered):
    call = answered("openai", STREAM, sse({"error": {"message": "It broke"}}), sse("[DONE]"))
    assert (call.error.kind, call.error.message) == ("stream_broken", "It broke")


@each_api
def test_a_silent_close_or_a_cut_after_some_text_is_an_error(answered, api):
    begun = OPENING[api] + TEXT[api]("Hel")
    assert answered(api, STREAM, begun).error.kind == "stream_broken"
    chunked = STREAM[:-2] + b"transfer-encoding: chunked\r\n\r\n%x\r\n%b\r\n" % (len(begun), begun)
    assert answered(api, chunked).error.kind == "stream_broken"


@each_api
@pytest.mark.parametrize("body", [b"<html>Sign in</html>", b"{}", b"[]", b"null", b""])
def test_a_success_in_the_wrong_form_is_a_bad_reply(answered, api, body):
    assert answered(api, whole(body)).error.kind == "bad_reply"


@each_api
@pytest.mark.parametrize("behaviour", ["hangs", "stalls", "drips"])
def test_one_deadline_covers_the_whole_call(answered, api, behaviour):
    script = {
        "hangs": [HANG],
        "stalls": [STREAM, OPENING[api], HANG],
        "drips": [STREAM, OPENING[api], repeating(TEXT[api]("a"), pause=0.01)],
    }[behaviour]
    call = answered(api, *script, asked=request(timeout_s=0.1))
    assert (call.error.kind, call.error.message) == ("timeout", "no complete reply within 0.1 s")


@each_api
@pytest.mark.parametrize("head", [STREAM, b"HTTP/1.1 200 X\r\n\r\n", b"HTTP/1.1 500 X\r\n\r\n"])
def test_a_reply_without_end_stops_at_the_size_cap(answered, api, head):
    call = answered(api, head, repeating(TEXT[api]("a" * 1000)), max_reply_size="20KB")
    assert call.error.kind == "bad_reply"
    assert "max_reply_size (20,000 bytes)" in call.error.message
    assert len(call.content.answer) <= 20_000


def test_a_refusal_with_no_content_is_not_an_error(answered):
    ending = message_end("refusal", {"category": "cyber"}, output_tokens=0)
    call = answered("anthropic", STREAM, message_start(), ending)
    assert (call.outcome, call.refusal_category, call.timing.ttft_s) == ("refused", "cyber", None)
    assert answered("openai", STREAM, chunk("content_filter"), sse("[DONE]")).outcome == "refused"
    assert answered("openai", STREAM, chunk(refusal="No."), chunk("stop")).outcome == "refused"


@each_api
def test_a_policy_block_sent_as_a_400_is_a_refusal_that_cost_nothing(answered, api):
    blocked = whole({"error": {"code": "content_filter", "message": "Filtered"}}, 400)
    call = answered(api, blocked, model="claude-sonnet-4-6")
    assert (call.outcome, Pricer().cost_of(call)) == ("refused", 0)


@pytest.mark.parametrize("count", [-5, 10**30, "many"])
def test_an_impossible_count_is_a_bad_reply_and_not_a_price(answered, count):
    for call in (
        answered("anthropic", STREAM, message_start(input_tokens=count), message_end()),
        answered("openai", STREAM, chunk("stop", {"prompt_tokens": count})),
    ):
        assert (call.error.kind, call.usage) == ("bad_reply", None)


@each_api
def test_halves_of_an_emoji_are_joined_or_replaced_so_the_call_can_be_stored(answered, api):
    halves = map(TEXT[api], ["\ud83d", "\ude00", " \ud83d"])
    assert answered(api, STREAM, *halves, ENDING[api]).content.answer == "😀 \ufffd"


def test_a_model_name_that_is_not_text_can_still_be_priced(answered):
    body = {"model": 7, "choices": [{"message": {}}], "usage": {"prompt_tokens": 1}}
    call = answered("openai", whole(body))
    assert (call.model, Pricer().cost_of(call)) == ("7", None)


def keyed(api):
    return {"headers": {"X-Key": "${MY_KEY}"}} if api == "http" else {"api_key_env": "MY_KEY"}


@each_api
def test_a_key_with_a_trailing_newline_works_and_is_never_quoted(wire, monkeypatch, api):
    monkeypatch.setenv("MY_KEY", "top-secret-1\n")
    server = wire(whole({"error": {"message": "top-secret-1 is not a key"}}, 401))
    call = send(target(api, server.url, **keyed(api)))
    header = "x-key" if api == "http" else "authorization"
    assert server.received[0].headers[header].removeprefix("Bearer ") == "top-secret-1"
    assert call.error.message == "HTTP 401: [KEY] is not a key"


@each_api
@pytest.mark.parametrize("key", ["", "top-secret\nsecond line", "top-secret\u200b"])
def test_a_missing_or_mangled_key_is_the_monitors_own_fault(wire, monkeypatch, api, key):
    monkeypatch.setenv("MY_KEY", key)
    server = wire(healthy(api))
    call = send(target(api, server.url, **keyed(api)))
    assert (call.error.kind, server.received) == ("monitor", [])
    assert "MY_KEY" in call.error.message
    assert "top-secret" not in repr(call)
