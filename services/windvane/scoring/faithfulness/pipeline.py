"""The faithfulness pipeline: each claim goes to the lexical checker, and then to a judge if one is named."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from windvane.chassis.model_calls import add_spend, ask_model
from windvane.chassis.service_client import ServiceClient
from windvane.language.passages import Passage
from windvane.scoring.faithfulness.claims import Claim, question_for_part, split_claims
from windvane.scoring.faithfulness.judge import claim_call, claim_verdict_key, read_support
from windvane.scoring.faithfulness.lexical import Support, check_reply
from windvane.scoring.faithfulness.source import Source, document_source
from windvane.scoring.llm_judge import JUDGE_PARAMS
from windvane_api.analysis import Checker
from windvane_api.generations import Call, Spend
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import ClaimMark
from windvane_api.problems import invalid
from windvane_api.questions import Question

_JUDGED_CLAIMS = 100  # Of one reply. A model that runs on must not run up the judge's bill.

# Answers to one question are neighbours, also from one page of a run to the next.
_context_source = lru_cache(maxsize=16)(Source)


@dataclass
class ClaimCheck:
    """A claim with what the lexical checker found, and the judge's verdict once it is in."""

    claim: Claim
    lexical: Support
    evidence: list[Passage]
    call: Call | None = None
    verdict: bool | None = None
    verdict_key: str | None = None

    @property
    def supported(self) -> bool:
        return self.lexical.supported if self.verdict is None else self.verdict


class JudgeOutcome(NamedTuple):
    spend: Spend | None = None
    warning: str | None = None


def claims_judge(checker: Checker, judge: str | None) -> str | None:
    if checker == "judge" and judge is None:
        raise invalid("`checker: judge` needs a model.", "Name one as `provider/model`.", path=("judge",))
    return judge if checker == "judge" else None


def check_claims(
    claims: Sequence[Claim], question: str, source: Source, *, for_judge: bool, key: str = ""
) -> list[ClaimCheck]:
    asked = {part: question_for_part(question, part) for part in {claim.part for claim in claims}}
    supports = check_reply(((claim.text, asked[claim.part]) for claim in claims), source, key)
    checked = [
        ClaimCheck(claim, lexical, [source.index.passages[at] for at in lexical.evidence])
        for claim, lexical in zip(claims, supports, strict=True)
    ]
    for each in checked[: _JUDGED_CLAIMS if for_judge else 0]:
        each.call = claim_call(each.claim.text, asked[each.claim.part], source, each.lexical.evidence)
    return checked


async def judge_claims(
    claims: Sequence[ClaimCheck],
    judge: str,
    gateway: ServiceClient,
    *,
    known: Mapping[str, bool],
    scope: str | None,
) -> JudgeOutcome:
    """Fill in the verdicts. Those `known` by their keys are not asked for again."""
    cases = [(each, each.call, claim_verdict_key(each.call, judge)) for each in claims if each.call]
    calls = {key: call for _, call, key in cases if key not in known}
    asked = await ask_model(
        gateway, judge, list(calls.values()), read_support, params=JUDGE_PARAMS, scope=scope
    )
    verdicts = dict(zip(calls, asked.answers, strict=True)) | dict(known)
    for each, _, key in cases:
        each.verdict = verdicts[key]
        each.verdict_key = None if each.verdict is None else key
    spend = asked.spend if calls else None
    if all(each.verdict is not None for each in claims):
        return JudgeOutcome(spend)
    cause = asked.first_failure or f"It sees only the first {_JUDGED_CLAIMS} claims of a reply."
    return JudgeOutcome(
        spend, f"The judge gave no verdict on some claims, so the lexical checker's stands. {cause}"
    )


async def mark_claims(request: GradeRequest, grades: Grades, gateway: ServiceClient) -> Grades:
    """The grades, with the claims of each reply that has a document or a context to be held against."""
    judge = claims_judge(request.checker, request.judge)
    replies = await asyncio.to_thread(_check_replies, request, for_judge=judge is not None)
    if not replies:
        return grades
    judged = JudgeOutcome()
    if judge:
        claims = [claim for checked in replies.values() for claim in checked]
        known = _stored_verdicts(request)
        judged = await judge_claims(claims, judge, gateway, known=known, scope=request.idempotency_scope)
    marks = list(grades.grades)
    for position, checked in replies.items():
        claim_marks = [_as_mark(each, judged=judge is not None) for each in checked]
        marks[position] = replace(marks[position], claims=claim_marks, checker=request.checker)
    return Grades(
        grades=marks,
        judge_spend=add_spend(grades.judge_spend, judged.spend),
        warnings=[*grades.warnings, *filter(None, [judged.warning])],
    )


def _check_replies(request: GradeRequest, *, for_judge: bool) -> dict[int, list[ClaimCheck]]:
    """Replies to one source are checked together, and the same reply to the same question only once."""
    questions = {question.id: question for question in request.questions}
    by_context: dict[str | None, dict[tuple[str, str], list[int]]] = {}
    for position in _positions_to_check(request):
        response = request.responses[position]
        question = questions[response.question]
        context = question.context if response.context is None else response.context
        is_closed_book = response.context is None and question.context == ""
        if response.text is not None and not is_closed_book:
            by_context.setdefault(context, {}).setdefault((question.id, response.text), []).append(position)
    replies: dict[int, list[ClaimCheck]] = {}
    for context, answers in by_context.items():
        if source := _source(request, context):
            for (question_id, text), positions in answers.items():
                question, claims = questions[question_id], split_claims(text, source.analyzer)
                checked = check_claims(
                    claims, question.text, source, for_judge=for_judge, key=_answer_key(question)
                )
                replies |= dict.fromkeys(positions, checked)
    return replies


def _answer_key(question: Question) -> str:
    answers = [answer for part in question.parts for answer in part.expected]
    answers += [answer for part in question.parts for value in part.values for answer in value.accepted]
    return "; ".join(answers)


def _source(request: GradeRequest, context: str | None) -> Source | None:
    """An empty context, as when nothing was retrieved, supports nothing."""
    if context is not None:
        return _context_source((context,))
    return document_source(tuple(request.document.pages)) if request.document else None


def _positions_to_check(request: GradeRequest) -> list[int]:
    count = len(request.responses)
    if request.check_claims_of is None:
        return list(range(count))
    if (last := max(request.check_claims_of, default=-1)) >= count:
        raise invalid(
            f"there is no response {last} among {count}.", "Count them from 0.", path=("check_claims_of",)
        )
    return request.check_claims_of


def _stored_verdicts(request: GradeRequest) -> dict[str, bool]:
    stored = (
        claim for response in request.responses if response.marks for claim in response.marks.claims or ()
    )
    return {claim.verdict_key: claim.supported for claim in stored if claim.verdict_key}


def _as_mark(checked: ClaimCheck, *, judged: bool) -> ClaimMark:
    return ClaimMark(
        span=checked.claim.span,
        supported=checked.supported,
        page=checked.evidence[0].page if checked.evidence else None,
        verdict_key=checked.verdict_key,
        judge_failed=judged and checked.verdict is None,
    )
