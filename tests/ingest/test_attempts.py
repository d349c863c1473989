"""LiteLLM's Router with no span around it, where each attempt is a trace."""

import json
from itertools import count

import pytest

from monitor.core.clock import MINUTE
from tests.ingest.pipeline import Pipeline, chat, span, text

FIRST = {"x-litellm-attempted-retries": 0, "x-litellm-attempted-fallbacks": 0}
_traces = count(1)


def attempt(start, end, fails=False, question="Why?", headers=None):
    trace = next(_traces)
    attributes = chat(f"c{trace}", None if fails else (100, 10))
    attributes |= text(question) if question else {}
    attributes |= {"litellm.model_group": "main", "hidden_params": json.dumps(headers)}
    error = "Error code: 503 - overloaded" if fails else None
    return span("litellm", attributes, start, end, trace=trace, error=error)


def outcomes(*attempts, apart_s=0):
    with Pipeline(sample_rate=0) as pipeline:
        pipeline.wait(MINUTE)
        for each in attempts:
            pipeline.send(each)
            for _ in range(apart_s // 5):
                pipeline.wait(5)
        for _ in range(4):
            pipeline.wait(MINUTE)
        assert pipeline.total("calls") == len(attempts)
        return pipeline.by("task_outcomes", "outcome")


@pytest.mark.parametrize("apart_s", [0, 5, 55])
def test_a_fallback_that_answers_makes_one_task_that_succeeded(apart_s):
    attempts = attempt(0, 1, fails=True), attempt(2, 3, fails=True), attempt(3, 50)
    assert outcomes(*attempts, apart_s=apart_s) == {"ok": 1}


def test_attempts_that_all_fail_are_one_failed_task():
    assert outcomes(*(attempt(n, n + 1, fails=True) for n in range(4)), apart_s=15) == {"error": 1}


@pytest.mark.parametrize(
    "other",
    [
        attempt(2, 3, question="Who?"),
        attempt(2, 3, headers=FIRST),
        attempt(0.5, 3),
        attempt(20, 21),
    ],
)
def test_another_requests_success_excuses_no_failure(other):
    assert outcomes(attempt(0, 1, fails=True), other) == {"ok": 1, "error": 1}


@pytest.mark.parametrize("question", ["redacted-by-litellm", None])
def test_requests_whose_prompts_are_not_logged_are_never_joined(question):
    attempts = [attempt(n, n + 1, fails=n < 3, question=question) for n in range(4)]
    assert outcomes(*attempts) == {"ok": 1, "error": 3}


def test_one_success_excuses_one_of_several_equal_requests():
    failures = [attempt(0, 1, fails=True) for _ in range(3)]
    assert outcomes(*failures, attempt(1.1, 2)) == {"ok": 1, "error": 2}


def test_an_outage_with_one_prompt_does_not_hide_in_one_task():
    assert outcomes(*(attempt(n, n + 1, fails=True) for n in range(60))) == {"error": 3}
