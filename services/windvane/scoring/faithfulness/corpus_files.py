"""Names the file of each page that a claim points to. The checker counts pages through the whole corpus."""

from collections.abc import Iterable, Sequence

from windvane_api.grading import CheckedResponse, Evidence, FaithfulnessRequest, GradeRequest, Grades
from windvane_api.marks import ClaimMark
from windvane_api.questions import Document


def name_files_of_claims(request: GradeRequest, grades: Grades) -> None:
    """Only of those that were just held against the document, and not against a context."""
    with_context = {question.id for question in request.questions if question.context is not None}
    claims = (
        claim
        for response, marks in zip(request.responses, grades.grades, strict=True)
        if response.text is not None and response.context is None and response.question not in with_context
        for claim in marks.claims or ()
    )
    _name_files(request.document, claims)


def name_files_of_evidence(request: FaithfulnessRequest, checked: Sequence[CheckedResponse]) -> None:
    own = (each for asked, each in zip(request.responses, checked, strict=True) if asked.context is None)
    _name_files(
        request.document, (quote for each in own for claim in each.claims for quote in claim.evidence)
    )


def _name_files(document: Document | None, cited: Iterable[ClaimMark | Evidence]) -> None:
    if document and document.files:
        places = document.places()
        for each in cited:
            if each.page and each.file is None and each.page <= len(places):
                each.file, each.page = places[each.page - 1]
