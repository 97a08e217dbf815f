import msgspec
import numpy as np
import pytest

from tests.scoring.content.studies import question
from windvane.scoring.app import service
from windvane.scoring.content.permutation import Draws, permutation_test
from windvane.scoring.power import detectable
from windvane.scoring.statistics import paired_difference
from windvane_api.designs import Design


def content(questions, repeats):
    design = {
        "kind": "content",
        "questions": [question(f"q{n}") for n in range(questions)],
        "repeats": repeats,
    }
    return detectable(msgspec.convert(design, Design))


def answers_of_two_models(random, gap, questions, repeats):
    """As `assumes` has it: a quarter of the variance of 0.25 between questions, and gaps spread by 0.2."""
    level = 0.5 + random.choice([-0.229, 0.229], questions)
    gaps = gap + random.choice([-0.2, 0.2], questions)
    return [
        (random.random((questions, repeats)) < np.c_[level + half]) * 1.0 for half in (gaps / 2, -gaps / 2)
    ]


@pytest.mark.parametrize(("questions", "repeats"), [(30, 5), (200, 1), (200, 5)])
def test_the_stated_difference_is_found_four_times_in_five(questions, repeats):
    random, gap = np.random.default_rng(0), content(questions, repeats).difference
    studies = (answers_of_two_models(random, gap, questions, repeats) for _ in range(600))
    found = [paired_difference((better - worse).mean(axis=1))[1] < 0.05 for better, worse in studies]
    assert np.mean(found) == pytest.approx(0.8, abs=0.06)


def test_so_is_the_one_on_these_questions():
    random, gap, numbers = np.random.default_rng(0), content(100, 5).on_these_questions, np.arange(500) // 5
    studies = (answers_of_two_models(random, gap, 100, 5) for _ in range(300))
    found = [
        permutation_test(*(Draws(numbers, each.ravel()) for each in pair), 100).p < 0.05 for pair in studies
    ]
    assert np.mean(found) == pytest.approx(0.8, abs=0.08)


def test_a_number_of_questions_can_be_supposed():
    design = msgspec.convert({"kind": "content", "questions": [question("q")]}, Design)
    assert detectable(design, questions=100) == content(100, 5)


def test_too_few_questions_can_show_nothing():
    power = content(3, 1)
    assert (power.difference, power.on_these_questions) == (None, None)


async def test_a_credibility_design_resolves_2_8_standard_errors(serve):
    reply = await (await serve(service)).post(
        "/v1/power", json={"design": {"kind": "credibility", "trials": 100}}
    )
    variance = sum(2 * 0.25 / 100 / scale**2 for scale in (1, 1, 0.5, 0.5, 0.67, 0.67))
    assert reply.json()["difference"] == pytest.approx(2.8 * variance**0.5 / 6, abs=0.002)
