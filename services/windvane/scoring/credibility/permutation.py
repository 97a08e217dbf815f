"""A permutation test of the difference in ANAD between two sets of replies."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from windvane.scoring.credibility.anad import NO_TRIAL, Sample, anad, anad_at, rate_draws
from windvane.scoring.statistics import Floats

Sources = Sequence[Sequence[Sample]]
"""For each source, its sample in each condition."""

SHUFFLES = 19_999
_MIN_SHUFFLES = 999
_NUMBERS_AT_ONCE = 2_000_000
_ROUNDING = 1e-9


def permutation_p(ours: Sources, theirs: Sources, shuffles: int = SHUFFLES) -> float:
    """Two-sided. Whole replies change sides within each condition, so both sides need the same targets."""
    random = np.random.default_rng(0)
    our_cells, their_cells = list(chain(*ours)), list(chain(*theirs))
    if our_cells[0].is_exact != their_cells[0].is_exact:
        exact, drawn = sorted((our_cells, their_cells), key=lambda cells: not cells[0].is_exact)
        by_chance = _sampled_from(exact, drawn, shuffles, random)
    else:
        if our_cells[0].is_exact:
            histories = max(len(cell.values) for cell in our_cells + their_cells)
            shuffles = min(shuffles, max(_NUMBERS_AT_ONCE // histories, _MIN_SHUFFLES))
        conditions = zip(zip(*ours, strict=True), zip(*theirs, strict=True), strict=True)
        by_chance = np.mean([_shuffled(one, other, shuffles, random) for one, other in conditions], axis=0)
    observed = abs(anad(our_cells) - anad(their_cells))
    # A shuffle that leaves a side with nothing coded gives NaN, and counts against significance.
    as_extreme = shuffles - np.count_nonzero(np.abs(by_chance) < observed - _ROUNDING)
    return float(as_extreme + 1) / (shuffles + 1)


def _shuffled(
    ours: Sequence[Sample], theirs: Sequence[Sample], shuffles: int, random: np.random.Generator
) -> Floats:
    """One condition's difference in NAD after each shuffle."""
    our_rows, their_rows = _rows(ours), _rows(theirs)
    mine, yours = _same_histories(ours[0], theirs[0])
    swapped = random.integers(2, size=(shuffles, len(mine)), dtype=np.int8)
    kept = our_rows[mine].sum(axis=0) + swapped @ (their_rows[yours] - our_rows[mine])
    pool = np.concatenate([np.delete(our_rows, mine, axis=0), np.delete(their_rows, yours, axis=0)])
    if len(pool):
        kinds, counts = np.unique(pool, axis=0, return_counts=True)
        kept += random.multivariate_hypergeometric(counts, len(our_rows) - len(mine), size=shuffles) @ kinds
    given = our_rows.sum(axis=0) + their_rows.sum(axis=0) - kept
    return anad_at(ours, _rates(kept)) - anad_at(ours, _rates(given))


def _rows(sources: Sequence[Sample]) -> Floats:
    """One row for each reply: each source's value, and then whether each is coded."""
    values = np.column_stack([sample.values for sample in sources])
    return np.hstack([np.nan_to_num(values), ~np.isnan(values)])


def _rates(sums: Floats) -> Floats:
    correct, coded = np.hsplit(sums, 2)
    return np.asarray(np.divide(correct, coded, out=np.full_like(correct, np.nan), where=coded > 0))


def _same_histories(ours: Sample, theirs: Sample) -> tuple[list[int], list[int]]:
    """The rows of exact probabilities for one history, which only ever trade places with each other."""
    if not ours.is_exact:
        return [], []
    row_of = {trial: row for row, trial in enumerate(theirs.trials.tolist()) if trial != NO_TRIAL}
    shared = {row: row_of[trial] for row, trial in enumerate(ours.trials.tolist()) if trial in row_of}
    return list(shared), list(shared.values())


def _sampled_from(
    exact: Sequence[Sample], drawn: Sequence[Sample], draws: int, random: np.random.Generator
) -> Floats:
    """What sampling alone would add to the exact ANAD. Replies and probabilities cannot trade places."""
    sizes = np.array([len(sample.coded) for sample in drawn])
    rates = random.binomial(sizes, rate_draws(exact, draws, random)) / sizes
    return anad_at(exact, rates) - anad(exact)
