import pytest

from tests.formats.saving import as_csv, as_jsonl, as_xlsx, refusal
from windvane.scoring import app as scoring
from windvane.scoring.importers.detect import read_answers
from windvane_api import Part

HEAD = "question,expected,answer"
TABLE = [
    ["Model", "Question", "Expected", "Answer"],
    ["a", "Code, señor?", "007", "007"],
    ["a", "Code, señor?", "007", "009"],
    ["a", "Rain?", "no", "No."],
    ["b", "Rain?", "no", "Yes."],
]


def read(text, **options):
    return read_answers(text.encode(), **options)


def labels(table):
    return [(each.question, each.variant, each.repeat) for each in table.responses]


@pytest.mark.parametrize(
    "data",
    [
        as_csv(TABLE),
        as_csv([["Answers of Monday"], [], *TABLE], "utf-8-sig", delimiter=";"),
        as_csv([[str(number or "id"), *row] for number, row in enumerate(TABLE)]),
        as_xlsx(TABLE, merged=["A2:A4", "B2:B3", "C2:C3"]),
        as_jsonl(dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]),
    ],
    ids=["csv", "excel csv", "numbered rows", "merged xlsx", "jsonl"],
)
async def test_rows_that_repeat_a_question_are_its_repeats(serve, data):
    http = await serve(scoring.service)
    table = await http.post("/v1/responses/read", content=data)
    results = (await http.post("/v1/scores/content", content=table.content)).json()["results"]
    assert [(each["model"], each["accuracy"]["value"]) for each in results] == [
        ("a", (0.5 + 1) / 2),
        ("b", 0),
    ]


def test_an_id_ties_rewordings_to_their_question():
    table = read(f"id,variant,{HEAD}\nQ1,1,How come?,x,a\nQ1,0,Why?,x,b\nQ1,original,Why?,,c")
    assert labels(table) == [("Q1", 1, 0), ("Q1", 0, 0), ("Q1", 0, 1)]
    assert (table.questions[0].text, table.questions[0].parts) == ("Why?", [Part(expected=["x"])])


def test_rows_without_a_repeat_take_the_numbers_that_are_free():
    table = read(f"{HEAD},repeat\nWhy?,x,a,\nWhy?,x,b,0.0\n,,c,")
    assert [each.repeat for each in table.responses] == [1, 0, 2]


def test_long_questions_that_start_alike_stay_apart():
    start = "Read this. " * 40
    assert len(read(f"{HEAD}\n{start}Why?,x,a\n{start}How?,x,a").questions) == 2


def test_an_empty_answer_is_wrong_unless_the_call_failed():
    table = read(f"{HEAD},error\nWhy?,x,,timeout\nWhy?,x,,")
    assert [(each.text, each.error) for each in table.responses] == [(None, "timeout"), ("", None)]
    assert "row 3, column `answer`" in table.warnings[0]


def test_a_context_is_enough_for_faithfulness():
    table = read("question,answer,context\nWhy?,Rain.,It rained.")
    assert (table.questions[0].parts, table.responses[0].context) == ([], "It rained.")
    assert "faithfulness" in table.warnings[0]


def test_a_caller_with_keys_of_its_own_needs_no_expected_column():
    assert refusal(read, "question,answer\nQ1,x").code == "nothing_to_grade"
    assert labels(read("question,answer\nQ1,x", need_expected=False)) == [("Q1", 0, 0)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"{HEAD}\nWhy?,x,a\nwhy,x,b", "Row 2 and row 3 count as two questions"),
        (f"{HEAD},variant\nWhy?,x,a,1\nWhy?,x,b,2", "robustness alone"),
        (f"id,{HEAD}\n1,Why?,x,a\n2,Why?,x,b", "numbers the rows"),
    ],
)
def test_what_may_be_a_slip_is_pointed_out(text, words):
    assert words in read(text).warnings[0]


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("question,expected,anwser\nWhy?,x,a", "Row 1", "Did you mean `answer`?"),
        (f"{HEAD},modle\nWhy?,x,a,m", "Row 1", "Did you mean `model`?"),
        (f"{HEAD}\nWhy?,x,a\nWhy?,y,b", "Row 3, column `expected`", "differs from an earlier row"),
        (f"{HEAD},repeat\nWhy?,x,a,1\nWhy?,x,b,1", "Row 3, column `repeat`", "row 2 has the same"),
        (f"{HEAD},repeat\nWhy?,x,a,1.5", "Row 2, column `repeat`", "not a whole number"),
        (f"{HEAD},model\nWhy?,x,a,m\nWhy?,x,b,", "Row 3, column `model`", "it is empty"),
        (f"{HEAD},variant\nWhy?,x,a,0\nHow come?,x,b,1", "Row 3, column `variant`", "the same `id`"),
        (f"{HEAD}\n,x,a", "Row 2, column `question`", "it is empty"),
        (f"{HEAD}\nWhy?,x,Well, because", "Row 2", "Put quotes around"),
        ('{"question": "Why?", "expected": "x", "reply": "a"}', "Line 1", "no `answer` column"),
        ('{"name": "Ann"}', "The file", "no answers in a known form"),
    ],
)
def test_a_refusal_gives_place_and_cause(text, place, cause):
    detail = refusal(read, text).detail
    assert place in detail
    assert cause in detail
