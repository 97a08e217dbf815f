"""Claims added to the marks of graded replies."""

import asyncio
from functools import lru_cache

from msgspec.structs import replace

from windvane.chassis.model_calls import add_spend
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.faithfulness.checking import Checked, Judged, check_claims, chosen_judge, judge_claims
from windvane.scoring.faithfulness.claims import split_claims
from windvane.scoring.faithfulness.source import Source, document_source
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import ClaimMark
from windvane_api.problems import invalid
from windvane_api.questions import Question

# Answers to one question are neighbours, also from one page of a run to the next.
_context_source = lru_cache(maxsize=16)(Source)


async def mark_claims(request: GradeRequest, grades: Grades, gateway: ServiceClient) -> Grades:
    """The grades, with the claims of each reply that has a document or a context to be held against."""
    judge = chosen_judge(request.checker, request.judge)
    replies = await asyncio.to_thread(_check_replies, request, for_judge=judge is not None)
    if not replies:
        return grades
    judged = Judged()
    if judge:
        claims = [claim for checked in replies.values() for claim in checked]
        known = _stored_verdicts(request)
        judged = await judge_claims(claims, judge, gateway, known=known, scope=request.idempotency_scope)
    marks = list(grades.grades)
    for position, checked in replies.items():
        claim_marks = [_mark(each, judged=judge is not None) for each in checked]
        marks[position] = replace(marks[position], claims=claim_marks, checker=request.checker)
    return Grades(
        grades=marks,
        judge_spend=add_spend(grades.judge_spend, judged.spend),
        warnings=[*grades.warnings, *filter(None, [judged.warning])],
    )


def _check_replies(request: GradeRequest, *, for_judge: bool) -> dict[int, list[Checked]]:
    """Replies to one source are checked together, and the same reply to the same question only once."""
    questions = {question.id: question for question in request.questions}
    by_context: dict[str | None, dict[tuple[str, str], list[int]]] = {}
    for position in _positions(request):
        response = request.responses[position]
        question = questions[response.question]
        context = question.context if response.context is None else response.context
        is_closed_book = response.context is None and question.context == ""
        if response.text is not None and not is_closed_book:
            by_context.setdefault(context, {}).setdefault((question.id, response.text), []).append(position)
    replies: dict[int, list[Checked]] = {}
    for context, answers in by_context.items():
        if source := _source(request, context):
            for (question_id, text), positions in answers.items():
                question, claims = questions[question_id], split_claims(text, source.analyzer)
                checked = check_claims(claims, question.text, source, for_judge=for_judge, key=_key(question))
                replies |= dict.fromkeys(positions, checked)
    return replies


def _key(question: Question) -> str:
    answers = [answer for part in question.parts for answer in part.expected]
    answers += [answer for part in question.parts for value in part.values for answer in value.accepted]
    return "; ".join(answers)


def _source(request: GradeRequest, context: str | None) -> Source | None:
    """An empty context, as when nothing was retrieved, supports nothing."""
    if context is not None:
        return _context_source((context,))
    return document_source(tuple(request.document.pages)) if request.document else None


def _positions(request: GradeRequest) -> list[int]:
    count = len(request.responses)
    if request.check_claims_of is None:
        return list(range(count))
    if (last := max(request.check_claims_of, default=-1)) >= count:
        raise invalid(f"check_claims_of: there is no response {last} among {count}. Count them from 0.")
    return request.check_claims_of


def _stored_verdicts(request: GradeRequest) -> dict[str, bool]:
    stored = (
        claim for response in request.responses if response.marks for claim in response.marks.claims or ()
    )
    return {claim.verdict_key: claim.supported for claim in stored if claim.verdict_key}


def _mark(checked: Checked, *, judged: bool) -> ClaimMark:
    return ClaimMark(
        span=checked.claim.span,
        supported=checked.supported,
        page=checked.evidence[0].page if checked.evidence else None,
        verdict_key=checked.verdict_key,
        judge_failed=judged and checked.verdict is None,
    )
