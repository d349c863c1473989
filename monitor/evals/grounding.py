"""Does the context support each claim? The judge points, and code checks what it points at."""

import re
from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from monitor.config.fields import Text
from monitor.core.call import NOTHING_RETRIEVED, Call, Content
from monitor.core.signal import Signal
from monitor.core.verdict import Outcome, Verdict, unscored
from monitor.evals.base import EvalKind, Redact, Suite
from monitor.evals.cases import TaskCase
from monitor.evals.judge_prompt import JudgePrompt, JudgeRequest, Reply, inputs_of
from monitor.evals.passages import Passages
from monitor.evals.thresholds import Limit, Threshold
from monitor.evals.trials import Trial
from monitor.signals import catalogue
from monitor.signals.spec import SignalSpec

GROUNDED = "States no fact that the context does not support"

_EMPTY_RESULT = re.compile(
    r"""\s*+(?:\[\s*+\]|\{\s*+\}|null|none|<(\w++)>\s*+</\1>"""
    r"""|\{\s*+["']\w++["']:\s*+\[\s*+\][^\[{]*+"""
    r"""|no (?:\w++ )?(?:results|documents|matches)(?: \w++){0,2}\.?)\s*+""",
    re.IGNORECASE,
)


class GroundingCase(TaskCase):
    ground_truth_answer: Text = ""
    must_cite: bool = False


class GroundingThreshold(Threshold):
    alert_sets = ("drop_tolerance",)

    drop_tolerance: Limit = catalogue.GROUNDING.usual_change


class _Claim(Reply, frozen=True):
    claim: str
    quote: str
    supported: bool
    citation: str = ""


class _Claims(Reply, frozen=True):
    claims: list[_Claim]


_PROMPT = JudgePrompt(
    """\
List every factual claim that the answer makes, and decide whether the context supports it.

A factual claim is a statement that could be checked: a number, date, name, policy, event or
property. Greetings, apologies, questions, offers of help, refusals and statements that something is
not known are not claims. If there are none, return an empty list. Do the same if the context is
only instructions, with no reference material that the answer was meant to draw on.

For each claim give:
- `claim`: the words of the answer that make it, copied exactly.
- `quote`: the shortest passage of the context that supports it, copied exactly; or "" if none does.
  What the user said about their own situation may be quoted too.
- `supported`: true only if that passage states the claim or plainly entails it. A claim that is
  true in the world but absent from the context is not supported. Nor is one that changes a number,
  a name or a condition. Whether the claim was asked for does not matter.
- `citation`: the source that the answer itself gives for the claim, as written, such as "[2]" or a
  URL; or "" if it gives none.
""",
    _Claims,
)


def score_grounding(
    content: Content, must_cite: bool = False, documents: int | None = None
) -> Verdict | JudgeRequest:
    """`documents` is how many numbered documents the model was given, where that is known."""
    if content.gap:
        return unscored("grounding", content.gap, "some of the call's text was not exported")
    if not content.answer.strip():
        return unscored("grounding", "no_answer", "the call has no text to check")
    if not any(map(str.strip, content.context)):
        return unscored("grounding", "no_context", "the call has no context to check against")

    def read(reply: _Claims) -> Verdict:
        return _verdict(reply.claims, content, must_cite, documents)

    # Else the judge would take the context for mere instructions, and list no claims.
    is_empty_handed = any(len(c) < 200 and _EMPTY_RESULT.fullmatch(c) for c in content.context)
    context = dict.fromkeys([*content.context, *[NOTHING_RETRIEVED] * is_empty_handed])
    return JudgeRequest("grounding", _PROMPT, inputs_of(content, context=tuple(context)), read)


def _verdict(
    claims: list[_Claim], content: Content, must_cite: bool, documents: int | None
) -> Verdict:
    if not claims:
        counts = {"claims": 0, "unsupported": 0}
        return Verdict("grounding", Outcome.UNSCORED, "it makes no claims", "no_claims", counts)
    said_by_user = [turn for turn in content.history if not turn.startswith("assistant")]
    sources = Passages("\n".join([*content.context, *said_by_user, content.question]))
    citable = Passages("\n".join(content.context))

    def problem(claim: _Claim) -> str:
        if not claim.supported:
            return "unsupported"
        if not sources.find(claim.quote):
            return "quote_not_found"
        cited = claim.citation.strip()
        return "bad_citation" if cited and not _resolves(cited, content, citable, documents) else ""

    findings = [
        {"claim": c.claim, "quote": c.quote, "citation": c.citation, "problem": problem(c)}
        for c in claims
    ]
    failed = [finding for finding in findings if finding["problem"]]
    uncited = sum(not claim.citation.strip() for claim in claims) if must_cite else 0
    detail = {"claims": len(claims), "unsupported": len(failed), "findings": findings}
    if failed:
        reason = (
            f"{len(failed)} of {len(claims)} claims lack support, such as: {failed[0]['claim']}"
        )
        return Verdict("grounding", Outcome.FAIL, reason, failed[0]["problem"], detail)
    if uncited:
        reason = f"{uncited} of {len(claims)} claims cite no source"
        return Verdict("grounding", Outcome.FAIL, reason, "uncited", detail)
    return Verdict("grounding", Outcome.PASS, detail=detail)


def _resolves(citation: str, content: Content, citable: Passages, documents: int | None) -> bool:
    context = "\n".join(content.context)
    if not re.fullmatch(
        r"(?i)(?:[\W_]|doc(?:ument)?s?|sources?|index|and|\d{1,3}(?!\d))+", citation
    ):
        return bool(citable.find(citation))
    count = len(content.context) if documents is None else documents
    label = r"(?im)(?:\[|^|(?:index|id|doc|document|source|passage)\W{{0,4}}){}(?!\d)"
    return all(
        1 <= int(number) <= count
        or (documents is None and re.search(label.format(number), context))
        for number in re.findall(r"\d+", citation)
    )


class Grounding(EvalKind[GroundingCase, GroundingThreshold]):
    name = "grounding"
    case_type, threshold_type = GroundingCase, GroundingThreshold

    def needs_judge(self, case: GroundingCase) -> bool:
        return True

    def judge_request(
        self, case: GroundingCase, call: Call, redact: Redact
    ) -> Verdict | JudgeRequest:
        return score_grounding(call.content or Content(), case.must_cite, len(case.context) or None)

    def rubric(self, case: GroundingCase) -> list[str]:
        truth = case.ground_truth_answer
        cites = ["Cites a source for each factual claim"] * case.must_cite
        return [GROUNDED, *cites, *[f"Agrees with this answer: {truth}"] * bool(truth)]

    def repeats_a_failure(self, case: GroundingCase) -> bool:
        return False  # claims are rated over the whole suite

    def failure_reason(self, case: GroundingCase, reason: str) -> str:
        truth = case.ground_truth_answer
        return f"{reason} (expected: {truth})" if truth else reason

    def trends(self, suite: Suite, threshold: GroundingThreshold) -> list[SignalSpec]:
        return self.comparisons(threshold)

    def comparisons(self, threshold: GroundingThreshold) -> list[SignalSpec]:
        return [catalogue.GROUNDING.with_change(threshold.drop_tolerance)]

    def numbers(self, calls: Sequence[Call], verdict: Verdict) -> dict[str, float]:
        return {name: verdict.detail.get(name, 0) for name in ("claims", "unsupported")}

    def figures(self, blank: Signal, trials: Sequence[Trial]) -> list[Signal]:
        details = [trial.verdict.detail for trial in trials]
        answers = [detail["unsupported"] > 0 for detail in details if detail.get("claims")]
        signal = replace(blank, name=catalogue.UNGROUNDED_ANSWERS.name, samples=len(answers))
        return [replace(signal, value=fmean(answers))] if answers else []
