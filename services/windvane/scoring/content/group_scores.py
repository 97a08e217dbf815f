"""One model's figures on one group of questions, and why its answers vary."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from windvane.scoring.content.answer_arrays import ABSENT, Answers, Rows, group_starts, select
from windvane.scoring.content.exposure import part_exposure
from windvane.scoring.content.metrics import MetricScores, compute_metrics, drop_nan
from windvane.scoring.content.retrieval_scores import retrieval_scores
from windvane.scoring.content.sampling_noise import sampling_noise
from windvane.scoring.grader_error.error import GraderError, difference_error, figure_error
from windvane.scoring.observations import Observation
from windvane.scoring.statistics import mean_interval, paired_difference, rounded
from windvane_api.analysis import RUBRIC
from windvane_api.content_scores import (
    Counts,
    Figure,
    GroupScores,
    Pattern,
    QuestionScores,
    Variance,
    VariantEffect,
)
from windvane_api.wire import Estimate

T = TypeVar("T")

_PATTERNS: list[Pattern | None] = [None, "unstable", "wording_sensitive", "stable_right", "stable_wrong"]


def group_scores(
    model: str,
    group: str,
    answers: Answers,
    metrics: Mapping[str, MetricScores],
    questions: Sequence[tuple[int, str]],
) -> GroupScores:
    """`questions` gives the number and the id of each, in the order in which to list them."""
    unaudited = (
        compute_metrics(answers.before_audit())
        if answers.rates.replies or answers.rates.borrowed
        else metrics
    )
    figures, rubrics = _apart({name: _figure(metric, unaudited[name]) for name, metric in metrics.items()})
    return GroupScores(
        model=model,
        group=group,
        **figures,
        rubrics={name: figure for name, figure in rubrics.items() if figure},
        retrieval=retrieval_scores(answers),
        variance=_split_variance(answers),
        variant_kinds=_variant_effects(answers, metrics["consistency"]),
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
        on_these_questions=sampling_noise(metric.scores, metric.draws).observe(scores, lowest, highest),
        grader_error=metric.error,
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


def _figure(metric: MetricScores, unaudited: MetricScores) -> Figure | None:
    scores, error = drop_nan(metric.scores), metric.error
    if not len(scores):
        return None
    plain, graded = mean_interval(scores, metric.answers), rounded(drop_nan(unaudited.scores).mean())
    mean = error.widen(plain) if error else plain
    low, high = (
        rounded(drop_nan(each).mean() + mean.value - plain.value) for each in (metric.lowest, metric.highest)
    )
    figure = Figure(
        value=mean.value,
        low=mean.low,
        high=mean.high,
        sd=rounded(scores.std()),
        failure_bounds=(max(low, 0), min(high, 1)),
        graded=None if graded == mean.value else graded,
    )
    if error and (added := _added_width(plain, error)) > 0:
        figure.grader_share = round(added / (mean.high - mean.low), 2)
        figure.checks_to_halve = error.checks_until(lambda less: _added_width(plain, less) <= added / 2)
    return figure


def _added_width(plain: Estimate, error: GraderError) -> float:
    wide, narrow = error.widen(plain), error.correct(plain)
    return (wide.high - wide.low) - (narrow.high - narrow.low)


def _question_scores(
    answers: Answers, metrics: Mapping[str, MetricScores], questions: Sequence[tuple[int, str]]
) -> list[QuestionScores]:
    columns, rubrics = _apart({name: _score_list(metric) for name, metric in metrics.items()})
    pattern = _patterns(answers)
    return [
        QuestionScores(
            id=id,
            **{name: scores[at] for name, scores in columns.items()},
            rubrics={name: met for name, each in rubrics.items() if (met := each[at]) is not None} or None,
            pattern=pattern[at],
        )
        for at, id in questions
    ]


def _apart(by_metric: dict[str, T]) -> tuple[dict[str, Any], dict[str, T]]:
    """The metrics that are fields of a result, and the rubrics by their names."""
    fields = {name: each for name, each in by_metric.items() if not name.startswith(RUBRIC)}
    return fields, {name.removeprefix(RUBRIC): each for name, each in by_metric.items() if name not in fields}


def _score_list(metric: MetricScores) -> list[float | None]:
    """Equal scores share one object, which matters at 200,000 questions."""
    distinct, positions = np.unique(metric.scores, return_inverse=True)
    scores = [None if math.isnan(score) else rounded(score) for score in distinct.tolist()]
    return [scores[position] for position in positions.tolist()]


def _patterns(answers: Answers) -> list[Pattern | None]:
    """For each question, the first pattern that fits."""
    graded = answers.graded()
    fits = [
        answers.total(graded) == 0,
        varies(answers, select(graded, graded["variant"] == 0), "grades"),
        varies(answers, graded, "grades"),
        answers.total(graded, answers.part_scores(graded) < 1) == 0,
        np.ones(len(answers.parts), dtype=np.bool),
    ]
    return [_PATTERNS[first] for first in np.argmax(fits, axis=0).tolist()]


def varies(answers: Answers, rows: Rows, column: str) -> NDArray[np.bool]:
    """For each question, whether its rows differ in a column."""
    changes = group_starts(rows["question"], rows[column])
    return answers.total(rows, changes) > 1


def _split_variance(answers: Answers) -> Variance | None:
    """The part score's variance components, by a nested analysis of variance that allows unequal counts."""
    rows = answers.graded()
    starts = group_starts(rows["question"], rows["variant"])
    if not np.any(~starts & (rows["variant"] > 0)):
        return None
    scores = answers.part_scores(rows)
    wording = np.cumsum(starts) - 1
    question = np.cumsum(group_starts(rows["question"])) - 1
    in_wording, in_question = np.bincount(wording), np.bincount(question)
    wording_mean = (np.bincount(wording, scores) / in_wording)[wording]
    question_mean = (np.bincount(question, scores) / in_question)[question]
    count, wordings, questions = len(rows), len(in_wording), len(in_question)

    # Each sum of squares holds the components below it too, in amounts that the counts decide.
    nested = float((in_wording**2 / in_question[question[starts]]).sum())
    sampling = _squares(scores - wording_mean) / (count - wordings)
    by_wording = by_question = 0.0
    if wordings > questions:
        between = _squares(wording_mean - question_mean) - (wordings - questions) * sampling
        by_wording = between / (count - nested)
    if questions > 1:
        between = _squares(question_mean - scores.mean()) - (questions - 1) * sampling
        between -= (nested - _squares(in_wording) / count) * by_wording
        by_question = between / (count - _squares(in_question) / count)

    components = [max(rounded(each), 0) for each in (by_question, by_wording, sampling)]
    shares = [rounded(each / (sum(components) or 1)) for each in components]
    return Variance(questions=shares[0], wording=shares[1], sampling=shares[2])


def _variant_effects(answers: Answers, consistency: MetricScores) -> list[VariantEffect]:
    """What each kind of rewording did to the part score, the most harmful first."""
    rows = answers.graded()
    rows = rows[(rows["variant"] > 0) & (rows["kind"] != ABSENT)]
    rows = rows[np.argsort(rows["kind"], kind="stable")]
    kinds = np.split(rows, np.flatnonzero(group_starts(rows["kind"])))[1:]
    effects = [_effect(answers, of_kind, consistency) for of_kind in kinds]
    return sorted(effects, key=lambda each: (each.change.value if each.change else np.inf, each.kind))


def _effect(answers: Answers, rows: Rows, consistency: MetricScores) -> VariantEffect:
    starts = np.flatnonzero(group_starts(rows["question"]))
    scores = np.add.reduceat(answers.part_scores(rows), starts) / np.diff(starts, append=len(rows))
    changes = scores - consistency.scores[rows["question"][starts]]
    changes = changes[~np.isnan(changes)]
    ours, scored = part_exposure(answers, rows), answers.total(rows) > 0
    robustness, error = mean_interval(scores, len(rows)), figure_error(ours, scored)
    change = paired_difference(changes)[0] if len(changes) else None
    both = scored & ~np.isnan(consistency.scores)
    if (
        change
        and consistency.exposure
        and (apart := difference_error(ours, consistency.exposure, both, one_model=True))
    ):
        change = apart.widen(change, floor=-1)
    return VariantEffect(
        kind=answers.kinds[rows["kind"][0]],
        robustness=error.widen(robustness) if error else robustness,
        change=change,
    )


def _squares(values: NDArray[np.number]) -> float:
    return float(np.square(values, dtype=np.float64).sum())
