import re
import sqlite3
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from monitor.store import engines, kv
from monitor.store.database import SCHEMA_REVISION, Store, StoreError
from monitor.store.schema import metadata
from tests.support.programs import run


def test_the_migrations_make_the_schema(store):
    def differences(connection):
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        return compare_metadata(context, metadata)

    def keys(connection):
        found = inspect(connection).get_multi_pk_constraint()
        return {name: found[None, name]["constrained_columns"] for name in metadata.tables}

    assert store.read_now(differences) == []
    assert store.read_now(keys) == {
        name: table.primary_key.columns.keys() for name, table in metadata.tables.items()
    }


def test_a_new_file_has_the_tables_that_the_migrations_make(tmp_path):
    def described(connection):
        run_sql, found = connection.exec_driver_sql, {}
        for name, sql in run_sql("SELECT name, sql FROM sqlite_master").all():
            columns = {row[1:] for row in run_sql(f"PRAGMA table_info('{name}')")}
            indexed = [row.name for row in run_sql(f"PRAGMA index_info('{name}')")]
            words = re.findall(r"AUTOINCREMENT|WITHOUT ROWID|UNIQUE|CHECK|WHERE.*", sql or "")
            found[name] = columns, indexed, sorted(words)
        rows = {name: run_sql(f"SELECT * FROM {name}").all() for name in metadata.tables}
        return found, rows, run_sql("SELECT * FROM alembic_version").all()

    with (
        Store.open(f"sqlite:///{tmp_path}/new.db", as_daemon=True) as new,
        Store(engines.sqlite(f"sqlite:///{tmp_path}/migrated.db")) as migrated,
    ):
        migrated._migrate()
        assert new.read_now(described) == migrated.read_now(described)


def test_the_known_revision_is_the_last_migration():
    config = Config()
    config.set_main_option("script_location", "monitor.store:migrations")
    assert ScriptDirectory.from_config(config).get_current_head() == SCHEMA_REVISION


_SLOW_START = """
import sys, time
from sqlalchemy import Engine, event
from monitor.store.database import Store

@event.listens_for(Engine, "before_cursor_execute")
def migrate_slowly(connection, cursor, statement, *_):
    if "CREATE TABLE notes" in statement:
        print("migrating")
        time.sleep(4.5)  # longer than an ordinary writer waits

Store.open(sys.argv[1], as_daemon=True).close()
"""


def test_replicas_that_start_together_migrate_once(postgres_url):
    def start(_):
        return run(sys.executable, "-c", _SLOW_START, postgres_url).stdout

    with ThreadPoolExecutor(3) as threads:
        assert sorted(threads.map(start, range(3))) == ["", "", "migrating\n"]


@pytest.mark.parametrize("as_daemon", [True, False])
@pytest.mark.parametrize("revision", ["9999", "00ae1027a6ac"])
def test_an_unknown_format_is_refused(store_url, revision, as_daemon):
    with Store.open(store_url, as_daemon=True) as store:
        change = f"UPDATE alembic_version SET version_num = '{revision}'"
        store.write_now(lambda connection: connection.exec_driver_sql(change))
    with pytest.raises(StoreError, match=f"has format {revision}.*newer evalmon"):
        Store.open(store_url, as_daemon=as_daemon)


def test_only_a_daemon_creates_the_store(store_url):
    for _ in range(2):
        with pytest.raises(StoreError, match="`evalmon run`"):
            Store.open(store_url)


def test_a_write_outlasts_the_daemon(store_url):
    with Store.open(store_url, as_daemon=True) as store:
        store.write_now(kv.put, "name", 1)
    with Store.open(store_url, as_daemon=True) as store:
        assert store.read_now(kv.get, "name") == 1


@pytest.mark.parametrize("method", ["write_now", "append_now"])
def test_work_that_fails_leaves_nothing(store, method):
    def fail(connection):
        kv.put(connection, "name", 1)
        raise KeyError

    with pytest.raises(KeyError):
        getattr(store, method)(fail)
    assert store.read_now(kv.get, "name") is None
    assert not store.writes_are_failing


def test_a_read_sees_one_moment(store, store_url):
    def read_around_a_write(connection):
        before = kv.get(connection, "name")
        with Store.open(store_url) as other:
            other.write_now(kv.put, "name", 1)
        return before, kv.get(connection, "name")

    assert store.read_now(read_around_a_write) == (None, None)
    assert store.read_now(kv.get, "name") == 1


def test_a_lock_that_is_held_too_long_is_an_error_and_reads_go_on(store, store_url):
    def hold(_):
        with pytest.raises(StoreError, match=r"^store .*(is locked|lock timeout)$"):
            other.write_now(kv.put, "name", 1)
        assert other.read_now(kv.get, "name") is None

    with Store.open(store_url) as other:
        store.write_now(hold)
        assert other.writes_are_failing
        other.write_now(kv.put, "name", 2)
    assert store.read_now(kv.get, "name") == 2


@pytest.fixture
def file(tmp_path):
    return tmp_path / "evalmon.db"


def test_one_daemon_runs_on_a_file_that_only_its_owner_reads(file):
    with Store.open(f"sqlite:///{file}", as_daemon=True):
        with pytest.raises(StoreError, match=f"another evalmon is already running on {file}"):
            Store.open(f"sqlite:///{file}", as_daemon=True)
        assert {stat.S_IMODE(each.stat().st_mode) for each in file.parent.iterdir()} == {0o600}


@pytest.mark.parametrize("name", ["what?.db", "100%25.db", "my store #1.db"])
def test_the_path_is_taken_as_written(tmp_path, name):
    with Store.open(f"sqlite:///{tmp_path / name}", as_daemon=True) as store:
        store.write_now(kv.put, "name", 1)
    with closing(sqlite3.connect(tmp_path / name)) as plain:
        assert plain.execute("SELECT value FROM kv").fetchall() == [("1",)]


def test_a_file_that_is_no_database_is_named_and_left_alone(file):
    file.write_text("listen: 127.0.0.1:9464\n" * 100)
    with pytest.raises(StoreError, match=f"store {file}: file is not a database"):
        Store.open(f"sqlite:///{file}", as_daemon=True)
    assert file.read_text() == "listen: 127.0.0.1:9464\n" * 100


def test_a_file_that_was_cut_short_is_named(file):
    Store.open(f"sqlite:///{file}", as_daemon=True).close()
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(StoreError, match=f"store {file}: .*malformed"):
        Store.open(f"sqlite:///{file}", as_daemon=True)


def test_a_folder_that_cannot_be_made_is_named(file):
    file.touch()
    with pytest.raises(StoreError, match=f"store {file}/evalmon.db: .*File exists"):
        Store.open(f"sqlite:///{file}/evalmon.db", as_daemon=True)
