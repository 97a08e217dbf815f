"""The grading pipeline, from responses to marks: the rules, the model, the judge, then the claims."""

import asyncio
from hashlib import blake2b
from typing import NamedTuple

from msgspec.structs import replace

from windvane.chassis.model_calls import ask_model
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.entailment.model import EntailmentModel
from windvane.scoring.faithfulness.corpus_files import name_files_of_claims
from windvane.scoring.faithfulness.pipeline import add_claims
from windvane.scoring.grading.answer_key import RuleGrade, RuleGrades
from windvane.scoring.grading.grader import Grader
from windvane.scoring.grading.judge import judge_call, read_verdict, verdict_applies, verdict_key
from windvane.scoring.grading.meaning import Comparison
from windvane.scoring.grading.retrieval import note_retrieval
from windvane.scoring.grading.rubrics import read_reason, with_rubrics, without_rubrics
from windvane.scoring.grading.wording import note_wording
from windvane.scoring.llm_judge import JUDGE_PARAMS
from windvane.scoring.validation import check_response
from windvane_api.generations import Call
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import Marks, PartGrade, grader_version
from windvane_api.problems import invalid
from windvane_api.questions import Question
from windvane_api.responses import ContentResponse


class _UnsureGrade(NamedTuple):
    """An unsure grade, and what to ask the judge about it."""

    grade: PartGrade
    call: Call


async def grade_batch(request: GradeRequest, gateway: ServiceClient, entailment: EntailmentModel) -> Grades:
    """The marks of each response, in order."""
    grader = _RuleGrader(request)
    grades = Grades(grades=await asyncio.to_thread(grader.grade_all))
    await _ask_entailment_model(grader.comparisons, entailment)
    if request.judge and (unsure := [each for each in grader.unsure if not each.grade.sure]):
        await _ask_judge(request.judge, unsure, request.idempotency_scope, gateway, grades)
    await add_claims(request, grades, gateway, entailment)
    await asyncio.to_thread(note_wording, request, grades.grades)
    for response, marks in zip(request.responses, grades.grades, strict=True):
        _keep_corrected_claims(response.marks, marks)
    name_files_of_claims(request, grades)
    await asyncio.to_thread(note_retrieval, request, grades.grades)
    return grades


def _keep_corrected_claims(earlier: Marks | None, marks: Marks) -> None:
    corrected = {claim.span: claim for claim in (earlier and earlier.claims) or () if claim.by == "person"}
    if corrected and marks.claims:
        marks.claims = [corrected.get(claim.span, claim) for claim in marks.claims]


class _RuleGrader:
    """Grades by rule, and collects the unsure grades for the model and the judge."""

    def __init__(self, request: GradeRequest) -> None:
        self.unsure: list[_UnsureGrade] = []
        self.comparisons: list[tuple[PartGrade, Comparison]] = []
        self._request = request
        self._questions = {question.id: question for question in request.questions}
        self._parts = {question.id: len(question.parts) for question in request.questions}
        self._keyed = {question.id: without_rubrics(question) for question in request.questions}
        self._grader: Grader | None = None

    def grade_all(self) -> list[Marks]:
        """Question by question, so that each key is read once and only one is held."""
        responses = self._request.responses
        order = sorted(range(len(responses)), key=lambda position: responses[position].question)
        marks = {position: self._grade_response(position, responses[position]) for position in order}
        return [marks[position] for position in range(len(responses))]

    def _grade_response(self, position: int, response: ContentResponse) -> Marks:
        parts, keyed = self._parts.get(response.question), self._keyed.get(response.question)
        check_response(position, response, parts, parts - len(keyed.parts) if parts and keyed else 0)
        if response.error is not None:
            return Marks(parts=[], failed=True)
        if response.marks and not response.needs_grading:
            return response.marks
        marks = self._grade_answer(self._questions[response.question], response)
        marks.truncated = response.finish == "length"
        marks.grader = grader_version(self._request.checker)
        return marks

    def _grade_answer(self, question: Question, response: ContentResponse) -> Marks:
        keyed = self._keyed[question.id]
        found, refused = self._grade_text(keyed, response)
        by_label = dict(zip(keyed.labels, found, strict=True))
        text_hash = None if response.text is None else _hash(response.text)
        marks = Marks(
            parts=with_rubrics(question, list(map(_by_rule, keyed.labels, found))),
            refused=refused,
            text_hash=text_hash,
        )
        earlier = {grade.label: grade for grade in response.marks.parts} if response.marks else {}
        for position, grade in enumerate(marks.parts):
            if response.grades is not None:
                _override(grade, response.grades[position])
                grade.by, grade.span = "caller", None
            marks.parts[position] = self._resolve_grade(
                grade, earlier.get(grade.label), question, position, response
            )
            is_open = marks.parts[position] is grade and not grade.sure and self._request.checker != "lexical"
            if is_open and not grade.rubric and (compare := by_label[grade.label].compare):
                self.comparisons.append((grade, compare()))
        return marks

    def _grade_text(self, question: Question, response: ContentResponse) -> RuleGrades:
        if response.text is None and response.finish != "refusal":
            return RuleGrades([RuleGrade(False, True)] * len(question.parts), refused=False)
        if self._grader is None or self._grader.question is not question:
            self._grader = Grader(question)
        return (
            self._grader.refusal()
            if response.finish == "refusal"
            else self._grader.grade(response.text or "")
        )

    def _resolve_grade(
        self,
        grade: PartGrade,
        earlier: PartGrade | None,
        question: Question,
        position: int,
        response: ContentResponse,
    ) -> PartGrade:
        """The grade that stands: a person's, the caller's, a stored verdict, or the rule's."""
        if earlier and earlier.rubric != grade.rubric:
            earlier = None
        if earlier and not earlier.correct and response.text is not None:
            earlier.value_hash = grade.value_hash  # It may have been hashed under other rules.
        if earlier and (earlier.by == "person" or (earlier.by == "caller" and grade.by == "rule")):
            return earlier
        if grade.by == "caller" or response.text is None:
            return grade
        judge = self._request.judge
        if earlier and earlier.verdict_key:
            call = judge_call(question, position, response.text, response.context)
            is_outdated = earlier.judge_failed and grade.sure
            if not is_outdated and verdict_applies(earlier.verdict_key, call, judge):
                return earlier
        if judge and not grade.sure:
            self.unsure.append(
                _UnsureGrade(grade, judge_call(question, position, response.text, response.context))
            )
        elif grade.rubric and not self._request.judge_later:
            raise invalid(
                f"The rubric {grade.label!r} needs a judge.",
                "Name a model as `judge`, which a study has in `analysis`.",
            )
        return grade


async def _ask_entailment_model(
    comparisons: list[tuple[PartGrade, Comparison]], model: EntailmentModel
) -> None:
    found = iter(await model.predict(pair for _, each in comparisons for pair in each.pairs))
    for grade, comparison in comparisons:
        grade.correct, grade.sure = comparison.decide(grade.correct, [next(found) for _ in comparison.pairs])
        grade.entailment, grade.value_hash = True, None if grade.correct else grade.value_hash


async def _ask_judge(
    judge: str, unsure: list[_UnsureGrade], scope: str | None, gateway: ServiceClient, grades: Grades
) -> None:
    """A reply without a verdict is recorded like a verdict, so that it is not paid for again."""
    calls = [each.call for each in unsure]
    asked = await ask_model(gateway, judge, calls, str, params=JUDGE_PARAMS, scope=scope)
    unreadable = set()
    for (grade, call), reply in zip(unsure, asked.answers, strict=True):
        verdict = None if reply is None else read_verdict(reply)
        grade.verdict_key = None if reply is None else verdict_key(call, judge)
        if verdict is None:
            grade.judge_failed = True
            unreadable.add(grade.verdict_key)
        else:
            _override(grade, verdict)
            grade.by, grade.reason = "judge", read_reason(reply or "") if grade.rubric else None
    grades.judge_spend = replace(asked.spend, failed=asked.spend.failed + len(unreadable - {None}))
    if unreadable:
        cause = asked.first_failure or "Its reply did not end in a verdict."
        grades.warnings = [
            f"The judge {judge} failed on some parts, which keep the rule's unsure grade. {cause}"
        ]


def _by_rule(label: str, grade: RuleGrade) -> PartGrade:
    value_hash = None if grade.correct or grade.value is None else _hash(grade.value)
    return PartGrade(
        label=label,
        correct=grade.correct,
        sure=grade.sure,
        by="rule",
        span=grade.span,
        value_hash=value_hash,
    )


def _override(grade: PartGrade, correct: bool) -> None:
    grade.correct, grade.sure = correct, True
    if correct:
        grade.value_hash = None


def _hash(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
