"""A request's questions, kept as JSON until one is needed for grading.

Decoded all at once, 200,000 of them take 300 MB and hold up every other request for seconds.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Raw

from windvane.chassis.decoding import decode
from windvane.scoring.grading.grader import exact_keys
from windvane.scoring.grading.kinds.decline import is_unanswerable
from windvane_api import limits
from windvane_api.content_scores import ContentScoreRequest
from windvane_api.problems import errors_at
from windvane_api.questions import Question
from windvane_api.wire import require_distinct


class LazyRequest(ContentScoreRequest, kw_only=True):
    """The same request, whose questions are checked by `QuestionIndex`."""

    questions: Annotated[list[Raw], Meta(min_length=1, max_length=limits.QUESTIONS)]  # type: ignore[assignment]

    def __post_init__(self) -> None:
        pass


class _QuestionSummary(NamedTuple):
    group: str
    id: str
    position: int
    parts: int
    answerable: bool


class QuestionIndex:
    """Numbers the questions so that each group is one slice, whatever order they came in."""

    def __init__(self, encoded: Sequence[Raw]) -> None:
        self._encoded = encoded
        given = [self._summarise(position) for position in range(len(encoded))]
        with errors_at(path=("questions",)):
            require_distinct("question id", (each.id for each in given))

        summaries = sorted(given)
        self.ids = [each.id for each in summaries]
        self.numbers = {id: number for number, id in enumerate(self.ids)}
        self.parts = np.array([each.parts for each in summaries], dtype=np.int64)
        self.answerable = np.array([each.answerable for each in summaries], dtype=np.bool)
        self._exact_keys: list[tuple[bool, ...] | None] = [None] * len(summaries)
        self._positions = np.array([each.position for each in summaries], dtype=np.int64)

        slices, start = {}, 0
        for group, members in groupby(each.group for each in summaries):
            slices[group] = slice(start, start := start + sum(1 for _ in members))
        named = {each.group: slices[each.group] for each in given if each.group}
        if (own := named.pop("all", None)) and len(slices) > 1:  # That name is taken.
            named["all (group)"] = own
        self.groups = {"all": slice(0, len(given))} | named

    def question(self, id: str) -> Question:
        return self._decode(int(self._positions[self.numbers[id]]))

    def exact_keys(self, number: int) -> tuple[bool, ...]:
        if (known := self._exact_keys[number]) is None:
            known = self._exact_keys[number] = exact_keys(self._decode(int(self._positions[number])))
        return known

    def as_given(self, group: str) -> list[tuple[int, str]]:
        """Each question's number within its group, and its id, in the caller's order."""
        span = self.groups[group]
        return [(at, self.ids[span.start + at]) for at in np.argsort(self._positions[span]).tolist()]

    def _summarise(self, position: int) -> _QuestionSummary:
        question = self._decode(position)
        return _QuestionSummary(
            question.group or "", question.id, position, len(question.parts), not is_unanswerable(question)
        )

    def _decode(self, position: int) -> Question:
        return decode(bytes(self._encoded[position]), Question, path=("questions", position))
