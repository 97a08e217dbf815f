"""One model's figures on one group of questions."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from windvane.scoring.content.answers import Answers
from windvane.scoring.content.measures import Measure, known
from windvane.scoring.content.stability import patterns, split_variance, variant_effects
from windvane.scoring.gates import Observation
from windvane.scoring.statistics import mean_interval, rounded
from windvane_api.content_scores import Counts, Figure, GroupScores, QuestionScores


def group_scores(
    model: str,
    group: str,
    answers: Answers,
    measures: Mapping[str, Measure],
    questions: Sequence[tuple[int, str]],
) -> GroupScores:
    """`questions` gives the number and the id of each, in the order in which to list them."""
    return GroupScores(
        model=model,
        group=group,
        **{metric: _figure(measure) for metric, measure in measures.items()},
        variance=split_variance(answers),
        variant_kinds=variant_effects(answers, measures["consistency"].scores),
        counts=count(answers),
        questions=_question_scores(answers, measures, questions),
    )


def observe(measure: Measure) -> Observation | None:
    """A figure, as a gate sees it."""
    scores, answers = known(measure.scores), measure.answers
    if not len(scores):
        return None
    lowest, highest = map(known, measure.reach)
    asked = answers + measure.failed + int(np.count_nonzero(measure.unasked))
    return Observation(
        mean_interval(scores, answers),
        units=len(scores),
        reach=(mean_interval(lowest, asked), mean_interval(highest, asked)),
        foresee=lambda times: mean_interval(scores, answers, times=times),
    )


def count(answers: Answers) -> Counts:
    rows = answers.rows
    failed = int(rows["failed"].sum())
    return Counts(
        graded=len(rows) - failed,
        failed=failed,
        truncated=int(rows["truncated"].sum()),
        refused=int(rows["refused"].sum()),
        unsure=int(rows["unsure"].sum()),
        judge_failed=int(rows["judge_failed"].sum()),
    )


def _figure(measure: Measure) -> Figure | None:
    scores = known(measure.scores)
    if not len(scores):
        return None
    mean = mean_interval(scores, measure.answers)
    return Figure(
        value=mean.value,
        low=mean.low,
        high=mean.high,
        sd=rounded(scores.std()),
        failure_bounds=(rounded(known(measure.lowest).mean()), rounded(known(measure.highest).mean())),
    )


def _question_scores(
    answers: Answers, measures: Mapping[str, Measure], questions: Sequence[tuple[int, str]]
) -> list[QuestionScores]:
    columns = {metric: _listed(measure) for metric, measure in measures.items()}
    pattern = patterns(answers)
    return [
        QuestionScores(
            id=id, **{metric: scores[at] for metric, scores in columns.items()}, pattern=pattern[at]
        )
        for at, id in questions
    ]


def _listed(measure: Measure) -> list[float | None]:
    """Equal scores share one object, which matters at 200,000 questions."""
    distinct, positions = np.unique(measure.scores, return_inverse=True)
    scores = [None if math.isnan(score) else rounded(score) for score in distinct.tolist()]
    return [scores[position] for position in positions.tolist()]
