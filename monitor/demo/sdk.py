"""The real Anthropic SDK, as the sample services use it.

It takes a second to import, which the demo's first results need not wait for.
"""

from typing import TYPE_CHECKING

from opentelemetry.sdk.trace import TracerProvider

if TYPE_CHECKING:
    from anthropic import Anthropic


def traced_client(url: str, tracing: TracerProvider, retries: int) -> "Anthropic":
    import anthropic

    return anthropic.Anthropic(
        base_url=url,
        api_key="simulated",
        max_retries=retries,
        timeout=60,
        open_telemetry={"tracer_provider": tracing, "traces": {"content_mode": "content"}},
    )


def call_errors() -> tuple[type[Exception], ...]:
    import anthropic
    import httpx2

    return anthropic.APIError, httpx2.TransportError
