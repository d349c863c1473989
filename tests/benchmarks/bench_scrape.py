"""How long /metrics takes: python -m tests.benchmarks.bench_scrape

The real daemon, with three models in each service and four task classes for each target. It is
scraped while it probes the simulated provider, analyses, and receives 300 calls a second.

Then its memory, with as much as the default caps admit (`caps`), and on a store that holds more
(`upgrade`). Name any of `speed`, `caps` and `upgrade` to run only those.
"""

import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from threading import Event

import httpx
import psutil
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from monitor.config.settings import Traffic
from monitor.core.call import ErrorClass
from monitor.core.clock import HOUR
from monitor.core.metrics import MetricBatch
from monitor.core.rollup import Rollup, SeriesKey
from monitor.core.sketch import sketch_of
from monitor.demo.serving import serve
from monitor.detection.evaluator import Evaluator
from monitor.export import catalogue as metrics
from monitor.ingest.cardinality import MAX_VALUE_BYTES, MAX_VALUES, CardinalityLimiter
from monitor.ingest.writer import count_metrics
from monitor.load import load
from monitor.store import rollups, totals
from monitor.store.database import Store
from tests.support.daemon import Daemon, peak_mib
from tests.support.otlp_load import chat_span, deliver, request_of
from tests.support.simulated import simulated_provider, write_suite
from tests.support.waiting import wait_until

TARGETS, SERVICES = 5, 50
MODELS = ("claude-haiku-4-5", "claude-sonnet-4-6", "claude-opus-4-7")
TASK_CLASSES = ("short", "medium", "long", "tools")
CALLS_A_MODEL = 100
SCRAPES = 20
MAX_S = 0.07
MAX_TIMES_SLOWER = 15  # at ten times the size
MAX_MIB = 768  # the chart's limit


def batch(rng, service):
    spans = [
        chat_span(
            rng,
            {"gen_ai.response.model": model, "task_class": rng.choice(TASK_CLASSES[:2])},
            duration_s=rng.lognormvariate(1.3, 0.8),
        )
        for model in MODELS * CALLS_A_MODEL
    ]
    return request_of(spans, f"service-{service}").SerializeToString()


def one_a_second(rng, services, done):
    while not done.wait(1):
        yield batch(rng, rng.randrange(services))


def scrape(url):
    with httpx.Client(trust_env=False, timeout=60) as client:
        for _ in range(SCRAPES):
            time.sleep(0.37)  # out of step with the daemon's own tasks
            started = time.perf_counter()
            reply = client.get(f"{url}/metrics").raise_for_status()
            yield time.perf_counter() - started, reply.content.count(b"\n")


def measure(scale):
    """The median, in seconds."""
    rng, services, done = Random(0), SERVICES * scale, Event()
    cases = [{"id": name, "input": "Say hello.", "task_class": name} for name in TASK_CLASSES]
    with tempfile.TemporaryDirectory() as folder, simulated_provider() as provider:
        write_suite(Path(folder), "latency", cases)
        targets = {f"target-{n}": provider.openai for n in range(TARGETS * scale)}
        config = {"targets": targets, "suites": ["probes"], "traffic": {"settle": "1s"}}
        with Daemon(config, folder) as daemon, ThreadPoolExecutor(1) as thread:
            deliver(daemon.otlp_url, (batch(rng, n) for n in range(services)))

            def all_are_watched():
                time.sleep(2)
                watched = daemon.samples("evalmon_signal_no_data", signal="availability")
                return len(watched) >= services + len(targets)

            wait_until(all_are_watched, 300)
            sending = thread.submit(deliver, daemon.otlp_url, one_a_second(rng, services, done))
            try:
                times, lines = zip(*scrape(daemon.url), strict=True)
            finally:
                done.set()
            sending.result()
            print(
                f"{len(targets)} targets, {services} services: {lines[-1]:,} lines, median"
                f" {1000 * median(times):,.0f} ms, slowest {1000 * max(times):,.0f} ms,"
                f" peak {peak_mib(daemon.pid):.0f} MiB",
                flush=True,
            )
    return median(times)


def longest(name, number):
    return f"{name}-{number}-".ljust(MAX_VALUE_BYTES, "x")


def slices_of(service, count):
    """Even services have many models, for histograms; odd ones many task classes, for signals."""
    for n in range(count):
        own = {name: longest(name, n % MAX_VALUES) for name in sorted(Traffic().labels)}
        model = longest("model", 0 if service % 2 else n % MAX_VALUES)
        yield SeriesKey(longest("service", service), model, tuple(own.items()))


def fill(connection, config, count, now):
    """What hours of calls in these slices leave: every bucket, every error, and rollups."""
    slices = CardinalityLimiter(config.settings.traffic, ())
    wanted = [list(slices_of(service, count)) for service in range(Traffic().max_services)]
    # In turn, so that the room goes to both kinds of service.
    admitted = {slices.slice_for(*one)[0] for turn in zip(*wanted, strict=True) for one in turn}
    errors = {f"error:{kind.value}": 0 for kind in ErrorClass}
    values = sketch_of([1 + n / 100 for n in range(100)])
    sketches = dict.fromkeys(("ttft_s", "total_s", "output_tokens", "task_cost_usd"), values)
    rollup = Rollup({"calls": 100, "ok": 100, **errors}, sketches=sketches, last_at=now)
    for where in admitted:
        count_metrics(updates := MetricBatch(), where, rollup)
        updates.add(metrics.TRAFFIC_TASKS, **where.as_labels())
        totals.add(connection, updates, now)
    for service, model in {where[:2] for where in admitted}:
        updates = MetricBatch()
        for metric in (metrics.TRAFFIC_TTFT, metrics.TRAFFIC_DURATION):
            updates.observe(metric, [*metric.bounds, 1000], service=service, model=model)
        totals.add(connection, updates, now)
    for hour in range(int(now // HOUR) - 2, int(now // HOUR) + 1):
        rollups.add(connection, {(hour, where): rollup for where in admitted})
    return len(admitted)


def crowded_batches(rng, done):
    """300 calls a second, most of them in slices that are past the caps."""
    while not done.wait(1):
        slices = list(slices_of(rng.randrange(Traffic().max_services), MAX_VALUES)) * 6
        spans = [
            chat_span(
                rng, {"gen_ai.response.model": one.model, **dict(one.labels)}, content_bytes=4000
            )
            for one in slices
        ]
        yield request_of(spans, slices[0].service).SerializeToString()


@contextmanager
def collector():
    """Its address, and the size of each push."""
    sizes = []

    async def post(request):
        sizes.append(len(await request.body()))
        return Response()

    with serve(Starlette(routes=[Route("/v1/metrics", post, methods=["POST"])])) as url:
        yield f"{url}/v1/metrics", sizes


def scrape_once(url):
    """Seconds, lines, bytes, and the number of services whose signals are there."""
    started, lines, size, watched, rest = time.perf_counter(), 0, 0, 0, b""
    with httpx.stream("GET", f"{url}/metrics", trust_env=False, timeout=120) as reply:
        for chunk in reply.raise_for_status().iter_raw():
            lines, size = lines + chunk.count(b"\n"), size + len(chunk)
            ended, _, rest = (rest + chunk).rpartition(b"\n")
            watched += ended.count(b'slo="availability"}')
    return time.perf_counter() - started, lines, size, watched


def memory(name, count, filled_under):
    """The sum of every process's peak, in MiB. It is scraped, pushes, ingests and analyses."""
    done = Event()
    with (
        tempfile.TemporaryDirectory() as folder,
        simulated_provider() as provider,
        collector() as (pushed_to, pushes),
        ThreadPoolExecutor(3) as threads,
    ):
        write_suite(Path(folder), "latency")
        config = {"targets": {"prod": provider.openai}, "suites": ["probes"]}
        env = {
            "OTEL_EXPORTER_OTLP_METRICS_ENDPOINT": pushed_to,
            "MALLOC_ARENA_MAX": "2",
        }  # as the chart
        daemon = Daemon(config | {"traffic": filled_under}, folder, env)
        earlier = load(daemon.config_file)
        with Store.open(earlier.settings.store_url, as_daemon=True) as store:
            stored = store.write_now(fill, earlier, count, time.time())
            store.write_now(Evaluator(store, time.time).step_now, earlier, time.time())
        daemon.configure({"traffic": {"max_series": Traffic().max_series}})
        with daemon:
            sending = threads.submit(
                deliver, daemon.otlp_url, crowded_batches(Random(0), done), timeout=300
            )
            try:
                scrapes, deadline = [], time.monotonic() + 600
                # Until every service is analysed, and pushes have gone on beside that.
                while len(scrapes) < 6 or not pushes or scrapes[-3][3] < Traffic().max_services:
                    assert time.monotonic() < deadline, f"not all are watched: {scrapes[-1]}"
                    scrapes += threads.map(scrape_once, [daemon.url] * 2)
                    httpx.get(daemon.url, trust_env=False, timeout=120).raise_for_status()
                    time.sleep(15)
                alone_s, lines, size, _ = scrape_once(daemon.url)
            finally:
                done.set()
            sending.result()
            parent = psutil.Process(daemon.pid)
            peak = sum(peak_mib(one.pid) for one in (parent, *parent.children(recursive=True)))
            print(
                f"{name}: {stored:,} slices stored; a scrape of {lines:,} lines and"
                f" {size / 2**20:.0f} MiB takes {alone_s:.1f} s, and two at once up to"
                f" {max(scrapes)[0]:.1f} s; {len(pushes)} pushes of up to"
                f" {max(pushes) / 2**20:.1f} MiB; peak {peak:.0f} MiB in all processes",
                flush=True,
            )
    return peak


def speed_is_missed():
    usual, large = measure(1), measure(10)
    missed = usual >= MAX_S or large > MAX_TIMES_SLOWER * usual
    print(
        f"target: under {1000 * MAX_S:.0f} ms, and at most {MAX_TIMES_SLOWER} times as long"
        f" at ten times the size{'  MISSED' * missed}"
    )
    return missed


def main():
    chosen = sys.argv[1:] or ["speed", "caps", "upgrade"]
    missed = "speed" in chosen and speed_is_missed()
    for name, count, traffic in (("caps", MAX_VALUES, {}), ("upgrade", 30, {"max_series": 10**8})):
        if name in chosen:
            is_over = memory(name, count, traffic) >= MAX_MIB
            print(f"target: under {MAX_MIB} MiB{'  MISSED' * is_over}")
            missed |= is_over
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
