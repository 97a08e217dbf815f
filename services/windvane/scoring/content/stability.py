"""Why a model's answers vary: each question's pattern, the variance, the kinds of rewording."""

import numpy as np
from numpy.typing import NDArray

from windvane.scoring.content.answer_arrays import ABSENT, Answers, Rows, group_starts, select
from windvane.scoring.statistics import Floats, mean_interval, paired_difference, rounded
from windvane_api.content_scores import Pattern, Variance, VariantEffect

_PATTERNS: list[Pattern | None] = [None, "unstable", "wording_sensitive", "stable_right", "stable_wrong"]


def patterns(answers: Answers) -> list[Pattern | None]:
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


def split_variance(answers: Answers) -> Variance | None:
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


def variant_effects(answers: Answers, consistency: Floats) -> list[VariantEffect]:
    """What each kind of rewording did to the part score, the most harmful first."""
    rows = answers.graded()
    rows = rows[(rows["variant"] > 0) & (rows["kind"] != ABSENT)]
    rows = rows[np.argsort(rows["kind"], kind="stable")]
    kinds = np.split(rows, np.flatnonzero(group_starts(rows["kind"])))[1:]
    effects = [_effect(answers, of_kind, consistency) for of_kind in kinds]
    return sorted(effects, key=lambda each: (each.change.value if each.change else np.inf, each.kind))


def _effect(answers: Answers, rows: Rows, consistency: Floats) -> VariantEffect:
    starts = np.flatnonzero(group_starts(rows["question"]))
    scores = np.add.reduceat(answers.part_scores(rows), starts) / np.diff(starts, append=len(rows))
    changes = scores - consistency[rows["question"][starts]]
    changes = changes[~np.isnan(changes)]
    return VariantEffect(
        kind=answers.kinds[rows["kind"][0]],
        robustness=mean_interval(scores, len(rows)),
        change=paired_difference(changes)[0] if len(changes) else None,
    )


def _squares(values: NDArray[np.number]) -> float:
    return float(np.square(values, dtype=np.float64).sum())
