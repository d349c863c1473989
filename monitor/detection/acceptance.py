"""Takes an incident's levels as the new normal, all at once, and undoes that."""

from msgspec import Struct
from sqlalchemy import Connection

from monitor.core.clock import DAY
from monitor.core.signal import Signal, State
from monitor.detection import incident_log, subjects
from monitor.detection.specs import spec_of
from monitor.evals.pass_rate import has_fixed_limit
from monitor.load import Config
from monitor.store import events, incidents, signals
from monitor.store.incidents import UNDO_WITHIN_S, Incident


class NoSuchIncident(LookupError):
    pass


class Refused(Exception):
    """It cannot be done to this incident, and the message says why."""


class Accepted(Struct, frozen=True):
    incident: int
    accepted: list[str]
    not_accepted: list[str]  # these have no baseline, and stay in trouble


def find(connection: Connection, number: int, now: float) -> Incident:
    incident = incidents.get(connection, number)
    if incident is None or incident.start > now:
        raise NoSuchIncident(f"there is no incident {number}")
    return incident


def can_accept(config: Config, signal: Signal) -> bool:
    """No new baseline would end the breach of a limit that the config sets."""
    suite = config.suites.get(signal.about.suite)
    has_baseline = signal.baseline is not None or bool(spec_of(signal.name).part)
    is_fixed = suite is not None and has_fixed_limit(suite, signal.name)
    return signal.state == State.BREACHED and has_baseline and not is_fixed


def accept(connection: Connection, config: Config, number: int, now: float) -> Accepted:
    incident = find(connection, number, now)
    if incident.accepted_at or not incident.is_open(now):
        over = "has been accepted already" if incident.accepted_at else "is over"
        raise Refused(f"incident {number} {over}")
    firing = {(f.name, f.about) for f in incident.firings if not f.end}
    before = {f.subject: signals.state_of(connection, f.subject) or b"" for f in incident.firings}
    troubled = [
        signal
        for subject in before
        for signal in signals.of_subject(connection, subject)
        if (signal.name, signal.about) in firing and signal.is_troubled
    ]
    keys = {signal.id: signal.key for signal in troubled}
    wanted = [signal.id for signal in troubled if signal.state == State.BREACHED]
    accepted = set(wanted) - set(subjects.accept(connection, config, wanted, now))
    if keys and not accepted:
        raise Refused(
            f"no signal of incident {number} has a baseline; limits are set in the config"
        )
    incident = find(connection, number, now)
    incident.accepted_at = now
    for one in incident.firings:
        one.is_recurring = False
    incidents.save(connection, [incident])
    incidents.keep_for_undo(connection, number, before)
    return Accepted(
        number,
        [key for name, key in keys.items() if name in accepted],
        [key for name, key in keys.items() if name not in accepted],
    )


def undo(connection: Connection, config: Config, number: int, now: float) -> None:
    """Each monitor gets its old state back, and catches up from there as after a restart."""
    incident = find(connection, number, now)
    accepted_at = incident.accepted_at
    if accepted_at is None:
        raise Refused(f"incident {number} has not been accepted")
    if now - accepted_at > UNDO_WITHIN_S:
        raise Refused(f"an Accept can be undone for {UNDO_WITHIN_S / DAY:.0f} days")
    states = incidents.kept_for_undo(connection, number)
    for other in incidents.since(connection, accepted_at - 1):
        is_later = (other.accepted_at or 0) > accepted_at
        if is_later and any(firing.subject in states for firing in other.firings):
            raise Refused(f"incident {other.id} was accepted after it; undo that one first")
    incident.accepted_at, incident.undone = None, [*incident.undone, (accepted_at, now)]
    watched = states.keys() & set(signals.subjects(connection))
    for firing in incident.firings:
        if firing.end == accepted_at and firing.subject in watched:
            firing.end = None
            events.add(connection, events.Event(now, "baseline", firing.key, "", "restored"))
    incidents.save(connection, [incident])
    incidents.keep_for_undo(connection, number, {})
    for subject in subjects.subjects(connection, config, now):
        if subject.id in watched:
            signals.save(connection, subject.id, [], states[subject.id])
            incident_log.look_again(connection, subject.id)
            subjects.update(connection, config, subject, now)
