"""A report as tables for people, and as Markdown and CSV."""

import csv
import io
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from typing import NamedTuple

from msgspec.structs import asdict, astuple

from monitor.core.format import NOT_IN_A_LINE, NOTHING, markdown_table, quantity, without_formulas
from monitor.reports.cost_change import Change
from monitor.reports.report import Attainment, Figures, Group, Report, Service, Total

_NO_VALUE = "(none)"
_FIGURES = ">Spend", ">Before", ">Calls", ">Tasks", ">Input tokens", ">Output tokens", ">Unpriced"
_CAUSES = ">Change", ">Volume", ">Tokens a task", ">Model mix", ">Cache", ">Price"
_SLO = "SLO", "Of", ">Objective", ">Attained", ">Events", ">Error budget left", "Met", "Incidents"


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]  # one that begins with `>` is aligned right
    rows: list[list[str]]


def headline(found: Report) -> str:
    spend, previous = found.total.cost_usd, found.total.previous_cost_usd
    told = f"From {_time(found.since)} to {_time(found.until)} UTC, spend was {_usd(spend)}."
    if found.previous_since is None or found.previous_until is None or previous is None:
        return told
    earlier = f"{_time(found.previous_since)} to {_time(found.previous_until)}"
    return f"{told} From {earlier}, it was {_usd(previous)}."


def tables(found: Report) -> list[Table]:
    return [table for table in _tables(found) if table.rows]


def _tables(found: Report) -> Iterator[Table]:
    spend = [[_name(one), *_figures(one)] for one in _rows(found)]
    spend.append(["Total", *_figures(found.total)])
    yield Table(f"Spend by {found.by}", (found.by.capitalize(), *_FIGURES), spend)
    named: list[tuple[str, Total]] = [(one.service, one) for one in found.services]
    named += [("Total", found.total)] * (len(named) > 1)
    changes = [[name, *_causes(one, one.change)] for name, one in named if one.change]
    yield Table("Why spend changed", ("Service", *_CAUSES), changes)
    budgets = [
        [b.service, *map(_usd, (b.budget_usd, b.spent_usd, b.projected_usd)), _yes(b.at_risk)]
        for b in found.budgets
    ]
    columns = "Service", ">Budget", ">Spent", ">Projected", "At risk"
    yield Table("This month's budgets", columns, budgets)
    yield Table("SLOs", _SLO, [_slo(one) for one in found.slos])
    incidents = [
        [str(i.id), _time(i.start), _time(i.end) if i.end else "open", _yes(i.paged_at), i.title]
        for i in found.incidents
    ]
    yield Table("Incidents", (">Number", "Start", "End", "Paged", "What"), incidents)
    windows = [[w.target, _time(w.start), _time(w.end), w.reason] for w in found.maintenance]
    yield Table("Maintenance windows", ("Target", "Start", "End", "Reason"), windows)


def as_markdown(found: Report) -> str:
    blocks = ["# Spend and SLOs", headline(found), *found.notes]
    for title, columns, rows in tables(found):
        blocks += [f"## {title}", "\n".join(markdown_table(columns, rows))]
    return "\n\n".join(blocks) + "\n"


def as_csv(found: Report) -> str:
    """The table of spend, unrounded and with no total, so that a column can be summed."""
    causes = Change.__struct_fields__ if found.by == "service" else ()
    columns = (*Figures.__struct_fields__, *causes)
    writer = csv.writer(written := io.StringIO())
    writer.writerow([found.by, *columns])
    for one in _rows(found):
        values = asdict(one)
        values |= asdict(values["change"]) if values.get("change") else {}
        as_text = without_formulas(NOT_IN_A_LINE.sub("\ufffd", _name(one)))
        writer.writerow([as_text, *map(values.get, columns)])
    return written.getvalue()


def _rows(found: Report) -> list[Service] | list[Group]:
    return found.services if found.by == "service" else found.groups


def _name(one: Service | Group) -> str:
    return one.service if isinstance(one, Service) else one.value or _NO_VALUE


def _figures(one: Figures) -> list[str]:
    counts = one.calls, one.tasks, one.input_tokens, one.output_tokens, one.unpriced_calls
    return [_usd(one.cost_usd), _usd(one.previous_cost_usd), *(f"{count:,}" for count in counts)]


def _causes(one: Total, change: Change) -> list[str]:
    """The running total is what is rounded, so that the cents shown add up too."""
    steps = [*accumulate(astuple(change)[:-1], initial=one.previous_cost_usd or 0), one.cost_usd]
    cents = [round(round(step, 2) * 100) for step in steps]
    parts = [cents[-1] - cents[0], *(later - earlier for earlier, later in pairwise(cents))]
    return [f"{'-' if part < 0 else '+' * bool(part)}${abs(part) / 100:,.2f}" for part in parts]


def _slo(one: Attainment) -> list[str]:
    where = f"{one.service} in {one.environment}" if one.environment else one.service
    is_met = one.bad_events <= round((1 - one.objective) * one.events, 6)
    return [
        one.slo,
        where or f"target {one.target}",
        f"{one.objective * 100:g}%",
        "no data" if one.attained is None else f"{one.attained:.3%}",
        f"{one.events:,.0f}",
        quantity(one.error_budget_left, "ratio"),
        NOTHING if one.attained is None else _yes(is_met),
        ", ".join(map(str, one.incidents)) or NOTHING,
    ]


def _yes(is_so: object) -> str:
    return "yes" if is_so else "no"


def _usd(usd: float | None) -> str:
    if usd is None:
        return NOTHING
    return f"${usd:.5f}" if 0 < usd < 0.01 else f"${usd:,.2f}"


def _time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%d %H:%M")
