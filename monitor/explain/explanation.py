"""All that is known about one signal. The page, the API and `evalmon explain` present this."""

from msgspec import Struct

from monitor.core.signal import Signal
from monitor.explain.origin import Movement, Side
from monitor.reports.calls import CallReport
from monitor.reports.incidents import IncidentReport
from monitor.reports.reviews import JudgeHealth
from monitor.stats.fingerprint import Move
from monitor.store.events import Event
from monitor.store.signals import Point


class Figure(Struct, frozen=True):
    value: float | None
    count: int  # of the calls compared


class PathReport(Struct, frozen=True):
    role: str  # live, application or provider
    source: str
    suites: tuple[str, ...]
    before: Figure
    after: Figure
    movement: Movement
    since: float  # when `after` begins


class Origin(Struct, frozen=True):
    side: Side
    sentence: str
    paths: list[PathReport] = []


class SliceReport(Struct, frozen=True):
    dimension: str
    value: str
    source: str  # the service or target whose calls these are
    before: Figure
    after: Figure
    share: float  # of the shift
    has_arrived: bool
    stands_out: bool


class Cause(Struct, frozen=True):
    kind: str  # a slice's dimension, a change's kind, or "provider"
    value: str
    sentence: str


class Explanation(Struct, frozen=True, kw_only=True):
    at: float
    signal: Signal
    standing: str
    history: list[Point]
    judge: JudgeHealth | None
    causes: list[Cause]  # the likeliest first
    compared: str  # what the paths' and slices' figures are of
    unit: str
    split: float  # what divides before from after
    origin: Origin
    changes: list[Event]
    slices: list[SliceReport]
    calls: list[CallReport]
    related: list[Signal]  # others on the same paths whose trouble began with this one's
    probes: list[tuple[str, str]]  # the suites and targets that "Probe now" runs
    can_accept: bool
    incident: IncidentReport | None = None
    spend: str = ""  # the mean and the total, beside a signal's median
    cost_split: dict[str, float] = {}  # price, model, cache and tokens, each as a multiple
    alert: str
    url: str
    runbook_url: str
    moves: list[Move] = []  # of a breached fingerprint's answers
