"""Is a target up? Every suite's probes count."""

from collections.abc import Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from monitor.config.settings import Objectives
from monitor.core.call import ErrorClass
from monitor.core.clock import MINUTE
from monitor.core.signal import State, Subject
from monitor.core.verdict import ProbeResult
from monitor.detection.detector_set import Evaluation, limit_signal, without_data
from monitor.evals.base import Suite
from monitor.signals import catalogue
from monitor.stats import detector_params as params
from monitor.stats.cusum import BernoulliCusum, CusumParams

_NOT_ITS_FAULT = {
    ErrorClass.AUTH: "the probes' key is rejected, or no token can be fetched",
    ErrorClass.BAD_REQUEST: "the probes are rejected as invalid; `evalmon probe` shows why",
    ErrorClass.MONITOR: "evalmon cannot send its probes; `evalmon check` may say why",
}
_NOT_FOUND = (404, 410)


class TargetMonitor(Struct, array_like=True, tag="target"):
    since: float
    errors: BernoulliCusum = field(default_factory=BernoulliCusum)
    run: int = 0  # errors in a row
    run_since: float = 0.0
    last_error: str = ""
    obstacle: str = ""  # why the latest probe said nothing about the target
    answered_as: str | None = None  # the model that was asked for when it last answered

    def update(
        self,
        target: str,
        suites: Sequence[Suite],
        objectives: Objectives,
        results: Sequence[ProbeResult],
        now: float,
    ) -> Evaluation:
        """`suites` are those scheduled on it, and `results` those that are new, oldest first."""
        pulse = min(suites, key=lambda s: (not s.heartbeat, s.schedule and s.schedule.period_s))
        assert pulse.schedule
        period_s = pulse.schedule.period_s
        rule = CusumParams.for_errors(objectives.availability)._replace(
            block_s=min(period_s, MINUTE)
        )
        for result in results:
            self._add(result, rule, pulse.name, min(params.MIN_OUTAGE_S, 5 * period_s))

        owner = objectives.owner or pulse.owner
        about = Subject(target=target)
        signal = limit_signal(
            self.errors, catalogue.AVAILABILITY, about, owner, objectives.availability
        )
        last = self.errors.as_of
        if self.obstacle and last is None:
            signal = without_data(signal, self.obstacle, self.since)
        elif pulse.schedule.is_overdue(last or self.since, now):
            why = self.obstacle or "no probe has run; the budget may be spent"
            signal = without_data(signal, why, last or self.since)
        elif signal.state == State.BREACHED:
            signal = replace(signal, note=f"probes fail with {self.last_error} errors")
        needs_samples = self.errors.needs_samples or (self.run and signal.state != State.BREACHED)
        return Evaluation([signal], [pulse.name] if needs_samples and not self.obstacle else [])

    def _add(self, result: ProbeResult, rule: CusumParams, pulse: str, outage_s: float) -> None:
        call = result.call
        # A probe that waited for a batch is old news by the time that it is recorded.
        if call is None or call.at < (self.errors.as_of or 0) - params.MAX_PROBE_AGE_S:
            return
        kind = call.error.kind if call.error else None
        # One suite's odd request can be rejected while the target serves everything else.
        if kind == ErrorClass.BAD_REQUEST and result.suite != pulse:
            return
        # A model or a route that did answer, and is now gone, is down for its users too.
        is_gone = (
            call.error
            and call.error.status in _NOT_FOUND
            and call.requested_model == self.answered_as
        )
        self.obstacle = _NOT_ITS_FAULT.get(kind, "") if kind and not is_gone else ""
        if self.obstacle:
            self.obstacle = result.why_unsent or self.obstacle
            return
        self.errors.add(rule, bool(kind), 1, call.at, is_confirming=result.confirming)
        if kind is None:
            self.run, self.answered_as = 0, call.requested_model
            return
        self.run_since = self.run_since if self.run else call.at
        self.run, self.last_error = self.run + 1, kind.value
        ended = call.at + (call.timing.total_s or 0)
        if self.run >= params.MIN_OUTAGE_ERRORS and ended - self.run_since >= outage_s:
            self.errors.breach(self.run_since, ended)
