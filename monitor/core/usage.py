"""A provider's usage object, from a reply or a span: Anthropic, OpenAI, Gemini or Bedrock."""

import re
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Struct

from monitor.core.call import Billing, Usage

# A negative count would refund the budget, and a vast one would overflow the store.
MAX_TOKENS = 10**9
Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_TOKENS)]

_OPENAI_TIERS = ("flex", "priority", "fast")
_SNAKE = re.compile(r"_([a-z])")


class ReportedUsage(NamedTuple):
    usage: Usage
    billing: Billing
    reasoning_tokens: int  # a share of `usage.output`
    reports_cache: bool


class _Details(Struct, frozen=True, gc=False):
    """The fields of all the nested objects."""

    audio_tokens: Count | None = None
    cached_tokens: Count | None = None
    cache_write_tokens: Count | None = None
    cache_creation_token_details: "_Details | None" = None  # LiteLLM's
    ephemeral_1h_input_tokens: Count | None = None
    reasoning_tokens: Count | None = None
    thinking_tokens: Count | None = None
    web_search_requests: Count | None = None


_NO_DETAILS = _Details()


class RawUsage(Struct, gc=False):
    """The fields of Anthropic's and OpenAI's formats. Those present tell which it is."""

    # Anthropic's Messages API and OpenAI's Responses API
    input_tokens: Count | None = None
    output_tokens: Count | None = None
    output_tokens_details: _Details | None = None
    # Messages
    cache_read_input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    cache_creation: _Details | None = None
    server_tool_use: _Details | None = None
    service_tier: str | None = None
    speed: str | None = None
    inference_geo: str | None = None
    iterations: "list[RawUsage] | None" = None
    type: str | None = None  # of an iteration
    # Responses
    input_tokens_details: _Details | None = None
    # Chat Completions
    prompt_tokens: Count | None = None
    completion_tokens: Count | None = None
    total_tokens: Count | None = None
    prompt_tokens_details: _Details | None = None
    completion_tokens_details: _Details | None = None
    prompt_cache_hit_tokens: Count | None = None  # DeepSeek's

    def read(self, service_tier: str | None = None) -> ReportedUsage:
        """OpenAI names the tier beside its usage object, and Anthropic inside it."""
        details = self.completion_tokens_details or self.output_tokens_details or _NO_DETAILS
        reasoning = details.reasoning_tokens or details.thinking_tokens or 0
        if self.prompt_tokens is None and self.completion_tokens is None:
            given, output = self.input_tokens, self.output_tokens
            cache = self.input_tokens_details
        else:
            given, output = self.prompt_tokens, self.completion_tokens
            cache = self.prompt_tokens_details or _NO_DETAILS
        if cache is None:
            # The top-level counts leave out what compaction used.
            compactions = (i._messages() for i in self.iterations or () if i.type == "compaction")
            usage, cached = sum(compactions, self._messages()), self.cache_read_input_tokens
        else:
            counts = cache.cached_tokens, self.prompt_cache_hit_tokens, self.cache_read_input_tokens
            cached = next((count for count in counts if count is not None), None)
            usage = Usage.from_total_input(
                given or 0,
                cache_read=cached or 0,
                cache_write=cache.cache_write_tokens or self.cache_creation_input_tokens or 0,
                output=self._billed_output(given or 0, output or 0, reasoning),
                cache_write_1h=self._written_for_an_hour(),
            )
            if output is not None:  # Gemini's thinking shows only in the total
                reasoning = reasoning or usage.output - output
        heard = (cache or _NO_DETAILS).audio_tokens or 0
        usage = usage.with_shares(reasoning, heard, details.audio_tokens or 0)
        billing = Billing(
            tier=tier_of(service_tier) or ("batch" if self.service_tier == "batch" else ""),
            fast=self.speed == "fast",
            regional=self.inference_geo == "us",
            web_searches=(self.server_tool_use or _NO_DETAILS).web_search_requests or 0,
        )
        return ReportedUsage(usage, billing, reasoning, reports_cache=cached is not None)

    def _messages(self) -> Usage:
        """Anthropic's input count alone leaves out the cached tokens."""
        written = self.cache_creation_input_tokens or 0
        return Usage(
            uncached=self.input_tokens or 0,
            cache_read=self.cache_read_input_tokens or 0,
            cache_write=written,
            output=self.output_tokens or 0,
            cache_write_1h=min(self._written_for_an_hour(), written),
        )

    def _written_for_an_hour(self) -> int:
        nested = (self.prompt_tokens_details or _NO_DETAILS).cache_creation_token_details
        return (self.cache_creation or nested or _NO_DETAILS).ephemeral_1h_input_tokens or 0

    def _billed_output(self, given: int, output: int, reasoning: int) -> int:
        """xAI and Gemini leave reasoning out of the output count, and bill it as output."""
        output = max(output, (self.total_tokens or 0) - given) if given else output
        return output + reasoning if reasoning > output else output


class _Modality(Struct, gc=False, rename="camel"):
    modality: str | None = None
    token_count: Count | None = None


class _GeminiUsage(Struct, gc=False, rename="camel"):
    prompt_token_count: Count | None = None
    tool_use_prompt_token_count: Count | None = None
    cached_content_token_count: Count | None = None
    candidates_token_count: Count | None = None
    thoughts_token_count: Count | None = None
    prompt_tokens_details: list[_Modality] | None = None
    cache_tokens_details: list[_Modality] | None = None
    candidates_tokens_details: list[_Modality] | None = None
    traffic_type: str | None = None

    def read(self, service_tier: str | None = None) -> ReportedUsage:
        """Thoughts and the results of Google's own tools are counted apart, and billed."""
        given = (self.prompt_token_count or 0) + (self.tool_use_prompt_token_count or 0)
        cached, thoughts = self.cached_content_token_count, self.thoughts_token_count or 0
        output = (self.candidates_token_count or 0) + thoughts
        heard = max(0, _audio(self.prompt_tokens_details) - _audio(self.cache_tokens_details))
        usage = Usage.from_total_input(given, cached or 0, 0, output).with_shares(
            thoughts, heard, _audio(self.candidates_tokens_details)
        )
        tier = service_tier or (self.traffic_type or "").lower().removeprefix("on_demand_")
        return ReportedUsage(usage, Billing(tier=tier_of(tier)), thoughts, cached is not None)


def _audio(counts: list[_Modality] | None) -> int:
    return sum(count.token_count or 0 for count in counts or () if count.modality == "AUDIO")


class _CacheWrite(Struct, gc=False, rename="camel"):
    ttl: str | None = None
    input_tokens: Count = 0


class _BedrockUsage(Struct, gc=False, rename="camel"):
    input_tokens: Count = 0  # without the cached ones
    output_tokens: Count = 0
    cache_read_input_tokens: Count | None = None
    cache_write_input_tokens: Count | None = None
    cache_details: list[_CacheWrite] | None = None

    def read(self, service_tier: str | None = None) -> ReportedUsage:
        cached, written = self.cache_read_input_tokens, self.cache_write_input_tokens or 0
        for_an_hour = sum(w.input_tokens for w in self.cache_details or () if w.ttl == "1h")
        usage = Usage(
            self.input_tokens, cached or 0, written, self.output_tokens, min(for_an_hour, written)
        )
        return ReportedUsage(usage, Billing(tier=tier_of(service_tier)), 0, cached is not None)


def _in_camel_case(value: Any) -> Any:
    """Google's Python SDK writes the API's fields in snake case."""
    if isinstance(value, list):
        return [_in_camel_case(item) for item in value]
    if isinstance(value, dict):
        return {_SNAKE.sub(lambda m: m[1].upper(), k): _in_camel_case(v) for k, v in value.items()}
    return value


def read_usage(reported: Any, service_tier: str | None = None) -> ReportedUsage:
    """From parsed JSON. Raises ValueError if a count cannot be one."""
    keys = reported if isinstance(reported, dict) else ()
    if "prompt_token_count" in keys or "promptTokenCount" in keys:
        gemini = msgspec.convert(_in_camel_case(reported), _GeminiUsage, strict=False)
        return gemini.read(service_tier)
    if "inputTokens" in keys:
        return msgspec.convert(reported, _BedrockUsage, strict=False).read(service_tier)
    return msgspec.convert(reported, RawUsage, strict=False).read(service_tier)


def tier_of(service_tier: str | None) -> str:
    """OpenAI's tier, if it changes the price."""
    return service_tier if service_tier in _OPENAI_TIERS else ""
