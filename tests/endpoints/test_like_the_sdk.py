"""evalmon writes its own requests to Anthropic's API. They must be those that the SDK sends."""

import asyncio

import anthropic
import pytest

from monitor.config.targets import ModelTarget
from monitor.endpoints.anthropic import MessagesEndpoint
from monitor.endpoints.sender import Sender
from tests.endpoints.wire import MODEL, NOW, request, target, whole

ASKED = {"model": MODEL, "max_tokens": 16, "messages": [{"role": "user", "content": "Hi é"}]}
PAIRS = {
    "stream": (
        lambda own: own.send(request("Hi é"), NOW),
        lambda sdk: sdk.messages.create(**ASKED, stream=True).close(),
    ),
    "whole": (
        lambda own: own.send(request("Hi é", stream=False), NOW),
        lambda sdk: sdk.messages.create(**ASKED, stream=False),
    ),
    "model": (lambda own: own.retirement(), lambda sdk: sdk.models.retrieve(MODEL)),
    "new batch": (
        lambda own: own.submit_batch({"a": request("Hi é")}),
        lambda sdk: sdk.messages.batches.create(requests=[{"custom_id": "a", "params": ASKED}]),
    ),
    "batch": (
        lambda own: own.batch_results("a/b?c", NOW),
        lambda sdk: sdk.messages.batches.retrieve("a/b?c"),
    ),
}


def meaning(received):
    about_the_client = ("x-stainless-", "user-agent", "traceparent", "accept-encoding")
    headers = {k: v for k, v in received.headers.items() if not k.startswith(about_the_client)}
    return received.line, headers, received.body


@pytest.mark.parametrize("path", ["", "/gateway/a%2Fb/"])
@pytest.mark.parametrize("name", PAIRS)
def test_a_request_is_the_sdks(wire, monkeypatch, name, path):
    monkeypatch.setenv("MY_KEY", "top-secret")
    server, (by_evalmon, by_sdk) = wire(whole({"processing_status": "in_progress"})), PAIRS[name]
    url = server.url + path
    asyncio.run(by_evalmon(Sender("prod", target("anthropic", url, api_key_env="MY_KEY"))))
    with anthropic.Anthropic(api_key="top-secret", base_url=url, max_retries=0) as sdk:
        by_sdk(sdk)
    own, sdks = server.received
    assert meaning(own) == meaning(sdks)


@pytest.mark.parametrize("is_in_config", [False, True])
def test_the_sdks_custom_headers_go_only_where_its_key_would(monkeypatch, is_in_config):
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Team: sre\nanthropic-beta: a:b")
    own = {"base_url": "http://127.0.0.1:1"} if is_in_config else {}
    sent = MessagesEndpoint(ModelTarget(api="anthropic", model="m", **own))._client.headers
    expected = (None, None) if is_in_config else ("sre", "a:b")
    assert (sent.get("x-team"), sent.get("anthropic-beta")) == expected
