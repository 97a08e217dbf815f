import json

import msgspec
import pytest

from tests.scoring.content.studies import answers, question, request_for
from windvane.scoring.app import service
from windvane_api.questions import Question

QUESTIONS = [question("q0"), question("q1")]
TEXTS = [
    {"model": model, "question": id, "repeat": repeat, "text": f"The trial had {number} participants."}
    for model, numbers in (("a", [42, 42, 7]), ("b", [7, 7, 9]))
    for id in ("q0", "q1")
    for repeat, number in enumerate(numbers)
]
DOCUMENT = {"pages": ["The trial had 42 participants."]}


@pytest.fixture
async def http(serve):
    return await serve(service)


async def post_lines(http, head, rows):
    lines = "\r\n".join(row if isinstance(row, str) else json.dumps(row) for row in [head, *rows])
    return await http.post(
        "/v1/scores/content", content=lines, headers={"Content-Type": "application/x-ndjson"}
    )


async def test_texts_their_marks_and_ndjson_give_one_result(http):
    head = {"questions": QUESTIONS, "document": DOCUMENT}
    from_texts = (await http.post("/v1/scores/content", json=head | {"responses": TEXTS})).json()
    first = from_texts["results"][0]
    assert [first[metric]["value"] for metric in ("accuracy", "agreement")] == pytest.approx([2 / 3, 1 / 3])
    assert first["faithfulness"] is not None

    grades = (await http.post("/v1/grades", json=head | {"responses": TEXTS})).json()["grades"]
    marked = [each | {"text": None, "marks": marks} for each, marks in zip(TEXTS, grades, strict=True)]
    assert (await post_lines(http, head, TEXTS)).json() == from_texts
    assert (await post_lines(http, {"questions": QUESTIONS}, marked)).json() == from_texts


async def test_marks_made_without_the_document_are_not_passed_off_as_checked(http):
    grades = (await http.post("/v1/grades", json={"questions": QUESTIONS, "responses": TEXTS})).json()[
        "grades"
    ]
    rows = [TEXTS[0] | {"text": None, "marks": grades[0]}, *TEXTS[1:]]
    result = (await post_lines(http, {"questions": QUESTIONS, "document": DOCUMENT}, rows)).json()
    (warning,) = (each for each in result["warnings"] if "faithfulness" in each)
    assert warning.startswith("a: faithfulness leaves out 1 of the answers")


async def test_a_lone_surrogate_in_a_question_is_no_reason_to_refuse(http):
    head = {"questions": [question("q0", text="How many \ud83d?")]}
    assert (await post_lines(http, head, TEXTS[:1])).json()["results"][0]["accuracy"]["value"] == 1


@pytest.mark.parametrize(("expected", "status"), [("b", 200), ("7", 200), ("C", 400), ("1", 400), ("0", 400)])
async def test_the_key_of_a_choice_must_be_among_its_options(http, expected, status):
    choice = {"id": "q0", "text": "How many?", "parts": [{"expected": [expected], "options": ["42", "7%"]}]}
    reply = await post_lines(http, {"questions": [choice]}, answers(["+"]))
    assert reply.status_code == status
    assert ("letter, from A to B" in reply.text) == (status == 400)


def test_a_question_without_parts_is_written_with_an_empty_list():
    assert msgspec.to_builtins(Question(id="q", text="Why?"))["parts"] == []


async def test_a_callers_own_grades_have_no_agreement(http):
    responses = [{"question": "q0", "repeat": repeat, "grades": [repeat > 0]} for repeat in range(4)]
    (scores,) = (await post_lines(http, {"questions": QUESTIONS}, responses)).json()["results"]
    assert (scores["model"], scores["accuracy"]["value"], scores["agreement"]) == ("model", 0.75, None)


async def test_refusals_are_wrong_and_cut_off_replies_are_graded_as_they_stand(http):
    responses = [
        {"question": "q0", "text": "", "finish": "refusal"},
        {"question": "q1", "text": "It is 42, because", "finish": "length"},
    ]
    (scores,) = (await post_lines(http, {"questions": QUESTIONS}, responses)).json()["results"]
    assert (scores["accuracy"]["value"], scores["counts"]["refused"], scores["counts"]["truncated"]) == (
        0.5,
        1,
        1,
    )


async def test_a_batch_of_several_pages_is_counted_once(http):
    body = request_for(answers(["+ x + +"] * 1_200))
    (scores,) = (await post_lines(http, {"questions": body["questions"]}, body["responses"])).json()[
        "results"
    ]
    assert (scores["counts"]["graded"], scores["accuracy"]["value"]) == (4_800, 0.75)


@pytest.mark.parametrize(
    ("head", "rows", "words"),
    [
        ({}, [], "nothing to score"),
        ({}, answers(["+"], earlier_run=True), "nothing to score"),
        ({}, answers(["+"]) * 2, "twice as variant 0, repeat 0"),
        ({}, answers(["+", "+", "+"]), "responses[2].question: there is no question 'q2'"),
        ({}, answers(["++"]), "responses[0].marks.parts: it holds 2"),
        ({}, [{"question": "q0", "grades": []}], "responses[0].grades: it holds 0"),
        ({"questions": []}, answers(["+"]), "questions: It is empty"),
        ({"questions": QUESTIONS * 2}, answers(["+"]), "questions: The question id 'q0' is used 2 times"),
        ({"questions": [*QUESTIONS, 7]}, answers(["+"]), "questions[2]: Expected `object`, got `int`"),
        (
            {"questions": [question("q0") | {"parts": [{"expect": ["7"]}]}]},
            answers(["+"]),
            "questions[0].parts[0]: Unknown field `expect`. Did you mean `expected`?",
        ),
        ({}, [*answers(["+"]), "{oops"], "Line 3"),
        ({}, [each for n in range(51) for each in answers(["+"], model=f"m{n}")], "the limit is 50"),
        ({"analysis": {"baseline_run": "last_passed"}}, answers(["+"]), "scoring keeps no runs"),
        ({"analysis": {"rules": [{"metric": "anad", "at_most": 0.2}]}}, answers(["+"]), "rules[0].metric"),
        (
            {"analysis": {"rules": [{"metric": "accuracy", "max_regression": 5}]}},
            answers(["+"]),
            "write 0.05",
        ),
    ],
)
async def test_bad_input_says_what_to_change(http, head, rows, words):
    reply = await post_lines(http, {"questions": QUESTIONS} | head, rows)
    assert reply.status_code == 400
    assert words in reply.json()["detail"]
