"""Masks in a span the values that only another span of its trace named, before either is stored.

A document may call a number an account, and the answer repeat it bare. If the answer arrives first,
or at another replica, it is masked only once the call is whole.
"""

from collections.abc import Sequence

from monitor.core.call import Content
from monitor.core.redaction.redactor import mask_alike, repeated_tags
from monitor.ingest.records import SpanRecord

_MAX_TRACES = 5000
_MAX_TAGS = 50  # that are remembered of one trace


class NamedValues:
    """It keeps only tags, from which no value can be recovered."""

    def __init__(self) -> None:
        self._tags: dict[bytes, str] = {}  # by trace id, the latest last

    def mask(self, records: Sequence[SpanRecord]) -> None:
        traces: dict[bytes, list[tuple[SpanRecord, Content]]] = {}
        for record in records:
            if record.content:
                traces.setdefault(record.trace_id, []).append((record, record.content))
        for trace_id, own in traces.items():
            earlier = self._tags.pop(trace_id, "")
            named = [tag for _, content in own for tag in repeated_tags(content)]
            if earlier or (named and len(own) > 1):
                contents = [*(content for _, content in own), Content(earlier)]
                masked = mask_alike([(content, trace_id) for content in contents])
                for (record, _), content in zip(own, masked, strict=False):
                    record.content = content
            if tags := [*dict.fromkeys([*earlier.split(), *named])]:
                self._tags[trace_id] = " ".join(tags[-_MAX_TAGS:])
                if len(self._tags) > _MAX_TRACES:
                    del self._tags[next(iter(self._tags))]
