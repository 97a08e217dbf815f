"""What a reply scores beside its key: its rubrics, and its retrieval."""

from typing import NamedTuple

from windvane_api.marks import Cause, Marks


class SideScores(NamedTuple):
    rubrics: tuple[tuple[str, bool], ...] = ()  # Those with a verdict, by name.
    recall: float | None = None
    precision: float | None = None
    cause: Cause | None = None
    wrong: bool = False  # Set only where something was retrieved.
    checked: frozenset[str] = frozenset()  # The rubrics whose verdict is a person's.


NONE = SideScores()


def side_scores(marks: Marks, criteria: dict[str, str] | None) -> SideScores:
    """With `criteria`, a verdict on any other than today's is left out."""
    judged, found = [part for part in marks.parts if part.rubric], marks.retrieval
    counted = [
        part for part in judged if part.sure and (criteria is None or criteria.get(part.label) == part.rubric)
    ]
    if not (counted or found):
        return NONE
    rubrics = tuple((part.label, part.correct) for part in counted)
    checked = frozenset(part.label for part in judged if part.by == "person")
    if found is None:
        return SideScores(rubrics, checked=checked)
    wrong = not all(part.correct for part in marks.keyed)
    return SideScores(rubrics, found.recall, found.precision, marks.wrong_because, wrong, checked)
