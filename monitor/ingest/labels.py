"""A span's labels: those that evalmon reads by itself, and the user's allow-listed attributes."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from monitor.core.metrics import Labels
from monitor.core.redaction import Redactor
from monitor.core.rollup import ENVIRONMENT, SERVICE_VERSION
from monitor.ingest.span import CutOff, Span

MAX_NAME_CHARS = 200  # anything longer than a label may be, but bounded
_TOO_LONG = "x" * MAX_NAME_CHARS
_BUILT_IN = {
    ENVIRONMENT: ("deployment.environment.name", "deployment.environment", "langfuse.environment"),
    SERVICE_VERSION: ("service.version",),
}
# OpenLIT writes this on every span unless it is given a name, whatever the resource says.
_NO_ENVIRONMENT = ENVIRONMENT, "default"
# Where frameworks put what an application gives them as metadata.
_METADATA = "metadata"
_METADATA_PREFIXES = (
    "traceloop.association.properties.",
    "ai.telemetry.metadata.",
    "langsmith.metadata.",
    "mastra.metadata.",
    "langfuse.observation.metadata.",
    "langfuse.trace.metadata.",
)


class LabelReader:
    def __init__(self, allowed: Mapping[str, Sequence[str]], redactor: Redactor) -> None:
        self._redactor = redactor
        own = [(key, label) for label, keys in allowed.items() for key in keys]
        # Best first.
        self._sources = [
            *own,
            *[(prefix + key, label) for prefix in _METADATA_PREFIXES for key, label in own],
            *[(key, label) for label, keys in _BUILT_IN.items() for key in keys],
        ]
        self._in_metadata = own
        mention = "|".join(re.escape(key) for key, _ in own) or "(?!)"
        self._mention = re.compile(f'"(?:{mention})"'.encode())
        self._keys = frozenset([_METADATA, *(key for key, _ in self._sources)])
        self._ranked: dict[str, list[tuple[int, str]]] = {}
        for rank, (key, label) in enumerate(self._sources):
            self._ranked.setdefault(key, []).append((rank, label))

    def read(self, span: Span, inherited: Labels) -> Labels:
        """Returns `inherited` itself if the span adds nothing."""
        if self._keys.isdisjoint(span.attributes):
            return inherited
        present = self._keys.intersection(span.attributes)
        values = self._from_metadata(span) if _METADATA in present else {}
        ranked = [(*source, key) for key in present for source in self._ranked.get(key, ())]
        for _, label, key in sorted(ranked, reverse=True):
            value = span.value(key)
            if value not in (None, "") and (label, value) != _NO_ENVIRONMENT:
                values[label] = value
        if not values:
            return inherited
        found = dict(inherited) | {label: self.name(_as_text(v)) for label, v in values.items()}
        labels = tuple(sorted(found.items()))
        return inherited if labels == inherited else labels

    def name(self, text: str) -> str:
        # A value that was cut short could end in half of an address, which is not found.
        return _redacted(self._redactor, text) if len(text) <= MAX_NAME_CHARS else _TOO_LONG

    def _from_metadata(self, span: Span) -> dict[str, Any]:
        encoded = span.attributes[_METADATA]
        if type(encoded) is not bytes or self._mention.search(encoded):
            with suppress(CutOff):
                if isinstance(given := span.structure(_METADATA), dict):
                    pairs = [(label, given.get(key)) for key, label in self._in_metadata[::-1]]
                    return {label: value for label, value in pairs if value not in (None, "")}
        return {}


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


@lru_cache(maxsize=4096)
def _redacted(redactor: Redactor, text: str) -> str:
    return redactor.redact_text(text)
