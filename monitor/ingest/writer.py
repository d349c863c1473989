"""Collects what one transaction counts, and writes it as rollups, metrics and samples."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from math import nan

import numpy as np
from msgspec.structs import astuple
from sqlalchemy import Connection

from monitor.core.call import USAGE_TYPES, Feedback, Usage
from monitor.core.clock import HOUR
from monitor.core.metrics import Labels, MetricBatch
from monitor.core.model_names import known_name
from monitor.core.rollup import (
    ENVIRONMENT,
    OPERATION,
    Outcomes,
    Rollup,
    SeriesKey,
    without_snapshot,
)
from monitor.core.sketch import merge_into, sketch_of
from monitor.export import catalogue as metrics
from monitor.ingest.aggregate import (
    ANOMALIES,
    ENDINGS,
    ERRORS,
    Calls,
    Cell,
    Tasks,
    roll_up,
    roll_up_tasks,
)
from monitor.ingest.assembly import LiveCall
from monitor.ingest.cardinality import CardinalityLimiter
from monitor.ingest.correlate import TaskCost
from monitor.ingest.records import Role, SpanRecord
from monitor.ingest.report_labels import LabelledSums, split
from monitor.ingest.tasks import Ended
from monitor.judge import sampler
from monitor.load import Config
from monitor.store import calls, canaries, events, outlines, rollups, totals
from monitor.store.calls import Sample
from monitor.store.outlines import Outline
from monitor.store.sql import to_json

_OUTCOMES = ("ok", "refused", "error")
_FAILED_UNNAMED = "(failed)"
_NO_USAGE = astuple(Usage())
_CALL_WIDTH = 10 + len(_NO_USAGE)
_ERROR_INDEX = {kind: n for n, kind in enumerate(ERRORS)}
_ANOMALY_INDEX = {name: n for n, name in enumerate(ANOMALIES)}


class Writer:
    def __init__(
        self, config: Config, limiter: CardinalityLimiter, due: Collection[Sequence[SpanRecord]]
    ) -> None:
        self.updates = MetricBatch()
        self.outlines: list[Outline] = []
        self._config, self._limiter, self._due = config, limiter, due
        self._index: dict[SeriesKey, int] = {}
        self._resolved: dict[tuple[str, str, Labels], tuple[SeriesKey, int, list[str]]] = {}
        self._calls: list[float] = []  # row after row, which NumPy reads fastest
        self._tasks: list[float] = []
        self._rollups: defaultdict[Cell, Rollup] = defaultdict(Rollup)
        self._task_costs: defaultdict[Cell, list[float]] = defaultdict(list)
        self._outgrown_task_costs: defaultdict[Cell, list[float]] = defaultdict(list)
        self._new_task_costs: defaultdict[SeriesKey, int] = defaultdict(int)
        self._samples: list[Sample] = []
        self._session_keys: dict[bytes, int] = {}
        self._feedback: list[SpanRecord] = []
        self._labelled = LabelledSums()

    def series_of(self, service: str, labels: Labels) -> SeriesKey:
        """For what belongs to no one model."""
        labels = split(labels)[0]
        return (self._resolved.get((service, "", labels)) or self._resolve(service, "", labels))[0]

    def _resolve(
        self, service: str, model: str, labels: Labels
    ) -> tuple[SeriesKey, int, list[str]]:
        name = model and self._model_label(service, known_name(model), labels)
        series, overflowed = self._limiter.slice_for(service, name, labels)
        found = series, self._index.setdefault(series, len(self._index)), overflowed
        self._resolved[service, model, labels] = found
        return found

    def _model_label(self, service: str, model: str, labels: Labels) -> str:
        """A failed call, and with some producers a stream, names only the alias that was asked for.

        It counts under the dated snapshot that the service's other calls name. One that names no
        model at all counts under the service's model, if it has only one.
        """
        known = self._limiter.models_of(service, dict(labels).get(ENVIRONMENT, ""))
        arriving = self._arriving_models.get(service, ())
        if model == _FAILED_UNNAMED:
            models = {without_snapshot(m) for m in (*known, *arriving) if "embed" not in m}
            models -= {"", "unknown"}
            model = models.pop() if len(models) == 1 else "unknown"
        snapshots = (m for m in (*known, *arriving) if m != model == without_snapshot(m))
        return max(snapshots, default=model)

    @cached_property
    def _arriving_models(self) -> dict[str, set[str]]:
        models = defaultdict(set)
        for service, model in {(r.service, r.fields.model) for own in self._due for r in own}:
            models[service].add(known_name(model))
        return models

    def add_call(self, live: LiveCall, costs: dict[int, TaskCost]) -> None:
        call, record = live.call, live.record
        labels, for_reports = split(live.labels)
        wanted = call.source, call.model or (_FAILED_UNNAMED if call.error else "unknown"), labels
        series, index, overflowed = self._resolved.get(wanted) or self._resolve(*wanted)
        if for_reports:
            self._labelled.add_call(call, series.service, for_reports)
        for label in overflowed:
            self.updates.add(metrics.TRAFFIC_OVERFLOW, label=label)
        usage, fields, cost_usd = call.usage, record.fields, call.cost_usd
        self._calls += (
            index,
            call.at,
            usage is not None,
            nan if cost_usd is None else cost_usd,
            nan if fields.duration_s is None else fields.duration_s,
            nan if fields.ttft_s is None else fields.ttft_s,
            _ERROR_INDEX[call.error.kind] if call.error else 0,
            call.stop_reason == "refusal",
            _ANOMALY_INDEX[live.anomaly],
            live.is_late,
        )
        self._calls += _NO_USAGE if usage is None else astuple(usage)
        cell = int(call.at // HOUR), series
        if usage is None or fields.is_usage_partial or fields.is_usage_inconsistent:
            self._count_doubtful_usage(cell, live)
        if call.content is not None:
            self._samples.append(Sample(call, series, record.rate))
            if record.session_key is not None:
                self._session_keys[call.span_id] = record.session_key
            if not (call.operation or (call.error and call.content.gap)):  # none to judge
                self._count(cell, f"text:{call.content.gap or 'whole'}:{record.dialect}")
        if cost_usd is None:
            return
        # A task's cost is its whole trace's, so each further call takes the earlier figure back.
        if task := costs.get(record.keys[0]):
            self._outgrown_task_costs[task.hour, task.series].append(task.cost_usd)
            task.cost_usd += cost_usd
            if not call.operation and task.series.label(OPERATION):
                task.series = series
            cell = task.hour, task.series
        else:
            task = costs[record.keys[0]] = TaskCost(cell[0], series, cost_usd)
            self._new_task_costs[series] += 1
        self._task_costs[cell].append(task.cost_usd)

    def add_task(self, task: Ended, weight: int = 1) -> None:
        if task.report_labels:
            self._labelled.add_task(task.at, task.series.service, task.report_labels, weight)
        self._tasks += (
            self._index.setdefault(task.series, len(self._index)),
            task.at,
            task.ending,
            nan if task.duration_s is None else task.duration_s,
            task.steps,
            task.is_late,
            weight,
        )

    def add_other(self, record: SpanRecord, labels: Labels, at: float) -> None:
        """A tool's run, a retrieval, feedback, or a span of an unknown shape."""
        fields, series = record.fields, self.series_of(record.service, labels)
        cell = int(at // HOUR), series
        if fields.role is Role.TOOL:
            own = Outcomes(1, int(record.identity.failed), fields.duration_s or 0.0)
            self._add_named(self._rollups[cell].tools, series, "tool", fields.name, own)
        elif fields.role is Role.FEEDBACK:
            own = Outcomes(1, int(fields.is_bad), fields.score or 0.0)
            self._add_named(self._rollups[cell].feedback, series, "name", fields.name, own)
            self._feedback.append(record)
        elif fields.role is Role.UNKNOWN:
            self._count(cell, f"unknown:{record.dialect}")
            self.updates.add(metrics.TRAFFIC_DROPPED, reason="unknown_shape")
        elif fields.is_empty is not None and not fields.error:
            self._count(cell, "retrievals")
            if fields.is_empty:
                self._count(cell, "empty_retrievals")

    def write(self, connection: Connection, now: float, owed: dict[str, float]) -> None:
        keys = list(self._index)
        if self._calls:
            self._add_up_calls(keys)
        if self._tasks:
            self._add_up_tasks(keys)
        for cell, costs in self._task_costs.items():
            self._rollups[cell].sketches["task_cost_usd"] = sketch_of(costs)
        for cell, costs in self._outgrown_task_costs.items():
            taken_back = {index: -count for index, count in sketch_of(costs).items()}
            merge_into(self._rollups[cell].sketches.setdefault("task_cost_usd", {}), taken_back)
        for series, count in self._new_task_costs.items():
            self.updates.add(metrics.TRAFFIC_TASKS, count, **series.as_labels())
        for (_, series), rollup in self._rollups.items():
            count_metrics(self.updates, series, rollup)
        _carry_decreases(self.updates, owed)

        for service, label, before, after in self._limiter.take_changes():
            earlier = rollups.series_before_silence(connection, service, now)
            if any(series.as_labels().get(label) == after for series in earlier):
                continue  # it is back as it was
            events.add(connection, events.Event(now, label, service, before, after))
            first_at = self._first_call_at(service, label, after) or now
            canaries.note_first_call(connection, service, label, after, first_at)
        rollups.add(connection, self._rollups)
        self._labelled.write(connection, self._config.settings.traffic.report_labels)
        totals.add(connection, self.updates, now)
        outlines.add(connection, self.outlines)
        added = calls.add_samples(connection, self._samples, self._session_keys)
        chats = {seq: sample for seq, sample in added.items() if not sample.call.operation}
        sampler.offer(connection, self._config, chats, now)
        for record in self._feedback:
            fields, identity = record.fields, record.identity
            given = Feedback(fields.name, identity.end, fields.score, fields.is_bad)
            ids = fields.response_id, record.trace_id, identity.span_id
            calls.add_feedback(connection, given, *ids)

    def _first_call_at(self, service: str, label: str, value: str) -> float | None:
        wanted = {
            index
            for key, index in self._index.items()
            if (key.service, key.as_labels().get(label)) == (service, value)
        }
        rows = zip(self._calls[::_CALL_WIDTH], self._calls[1::_CALL_WIDTH], strict=True)
        return min((at for index, at in rows if index in wanted), default=None)

    def _add_up_calls(self, keys: list[SeriesKey]) -> None:
        series, at, has_usage, cost_usd, total_s, ttft_s, error, refused, anomaly, late, *usage = (
            _columns(self._calls, _CALL_WIDTH)
        )
        table = Calls(
            series.astype(int),
            at,
            np.column_stack(usage).astype(np.int64),
            has_usage > 0,
            cost_usd,
            total_s,
            ttft_s,
            error.astype(int),
            refused > 0,
            anomaly.astype(int),
            late > 0,
        )
        for cell, rollup in roll_up(table, keys, self._config.settings.slo).items():
            if cell in self._rollups:
                rollup.absorb(self._rollups[cell])
            self._rollups[cell] = rollup
        for index in np.unique(table.series).tolist():
            rows, labels = (table.series == index) & (error == 0), _model_labels(keys[index])
            for metric, column in (
                (metrics.TRAFFIC_TTFT, ttft_s),
                (metrics.TRAFFIC_DURATION, total_s),
            ):
                self.updates.observe(metric, column[rows & ~np.isnan(column)].tolist(), **labels)

    def _add_up_tasks(self, keys: list[SeriesKey]) -> None:
        series, at, ending, duration_s, steps, late, weight = _columns(self._tasks, 7)
        table = Tasks(
            series.astype(int),
            at,
            ending.astype(int),
            duration_s,
            steps,
            late > 0,
            weight.astype(int),
        )
        for cell, rollup in roll_up_tasks(table, keys).items():
            self._rollups[cell].absorb(rollup)

    def _count(self, cell: Cell, name: str) -> None:
        counts = self._rollups[cell].counts
        counts[name] = counts.get(name, 0) + 1

    def _count_doubtful_usage(self, cell: Cell, live: LiveCall) -> None:
        fields, dialect = live.record.fields, live.record.dialect
        if fields.is_usage_inconsistent:
            self._count(cell, f"usage:inconsistent:{dialect}")
        elif not (fields.cost_usd or fields.error):
            self._count(cell, f"usage:{'partial' if fields.usage else 'missing'}:{dialect}")

    def _add_named(
        self, known: dict[str, Outcomes], series: SeriesKey, label: str, name: str, own: Outcomes
    ) -> None:
        allowed = self._limiter.name_for(series, label, name := name or "unknown")
        if allowed != name:
            self.updates.add(metrics.TRAFFIC_OVERFLOW, label=label)
        known[allowed] = known[allowed] + own if allowed in known else own


def _columns(rows: list[float], width: int) -> list[np.ndarray]:
    return list(np.fromiter(rows, float, len(rows)).reshape(-1, width).T)


def _model_labels(series: SeriesKey) -> dict[str, str]:
    return series.service_labels() | {"model": series.model}


def count_metrics(updates: MetricBatch, series: SeriesKey, rollup: Rollup) -> None:
    """Zeros too, so that the first error is an increase."""
    count, service = Counter(rollup.counts), series.service_labels()
    if count["calls"]:
        _count_calls(updates, series, rollup, count)

    failed = sum(count[f"tasks:{ending}"] for ending in ENDINGS[1:])
    late_failed = sum(count[f"late:tasks:{ending}"] for ending in ENDINGS[1:])
    invalid = count["tasks:bad_request"] - count["late:tasks:bad_request"]
    for metric, ok, error in (
        (metrics.TASK_OUTCOMES, count["tasks"] - failed, failed),
        (metrics.TASKS_EXCUSED, count["late:tasks"] - late_failed, late_failed + invalid),
    ):
        updates.add(metric, ok, outcome="ok", **service)
        updates.add(metric, error, outcome="error", **service)
    for tool, runs in rollup.tools.items():
        updates.add(metrics.TOOL_CALLS, runs.count - runs.bad, tool=tool, outcome="ok", **service)
        updates.add(metrics.TOOL_CALLS, runs.bad, tool=tool, outcome="error", **service)
        updates.add(metrics.TOOL_TIME, runs.total, tool=tool, **service)
    for name, given in rollup.feedback.items():
        updates.add(metrics.FEEDBACK, given.count - given.bad, name=name, outcome="good", **service)
        updates.add(metrics.FEEDBACK, given.bad, name=name, outcome="bad", **service)
    if count["retrievals"]:
        empty = count["empty_retrievals"]
        updates.add(metrics.RETRIEVALS, count["retrievals"] - empty, outcome="found", **service)
        updates.add(metrics.RETRIEVALS, empty, outcome="empty", **service)


def _count_calls(
    updates: MetricBatch, series: SeriesKey, rollup: Rollup, count: Counter[str]
) -> None:
    labels, model, service = series.as_labels(), _model_labels(series), series.service_labels()
    for outcome in _OUTCOMES:
        updates.add(metrics.TRAFFIC_CALLS, count[outcome], outcome=outcome, **labels)
    for kind in ANOMALIES[1:]:
        updates.add(metrics.TRAFFIC_ODD_ANSWERS, count[kind], kind=kind, **model)
    for name in USAGE_TYPES:
        updates.add(metrics.TRAFFIC_TOKENS, getattr(rollup.usage, name), type=name, **labels)
    if rollup.usage.reasoning:
        updates.add(metrics.TRAFFIC_REASONING, rollup.usage.reasoning, **model)
    updates.add(metrics.TRAFFIC_COST, rollup.cost_usd, **labels)
    updates.add(metrics.TRAFFIC_UNPRICED, count["unpriced"], **model)
    updates.add(metrics.TRAFFIC_SLOW, count["slow"], **model)
    late = {outcome: count[f"late:{outcome}"] for outcome in ("slow", "error")}
    for outcome, number in (late | {"ok": count["late"] - sum(late.values())}).items():
        updates.add(metrics.TRAFFIC_LATE, number, outcome=outcome, **service)
    for name, number in rollup.counts.items():
        match name.split(":"):
            case ["error", error]:
                updates.add(metrics.TRAFFIC_ERRORS, number, error=error, **model)
            case ["text", content, _]:
                updates.add(metrics.TRAFFIC_SAMPLED, number, content=content, **service)
            case ["usage", problem, _]:
                updates.add(metrics.TRAFFIC_DOUBTFUL_USAGE, number, problem=problem, **service)


def _carry_decreases(updates: MetricBatch, owed: dict[str, float]) -> None:
    """A task that was taken for a success may yet fail. The next success makes up for it."""
    for key, amount in updates.added.items():
        if amount < 0 or (owed and key[0] == metrics.TASK_OUTCOMES.name):
            amount -= owed.pop(name := to_json(key), 0)
            updates.added[key] = max(amount, 0)
            if amount < 0 and key[0] == metrics.TASK_OUTCOMES.name and ("outcome", "ok") in key[1]:
                owed[name] = -amount
