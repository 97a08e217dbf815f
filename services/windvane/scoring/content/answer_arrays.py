"""Marked answers as compact arrays: some sixty bytes each, whatever the reply's length."""

import struct
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from windvane.scoring.content.question_index import QuestionIndex
from windvane.scoring.statistics import Floats
from windvane_api.marks import Marks, PartGrade
from windvane_api.problems import invalid
from windvane_api.responses import ContentResponse

Ints = NDArray[np.int64]
Rows = NDArray[np.void]

ABSENT = -1

_COLUMNS = {
    "question": "i",
    "variant": "i",
    "repeat": "i",
    "kind": "i",  # Of rewording: a position in `Answers.kinds`, or ABSENT.
    "failed": "?",
    "truncated": "?",
    "refused": "?",
    "right": "B",  # This and the next three count parts.
    "unsure": "B",
    "judge_failed": "B",
    "right_unjudged": "B",  # Right by the rules alone, because the judge failed.
    "grades": "q",  # Equal where the same parts are right.
    "text": "q",  # Equal for identical replies, or ABSENT.
    "values": "q",  # Where its parts start in `Answers.values`, or ABSENT.
    "claims": "i",  # ABSENT where they were not checked.
    "supported": "i",
    "claims_unjudged": "i",  # The judge failed on them.
    "supported_unjudged": "i",
}
_ROW = np.dtype(list(_COLUMNS.items()))
_pack = struct.Struct("=" + "".join(_COLUMNS.values())).pack


@dataclass(frozen=True)
class Answers:
    """One model's answers to some questions, sorted by question, variant and repeat."""

    rows: Rows
    parts: Ints
    """For each question, how many parts it has."""
    answerable: NDArray[np.bool]
    """For each question, whether it has an answer, so that declining it is a refusal."""
    values: Ints
    """For each part of an original wording's reply, a number that is equal where replies agree."""
    kinds: list[str]

    def within(self, span: slice) -> Self:
        """The answers to a slice of the questions, which are numbered from 0 again."""
        if span.stop - span.start == len(self.parts):
            return self
        first, last = np.searchsorted(self._numbers, [span.start, span.stop])
        rows = self.rows[first:last].copy()
        rows["question"] -= span.start
        return type(self)(rows, self.parts[span], self.answerable[span], self.values, self.kinds)

    @cached_property
    def _numbers(self) -> Ints:
        return self.rows["question"].astype(np.int64)

    def graded(self) -> Rows:
        """The rows that have a part score."""
        return select(self.rows, ~self.rows["failed"] & (self.parts[self.rows["question"]] > 0))

    def part_scores(self, rows: Rows) -> Floats:
        """The share of each row's parts that are right."""
        return rows["right"].astype(np.float64) / self.parts.take(rows["question"])

    def total(self, rows: Rows, amounts: ArrayLike | None = None) -> Floats:
        """For each question, the sum of the amounts in its rows, or else how many rows it has."""
        return np.bincount(rows["question"], amounts, len(self.parts)).astype(np.float64)


class AnswersBuilder:
    """Takes one model's answers as they arrive."""

    def __init__(self, index: QuestionIndex) -> None:
        self._index = index
        self._rows = bytearray()
        self._values = array("q")
        self._kinds: dict[str, int] = {}

    def add(self, response: ContentResponse, marks: Marks) -> None:
        failed = marks.failed or response.error is not None
        parts = () if failed else marks.parts
        correct = tuple([part.correct for part in parts])
        unjudged = [part.correct for part in parts if part.judge_failed]
        claims = () if failed else marks.claims or ()
        unjudged_claims = [claim.supported for claim in claims if claim.judge_failed]
        kind, number = response.variant_kind, self._index.numbers[response.question]
        answerable = bool(self._index.answerable[number])
        self._rows += _pack(
            number,
            response.variant,
            response.repeat,
            ABSENT if kind is None else self._kinds.setdefault(kind, len(self._kinds)),
            failed,
            not failed and (marks.truncated or response.finish == "length"),
            not failed and answerable and (marks.refused or response.finish == "refusal"),
            sum(correct),
            sum([not part.sure for part in parts]),
            len(unjudged),
            sum(unjudged),
            hash(correct),
            ABSENT if failed or marks.text_hash is None else hash(marks.text_hash),
            self._keep_values(parts, marks.text_hash) if response.variant == 0 else ABSENT,
            ABSENT if failed or marks.claims is None else len(claims),
            sum([claim.supported for claim in claims]),
            len(unjudged_claims),
            sum(unjudged_claims),
        )

    def _keep_values(self, parts: Sequence[PartGrade], text_hash: str | None) -> int:
        if text_hash is None or not parts:
            return ABSENT
        start = len(self._values)
        # Where no value was read from a wrong answer, only the very same reply agrees with it.
        self._values.extend(
            [hash((at, part.correct or part.value_hash or text_hash)) for at, part in enumerate(parts)]
        )
        return start

    def finish(self, model: str) -> Answers:
        """Sort the answers, which makes every figure independent of the order they came in."""
        rows = np.frombuffer(self._rows, _ROW)
        rows = rows[np.lexsort((rows["repeat"], rows["variant"], rows["question"]))]
        self._rows = bytearray()
        labels = rows[["question", "variant", "repeat"]]
        for question, variant, repeat in labels[1:][labels[1:] == labels[:-1]][:1].tolist():
            raise invalid(
                f"the model {model!r} answers the question {self._index.ids[question]!r} twice "
                f"as variant {variant}, repeat {repeat}.",
                "Give each answer its own `repeat`.",
                path=("responses",),
            )
        values = np.frombuffer(self._values, np.int64)
        return Answers(rows, self._index.parts, self._index.answerable, values, list(self._kinds))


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
