"""Every call that matches a filter as CSV, a few at a time."""

import csv
import io
import re
from collections.abc import AsyncIterator, Iterable
from datetime import UTC, datetime

from sqlalchemy import Connection

from monitor.core.call import Content
from monitor.core.format import without_formulas
from monitor.core.rollup import AGENT, ENVIRONMENT, OPERATION, SERVICE_VERSION
from monitor.load import Config
from monitor.store import browsing, call_search
from monitor.store.call_search import Filter
from monitor.store.database import Store
from monitor.store.sql import in_parts, to_json

_MAX_AT_ONCE = 100
_MAX_IN_A_CELL = 32_000  # Excel spills what is past 32,767 into cells of its own
_COLUMNS = (
    *("id", "at", "source", "suite", "case", "model", "outcome", "verdicts"),
    *("ttft_s", "total_s", "cost_usd", "request_id", "trace_id", "question", "answer"),
    *("error", "input_tokens", "output_tokens"),
)
# Such as 1.10, 007 or 3/4, but not a whole number that a spreadsheet would show as it is.
_NUMBER_OR_DATE = re.compile(r"(?!(?:0|[1-9]\d{0,10})$)[$.]?\d[\d.,/:%eE -]{0,40}")


async def csv_of(store: Store, config: Config, wanted: Filter) -> AsyncIterator[str]:
    """No transaction stays open while the reader is slow."""
    own = ENVIRONMENT, SERVICE_VERSION, AGENT, OPERATION, "task_class"
    labels = list(dict.fromkeys([*own, *config.settings.traffic.labels]))
    scan = await store.read(call_search.scan, wanted.from_the_start())
    # Without the mark, Excel does not read it as UTF-8.
    yield "\ufeff" + _lines([[*_COLUMNS, *(f"label.{name}" for name in labels), "other_labels"]])
    while True:
        for part in in_parts(scan.matches, _MAX_AT_ONCE):
            yield await store.read(_rows, [position.seq for position in part], labels)
        if not scan.rest:
            return
        scan = await store.read(call_search.scan, scan.rest)


def _rows(connection: Connection, seqs: list[int], labels: list[str]) -> str:
    found, rows = browsing.by_seqs(connection, seqs), []
    verdicts, texts = browsing.verdicts_of(connection, found), browsing.texts_of(connection, found)
    for stored in found:
        call, text = stored.call, texts.get(stored.seq, Content())
        error, usage = call.error, call.usage
        others = {name: value for name, value in stored.labels.items() if name not in labels}
        row: list[object] = [
            *(stored.id, datetime.fromtimestamp(call.at, UTC).isoformat(timespec="seconds")),
            *map(_as_text, (stored.source, stored.suite, stored.case, call.model, call.outcome)),
            " ".join(sorted(f"{v.kind}:{v.outcome.value}" for v in verdicts[stored.seq])),
            *(call.timing.ttft_s, call.timing.total_s, call.cost_usd),
            *(_as_text(call.request_id), call.trace_id.hex()),
            *map(_as_text, (text.question, text.answer)),
            error and _as_text(f"{error.kind.value}: {error.message}".removesuffix(": ")),
            *(usage and usage.input, usage and usage.output),
            *(_as_text(stored.labels.get(name, "")) for name in labels),
            to_json(others) if others else "",
        ]
        rows.append(row)
    return _lines(rows)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(rows)
    return sheet.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet runs what begins like a formula, and rewrites what looks like a number."""
    if (
        len(cell) > _MAX_IN_A_CELL // 2
        and len(units := cell.encode("utf-16-le")) > 2 * _MAX_IN_A_CELL
    ):
        cell = f"{units[: 2 * _MAX_IN_A_CELL].decode('utf-16-le', 'ignore')} […]"
    return f"'{cell}" if _NUMBER_OR_DATE.fullmatch(cell) else without_formulas(cell)
