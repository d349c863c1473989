"""The PromQL that rules and panels share.

Only the leader exports shared series. When leadership moves they go on under another pod's labels,
after a gap in which nobody exports them.
"""

from monitor.core.metrics import Metric
from monitor.core.signal import Subject
from monitor.export.catalogue import LEADER, prometheus_name

# What tells one installation of evalmon from another. Any of these may be absent.
INSTALLATION = ("cluster", "namespace", "job")
ABOUT = Subject.__struct_fields__
SIGNAL = ("signal", "owner", *ABOUT)

# Counters can carry users' own labels, so for them it is a replica's labels that are listed.
_REPLICA = "instance, pod, node, container, endpoint"


def select(metric: Metric, *matchers: str, suffix: str = "") -> str:
    chosen = ", ".join(filter(None, matchers))
    return prometheus_name(metric) + suffix + (f"{{{chosen}}}" if chosen else "")


def labels(*own: str) -> str:
    return ", ".join([*INSTALLATION, *own])


def held(gauge: str, *by: str, pick: str = "max") -> str:
    """A shared gauge, which keeps its last value for ten minutes while nobody exports it.

    The first half is up to date to the last scrape. The second would be a minute behind, but
    unlike a longer first half it cannot bring back the value of the leader before last.
    """
    over_replicas = f"{pick} by ({labels(*by)})"
    return (
        f"({over_replicas} (last_over_time({gauge}[2m]))\n"
        f"  or last_over_time({over_replicas} ({gauge})[10m:1m]))"
    )


def increase(counter: str, window: str, by: str) -> str:
    """Of a shared counter: its last value, less its value when the window began.

    PromQL's `increase` would leave out a new series' first value, and extrapolate the rest.
    """
    now, then = (
        _merged("max", "last", counter, span) for span in ("[10m]", f"[10m] offset {window}")
    )
    whole = f"[{window}]"
    # With no value from then, it is either new or older than Prometheus's history. A new one was
    # missing from some of the leader's scrapes, and counts from zero. After a restore, or on a new
    # store, it is lower than it was, and counts from its lowest.
    scrapes = f"sum by ({labels()}) (sum_over_time({select(LEADER)}{whole}))"
    is_old = (
        f"{_merged('sum', 'count', counter, whole)}\n"
        f"      >= bool on ({labels()}) group_left () {scrapes}"
    )
    first = f"{_merged('min', 'min', counter, whole)}\n    * ({is_old})"
    return f"sum by ({by}) (\n  {now}\n    - {then} >= 0\n  or {now}\n    - {first})"


def _merged(over_replicas: str, over_time: str, counter: str, span: str) -> str:
    return f"{over_replicas} without ({_REPLICA}) ({over_time}_over_time({counter}{span}))"


def own_increase(counter: str, window: str, by: str) -> str:
    """Of a counter that each process starts at zero, and may raise before its first scrape."""
    is_new = f"{counter} unless last_over_time({counter}[1h] offset {window})"
    return f"sum by ({by}) (({is_new})\n  or increase({counter}[{window}]))"


def own_service(series: str) -> str:
    """A ServiceMonitor gives the Kubernetes Service's name to series that have no `service`."""
    without = f'label_replace({series},\n  "service", "", "target", ".+")'
    return f'label_replace({without}, "service", "", "kind", ".+")'
