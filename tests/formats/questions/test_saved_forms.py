"""One table, saved in every way, gives the same questions."""

import json
from datetime import datetime, time

import pytest

from tests.formats.saving import as_csv, as_jsonl, as_xlsx, read_questions
from windvane.prompts import app as prompts
from windvane_api import Part, Question

HEADER = ["id", "question", "part", "expected", "tolerance"]
ASKED = 'Who, at the café; "really"?\nAnd where?'
ROWS = [
    ["Q1", ASKED, "a", "007", ""],
    ["Q1", ASKED, "b", "Müller|Mueller", ""],
    ["Q2", "How much?", "", "1.10", "0.05"],
    ["Q3", "Rain?", "", "no", ""],
]
TABLE = [HEADER, *ROWS]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
QUESTIONS = [
    Question(
        id="Q1",
        text=ASKED,
        parts=[Part(label="a", expected=["007"]), Part(label="b", expected=["Müller", "Mueller"])],
    ),
    Question(id="Q2", text="How much?", parts=[Part(expected=["1.10"], tolerance=0.05)]),
    Question(id="Q3", text="Rain?", parts=[Part(expected=["no"])]),
]
YAML = """\
questions:
  - id: Q1
    text: |-
      Who, at the café; "really"?
      And where?
    parts:
      - {label: a, expected: 007}
      - {label: b, expected: [Müller, Mueller]}
  - {id: Q2, question: "How much?", expected: 1.10, tolerance: 5e-2}
  - id: Q3
    text: Rain?
    parts:
      - expected: no
"""


def changed(row, column, cell):
    table = [list(each) for each in TABLE]
    table[row][column] = cell
    return table


FORMS = {
    "plain": as_csv(TABLE),
    **{name: as_csv(TABLE, name) for name in ("utf-8-sig", "utf-16")},
    "old Mac line ends": as_csv(TABLE, lineterminator="\n").replace(b"\n", b"\r"),
    "semicolons and a decimal comma": as_csv(changed(3, 4, "0,05"), delimiter=";"),
    "tabs": as_csv(TABLE, delimiter="\t"),
    "a sep line": b"sep=^\r\n" + as_csv(TABLE, delimiter="^"),
    "title rows": as_csv([["Quiz: week 1"], ["One question, or two"], [], *TABLE]),
    "empty rows": as_csv([HEADER, [], *ROWS[:2], [""] * 5, *ROWS[2:], [" "], []]),
    "blanks under merged cells": as_csv([HEADER, ROWS[0], ["", "", *ROWS[1][2:]], *ROWS[2:]]),
    "extra columns": as_csv([["", *HEADER, "notes"], *(["7", *row, "checked"] for row in ROWS)]),
    "headings in another case": as_csv([[" ID", "Question:", "PART", "Expected Answer", "Tolerance"], *ROWS]),
    "columns in another order": as_csv([row[::-1] for row in TABLE]),
    "two files joined": as_csv([*TABLE[:3], HEADER, *TABLE[3:]]),
    "a formula that keeps zeros": as_csv(changed(1, 3, '="007"')),
    "R's empty cell": as_csv(changed(1, 4, "NA")),
    "a decomposed accent": as_csv(changed(2, 1, ASKED.replace("é", "e\u0301"))),
    "pasted from a chat": b"```csv\n" + as_csv(TABLE) + b"```\n",
    "xlsx": as_xlsx(TABLE),
    "xlsx with merged cells": as_xlsx([["Quiz"], *TABLE], merged=["A1:E1", "A3:A4", "B3:B4"]),
    "xlsx behind a sheet of notes": as_xlsx(TABLE, other_sheets={"Notes": [["question"], ["Read me"]]}),
    "xlsx with numbers": as_xlsx(
        [*changed(1, 3, 7)[:3], ["Q2", "How much?", None, 1.1, 0.05], ROWS[3]],
        formats={"D2": "000", "D4": "0.00"},
    ),
    "json": json.dumps(RECORDS).replace('"1.10"', "1.10").encode(),
    "json under a comment": b"// Exported on Monday\n" + json.dumps({"questions": RECORDS}).encode(),
    "jsonl": as_jsonl(RECORDS),
    "yaml": YAML.encode(),
    "yaml from Notepad": YAML.replace("\n", "\r\n").encode("utf-16"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_questions(form):
    assert read_questions(FORMS[form]) == QUESTIONS


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_so_does_another_encoding_once_it_is_named(encoding):
    assert read_questions(as_csv(TABLE, encoding), encoding) == QUESTIONS


@pytest.mark.parametrize(
    ("value", "number_format", "seen"),
    [
        (0.45, "0%", "45%"),
        (0.1 + 0.2, "General", "0.3"),
        (3.14159, "0.0", "3.14159"),
        (1250, "#,##0", "1250"),
        (1e-7, "General", "0.0000001"),
        (False, "General", "FALSE"),
        (datetime.fromisoformat("2024-03-05"), "m/d/yy", "2024-03-05"),
        (time(18, 0), "h:mm AM/PM", "6:00 PM"),
        (time(5, 30), "h:mm", "5:30"),
    ],
)
def test_a_workbook_s_cell_reads_as_its_author_typed_it(value, number_format, seen):
    data = as_xlsx([["id", "question", "expected"], [1, "What?", value]], formats={"C2": number_format})
    assert read_questions(data) == [Question(id="1", text="What?", parts=[Part(expected=[seen])])]


def test_a_quote_in_plain_tsv_is_text():
    [question] = read_questions(b'id\tquestion\texpected\nQ1\t"Dune" is by whom?\tHerbert\n')
    assert question.text == '"Dune" is by whom?'


async def test_the_route_goes_by_the_bytes_and_not_by_the_content_type(serve):
    http = await serve(prompts.service)
    headers = {"content-type": "application/json"}
    reply = await http.post("/v1/questions/read", content=FORMS["xlsx"], headers=headers)
    assert [question["id"] for question in reply.json()["questions"]] == ["Q1", "Q2", "Q3"]
    refused = await http.post("/v1/questions/read", content=b"id,question\nQ1,Why?\n")
    assert (refused.status_code, refused.json()["code"]) == (400, "missing_column")
