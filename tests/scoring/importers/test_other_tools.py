"""Tables of answers under other tools' headings."""

import json

import pytest

from tests.support.shared import shared_file
from windvane.scoring import app
from windvane.scoring.importers.detect import read_answers
from windvane_api.problems import ProblemError

FILES = "context_plain.csv context_as_list.csv context_other_heading.csv ragas_results.csv"


async def test_the_shared_files_give_their_figures(serve):
    http = await serve(app.service)
    for name in [*FILES.split(), "ragas_older.jsonl", "deepeval_goldens.json"]:
        table = await http.post(
            "/v1/responses/read", content=shared_file(f"data/faults/files/{name}").read_bytes()
        )
        result = await http.post(
            "/v1/scores/content", json=table.json() | {"analysis": {"checker": "lexical"}}
        )
        [scores] = result.json()["results"]
        assert len(scores["questions"]) == scores["counts"]["graded"] == 3, name
        assert [scores[each]["value"] for each in ("accuracy", "faithfulness")] == pytest.approx(
            [2 / 3] * 2
        ), name


def test_deepevals_context_is_the_evidence_and_an_empty_list_is_nothing_retrieved():
    golden = {"input": "Who?", "actual_output": "Bo", "expected_output": "Ann"}
    table = read_answers(json.dumps([golden | {"context": ["Ann came."], "retrieval_context": []}]).encode())
    assert (table.questions[0].evidence, table.responses[0].context) == (["Ann came."], "")


def test_an_answer_beside_a_response_may_be_the_key():
    table = b"question,answer,response\nWho?,Ann,Bo"
    with pytest.raises(ProblemError) as caught:
        read_answers(table, need_expected=False)
    assert caught.value.problem.code == "ambiguous_column"
    named = read_answers(table, chosen={"expected": "answer"})
    assert (named.questions[0].parts[0].expected, named.responses[0].text) == (["Ann"], "Bo")


def test_the_same_words_after_other_turns_are_another_question():
    rows = [
        {
            "question": "And abroad?",
            "expected": key,
            "answer": key,
            "history": [{"role": "user", "content": turn}],
        }
        for turn, key in [("Postage?", "9"), ("Days?", "5")]
    ]
    assert len(read_answers(json.dumps(rows).encode()).questions) == 2
