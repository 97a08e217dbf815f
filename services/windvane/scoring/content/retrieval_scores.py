"""Why an application's answers are wrong, and whether rewording changes what it retrieves."""

import numpy as np

from windvane.scoring.content.answer_arrays import ABSENT, Answers, Rows, group_starts, select
from windvane.scoring.statistics import Floats, mean_interval, paired_difference
from windvane_api.content_scores import RetrievalScores
from windvane_api.wire import Estimate


def retrieval_scores(answers: Answers) -> RetrievalScores | None:
    rows = select(answers.rows, answers.rows["passages"] != ABSENT)
    if not len(rows):
        return None
    original, reworded = rows[rows["variant"] == 0], rows[rows["variant"] > 0]
    changes = _recall(answers, reworded) - _recall(answers, original)
    changes = changes[~np.isnan(changes)]
    firsts = group_starts(original["question"])
    return RetrievalScores(
        not_retrieved=int(np.nansum(answers.side(rows, lambda each: each.cause == "not_retrieved"))),
        misread=int(np.nansum(answers.side(rows, lambda each: each.cause == "misread"))),
        unexplained=int(np.nansum(answers.side(rows, lambda each: each.wrong and each.cause is None))),
        changed_by_rewording=_changed(answers, reworded, original[firsts]),
        changed_by_repeat=_changed(answers, original[~firsts], original[firsts]),
        recall_change=paired_difference(changes)[0] if len(changes) else None,
    )


def _recall(answers: Answers, rows: Rows) -> Floats:
    recall = answers.side(rows, lambda each: each.recall)
    counts = answers.total(rows, ~np.isnan(recall))
    return answers.total(rows, np.nan_to_num(recall)) / np.where(counts > 0, counts, np.nan)


def _changed(answers: Answers, rows: Rows, firsts: Rows) -> Estimate | None:
    """The share of these replies with other passages than their question's first, in any order."""
    first = np.full(len(answers.parts), ABSENT, np.int64)
    first[firsts["question"]] = firsts["passages"]
    rows = rows[first[rows["question"]] != ABSENT]
    if not len(rows):
        return None
    counts = answers.total(rows)
    changed = answers.total(rows, rows["passages"] != first[rows["question"]])
    return mean_interval(changed[counts > 0] / counts[counts > 0], len(rows))
