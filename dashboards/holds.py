"""The alerts by which an outage holds back its echoes, and nothing else."""

from dashboards import indicators
from dashboards.alert import SUBJECT, Alert
from dashboards.promql import held, labels, own_service, select
from monitor.export import catalogue as metrics

RECENT_OUTAGE = "LlmRecentOutage"
# Not the same name: under 0.1.0's routes, that one holds back every service's page.
RECENT_SERVICE_OUTAGE = "LlmRecentServiceOutage"

# An outage that lasts, or is silenced, must not mute anything for good.
_MAX_HOLD_S = 2 * 3600
# Live traffic recovers later than probes do, and a quiet service takes longer to show it.
_RECOVERY, _QUIET_RECOVERY = "5m", "15m"
_MIN_FAILING_SHARE = 0.1
# By this time an outage has paged, if it is one: see the interval of the signals' group.
_MAX_WAIT_S = 180

_ONSET = 'signal="availability"'


def recent_outages() -> list[Alert]:
    """They have the labels of what is held back. With `upstream`, the owner is that target's."""
    live = indicators.availability(indicators.Window("2m", without_late=True))
    is_failing = f"({live.bad}) / ({live.events}) > {_MIN_FAILING_SHARE}"
    linked = (
        f"{_linked_to(_outage(_RECOVERY))}\n"
        f"or ({_linked_to(_outage(_QUIET_RECOVERY))}\n"
        f"  unless on ({labels('target', 'service')}) {is_failing})"
    )
    of_targets = _own('target!=""')
    return [
        Alert(
            name,
            "none",
            expr,
            "An outage's echoes are held back.",
            "It began {{ humanizeDuration $value }} ago."
            f" This only inhibits alerts for {SUBJECT}.",
            "overview",
        )
        for name, expr in {
            RECENT_OUTAGE: f"({of_targets})\nor {linked}\nor ({_ahead_of_its_upstream()})",
            RECENT_SERVICE_OUTAGE: _own('target=""'),
        }.items()
    ]


def _own(matcher: str) -> str:
    """The age of each outage that is going on."""
    by = ("owner", "target", *indicators.SERVICE)
    onset = own_service(held(select(metrics.SIGNAL_ONSET, _ONSET), *by))
    breached = own_service(held(select(metrics.SIGNAL_BREACHED, _ONSET, matcher), *by))
    return f"time() - {onset} < {_MAX_HOLD_S}\nand {breached} == 1"


def _outage(within: str) -> str:
    """The age of each target's outage, if it was still going on within this time."""
    onset = select(metrics.SIGNAL_ONSET, _ONSET, 'target!=""')
    latest = f"max by ({labels('owner', 'target')}) (max_over_time({onset}[{within}]))"
    return f"time() - {latest} < {_MAX_HOLD_S}"


def _linked_to(targets: str) -> str:
    """The value and owner of each of these, for all that is declared to depend on it."""
    links = own_service(held(select(metrics.LINK), "upstream", "target", "service"))
    upstreams = f'label_replace({targets}, "upstream", "$1", "target", "(.+)")'
    one_each = f"topk by ({labels('upstream')}) (1, {upstreams})"  # an owner may have changed
    return f"({links}\n  * on ({labels('upstream')}) group_left (owner) {one_each})"


def _ahead_of_its_upstream() -> str:
    """An application's probes can reach their verdict a minute before its provider's do."""
    failed = select(metrics.PROBE_RUNS, 'outcome="error"')
    # Probes' counters start at zero, and only that there are some errors matters here.
    errors = f"sum by ({labels('target')}) (increase({failed}[2m]))"
    watched = held(select(metrics.SIGNAL_BREACHED, _ONSET, 'target!=""'), "owner", "target")
    needing_samples = f"({watched} == 0 and on ({labels('target')}) {errors} > 0)"
    onset = held(select(metrics.SIGNAL_ONSET, _ONSET, 'target!=""'), "target")
    return (
        f"{_linked_to(needing_samples)}\n"
        f"  + on ({labels('target')}) group_left () (time() - {onset} < {_MAX_WAIT_S})"
    )
