"""What counts as an event, and as a bad one, for each SLO. Rules and panels agree through this."""

from typing import NamedTuple

from dashboards.promql import held, increase, labels, own_service, select
from monitor.core.metrics import Metric
from monitor.export import catalogue as metrics

SERVICE = ("service", "environment")
SUBJECT = labels("target", *SERVICE)

_PER_CLASS = ("suite", "target", "task_class")


class Counts(NamedTuple):
    bad: str
    events: str


class Window(NamedTuple):
    length: str
    of_probes: str = ""  # label matchers
    of_traffic: str = ""
    without_late: bool = False  # a replayed backlog spends the budget, but is no news

    def probes(self, metric: Metric, matcher: str, *by: str) -> str:
        counter = select(metric, matcher, self.of_probes)
        return increase(counter, self.length, labels(*by))

    def tasks(self, outcomes: str) -> str:
        """Those that count, as for the signal: not a client's mistake, or from a backlog."""
        matcher = f'outcome=~"{outcomes}"'
        every = select(metrics.TASK_OUTCOMES, matcher, self.of_traffic)
        return self._less(every, select(metrics.TASKS_EXCUSED, matcher))

    def _less(self, counter: str, part: str) -> str:
        by = labels(*SERVICE)
        none = f"0 * group by ({by}) (last_over_time({counter}[10m]))"
        left_out = f"({increase(part, self.length, by)} or {none})"
        return f"clamp_min({increase(counter, self.length, by)}\n  - {left_out}, 0)"

    def traffic(self, metric: Metric, matcher: str = "", late: str = "") -> str:
        """`late` has the outcomes of the late calls that are among these."""
        counter = select(metric, matcher, self.of_traffic)
        if late and self.without_late:
            return self._less(counter, select(metrics.TRAFFIC_LATE, f'outcome=~"{late}"'))
        return increase(counter, self.length, labels(*SERVICE))


def availability(window: Window) -> Counts:
    # A rejected key or a malformed case says nothing about the target.
    ours = window.probes(metrics.PROBE_ERRORS, 'error=~"auth|bad_request"', "target")
    errors = window.probes(metrics.PROBE_RUNS, 'outcome="error"', "target")
    runs = window.probes(metrics.PROBE_RUNS, 'outcome!="unscored"', "target")
    failed_live, live = window.tasks("error"), window.tasks("ok|error")
    return Counts(
        f"clamp_min({errors}\n  - {ours}, 0)\nor {failed_live}",
        f"clamp_min({runs}\n  - {ours}, 0)\nor {live}",
    )


def latency(window: Window) -> Counts:
    slow = window.probes(metrics.PROBE_RUNS, 'outcome="fail"', *_PER_CLASS)
    answered = window.probes(metrics.PROBE_RUNS, 'outcome=~"pass|fail"', *_PER_CLASS)
    answered_live = window.traffic(metrics.TRAFFIC_CALLS, 'outcome!="error"', late="ok|slow")
    slow_live = window.traffic(metrics.TRAFFIC_SLOW, late="slow")
    # Only what has a latency budget has this signal. In other suites a failure is not slowness.
    budgets = select(metrics.SIGNAL_BREACHED, 'signal="latency_budget"')
    return Counts(
        f"{slow}\nor {slow_live}",
        f"({answered}\nor {answered_live})\n"
        f"and {own_service(held(budgets, *_PER_CLASS, *SERVICE))}",
    )


def grounding(window: Window) -> Counts:
    return Counts(
        window.traffic(metrics.JUDGE_CLAIMS, 'outcome="unsupported"'),
        window.traffic(metrics.JUDGE_CLAIMS),
    )


COUNTS = {"availability": availability, "latency": latency, "grounding": grounding}


def allowed(slo: str) -> str:
    """The share that may be bad, with its owner. For a while after a change there are two."""
    objective = held(select(metrics.SLO_OBJECTIVE, f'slo="{slo}"'), "owner", "target", *SERVICE)
    return f"topk by ({SUBJECT}) (1, 1 - {own_service(objective)})"
