"""Responses turned into marks: by rule, then by the judge, then with their claims checked."""

import asyncio
from hashlib import blake2b
from typing import NamedTuple

from msgspec.structs import replace

from windvane.chassis.model_calls import ask_model
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.faithfulness.claims_marking import mark_claims
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.grader import Grader
from windvane.scoring.grading.judge import (
    judge_call,
    read_verdict,
    verdict_applies,
    verdict_key,
)
from windvane.scoring.judges import JUDGE_PARAMS
from windvane_api.generations import Call
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import Marks, PartGrade
from windvane_api.problems import ProblemError, invalid
from windvane_api.questions import Question
from windvane_api.responses import ContentResponse


class _Doubt(NamedTuple):
    """An unsure grade, and what to ask the judge about it."""

    grade: PartGrade
    call: Call


async def mark(request: GradeRequest, gateway: ServiceClient) -> Grades:
    """The marks of each response, in order."""
    marker = _Marker(request)
    grades = Grades(grades=await asyncio.to_thread(marker.mark_all))
    if request.judge and marker.doubts:
        await _consult(request.judge, marker.doubts, request.idempotency_scope, gateway, grades)
    return await mark_claims(request, grades, gateway)


class _Marker:
    """Marks by rule, and gathers the doubts for the judge if there is one."""

    def __init__(self, request: GradeRequest) -> None:
        self.doubts: list[_Doubt] = []
        self._request = request
        self._questions = {question.id: question for question in request.questions}
        self._grader: Grader | None = None

    def mark_all(self) -> list[Marks]:
        """Question by question, so that each key is read once and only one is held."""
        responses = self._request.responses
        order = sorted(range(len(responses)), key=lambda position: responses[position].question)
        marks = {position: self._mark(position, responses[position]) for position in order}
        return [marks[position] for position in range(len(responses))]

    def _mark(self, position: int, response: ContentResponse) -> Marks:
        question = self._questions.get(response.question)
        if question is None:
            raise unknown_question(position, response.question)
        if response.error is not None:
            return Marks(parts=[], failed=True)
        if response.grades is not None:
            place = f"responses[{position}].grades"
            require_one_for_each_part(place, len(response.grades), question.id, len(question.parts))
        elif response.text is None and response.marks is not None:
            if not response.marks.failed:
                place = f"responses[{position}].marks.parts"
                require_one_for_each_part(place, len(response.marks.parts), question.id, len(question.parts))
            return response.marks
        marks = self._mark_answer(question, response)
        marks.refused |= response.finish == "refusal"
        marks.truncated = response.finish == "length"
        return marks

    def _mark_answer(self, question: Question, response: ContentResponse) -> Marks:
        if response.text is None:
            marks = Marks(parts=[_by_rule(label, RuleGrade(False, True)) for label in question.labels])
        else:
            marks = self._mark_text(question, response.text, declined=response.finish == "refusal")
        earlier = {grade.label: grade for grade in response.marks.parts} if response.marks else {}
        for position, grade in enumerate(marks.parts):
            if response.grades is not None:
                _overrule(grade, response.grades[position])
                grade.by, grade.span = "caller", None
            marks.parts[position] = self._settle(
                grade, earlier.get(grade.label), question, position, response
            )
        return marks

    def _mark_text(self, question: Question, text: str, *, declined: bool) -> Marks:
        if self._grader is None or self._grader.question is not question:
            self._grader = Grader(question)
        findings, refused = self._grader.refusal() if declined else self._grader.grade(text)
        parts = list(map(_by_rule, question.labels, findings))
        return Marks(parts=parts, refused=refused, text_hash=_hash(text))

    def _settle(
        self,
        grade: PartGrade,
        earlier: PartGrade | None,
        question: Question,
        position: int,
        response: ContentResponse,
    ) -> PartGrade:
        """The grade that stands: a person's, the caller's, a stored verdict, or the rule's."""
        if earlier and (earlier.by == "person" or (earlier.by == "caller" and grade.by == "rule")):
            return earlier
        if grade.by == "caller" or response.text is None:
            return grade
        judge = self._request.judge
        if earlier and earlier.verdict_key:
            call = judge_call(question, position, response.text)
            is_outdated = earlier.judge_failed and grade.sure
            if not is_outdated and verdict_applies(earlier.verdict_key, call, judge):
                return earlier
        if judge and not grade.sure:
            self.doubts.append(_Doubt(grade, judge_call(question, position, response.text)))
        return grade


async def _consult(
    judge: str, doubts: list[_Doubt], scope: str | None, gateway: ServiceClient, grades: Grades
) -> None:
    """A reply without a verdict is recorded like a verdict, so that it is not paid for again."""
    calls = [doubt.call for doubt in doubts]
    asked = await ask_model(gateway, judge, calls, str, params=JUDGE_PARAMS, scope=scope)
    unreadable = set()
    for (grade, call), reply in zip(doubts, asked.answers, strict=True):
        verdict = None if reply is None else read_verdict(reply)
        grade.verdict_key = None if reply is None else verdict_key(call, judge)
        if verdict is None:
            grade.judge_failed = True
            unreadable.add(grade.verdict_key)
        else:
            _overrule(grade, verdict)
            grade.by = "judge"
    grades.judge_spend = replace(asked.spend, failed=asked.spend.failed + len(unreadable - {None}))
    if unreadable:
        cause = asked.first_failure or "Its reply did not end in a verdict."
        grades.warnings = [
            f"The judge {judge} failed on some parts, which keep the rule's unsure grade. {cause}"
        ]


def _by_rule(label: str, finding: RuleGrade) -> PartGrade:
    value_hash = None if finding.correct or finding.value is None else _hash(finding.value)
    return PartGrade(
        label=label,
        correct=finding.correct,
        sure=finding.sure,
        by="rule",
        span=finding.span,
        value_hash=value_hash,
    )


def _overrule(grade: PartGrade, correct: bool) -> None:
    grade.correct, grade.sure = correct, True
    if correct:
        grade.value_hash = None


def unknown_question(position: int, name: str) -> ProblemError:
    return invalid(
        f"`responses[{position}].question`: there is no question {name!r}. Use the id of one in `questions`."
    )


def require_one_for_each_part(place: str, given: int, question: str, parts: int) -> None:
    if given != parts:
        raise invalid(
            f"`{place}` holds {given}, but the question {question!r} has {parts} parts. "
            "Give one grade for each part."
        )


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
