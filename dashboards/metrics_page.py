"""docs/metrics.md, from the catalogue."""

from monitor.core.metrics import Metric
from monitor.export.catalogue import METRICS, prometheus_name

_INTRODUCTION = """\
# Metrics

`/metrics` serves these, and an OTLP push sends the same ones under their dotted names, such as
`evalmon.probe.ttft`. An empty label is left out. Whatever has `service` also has `environment`.
Live calls, tokens and cost also carry `operation`, `agent`, `service_version` and the labels of
`traffic.labels`.

Totals are kept in the store, so they continue across restarts, unless their description says "since
this process started". Only the leader exports what is in the store. `rate` and `increase` go wrong
on those totals, so use [this query](dashboards.md#writing-your-own-queries).
"""
_SECTIONS = {
    "Probes": ("probe",),
    "Live traffic": ("traffic", "otlp"),
    "The judge": ("judge",),
    "Signals and changes": ("signal", "incident", "slo", "change_timestamp", "model"),
}
_THE_REST = "The daemon"


def markdown() -> str:
    section_of = {prefix: title for title, prefixes in _SECTIONS.items() for prefix in prefixes}
    rows: dict[str, list[str]] = {title: [] for title in (*_SECTIONS, _THE_REST)}
    for metric in METRICS.values():
        rows[section_of.get(metric.name.split(".")[1], _THE_REST)].append(_row(metric))
    heading = "| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n"
    return _INTRODUCTION + "".join(
        f"\n## {title}\n\n{heading}{''.join(lines)}" for title, lines in rows.items()
    )


def _row(metric: Metric) -> str:
    labels, meaning = ", ".join(f"`{label}`" for label in metric.labels), metric.help
    if bounds := metric.bounds:
        meaning += f" {len(bounds)} buckets, from {bounds[0]:g} to {bounds[-1]:g}."
    return f"| `{prometheus_name(metric)}` | {metric.kind} | {labels} | {meaning} |\n"
