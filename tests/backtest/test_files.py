"""`evalmon backtest` on files, good and bad."""

import base64
import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from typer.testing import CliRunner

from monitor.backtest import csv_file
from monitor.cli.main import app
from tests.backtest.calls import during, steady, write

HEADER = "time,service,model,input_tokens,output_tokens,duration_s"
ROW = "1780900000,shop,claude-sonnet-4-6,1000,200,2.5"


def run(*arguments):
    return CliRunner().invoke(app, ["backtest", *map(str, arguments)])


def found_in(*files):
    result = run(*files, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture
def outage():
    calls = steady(0.1, 600)
    calls["error"][during(calls, 1, 0.3)] = "529"
    return calls


def test_the_form_of_a_csv_file_does_not_matter(tmp_path, outage):
    plain = write(outage, tmp_path / "plain.csv")
    expected = found_in(plain)
    [incident] = expected["incidents"]
    assert {"service", "start", "end", "paged_at", "signals"} <= incident.keys()
    assert "page: availability/shop breached" in run(plain).stdout

    header, *rows = plain.read_text().splitlines()
    untidy = "\n\n".join(["\ufeffCalls in June", header.upper(), *reversed(rows)]).replace(",", ";")
    (tmp_path / "untidy").write_bytes(gzip.compress(untidy.encode()))
    assert found_in(tmp_path / "untidy") == expected

    moments = [datetime.fromtimestamp(at, UTC).isoformat() for at in outage["time"]]
    for half in (0, 1):
        own = [f"{at},{row.partition(',')[2]}" for at, row in zip(moments, rows, strict=True)]
        (tmp_path / f"{half}.csv").write_text("\n".join([header, *own[half::2]]))
    assert found_in(tmp_path / "0.csv", tmp_path / "1.csv") == expected


def test_a_title_and_notes_change_nothing(tmp_path, outage):
    plain = write(outage, tmp_path / "plain.csv")
    header, *rows = plain.read_text().splitlines()
    noted = [f'"see {n},\nsaid ""slow""",{row}' for n, row in enumerate(rows)]
    lines = ["Calls in June,,,", "", f"Notes,{header}", *noted, "that is all" + "," * 8]
    (tmp_path / "noted.csv").write_text("\n".join(lines))
    assert found_in(tmp_path / "noted.csv") == found_in(plain)


def test_a_european_spreadsheet_is_read():
    lines = [HEADER.replace(",", ";"), "2026/06/08 06:26:40;shop;m;1000;200;2,5"]
    [columns] = csv_file.read(Path("f"), iter(lines), ())
    assert (columns["time"][0], columns["duration_s"][0]) == (1780900000, 2.5)


def test_it_says_when_it_cannot_see_failures(tmp_path):
    (tmp_path / "f").write_text(f"{HEADER}\n{ROW}")
    assert "With no `error` column, no call counted as failed: shop." in run(tmp_path / "f").stdout


def test_spans_give_what_the_same_calls_give_as_csv(tmp_path, outage):
    def span(number, at, _, model, tokens_in, tokens_out, seconds, error, __):
        values = {
            "gen_ai.operation.name": {"stringValue": "chat"},
            "gen_ai.request.model": {"stringValue": model},
            "gen_ai.usage.input_tokens": {"intValue": str(tokens_in)},
            "gen_ai.usage.output_tokens": {"intValue": str(tokens_out)},
        } | ({"error.type": {"stringValue": error}} if error else {})
        return {
            "traceId": f"{number:032x}",
            "spanId": f"{number:016x}",
            "startTimeUnixNano": str(int((at - seconds) * 1e9)),
            "endTimeUnixNano": str(int(at * 1e9)),
            "attributes": [{"key": key, "value": value} for key, value in values.items()],
            "status": {"code": 2 if error else 0},
        }

    spans = [span(n, *row) for n, row in enumerate(zip(*outage.values(), strict=True), 1)]
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": "shop"}}]}
    lines = [
        json.dumps({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": some}]}]})
        for some in (spans[700:], spans[:700], spans[:5])  # out of order, and some sent twice
    ]
    (tmp_path / "spans.jsonl").write_text("\n".join(lines))
    from_spans, from_csv = map(found_in, (tmp_path / "spans.jsonl", write(outage, tmp_path / "c")))
    assert from_spans["calls"] == from_csv["calls"] == len(spans)
    [one], [other] = from_spans["incidents"], from_csv["incidents"]
    assert one["paged_at"] == pytest.approx(other["paged_at"], abs=60)


def test_a_real_sdks_twin_spans_count_once(tmp_path):
    def with_hex_ids(members):
        ids = members.keys() & {"traceId", "spanId", "parentSpanId"}
        return members | {name: base64.b64decode(members[name]).hex() for name in ids}

    folder = Path(__file__).parents[1] / "data/otlp/logfire-plus-sdk"
    request = ExportTraceServiceRequest.FromString((folder / "traces.pb").read_bytes())
    encoded = json.dumps(MessageToDict(request, use_integers_for_enums=True))
    (tmp_path / "t.json").write_text(json.dumps(json.loads(encoded, object_hook=with_hex_ids)))
    made = json.loads((folder / "ledger.json").read_text())
    assert found_in(tmp_path / "t.json")["calls"] == len(made) + 1  # and one that failed


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("", "f: it is empty"),
        (HEADER, "there are no calls"),
        ("time,service,model,tokens\n", "f:1: the header lacks input_tokens, output_tokens"),
        (f"{HEADER},eror\n", "f:1: eror is no known column; did you mean 'error'?"),
        (f"{HEADER},cache_read_token\n", "did you mean 'cache_read_tokens'?"),
        (f"{HEADER},promt_version\n", "did you mean 'prompt_version'?"),
        (f"{ROW}\n{HEADER}\n{ROW}", "f:1: this looks like a row"),
        (f"{HEADER},model\n", "f:1: the header has model twice"),
        (f"{HEADER}\n{ROW}\n\n{ROW},7", "f:4: this row has 7 fields"),
        (f"{HEADER}\n{ROW}\n1780900000,shop", "f:3: this row has 2 fields"),
        (f'{HEADER},note\n{ROW},"a\nb"\n{ROW}s,', "f:4: duration_s is '2.5s'"),
        (f"{HEADER}\n" + f"{ROW}\n" * 5000 + ROW.replace("200", "-2"), "f:5002: output_tokens"),
        (f"{HEADER}\n{ROW.replace('1000', '1.234')}", "f:2: input_tokens is '1.234'"),
        (f"{HEADER}\n{ROW.replace(',', '000,', 1)}", "not milliseconds"),
        (f"{HEADER}\n01/02/2026{ROW[10:]}", "f:2: time is '01/02/2026'"),
        (f"{HEADER}\n46181.27{ROW[10:]}", "format the column as yyyy-mm-dd"),
        (HEADER + f"\n1.7809E+09{ROW[10:]}" * 2, "f:2: time is '1.7809E+09', which was rounded"),
        (f"{HEADER}\n{ROW.replace('shop', '')}", "f:2: service is empty"),
        (f'{HEADER}\n{ROW}\n"{ROW}\n{ROW}', "f:3: this row is not valid CSV"),
        (f"{HEADER}\n{ROW}\n{ROW.replace('178', '168')}", "the limit is 400"),
        (f"{HEADER}\n{ROW}\ncafé".encode("latin-1"), "f:3: this is not UTF-8"),
        (gzip.compress(f"{HEADER}\n{ROW}".encode())[:-9], "its gzip is damaged"),
        ('{"resourceSpans": []}\n{"resourceSpans": [', "f:2: this line is not OTLP traces"),
        ('{\n"resourceSpans": []}', "f:1: expected one OTLP JSON request a line"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_bad_input_is_named_with_its_line(tmp_path, content, problem):
    (tmp_path / "f").write_bytes(content if isinstance(content, bytes) else content.encode())
    result = run(tmp_path / "f")
    assert (result.exit_code, result.stdout) == (2, "")
    assert problem in result.stderr
