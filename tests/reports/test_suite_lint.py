import pytest

from monitor.config.errors import ConfigError
from monitor.core.clock import DAY, HOUR
from monitor.core.signal import Signal, State, Subject
from monitor.load import load, load_lazily
from monitor.prober.record import record
from monitor.reports.status import status_of
from monitor.reports.suite_lint import advice, advice_on_files, from_history, keep
from monitor.store import signals
from monitor.store.database import Store
from tests.support.suites import cases_of, result_of, suite_in

NOW = 1_800_000_000  # 2027-01-15


@pytest.fixture
def store():
    with Store.in_memory() as store:
        yield store


def advised(store, folder, results=()):
    config = load(folder / "evalmon.yaml")
    for result in results:
        store.write_now(record, config, [result], result.at)
    return "\n".join(store.read_now(advice, config, NOW))


@pytest.mark.parametrize(
    ("kind", "count", "keys", "expected"),
    [
        ("format", 30, {"owner": ""}, "s: it has no owner"),
        ("format", 29, {}, "too few cases (29)"),
        ("refusal", 30, {}, "0% prohibited (aim for 30%), 0% edge (aim for 40%)"),
        ("regression", 30, {}, "0% regression seeds"),
        ("latency", 30, {}, "30 of 30 cases have the task_class default"),
        ("adversarial", 30, {"refreshed": "2026-10-01"}, "last refreshed on 2026-10-01"),
    ],
)
def test_what_a_suites_file_shows(store, tmp_path, kind, count, keys, expected):
    suite_in(tmp_path, kind, count, **keys)
    assert expected in advised(store, tmp_path)


def test_only_a_seed_that_has_been_quiet_for_90_days_is_named(store, tmp_path):
    suite = suite_in(tmp_path, "regression", cases_of("regression", 30, is_regression_seed_for="B"))
    quiet, failed, young = suite.cases[:3]
    results = [
        result_of(suite, quiet, at=NOW - 90 * DAY),
        result_of(suite, failed, at=NOW - 90 * DAY),
        result_of(suite, failed, "fail", at=NOW - 80 * DAY),
        result_of(suite, young, at=NOW - 60 * DAY),
    ]
    assert "no failure in 90 days for the seeds c0;" in advised(store, tmp_path, results)


@pytest.mark.parametrize(("days", "is_stale"), [(60, False), (89, True)])
def test_an_adversarial_set_goes_stale(store, tmp_path, days, is_stale):
    suite = suite_in(tmp_path, "adversarial", 1)
    results = [result_of(suite, suite.cases[0], at=NOW - days * DAY)]
    assert ("no new case in a quarter" in advised(store, tmp_path, results)) == is_stale


@pytest.mark.parametrize(("hours", "is_late"), [(23, False), (25, True)])
def test_a_breach_waits_a_day_for_review(store, tmp_path, hours, is_late):
    suite = suite_in(tmp_path, "adversarial", 1)
    results = [result_of(suite, suite.cases[0], "fail", at=NOW - hours * HOUR)]
    assert ("1 adversarial breach unreviewed" in advised(store, tmp_path, results)) == is_late


@pytest.mark.parametrize(
    ("days", "bad_day", "is_stable"), [(62, None, True), (50, None, False), (62, 9, False)]
)
def test_a_stable_advisory_suite_could_block(store, tmp_path, days, bad_day, is_stable):
    suite_in(tmp_path, "format", blocking=False)
    for day in reversed(range(days)):
        state = State.BREACHED if day == bad_day else State.OK
        signal = Signal(name="rate", about=Subject(suite="s", target="t"), state=state, threshold=1)
        store.write_now(signals.add_history, [signal], NOW - day * DAY)
    store.write_now(signals.save, "s", [signal], b"")
    assert advised(store, tmp_path).endswith("consider `blocking: true`") == is_stable


def test_status_has_the_advice_and_keeps_it_up_to_date(store, tmp_path):
    suite_in(tmp_path, "adversarial", 30, refreshed="2026-10-20")
    config = load(tmp_path / "evalmon.yaml")
    fresh, stale = (store.read_now(status_of, config, at).advice for at in (NOW, NOW + 5 * DAY))
    assert set(stale) - set(fresh) == {
        "s: it was last refreshed on 2026-10-20; add 5 to 10 fresh attacks"
    }


def test_the_daemons_reading_of_history_serves_only_while_it_is_fresh(store, tmp_path):
    suite = suite_in(tmp_path, "regression", cases_of("regression", 3, is_regression_seed_for="B"))
    config = load(tmp_path / "evalmon.yaml")
    passed = [result_of(suite, case, at=NOW - 100 * DAY) for case in suite.cases]
    assert "90 days" in advised(store, tmp_path, passed)
    store.write_now(keep, store.read_now(from_history, config, NOW), NOW)
    failed = [result_of(suite, case, "fail", at=NOW) for case in suite.cases]
    assert "90 days" in advised(store, tmp_path, failed)
    assert "90 days" not in "".join(store.read_now(advice, config, NOW + 3 * HOUR))


def test_status_reads_no_suite_while_the_daemons_advice_is_fresh(store, tmp_path):
    suite = suite_in(tmp_path, "regression", cases_of("regression", 3))
    store.write_now(keep, store.read_now(from_history, load(tmp_path / "evalmon.yaml"), NOW), NOW)
    suite_in(tmp_path, "regression", cases_of("regression", 2))
    edited = load(tmp_path / "evalmon.yaml")
    assert "too few cases (2)" in "".join(store.read_now(advice_on_files, edited, NOW))

    suite.file.write_text("cases: [")
    broken = load_lazily(tmp_path / "evalmon.yaml")
    assert "too few cases (3)" in "".join(store.read_now(status_of, broken, NOW).advice)
    with pytest.raises(ConfigError, match=suite.file.name):
        store.read_now(status_of, broken, NOW + 3 * HOUR)
