"""Sessions that were signed out of, each until it would have expired."""

from sqlalchemy import Connection

from monitor.store import kv

_NAME = "web/ended_sessions"


def end(connection: Connection, session: str, expires_at: float, now: float) -> None:
    unexpired = {other: at for other, at in _ended(connection).items() if at > now}
    kv.put(connection, _NAME, unexpired | {session: expires_at})


def has_ended(connection: Connection, session: str) -> bool:
    return session in _ended(connection)


def _ended(connection: Connection) -> dict[str, float]:
    return kv.get_as(connection, _NAME, dict[str, float]) or {}
