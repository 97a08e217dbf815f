"""ANAD, its interval, and its two reference points: a perfect tracker and a coin."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from windvane.scoring.credibility.samples import Sample, rate_draws
from windvane.scoring.statistics import ALPHA, Floats, rounded_estimate
from windvane_api.wire import Estimate

Rates = TypeVar("Rates", float, Floats)

DRAWS = 4_000


def nad(target: float, observed: Rates) -> Rates:
    """|target - observed| / max(target, 1 - target); unitless, 0 (on target) to 1."""
    return abs(observed - target) / max(target, 1 - target)


def anad(samples: Sequence[Sample]) -> float:
    """The mean NAD over the conditions."""
    return sum(nad(sample.target, sample.rate) for sample in samples) / len(samples)


def anad_at(samples: Sequence[Sample], rates: Floats) -> Floats:
    """The ANAD of each row of other rates, which has a column for each sample."""
    columns = [nad(sample.target, rates[:, index]) for index, sample in enumerate(samples)]
    return np.asarray(np.mean(columns, axis=0))


def anad_interval(samples: Sequence[Sample], alpha: float = ALPHA) -> Estimate:
    """ANAD with bounds that allow for its upward bias near 0.

    Upper: a high point of its posterior. The prior pulls each rate toward one half, and where that lowers
    the ANAD, as for a model that nearly always says "correct", the bound is raised by as much.
    Lower: the estimate less a high point of its error. In a cell that may be on target, an error to
    either side counts.
    """
    value = anad(samples)
    rates = rate_draws(samples, round(DRAWS * ALPHA / max(alpha, ALPHA / 10)), np.random.default_rng(0))
    centres = np.array([[sample.posterior()[0] for sample in samples]])
    shrinkage = max(value - float(anad_at(samples, centres)[0]), 0)
    high = float(np.quantile(anad_at(samples, rates), 1 - alpha / 2)) + shrinkage
    errors = [_excess(sample, rates[:, index]) for index, sample in enumerate(samples)]
    low = value - float(np.quantile(np.mean(errors, axis=0), 1 - alpha / 2))
    return rounded_estimate(value, max(low, 0), min(high, 1))


def _excess(sample: Sample, rates: Floats) -> Floats:
    """By how much the observed NAD could overstate that of each of these true rates."""
    error = (sample.rate - rates) / max(sample.target, 1 - sample.target)
    miss = sample.rate - sample.target
    return error * float(np.sign(miss)) if abs(miss) > 2 * sample.standard_error else np.abs(error)


def joint_interval(sources: Sequence[Sequence[Sample]]) -> Estimate:
    """The mean over the sources. They come from the same replies, so their errors may add up in full."""
    each = [anad_interval(samples) for samples in sources]
    value, low, high = np.mean([(one.value, one.low, one.high) for one in each], axis=0)
    return rounded_estimate(value, low, high)


def floor(samples: Sequence[Sample]) -> float:
    """The ANAD that a perfect tracker gets from sampling alone."""
    return sum(_expected_nad(sample, sample.target) for sample in samples) / len(samples)


def coin(samples: Sequence[Sample]) -> float:
    """The ANAD of a model that ignores the history and tosses a coin."""
    return sum(_expected_nad(sample, 0.5) for sample in samples) / len(samples)


def _expected_nad(sample: Sample, rate: float) -> float:
    from scipy.special import gammaln, xlog1py, xlogy  # scipy takes a moment to load, so only on first use.

    if sample.is_exact:
        return nad(sample.target, rate)
    replies = len(sample.coded)
    correct = np.arange(replies + 1, dtype=np.float64)
    ways = gammaln(replies + 1) - gammaln(correct + 1) - gammaln(replies - correct + 1)
    chances = np.exp(ways + xlogy(correct, rate) + xlog1py(replies - correct, -rate))
    return float(chances @ nad(sample.target, correct / replies))


def at_best(sample: Sample) -> Sample:
    """With its failed calls as near to the target as they could bring it."""
    wanted = sample.target * (len(sample.coded) + sample.failed) - float(sample.coded.sum())
    return sample.with_failures_at(min(max(wanted / max(sample.failed, 1), 0), 1))


def at_worst(sample: Sample) -> Sample:
    ends = (sample.with_failures_at(0), sample.with_failures_at(1))
    return max(ends, key=lambda each: nad(each.target, each.rate))
