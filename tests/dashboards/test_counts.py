"""What panels and the documented query count, on histories in a real Prometheus."""

import re

import pytest

from dashboards.outputs import ROOT
from tests.dashboards.history import START, holding
from tests.dashboards.queries import PANEL_QUERIES, interpolated

END = 26 * 60  # minutes
USD_A_CALL = 0.006


def since(minute, total):
    return lambda t: total if t >= minute else None


def old(added_at=END - 30):
    return lambda t: 5000 + 100 * (t >= added_at)


def led(*turns):
    """Each turn is the minute from which a pod leads, or None does."""
    return lambda t: next((pod for minute, pod in reversed(turns) if t >= minute), None)


ALWAYS, NEWLY = led((0, "a")), led((END - 40, "a"))
# Each story has 100 calls in its last hour: who is scraped as leader, and each series' total.
STORIES = {
    "an old series": (ALWAYS, [old()]),
    "a new series": (ALWAYS, [since(END - 30, 100)]),
    "a series that is one scrape old": (ALWAYS, [since(END, 100)]),
    "a new series beside old ones": (ALWAYS, [since(0, 5000), since(END - 30, 100)]),
    "a new series with two batches": (ALWAYS, [lambda t: {END - 1: 40, END: 100}.get(t)]),
    "a new Prometheus and an old series": (NEWLY, [old()]),
    "a new Prometheus and a new series": (NEWLY, [since(0, 5000), since(END - 39, 100)]),
    "a failover and back": (
        led((0, "a"), (END - 50, None), (END - 48, "b"), (END - 20, None), (END - 18, "a")),
        [lambda t: 5000 + 60 * (t >= END - 49), since(END - 19, 40)],
    ),
    "windows that begin in a failover": (
        led((0, "a"), (118, None), (123, "b"), (END - 62, None), (END - 57, "a")),
        [old(END - 59)],
    ),
    "windows that begin in a long absence": (
        led((0, "a"), (60, None), (END - 40, "b")),
        [since(0, 5000), since(END - 30, 100)],
    ),
    "nobody leads just now": (led((0, "a"), (END - 3, None)), [since(END - 30, 100)]),
    "a new store": (
        led((0, "a"), (END - 45, "b")),
        [lambda t: 5000 if t < END - 45 else 100 * (t >= END - 30)],
    ),
    "a restored store": (ALWAYS, [lambda t: 5000 if t < END - 45 else old()(t) - 1000]),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    lines = []
    for story, (leader, totals) in STORIES.items():
        for t in (t for t in range(END + 1) if leader(t)):
            scraped, at = f'job="{story}",pod="{leader(t)}"', START + 60 * t
            lines.append(f"evalmon_leader{{{scraped}}} 1 {at}\n")
            for version, total in enumerate(each(t) for each in totals):
                labels = f'{scraped},service="{story}",model="m",service_version="{version}"'
                if total is not None:
                    lines += [
                        f'evalmon_traffic_calls_total{{{labels},outcome="ok"}} {total} {at}\n',
                        f"evalmon_traffic_cost_usd_total{{{labels}}} {total * USD_A_CALL} {at}\n",
                    ]
    with holding(tmp_path_factory.mktemp("counts"), lines) as server:
        yield server


def by_story(server, expr):
    found = server.query(expr, time=START + 60 * END + 1)
    return {one["metric"]["service"]: float(one["value"][1]) for one in found}


@pytest.mark.parametrize("window", ["1h", "1d"])
@pytest.mark.parametrize(
    ("panel", "expected"),
    [("Live calls", 100), ("Live traffic", 0.6), ("Live spend", 0.6), ("Spend by agent", 0.6)],
)
def test_a_panel_counts_every_call_once(server, panel, expected, window):
    [expr] = (expr for name, expr in PANEL_QUERIES.items() if f" {panel}: " in name)
    found = by_story(server, interpolated(expr, window=window, __range=window))
    assert found == pytest.approx(dict.fromkeys(STORIES, expected))


def test_so_does_the_documented_query(server):
    [expr] = re.findall(r"(?s)```promql\n(.+?)```", (ROOT / "docs/dashboards.md").read_text())
    assert by_story(server, expr) == pytest.approx(dict.fromkeys(STORIES, 0.6))


def test_nothing_else_is_documented_or_drawn_with_increase():
    """It is right only for counters that each process starts at zero, which `unless` tops up."""
    pages = [*ROOT.glob("docs/*.md"), *ROOT.glob("dashboards/runbooks/*.md"), ROOT / "README.md"]
    texts = {page.name: page.read_text() for page in pages} | PANEL_QUERIES
    pattern = r"\b(increase|rate)\((max|sum|evalmon_(traffic|judge|probe))"
    assert [name for name, text in texts.items() if re.search(pattern, text)] == []


def test_no_panel_depends_on_the_interval():
    """Prometheus 3 finds at most one point in a subquery whose step has reached its window."""
    assert [n for n, expr in PANEL_QUERIES.items() if re.search(r"interval|\$\w+:", expr)] == []
