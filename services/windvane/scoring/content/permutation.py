"""Whether two models differ on exactly these questions: a permutation test within each question."""

import math
from typing import NamedTuple

import numpy as np

from windvane.scoring.content.answer_arrays import Ints, group_starts
from windvane.scoring.statistics import Floats

# A first look settles a p that is far from significant. Only a small one needs more digits.
_FIRST_SHUFFLES = 1_999
_ALL_SHUFFLES = 19_999
_CLEARLY_CHANCE = 0.1

# Once no exchange of two answers moves the statistic by more than a third of its standard deviation,
# its distribution is normal to within the error of shuffling. This keeps large studies linear in time.
_NORMAL_FROM_STEPS = 3


class Draws(NamedTuple):
    """Independent scores, each with the number of its question."""

    questions: Ints
    scores: Floats


class PermutationResult(NamedTuple):
    statistic: float
    """The sum over questions of the model's mean less the baseline's."""
    p: float


class _Pools(NamedTuple):
    """Both models' scores for each question: one entry for each distinct score, in order."""

    questions: Ints
    shifts: Floats
    """What the statistic gains when an answer with this score falls to the model."""
    counts: Ints


def permutation_test(model: Draws, baseline: Draws, questions: int) -> PermutationResult:
    """Two-sided, and seeded: the same answers always give the same p."""
    ours = np.bincount(model.questions, minlength=questions)
    theirs = np.bincount(baseline.questions, minlength=questions)
    both = np.maximum(ours + theirs, 1)
    weights = np.divide(both, ours * theirs, out=np.zeros(questions), where=ours * theirs > 0)
    pooled = Draws(*(np.concatenate(pair) for pair in zip(model, baseline, strict=True)))
    means = np.bincount(pooled.questions, pooled.scores, questions) / both
    shifts = weights[pooled.questions] * (pooled.scores - means[pooled.questions])
    statistic = float(shifts[: len(model.scores)].sum())

    pools = _pool(pooled.questions, shifts)
    squares = np.bincount(pools.questions, pools.counts * pools.shifts**2, questions)
    variances = squares * ours * theirs / (both * np.maximum(both - 1, 1))
    firsts = np.flatnonzero(group_starts(pools.questions))
    if not len(firsts):
        return PermutationResult(0.0, 1.0)
    widest = (np.maximum.reduceat(pools.shifts, firsts) - pools.shifts[firsts]).max()
    if variances.sum() >= (_NORMAL_FROM_STEPS * widest) ** 2:
        return PermutationResult(
            statistic, _normal_p(statistic, pools, firsts, variances[pools.questions[firsts]])
        )
    p = _shuffled_p(statistic, pools, firsts, ours, _FIRST_SHUFFLES)
    if p < _CLEARLY_CHANCE:
        p = _shuffled_p(statistic, pools, firsts, ours, _ALL_SHUFFLES)
    return PermutationResult(statistic, p)


def _pool(questions: Ints, shifts: Floats) -> _Pools:
    """Leaves out the questions on which no exchange changes anything."""
    order = np.lexsort((shifts, questions))
    starts = np.flatnonzero(group_starts(questions[order], shifts[order]))
    pools = _Pools(questions[order[starts]], shifts[order[starts]], np.diff(starts, append=len(order)))
    varied = np.bincount(pools.questions)[pools.questions] > 1
    return _Pools(pools.questions[varied], pools.shifts[varied], pools.counts[varied])


def _normal_p(statistic: float, pools: _Pools, firsts: Ints, variances: Floats) -> float:
    """From the exact variance, with a continuity correction of half the statistic's usual step."""
    gaps = np.append(np.diff(pools.shifts), np.inf)
    gaps[firsts[1:] - 1] = np.inf
    step = float(np.average(np.minimum.reduceat(gaps, firsts), weights=variances))
    return math.erfc(max(abs(statistic) - step / 2, 0) / math.sqrt(2 * variances.sum()))


def _shuffled_p(statistic: float, pools: _Pools, firsts: Ints, ours: Ints, shuffles: int) -> float:
    """Deals counts of each score rather than single answers, so repeats cost nothing."""
    random = np.random.default_rng(shuffles)
    shuffled = np.zeros(shuffles)
    for first, end in zip(firsts, [*firsts[1:], len(pools.questions)], strict=True):
        dealt = random.multivariate_hypergeometric(
            pools.counts[first:end], ours[pools.questions[first]], shuffles
        )
        shuffled += dealt @ pools.shifts[first:end]
    as_extreme = int(np.count_nonzero(np.abs(shuffled) >= abs(statistic) - 1e-9))
    return (as_extreme + 1) / (shuffles + 1)
