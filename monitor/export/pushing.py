"""The threads that hand metrics, probe spans and verdict events to OTLP exporters."""

import os
from collections.abc import Callable
from threading import TIMEOUT_MAX, Event, Thread
from time import monotonic
from typing import Any

import structlog
from opentelemetry.sdk.logs import LoggerProvider
from opentelemetry.sdk.logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.metrics.export import (
    AggregationTemporality,
    MetricsData,
    ResourceMetrics,
    ScopeMetrics,
)
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.util.instrumentation import InstrumentationScope

from monitor.core.call import Call
from monitor.core.metrics import MetricBatch
from monitor.core.verdict import ProbeResult, Verdict
from monitor.export import catalogue as metrics
from monitor.export import deltas
from monitor.export.otel import batches_of, event_of, span_of
from monitor.export.snapshot import VERSION, Snapshot

log = structlog.get_logger()

_SCOPE = InstrumentationScope("evalmon", VERSION)


def _resource() -> Resource:
    own = Resource.create({"service.name": "evalmon", "service.version": VERSION})
    return own.merge(OTELResourceDetector().detect())


class SpanPusher:
    def __init__(self, exporter: Any) -> None:
        self._spans, self._resource = BatchSpanProcessor(exporter), _resource()

    def add(self, result: ProbeResult, call: Call) -> None:
        self._spans.on_end(span_of(result, call, self._resource, _SCOPE))

    def shutdown(self) -> None:
        self._spans.shutdown()  # type: ignore[no-untyped-call]


class EventPusher:
    def __init__(self, exporter: Any) -> None:
        self._logs = LoggerProvider(_resource(), shutdown_on_exit=False)
        self._logs.add_log_record_processor(BatchLogRecordProcessor(exporter))

    def add(self, call: Call, verdict: Verdict) -> None:
        self._logs.get_logger(_SCOPE.name, VERSION).emit(**event_of(call, verdict))

    def shutdown(self) -> None:
        self._logs.shutdown()


class MetricPusher:
    """The SDK's own reader builds every point, and then one request, before it sends any."""

    def __init__(
        self,
        exporter: Any,
        snapshot: Callable[[], Snapshot],
        local: MetricBatch,
        interval_s: float,
    ) -> None:
        self._exporter, self._snapshot, self._resource = exporter, snapshot, _resource()
        self._local, self._stopping = local, Event()
        self._temporality = _temporality()
        self._pushed: Snapshot | None = None  # kept only for deltas
        self._thread = Thread(target=self._run, args=[interval_s], daemon=True)
        self._thread.start()

    def shutdown(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._exporter.shutdown()

    def _run(self, interval_s: float) -> None:
        due, is_last = monotonic(), False
        while not is_last:
            due = max(due + interval_s, monotonic())
            is_last = self._stopping.wait(min(due - monotonic(), TIMEOUT_MAX))
            try:
                self._push()
            except Exception:
                self._local.add(metrics.TASK_FAILURES, task="export_metrics")
                log.exception("a task failed", task="export_metrics")

    def _push(self) -> None:
        snapshot, before = self._snapshot(), self._pushed
        is_delta = self._temporality == AggregationTemporality.DELTA
        local = {name for name, _, _ in self._local.added.copy()}
        sent = deltas.since(before, snapshot, local) if is_delta else snapshot
        for batch in batches_of(sent, self._temporality):
            resourced = ResourceMetrics(self._resource, [ScopeMetrics(_SCOPE, batch, "")], "")
            if self._exporter.export(MetricsData([resourced])).name != "SUCCESS":
                return
            # If nothing arrives, the next push carries it. Once some has, none is sent twice.
            self._pushed = snapshot if is_delta else None


def _temporality() -> AggregationTemporality:
    preference = os.environ.get("OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE", "")
    is_delta = preference.strip().lower() in ("delta", "lowmemory")
    return AggregationTemporality.DELTA if is_delta else AggregationTemporality.CUMULATIVE
