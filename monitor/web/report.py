"""Spend and SLOs for a period."""

from starlette.responses import Response

from monitor.reports import report_tables
from monitor.reports.period import BadRequest
from monitor.reports.report import Request, labels_of, report
from monitor.web.request import RequestContext, download, not_valid, with_api

_MAX_ROWS_SHOWN = 100
_FORMATS = {
    "csv": (report_tables.as_csv, "report.csv", "text/csv"),
    "markdown": (report_tables.as_markdown, "report.md", "text/markdown"),
}


async def page(ctx: RequestContext) -> Response:
    asked, settings, form = ctx.parsed(Request), ctx.config.settings, ctx.params.get("format")
    try:
        if form and form not in _FORMATS:
            raise BadRequest("format should be csv or markdown")
        found = await ctx.store.read(report, settings, asked, ctx.now)
    except BadRequest as error:
        raise not_valid(error) from None
    if form:
        write, name, media_type = _FORMATS[form]
        return download(write(found), name, media_type)
    more = {"asked": asked, "labels": labels_of(settings), "most": _MAX_ROWS_SHOWN}
    return ctx.show("report", found, 200, wording=report_tables, **more)


ROUTES = with_api("/report", page)
