"""Users' regular expressions, run under a time limit.

The syntax is that of `re`, which cannot be interrupted. `regex` can, so it does the matching.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from time import monotonic, thread_time
from typing import TYPE_CHECKING

from monitor.core.clock import MINUTE

if TYPE_CHECKING:
    from regex import Match, Pattern

MAX_CHECK_S = 1.0  # for all the patterns that check one answer
MAX_SCAN_S = 1.0  # for one pattern over one text
MAX_SCAN_SHARE = 0.1  # of the time, for one pattern's slow scans
MAX_SCAN_BURST_S = 2.0
MAX_SIZE = 100_000  # `regex` writes out every counted repeat, with no time limit

# Nearly every scan ends within this. It keeps the GIL, which can take 5 ms to get back.
MIN_QUICK_S, MAX_QUICK_S = 0.001, 0.02
_QUICK_S_PER_CHAR = 2e-7
_FREE_S_PER_CHAR = 1e-6  # a scan that is only long, and not slow, costs no allowance
_TOKEN = re.compile(
    r"(?s)\\N\{[^}]*\}|\\.|\[\^?(?P<set>\]?(?:\\.|[^\]\\])*+)\]|\{(?=[\d,])(?P<min>\d*),?\d*\}|."
)
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)

# The gap of a text that one of the user's patterns could not finish, and what stands for the text.
SLOW_PATTERN = "slow_pattern"
WITHHELD = "[WITHHELD]"


class SlowPattern(Exception):
    def __init__(self, pattern: str) -> None:
        super().__init__(f"the pattern '{pattern}' did not finish in time")


def checked(pattern: str) -> str:
    """The pattern itself, or a ValueError that says what is wrong with it."""
    _compiled(pattern)
    return pattern


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> "Pattern[str]":
    import regex

    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            re.compile(pattern)
        return regex.compile(_translated(pattern), regex.VERSION0)
    except (re.error, regex.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None


def _translated(pattern: str) -> str:
    """Escapes what is plain text to `re` and syntax to `regex`, such as `{e}` and `[[:alpha:]]`."""
    pieces, groups, last = [], [0], 0
    for token in _TOKEN.finditer(pattern):
        piece = token[0]
        if piece == "(":
            groups.append(0)
        elif piece == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif piece == "+" or token["min"] is not None:
            groups[-1] += last * int(token["min"] or piece == "+")
        else:
            last = 1
            groups[-1] += 1
        if groups[-1] > MAX_SIZE:
            raise ValueError(f"its repeats come to more than {MAX_SIZE:,} characters")
        if token["set"]:
            piece = piece[0] + re.sub(r"(?s)(\\.)|\[", lambda m: m[1] or r"\[", piece[1:])
        pieces.append(r"\{" if piece == "{" else piece)
    return "".join(pieces)


@contextmanager
def one_check() -> Iterator[None]:
    """The patterns that run inside share one time limit."""
    token = _deadline.set(_deadline.get() or thread_time() + MAX_CHECK_S)
    try:
        yield
    finally:
        _deadline.reset(token)


def time_left(pattern: str) -> float:
    deadline = _deadline.get()
    left = MAX_CHECK_S if deadline is None else deadline - thread_time()
    if left <= 0:
        raise SlowPattern(pattern)
    return left


def search(pattern: str, text: str) -> bool:
    try:
        return _compiled(pattern).search(text, timeout=time_left(pattern)) is not None
    except (TimeoutError, MemoryError):
        raise SlowPattern(pattern) from None


def fullmatch(pattern: str, text: str) -> bool:
    try:
        return _compiled(pattern).fullmatch(text, timeout=time_left(pattern)) is not None
    except (TimeoutError, MemoryError):
        raise SlowPattern(pattern) from None


class Scanner:
    """A pattern that runs over a stream of texts. Its slow scans draw on a token bucket."""

    def __init__(self, pattern: str) -> None:
        self._source, self._pattern = pattern, _compiled(pattern)
        self._allowance_s, self._filled_at = MAX_SCAN_BURST_S, monotonic()
        self._quiet_until = self._filled_at

    def matches(self, text: str) -> "list[Match[str]]":
        try:
            quick_s = min(MAX_QUICK_S, MIN_QUICK_S + _QUICK_S_PER_CHAR * len(text))
            return list(self._pattern.finditer(text, concurrent=False, timeout=quick_s))
        except (TimeoutError, MemoryError):
            matches = self._slowly(text)
        if matches is None:
            self._warn()
            raise SlowPattern(self._source)
        return matches

    def _warn(self) -> None:
        import structlog

        if monotonic() >= self._quiet_until:
            self._quiet_until = monotonic() + MINUTE
            log = structlog.get_logger()
            log.warning("text is withheld, since a pattern is too slow", pattern=self._source)

    def _slowly(self, text: str) -> "list[Match[str]] | None":
        now, started = monotonic(), thread_time()
        earned_s, self._filled_at = (now - self._filled_at) * MAX_SCAN_SHARE, now
        self._allowance_s = min(MAX_SCAN_BURST_S, self._allowance_s + earned_s)
        if (limit_s := min(MAX_SCAN_S, self._allowance_s)) <= MIN_QUICK_S:
            return None
        try:
            matches = list(self._pattern.finditer(text, concurrent=True, timeout=limit_s))
        except (TimeoutError, MemoryError):
            self._allowance_s -= limit_s
            return None
        self._allowance_s -= max(0, thread_time() - started - _FREE_S_PER_CHAR * len(text))
        return matches
