"""What the recorded programs share: OTLP export, and a root span for each scenario."""

import os
import sys
from contextlib import contextmanager, nullcontext

from opentelemetry import _logs, trace
from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk._logs import LoggerProvider
from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

URL = os.environ["PROVIDER_URL"]
POLICY = "POLICY: returns within 30 days."
QUESTION = "What is the return window?"
RESULT = "TOOLRESULT: order LH-1 shipped"
SCENARIOS = {
    "plain": QUESTION,
    "stream": QUESTION,
    "agent": "Where is my order? USE:lookup",
    "toolfail": "Refund me USE:broken",
    "retry": f"{QUESTION} RETRY",
    "failed": "FAIL",
}

traces, logs = TracerProvider(), LoggerProvider()
traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
logs.add_log_record_processor(BatchLogRecordProcessor(OTLPLogExporter()))
trace.set_tracer_provider(traces)
_logs.set_logger_provider(logs)


@contextmanager
def scenario(name):
    """The application handles every error, so the root span never fails. `bare` leaves it out."""
    root = trace.get_tracer("app").start_as_current_span(name, attributes={"task_class": name})
    with nullcontext() if "bare" in sys.argv else root:
        try:
            yield
        except Exception as error:
            print(f"{name}: {error!r:.200}", file=sys.stderr)


def lookup(order: str) -> str:
    """Finds an order.

    Args:
        order: Its number.
    """
    return RESULT


def broken(order: str) -> str:
    """Refunds an order.

    Args:
        order: Its number.
    """
    raise RuntimeError("db down")
