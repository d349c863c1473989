"""A worse canary is a ticket: it serves few users, and a rollout can stop by itself."""

from dashboards.alert import SUBJECT, Alert, Group
from dashboards.promql import held, select
from monitor.core.canary import Arms
from monitor.export import catalogue as metrics

ARMS = Arms.__struct_fields__


def group() -> Group:
    worse = held(select(metrics.CANARY_VERDICT, 'verdict="worse"'), "owner", *ARMS)
    alert = Alert(
        "LlmCanaryWorse",
        "ticket",
        f"{worse} == 1",
        "A new release is worse than the old one beside it.",
        "{{ $labels.label }} {{ $labels.new }} is worse than {{ $labels.old }} for "
        f"{SUBJECT}.",
        "overview",
        pending="2m",  # in its first minute, a plain deploy cannot be told from a canary
        evidence=("canary", ARMS),
    )
    return Group("evalmon-canaries", "30s", [alert])
