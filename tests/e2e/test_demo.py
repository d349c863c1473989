"""`evalmon demo`, as a newcomer runs it."""

import os
import re
import signal
import socket
from contextlib import ExitStack, suppress

import pytest

from monitor.demo.incidents import INCIDENTS
from tests.dashboards.queries import AGAINST_BASELINES, has_data
from tests.support.daemon import EVALMON
from tests.support.demo import demo_process, get, printed_links, total
from tests.support.programs import run
from tests.support.waiting import free_port, wait_until


def assert_stops_cleanly(demo, folder, stop_signal):
    os.killpg(demo.pid, stop_signal)  # the whole group, as a terminal does
    assert demo.wait(60) == 0
    assert "Traceback" not in demo.output()
    assert list(folder.iterdir()) == []

    def is_alone():
        with suppress(ProcessLookupError):
            return os.killpg(demo.pid, 0)
        return True

    wait_until(is_alone, what="its children to end")


def test_it_shows_results_though_its_usual_port_is_taken(tmp_path):
    with ExitStack() as stack:
        with suppress(OSError):  # then something else has taken it
            stack.enter_context(socket.create_server(("127.0.0.1", 9464)))
        demo = stack.enter_context(demo_process(tmp_path))
        [url] = printed_links(demo)
        assert not url.endswith(":9464")
        assert demo.output().startswith("Everything here is simulated")
        assert re.search(r"support-assistant: .*% of claims grounded", demo.output())
        assert len(demo.output().splitlines()) <= 12
        assert "simulated-provider" in get(url).text
        for metric in ("evalmon_probe_runs_total", "evalmon_traffic_calls_total"):
            before = total(url, metric)
            demo.wait_until(lambda: total(url, metric) > before, 120, metric)  # noqa: B023
        assert_stops_cleanly(demo, tmp_path, signal.SIGINT)


def test_an_incident_goes_on_and_its_page_names_the_cause(tmp_path, prometheus):
    with demo_process(tmp_path, "--incident", "prompt-timestamp", "--port", free_port()) as demo:
        url, page = printed_links(demo)
        live = 'evalmon_traffic_calls_total{index_version="v1",model="claude-sonnet-4-6"'
        demo.wait_until(lambda: total(url, live) >= 3, 120, "live calls")
        found = get(page.replace("/signal", "/api/signal")).json()
        assert (found["signal"]["name"], found["signal"]["state"]) == ("cache_hit", "breached")
        cause = found["causes"][0]
        assert (cause["kind"], cause["value"]) == ("prompt_version", "v2")
        assert "prompt_version" in get(page).text

        server = prometheus([url])
        wait_until(lambda: server.query("evalmon_signal_baseline"), 60, "a scrape")
        # The demo exports no retrievals or feedback.
        excused = "Empty retrievals|Bad feedback"
        empty = [name for name, expr in AGAINST_BASELINES.items() if not has_data(server, expr)]
        assert [name for name in empty if not re.search(excused, name)] == []
        assert_stops_cleanly(demo, tmp_path, signal.SIGTERM)


@pytest.mark.parametrize("stop_signal", [signal.SIGINT, signal.SIGTERM])
def test_it_can_be_stopped_while_it_replays(tmp_path, stop_signal):
    with demo_process(tmp_path, "--incident", "grounding-decay", "--port", free_port()) as demo:
        demo.wait_until(lambda: list(tmp_path.glob("*/evalmon.db-wal")), 120, "the store")
        assert_stops_cleanly(demo, tmp_path, stop_signal)
        assert "Open http" not in demo.output()


def test_a_port_that_was_asked_for_and_is_taken_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = run(EVALMON, "demo", "--port", port, check=False)
    assert done.returncode == 2
    assert f"cannot listen on port {port}: Address already in use" in done.stderr


def test_incidents_are_listed_and_a_mistyped_one_is_suggested():
    lines = run(EVALMON, "demo", "--incident", "list").stdout.splitlines()
    assert [line.split()[0] for line in lines[1:]] == list(INCIDENTS)
    done = run(EVALMON, "demo", "--incident", "outrage", check=False)
    assert done.returncode == 2
    assert "Did you mean outage?" in done.stderr
