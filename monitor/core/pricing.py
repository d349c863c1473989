"""What a call cost: genai-prices, plus what it leaves out and the user's own prices."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from monitor.core.call import STANDARD_BILLING, Billing, Call, Usage
from monitor.core.model_names import BEDROCK_ID, known_name, without_route

if TYPE_CHECKING:
    from genai_prices.data_snapshot import DataSnapshot
    from genai_prices.types import ModelInfo

_BATCH_FACTOR = 0.5
_REGIONAL_FACTOR = 1.1
# Anthropic reports usage for a refusal that comes before any output, but bills only these.
# Billing of the last is undocumented, so it is taken as billed.
_BILLED_REFUSALS = frozenset({"bio", "frontier_llm", "reasoning_extraction", "cryptanalysis"})
# Listed prices change only on a date, or on the half hour for off-peak rates.
PRICE_PERIOD_S = 1800
# Under this provider the library goes by the model's name, or by a gateway's `vendor/model`.
_BY_NAME = "litellm"
# These name a protocol or a framework, and not who bills the call.
_NO_VENDOR = ("", "anthropic", "openai", "azure", "langchain", "litellm", "strands-agents")
_SELF_HOSTED = ("ollama", "ollama_chat", "vllm", "hosted_vllm", "sglang", "lm_studio", "llama_cpp")
# Only its maker sets such a model's price. One with open weights has a price at each host.
PROPRIETARY = re.compile(r"claude|gemini|grok|gpt-(?!oss)|o\d|text-embedding-(3|ada)")
_SPELLINGS = {"x_ai": "x-ai", "fireworks_ai": "fireworks", "moonshot": "moonshotai"}


class Rates(NamedTuple):
    """Dollars per million tokens, and per thousand searches or requests."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float
    web_search: float | None = None
    request: float = 0.0
    audio_input: float | None = None  # None: as text
    audio_output: float | None = None


# Long-context tiers, highest first: (applies above this many input tokens, rates, token factor).
_Tiers = tuple[tuple[int, Rates, float], ...]


class Pricer:
    """Resolves each model's rates once, because the library takes 87 µs for every call."""

    def __init__(self, own_prices: Mapping[str, Rates] | None = None) -> None:
        self._own = {model.lower(): rates for model, rates in (own_prices or {}).items()}
        self._tiers = lru_cache(maxsize=4096)(self._resolve)

    def cost(
        self,
        provider: str,
        model: str,
        usage: Usage,
        at: float,
        billing: Billing = STANDARD_BILLING,
        requested_model: str = "",
    ) -> float | None:
        """Dollars, or None when the price is not known."""
        tiers = self._tiers(
            provider, model, requested_model, billing.tier, billing.fast, at // PRICE_PERIOD_S
        )
        for above, rates, factor in tiers:
            if above and usage.input <= above:
                continue
            if billing.web_searches and rates.web_search is None:
                return None
            tokens = (
                usage.uncached * rates.input
                + usage.cache_read * rates.cache_read
                + (usage.cache_write - usage.cache_write_1h) * rates.cache_write
                + usage.cache_write_1h * rates.cache_write_1h
                + usage.output * rates.output
            )
            if usage.audio_input and rates.audio_input:
                tokens += usage.audio_input * (rates.audio_input - rates.input)
            if usage.audio_output and rates.audio_output:
                tokens += usage.audio_output * (rates.audio_output - rates.output)
            tokens *= factor * _REGIONAL_FACTOR if billing.regional else factor
            fees = rates.request + billing.web_searches * (rates.web_search or 0)
            return tokens / 1e6 + fees / 1e3
        return None

    def tier_floors(self, provider: str, model: str, at: float) -> list[int]:
        """The input tokens above which each rate applies. Within one, cost is linear in tokens."""
        tiers = self._tiers(provider, model, "", "", False, at // PRICE_PERIOD_S)
        return sorted(above for above, _, _ in tiers)

    def cost_of(self, call: Call) -> float | None:
        if call.usage is None:
            return None
        cost = self.cost(
            call.provider, call.model, call.usage, call.at, call.billing, call.requested_model
        )
        return 0.0 if cost and call.stop_reason == "refusal" and _is_waived(call) else cost

    def _resolve(
        self, provider: str, served: str, requested: str, tier: str, fast: bool, period: float
    ) -> _Tiers:
        batch_factor = _BATCH_FACTOR if tier == "batch" else 1.0
        for name in (served, requested, known_name(served)):
            if own := self._own.get(name.lower() + ("/fast" if fast else "")):
                return ((0, own, batch_factor),)

        # Bedrock's reply drops the prefix of the model id that says whether it is regional.
        # Elsewhere the request's name must not stand in: a gateway may have served anything.
        names = (requested, served) if provider.startswith("aws") else (served,)
        model = next(filter(None, (_listed_model(provider, name) for name in names)), None)
        if model is None:
            return ()

        moment = datetime.fromtimestamp(period * PRICE_PERIOD_S, UTC)
        context = {"processing": "batch"} if tier == "batch" else {"service_tier": tier}
        standard = model.get_prices(moment)
        if fast:
            if model.get_prices(moment, {"speed": "fast"}) == standard:
                return ()
            context = {"speed": "fast"}
        prices = model.get_prices(moment, context)
        if prices != standard and not fast:
            batch_factor = 1.0  # the table has this model's own batch prices
        return tuple((above, rates, batch_factor) for above, rates in _tiers_of(vars(prices)))


def _is_waived(call: Call) -> bool:
    return (
        "claude" in call.model
        and call.usage is not None
        and call.usage.output == 0
        and call.refusal_category not in _BILLED_REFUSALS
    )


def _price_list() -> "DataSnapshot":
    # Slow to import, and commands that only read the store price nothing.
    from genai_prices.data_snapshot import get_snapshot

    return get_snapshot()


@lru_cache(maxsize=1024)
def provider_at(url: str, default: str) -> str:
    """Many providers speak OpenAI's protocol, each at its own prices."""
    try:
        return _price_list().find_provider(None, None, url).id
    except LookupError:
        return default


def _listed_model(provider: str, name: str) -> "ModelInfo | None":
    """Under its provider, or else by its name alone where the provider's is no help."""
    provider, bare = provider.lower(), without_route(name)
    provider = "google" if provider.startswith("gcp.") else _SPELLINGS.get(provider, provider)
    places = [(provider, name), (provider, bare)] if provider else []
    if provider not in _SELF_HOSTED:
        if BEDROCK_ID.match(bare):
            places.append(("aws", bare))
        elif provider in _NO_VENDOR or PROPRIETARY.match(bare.lower()):
            maker = "openai" if bare.startswith("text-embedding-") else _BY_NAME
            places += [(_BY_NAME, name), (maker, bare), (maker, known_name(name))]
    for provider_id, model in places:
        try:
            return _price_list().find_provider_model(model, None, provider_id, None)[1]
        except LookupError:
            continue
    return None


def _tiers_of(prices: Mapping[str, Any]) -> list[tuple[int, Rates]]:
    if prices.get("input_mtok") is None:
        return []
    starts = {tier.start for price in prices.values() for tier in getattr(price, "tiers", ())}
    return [(above, _rates_above(prices, above)) for above in sorted({0, *starts}, reverse=True)]


def _rates_above(prices: Mapping[str, Any], tokens: int) -> Rates:
    def rate(key: str, otherwise: float) -> float:
        price = prices.get(key)
        if price is not None and hasattr(price, "tiers"):
            price = [price.base, *(t.price for t in price.tiers if t.start <= tokens)][-1]
        return otherwise if price is None else float(price)

    plain = rate("input_mtok", 0)
    write = rate("cache_write_mtok", plain)
    return Rates(
        input=plain,
        output=rate("output_mtok", 0),
        cache_read=rate("cache_read_mtok", plain),
        cache_write=write,
        cache_write_1h=rate("cache_write_1h_mtok", write),
        web_search=rate("web_searches_kcount", 0) or None,
        request=rate("requests_kcount", 0),
        audio_input=rate("input_audio_mtok", 0) or None,
        audio_output=rate("output_audio_mtok", 0) or None,
    )
