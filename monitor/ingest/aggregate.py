"""Calls and tasks, as NumPy columns, added up by hour and series. Nothing here reads the store."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from monitor.config.settings import Slo
from monitor.core.call import ErrorClass, Usage
from monitor.core.clock import HOUR
from monitor.core.rollup import FIVE_MINUTES_S, FiveMinutes, Rollup, SeriesKey
from monitor.core.sketch import bins_of
from monitor.core.work import sized_times

Cell = tuple[int, SeriesKey]  # an hour since the epoch, and a series
Column = NDArray[Any]

# A column holds an index into each of these.
ERRORS = (None, *ErrorClass)
ANOMALIES = ("", "truncated", "empty", "unexpected_script")
ENDINGS = ("", "call", "bad_request", "step")

_BAD_REQUEST = ERRORS.index(ErrorClass.BAD_REQUEST)
_BIN_OFFSET = 2**15  # makes any bin of a sketch fit in 16 bits


@dataclass
class Calls:
    """One row for each call. NaN stands for a number that is not known."""

    series: Column  # an index into the list of series
    at: Column  # Unix time of its end
    usage: Column  # whole numbers: a column for each field of Usage, in order
    has_usage: Column
    cost_usd: Column
    total_s: Column
    ttft_s: Column
    error: Column
    is_refused: Column
    anomaly: Column
    is_late: Column  # from a backlog

    @classmethod
    def of(cls, series: Column, at: Column, **columns: Column) -> "Calls":
        """Takes any other columns, and any fields of Usage, by name."""
        size, fields = len(at), Usage.__struct_fields__
        zeros, unknown = np.zeros(size, np.int64), np.full(size, np.nan)
        has_usage = np.full(size, not columns.keys().isdisjoint(fields))
        usage = np.column_stack([columns.pop(name, zeros) for name in fields]).astype(np.int64)
        usual = {"usage": usage, "has_usage": has_usage, "error": zeros, "anomaly": zeros}
        usual |= dict.fromkeys(("cost_usd", "total_s", "ttft_s"), unknown)
        usual |= dict.fromkeys(("is_refused", "is_late"), zeros.astype(bool))
        return cls(series, at, **usual | columns)

    def tokens(self, *fields: str) -> Column:
        total: Column = self.usage[:, [Usage.__struct_fields__.index(f) for f in fields]].sum(1)
        return total


@dataclass
class Tasks:
    """One row for each task that ended. Their series have no model."""

    series: Column
    at: Column
    ending: Column
    duration_s: Column
    steps: Column
    is_late: Column
    weight: Column  # 1, or -1 to take back a task that turned out to have gone on

    @classmethod
    def of_lone_calls(cls, calls: Calls, series: Column) -> "Tasks":
        """Where each call is a task by itself."""
        ending = np.where(calls.error == _BAD_REQUEST, 2, calls.error > 0)
        ones = np.ones(len(series), np.int64)
        return cls(series, calls.at, ending, calls.total_s, ones, calls.is_late, ones)


class Cells:
    """Rows, grouped by hour and series. Each method takes whole columns, and fills `rollups`."""

    def __init__(
        self, keys: Sequence[SeriesKey], series: Column, at: Column, weight: Column | None = None
    ) -> None:
        codes = (at // HOUR).astype(np.int64) * len(keys) + series
        distinct, self.index = np.unique(codes, return_inverse=True)
        self.weight = np.ones(len(at), np.int64) if weight is None else weight
        latest = np.zeros(len(distinct))
        np.maximum.at(latest, self.index, at * (self.weight > 0))
        self.cells = [(code // len(keys), keys[code % len(keys)]) for code in distinct.tolist()]
        self.rollups = [Rollup(last_at=last_at) for last_at in latest.tolist()]

    def sums(self, values: Column) -> list[float]:
        """For each of `rollups`."""
        sums: list[float] = np.bincount(self.index, values * self.weight, len(self.cells)).tolist()
        return sums

    def count(self, masks: Mapping[str, Column]) -> None:
        for name, mask in masks.items():
            for rollup, count in zip(self.rollups, self.sums(mask), strict=True):
                if count:
                    rollup.counts[name] = int(count)

    def sketch(self, name: str, values: Column, mask: Column | bool = True) -> None:
        rows = mask & ~np.isnan(values)
        codes = self.index[rows] << 16 | bins_of(values[rows]) + _BIN_OFFSET
        distinct, index = np.unique(codes, return_inverse=True)
        counts = np.bincount(index, self.weight[rows]).astype(np.int64).tolist()
        bins = ((distinct & 0xFFFF) - _BIN_OFFSET).tolist()
        edges = np.searchsorted(distinct >> 16, np.arange(len(self.cells) + 1)).tolist()
        for rollup, start, end in zip(self.rollups, edges, edges[1:], strict=False):
            if start < end:
                rollup.sketches[name] = dict(zip(bins[start:end], counts[start:end], strict=True))

    def times(self, name: str, sizes: Column, logs: Column, mask: Column) -> None:
        rows = mask & np.isfinite(logs)
        distinct, index = np.unique(self.index[rows] << 32 | sizes[rows] + 1, return_inverse=True)
        sums = (np.bincount(index, logs[rows] ** n).astype(np.int64).tolist() for n in range(3))
        for code, count, total, squares in zip(distinct.tolist(), *sums, strict=True):
            by_size = self.rollups[code >> 32].work.setdefault(name, {})
            by_size[(code & 0xFFFFFFFF) - 1] = count, total, squares

    def five_minutes(self, at: Column, *columns: Column) -> None:
        """Takes a column for each field of FiveMinutes."""
        codes = self.index << 4 | (at % HOUR // FIVE_MINUTES_S).astype(np.int64)
        used = np.flatnonzero(np.bincount(codes))
        sums = (np.bincount(codes, np.rint(c))[used].astype(np.int64).tolist() for c in columns)
        for code, part in zip(used.tolist(), map(FiveMinutes, *sums), strict=True):
            self.rollups[code >> 4].five_minutes[code & 15] = part

    def result(self) -> dict[Cell, Rollup]:
        return dict(zip(self.cells, self.rollups, strict=True))


def roll_up(calls: Calls, keys: Sequence[SeriesKey], slo: Slo) -> dict[Cell, Rollup]:
    """`keys` are the distinct series that `calls.series` points into."""
    cells = Cells(keys, calls.series, calls.at)
    failed, late = calls.error > 0, calls.is_late
    answered = ~failed  # a quick failure is not a quick answer
    slow = answered & is_slow(calls, keys, slo)
    cells.count(
        {
            "calls": failed | answered,
            "ok": answered & ~calls.is_refused,
            "refused": answered & calls.is_refused,
            "error": failed,
            **{f"error:{ERRORS[n]}": calls.error == n for n in _present(calls.error)},
            **{ANOMALIES[n]: calls.anomaly == n for n in _present(calls.anomaly)},
            "unpriced": np.isnan(calls.cost_usd) & (calls.has_usage | answered),
            "slow": slow,
            "late": late,
            "late:error": late & failed,
            "late:bad_request": late & (calls.error == _BAD_REQUEST),
            "late:slow": late & slow,
        }
    )
    usages = zip(*map(cells.sums, calls.usage.T), strict=True)
    costs = cells.sums(np.nan_to_num(calls.cost_usd))
    for rollup, usage, cost_usd in zip(cells.rollups, usages, costs, strict=True):
        rollup.usage, rollup.cost_usd = Usage(*map(int, usage)), cost_usd

    timed = answered & ~np.isnan(calls.total_s)
    amounts = np.where(timed, calls.total_s * 1e3, 0), np.nan_to_num(calls.cost_usd) * 1e9
    cells.five_minutes(calls.at, *(1.0 * m for m in (failed | answered, failed, timed)), *amounts)

    measured = answered & calls.has_usage
    answer_tokens = calls.tokens("output") - calls.tokens("reasoning")
    cells.sketch("ttft_s", calls.ttft_s, answered)
    cells.sketch("total_s", calls.total_s, answered)
    cells.sketch("input_tokens", calls.tokens("uncached", "cache_read", "cache_write"), measured)
    cells.sketch("output_tokens", answer_tokens, measured & (answer_tokens > 0))
    kinds = ("uncached", "cache_write"), ("cache_read",), ("output",), ("reasoning",)
    tokens = [calls.tokens(*fields) * calls.has_usage for fields in kinds]
    for name, sizes, logs in sized_times(calls.ttft_s, calls.total_s, *tokens):
        cells.times(name, sizes, logs, answered)
    return cells.result()


def roll_up_tasks(tasks: Tasks, keys: Sequence[SeriesKey]) -> dict[Cell, Rollup]:
    cells = Cells(keys, tasks.series, tasks.at, tasks.weight)
    masks = {"tasks": tasks.ending >= 0}
    masks |= {f"tasks:{ENDINGS[n]}": tasks.ending == n for n in _present(tasks.ending)}
    cells.count(masks | {f"late:{name}": mask & tasks.is_late for name, mask in masks.items()})
    cells.sketch("task_s", tasks.duration_s, tasks.ending == 0)
    # A loop that hits its limit fails, so failed tasks have their steps counted too.
    cells.sketch("task_steps", tasks.steps, tasks.steps > 0)
    return cells.result()


def _present(indexes: Column) -> list[int]:
    """Those other than zero."""
    return [n for n in np.flatnonzero(np.bincount(indexes)).tolist() if n]


def is_slow(calls: Calls, keys: Sequence[SeriesKey], slo: Slo) -> Column:
    of_service = {service: slo.of(service) for service in {key.service for key in keys}}
    objectives = [of_service[key.service] for key in keys]
    ttft = np.array([objective.ttft or np.inf for objective in objectives])
    total = np.array([objective.total or np.inf for objective in objectives])
    slow: Column = (calls.ttft_s > ttft[calls.series]) | (calls.total_s > total[calls.series])
    return slow
