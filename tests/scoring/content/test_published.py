"""Tables 1 to 3 of Miklos and Saffer (2025), posted as replies: each printed share is a count here."""

import pytest

from windvane.scoring.app import service

PLAIN, REASONING = "phi-4", "phi-4-reasoning-plus"
KEY = ["12", "34", "56"]
PARTS = [{"expected": [each]} for each in KEY]

# Of five answers, those with every part right. Of their fifteen parts, those that are right.
ALL_RIGHT = {PLAIN: [2, 2, 1, 1, 3], REASONING: [4, 5, 3, 4, 5]}
PARTS_RIGHT = {PLAIN: [8, 10, 7, 4, 12], REASONING: [14, 15, 13, 12, 15]}
# Of the 45 parts in five variants that were asked three times each.
VARIANT_PARTS_RIGHT = {PLAIN: [45, 18, 28, 34, 41], REASONING: [45, 42, 45, 32, 45]}


def reply(right):
    return " ".join(f"({label}) {KEY[at] if at < right else 99}." for at, label in enumerate("abc"))


def dealt(total, answers):
    return [total // answers + (each < total % answers) for each in range(answers)]


def responses_of(model):
    for number in range(5):
        labels = {"model": model, "question": f"Q{number}"}
        whole = ALL_RIGHT[model][number]
        rest = dealt(PARTS_RIGHT[model][number] - 3 * whole, 5 - whole)
        for repeat, right in enumerate([3] * whole + rest):
            yield labels | {"repeat": repeat, "text": reply(right)}
        for at, right in enumerate(dealt(VARIANT_PARTS_RIGHT[model][number], 15)):
            yield labels | {"variant": 1 + at // 3, "repeat": at % 3, "text": reply(right)}


@pytest.fixture
async def result(serve):
    questions = [{"id": f"Q{n}", "text": "(a) One? (b) Two? (c) Three?", "parts": PARTS} for n in range(5)]
    body = {"questions": questions, "responses": [*responses_of(PLAIN), *responses_of(REASONING)]}
    return (await (await serve(service)).post("/v1/scores/content", json=body)).raise_for_status().json()


async def test_every_published_mean_and_sd_comes_back(result):
    figures = {
        (scores["model"], metric): (round(scores[metric]["value"], 2), round(scores[metric]["sd"], 2))
        for scores in result["results"]
        for metric in ("accuracy", "consistency", "robustness")
    }
    assert figures == {
        (PLAIN, "accuracy"): (0.36, 0.15),
        (PLAIN, "consistency"): (0.55, 0.18),
        (PLAIN, "robustness"): (0.74, 0.21),
        (REASONING, "accuracy"): (0.84, 0.15),
        (REASONING, "consistency"): (0.92, 0.08),
        (REASONING, "robustness"): (0.93, 0.11),
    }


async def test_five_questions_show_a_gain_on_themselves_but_not_on_others(result):
    by_metric = {each["metric"]: each for each in result["comparisons"]}
    p_values = [by_metric[metric]["p"] for metric in ("accuracy", "consistency", "robustness")]
    assert p_values == pytest.approx([0.20, 0.29, 0.58], abs=0.005)
    accuracy = by_metric["accuracy"]
    assert accuracy["difference"] == pytest.approx({"value": 0.48, "low": -0.24, "high": 0.92}, abs=0.005)
    assert accuracy["relative"] == pytest.approx(0.48 / 0.36)
    assert accuracy["verdict"] == "inconclusive"
    assert accuracy["on_these_questions"]["verdict"] == "better"
    assert accuracy["on_these_questions"]["p"] == pytest.approx(0.001, abs=0.0005)
    plain = result["results"][0]["accuracy"]
    assert (plain["low"], plain["high"]) == pytest.approx((0.12, 0.71), abs=0.005)
