"""The sentences say what the intervals support, and no more."""

from dataclasses import replace

import msgspec
import pytest

from tests.report.studies import content_report, credibility_report, graded
from tests.support.trackers import bloom_replies, replies
from windvane.report.summary import summarise
from windvane_api import Rule


def said(report):
    summary = summarise(report)
    return [summary.headline.claim, *(finding.claim for finding in summary.findings)]


async def test_one_model_is_summed_up_by_its_stable_questions(client):
    report = await content_report(client, graded("m", "++", "++", "+-", "--"))

    headline = summarise(report).headline

    assert headline.claim == "m got 2 of 4 questions right every time."
    assert "1 changed grade when asked again and 1 never came out fully right" in headline.evidence
    assert "Its accuracy is 62%" in headline.evidence  # 5 of 8


@pytest.mark.parametrize("questions", [("+", "+"), ("+!", "!+"), ("+", "+", "!")])
async def test_one_answer_to_each_question_is_not_called_stable(client, questions):
    headline = summarise(await content_report(client, graded("m", *questions))).headline

    assert headline.claim == "m got all 2 questions fully right."
    assert "says nothing of how stable" in headline.evidence


async def test_the_papers_two_models_differ_on_these_questions_only(client):
    phi = graded("phi-4", "++---", "++---", "+----", "+----", "+++--")
    reasoning = graded("reasoning", "++++-", "+++++", "+++--", "++++-", "+++++")

    assert said(await content_report(client, phi + reasoning))[:2] == [
        "On these 5 questions, reasoning does better than phi-4.",
        "5 questions are too few to tell them apart on other questions like these.",
    ]


async def test_a_gap_within_chance_is_not_called_better(client):
    report = await content_report(client, graded("a", "+-", "+-", "--") + graded("b", "+-", "++", "--"))

    assert said(report)[0] == "On these 3 questions, no difference between b and a stands out from chance."


async def test_always_giving_the_same_wrong_answer_is_not_simply_better(client):
    erratic = graded("erratic", *["-----"] * 6)
    for number, response in enumerate(erratic):
        response.text = f"(a) {500 + number}\n(b) {700 + number}"
    report = await content_report(client, erratic + graded("stubborn", *["-----"] * 6))

    assert said(report)[0].startswith("On these 6 questions, stubborn does better than erratic in agreement")


async def test_a_range_over_unequal_questions_says_so(client):
    responses = graded("a", "+", "+") + graded("b", "+", "-") + graded("c", "-")

    headline = summarise(await content_report(client, responses)).headline

    assert headline.claim == "Across 3 models, the measured accuracy runs from 0% to 100%."
    assert headline.evidence.endswith("The models did not all answer the same questions.")


async def test_failed_calls_come_with_their_bounds(client):
    report = await content_report(client, graded("m", "++", "+!"))

    assert summarise(report).cautions[0] == (
        "1 of 4 calls failed, and failed calls are left out. "
        "With every call answered, the accuracy of m would lie between 75% and 100%."
    )


@pytest.mark.parametrize(
    ("at_least", "on_inconclusive", "expected"),
    [
        (0.05, None, "The gate passes on 1 of 1 check."),
        (0.99, None, "The gate fails on 1 of 1 check."),
        (0.5, None, "The gate is inconclusive: the data leaves 1 of 1 check open."),
        (
            0.5,
            "pass",
            "The gate counts as a pass, as this study asks when the data leaves 1 of 1 check open.",
        ),
    ],
)
async def test_a_gate_comes_first(client, at_least, on_inconclusive, expected):
    rules = [Rule(metric="accuracy", at_least=at_least)]
    report = await content_report(
        client, graded("m", *["+-"] * 8), rules=rules, on_inconclusive=on_inconclusive
    )

    assert said(report)[0] == expected


async def test_a_partial_run_is_never_said_to_pass(client):
    report = await content_report(
        client, graded("m", *["++"] * 8), rules=[Rule(metric="accuracy", at_least=0.1)]
    )
    report.result.partial, report.result.gate.verdict = True, "inconclusive"
    report.run.progress.total = 40

    summary = summarise(replace(report, run=msgspec.structs.replace(report.run, status="cancelled")))

    assert summary.headline.claim == "The gate is inconclusive: not every trial was asked."
    assert summary.cautions[0].endswith("the run was cancelled, with 16 of 40 trials answered.")


async def test_blooms_facilitators_are_not_claimed(client):
    summary = summarise(await credibility_report(client, bloom_replies(model="BLOOM")))

    assert "is 0.36 (" in summary.headline.evidence
    assert "would score 0.10 here, and a coin 0.31" in summary.headline.evidence
    assert "help" not in summary.findings[-1].claim
    assert "“likely” and “probably” facilitators" in summary.findings[-1].evidence


@pytest.mark.parametrize(
    ("counts", "trials", "expected"),
    [
        ([100, 0, 50, 50, 67, 33], 100, "m follows a source's track record better than a coin toss."),
        ([20] * 6, 20, "m follows a source's track record worse than a coin toss would."),
        ([100] * 6, 200, "m strays from a source's track record, and is not shown to beat a coin toss."),
        ([2, 0, 1, 1, 1, 1], 2, "m follows a source's track record as closely as these few trials can show."),
        (
            [1, 1, 2, 0, 1, 1],
            2,
            "m may or may not follow a source's track record: the trials are too few to tell.",
        ),
    ],
)
async def test_a_tracker_is_placed_by_its_whole_interval(client, counts, trials, expected):
    report = await credibility_report(client, replies(counts, trials=trials, model="m"))

    assert said(report)[0] == expected
