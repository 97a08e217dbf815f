"""Models against their baseline, on the questions that both answered."""

from collections.abc import Mapping
from typing import Literal

import numpy as np

from windvane.scoring.content.metrics import MetricScores, drop_nan
from windvane.scoring.content.permutation import permutation_test
from windvane.scoring.content.sampling_noise import sampling_noise
from windvane.scoring.gates import EARLIER_RUNS, MetricKey, Observation
from windvane.scoring.statistics import ALPHA, holm, paired_difference, rounded
from windvane_api.analysis import LOWER_IS_BETTER
from windvane_api.content_scores import ContentComparison, NarrowVerdict
from windvane_api.responses import Origin
from windvane_api.wire import Estimate


class PairedScores:
    """One metric of a model beside that of its baseline: another model, or itself in an earlier run."""

    def __init__(
        self, model: MetricScores, baseline: MetricScores, baseline_model: str, origin: Origin = "now"
    ) -> None:
        self.model, self.baseline, self.baseline_model, self.origin = model, baseline, baseline_model, origin
        self.differences = drop_nan(model.scores - baseline.scores)

    def observe(self) -> Observation | None:
        """The change, as a gate sees it."""
        differences = self.differences
        if not len(differences):
            return None
        least, most = self.model.extremes  # A question that the baseline lacks has nothing to regress from.
        lowest, highest = drop_nan(least - self.baseline.to_beat), drop_nan(most - self.baseline.lowest)
        baseline = EARLIER_RUNS.get(self.origin, self.baseline_model)
        noise = sampling_noise(
            self.model.scores - self.baseline.scores, self.model.draws, self.baseline.draws
        )
        return Observation(
            paired_difference(differences)[0],
            units=len(differences),
            extremes=(paired_difference(lowest)[0], paired_difference(highest)[0]),
            baseline=baseline,
            forecast=lambda times: paired_difference(differences, times=times)[0],
            on_these_questions=noise.observe(differences, lowest, highest, baseline),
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
        gain = -difference.value if key.metric in LOWER_IS_BETTER else difference.value
        comparisons.append(
            ContentComparison(
                model=key.model,
                baseline=pairing.baseline_model,
                earlier_run=pairing.origin != "now",
                group=key.scope,
                metric=key.metric,
                difference=difference,
                relative=rounded(pairing.differences.mean() / level) if level else None,
                p=p,
                p_adjusted=broad_adjusted[at],
                verdict=_verdict(difference, gain, broad_adjusted[at], margin),
                on_these_questions=NarrowVerdict(
                    p=narrow[at].p,
                    p_adjusted=narrow_adjusted[at],
                    verdict=_direction(gain, narrow_adjusted[at]) if same_way else "inconclusive",
                ),
                questions=len(pairing.differences),
                left_out=int(np.count_nonzero(ours ^ theirs)),
            )
        )
    return comparisons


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
