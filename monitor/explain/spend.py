"""What a change in a service's cost comes to, and what it is made of."""

from collections.abc import Iterable
from math import log, prod

from sqlalchemy import Connection

from monitor.core.call import Usage
from monitor.core.format import quantity
from monitor.core.rollup import Rollup, SeriesKey
from monitor.detection.prices import list_price
from monitor.explain.comparisons import Vantage, rollups_around
from monitor.explain.explanation import Cause
from monitor.load import Config
from monitor.stats.cost_split import CostSplit, Spend, split_cost


def around(connection: Connection, path: Vantage, split: float, now: float) -> tuple[Spend, Spend]:
    before, after, _ = rollups_around(connection, path.source, split, now)
    return _spend(path, before), _spend(path, after)


def split_of(config: Config, before: Spend, after: Spend, now: float) -> CostSplit | None:
    return split_cost(before, after, list_price(config.settings, now))


def in_words(before: Spend, after: Spend) -> str:
    """A median hides a few dear tasks, and the bill does not."""
    if not after.tasks:
        return ""
    was, usd = (sum(usd for _, usd in side.by_model.values()) for side in (before, after))
    sentence = (
        f"{after.tasks:,} tasks cost {quantity(usd, 'usd')} in all, a mean of "
        f"{quantity(usd / after.tasks, 'usd')}."
    )
    if not (was and before.tasks):
        return sentence
    mean, times = was / before.tasks, usd / after.tasks / (was / before.tasks)
    return f"{sentence} That is {times:.1f} times the earlier mean, {quantity(mean, 'usd')}."


def as_cause(split: CostSplit) -> Cause:
    factors = sorted(split._asdict().items(), key=lambda pair: -abs(log(pair[1])))
    parts = ", ".join(f"{name} {_percent(factor)}" for name, factor in factors)
    sentence = f"The mean cost of a task changed by {_percent(prod(split))}: {parts}."
    return Cause("cost", factors[0][0], sentence)


def _percent(factor: float) -> str:
    return f"{round(100 * (factor - 1)):+d}%"


def _spend(path: Vantage, rollups: Iterable[tuple[SeriesKey, Rollup]]) -> Spend:
    tasks, by_model = 0, dict[str, tuple[Usage, float]]()
    for key, rollup in rollups:
        if path.takes(dict(key.labels)):
            tasks += sum(rollup.sketches.get("task_cost_usd", {}).values())
            if rollup.cost_usd:
                usage, usd = by_model.get(key.model, (Usage(), 0.0))
                by_model[key.model] = usage + rollup.usage, usd + rollup.cost_usd
    return Spend(tasks, by_model)
