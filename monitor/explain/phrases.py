"""A signal in words."""

from monitor.core.clock import HOUR, MINUTE
from monitor.core.format import length_of_time, quantity
from monitor.core.signal import Signal, State
from monitor.detection.specs import spec_of
from monitor.explain.explanation import Explanation, PathReport, SliceReport
from monitor.explain.origin import Movement
from monitor.reports.calls import CallReport
from monitor.reports.incidents import IncidentReport, SignalAlert
from monitor.reports.reviews import JudgeHealth
from monitor.signals import catalogue
from monitor.stats.attribution import ERROR_CLASS

ROLES = {
    "live": "Live traffic",
    "application": "Probes through the application",
    "provider": "Probes straight to the provider",
}

_MAX_NAMED = 3
_HAVE_BUDGETS = {
    spec.name
    for spec in (catalogue.AVAILABILITY, catalogue.LATENCY_BUDGET, catalogue.GROUNDING_SLO)
}


def words(name: str) -> str:
    return name.replace("_", " ")


def subject(signal: Signal | SignalAlert) -> str:
    about = signal.about
    where = " on ".join(filter(None, [about.suite, about.source, about.kind]))
    where += f" in {about.environment}" if about.environment else ""
    return f"{where} ({narrowed})" if (narrowed := part(signal)) else where


def part(signal: Signal | SignalAlert) -> str:
    about = signal.about
    return ", ".join(filter(None, [about.task_class, about.model, about.tool, about.feedback]))


def sentence(note: str) -> str:
    """A name at its start, such as a model's, keeps its case."""
    is_word = note.partition(" ")[0].isalpha()
    return f"{note[0].upper() if is_word else note[0]}{note[1:]}." if note else ""


def symptoms(incident: IncidentReport) -> str:
    titles = (
        f"{spec_of(alert.name).title}{' (no data)' * alert.blind}" for alert in incident.signals
    )
    return _first_few(list(dict.fromkeys(titles)), " · ")


def places(incident: IncidentReport) -> str:
    where = _first_few([name or "the judge" for name in incident.services], ", ")
    return f"{where} in {incident.environment}" if incident.environment else where


def _first_few(names: list[str], between: str) -> str:
    more = len(names) - _MAX_NAMED
    return between.join(names[:_MAX_NAMED]) + f" and {more:,} more" * (more > 0)


def standing(signal: Signal, now: float) -> str:
    """Whether it is real, in a sentence or two."""

    def shown(value: float | None) -> str:
        return quantity(value, signal.unit)

    since = f" for {length_of_time(now - signal.onset)}" if signal.onset else ""
    if signal.state == State.NO_DATA:
        opening = f"Not measured{since}" if signal.blind else "No data yet"
        return f"{opening}: {signal.note}." if signal.note else f"{opening}."
    opening = f"Breached{since}" if signal.state == State.BREACHED else "Not breached"
    marks = {"baseline": signal.baseline, "threshold": signal.threshold}
    against = " and ".join(f"a {n} of {shown(v)}" for n, v in marks.items() if v is not None)
    figure = "" if signal.value is None else f": {shown(signal.value)}"
    figure += f", against {against}" if figure and against else ""
    sentences = f"{opening}{figure}.", why_no_alert(signal), sentence(signal.note)
    return " ".join(filter(None, sentences))


def why_no_alert(signal: Signal) -> str:
    """For a value that is past its threshold, and is no breach."""
    if signal.state != State.OK or not signal.is_past_threshold:
        return ""
    if signal.could_be_at_threshold:
        ends = f"{quantity(signal.lower, signal.unit)} to {quantity(signal.upper, signal.unit)}"
        return f"It has not alerted because this could be chance: its 95% interval is {ends}."
    if signal.baseline is not None or signal.is_suspected:
        return "It has not alerted yet, because it has not lasted long enough to rule out a blip."
    burn = " A burn alert follows if it stays here." * (signal.name in _HAVE_BUDGETS)
    return f"It has not alerted because it is only a little past, or was so only briefly.{burn}"


def urgency(signal: Signal) -> str:
    if not signal.is_troubled:
        return "no alert"
    return "urgent" if signal.urgent else "ticket"


def figure_of(signal: Signal, now: float) -> str:
    """Such as "median, past 2 h"."""
    return ", ".join(filter(None, [_statistic(signal), _period(signal, now)]))


def _period(signal: Signal, now: float) -> str:
    """What its value is of."""
    if signal.measured_from is None:
        return "latest round" if signal.about.suite and signal.value is not None else ""
    if now - (end := signal.as_of or now) <= HOUR:
        return f"past {length_of_time(max(now - signal.measured_from, 2 * MINUTE))}"
    ago, length_s = f"{length_of_time(now - end)} ago", end - signal.measured_from
    return ago if length_s <= HOUR else f"{length_of_time(length_s)}, ending {ago}"


def _statistic(signal: Signal) -> str:
    """Which kind of figure its value is."""
    spec = spec_of(signal.name)
    if spec.measurements and spec.measurement.sketch and signal.unit != "ratio":
        return "median" if spec.quantile == 0.5 else f"p{100 * spec.quantile:.0f}"
    return ""


def counted(signal: Signal) -> str:
    """Its count, with what was counted."""
    if signal.about.target:
        things = "probes"
    elif signal.about.kind:
        things = "reviews"
    elif signal.corrected is not None:
        things = "verdicts"
    else:
        things = spec_of(signal.name).counts
    return f"{signal.samples:,} {things[: -1 if signal.samples == 1 else None]}"


def judge_health(health: JudgeHealth, signal: Signal) -> str:
    state = f"cannot be used: {health.trouble}" if health.trouble else "is usable"
    sentences = [f"{health.judge} {state}."]
    if health.sensitivity and health.specificity:
        sentences.append(
            f"In {health.reviews:,} reviews it caught {health.sensitivity.value:.0%} of failures "
            f"and cleared {health.specificity.value:.0%} of good answers."
        )
    else:
        sentences.append("People have reviewed too few of its verdicts to know its error.")
    if signal.corrected is not None:
        sentences.append(f"This rate is {'' if signal.corrected else 'not '}corrected for that.")
    return " ".join(sentences)


def slice_groups(found: Explanation) -> list[tuple[str, list[SliceReport]]]:
    """With their titles. An error's figure is the share that fails, whatever the signal's is."""
    errors = [one for one in found.slices if one.dimension == ERROR_CLASS]
    others = [one for one in found.slices if one.dimension != ERROR_CLASS]
    groups = [("Calls that fail, by error", errors), (f"{found.compared}, by slice", others)]
    return [group for group in groups if group[1]]


def slice_note(one: SliceReport) -> str:
    if not one.stands_out:
        return ""
    return "new, stands out" if one.has_arrived else "stands out"


def _cost(call: CallReport) -> str:
    if call.cost_usd is not None:
        return quantity(call.cost_usd, "usd")
    return "" if call.error and not call.usage else "unpriced"


def movement(path: PathReport) -> str:
    if path.movement == Movement.WORSE and not path.before.count:
        return "bad from the start"
    worded = {Movement.UNKNOWN: "too few to tell", Movement.SILENT: "no calls since"}
    return worded.get(path.movement, path.movement.value)


def facts(call: CallReport) -> dict[str, str]:
    """Those that are known."""
    timing, usage = call.timing, call.usage
    known = {
        "model": call.model,
        "case": call.case,
        **{words(name): value for name, value in call.labels.items()},
        "first token": timing.ttft_s is not None and quantity(timing.ttft_s, "seconds"),
        "duration": timing.total_s is not None and quantity(timing.total_s, "seconds"),
        "tokens": usage
        and f"{usage.input:,} in ({usage.cache_read:,} cached), {usage.output:,} out",
        "reasoning tokens": usage and usage.reasoning and f"{usage.reasoning:,} of the output",
        "cost": _cost(call),
        "stop reason": call.stop_reason,
        "request id": call.request_id,
        "response id": call.response_id,
    }
    return {name: value for name, value in known.items() if value}
