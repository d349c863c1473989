"""Detector state by position, subjects and signals that name their parts, and plainer tables."""

import json
from collections import defaultdict
from typing import Any
from urllib.parse import urlencode

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TABLES = {
    "awaiting": "batch_jobs",
    "errands": "adhoc_runs",
    "notes": "kv",
    "rate_sums": "judged_rollups",
    "watches": "detector_state",
}
# Each struct's fields in order. `name:Struct` holds one struct, and `name:*Struct` a map of them.
_FIELDS = {
    "Limit": "cusum as_of block block_evidence incident lately reported",
    "Increments": "seen looked_at",
    "Silence": "last_at longest_gaps",
    "Baseline": "strata since at observations precision precision_squared pinned_error spread noise"
    " lagged last_z cycle",
    "Series": "baseline:Baseline rolling drift held_back recent open score depth is_in_doubt"
    " is_urgent mover mixed_hour",
    "Panel": "series:*Series closed_hour",
    "Lookout": "panel:Panel passed_on was_breached",
    "Judging": "hours judges first_hours lookouts:*Lookout objective:Limit new_claims:Increments",
    "Gated": "latest failing pinned onsets lacking_since",
    "TargetWatch": "since errors:Limit run run_since last_error obstacle",
    "SuiteWatch": "since scored_at down_at obstacle panel:Panel hours task_costs limits:*Limit"
    " usual_model latest_model judge kind gated:Gated",
    "ServiceWatch": "since panel:Panel judging:Judging silence:Silence errors:Limit"
    " new_errors:Increments slow:Limit new_slow:Increments usual_model",
}
_PARTS = ("suite", "target", "service", "task_class", "kind")


def upgrade() -> None:
    op.drop_index("rate_sums_by_hour", "rate_sums")
    for old, new in _TABLES.items():
        op.rename_table(old, new)
    op.create_index("judged_rollups_by_hour", "judged_rollups", ["hour"])
    op.create_table(
        "incidents",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("ends_at", sa.Double),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("undo", sa.LargeBinary),
    )
    op.create_index("incidents_by_end", "incidents", ["ends_at"])

    op.add_column("reviews", sa.Column("reviewer", sa.Text))

    _upgrade_ingest()
    _add_sums()
    _add_manual_runs()

    database = op.get_bind()
    database.execute(sa.text("DELETE FROM kv WHERE name = 'probing/overruns'"))
    ids = defaultdict(list)
    for name in database.scalars(sa.text("SELECT subject FROM detector_state")).all():
        query = sa.text("SELECT signals, state FROM detector_state WHERE subject = :old")
        signals, state = database.execute(query, {"old": name}).one()
        about = dict(zip(("target", "suite", "service"), json.loads(name), strict=True))
        database.execute(
            sa.text(
                "UPDATE detector_state SET subject = :new, state = :state WHERE subject = :old"
            ),
            {"old": name, "new": _id(about), "state": converted(state)},
        )
        for signal, labels in _named(signals):
            ids["/".join([signal, *labels.values()])].append(f"{signal}?{_id(labels)}")

    services = set(database.scalars(sa.text("SELECT DISTINCT service FROM rollups")))
    copy = (
        "INSERT INTO signal_history SELECT :new, hour, record FROM signal_history WHERE key = :old"
    )
    for key in database.scalars(sa.text("SELECT DISTINCT key FROM signal_history")).all():
        # A history that a target and a service shared goes to both.
        for new in ids.get(key) or [_guessed_id(key, services)]:
            database.execute(sa.text(copy), {"old": key, "new": new})
        database.execute(sa.text("DELETE FROM signal_history WHERE key = :old"), {"old": key})


def _upgrade_ingest() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    for name in ("trace", "response", "session"):
        op.add_column("calls", sa.Column(f"{name}_key", sa.BigInteger))
        op.create_index(f"calls_by_{name}", "calls", [f"{name}_key"])
    failed = sa.text("outcome = 'error'")
    op.create_index(
        "calls_failed", "calls", ["source", "at"], sqlite_where=failed, postgresql_where=failed
    )

    op.execute("CREATE TABLE old_traces AS SELECT key, record FROM traces")
    op.drop_table("traces")
    op.create_table(
        "traces",
        sa.Column("key", serial, primary_key=True, autoincrement=False),
        sa.Column("is_open", sa.Boolean, nullable=False),
        sa.Column("written_at", sa.Double, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
    op.execute(
        "INSERT INTO traces SELECT key, false, 0, NULL, record FROM old_traces WHERE true"
        " ON CONFLICT DO NOTHING"
    )
    op.drop_table("old_traces")
    op.create_index("traces_by_age", "traces", ["is_open", "written_at"])
    op.create_index("traces_due", "traces", ["due_at"])
    op.create_table(
        "trace_batches",
        sa.Column("seq", serial, primary_key=True),
        sa.Column("is_open", sa.Boolean, nullable=False),
        sa.Column("written_at", sa.Double, nullable=False),
        sa.Column("lookup_keys", sa.LargeBinary, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "outlines",
        sa.Column("trace_key", serial, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("service", sa.Text, nullable=False),
        sa.Column("has_failed", sa.Boolean, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
        sa.Column("environment", sa.Text, nullable=False),
    )
    in_order = ["has_failed", "at", "trace_key", "environment"]
    op.create_index("outlines_by_time", "outlines", in_order)
    op.create_index("outlines_by_service", "outlines", ["service", *in_order])


def _add_sums() -> None:
    numbers = (
        "calls cost_usd unpriced uncached cache_read cache_write cache_write_1h output errors slow"
        " invalid_calls tasks failed_tasks invalid_tasks priced_tasks claims unsupported_claims"
    )
    op.create_table(
        "summaries",
        sa.Column("service", sa.Text, primary_key=True),
        sa.Column("hour", sa.Integer, primary_key=True),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
    op.create_index("summaries_by_hour", "summaries", ["hour"])
    op.create_table(
        "sums",
        sa.Column("label", sa.Text, primary_key=True),
        sa.Column("period", sa.Text, primary_key=True),
        sa.Column("hour", sa.Integer, primary_key=True),
        sa.Column("service", sa.Text, primary_key=True),
        sa.Column("slice", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Double, nullable=False) for name in numbers.split()),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "label_values",
        sa.Column("hour", sa.Integer, primary_key=True),
        sa.Column("label", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "unsummed", sa.Column("before_hour", sa.Integer, primary_key=True, autoincrement=False)
    )
    # The leader sums the history once it has started.
    op.execute("INSERT INTO unsummed SELECT hour + 1 FROM rollups ORDER BY hour DESC LIMIT 1")


def _add_manual_runs() -> None:
    op.create_table(
        "manual_runs",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("suite", sa.Text, nullable=False),
        sa.Column("target", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double),
        sa.Column("record", sa.Text, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("manual_runs_by_end", "manual_runs", ["ended_at"])


def converted(state: bytes) -> bytes:
    try:
        saved = msgspec.msgpack.decode(state)
        if watch := saved["watch"]:
            if "task_costs" in watch:
                watch["task_costs"] = {"cost_p95": watch["task_costs"]}
            watch = [watch["type"].removesuffix("Watch").lower(), *_in_order(watch["type"], watch)]
        return msgspec.msgpack.encode([2, watch, saved["last_seq"], saved["updated_at"]])
    except (ValueError, LookupError, TypeError):
        return state  # it was damaged already, and its subject will say so


def _in_order(struct: str, values: dict[str, Any]) -> list[Any]:
    found = []
    for field in _FIELDS[struct].split():
        name, _, inner = field.partition(":")
        value = values[name]
        if inner.startswith("*"):
            value = {key: _in_order(inner[1:], item) for key, item in value.items()}
        elif inner:
            value = _in_order(inner, value)
        found.append(value)
    return found


def _named(signals: str) -> list[tuple[str, dict[str, str]]]:
    try:
        return [(signal["name"], signal["about"]) for signal in json.loads(signals)]
    except (ValueError, LookupError, TypeError):
        return []


def _id(about: dict[str, str]) -> str:
    return urlencode({part: about[part] for part in _PARTS if about.get(part)})


def _guessed_id(key: str, services: set[str]) -> str:
    """For a signal that is no longer watched, and may be again."""
    name, _, rest = key.partition("/")
    service, _, task_class = (rest, "", "") if rest in services else rest.rpartition("/")
    if name == "judge_drift":
        about = {"kind": rest}
    elif service in services:
        about = {"service": service, "task_class": task_class}
    else:
        parts = ("suite", "target", "task_class") if "/" in rest else ("target",)
        about = dict(zip(parts, rest.split("/", 2), strict=False))
    return f"{name}?{_id(about)}"
