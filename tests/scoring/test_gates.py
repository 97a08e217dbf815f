import pytest

from tests.scoring.content.studies import answers, question, score
from windvane.scoring.gates import decide_gate
from windvane.scoring.observations import MetricKey, Observation
from windvane_api.analysis import Analysis, Rule
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.wire import Estimate

NINE_IN_TEN = (["+"] * 9 + ["x"]) * 10  # Its interval runs from 0.82 to 0.95.


def gate(responses, *rules, partial=False, **analysis):
    rules = [{"metric": "accuracy"} | rule for rule in rules]
    return score(responses, analysis={"rules": rules, **analysis}, partial=partial).gate


@pytest.mark.parametrize(
    ("rule", "verdict"),
    [
        ({"at_least": 0.8}, "pass"),
        ({"at_least": 0.85}, "inconclusive"),
        ({"at_least": 0.93}, "inconclusive"),
        ({"at_least": 0.96}, "fail"),
        ({"at_most": 0.8}, "fail"),
        ({"at_most": 0.96}, "pass"),
        ({"at_least": 0.9, "decide_by": "value"}, "pass"),
        ({"at_least": 0.91, "decide_by": "value"}, "fail"),
    ],
)
def test_a_rule_is_decided_by_the_whole_interval(rule, verdict):
    assert gate(answers(NINE_IN_TEN), rule).verdict == verdict


def test_a_regression_rule_on_the_baseline_model_says_what_to_change():
    responses = answers(NINE_IN_TEN, model="a") + answers(NINE_IN_TEN, model="b")
    (entry,) = gate(responses, {"model": "a", "max_regression": 0.1}).rules
    assert entry.verdict == "inconclusive"
    assert "another `baseline_model`" in entry.reason


@pytest.mark.parametrize(
    ("bounds", "on_inconclusive", "verdict"),
    [
        ([0.8, 0.85], None, "inconclusive"),
        ([0.8, 0.85, 0.99], None, "fail"),
        ([0.8, 0.85], "pass", "pass"),
        ([0.8, 0.85], "fail", "fail"),
        ([0.85, 0.99], "pass", "fail"),
        ([0.8], "fail", "pass"),
    ],
)
def test_the_worst_rule_decides(bounds, on_inconclusive, verdict):
    rules = [{"at_least": bound} for bound in bounds]
    assert gate(answers(NINE_IN_TEN), *rules, on_inconclusive=on_inconclusive).verdict == verdict


@pytest.mark.parametrize("on_inconclusive", [None, "pass"])
@pytest.mark.parametrize(
    ("rows", "rule"),
    [
        pytest.param(NINE_IN_TEN, {"metric": "robustness", "at_least": 0}, id="no variants"),
        pytest.param(NINE_IN_TEN, {"model": "other", "at_least": 0}, id="no such model"),
        pytest.param(NINE_IN_TEN, {"max_regression": 0.9}, id="no baseline"),
        pytest.param(["!"] * 9, {"at_least": 0}, id="every call failed"),
        pytest.param(["+"] * 60 + ["!"] * 40, {"at_least": 0.8}, id="many calls failed"),
        pytest.param(["+"] * 15 + ["!"] * 5, {"at_least": 0.8}, id="a few calls of a few failed"),
        pytest.param(["+"] * 99 + ["!"], {"at_least": 1, "decide_by": "value"}, id="one call failed"),
        pytest.param(["x"] * 60 + ["!"] * 40, {"at_most": 0.2}, id="failures might be right"),
    ],
)
def test_nothing_passes_a_figure_that_is_missing_or_that_failures_could_overturn(rows, rule, on_inconclusive):
    assert gate(answers(rows), rule, on_inconclusive=on_inconclusive).verdict == "inconclusive"


def test_failures_that_cannot_overturn_a_rule_do_not_hold_it_up():
    assert gate(answers(["+"] * 98 + ["!"] * 2), {"at_least": 0.8}).verdict == "pass"


def test_questions_that_were_never_answered_could_overturn_a_rule_too():
    questions = [question(f"q{number}") for number in range(200)]
    analysis = {"rules": [{"metric": "accuracy", "at_least": 0.8}]}
    assert score(answers(["+"] * 100), questions=questions, analysis=analysis).gate.verdict == "inconclusive"


def test_questions_added_since_the_earlier_run_do_not_hold_up_a_regression_rule():
    responses = answers(["+"] * 70, earlier_run=True) + answers(["+"] * 70 + ["x"] * 70)
    assert gate(responses, {"max_regression": 0.1}).verdict == "pass"


def test_a_baselines_failures_could_hide_a_regression():
    responses = answers(["+"] * 70 + ["!"] * 30, model="old") + answers(["+"] * 70 + ["x"] * 30, model="new")
    (rule,) = gate(responses, {"max_regression": 0.1}).rules
    assert (rule.model, rule.observed.value, rule.verdict) == ("new", 0, "inconclusive")
    assert "failed calls" in rule.reason


def test_a_partial_result_can_fail_but_not_pass():
    responses = answers(NINE_IN_TEN)
    assert gate(responses, {"at_least": 0.5}, partial=True, on_inconclusive="pass").verdict == "inconclusive"
    assert gate(responses, {"at_least": 0.99}, partial=True).verdict == "fail"


def test_the_questions_that_would_settle_a_rule_do_settle_it():
    (rule,) = gate(answers(NINE_IN_TEN), {"at_least": 0.85}).rules
    assert f"About {rule.needed} questions" in rule.reason
    enough = (NINE_IN_TEN * 9)[: rule.needed]
    assert gate(answers(enough), {"at_least": 0.85}).verdict == "pass"
    assert gate(answers(enough[:-20]), {"at_least": 0.85}).verdict == "inconclusive"


def test_a_figure_on_its_bound_is_never_settled():
    assert gate(answers(NINE_IN_TEN), {"at_least": 0.9}).rules[0].needed is None


@pytest.mark.parametrize(("change", "verdict"), [(-0.3, "pass"), (0.1, "inconclusive"), (0.3, "fail")])
def test_a_rise_in_anad_is_the_regression(change, verdict):
    key = MetricKey("m", "baseline", "anad")
    observed = Observation(
        Estimate(value=change, low=change - 0.1, high=change + 0.1), units=20, baseline="b"
    )
    request = CredibilityScoreRequest(analysis=Analysis(rules=[Rule(metric="anad", max_regression=0.1)]))
    assert decide_gate(request, {key: None}, {key: [observed]}).verdict == verdict


@pytest.mark.parametrize(
    ("first_run", "at_least", "partial", "on_inconclusive", "verdict"),
    [
        (True, 0.8, False, None, "pass"),
        (True, 0.99, False, None, "fail"),
        (True, 0.8, True, "pass", "inconclusive"),
        (False, 0.8, False, None, "inconclusive"),
        (False, 0.85, False, "pass", "inconclusive"),
        (False, 0.8, False, "fail", "fail"),
    ],
)
def test_only_a_first_run_passes_without_its_baseline(first_run, at_least, partial, on_inconclusive, verdict):
    # The second model is no stand-in for the earlier run.
    responses = answers(NINE_IN_TEN, model="a") + answers(NINE_IN_TEN, model="b")
    rules = [{"metric": "accuracy", "max_regression": 0.1}, {"metric": "accuracy", "at_least": at_least}]
    decided = score(
        responses,
        analysis={"rules": rules, "on_inconclusive": on_inconclusive},
        partial=partial,
        missing_baseline={"reason": "There is none.", "first_run": first_run},
    ).gate

    (regression,) = (each for each in decided.rules if each.rule.max_regression)
    assert decided.verdict == verdict
    assert (regression.verdict, regression.reason) == (
        "pass" if first_run else "inconclusive",
        "There is none.",
    )
