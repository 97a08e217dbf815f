import pytest
from scipy import stats

from windvane.scoring.statistics import holm, mean_interval, paired_difference


def test_holm_multiplies_by_the_tests_left_and_never_steps_down():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert holm([0.7, 0.6]) == [1, 1]
    assert holm([]) == []


def test_single_right_or_wrong_answers_get_wilsons_interval_at_the_t_quantile():
    level = 2 * stats.norm.cdf(stats.t.ppf(0.975, 39)) - 1
    wilson = stats.binomtest(31, 40).proportion_ci(level, method="wilson")
    found = mean_interval([1] * 31 + [0] * 9, answers=40)
    assert (found.value, found.low, found.high) == pytest.approx((31 / 40, wilson.low, wilson.high))


def test_repeats_of_a_question_that_always_agree_add_nothing():
    assert mean_interval([1, 1, 0, 1], answers=400) == mean_interval([1, 1, 0, 1], answers=4)


def test_one_question_says_nothing_of_others():
    found = mean_interval([1], answers=100)
    assert (found.low, found.high) == (0, 1)


def test_a_difference_is_the_t_test_with_both_extremes_added():
    differences = [0.2, 0, 0.4, -0.2, 0.6, 0.2, 0.4, 0.4]
    peer = stats.ttest_1samp([*differences, 1, -1], 0)
    found, p = paired_difference(differences)
    assert (found.value, found.low, found.high, p) == pytest.approx(
        (0.25, *peer.confidence_interval(), peer.pvalue)
    )


def test_a_foreseen_interval_is_that_of_the_larger_study():
    scores = [0.2, 1, 0.6]
    assert mean_interval(scores, 15, times=4) == mean_interval(scores * 4, 60)
    assert paired_difference(scores, times=4)[0] == paired_difference(scores * 4)[0]
