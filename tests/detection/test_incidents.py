"""Which alerts make one incident, and what the daemon, its API and its commands do with one."""

import json

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from monitor.cli.main import app
from monitor.config.settings import Settings
from monitor.core.clock import DAY, HOUR, MINUTE
from monitor.core.signal import Signal, State, Subject
from monitor.detection import incident_log
from monitor.detection.incidents import IncidentTracker
from monitor.export import catalogue as metrics
from monitor.export import gauges
from monitor.store import events, signals
from tests.backtest.calls import START
from tests.support.site import site_in, slowed_site

SHOP = Subject(service="shop")


def breach(name, onset, urgent=False, about=SHOP):
    state = State.BREACHED
    return Signal(name=name, about=about, state=state, onset=onset, urgent=urgent, baseline=1.0)


def incidents_after(*moments, settings=None):
    """Each moment is its hour, and the signals that are then in trouble."""
    tracker, found = IncidentTracker(settings or Settings()), {}
    for hour, *troubled in moments:
        found |= {i.id: i for i in tracker.observe("shop", troubled, [], START + hour * HOUR)}
    return [incident for incident in found.values() if incident.firings]


def test_signals_that_begin_together_are_one_incident_with_one_page():
    slow, worse = breach("ttft", START, True), breach("grounding", START + HOUR, True)
    [incident] = incidents_after((1, slow), (5, slow, worse), (6, worse), (7,))
    assert [(f.name, bool(f.paged_at)) for f in incident.firings] == [
        ("ttft", True),
        ("grounding", False),
    ]
    assert incident.end == START + 7 * HOUR


def test_an_outage_pages_though_its_incident_has():
    slow, down = breach("ttft", START, True), breach("availability", START + HOUR, True)
    [incident] = incidents_after((1, slow), (1.1, slow, down))
    assert all(firing.paged_at for firing in incident.firings)


def test_a_later_onset_or_another_environment_is_another_incident():
    dear, slow = breach("cost", START), breach("ttft", START + 9 * HOUR)
    elsewhere = breach("ttft", START, about=Subject(service="shop", environment="eu"))
    assert len(incidents_after((1, dear, elsewhere), (10, dear, elsewhere, slow))) == 3


def test_a_service_joins_the_outage_of_the_target_that_it_depends_on():
    model = {"api": "anthropic", "model": "claude-sonnet-4-6"}
    targets = {"provider": model, "app": model | {"upstream": "provider", "service": "shop"}}
    down = [breach("availability", START, True, a) for a in (Subject(target="provider"), SHOP)]
    assert len(incidents_after((1, *down))) == 2
    settings = Settings.model_validate({"targets": targets})
    assert len(incidents_after((1, *down), settings=settings)) == 1


def test_a_service_and_the_probes_through_it_share_one_release():
    model = {"api": "anthropic", "model": "claude-sonnet-4-6", "service": "shop"}
    tracker = IncidentTracker(Settings.model_validate({"targets": {"app": model}}))
    changes = [
        events.Event(START + late_s, "model", source, "small", "large")
        for source, late_s in (("shop", 0), ("app", 600))
    ]
    for about in (SHOP, Subject("heartbeat", "app")):
        tracker.observe(about.id, [breach("model_mix", START, about=about)], changes, START + HOUR)
    assert [len(incident.firings) for incident in tracker.recent] == [2]


@pytest.mark.parametrize(("corrected", "onset_h"), [(False, 6), (None, 0)])
def test_a_judged_rates_onset_is_a_release_that_came_hours_after_its_estimate(corrected, onset_h):
    release = events.Event(START + 6 * HOUR, "index_version", "shop", "v1", "v2")
    signal = replace(breach("grounding" if onset_h else "cache_hit", START), corrected=corrected)
    [incident] = IncidentTracker(Settings()).observe("shop", [signal], [release], START + 8 * HOUR)
    assert incident.onset == START + onset_h * HOUR


def test_an_outage_is_not_dated_from_a_release_that_calls_survived():
    release = events.Event(START - 100, "prompt_version", "shop", "v1", "v2")
    down = replace(breach("availability", START, True), baseline=None)
    [incident] = IncidentTracker(Settings()).observe("shop", [down], [release], START + 200)
    assert (incident.onset, incident.change) == (START, release)


def test_a_ticket_that_returns_with_a_new_page_joins_that_page():
    def slowdown(hour):
        onset = START + hour * HOUR
        page, ticket = breach("duration", onset, True), breach("duration_p95", onset)
        return (hour + 0.5, page), (hour + 0.8, page, ticket), (hour + 1,)

    first, second = incidents_after(*slowdown(3), *slowdown(10))
    assert (len(first.firings), len(second.firings), first.end) == (2, 2, START + 4 * HOUR)


def test_a_ticket_that_returns_each_day_fires_twice_but_each_days_page_is_news():
    def daily(urgent):
        for day in range(9):
            yield 24 * day + 1, breach("ttft", START + day * DAY, urgent)
            yield (24 * day + 4,)

    [incident] = incidents_after(*daily(False))
    assert (len(incident.firings), incident.end) == (2, START + 8 * DAY + 30 * HOUR)
    assert len(incidents_after(*daily(True))) == 9


def test_a_moments_blindness_is_no_incident():
    blind = Signal(name="traffic", about=SHOP, state=State.NO_DATA, blind=True)
    assert not incidents_after((1, blind), (1.05,))
    assert incidents_after((1, blind), (1.1,))[0].start == START + HOUR + 5 * MINUTE


def test_the_gauges_hold_back_a_second_page_and_hold_a_returning_ticket(tmp_path):
    def exported(connection, metric, *troubled):
        site.now += HOUR
        incident_log.record(connection, site.config.settings, SHOP.id, troubled, site.now)
        calm = [Signal(name="cost", about=SHOP, state=State.OK)] * (not troubled)
        signals.save(connection, SHOP.id, [*troubled, *calm], b"")
        signals.note_analysed(connection, site.now)
        return {
            dict(labels)["signal"]: value
            for batch in gauges.read(connection, site.config.settings, site.now)
            for (name, labels, _), value in batch.gauges.items()
            if name == metric.name
        }

    with site_in(tmp_path) as site:
        both = breach("ttft", site.now, True), breach("refusal", site.now + 1, True)
        found = site.store.write_now(exported, metrics.SIGNAL_URGENT, *both)
        assert found == {"ttft": 1, "refusal": 0}
        held = [
            site.store.write_now(exported, metrics.SIGNAL_RECURRING, *troubled)
            for troubled in ([breach("cost", site.now)], []) * 2
        ]
        assert held == [{}, {}, {"cost": 1}, {"cost": 1}]


@pytest.fixture
def slowed(tmp_path, monkeypatch):
    with slowed_site(tmp_path) as site:
        monkeypatch.setattr("time.time", lambda: site.now)
        yield site


def test_one_accept_ends_the_whole_incident_and_can_be_undone(slowed):
    breached, [incident] = slowed.breached(), slowed.status().incidents
    assert len(breached) >= 2
    assert {s.key for s in incident.signals} == breached
    assert {s.onset for s in slowed.status().signals if s.key in breached} == {slowed.released.at}
    page = f"/signal?signal={min(breached)}"
    assert "Prompt version changed from v1 to v2" in slowed.client.get("/incident?incident=1").text

    def post(action, number=incident.id):
        return slowed.client.post(f"/api/incident/{action}?incident={number}")

    assert (post("undo").status_code, post("accept", 99).status_code) == (409, 404)
    assert set(post("accept").json()["accepted"]) == breached
    slowed.an_hour()
    assert (slowed.breached(), slowed.status().incidents) == (set(), [])
    assert "Undo the Accept" in slowed.client.get(page).text

    assert post("undo").status_code == 200
    slowed.an_hour()
    assert slowed.breached() == breached
    [again] = slowed.client.get("/api/incidents").json()["incidents"]
    assert (again["id"], again["end"], len(again["signals"])) == (incident.id, None, len(breached))

    def command(*words):
        return CliRunner().invoke(app, [*words, "-c", str(slowed.config.file)])

    assert command("status").stdout.startswith("Incident")
    assert (
        set(json.loads(command("incidents", "1", "--accept", "--json").stdout)["accepted"])
        == breached
    )
    assert "accepted after" in command("incidents").stdout
    assert command("incidents", "1", "--undo").exit_code == 0
    assert slowed.breached() == breached
    assert command("incidents", "--accept").exit_code == 2
