"""Splits a reply into fragments, so that the words which decided each grade can be highlighted."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from windvane_api.marks import PartGrade

MIN_KEPT_CHARACTERS = 40


@dataclass(frozen=True)
class Fragment:
    """`correct` is None for words that decided nothing. `closes` are the parts whose words end here."""

    text: str
    correct: bool | None
    closes: list[str]


def highlight(text: str, grades: Sequence[PartGrade], characters: int) -> list[Fragment]:
    """The text, cut at every span. A long one loses words between the spans, never a span."""
    spans = [
        (grade.span[0], min(grade.span[1], len(text)), grade)
        for grade in grades
        if grade.span and grade.span[0] < min(grade.span[1], len(text))
    ]
    edges = sorted({0, len(text), *(edge for start, end, _ in spans for edge in (start, end))})
    share = len(text) if len(text) <= characters else characters // (len(edges) - 1)
    found = []
    for left, right in pairwise(edges):
        covering = [grade for start, end, grade in spans if start <= left and right <= end]
        correct = all(grade.correct for grade in covering) if covering else None
        closes = [grade.label for _, end, grade in spans if end == right]
        found.append(Fragment(elide_middle(text[left:right], share), correct, closes))
    return found


def elide_middle(text: str, characters: int) -> str:
    """A long text without its middle, and a note of how much is gone."""
    half = max(characters, MIN_KEPT_CHARACTERS) // 2
    gone = len(text) - 2 * half
    if gone <= MIN_KEPT_CHARACTERS:
        return text
    return f"{text[:half]} [… {gone:,} characters left out …] {text[-half:]}"
