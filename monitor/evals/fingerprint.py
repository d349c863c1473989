"""Is the model behind a name still the same? The first tokens of its answers tell."""

from collections.abc import Sequence
from zlib import crc32

import msgspec
from msgspec import field
from msgspec.structs import replace

from monitor.config.apis import APIS
from monitor.config.fields import Dollars
from monitor.config.targets import Target
from monitor.core.call import Call
from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.format import quantity
from monitor.core.request import Request
from monitor.core.signal import Signal, State, Subject
from monitor.core.verdict import Outcome, ProbeResult, Verdict, unscored
from monitor.evals.base import STEP, EvalKind, KindMonitor, Redact, Run, Suite
from monitor.evals.cases import Case
from monitor.evals.thresholds import Threshold
from monitor.evals.trials import Trial
from monitor.signals.spec import AlertName, SignalSpec
from monitor.stats import fingerprint as stats
from monitor.stats.fingerprint import Answer

FINGERPRINT = SignalSpec(
    "fingerprint",
    "Fingerprint",
    "The evidence that another model answers under the same name, as a share of what it takes.",
    AlertName.MODEL_CHANGED,
    limit="first tokens unlike their own history",
)

_TOP_LOGPROBS = 5  # Azure gives no more
_MAX_ANSWER = 24  # characters
_ROUND_ENDS_AFTER_S = 10 * MINUTE  # of silence, if it was cut short
# A comparison ends sooner if it finds a difference.
ROUNDS_TO_COMPARE, ROUNDS_WITH_LOGPROBS = 20, 8
_MOVES_IN_A_NOTE = 3
_TOOL_PARAMS = ("tool_choice", "parallel_tool_calls")


class FingerprintThreshold(Threshold):
    usd_per_day: Dollars = 0.25  # on each target; rounds shrink to stay within it


class FingerprintMonitor(KindMonitor):
    history: stats.Fingerprint = field(default_factory=stats.Fingerprint)
    requests: dict[str, int] = {}  # a checksum of what each case asks
    usd_per_probe: float = 0.0
    has_logprobs: bool = False
    samples: int = 0
    as_of: float | None = None
    # The round under way.
    answers: list[Answer] = []
    costs: list[float] = []
    began_at: float = 0.0
    sent: int = 0
    sent_at: float = 0.0

    def update(
        self, suite: Suite, about: Subject, results: Sequence[ProbeResult], now: float
    ) -> list[Signal]:
        for result in results:
            if result.at - self.sent_at > _ROUND_ENDS_AFTER_S:
                self._end_round()
            self._add(result)
            if self.sent >= self._round_size(suite):
                self._end_round()
        if now - self.sent_at > _ROUND_ENDS_AFTER_S:
            self._end_round()
        return [self._signal(suite, about)]

    def cases_of_round(self, suite: Suite) -> Sequence[Case]:
        by_id = {case.id: case for case in suite.cases}
        return [by_id[name] for name in self.history.choose(list(by_id), self._round_size(suite))]

    def accept(self) -> bool:
        self._start_again()
        return True

    def _start_again(self) -> None:
        self.history, self.requests, self.answers, self.samples = stats.Fingerprint(), {}, [], 0

    def _add(self, result: ProbeResult) -> None:
        self.began_at = self.began_at if self.sent else result.at
        self.sent, self.sent_at = self.sent + (result.verdict.code != STEP), result.at
        if result.call and result.call.cost_usd:
            self.costs.append(result.call.cost_usd)
        for answer in _answers([result]):
            request = result.verdict.detail["request"]
            # Other answers to another request, or from another configured model, are no news.
            if self.requests.get(result.case, request) != request:
                self._start_again()
            self.requests[result.case] = request
            self.answers.append(answer)

    def _end_round(self) -> None:
        if self.costs:
            latest = sum(self.costs) / max(min(len(self.costs), self.sent), 1)
            self.usd_per_probe = 0.75 * (self.usd_per_probe or latest) + 0.25 * latest
        if self.answers:
            self.history.add_round(self.began_at, self.answers)
            self.has_logprobs = any(answer.logprobs for answer in self.answers)
            self.samples, self.as_of = self.samples + len(self.answers), self.sent_at
        self.answers, self.costs, self.sent = [], [], 0

    def _round_size(self, suite: Suite) -> int:
        """A model that thinks first is dear, and so gets fewer probes."""
        assert isinstance(suite.threshold, FingerprintThreshold)
        if not self.usd_per_probe:
            return suite.per_round
        usd = suite.threshold.usd_per_day * _period_s(suite) / DAY
        return max(1, min(suite.per_round, int(usd / self.usd_per_probe)))

    def _signal(self, suite: Suite, about: Subject) -> Signal:
        history, change = self.history, self.history.change
        notes = ["from log probabilities" if self.has_logprobs else "from sampled answers alone"]
        if (size := self._round_size(suite)) < suite.per_round:
            each = quantity(self.usd_per_probe, "usd")
            notes.append(f"a probe costs {each}, so a round has only {size} and tells less")
        signal = FINGERPRINT.signal(about, suite.owner, samples=self.samples, as_of=self.as_of)
        if not history.is_ready:
            learning = f"learning its answers, {history.rounds} of {stats.MIN_ROUNDS + 1} rounds"
            return replace(signal, note="; ".join([learning, *notes[1:]]))
        if change and (moved := dict.fromkeys(move.prompt for move in history.moves())):
            notes.insert(
                0, f"the answers to {', '.join(list(moved)[:_MOVES_IN_A_NOTE])} moved most"
            )
        if change and (added := history.added_tokens()):
            notes.insert(0, f"the count of each prompt's tokens moved by {added:+}")
        return replace(
            signal,
            state=State.BREACHED if change else State.OK,
            value=history.progress,
            baseline=0.0,
            threshold=1.0,
            onset=change.onset if change else None,
            note="; ".join(notes),
        )


class Fingerprint(EvalKind[Case, FingerprintThreshold]):
    name = "fingerprint"
    case_type, threshold_type = Case, FingerprintThreshold
    specs, monitor_type = (FINGERPRINT,), FingerprintMonitor
    schedule, per_round = "hourly", 30
    repeats_only_in_gate = tries_without_room = True
    min_cases = 1

    def request(self, request: Request, target: Target) -> Request:
        params = request.params
        if not request.tools:  # the target's were left out, and these alone are rejected
            params = {key: value for key, value in params.items() if key not in _TOOL_PARAMS}
        is_declined = any(not params.get(key, True) for key in ("logprobs", "top_logprobs"))
        asks = APIS[target.api].has_logprobs and not is_declined
        return replace(request, params=params, top_logprobs=_TOP_LOGPROBS * asks)

    def max_usd_per_day(self, threshold: FingerprintThreshold) -> float:
        return threshold.usd_per_day

    def score(self, case: Case, threshold: FingerprintThreshold, run: Run) -> Verdict:
        """Any answer passes. Only many together say anything."""
        call, answer = run.calls[-1], run.content.answer
        # Taken for an answer, this would be the same for ever, whatever the model.
        if not run.content.begins_an_answer:
            reason = "no answer began; if the model thinks first, raise `reasoning_tokens`"
            return unscored(self.name, "no_first_token", reason)
        asked = msgspec.json.encode([call.requested_model, _without_transport(run.request)])
        detail = {"request": crc32(asked), "answer": _first_word(answer), "logprobs": call.logprobs}
        return Verdict(self.name, Outcome.PASS, detail=detail)

    def redacted(self, verdict: Verdict, call: Call, redact: Redact) -> Verdict:
        if not (call.content and "answer" in verdict.detail):
            return verdict
        logprobs = {redact(token): value for token, value in verdict.detail["logprobs"].items()}
        own = {"answer": _first_word(call.content.answer), "logprobs": logprobs}
        return replace(verdict, detail=verdict.detail | own)

    def figures(self, blank: Signal, trials: Sequence[Trial]) -> list[Signal]:
        if not trials:
            return []
        share = sum(bool(trial.verdict.detail.get("logprobs")) for trial in trials) / len(trials)
        return [replace(blank, name="with_logprobs", value=share, samples=len(trials))]

    def cases_to_compare(
        self, suite: Suite, old: Sequence[ProbeResult], new: Sequence[ProbeResult]
    ) -> Sequence[Case]:
        before, after = _comparable(old, new)
        found, rounds = stats.compare(before, after), _probes(old) / suite.per_round
        is_enough = rounds >= (ROUNDS_WITH_LOGPROBS if found.has_logprobs else ROUNDS_TO_COMPARE)
        if is_enough or found.progress >= 1 or _is_mostly_lost(old) or _is_mostly_lost(new):
            return []
        by_id = {case.id: case for case in suite.cases}
        chosen = stats.choose_to_compare(list(by_id), before + after, suite.per_round)
        return [by_id[name] for name in chosen]

    def compared(
        self, suite: Suite, about: Subject, old: Sequence[ProbeResult], new: Sequence[ProbeResult]
    ) -> list[Signal]:
        before, after = _comparable(old, new)
        found = stats.compare(before, after)
        signal = FINGERPRINT.signal(about, suite.owner, samples=len(after), threshold=1.0)
        if found.progress >= 1:
            moves = (
                f"{move.answer!r} to {move.prompt} goes from {move.before:.1%} to {move.after:.1%}"
                for move in found.moves[:_MOVES_IN_A_NOTE]
            )
            note = "; ".join(["not the same model, or not served alike", *moves])
            return [replace(signal, state=State.BREACHED, value=1.0, note=note)]
        if _is_mostly_lost(old) or _is_mostly_lost(new):
            return [replace(signal, blind=True, note="too few probes were answered")]
        by = "log probabilities" if found.has_logprobs else "samples, which miss slight ones"
        note = f"no difference in {len(after):,} answers each, from {by}"
        return [replace(signal, state=State.OK, value=found.progress, note=note)]


def _answers(results: Sequence[ProbeResult]) -> list[Answer]:
    return [
        Answer(result.case, detail["answer"], detail["logprobs"], _input_tokens(result.call))
        for result in results
        if "answer" in (detail := result.verdict.detail)
    ]


def _comparable(
    old: Sequence[ProbeResult], new: Sequence[ProbeResult]
) -> tuple[list[Answer], list[Answer]]:
    """Where only one side has room to end its word, `Ele` and `Elephant` are the same answer."""
    if _goes_past_one_token(old) == _goes_past_one_token(new):
        return _answers(old), _answers(new)
    return _first_characters(old), _first_characters(new)


def _goes_past_one_token(results: Sequence[ProbeResult]) -> bool:
    return any(r.call and r.call.usage and r.call.usage.output > 1 for r in results)


def _first_characters(results: Sequence[ProbeResult]) -> list[Answer]:
    # From the answer itself, since a first token may be white space, which is no word.
    return [
        replace(answer, text=result.call.content.answer[:1])
        for result in results
        if result.call and result.call.content
        for answer in _answers([result])
    ]


def _input_tokens(call: Call | None) -> int:
    return call.usage.input if call and call.usage else 0


def _is_mostly_lost(results: Sequence[ProbeResult]) -> bool:
    return len(_answers(results)) < _probes(results) / 2


def _probes(results: Sequence[ProbeResult]) -> int:
    return sum(result.verdict.code != STEP for result in results)


def _first_word(answer: str) -> str:
    """With room for more than one token, the rest of an answer would make each one unique."""
    return (answer.split(maxsplit=1) or [answer])[0][:_MAX_ANSWER]


def _without_transport(request: Request | None) -> object:
    return request and [request.content(), request.tools, request.params, request.max_tokens]


def _period_s(suite: Suite) -> float:
    return suite.schedule.period_s if suite.schedule else HOUR
