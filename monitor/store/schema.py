"""The tables. Any change here needs a migration, and a test holds the two equal."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)

metadata = MetaData()

# Only a column of exactly this type is SQLite's row id.
_Serial = BigInteger().with_variant(Integer, "sqlite")
_SUMMED = (
    "calls cost_usd unpriced uncached cache_read cache_write cache_write_1h output errors"
    " invalid_calls slow tasks failed_tasks invalid_tasks priced_tasks claims unsupported_claims"
)

kv = Table(
    "kv",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

totals = Table(
    "totals",
    metadata,
    Column("metric", Text, primary_key=True),
    Column("labels", Text, primary_key=True),
    Column("le", Double, primary_key=True),
    Column("value", Double, nullable=False),
    Column("touched_at", Double, nullable=False),
    sqlite_with_rowid=False,
)

slots = Table(
    "slots",
    metadata,
    Column("suite", Text, primary_key=True),
    Column("target", Text, primary_key=True),
    Column("schedule", Text, primary_key=True),
    Column("ends_at", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

spend = Table(
    "spend",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("account", Text, primary_key=True),
    Column("usd", Double, nullable=False),
    Column("calls", Integer, nullable=False),
)

# SQLite uses a partial index only for a query that has the same literal.
HAS_FAILED = text("outcome = 'error'")

# Every probe, and the sample of live calls. A live call has no suite.
calls = Table(
    "calls",
    metadata,
    Column("seq", _Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("at", Double, nullable=False),
    Column("source", Text, nullable=False),
    Column("suite", Text, nullable=False),
    Column("case_id", Text, nullable=False),
    Column("step", Text, nullable=False),
    Column("confirming", Boolean, nullable=False),
    Column("model", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("labels", Text, nullable=False),
    Column("inclusion", Double, nullable=False),
    Column("total_s", Double),
    Column("cost_usd", Double),
    Column("record", Text, nullable=False),
    # Hashes of a live call's ids.
    Column("trace_key", BigInteger),
    Column("response_key", BigInteger),
    Column("session_key", BigInteger),
    Index("calls_by_trace", "trace_key"),
    Index("calls_by_response", "response_key"),
    Index("calls_by_session", "session_key"),
    Index("calls_by_time", "at"),
    Index("calls_by_source", "source", "suite", "at"),
    # The migration makes it partial on PostgreSQL too. Saying so here would import that dialect.
    Index("calls_failed", "source", "at", sqlite_where=HAS_FAILED),
    sqlite_autoincrement=True,
)

# Apart from the calls, because text expires first and would slow every scan.
texts = Table(
    "texts",
    metadata,
    Column("call_seq", _Serial, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("size", Integer, nullable=False),
    Column("record", Text, nullable=False),
    Index("texts_by_time", "at", "size"),
)

# A row with `due_at` is waiting for the judge: this is also its queue.
verdicts = Table(
    "verdicts",
    metadata,
    Column("call_seq", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("at", Double, nullable=False),
    Column("source", Text, nullable=False),
    Column("suite", Text, nullable=False),
    Column("outcome", Text),
    Column("code", Text),
    Column("judge", Text),
    Column("record", Text),
    Column("choice", LargeBinary),
    Column("due_at", Double),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Index("verdicts_by_source", "source", "suite", "kind", "at"),
    Index("verdicts_due", "due_at"),
)

# Acknowledged batches that wait for the rest of their calls.
inbox = Table(
    "inbox",
    metadata,
    Column("seq", _Serial, primary_key=True),
    Column("received_at", Double, nullable=False),
    Column("trace_keys", LargeBinary, nullable=False),
    Column("fragments", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

# What is known of each recent trace that may yet change. `written_at` is on the traffic clock.
traces = Table(
    "traces",
    metadata,
    Column("key", _Serial, primary_key=True, autoincrement=False),
    Column("is_open", Boolean, nullable=False),
    Column("written_at", Double, nullable=False),
    Column("due_at", Double),
    Column("record", LargeBinary, nullable=False),
    Index("traces_by_age", "is_open", "written_at"),
    Index("traces_due", "due_at"),
)

# The same of traces that came whole: thousands in a row, which is written once.
trace_batches = Table(
    "trace_batches",
    metadata,
    Column("seq", _Serial, primary_key=True),
    Column("is_open", Boolean, nullable=False),
    Column("written_at", Double, nullable=False),
    Column("lookup_keys", LargeBinary, nullable=False),
    Column("record", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)

# The steps of sampled tasks, and of some failed ones. They expire with the text.
outlines = Table(
    "outlines",
    metadata,
    Column("trace_key", _Serial, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False),
    Column("service", Text, nullable=False),
    Column("has_failed", Boolean, nullable=False),
    Column("record", Text, nullable=False),
    Column("environment", Text, nullable=False),
    Index("outlines_by_time", "has_failed", "at", "trace_key", "environment"),
    Index("outlines_by_service", "service", "has_failed", "at", "trace_key", "environment"),
)

rollups = Table(
    "rollups",
    metadata,
    Column("hour", Integer, primary_key=True),
    Column("slice", Text, primary_key=True),
    Column("service", Text, nullable=False),
    Column("record", LargeBinary, nullable=False),
    Index("rollups_by_service", "service", "hour"),
)

judged_rollups = Table(
    "judged_rollups",
    metadata,
    Column("service", Text, primary_key=True),
    Column("hour", Integer, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("slice", Text, primary_key=True),
    Column("record", LargeBinary, nullable=False),
    Index("judged_rollups_by_hour", "hour"),
)

# The rollups' numbers by day and by month. `label` is empty, or else names a report label.
sums = Table(
    "sums",
    metadata,
    Column("label", Text, primary_key=True),
    Column("period", Text, primary_key=True),
    Column("hour", Integer, primary_key=True),  # its first
    Column("service", Text, primary_key=True),
    Column("slice", Text, primary_key=True),
    *(Column(name, Double, nullable=False) for name in _SUMMED.split()),
    sqlite_with_rowid=False,
)

# A service's rollups in blocks of six hours, once nothing more can arrive for them.
summaries = Table(
    "summaries",
    metadata,
    Column("service", Text, primary_key=True),
    Column("hour", Integer, primary_key=True),  # its first
    Column("record", LargeBinary, nullable=False),
    Index("summaries_by_hour", "hour"),
)

# One row, until the rollups from before there were sums have been added to them.
unsummed = Table(
    "unsummed",
    metadata,
    Column("before_hour", Integer, primary_key=True, autoincrement=False),
)

# The values that each report label has had in the month that begins at `hour`.
label_values = Table(
    "label_values",
    metadata,
    Column("hour", Integer, primary_key=True),
    Column("label", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    sqlite_with_rowid=False,
)

# An answered review outlives its call, because it still tells how good the judge is.
reviews = Table(
    "reviews",
    metadata,
    Column("call_seq", BigInteger, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("queued_at", Double, nullable=False),
    Column("is_drawn", Boolean, nullable=False),
    Column("is_breach", Boolean, nullable=False),
    Column("weight", Double, nullable=False),
    Column("judge", Text, nullable=False),
    Column("judge_fails", Boolean, nullable=False),
    Column("person_fails", Boolean),
    Column("reviewed_at", Double),
    Column("reviewer", Text),  # an id that tells one visit to the queue from another
    Index("reviews_by_time", "queued_at"),
)

events = Table(
    "events",
    metadata,
    Column("seq", _Serial, primary_key=True),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("before", Text, nullable=False),
    Column("after", Text, nullable=False),
    Index("events_by_time", "at"),
    sqlite_autoincrement=True,
)

incidents = Table(
    "incidents",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("ends_at", Double),
    Column("record", Text, nullable=False),
    Column("undo", LargeBinary),
    Index("incidents_by_end", "ends_at"),
)

adhoc_runs = Table(
    "adhoc_runs",
    metadata,
    Column("suite", Text, primary_key=True),
    Column("target", Text, primary_key=True),
    Column("reason", Text, primary_key=True),
    Column("task_class", Text, primary_key=True),
)

# Each press of Probe now. Those that have not ended are the leader's queue.
manual_runs = Table(
    "manual_runs",
    metadata,
    Column("id", _Serial, primary_key=True),
    Column("suite", Text, nullable=False),
    Column("target", Text, nullable=False),
    Column("ended_at", Double),
    Column("record", Text, nullable=False),
    Index("manual_runs_by_end", "ended_at"),
    sqlite_autoincrement=True,
)

batch_jobs = Table(
    "batch_jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("record", LargeBinary, nullable=False),
)

# The signals of one target, suite or service, and what their tests have learnt so far.
detector_state = Table(
    "detector_state",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("signals", Text, nullable=False),
    Column("state", LargeBinary, nullable=False),
)

# Each signal as it stood at the end of each hour.
signal_history = Table(
    "signal_history",
    metadata,
    Column("key", Text, primary_key=True),
    Column("hour", Integer, primary_key=True),
    Column("record", LargeBinary, nullable=False),
    Index("signal_history_by_hour", "hour"),
    sqlite_with_rowid=False,
)
