"""Gathers columns of calls, from any number of files, into each service's traffic."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from monitor.backtest.csv_file import COLUMNS, MISSING, NUMBERS
from monitor.backtest.lone_calls import UNKNOWN_MODEL, costs_of, traffic_of
from monitor.backtest.traffic import Traffic
from monitor.config.settings import Settings
from monitor.core.call import ErrorClass
from monitor.core.failures import classify, is_policy_block, status_in
from monitor.core.rollup import AGENT, ENVIRONMENT, OPERATION, SERVICE_VERSION, SeriesKey
from monitor.ingest.aggregate import ERRORS, Calls, Column

_OWN_LABELS = {
    ENVIRONMENT: ["deployment.environment.name", "deployment.environment", "env"],
    SERVICE_VERSION: ["service.version", "version", "release"],
    OPERATION: ["gen_ai.operation.name"],
    AGENT: ["gen_ai.agent.name"],
}
_NO_ERROR = MISSING | {"0", "0.0", "f", "false", "no", "ok", "success", "unset"}
_STATUS_LINE = re.compile(r"(?:http )?(\d{3})(?:\.0| (?:ok|created|accepted))?")
_REFUSED = -1  # in place of an error


class Table:
    def __init__(self, settings: Settings) -> None:
        self.ignored: set[str] = set()  # columns that are neither read nor a label
        self.lack_errors: set[str] = set()  # services that came with no `error` column
        self._settings, self._pricer = settings, settings.pricer()
        labels = {**_OWN_LABELS, **settings.traffic.labels}
        self.label_of = {
            column.lower(): label for label, names in labels.items() for column in (*names, label)
        }
        self._series: dict[tuple[str, SeriesKey], int] = {}  # with its provider
        self._parts: defaultdict[str, list[dict[str, Column]]] = defaultdict(list)

    def add(self, columns: Mapping[str, Any]) -> None:
        """As `csv_file.read` gives them."""
        labels = {self.label_of[name]: columns[name] for name in columns if name in self.label_of}
        self.ignored |= columns.keys() - self.label_of.keys() - COLUMNS - {""}
        size = len(columns["time"])
        texts = [columns.get("provider", [""] * size), columns["service"], columns["model"]]
        distinct, codes = _distinct(list(zip(*texts, *labels.values(), strict=True)))
        named = [_series_of(row, labels) for row in distinct]
        numbers = [self._series.setdefault(series, len(self._series)) for series in named]
        errors, error_codes = _distinct(columns.get("error", [""] * size))
        part = {name: np.asarray(columns[name], float) for name in NUMBERS if name in columns}
        part["series"] = np.array(numbers, np.int32)[codes]
        part["error"] = np.array([_error(text) for text in errors], np.int8)[error_codes]
        services, of_series = _distinct([key.service for _, key in named])
        self.lack_errors.update(() if "error" in columns else services)
        order = of_series[codes].argsort(kind="stable")
        edges = np.flatnonzero(np.diff(of_series[codes][order])) + 1
        for service, rows in zip(services, np.split(order, edges), strict=True):
            self._parts[service].append({name: column[rows] for name, column in part.items()})

    def spans(self) -> dict[str, tuple[float, float]]:
        """The first and last call of each service."""
        return {
            service: (min(p["time"].min() for p in parts), max(p["time"].max() for p in parts))
            for service, parts in self._parts.items()
        }

    def traffic(self) -> Iterator[Traffic]:
        """One service at a time, since its calls take more memory this way."""
        every = list(self._series)
        for _, parts in sorted(self._parts.items()):
            order = np.concatenate([part["time"] for part in parts]).argsort(kind="stable")
            columns = {name: _joined(parts, name)[order] for name in (*NUMBERS, "series", "error")}
            present, series = np.unique(columns["series"], return_inverse=True)
            own = [every[number] for number in present.tolist()]
            calls = _calls(columns, series)
            models, of_series = _distinct([(provider, key.model) for provider, key in own])
            calls.cost_usd = costs_of(calls, models, of_series[series], self._pricer)
            yield traffic_of(calls, [key for _, key in own], self._settings)


def _distinct(values: Sequence[Any]) -> tuple[list[Any], Column]:
    """In order of first appearance, and each value's index among them."""
    index = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return list(index), np.fromiter(map(index.__getitem__, values), np.int64, len(values))


def _series_of(row: Sequence[str], labels: Mapping[str, Any]) -> tuple[str, SeriesKey]:
    provider, service, model, *values = (text.strip() for text in row)
    own = {n: v for n, v in zip(labels, values, strict=True) if v.lower() not in MISSING}
    if own.get(OPERATION) == "chat":
        del own[OPERATION]
    model = UNKNOWN_MODEL if model.lower() in MISSING else model  # a key with none is of tasks
    return provider.lower(), SeriesKey(service, model, tuple(sorted(own.items())))


@lru_cache(maxsize=4096)
def _error(text: str) -> int:
    """A status, one of evalmon's classes, or an error's name or message."""
    name = text.strip().lower().removeprefix("status_code_")  # as OTLP names a span's status
    status = int(line[1]) if (line := _STATUS_LINE.fullmatch(name)) else status_in(text)
    if name in _NO_ERROR or 200 <= (status or 0) < 300:
        return 0
    if is_policy_block(name):
        return _REFUSED
    is_class = name in list(ErrorClass) and name != ErrorClass.MONITOR
    return ERRORS.index(ErrorClass(name) if is_class else classify(status, text))


def _joined(parts: Sequence[Mapping[str, Column]], name: str) -> Column:
    return np.concatenate(
        [part[name] if name in part else np.full(len(part["time"]), np.nan) for part in parts]
    )


def _calls(columns: Mapping[str, Column], series: Column) -> Calls:
    total, read, written, output, reasoning = (
        np.nan_to_num(columns[f"{name}_tokens"])
        for name in ("input", "cache_read", "cache_write", "output", "reasoning")
    )
    error, cached = columns["error"], read + written
    is_known = ~(np.isnan(columns["input_tokens"]) & np.isnan(columns["output_tokens"]))
    return Calls.of(
        series,
        columns["time"],
        # As `Usage.from_total_input`: a total below its own parts cannot include them.
        uncached=np.where(total >= cached, total - cached, total),
        cache_read=read,
        cache_write=written,
        output=output,
        reasoning=np.minimum(reasoning, output),
        has_usage=is_known & ((error == 0) | (total + cached + output > 0)),
        total_s=columns["duration_s"],
        ttft_s=columns["ttft_s"],
        error=np.maximum(error, 0),
        is_refused=error == _REFUSED,
    )
