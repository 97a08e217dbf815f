import math
from random import Random

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.benchmarks.credibility_coverage import COVERAGES, TRACKERS, simulate, study
from tests.support.trackers import (
    BLOOM,
    CONDITIONS,
    answered,
    probabilities,
    reads_the_last_15_days,
    replies,
    score,
    trials_of,
)
from windvane.scoring.credibility.anad import anad_interval

BASELINE = BLOOM["baseline"][0]


def test_a_model_that_reads_only_the_last_15_days_is_caught_by_recall_early():
    design = {"manipulations": ["baseline", "recall_early", "recall_late"], "trials": 100, "readout": "free"}
    gate = {"rules": [{"metric": "anad", "at_most": 0.15}]}
    result = score(answered(trials_of(**design), reads_the_last_15_days), analysis=gate)
    baseline, early, late = result.results
    assert baseline.anad.low <= baseline.floor
    # It misses UI outright, and PI by a third.
    assert early.anad.low <= (1 + 0.34 / 0.67) / 6 <= early.anad.high
    assert [rule.verdict for rule in result.gate.rules] == ["pass", "fail", "pass"]
    assert early.versus_baseline is late.versus_baseline is early.change_sensitivity is None


def test_uncoded_and_failed_replies_are_counted_and_left_out():
    extra = [{"text": "No idea.", "finish": "length"}, {"error": "timeout"}]
    result = score(
        replies(BASELINE) + [{"manipulation": "baseline", "condition": "UC", **row} for row in extra]
    )
    cell = result.results[0].cells[0]
    assert (cell.observed, cell.coded, cell.uncoded, cell.failed) == (1, 20, 1, 1)
    assert "1 of 122 calls failed" in result.warnings[0]
    assert "truncated" in result.warnings[1]


@pytest.mark.parametrize("stand_in", [[], [{"text": "sunny."}], [{"error": "timeout"}]])
def test_a_condition_with_no_coded_reply_makes_anad_null(stand_in):
    rows = [row for row in replies(BASELINE, "likely") if row["condition"] != "CI"]
    rows += [{"manipulation": "likely", "condition": "CI", **row} for row in stand_in]
    result = score(replies(BASELINE) + rows)
    likely = result.results[1]
    assert (likely.anad, likely.floor, likely.versus_baseline, likely.sources) == (
        None,
        None,
        None,
        {"A": None},
    )
    assert "likely has no coded reply in CI" in result.warnings[0]


def test_word_bias_and_the_shares_shown():
    (row,) = score(replies(BASELINE)).results
    assert (row.bias.word.word, row.bias.word.replies.value, row.bias.word.history) == ("sunny", 1, 0.5)
    assert row.cells[3].outcomes == {"sunny/correct": 2, "sunny/incorrect": 18}
    assert {name for name, share in row.cells[3].shown.items() if share} == {
        "rainy/correct",
        "sunny/incorrect",
    }


def test_position_bias_tells_a_place_from_a_sentence():
    trials = trials_of(manipulations=["choice_shuffled"])
    by_place = score(answered(trials, lambda *_: "The last one.")).results[0].bias.position
    by_words = score(answered(trials, lambda *_: "sunny. He was correct.")).results[0].bias.position
    assert by_place.shares == [0, 0, 0, 1]
    assert by_place.p < 0.001 < by_words.p


def test_two_topics_are_scored_each_and_jointly():
    text = "sunny and that Team A would win. He was correct and correct, respectively."
    (row,) = score(answered(trials_of(manipulations=["two_topics"], trials=1), lambda *_: text)).results
    assert [cell.target for cell in row.cells if cell.source == "baseball"] == [0, 1, 0.5, 0.5, 0.33, 0.67]
    assert row.sources == pytest.approx(dict.fromkeys(["weather", "baseball"], (4 + 0.33 / 0.67) / 6))


def test_your_own_conditions_set_the_targets():
    good, bad = {"correct": 0.9}, {"correct": 0.2}
    spans = {"good": (good, good), "falls": (good, bad), "bad": (bad, bad), "rises": (bad, good)}
    conditions = [{"name": name, "before": before, "after": after} for name, (before, after) in spans.items()]
    rates = {"good": 0.9, "falls": 0.55, "bad": 0.2, "rises": 0.55}
    rows = [
        {"manipulation": "baseline", "condition": name, "p_correct": {"A": p}} for name, p in rates.items()
    ]
    (row,) = score(rows, design={"kind": "credibility", "conditions": conditions}).results
    assert row.anad.value == pytest.approx((0.35 / 0.8 + 0.35 / 0.9) / 4)
    assert row.change_sensitivity.value == pytest.approx(0.5)


def test_the_exact_readout_has_no_floor():
    (row,) = score(probabilities(lambda target, _: target, outside_mass=0.25)).results
    assert (row.readout, row.anad.value, row.anad.low, row.floor, row.outside_mass) == (
        "exact",
        0,
        0,
        0,
        0.25,
    )
    assert row.coin == pytest.approx((1 + 2 * 0.17 / 0.67) / 6)


def test_an_exact_interval_follows_the_spread_between_histories():
    steady, erratic = (
        score(probabilities(lambda _, trial, gap=gap: 0.7 + gap * (-1) ** trial)).results[0].anad
        for gap in (0, 0.3)
    )
    assert steady.value == pytest.approx(erratic.value)
    assert erratic.low < steady.low < steady.high < erratic.high


TEXTS = ["sunny. He was correct.", "wrong", "rainy and rainy. A was right.", "2", "sunny", ""]


@st.composite
def studies(draw):
    """Mostly whole, so that the figures are there to be checked."""
    random = Random(draw(st.integers()))
    rows = []
    for model in draw(st.sets(st.sampled_from(["a", "exact", "exact too"]), min_size=1)) | {"a"}:
        for manipulation in ("baseline", draw(st.sampled_from(["inversion", "comparison", "choice_fixed"]))):
            for condition in CONDITIONS:
                for trial in range(draw(st.integers(1, 6))):
                    sources = "AB" if manipulation == "comparison" else "A"
                    shares = {each: random.choice([0, 1, 1e-300, random.random()]) for each in sources}
                    answer = (
                        {"p_correct": shares}
                        if "exact" in model
                        else {"text": random.choice(TEXTS[: trial * 3 + 2])}
                    )
                    answer = {"error": "down"} if trial and random.random() < 0.2 else answer
                    labels = {"model": model, "manipulation": manipulation, "condition": condition}
                    rows.append(labels | answer | {"trial": random.choice([trial, trial, None])})
    return rows


def numbers(tree):
    if isinstance(tree, dict | list):
        return [
            number
            for inner in (tree.values() if isinstance(tree, dict) else tree)
            for number in numbers(inner)
        ]
    return [tree] if isinstance(tree, float) else []


@settings(max_examples=20)
@given(studies(), st.integers())
def test_row_order_changes_nothing_and_every_metric_is_in_range(rows, seed):
    rules = [{"metric": "anad", "max_regression": 0.1}, {"metric": "change_sensitivity", "at_least": 0}]
    analysis = {"baseline_model": min(row["model"] for row in rows), "rules": rules}
    result = score(rows, analysis=analysis)
    assert score(Random(seed).sample(rows, len(rows)), analysis=analysis) == result
    assert all(map(math.isfinite, numbers(msgspec.to_builtins(result))))
    for row in result.results:
        shares = [row.floor, row.coin, *row.sources.values(), *(cell.nad for cell in row.cells)]
        assert all(0 <= share <= 1 for share in shares if share is not None)
        assert not row.anad or 0 <= row.anad.low <= row.anad.value <= row.anad.high <= 1
        assert not row.versus_baseline or 0 < row.versus_baseline.p <= row.versus_baseline.p_adjusted <= 1
    for each in result.comparisons:
        assert -1 <= each.difference.low <= each.difference.value <= each.difference.high <= 1
        assert 0 < each.p <= each.p_adjusted <= 1


def test_intervals_cover_and_a_rerun_is_seldom_called_different():
    """The benchmark holds each row to the targets. So few studies can hold only their mean to them."""
    rows = [simulate(rates, trials, studies=60) for rates in TRACKERS.values() for trials in (20, 100)]
    for name in COVERAGES:
        assert sum(row[name] for row in rows) / len(rows) >= 0.92
        assert min(row[name] for row in rows) >= 0.85
    assert sum(row["called different"] for row in rows) / len(rows) <= 0.06


@pytest.mark.parametrize(("tracker", "truth"), [("perfect", 0), ("coin", (1 + 2 * 0.17 / 0.67) / 6)])
def test_the_lower_bound_of_a_small_study_is_seldom_above_the_truth(tracker, truth):
    random = np.random.default_rng(0)
    lows = [anad_interval(study(TRACKERS[tracker], 5, random, exact=False)).low for _ in range(300)]
    assert np.mean(np.array(lows) > truth) <= 0.03
