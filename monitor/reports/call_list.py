"""The calls that match a filter, a page at a time, and the values that a filter can take."""

from collections import defaultdict

import msgspec
from msgspec import Struct
from sqlalchemy import Connection

from monitor.core.call import Content
from monitor.core.rollup import ENVIRONMENT
from monitor.core.search import Words
from monitor.load import Config
from monitor.reports.calls import CallReport, report_of
from monitor.store import browsing, call_search, outlines
from monitor.store.call_search import Filter, Scan

PAGE_SIZE = 50
_MAX_PREVIEW = 160
_MAX_SERIES = 2000  # that the lists of models and labels are made from
_MAX_LATEST = 500  # calls that add to them
_MAX_STREAMS, _MAX_OF_A_STREAM = 20, 30  # likewise


class CallList(Struct, frozen=True):
    filter: Filter
    calls: list[CallReport]  # newest first, with only the start of each question and answer
    older: Filter | None
    newer: Filter | None
    matches: int
    uncounted: Filter | None  # where the count goes on, if `matches` is not all of them
    is_short: bool  # the scan stopped before the page was full
    is_by_id: bool
    with_task: list[str]  # the trace ids of those whose task has a page
    matched_elsewhere: list[str]  # the ids of those whose question and answer lack a word


class Choices(Struct, frozen=True):
    services: list[str]
    targets: list[str]
    suites: list[str]
    cases: list[str]
    models: list[str]
    environments: list[str]
    labels: dict[str, list[tuple[str, str]]]  # by name: each NAME=VALUE, and how it reads
    kinds: list[str]
    oldest_text_at: float | None


def list_calls(
    connection: Connection, config: Config, wanted: Filter, limit: int = PAGE_SIZE
) -> CallList:
    """The count starts from the newest call, whichever page this is."""
    start = wanted.from_the_start()
    scan = counted = call_search.scan(connection, start)
    if wanted != start:
        scan = call_search.scan(connection, wanted)
    if wanted.newer and not scan.rest and len(scan.matches) <= limit:
        wanted, scan = start, counted
    return _page(connection, config, wanted, scan, counted, limit)


def more_calls(connection: Connection, config: Config, wanted: Filter) -> CallList:
    """One more scan. The count is of that scan alone."""
    scan = call_search.scan(connection, wanted)
    return _page(connection, config, wanted, scan, scan, PAGE_SIZE)


def _page(
    connection: Connection, config: Config, wanted: Filter, scan: Scan, counted: Scan, limit: int
) -> CallList:
    shown, is_full = scan.matches[:limit], len(scan.matches) > limit
    onward = wanted.continued(shown[-1], wanted.newer) if is_full else scan.rest
    back = wanted.reversed() if wanted.from_at else None
    rows = browsing.by_seqs(connection, [position.seq for position in shown])
    verdicts, texts = browsing.verdicts_of(connection, rows), browsing.texts_of(connection, rows)
    previews = {seq: Content(_start(t.question), _start(t.answer)) for seq, t in texts.items()}
    words, elsewhere = Words(wanted.q), []
    for row in rows if wanted.q and not scan.is_by_id else ():
        own, every = (
            call_search.searched_text(texts.get(row.seq, Content()), row.call.error, within)
            for within in ("turn", "all")
        )
        if words.are_in(every) and not words.are_in(own):
            elsewhere.append(row.id)
    return CallList(
        filter=wanted,
        calls=[
            report_of(config, s, [v.without_text() for v in verdicts[s.seq]], previews.get(s.seq))
            for s in rows
        ],
        older=back if wanted.newer else onward,
        newer=onward if wanted.newer else back,
        matches=len(counted.matches),
        uncounted=counted.rest,
        is_short=bool(scan.rest) and len(shown) < limit,
        is_by_id=scan.is_by_id,
        with_task=outlines.kept(connection, {row.call.trace_id for row in rows}),
        matched_elsewhere=elsewhere,
    )


def choices(connection: Connection, config: Config, wanted: Filter, now: float) -> Choices:
    """Models and labels are those of the service or target, if one is chosen."""
    streams, settings = call_search.streams(connection), config.settings
    own = [stream for stream in streams if wanted.source in ("", stream[0])]
    # The sums have only live traffic.
    recent = [
        found
        for stream in [stream for stream in own if stream[1]][:_MAX_STREAMS]
        for found in call_search.recent_series(connection, stream, _MAX_OF_A_STREAM)
    ]
    live_stream = (wanted.source, "") if wanted.source else None
    recent += call_search.recent_series(connection, live_stream, _MAX_LATEST)
    series = [(model, msgspec.json.decode(labels).items()) for model, labels in recent]
    since = now - settings.retention.calls
    live = call_search.live_series(connection, wanted.source, since, _MAX_SERIES)
    series += [(key.model, key.labels) for key in live]
    values = defaultdict(set)
    for name, value in {pair for _, labels in series for pair in labels if pair[1]}:
        values[name].add(value)

    kinds = {name for s in config.suites.values() for name in (s.kind.name, s.kind.verdict_kind)}
    kinds |= {"grounding", "refusal", *(settings.judge.rubrics if settings.judge else ())}
    services = {source for source, suite in streams if not suite}
    suite = config.suites.get(wanted.suite)
    return Choices(
        services=sorted(services),
        targets=sorted({source for source, _ in streams} - services),
        suites=sorted({name for _, name in own if name}),
        cases=[case.id for case in suite.cases] if suite else [],
        models=sorted({model for model, _ in series if model}),
        environments=sorted(values.pop(ENVIRONMENT, ())),
        labels={
            name: [(f"{name}={value}", f"{name} = {value}") for value in sorted(values[name])]
            for name in sorted(values)
        },
        kinds=sorted(kinds),
        oldest_text_at=call_search.oldest_text_at(connection),
    )


def _start(text: str) -> str:
    return text if len(text) <= _MAX_PREVIEW else f"{text[:_MAX_PREVIEW]} […]"
