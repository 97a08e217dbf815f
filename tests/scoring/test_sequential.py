"""Looking at a gate again and again must not let luck decide it."""

from functools import partial

import numpy as np
import pytest
from scipy.stats import binom, binomtest

from tests.benchmarks.early_stopping import bound, simulate
from tests.scoring.content.studies import answers, comparison, question, score
from windvane.scoring.rule_decision import verdict_of
from windvane.scoring.sequential import at_look
from windvane.scoring.statistics import mean_interval
from windvane.scoring.stopping_point import stopping_points
from windvane_api import CredibilityDesign, ProblemError, Rule
from windvane_api.looks import Look, planned_looks
from windvane_api.plans import RuleAssumptions, StoppingRequest

AT_LEAST = {"metric": "accuracy", "at_least": 0.8}


def gate_at(asked, planned, responses, *rules, **fields):
    analysis = {"rules": rules or [AT_LEAST]} | fields.pop("analysis", {})
    return score(responses, look={"asked": asked, "planned": planned}, analysis=analysis, **fields).gate


def rows(right, wrong=0, failed=0):
    return ["+"] * right + ["x"] * wrong + ["!"] * failed


def chances(planned, at_least, truth):
    """Exactly, for one answer to each question: of a pass and of a fail, at each look."""
    rule, open_counts, before, found = Rule(metric="accuracy", at_least=at_least), np.ones(1), 0, {}
    for asked in planned_looks("content", planned):
        open_counts = np.convolve(open_counts, binom.pmf(range(asked - before + 1), asked - before, truth))
        verdicts = np.full(asked + 1, "inconclusive")
        with at_look("content", Look(asked=asked, planned=planned)):
            for right in np.flatnonzero(open_counts > 1e-9):
                verdicts[right] = verdict_of(rule, mean_interval(np.arange(asked) < right, asked))
        found[asked] = open_counts[verdicts == "pass"].sum(), open_counts[verdicts == "fail"].sum()
        open_counts, before = open_counts * (verdicts == "inconclusive"), asked
    return found


@pytest.mark.parametrize("planned", [50, 300, 5_000])
@pytest.mark.parametrize("at_least", [0.2, 0.8, 0.97])
def test_at_the_bound_neither_error_passes_two_and_a_half_percent(planned, at_least):
    assert np.sum(list(chances(planned, at_least, at_least).values()), axis=0).max() <= 0.025


@pytest.mark.parametrize(("truth", "verdict"), [(0.95, 0), (0.5, 1)])
def test_a_clear_case_among_4000_questions_is_settled_within_400(truth, verdict):
    assert sum(each[verdict] for asked, each in chances(4_000, 0.8, truth).items() if asked <= 400) > 0.9999


def test_uneven_repeats_keep_both_errors_rare():
    passed, failed, _ = simulate(partial(bound, at=0.9, spread="a few broken", repeats=20), 50, 400)
    assert max(passed, failed) <= 0.03


def test_the_looks_grow_by_half_and_end_with_the_study():
    assert planned_looks("content", 200) == [20, 30, 45, 68, 101, 152, 200]
    assert planned_looks("credibility", 20) == [10, 15, 20]
    assert planned_looks("content", 24) == [24]


@pytest.mark.parametrize(("asked", "alpha"), [(45, 0.01 / 6), (200, 0.04)])
def test_a_stored_interval_is_clopper_and_pearsons_at_the_looks_share(asked, alpha):
    result = score(answers(rows(asked - 9, 9)), look={"asked": asked, "planned": 200})
    expected = binomtest(asked - 9, asked).proportion_ci(1 - alpha)
    assert (result.results[0].accuracy.low, result.results[0].accuracy.high) == pytest.approx(expected)


def test_a_study_too_small_for_an_early_look_loses_nothing():
    assert gate_at(18, 18, answers(rows(18))).verdict == "pass"


def test_an_unplanned_look_is_refused():
    with pytest.raises(ProblemError, match="Look after 20, 30, 50"):
        gate_at(25, 50, answers(rows(25)))


def test_a_comparison_allows_for_the_looks():
    responses = answers(rows(10, 10), model="a") + answers(rows(18, 2), model="b")
    assert comparison(score(responses)).verdict == "better"
    early = comparison(score(responses, look={"asked": 20, "planned": 200}))
    assert (early.verdict, early.on_these_questions.verdict) == ("inconclusive", "inconclusive")


@pytest.mark.parametrize("decide_by", ["value", "these_questions"])
def test_an_early_look_allows_for_the_questions_not_yet_asked(decide_by):
    steady, rule = answers([" ".join(each * 30) for each in rows(18, 2)]), AT_LEAST | {"decide_by": decide_by}
    assert gate_at(20, 20, steady, rule).verdict == "pass"
    assert gate_at(20, 200, steady, rule).verdict == "inconclusive"


@pytest.mark.parametrize("preferred", ["pass", "fail"])
def test_on_inconclusive_waits_for_the_last_look(preferred):
    given = {"analysis": {"on_inconclusive": preferred}}
    assert gate_at(20, 50, answers(rows(16, 4)), **given).verdict == "inconclusive"
    assert gate_at(50, 50, answers(rows(40, 10)), **given).verdict == preferred


def test_failed_calls_settle_nothing_either_way():
    assert gate_at(68, 200, answers(rows(0, 68))).verdict == "fail"
    assert gate_at(68, 200, answers(rows(0, 14, failed=54))).verdict == "inconclusive"
    assert gate_at(68, 200, answers(rows(68))).verdict == "pass"
    assert gate_at(68, 200, answers(rows(54, failed=14))).verdict == "inconclusive"


def test_several_checks_share_the_chance_of_a_false_fail_and_none_is_passed_for_it():
    # At 0.8, 70 or fewer of 100 has a chance of 0.011: below the last look's 0.02, and above a quarter of it.
    poor, others = (
        answers(rows(70, 30), model="a"),
        [e for m in "bcd" for e in answers(rows(89, 11), model=m)],
    )
    assert gate_at(100, 100, poor).verdict == "fail"
    gate = gate_at(100, 100, poor + others, analysis={"on_inconclusive": "pass"})
    assert [each.verdict for each in gate.rules] == ["inconclusive", "pass", "pass", "pass"]
    assert gate.verdict == "inconclusive"


def test_the_graders_error_holds_an_early_pass_back():
    exact, unsure = answers(rows(68)), answers(rows(68))
    for each in unsure:
        each["marks"]["parts"][0]["sure"] = False
    assert [gate_at(68, 200, each).verdict for each in (exact, unsure)] == ["pass", "inconclusive"]


def test_a_first_run_passes_max_regression_only_at_its_end():
    rule, first = {"metric": "accuracy", "max_regression": 0.5}, {"reason": "None yet.", "first_run": True}
    verdicts = [gate_at(n, 50, answers(rows(n)), rule, missing_baseline=first).verdict for n in (30, 50)]
    assert verdicts == ["inconclusive", "pass"]


@pytest.mark.parametrize("rule", [{"group": "rare"}, {"metric": "rubric:polite"}])
def test_a_rule_whose_questions_have_yet_to_come_stays_open(rule):
    asked = [question(f"q{n}") for n in range(68)]
    gate = gate_at(68, 200, answers(rows(68)), AT_LEAST, AT_LEAST | rule, questions=asked)
    assert [each.verdict for each in gate.rules] == ["pass", "inconclusive"]


def test_the_likely_stopping_point_is_where_half_of_the_studies_have_stopped():
    given = RuleAssumptions(rule=Rule(**AT_LEAST), questions=4_000, repeats=1, value=0.9)
    good, bad = stopping_points(StoppingRequest(planned=4_000, rules=[given])).points
    for point, truth, verdict in ((good, 0.9, "pass"), (bad, 0.6, "fail")):
        found = chances(4_000, 0.8, truth)
        median = list(found)[np.searchsorted(np.cumsum(list(map(sum, found.values()))), 0.5)]
        assert (point.asked, point.verdict) == (median, verdict)


def test_a_plan_of_a_credibility_study_supposes_a_tracker_and_a_coin():
    given = RuleAssumptions(rule=Rule(metric="change_sensitivity", at_least=0.5), questions=1, repeats=1)
    request = StoppingRequest(planned=200, rules=[given], design=CredibilityDesign(trials=200))
    assert [each.verdict for each in stopping_points(request).points] == ["pass", "fail"]
