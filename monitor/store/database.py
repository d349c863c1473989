"""The connection to the store. Everything else in this package is a function of a connection."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from time import monotonic
from typing import Concatenate, ParamSpec, Self, TypeVar, cast

from sqlalchemy import Connection, inspect
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError, OperationalError, ProgrammingError

from monitor.store import damage, engines, store_file
from monitor.store.damage import Damaged
from monitor.store.engines import StoreError
from monitor.store.schema import metadata
from monitor.store.store_file import StoreFile

__all__ = ["Store", "StoreError"]

P = ParamSpec("P")
T = TypeVar("T")

SCHEMA_REVISION = "0002"
READERS = 3
# A full disk still takes transactions that change nothing, so one success is not a recovery.
_FAILURE_REMEMBERED_S = 15.0
_PARTS_WIPED_IN_A_ROW = 4
_MAX_LAST_WIPE_S = 4.0
_POSTGRESQL_CURE = "Restore it into an empty database with pg_restore, as docs/backups.md shows."


@dataclass
class _Health:
    writes_failing_until: float = 0.0
    failing_until: float = 0.0
    away: str = ""  # why the last attempt to connect failed
    away_until: float = 0.0
    writing_since: float | None = None


class Store:
    """Writes take turns on one thread. Reads run beside them, and see the last commit."""

    def __init__(self, database: engines.Database) -> None:
        self._database = database
        self._writer = ThreadPoolExecutor(1, "store writer")
        # A store in memory is a single connection, so there everything takes turns.
        is_in_memory = not database.name
        self._readers = (
            self._writer if is_in_memory else ThreadPoolExecutor(READERS, "store reader")
        )
        self._lease_writer = ThreadPoolExecutor(1, "store lease")
        self.draining = Event()  # set once the daemon has begun to stop
        self._held = ExitStack()
        self._health = _Health()
        self._guard: Callable[[Connection], None] | None = None
        self._file: StoreFile | None = None  # only in the daemon that runs on it

    @classmethod
    def open(cls, url: str, *, as_daemon: bool = False) -> Self:
        store = cls(engines.sqlite(url) if url.startswith("sqlite:") else engines.postgresql(url))
        try:
            if not store.is_shared:
                store._prepare_file(as_daemon)
            store._prepare_tables(as_daemon)
        except (OSError, StoreError, ProgrammingError) as error:
            store._file = None  # what is refused is left as it is
            store.close()
            raise error if isinstance(error, StoreError) else store._error(error) from None
        return store

    @classmethod
    def in_memory(cls) -> Self:
        store = cls(engines.sqlite("sqlite://"))
        store.write_now(metadata.create_all)
        return store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for threads in (self._readers, self._lease_writer, self._writer):
            threads.shutdown(cancel_futures=True)
        if file := self._file:
            self._file = None
            with suppress(StoreError), self._outside_a_transaction() as connection:
                file.wipe_all(connection, _MAX_LAST_WIPE_S)
        self._database.read_engine.dispose()
        self._database.engine.dispose()
        self._held.close()

    @property
    def is_shared(self) -> bool:
        """Other daemons may be using it."""
        return self._database.engine.name != "sqlite"

    @property
    def writes_are_failing(self) -> bool:
        return monotonic() < self._health.writes_failing_until

    @property
    def writer_busy_s(self) -> float:
        """How long the write in progress has taken."""
        since = self._health.writing_since
        return 0.0 if since is None else monotonic() - since

    @property
    def is_healthy(self) -> bool:
        """No query has failed lately, and its file is neither damaged nor out of room."""
        is_file_bad = self._file and (self._file.damage or self._file.full)
        return not is_file_bad and monotonic() >= self._health.failing_until

    async def maintain_file(self) -> None:
        """Removes the traces of deleted text, and raises if the file is damaged or out of room."""
        if not (file := self._file):
            return

        def wipe_some() -> bool:
            with self._outside_a_transaction() as connection:
                file.keep_reserve()
                return file.wipe_some(connection)

        file.check_when_due()
        parts = 1
        while await self.on_writer(wipe_some):
            if file.is_wiped_once and (parts := parts + 1) > _PARTS_WIPED_IN_A_ROW:
                break
        if trouble := file.damage or file.full:
            raise StoreError(str(trouble))

    def guarded(self, guard: Callable[[Connection], None]) -> Self:
        """The same store, where `guard` runs first in every write and may refuse it by raising."""
        view = copy(self)
        view._guard = guard
        return view

    def read_now(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self._transaction(self._database.begin_read, writes=False) as connection:
            return work(connection, *args, **kwargs)

    def write_now(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self._transaction(self._database.begin_write) as connection:
            if self._guard:
                self._guard(connection)
            return work(connection, *args, **kwargs)

    def append_now(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """A write that need not wait for other replicas' writes, and is refused on a full disk."""
        with self._transaction(self._database.begin_append) as connection:
            if self._file and self._file.full:
                raise StoreError(str(self._file.full))
            return work(connection, *args, **kwargs)

    async def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await _run_in(self._readers, lambda: self.read_now(work, *args, **kwargs))

    async def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.on_writer(lambda: self.write_now(work, *args, **kwargs))

    async def write_lease(self, work: Callable[[Connection], T]) -> T:
        """On PostgreSQL it waits for no other write, so `work` must lock the rows that it reads."""

        def transact() -> T:
            with self._transaction(self._database.begin_lease) as connection:
                return work(connection)

        return await _run_in(self._lease_writer, transact)

    async def on_writer(self, work: Callable[[], T]) -> T:
        def timed() -> T:
            self._health.writing_since = monotonic()
            try:
                return work()
            finally:
                self._health.writing_since = None

        return await _run_in(self._writer, timed)

    @contextmanager
    def _transaction(self, begin: str, writes: bool = True) -> Iterator[Connection]:
        with self._noting_failure(writes), self._connect(writes) as connection, connection.begin():
            if self.is_shared or not writes:
                connection.exec_driver_sql(begin)
                yield connection
                return
            driver = _driver(connection)
            if self._file:
                self._file.make_room(driver)
            connection.exec_driver_sql(begin)
            changes = driver.total_changes
            yield connection
            if driver.total_changes != changes:
                damage.number_transaction(driver)

    @contextmanager
    def _outside_a_transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._noting_failure(writes=True), self._connect(writes=True) as connection:
                yield _driver(connection)
        except OSError as error:
            raise self._error(error) from None

    @contextmanager
    def _noting_failure(self, writes: bool) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error) as error:
            cause, until = getattr(error, "orig", error), monotonic() + _FAILURE_REMEMBERED_S
            # Whoever may read could otherwise raise an alert, by asking for an impossible value.
            if writes or not isinstance(error, DataError):
                self._health.failing_until = until
            # PostgreSQL's own refusals, such as of a lost table or privilege, have a state.
            is_misuse = isinstance(error, ProgrammingError) and not getattr(cause, "sqlstate", "")
            if is_misuse or isinstance(error, DataError | IntegrityError):
                raise  # a fault in evalmon, which waiting will not cure
            if writes:
                self._health.writes_failing_until = until
            if not damage.is_corruption(cause):
                raise self._error(error) from None
            if self._file:
                self._file.damage = Damaged(self._database.name, cause)
            raise Damaged(self._database.name, cause) from None

    def _connect(self, writes: bool) -> Connection:
        """A failure stands for as long as it took, or all queued work would time out in turn."""
        health, started = self._health, monotonic()
        if started < health.away_until:
            raise StoreError(health.away)
        try:
            return (self._database.engine if writes else self._database.read_engine).connect()
        except OperationalError as error:
            health.away, health.away_until = str(self._error(error)), 2 * monotonic() - started
            raise

    def _error(self, error: Exception) -> StoreError:
        # Later lines can quote a statement or a row.
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        return StoreError(f"store {self._database.name}: {cause}")

    def _prepare_tables(self, as_daemon: bool) -> None:
        name, (revision, tables) = self._database.name, self.read_now(_revision_and_tables)
        cure = _POSTGRESQL_CURE if self.is_shared else damage.CURE
        if revision:
            check_revision(name, revision)
        elif tables & metadata.tables.keys():
            raise Damaged(name, "its format is not recorded", cure)
        elif not self.is_shared:  # a new file gets its tables before it gets its name
            raise Damaged(name, "it has none of evalmon's tables")
        if revision != SCHEMA_REVISION:
            # A command must not change the tables under a daemon that still runs on them.
            if not as_daemon:
                raise StoreError(f"store {name} is empty or out of date; `evalmon run` prepares it")
            self._migrate()
            _, tables = self.read_now(_revision_and_tables)
        if missing := metadata.tables.keys() - tables:
            raise Damaged(name, f"it has no table {', '.join(sorted(missing))}", cure)

    def _migrate(self) -> None:
        with self._transaction(self._database.begin_migration) as connection:
            _upgrade(connection)

    def _prepare_file(self, as_daemon: bool) -> None:
        file = Path(self._database.name).resolve()
        if not as_daemon:
            if not file.exists():
                raise StoreError(f"there is no store at {file}; `evalmon run` creates it")
            store_file.check_unless_running(file)
            return
        file.parent.mkdir(parents=True, exist_ok=True)
        self._held.enter_context(store_file.locked(file))
        if not file.exists():
            _create(file)
        self._file = self._held.enter_context(closing(StoreFile(file)))


async def _run_in(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    return await asyncio.get_running_loop().run_in_executor(threads, work)


def check_revision(name: str, revision: str) -> None:
    if not (revision.isdigit() and revision <= SCHEMA_REVISION):
        raise StoreError(
            f"store {name} has format {revision}, and this evalmon knows {SCHEMA_REVISION}: "
            "it was written by a newer evalmon, or by another program"
        )


def _create(file: Path) -> None:
    """Whole or not at all, so that a store without tables is known to have lost them."""
    draft = Path(f"{file}.partial")
    draft.unlink(missing_ok=True)
    draft.touch(0o600)  # it will hold customers' text
    with Store(engines.sqlite(f"sqlite:///{draft}")) as store:
        store.write_now(_create_tables)
        store.write_now(lambda connection: damage.start_numbering(_driver(connection)))
        with store._outside_a_transaction() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # closing would hide a failure
    store_file.put_in_place(draft, file)


def _create_tables(connection: Connection) -> None:
    """As the migrations would leave them, without the time and memory that Alembic takes."""
    metadata.create_all(connection)
    connection.exec_driver_sql(
        "CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL,"
        " CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num))"
    )
    connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (SCHEMA_REVISION,))


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _revision_and_tables(connection: Connection) -> tuple[str | None, set[str]]:
    tables = set(inspect(connection).get_table_names())
    if "alembic_version" not in tables:
        return None, tables
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar(), tables


def _upgrade(connection: Connection) -> None:
    # Alembic is slow to import, and is needed once a release.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "monitor.store:migrations")
    command.upgrade(config, "head")
