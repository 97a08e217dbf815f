"""Marked answers as compact arrays: some eighty bytes each, whatever the reply's length."""

import struct
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import Self

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike, NDArray

from windvane.scoring.content.question_index import QuestionIndex
from windvane.scoring.content.side_scores import NONE, SideScores, side_scores
from windvane.scoring.grader_error.rates import ErrorRates
from windvane.scoring.grader_error.strata import NAMES, claim_stratum, part_stratum
from windvane.scoring.statistics import Floats
from windvane_api.marks import Marks, PartGrade
from windvane_api.problems import invalid
from windvane_api.responses import ContentResponse

Ints = NDArray[np.int64]
Rows = NDArray[np.void]

ABSENT = -1
CALLER = 3
FAILED = Marks(parts=[], failed=True)
_RANKS = {"rule": 0, "judge": 1, "person": 2, "caller": CALLER}
_VERDICT = attrgetter("correct", "sure", "by", "judge_failed")
_MOST_KNOWN = 1_000

_PART_COLUMNS = {
    "right": "B",  # This and the next three count parts.
    "unsure": "B",
    "judge_failed": "B",
    "right_unjudged": "B",  # Right by the rules alone, because the judge failed.
    "part_rank": "B",  # Of the highest who decided.
    "grades": "q",  # Equal where the same parts are right.
    "part_strata": "i",  # A line of `Answers.strata`.
}
_CLAIM_COLUMNS = {
    "claims": "i",  # ABSENT where they were not checked.
    "supported": "i",
    "claims_unjudged": "i",  # The judge failed on them.
    "supported_unjudged": "i",
    "claim_rank": "B",
    "claim_strata": "i",
}
_COLUMNS = {
    "question": "i",
    "variant": "i",
    "repeat": "i",
    "kind": "i",  # Of rewording: a position in `Answers.kinds`, or ABSENT.
    "failed": "?",
    "truncated": "?",
    "refused": "?",
    "text": "q",  # Equal for identical replies, or ABSENT.
    "values": "q",  # Where its parts start in `Answers.values`, or ABSENT.
    **_PART_COLUMNS,
    **_CLAIM_COLUMNS,
    "right_unaudited": "B",
    "supported_unaudited": "i",
    "rubric_rank": "B",
    "source": "q",  # Equal where claims were held against the same.
    "side": "i",  # A position in `Answers.sides`.
    "passages": "q",  # Equal where the same was retrieved, or ABSENT.
}
_ROW = np.dtype(list(_COLUMNS.items()))
_pack = struct.Struct("=" + "".join(_COLUMNS.values())).pack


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


class AnswersBuilder:
    """Takes one model's answers as they arrive."""

    def __init__(self, index: QuestionIndex) -> None:
        self._index = index
        self._rows = bytearray()
        self._values = array("q")
        self._kinds: dict[str, int] = {}
        self._strata: dict[tuple[int, ...], int] = {(): 0}
        self._known_parts: dict[tuple[object, ...], tuple[int, ...]] = {}
        self._sides = {NONE: 0}
        self._sizes = Counter[int | None]()
        self.rates = ErrorRates()

    def add(self, response: ContentResponse, marks: Marks) -> None:
        failed = marks.failed or response.error is not None
        number, marks = self._index.numbers[response.question], FAILED if failed else marks
        parts = marks.keyed
        strata = self._part_strata(parts, marks, number)
        if not failed:
            self._count_first_grades(response, marks, number, strata)
        part_columns, claim_columns = self._part_columns(parts, strata), self._claim_columns(marks)
        unaudited = part_columns[0], claim_columns[1]
        if not failed and (response.audit is not None or response.audit_claims is not None):
            marks = self._audited(response, marks, strata)
            parts = marks.keyed
            part_columns = self._part_columns(parts, self._part_strata(parts, marks, number))
            claim_columns = self._claim_columns(marks)
            unaudited = (part_columns[0], claim_columns[1]) if response.picked else unaudited
        side = NONE
        if marks.retrieval or len(parts) < len(marks.parts):
            side = side_scores(
                marks, None if response.origin == "now" else self._index.criteria.get(number, {})
            )
        kind, has_declined = response.variant_kind, marks.refused or response.finish == "refusal"
        self._rows += _pack(
            number,
            response.variant,
            response.repeat,
            ABSENT if kind is None else self._kinds.setdefault(kind, len(self._kinds)),
            failed,
            not failed and (marks.truncated or response.finish == "length"),
            not failed and has_declined and bool(self._index.answerable[number]),
            ABSENT if marks.text_hash is None else hash(marks.text_hash),
            self._keep_values(parts, marks.text_hash) if response.variant == 0 else ABSENT,
            *part_columns,
            *claim_columns,
            *unaudited,
            _RANKS["person"] if side.checked else 0,
            hash(marks.source_hash),
            self._sides.setdefault(side, len(self._sides)),
            ABSENT if marks.retrieval is None else hash(marks.retrieval.passages_hash),
        )

    def _part_columns(self, parts: list[PartGrade], strata: list[int | None]) -> tuple[int, ...]:
        """They depend on little, so most answers find them ready."""
        key = (*strata, *map(_VERDICT, parts))
        if (columns := self._known_parts.get(key)) is None:
            correct = tuple(part.correct for part in parts)
            unjudged = [part.correct for part in parts if part.judge_failed]
            unsure = sum(not part.sure for part in parts)
            rank = max((_RANKS[part.by] for part in parts), default=0)
            columns = (
                sum(correct),
                unsure,
                len(unjudged),
                sum(unjudged),
                rank,
                hash(correct),
                self._line(strata),
            )
            if len(self._known_parts) < _MOST_KNOWN:
                self._known_parts[key] = columns
        return columns

    def _claim_columns(self, marks: Marks) -> tuple[int, ...]:
        if not (claims := marks.claims):
            return ABSENT if claims is None else 0, 0, 0, 0, 0, 0
        unjudged = [claim.supported for claim in claims if claim.judge_failed]
        supported = sum([claim.supported for claim in claims])
        rank = _RANKS["person"] * ("person" in [claim.by for claim in claims])
        line = self._line([claim_stratum(claim, marks) for claim in claims])
        return len(claims), supported, len(unjudged), sum(unjudged), rank, line

    def _count_first_grades(
        self, response: ContentResponse, marks: Marks, question: int, strata: list[int | None]
    ) -> None:
        """`strata` are those of its keyed parts, as corrections have left them."""
        if response.corrections:
            first = {each.label: each.earlier for each in reversed(response.corrections) if not each.claim}
            marks = structs.replace(marks, parts=[first.get(part.label, part) for part in marks.parts])
            strata = self._part_strata(marks.keyed, marks, question)
        for stratum in strata:
            self._sizes[stratum] += 1
        for claim in marks.claims or ():
            self._sizes[claim_stratum(claim, marks)] += 1
        for part in marks.parts:
            if part.rubric:
                self._sizes[part_stratum(part, marks, False)] += 1
        self.rates.answers += 1

    def _part_strata(self, parts: list[PartGrade], marks: Marks, question: int) -> list[int | None]:
        exact = marks.exact_keys
        if len(exact) != len(parts):  # The marks are asked first, since an export has no keys.
            needs_keys = any(part.by == "rule" and part.sure for part in parts)
            exact = list(self._index.exact_keys(question)) if needs_keys else [False] * len(parts)
        return [part_stratum(part, marks, part.by == "rule" and exact[at]) for at, part in enumerate(parts)]

    def _line(self, strata: list[int | None]) -> int:
        return self._strata.setdefault(
            tuple(sorted([each for each in strata if each is not None])), len(self._strata)
        )

    def _audited(self, response: ContentResponse, marks: Marks, of_keyed: list[int | None]) -> Marks:
        """Count what the audit found, and put its grades in the place of the first ones."""
        parts, claims, by = list(marks.parts), list(marks.claims or ()), response.audited_by
        drawn = not response.picked
        if response.audit_claims is not None and len(response.audit_claims) != len(claims):
            cause = (
                f"a reply to {response.question!r} has {len(claims)} claims, and another number of audits."
            )
            raise invalid(
                cause, "Give one for each claim of its `marks`.", path=("responses", "audit_claims")
            )
        strata = iter(of_keyed)
        for at, (part, correct) in enumerate(zip(marks.parts, response.audit or (), strict=False)):
            stratum = part_stratum(part, marks, False) if part.rubric else next(strata)
            if correct is None:
                continue
            if stratum is not None and part.by != by and not (part.rubric and part.by != "judge"):
                self.rates.count(stratum, correct != part.correct, drawn=drawn)
            if part.by not in (by, "person"):
                parts[at] = structs.replace(parts[at], correct=correct, sure=True, by=by, judge_failed=False)
        for at, supported in enumerate(response.audit_claims or ()):
            if supported is not None and (stratum := claim_stratum(claims[at], marks)) is not None:
                self.rates.count(stratum, supported != claims[at].supported, drawn=drawn)
                claims[at] = structs.replace(claims[at], supported=supported, by=by, judge_failed=False)
        self.rates.replies += drawn
        self.rates.by_judge |= by == "judge"
        return structs.replace(marks, parts=parts, claims=None if marks.claims is None else claims)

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
        strata = np.array([np.bincount(each, minlength=len(NAMES)) for each in self._strata], np.float64)
        index, rates = self._index, self.rates
        rates.sizes = np.array([self._sizes[stratum] for stratum in range(len(NAMES))], np.float64)
        return Answers(
            id(self),
            rows,
            index.parts,
            index.answerable,
            values,
            list(self._kinds),
            strata,
            rates,
            list(self._sides),
            index.rubrics,
        )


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
