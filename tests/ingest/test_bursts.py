"""Many traces whose calls end at the same instant."""

import time
from random import Random

import pytest

from monitor.store.database import Store
from tests.benchmarks import replayed_captures
from tests.ingest.pipeline import OFFICIAL, OPENLLMETRY, SDK, Pipeline, chat, span
from tests.ingest.test_frameworks import LANGCHAIN, OPENAI, llm
from tests.support.ingest import Ingest

COPIES, CALLS_IN_THE_CAPTURE = 100, 17


def test_a_burst_of_equal_calls_with_two_spans_each_counts_each_once():
    with Store.in_memory() as store:
        ingest = Ingest(store, traffic={"sample_rate": 0})
        ingest.now = time.time()
        ingest.restart()
        for body in replayed_captures.bodies("stacks/lc-oi-openai", COPIES):
            ingest.send_body(body)
        ingest.settle()
        assert ingest.total() == COPIES * CALLS_IN_THE_CAPTURE


FAILED = "Error code: 503 - overloaded"


@pytest.mark.parametrize("spread_s", [0, 0.02])
@pytest.mark.parametrize(
    ("outer", "inner", "error"),
    [
        ((LANGCHAIN, llm(None, 100, stream=True)), None, None),
        ((LANGCHAIN, llm()), (OPENAI, llm()), FAILED),
        ((OPENLLMETRY, chat(None, None)), (SDK, chat(None, None)), FAILED),
        ((OFFICIAL, chat(None, None)), ("litellm", chat(None, None) | {"http.route": "/"}), FAILED),
    ],
)
def test_equal_calls_whose_two_spans_are_two_traces_count_once(outer, inner, error, spread_s):
    rng, outers, inners = Random(0), [], []
    for n in range(1, 121):
        start, end = rng.uniform(0, spread_s), 2 + rng.uniform(0, spread_s)
        client = inner or (OPENAI, llm(f"c{n}", 100, stream=True))
        outers.append(span(*outer, start, end, trace=2 * n, error=error))
        inners.append(span(*client, start + 0.03, end - 0.03, trace=2 * n + 1, error=error))
    with Pipeline(sample_rate=0) as pipeline:
        pipeline.send(*outers)
        pipeline.wait(5)
        pipeline.send(*inners[:-10])
        for seconds in (5, 5, 200):
            pipeline.wait(seconds)
        assert pipeline.total("calls") == pipeline.total("task_outcomes") == 120
