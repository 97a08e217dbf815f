"""What a report is made from, and which questions it shows in full."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from windvane_api.content_scores import ContentResult, GroupScores, QuestionScores
from windvane_api.questions import Document, Question
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result, Run
from windvane_api.studies import Study

SHOWN_QUESTIONS = 50


@dataclass(frozen=True)
class Report:
    """A result, and whatever else is known of how it came about.

    `questions` and `responses` are only shown, never counted, so a large run gives just those of its
    `worst_questions`, or a sample of each manipulation's. `questions` and `document` default to the study's.
    """

    name: str
    result: Result
    run: Run | None = None
    study: Study | None = None
    questions: Sequence[Question] = ()
    responses: Sequence[StoredResponse] = ()
    document: Document | None = None


def overall(result: ContentResult) -> list[GroupScores]:
    """Each model's figures over all questions."""
    return [scores for scores in result.results if scores.group == "all"]


def worst_questions(result: Result) -> list[str]:
    """The ids of the questions that a report shows in full, the least stable first."""
    if not isinstance(result, ContentResult):
        return []
    by_question: dict[str, list[QuestionScores]] = defaultdict(list)
    for scores in overall(result):
        for question in scores.questions:
            by_question[question.id].append(question)
    return heapq.nlargest(SHOWN_QUESTIONS, by_question, key=lambda each: _instability(by_question[each]))


def _instability(models: list[QuestionScores]) -> tuple[int, int, float]:
    """Models whose repeats differ, then those that rewording moves, then how much is wrong."""
    patterns = [question.pattern for question in models]
    shares = [
        share
        for question in models
        for share in (question.consistency, question.robustness, question.faithfulness)
        if share is not None
    ]
    return patterns.count("unstable"), patterns.count("wording_sensitive"), 1 - fmean(shares or [0])
