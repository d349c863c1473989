import asyncio
import math

import pytest

from monitor.config.settings import Settings
from monitor.core.budget import Bound, Denial, Quote, Reservation, Spend
from monitor.core.call import ErrorClass, Failure, Timing
from monitor.core.clock import DAY, day_of
from monitor.store import ledger, schema
from monitor.store.sql import upsert
from tests.store.records import NOON, call, race

NO_CAP = Spend(math.inf, math.inf)


@pytest.mark.parametrize(("cap", "allowed"), [(Spend(5, math.inf), 20), (Spend(100, 13), 13)])
def test_a_cap_holds_across_replicas(store, store_url, cap, allowed):
    def spend(replica):
        tries = (
            replica.write_now(ledger.reserve, "probes", Quote(0.25), cap, NOON) for _ in range(12)
        )
        return sum(isinstance(reservation, Reservation) for reservation in tries)

    assert sum(race(store_url, spend)) == allowed
    assert store.read_now(ledger.spent, "probes", NOON) == (allowed * 0.25, allowed)


def test_a_call_is_charged_what_it_may_have_cost(store):
    sent = Timing(total_s=1)
    charges = [
        (call(cost_usd=0.25), 0.25),
        (call(), 1),  # unpriced
        (call(error=Failure(ErrorClass.RATE_LIMIT, status=429), timing=sent), 0),
        (call(error=Failure(ErrorClass.NETWORK)), 0),  # it never left
        (call(error=Failure(ErrorClass.MONITOR)), 1),  # it may have
        (call(error=Failure(ErrorClass.TIMEOUT), timing=sent, cost_usd=0.25), 1),
    ]
    for made, charge in charges:
        reservation = store.write_now(ledger.reserve, "judge", Quote(1), NO_CAP, NOON)
        assert store.write_now(ledger.reconcile, Quote(1), reservation, made) == charge
    assert store.read_now(ledger.spent, "judge", NOON) == (3.25, 6)


def test_days_and_accounts_are_apart(store):
    cap = Spend(1, 10)
    reservation = store.write_now(ledger.reserve, "probes", Quote(1), cap, NOON)
    assert (
        store.write_now(ledger.reserve, "probes", Quote(0.5), cap, NOON + DAY / 2 - 1)
        is Denial.SPENT
    )
    assert isinstance(
        store.write_now(ledger.reserve, "probes", Quote(0.5), cap, NOON + DAY / 2), Reservation
    )
    assert isinstance(store.write_now(ledger.reserve, "judge", Quote(1), cap, NOON), Reservation)
    store.write_now(ledger.reconcile, Quote(1), reservation, call(at=NOON + DAY, cost_usd=0.25))
    assert store.read_now(ledger.spent, "probes", NOON).usd == 0.25
    assert store.read_now(ledger.spent, "probes", NOON + DAY).usd == 0.5


def test_a_free_call_needs_no_dollars(store):
    store.write_now(ledger.reserve, "probes", Quote(2), NO_CAP, NOON)
    assert isinstance(
        store.write_now(ledger.reserve, "probes", Quote(0), Spend(1, 2), NOON), Reservation
    )
    assert store.write_now(ledger.reserve, "probes", Quote(0), Spend(1, 2), NOON) is Denial.SPENT


def test_a_budget_is_exhausted_until_midnight_or_new_caps(store):
    def use(now):
        (probes,) = store.read_now(ledger.budgets, Settings(), now)
        return probes

    store.write_now(ledger.reserve, "probes", Quote(2), NO_CAP, NOON)
    store.write_now(ledger.note_exhausted, "probes", NOON)
    assert use(NOON) == ledger.BudgetUse("probes", 2, 10, 1, 5000, exhausted=True)
    assert use(NOON + DAY) == ledger.BudgetUse("probes", 0, 10, 0, 5000, exhausted=False)
    store.write_now(ledger.clear_exhausted)
    assert not use(NOON).exhausted


@pytest.mark.anyio
async def test_a_stop_does_not_wait_out_a_call_that_was_lost(store):
    def ask():
        quote = Quote(0.0, Bound.NONE, "app", 60)
        return store.write(ledger.reserve, "probes", quote, Spend(10, 100), NOON)

    await ask()
    waiting = asyncio.create_task(ledger.when_free(store, ask))
    await asyncio.wait([waiting], timeout=0.05)
    assert not waiting.done()
    store.draining.set()
    await asyncio.wait([waiting], timeout=30)
    assert waiting.cancelled()


@pytest.mark.parametrize(("cap_usd", "is_exhausted"), [(10, True), (20, False)])
def test_a_spent_cap_is_still_spent_after_a_restart(store, cap_usd, is_exhausted):
    now, budget = 1_800_000_000, {"probes_usd_per_day": cap_usd}
    spent = {"day": day_of(now), "account": "probes", "usd": 10.0, "calls": 1}
    store.write_now(upsert, schema.spend, [spent])
    store.write_now(ledger.clear_exhausted)
    (use,) = store.read_now(ledger.budgets, Settings.model_validate({"budget": budget}), now)
    assert use.exhausted == is_exhausted
