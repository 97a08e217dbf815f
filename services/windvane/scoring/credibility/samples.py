"""The coded replies of one condition, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from windvane.scoring.statistics import Floats

NO_TRIAL = -1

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
