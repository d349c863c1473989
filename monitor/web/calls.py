"""The list of calls, one call, and their downloads."""

from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from math import ceil

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response, StreamingResponse

from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.gate.jobs import GateError
from monitor.reports.call_list import PAGE_SIZE, choices, list_calls, more_calls
from monitor.reports.calls import call_report
from monitor.reports.calls_csv import csv_of
from monitor.reports.promote import as_yaml, case_from
from monitor.reports.tasks import task_report
from monitor.store.browsing import END_OF_TIME
from monitor.store.call_search import Filter
from monitor.web.request import RequestContext, download, not_valid, route, with_api

_PERIODS = {
    "15m": ("Last 15 min", 15 * MINUTE),
    "1h": ("Last hour", HOUR),
    "6h": ("Last 6 hours", 6 * HOUR),
    "24h": ("Last 24 hours", DAY),
    "7d": ("Last 7 days", 7 * DAY),
    "30d": ("Last 30 days", 30 * DAY),
}
_OTHER_NAMES = {"service": "source", "target": "source", "until": "before"}


async def calls(ctx: RequestContext) -> Response:
    wanted = _wanted(ctx)
    found = await ctx.store.read(list_calls, ctx.config, wanted)
    if ctx.is_api:
        return ctx.show("calls", found)
    return ctx.show(
        "calls",
        found,
        link=partial(_link, ctx),
        choices=await ctx.store.read(choices, ctx.config, wanted, ctx.now),
        periods=[(name, title) for name, (title, _) in _PERIODS.items()],
        since="" if "last" in ctx.params or not wanted.since else _in_utc(wanted.since),
        before=_in_utc(ceil(wanted.before)) if wanted.before < END_OF_TIME else "",
        page_size=PAGE_SIZE,
    )


async def more(ctx: RequestContext) -> Response:
    """For the page's script, which goes on where the page's own scan stopped."""
    found = await ctx.store.read(more_calls, ctx.config, _wanted(ctx))
    return ctx.show("call_rows", found, link=partial(_link, ctx))


async def calls_csv(ctx: RequestContext) -> Response:
    parts = csv_of(ctx.store, ctx.config, _wanted(ctx))
    header = await anext(parts)  # until it is sent, a failure can still be an error page

    async def whole() -> AsyncIterator[str]:
        yield header
        async for part in parts:
            yield part

    named = {"content-disposition": 'attachment; filename="calls.csv"'}
    return StreamingResponse(whole(), 200, named, "text/csv")


async def call(ctx: RequestContext) -> Response:
    found = await ctx.store.read(call_report, ctx.config, ctx.params.get("id", ""))
    if found is None:
        raise HTTPException(404, "No stored call has this id. It may have expired.")
    task = await ctx.store.read(task_report, ctx.config, bytes.fromhex(found.trace_id))
    return ctx.show("call", found, task=task)


async def case(ctx: RequestContext) -> Response:
    call_id, bug = ctx.params.get("id", ""), ctx.params.get("bug")
    try:
        seed = await ctx.store.read(case_from, ctx.config, call_id, bug)
    except GateError as error:
        raise HTTPException(404, str(error)) from None
    return download(as_yaml([seed]), f"{seed['id']}.yaml", "application/yaml")


def _wanted(ctx: RequestContext) -> Filter:
    given: dict[str, object] = {_OTHER_NAMES.get(name, name): v for name, v in ctx.params.items()}
    for name in given.keys() & {"since", "before"}:
        given[name] = _as_unix_time(str(given[name]))
    if last := ctx.params.get("last"):
        if last not in _PERIODS:
            raise not_valid(ValueError(f"`last` is one of {', '.join(_PERIODS)}"))
        given["since"] = ctx.now - _PERIODS[last][1]
    try:
        return msgspec.convert(given, Filter, strict=False)
    except msgspec.ValidationError as error:
        raise not_valid(error) from None


def _as_unix_time(given: str) -> float | str:
    """A date without a zone is in UTC. Anything else is left to be read as a number."""
    with suppress(ValueError):
        if "-" in given:
            moment = datetime.fromisoformat(given)
            return max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), 0)
    return given


def _in_utc(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%S")


def _link(ctx: RequestContext, path: str, wanted: Filter) -> str:
    period = {"last": last, "since": None} if (last := ctx.params.get("last")) else {}
    return ctx.url(path, msgspec.to_builtins(wanted) | period)


ROUTES = [
    *with_api("/calls", calls),
    route("/calls/more", more),
    route("/calls.csv", calls_csv),
    *with_api("/call", call),
    *with_api("/case", case),
]
