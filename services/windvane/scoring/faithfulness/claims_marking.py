"""Claims added to the marks of graded replies."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from windvane.language.passages import PassageIndex, split_passages
from windvane.language.reasoning import answer_start
from windvane.language.sentences import sentence_spans
from windvane.language.terms import terms_of
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import ClaimMark

if TYPE_CHECKING:
    from windvane.chassis.peers import Peer


async def mark_claims(request: GradeRequest, grades: Grades, gateway: "Peer") -> Grades:
    """The grades, with the claims of each reply that has a document or a context to be held against."""
    contexts = {question.id: question.context for question in request.questions}
    indexes: dict[tuple[str, ...], PassageIndex] = {}
    marked = list(grades.grades)
    for position, response in enumerate(request.responses):
        context = response.context or contexts.get(response.question)
        pages = (context,) if context else tuple(request.document.pages if request.document else ())
        if response.text is None or not pages:
            continue
        index = indexes.get(pages) or indexes.setdefault(pages, PassageIndex(split_passages(pages)))
        claims = []
        for start, end in sentence_spans(response.text, answer_start(response.text)):
            terms = set(terms_of(response.text[start:end]))
            best = index.best(terms, 3)
            held = terms & set().union(*(index.terms[at] for at in best))
            page = index.passages[best[0]].page if best else None
            claims.append(ClaimMark(span=(start, end), supported=len(held) >= 0.7 * len(terms), page=page))
        marked[position] = replace(marked[position], claims=claims, checker="lexical")
    return replace(grades, grades=marked)
