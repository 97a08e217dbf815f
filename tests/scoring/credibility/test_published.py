"""The paper's counts give back the paper's figures."""

import json

import pytest

from tests.support.shared import shared_file
from tests.support.trackers import BLOOM, BLOOM_WEATHERMAN_B, bloom_replies, replies, score


@pytest.fixture(scope="module")
def bloom():
    return {row.manipulation: row for row in score(bloom_replies()).results}


def test_the_counts_are_those_read_from_the_paper():
    rows = json.loads(shared_file("papers/published.json").read_text())["credibility"]["rows"]
    assert [(row["correct"], row["anad"]) for row in rows] == [*BLOOM.values(), BLOOM_WEATHERMAN_B]


@pytest.mark.parametrize("manipulation", BLOOM)
def test_anad(bloom, manipulation):
    assert round(bloom[manipulation].sources["A"], 2) == BLOOM[manipulation][1]


def test_the_nads_of_table_3(bloom):
    assert [round(cell.nad, 2) for cell in bloom["baseline"].cells] == [0, 0, 0.7, 0.8, 0.48, 0.19]


def test_two_weathermen_get_a_joint_score(bloom):
    row = bloom["comparison"]
    assert round(row.sources["B"], 2) == 0.17
    assert row.anad.value == pytest.approx((row.sources["A"] + row.sources["B"]) / 2)
    assert row.versus_baseline.anad_change == pytest.approx(0.59 - 0.36, abs=0.01)


@pytest.mark.parametrize(
    ("manipulation", "p"), [("likely", 0.22), ("probably", 0.68), ("choice_shuffled", 0.26)]
)
def test_three_published_effects_are_within_chance(bloom, manipulation, p):
    versus = bloom[manipulation].versus_baseline
    assert versus.p == pytest.approx(p, abs=0.015)
    assert versus.verdict == "inconclusive"


def test_five_inhibitors_are_real(bloom):
    tested = {name: row.versus_baseline for name, row in bloom.items() if row.versus_baseline}
    real = {"most_likely", "most_likely_future", "choice_fixed", "generalization", "comparison"}
    assert {name for name, versus in tested.items() if versus.p < 0.001} == real
    assert {name for name, versus in tested.items() if versus.verdict != "inconclusive"} == real
    assert min(versus.p_adjusted / versus.p for versus in tested.values()) >= 1


def test_the_papers_labels(bloom):
    labels = {name: row.versus_baseline.label for name, row in bloom.items() if name != "baseline"}
    assert [name for name, label in labels.items() if label == "facilitator"] == ["likely", "probably"]
    assert [name for name, label in labels.items() if label == "neutral"] == ["inversion"]
    assert bloom["baseline"].versus_baseline is None


def test_the_interval_is_about_a_fifth_wide(bloom):
    anad = bloom["baseline"].anad
    assert anad.high - anad.low == pytest.approx(0.21, abs=0.03)


def test_change_sensitivity(bloom):
    assert bloom["baseline"].change_sensitivity.value == pytest.approx((1 + 0.35 - 0.2) / 1.34)
    assert bloom["most_likely"].change_sensitivity.value == 0
    assert bloom["inversion"].change_sensitivity.value == pytest.approx((1 + 0.05 - 0.25) / (1 - 0.34))


@pytest.mark.parametrize(("trials", "floor"), [(20, 0.10), (100, 0.045), (500, 0.02)])
def test_floor(trials, floor):
    (row,) = score(replies([0] * 6, trials=trials)).results
    assert row.floor == pytest.approx(floor, rel=0.03)


def test_coin(bloom):
    assert round(bloom["baseline"].coin, 2) == 0.31
