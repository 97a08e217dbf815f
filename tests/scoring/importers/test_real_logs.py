"""Logs that the tools themselves wrote score as those tools reported."""

import pytest

from tests.support.shared import shared_file
from windvane.scoring import app as scoring

LM_EVAL = "lm_eval/{}_2026-01-21T03-44-18.458309.json"


async def read(http, name):
    return await http.post("/v1/responses/read", content=shared_file(f"data/formats/{name}").read_bytes())


@pytest.mark.parametrize(
    ("name", "reported", "answers"),
    [
        ("inspect/popularity.json", 2 / 3, 3),
        ("inspect/popularity_10_samples.eval", 0.8, 10),
        ("inspect/popularity_2_epochs.eval", 0.75, 4),
        ("inspect/mmlu_choices.eval", 0, 1),
        (LM_EVAL.format("samples_math_perturbed_full") + "l", 0, 10),
        ("promptfoo/french-greeting.json", 0, 1),
    ],
)
async def test_the_accuracy_is_the_one_that_the_tool_reported(serve, name, reported, answers):
    http = await serve(scoring.service)
    table = await read(http, name)
    [scores] = (await http.post("/v1/scores/content", content=table.content)).json()["results"]
    assert scores["accuracy"]["value"] == pytest.approx(reported, abs=1e-4)
    assert (scores["counts"]["graded"], scores["counts"]["failed"]) == (answers, 0)


@pytest.mark.parametrize(
    "name",
    [
        "promptfoo/simple-cli.json",
        "openai_batch/output.jsonl",
        "openai_batch/input.jsonl",
        LM_EVAL.format("results"),
    ],
)
async def test_a_file_with_nothing_to_grade_says_so(serve, name):
    problem = (await read(await serve(scoring.service), name)).json()
    assert (problem["status"], problem["code"]) == (400, "nothing_to_grade")
    assert "nothing to grade" in problem["detail"]
