"""Incidents: the alerts that share a cause."""

from collections.abc import Iterable, Mapping

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, or_, select, update

from monitor.core.clock import DAY, HOUR
from monitor.core.signal import Subject
from monitor.store.events import Event
from monitor.store.schema import incidents
from monitor.store.sql import to_json, upsert

# Longer than a day, so that what comes back each day is one condition.
RECURS_WITHIN_S = 26 * HOUR
UNDO_WITHIN_S = 7 * DAY


class Firing(Struct, kw_only=True, omit_defaults=True):
    """One signal's alert, from when it fired until it resolved."""

    name: str
    about: Subject
    key: str
    subject: str  # the id of the subject whose monitor has the signal
    start: float  # still ahead, while an alert on blindness is pending
    onset: float
    end: float | None = None  # when the signal recovered
    paged_at: float | None = None
    blind: bool = False
    is_explained: bool = False  # by a change, whose time is its onset
    is_echo: bool = False  # it would page, had its incident not paged already
    is_recurring: bool = False  # it has come back, so its ticket stays open between returns
    summary: str = ""

    @property
    def resolves_at(self) -> float | None:
        return self.end and self.end + RECURS_WITHIN_S * self.is_recurring


class Incident(Struct, kw_only=True, omit_defaults=True):
    id: int
    firings: list[Firing]
    change: Event | None = None  # that explains it
    accepted_at: float | None = None
    undone: list[tuple[float, float]] = []  # when each earlier Accept was made, and undone

    @property
    def start(self) -> float:
        return min(firing.start for firing in self.firings)

    @property
    def onset(self) -> float:
        explained = [firing for firing in self.firings if firing.is_explained and self.change]
        return min(firing.onset for firing in explained or self.firings)

    @property
    def end(self) -> float | None:
        """It may be ahead, while a recurring signal is given time to come back."""
        ends = [firing.resolves_at for firing in self.firings]
        return None if None in ends else max(filter(None, ends))

    @property
    def paged_at(self) -> float | None:
        return min((f.paged_at for f in self.firings if f.paged_at), default=None)

    def is_open(self, now: float) -> bool:
        return self.start <= now and (self.end is None or self.end > now)


_decode = msgspec.json.Decoder(Incident).decode


def save(connection: Connection, changed: Iterable[Incident]) -> None:
    """One with no firings left was only pending, and goes."""
    for one in changed:
        if one.firings:
            upsert(
                connection, incidents, [{"id": one.id, "ends_at": one.end, "record": to_json(one)}]
            )
        else:
            connection.execute(delete(incidents).filter_by(id=one.id))


def get(connection: Connection, number: int) -> Incident | None:
    found = _where(connection, incidents.c.id == number) if 0 < number < 2**63 else []
    return found[0] if found else None


def since(connection: Connection, moment: float) -> list[Incident]:
    """Those that had not ended by then, oldest first."""
    return _where(connection, or_(incidents.c.ends_at.is_(None), incidents.c.ends_at > moment))


def keep_for_undo(connection: Connection, number: int, states: Mapping[str, bytes]) -> None:
    """Each subject's detector state, as it was before the incident was accepted."""
    encoded = msgspec.msgpack.encode(states) if states else None
    connection.execute(update(incidents).filter_by(id=number).values(undo=encoded))


def kept_for_undo(connection: Connection, number: int) -> dict[str, bytes]:
    encoded = connection.scalar(select(incidents.c.undo).filter_by(id=number))
    return msgspec.msgpack.decode(encoded, type=dict[str, bytes]) if encoded else {}


def _where(connection: Connection, condition: ColumnElement[bool]) -> list[Incident]:
    query = select(incidents.c.record).where(condition).order_by(incidents.c.id)
    return [_decode(record) for record in connection.scalars(query)]
