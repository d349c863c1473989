import pytest

from monitor.explain.origin import Movement, Side, conclude, movement
from monitor.stats.attribution import Cell, Ranked, Sums, shift_of

WORSE, STEADY, UNKNOWN, SILENT = Movement


@pytest.mark.parametrize(
    ("failing", "count", "expected"),
    [(0, 0, SILENT), (0, 3, UNKNOWN), (1, 2, UNKNOWN), (3, 300, STEADY), (60, 300, WORSE)],
)
def test_a_few_probes_neither_clear_nor_blame(failing, count, expected):
    sides = (False, Sums.share(10, 1000)), (True, Sums.share(failing, count))
    shift = shift_of([Cell(is_after, "", (), sums) for is_after, sums in sides])
    assert movement(shift, 0.2, is_share=True) == expected


@pytest.mark.parametrize(
    ("direct", "ours", "leading", "side"),
    [
        (WORSE, WORSE, None, Side.PROVIDER),
        (WORSE, STEADY, None, Side.PROVIDER),
        (STEADY, WORSE, None, Side.US),
        (UNKNOWN, WORSE, None, Side.CANNOT_TELL),
        (None, WORSE, None, Side.CANNOT_TELL),
        (STEADY, STEADY, None, Side.CANNOT_TELL),
        (WORSE, WORSE, ("error", "auth"), Side.US),
        (None, WORSE, ("prompt_version", "v2"), Side.US),
        (UNKNOWN, WORSE, ("service_version", "2.0"), Side.US),
        (STEADY, WORSE, ("model", "unprobed"), Side.CANNOT_TELL),
    ],
)
def test_whose_fault_it_is(direct, ours, leading, side):
    leading = leading and Ranked(*leading, Sums(), Sums(), 1, False, 9)
    assert conclude(direct, ours, leading, {"probed"}, config_changed=False)[0] == side


def test_probes_that_changed_with_the_config_do_not_blame_the_provider():
    assert conclude(WORSE, STEADY, None, set(), config_changed=True)[0] == Side.CANNOT_TELL
    overloaded = Ranked("error", "overloaded", Sums(), Sums(), 1, True, 1)
    assert conclude(WORSE, UNKNOWN, overloaded, set(), config_changed=True)[0] == Side.PROVIDER


@pytest.mark.parametrize(
    ("failing", "count", "expected"), [(0, 141, STEADY), (0, 2, UNKNOWN), (60, 141, UNKNOWN)]
)
def test_probes_with_no_past_can_clear_but_not_blame(failing, count, expected):
    shift = shift_of([Cell(True, "", (), Sums.share(failing, count))])
    assert movement(shift, 0.5, is_share=True) == expected
