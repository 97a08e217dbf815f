"""The grading pipeline, from responses to marks: the rules, the model, the judge, then the claims."""

from functools import partial
from hashlib import blake2b
from itertools import chain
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
from windvane.scoring.work_queue import compute, in_steps, map_on_cores
from windvane_api.generations import Call
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import Marks, PartGrade, grader_version
from windvane_api.problems import invalid
from windvane_api.questions import Question
from windvane_api.responses import ContentResponse

_SHORTEST_REPLY = 50  # Code points. A shorter one takes as long.


class _UnsureGrade(NamedTuple):
    """An unsure grade, and what to ask the judge about it."""

    grade: PartGrade
    call: Call


class _RuleMarks(NamedTuple):
    """The marks of some responses, and what is left for the model and the judge."""

    marks: list[Marks]
    unsure: list[_UnsureGrade]
    comparisons: list[tuple[PartGrade, Comparison]]
    exact_keys: dict[str, list[bool]]


async def grade_batch(request: GradeRequest, gateway: ServiceClient, entailment: EntailmentModel) -> Grades:
    """The marks of each response, in order."""
    questions = {question.id: question for question in request.questions}
    steps = await compute(_plan_steps, request, questions)
    graded = await map_on_cores(partial(_grade_by_rules, request, questions), steps)
    by_position = dict(zip(chain(*steps), chain(*(each.marks for each in graded)), strict=True))
    grades = Grades(grades=[by_position[position] for position in range(len(request.responses))])
    await _ask_entailment_model([pair for each in graded for pair in each.comparisons], entailment)
    if request.judge and (unsure := [one for each in graded for one in each.unsure if not one.grade.sure]):
        await _ask_judge(request.judge, unsure, request.idempotency_scope, gateway, grades)
    await add_claims(request, grades, gateway, entailment)
    exact_keys = {id: keys for each in graded for id, keys in each.exact_keys.items()}
    await compute(note_wording, request, grades.grades, exact_keys)
    for response, marks in zip(request.responses, grades.grades, strict=True):
        _keep_corrected_claims(response.marks, marks)
    name_files_of_claims(request, grades)
    return grades


def _plan_steps(request: GradeRequest, questions: dict[str, Question]) -> list[list[int]]:
    """The responses' positions, question by question, so that each key is read once and only one is held."""
    responses = request.responses
    order = sorted(range(len(responses)), key=lambda position: responses[position].question)
    for position in order:
        question = questions.get(responses[position].question)
        parts, rubrics = (len(question.parts), len(question.rubrics)) if question else (None, 0)
        check_response(position, responses[position], parts, rubrics)
    return in_steps(
        order, lambda at: _SHORTEST_REPLY + len(responses[at].text or "") + len(responses[at].context or "")
    )


async def _grade_by_rules(
    request: GradeRequest, questions: dict[str, Question], positions: list[int]
) -> _RuleMarks:
    responses = [request.responses[position] for position in positions]
    # Only retrieval reads the document, and indexing that for each core would cost more than it saves.
    document = request.document if any(response.context is not None for response in responses) else None
    step = replace(
        request,
        questions=[questions[id] for id in dict.fromkeys(response.question for response in responses)],
        responses=responses,
        document=document,
        check_claims_of=None,
    )
    return await compute(_rule_marks, step, portable=document is None)


def _rule_marks(request: GradeRequest) -> _RuleMarks:
    grader = _RuleGrader(request)
    marks = list(map(grader.grade, request.responses))
    note_retrieval(request, marks)
    return _RuleMarks(marks, grader.unsure, grader.comparisons, grader.exact_keys)


def _keep_corrected_claims(earlier: Marks | None, marks: Marks) -> None:
    corrected = {claim.span: claim for claim in (earlier and earlier.claims) or () if claim.by == "person"}
    if corrected and marks.claims:
        marks.claims = [corrected.get(claim.span, claim) for claim in marks.claims]


class _RuleGrader:
    """Grades by rule, and collects the unsure grades for the model and the judge."""

    def __init__(self, request: GradeRequest) -> None:
        self.unsure: list[_UnsureGrade] = []
        self.comparisons: list[tuple[PartGrade, Comparison]] = []
        self.exact_keys: dict[str, list[bool]] = {}
        self._request = request
        self._questions = {question.id: question for question in request.questions}
        self._keyed = {question.id: without_rubrics(question) for question in request.questions}
        self._grader: Grader | None = None
        self._graded: dict[str, RuleGrades] = {}

    def grade(self, response: ContentResponse) -> Marks:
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
            parts=with_rubrics(question, list(map(_by_rule, by_label, found))),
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
            self.exact_keys[question.id] = self._grader.exact_keys
            self._graded = {}
        if response.finish == "refusal":
            return self._grader.refusal()
        if (text := response.text or "") not in self._graded:  # Repeats often say the very same.
            self._graded[text] = self._grader.grade(text)
        return self._graded[text]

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
