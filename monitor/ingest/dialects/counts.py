"""Token counts, from a span's attributes or from the provider's own object that it passes on."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from monitor.core.call import STANDARD_BILLING, Billing, Usage
from monitor.core.usage import read_usage, tier_of
from monitor.ingest.records import CallFields
from monitor.ingest.span import Span

T = TypeVar("T")

# Their APIs leave reasoning out of the output count, so it shows only in the total.
_REASONS_APART = ("gemini", "grok")
_REQUEST = (
    *("gen_ai.input.messages", "gen_ai.system_instructions", "gen_ai.tool.definitions"),
    *("input.value", "llm.invocation_parameters", "ai.prompt.messages"),
)
_CACHE_MARK = re.compile(r'"(?:cache_control|cacheControl|cachePoint)": ?(\{[^{}]*\})')


def set_usage(
    meter: CallFields,
    given: int | None,
    output: int | None,
    read: int | None = None,
    write: int | None = None,
    reasoning: int | None = None,
    total: int | None = None,
    input_includes_cache: bool = True,
) -> None:
    """A total tells whether the cache and reasoning are inside the other counts, or beside them."""
    if given is None and output is None:
        if total and meter.operation:  # an embedding has only input
            meter.usage = Usage(total)
        return
    given, output, read, write = given or 0, output or 0, read or 0, write or 0
    reasoning, cached = reasoning or 0, read + write
    rest = total - given - output if total else 0
    if cached and rest in (cached, cached + reasoning):
        input_includes_cache, rest = False, rest - cached
    if rest > 0 and (rest == reasoning or any(name in meter.model for name in _REASONS_APART)):
        output, reasoning, rest = output + rest, reasoning or rest, 0
    elif reasoning > output:
        output += reasoning
    if input_includes_cache and given >= cached:
        given -= cached
    elif input_includes_cache:
        rest = cached
    meter.usage = Usage(given, read, write, output, 0, reasoning)
    meter.is_usage_inconsistent = rest != 0


def set_raw_usage(meter: CallFields, raw: Any, service_tier: Any = None) -> None:
    """The provider's object says more than the attributes, unless it is of half of a stream."""
    set_tier(meter, service_tier)
    if not raw:
        return
    try:
        usage, billing, *_ = read_usage(raw, service_tier)
    except (ValueError, RecursionError):
        return
    known = meter.usage or Usage()
    is_as_full = usage.input >= known.input and usage.cache_read >= known.cache_read
    if is_as_full and usage.output >= known.output and usage.input + usage.output:
        meter.usage = (
            usage
            if usage.reasoning
            else usage.with_shares(known.reasoning, usage.audio_input, usage.audio_output)
        )
        meter.is_usage_inconsistent = False
        if billing != STANDARD_BILLING:
            meter.billing = billing


def set_hour_share(meter: CallFields, span: Span) -> None:
    """Where the counts do not say, a request that asks only for the one-hour cache does."""
    if meter.usage and any(span.mentions('"1h"', key) for key in _REQUEST):
        marks = [mark for key in _REQUEST for mark in _CACHE_MARK.findall(span.text(key))]
        if marks and all('"1h"' in mark for mark in marks):
            meter.usage = replace(meter.usage, cache_write_1h=meter.usage.cache_write)


def set_tier(meter: CallFields, service_tier: Any) -> None:
    if service_tier and (tier := "batch" if service_tier == "batch" else tier_of(service_tier)):
        meter.billing = Billing(tier=tier)


def decoded(text: str, decoder: msgspec.json.Decoder[T]) -> T | None:
    """A call counts all the same when such an extra is absent, cut off or of another shape."""
    try:
        return decoder.decode(text) if text else None
    except (msgspec.DecodeError, RecursionError):
        return None


JSON_OBJECT = msgspec.json.Decoder(dict[str, Any])
