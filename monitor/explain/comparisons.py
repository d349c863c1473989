"""The ways in which a signal's quantity is measured: by probes on either side, and live."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import ceil
from typing import Literal, NamedTuple, TypeGuard

from msgspec.structs import replace
from sqlalchemy import Connection

from monitor.config.targets import ModelTarget, Target
from monitor.core.call import ErrorClass
from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.rollup import ENVIRONMENT, Rollup, SeriesKey, class_of, without_snapshot
from monitor.core.signal import Signal
from monitor.core.verdict import Verdict
from monitor.detection.specs import spec_of
from monitor.explain.equal_work import at_equal_work
from monitor.load import Config
from monitor.signals.measurements import OTHER_MODEL, Measurement
from monitor.stats.attribution import Cell, Sums
from monitor.store import browsing, periods, rollups
from monitor.store.browsing import END_OF_TIME, CallRow

_HOURS_BEFORE, _HOURS_AFTER = 48, 24
_PROBES_BEFORE_S = 35 * DAY  # a few rounds of a weekly suite
_MAX_PROBES = 1200  # on each side, shared among a path's suites
_MAX_CANDIDATES = 1000
_MAX_FAILING = 200
# Calls in flight end this much after an onset, which the next probe may date as much too late.
_IN_FLIGHT_S = MINUTE
_ENOUGH_AFTER_S = 30 * MINUTE

Role = Literal["live", "application", "provider"]
Scored = tuple[CallRow, Verdict | None]
_Rollups = list[tuple[SeriesKey, Rollup]]


class Vantage(NamedTuple):
    role: Role
    source: str  # a service or a target
    suites: tuple[str, ...] = ()
    task_class: str = ""  # only these calls
    cases: frozenset[str] | None = None
    environments: Callable[[str], bool] = lambda name: True
    work: str = ""  # the kind of time that is compared at equal work, as its detector does

    def takes(self, labels: Mapping[str, str]) -> bool:
        return self.task_class in ("", class_of(labels)) and self.is_in_environment(labels)

    def is_in_environment(self, labels: Mapping[str, str]) -> bool:
        return self.environments(labels.get(ENVIRONMENT, ""))


class Reading(NamedTuple):
    cells: list[Cell]
    errors: dict[str, tuple[float, float]]  # by class: before and after
    probes: list[Scored]  # since the split
    other_classes: Sequence[Cell] = ()  # what the path's task class leaves out
    since: float = 0.0  # when "after" begins, where hourly sums cannot begin it at the split


def paths_of(
    connection: Connection, config: Config, signal: Signal, measurement: Measurement, now: float
) -> list[Vantage]:
    """The signal's own path comes first."""
    service, own = signal.about.service, signal.about.target
    names = _targets_along(config, own or _entrance(connection, config, service, now))
    probed = [_probed(config, signal, measurement, name) for name in names]
    targets = config.settings.targets
    served = service or next(
        (targets[n].service for n in names if n in targets and targets[n].service), ""
    )
    environment, is_production = (
        signal.about.environment,
        config.settings.environments.is_production,
    )
    if service:
        # Production's history is from before its spans named it.
        known = {environment, ""} if is_production(environment) else {environment}
        work = spec_of(signal.name).work
        live = Vantage("live", service, (), signal.about.task_class, None, known.__contains__, work)
        return [live, *(path for path in probed if path.suites)]
    probed.sort(key=lambda path: path.source != own)
    is_seen_live = served and (measurement.of_rollup or measurement.judged_kind)
    others = [path for path in probed[1:] if path.suites]
    return [
        probed[0],
        *others,
        *([Vantage("live", served, environments=is_production)] if is_seen_live else []),
    ]


def read(
    connection: Connection, path: Vantage, measurement: Measurement, split: float, now: float
) -> Reading:
    if path.role == "live":
        reading = _read_live(connection, path, measurement, split, now)
        if not _has_a_before(reading) and measurement.of_rollup and not measurement.reads_text:
            # Hourly sums cannot divide a service's first hour, but its sampled calls can.
            sampled = _read_sampled(connection, path, measurement, split)
            reading = sampled if _has_a_before(sampled) else reading
    else:
        reading = _read_probes(connection, path, measurement, split)
    cells = _merged(reading.cells)
    own: list[Cell] = []
    others: list[Cell] = []
    for cell in _by_usual_model(cells) if measurement is OTHER_MODEL else cells:
        if path.is_in_environment(labels := dict(cell.labels)):
            (own if path.takes(labels) else others).append(cell)
    return reading._replace(cells=own, other_classes=others)


def live_candidates(
    connection: Connection, path: Vantage, measurement: Measurement, split: float
) -> list[Scored]:
    """Stored calls since the split, among which to look for the worst."""
    if kind := measurement.judged_kind:
        found = browsing.latest_failing(connection, path.source, kind, split, _MAX_FAILING)
        verdicts = browsing.verdicts_of(connection, found)
        found = [s for s in found if path.is_in_environment(s.labels)]
        return [(s, verdict) for s in found for verdict in verdicts[s.seq] if verdict.kind == kind]
    found = browsing.latest(connection, path.source, "", split, END_OF_TIME, _MAX_CANDIDATES)
    found = [s for s in found if path.takes(s.labels)]
    if measurement.reads_text:
        texts = browsing.texts_of(connection, found)
        found = [s._replace(call=replace(s.call, content=texts.get(s.seq))) for s in found]
    return [(stored, None) for stored in found]


def labels_of(stored: CallRow) -> tuple[tuple[str, str], ...]:
    named = {"model": stored.model, **stored.labels, "case": stored.case}
    return tuple((name, value) for name, value in named.items() if value)


def _read_probes(
    connection: Connection, path: Vantage, measurement: Measurement, split: float
) -> Reading:
    most = _MAX_PROBES // max(len(path.suites), 1)
    found = [
        stored
        for suite in path.suites
        for start, end in ((split - _PROBES_BEFORE_S, split), (split, END_OF_TIME))
        for stored in browsing.latest(connection, path.source, suite, start, end, most)
        if path.cases is None or stored.case in path.cases
    ]
    verdicts = browsing.verdicts_of(connection, found if measurement.reads_verdicts else ())
    scored: list[Scored] = [(s, next(iter(verdicts.get(s.seq, ())), None)) for s in found]
    cells, errors = [], Counter[tuple[str, bool]]()
    for stored, verdict in scored:
        if sums := measurement.of_call(stored.call, verdict):
            is_after, labels = stored.call.at >= split, labels_of(stored)
            # A failed call names the model that was asked for, which may be an alias.
            if measurement.counts_errors:
                labels = tuple(label for label in labels if label[0] != "model")
            stratum = (
                "" if measurement.counts_errors else f"{stored.suite}/{stored.case}/{stored.step}"
            )
            cells.append(Cell(is_after, stratum, labels, sums))
            if stored.call.error:
                errors[stored.call.error.kind.value, is_after] += 1
    since = [(s, verdict) for s, verdict in scored if s.call.at >= split and path.takes(s.labels)]
    # A case that is new has nothing like it to be compared with.
    known = {cell.stratum for cell in cells if not cell.is_after}
    alike = [cell for cell in cells if cell.stratum in known]
    return Reading(alike if any(c.is_after for c in alike) else cells, _by_class(errors), since)


def hours_around(split: float, now: float) -> tuple[range, range]:
    first, last = int(split // HOUR), int(now // HOUR)
    return range(first - _HOURS_BEFORE, first), range(max(first, last - _HOURS_AFTER), last + 1)


def rollups_around(
    connection: Connection, service: str, split: float, now: float
) -> tuple[_Rollups, _Rollups, float]:
    """Those before, those after, and when the latter begin.

    The split's own hour is of both sides, so it is used only while there is little else.
    """
    earlier, later = hours_around(split, now)
    before, after = (periods.rollups(connection, service, hours) for hours in (earlier, later))
    ended_by = split + min(_IN_FLIGHT_S, (now - split) / 2)
    before += [row for row in after if 0 < row[1].last_at <= ended_by]
    after = [row for row in after if not 0 < row[1].last_at <= ended_by]
    next_hour = ceil(split / HOUR) * HOUR
    clear = [row for row in after if not 0 < row[1].last_at < next_hour]
    if clear and now - next_hour >= _ENOUGH_AFTER_S:
        return before, clear, max(next_hour, later.start * HOUR)
    return before, after, later.start * HOUR if after else split


def _read_live(
    connection: Connection, path: Vantage, measurement: Measurement, split: float, now: float
) -> Reading:
    cells, errors = [], Counter[tuple[str, bool]]()

    def add(is_after: bool, where: SeriesKey, sums: Sums, stratum: str) -> None:
        if sums.count > 0 and sums.weight > 0:
            model = [("model", _model_of(where.model, measurement))] if where.model else []
            labels = (*model, *where.labels)
            cells.append(Cell(is_after, stratum, labels, sums))

    if kind := measurement.judged_kind:
        sides = hours_around(split, now)
        for is_after, hours in zip((False, True), sides, strict=True):
            for where, judged in periods.judged(connection, path.source, kind, hours):
                failing, units = judged.paced.failing, judged.paced.units
                add(is_after, where, Sums(judged.units.judged, units, failing, failing), "")
        return Reading(cells, {}, [], since=sides[1].start * HOUR)
    before, after, since = rollups_around(connection, path.source, split, now)
    for compared in at_equal_work(path.work, before, after) if path.work else ():
        add(*compared)
    if measurement.of_rollup and not cells:
        for is_after, rows in ((False, before), (True, after)):
            for where, rollup in rows:
                add(is_after, where, measurement.of_rollup(rollup), class_of(dict(where.labels)))
                if measurement.counts_errors and path.is_in_environment(dict(where.labels)):
                    errors.update({(name, is_after): n for name, n in _errors_in(rollup.counts)})
    return Reading(cells, _by_class(errors), [], since=since)


def _has_a_before(reading: Reading) -> bool:
    return any(not cell.is_after for cell in reading.cells)


def _read_sampled(
    connection: Connection, path: Vantage, measurement: Measurement, split: float
) -> Reading:
    cells, errors = [], Counter[tuple[str, bool]]()
    for is_after, period in ((False, (split - HOUR, split)), (True, (split, END_OF_TIME))):
        for stored in browsing.latest(connection, path.source, "", *period, _MAX_CANDIDATES):
            error = stored.call.error
            is_invalid = error and error.kind == ErrorClass.BAD_REQUEST  # as in the hourly sums
            if not is_invalid and (sums := measurement.of_call(stored.call, None)):
                labels = (("model", _model_of(stored.model, measurement)), *stored.labels.items())
                cells.append(Cell(is_after, stored.labels.get("task_class", ""), labels, sums))
                if error:
                    errors[error.kind.value, is_after] += 1
    return Reading(cells, _by_class(errors), [])


def _model_of(name: str, measurement: Measurement) -> str:
    return without_snapshot(name) if measurement.counts_errors else name


def _errors_in(counts: dict[str, int]) -> Iterator[tuple[str, int]]:
    for name, count in counts.items():
        if name.startswith("error:") and name != "error:bad_request":
            yield name.removeprefix("error:"), count


def _by_class(errors: Counter[tuple[str, bool]]) -> dict[str, tuple[float, float]]:
    return {name: (errors[name, False], errors[name, True]) for name, _ in errors}


def _merged(cells: Iterable[Cell]) -> list[Cell]:
    alike: defaultdict[tuple[bool, str, tuple[tuple[str, str], ...]], Sums] = defaultdict(Sums)
    for is_after, stratum, labels, sums in cells:
        alike[is_after, stratum, labels] += sums
    return [Cell(*key, sums) for key, sums in alike.items()]


def _by_usual_model(cells: list[Cell]) -> list[Cell]:
    earlier: defaultdict[str, float] = defaultdict(float)
    for cell in cells:
        earlier[dict(cell.labels).get("model", "")] += 0 if cell.is_after else cell.sums.count
    usual = max(earlier, key=earlier.__getitem__, default="")
    return [
        c._replace(sums=Sums.share(c.sums.count * (("model", usual) not in c.labels), c.sums.count))
        for c in cells
    ]


def provider_behind(connection: Connection, config: Config, signal: Signal, now: float) -> str:
    """The target that goes straight to the model behind a signal, if there is one."""
    own = signal.about.target or _entrance(connection, config, signal.about.service, now)
    names = _targets_along(config, own)
    return next((name for name in names if _is_direct(config.settings.targets.get(name))), "")


def _targets_along(config: Config, name: str) -> list[str]:
    """An application's target and its provider's, given either."""
    targets = config.settings.targets
    if name in targets and targets[name].upstream:
        return [name, targets[name].upstream]
    callers = [other for other, target in targets.items() if target.upstream == name]
    return [*callers[:1], name] if name else []


def _probed(config: Config, signal: Signal, measurement: Measurement, name: str) -> Vantage:
    target = config.settings.targets.get(name)
    role: Role = "provider" if _is_direct(target) else "application"
    suite = config.suites.get(signal.about.suite)
    if suite and name in suite.targets:
        # A signal may be of only some cases, such as the critical ones.
        checks = suite.checks() if suite.kind.is_case_by_case else []
        rules = [check for check in checks if check.spec.name == signal.name]
        cases = frozenset(c.id for c in suite.cases if rules[0].includes(c)) if rules else None
        return Vantage(role, name, (suite.name,), signal.about.task_class, cases)
    kinds = (suite.kind.name,) if suite else measurement.suite_kinds
    running = [s for s in config.suites.values() if name in s.targets]
    measuring = [s for s in running if not kinds or s.kind.name in kinds]
    # Healthy probes of another class would clear the provider of a fault in this one.
    task_class = signal.about.task_class
    if alike := [s.name for s in measuring if any(c.task_class == task_class for c in s.cases)]:
        return Vantage(role, name, tuple(alike), task_class)
    return Vantage(role, name, tuple(s.name for s in measuring))


def _is_direct(target: Target | None) -> TypeGuard[ModelTarget]:
    return isinstance(target, ModelTarget) and not target.upstream


def _entrance(connection: Connection, config: Config, service: str, now: float) -> str:
    """The target that names the service; or else one that probes the model that it uses most."""
    targets = config.settings.targets
    if serving := [name for name, target in targets.items() if target.service == service]:
        return max(serving, key=lambda name: bool(targets[name].upstream))
    used = Counter[str]()
    for _, where, rollup in rollups.between(connection, service, now - HOUR, now):
        used[where.model] += rollup.counts.get("calls", 0)
    direct = (
        name
        for model, _ in used.most_common()
        for name, target in targets.items()
        if _is_direct(target) and model.startswith(target.model)
    )
    return next(direct, "")
