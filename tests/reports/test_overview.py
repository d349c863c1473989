import pytest

from monitor.core.signal import Signal, State, Subject
from monitor.reports.overview import grade


@pytest.mark.parametrize(
    ("about", "baseline", "upper", "expected"),
    [
        (Subject(service="shop"), None, 0.91, "past"),
        (Subject(service="shop"), 0.93, 0.91, "healthy"),
        (Subject(service="shop"), 0.93, 0.89, "past"),
        (Subject("facts", "prod"), None, 0.91, "healthy"),
        (Subject("facts", "prod"), None, 0.89, "past"),
    ],
)
def test_chance_alone_marks_only_a_services_objective(about, baseline, upper, expected):
    figures = {"value": 0.88, "lower": 0.8, "upper": upper, "threshold": 0.9, "baseline": baseline}
    figures["samples"] = 400
    signal = Signal(name="grounding", about=about, state=State.OK, higher_is_worse=False, **figures)
    assert grade(signal) == expected
