"""A service's page: its traffic over a period, as charts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import ceil

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.responses import Response

from monitor.core.clock import DAY, HOUR
from monitor.core.format import length_of_time, quantity
from monitor.core.rollup import FIVE_MINUTES_S
from monitor.detection.specs import of_judged
from monitor.explain.phrases import words
from monitor.reports.service import RANGES, PeriodFigures, ServiceReport, report_of
from monitor.web.chart import Chart, DataPoint, Frame, Mark, chart_of
from monitor.web.request import RequestContext, with_api

_MAX_MARKS = 100
_STYLES = ("value", "second")
_STEP_NAMES: dict[float, str] = {
    FIVE_MINUTES_S: "5 minutes",
    HOUR: "1 hour",
    6 * HOUR: "6 hours",
    DAY: "1 day",
}

_Read = Callable[[PeriodFigures], float | None]


class _Asked(Struct):
    service: str
    environment: str = ""
    range: str = "24h"


async def service(ctx: RequestContext) -> Response:
    asked, settings = ctx.parsed(_Asked), ctx.config.settings
    if asked.range not in RANGES:
        raise HTTPException(400, f"The range should be one of {', '.join(RANGES)}.")
    which = asked.service, asked.environment, RANGES[asked.range]
    if not (found := await ctx.store.read(report_of, settings, *which, ctx.now)):
        raise HTTPException(
            404, "No such service, or no such environment of it, is known in this period."
        )
    charts = [] if ctx.is_api else list(filter(None, _charts(found, ctx.now)))
    return ctx.show("service", found, asked=asked, ranges=RANGES, charts=charts)


def _charts(found: ServiceReport, now: float) -> Iterator[Chart | None]:
    points = found.five_minutes or found.points
    step_s = FIVE_MINUTES_S if found.five_minutes else found.step_s
    frame = Frame(found.total.start, ceil(now / step_s) * step_s, step_s, _marks(found, now), 4)
    coarse, each = frame._replace(step_s=found.step_s), _STEP_NAMES[step_s].removeprefix("1 ")

    def bars(title: str, unit: str, read: _Read) -> Chart | None:
        data = _data(points, frame, unit, {"bars": ("", read)}, now)
        return chart_of(f"{title} each {each}", unit, {"bars": ""}, data, frame, True)

    def lines(title: str, unit: str, reads: Mapping[str, _Read], on: Frame = frame) -> Chart | None:
        styled = dict(zip(_STYLES, reads.items(), strict=False))
        data = _data(points if on is frame else found.points, on, unit, styled, now)
        legend = {style: name for style, (name, _) in styled.items()}
        return chart_of(title, unit, legend, data, on, True)

    yield bars("Calls", "calls", lambda p: p.calls)
    failures: dict[str, _Read] = {
        "Calls": lambda p: p.failed_call_share,
        "Tasks": lambda p: p.failed_task_share,
    }
    yield lines("Share that failed", "ratio", failures)
    if found.five_minutes:
        yield lines("Duration of a call", "seconds", {"Mean": lambda p: p.mean_duration_s})
    else:
        times: dict[str, _Read] = {
            "Median": lambda p: p.duration_p50_s,
            "p95": lambda p: p.duration_p95_s,
        }
        yield lines("Duration of a call", "seconds", times)
    times = {"Median": lambda p: p.ttft_p50_s, "p95": lambda p: p.ttft_p95_s}
    yield lines("Time to first token", "seconds", times, coarse)
    yield bars("Spend", "usd", lambda p: p.cost_usd if found.total.cost_usd else None)
    yield lines("Cost per task", "usd", {"Mean": lambda p: p.mean_task_cost_usd}, coarse)
    for kind in found.total.judged:
        yield _judged_chart(found.points, kind, coarse, now)
    for name in found.total.feedback:
        yield lines(f"Bad feedback: {name}", "ratio", {"Share": _bad_feedback(name)}, coarse)


def _bad_feedback(name: str) -> _Read:
    return lambda p: own.bad / own.count if (own := p.feedback.get(name)) else None


def _data(
    points: Sequence[PeriodFigures],
    frame: Frame,
    unit: str,
    reads: Mapping[str, tuple[str, _Read]],
    now: float,
) -> Iterator[DataPoint]:
    for point in points:
        values = {style: read(point) for style, (_, read) in reads.items()}
        known = ((reads[style][0], v) for style, v in values.items() if v is not None)
        reading = ", ".join(f"{name} {quantity(value, unit)}".strip() for name, value in known)
        yield _data_point(point, frame, values, reading, now)


def _judged_chart(
    points: Sequence[PeriodFigures], kind: str, frame: Frame, now: float
) -> Chart | None:
    spec, data = of_judged(kind), []
    for point in points:
        if rate := point.judged.get(kind):
            if not spec.higher_is_worse:
                rate = rate.complement()
            reading = f"{quantity(rate.value, 'ratio')}, from {rate.judged:,} verdicts"
            one = _data_point(point, frame, {"value": rate.value}, reading, now)
            data.append(one._replace(interval=(rate.lower, rate.upper)))
    return chart_of(spec.title, "ratio", {"value": spec.measurement.label}, data, frame)


def _data_point(
    point: PeriodFigures, frame: Frame, values: Mapping[str, float | None], reading: str, now: float
) -> DataPoint:
    start, end = point.start, point.start + frame.step_s
    length = f"{length_of_time(now - start)} so far" if end > now else _STEP_NAMES[frame.step_s]
    return DataPoint((start + min(end, frame.end)) / 2, start, values, f"{length}: {reading}")


def _marks(found: ServiceReport, now: float) -> list[Mark]:
    periods = [
        Mark("incident", f"Incident {one.id}", one.onset, one.end or now)
        for one in found.incidents[:_MAX_MARKS]
    ]
    moments = [
        Mark("change", f"{words(change.kind).capitalize()} {change.after}", change.at)
        for change in found.changes[-_MAX_MARKS:]
    ]
    return periods + moments


ROUTES = with_api("/service", service)
