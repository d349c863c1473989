"""A call as evidence: its text, with the judge's findings marked in it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from monitor.core.call import NOTHING_RETRIEVED, Content, Failure, Feedback, Timing, ToolCall, Usage
from monitor.core.verdict import Verdict
from monitor.evals.passages import Passages
from monitor.load import Config
from monitor.store import browsing, outlines
from monitor.store.browsing import CallRow
from monitor.store.outlines import Outline

_AROUND_A_MARK = 300
_MAX_IN_AN_EXCERPT = 8  # documents, or earlier turns
_OWN_NUMBER = re.compile(
    r"""(?im)^\[(\d{1,3})\]|<\w{1,20} (?:index|id)=["']?(\d{1,3})\b"""
    r"|^(?:document|source|passage) #?\[?(\d{1,3})\b"
)


class Piece(Struct, frozen=True, omit_defaults=True):
    text: str
    mark: str = ""  # "unsupported" in an answer, "support" in the context


class Text(Struct, frozen=True):
    question: str
    answer: list[Piece]
    context: list[list[Piece]]
    history: tuple[str, ...]
    tool_calls: tuple[ToolCall, ...]
    gap: str
    names: list[str]  # of each part of the context: "[2]" if an answer would cite it so


class CallReport(Struct, frozen=True, kw_only=True):
    id: str
    at: float
    source: str
    suite: str
    case: str
    step: str
    confirming: bool
    model: str
    labels: dict[str, str]
    outcome: str
    stop_reason: str
    error: Failure | None
    timing: Timing
    usage: Usage | None
    cost_usd: float | None
    request_id: str
    response_id: str
    trace_id: str
    trace_url: str
    verdicts: list[Verdict]
    text: Text | None  # None once it has expired
    session_id: str = ""
    feedback: tuple[Feedback, ...] = ()
    task: Outline | None = None  # only where one call was asked for


def call_report(connection: Connection, config: Config, call_id: str) -> CallReport | None:
    if (stored := browsing.by_id(connection, call_id)) is None:
        return None
    [report] = reports_of(connection, config, [stored])
    return replace(report, task=outlines.of_trace(connection, stored.call.trace_id))


def reports_of(
    connection: Connection, config: Config, found: Sequence[CallRow]
) -> list[CallReport]:
    verdicts, texts = browsing.verdicts_of(connection, found), browsing.texts_of(connection, found)
    return [report_of(config, s, verdicts[s.seq], texts.get(s.seq)) for s in found]


def case_of(config: Config, stored: CallRow) -> Any:
    """A probe's case, if its suite still has it."""
    suite = config.suites.get(stored.suite)
    return suite and next((case for case in suite.cases if case.id == stored.case), None)


def trace_url(config: Config, trace_id: bytes) -> str:
    return (config.settings.links.trace or "").replace("{trace_id}", trace_id.hex())


def report_of(
    config: Config, stored: CallRow, verdicts: list[Verdict], content: Content | None
) -> CallReport:
    call = stored.call
    return CallReport(
        id=stored.id,
        at=call.at,
        source=stored.source,
        suite=stored.suite,
        case=stored.case,
        step=stored.step,
        confirming=stored.confirming,
        model=call.model,
        labels=stored.labels,
        outcome=call.outcome,
        stop_reason=call.stop_reason,
        error=call.error,
        timing=call.timing,
        usage=call.usage,
        cost_usd=call.cost_usd,
        request_id=call.request_id,
        response_id=call.response_id,
        trace_id=call.trace_id.hex(),
        trace_url=trace_url(config, call.trace_id),
        verdicts=sorted(verdicts, key=lambda verdict: verdict.kind),
        text=_marked_text(content, verdicts) if content else None,
        session_id=call.session_id,
        feedback=call.feedback,
    )


def excerpted(report: CallReport) -> CallReport:
    """Everything that is marked, and only the surroundings of it."""
    if (text := report.text) is None:
        return report
    # Documents with a marked passage come first, if some must go.
    by_use = sorted(
        range(len(text.context)), key=lambda n: not any(p.mark for p in text.context[n])
    )
    kept = sorted(by_use[:_MAX_IN_AN_EXCERPT])
    shorter = replace(
        text,
        question=_shortened(text.question),
        answer=_excerpt(text.answer),
        context=[_excerpt(text.context[n]) for n in kept],
        names=[text.names[n] for n in kept],
        history=tuple(map(_shortened, text.history[-_MAX_IN_AN_EXCERPT:])),
        tool_calls=tuple(replace(t, arguments=_shortened(t.arguments)) for t in text.tool_calls),
    )
    return replace(report, text=shorter)


def marked(text: str, quotations: Iterable[str], mark: str) -> list[Piece]:
    """The pieces join up to the text again."""
    pieces, done, passages = [], 0, Passages(text)
    for start, end in sorted(span for q in quotations for span in passages.find(q)):
        if end > done:
            start = max(start, done)
            pieces += [Piece(text[done:start]), Piece(text[start:end], mark)]
            done = end
    return [piece for piece in [*pieces, Piece(text[done:])] if piece.text]


def _marked_text(content: Content, verdicts: list[Verdict]) -> Text:
    findings = [finding for verdict in verdicts for finding in verdict.detail.get("findings", ())]
    unsupported = [finding["claim"] for finding in findings if finding["problem"]]
    support = [finding["quote"] for finding in findings if not finding["problem"]]
    return Text(
        content.question,
        marked(content.answer, unsupported, "unsupported"),
        [marked(document, support, "support") for document in content.context],
        content.history,
        content.tool_calls,
        content.gap,
        _names(content),
    )


def _names(content: Content) -> list[str]:
    """Passages that carry numbers keep them. Others are counted from 1, after any instructions."""
    names = ["Instructions"] * min(content.instructions, len(content.context))
    passages = content.context[len(names) :]
    # One part may hold many passages, and then each shows its own number.
    own = [["".join(found) for found in _OWN_NUMBER.findall(passage)] for passage in passages]
    if any(own):
        return names + [f"[{numbers[0]}]" if len(numbers) == 1 else "" for numbers in own]
    return names + [f"[{n}]" * (p != NOTHING_RETRIEVED) for n, p in enumerate(passages, 1)]


def _excerpt(pieces: list[Piece]) -> list[Piece]:
    return [piece if piece.mark else Piece(_shortened(piece.text)) for piece in pieces]


def _shortened(text: str) -> str:
    if len(text) <= 3 * _AROUND_A_MARK:
        return text
    return f"{text[:_AROUND_A_MARK]} […] {text[-_AROUND_A_MARK:]}"
