"""Whether a daily cap has room for a call, when a request does not always show what it will cost.

A call's estimate is entered before it is sent, and corrected afterwards. An application, a gateway
or a web search can cost more than any estimate, so such a call also holds a margin while it is in
flight. Only one call at a time may go without its margin: the first of its kind, or the last that
fits. So a cap is passed by at most one call. What that call overshoots is not taken from the share
that is kept for heartbeats.
"""

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from monitor.core.call import Call, ErrorClass
from monitor.core.clock import day_of

# The margin is this many times the dearest such call so far; and where requests say nothing of
# their cost, at least the cap divided by this.
MARGIN = 10
# A heartbeat does not wait longer for a call in flight: that may be the outage it is there to find.
HEARTBEAT_PATIENCE_S = 10.0
# A heartbeat of unknown cost goes past another such call only if this share of the cap is free.
_SHARE_FOR_A_SLOW_CALL = 0.5
# A call that is not reconciled this long after its own timeout was lost in a crash.
_LOST_AFTER_S = 30.0
# An application answers with these after it has called its model, which billed it.
_STATUSES_AFTER_WORK = (500, 504)


class Spend(NamedTuple):
    usd: float = 0.0
    calls: float = 0

    def has_room(self, usd: float, cap: "Spend") -> bool:
        """For one more call of this cost."""
        return self.calls + 1 <= cap.calls and not (usd and self.usd + usd > cap.usd)


class Bound(Enum):
    """How far a request's worst case can be trusted."""

    CERTAIN = auto()  # the vendor's own API
    LIKELY = auto()  # any other address, which may serve a dearer model
    NONE = auto()  # an application, or a request that makes the provider fetch more input


class Quote(NamedTuple):
    """What is known of a call before it is sent."""

    usd: float
    bound: Bound = Bound.CERTAIN
    key: str = ""  # calls with the same key cost about the same
    timeout_s: float = 0.0
    is_heartbeat: bool = False


class Reservation(NamedTuple):
    day: int
    account: str
    usd: float
    number: int = 0  # of its margin, if it holds one


class Denial(Enum):
    SPENT = auto()
    BUSY = auto()  # ask again once a call in flight has ended


class _Costs(Struct, omit_defaults=True):
    """What the calls of one key have cost."""

    day: int
    dearest: float | None = None
    latest: float = 0.0
    usual: float = 0.0  # the lesser of the last two, since a cold cache makes one call dear
    has_overrun: bool = False
    unknown: int = 0  # calls that may have been billed before any cost was known


class _InFlight(Struct):
    since: float
    lost_at: float
    margin: float
    exclusive_s: float  # how long it keeps other calls without a margin waiting
    cap_usd: float | None = None  # the cap less the heartbeats' share; None for a heartbeat


class Account(Struct):
    """One cap's books for one day."""

    name: str
    day: int
    spent: Spend = Spend()
    costs: dict[str, _Costs] = {}
    in_flight: dict[int, _InFlight] = {}
    last_number: int = 0
    overshoot: tuple[int, float] = (0, 0.0)  # a day, and how far one call went into that share

    def usual_usd(self, key: str) -> float:
        return self.costs[key].usual if key in self.costs else 0.0

    def reserve(self, quote: Quote, cap: Spend, now: float) -> Reservation | Denial:
        self._catch_up(cap, now)
        costs = self.costs.get(quote.key) or _Costs(self.day)
        is_first = costs.dearest is None and quote.bound != Bound.CERTAIN
        dearest = costs.dearest or 0.0
        usd = max(quote.usd, dearest) if costs.has_overrun else quote.usd
        margin = max(_max_usd(quote, costs, cap) - usd, 0.0)
        if quote.is_heartbeat and not is_first and self.overshoot[0] == self.day:
            cap = cap._replace(usd=cap.usd + max(self.overshoot[1] - margin, 0.0))
        if not self.spent.has_room(usd, cap) or (is_first and self.spent.usd > cap.usd):
            return Denial.SPENT

        others = [
            other
            for other in self.in_flight.values()
            if not quote.is_heartbeat or now - other.since < HEARTBEAT_PATIENCE_S
        ]
        room = cap.usd - self.spent.usd - usd - sum(other.margin for other in others)
        if room < 0 and (usd or is_first) and others:
            return Denial.BUSY
        is_alone = is_first or margin > max(room, 0)
        if is_alone and any(now - other.since < other.exclusive_s for other in others):
            return Denial.BUSY
        passed = sum(now - other.since < other.exclusive_s for other in self.in_flight.values())
        if is_first and passed * _SHARE_FOR_A_SLOW_CALL * cap.usd > max(room, 0):
            return Denial.BUSY

        self.enter(usd, 1)
        if not (margin or is_alone):
            return Reservation(self.day, self.name, usd)
        lasts_s = quote.timeout_s + _LOST_AFTER_S
        # A target that hangs from its first call on must not keep every other one waiting.
        exclusive_s = HEARTBEAT_PATIENCE_S if is_first and costs.unknown else lasts_s
        self.last_number += 1
        self.in_flight[self.last_number] = _InFlight(
            now,
            now + lasts_s,
            margin,
            exclusive_s * is_alone,
            None if quote.is_heartbeat else cap.usd,
        )
        return Reservation(self.day, self.name, usd, self.last_number)

    def reconcile(self, quote: Quote, reservation: Reservation, call: Call) -> float:
        """Returns the charge, which the caller enters for the reservation's own day."""
        charge = charge_for(call, reservation.usd, quote.bound)
        if ended := self.in_flight.pop(reservation.number, None):
            self._note_overshoot(ended, charge - reservation.usd)
        if not quote.key:
            return charge
        costs = self.costs.setdefault(quote.key, _Costs(self.day))
        costs.day = self.day
        if call.cost_usd is None and call.error:
            costs.unknown += costs.dearest is None and _may_be_billed(call, quote.bound)
            return charge
        owed = costs.unknown * max(charge - quote.usd, 0)
        costs.dearest, costs.unknown = max(costs.dearest or 0.0, charge), 0
        costs.latest, costs.usual = charge, min(charge, costs.latest)
        costs.has_overrun |= charge > quote.usd
        return charge + owed

    def enter(self, usd: float, calls: int = 0) -> None:
        self.spent = Spend(self.spent.usd + usd, self.spent.calls + calls)

    def _note_overshoot(self, call: _InFlight, extra_usd: float) -> None:
        """Before what a call cost beyond its estimate is entered."""
        if call.cap_usd is not None:
            beyond_usd = min(extra_usd, self.spent.usd + extra_usd - call.cap_usd)
            self.overshoot = max(self.overshoot, (self.day, max(beyond_usd, 0.0)))

    def _catch_up(self, cap: Spend, now: float) -> None:
        for number, call in list(self.in_flight.items()):
            if not call.since - _LOST_AFTER_S <= now <= call.lost_at:
                self._note_overshoot(call, call.margin)
                self.enter(self.in_flight.pop(number).margin)
        for key, costs in list(self.costs.items()):
            # Or one call that was dearer than the cap would be the last of its kind.
            is_dear = (costs.dearest or 0) * MARGIN > cap.usd
            if abs(self.day - costs.day) > (0 if is_dear or costs.dearest is None else 1):
                del self.costs[key]


class DailyAccounts:
    """One cap's books, day after day, for a replay that has no store."""

    def __init__(self, name: str) -> None:
        self.name, self.days = name, dict[int, Account]()
        self._exhausted_on = 0

    def on(self, now: float) -> Account:
        if (day := day_of(now)) not in self.days:
            self.days[day] = Account(self.name, day)
        return self.days[day]

    def reserve(self, quote: Quote, cap: Spend, now: float) -> Reservation | Denial:
        if (answer := self.on(now).reserve(quote, cap, now)) is Denial.SPENT:
            self.note_exhausted(now)
        return answer

    def reconcile(self, quote: Quote, reservation: Reservation, call: Call) -> None:
        account = self.days[reservation.day]
        account.enter(account.reconcile(quote, reservation, call) - reservation.usd)

    def note_exhausted(self, now: float) -> None:
        self._exhausted_on = day_of(now)

    def is_exhausted(self, now: float) -> bool:
        return self._exhausted_on == day_of(now)


def _max_usd(quote: Quote, costs: _Costs, cap: Spend) -> float:
    is_open_ended = quote.bound == Bound.NONE or costs.has_overrun
    if costs.dearest == 0 or (quote.bound == Bound.CERTAIN and not is_open_ended):
        return 0.0
    # A heartbeat asks the same thing every time, and a suite's next case may not.
    share = cap.usd / MARGIN if is_open_ended and not quote.is_heartbeat else 0.0
    return max(MARGIN * (costs.dearest or 0), share)


def charge_for(call: Call, reserved: float, bound: Bound = Bound.CERTAIN) -> float:
    if call.error is None:
        return reserved if call.cost_usd is None else call.cost_usd
    if call.error.status and call.cost_usd is not None:
        return call.cost_usd
    # If it was cut short, the provider may have gone on generating and billing.
    return max(reserved * _may_be_billed(call, bound), call.cost_usd or 0.0)


def calls_given_back(call: Call) -> int:
    """A call is counted when it is reserved, before anyone knows that it cannot be sent."""
    return int(call.error is not None and call.error.is_unsent)


def _may_be_billed(call: Call, bound: Bound) -> bool:
    assert call.error
    if call.error.is_unsent:
        return False
    if call.error.status:
        return bound == Bound.NONE and call.error.status in _STATUSES_AFTER_WORK
    return call.timing.total_s is not None or call.error.kind == ErrorClass.MONITOR
