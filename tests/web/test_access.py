import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

from monitor.store.database import Store, StoreError
from monitor.web import auth, health
from monitor.web.app import create_web_app
from tests.support.daemon import EVALMON
from tests.support.programs import run
from tests.support.simulated import config_in
from tests.support.site import GROUNDING, MARKUP, add_incident, site_in

TOKEN = "a-token-for-tests"
OPEN = ("/sign-in", "/static/{name}")
ELSEWHERE = "https://elsewhere.test"


@pytest.fixture
def token(monkeypatch):
    monkeypatch.setenv("EVALMON_TOKEN", TOKEN)


def routes_of(site):
    return [
        ("POST" if "POST" in route.methods else "GET", route.path)
        for route in site.app.routes
        if route not in health.ROUTES
    ]


def statuses(site, routes, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return {site.client.request(*route, headers=headers).status_code for route in routes}


def test_the_daemon_does_not_start_off_loopback_without_a_token(tmp_path):
    config = config_in(tmp_path, listen="0.0.0.0:9464")
    ended = run(EVALMON, "run", "-c", config.file, check=False)
    assert ended.returncode == 2
    assert "needs a token: set EVALMON_TOKEN" in ended.stderr


@pytest.mark.parametrize("given", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}", b"Bearer \xff"])
def test_every_page_and_api_route_needs_the_token(site, token, given):
    guarded = [route for route in routes_of(site) if route[1] not in OPEN]
    assert statuses(site, guarded, authorization=given) == {401}
    assert statuses(site, [("GET", "/api/status")], authorization=f"Bearer {TOKEN}") == {200}


def test_metrics_and_health_checks_stay_open(site, token):
    checks = [("GET", route.path) for route in health.ROUTES]
    assert statuses(site, checks, host="10.1.2.3:9464") == {200}


def test_an_alerts_link_survives_signing_in(site, token):
    form = site.client.get(f"/signal?{GROUNDING}")
    then = re.search('name="then" value="(.*?)"', form.text)[1].replace("&amp;", "&")
    assert "Index version" not in form.text
    assert site.client.post("/sign-in", data={"token": "no", "then": then}).status_code == 401
    reply = site.client.post("/sign-in", data={"token": TOKEN, "then": then})
    assert "HttpOnly" in reply.headers["set-cookie"]
    assert TOKEN not in reply.headers["set-cookie"]
    assert "Index version v2" in site.client.get(reply.headers["location"]).text
    site.client.post("/sign-out")
    assert site.client.get("/").status_code == 401


@pytest.mark.parametrize("then", ["/elsewhere.test", "\\elsewhere.test", "\t/x.test", ELSEWHERE])
def test_signing_in_never_leads_to_another_site(site, token, then):
    reply = site.client.post("/sign-in", data={"token": TOKEN, "then": then})
    assert re.match(r"/(\w|$)", reply.headers["location"])


def test_a_session_ends_with_time_or_a_new_token_and_cannot_be_extended(site, token, monkeypatch):
    cookie = auth.session(site.config.settings, site.now)

    def status(value):
        return statuses(site, [("GET", "/")], cookie=f"{auth.COOKIE}={value}")

    assert status(cookie) == {200}
    assert status(f"9{cookie}") == status("junk") == {401}
    monkeypatch.setenv("EVALMON_TOKEN", "another")
    assert status(cookie) == {401}
    monkeypatch.setenv("EVALMON_TOKEN", TOKEN)
    site.now += auth.SESSION_S
    assert status(cookie) == {401}


def test_signing_out_ends_that_session_alone_on_every_replica(site, token):
    first, second = (auth.session(site.config.settings, site.now) for _ in range(2))

    def status(site, cookie, route=("GET", "/calls")):
        return statuses(site, [route], cookie=f"{auth.COOKIE}={cookie}")

    with Store.open(site.config.settings.store_url) as store:
        app = create_web_app(replace(site.app.state.evalmon, store=store))
        replica = SimpleNamespace(client=TestClient(app, "http://127.0.0.1"))
        assert status(replica, first) == {200}
        assert status(site, first, ("POST", "/sign-out")) == {303}
        assert status(site, first) == status(replica, first) == {401}
        assert status(site, second) == status(replica, second) == {200}


def test_only_the_runbooks_open_to_a_session_that_cannot_be_checked(site, token, monkeypatch):
    def away(*_):
        raise StoreError("away")

    cookie = f"{auth.COOKIE}={auth.session(site.config.settings, site.now)}"
    monkeypatch.setattr(site.store, "read_now", away)
    assert statuses(site, [("GET", "/runbooks")], cookie=cookie) == {200}
    assert statuses(site, [("GET", "/sign-in"), ("GET", "/calls")], cookie=cookie) == {503}


@pytest.mark.parametrize("host", ["elsewhere.test:9464", "127.0.0.1.elsewhere.test", "a.test."])
def test_a_name_that_a_website_points_at_loopback_gets_nothing(site, host):
    assert statuses(site, [*routes_of(site), ("GET", "/metrics")], host=host) == {421}


@pytest.mark.parametrize("host", ["localhost:9464", "[::1]:1", "host.docker.internal:9464", "box"])
def test_a_scraper_may_use_any_private_name(site, host):
    assert statuses(site, [("GET", "/metrics")], host=host) == {200}


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": ELSEWHERE},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:3000"},
        {"sec_fetch_site": "cross-site", "sec_fetch_dest": "script"},
        {"sec_fetch_site": "same-site", "sec_fetch_dest": "iframe"},
    ],
)
def test_another_website_can_neither_read_nor_trigger(site, headers):
    assert statuses(site, routes_of(site), **headers) == {403}


def test_another_website_may_link_to_a_page_but_not_submit_a_form(site):
    navigation = {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}
    actions = [route for route in routes_of(site) if route[0] == "POST"]
    assert statuses(site, [("GET", "/signal")], **navigation) == {200}
    assert statuses(site, actions, **navigation) == {403}
    links = [("GET", path) for _, path in actions if path != "/sign-in"]
    assert statuses(site, links, **navigation) == {404}


def test_every_reply_has_a_strict_policy(site):
    for route in routes_of(site):
        headers = site.client.request(*route).headers
        assert headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["content-security-policy"]
        assert "frame-ancestors 'none'" in headers["content-security-policy"]
        assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("as_forwarded", ["", "/tools/evalmon"])
def test_every_link_works_under_a_prefix_that_an_ingress_strips_or_keeps(tmp_path, as_forwarded):
    with site_in(tmp_path, links={"evalmon": "https://ops.test/tools/evalmon/"}) as site:
        site.store.write_now(add_incident, MARKUP)
        seen, waiting = set(), {"/tools/evalmon/"}
        while waiting:
            seen.add(link := waiting.pop())
            assert link.startswith("/tools/evalmon/")
            address = as_forwarded + link.removeprefix("/tools/evalmon").replace("&amp;", "&")
            reply = site.client.get(address, headers={"host": "ops.test"})
            if reply.is_redirect:
                waiting.add(reply.headers["location"])
                continue
            assert reply.status_code == 200, link
            if "html" in reply.headers["content-type"]:
                waiting |= set(re.findall('(?:href|src)="(/[^"]*)"', reply.text)) - seen
        assert len(seen) > 30
        answer = {"seq": 1, "kind": "grounding", "answer": "pass"}
        headers = {"origin": "https://ops.test"}
        reply = site.client.post(f"{as_forwarded}/review/answer", data=answer, headers=headers)
        assert reply.headers["location"].startswith("/tools/evalmon/review?")
