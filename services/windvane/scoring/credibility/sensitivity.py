"""Change sensitivity: how much of a change in the record shows in the replies."""

from collections.abc import Sequence

import numpy as np

from windvane.credibility.conditions import periods
from windvane.scoring.credibility.anad import Sample, are_coded, draws_for, rate_draws
from windvane.scoring.statistics import Floats, level, rounded_estimate
from windvane_api.scenarios import Condition
from windvane_api.wire import Estimate

_NO_CHANGE = 1e-9


def contrast(conditions: Sequence[Condition]) -> Floats:
    """Each condition's weight: (UC - UI) + (PC - PI) for the paper's six.

    A condition whose rate of correct calls changes is contrasted with a steady one that starts alike.
    """
    weights = np.zeros(len(conditions))
    spans = [periods(condition) for condition in conditions]
    for index, (before, after) in enumerate(spans):
        if (before, before) in spans:
            direction = np.sign(before.correct - after.correct)
            weights[spans.index((before, before))] += direction
            weights[index] -= direction
    return weights


def has_change(samples: Sequence[Sample], weights: Floats) -> bool:
    return abs(_of_targets(samples, weights)) > _NO_CHANGE


def change_sensitivity(samples: Sequence[Sample], weights: Floats) -> Estimate | None:
    """The contrast of the observed rates over that of the targets. 1 follows the change, 0 is blind."""
    used = [sample for sample, weight in zip(samples, weights, strict=True) if weight]
    if not has_change(samples, weights) or not are_coded(used):
        return None
    scaled = weights[weights != 0] / _of_targets(samples, weights)
    value = float(scaled @ [sample.rate for sample in used])
    alpha = level().alpha
    draws = rate_draws(used, draws_for(alpha), np.random.default_rng(0)) @ scaled
    low, high = np.quantile(draws, [alpha / 2, 1 - alpha / 2])
    # The prior pulls the contrast toward 0, so the bounds also reach as far from the estimate itself.
    shrinkage = value - float(draws.mean())
    return rounded_estimate(value, min(low, low + shrinkage), max(high, high + shrinkage))


def with_extreme_failures(samples: Sequence[Sample], weights: Floats, *, upward: bool) -> list[Sample]:
    """With the failed calls at whatever moves the sensitivity furthest in one direction."""
    raises = weights * _of_targets(samples, weights) > 0
    return [sample.with_failures_at(float(up == upward)) for sample, up in zip(samples, raises, strict=True)]


def _of_targets(samples: Sequence[Sample], weights: Floats) -> float:
    return float(weights @ [sample.target for sample in samples])
