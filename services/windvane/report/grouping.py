"""Selects, groups and orders a result's rows for display."""

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, TypeVar

from windvane.report.labels import METRICS, baseline_name
from windvane.report.model import overall
from windvane_api.content_scores import ContentComparison, ContentResult, GroupScores
from windvane_api.credibility_scores import CredibilityComparison, ManipulationScores
from windvane_api.runs import Result

T = TypeVar("T")
Comparison = TypeVar("Comparison", ContentComparison, CredibilityComparison)


def group_by(rows: Iterable[T], *fields: str) -> dict[Any, list[T]]:
    """Rows by one field or a tuple of several, in the order in which the values first appear."""
    groups, key = defaultdict(list), attrgetter(*fields)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def group_by_pair(comparisons: Iterable[Comparison]) -> dict[tuple[str, str], list[Comparison]]:
    """Comparisons by the model and its baseline."""
    pairs = defaultdict(list)
    for comparison in comparisons:
        pairs[comparison.model, baseline_name(comparison)].append(comparison)
    return dict(pairs)


def overall_first(rows: Iterable[GroupScores]) -> list[GroupScores]:
    return sorted(rows, key=lambda scores: scores.group != "all")


def headline_metric(scores: GroupScores) -> str | None:
    """Accuracy, or where there is none, the first metric that has a value."""
    return next(iter(scores.figures), None)


def metrics_shown(rows: Iterable[GroupScores]) -> dict[str, str]:
    """Those that any row has a figure for, each with its meaning."""
    found = {metric: None for scores in rows for metric in scores.figures}
    rubrics = {name: "Replies that meet it, by the judge" for name in found if name not in METRICS}
    return {name: meaning for name, meaning in METRICS.items() if name in found} | rubrics


def grader_figure(scores: GroupScores) -> str | None:
    """The first metric whose interval holds some of the grader's error."""
    return next((name for name in METRICS if (each := getattr(scores, name)) and each.grader_share), None)


def asked_once(scores: GroupScores) -> bool:
    """Whether no question has a second graded answer, so that nothing is known of stability."""
    answered = sum(each.pattern is not None or each.faithfulness is not None for each in scores.questions)
    return scores.counts.graded <= answered


def reference_row(rows: list[ManipulationScores]) -> ManipulationScores:
    """The row that represents a model: its baseline, or else the first that has an ANAD."""
    return min(rows, key=lambda scores: (scores.anad is None, scores.manipulation != "baseline"))


def headline_scores(result: Result) -> list[GroupScores] | list[ManipulationScores]:
    """One row for each model."""
    if isinstance(result, ContentResult):
        return overall(result)
    return [reference_row(rows) for rows in group_by(result.results, "model").values()]


def reply_counts(rows: Iterable[ManipulationScores]) -> tuple[int, int, int]:
    """Coded, uncoded and failed. A reply about two sources appears in two cells, and is counted once."""
    cells = [cell for scores in rows for cell in scores.cells if cell.source == scores.cells[0].source]
    return (
        sum(cell.coded for cell in cells),
        sum(cell.uncoded for cell in cells),
        sum(cell.failed for cell in cells),
    )
