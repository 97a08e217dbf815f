"""Marked answers as compact arrays: some eighty bytes each, whatever the reply's length."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from windvane.scoring.content.side_scores import SideScores
from windvane.scoring.grader_error.rates import ErrorRates
from windvane.scoring.statistics import Floats

Ints = NDArray[np.int64]
Rows = NDArray[np.void]

ABSENT = -1
CALLER = 3
RANKS = {"rule": 0, "judge": 1, "person": 2, "caller": CALLER}

COLUMNS = {
    "question": "i",
    "variant": "i",
    "repeat": "i",
    "kind": "i",  # Of rewording: a position in `Answers.kinds`, or ABSENT.
    "failed": "?",
    "truncated": "?",
    "refused": "?",
    "text": "q",  # Equal for identical replies, or ABSENT.
    "values": "q",  # Where its parts start in `Answers.values`, or ABSENT.
    "right": "B",  # This and the next three count parts.
    "unsure": "B",
    "judge_failed": "B",
    "right_unjudged": "B",  # Right by the rules alone, because the judge failed.
    "part_rank": "B",  # Of the highest who decided.
    "grades": "q",  # Equal where the same parts are right.
    "part_strata": "i",  # A line of `Answers.strata`.
    "claims": "i",  # ABSENT where they were not checked.
    "supported": "i",
    "claims_unjudged": "i",  # The judge failed on them.
    "supported_unjudged": "i",
    "claim_rank": "B",
    "claim_strata": "i",
    "right_unaudited": "B",
    "supported_unaudited": "i",
    "rubric_rank": "B",
    "source": "q",  # Equal where claims were held against the same.
    "side": "i",  # A position in `Answers.sides`.
    "passages": "q",  # Equal where the same was retrieved, or ABSENT.
}


@dataclass(frozen=True)
class Answers:
    """One model's answers to some questions, sorted by question, variant and repeat."""

    name: object
    """Tells it from the other models and runs."""
    rows: Rows
    parts: Ints
    """For each question, how many parts it has."""
    answerable: NDArray[np.bool]
    """For each question, whether it has an answer, so that declining it is a refusal."""
    values: Ints
    """For each part of an original wording's reply, a number that is equal where replies agree."""
    kinds: list[str]
    strata: Floats
    """Each line counts a reply's grades, or its claims, in each stratum of the grader's error."""
    rates: ErrorRates
    sides: list[SideScores]
    rubrics: dict[str, NDArray[np.bool]]
    """For each rubric, the questions that have it."""

    def within(self, span: slice) -> Self:
        """The answers to a slice of the questions, which are numbered from 0 again."""
        if span.stop - span.start == len(self.parts):
            return self
        first, last = np.searchsorted(self._numbers, [span.start, span.stop])
        rows = self.rows[first:last].copy()
        rows["question"] -= span.start
        rubrics = {name: has[span] for name, has in self.rubrics.items()}
        return replace(
            self, rows=rows, parts=self.parts[span], answerable=self.answerable[span], rubrics=rubrics
        )

    @cached_property
    def _numbers(self) -> Ints:
        return self.rows["question"].astype(np.int64)

    def before_audit(self) -> Self:
        rows = self.rows.copy()
        rows["right"], rows["supported"] = rows["right_unaudited"], rows["supported_unaudited"]
        return replace(self, rows=rows, rates=ErrorRates())

    def graded(self) -> Rows:
        """The rows that have a part score."""
        return select(self.rows, ~self.rows["failed"] & (self.parts[self.rows["question"]] > 0))

    def part_scores(self, rows: Rows) -> Floats:
        """The share of each row's parts that are right."""
        return rows["right"].astype(np.float64) / self.parts.take(rows["question"])

    def side(self, rows: Rows, pick: Callable[[SideScores], float | None]) -> Floats:
        """One of each row's side scores, or NaN where it has none."""
        return np.array(list(map(pick, self.sides)), np.float64).take(rows["side"])

    def total(self, rows: Rows, amounts: ArrayLike | None = None) -> Floats:
        """For each question, the sum of the amounts in its rows, or else how many rows it has."""
        return np.bincount(rows["question"], amounts, len(self.parts)).astype(np.float64)


def select(rows: Rows, wanted: NDArray[np.bool]) -> Rows:
    """Without a copy where all are wanted, as they often are."""
    return rows if wanted.all() else rows.compress(wanted)


def group_starts(*columns: NDArray[np.generic]) -> NDArray[np.bool]:
    """Marks each row of sorted columns that differs from the row before."""
    starts = np.zeros(len(columns[0]), dtype=np.bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts
