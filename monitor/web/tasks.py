"""The list of tasks, and one task's steps."""

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.reports.call_list import choices
from monitor.reports.tasks import TaskFilter, list_tasks, task_report
from monitor.store.call_search import Filter, trace_id_in
from monitor.web.request import RequestContext, with_api


async def tasks(ctx: RequestContext) -> Response:
    ctx.params.setdefault("source", ctx.params.get("service", ""))
    wanted = ctx.parsed(TaskFilter)
    found = await ctx.store.read(list_tasks, wanted)
    known = await ctx.store.read(choices, ctx.config, Filter(wanted.source), ctx.now)
    return ctx.show("tasks", found, choices=known, older=msgspec.to_builtins(found.older))


async def task(ctx: RequestContext) -> Response:
    trace_id = trace_id_in(ctx.params.get("trace", ""))
    found = await ctx.store.read(task_report, ctx.config, trace_id) if trace_id else None
    if not found:
        raise HTTPException(404, "No stored task has this trace id. It may have expired.")
    return ctx.show("task", found)


ROUTES = [*with_api("/tasks", tasks), *with_api("/task", task)]
