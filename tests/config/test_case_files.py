"""Case files as people save them."""

import json

import pytest

ROWS = [
    {"id": "007", "input": 'Zoë said "hi, 😀";\nthen left', "task_class": "short"},
    {"id": "b", "input": "42", "task_class": "tool-using"},
]
CSV = 'id,input,task_class\n007,"Zoë said ""hi, 😀"";\nthen left",short\nb,42,tool-using\n'
CLEAN = {
    "c.csv": CSV,
    "c.jsonl": "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS),
    "c.json": json.dumps(ROWS, indent="\t"),
    "c.yaml": """\
- id: 007
  input: |-
    Zoë said "hi, 😀";
    then left
  task_class: short
- {id: b, input: 42, task_class: tool-using}
""",
}
SAVED = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: f"\n{text}\n  \n",
    "no last newline": str.rstrip,
    "Task Class": lambda text: text.replace("task_class", "Task Class").replace("short", "Short"),
    "taskClass": lambda text: text.replace("task_class", "taskClass").replace("l-u", "l U"),
}


def separated(by):
    return CSV.replace(",", by).replace(f"hi{by}", "hi,")


def with_column(name, cell='"[check, later"'):
    text = CSV.replace("class\n", f"class,{name}\n")
    return text.replace("short\n", f"short,{cell}\n").replace("using\n", f"using,{cell}\n")


SPREADSHEETS = {
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "spaces after commas": separated(", "),
    "sep line": "sep=;\n" + separated(";"),
    "empty rows": ",,\n" + CSV.replace("\nb,", "\n,,\nb,") + ",,\n",
    "empty columns": CSV.replace("class\n", "class,,\n").replace("short", "short,,"),
    "a full stop": CSV.replace("short", "Short."),
    "full-width letters": CSV.replace("short", "\uff53hort"),
    "a title": 'Latency cases,,\n"Saved on 2 May,\nfor review",,\n,,\n' + CSV,
    "a title with other separators": 'Cases; draft; 5" screens; v2\n' + CSV,
    "a heading on two lines": CSV.replace("task_class", '"Task\nClass"'),
    "notes": with_column("Notes") + ",,,see above\n",
    "notes under any name": with_column("Asked by"),
    "notes under no name": with_column(""),
    "two columns of notes": with_column("Comment,Comment", "x,y"),
    "capitals": CSV.replace("id,input", " ID ,INPUT"),
}


def files(name, content):
    suite = f"{{name: s, kind: latency, cases: {name}}}"
    return {"evalmon.yaml": "suites: s.yaml", "s.yaml": suite, name: content}


def rows_of(config):
    return [
        {"id": case.id, "input": case.input[0]["content"], "task_class": case.task_class}
        for case in config.suites["s"].cases
    ]


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("way", SAVED)
def test_however_it_is_saved(loaded, name, way):
    assert rows_of(loaded(files(name, SAVED[way](CLEAN[name])))) == ROWS


@pytest.mark.parametrize("way", SPREADSHEETS)
def test_whatever_a_spreadsheet_does(loaded, way):
    assert rows_of(loaded(files("c.csv", SPREADSHEETS[way]))) == ROWS


def test_an_accent_is_one_letter_however_it_is_written(complaint):
    assert "already used" in complaint(files("c.csv", "id,input\nzo\xeb,Hi\nzoe\u0308,Ho"))


def test_cells_hold_json_only_where_it_is_plainly_meant(loaded):
    text = (
        "id,input,context,params,stream\n"
        'a,"[{""role"": ""user"", ""content"": ""Hi""}]","[""A"", ""B""]","{""seed"": 1}",FALSE\n'
        "b,[urgent] help,[1] A,,\n"
    )
    a, b = loaded(files("c.csv", text)).suites["s"].cases
    assert (a.input[0]["content"], a.context, a.params) == ("Hi", ["A", "B"], {"seed": 1})
    assert (b.input[0]["content"], b.context) == ("[urgent] help", ["[1] A"])
    assert (a.stream, b.stream) == (False, None)


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_refused_with_the_remedy(complaint, name, encoding):
    told = complaint(files(name, ("é" + CLEAN[name]).encode(encoding, "replace")))
    assert told == f"{name}:1: not UTF-8; save the file as UTF-8"


ROW = '{"id": "a", "input": "Hi"}'
REFUSED = [
    ("c.csv", "z,Hi,short\n" + CSV, "1: this looks like a row, but is above the header on line 2"),
    ("c.csv", "Cases\nname,input\na,Hi", "1: expected a header with an `id` column"),
    ("c.csv", "Cases\n\nid,input\na,Hi\na,Ho", "5: cases[1].id: 'a' is already used on line 4"),
    ("c.csv", "id,input,task clas\na,Hi,b", "2: cases[0].task_clas: unknown key; did you mean"),
    ("c.csv", "id,input,system prompt\na,Hi,b", "2: cases[0].system_prompt: unknown key; did"),
    ("c.csv", "id,input,expected_output\na,Hi,b", "2: cases[0].expected_output: unknown key"),
    ("c.csv", "id,input,rubric\na,Hi,b", "2: cases[0].rubric: unknown key"),
    ("c.csv", "id,input,city\na,In {{city}}?,b", "2: cases[0].city: unknown key; did you mean 'va"),
    ("c.csv", CSV + "\n007,Again,short", "6: cases[2].id: '007' is already used on line 2"),
    ("c.csv", "id,input,Input\na,b,c", "1: the header has input twice"),
    ("c.csv", "id,input\na,Hello, world", "2: cell 3 has no header; quote text"),
    ("c.csv", 'id,input\na,"Hello\nb,Hi', "2: a quote is out of place"),
    ("c.csv", "id,input,params\na,Hi,{seed: 1}", "2: params: not JSON"),
    ("c.csv", "id,input,max_tokens\na,Hi,2.000", "2: cases[0].max_tokens: expected a whole number"),
    ("c.csv", "id,inptu\na,Hi", "2: cases[0].inptu: unknown key; did you mean 'input'?"),
    ("c.csv", "id,input\n", "1: cases: a suite needs from 1"),
    ("c.jsonl", f"{ROW}\n\n{ROW}", "3: cases[1].id: 'a' is already used on line 1"),
    ("c.jsonl", f"{ROW}\n{ROW},", "2: not JSON: Extra data"),
    ("c.jsonl", '{"id": "a", "id": "b"}', "1: 'id' is set twice"),
    ("c.jsonl", ROW.replace("Hi", "\\ud83d"), "1: a \\u escape is half of a character"),
    ("c.jsonl", ROW.replace('"Hi"', "Infinity"), "1: Out of range float"),
    ("c.jsonl", ROW.replace('"Hi"', "NaN"), "1: cases[0].input: this key is required"),
    ("c.jsonl", "[" * 100_000, "1: nested too deeply"),
    ("c.json", f"[\n{ROW},\n\n{ROW}\n]", "4: cases[1].id: 'a' is already used on line 2"),
    ("c.json", f"[\n{ROW}\n{ROW}]", "3: not JSON: Expecting ','"),
    ("c.json", ROW, "1: expected a list of cases"),
    ("c.yaml", f"- {ROW}\n- {ROW}", "2: cases[1].id: 'a' is already used on line 1"),
    ("c.xlsx", "PK", " expected a .jsonl, .yaml or .csv file"),
]


@pytest.mark.parametrize(("name", "text", "told"), REFUSED, ids=[told for *_, told in REFUSED])
def test_anything_ambiguous_is_refused_with_its_line(complaint, name, text, told):
    assert complaint(files(name, text)).startswith(f"{name}:{told}")


def test_a_column_that_is_not_read_is_named_unless_it_is_plainly_notes(loaded):
    text = "id,input,vars.notes,Notes,# why,banned\na,{{notes}},Hi,x,y,z"
    suite = loaded(files("c.csv", text)).suites["s"]
    assert (suite.cases[0].input[0]["content"], suite.unread_columns) == ("Hi", ("banned",))
    assert any("not read: banned" in line for line in suite.advice(0))


def test_a_column_with_no_header_is_named_and_a_repeated_header_is_no_case(loaded):
    suite = loaded(files("c.csv", "id,input,\na,Hi,voucher\nID,Input,\nb,Ho,")).suites["s"]
    assert ([case.id for case in suite.cases], suite.unread_columns) == (["a", "b"], ("column_3",))


def _files(kind, name, text, more=""):
    suite = f"name: s\nkind: {kind}\ncases: {name}\n{more}"
    return {"evalmon.yaml": "suites: s.yaml", "s.yaml": suite, name: text}


def test_a_list_saved_as_jsonl_and_spaces_around_names(loaded):
    rows = [{"id": " a ", "input": " Hi ", "task_class": " Short "}]
    (case,) = loaded(_files("latency", "c.jsonl", json.dumps(rows, indent=2))).suites["s"].cases
    assert (case.id, case.task_class, case.input[0]["content"]) == ("a", "short", " Hi ")


def test_one_cell_may_forbid_several_tools(loaded):
    text = 'id,input,forbidden_tools\na,Hi,"cancel, refund;track"\n'
    (case,) = loaded(_files("tool-call", "c.csv", text)).suites["s"].cases
    assert case.forbidden_tools == ["cancel", "refund", "track"]


def test_a_quoted_threshold_is_a_number(loaded):
    files = _files("grounding", "c.csv", "id,input\na,Hi", 'threshold: {drop_tolerance: "0.05"}')
    assert loaded(files).suites["s"].threshold.drop_tolerance == 0.05


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.csv", "id\n" + "a\n" * 100_001),
        ("c.jsonl", "{}\n" * 100_001),
        ("c.json", json.dumps([{}] * 100_001)),
    ],
    ids=["csv", "jsonl", "json"],
)
def test_too_many_rows(complaint, name, text):
    assert complaint(_files("cost", name, text)) == f"{name}: it has more than 100,000 rows"
