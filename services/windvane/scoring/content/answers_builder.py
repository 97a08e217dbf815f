"""Turns one model's marks into the rows of `Answers`, one at a time."""

import struct
from array import array
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec import structs

from windvane.scoring.content.answer_arrays import ABSENT, COLUMNS, RANKS, Answers
from windvane.scoring.content.question_index import QuestionIndex
from windvane.scoring.content.side_scores import NONE, side_scores
from windvane.scoring.grader_error.rates import ErrorRates
from windvane.scoring.grader_error.strata import NAMES, claim_stratum, part_stratum
from windvane_api.marks import Marks
from windvane_api.problems import invalid
from windvane_api.responses import ContentResponse

FAILED = Marks(parts=[], failed=True)

_ROW = np.dtype(list(COLUMNS.items()))
_pack = struct.Struct("=" + "".join(COLUMNS.values())).pack
# All that `_count_parts` reads of a grade.
_VERDICT = attrgetter("correct", "sure", "by", "judge_failed", "verbatim", "rubric")
_MOST_KNOWN = 1_000


class _Counts(NamedTuple):
    """What a reply's parts come to, or its claims."""

    right: int
    columns: tuple[int, ...]
    strata: list[int | None]  # Of each, rubrics included.


_UNCHECKED = _Counts(0, (ABSENT, 0, 0, 0, 0, 0), [])


class AnswersBuilder:
    """Takes one model's answers as they arrive."""

    def __init__(self, index: QuestionIndex) -> None:
        self._index = index
        self._rows = bytearray()
        self._values = array("q")
        self._kinds: dict[str, int] = {}
        self._strata: dict[tuple[int, ...], int] = {(): 0}
        self._known_parts: dict[tuple[object, ...], _Counts] = {}
        self._sides = {NONE: 0}
        self._sizes = defaultdict[int | None, int](int)
        self.rates = ErrorRates()

    def add(self, response: ContentResponse, marks: Marks) -> None:
        failed = marks.failed or response.error is not None
        number, marks = self._index.numbers[response.question], FAILED if failed else marks
        parts, claims = self._parts(marks, number), self._claims(marks)
        unaudited = parts.right, claims.right
        if not failed:
            first = parts
            if response.corrections:
                first = self._parts(_before_corrections(response, marks), number)
            for stratum in first.strata + claims.strata:
                self._sizes[stratum] += 1
            self.rates.answers += 1
        if not failed and (response.audit is not None or response.audit_claims is not None):
            marks = self._audited(response, marks, parts.strata)
            parts, claims = self._parts(marks, number), self._claims(marks)
            unaudited = (parts.right, claims.right) if response.picked else unaudited
        criteria = None if response.origin == "now" else self._index.criteria.get(number, {})
        side = side_scores(marks, criteria)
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
            self._keep_values(marks) if response.variant == 0 else ABSENT,
            *parts.columns,
            *claims.columns,
            *unaudited,
            RANKS["person"] if side.checked else 0,
            hash(marks.source_hash),
            self._sides.setdefault(side, len(self._sides)),
            ABSENT if marks.retrieval is None else hash(marks.retrieval.passages_hash),
        )

    def _parts(self, marks: Marks, question: int) -> _Counts:
        """Grades come in few patterns, so each is counted once."""
        exact = self._exact_keys(marks, question)
        key = (marks.refused, marks.long, marks.grader, *exact, *map(_VERDICT, marks.parts))
        if (counts := self._known_parts.get(key)) is None:
            counts = self._count_parts(marks, exact)
            if len(self._known_parts) < _MOST_KNOWN:
                self._known_parts[key] = counts
        return counts

    def _exact_keys(self, marks: Marks, question: int) -> list[bool]:
        """The marks are asked first, since an export has no keys. A key is read only where it matters."""
        keyed = marks.keyed
        if len(marks.exact_keys) == len(keyed):
            return marks.exact_keys
        needs_keys = any(part.by == "rule" and part.sure for part in keyed)
        return self._index.exact_keys(question) if needs_keys else [False] * len(keyed)

    def _count_parts(self, marks: Marks, exact_keys: list[bool]) -> _Counts:
        keyed, exact = marks.keyed, iter(exact_keys)
        strata = [
            part_stratum(part, marks, not part.rubric and next(exact) and part.by == "rule")
            for part in marks.parts
        ]
        correct = tuple(part.correct for part in keyed)
        unsure = sum(not part.sure for part in keyed)
        unjudged = [part.correct for part in keyed if part.judge_failed]
        rank = max((RANKS[part.by] for part in keyed), default=0)
        line = self._line([each for each, part in zip(strata, marks.parts, strict=True) if not part.rubric])
        columns = sum(correct), unsure, len(unjudged), sum(unjudged), rank, hash(correct), line
        return _Counts(sum(correct), columns, strata)

    def _claims(self, marks: Marks) -> _Counts:
        if (claims := marks.claims) is None:
            return _UNCHECKED
        unjudged = [claim.supported for claim in claims if claim.judge_failed]
        supported = sum([claim.supported for claim in claims])
        rank = RANKS["person"] * ("person" in [claim.by for claim in claims])
        strata = [claim_stratum(claim, marks) for claim in claims]
        columns = len(claims), supported, len(unjudged), sum(unjudged), rank, self._line(strata)
        return _Counts(supported, columns, strata)

    def _line(self, strata: list[int | None]) -> int:
        return self._strata.setdefault(
            tuple(sorted([each for each in strata if each is not None])), len(self._strata)
        )

    def _audited(self, response: ContentResponse, marks: Marks, strata: list[int | None]) -> Marks:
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
        audited = zip(marks.parts, strata, response.audit or (), strict=False)
        for at, (part, stratum, correct) in enumerate(audited):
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

    def _keep_values(self, marks: Marks) -> int:
        parts, text_hash = marks.keyed, marks.text_hash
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


def _before_corrections(response: ContentResponse, marks: Marks) -> Marks:
    first = {each.label: each.earlier for each in reversed(response.corrections) if not each.claim}
    return structs.replace(marks, parts=[first.get(part.label, part) for part in marks.parts])
