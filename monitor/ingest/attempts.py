"""A router's attempts at one request are one task, even where each is a trace of its own.

Nothing but the prompt and the clock connects them: an attempt follows the one that had just failed.
"""

from collections.abc import Iterable

from msgspec import Struct

from monitor.ingest.tasks import Task

_MAX_BACKOFF_S = 10  # LiteLLM waits up to 8 s before a retry, and adds jitter
_MAX_ATTEMPTS = 20  # so that an outage cannot hide in one task, if every prompt is the same


class Attempt(Struct, array_like=True, gc=False):
    prompt_key: int
    start: float
    end: float
    failed: bool
    was_followed: bool = False  # the task is now the next attempt's


def join(attempts: Iterable[tuple[Attempt, Task]]) -> None:
    """Each task takes over the earlier attempts' steps. It may be called again as more arrive."""
    waiting: dict[int, list[tuple[Attempt, Task]]] = {}
    for attempt, task in sorted(attempts, key=lambda pair: (pair[0].start, pair[0].end)):
        failures = waiting.setdefault(attempt.prompt_key, [])
        while failures and attempt.start - failures[0][0].end > _MAX_BACKOFF_S:
            del failures[0]
        if place := next((n for n, (f, _) in enumerate(failures, 1) if f.end <= attempt.start), 0):
            before, earlier = failures.pop(place - 1)
            before.was_followed = True
            if earlier.start < task.start or earlier.steps >= task.steps:
                task.start, task.steps = earlier.start, earlier.steps + 1
                task.outline = [*earlier.outline, *task.outline[-1:]]
        if attempt.failed and not task.counted and task.steps < _MAX_ATTEMPTS:
            failures.append((attempt, task))
