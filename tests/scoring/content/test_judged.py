"""Faithfulness by a judge, through the real gateway."""

import json

import pytest

from tests.scoring.content.studies import question
from tests.support.upstream import prompt_of
from windvane.gateway import app as gateway
from windvane.scoring import app as scoring

RESPONSES = [
    {"model": model, "question": f"q{number}", "text": f"The shop has {number} doors, says {model}."}
    for model in ("Ann", "Bob")
    for number in range(20)
]


@pytest.fixture
async def judged(serve, upstream, database_url, tmp_path):
    config = upstream.providers_file(tmp_path)
    http = await serve(
        scoring.service, gateway.service, WINDVANE_CONFIG=config, WINDVANE_DATABASE_URL=database_url
    )

    async def judged(responses, **analysis):
        request = {
            "questions": [question(f"q{number}", parts=0) for number in range(20)],
            "document": {"pages": [response["text"] for response in RESPONSES]},
            "responses": responses,
            "analysis": {"judge": "lab/judge", "checker": "judge", "baseline_model": "Ann", **analysis},
        }
        return (await http.post("/v1/scores/content", json=request)).raise_for_status().json()

    return judged


async def test_a_sample_is_the_same_in_any_order_and_for_every_model(judged, upstream):
    upstream.reply = lambda body: (
        "unsupported" if "Bob" in json.loads(prompt_of(body))["claim"] else "supported"
    )
    result = await judged(RESPONSES, judge_sample=4)
    assert (len(upstream.calls), result["judge_spend"]["calls"], result["checker"]) == (8, 8, "judge")
    assert [each["faithfulness"]["value"] for each in result["results"]] == [1, 0]
    assert result["comparisons"][0]["questions"] == 4
    assert await judged(RESPONSES[::-1], judge_sample=4) == result


async def test_a_judge_that_gives_no_verdicts_passes_no_gate(judged, upstream):
    upstream.reply = "I would rather not say."
    result = await judged(
        RESPONSES, rules=[{"metric": "faithfulness", "at_least": 0.5}], on_inconclusive="pass"
    )
    figure = result["results"][0]["faithfulness"]
    assert (figure["value"], figure["failure_bounds"], result["gate"]["verdict"]) == (
        1,
        [0, 1],
        "inconclusive",
    )
    assert "no verdict on 20 claims" in result["warnings"][0]
