"""What the HTTP and gRPC receivers share: admission, and the write that comes before the answer."""

import asyncio
import hmac
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from time import monotonic
from typing import get_args

import structlog
from sqlalchemy import Connection

from monitor.config.targets import secret
from monitor.core.clock import MINUTE, Clock
from monitor.core.metrics import MetricBatch
from monitor.export import catalogue as metrics
from monitor.ingest.extract import Reader
from monitor.ingest.named_values import NamedValues
from monitor.ingest.otlp.decode import Body, OtlpError, OtlpSignal, Reason, decode, decompress
from monitor.ingest.records import Packer, Row, SpanRecord, joined
from monitor.ingest.sampling import Sampler
from monitor.load import Config
from monitor.store import inbox
from monitor.store.database import Store, StoreError

log = structlog.get_logger()

MAX_BYTES_IN_FLIGHT = 112 * 2**20
MAX_REQUESTS_IN_FLIGHT = 256
# Counting may fall this far behind, as it does while another replica takes over.
_MAX_BACKLOG_S = MINUTE
_MAX_UPLOAD_S = 30
# Exporters give up after 10 s, so work that has waited this long would be done for nobody.
_MAX_WAIT_S = 5
# Handing such a request to another thread would cost more than reading it.
_MAX_SMALL_BYTES = 2**14


@dataclass
class _Request:
    queued_at: float
    parse: Callable[[], tuple[list[Row], Counter[str]]]
    done: asyncio.Future[None]
    rows: list[Row] | None = None
    dropped: Counter[str] = field(default_factory=Counter)
    error: Exception | None = None


@asynccontextmanager
async def in_time() -> AsyncIterator[None]:
    """Around the reading of a body, so that a stalled sender gives up its place."""
    try:
        async with asyncio.timeout(_MAX_UPLOAD_S):
            yield
    except TimeoutError:
        raise OtlpError("overloaded", f"the body did not arrive in {_MAX_UPLOAD_S} s") from None


class Receiver:
    def __init__(
        self, config: Callable[[], Config], store: Store, local: MetricBatch, clock: Clock
    ) -> None:
        self._config, self._store, self._local, self._clock = config, store, local, clock
        self._sampler = Sampler()
        self._named = NamedValues()
        self._reader: Reader | None = None
        # One thread, since Python parses one at a time anyway.
        self._parser = ThreadPoolExecutor(1, "otlp parser")
        self._reading = Lock()  # of the reader, and its sampler
        self._queue: list[_Request] = []
        self._writing: asyncio.Task[None] | None = None
        self._requests = self._bytes = 0
        self._logged_at: dict[str, float] = {}
        self._started_at = clock()
        self._store_failed_at = float("-inf")
        for reason in get_args(Reason):
            local.add(metrics.OTLP_REFUSED, 0, reason=reason)
        for reason in ("invalid", "monitor"):
            local.add(metrics.OTLP_IGNORED, 0, reason=reason)

    @contextmanager
    def admitted(self, authorization: str) -> Iterator[Callable[[int], None]]:
        """Around the whole of a request. Yields a function to call with each size that is read."""
        held = 0

        def hold(size: int) -> None:
            nonlocal held
            held, self._bytes = held + size, self._bytes + size
            if self._bytes > MAX_BYTES_IN_FLIGHT or self._requests > MAX_REQUESTS_IN_FLIGHT:
                raise OtlpError("overloaded", "too much is in flight; try again")

        self._requests += 1
        try:
            self._authorize(authorization)
            hold(0)
            yield hold
        except OtlpError as refusal:
            self._note(refusal)
            raise
        finally:
            self._requests, self._bytes = self._requests - 1, self._bytes - held

    async def accept(
        self, signal: OtlpSignal, body: Body, is_json: bool = False, compressed: bool = False
    ) -> int:
        """Returns the number of records that were not valid, once the rest are safely stored."""
        if signal == "metrics":
            return 0
        loop, queued_at = asyncio.get_running_loop(), monotonic()

        def parse() -> tuple[list[Row], Counter[str]]:
            self._refuse_if_late(queued_at)
            return self._parse(signal, decompress(body) if compressed else body, is_json)

        request = _Request(queued_at, parse, loop.create_future())
        if compressed or len(body) > _MAX_SMALL_BYTES or self._reading.locked():
            request.rows, request.dropped = await loop.run_in_executor(self._parser, parse)
        if request.rows != []:
            self._queue.append(request)
            if self._writing is None or self._writing.done():
                self._writing = loop.create_task(self._write_queue())
            await request.done
        if request.error:
            raise request.error
        for reason, count in request.dropped.items():
            self._local.add(metrics.OTLP_IGNORED, count, reason=reason)
        return request.dropped["invalid"]

    async def _write_queue(self) -> None:
        """Requests that came during one commit share the next."""
        while requests := self._queue:
            self._queue = []
            try:
                await self._store.on_writer(partial(self._append, requests))
            except Exception as error:  # each of the requests raises it
                for request in requests:
                    request.error = request.error or error
            for request in requests:
                if not request.done.cancelled():
                    request.done.set_result(None)

    def _append(self, requests: list[_Request]) -> None:
        rows: list[Row] = []
        for request in requests:
            try:
                self._refuse_if_late(request.queued_at)
                if request.rows is None:
                    request.rows, request.dropped = request.parse()
                rows += request.rows
            except Exception as error:  # it must not cost the others their turn
                request.error = error
        if rows:
            settle_s = self._config().settings.traffic.settle
            try:
                self._store.append_now(self._write, joined(rows), settle_s, self._clock())
            except StoreError as error:
                self._store_failed_at = monotonic()
                raise _store_down() from error

    def _refuse_if_late(self, queued_at: float) -> None:
        # Else each request in the queue would sit out the store's time-out in turn.
        if self._store_failed_at > queued_at:
            raise _store_down()
        if monotonic() - queued_at > _MAX_WAIT_S:
            raise OtlpError("overloaded", "earlier requests are still being read; try again")

    def _parse(
        self, signal: OtlpSignal, body: Body, is_json: bool
    ) -> tuple[list[Row], Counter[str]]:
        packer, now = Packer(), self._clock()
        dropped: Counter[str] = Counter()
        records: list[SpanRecord] = []
        with self._reading:
            if self._reader is None or self._reader.config is not self._config():
                self._reader = Reader(self._config(), self._sampler)
            for group in decode(signal, body, is_json):
                records += self._reader.read(group, now, dropped)
            self._named.mask(records)
        if failed := packer.add(records):
            dropped["invalid"] += failed
        return packer.finish(), dropped

    def _write(self, connection: Connection, rows: list[Row], settle_s: float, now: float) -> None:
        oldest = max(inbox.oldest(connection) or now, self._started_at)
        if now - oldest > settle_s + _MAX_BACKLOG_S:
            raise OtlpError("overloaded", "earlier spans are still being counted; try again")
        for keys, records in rows:
            inbox.add(connection, now, keys, records)

    def _authorize(self, authorization: str) -> None:
        token = secret(self._config().settings.otlp.token_env)
        scheme, _, given = authorization.strip().partition(" ")
        is_right = hmac.compare_digest(given.strip().encode(errors="replace"), token.encode())
        if token and not (is_right and scheme.lower() == "bearer"):
            raise OtlpError("unauthorized", "send the header `Authorization: Bearer TOKEN`")

    def _note(self, refusal: OtlpError) -> None:
        self._local.add(metrics.OTLP_REFUSED, reason=refusal.reason)
        now = self._clock()
        if abs(now - self._logged_at.get(refusal.reason, 0)) > MINUTE:
            self._logged_at[refusal.reason] = now
            # A parser's message can quote the body.
            cause = "" if refusal.reason == "malformed" else str(refusal.__cause__ or refusal)
            log.warning("refused OTLP", reason=refusal.reason, cause=cause)


def _store_down() -> OtlpError:
    return OtlpError("store_down", "the store is not available; try again")
