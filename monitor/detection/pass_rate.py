"""A suite that is decided case by case, from each case's latest run."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from monitor.core.signal import Signal, State
from monitor.core.verdict import ProbeResult
from monitor.detection.detector_set import Evaluation, without_data
from monitor.evals.base import STEP, Suite
from monitor.evals.baseline import SuiteBaseline, baseline_of
from monitor.evals.pass_rate import MAX_UNMEASURED, suite_signals
from monitor.evals.trials import PASSING_TROUBLE, is_measured, needs_repeat, trials_of
from monitor.prober.retries import SET_UP_CODES
from monitor.stats import detector_params as params

_Runs = dict[str, list[ProbeResult]]  # by case: one run, with any repeats


class PassRateState(Struct, array_like=True):
    latest: _Runs = {}
    failing: _Runs = {}  # each stands until its case has been measured again
    pinned: SuiteBaseline | None = None
    onsets: dict[str, float] = {}
    lacking_since: float | None = None  # while some cases have never run

    def add(self, suite: Suite, result: ProbeResult) -> None:
        call = result.call and replace(result.call, content=None)
        bare = replace(result, call=call, verdict=result.verdict.without_text())
        if self.pinned is None and is_measured(result.verdict) and self._was_shut_out(suite):
            self.latest = {}  # its first round begins only now, and no part of one is a baseline
        runs = self.latest.get(result.case, [])
        is_same_run = runs and (runs[-1].verdict.code == STEP or _is_repeat(suite, result, runs))
        self.latest[result.case] = [*runs, bare] if is_same_run else [bare]

    def _was_shut_out(self, suite: Suite) -> bool:
        codes = (runs[-1].verdict.code for runs in self.latest.values())
        return len(self.latest) == len(suite.cases) and all(c in SET_UP_CODES for c in codes)

    def forget_judged(self) -> None:
        """What needed no judge, such as a leaked canary, still holds."""
        self.latest, self.failing = (
            {case: own for case, own in runs.items() if not any(r.verdict.judge for r in own)}
            for runs in (self.latest, self.failing)
        )
        self.pinned = None

    def pin(self, suite: Suite) -> None:
        self.pinned = baseline_of(suite, _results(self.latest | self.failing))

    def evaluation(
        self, suite: Suite, target: str, scored_at: float | None, now: float
    ) -> Evaluation:
        self._take_stock(suite, now)
        if not (results := _results(self.latest | self.failing)):
            return Evaluation([], [])
        signals = suite_signals(suite, target, results, self.pinned)
        is_whole = self.lacking_since is None
        if self.pinned is None and is_whole and not any(signal.blind for signal in signals):
            self.pin(suite)
            signals = suite_signals(suite, target, results, self.pinned)
        # A rate over the first few cases of a first round would only mislead.
        if not (is_whole or self.pinned):
            why = "its first round is under way"
            signals = [
                s if s.urgent else replace(s, state=State.NO_DATA, blind=False, note=why)
                for s in signals
            ]
        if self._is_cut_short(suite, now):
            why = "its rounds do not reach every case; the budget may be spent"
            signals = [without_data(signal, why, now) for signal in signals]
        troubled = [s.key for s in signals if s.is_troubled]
        self.onsets = {key: self.onsets.get(key, now) for key in troubled}
        signals = [replace(s, onset=self.onsets.get(s.key), as_of=scored_at) for s in signals]
        return self._retrying(signals, now)

    def _take_stock(self, suite: Suite, now: float) -> None:
        self.latest, self.failing = (
            {case.id: runs[case.id] for case in suite.cases if case.id in runs}
            for runs in (self.latest, self.failing)
        )
        for trial in trials_of(suite, _results(self.latest)):
            if trial.failed:
                self.failing[trial.case.id] = self.latest[trial.case.id]
            elif trial.is_measured:
                self.failing.pop(trial.case.id, None)
        is_whole = len(self.latest) == len(suite.cases)
        self.lacking_since = None if is_whole else self.lacking_since or now

    def _is_cut_short(self, suite: Suite, now: float) -> bool:
        """A case that a cap stopped leaves no result, so its old one would pass for current."""
        never_run = [self.lacking_since or now] * (len(suite.cases) - len(self.latest))
        ran_at = sorted([*never_run, *(runs[-1].at for runs in self.latest.values())])
        oldest_needed = ran_at[int(MAX_UNMEASURED * len(ran_at))]
        return any(whole.is_overdue(oldest_needed, now) for whole in suite.schedules[-1:])

    def _retrying(self, signals: list[Signal], now: float) -> Evaluation:
        """A blip can spoil a night's round. The suite is blind only if further rounds fail too."""
        firsts = (runs[0].verdict for runs in self.latest.values())
        lost = {verdict.code for verdict in firsts if not is_measured(verdict)}
        since = min((s.onset for s in signals if s.blind and s.onset), default=None)
        if since is None or now - since >= params.RETRY_ROUNDS_FOR_S or not lost & PASSING_TROUBLE:
            return Evaluation(signals, [])
        return Evaluation([replace(signal, blind=False) for signal in signals], [""])


def _is_repeat(suite: Suite, result: ProbeResult, runs: list[ProbeResult]) -> bool:
    """A whole further round is marked as confirming too."""
    if not result.confirming:
        return False
    case = next((case for case in suite.cases if case.id == result.case), None)
    verdicts = [run.verdict for run in runs if run.verdict.code != STEP]
    return case is not None and needs_repeat(suite, case, verdicts)


def _results(by_case: Mapping[str, list[ProbeResult]]) -> list[ProbeResult]:
    return [result for runs in by_case.values() for result in runs]
