"""Puts slices, changes and the provider into one order of suspicion."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.format import length_of_time
from monitor.core.signal import Signal
from monitor.explain.explanation import Cause, Origin, SliceReport
from monitor.explain.origin import Side
from monitor.explain.phrases import words
from monitor.reports.reviews import JudgeHealth
from monitor.signals.catalogue import MODEL_ERRORS, TOOL_ERRORS
from monitor.stats.attribution import ERROR_CLASS
from monitor.store import events
from monitor.store.events import Event

_MAX_CHANGES, _MAX_CAUSES = 12, 4
# An onset is an estimate, and often only to the hour, so its cause can seem to follow it.
_CAUSE_BEFORE_S, _CAUSE_AFTER_S = 3 * HOUR, 2 * HOUR


def changes_near(
    connection: Connection,
    signal: Signal,
    sources: Collection[str],
    judge: JudgeHealth | None,
    split: float,
    now: float,
) -> list[Event]:
    """Those that could bear on the signal, oldest first."""

    def bears(event: Event) -> bool:
        if event.kind == "judge":
            return judge is not None and event.source == judge.kind
        return event.source in ("", signal.key) or event.source in sources

    near = filter(bears, events.between(connection, split - DAY, min(split + DAY, now)))
    nearest = sorted(near, key=lambda event: abs(event.at - split))[:_MAX_CHANGES]
    return sorted(nearest, key=lambda event: event.at)


def config_changed(changes: Sequence[Event], split: float) -> bool:
    return any(event.kind == "config" and _coincides(event, split) for event in changes)


def likeliest(
    slices: Sequence[SliceReport],
    changes: Sequence[Event],
    origin: Origin,
    split: float,
    breached_at: float,
) -> list[Cause]:
    """Evidence from the calls comes before a coincidence in time.

    On thin evidence an onset is placed hours early, so any change up to the breach is suspect.
    """
    leading = [one for one in slices if one.stands_out]
    coinciding = sorted(
        (
            event
            for event in changes
            if event.kind != "baseline"
            and (_coincides(event, split) or split < event.at <= breached_at)
        ),
        key=lambda event: abs(event.at - split),
    )
    # Several edits of evalmon's own config read alike, so the nearest speaks for them all.
    further_edits = [event for event in coinciding if event.kind == "config"][1:]
    coinciding = [event for event in coinciding if event not in further_edits]
    provider = [
        Cause("provider", path.source, f"The provider behind {path.source} got worse.")
        for path in origin.paths
        if path.role == "provider" and origin.side == Side.PROVIDER
    ]
    found = [
        *(_of_slice(one, changes, split) for one in leading if _names_a_cause(one)),
        *provider,
        *(_of_change(event, split) for event in coinciding),
        *(_of_slice(one, changes, split) for one in leading),
    ]
    first: dict[tuple[str, str], Cause] = {}
    for cause in found:
        first.setdefault((cause.kind, cause.value), cause)
    return list(first.values())[:_MAX_CAUSES]


def _names_a_cause(one: SliceReport) -> bool:
    """A probe's case only says where it shows."""
    return one.dimension != "case"


def _coincides(event: Event, split: float) -> bool:
    return -_CAUSE_BEFORE_S <= event.at - split <= _CAUSE_AFTER_S


def _of_slice(one: SliceReport, changes: Sequence[Event], split: float) -> Cause:
    name = f"{words(one.dimension).capitalize()} {one.value}"
    if one.dimension == ERROR_CLASS:
        return Cause(
            one.dimension,
            one.value,
            f"{one.share:.0%} of the new errors are {words(one.value)} errors.",
        )
    sentence = f"{name} accounts for {one.share:.0%} of the shift."
    for event in changes:
        if (event.kind, event.after, event.source) == (one.dimension, one.value, one.source):
            # The calls date it better than the test's estimate of the onset does.
            is_start = one.has_arrived and event.at >= split
            arrival = (
                f" The shift began when it first served in place of {event.before}."
                if is_start
                else f" It followed {event.before}, {_when(event, split)}."
            )
            return Cause(one.dimension, one.value, sentence + arrival)
    how = "It is new, or much more common." if one.has_arrived else "The rest moved far less."
    return Cause(one.dimension, one.value, f"{sentence} {how}")


def _of_change(event: Event, split: float) -> Cause:
    what = f"The {words(event.kind)} of {event.source} changed from {event.before} to {event.after}"
    what = what if event.source else "evalmon's config changed"
    sentence = f"{what}, {_when(event, split)}. Only the timing points to it."
    return Cause(event.kind, event.after, sentence)


def _when(event: Event, split: float) -> str:
    if abs(event.at - split) < MINUTE:
        return "at the onset"
    if 0 <= event.at - split <= HOUR:
        return "in the hour of the onset"
    side = "before" if event.at < split else "after"
    return f"{length_of_time(abs(event.at - split))} {side} the onset"


def named_by(signal: Signal) -> list[Cause]:
    """A tool's or a model's error rate says where the fault is, and so does one slow model."""
    if signal.model and signal.value and signal.baseline:
        times = (
            f"{signal.value / signal.baseline:.1f} times its usual time for calls of the same size"
        )
        return [Cause("model", signal.model, f"The model {signal.model} takes {times}.")]
    about, is_errors = signal.about, signal.name in (TOOL_ERRORS.name, MODEL_ERRORS.name)
    if not is_errors or signal.value is None:
        return []
    kind, name = ("tool", about.tool) if about.tool else ("model", about.model)
    return [Cause(kind, name, f"The {kind} {name} fails {signal.value:.0%} of its calls.")]
