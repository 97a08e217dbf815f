"""What a report is made from, and which questions it shows in full."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from statistics import fmean

from windvane_api.content_scores import ContentResult, GroupScores, QuestionScores
from windvane_api.questions import Document, Question
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result, Run
from windvane_api.studies import Study

SHOWN_QUESTIONS = 50
_WORST_FIRST = ("stable_wrong", "unstable", "wording_sensitive", None, "stable_right")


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
    """The ids of the questions that a report shows in full, some of every pattern and the worst first."""
    if not isinstance(result, ContentResult):
        return []
    by_question: dict[str, list[QuestionScores]] = defaultdict(list)
    for scores in overall(result):
        for question in scores.questions:
            by_question[question.id].append(question)
    by_pattern: dict[str | None, list[str]] = {pattern: [] for pattern in _WORST_FIRST}
    for each in sorted(by_question, key=lambda each: _instability(by_question[each]), reverse=True):
        patterns = {scores.pattern for scores in by_question[each]}
        by_pattern[next(pattern for pattern in _WORST_FIRST if pattern in patterns)].append(each)
    # Each fault takes its turn, so that none crowds out another. What is right fills the rest.
    *faults, right = by_pattern.values()
    turns = (each for turn in zip_longest(*faults) for each in turn if each is not None)
    shown = set(islice(chain(turns, right), SHOWN_QUESTIONS))
    return [each for ranked in by_pattern.values() for each in ranked if each in shown]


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
