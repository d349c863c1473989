"""What a service's spans lacked in the past hour, and what to change in their producer."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from monitor.core.clock import HOUR
from monitor.store import rollups

if TYPE_CHECKING:
    from monitor.ingest.dialects.base import Dialect

_MIN_SHARE = 0.02
_GAPS = {
    "no_content": "carry no text",
    "answer_missing": "carry no answer",
    "context_lost": "have lost their documents",
    "cut_off": "have their text cut off",
    "slow_pattern": "have their text withheld",
}
_USAGE_PROBLEMS = {
    "missing": "have no token counts, so are unpriced",
    "partial": "lack some token counts, so their cost may be wrong",
    "inconsistent": "have token counts that do not add up, so their cost may be wrong",
}


def advice(
    connection: Connection, now: float, services: Collection[str] | None = None
) -> list[str]:
    found = rollups.counts_since(connection, now - HOUR, services)
    return [
        f"{service}: {line}"
        for service, counts in sorted(found.items())
        for line in (*_about_text(counts), *_about_cost(counts), *_about_shapes(counts))
    ]


def _about_text(counts: Counter[str]) -> Iterator[str]:
    texts = _by_problem(counts, "text")
    sampled = sum(count for _, _, count in texts)
    for gap, name, count in texts:
        if gap in _GAPS and count >= _MIN_SHARE * sampled:
            dialect = _dialect(name)
            cure = {
                "context_lost": dialect.context_advice,
                "cut_off": dialect.length_advice,
                "slow_pattern": "simplify the pattern under `redact` that the log names",
            }.get(gap, dialect.advice)
            yield f"{count / sampled:.0%} of sampled calls {_GAPS[gap]}, so are unscored; {cure}"


def _about_cost(counts: Counter[str]) -> Iterator[str]:
    calls, without_price = counts["calls"], counts["unpriced"]
    for problem, name, count in _by_problem(counts, "usage"):
        without_price -= count if problem == "missing" else 0
        if count >= _MIN_SHARE * calls > 0:
            cure = _dialect(name).usage_advice
            yield f"{count / calls:.0%} of calls {_USAGE_PROBLEMS[problem]}; {cure}"
    if without_price >= _MIN_SHARE * calls > 0:
        yield f"{without_price / calls:.0%} of calls are unpriced; add their model to `prices`"


def _about_shapes(counts: Counter[str]) -> Iterator[str]:
    unknown = sum(count for name, count in counts.items() if name.startswith("unknown:"))
    if unknown and unknown >= _MIN_SHARE * counts["calls"]:
        spans = "1 span looks" if unknown == 1 else f"{unknown:,} spans look"
        yield (
            f"{spans} like a model call in a shape that evalmon cannot read; unless another span "
            "describes the same call, set gen_ai.request.model, gen_ai.usage.input_tokens and "
            "gen_ai.usage.output_tokens"
        )


def _by_problem(counts: Counter[str], kind: str) -> list[tuple[str, str, int]]:
    """The counts named `kind:problem:dialect`, the largest first."""
    named = [
        (name.split(":"), n) for name, n in counts.most_common() if name.startswith(f"{kind}:")
    ]
    return [(parts[1], parts[2], n) for parts, n in named]


def _dialect(name: str) -> "Dialect":
    # Slow to import, and most services need no advice.
    from monitor.ingest.dialects import DIALECTS, otel_genai

    return DIALECTS.get(name, otel_genai.DIALECT)
