"""The suites, and each one's history by case."""

from collections import defaultdict

from msgspec import Struct
from sqlalchemy import Connection
from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.core.signal import Signal
from monitor.evals.base import Suite
from monitor.reports.overview import severity_order
from monitor.reports.suites import CASES_ON_A_PAGE, SuiteSummary, history_of, summary_of
from monitor.store import manual_runs, signals
from monitor.web.overview import PageNumber
from monitor.web.request import RequestContext, route, with_api

_MAX_PROBES = 8000  # that the list of suites looks back through


class _Asked(Struct):
    suite: str
    target: str = ""
    page: PageNumber = 1


async def suites(ctx: RequestContext) -> Response:
    own = await _signals_by_suite(ctx)
    pairs = [(suite, target) for suite in ctx.config.suites.values() for target in suite.targets]

    def read(connection: Connection) -> dict[tuple[str, str], SuiteSummary]:
        return {
            (s.name, t): summary_of(connection, s, t, own[s.name, t], _MAX_PROBES // len(pairs))
            for s, t in pairs
        }

    summaries = await ctx.store.read(read)
    worst_first = sorted(summaries.items(), key=lambda pair: pair[1].rank)
    return ctx.show("suites", ctx.config.suites, summaries=worst_first)


async def suite(ctx: RequestContext) -> Response:
    (chosen, target), page = chosen_suite(ctx), ctx.parsed(_Asked).page
    own = sorted((await _signals_by_suite(ctx))[chosen.name, target], key=severity_order)
    found = await ctx.store.read(history_of, chosen, target, own, page)
    return ctx.show(
        "suite",
        found,
        suite=chosen,
        signals=own,
        run_id=await ctx.store.read(manual_runs.under_way, chosen.name, target),
        page=page,
        has_more=found.total > page * CASES_ON_A_PAGE,
    )


def chosen_suite(ctx: RequestContext) -> tuple[Suite, str]:
    asked = ctx.parsed(_Asked)
    if (found := ctx.config.suites.get(asked.suite)) is None:
        raise HTTPException(404, "The config has no suite of this name.")
    target = asked.target or next(iter(found.targets), "")
    if target not in found.targets:
        raise HTTPException(404, "This suite does not run on that target.")
    return found, target


async def _signals_by_suite(ctx: RequestContext) -> defaultdict[tuple[str, str], list[Signal]]:
    found = defaultdict(list)
    for signal in await ctx.store.read(signals.current_beside, (), ctx.now):
        found[signal.about.suite, signal.about.target].append(signal)
    return found


ROUTES = [route("/suites", suites), *with_api("/suite", suite)]
