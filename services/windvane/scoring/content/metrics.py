"""The content metrics, question by question."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windvane.scoring.content.answer_arrays import ABSENT, Answers, Ints, Rows, group_starts, select
from windvane.scoring.content.exposure import (
    agreement_exposure,
    claim_exposure,
    part_exposure,
    rubric_exposure,
)
from windvane.scoring.content.permutation import Draws
from windvane.scoring.content.side_scores import SideScores
from windvane.scoring.grader_error.error import Exposure, GraderError, figure_error
from windvane.scoring.statistics import Floats
from windvane_api.analysis import RUBRIC


@dataclass(frozen=True)
class MetricScores:
    """One metric of one model. Each array has an entry for every question, NaN where there is no score."""

    scores: Floats
    answers: int
    """How many answers lie behind the scores."""
    failed: int
    """How many more there would be, had no call failed."""
    lowest: Floats
    """The scores if every failed call had been wrong."""
    highest: Floats
    """The scores if every failed call had been right."""
    draws: Draws
    """The independent scores that a permutation test may exchange with another model's."""
    exposure: Exposure | None = None
    """The grades behind it that may be mistaken."""
    unasked: NDArray[np.bool] | bool = False
    """The questions that should have a score, and have no response at all."""
    highest_with_declines: Floats | None = None
    """For faithfulness: `highest`, with the replies that decline counted as unsupported."""

    @cached_property
    def error(self) -> GraderError | None:
        return self.exposure and figure_error(self.exposure, ~np.isnan(self.scores))

    @property
    def to_beat(self) -> Floats:
        """What a later `lowest` is held against. Declining as often as the baseline is no regression."""
        return self.highest if self.highest_with_declines is None else self.highest_with_declines

    @property
    def extremes(self) -> tuple[Floats, Floats]:
        """`lowest` and `highest` for a gate, to which a question never asked is as open as a failed call."""
        return np.where(self.unasked, 0, self.lowest), np.where(self.unasked, 1, self.highest)


class _ScoreSums(NamedTuple):
    """Each question's sum of scores: as graded, and with what the judge failed on as wrong, or as right."""

    graded: Floats
    least: Floats
    most: Floats


def drop_nan(scores: Floats) -> Floats:
    return scores[~np.isnan(scores)]


def compute_metrics(answers: Answers, *, claims_sampled: bool = False) -> dict[str, MetricScores]:
    """Every metric, by its name in results and rules."""
    rows = answers.rows
    has_parts = answers.parts[rows["question"]] > 0
    graded, lost = has_parts & ~rows["failed"], rows[has_parts & rows["failed"]]
    is_original = rows["variant"] == 0
    original, reworded = select(rows, graded & is_original), select(rows, graded & ~is_original)
    lost_original, lost_reworded = lost[lost["variant"] == 0], lost[lost["variant"] > 0]
    of_parts = {
        "accuracy": _mean(answers, original, lost_original, all_or_nothing=True),
        "consistency": _mean(answers, original, lost_original),
        "robustness": _mean(answers, reworded, lost_reworded),
        "agreement": _agreement(answers, select(original, original["values"] != ABSENT), lost_original),
    }
    unasked = answers.total(rows) == 0
    metrics = {name: replace(each, unasked=unasked & (answers.parts > 0)) for name, each in of_parts.items()}
    return metrics | {
        "faithfulness": replace(_faithfulness(answers, claims_sampled), unasked=unasked),
        "refusal_rate": replace(_refusal_rate(answers), unasked=unasked & answers.answerable),
        "context_recall": _retrieval(answers, lambda each: each.recall, unasked),
        "context_precision": _retrieval(answers, lambda each: each.precision, unasked),
        **{RUBRIC + name: _rubric(answers, name, unasked) for name in answers.rubrics},
    }


def _retrieval(
    answers: Answers, pick: Callable[[SideScores], float | None], unasked: NDArray[np.bool]
) -> MetricScores:
    """In every wording. A question that has nothing to look for has no score."""
    rows = answers.rows if len(answers.sides) > 1 else answers.rows[:0]
    scores = answers.side(rows, pick)
    is_measured = answers.total(rows, ~np.isnan(scores)) > 0
    is_lost = (rows["failed"] | is_measured[rows["question"]]) & answers.answerable[rows["question"]]
    return replace(_mean_of(answers, rows, scores, is_lost), unasked=unasked & answers.answerable)


def _rubric(answers: Answers, name: str, unasked: NDArray[np.bool]) -> MetricScores:
    """In every wording. A reply without a verdict is as open as a failed call."""
    rows = select(answers.rows, answers.rubrics[name][answers.rows["question"]])
    scores = answers.side(rows, lambda each: dict(each.rubrics).get(name))
    exposure = rubric_exposure(answers, rows, scores, name)
    return replace(
        _mean_of(answers, rows, scores, True), unasked=unasked & answers.rubrics[name], exposure=exposure
    )


def _mean_of(
    answers: Answers, rows: Rows, scores: Floats, should_have: NDArray[np.bool] | bool
) -> MetricScores:
    """`scores` has NaN for a row without one, which is lost if it `should_have` one."""
    has_score = ~np.isnan(scores)
    scored, lost = rows[has_score], answers.total(rows, ~has_score & should_have)
    earned = answers.total(scored, scores[has_score])
    draws = Draws(scored["question"].astype(np.int64), scores[has_score])
    return _share(_ScoreSums(earned, earned, earned), answers.total(scored), lost, draws)


def _mean(answers: Answers, rows: Rows, lost: Rows, *, all_or_nothing: bool = False) -> MetricScores:
    parts = answers.parts[rows["question"]]
    certain = rows["right"] - rows["right_unjudged"]
    scores, least, most = (
        np.floor(right / parts) if all_or_nothing else right / parts
        for right in (rows["right"], certain, certain + rows["judge_failed"])
    )
    earned = _ScoreSums(*(answers.total(rows, each) for each in (scores, least, most)))
    draws = Draws(rows["question"].astype(np.int64), scores)
    exposure = part_exposure(answers, rows, all_or_nothing=all_or_nothing)
    return replace(_share(earned, answers.total(rows), answers.total(lost), draws), exposure=exposure)


def _faithfulness(answers: Answers, claims_sampled: bool) -> MetricScores:
    """Supported claims over all claims, in every wording.

    A failed call weighs as much as a usual answer. So does a reply that avoids an answerable question,
    or else a model could earn any figure by answering only where it is safe.
    """
    rows = answers.rows
    claiming, lost = select(rows, rows["claims"] > 0), rows[rows["failed"]]
    if claims_sampled and len(claiming):
        # Only as many of the failed calls would have been checked as of the others.
        stride = (len(rows) - len(lost)) // np.count_nonzero(rows["claims"] != ABSENT)
        lost = lost[::stride]
    draws = Draws(claiming["question"].astype(np.int64), claiming["supported"] / claiming["claims"])
    plain = _share(*_supported(answers, claiming), answers.total(lost), draws)

    is_right = (rows["right"] > 0) & (rows["right"] == answers.parts[rows["question"]])
    avoids = (rows["refused"] & (rows["claims"] != ABSENT)) | ((rows["claims"] == 0) & ~is_right)
    avoids &= answers.answerable[rows["question"]]
    earned, count = _supported(answers, rows[(rows["claims"] > 0) & ~avoids])
    strict = _share(earned, count + answers.total(rows[avoids]), answers.total(lost), draws)
    return replace(
        plain,
        failed=strict.answers + strict.failed - plain.answers,
        lowest=strict.lowest,
        exposure=claim_exposure(answers, claiming),
        highest_with_declines=strict.highest,
    )


def _supported(answers: Answers, claiming: Rows) -> tuple[_ScoreSums, Floats]:
    """Each question's supported share times its number of replies, and that number."""
    count = answers.total(claiming)
    weight = count / np.maximum(answers.total(claiming, claiming["claims"]), 1)
    certain = claiming["supported"] - claiming["supported_unjudged"]
    supported = (claiming["supported"], certain, certain + claiming["claims_unjudged"])
    return _ScoreSums(*(answers.total(claiming, each) * weight for each in supported)), count


def _refusal_rate(answers: Answers) -> MetricScores:
    """The share of replies that decline, in every wording. A caller's bare grades say nothing of it."""
    rows = select(answers.rows, answers.answerable[answers.rows["question"]])
    read = select(rows, (rows["text"] != ABSENT) | rows["refused"])
    refused = answers.total(read, read["refused"])
    draws = Draws(read["question"].astype(np.int64), read["refused"].astype(np.float64))
    lost = answers.total(rows[rows["failed"]])
    return _share(_ScoreSums(refused, refused, refused), answers.total(read), lost, draws)


def _agreement(answers: Answers, rows: Rows, lost: Rows) -> MetricScores:
    """The share of pairs of repeats that give the same answer to a part."""
    agreeing = np.zeros(len(answers.parts))
    for owners, values in _part_values(answers, rows):
        agreeing += _equal_pairs(answers, rows["question"][owners], values)

    count = answers.total(rows)
    lost_pairs = _pairs(count + answers.total(lost)) - _pairs(count)
    earned = agreeing / np.maximum(answers.parts, 1)
    over_pairs = _share(
        _ScoreSums(earned, earned, earned), _pairs(count), lost_pairs, _disjoint_pairs(answers, rows)
    )
    identical = _ratio(_equal_pairs(answers, rows["question"], rows["text"]), _pairs(count))
    exposure = agreement_exposure(answers, rows, over_pairs.scores, identical)
    return replace(over_pairs, answers=int(count[count > 1].sum()), failed=len(lost), exposure=exposure)


def _equal_pairs(answers: Answers, questions: Ints, values: Ints) -> Floats:
    """For each question, how many pairs of its values are equal."""
    order = np.lexsort((values, questions))
    starts = np.flatnonzero(group_starts(questions[order], values[order]))
    alike = np.diff(starts, append=len(order)).astype(np.float64)
    return np.bincount(questions[order[starts]], _pairs(alike), len(answers.parts)).astype(np.float64)


def _disjoint_pairs(answers: Answers, rows: Rows) -> Draws:
    """Repeats taken two by two. Pairs that share an answer are not independent, so cannot be permuted."""
    questions = rows["question"].astype(np.int64)
    rank = np.arange(len(rows)) - np.searchsorted(questions, questions)
    seconds = np.flatnonzero(rank % 2)
    ones, others = _part_values(answers, rows[seconds - 1]), _part_values(answers, rows[seconds])
    alike = np.zeros(len(seconds))
    for (owners, one), (_, other) in zip(ones, others, strict=True):
        alike[owners] += one == other
    return Draws(questions[seconds], alike / answers.parts[questions[seconds]])


def _part_values(answers: Answers, rows: Rows) -> Iterator[tuple[Ints, Ints]]:
    """For each part in turn: the positions of the rows that have it, and the values that they gave."""
    parts = answers.parts[rows["question"]]
    for part in range(parts.max(initial=0)):
        owners = np.flatnonzero(parts > part)
        yield owners, answers.values[rows["values"][owners] + part]


def _share(earned: _ScoreSums, possible: Floats, lost: Floats, draws: Draws) -> MetricScores:
    return MetricScores(
        scores=_ratio(earned.graded, possible),
        answers=int(possible.sum()),
        failed=int(lost.sum()),
        lowest=_ratio(earned.least, possible + lost),
        highest=_ratio(earned.most + lost, possible + lost),
        draws=draws,
    )


def _pairs(count: Floats) -> Floats:
    return count * (count - 1) / 2


def _ratio(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole > 0, whole, np.nan)
