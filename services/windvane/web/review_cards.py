"""What the review shows of one reply: each part with its key, each claim, and the passages behind them."""

from dataclasses import dataclass
from functools import lru_cache
from string import ascii_uppercase

from windvane.language.passages import Passage, PassageIndex, split_passages
from windvane.report.question_details import answer_key
from windvane_api.designs import ContentDesign
from windvane_api.marks import ClaimMark, PartGrade
from windvane_api.questions import Part, Question
from windvane_api.responses import StoredResponse

_PASSAGE_LENGTH = 400
_LONGEST_NEW_ANSWER = 80


@dataclass(frozen=True)
class PartRow:
    grade: PartGrade
    expected: str
    options: list[str]
    new_answer: str | None
    """Words to offer for the key, where a person accepted what the grader did not."""


@dataclass(frozen=True)
class ClaimRow:
    mark: ClaimMark
    text: str
    passage: Passage | None


@dataclass(frozen=True)
class Card:
    response: StoredResponse
    question: Question
    copies: int
    parts: list[PartRow]
    claims: list[ClaimRow]
    passage: Passage | None
    """The one that comes nearest to the question and its key."""


def card_for(response: StoredResponse, question: Question, design: ContentDesign, copies: int = 1) -> Card:
    text, marks, expected = response.text or "", response.marks, answer_key(question)
    context = question.context if response.context is None else response.context
    source = _index(tuple(design.document.pages) if context is None and design.document else (context or "",))
    parts = [
        PartRow(
            grade,
            expected.get(grade.label, ""),
            [f"{letter}: {option}" for letter, option in zip(ascii_uppercase, part.options, strict=False)],
            _new_answer(response, grade, part),
        )
        for grade, part in zip(marks.parts if marks else (), question.parts, strict=False)
    ]
    claims = [
        ClaimRow(mark, text[slice(*mark.span)], _nearest(source, text[slice(*mark.span)]))
        for mark in (marks and marks.claims) or ()
    ]
    passage = _nearest(source, " ".join([question.text, *expected.values()])) if parts else None
    return Card(response, question, copies, parts, claims, passage)


def _new_answer(response: StoredResponse, grade: PartGrade, part: Part) -> str | None:
    """Words beside a number would turn its key into one for text."""
    first = next((each.earlier for each in response.corrections if each.label == grade.label), None)
    is_numeric = part.kind is None and all(answer[:1].isdigit() for answer in part.expected)
    is_worded = part.kind in (None, "text", "statement") and not (part.options or is_numeric)
    if not (is_worded and grade.correct and first and not first.correct):
        return None
    text = (response.text or "").strip()
    if len(text) > _LONGEST_NEW_ANSWER:
        text = (response.text or "")[slice(*grade.span)] if grade.span else ""
    return None if text.rstrip(".") in part.expected else text.rstrip(".")


@lru_cache(maxsize=4)
def _index(pages: tuple[str, ...]) -> PassageIndex:
    return PassageIndex(split_passages(pages, _PASSAGE_LENGTH))


def _nearest(index: PassageIndex, text: str) -> Passage | None:
    return next((index.passages[at] for at in index.search(index.analyzer.terms(text), 1)), None)
