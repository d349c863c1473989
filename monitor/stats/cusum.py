"""Page's cumulative sum (CUSUM), and its use for a failure rate against a fixed limit.

Evidence for a change adds up, and evidence against it stops at zero. A fixed limit needs no
baseline, so it works from the first call.
"""

from math import log
from typing import NamedTuple

from msgspec import Struct, field

from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.stats import detector_params as params
from monitor.stats.ppi import Estimate, proportion


class Cusum(Struct, frozen=True, array_like=True):
    """While breached it runs the other way, so that recovery has to be shown too."""

    score: float = 0.0  # a log likelihood ratio
    since: float | None = None  # when the evidence began to gather
    breached_at: float | None = None

    @property
    def is_breached(self) -> bool:
        return self.breached_at is not None

    def after(
        self, evidence: float, began: float, now: float, alarm: float, calm: float
    ) -> "Cusum":
        score = self.score + evidence
        if score <= 0:
            return Cusum()
        since = began if self.since is None else self.since
        if self.is_breached:
            return Cusum(min(score, calm), since, self.breached_at)
        return Cusum(calm, since, now) if score >= alarm else Cusum(score, since)

    def needs_samples(self, suspicion: float, calm: float) -> bool:
        """More evidence now would bring an alarm, or the end of one, sooner."""
        return self.score < calm - suspicion if self.is_breached else self.score >= suspicion


class Relapses(Struct, array_like=True, gc=False):
    """Flap damping: each time that a breach comes back, it takes more evidence to end."""

    factor: float = 1.0
    ended_at: float | None = None

    def noted(self, before: Cusum, after: Cusum, now: float) -> Cusum:
        """Returns `after`, with as far to go as a relapse has."""
        if before.is_breached and not after.is_breached:
            self.ended_at = now
        if before.is_breached or not after.is_breached:
            return after
        is_back = self.ended_at is not None and now - self.ended_at < params.RELAPSE_WITHIN_S
        earlier, raised = self.factor, self.factor * params.RELAPSE_FACTOR
        self.factor = min(raised, params.MAX_RELAPSE_FACTOR) if is_back else 1.0
        return Cusum(after.score * self.factor / earlier, after.since, after.breached_at)


def share_evidence(failing: float, count: float, good: float, bad: float) -> float:
    """How much likelier these outcomes are at the `bad` rate than at the `good` one."""
    return failing * log(bad / good) + (count - failing) * log((1 - bad) / (1 - good))


class CusumParams(NamedTuple):
    good: float  # at this rate it should stay quiet
    bad: float  # and at this one it should soon breach
    alarm: float
    block_s: float = MINUTE
    dispersion: float = 1.0  # above 1 where failures cluster

    @classmethod
    def for_errors(cls, objective: float) -> "CusumParams":
        return cls._for_objective(objective, params.BAD_ERROR_RATE, params.ERRORS_ALARM)

    @classmethod
    def for_slow_calls(cls, objective: float) -> "CusumParams":
        return cls._for_objective(objective, params.BAD_SLOW_RATE, params.SLOW_ALARM)

    @classmethod
    def for_cache_misses(cls) -> "CusumParams":
        return cls(params.GOOD_MISS_RATE, params.BAD_MISS_RATE, params.MISSES_ALARM)

    @classmethod
    def for_claims(cls, objective: float) -> "CusumParams":
        good = min(max(1 - objective, params.MIN_UNSUPPORTED_RATE), params.MAX_GOOD_RATE)
        bad = good + params.BAD_CLAIMS_EXCESS
        return cls(good, bad, params.CLAIMS_ALARM, 1, params.CLAIMS_DISPERSION)

    @classmethod
    def _for_objective(cls, objective: float, min_bad: float, alarm: float) -> "CusumParams":
        good = min(max(1 - objective, min_bad / params.MAX_BAD_TO_GOOD), params.MAX_GOOD_RATE)
        return cls(good, min(max(min_bad, 2 * good), (1 + good) / 2), alarm)


class _Count(Struct, array_like=True):
    at: float = 0.0
    failing: float = 0.0
    count: float = 0.0


class BernoulliCusum(Struct, array_like=True):
    cusum: Cusum = Cusum()
    as_of: float | None = None
    block: float = 0.0
    block_evidence: float = 0.0
    incident: _Count = field(default_factory=_Count)
    lately: _Count = field(default_factory=_Count)  # since it last looked as bad as ever
    reported: list[_Count] = []
    relapses: Relapses = field(default_factory=Relapses)

    @property
    def _calm(self) -> float:
        return params.LIMIT_CALM * self.relapses.factor

    def add(
        self, rule: CusumParams, failing: float, count: float, at: float, over_s: float = 0.0,
        is_confirming: bool = False,
    ) -> None:  # fmt: skip
        """`over_s` is how long these took to arrive, if they are more than one call."""
        bad = rule.bad
        if self.cusum.is_breached and self.incident.count:
            # The worse it was, the sooner a run of successes shows that it is over.
            bad = max(
                bad, min(self.incident.failing / self.incident.count, params.MAX_INCIDENT_RATE)
            )
        if (block := at // rule.block_s) != self.block:
            self.block, self.block_evidence = block, 0.0
        most = params.MAX_EVIDENCE_IN_A_BLOCK * max(over_s / rule.block_s, 1)
        before = min(max(self.block_evidence, -most), most)
        self.block_evidence += share_evidence(failing, count, rule.good, bad) / rule.dispersion
        gained = min(max(self.block_evidence, -most), most) - before
        was_quiet = self.cusum.since is None
        self.cusum = self.relapses.noted(
            self.cusum, self.cusum.after(gained, at - over_s, at, rule.alarm, self._calm), at
        )

        self.lately = _Count(0, self.lately.failing + failing, self.lately.count + count)
        if self.cusum.since is None:
            self.incident, self.lately = _Count(), _Count()
        elif not self.cusum.is_breached or self.cusum.score >= self._calm:
            self.incident.failing += self.lately.failing
            self.incident.count += self.lately.count
            self.lately = _Count()
        self.as_of = max(at, self.as_of or at)
        if not is_confirming:  # those are sent in bad times, and would bias the rate
            self._report(failing, count, at, was_quiet and self.cusum.since is not None)

    def breach(self, since: float, now: float) -> None:
        if not self.cusum.is_breached:
            self.cusum = self.relapses.noted(self.cusum, Cusum(self._calm, since, now), now)
            self.incident = _Count(since, 1, 1)

    @property
    def needs_samples(self) -> bool:
        return self.cusum.needs_samples(
            params.LIMIT_SUSPICION if not self.cusum.is_breached else 0.5, self._calm
        )

    def rate(self) -> Estimate | None:
        lately = self._lately()
        return proportion(min(lately.failing, lately.count), lately.count) if lately.count else None

    @property
    def measured_from(self) -> float | None:
        return self._lately().at or None

    def _lately(self) -> _Count:
        """Since the breach began; otherwise the last hour, or as much of a day as it takes."""
        start, total = self.cusum.since if self.cusum.is_breached else None, _Count()
        for bucket in reversed(self.reported):
            is_old = bucket.at <= self.reported[-1].at - HOUR
            is_enough = is_old and total.count >= params.MIN_CALLS_TO_REPORT
            if is_enough or (total.count and start and bucket.at < start):
                break
            total = _Count(bucket.at, total.failing + bucket.failing, total.count + bucket.count)
        return total

    def _report(self, failing: float, count: float, at: float, is_onset: bool) -> None:
        # A bucket of its own keeps the good minutes before an incident out of its rate.
        if is_onset and len(self.reported) > 1 and at < self.reported[-2].at + params.RATE_BUCKET_S:
            blip = self.reported.pop()  # which came to nothing
            self.reported[-1].failing += blip.failing
            self.reported[-1].count += blip.count
        if is_onset or not self.reported or at >= self.reported[-1].at + params.RATE_BUCKET_S:
            self.reported = [*(b for b in self.reported if b.at > at - DAY), _Count(at)]
        self.reported[-1].failing += failing
        self.reported[-1].count += count


class CounterDelta(Struct, array_like=True):
    """Turns hourly totals that are still growing into what is new since the last look."""

    seen: dict[int, tuple[float, float]] = {}
    looked_at: float | None = None

    def take(self, totals: dict[int, tuple[float, float]]) -> tuple[float, float]:
        first, second = (
            sum(total[n] - self.seen.get(hour, (0, 0))[n] for hour, total in totals.items())
            for n in (0, 1)
        )
        self.seen = totals
        return first, second

    def feed(
        self,
        limit: BernoulliCusum,
        rule: CusumParams,
        totals: dict[int, tuple[float, float]],
        now: float,
    ) -> tuple[float, float]:
        """Returns what was new."""
        failing, count = self.take(totals)
        if count > 0:
            over_s = min(now - self.looked_at, HOUR) if self.looked_at else 0.0
            limit.add(rule, failing, count, now, over_s)
        self.looked_at = now
        return failing, count
