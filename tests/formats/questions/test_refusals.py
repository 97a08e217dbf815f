"""What is missing or ambiguous is refused with its place and its cause."""

from datetime import datetime

import pytest

from tests.formats.saving import as_xlsx, as_zip, read_questions, refusal

HEAD = "id,question,expected"
COLUMNS = HEAD.split(",")
FIFTH_OF_JANUARY = datetime.fromisoformat("2026-01-05")


@pytest.mark.parametrize(
    ("file", "place", "cause"),
    [
        ("id,question\nQ1,Why?", "Row 1", "no `expected` column"),
        ("Title\n\nid,qestion,expected\nQ1,Why?,x", "Row 3", "Did you mean `question`?"),
        (f"{HEAD},tolerence\nQ1,Why?,1,2", "Row 1", "Did you mean `tolerance`?"),
        (f"{HEAD},Expected\nQ1,Why?,1,2", "Row 1", "two `expected` columns"),
        (f'{HEAD}\nQ1,"Why\nnot?",x\nQ2,How?,', "Row 3, column `expected`", "it is empty"),
        (f"{HEAD}\nQ1,,x", "Row 2, column `question`", "it is empty"),
        (f"{HEAD}\nQ1,Why?,x\n,How?,y", "Row 3, column `id`", "it is empty"),
        (f"{HEAD}\nQ1,Why?,x\nQ1,How?,y", "Row 3, column `question`", "differs from an earlier row"),
        (f"{HEAD}\nQ1,How many?,1,250", "Row 2", "4 cells"),
        (f'{HEAD}\nQ1,"Why?,x\nQ2,How?,y', "Row 2", "opens with a quote"),
        (f"{HEAD}\nQ1,Why?,a||b", "Row 2, column `expected`", "an item of the list is empty"),
        (f"{HEAD}\nQ1,Why?,#REF!", "Row 2, column `expected`", "formula's error"),
        (f"{HEAD},kind\nQ1,Why?,1,numbr", "Row 2, column `kind`", "Did you mean `number`?"),
        (f"{HEAD},kind\nQ1,When?,03/05/2024,date", "Row 2, column `expected`", "the day or the month"),
        (f"{HEAD},kind\nQ1,When?,45356,date", "Row 2, column `expected`", "number for a day"),
        (f'{HEAD},tolerance\nQ1,Why?,1,"1,000"', "Row 2, column `tolerance`", "thousands or decimals"),
        (f"{HEAD},tolerance\nQ1,Why?,1,5%", "Row 2, column `tolerance`", "not a number"),
        (f"{HEAD},part\nQ1,Why?,1,a\nQ1,,2,a", "Row 3, column `part`", "twice"),
        ("- id: Q1\n  text: Why?\n  parts:\n  - expectd: x", "Line 4", "Did you mean `expected`?"),
        ("- id: Q1\n  id: Q2", "Line 2", "stands twice"),
        ("- {id: Q1, text: A}\n- {id: Q1, text: B}", "Line 2", "used twice"),
        ("qestions: []", "Line 1", "Did you mean `questions`?"),
        ('{"id": "Q1", "text": "A"}\n{"id": "Q2", "te', "Line 2", "not valid JSON"),
        (f"{HEAD}\nQ1,Какой город столица Франции?,Париж".encode("cp1251"), "Line 2", "UTF-8"),
        (as_xlsx([COLUMNS, ["Q1", "Why?", "=1+1"]]), "row 2, column `expected`", "never calculated"),
        (as_xlsx([COLUMNS, ["Q1", "Why?", "#N/A"]]), "row 2, column `expected`", "the error #N/A"),
        (
            as_xlsx([COLUMNS, ["Q1", "Which range?", FIFTH_OF_JANUARY]], formats={"C2": "d-mmm"}),
            "row 2, column `expected`",
            "made the date",
        ),
        (as_xlsx([COLUMNS], other_sheets={"Old": [COLUMNS]}), "'Old'", "each hold such a table"),
        (as_xlsx([COLUMNS])[:900], "The file", "cut short"),
        (as_zip({"content.xml": ""}), "The file", "not an XLSX workbook"),
        (b"\xd0\xcf\x11\xe0", "The file", ".xls"),
        (HEAD, "The file", "no questions"),
        ("", "The file", "is empty"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_refusal_gives_place_and_cause(file, place, cause):
    problem = refusal(read_questions, file.encode() if isinstance(file, str) else file)
    assert problem.status == 400
    assert place in problem.detail
    assert cause in problem.detail
