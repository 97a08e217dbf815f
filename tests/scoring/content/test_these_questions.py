"""Rules that are decided on these very questions, and the plan's chance that they pass."""

import numpy as np
import pytest

from tests.benchmarks import drift
from tests.scoring.content.studies import answers, score
from windvane.scoring.app import service
from windvane.scoring.content.permutation import Draws
from windvane.scoring.content.sampling_noise import sampling_noise

THESE = {"metric": "accuracy", "decide_by": "these_questions"}


def verdict(rows, rule, earlier=None):
    responses = answers(rows) + (answers(earlier, earlier_run=True) if earlier else [])
    return score(responses, analysis={"rules": [THESE | rule]}).gate.rules[0]


def test_steady_answers_leave_only_the_doubt_of_a_rare_error():
    rows = ["+ + + + +"] * 54 + ["x x x x x"] * 6
    found = verdict(rows, {"at_least": 0.88})

    assert found.verdict == "pass"
    assert found.observed.low == pytest.approx(0.9 - 1.96**2 / 300, abs=1e-4)
    assert verdict(rows, {"at_least": 0.88, "decide_by": "interval"}).verdict == "inconclusive"


@pytest.mark.parametrize(("broken", "expected"), [(0, "pass"), (3, "inconclusive"), (6, "fail")])
def test_questions_that_break_for_good_are_a_regression(broken, expected):
    rows = ["x x x"] * broken + ["+ + +"] * (60 - broken)
    assert verdict(rows, {"max_regression": 0.05}, ["+ + +"] * 60).verdict == expected


def test_one_answer_to_each_question_is_not_taken_to_be_free_of_noise():
    now, earlier = ["+", "x"] * 30, ["x", "+"] * 30
    assert verdict(now, {"max_regression": 0.1}, earlier).verdict == "inconclusive"
    assert verdict(now, {"at_least": 0.4}).verdict == "inconclusive"


def test_failed_calls_count_against_it():
    assert verdict(["+ + + + ! !"] * 60, {"at_least": 0.8}).verdict == "inconclusive"


def draws(grades):
    return Draws(np.repeat(np.arange(len(grades)), grades.shape[1]), grades.ravel().astype(float))


@pytest.mark.parametrize(("questions", "repeats"), [(5, 3), (60, 1), (60, 3), (200, 5)])
@pytest.mark.parametrize(
    ("before", "after"), [((1,), (0.97,)), ((0.9,), (0.9,)), ((0.5,), (0.4,)), ((1, 1, 0), (1, 0.9, 0))]
)
def test_the_intervals_hold_the_truth(questions, repeats, before, after):
    random, studies = np.random.default_rng(0), 400
    chances = np.stack([np.resize(after, questions), np.resize(before, questions)])
    truth, held = chances.mean(axis=1), np.zeros(2)
    for _ in range(studies):
        now, earlier = random.random((2, questions, repeats)) < chances[:, :, None]
        scores, changes = now.mean(axis=1), now.mean(axis=1) - earlier.mean(axis=1)
        level = sampling_noise(scores, draws(now)).interval(scores.mean())
        change = sampling_noise(changes, draws(now), draws(earlier)).interval(changes.mean())
        held += [level.low <= truth[0] <= level.high, change.low <= truth[0] - truth[1] <= change.high]
    assert min(held) / studies >= 0.93


@pytest.mark.parametrize(
    "rule",
    [
        THESE | {"max_regression": 0.05},
        THESE | {"at_least": 0.82},
        THESE | {"max_regression": 0.03, "decide_by": "value"},
        THESE | {"max_regression": 0.12, "decide_by": "interval"},
        THESE | {"at_least": 0.8, "decide_by": "interval"},
    ],
    ids=str,
)
async def test_the_chance_of_passing_is_how_often_the_gate_passes(serve, rule):
    request = {"rules": [{"rule": rule, "questions": 60, "repeats": 3}]}
    (found,) = (await (await serve(service)).post("/v1/power/rules", json=request)).json()["rules"]

    random = np.random.default_rng(0)

    def rows():
        return [" ".join(row) for row in np.where(random.random((60, 3)) < 0.9, "+", "x")]

    passes = [verdict(rows(), rule, rows()).verdict == "pass" for _ in range(150)]
    assert found["chance"] == pytest.approx(np.mean(passes), abs=0.1)


async def test_the_repeats_for_a_likely_pass_follow_the_usual_power_formula(serve):
    request = {"rules": [{"rule": THESE | {"max_regression": 0.05}, "questions": 60, "repeats": 3}]}
    (found,) = (await (await serve(service)).post("/v1/power/rules", json=request)).json()["rules"]

    assert found["repeats"] == pytest.approx((1.96 + 1.28) ** 2 * 2 * 0.9 * 0.1 / 0.05**2 / 60, abs=1.5)


def test_the_nightly_gate_catches_a_slide_and_leaves_a_steady_model_alone():
    lost, alarms = drift.simulate(sliding=6, unchanged=2)
    assert (lost.max() < 15, alarms < 0.05) == (True, True)
