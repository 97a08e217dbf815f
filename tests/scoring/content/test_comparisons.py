import numpy as np
import pytest
from scipy import stats

from tests.scoring.content.studies import answers, comparison, score
from windvane.scoring.content.permutation import Draws, permutation_test
from windvane_api.problems import ProblemError


def against(baseline, model, **fields):
    return score(answers(baseline, model="old") + answers(model, model="new"), **fields)


@pytest.mark.parametrize(
    ("baseline", "model", "verdict", "narrow"),
    [
        (["x"] * 20, ["+"] * 20, "better", "better"),
        (["+"] * 20, ["x"] * 20, "worse", "worse"),
        (["+", "x"] * 50, ["+", "x"] * 50, "equivalent", "inconclusive"),
        (["+", "x"] * 5, ["+", "x"] * 5, "inconclusive", "inconclusive"),
        (["x x x x x"] * 2, ["+ + + + +"] * 2, "inconclusive", "better"),
    ],
)
def test_verdicts(baseline, model, verdict, narrow):
    found = comparison(against(baseline, model))
    assert (found.verdict, found.on_these_questions.verdict) == (verdict, narrow)


def test_the_margin_decides_what_is_equivalent():
    rows = ["+", "x"] * 15
    assert comparison(against(rows, rows)).verdict == "inconclusive"
    assert comparison(against(rows, rows, analysis={"margin": 0.1})).verdict == "equivalent"


def test_only_questions_that_both_answered_are_compared():
    result = against(["+", "x", "+", "!"], ["+", "+", "!", "+"])
    found = comparison(result)
    assert (found.questions, found.left_out, found.difference.value, found.relative) == (2, 2, 0.5, 1)
    assert any("leaves out 2" in warning for warning in result.warnings)


def test_no_shared_question_gives_no_comparison():
    result = against(["+", "!"], ["!", "+"])
    assert result.comparisons == []
    assert any("not compared" in warning for warning in result.warnings)


def test_there_is_no_relative_change_from_zero():
    assert comparison(against(["x"], ["+"])).relative is None


def test_p_is_corrected_over_the_models_of_one_baseline():
    responses = answers(["+"] * 8 + ["x"] * 12, model="a") + answers(["+"] * 12 + ["x"] * 8, model="b")
    result = score(responses + answers(["x"] * 20, model="base"), analysis={"baseline_model": "base"})
    weaker, stronger = comparison(result, model="a"), comparison(result, model="b")
    assert (stronger.p_adjusted, weaker.p_adjusted) == (2 * stronger.p, weaker.p)


def test_an_earlier_run_is_a_baseline_with_no_figures_of_its_own():
    responses = answers(["+"] * 20, earlier_run=True) + answers(["x"] * 20)
    result = score(responses, analysis={"rules": [{"metric": "accuracy", "max_regression": 0.1}]})
    assert [each.accuracy.value for each in result.results] == [0]
    found = comparison(result)
    assert (found.earlier_run, found.baseline, found.verdict) == (True, "model", "worse")
    assert result.gate.verdict == "fail"


def test_an_unknown_baseline_is_refused():
    with pytest.raises(ProblemError, match=r"baseline_model.*new, old"):
        against(["+"], ["+"], analysis={"baseline_model": "olde"})


def exact_p(ours, theirs, right_ours, right_theirs):
    """With the same counts on every question, the test is a sum of hypergeometric draws."""
    chances = np.ones(1)
    for right in np.add(right_ours, right_theirs):
        chances = np.convolve(chances, stats.hypergeom.pmf(range(ours + 1), ours + theirs, right, ours))
    distance = abs(np.arange(len(chances)) - (sum(right_ours) + sum(right_theirs)) * ours / (ours + theirs))
    return chances[distance >= distance[sum(right_ours)] - 1e-9].sum()


def draws(right, of):
    return Draws(np.repeat(np.arange(len(right)), of), (np.arange(of) < np.c_[right]).ravel().astype(float))


@pytest.mark.parametrize(
    ("questions", "ours", "theirs"), [(3, 5, 5), (12, 1, 1), (8, 7, 2), (60, 5, 5), (400, 1, 1)]
)
@pytest.mark.parametrize("gap", [0.5, 1.5, 2.5])
def test_the_permutation_p_is_the_exact_one(questions, ours, theirs, gap):
    random = np.random.default_rng(questions)
    shift = min(gap * (0.25 / questions * (1 / ours + 1 / theirs)) ** 0.5, 0.5)
    right_ours, right_theirs = (
        random.binomial(ours, 0.5 + shift, questions),
        random.binomial(theirs, 0.5, questions),
    )
    found = permutation_test(draws(right_ours, ours), draws(right_theirs, theirs), questions)
    assert found.p == pytest.approx(exact_p(ours, theirs, right_ours, right_theirs), rel=0.15, abs=0.001)


def test_faithfulness_is_not_gated_against_a_run_that_another_checker_saw():
    def checked(checker, supported, **labels):
        rows = answers(["+"] * 80, **labels)
        for row in rows:
            row["marks"] |= {"checker": checker, "claims": [{"span": [0, 1], "supported": supported}]}
        return rows

    analysis = {"rules": [{"metric": "faithfulness", "max_regression": 0.1}], "on_inconclusive": "pass"}
    verdicts = [
        score(
            checked("judge", True) + checked(earlier, False, earlier_run=True), analysis=analysis
        ).gate.verdict
        for earlier in ("judge", "lexical")
    ]
    assert verdicts == ["pass", "inconclusive"]
