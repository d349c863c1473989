"""The Messages API on Bedrock, Vertex or Foundry, through Anthropic's SDK, which signs in."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any

import anthropic
import httpx2

from monitor.config.targets import ModelTarget, secret
from monitor.core.call import ErrorClass
from monitor.core.request import Request
from monitor.endpoints import transport
from monitor.endpoints.anthropic import MessageReader, optional_fields, required_fields
from monitor.endpoints.timing import EndpointError, ResponseRecorder

_PACKAGES = {"bedrock": "botocore", "vertex": "google.auth"}


class PlatformEndpoint:
    def __init__(self, target: ModelTarget) -> None:
        self._target = target
        self._client = _client(target)
        self._create = self._client.messages.with_streaming_response.create

    async def exchange(
        self, request: Request, headers: dict[str, str], into: ResponseRecorder
    ) -> None:
        # Vertex charges more away from its global endpoint; Bedrock says so in the model id.
        regional = self._target.platform == "vertex" and self._client.region != "global"
        reader = MessageReader(into, regional)
        with _sdk_errors():
            async with self._create(
                **required_fields(request, self._target),
                stream=request.stream,
                extra_headers=self._sdk_headers(headers),
                # The SDK refuses parameters that it does not know; the server should decide.
                extra_body=optional_fields(request, self._target),
                timeout=None,
            ) as response:
                if not (request.stream and into.is_event_stream):
                    return reader.read_message(await response.json())
                # As plain dicts: building the SDK's models would delay reading the next chunk.
                async with await response.parse(to=anthropic.AsyncStream[object]) as events:
                    return await reader.read_stream(events)

    def _sdk_headers(self, headers: dict[str, str]) -> dict[str, Any]:
        if self._target.auth and not self._target.key_variable:
            return {"X-Api-Key": anthropic.omit, "api-key": anthropic.omit, **headers}
        return headers


@contextmanager
def _sdk_errors() -> Iterator[None]:
    try:
        yield
    except anthropic.APIStatusError as error:
        if error.status_code == 200:
            raise transport.reported_error(error.body, streamed=True) from None
        body = error.body if isinstance(error.body, str) else json.dumps(error.body or "")
        raise transport.status_error(error.status_code, body) from None
    except anthropic.APIConnectionError as error:
        cause = error.__cause__ or error
        if isinstance(cause, EndpointError):
            raise cause from None
        raise ConnectionError(str(cause) or type(cause).__name__) from None
    except httpx2.RequestError as error:
        raise ConnectionError(str(error) or type(error).__name__) from None


def _client(target: ModelTarget) -> Any:
    key = secret(target.key_variable) or None
    shared: dict[str, Any] = {
        "base_url": target.url or None,
        "max_retries": 0,
        "open_telemetry": False,
        "http_client": anthropic.DefaultAsyncHttpxClient(
            limits=httpx2.Limits(**transport.LIMITS), **transport.client_options(target)
        ),
    }
    if target.platform in _PACKAGES and not find_spec(_PACKAGES[target.platform]):
        message = f"install evalmon with its `{target.platform}` extra"
        raise EndpointError(ErrorClass.MONITOR, message)
    # Given no key, these clients would send the usual variable to an address that is not its own.
    if not (key or target.key_variable) and secret(target.vendor.key_variable):
        key = "none"
    key = key or ("none" if target.auth else None)  # or they would look for credentials
    match target.platform:
        case "bedrock":
            _load_bedrock_decoder()
            return anthropic.AsyncAnthropicBedrock(api_key=key, aws_region=target.region, **shared)
        case "vertex":
            return anthropic.AsyncAnthropicVertex(
                access_token=key,
                region=target.region or anthropic.not_given,
                project_id=target.project or anthropic.not_given,
                **shared,
            )
    return anthropic.AsyncAnthropicFoundry(api_key=key, resource=target.resource, **shared)


def _load_bedrock_decoder() -> None:
    """The SDK would load it in the middle of the first stream, and add that to its TTFT."""
    with suppress(ImportError):  # private to the SDK, and calls work without this
        from anthropic._cloud_clients.bedrock import _stream_decoder

        _stream_decoder.AWSEventStreamDecoder()
        _stream_decoder.get_response_stream_shape()
