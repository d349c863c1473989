"""The home page, and the list of all signals."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.responses import Response

from monitor.reports import overview, service
from monitor.reports.overview import Counts, containing, grade, grouped
from monitor.reports.status import status_of, status_with
from monitor.store import signals
from monitor.web.request import RequestContext, route

PageNumber = Annotated[int, Meta(ge=1, le=10**6)]

_SERVICES_ON_A_PAGE, _SIGNALS_ON_A_PAGE = 20, 100
_WORTH_A_LOOK = ("breached", "blind", "past")


class _Listing(Struct):
    q: str = ""
    state: Literal["", "breached", "blind", "past", "waiting", "healthy"] = ""
    page: PageNumber = 1


async def home(ctx: RequestContext) -> Response:
    asked, current = ctx.parsed(_Listing), await ctx.store.read(signals.current, ctx.now)
    services = grouped(current, "service")
    matching = [g for g in services if asked.q.casefold() in g.about["service"].casefold()]
    end = asked.page * _SERVICES_ON_A_PAGE
    shown = matching[end - _SERVICES_ON_A_PAGE : end]
    names = [group.about["service"] for group in shown]
    found = await ctx.store.read(status_with, ctx.config, current, names, ctx.now)
    alerted = {alert.key for one in found.incidents for alert in one.signals if not alert.end}
    grades = list(map(grade, current))
    doubtful = (s for s, its in zip(current, grades, strict=True) if its in _WORTH_A_LOOK)
    worst_first = sorted((s for s in doubtful if s.key not in alerted), key=overview.severity_order)
    # One missing key blinds every suite, and need be told only once.
    others = {s.note if s.blind else s.key: s for s in reversed(worst_first)}.values()
    return ctx.show(
        "home",
        found,
        asked=asked,
        counts=Counts.of_grades(grades),
        others=sorted(others, key=overview.severity_order),
        other_count=len(worst_first),
        services=shown,
        service_count=len(services),
        has_more=len(matching) > end,
        lately=await ctx.store.read(service.lately, ctx.config.settings, names, ctx.now),
        probes=grouped([s for s in current if s.about.target], "target", "suite"),
    )


async def status(ctx: RequestContext) -> Response:
    return ctx.show("", await ctx.store.read(status_of, ctx.config, ctx.now))


async def list_signals(ctx: RequestContext) -> Response:
    asked, current = ctx.parsed(_Listing), await ctx.store.read(signals.current, ctx.now)
    about = overview.about_in(ctx.params)
    found = [
        signal
        for signal in containing(overview.within(current, about), asked.q)
        if not asked.state or asked.state == grade(signal)
    ]
    end = asked.page * _SIGNALS_ON_A_PAGE
    shown = sorted(found, key=overview.severity_order)[end - _SIGNALS_ON_A_PAGE : end]
    return ctx.show(
        "signals", shown, asked=asked, about=about, total=len(found), has_more=len(found) > end
    )


ROUTES = [route("/", home), route("/api/status", status), route("/signals", list_signals)]
