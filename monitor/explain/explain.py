"""Works out a signal's explanation from the store."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlencode

from sqlalchemy import Connection

from monitor.core.clock import DAY, HOUR
from monitor.core.signal import Signal, State
from monitor.detection.acceptance import can_accept
from monitor.detection.incidents import SAME_ONSET_S
from monitor.detection.specs import spec_of
from monitor.explain import causes, comparisons, phrases, spend
from monitor.explain.comparisons import Reading, Vantage
from monitor.explain.explanation import Explanation, Figure, Origin, PathReport, SliceReport
from monitor.explain.fingerprint import with_fingerprint
from monitor.explain.origin import Movement, Side, conclude, movement
from monitor.load import Config
from monitor.reports import incidents, overview
from monitor.reports.calls import CallReport, excerpted, reports_of
from monitor.reports.incidents import IncidentReport
from monitor.reports.reviews import JudgeHealth, health_of
from monitor.signals.measurements import OTHER_MODEL, Measurement, of_part
from monitor.signals.spec import AlertName
from monitor.stats.attribution import (
    ERROR_CLASS,
    Ranked,
    Shift,
    Sums,
    against_the_rest,
    rank,
    rank_errors,
    shift_of,
)
from monitor.store import reviews, signals
from monitor.store.events import Event

_LATELY_S = 3 * HOUR
_SINCE_THE_START = (
    "Cannot tell: it has been like this since its first probes, so nothing is known to have "
    "changed. Check the target's config, and what the suite expects."
)
_MAX_SLICES, _MAX_CALLS, _MAX_RELATED = 8, 5, 8


class _Measured(NamedTuple):
    path: Vantage
    reading: Reading
    shift: Shift
    movement: Movement


class _Findings(NamedTuple):
    origin: Origin
    compared: str = ""
    unit: str = "ratio"
    slices: Sequence[SliceReport] = ()
    calls: Sequence[CallReport] = ()
    probes: Sequence[tuple[str, str]] = ()
    is_bad: bool = False


def explain(
    connection: Connection, config: Config, query: Mapping[str, str], now: float
) -> Explanation:
    """Raises NoSuchSignal unless the query picks out one signal."""
    signal = overview.look_up(connection, query, now)
    split = _split(config, signal, now)
    part = signal.about.tool or signal.about.feedback
    measurements = spec_of(signal.name).measurements
    candidates = [
        of_part(m, part) for m in measurements if signal.about.service or not m.is_internal
    ]
    routes = (
        comparisons.paths_of(connection, config, signal, candidates[0], now) if candidates else []
    )
    sources = {route.source for route in routes} | set(signal.about.labels.values())
    current = signals.current_beside(connection, sources, now)
    judge = _judge_health(connection, config, signal, candidates)
    changes = causes.changes_near(connection, signal, sources, judge, split, now)
    findings = _investigate(connection, config, signal, candidates, routes, changes, split, now)
    history = signals.history(connection, signal, _chart_start(config, signal, now), now)
    breaches = (p.hour * HOUR for p in history if p.state == State.BREACHED)
    breached_at = next((at + HOUR for at in breaches if at + HOUR > split), now)
    suspects = causes.likeliest(findings.slices, changes, findings.origin, split, breached_at)
    named = causes.named_by(signal)
    suspects = [
        *named,
        *(c for c in suspects if (c.kind, c.value) not in {(n.kind, n.value) for n in named}),
    ]
    is_spend = signal.unit == "usd" and signal.about.service
    spent = spend.around(connection, routes[0], split, now) if is_spend else None
    if cost_split := spent and spend.split_of(config, *spent, now):
        suspects.append(spend.as_cause(cost_split))
    incident = incidents.of_signal(connection, signal.name, signal.about, now)
    related = [
        other
        for other in current
        if other.is_troubled and other != signal and other.about.source in sources
        if _began_together(signal, other, incident)
    ]
    alert = (AlertName.BLIND if signal.blind else spec_of(signal.name).alert).value
    url, its_query = config.settings.url, urlencode(overview.query_for(signal))
    found = Explanation(
        at=now,
        signal=signal,
        standing=phrases.standing(signal, now),
        history=history,
        judge=judge,
        causes=suspects if findings.is_bad else [],
        compared=findings.compared,
        unit=findings.unit,
        split=split,
        origin=findings.origin,
        changes=changes,
        slices=list(findings.slices),
        calls=list(findings.calls),
        related=sorted(related, key=overview.severity_order)[:_MAX_RELATED],
        probes=list(findings.probes),
        can_accept=can_accept(config, signal),
        incident=incident,
        spend=spend.in_words(*spent) if spent else "",
        cost_split=cost_split._asdict() if cost_split else {},
        alert=alert,
        url=f"{url}/signal?{its_query}",
        runbook_url=f"{url}/runbooks/{alert}?{its_query}",
    )
    return with_fingerprint(connection, config, found, current)


def _began_together(signal: Signal, other: Signal, incident: IncidentReport | None) -> bool:
    """An older or later alarm would only distract. A healthy signal's page shows them all."""
    if incident and any((s.name, s.about) == (other.name, other.about) for s in incident.signals):
        return True
    return not signal.onset or abs(signal.onset - (other.onset or 0)) <= SAME_ONSET_S


def _period_s(config: Config, signal: Signal) -> float:
    if suite := config.suites.get(signal.about.suite):
        return suite.schedule.period_s if suite.schedule else DAY
    return HOUR


def _split(config: Config, signal: Signal, now: float) -> float:
    """Without an onset, the latest data is compared with what came before."""
    period_s, latest = _period_s(config, signal), signal.as_of or now
    if signal.onset is None:
        return latest - max(_LATELY_S, period_s / 2)
    if signal.about.suite and signal.state == State.BREACHED:
        # A suite that is decided case by case is breached only once its round has ended.
        return min(signal.onset, latest) - min(period_s / 2, HOUR)
    return signal.onset


def _chart_start(config: Config, signal: Signal, now: float) -> float:
    lasted_s = now - (signal.onset or now)
    return now - min(max(2 * DAY, 8 * _period_s(config, signal), 3 * lasted_s), 60 * DAY)


def _investigate(
    connection: Connection,
    config: Config,
    signal: Signal,
    candidates: list[Measurement],
    routes: list[Vantage],
    changes: list[Event],
    split: float,
    now: float,
) -> _Findings:
    if not routes:
        origin = Origin(Side.CANNOT_TELL, "This signal is not about the model's answers.")
        return _Findings(origin, is_bad=signal.state == State.BREACHED)
    readings = {y: comparisons.read(connection, routes[0], y, split, now) for y in candidates}
    shifts = {y: shift_of(reading.cells) for y, reading in readings.items()}
    measurement = max(shifts, key=lambda y: (shifts[y].after.count > 0, shifts[y].change))
    own = shifts[measurement]
    expected = own.after.mean if measurement.is_share and not own.before.count else own.change

    measured = []
    for route in routes:
        is_own = route is routes[0]
        reading = (
            readings[measurement]
            if is_own
            else comparisons.read(connection, route, measurement, split, now)
        )
        shift = shift_of(reading.cells)
        is_known_bad = is_own and signal.state == State.BREACHED
        # Calls from before the split dilute an hourly sum, and so could pass for steady.
        undiluted = (now - split) / (now - reading.since) if 0 < reading.since < split else 1
        moved = movement(shift, expected * undiluted, measurement.is_share)
        moved = Movement.WORSE if is_known_bad else moved
        # A target that does not stream, for one, has nothing to say about first tokens.
        if is_own or (route.role == "provider" and not measurement.is_internal) or reading.cells:
            measured.append(_Measured(route, reading, shift, moved))

    ranked = _ranked(measured, measurement)
    leading = next((one for _, one in ranked if one.stands_out), None)
    return _Findings(
        _origin(signal, measured, measurement, leading, split, changes),
        measurement.label,
        measurement.unit,
        [_slice_report(source, one, measurement) for source, one in ranked[:_MAX_SLICES]],
        _worst_calls(connection, config, measured[0], measurement, leading, split),
        [(suite, route.source) for route in routes for suite in _to_probe(config, route)],
        _is_bad(signal, measured[0]),
    )


def _is_bad(signal: Signal, own: _Measured) -> bool:
    """A burn-rate alert can open the page before the signal's own test has decided."""
    if signal.state != State.OK:
        return signal.state == State.BREACHED
    return signal.is_past_threshold and own.movement == Movement.WORSE


def _ranked(measured: list[_Measured], measurement: Measurement) -> list[tuple[str, Ranked]]:
    """Only live calls name their prompt and index, so they can explain a probe's signal too."""
    own, *others = measured
    if own.movement != Movement.WORSE:
        return []
    found = [(own.path.source, one) for one in rank(own.reading.cells)]
    rest = shift_of(own.reading.other_classes)
    its_class = against_the_rest("task_class", own.path.task_class, own.shift, rest)
    found += [(own.path.source, one) for one in its_class]
    for other in others:
        if other.path.role == "live" and other.movement == Movement.WORSE:
            named = {one[:2] for _, one in found if one.stands_out}
            arrivals = [one for one in rank(other.reading.cells) if one.has_arrived]
            found += [(other.path.source, one) for one in arrivals if one[:2] not in named]
    if measurement.counts_errors:
        found += [(own.path.source, one) for one in rank_errors(own.reading.errors, own.shift)]
    # Which cases fail is a symptom, wherever something arrived that can account for it.
    return sorted(
        found,
        key=lambda pair: (
            not pair[1].stands_out,
            not (pair[1].stands_out and pair[1].has_arrived) or pair[1].dimension == ERROR_CLASS,
        ),
    )


def _origin(
    signal: Signal,
    measured: list[_Measured],
    measurement: Measurement,
    leading: Ranked | None,
    split: float,
    changes: list[Event],
) -> Origin:
    config_changed = causes.config_changed(changes, split)
    direct = next((one for one in measured if one.path.role == "provider"), None)
    seen = {one.movement for one in measured if one is not direct}
    ours = next((moved for moved in Movement if moved in seen), Movement.UNKNOWN)
    models = {stored.model for stored, _ in direct.reading.probes} if direct else set()
    side, sentence = conclude(direct and direct.movement, ours, leading, models, config_changed)
    if side == Side.PROVIDER and direct and not direct.shift.before.count:
        side, sentence = Side.CANNOT_TELL, _SINCE_THE_START
    if measurement.is_internal:
        side, sentence = Side.US, "Us: it happens inside the application, whatever the model says."
    if not _is_bad(signal, measured[0]):
        side, sentence = Side.CANNOT_TELL, "There is no breach to put down to either."
    reports = [
        PathReport(
            *one.path[:3],
            _figure(one.shift.before, measurement),
            _figure(one.shift.after, measurement),
            one.movement,
            float(one.reading.since or split),
        )
        for one in measured
    ]
    order = ("live", "application", "provider")
    return Origin(side, sentence, sorted(reports, key=lambda report: order.index(report.role)))


def _figure(sums: Sums, measurement: Measurement) -> Figure:
    return Figure(measurement.shown(sums.mean) if sums.count else None, round(sums.count))


def _slice_report(source: str, one: Ranked, measurement: Measurement) -> SliceReport:
    if one.dimension == ERROR_CLASS:  # shown as the share of calls that fail in this way
        measurement = measurement._replace(higher_is_worse=True)
    figures = _figure(one.before, measurement), _figure(one.after, measurement)
    share = min(one.share, 1.0)
    return SliceReport(
        one.dimension, one.value, source, *figures, share, one.has_arrived, one.stands_out
    )


def _worst_calls(
    connection: Connection,
    config: Config,
    own: _Measured,
    measurement: Measurement,
    leading: Ranked | None,
    split: float,
) -> list[CallReport]:
    is_live = own.path.role == "live"
    scored = (
        comparisons.live_candidates(connection, own.path, measurement, split)
        if is_live
        else own.reading.probes
    )
    graded = []
    for stored, verdict in scored:
        is_leading = leading is not None and leading[:2] in comparisons.labels_of(stored)
        sums = measurement.of_call(stored.call, verdict)
        is_bad = sums and (sums.total > 0 or not measurement.is_share)
        if sums and (is_bad or (is_leading and measurement is OTHER_MODEL)):
            graded.append(((is_leading, sums.total, stored.call.at), stored))
    # One call for each case, since five runs of the same case show no more than one does.
    worst = {s.case or s.id: (grade, s) for grade, s in sorted(graded, key=lambda pair: pair[0])}
    best_first = sorted(worst.values(), key=lambda pair: pair[0], reverse=True)[:_MAX_CALLS]
    return [excerpted(r) for r in reports_of(connection, config, [s for _, s in best_first])]


def _to_probe(config: Config, path: Vantage) -> list[str]:
    """Where several suites measure it, the one that runs most often is the cheapest to ask."""
    suites = [config.suites[name] for name in path.suites if name in config.suites]
    suites.sort(key=lambda suite: suite.schedule.period_s if suite.schedule else float("inf"))
    return [suite.name for suite in suites[:1]]


def _judge_health(
    connection: Connection, config: Config, signal: Signal, candidates: list[Measurement]
) -> JudgeHealth | None:
    suite = config.suites.get(signal.about.suite)
    kind = signal.about.kind or next((y.judged_kind for y in candidates), "")
    kind = kind or (suite.kind.verdict_kind if suite and suite.needs_judge else "")
    if not (kind and config.settings.judge):
        return None
    judge = reviews.latest_judges(connection).get(kind) or config.settings.judge.model
    return health_of(connection, kind, judge)
