"""The page that an alert opens, and what can be done from it."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.core.signal import Subject
from monitor.detection.subjects import accept
from monitor.explain.explain import explain
from monitor.explain.explanation import Explanation
from monitor.explain.render import markdown
from monitor.reports import incidents, overview
from monitor.web.request import RequestContext, download, route, with_api
from monitor.web.signal_chart import signal_chart


async def signal(ctx: RequestContext) -> Response:
    try:
        found = await _explanation(ctx)
    except overview.NoSuchSignal:
        # An Accept can take a signal away for a while, and its alert's link must still work.
        name, about = ctx.params.get("signal", ""), Subject(**overview.about_in(ctx.params))
        incident = await ctx.store.read(incidents.of_signal, name, about, ctx.now)
        if ctx.is_api or not incident:
            raise
        return ctx.done(None, "incident", {"incident": incident.id})
    return ctx.show("signal", found, chart=signal_chart(found.signal, found.history, found.at))


async def postmortem(ctx: RequestContext) -> Response:
    return download(markdown(await _explanation(ctx)), "incident.md", "text/markdown")


async def accept_baseline(ctx: RequestContext) -> Response:
    found = await ctx.store.read(overview.look_up, ctx.params, ctx.now)
    query = overview.query_for(found)
    # Looking may guess which signal is meant. Changing one may not.
    if ctx.params.get("signal") != found.key and not query.items() <= ctx.params.items():
        raise HTTPException(400, f"Name the signal in full, such as {found.key}.")
    if await ctx.store.write(accept, ctx.config, [found.key], ctx.now):
        raise HTTPException(409, "This signal has no baseline; its limit is set in the config.")
    return ctx.done({"accepted": found.key}, "signals", found.about.labels)


async def _explanation(ctx: RequestContext) -> Explanation:
    return await ctx.store.read(explain, ctx.config, ctx.params, ctx.now)


ROUTES = [
    *with_api("/signal", signal),
    route("/signal.md", postmortem),
    *with_api("/signal/accept", accept_baseline, "POST"),
]
