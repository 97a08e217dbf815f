"""How far a figure would move if these very questions were asked again."""

from typing import NamedTuple

import numpy as np

from windvane.scoring.content.permutation import Draws
from windvane.scoring.observations import Observation
from windvane.scoring.statistics import Floats, level, repeat_margin, rounded_estimate, t_quantile
from windvane_api.wire import Estimate


class SamplingNoise(NamedTuple):
    """Of a mean over questions, or of a difference between two."""

    variance: float
    answers: float
    """How many equally weighted answers the noisier side is worth."""
    repeats: int
    one_sidedness: float
    floor: float
    """The least that the figure can be."""

    def interval(self, value: float, times: float = 1) -> Estimate:
        """`times` projects the interval with so many times the repeats."""
        margin = repeat_margin(self.variance / times, self.answers * times, self.one_sidedness)
        return rounded_estimate(value, max(value - margin, self.floor), min(value + margin, 1))

    def observe(
        self, scores: Floats, lowest: Floats, highest: Floats, baseline: str | None = None
    ) -> Observation:
        value = float(scores.mean())
        return Observation(
            self.interval(value),
            units=self.repeats,
            unit="answers to each question",
            extremes=(self.interval(float(lowest.mean())), self.interval(float(highest.mean()))),
            baseline=baseline,
            forecast=lambda times: self.interval(value, times),
        )


def sampling_noise(scores: Floats, *sides: Draws) -> SamplingNoise:
    """`scores` has each question's figure, from one side's draws, or its change, from those of two."""
    scored = ~np.isnan(scores)
    spreads = [_spread(side, len(scores))[:, scored] for side in sides]
    counts, variances = np.stack(spreads, axis=1)
    values, repeated = scores[scored], (counts > 1).all(axis=0)

    by_side = (variances / counts)[:, repeated].sum(axis=1)
    # One answer shows no spread. Its distance from any fixed point bounds it, as in McNemar's test.
    unrepeated = np.square(values[~repeated] - (values.mean() if len(sides) == 1 else 0)).sum()
    freedom = (counts[:, repeated] - 1).sum() + np.count_nonzero(~repeated)
    variance = (by_side.sum() + unrepeated) / len(values) ** 2 * (t_quantile(freedom) / level().z) ** 2
    one_sidedness = 1.0
    if len(sides) == 2 and variance:
        lean = np.sum(values[~repeated] * np.abs(values[~repeated]))
        one_sidedness = (abs(by_side[0] - by_side[1]) + abs(lean)) / (by_side.sum() + unrepeated)
    return SamplingNoise(
        variance=float(variance),
        answers=float(len(values) ** 2 / (1 / counts).sum(axis=1).max()),
        repeats=round(float(counts[0].mean())),
        one_sidedness=float(one_sidedness),
        floor=1.0 - len(sides),
    )


def _spread(draws: Draws, questions: int) -> Floats:
    """For each question, how many draws it has, and their sample variance."""
    counts = np.maximum(np.bincount(draws.questions, minlength=questions), 1)
    means = np.bincount(draws.questions, draws.scores, questions) / counts
    squares = np.bincount(draws.questions, (draws.scores - means[draws.questions]) ** 2, questions)
    return np.stack([counts, squares / np.maximum(counts - 1, 1)])
