"""Which half of an application is to blame for its wrong answers, and what its rubrics show."""

from collections.abc import Iterator

from windvane.report.findings import Finding
from windvane.report.formatting import join_words, percent, pluralise, points, with_interval
from windvane_api.content_scores import GroupScores, RetrievalScores

_CLEAR_SHARE = 2 / 3


def retrieval_findings(scores: GroupScores) -> Iterator[Finding]:
    if (found := scores.retrieval) is None:
        return
    if found.not_retrieved or found.misread:
        yield _blame(scores.model, found)
    if found.changed_by_rewording:
        changed = percent(found.changed_by_rewording.value)
        claim = f"Rewording changes what {scores.model} retrieves in {changed} of cases."
        if not found.changed_by_rewording.value:
            claim = f"No rewording changed what {scores.model} retrieves."
        yield Finding(claim, " ".join(_rewording_evidence(found)), "bad" if _loses_recall(found) else "plain")


def rubric_findings(scores: GroupScores) -> Iterator[Finding]:
    if met := [f"{name} in {percent(figure.value)}" for name, figure in scores.rubrics.items()][:5]:
        yield Finding(f"By the judge, {scores.model} meets {join_words(met)} of its replies.")


def _blame(model: str, found: RetrievalScores) -> Finding:
    wrong = found.not_retrieved + found.misread + found.unexplained
    if found.not_retrieved >= _CLEAR_SHARE * wrong:
        claim = f"The wrong answers of {model} come from its retrieval."
    elif found.misread >= _CLEAR_SHARE * wrong:
        claim = f"The wrong answers of {model} come from its reading of what it retrieved."
    else:
        claim = f"The wrong answers of {model} have more than one cause."
    evidence = (
        f"Of {pluralise(wrong, 'wrong answer')}, the answer was not retrieved for {found.not_retrieved:,}, "
        f"and was retrieved and misread for {found.misread:,}."
    )
    if found.unexplained:
        evidence += f" The other {found.unexplained:,} have no evidence or key that a passage could hold."
    return Finding(claim, evidence, "bad")


def _rewording_evidence(found: RetrievalScores) -> Iterator[str]:
    if found.changed_by_repeat:
        yield f"Asking again in the same words does in {percent(found.changed_by_repeat.value)}."
    if found.recall_change:
        yield f"Under rewording, context recall moves by {with_interval(found.recall_change, points)} points."


def _loses_recall(found: RetrievalScores) -> bool:
    return found.recall_change is not None and found.recall_change.high < 0
