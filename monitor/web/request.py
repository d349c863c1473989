"""What a handler is given, and the checks and error pages around every handler."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from monitor.config.settings import Settings
from monitor.core.clock import Clock
from monitor.export.snapshot import Snapshot
from monitor.load import Config
from monitor.reports.overview import Miss, NoSuchSignal
from monitor.store.database import Store, StoreError
from monitor.web import auth
from monitor.web.templating import TEMPLATES

T = TypeVar("T")

_MAX_BYTES = 8192  # of a query, and of a form
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
}


def prefix_of(settings: Settings) -> str:
    return urlsplit(settings.url).path


@dataclass
class AppState:
    """What the daemon gives to the routes."""

    config: Callable[[], Config]
    store: Store
    clock: Clock
    snapshot: Callable[[], Snapshot]
    reload_problem: Callable[[], str]
    is_ready: bool = False


@dataclass
class RequestContext:
    request: Request
    config: Config
    store: Store
    now: float
    reload_problem: str
    params: dict[str, str]  # the query and any form, without their empty values

    @property
    def is_api(self) -> bool:
        return str(self.request.scope["path"]).startswith("/api/")

    def url(self, path: str, query: Mapping[str, object] | None = None, /, **more: object) -> str:
        values = {name: value for name, value in {**(query or {}), **more}.items() if value}
        return f"{prefix_of(self.config.settings)}/{path}{'?' * bool(values)}{urlencode(values)}"

    def parsed(self, form: type[T]) -> T:
        try:
            return msgspec.convert(self.params, form, strict=False)
        except msgspec.ValidationError as error:
            raise not_valid(error) from None

    def show(self, template: str, found: object, status: int = 200, **more: object) -> Response:
        """The API gives as JSON exactly what the page presents."""
        if self.is_api:
            return Response(msgspec.json.encode(found), status, media_type="application/json")
        values = {"found": found, "ctx": self, "url": self.url, "now": self.now, **more}
        return HTMLResponse(TEMPLATES.get_template(f"{template}.html").render(values), status)

    def done(self, outcome: object, path: str, query: Mapping[str, object]) -> Response:
        """After an action, a browser is sent on, so that reloading does not repeat it."""
        return (
            self.show("", outcome) if self.is_api else RedirectResponse(self.url(path, query), 303)
        )


Handler = Callable[[RequestContext], Awaitable[Response]]


def route(path: str, handler: Handler, method: str = "GET", needs_token: bool = True) -> Route:
    async def endpoint(request: Request) -> Response:
        state: AppState = request.app.state.evalmon
        ctx = RequestContext(
            request, state.config(), state.store, state.clock(), state.reload_problem(), {}
        )
        try:
            response = await _answer(ctx, handler, needs_token)
        except HTTPException as error:
            response = ctx.show("problem", Miss(error.detail), error.status_code)
        except NoSuchSignal as error:
            response = ctx.show("problem", error.miss, 404)
        except StoreError:
            response = ctx.show("problem", Miss("The store is not available; see the log."), 503)
        response.headers.update({n: v for n, v in _HEADERS.items() if n not in response.headers})
        return response

    return Route(path, endpoint, methods=[method])


def with_api(path: str, handler: Handler, method: str = "GET") -> list[Route]:
    return [route(path, handler, method), route(f"/api{path}", handler, method)]


def not_valid(error: Exception) -> HTTPException:
    stop = "" if str(error).endswith("?") else "."
    return HTTPException(400, f"The request is not valid: {error}{stop}")


def download(content: str, name: str, media_type: str) -> Response:
    return Response(
        content, 200, {"content-disposition": f'attachment; filename="{name}"'}, media_type
    )


async def _answer(ctx: RequestContext, handler: Handler, needs_token: bool) -> Response:
    request, settings = ctx.request, ctx.config.settings
    auth.check_site(request, settings)
    if needs_token and not await auth.is_admitted(request, settings, ctx.store, ctx.now):
        # The form is shown in place, so an alert's link survives signing in.
        asked = f"{request.scope['path'][1:]}?{request.scope['query_string'].decode('latin-1')}"
        problem = Miss("Send the token as `Authorization: Bearer TOKEN`.")
        response = ctx.show("sign_in", problem, 401, then=asked * (request.method == "GET"))
        response.headers["www-authenticate"] = "Bearer"
        return response
    ctx.params = await _params(request)
    return await handler(ctx)


async def _params(request: Request) -> dict[str, str]:
    sent = request.scope["query_string"] + b"&"
    async for chunk in request.stream():
        sent += chunk
        if len(sent) > _MAX_BYTES:
            raise HTTPException(413, f"A query and its form may have {_MAX_BYTES:,} bytes.")
    pairs = parse_qsl(sent.decode(errors="replace"))
    # PostgreSQL has no NUL, so nothing stored can contain one.
    return {name: kept for name, value in pairs if (kept := value.replace("\0", "").strip())}
