"""Pushes metrics, probe spans and verdict events over OTLP, as OTEL_* variables direct."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from threading import Thread
from time import monotonic
from types import SimpleNamespace
from typing import Any

import structlog

from monitor.core.call import Call
from monitor.core.metrics import MetricBatch
from monitor.core.verdict import ProbeResult, Verdict
from monitor.export import catalogue as metrics
from monitor.export.snapshot import Snapshot

log = structlog.get_logger()

_PACKAGES = {"http/protobuf": "http", "grpc": "grpc"}
_EXPORTERS = {
    "METRICS": ("metric_exporter", "OTLPMetricExporter"),
    "TRACES": ("trace_exporter", "OTLPSpanExporter"),
    "LOGS": ("log_exporter", "OTLPLogExporter"),
}
# A dead collector must not hold up a shutdown.
_FLUSH_TIMEOUT_S = 3.0
_ASK_AGAIN_S = 3600.0


class ExportError(Exception):
    pass


def _interval_s() -> float:
    with suppress(ValueError):
        if (milliseconds := float(os.environ.get("OTEL_METRIC_EXPORT_INTERVAL") or 60_000)) > 0:
            return milliseconds / 1000
    raise ExportError("OTEL_METRIC_EXPORT_INTERVAL should be a number of milliseconds above 0")


class OtlpExport:
    def __init__(
        self, snapshot: Callable[[], Snapshot] | None = None, local: MetricBatch | None = None
    ) -> None:
        local = local or MetricBatch()
        self._spans = self._meters = self._logs = None
        spans, logs = _exporter("TRACES", local), _exporter("LOGS", local)
        meters = snapshot and _exporter("METRICS", local)
        if not (spans or logs or meters):
            return
        from monitor.export import pushing  # the SDK takes 5 MiB, and most push nothing

        if spans:
            self._spans = pushing.SpanPusher(spans)
        if logs:
            self._logs = pushing.EventPusher(logs)
        if snapshot and meters:
            self._meters = pushing.MetricPusher(meters, snapshot, local, _interval_s())

    def add_probes(self, results: Iterable[ProbeResult]) -> None:
        for result in results:
            if self._spans and result.call:
                self._spans.add(result, result.call)
            if result.call and result.verdict.judge:
                self.add_verdict(result.call, result.verdict)

    def add_verdict(self, call: Call, verdict: Verdict) -> None:
        if self._logs:
            self._logs.add(call, verdict)

    def close(self) -> None:
        parts: list[Any] = [part for part in (self._spans, self._meters, self._logs) if part]
        flushes = [Thread(target=part.shutdown, daemon=True) for part in parts]
        for flush in flushes:
            flush.start()
        deadline = monotonic() + _FLUSH_TIMEOUT_S
        for flush in flushes:
            flush.join(max(deadline - monotonic(), 0))


def _exporter(signal: str, local: MetricBatch) -> Any:
    def setting(name: str) -> str:
        variables = (f"OTEL_EXPORTER_OTLP_{signal}_{name}", f"OTEL_EXPORTER_OTLP_{name}")
        return next(filter(None, map(os.environ.get, variables)), "").strip()

    chosen = os.environ.get(f"OTEL_{signal}_EXPORTER", "").lower()
    # The standard's default address is our own receiver, so nothing is pushed unless asked for.
    wanted = "otlp" in chosen if chosen else bool(setting("ENDPOINT"))
    if not wanted or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return None
    protocol = setting("PROTOCOL") or "http/protobuf"
    if protocol not in _PACKAGES:
        raise ExportError(f"OTEL_EXPORTER_OTLP_PROTOCOL should be {' or '.join(_PACKAGES)}")
    module, name = _EXPORTERS[signal]
    package = f"opentelemetry.exporter.otlp.proto.{_PACKAGES[protocol]}"
    exporter = getattr(import_module(f"{package}.{module}"), name)()
    # One address for every signal may be a server of metrics alone, such as Prometheus.
    is_named = chosen or os.environ.get(f"OTEL_EXPORTER_OTLP_{signal}_ENDPOINT")
    if signal != "METRICS" and not is_named and protocol != "grpc":
        _allow_not_found(exporter, signal.lower())
    exporter.export = _counting_failures(exporter.export, f"export_{signal.lower()}", local)
    return exporter


def _allow_not_found(exporter: Any, signal: str) -> None:
    """The SDK shows a reply's status only to its private client."""
    send, retry_at = exporter._client.export, 0.0
    dropped = SimpleNamespace(success=True)

    def export(data: bytes) -> Any:
        nonlocal retry_at
        if monotonic() < retry_at:
            return dropped
        if (result := send(data)).status_code not in (404, 405):
            return result
        log.info("the OTLP destination does not take this signal", signal=signal)
        retry_at = monotonic() + _ASK_AGAIN_S
        return dropped

    exporter._client.export = export


def _counting_failures(
    export: Callable[..., Any], task: str, local: MetricBatch
) -> Callable[..., Any]:
    """The SDK logs the cause, and drops the batch."""
    local.add(metrics.TASK_FAILURES, 0, task=task)

    def counted(*args: Any, **kwargs: Any) -> Any:
        result = export(*args, **kwargs)
        if result.name != "SUCCESS":
            local.add(metrics.TASK_FAILURES, task=task)
            log.error("a task failed", task=task, cause="the OTLP destination did not take it")
        return result

    return counted
