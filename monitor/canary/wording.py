"""A comparison in words, the same in the terminal and on the page."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from math import ceil

from monitor.core.canary import MODEL, Arms, CanaryVerdict, Comparison, Finding
from monitor.core.format import NOTHING, length_of_time, quantity

COLUMNS = ("Measure", ">Old", ">New", ">Difference", ">Interval", ">Tolerance", ">Samples")
_MAX_NAMED = 3


def summary(
    arms: Arms,
    verdict: CanaryVerdict,
    findings: Sequence[Finding],
    more_calls: int | None,
    judged: Sequence[Finding],
    judge_trouble: str,
) -> str:
    own = [finding for finding in findings if finding.verdict == verdict]
    if verdict == "worse":
        harms = [f"{f.title.lower()} {harm(f, f.difference)}" for f in own]
        return f"{arms.new} is worse than {arms.old}: {_listed(harms, len(harms))}."
    if verdict == "safe":
        harms = [f"{f.title.lower()} over {harm(f, _ruled_out(f))}" for f in own]
        return f"{arms.new} is safe beside {arms.old}. Ruled out: {_listed(harms, len(harms))}."
    opening = f"It is too soon to tell {arms.new} from {arms.old}"
    opening += f", on {_listed([f.title.lower() for f in own], _MAX_NAMED)}." if own else "."
    waiting = [finding for finding in judged if finding.verdict == "unknown"]
    if waiting and judge_trouble:
        return f"{opening} It needs verdicts, and {judge_trouble}."
    if more_calls:
        return f"{opening} It needs about {more_calls:,} more calls of {arms.new}."
    if empty := [f.title.lower() for f in own if f.difference is None]:
        return f"{opening} One arm or both have no data yet on {_listed(empty, _MAX_NAMED)}."
    return f"{opening} There is no telling yet how many more calls it needs."


def nothing_to_compare(arms: Arms, has_old: bool, has_new: bool) -> str:
    if not has_new:
        return f"{arms.service} has had no calls with {arms.label} {arms.new} in the past week."
    if not has_old:
        return f"{arms.old} has had no calls in the hours that {arms.new} has."
    return f"{arms.old} and {arms.new} have not served the same kind of task at the same time."


def no_task_costs(arms: Arms, rise: float) -> str:
    return (
        f"a task's cost goes to its first chat, which does not have this {arms.label}; "
        f"the calls that do have it cost {rise:+z,.0%}"
    )


def looks_dearer(arms: Arms, rise: float) -> str:
    cure = "" if arms.label == MODEL else f"set {arms.label} on the whole task, or "
    return (
        f"{arms.new} may be dearer than {arms.old}, and more calls will not tell: "
        f"{no_task_costs(arms, rise)}. To get a verdict, {cure}raise the tolerance of cost."
    )


def absent(told: str, wanted: str, seen: set[str]) -> str:
    """With the nearest names that have had calls, so that a typo shows."""
    nearest = get_close_matches(wanted, seen - {""}, len(seen) + 1, cutoff=0)
    others = f" There are calls of {_listed(nearest, _MAX_NAMED)}." if nearest else ""
    return f"{told} in the past week.{others}"


def basis(found: Comparison) -> str:
    ago = length_of_time(found.as_of - (found.new_last_at or 0))
    where = f" in {found.environment}" * bool(found.environment)
    return (
        f"Compared {found.new_calls:,} calls of {found.new} with {found.old_calls:,} of "
        f"{found.old}{where}. The latest call of {found.new} was {ago} ago."
    )


def not_measured(found: Comparison) -> list[str]:
    by_reason = defaultdict[str, list[str]](list)
    for one in found.not_measured:
        by_reason[one.reason].append(one.title[0].lower() + one.title[1:])
    lines = (f"{_listed(titles, len(titles))}: {reason}." for reason, titles in by_reason.items())
    return [line[0].upper() + line[1:] for line in lines]


def harm(finding: Finding, size: float | None, with_unit: bool = True) -> str:
    if size is None:
        return NOTHING
    if finding.is_share:
        return f"{100 * size:+z.{1 if abs(size) >= 0.01 else 2}f}{' points' * with_unit}"
    return f"{size:+z,.0%}"


def cells(f: Finding) -> list[str]:
    """One for each of COLUMNS."""
    ends = f"{harm(f, f.lower, with_unit=False)} to {harm(f, f.upper, with_unit=False)}"
    return [
        f.title + " (proven at an earlier look)" * f.was_proven_earlier,
        quantity(f.old, f.unit),
        quantity(f.new, f.unit),
        harm(f, f.difference),
        NOTHING if f.lower is None or f.upper is None else ends,
        harm(f, f.tolerance),
        f"{f.old_samples:,} and {f.new_samples:,}",
    ]


def _ruled_out(finding: Finding) -> float:
    """Rounded up, so that it never claims more than was shown."""
    step = 0.001 if finding.is_share else 0.01
    return step * max(ceil((finding.upper or 0) / step), 1)


def _listed(items: Sequence[str], most: int) -> str:
    rest = [f"{len(items) - most} more"] * (len(items) > most)
    *first, last = [*items[:most], *rest]
    return f"{', '.join(first)} and {last}" if first else last
