"""Probe now."""

from sqlalchemy import Connection
from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.explain.explain import explain
from monitor.reports import overview
from monitor.store import adhoc_runs
from monitor.web.request import RequestContext, with_api


async def probe(ctx: RequestContext) -> Response:
    """On every path, so that the answer to "us or the provider?" gets better too."""
    found = await ctx.store.read(explain, ctx.config, ctx.params, ctx.now)
    if not found.probes:
        raise HTTPException(409, "No suite measures this signal.")

    def ask(connection: Connection) -> None:
        for suite, target in found.probes:
            adhoc_runs.ask(connection, adhoc_runs.AdHocRun(suite, target, "asked"))

    await ctx.store.write(ask)
    back = overview.query_for(found.signal) | {"done": "probe"}
    return ctx.done({"asked": found.probes}, "signal", back)


ROUTES = [*with_api("/signal/probe", probe, "POST")]
