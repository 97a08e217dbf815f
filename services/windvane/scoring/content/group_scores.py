"""One model's figures on one group of questions."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from windvane.scoring.content.answer_arrays import Answers
from windvane.scoring.content.metrics import MetricScores, drop_nan
from windvane.scoring.content.stability import patterns, split_variance, variant_effects
from windvane.scoring.gates import Observation
from windvane.scoring.statistics import mean_interval, rounded
from windvane_api.content_scores import Counts, Figure, GroupScores, QuestionScores


def group_scores(
    model: str,
    group: str,
    answers: Answers,
    metrics: Mapping[str, MetricScores],
    questions: Sequence[tuple[int, str]],
) -> GroupScores:
    """`questions` gives the number and the id of each, in the order in which to list them."""
    return GroupScores(
        model=model,
        group=group,
        **{name: _figure(metric) for name, metric in metrics.items()},
        variance=split_variance(answers),
        variant_kinds=variant_effects(answers, metrics["consistency"].scores),
        counts=count_outcomes(answers),
        questions=_question_scores(answers, metrics, questions),
    )


def observe(metric: MetricScores) -> Observation | None:
    """A figure, as a gate sees it."""
    scores, answers = drop_nan(metric.scores), metric.answers
    if not len(scores):
        return None
    lowest, highest = map(drop_nan, metric.extremes)
    asked = answers + metric.failed + int(np.count_nonzero(metric.unasked))
    return Observation(
        mean_interval(scores, answers),
        units=len(scores),
        extremes=(mean_interval(lowest, asked), mean_interval(highest, asked)),
        forecast=lambda times: mean_interval(scores, answers, times=times),
    )


def count_outcomes(answers: Answers) -> Counts:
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


def _figure(metric: MetricScores) -> Figure | None:
    scores = drop_nan(metric.scores)
    if not len(scores):
        return None
    mean = mean_interval(scores, metric.answers)
    return Figure(
        value=mean.value,
        low=mean.low,
        high=mean.high,
        sd=rounded(scores.std()),
        failure_bounds=(rounded(drop_nan(metric.lowest).mean()), rounded(drop_nan(metric.highest).mean())),
    )


def _question_scores(
    answers: Answers, metrics: Mapping[str, MetricScores], questions: Sequence[tuple[int, str]]
) -> list[QuestionScores]:
    columns = {name: _score_list(metric) for name, metric in metrics.items()}
    pattern = patterns(answers)
    return [
        QuestionScores(id=id, **{name: scores[at] for name, scores in columns.items()}, pattern=pattern[at])
        for at, id in questions
    ]


def _score_list(metric: MetricScores) -> list[float | None]:
    """Equal scores share one object, which matters at 200,000 questions."""
    distinct, positions = np.unique(metric.scores, return_inverse=True)
    scores = [None if math.isnan(score) else rounded(score) for score in distinct.tolist()]
    return [scores[position] for position in positions.tolist()]
