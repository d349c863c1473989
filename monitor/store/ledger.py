"""Spend by UTC day beside the caps, where every replica and every restart sees it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select

from monitor.config.settings import Settings
from monitor.core.budget import Account, Denial, Quote, Reservation, Spend, calls_given_back
from monitor.core.call import Call
from monitor.core.clock import DAY, Clock, day_of
from monitor.store import kv
from monitor.store.database import Store
from monitor.store.schema import spend
from monitor.store.sql import upsert

T = TypeVar("T")

_MIN_WAIT_S, _MAX_WAIT_S = 0.01, 0.5

_SPENT = select(spend.c.usd, spend.c.calls).where(
    spend.c.day == bindparam("day"), spend.c.account == bindparam("account")
)


def spent(connection: Connection, account: str, now: float) -> Spend:
    return Spend(
        *connection.execute(_SPENT, {"day": day_of(now), "account": account}).first() or ()
    )


def reserve(
    connection: Connection,
    name: str,
    quote: Quote,
    cap: Spend | Callable[[Account], Spend],
    now: float,
) -> Reservation | Denial:
    account = _load(connection, name, day_of(now))
    before = account.spent
    answer = account.reserve(quote, cap if isinstance(cap, Spend) else cap(account), now)
    if (after := account.spent) != before:
        _enter(connection, account.day, name, after.usd - before.usd, after.calls - before.calls)
        _save(connection, account)
    return answer


def reconcile(connection: Connection, quote: Quote, reservation: Reservation, call: Call) -> float:
    """Returns what the call was charged."""
    account = _load(connection, reservation.account, reservation.day)
    charge = account.reconcile(quote, reservation, call)
    extra_usd = charge - reservation.usd
    _enter(connection, reservation.day, account.name, extra_usd, -calls_given_back(call))
    _save(connection, account)
    return charge


async def when_free(store: Store, ask: Callable[[], Awaitable[T | Literal[Denial.BUSY]]]) -> T:
    """It polls, since the call to wait for may be another replica's."""
    wait_s = _MIN_WAIT_S
    while (answer := await ask()) is Denial.BUSY:
        # That call may have been lost in a crash, and a stop must not wait it out.
        if store.draining.is_set():
            raise asyncio.CancelledError
        await asyncio.sleep(wait_s)
        wait_s = min(2 * wait_s, _MAX_WAIT_S)
    return answer


def note_exhausted(connection: Connection, account: str, now: float) -> None:
    kv.put(connection, f"exhausted/{account}", day_of(now))


class Ledger(Protocol):
    """The books for probes."""

    async def reserve(
        self, quote: Quote, cap: Callable[[Account], Spend]
    ) -> Reservation | Denial: ...

    async def reconcile(self, quote: Quote, reservation: Reservation, call: Call) -> None: ...


@dataclass(frozen=True)
class StoredLedger:
    store: Store
    clock: Clock

    async def reserve(self, quote: Quote, cap: Callable[[Account], Spend]) -> Reservation | Denial:
        def work(connection: Connection) -> Reservation | Denial:
            if (answer := reserve(connection, "probes", quote, cap, self.clock())) is Denial.SPENT:
                note_exhausted(connection, "probes", self.clock())
            return answer

        return await self.store.write(work)

    async def reconcile(self, quote: Quote, reservation: Reservation, call: Call) -> None:
        await self.store.write(reconcile, quote, reservation, call)


class MemoryLedger:
    """For a one-off run, which has the caps to itself and no time for two transactions a call."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._account = clock, Account("probes", day_of(clock()))

    async def reserve(self, quote: Quote, cap: Callable[[Account], Spend]) -> Reservation | Denial:
        return self._account.reserve(quote, cap(self._account), self._clock())

    async def reconcile(self, quote: Quote, reservation: Reservation, call: Call) -> None:
        charge = self._account.reconcile(quote, reservation, call)
        self._account.enter(charge - reservation.usd, -calls_given_back(call))


def _load(connection: Connection, name: str, day: int) -> Account:
    stored = kv.get_as(connection, f"account/{name}", Account)
    return replace(stored or Account(name, day), day=day, spent=spent(connection, name, day * DAY))


def _save(connection: Connection, account: Account) -> None:
    kv.put(connection, f"account/{account.name}", replace(account, spent=Spend()))


def _enter(connection: Connection, day: int, account: str, usd: float, calls: float) -> None:
    row = {"day": day, "account": account, "usd": usd, "calls": int(calls)}
    upsert(connection, spend, [row], add=("usd", "calls"))


class BudgetUse(Struct, frozen=True):
    name: str
    spent_usd: float
    cap_usd: float
    calls: int
    cap_calls: int | None
    exhausted: bool


def clear_exhausted(connection: Connection, accounts: Iterable[str] = ("probes", "judge")) -> None:
    """After the caps may have been raised. The next refusal sets it again."""
    for account in accounts:
        kv.put(connection, f"exhausted/{account}", None)


def budgets(connection: Connection, settings: Settings, now: float) -> list[BudgetUse]:
    def use(account: str, cap_usd: float, cap_calls: int | None) -> BudgetUse:
        usd, calls = spent(connection, account, now)
        exhausted = kv.get_as(connection, f"exhausted/{account}", int) == day_of(now)
        exhausted |= 0 < cap_usd <= usd  # a restart forgets the refusal, but not the spend
        return BudgetUse(account, max(usd, 0), cap_usd, int(calls), cap_calls, exhausted)

    caps = settings.budget
    uses = [use("probes", caps.probes_usd_per_day, caps.probes_per_day)]
    return [*uses, use("judge", caps.judge_usd_per_day, None)] if settings.judge else uses
