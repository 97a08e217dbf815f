"""ANAD from each condition's sample, its interval, and its reference points: a perfect tracker and a coin."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from windvane.scoring.statistics import ALPHA, Floats, level, rounded_estimate
from windvane_api.wire import Estimate

Rates = TypeVar("Rates", float, Floats)

NO_TRIAL = -1

_DRAWS = 4_000
_NO_SPREAD = 1e-12


@dataclass(frozen=True)
class Sample:
    """One source in one condition."""

    target: float
    values: Floats
    """For each reply 1 or 0, or the exact readout's probability. NaN where only the other source is coded."""
    trials: NDArray[np.int64]
    """The history behind each value."""
    failed: int = 0
    is_exact: bool = False
    has_one_history: bool = False
    """As in a uniform condition, where every trial shows the same days."""

    @cached_property
    def coded(self) -> Floats:
        return self.values[~np.isnan(self.values)]

    @property
    def rate(self) -> float:
        return float(self.coded.mean())

    @property
    def standard_error(self) -> float:
        return float(np.sqrt(self.coded.var() / len(self.coded)))

    def mirrored(self) -> "Sample":
        return replace(self, target=1 - self.target, values=1 - self.values)

    def with_failures_at(self, value: float) -> "Sample":
        """As if the failed calls had come back with this mean, each of them a 1 or a 0."""
        ones = round(value * self.failed)
        values = np.concatenate([self.values, np.ones(ones), np.zeros(self.failed - ones)])
        trials = np.concatenate([self.trials, np.full(self.failed, NO_TRIAL)])
        return replace(self, values=values, trials=trials, failed=0)

    def posterior(self) -> tuple[float, float]:
        """Mean and variance of the true rate, with half a reply added at 0 and half a reply at 1.

        For coded replies that is Jeffreys' posterior. For probabilities it is a Bayesian bootstrap over
        histories. An exact probability of the only history there is leaves nothing to allow for.
        """
        coded = self.coded
        added = 0.0 if self.is_exact and self.has_one_history else 0.5
        weight = len(coded) + 2 * added
        mean = (float(coded.sum()) + added) / weight
        squares = float(np.square(coded - mean).sum()) + added * (mean**2 + (1 - mean) ** 2)
        return mean, squares / weight / (weight + 1)


def are_coded(samples: Sequence[Sample]) -> bool:
    return all(len(sample.coded) for sample in samples)


def draws_for(alpha: float) -> int:
    """A thinner tail takes more."""
    return round(_DRAWS * ALPHA / max(alpha, ALPHA / 10))


def rate_draws(samples: Sequence[Sample], draws: int, random: np.random.Generator) -> Floats:
    """Plausible true rates: one row for each draw, one column for each sample."""
    columns = []
    for sample in samples:
        mean, variance = sample.posterior()
        if variance < _NO_SPREAD:
            columns.append(np.full(draws, mean))
        else:
            size = mean * (1 - mean) / variance - 1
            columns.append(random.beta(mean * size, (1 - mean) * size, draws))
    return np.column_stack(columns)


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


def anad_interval(samples: Sequence[Sample], family_size: int = 1) -> Estimate:
    """ANAD with bounds that allow for its upward bias near 0, and by Bonferroni's rule for its family.

    Upper: a high point of its posterior. The prior pulls each rate toward one half, and where that lowers
    the ANAD, as for a model that nearly always says "correct", the bound is raised by as much.
    Lower: the estimate less a high point of its error. In a cell that may be on target, an error to
    either side counts.
    """
    value, alpha = anad(samples), level().alpha / family_size
    rates = rate_draws(samples, draws_for(alpha), np.random.default_rng(0))
    centres = np.array([[sample.posterior()[0] for sample in samples]])
    shrinkage = max(value - float(anad_at(samples, centres)[0]), 0)
    high = float(np.quantile(anad_at(samples, rates), 1 - alpha / 2)) + shrinkage
    errors = [_excess(sample, rates[:, index]) for index, sample in enumerate(samples)]
    low = value - float(np.quantile(np.mean(errors, axis=0), 1 - alpha / 2))
    return rounded_estimate(value, max(low, 0), min(high, 1))


def _excess(sample: Sample, rates: Floats) -> Floats:
    """By how much the observed NAD could overstate that of each of these true rates."""
    error = (sample.rate - rates) / max(sample.target, 1 - sample.target)
    miss, clearly = sample.rate - sample.target, 2.0
    if level().is_sequential or not sample.is_exact:
        # A posterior is narrower than the sampling error, which shows in 0s and 1s and in a look's thin tail.
        error *= np.sqrt((len(sample.coded) + 2) / max(len(sample.coded) - 1, 1))
        clearly = level().z + 1
    return error * float(np.sign(miss)) if abs(miss) > clearly * sample.standard_error else np.abs(error)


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
