"""The questions whose scores differ most between two runs."""

import heapq
from dataclasses import dataclass
from math import isclose

from windvane.report.model import overall
from windvane_api.content_scores import ContentResult, QuestionScores

SHOWN = 20


@dataclass(frozen=True)
class Mover:
    question: str
    model: str
    before: float
    now: float


def movers(now: ContentResult, earlier: ContentResult) -> list[Mover]:
    """The largest moves, falls first. A model is paired with its namesake, or else with the only model."""
    before = {scores.model: {each.id: each for each in scores.questions} for scores in overall(earlier)}
    only = next(iter(before.values())) if len(before) == 1 else {}
    found = []
    for scores in overall(now):
        counterpart = before.get(scores.model, only)
        found += [
            Mover(question.id, scores.model, *shares)
            for question in scores.questions
            if question.id in counterpart and (shares := _shares(counterpart[question.id], question))
        ]
    largest = heapq.nlargest(SHOWN, found, key=lambda each: abs(each.now - each.before))
    return sorted(largest, key=lambda each: each.now - each.before)


def _shares(before: QuestionScores, now: QuestionScores) -> tuple[float, float] | None:
    """The share of parts right in the original wording, where both runs have one and they differ."""
    if before.consistency is None or now.consistency is None or isclose(before.consistency, now.consistency):
        return None
    return before.consistency, now.consistency
