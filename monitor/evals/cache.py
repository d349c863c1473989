"""Did the second of two identical calls read the first one's prefix from the cache?"""

import os
import re

from msgspec.structs import replace

from monitor.config.settings import Objectives
from monitor.config.targets import Target
from monitor.core.call import Call, Usage
from monitor.core.pricing import Pricer
from monitor.core.request import Request
from monitor.core.verdict import Outcome, Verdict, unscored
from monitor.evals.base import EvalKind, FixedLimit, PassRateCheck, Run, Send, Suite
from monitor.evals.cases import Case
from monitor.evals.thresholds import Threshold
from monitor.signals import catalogue
from monitor.stats.cusum import CusumParams

_FILLER = "Entry {} records that every parcel leaving this morning was weighed before dispatch."
# Each word is at least one token, so counting words errs on the side of a longer prefix.
_WORDS_IN_FILLER = len(_FILLER.split())
_MARGIN = 1.1


# Below its minimum a prefix silently goes uncached. A Claude model that is not listed here is
# given the highest minimum that any has had.
_MINIMUM_PREFIX_TOKENS = (
    (r"claude-(opus-5(?!-[6-9])|sonnet-5-5|haiku-5-5|fable)", 512),
    (r"claude-(opus-4-8|sonnet-4|sonnet-5(?!-[6-9]))", 1024),
    (r"claude-opus-4-7", 2048),
    (r"claude|gemini", 4096),
    (r"", 1024),
)
# Anthropic's pages and other sources differ on these by a factor of two.
_DISPUTED = re.compile(r"claude-(sonnet-4-6|opus-4-7)")


def minimum_prefix(model: str) -> int:
    return next(tokens for pattern, tokens in _MINIMUM_PREFIX_TOKENS if re.search(pattern, model))


def score_cache(write: Call, read: Call, pricer: Pricer) -> Verdict:
    if not (write.usage and read.usage and (write.reports_cache or read.reports_cache)):
        return unscored("cache", "no_cache_counts", "the endpoint does not report cached tokens")
    result = _result(write.usage, read.usage, read.model)
    detail = {"result": result, "hit_ratio": read.usage.cache_read / max(read.usage.input, 1)}
    if result == "hit":
        detail |= {"saved_s": _time_saved(write, read), "saved_usd": _money_saved(read, pricer)}
        return Verdict("cache", Outcome.PASS, code=result, detail=detail)

    if result == "miss":
        reason = "the prefix was not read back"
    else:
        reason = f"nothing was cached: the prompt has {read.usage.input:,} tokens"
        if read.usage.input < (minimum := minimum_prefix(read.model)):
            reason += f", and this model's minimum is taken to be {minimum:,}"
    if read.cache_miss_reason:
        reason += f"; the API says {read.cache_miss_reason}"
        detail["miss_reason"] = read.cache_miss_reason
    return Verdict("cache", Outcome.FAIL, reason, result, detail)


def _result(write: Usage, read: Usage, model: str) -> str:
    # Servers that cache on their own report no writes, and the whole prompt should come back.
    # A few tokens of chat template do so on any two calls, and are not a hit.
    marked = write.cache_write or read.cache_write
    prefix = write.cache_write + write.cache_read
    expected = prefix if marked or prefix == read.cache_read >= 256 else write.input
    if read.cache_read and read.cache_read >= expected / 2:
        return "hit"
    caches_unasked = "claude" not in model and read.input >= minimum_prefix(model)
    return "miss" if marked or write.cache_read or caches_unasked else "never_cached"


def _time_saved(write: Call, read: Call) -> float | None:
    assert write.usage
    assert read.usage
    if write.usage.cache_read >= read.usage.cache_read / 2:
        return None  # the prefix was warm already, so there is no cold call to compare with
    cold, warm = (call.timing.ttft_s or call.timing.total_s or 0 for call in (write, read))
    return cold - warm


def _money_saved(read: Call, pricer: Pricer) -> float | None:
    assert read.usage
    cold = Usage(uncached=read.usage.input, output=read.usage.output)
    cost = pricer.cost(read.provider, read.model, cold, read.at, read.billing, read.requested_model)
    return None if cost is None or read.cost_usd is None else cost - read.cost_usd


def _fresh_prefix(tokens: int) -> str:
    """It opens with something new, so that the first call of the pair is really cold."""
    lines = range(int(tokens * _MARGIN / _WORDS_IN_FILLER) + 1)
    heading = f"{os.urandom(8).hex()} Answer briefly. This log is background only."
    return "\n".join([heading, *map(_FILLER.format, lines)])


class Cache(EvalKind[Case, Threshold]):
    name = "cache"
    case_type, threshold_type = Case, Threshold
    schedule = "hourly"
    repeats_only_in_gate = is_sequential = True
    cache_results = ("hit", "miss", "never_cached")
    min_cases = 1

    def request(self, request: Request, target: Target) -> Request:
        tokens = minimum_prefix(target.model) * (2 if _DISPUTED.search(target.model) else 1)
        system = request.system or _fresh_prefix(tokens)
        return replace(request, system=system, cache_prefix=True, diagnose_cache=True)

    async def run(self, case: Case, request: Request, send: Send) -> list[Call | None]:
        """An hourly probe outlives the cache, so only a read straight after a write can hit."""
        if not (write := await send(request)) or write.error:
            return [write]
        return [write, await send(replace(request, previous_response_id=write.response_id))]

    def step(self, case: Case, index: int) -> str:
        return ("write", "read")[index]

    def usual_calls(self, case: Case) -> int:
        return 2

    def likely_usage(self, case: Case, request: Request) -> Usage:
        tokens = request.likely_input_tokens()
        return Usage(
            cache_write=tokens, cache_read=tokens, output=2 * request.likely_output_tokens()
        )

    def score(self, case: Case, threshold: Threshold, run: Run) -> Verdict:
        return score_cache(run.calls[0], run.calls[-1], run.pricer)

    def checks(self, suite: Suite, threshold: Threshold) -> list[PassRateCheck]:
        return [PassRateCheck(catalogue.CACHE_HIT, 0.0)]

    def fixed_limit(self, suite: Suite, threshold: Threshold, objectives: Objectives) -> FixedLimit:
        params = CusumParams.for_cache_misses()
        return FixedLimit(catalogue.CACHE_HIT, 1 - params.good, params)
