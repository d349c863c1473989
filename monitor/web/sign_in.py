"""Signing in and out."""

from urllib.parse import urlsplit

from starlette.responses import RedirectResponse, Response

from monitor.store import sessions
from monitor.web import auth
from monitor.web.request import RequestContext, prefix_of, route


async def signed_in(ctx: RequestContext) -> Response:
    """Whoever is not has been shown the form instead, as on any page."""
    return RedirectResponse(ctx.url(""), 303)


async def sign_in(ctx: RequestContext) -> Response:
    settings, then = ctx.config.settings, ctx.params.get("then", "")
    if not auth.is_token(ctx.params.get("token", "").encode(), settings):
        return ctx.show("sign_in", None, 401, then=then)
    # After the slash that `url` adds, only a letter is sure to keep a browser on this site.
    response = RedirectResponse(ctx.url(then if then[:1].isalpha() else ""), 303)
    public = urlsplit(settings.url)
    response.set_cookie(
        auth.COOKIE,
        auth.session(settings, ctx.now),
        auth.SESSION_S,
        path=prefix_of(settings) or "/",
        secure=public.scheme == "https" and ctx.request.headers.get("host") == public.netloc,
        httponly=True,
        samesite="lax",  # an alert's link is followed from another site
    )
    return response


async def sign_out(ctx: RequestContext) -> Response:
    if own := auth.session_of(ctx.request, ctx.config.settings, ctx.now):
        await ctx.store.write(sessions.end, own, ctx.now + auth.SESSION_S, ctx.now)
    response = RedirectResponse(ctx.url(""), 303)
    response.delete_cookie(auth.COOKIE, prefix_of(ctx.config.settings) or "/")
    return response


ROUTES = [
    route("/sign-in", signed_in),
    route("/sign-in", sign_in, "POST", needs_token=False),
    route("/sign-out", sign_out, "POST"),
]
