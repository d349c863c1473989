"""docs/signals.md, from the specs."""

from monitor.detection.specs import SPECS
from monitor.signals import catalogue
from monitor.signals.spec import ALWAYS, AlertName, SignalSpec

_INTRODUCTION = """\
# Signals

A signal is one watched quantity of a target, a suite or a service. It is `ok`, `breached` or
`no data`. A breach raises the alert in the last column: a ticket, unless the table says that it
pages. "Surely" means that the whole 95% interval is past that size. A suite's `threshold` changes
the sizes for its own signals. [alerts.md](alerts.md) explains how a breach is decided.

For errors, the Threshold in `evalmon status` is the acceptable rate, and an alert takes a rate well
above it: `model_errors` shows 2%, and breaches at about 15%. For `traffic`, Value is the time since
the last call, and Threshold is the silence allowed.

| Signal | Means | Breaches on | Pages | Alert |
|---|---|---|---|---|
"""


def markdown() -> str:
    return _INTRODUCTION + "".join(map(_row, [*SPECS.values(), catalogue.rubric("NAME")]))


def _row(spec: SignalSpec) -> str:
    def size(change: float) -> str:
        unit = "%" if spec.unit != "ratio" else " point" + "s" * (change != 0.01)
        return f"{'+' if spec.higher_is_worse else '-'}{100 * change:g}{unit}"

    rules = "; ".join(filter(None, [size(spec.change) if spec.change else "", spec.limit]))
    otherwise = "never; it can only be blind" if spec.alert == AlertName.BLIND else "never"
    pages = "always" if spec.page_at == ALWAYS else ""
    if spec.page_at:
        pages = f"surely {size(spec.page_at)}" if spec.change else f"at {size(spec.page_at)}"
    return f"| `{spec.name}` | {spec.meaning} | {rules or otherwise} | {pages} | `{spec.alert}` |\n"
