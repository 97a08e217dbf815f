"""A request's questions, kept as JSON until one is needed for grading.

Decoded all at once, 200,000 of them take 300 MB and hold up every other request for seconds.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Raw
from numpy.typing import NDArray

from windvane.chassis.decoding import decode
from windvane.scoring.content.repeats import PostedResponse
from windvane.scoring.grading.grader import exact_keys
from windvane.scoring.grading.kinds.decline import is_unanswerable
from windvane.scoring.grading.rubrics import criterion_hash, without_rubrics
from windvane_api import limits
from windvane_api.content_scores import ContentScoreRequest
from windvane_api.problems import errors_at, too_many
from windvane_api.questions import Question
from windvane_api.wire import require_distinct


class LazyRequest(ContentScoreRequest, kw_only=True):
    """The same request, whose questions are checked by `QuestionIndex`."""

    questions: Annotated[list[Raw], Meta(min_length=1, max_length=limits.QUESTIONS)]  # type: ignore[assignment]
    responses: list[PostedResponse] = []  # type: ignore[assignment]

    def __post_init__(self) -> None:
        pass


class _QuestionSummary(NamedTuple):
    group: str
    id: str
    position: int
    parts: int
    answerable: bool
    criteria: tuple[tuple[str, str], ...]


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
        self.sizes = [_sizes(each.parts, len(each.criteria)) for each in summaries]
        """For each question, how many parts it has with its rubrics, and how many rubrics."""
        self.answerable = np.array([each.answerable for each in summaries], dtype=np.bool)
        self.criteria = {
            number: dict(each.criteria) for number, each in enumerate(summaries) if each.criteria
        }
        """For each question with rubrics, their names and hashes. `parts` does not count them."""
        self.rubrics: dict[str, NDArray[np.bool]] = {}
        """For each rubric, the questions that have it."""
        for number, criteria in self.criteria.items():
            for name in criteria.keys() - self.rubrics.keys():
                if len(self.rubrics) >= limits.RUBRICS:
                    raise too_many("Names of rubrics", limits.RUBRICS, "Give like ones one label.")
                self.rubrics[name] = np.zeros(len(summaries), np.bool)
            for name in criteria:
                self.rubrics[name][number] = True
        self.rubrics = dict(sorted(self.rubrics.items()))
        self._exact_keys: list[list[bool] | None] = [None] * len(summaries)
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

    def exact_keys(self, number: int) -> list[bool]:
        """Only for marks that do not say, as those of an earlier release."""
        if (known := self._exact_keys[number]) is None:
            known = self._exact_keys[number] = exact_keys(
                without_rubrics(self._decode(int(self._positions[number])))
            )
        return known

    def as_given(self, group: str) -> list[tuple[int, str]]:
        """Each question's number within its group, and its id, in the caller's order."""
        span = self.groups[group]
        return [(at, self.ids[span.start + at]) for at in np.argsort(self._positions[span]).tolist()]

    def _summarise(self, position: int) -> _QuestionSummary:
        question = self._decode(position)
        keyed = without_rubrics(question)
        criteria = tuple((name, criterion_hash(part)) for name, part in question.rubrics.items())
        return _QuestionSummary(
            question.group or "",
            question.id,
            position,
            len(keyed.parts),
            not is_unanswerable(keyed),
            criteria,
        )

    def _decode(self, position: int) -> Question:
        return decode(bytes(self._encoded[position]), Question, path=("questions", position))


@cache  # So that questions share them.
def _sizes(keyed: int, rubrics: int) -> tuple[int, int]:
    return keyed + rubrics, rubrics
