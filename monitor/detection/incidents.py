"""Groups alerts that share a cause into incidents. The daemon and the backtest both use it."""

from collections.abc import Iterable, Sequence

from monitor.config.settings import Settings
from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.format import quantity
from monitor.core.signal import Signal, Subject
from monitor.detection.specs import spec_of
from monitor.signals.catalogue import TRAFFIC
from monitor.signals.spec import AlertName
from monitor.store.events import Event
from monitor.store.incidents import RECURS_WITHIN_S, Firing, Incident

# After a restart every signal is blind until it has been analysed again.
BLIND_PENDING_S = 5 * MINUTE
# Burn alerts are Prometheus's. A replay passes each in as its signal's name with one of these.
BURN_SUFFIXES = {"page": "_fast_burn", "ticket": "_slow_burn"}

# A test against a baseline knows its onset only to the hour, and may be an hour out.
SAME_ONSET_S = 2 * HOUR
# A page that comes back later than this is news.
_SAME_PAGE_S = 30 * MINUTE
_BURN_LAGS_S = 6 * HOUR
_SPENT_BY = {AlertName.UNAVAILABLE: (AlertName.MODEL_FAILING, AlertName.TASKS_FAILING)}
_SILENT_TOGETHER_S = 10 * MINUTE
# How long before a signal's onset, and how long after, a change can be its cause.
_CHANGE_BY_HOUR_S, _CHANGE_BY_CALL_S = (HOUR, 4 * HOUR), (10 * MINUTE, 2 * MINUTE)
# Verdicts are few, so a run of bad luck can put an onset many hours before the real one.
_CHANGE_BY_VERDICT_S = (HOUR, DAY)
_NOT_CAUSES = ("baseline", "config", "judge")
# These page whatever else has, and hold back no other page.
_ALWAYS_NEWS = (AlertName.UNAVAILABLE, AlertName.SAFETY_BREACH)


def fingerprint(signals: Iterable[Signal]) -> list[str]:
    """`IncidentTracker.observe` has nothing to do until this changes."""
    return sorted(f"{s.id} {s.blind:d}{s.urgent:d}" for s in signals if s.is_troubled)


class IncidentTracker:
    def __init__(self, settings: Settings, recent: Iterable[Incident] = (), last_id: int = 0):
        """`recent` has those that are open, or ended within `RECURS_WITHIN_S`."""
        self.recent, self.last_id, self._settings = list(recent), last_id, settings

    def observe(
        self, subject: str, signals: Sequence[Signal], changes: Sequence[Event], now: float
    ) -> list[Incident]:
        """Takes all of one subject's signals, and returns the incidents that it touched."""
        troubled = {(s.name, s.about, s.blind): s for s in signals if s.is_troubled}
        touched = {}
        for incident in self.recent:
            for firing in [f for f in incident.firings if f.subject == subject and not f.end]:
                touched[incident.id] = incident
                if signal := troubled.pop((firing.name, firing.about, firing.blind), None):
                    _note_page(incident, firing, signal, now)
                elif firing.start > now:
                    incident.firings.remove(firing)
                else:
                    firing.end = now
        self.recent = [
            i for i in self.recent if i.firings and now - (i.end or now) <= RECURS_WITHIN_S
        ]
        for signal in sorted(troubled.values(), key=lambda s: (not s.urgent, s.onset or now)):
            incident = self._fire(subject, signal, changes, now)
            touched[incident.id] = incident
        return list(touched.values())

    def _fire(self, subject: str, signal: Signal, changes: Sequence[Event], now: float) -> Incident:
        firing = Firing(
            name=signal.name,
            about=signal.about,
            key=signal.key,
            subject=subject,
            start=now + BLIND_PENDING_S * signal.blind,
            onset=min(signal.onset or now, now),
            blind=signal.blind,
            summary=_summary(signal),
        )
        change = None if signal.blind else _cause(signal, changes, now)
        incident, earlier = self._earlier(firing, signal, change, now)
        if incident and earlier and earlier.is_recurring:
            firing, earlier.end = earlier, None
        else:
            incident = self._sharing_a_cause(firing, signal, change, now) or incident or self._new()
            firing.is_recurring = bool(earlier) and not _is_burn(firing)
            incident.firings.append(firing)
            # A test of each call against a limit knows its own onset better than that.
            if change and (signal.baseline is not None or _is_judged(signal)):
                firing.onset, firing.is_explained = change.at, True
        if change and not incident.change and change.at <= incident.start:
            incident.change = change
        _note_page(incident, firing, signal, now)
        return incident

    def _new(self) -> Incident:
        self.last_id += 1
        self.recent.append(Incident(id=self.last_id, firings=[]))
        return self.recent[-1]

    def _earlier(
        self, new: Firing, signal: Signal, change: Event | None, now: float
    ) -> tuple[Incident, Firing] | tuple[None, None]:
        """The same signal's last alert, if this is the same condition coming back."""
        for incident in reversed(self.recent):
            if incident.accepted_at or (change and change != incident.change):
                continue
            for old in reversed(incident.firings):
                if (old.name, old.about, old.blind) == (new.name, new.about, new.blind):
                    within_s = _SAME_PAGE_S if signal.urgent or old.paged_at else RECURS_WITHIN_S
                    return (incident, old) if now - (old.end or now) <= within_s else (None, None)
        return None, None

    def _sharing_a_cause(
        self, new: Firing, signal: Signal, change: Event | None, now: float
    ) -> Incident | None:
        def shares(incident: Incident, old: Firing) -> bool:
            if old.blind != new.blind:
                return False
            if old.name == new.name == TRAFFIC.name:
                # A quiet service's last call comes some time before the moment that cut it off.
                within_s = max(_SILENT_TOGETHER_S, (signal.threshold or 0) / 2)
                return not old.end and abs(new.onset - old.onset) <= within_s
            if not self._are_linked(old.about, new.about):
                return False
            if _is_burn(new) and _alert(old) in (_alert(new), *_SPENT_BY.get(_alert(new), ())):
                # A burn comes after its cause. A page long after the last is still news.
                is_news = signal.urgent and now - (incident.paged_at or now) > SAME_ONSET_S
                return not is_news and now - (old.end or now) <= _BURN_LAGS_S
            if change and incident.change:
                # A service and the probes through it each log the same release.
                return (change.kind, change.after) == (incident.change.kind, incident.change.after)
            is_close = abs(new.onset - old.onset) <= SAME_ONSET_S
            return is_close and now - (old.end or now) <= _SAME_PAGE_S

        found = (
            incident
            for incident in reversed(self.recent)
            if not incident.accepted_at and any(shares(incident, f) for f in incident.firings)
        )
        return next(found, None)

    def _are_linked(self, one: Subject, other: Subject) -> bool:
        if one.service and other.service:
            return _place(one) == _place(other)
        return one.source in self._chain(other) or other.source in self._chain(one)

    def _chain(self, about: Subject) -> set[str]:
        """It, and the targets that the config says it depends on."""
        targets = self._settings.targets
        probing = (name for name, t in targets.items() if t.service and t.service == about.service)
        names, unvisited = {about.source}, [about.target, *probing]
        for name in unvisited:
            names.add(name or about.source)
            if name in targets and (above := targets[name].upstream) and above not in unvisited:
                unvisited.append(above)
        return names


def _place(about: Subject) -> tuple[str, str, str]:
    return about.target, about.service, about.environment


def _is_burn(firing: Firing) -> bool:
    return firing.name.endswith(tuple(BURN_SUFFIXES.values()))


def _alert(firing: Firing) -> AlertName:
    return alert_of(firing.name)


def alert_of(name: str) -> AlertName:
    """Of a signal. A burn goes with the signal whose budget it spends."""
    for suffix in BURN_SUFFIXES.values():
        name = name.removesuffix(suffix)
    return spec_of(name).alert


def _note_page(incident: Incident, firing: Firing, signal: Signal, now: float) -> None:
    if not signal.urgent or firing.paged_at or firing.is_echo:
        return
    # Alertmanager already sends one page for the signals of one alert.
    firing.is_echo = _alert(firing) not in _ALWAYS_NEWS and any(
        other.paged_at
        and not other.end
        and _place(other.about) == _place(firing.about)
        and _alert(other) not in (_alert(firing), *_ALWAYS_NEWS)
        for other in incident.firings
    )
    firing.paged_at, firing.is_recurring = None if firing.is_echo else now, False


def _cause(signal: Signal, changes: Sequence[Event], now: float) -> Event | None:
    onset = signal.onset or now
    before_s, after_s = _CHANGE_BY_CALL_S if signal.baseline is None else _CHANGE_BY_HOUR_S
    if _is_judged(signal):
        before_s, after_s = _CHANGE_BY_VERDICT_S
    near = [
        change
        for change in changes
        if change.source == signal.about.source
        and change.kind not in _NOT_CAUSES
        and onset - before_s <= change.at <= min(onset + after_s, now)
    ]
    return min(near, key=lambda change: abs(change.at - onset), default=None)


def _is_judged(signal: Signal) -> bool:
    return bool(signal.about.service) and signal.corrected is not None


def _summary(signal: Signal) -> str:
    """Its figures when it fired."""
    if signal.blind or signal.value is None:
        return signal.note
    against = (
        f"usually {quantity(signal.baseline, signal.unit)}"
        if signal.baseline is not None
        else f"against {quantity(signal.threshold, signal.unit)}"
    )
    return "; ".join(
        filter(None, [f"{quantity(signal.value, signal.unit)}, {against}", signal.note])
    )
