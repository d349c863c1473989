"""Us or the provider? The same quantity is compared along each path that a call can take."""

from enum import StrEnum
from math import sqrt

from monitor.core.rollup import SERVICE_VERSION
from monitor.stats.attribution import ERROR_CLASS, Ranked, Shift

_Z = 2.5
# The least that counts as a shift: in points for a share, and as a logarithm for a level.
_MIN_SHARE, _MIN_LEVEL = 0.02, 0.1
_MIN_TO_BLAME = 5  # a healthy provider fails the odd probe, and misses the odd cache read
_OUR_VERSIONS = ("prompt_version", "index_version", SERVICE_VERSION)
_OUR_ERRORS = {"auth": "the key is rejected", "bad_request": "the requests are rejected as invalid"}


class Movement(StrEnum):
    WORSE = "worse"
    STEADY = "steady"
    UNKNOWN = "unknown"
    SILENT = "silent"  # it had calls before, and has had none since


class Side(StrEnum):
    US = "us"
    PROVIDER = "provider"
    CANNOT_TELL = "cannot tell"


def movement(shift: Shift, expected: float, is_share: bool) -> Movement:
    """`expected` is the signal's own change. Steady means that a change like it is ruled out."""
    if shift.before.count and not shift.after.count:
        return Movement.SILENT
    expected = max(expected, _MIN_SHARE if is_share else _MIN_LEVEL)
    if is_share and shift.after.count and not shift.before.count:
        # A share cannot have risen by more than it is.
        level, (seen, count) = min(expected, 0.5), (shift.after.mean, shift.after.count)
        is_low = expected - seen > max(_Z * sqrt(level * (1 - level) / count), expected / 2)
        return Movement.STEADY if is_low else Movement.UNKNOWN
    if shift.change > _Z * shift.error and shift.change >= expected / 3:
        is_thin = is_share and shift.after.count < _MIN_TO_BLAME
        return Movement.UNKNOWN if is_thin else Movement.WORSE
    variance = shift.variance
    if is_share:  # a few probes without a failure have no variance, and prove little
        level = min(shift.before.mean + expected, 0.5)
        variance = max(variance, level * (1 - level))
    is_ruled_out = expected - shift.change > _Z * shift.error_at(variance)
    return Movement.STEADY if is_ruled_out and shift.change < expected / 2 else Movement.UNKNOWN


def conclude(
    direct: Movement | None,
    ours: Movement,
    leading: Ranked | None,
    probed_models: set[str],
    config_changed: bool,
) -> tuple[Side, str]:
    """`direct` is of probes sent straight to the provider, and None if there are none.

    `ours` is the worst seen through the application, and `leading` the slice that stands out.
    """
    dimension, value = (leading.dimension, leading.value) if leading else ("", "")
    if dimension == ERROR_CLASS and value in _OUR_ERRORS:
        return Side.US, f"Us: {_OUR_ERRORS[value]}."
    if direct == Movement.WORSE:
        is_admitted = dimension == ERROR_CLASS and value == "overloaded"  # whatever was asked
        if config_changed and ours != Movement.WORSE and not is_admitted:
            return Side.CANNOT_TELL, (
                "Cannot tell: only the direct probes got worse, and evalmon's config changed at "
                "the same time, so they may no longer ask the same thing."
            )
        reach = {
            Movement.WORSE: " too, with the application out of the path",
            Movement.STEADY: ", though the application shows no sign of it",
        }
        quota = " The limit that they hit is this account's." * (value == "rate_limit")
        return (
            Side.PROVIDER,
            f"The provider: probes sent straight to it got worse{reach.get(ours, '')}.{quota}",
        )
    if ours != Movement.WORSE:
        return Side.CANNOT_TELL, "Cannot tell: no path is measurably worse than it was."
    is_unprobed = dimension == "model" and not any(m.startswith(value) for m in probed_models)
    if leading and is_unprobed and not leading.has_arrived:
        return Side.CANNOT_TELL, f"Cannot tell: it is confined to {value}, which no probe measures."
    if direct == Movement.STEADY:
        return Side.US, (
            "Us: calls through the application got worse, while probes sent straight to the "
            "provider did not."
        )
    if dimension in _OUR_VERSIONS:
        return Side.US, (
            f"Us, most likely: it follows our own {dimension.replace('_', ' ')} {value}. "
            "No direct probe has cleared the provider yet."
        )
    if direct is None:
        return Side.CANNOT_TELL, (
            "Cannot tell: nothing measures this directly at the provider. Give the application's "
            "target an `upstream` and a `service`, and run the same suite on both targets."
        )
    return Side.CANNOT_TELL, (
        "Cannot tell: too few probes have gone straight to the provider. Probe now to get more."
    )
