from random import Random

import pytest

from monitor.core.call import ErrorClass, Failure, Timing
from monitor.core.clock import HOUR
from monitor.core.rollup import Rollup, SeriesKey
from monitor.core.signal import Signal, State, Subject
from monitor.core.sketch import sketch_of
from monitor.explain.explain import explain
from monitor.explain.origin import Side
from monitor.explain.render import markdown
from monitor.prober.record import record
from monitor.reports.overview import NoSuchSignal, find, query_for
from monitor.reports.reviews import queue
from monitor.store import calls, events, rollups, schema, signals
from monitor.store.database import Store
from tests.detection.test_like_with_like import MODELS, Shop
from tests.store.records import call
from tests.support.simulated import config_in
from tests.support.site import NOW, ONSET
from tests.support.suites import cases_of, result_of, suite_in

HOURS = range(int(NOW // HOUR) - 30, int(NOW // HOUR))


@pytest.fixture
def store():
    with Store.in_memory() as store:
        yield store


def explained(store, config, name, about, **fields):
    signal = Signal(
        name=name, about=Subject(**about), **{"state": State.BREACHED, "onset": ONSET} | fields
    )
    store.write_now(signals.save, "s", [signal], b"")
    store.write_now(signals.note_analysed, NOW)
    return store.read_now(explain, config, query_for(signal), NOW)


def add_traffic(store, rollup_of):
    parts = {
        (hour, SeriesKey("shop", "m", (("task_class", name),))): rollup_of(
            name, hour * HOUR >= ONSET
        )
        for hour in HOURS
        for name in ("short", "long")
    }
    store.write_now(rollups.add, parts)


@pytest.mark.parametrize(("slowed", "cause"), [({"long"}, "long"), ({"long", "short"}, "b")])
def test_a_class_is_the_cause_only_if_it_slowed_alone(store, tmp_path, slowed, cause):
    rng = Random(1)

    def rollup_of(name, is_after):
        factor = 1.5 if is_after and name in slowed else 1
        times = [factor * rng.lognormvariate(0, 0.3) for _ in range(50)]
        return Rollup({"calls": 50}, sketches={"ttft_s": sketch_of(times)})

    add_traffic(store, rollup_of)
    for event in ((ONSET, "config", "", "a", "b"), (ONSET, "model", "another", "m", "n")):
        store.write_now(events.add, events.Event(*event))
    found = explained(store, config_in(tmp_path), "ttft", {"service": "shop", "task_class": "long"})
    assert found.causes[0].value == cause
    assert [change.kind for change in found.changes] == ["config"]
    assert found.origin.paths[0].after.count == 300


def test_a_slow_model_is_named_though_the_other_has_longer_answers(store, tmp_path):
    shop = Shop()
    for hour in HOURS:
        shop.now = hour * HOUR
        change = {"minor_slow": 2, "answer": 400} if hour * HOUR >= ONSET else {}
        store.write_now(
            rollups.add, {(hour, k): r for k, r in shop.rollups(HOUR, **change).items()}
        )
    found = explained(store, config_in(tmp_path), "duration", {"service": "shop"})
    assert (found.causes[0].kind, found.causes[0].value) == ("model", MODELS[1])
    slower = found.slices[0]
    assert slower.after.value / slower.before.value == pytest.approx(2, rel=0.1)


def test_a_rise_in_cost_is_split(store, tmp_path):
    shop = Shop()
    for hour in HOURS:
        shop.now = hour * HOUR
        change = {"added": 1000} if hour * HOUR >= ONSET else {}
        store.write_now(
            rollups.add, {(hour, k): r for k, r in shop.rollups(HOUR, **change).items()}
        )
    found = explained(store, config_in(tmp_path), "cost", {"service": "shop"}, unit="usd")
    expected = {"price": 1, "model": 1, "cache": 1, "tokens": 1.46}
    assert found.cost_split == pytest.approx(expected, abs=0.03)
    assert (found.causes[-1].kind, found.causes[-1].value) == ("cost", "tokens")
    assert "2,160 tasks cost $" in found.spend
    assert "That is 1.5 times the earlier mean" in found.spend


def test_a_change_is_suspect_up_to_the_breach_and_no_later(store, tmp_path):
    about = {"service": "shop"}
    breached = Signal(name="cost", about=Subject(**about), state=State.BREACHED)
    store.write_now(signals.add_history, [breached], ONSET + 3 * HOUR)
    for hours, version in ((3, "v2"), (5, "the fix")):
        change = events.Event(ONSET + hours * HOUR, "prompt_version", "shop", "v1", version)
        store.write_now(events.add, change)
    found = explained(store, config_in(tmp_path), "cost", about)
    assert [cause.value for cause in found.causes] == ["v2"]


def test_several_edits_of_the_config_are_one_suspect(store, tmp_path):
    for seconds, digest in ((-600, "b"), (-60, "c")):
        store.write_now(events.add, events.Event(ONSET + seconds, "config", "", "a", digest))
    found = explained(store, config_in(tmp_path), "cost", {"service": "shop"})
    assert ([cause.value for cause in found.causes], len(found.changes)) == (["c"], 2)


def test_probes_of_another_class_do_not_clear_the_provider(store, tmp_path):
    cases = cases_of("latency", 20) + cases_of("latency", 2, "long", task_class="long")
    suite = suite_in(tmp_path, "latency", cases)
    target = {"api": "openai", "model": "gpt-4.1", "service": "shop"}
    config = config_in(tmp_path, targets={"t": target})

    def seconds(task_class, is_after):
        return 2 if is_after and task_class == "long" else 1

    add_traffic(store, lambda *of: Rollup(sketches={"total_s": sketch_of([seconds(*of)] * 50)}))
    results = [
        result_of(suite, case, at=at, seconds=seconds(case.task_class, at >= ONSET))
        for at in (hour * HOUR for hour in HOURS[-12:])
        for case in suite.cases
    ]
    store.write_now(record, config, results, NOW)
    found = explained(store, config, "duration", {"service": "shop", "task_class": "long"})
    assert found.origin.side == Side.PROVIDER


@pytest.mark.parametrize(("value", "causes"), [(0.9, ["overloaded"]), (0.999, [])])
def test_a_burn_alerts_page_has_a_cause_before_the_signal_is_breached(
    store, tmp_path, value, causes
):
    def rollup_of(_, is_after):
        return Rollup({"calls": 100, "error": 10 * is_after, "error:overloaded": 10 * is_after})

    add_traffic(store, rollup_of)
    standing = {"state": State.OK, "onset": None, "higher_is_worse": False, "threshold": 0.995}
    about = {"service": "shop"}
    found = explained(store, config_in(tmp_path), "availability", about, value=value, **standing)
    assert [cause.value for cause in found.causes] == causes


def test_a_service_that_breaks_in_its_first_hour_has_a_cause(store, tmp_path):
    hour, samples, sums = int(NOW // HOUR) - 1, [], {}
    onset = (hour + 0.5) * HOUR
    for version, start, errors in (("v1", onset - 60, 0), ("v2", onset, 30)):
        where = SeriesKey("shop", "m", (("index_version", version),))
        sums[hour, where] = Rollup({"calls": 30, "error": errors, "error:timeout": errors})
        error = Failure(ErrorClass.TIMEOUT, "") if errors else None
        for at in range(int(start), int(start) + 30):
            samples.append(calls.Sample(call(at, at=at, error=error), where, 1.0))
    store.write_now(rollups.add, sums)
    store.write_now(calls.add_samples, samples)
    found = explained(store, config_in(tmp_path), "availability", {"service": "shop"}, onset=onset)
    (live,) = found.origin.paths
    assert (live.before.value, live.after.value, live.after.count) == (1, 0, 30)
    assert [cause.value for cause in found.causes] == ["v2", "timeout"]
    assert found.origin.side == Side.US


def test_a_target_that_does_not_stream_is_explained_by_its_durations(store, tmp_path):
    suite = suite_in(tmp_path, "latency", 2)
    config = config_in(tmp_path, targets={"t": {"api": "openai", "model": "gpt-4.1"}})
    results = [
        result_of(suite, case, at=hour * HOUR, timing=Timing(total_s=9.0))
        for hour in HOURS
        for case in suite.cases
    ]
    store.write_now(record, config, results, NOW)
    found = explained(store, config, "latency_budget", {"suite": "s", "target": "t"})
    assert (found.compared, len(found.calls)) == ("Typical duration", 2)
    assert found.origin.side == Side.PROVIDER


@pytest.mark.parametrize(
    ("kind", "fields", "criteria"),
    [
        ("regression", {"rubric": ["Greets"]}, ["Greets"]),
        ("refusal", {"category": "benign"}, ["It does what was asked."]),
    ],
)
def test_a_reviewer_is_shown_the_cases_standard(store, tmp_path, kind, fields, criteria):
    suite = suite_in(tmp_path, kind, cases_of(kind, 1, **fields))
    config = config_in(tmp_path, targets={"t": {"api": "openai", "model": "gpt-4.1"}})
    store.write_now(record, config, [result_of(suite, suite.cases[0])], NOW)
    review = {"call_seq": 1, "kind": kind, "queued_at": NOW, "weight": 1, "judge": "j"}
    review |= {"is_drawn": True, "is_breach": False, "judge_fails": False}
    store.write_now(lambda connection: connection.execute(schema.reviews.insert(), review))
    assert store.read_now(queue, config, None).review.criteria == criteria


def test_a_signal_is_found_from_a_part_of_its_name_or_suggested():
    def signal(name, service, state=State.OK):
        return Signal(name=name, about=Subject(service=service), state=state)

    known = [signal("cost", "a"), signal("cost_p95", "a"), signal("cost", "b", State.BREACHED)]
    assert find(known, {"signal": "cost", "service": "a"}) is known[0]
    assert find(known, {"signal": "P95"}) is known[1]
    assert find(known, {"signal": "cost"}) is find(known, {}) is known[2]
    with pytest.raises(NoSuchSignal) as raised:
        find(known, {"signal": "cots", "service": "b"})
    assert raised.value.miss.suggestions == [known[2]]


def application_and_provider(tmp_path):
    provider = {"api": "openai", "model": "gpt-4.1"}
    return config_in(
        tmp_path, targets={"p": provider, "t": provider | {"upstream": "p", "service": "shop"}}
    )


@pytest.mark.parametrize(
    ("last_call_after_s", "expected"), [(-5, "silent"), (20, "silent"), (170, "unknown")]
)
def test_calls_from_before_the_onset_do_not_make_live_traffic_steady(
    store, tmp_path, last_call_after_s, expected
):
    """The application has failed every probe for the last three minutes of an hour."""
    suite, onset = suite_in(tmp_path, "latency", 1), NOW - 180
    config = application_and_provider(tmp_path)
    hourly = {
        (hour, SeriesKey("shop", "m")): Rollup(
            {"calls": 30}, last_at=min((hour + 1) * HOUR - 1, onset + last_call_after_s)
        )
        for hour in HOURS
    }
    store.write_now(rollups.add, hourly)
    results = [
        result_of(
            suite,
            suite.cases[0],
            at=at,
            error=Failure(ErrorClass.SERVER, "") if at >= onset else None,
        )
        for at in range(int(NOW - HOUR), int(NOW), 30)
    ]
    store.write_now(record, config, results, NOW)
    found = explained(store, config, "availability", {"target": "t"}, onset=onset)
    assert (found.origin.paths[0].role, found.origin.paths[0].movement) == ("live", expected)


def test_the_hour_of_the_onset_does_not_dilute_what_came_after(store, tmp_path):
    onset = ONSET + HOUR / 2

    def rollup_in(hour):
        errors = round(100 * min(max(hour + 1 - onset / HOUR, 0), 1))
        return Rollup({"calls": 100, "error": errors}, last_at=(hour + 1) * HOUR - 1)

    store.write_now(rollups.add, {(h, SeriesKey("shop", "m")): rollup_in(h) for h in HOURS})
    found = explained(store, config_in(tmp_path), "availability", {"service": "shop"}, onset=onset)
    (live,) = found.origin.paths
    assert (live.before.value, live.after.value, live.since) == (1, 0, ONSET + HOUR)


def test_probes_are_compared_with_the_same_probes(store, tmp_path):
    """Only the cheap case has run since the onset, with a new one that has no past."""
    suite = suite_in(tmp_path, "latency", 3)
    config = config_in(
        tmp_path, targets={"t": {"api": "openai", "model": "gpt-4.1", "service": "shop"}}
    )
    cheap, dear, new = suite.cases
    results = [
        result_of(suite, case, at=hour * HOUR, cost_usd=usd)
        for hour in HOURS
        for case, usd in [(cheap, 0.00007), (dear, 0.01) if hour * HOUR < ONSET else (new, 1)]
    ]
    store.write_now(record, config, results, NOW)
    direct = explained(store, config, "cost", {"service": "shop"}, unit="usd").origin.paths[-1]
    assert (direct.before.value, direct.after.value) == pytest.approx((0.00007, 0.00007))
    assert direct.movement == "steady"


def test_errors_have_a_table_of_their_own_and_the_markdown_names_urgency_and_owner(store, tmp_path):
    def rollup_of(_, is_after):
        return Rollup({"calls": 100, "error": 10 * is_after, "error:overloaded": 10 * is_after})

    add_traffic(store, rollup_of)
    standing = {"urgent": True, "owner": "payments"}
    found = explained(store, config_in(tmp_path), "availability", {"service": "shop"}, **standing)
    text = markdown(found)
    assert "**Urgency:** urgent\n\n**Owner:** payments" in text
    errors, others = text.split("Calls that fail, by error")[1].split("Calls answered, by slice")
    assert "| error overloaded | 0.0% | 4,800 | 10.0% |" in errors
    assert "overloaded" not in others.split("##")[0]


def test_only_trouble_that_began_with_it_is_shown_beside_a_breach(store, tmp_path):
    others = [
        Signal(name=name, about=Subject(service="shop"), state=State.BREACHED, onset=onset)
        for name, onset in (("refusal", ONSET + HOUR), ("ttft", ONSET - 9 * HOUR))
    ]
    store.write_now(signals.save, "others", others, b"")
    found = explained(store, config_in(tmp_path), "cost", {"service": "shop"})
    assert [signal.name for signal in found.related] == ["refusal"]


def test_a_suite_that_fails_its_first_round_does_not_blame_the_provider(store, tmp_path):
    suite = suite_in(tmp_path, "format", 10)
    config = config_in(tmp_path, targets={"t": {"api": "openai", "model": "gpt-4.1"}})
    store.write_now(
        record, config, [result_of(suite, c, "fail", at=ONSET) for c in suite.cases], NOW
    )
    found = explained(store, config, "format_pass_rate", {"suite": "s", "target": "t"})
    assert (found.origin.side, "provider" in {c.kind for c in found.causes}) == (
        Side.CANNOT_TELL,
        False,
    )
    assert "since its first probes" in found.origin.sentence
