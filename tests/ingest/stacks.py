"""What real frameworks and gateways exported. See tests/data/stacks/README.md."""

import asyncio
import json
from functools import cache
from pathlib import Path

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.ingest.pipeline import Pipeline, Record

FOLDER = Path(__file__).parents[1] / "data" / "stacks"
STACKS = sorted(file.parent.name for file in FOLDER.glob("*/truth.json"))


@cache
def truth_of(stack):
    return json.loads((FOLDER / stack / "truth.json").read_text())


@cache
def records_of(stack):
    """Each span and log record, with its service."""
    found = []
    for file in sorted((FOLDER / stack).glob("*.pb")):
        is_log = file.name.endswith("logs.pb")
        kind = ExportLogsServiceRequest if is_log else ExportTraceServiceRequest
        request = kind.FromString(file.read_bytes())
        for resourced in request.resource_logs if is_log else request.resource_spans:
            about = {a.key: a.value.string_value for a in resourced.resource.attributes}
            for scoped in resourced.scope_logs if is_log else resourced.scope_spans:
                messages = scoped.log_records if is_log else scoped.spans
                found += [(about["service.name"], Record(scoped.scope.name, m)) for m in messages]
    return found


@cache
def scenarios_of(stack):
    """By trace id. A root span is named after its scenario."""
    spans = [record.message for _, record in records_of(stack) if not record.is_log]
    roots = [s for s in spans if any(a.key == "task_class" for a in s.attributes)]
    # Mastra's own span is the root, and has the name as metadata.
    given = [(s, a) for s in spans for a in s.attributes if a.key == "mastra.metadata.task_class"]
    named = {span.trace_id: attribute.value.string_value for span, attribute in given}
    return named | {root.trace_id: root.name for root in roots}


def pipeline_after(stack):
    pipeline = Pipeline()
    spans = [record.message for _, record in records_of(stack) if not record.is_log]
    pipeline.now = max(span.end_time_unix_nano for span in spans) / 1e9 + 1
    return pipeline


def send(pipeline, records):
    for service in sorted({service for service, _ in records}):
        own = [record for sender, record in records if sender == service]
        assert pipeline.send(*own, service=service) == 0


def send_file(pipeline, file):
    """A request in OTLP's JSON."""
    assert asyncio.run(pipeline._receiver.accept("traces", file.read_bytes(), True)) == 0
