import numpy as np
import pytest

from tests.scoring.content.studies import answer, answers, question, score


def overall(responses, **fields):
    return score(responses, **fields).results[0]


def test_a_figure_is_the_mean_over_questions_however_often_each_was_asked():
    scores = overall(answers(["++ ++ ++ +x", "xx"]) + answers(["+x", "++"], variant=1))
    assert (scores.accuracy.value, scores.accuracy.sd) == (0.375, 0.375)
    assert scores.consistency.value == (7 / 8 + 0) / 2
    assert scores.robustness.value == 0.75
    assert [each.consistency for each in scores.questions] == [7 / 8, 0]


def test_each_group_has_figures_of_its_own_and_questions_keep_their_order():
    questions = [question("q2", group="hard"), question("q1", group="easy"), question("q0", group="hard")]
    results = score(answers(["x", "+", "+"]), questions=[*questions, question("loose")]).results
    assert [(each.group, [it.id for it in each.questions]) for each in results] == [
        ("all", ["q2", "q1", "q0", "loose"]),
        ("hard", ["q2", "q0"]),
        ("easy", ["q1"]),
    ]
    assert [each.accuracy.value for each in results] == pytest.approx([2 / 3, 0.5, 1])


@pytest.mark.parametrize(
    ("repeats", "expected"),
    [
        pytest.param("x x x", 1, id="always wrong in the same way"),
        pytest.param("x y z", 0, id="erratic"),
        pytest.param("+ + x x", 2 / 6, id="two camps"),
        pytest.param("+x +y +x", (1 + 1 / 3) / 2, id="part by part"),
        pytest.param("xy yx", 0, id="the same value under another part"),
        pytest.param("+ ! +", 1, id="a failed call is in no pair"),
    ],
)
def test_agreement(repeats, expected):
    assert overall(answers([repeats])).agreement.value == pytest.approx(expected)


def test_a_figure_with_nothing_behind_it_is_null():
    scores = overall(answers(["+", "x"]))
    assert (scores.agreement, scores.robustness, scores.faithfulness, scores.variance) == (None,) * 4
    scores = overall(answers(["! !"]))
    assert (scores.accuracy, scores.questions[0].pattern, scores.counts.failed) == (None, None, 2)


@pytest.mark.parametrize(
    ("repeats", "variant", "pattern"),
    [
        ("++ ++", "++", "stable_right"),
        ("+x +y", "+z", "stable_wrong"),
        ("+x x+", "+x", "unstable"),
        ("++ +x", "xx", "unstable"),
        ("++ ++", "+x", "wording_sensitive"),
        ("xx xx", "++", "wording_sensitive"),
        ("++ !", "!", "stable_right"),
    ],
)
def test_a_question_gets_the_first_pattern_that_fits(repeats, variant, pattern):
    assert overall(answers([repeats]) + answers([variant], variant=1)).questions[0].pattern == pattern


def test_failed_calls_are_left_out_and_bound_the_figure():
    scores = overall(answers(["+ + x !", "+ + + +", "! ! ! !"]))
    assert scores.accuracy.value == pytest.approx((2 / 3 + 1) / 2)
    assert scores.accuracy.failure_bounds == pytest.approx(((2 / 4 + 1 + 0) / 3, (3 / 4 + 1 + 1) / 3))
    assert (scores.counts.graded, scores.counts.failed) == (7, 5)


def test_a_part_on_which_the_judge_failed_widens_the_bounds():
    responses = answers(["++", "+x", "xx"])
    for response in responses:
        response["marks"]["parts"][1] |= {"sure": False, "judge_failed": True}
    scores = overall(responses)
    assert scores.accuracy.failure_bounds == pytest.approx((0, 2 / 3))
    assert scores.consistency.failure_bounds == pytest.approx((2 / 6, 5 / 6))
    assert (scores.counts.unsure, scores.counts.judge_failed) == (3, 3)


def test_faithfulness_pools_the_claims_of_a_question():
    responses = answers(["+ + +", "+"])
    for response, claims in zip(responses, ([1, 1, 0], [1], [], [0]), strict=True):
        response["marks"]["claims"] = [{"span": [0, 1], "supported": bool(each)} for each in claims]
    assert overall(responses).faithfulness.value == (3 / 4 + 0) / 2


@pytest.mark.parametrize(
    ("original", "reworded", "source"),
    [
        (["+ +", "x x"], ["+ +", "x x"], "questions"),
        (["+ +", "x x"], ["x x", "+ +"], "wording"),
        (["+ x", "x +"], ["+ x", "+ x"], "sampling"),
    ],
)
def test_variance_with_one_source(original, reworded, source):
    assert getattr(overall(answers(original) + answers(reworded, variant=1)).variance, source) == 1


def test_variance_recovers_known_components_from_unequal_counts():
    random = np.random.default_rng(0)
    responses = []
    for number in range(1_500):
        level = 0.5 + random.choice([-0.3, 0.3])
        for variant, repeats in enumerate((5, 2, 2)):
            chance = level + random.choice([-0.2, 0.2])
            responses += [
                answer(f"q{number}", "+" if random.random() < chance else "x", variant=variant, repeat=repeat)
                for repeat in range(repeats)
            ]
    variance = overall(responses).variance
    shares = (0.3**2 / 0.25, 0.2**2 / 0.25, 0.12 / 0.25)
    assert (variance.questions, variance.wording, variance.sampling) == pytest.approx(shares, abs=0.03)


def test_the_kind_of_rewording_that_hurt_most_comes_first():
    responses = answers(["+", "+", "x"])
    responses += answers(["+", "+", "+"], variant=1, variant_kind="case")
    responses += answers(["x", "+"], variant=2, variant_kind="typo")
    effects = [
        (each.kind, each.robustness.value, each.change.value) for each in overall(responses).variant_kinds
    ]
    assert effects == [("typo", 0.5, -0.5), ("case", 1, pytest.approx(1 / 3))]
