"""Takes the lead when it is free, and gives it up when it is lost."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

import structlog

from monitor.daemon.leader import DRAIN_S, Leader
from monitor.store import lease
from monitor.store.database import Store, StoreError

log = structlog.get_logger()

BEAT_EVERY_S = 2.0
LEASE_S = 10.0
# A leader that is stuck in one write for longer stops renewing, so that another takes over.
MAX_WRITE_S = 30.0


class Election:
    def __init__(self, store: Store, replica: str, new_leader: Callable[[Store], Leader]) -> None:
        self._store, self._replica, self._new_leader = store, replica, new_leader
        self._fenced = store.guarded(partial(lease.require, replica))
        self._leader: Leader | None = None
        self._seen, self._seen_since = store.read_now(lease.current), monotonic()
        self._is_draining = False

    async def step(self) -> None:
        if self._leader and self._store.is_shared:
            await self._renew(self._leader)
        elif not (self._leader or self._is_draining):
            await self._contend()

    async def _renew(self, leader: Leader) -> None:
        if self._store.writer_busy_s > MAX_WRITE_S:
            return
        try:
            await self._store.write_lease(partial(lease.renew, self._replica))
        except lease.LeaseLost:
            log.warning("lost the lead", replica=self._replica)
            self._leader = None
            await leader.stop(grace_s=0)

    async def _contend(self) -> None:
        # With SQLite, the lock on the file is proof enough that an earlier holder is gone.
        is_abandoned = not self._store.is_shared or monotonic() - self._seen_since > LEASE_S
        abandoned = self._seen if is_abandoned else None
        try:
            held = await self._store.write(lease.hold, self._replica, abandoned)
        except StoreError:
            # The leader could not renew it either, and must have its chance to.
            self._seen_since = max(self._seen_since, monotonic() - LEASE_S + 2 * BEAT_EVERY_S)
            raise
        if held != self._seen:
            self._seen, self._seen_since = held, monotonic()
        if held.holder == self._replica and not self._is_draining:
            self._leader = self._new_leader(self._fenced)
            self._leader.start()
            log.info("leading", replica=self._replica)

    async def drain(self) -> None:
        """The lease is still being renewed meanwhile, so that probes in flight can be recorded."""
        self._is_draining = True
        if self._leader:
            await self._leader.stop(DRAIN_S)

    async def release(self) -> None:
        with suppress(StoreError):
            await self._store.write(lease.release, self._replica)
