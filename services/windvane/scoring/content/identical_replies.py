"""Gives identical replies the same grade on both sides of a comparison."""

from dataclasses import replace

import numpy as np

from windvane.scoring.content.answer_arrays import ABSENT, CALLER, Answers, Rows, group_starts
from windvane.scoring.content.side_scores import SideScores

_OF_PARTS = ["right", "unsure", "judge_failed", "right_unjudged", "grades", "part_strata", "refused"]
_OF_CLAIMS = ["supported", "claims_unjudged", "supported_unjudged", "claim_strata"]


def graded_alike(ours: Answers, theirs: Answers) -> tuple[Answers, Answers] | None:
    """A person's grade outranks the judge's, and that the rules'. None where neither took part."""
    ranks = [
        each.rows[rank] for each in (ours, theirs) for rank in ("part_rank", "claim_rank", "rubric_rank")
    ]
    if not any(np.any((each > 0) & (each != CALLER)) for each in ranks):
        return None
    rows, split = np.concatenate([ours.rows, theirs.rows]), len(ours.rows)
    for column in ("part_strata", "claim_strata"):
        rows[column][split:] += len(ours.strata)
    rows["values"][split:][rows["values"][split:] != ABSENT] += len(ours.values)

    rows["side"][split:] += len(ours.sides)
    sides = _with_checked_rubrics(rows, [*ours.sides, *theirs.sides])

    sources = _best_graded(rows, "part_rank")
    has_values = (rows["values"] != ABSENT) & (rows["values"][sources] != ABSENT)
    rows["values"] = np.where(has_values, rows["values"][sources], rows["values"])
    rows[_OF_PARTS] = rows[_OF_PARTS][sources]
    rows[_OF_CLAIMS] = rows[_OF_CLAIMS][_best_graded(rows, "claim_rank", "claims", "source")]

    values, strata = (
        np.concatenate([ours.values, theirs.values]),
        np.concatenate([ours.strata, theirs.strata]),
    )
    return (
        replace(ours, rows=rows[:split], values=values, strata=strata, sides=sides),
        replace(theirs, rows=rows[split:], values=values, strata=strata, sides=sides),
    )


def _with_checked_rubrics(rows: Rows, sides: list[SideScores]) -> list[SideScores]:
    """Points the rows at a person's verdicts, for the rubrics that both have."""
    best = rows["side"][_best_graded(rows, "rubric_rank")]
    for at in np.flatnonzero(best != rows["side"]).tolist():
        own, other = sides[rows["side"][at]], sides[best[at]]
        verdicts = {name: score for name, score in other.rubrics if name in other.checked}
        rows["side"][at] = len(sides)
        rubrics = tuple((name, verdicts.get(name, score)) for name, score in own.rubrics)
        sides.append(own._replace(rubrics=rubrics, checked=own.checked | other.checked))
    return sides


def _best_graded(rows: Rows, rank: str, *also_equal: str) -> np.ndarray:
    """For each row, the position of the identical one that outranks it, or else its own."""
    sources = np.arange(len(rows))
    known = np.flatnonzero((rows["text"] != ABSENT) & (rows[rank] != CALLER))
    columns = [rows[name][known] for name in ("question", "text", *also_equal)]
    order = np.lexsort((-rows[rank][known].astype(int), *columns[::-1]))
    starts = group_starts(*(column[order] for column in columns))
    ordered = known[order]
    best = ordered[starts][np.cumsum(starts) - 1]
    sources[ordered] = np.where(rows[rank][best] > 0, best, ordered)
    return sources
