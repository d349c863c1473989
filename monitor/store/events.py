"""Changes that could explain an incident."""

from msgspec import Struct
from sqlalchemy import Connection, select

from monitor.store import kv
from monitor.store.schema import events

# A router may answer from several models in turn, which is not a change each time.
_RECENT_VALUES = 20


class Event(Struct, frozen=True):
    at: float
    kind: str  # model, prompt_version, index_version, config, judge or baseline
    source: str  # a target, a service or a signal's key; empty for evalmon's own
    before: str
    after: str


def add(connection: Connection, event: Event) -> None:
    connection.execute(events.insert(), {f: getattr(event, f) for f in Event.__struct_fields__})


def note_value(connection: Connection, kind: str, source: str, value: str, now: float) -> None:
    """Adds an event if it is not one of the latest values. The first ever is not a change."""
    name = f"recent/{kind}/{source}"
    recent = kv.get_as(connection, name, list[str]) or []
    if recent and value not in recent:
        add(connection, Event(now, kind, source, recent[-1], value))
    kept = [*recent, value][-(1 if kind == "config" else _RECENT_VALUES) :]
    if kept != recent:
        kv.put(connection, name, kept)


def between(connection: Connection, start: float, end: float, source: str = "") -> list[Event]:
    query = select(*events.c[Event.__struct_fields__]).where(events.c.at.between(start, end))
    query = query.filter_by(source=source) if source else query
    return [Event(*row) for row in connection.execute(query.order_by(events.c.at, events.c.seq))]


def take_new(connection: Connection) -> list[Event]:
    """Each event once, for the suites that run on a change."""
    seen = kv.get_as(connection, "events_seen", int) or 0
    query = select(events.c.seq, *events.c[Event.__struct_fields__]).where(events.c.seq > seen)
    rows = connection.execute(query.order_by(events.c.seq)).all()
    if rows:
        kv.put(connection, "events_seen", rows[-1].seq)
    return [Event(*row[1:]) for row in rows]
