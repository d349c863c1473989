"""Real Prometheus, Alertmanager and promtool, with every interval at one second."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx
import pytest
import yaml

from tests.support.programs import Server, program, run
from tests.support.waiting import free_port

# Making a client takes longer than most queries do.
HTTP = httpx.Client(timeout=60, trust_env=False, limits=httpx.Limits(max_keepalive_connections=0))


class _Api(Server):
    def __init__(self, command, folder, config):
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        file = folder / "config.yaml"
        file.write_text(yaml.safe_dump(config))
        command = [*command, "--config.file", file, "--web.listen-address", self.address]
        super().__init__(command, log=folder / "log", ready=f"{self.url}/-/ready")

    def get(self, path, **params):
        response = HTTP.get(self.url + path, params=params)
        assert response.is_success, f"{params}: {response.text}"
        return response.json()


class Alertmanager(_Api):
    def __init__(self, folder, config):
        binary = program("prometheus-alertmanager", "alertmanager")
        command = [binary, "--storage.path", folder / "data", "--cluster.listen-address="]
        super().__init__(command, folder, config)

    def alerts(self):
        """What it holds now, inhibited alerts too."""
        return self.get("/api/v2/alerts")


class Prometheus(_Api):
    """`targets` are `host:port` or base URLs. History in `folder / "data"` is kept."""

    def __init__(self, folder, targets=(), rule_files=(), alertmanager=None, job="evalmon"):
        addresses = [target.removeprefix("http://") for target in targets]
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "scrape_configs": [{"job_name": job, "static_configs": [{"targets": addresses}]}],
            "rule_files": [str(Path(file).resolve()) for file in rule_files],
        }
        if alertmanager:
            receivers = [{"static_configs": [{"targets": [alertmanager.address]}]}]
            config["alerting"] = {"alertmanagers": receivers}
        command = [
            program("prometheus"),
            *("--storage.tsdb.path", folder / "data", "--rules.alert.resend-delay", "1s"),
        ]
        super().__init__(command, folder, config)

    def query(self, expr, **params):
        """The API's `result`: for a vector, `{"metric": labels, "value": [time, text]}` each."""
        return self.get("/api/v1/query", query=expr, **params)["data"]["result"]

    def query_range(self, expr, start, end, step):
        found = self.get("/api/v1/query_range", query=expr, start=start, end=end, step=step)
        return found["data"]["result"]

    def value(self, expr):
        """The number in a result of one series, or None if there is no series yet."""
        series = self.query(expr)
        assert len(series) <= 1, f"{expr} gave {series}"
        return float(series[0]["value"][1]) if series else None


def everything_to(url):
    """An Alertmanager config that sends each alert to a webhook at once."""
    route = {"receiver": "all", "group_by": ["..."], "group_wait": "0s", "group_interval": "1s"}
    return {"route": route, "receivers": [{"name": "all", "webhook_configs": [{"url": url}]}]}


@pytest.fixture
def alertmanager(tmp_path_factory, webhook):
    """Starts an Alertmanager. Without a config (a dict), everything goes to `webhook`."""

    def start(config=None):
        folder = tmp_path_factory.mktemp("alertmanager")
        return stack.enter_context(Alertmanager(folder, config or everything_to(webhook.url)))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def prometheus(tmp_path_factory):
    """Starts a Prometheus: `prometheus(targets, rule_files, alertmanager)`."""

    def start(*args, **options):
        folder = tmp_path_factory.mktemp("prometheus")
        return stack.enter_context(Prometheus(folder, *args, **options))

    with ExitStack() as stack:
        yield start


@pytest.fixture(scope="session")
def promtool():
    """Runs promtool as `run` does: `promtool("check", "metrics", input=text)`."""
    return partial(run, program("promtool"))
