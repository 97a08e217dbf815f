"""Notes in a reply's marks what its wording says of the grader's error, since the text goes no further."""

import re
from collections.abc import Mapping
from functools import cache
from hashlib import blake2b

import msgspec

from windvane.scoring.grading.rubrics import without_rubrics
from windvane_api.grading import GradeRequest
from windvane_api.marks import Marks
from windvane_api.questions import Question

_LONG_WORDS = 30
_WORD = re.compile(r"\w+")
_ARTICLES = ("a", "an", "the")


def note_wording(request: GradeRequest, grades: list[Marks], exact_keys: Mapping[str, list[bool]]) -> None:
    """`exact_keys` has those of each question that a text answers."""
    questions = {question.id: without_rubrics(question) for question in request.questions}
    has_claims = any(marks.claims for marks in grades)
    document_hash = _hash(request.document.pages) if request.document and has_claims else None
    spaced = cache(_spaced)
    for response, marks in zip(request.responses, grades, strict=True):
        question, text = questions[response.question], response.text
        if text is None:
            continue
        keyed = marks.keyed
        sure = [part.sure for part in keyed]
        if any(sure):
            marks.exact_keys = exact_keys[question.id]
        if not all(sure) or (keyed and not all(marks.exact_keys)):
            is_verbatim = all(part.correct for part in keyed) and _is_key(text, question)
            for part in keyed:
                part.verbatim = is_verbatim or not text.strip()
            marks.long = len(text.split(maxsplit=_LONG_WORDS)) > _LONG_WORDS
        context = question.context if response.context is None else response.context
        pages = request.document.pages if context is None and request.document else [context or ""]
        if marks.claims:
            marks.source_hash = document_hash if context is None else _hash([context])
        for claim in marks.claims or ():
            if claim.supported and claim.page and claim.page <= len(pages):
                words = _WORD.findall(text[slice(*claim.span)].casefold())
                claim.verbatim = len(words) > 2 and f" {' '.join(words)} " in spaced(pages[claim.page - 1])


def _hash(pages: list[str]) -> str:
    return blake2b(msgspec.json.encode(pages), digest_size=8).hexdigest()


def _is_key(reply: str, question: Question) -> bool:
    """Whether the reply holds nothing but accepted answers, and the labels of their parts."""
    words = _words(reply)
    if len(question.parts) == 1 and question.parts[0].kind != "list":
        return words in map(_words, question.parts[0].expected)
    allowed = [*question.labels, "and", *(answer for part in question.parts for answer in part.expected)]
    return set(words) <= set(_words(" ".join(allowed)))


def _words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _ARTICLES]


def _spaced(page: str) -> str:
    return f" {' '.join(_WORD.findall(page.casefold()))} "
