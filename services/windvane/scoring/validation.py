"""Checks on a scoring request that go beyond its schema."""

from collections.abc import Collection, Sequence

from windvane_api.analysis import Analysis, StudyKind
from windvane_api.problems import invalid
from windvane_api.responses import ContentResponse


def check_analysis(
    analysis: Analysis, kind: StudyKind, groups: set[str] | None = None, rubrics: Collection[str] = ()
) -> None:
    """Refuse what scoring cannot honour, before any work is done."""
    if analysis.baseline_run or analysis.baseline_series:
        raise invalid(
            "scoring keeps no runs.",
            "Keep the answers as a run, with `windvane score --keep` or /v1/runs/import, or send the "
            "earlier responses along with `earlier_run: true`.",
            path=("analysis", "baseline_series" if analysis.baseline_series else "baseline_run"),
        )
    analysis.require_known(kind, groups=groups, rubrics=rubrics)


def check_response(position: int, response: ContentResponse, parts: int | None, rubrics: int = 0) -> None:
    """`parts` is how many its question has, `rubrics` included, or None if there is no such question."""
    if parts is None:
        raise invalid(
            f"there is no question {response.question!r}.",
            "Use the id of one in `questions`.",
            path=("responses", position, "question"),
        )
    if response.audit is not None and len(response.audit) != parts:
        field, given = ["audit"], len(response.audit)
    elif response.grades is not None:
        field, given = ["grades"], len(response.grades)
    elif response.text is None and response.error is None and response.marks and not response.marks.failed:
        field, given = ["marks", "parts"], len(response.marks.keyed) + rubrics  # It may have had others.
    else:
        return
    if given != parts:
        raise invalid(
            f"it holds {given}, but the question {response.question!r} has {parts} parts.",
            "Give one grade for each part.",
            path=("responses", position, *field),
        )


def ordered_models(analysis: Analysis, answered: Sequence[str]) -> list[str]:
    """The baseline, which is the one named or else the first to answer, and then the others by name."""
    if not answered:
        raise invalid(
            "there is nothing to score.", "Send at least one that is not `earlier_run`.", path=("responses",)
        )
    baseline = answered[0] if analysis.baseline_model is None else analysis.baseline_model
    if baseline not in answered:
        raise invalid(
            f"no response is from {baseline!r}.",
            f"Name one of {', '.join(sorted(answered))}.",
            path=("analysis", "baseline_model"),
        )
    return [baseline, *sorted(set(answered) - {baseline})]
