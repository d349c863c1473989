"""An hour of one series of live traffic, added up."""

import re
from collections import Counter
from collections.abc import Mapping
from operator import add
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import astuple

from monitor.core.call import Usage
from monitor.core.metrics import Labels
from monitor.core.sketch import Sketch, merge_into
from monitor.core.work import TimesBySize, merge_times

# Labels that evalmon reads by itself. Each is left out where it has no value.
ENVIRONMENT = "environment"
OPERATION = "operation"  # of a call that is not a chat, such as "embeddings"
AGENT = "agent"
SERVICE_VERSION = "service_version"

FIVE_MINUTES_S = 300

_SNAPSHOT = re.compile(r"[-@](\d{8}|\d{4}-\d\d-\d\d|latest)$")


def class_of(labels: Mapping[str, str]) -> str:
    """Embeddings are a class of their own, so that they are never pooled with chat."""
    return labels.get(OPERATION) or labels.get("task_class", "")


def without_snapshot(model: str) -> str:
    """A failed call names the alias that was asked for, and an answered one its dated snapshot."""
    return _SNAPSHOT.sub("", model)


class SeriesKey(NamedTuple):
    service: str
    model: str  # empty for what belongs to no one model: tasks, tools, retrievals and feedback
    labels: Labels = ()  # those above, and the user's allow-listed attributes

    def label(self, name: str) -> str:
        return dict(self.labels).get(name, "")

    def service_labels(self) -> dict[str, str]:
        return {"service": self.service, ENVIRONMENT: self.label(ENVIRONMENT)}

    def as_labels(self) -> dict[str, str]:
        return {"service": self.service, "model": self.model, **dict(self.labels)}


class Outcomes(Struct, frozen=True, array_like=True, gc=False):
    """Of one tool's calls, or of one name of feedback."""

    count: int = 0
    bad: int = 0
    total: float = 0.0  # a tool's seconds, or the feedback's scores

    def __add__(self, other: "Outcomes") -> "Outcomes":
        return Outcomes(self.count + other.count, self.bad + other.bad, self.total + other.total)


class FiveMinutes(Struct, frozen=True, array_like=True, gc=False):
    """What a chart of the past hour needs. Whole numbers add up the same in any order."""

    calls: int = 0
    errors: int = 0
    timed: int = 0  # answered calls that have a duration
    duration_ms: int = 0
    cost_nano_usd: int = 0

    def __add__(self, other: "FiveMinutes") -> "FiveMinutes":
        return FiveMinutes(*map(add, astuple(self), astuple(other)))


class Rollup(Struct, omit_defaults=True):
    """The names in `counts` and `sketches` are part of the stored format.

    Counts of calls: calls, ok, refused, error, error:<class>, truncated, empty, unexpected_script,
    unpriced, slow; and of those from a backlog, late, late:error, late:bad_request and late:slow.
    For `status`: text:<gap or whole>:<dialect>, usage:<missing, partial or inconsistent>:<dialect>,
    and unknown:<dialect> for spans that look like calls and could not be read.

    Counts of tasks: tasks, tasks:<ending> for those that failed, and late:tasks and
    late:tasks:<ending> likewise. The ending is `call` if the last model call failed, `bad_request`
    if that was the client's fault, and `step` if the root, agent or workflow span failed by itself.
    Also retrievals and empty_retrievals.

    Sketches: ttft_s, total_s, input_tokens, output_tokens; task_cost_usd, task_s, task_steps.
    """

    counts: dict[str, int] = {}
    usage: Usage = Usage()
    cost_usd: float = 0.0
    sketches: dict[str, Sketch] = {}
    last_at: float = 0.0  # of its latest call or task
    tools: dict[str, Outcomes] = {}
    feedback: dict[str, Outcomes] = {}
    work: dict[str, TimesBySize] = {}  # by kind of time
    five_minutes: dict[int, FiveMinutes] = {}  # numbered from 0 to 11

    @property
    def answered(self) -> int:
        return self.counts.get("calls", 0) - self.counts.get("error", 0)

    def errors(self) -> tuple[int, int]:
        """Failed calls and all calls, without the client's own mistakes or a replayed backlog."""
        count = Counter(self.counts)
        invalid = count["error:bad_request"] - count["late:bad_request"]
        return count["error"] - count["late:error"] - invalid, count["calls"] - count[
            "late"
        ] - invalid

    def failed_tasks(self, *endings: str) -> tuple[int, int]:
        """Likewise, of tasks."""

        def fresh(name: str) -> int:
            return self.counts.get(name, 0) - self.counts.get(f"late:{name}", 0)

        failed = sum(fresh(f"tasks:{ending}") for ending in endings or ("call", "step"))
        return failed, fresh("tasks") - fresh("tasks:bad_request")

    def absorb(self, other: "Rollup") -> None:
        for name, count in other.counts.items():
            self.counts[name] = self.counts.get(name, 0) + count
        self.usage += other.usage
        self.cost_usd += other.cost_usd
        self.last_at = max(self.last_at, other.last_at)
        for name, sketch in other.sketches.items():
            merge_into(self.sketches.setdefault(name, {}), sketch)
        for name, times in other.work.items():
            merge_times(self.work.setdefault(name, {}), times)
        for number, part in other.five_minutes.items():
            known = self.five_minutes.get(number)
            self.five_minutes[number] = known + part if known else part
        for own, more in ((self.tools, other.tools), (self.feedback, other.feedback)):
            for name, outcomes in more.items():
                own[name] = own.get(name, Outcomes()) + outcomes
