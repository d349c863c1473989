"""Incidents: their list, each one's page, and its Accept and the undoing of that."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, TypeVar

from msgspec import Meta, Struct
from sqlalchemy import Connection
from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.core.clock import DAY, HOUR
from monitor.core.signal import Signal, Subject
from monitor.detection import acceptance
from monitor.detection.specs import spec_of
from monitor.explain.explain import explain
from monitor.explain.explanation import Explanation
from monitor.load import Config
from monitor.reports import incidents
from monitor.reports.incidents import IncidentReport, SignalAlert
from monitor.reports.overview import query_for
from monitor.store import signals
from monitor.store.incidents import UNDO_WITHIN_S
from monitor.web.chart import Chart
from monitor.web.overview import PageNumber
from monitor.web.request import RequestContext, route, with_api
from monitor.web.signal_chart import signal_chart

T = TypeVar("T")

_ON_A_PAGE = 50
_CHARTED_BEFORE_S, _CHARTED_AFTER_S = DAY, 6 * HOUR


class _Listing(Struct):
    service: str = ""
    days: Annotated[int, Meta(ge=1, le=1000)] = 30
    page: PageNumber = 1


class _Named(Struct):
    incident: int


class _Member(NamedTuple):
    alert: SignalAlert  # its latest
    signal: Signal | None  # as it is now, unless it is no longer measured
    can_accept: bool

    @property
    def is_firing(self) -> bool:
        return self.alert.end is None and self.signal is not None and self.signal.is_troubled


async def listing(ctx: RequestContext) -> Response:
    asked = ctx.parsed(_Listing)
    start, end = ctx.now - asked.days * DAY, asked.page * _ON_A_PAGE
    found = await ctx.store.read(
        incidents.of_service, ctx.config.settings, asked.service, start, ctx.now
    )
    if ctx.is_api:
        return ctx.show("", {"incidents": found})
    shown = found[end - _ON_A_PAGE : end]
    return ctx.show("incidents", shown, asked=asked, total=len(found), has_more=len(found) > end)


async def incident(ctx: RequestContext) -> Response:
    found = await _report(ctx)
    if ctx.is_api:
        return ctx.show("", found)
    members = await ctx.store.read(_members, ctx.config, found, ctx.now)
    lead = members[0]
    explanation: Explanation | None = None
    if lead.is_firing and lead.signal:
        explanation = await ctx.store.read(explain, ctx.config, query_for(lead.signal), ctx.now)
    return ctx.show(
        "incident",
        found,
        members=members,
        by_key={member.alert.key: member for member in members},
        explanation=explanation,
        chart=await ctx.store.read(_chart, found, lead.alert, ctx.now),
        can_undo=ctx.now - (found.accepted_at or 0) <= UNDO_WITHIN_S,
    )


async def confirm(ctx: RequestContext) -> Response:
    """Says what an Accept would do. One that can do nothing leads back to the incident."""
    found = await _report(ctx)
    members = await ctx.store.read(_members, ctx.config, found, ctx.now)
    if found.accepted_at or not any(member.can_accept for member in members):
        return ctx.done(None, "incident", {"incident": found.id})
    return ctx.show("accept", found, members=[m for m in members if m.is_firing])


async def accept(ctx: RequestContext) -> Response:
    return ctx.done(await _act(ctx, acceptance.accept), "incident", ctx.params)


async def undo(ctx: RequestContext) -> Response:
    await _act(ctx, acceptance.undo)
    return ctx.done({"undone": ctx.parsed(_Named).incident}, "incident", ctx.params)


async def _report(ctx: RequestContext) -> IncidentReport:
    try:
        found = await ctx.store.read(acceptance.find, ctx.parsed(_Named).incident, ctx.now)
    except acceptance.NoSuchIncident as error:
        raise _refusal(404, error) from None
    return incidents.report_of(found, ctx.now)


async def _act(ctx: RequestContext, action: Callable[[Connection, Config, int, float], T]) -> T:
    try:
        return await ctx.store.write(action, ctx.config, ctx.parsed(_Named).incident, ctx.now)
    except (acceptance.NoSuchIncident, acceptance.Refused) as error:
        raise _refusal(409 if isinstance(error, acceptance.Refused) else 404, error) from None


def _refusal(status: int, error: Exception) -> HTTPException:
    return HTTPException(status, f"{str(error)[0].upper()}{str(error)[1:]}.")


def _members(
    connection: Connection, config: Config, found: IncidentReport, now: float
) -> list[_Member]:
    """The worst first, and of equals a service's before a probe's."""
    latest = {(alert.name, alert.about): alert for alert in found.signals}
    subjects = {Subject(about.suite, about.target, about.service).id for _, about in latest}
    current = {
        (s.name, s.about): s for name in subjects for s in signals.current_of(connection, name, now)
    }
    members = []
    for key, alert in latest.items():
        signal = current.get(key)
        can_accept = signal and alert.end is None and acceptance.can_accept(config, signal)
        members.append(_Member(alert, signal, bool(can_accept)))
    return sorted(
        members,
        key=lambda m: (
            not m.is_firing,
            m.alert.blind,
            not m.alert.paged_at,
            not m.alert.about.service,
        ),
    )


def _chart(
    connection: Connection, found: IncidentReport, alert: SignalAlert, now: float
) -> Chart | None:
    signal = spec_of(alert.name).signal(alert.about, onset=found.onset, blind=alert.blind)
    end = min(alert.end + _CHARTED_AFTER_S, now) if alert.end else now
    history = signals.history(connection, signal, found.onset - _CHARTED_BEFORE_S, end)
    return signal_chart(signal, history, end, alert.end)


ROUTES = [
    *with_api("/incidents", listing),
    *with_api("/incident", incident),
    route("/incident/confirm", confirm),
    *with_api("/incident/accept", accept, "POST"),
    *with_api("/incident/undo", undo, "POST"),
]
