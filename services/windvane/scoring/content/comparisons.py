"""Models against their baseline, on the questions that both answered."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from windvane.scoring.content.metrics import MetricScores, drop_nan
from windvane.scoring.content.permutation import permutation_test
from windvane.scoring.content.sampling_noise import SamplingNoise, sampling_noise
from windvane.scoring.grader_error.error import difference_error
from windvane.scoring.observations import EARLIER_RUNS, MetricKey, Observation
from windvane.scoring.statistics import ALPHA, holm, level, paired_difference, rounded
from windvane_api.analysis import LOWER_IS_BETTER
from windvane_api.content_scores import ContentComparison, NarrowVerdict, QuestionChange
from windvane_api.responses import Origin
from windvane_api.wire import Estimate


class PairedScores:
    """One metric of a model beside that of its baseline: another model, or itself in an earlier run."""

    def __init__(
        self,
        model: MetricScores,
        baseline: MetricScores,
        baseline_model: str,
        origin: Origin = "now",
        *,
        one_model: bool = False,
    ) -> None:
        self.model, self.baseline, self.baseline_model, self.origin = model, baseline, baseline_model, origin
        self.differences = drop_nan(model.scores - baseline.scores)
        self.error = None
        if model.exposure and baseline.exposure:
            both = ~np.isnan(model.scores - baseline.scores)
            self.error = difference_error(model.exposure, baseline.exposure, both, one_model=one_model)

    @cached_property
    def noise(self) -> SamplingNoise:
        return sampling_noise(self.model.scores - self.baseline.scores, self.model.draws, self.baseline.draws)

    def test(self) -> tuple[Estimate, float, float]:
        """The difference, its p for questions like these, and its p on these questions."""
        plain, broad = paired_difference(self.differences)
        statistic, narrow = permutation_test(self.model.draws, self.baseline.draws, len(self.model.scores))
        if statistic * plain.value <= 0:  # Agreement and faithfulness are permuted in other units.
            narrow = 1
        if self.error is None:
            return plain, broad, narrow
        error, moved = self.error, self.differences + self.error.measured
        broad = max(
            paired_difference(moved)[1],
            error.p_value(plain.value, (plain.high - plain.low) / (2 * level().z)),
        )
        if error.measured:  # The audit has moved the difference that was permuted.
            narrow = 0
        narrow = max(narrow, error.p_value(plain.value, math.sqrt(self.noise.variance)))
        return error.widen(plain, floor=-1), broad, narrow

    def observe(self) -> Observation | None:
        """The change, as a gate sees it."""
        differences = self.differences
        if not len(differences):
            return None
        least, most = self.model.extremes  # A question that the baseline lacks has nothing to regress from.
        lowest, highest = drop_nan(least - self.baseline.to_beat), drop_nan(most - self.baseline.lowest)
        baseline = EARLIER_RUNS.get(self.origin, self.baseline_model)
        return Observation(
            paired_difference(differences)[0],
            units=len(differences),
            extremes=(paired_difference(lowest)[0], paired_difference(highest)[0]),
            baseline=baseline,
            forecast=lambda times: paired_difference(differences, times=times)[0],
            on_these_questions=self.noise.observe(differences, lowest, highest, baseline),
            grader_error=self.error,
        )


def compare(family: Mapping[MetricKey, PairedScores], margin: float) -> list[ContentComparison]:
    """One metric of one group, corrected over the models."""
    pairings = {key: pairing for key, pairing in family.items() if len(pairing.differences)}
    tests = [each.test() for each in pairings.values()]
    broad_adjusted, narrow_adjusted = holm([p for _, p, _ in tests]), holm([p for _, _, p in tests])

    comparisons = []
    for at, (key, pairing) in enumerate(pairings.items()):
        difference, p, narrow_p = tests[at]
        ours, theirs = ~np.isnan(pairing.model.scores), ~np.isnan(pairing.baseline.scores)
        base = float(pairing.baseline.scores[ours & theirs].mean())
        mean = pairing.differences.mean() + (pairing.error.measured if pairing.error else 0)
        gain = -difference.value if key.metric in LOWER_IS_BETTER else difference.value
        comparisons.append(
            ContentComparison(
                model=key.model,
                baseline=pairing.baseline_model,
                earlier_run=pairing.origin != "now",
                group=key.scope,
                metric=key.metric,
                difference=difference,
                relative=rounded(mean / base) if base else None,
                p=p,
                p_adjusted=broad_adjusted[at],
                verdict=_verdict(difference, gain, broad_adjusted[at], margin),
                on_these_questions=NarrowVerdict(
                    p=narrow_p,
                    p_adjusted=narrow_adjusted[at],
                    verdict=_direction(gain, narrow_adjusted[at]),
                ),
                questions=len(pairing.differences),
                left_out=int(np.count_nonzero(ours ^ theirs)),
            )
        )
    return comparisons


def question_changes(family: Mapping[MetricKey, PairedScores], ids: Sequence[str]) -> list[QuestionChange]:
    return [
        QuestionChange(
            model=key.model,
            question=ids[at],
            metric=key.metric,
            earlier=rounded(each.baseline.scores[at]),
            now=rounded(each.model.scores[at]),
        )
        for key, each in family.items()
        for at in np.flatnonzero(np.abs(each.model.scores - each.baseline.scores) > 1e-9).tolist()
    ]


def _verdict(
    difference: Estimate, gain: float, p: float, margin: float
) -> Literal["better", "worse", "equivalent", "inconclusive"]:
    direction = _direction(gain, p)
    within_margin = -margin <= difference.low and difference.high <= margin
    return "equivalent" if direction == "inconclusive" and within_margin else direction


def _direction(gain: float, p: float) -> Literal["better", "worse", "inconclusive"]:
    if p >= ALPHA:
        return "inconclusive"
    return "better" if gain > 0 else "worse"
