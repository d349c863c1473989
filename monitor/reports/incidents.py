"""An incident as commands, pages and the API show it."""

from collections.abc import Set

from msgspec import Struct
from sqlalchemy import Connection

from monitor.config.settings import Settings
from monitor.core.signal import Subject
from monitor.store import incidents
from monitor.store.events import Event
from monitor.store.incidents import Firing, Incident


class Entry(Struct, frozen=True, order=True):
    at: float
    what: str
    key: str = ""  # of the signal that it happened to
    severity: str = ""  # "page" or "ticket", if somebody was told

    @property
    def text(self) -> str:
        told = f"{self.key} {self.what}".lstrip()
        return f"{self.severity}: {told}" if self.severity else told


class SignalAlert(Struct, frozen=True):
    name: str
    key: str
    service: str
    start: float
    end: float | None
    paged_at: float | None
    blind: bool
    about: Subject
    summary: str  # its figures when it fired


class IncidentReport(Struct, frozen=True):
    id: int
    service: str  # or the target; the first, where there are several
    services: list[str]
    environment: str
    start: float  # when its first alert fired
    onset: float
    end: float | None
    paged_at: float | None
    accepted_at: float | None
    change: Event | None
    signals: list[SignalAlert]
    timeline: list[Entry]

    @property
    def title(self) -> str:
        names = dict.fromkeys(f"no data for {s.name}" if s.blind else s.name for s in self.signals)
        where = self.service or "the judge"
        if len(self.services) > 1:
            where += f" and {len(self.services) - 1} more"
        elif self.environment:
            where += f" in {self.environment}"
        return f"{where}: {', '.join(names)}"


def since(
    connection: Connection, moment: float, now: float, sources: Set[str] = frozenset()
) -> list[IncidentReport]:
    """Open ones come first, and of those the ones that paged."""
    found = [
        report_of(one, now)
        for one in incidents.since(connection, moment)
        if one.start <= now and (not sources or any(f.about.source in sources for f in one.firings))
    ]
    return sorted(found, key=lambda i: (i.end is not None, not (i.end or i.paged_at), -i.start))


def of_service(
    connection: Connection, settings: Settings, service: str, moment: float, now: float
) -> list[IncidentReport]:
    """With those of the targets that probe it, since an application that is down sends no spans."""
    probing = (name for name, target in settings.targets.items() if target.service == service)
    return since(connection, moment, now, {service, *probing} if service else set())


def of_signal(
    connection: Connection, name: str, about: Subject, now: float
) -> IncidentReport | None:
    """Its latest, if that is open or its Accept can still be undone."""
    for one in reversed(incidents.since(connection, now - incidents.UNDO_WITHIN_S)):
        if any((f.name, f.about) == (name, about) for f in one.firings):
            return report_of(one, now) if one.is_open(now) or one.accepted_at else None
    return None


def report_of(incident: Incident, now: float) -> IncidentReport:
    """The incident must have started by `now`."""

    def past(moment: float | None) -> float | None:
        return moment if moment and moment <= now else None

    firings = sorted((f for f in incident.firings if f.start <= now), key=lambda f: f.start)
    services = list(dict.fromkeys(firing.about.source for firing in firings))
    timeline = [
        entry for firing in firings for entry in _entries(firing, incident.accepted_at, now)
    ]
    if change := incident.change:
        told = f"{change.kind.replace('_', ' ')} changed from {change.before} to {change.after}"
        timeline.append(Entry(change.at, told))
    for accepted_at, undone_at in incident.undone:
        timeline += [Entry(accepted_at, "accepted"), Entry(undone_at, "Accept undone")]
    timeline += [Entry(incident.accepted_at, "accepted")] if incident.accepted_at else []
    return IncidentReport(
        id=incident.id,
        service=services[0],
        services=services,
        environment=firings[0].about.environment,
        start=incident.start,
        onset=incident.onset,
        end=past(incident.end),
        paged_at=incident.paged_at,
        accepted_at=incident.accepted_at,
        change=change,
        signals=[
            SignalAlert(
                f.name,
                f.key,
                f.about.source,
                f.start,
                past(f.resolves_at),
                f.paged_at,
                f.blind,
                f.about,
                f.summary,
            )
            for f in firings
        ],
        timeline=sorted(timeline, key=lambda entry: entry.at),
    )


def _entries(firing: Firing, accepted_at: float | None, now: float) -> list[Entry]:
    what = ("has no data" if firing.blind else "breached") + " again" * firing.is_recurring
    what += f" ({firing.summary})" if firing.summary else ""
    severity = "page" if firing.paged_at == firing.start else "ticket"
    found = [Entry(firing.start, what, firing.key, severity)]
    if firing.paged_at and firing.paged_at > firing.start:
        found.append(Entry(firing.paged_at, "became urgent", firing.key, "page"))
    if firing.end:
        ended = "got a new baseline" if firing.end == accepted_at else "recovered"
        is_held = (firing.resolves_at or 0) > now
        held = "; its ticket stays open for a day, since it keeps coming back" * is_held
        found.append(Entry(firing.end, ended + held, firing.key))
    return found
