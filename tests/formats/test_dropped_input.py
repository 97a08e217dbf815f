"""Nothing in a file or a request is dropped without a word."""

import pytest

from tests.formats.saving import as_csv, as_jsonl, as_xlsx
from tests.support.runs import question
from windvane.prompts import app as prompts
from windvane.scoring import app as scoring
from windvane_api import AsyncClient

HEADER = ["id", "question", "expected", "answer", "remarks", "owner"]
ROW = ["Q1", "Why?", "So", "So", "Hello", "A page"]


@pytest.fixture
async def http(serve):
    return await serve(prompts.service, scoring.service)


async def test_unread_columns_are_named(http):
    for data in (
        as_csv([HEADER, ROW]),
        as_xlsx([HEADER, ROW]),
        as_jsonl([dict(zip(HEADER, ROW, strict=True))]),
    ):
        for route in ("questions", "responses"):
            (warning,) = (await http.post(f"/v1/{route}/read", content=data)).json()["warnings"]
            assert "`remarks`, `owner`." in warning
    async with AsyncClient(str(http.base_url)) as client:
        with pytest.warns(UserWarning, match="column 4"):
            await client.read_questions(as_csv([[*HEADER[:3], ""], ROW[:4]]))


@pytest.mark.parametrize("delimiter", "\t,;")
async def test_a_quoted_cell_that_holds_rows_is_refused(http, delimiter):
    async def read(*rows):
        text = "\n".join(["question|expected|answer", *rows]).replace("|", delimiter)
        return (await http.post("/v1/responses/read", content=text)).json()

    for rows in [
        ['One?|1|"It is 1', "Two?|2|3", 'Height?|6|5"', "Four?|4|4"],
        ['One?|1|"It is 1', 'Height?|6|5"'],
        ['"One?|1|1', "Two?|2|3", 'Height?|6|5"'],
        ['"One?|1|5"'],
    ]:
        problem = await read(*rows)
        assert (problem["row"], "look like whole rows" in problem["detail"]) == (2, True)
    for answer in (
        "One,\ntwo, three, four",
        "It costs\n1,000,000",
        "if x:\n\t\treturn 1",
        "a\tb\nc\td",
        "a;\nb;",
    ):
        assert (await read(f'One?|1|"{answer}"'))["responses"][0]["text"] == answer


async def test_a_group_named_all_is_refused_in_a_file_and_has_a_row_in_scores(http):
    table = as_csv([[*HEADER[:4], "group"], [*ROW[:4], "all"], ["Q2", "How?", "So", "So", "some"]])
    for route in ("questions", "responses"):
        assert "group `all`" in (await http.post(f"/v1/{route}/read", content=table)).json()["detail"]
    request = {
        "questions": [question(0, group="all"), question(1)],
        "responses": [{"question": "q0", "text": "1000"}, {"question": "q1", "text": "7"}],
    }
    results = (await http.post("/v1/scores/content", json=request)).json()["results"]
    assert {each["group"]: each["accuracy"]["value"] for each in results} == {"all": 0.5, "all (group)": 1}


async def test_an_inline_document_has_the_limit_of_a_file(http):
    document = {"pages": ["a" * 8_000_000, "b" * 8_000_001]}
    asked = {"questions": [question(0)], "document": document}
    answers = {"responses": [{"question": "q0", "text": "1000"}]}
    for route, request in [
        ("prompts", {"design": {"kind": "content", **asked}}),
        ("prompts", {"design": {"kind": "content", "questions": [question(0, context="c" * 16_000_001)]}}),
        ("grades", asked | answers),
        ("scores/content", asked | answers),
        ("scores/faithfulness", {"document": document, "responses": [{"text": "1000"}]}),
    ]:
        assert (await http.post(f"/v1/{route}", json=request)).json()["code"] == "limit_exceeded", route
