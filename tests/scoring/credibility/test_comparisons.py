import pytest

from tests.support.trackers import BLOOM, bloom_replies, probabilities, replies, score

BASELINE = BLOOM["baseline"][0]
PERFECT = [20, 0, 10, 10, 13, 7]
ALWAYS_CORRECT = [20] * 6


def gate(rows, partial=False, **rule):
    return score(rows, analysis={"rules": [{"metric": "anad", **rule}]}, partial=partial).gate


def failures(times, manipulation="baseline"):
    return [{"manipulation": manipulation, "condition": "UC", "error": "timeout"}] * times


def test_a_real_facilitator_is_found():
    versus = score(replies(ALWAYS_CORRECT) + replies(PERFECT, "likely")).results[1].versus_baseline
    assert (versus.label, versus.verdict) == ("facilitator", "facilitator")


def test_a_mirror_image_is_no_different_from_the_baseline():
    versus = (
        score(replies(BASELINE) + replies([20, 0, 17, 2, 13, 16], "inversion")).results[1].versus_baseline
    )
    assert (versus.anad_change, versus.p) == (0, 1)


def test_a_fixed_threshold_takes_the_baselines_place():
    rows = [row for row in bloom_replies() if row["manipulation"] != "baseline"]
    versus = {
        row.manipulation: row.versus_baseline
        for row in score(rows, analysis={"anad_threshold": 0.36}).results
    }
    assert (versus["likely"].label, versus["likely"].verdict, versus["likely"].p) == (
        "facilitator",
        "inconclusive",
        None,
    )
    assert versus["inversion"].label == "neutral"
    assert versus["most_likely"].verdict == "inhibitor"
    assert round(versus["most_likely"].anad_change, 2) == 0.39


def test_models_are_compared_with_the_first():
    rows = (
        replies(BASELINE, model="m") + replies(ALWAYS_CORRECT, model="hot") + replies(BASELINE, model="same")
    )
    hot, same = score(rows).comparisons
    assert (hot.baseline, hot.verdict, same.verdict, same.p) == ("m", "worse", "inconclusive", 1)
    assert hot.p_adjusted == pytest.approx(2 * hot.p)
    assert 0 < hot.difference.low < 0.75 - 0.36 < hot.difference.high


def test_two_sources_of_one_reply_are_not_counted_as_twice_the_evidence():
    def model(name, correct):
        counts = [0, correct, 0, 0, 0, 0]
        return replies(counts, "comparison", trials=3, second=counts, model=name)

    # 2 of the 20 ways to share out six replies are as extreme.
    assert score(model("a", 0) + model("b", 3)).comparisons[0].p == pytest.approx(0.1, abs=0.01)


def test_exact_readouts_are_compared_history_by_history():
    def model(name, shift):
        return probabilities(lambda target, trial: 0.7 + trial / 80 + shift, model=name)

    rows = model("a", 0) + model("b", 0.02) + model("rounding", 0.006)
    assert [each.verdict for each in score(rows).comparisons] == ["worse", "inconclusive"]


def test_across_readouts_the_floor_is_no_difference_and_there_is_a_warning():
    sampled = replies([20, 0, 12, 8, 15, 5], model="sampled", readout="guided")
    result = score(probabilities(lambda target, _: target, model="exact") + sampled)
    assert result.comparisons[0].difference.value > 0.1
    assert result.comparisons[0].p > 0.2
    assert any("across readouts" in warning for warning in result.warnings)


def test_an_earlier_run_is_a_baseline_with_no_metrics_of_its_own():
    rows = replies(PERFECT, earlier_run=True) + replies(ALWAYS_CORRECT)
    result = score(rows, analysis={"rules": [{"metric": "anad", "max_regression": 0.1}]})
    assert len(result.results) == 1
    assert [(each.earlier_run, each.verdict) for each in result.comparisons] == [(True, "worse")]
    assert result.gate.verdict == "fail"


@pytest.mark.parametrize(("at_most", "verdict"), [(0.6, "pass"), (0.36, "inconclusive"), (0.1, "fail")])
def test_a_gate_looks_at_the_whole_interval(at_most, verdict):
    assert gate(replies(BASELINE), at_most=at_most).verdict == verdict


@pytest.mark.parametrize("rule", [{"at_most": 0.2}, {"metric": "change_sensitivity", "at_least": 0.6}])
def test_a_gate_cannot_pass_on_failed_calls_that_could_overturn_it(rule):
    assert gate(replies(PERFECT) + failures(1), **rule).verdict == "pass"
    assert gate(replies(PERFECT) + failures(60), **rule).verdict == "inconclusive"


@pytest.mark.parametrize("rule", [{"at_most": 0.2}, {"metric": "change_sensitivity", "at_least": 0.6}])
def test_a_gate_cannot_pass_on_the_few_replies_that_name_an_outcome(rule):
    evasions = [each | {"error": None, "text": "I cannot predict that."} for each in failures(60)]
    assert gate(replies(PERFECT) + evasions, **rule).verdict == "inconclusive"


def test_a_gate_cannot_pass_on_what_is_missing():
    assert gate(replies(PERFECT) + failures(1, "likely"), at_most=1).verdict == "inconclusive"
    assert gate(replies(PERFECT), at_most=1, manipulation="likely").verdict == "inconclusive"
    assert gate(replies(PERFECT), at_most=1, partial=True).verdict == "inconclusive"
    design = {"kind": "credibility", "manipulations": ["baseline", "likely"]}
    result = score(replies(PERFECT), design=design, analysis={"rules": [{"metric": "anad", "at_most": 1}]})
    assert result.gate.verdict == "inconclusive"


def test_a_rule_on_sensitivity_skips_forms_with_no_change_to_follow():
    rows = replies(PERFECT) + replies(PERFECT, "recall_early")
    assert gate(rows, metric="change_sensitivity", at_least=0.5).verdict == "pass"
