"""What a reader should know before trusting the figures."""

from collections.abc import Iterator

from windvane.report.arranging import reply_counts
from windvane.report.formats import counted, listed, percent
from windvane.report.model import Report, overall
from windvane_api.content_scores import ContentResult, GroupScores
from windvane_api.credibility_scores import CredibilityResult


def cautions(report: Report) -> list[str]:
    result = report.result
    gaps = _content_gaps(result) if isinstance(result, ContentResult) else _credibility_gaps(result)
    return [*filter(None, [unfinished(report)]), *gaps]


def unfinished(report: Report) -> str | None:
    """Why the figures do not cover the whole study, where they do not."""
    run = report.run
    if run is None:
        return "These figures are partial: not every trial was asked." if report.result.partial else None
    if not report.result.partial and run.status != "failed":
        return None
    state = {"cancelled": "was cancelled", "failed": "failed", "paused": "is paused"}.get(
        run.status, "is not finished"
    )
    answered = f"{run.progress.answered:,} of {counted(run.progress.total, 'trial')} answered"
    return f"These figures are partial: the run {state}, with {answered}. {run.reason or ''}".rstrip()


def _content_gaps(result: ContentResult) -> Iterator[str]:
    models = overall(result)
    graded, failed, unsure, unjudged, truncated, refused = (
        sum(getattr(scores.counts, name) for scores in models)
        for name in ("graded", "failed", "unsure", "judge_failed", "truncated", "refused")
    )
    if failed:
        yield _failures(failed, graded + failed) + _failure_bounds(models)
    if unsure:
        judge = f" The judge gave no verdict on {unjudged:,}." if unjudged else ""
        yield f"The grader is unsure of {counted(unsure, 'grade')}, which a person should check.{judge}"
    if truncated:
        yield f"The token limit cut off {truncated:,} of {_replies(graded)}, graded as far as they got."
    if refused:
        yield f"Refusals count as wrong, and make up {refused:,} of {_replies(graded)}."


def _failure_bounds(models: list[GroupScores]) -> str:
    hit = max(models, key=lambda scores: scores.counts.failed)
    if hit.accuracy is None:
        return ""
    low, high = map(percent, hit.accuracy.failure_bounds)
    if low == high:
        return ""
    return f" With every call answered, the accuracy of {hit.model} would lie between {low} and {high}."


def _credibility_gaps(result: CredibilityResult) -> Iterator[str]:
    coded, uncoded, failed = reply_counts(result.results)
    if failed:
        yield _failures(failed, coded + uncoded + failed)
    if uncoded:
        yield f"The rates leave out {uncoded:,} of {_replies(coded + uncoded)} for naming no outcome."
    if blank := sorted({scores.manipulation for scores in result.results if scores.anad is None}):
        names = listed(blank) if len(blank) <= 4 else counted(len(blank), "manipulation")
        yield f"An ANAD is missing for {names}, where a condition has no coded reply."


def _failures(failed: int, total: int) -> str:
    return f"{failed:,} of {counted(total, 'call')} failed, and failed calls are left out."


def _replies(number: int) -> str:
    return counted(number, "reply", "replies")
