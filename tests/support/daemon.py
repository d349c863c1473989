"""The real `evalmon run`, as a process on loopback."""

import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.support.programs import Server, answers, run
from tests.support.waiting import free_port, wait_until

EVALMON = Path(sys.executable).with_name("evalmon")


class Daemon:
    """`config` is merged over free ports. Without a `folder`, it has one until the block ends."""

    def __init__(self, config=None, folder=None, env=None, evalmon=EVALMON):
        self._cleanup = ExitStack()
        self.folder = Path(folder or self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.folder.mkdir(parents=True, exist_ok=True)
        self.config_file = self.folder / "evalmon.yaml"
        listen, http, grpc = (f"127.0.0.1:{free_port()}" for _ in range(3))
        self.config = {"listen": listen, "otlp": {"http": http, "grpc": grpc}}
        self.configure(config or {})
        otlp = self.config["otlp"]
        self.url = f"http://{self.config['listen']}"
        self.otlp_url = f"{'https' if otlp.get('tls') else 'http'}://{otlp['http']}"
        self.grpc_address = otlp["grpc"]
        self._options = {"cwd": self.folder, "env": {**os.environ, **(env or {})}}
        self._client = self._cleanup.enter_context(httpx.Client(trust_env=False, timeout=30))
        self._server = Server(
            [evalmon, "run", "-c", self.config_file],
            log=self.folder / "daemon.log",
            ready=lambda: answers(f"{self.url}/readyz", verify=False),
            **self._options,
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, _, error, __):
        if error:
            error.add_note(self.process.last_words())
        self.stop()
        self._cleanup.close()

    def configure(self, changes):
        """Merges these into the config file."""
        self.config = _merged(self.config, changes)
        self.config_file.write_text(yaml.safe_dump(self.config))

    def start(self):
        """Returns once it is ready."""
        self._server.start()

    def stop(self):
        self._server.stop()

    def kill(self):
        self.signal(signal.SIGKILL)
        self.stop()

    def signal(self, number):
        self.process.send_signal(number)

    @property
    def process(self):
        return self._server.process

    @property
    def pid(self):
        return self.process.pid

    def log(self):
        """Of every run so far."""
        return self.process.output()

    def cli(self, *args, check=True):
        """Runs a command with this config, and returns the CompletedProcess."""
        return run(EVALMON, *args, "-c", self.config_file, check=check, **self._options)

    def samples(self, name, /, **labels):
        text = self._client.get(f"{self.url}/metrics").raise_for_status().text
        wanted = "\n".join(line for line in text.split("\n") if line.startswith(name))
        return [
            sample
            for family in text_string_to_metric_families(wanted)
            for sample in family.samples
            if sample.name == name and labels.items() <= sample.labels.items()
        ]

    def metric(self, name, /, **labels):
        """The sum of the samples that have these labels; 0 if there are none."""
        return sum(sample.value for sample in self.samples(name, **labels))

    def wait_for_metric(self, name, least=1, /, timeout=30, **labels):
        """Its value, once that is at least this much."""
        what = f"{name}{labels or ''} to reach {least}"
        wait_until(lambda: self.metric(name, **labels) >= least, timeout, what)
        return self.metric(name, **labels)


def peak_mib(pid):
    """The most memory that a process has held."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def _merged(base, changes):
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}
