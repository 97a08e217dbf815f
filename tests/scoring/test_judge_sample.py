"""The judge's sample, which a run that was paused under an earlier release must draw again."""

from hashlib import blake2b

import pytest

from windvane.scoring import app as scoring
from windvane_api import AsyncClient
from windvane_api.grading import AnswerLabel, JudgeSampleRequest

QUESTIONS = 2_500  # More than one page.


def rank(number):
    return blake2b(f'["judge_sample","q{number}",1,2]'.encode(), digest_size=4).digest()


@pytest.mark.parametrize("size", [1, 40, QUESTIONS + 1])
async def test_each_model_and_each_earlier_run_gives_the_labels_that_hash_lowest(serve, size):
    labels = [
        AnswerLabel(model=model, earlier_run=earlier_run, question=f"q{number}", variant=1, repeat=2)
        for model, earlier_run in [("a", False), ("b", False), ("a", True)]
        for number in range(QUESTIONS)
    ]
    async with AsyncClient(str((await serve(scoring.service)).base_url)) as client:
        sample = await client.judge_sample(JudgeSampleRequest(size=size, responses=labels))

    lowest = sorted(sorted(range(QUESTIONS), key=rank)[:size])
    assert sample.positions == [turn * QUESTIONS + number for turn in range(3) for number in lowest]
