"""An explanation as headings, lines and tables, for the terminal and as Markdown."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple
from urllib.parse import quote

from monitor.core.format import (
    NOTHING,
    UNPRINTABLE,
    length_of_time,
    markdown_table,
    markdown_text,
    quantity,
)
from monitor.core.signal import Signal
from monitor.detection.specs import spec_of
from monitor.explain import phrases
from monitor.explain.explanation import Explanation, Figure
from monitor.reports.calls import CallReport, Piece

_BARS = "▁▂▃▄▅▆▇█"
_MAX_BARS = 48


class Heading(NamedTuple):
    text: str
    level: int


class Line(NamedTuple):
    text: str
    label: str = ""


class Link(NamedTuple):
    label: str
    url: str


class Table(NamedTuple):
    columns: tuple[str, ...]  # one that begins with `>` is aligned right
    rows: list[list[str]]


class Quotation(NamedTuple):
    label: str
    pieces: list[Piece]

    def bracketed(self) -> list[Piece]:
        """Marks that survive where there is no colour."""
        return [Piece(f"[[{p.mark}: {p.text}]]", p.mark) if p.mark else p for p in self.pieces]


Block = Heading | Line | Link | Table | Quotation


def moment(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%d %H:%M UTC")


def outline(found: Explanation) -> Iterator[Block]:
    signal = found.signal
    yield Heading(f"{spec_of(signal.name).title}: {phrases.subject(signal)}", 1)
    yield Line(spec_of(signal.name).meaning)
    yield Line(found.standing)
    yield Line(phrases.urgency(signal), "Urgency")
    yield Line(signal.owner or "none is set", "Owner")
    if found.incident:
        yield Line(f"evalmon incidents {found.incident.id}", f"Incident {found.incident.id}")
    for number, cause in enumerate(found.causes):
        yield Line(cause.sentence, "Also" if number else "Likeliest cause")
    yield from _is_it_real(found)
    yield from _whose(found)
    yield from _what_changed(found)
    yield Heading("4. Show me", 2)
    if not found.calls:
        yield Line("No stored call shows it.")
    for call in found.calls:
        yield from _call(call)
    yield Heading("5. Act", 2)
    actions = ["probe now"] * bool(found.probes) + ["accept a baseline"] * found.can_accept
    yield Link(", or ".join(actions).capitalize() or "This page", found.url)
    yield Link("Runbook", found.runbook_url)
    if live := [call for call in found.calls if not call.suite and call.text]:
        yield Line(f"evalmon promote {live[0].id}", "Keep a call as a regression case")


def _is_it_real(found: Explanation) -> Iterator[Block]:
    signal = found.signal
    yield Heading("1. Is it real?", 2)
    yield Table(
        (
            ">Value",
            "Of",
            "95% interval",
            ">From",
            ">Baseline",
            ">Threshold",
            "Onset",
            "Latest data",
        ),
        [_figures(signal, found.at)],
    )
    if len(points := [p for p in found.history if p.value is not None][-_MAX_BARS:]) > 1:
        values = [point.value or 0 for point in points]
        low, high = min(values), max(values)
        bars = "".join(_BARS[round(7 * (v - low) / ((high - low) or 1))] for v in values)
        span = f"{quantity(low, signal.unit)} to {quantity(high, signal.unit)}"
        yield Line(f"{bars} {span}", f"Last {len(points)} hours")
    if found.spend:
        yield Line(found.spend, f"Spend since {moment(found.origin.paths[0].since)}")
    if found.judge:
        yield Line(phrases.judge_health(found.judge, signal), "Judge")
    for other in found.related:
        yield Line(other.key, "Also in trouble")


def _figures(signal: Signal, now: float) -> list[str]:
    def shown(value: float | None) -> str:
        return quantity(value, signal.unit)

    return [
        shown(signal.value),
        phrases.figure_of(signal, now) or NOTHING,
        NOTHING if signal.lower is None else f"{shown(signal.lower)} to {shown(signal.upper)}",
        phrases.counted(signal),
        shown(signal.baseline),
        shown(signal.threshold),
        moment(signal.onset) if signal.onset else NOTHING,
        f"{length_of_time(now - signal.as_of)} ago" if signal.as_of else NOTHING,
    ]


def _whose(found: Explanation) -> Iterator[Block]:
    yield Heading("2. Us or the provider?", 2)
    yield Line(found.origin.sentence)
    rows = [
        [
            phrases.ROLES[p.role],
            p.source,
            *_sides(p.before, p.after, found.unit),
            phrases.movement(p),
        ]
        for p in found.origin.paths
    ]
    if rows:
        yield Table(
            (found.compared, "Of", ">Before", ">Calls", ">Since", ">Calls", "Verdict"), rows
        )


def _what_changed(found: Explanation) -> Iterator[Block]:
    yield Heading("3. What changed?", 2)
    changes = [
        [moment(e.at), phrases.words(e.kind), e.source or "evalmon", e.before, e.after]
        for e in found.changes
    ]
    if changes:
        yield Table(("When", "Change", "Of", "From", "To"), changes)
    else:
        yield Line("No change was recorded within a day of the onset.")
    if found.moves:
        moves = [
            [m.prompt, repr(m.answer), f"{m.before:.1%}", f"{m.after:.1%}"] for m in found.moves
        ]
        yield Table(("Case", "Answer begins", ">Before", ">Since"), moves)
    for title, slices in phrases.slice_groups(found):
        rows = [
            [
                f"{phrases.words(s.dimension)} {s.value}",
                *_sides(s.before, s.after, found.unit),
                f"{s.share:.0%}",
                phrases.slice_note(s),
            ]
            for s in slices
        ]
        sides = ">Before", ">Calls", ">Since", ">Calls"
        yield Table((title, *sides, ">Share of shift", "Note"), rows)


def _sides(before: Figure, after: Figure, unit: str) -> list[str]:
    return [cell for f in (before, after) for cell in (quantity(f.value, unit), f"{f.count:,}")]


def _call(call: CallReport) -> Iterator[Block]:
    yield Heading(f"Call {call.id}, {moment(call.at)}", 3)
    yield Line(", ".join(f"{name} {value}" for name, value in phrases.facts(call).items()))
    if call.error:
        yield Line(f"{call.error.kind.value} {call.error.message}", "Error")
    for verdict in call.verdicts:
        if verdict.reason:
            yield Line(verdict.reason, f"{verdict.kind.capitalize()}, {verdict.outcome.value}")
    if call.text:
        yield Quotation("Question", [Piece(call.text.question)])
        if call.text.answer:
            yield Quotation("Answer", call.text.answer)
        for document in call.text.context:
            if any(piece.mark for piece in document):
                yield Quotation("Context", document)
    if call.trace_url:
        yield Link("Trace", call.trace_url)


def markdown(found: Explanation) -> str:
    blocks = [*outline(found), Line(f"As it stood at {moment(found.at)}.")]
    return "\n\n".join(map(_written, blocks)) + "\n"


def _written(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {_prose(text)}"
        case Line(text, label):
            return f"**{_prose(label)}:** {_prose(text)}" if label else _prose(text)
        case Link(label, url):
            return f"[{label}](<{quote(url, safe=':/?&=#%+')}>)"
        case Table(columns, rows):
            return "\n".join(markdown_table(columns, rows))
        case Quotation(label, _):
            text = UNPRINTABLE.sub(" ", "".join(piece.text for piece in block.bracketed()))
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
            return f"{label}:\n\n{fence}text\n{text}\n{fence}"


def _prose(text: str) -> str:
    """Word by word, so that one odd name does not turn its whole sentence into code."""
    return " ".join(
        w if re.fullmatch(r"\w+(?:'s|\?)", w, re.ASCII) and "_" not in w else markdown_text(w)
        for w in text.split()
    )
