"""Probe now, and the page of the runs that it starts."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from msgspec import Meta, Struct
from sqlalchemy import Connection
from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.explain.explain import explain
from monitor.reports.manual_runs import RunReport, report_of
from monitor.reports.overview import query_for
from monitor.store import manual_runs, signals
from monitor.web.request import RequestContext, with_api
from monitor.web.suites import chosen_suite


class _Asked(Struct):
    runs: Annotated[str, Meta(pattern=r"^[0-9]{1,15}(,[0-9]{1,15}){0,49}$")]


async def probe_signal(ctx: RequestContext) -> Response:
    """On every path, so that the answer to "us or the provider?" gets better too."""
    found = await ctx.store.read(explain, ctx.config, ctx.params, ctx.now)
    if not found.probes:
        raise HTTPException(409, "No suite measures this signal.")
    return await _start(ctx, found.probes, query_for(found.signal))


async def probe_suite(ctx: RequestContext) -> Response:
    suite, target = chosen_suite(ctx)
    return await _start(ctx, [(suite.name, target)], {})


async def runs(ctx: RequestContext) -> Response:
    ids = dict.fromkeys(map(int, ctx.parsed(_Asked).runs.split(",")))

    def read(connection: Connection) -> list[RunReport]:
        return [report for one in ids if (report := report_of(connection, one, ctx.now))]

    if not (found := await ctx.store.read(read)):
        raise HTTPException(404, "There is no such run. Runs are kept as long as calls are.")
    back = {name: value for name, value in ctx.params.items() if name != "runs"}
    current = await ctx.store.read(signals.current_beside, [back.get("service", "")], ctx.now)
    signal = next((s for s in current if query_for(s) == back), None)
    return ctx.show("runs", found, signal=signal)


async def _start(
    ctx: RequestContext, wanted: Sequence[tuple[str, str]], back: Mapping[str, str]
) -> Response:
    ids = await ctx.store.write(
        lambda db: [manual_runs.ask(db, suite, target, ctx.now) for suite, target in wanted]
    )
    query = {"runs": ",".join(map(str, ids)), **back}
    return ctx.done({"asked": wanted, "runs": ids}, "suite/runs", query)


ROUTES = [
    *with_api("/signal/probe", probe_signal, "POST"),
    *with_api("/suite/probe", probe_suite, "POST"),
    *with_api("/suite/runs", runs),
]
