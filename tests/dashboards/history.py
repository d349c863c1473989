"""A real Prometheus that holds a history written for it."""

from tests.support.programs import program, run
from tests.support.prometheus import Prometheus

START = 1_700_006_400


def holding(folder, lines):
    """`lines` are OpenMetrics samples, each series in order of time."""
    (folder / "in").write_text("".join(lines) + "# EOF\n")
    command = ("tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=200h")
    run(program("promtool"), *command, folder / "in", folder / "data")
    return Prometheus(folder)
