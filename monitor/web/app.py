"""Everything that is served on `listen`."""

from mimetypes import guess_type

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from monitor.web import (
    calls,
    canaries,
    health,
    incidents,
    overview,
    probes,
    report,
    reviews,
    runbooks,
    services,
    sign_in,
    signals,
    suites,
    tasks,
)
from monitor.web.request import AppState, RequestContext, prefix_of, route
from monitor.web.templating import STATIC

_PARTS = (
    health,
    overview,
    services,
    signals,
    incidents,
    canaries,
    report,
    calls,
    tasks,
    suites,
    probes,
    reviews,
    runbooks,
    sign_in,
)


def create_web_app(state: AppState) -> Starlette:
    routes = [each for part in _PARTS for each in part.ROUTES]
    routes += [route("/static/{name}", asset, needs_token=False), route("/{path:path}", not_found)]
    app = Starlette(routes=routes, middleware=[Middleware(_without_prefix, state)])
    app.state.evalmon = state
    return app


async def asset(ctx: RequestContext) -> Response:
    if (name := ctx.request.path_params["name"]) not in STATIC:
        return await not_found(ctx)
    return Response(STATIC[name], 200, {"cache-control": "max-age=31536000"}, guess_type(name)[0])


async def not_found(_: RequestContext) -> Response:
    raise HTTPException(404, "There is nothing at this address.")


def _without_prefix(app: ASGIApp, /, state: AppState) -> ASGIApp:
    """Links always carry the prefix of `links.evalmon`. An ingress may strip it or leave it."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        prefix, path = prefix_of(state.config().settings), scope.get("path", "")
        if prefix and f"{path}/".startswith(f"{prefix}/"):
            scope = {**scope, "path": path.removeprefix(prefix) or "/"}
        await app(scope, receive, send)

    return serve
