"""Records what a real library exports while it calls the simulated provider.

python record.py NAME PYTHON PROGRAM [ARGUMENT | VARIABLE=VALUE]...
"""

import json
import os
import platform
import subprocess
import sys
from http.server import ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from provider import LEDGER, Provider

HERE = Path(__file__).parent.resolve()
EXPORTED = {"traces": ExportTraceServiceRequest(), "logs": ExportLogsServiceRequest()}
ABOUT_THE_MACHINE = ("host.", "os.", "process.", "code.", "exception.stacktrace")
LIBRARIES = (
    "opentelemetry-instrumentation openinference-instr google- boto lang claude openai lit ll str"
    " agent agno autogen crewai dspy haystack opentelemetry-haystack semantic smolagents"
)
VERSIONS = (
    "import importlib.metadata as m, json;"
    "print(json.dumps({d.name: d.version for d in m.distributions()}))"
)


class ProviderAndSink(Provider):
    def do_POST(self):
        if (signal := self.path.rpartition("/")[2]) not in (*EXPORTED, "metrics"):
            return super().do_POST()
        body, self.id = self.body(), ""
        if signal in EXPORTED:
            EXPORTED[signal].MergeFromString(body)
        return self.send(200, b"", "application/x-protobuf")

    def body(self):
        if length := self.headers["content-length"]:
            return self.rfile.read(int(length))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        return b"".join(chunks)


def scrub(message, paths):
    for field, value in message.ListFields():
        if field.name == "attributes":
            for attribute in [a for a in value if a.key.startswith(ABOUT_THE_MACHINE)]:
                value.remove(attribute)
        if isinstance(value, str):
            for path in paths:
                value = value.replace(str(path), "app")
            setattr(message, field.name, value.replace(platform.release(), "0"))
        elif field.message_type:
            for item in value if field.is_repeated else [value]:
                scrub(item, paths)


def versions_in(python):
    if python.endswith("node"):  # which is in bin/, beside node_modules/
        return json.loads((Path(python).parents[1] / "package.json").read_text())["dependencies"]
    installed = json.loads(subprocess.check_output([python, "-c", VERSIONS]))
    return {k: v for k, v in sorted(installed.items()) if k.startswith((*LIBRARIES.split(),))}


def record(name, python, program, *words):
    server = ThreadingHTTPServer(("127.0.0.1", 0), ProviderAndSink)
    Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    with TemporaryDirectory() as home:
        # Nothing is inherited, so the program knows no real key and no other address.
        environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": home,
            "PROVIDER_URL": url,
            "OTEL_EXPORTER_OTLP_ENDPOINT": url,
            "OTEL_EXPORTER_OTLP_PROTOCOL": "http/protobuf",
            "OTEL_SERVICE_NAME": name,
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "simulated",
            "PYTHONPYCACHEPREFIX": str(Path(python).parents[1] / "bytecode"),
        } | dict(word.split("=", 1) for word in words if "=" in word)
        command = [python, HERE / program, *(word for word in words if "=" not in word)]
        subprocess.run(command, env=environment, cwd=home, check=True, timeout=240)

    (folder := Path(os.environ.get("CAPTURES", HERE.parent)) / name).mkdir(exist_ok=True)
    for signal, request in EXPORTED.items():
        scrub(request, (home, HERE, Path(python).parents[1]))
        if body := request.SerializeToString():
            (folder / f"000.{signal}.pb").write_bytes(body)
    served = [line for line in LEDGER if line["status"] == 200]
    totals = {"llm_calls": len(LEDGER), "errors": len(LEDGER) - len(served)}
    totals |= {key: sum(line[key] for line in served) for key in ("input", "cached", "output")}
    totals |= {"llm_cost": sum(line["cost"] for line in served), "emb_calls": 0, "emb_cost": 0}
    truth = {"versions": versions_in(python), "totals": totals, "ledger": LEDGER}
    (folder / "truth.json").write_text(json.dumps(truth, indent=1) + "\n")


if __name__ == "__main__":
    record(*sys.argv[1:])
