"""Intervals and corrections that hold up on a handful of units."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windvane_api.wire import Estimate

ALPHA = 0.05

Floats = NDArray[np.float64]


@lru_cache
def z_score(alpha: float) -> float:
    """How many standard errors an interval reaches to each side, if it misses this often."""
    return NormalDist().inv_cdf(1 - alpha / 2)


class Level(NamedTuple):
    """How often an interval may miss the truth. It is less at each look of a study that may stop early."""

    alpha: float = ALPHA
    grader_alpha: float = ALPHA
    """The same for the grader's error."""

    @property
    def z(self) -> float:
        return z_score(self.alpha)

    @property
    def is_sequential(self) -> bool:
        return self.alpha < ALPHA


_ORDINARY = Level()
# It belongs to a whole result, as `decimal`'s precision does, so that no figure can be left out.
_level = ContextVar("level", default=_ORDINARY)


def level() -> Level:
    return _level.get()


@contextmanager
def at_level(wanted: Level) -> Iterator[None]:
    token = _level.set(wanted)
    try:
        yield
    finally:
        _level.reset(token)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction, and that for the look. The adjusted p values keep their order."""
    p_values = [p * (ALPHA / level().alpha) for p in p_values]
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for rank, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[position]))
        adjusted[position] = highest
    return adjusted


def mean_interval(scores: Sequence[float] | Floats, answers: int, *, times: float = 1) -> Estimate:
    """The mean of scores from 0 to 1, one for each unit, with a Wilson interval at their effective size.

    That size is units x m(1 - m) / v, at most the `answers` behind them, where m and v are the mean and
    variance of the scores with a 0 and a 1 added. `times` projects the interval of a larger study.
    """
    values = np.asarray(scores, dtype=np.float64)
    mean, units = float(values.mean()), len(values) * times
    if units < 2:
        return rounded_estimate(mean, 0, 1)
    padded_mean, padded_variance = _padded_moments(values, times, 0, 1)
    size = min(units * padded_mean * (1 - padded_mean) / padded_variance, answers * times)
    if level().is_sequential:
        # Scores of 0 or 1 vary the most, so only a size beyond the units is an estimate.
        return _exact_interval(mean, max(units, size * (level().z / t_quantile(units - 1)) ** 2))
    spread = t_quantile(units - 1) ** 2 / size
    centre = (mean + spread / 2) / (1 + spread)
    half = math.sqrt(spread * mean * (1 - mean) + spread**2 / 4) / (1 + spread)
    return rounded_estimate(mean, max(centre - half, 0), min(centre + half, 1))


def _exact_interval(mean: float, size: float) -> Estimate:
    """Clopper and Pearson's, at an effective size. Far out in a tail, Wilson's misses too often."""
    from scipy.special import betaincinv

    hits, misses, tail = size * mean, size * (1 - mean), level().alpha / 2
    low = float(betaincinv(hits, misses + 1, tail)) if hits > 0 else 0
    high = 1 - float(betaincinv(misses, hits + 1, tail)) if misses > 0 else 1
    return rounded_estimate(mean, low, high)


def paired_difference(differences: Sequence[float] | Floats, *, times: float = 1) -> tuple[Estimate, float]:
    """The mean of differences from -1 to 1 and its two-sided p, by a t test with a -1 and a +1 added.

    The two stand for the rare unit that flips outright, which a small sample tends to miss.
    `times` projects the result of a larger study.
    """
    from scipy.special import stdtr  # scipy takes a moment to load, so only on first use.

    values = np.asarray(differences, dtype=np.float64)
    df = len(values) * times + 1
    centre, variance = _padded_moments(values, times, -1, 1)
    error = math.sqrt(variance / df)
    half = t_quantile(df) * error
    p = 2 * float(stdtr(df, -abs(centre) / error))
    mean = float(values.mean())
    # The more is added, the further it pulls the centre toward 0, which must not ease either bound.
    low, high = sorted([centre, mean if level().is_sequential else centre])
    return rounded_estimate(mean, max(low - half, -1), min(high + half, 1)), p


def repeat_margin(variance: float, answers: float, one_sidedness: float = 1) -> float:
    """How far an interval reaches where only the answers are drawn again, and not the questions.

    It is Wilson's for a count of rare events, so repeats that all agree still leave 3.84 / `answers`.
    That skew cancels in a difference whose two sides are equally noisy, at a `one_sidedness` of 0.
    """
    z = level().z
    pad = z**2 / (2 * answers)
    return pad * one_sidedness + math.hypot(z * math.sqrt(variance), pad * (2 - one_sidedness))


def t_quantile(df: float) -> float:
    """How many standard errors an interval reaches to each side."""
    from scipy.special import stdtrit

    return float(stdtrit(df, 1 - level().alpha / 2))


def rounded(value: float) -> float:
    """Without the noise of binary fractions, so that 0.36 reads 0.36 and nothing reads -0."""
    return round(float(value), 12) + 0.0


def _padded_moments(values: Floats, times: float, lowest: float, highest: float) -> tuple[float, float]:
    """Mean and population variance of the values, each taken `times` times, with both extremes added.

    A surer interval has to allow for more rare units that the sample missed, so it adds more of them.
    """
    added = (level().z / _ORDINARY.z) ** 2
    count = len(values) * times + 2 * added
    mean = (float(values.sum()) * times + added * lowest + added * highest) / count
    squares = float(np.square(values - mean).sum()) * times
    squares += added * ((lowest - mean) ** 2 + (highest - mean) ** 2)
    return mean, squares / count


def rounded_estimate(value: float, low: float, high: float) -> Estimate:
    """With the interval widened, if need be, to hold the value."""
    return Estimate(value=rounded(value), low=rounded(min(low, value)), high=rounded(max(high, value)))
