"""Models against their baseline, on the questions that both answered."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from windvane.scoring.content.metrics import MetricScores, drop_nan
from windvane.scoring.content.permutation import permutation_test
from windvane.scoring.gates import MetricKey, Observation
from windvane.scoring.statistics import ALPHA, holm, paired_difference, rounded
from windvane_api.content_scores import ContentComparison, NarrowVerdict
from windvane_api.wire import Estimate


class PairedScores:
    """One metric of a model beside that of its baseline: a named model, or else its earlier run."""

    def __init__(self, model: MetricScores, baseline: MetricScores, baseline_model: str | None) -> None:
        self.model, self.baseline, self.baseline_model = model, baseline, baseline_model
        self.differences = drop_nan(model.scores - baseline.scores)

    def observe(self) -> Observation | None:
        """The change, as a gate sees it."""
        differences = self.differences
        if not len(differences):
            return None
        least, most = self.model.extremes  # A question that the baseline lacks has nothing to regress from.
        lowest, highest = drop_nan(least - self.baseline.highest), drop_nan(most - self.baseline.lowest)
        return Observation(
            paired_difference(differences)[0],
            units=len(differences),
            extremes=(paired_difference(lowest)[0], paired_difference(highest)[0]),
            baseline=self.baseline_model or "its earlier run",
            forecast=lambda times: paired_difference(differences, times=times)[0],
        )


def compare(family: Mapping[MetricKey, PairedScores], margin: float) -> list[ContentComparison]:
    """One metric of one group, corrected over the models."""
    pairings = {key: pairing for key, pairing in family.items() if len(pairing.differences)}
    broad = [paired_difference(each.differences) for each in pairings.values()]
    narrow = [
        permutation_test(each.model.draws, each.baseline.draws, len(each.model.scores))
        for each in pairings.values()
    ]
    broad_adjusted, narrow_adjusted = holm([p for _, p in broad]), holm([test.p for test in narrow])

    comparisons = []
    for at, (key, pairing) in enumerate(pairings.items()):
        difference, p = broad[at]
        ours, theirs = ~np.isnan(pairing.model.scores), ~np.isnan(pairing.baseline.scores)
        level = float(pairing.baseline.scores[ours & theirs].mean())
        # Agreement and faithfulness are permuted in other units than they are measured in.
        same_way = narrow[at].statistic * difference.value > 0
        comparisons.append(
            ContentComparison(
                model=key.model,
                baseline=pairing.baseline_model or key.model,
                earlier_run=pairing.baseline_model is None,
                group=key.scope,
                metric=key.metric,
                difference=difference,
                relative=rounded(pairing.differences.mean() / level) if level else None,
                p=p,
                p_adjusted=broad_adjusted[at],
                verdict=_verdict(difference, broad_adjusted[at], margin),
                on_these_questions=NarrowVerdict(
                    p=narrow[at].p,
                    p_adjusted=narrow_adjusted[at],
                    verdict=_direction(difference, narrow_adjusted[at]) if same_way else "inconclusive",
                ),
                questions=len(pairing.differences),
                left_out=int(np.count_nonzero(ours ^ theirs)),
            )
        )
    return comparisons


def _verdict(
    difference: Estimate, p: float, margin: float
) -> Literal["better", "worse", "equivalent", "inconclusive"]:
    direction = _direction(difference, p)
    within_margin = -margin <= difference.low and difference.high <= margin
    return "equivalent" if direction == "inconclusive" and within_margin else direction


def _direction(difference: Estimate, p: float) -> Literal["better", "worse", "inconclusive"]:
    if p >= ALPHA:
        return "inconclusive"
    return "better" if difference.value > 0 else "worse"
