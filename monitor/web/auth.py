"""Who may see the pages and the API, and from where."""

import hmac
import re
from secrets import token_hex
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

from monitor.config.fields import Address
from monitor.config.settings import Settings
from monitor.config.targets import secret
from monitor.core.clock import DAY
from monitor.store import sessions
from monitor.store.database import Store, StoreError

COOKIE = "evalmon_session"
SESSION_S = 7 * DAY

_PUBLIC_NAME = re.compile(r".+\.(?!(?:\d+|internal|local|localhost)$)[^.]+")


def check_site(request: Request, settings: Settings) -> None:
    """Refuses what another website makes a browser send, except for following a link to here."""
    host = request.headers.get("host", "")
    # A website can point its own name at 127.0.0.1. It cannot supply a token as well.
    if not (secret(settings.token_env) or _is_our_name(host, settings)):
        cure = f"set links.evalmon to the address in use, or set a token in {settings.token_env}"
        raise HTTPException(421, f"evalmon does not answer to this host name; {cure}.")
    origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site")
    if site:
        is_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
        is_allowed = site in ("same-origin", "none") or is_link
    else:  # browsers send that header only to HTTPS and to loopback
        is_allowed = origin is None or origin.partition("://")[2] in (
            host,
            urlsplit(settings.url).netloc,
        )
    if not is_allowed:
        raise HTTPException(403, "This request came from another website.")


def check_scraper(request: Request, settings: Settings) -> None:
    """Loopback's metrics are open to any name that a website cannot have pointed at it."""
    host = request.headers.get("host", "")
    is_public = _PUBLIC_NAME.fullmatch(_name_in(host).rstrip("."))
    if settings.listen.is_loopback and is_public and not _is_our_name(host, settings):
        raise HTTPException(
            421, "Scrape evalmon by its address, or set links.evalmon to this name."
        )


async def is_admitted(request: Request, settings: Settings, store: Store, now: float) -> bool:
    if not secret(settings.token_env):
        return True
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    # A header's bytes arrive as Latin-1, whatever they were.
    if scheme.lower() == "bearer" and is_token(given.encode("latin-1"), settings):
        return True
    if not (own := session_of(request, settings, now)):
        return False
    try:
        return not await store.read(sessions.has_ended, own)
    except StoreError:
        # The runbooks say how to mend the store, and hold nothing from it while it is away.
        if request.scope["path"].startswith("/runbooks"):
            return True
        raise


def session_of(request: Request, settings: Settings, now: float) -> str:
    """The cookie without its signature; empty unless it is genuine and has not expired."""
    cookie = request.cookies.get(COOKIE, "")
    own, token = cookie.rpartition(".")[0], secret(settings.token_env)
    is_genuine = token and hmac.compare_digest(cookie.encode(), _signed(token, own).encode())
    return own if is_genuine and now < int(own.partition(".")[0]) else ""


def is_token(given: bytes, settings: Settings) -> bool:
    return hmac.compare_digest(given.strip(), secret(settings.token_env).encode())


def session(settings: Settings, now: float) -> str:
    """Every replica accepts it, and a new token ends it."""
    return _signed(secret(settings.token_env), f"{int(now + SESSION_S)}.{token_hex(8)}")


def _signed(token: str, text: str) -> str:
    return f"{text}.{hmac.new(token.encode(), text.encode(), 'sha256').hexdigest()}"


def _is_our_name(host: str, settings: Settings) -> bool:
    name = _name_in(host)
    return Address(name, 0).is_loopback or name == urlsplit(settings.url).hostname


def _name_in(host: str) -> str:
    return (host[1:].partition("]")[0] if host[:1] == "[" else host.partition(":")[0]).lower()
