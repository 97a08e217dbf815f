"""How far each grade that may be mistaken would move its question's score, for each kind of metric."""

import numpy as np

from windvane.scoring.content.answer_arrays import ABSENT, Answers, Ints, Rows
from windvane.scoring.grader_error.error import Exposure
from windvane.scoring.grader_error.strata import DIRECTIONS, IS_EXACT, NUMBERS
from windvane.scoring.statistics import Floats

_SLIGHT = 1e-6  # Stands for a rate of 0, so that the other strata's shares are defined.


def part_exposure(answers: Answers, rows: Rows, *, all_or_nothing: bool = False) -> Exposure:
    parts, each = answers.parts[rows["question"]], 1 / answers.total(rows)[rows["question"]]
    if not all_or_nothing:
        return _exposure(answers, rows, "part_strata", answers.strata, each / parts)
    # A right answer falls with any of its parts. A wrong one needs all its wrong parts to be mistaken.
    counts, rates = answers.strata, np.clip(answers.rates.expected, _SLIGHT, 1 - _SLIGHT)
    wrong, right = counts * (DIRECTIONS > 0), counts * (DIRECTIONS < 0)
    holds, is_wrong = np.prod((1 - rates) ** right, axis=1), wrong.sum(axis=1) > 0
    chance = np.where(is_wrong, holds * np.prod(rates**wrong, axis=1), 1 - holds)
    deciding = np.where(is_wrong[:, None], wrong, right)
    shares = deciding * (chance / np.maximum(deciding @ rates, _SLIGHT))[:, None]
    is_open = (
        parts - rows["right"] == wrong.sum(axis=1)[rows["part_strata"]]
    )  # No person called a part wrong.
    return _exposure(answers, rows, "part_strata", shares, each * is_open)


def claim_exposure(answers: Answers, rows: Rows) -> Exposure:
    claims = answers.total(rows, rows["claims"])[rows["question"]]
    return _exposure(answers, rows, "claim_strata", answers.strata, 1 / claims)


def rubric_exposure(answers: Answers, rows: Rows, scores: Floats, name: str) -> Exposure:
    """`scores` has NaN for a row without a verdict."""
    has_score = ~np.isnan(scores)
    judged = np.flatnonzero(has_score & (answers.side(rows, lambda each: name in each.checked) == 0))
    weights = 1 / answers.total(rows, has_score)[rows["question"][judged]]
    return _of_rows(
        answers, rows, judged, NUMBERS["judge_rubric_wrong"] + scores[judged].astype(np.int64), weights
    )


def agreement_exposure(answers: Answers, rows: Rows, agreement: Floats, identical: Floats) -> Exposure:
    """Repeats that are in truth right all agree. Those that are not agree only where identical."""
    rows = rows[~np.isnan(agreement[rows["question"]])]
    found = _exposure(answers, rows, "part_strata", answers.strata, np.ones(len(rows)))
    right = answers.total(rows, rows["right"])
    wrong = answers.total(rows) * answers.parts - right
    at, is_wrong = found.questions, DIRECTIONS[found.strata] > 0
    room = np.where(is_wrong, 1 - agreement[at], np.maximum(agreement[at] - identical[at], 0))
    alike = np.maximum(np.where(is_wrong, wrong[at], right[at]), 1)  # Before an audit there may be none.
    found = found._replace(weights=found.weights * room / alike)
    return found.select(found.weights > 0)


def _exposure(answers: Answers, rows: Rows, column: str, by_stratum: Floats, by_row: Floats) -> Exposure:
    """`by_stratum` has a line for each line of `answers.strata`."""
    by_stratum = by_stratum * (~IS_EXACT | answers.rates.doubts_exact)
    exposed = np.flatnonzero(by_stratum.sum(axis=1)[rows[column]] * by_row)
    weights = by_stratum[rows[column][exposed]] * by_row[exposed, None]
    at, strata = np.nonzero(weights)
    return _of_rows(answers, rows, exposed[at], strata, weights[at, strata])


def _of_rows(answers: Answers, rows: Rows, positions: Ints, strata: Ints, weights: Floats) -> Exposure:
    """A reply whose text is unknown is like no other."""
    rows = rows[positions]
    texts = np.where(rows["text"] == ABSENT, hash(answers.name) ^ positions, rows["text"])
    return Exposure(rows["question"].astype(np.int64), texts, strata, weights, answers.rates)
