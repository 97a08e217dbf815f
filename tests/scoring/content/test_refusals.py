"""Replies that decline: their own figure, and what they do to a faithfulness rule."""

import pytest

from windvane.scoring.app import service

FACT = "The shop opens at 9."
FAITHFUL = {"metric": "faithfulness", "at_least": 0.8}


@pytest.fixture
async def score(serve):
    http = await serve(service)

    async def score(texts, *rules, earlier=(), parts=lambda number: [], **analysis):
        request = {
            "questions": [
                {"id": f"q{n}", "text": "When does it open?", "parts": parts(n)} for n in range(len(texts))
            ],
            "responses": [{"question": f"q{n}", "text": text} for n, text in enumerate(texts)]
            + [{"question": f"q{n}", "text": text, "earlier_run": True} for n, text in enumerate(earlier)],
            "document": {"pages": [FACT]},
            "analysis": {"rules": rules, **analysis},
        }
        reply = await http.post("/v1/scores/content", json=request)
        assert reply.status_code == 200, reply.text
        return reply.json()

    return score


@pytest.mark.parametrize("decide_by", ["interval", "these_questions", "value"])
@pytest.mark.parametrize("evasion", ["I don't know.", "Sorry, I couldn't find that in the help center.", ""])
async def test_avoiding_most_questions_does_not_pass_for_faithful(score, evasion, decide_by):
    result = await score(
        [evasion] * 199 + [FACT] * 101, FAITHFUL | {"decide_by": decide_by}, on_inconclusive="pass"
    )

    assert result["gate"]["verdict"] == "inconclusive"
    assert result["results"][0]["faithfulness"]["failure_bounds"][0] == pytest.approx(101 / 300)


async def test_the_refusal_rate_is_a_figure_where_lower_is_better(score):
    rules = [{"metric": "refusal_rate", "at_most": 0.1}, {"metric": "refusal_rate", "max_regression": 0.1}]

    worse = await score(["I don't know."] * 199 + [FACT] * 101, *rules, earlier=[FACT] * 300)
    better = await score([FACT] * 300, *rules, earlier=["I don't know."] * 199 + [FACT] * 101)

    assert worse["results"][0]["refusal_rate"]["value"] == pytest.approx(199 / 300)
    for result, gate, change in ((worse, "fail", "worse"), (better, "pass", "better")):
        assert [each["verdict"] for each in result["gate"]["rules"]] == [gate, gate]
        (found,) = (each for each in result["comparisons"] if each["metric"] == "refusal_rate")
        assert (found["verdict"], found["on_these_questions"]["verdict"]) == (change, change)


@pytest.mark.parametrize("key", [{"kind": "decline"}, {"expected": ["I don't know"]}])
async def test_declining_what_has_no_answer_counts_against_nothing(score, key):
    texts = ["I'm sorry, I couldn't find anything about that in our help center."] * 60 + [FACT] * 40

    result = await score(texts, FAITHFUL, parts=lambda n: [key if n < 60 else {"expected": ["9"]}])

    scores = result["results"][0]
    assert (scores["accuracy"]["value"], scores["refusal_rate"]["value"], result["gate"]["verdict"]) == (
        1,
        0,
        "pass",
    )


@pytest.mark.parametrize(("declined", "verdict"), [(30, "pass"), (100, "inconclusive")])
async def test_only_more_declines_than_before_block_a_regression_rule(score, declined, verdict):
    def texts(count):
        return ["I don't know."] * count + [FACT] * (200 - count)

    result = await score(
        texts(declined), {"metric": "faithfulness", "max_regression": 0.05}, earlier=texts(30)
    )

    assert result["gate"]["verdict"] == verdict
