"""Collects a stream of responses into each model's graded answers. No text is kept beyond its page."""

from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from msgspec.structs import replace

from windvane.chassis.model_calls import add_spend
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.content.answers_builder import FAILED, AnswersBuilder
from windvane.scoring.content.question_index import LazyRequest, QuestionIndex
from windvane.scoring.content.repeats import RepeatNumbers
from windvane.scoring.entailment.model import EntailmentModel
from windvane.scoring.grader_error.judge_audit import AuditSampler, judge_audits
from windvane.scoring.grading.pipeline import grade_batch
from windvane.scoring.judge_sample import JudgeSampler
from windvane.scoring.validation import check_analysis, check_response
from windvane.scoring.work_queue import compute
from windvane_api import limits
from windvane_api.analysis import RUBRIC, Checker
from windvane_api.generations import Spend
from windvane_api.grading import GradeRequest
from windvane_api.marks import ClaimMark, Marks, PartGrade
from windvane_api.problems import invalid, too_many
from windvane_api.responses import ContentResponse, Origin


class ModelKey(NamedTuple):
    model: str
    origin: Origin = "now"


@dataclass
class ModelRecord:
    """What one model answered, and under which circumstances."""

    builder: AnswersBuilder
    served_models: set[str] = field(default_factory=set)
    refused_params: set[str] = field(default_factory=set)
    checkers: set[Checker] = field(default_factory=set)
    entailment: bool = False
    """Whether the built-in model took part in any of its marks."""
    unchecked: int = 0
    """How many answers have marks that say nothing of claims."""
    has_temperature: bool = False
    """Whether any call may have had a temperature above 0."""
    judged: bool = False
    """Whether a judge settled a grade or a claim."""
    unjudged: bool = False
    """Whether one is unsure, and was put to no judge."""

    def has_judge_unlike(self, earlier: "ModelRecord") -> bool:
        return self.judged and earlier.unjudged and not earlier.judged

    def add(self, response: ContentResponse, marks: Marks) -> None:
        self.builder.add(response, marks)
        if response.error is not None:
            return
        if response.served_by and response.served_by.model:
            self.served_models.add(response.served_by.model)
        if response.refused_params:
            self.refused_params.update(response.refused_params)
        for part in marks.parts:
            if not part.rubric:
                self._note_who_decided(part)
        for claim in marks.claims or ():
            self._note_who_decided(claim)
        if marks.checker:
            self.checkers.add(marks.checker)
        if marks.claims is None and not marks.failed:
            self.unchecked += 1
        if response.params is None or response.params.temperature != 0:
            self.has_temperature = True

    def _note_who_decided(self, verdict: PartGrade | ClaimMark) -> None:
        if verdict.entailment:
            self.entailment = True
        if verdict.by == "judge":
            self.judged = True
        if verdict.sure is False and not verdict.judge_failed:
            self.unjudged = True


class ResponseCollector:
    """Validates and grades responses page by page. `records` lists the models in order of first response."""

    def __init__(self, request: LazyRequest) -> None:
        self.request = request
        self.index = QuestionIndex(request.questions)
        groups, rubrics = set(self.index.groups), set(self.index.rubrics)
        if request.look and request.look.is_early:  # Their questions may be yet to come.
            groups |= {rule.group for rule in request.analysis.rules if rule.group}
            rubrics |= {rule.metric.removeprefix(RUBRIC) for rule in request.analysis.rules}
        check_analysis(request.analysis, "content", groups, rubrics)
        self.records: dict[ModelKey, ModelRecord] = {}
        self.judge_spend: Spend | None = None
        self.warnings: set[str] = set()
        self._received = 0
        self._repeats = RepeatNumbers()
        self._audit = AuditSampler(request.analysis.audit.size) if request.analysis.audit else None

    def add_graded(self, page: Sequence[ContentResponse]) -> list[ContentResponse]:
        """Check a page, keep the responses that need no grading, and return the others."""
        ungraded = []
        for response in page:
            number = self.index.numbers.get(response.question)
            parts, rubrics = (None, 0) if number is None else self.index.sizes[number]
            check_response(self._received, response, parts, rubrics)
            self._repeats.number(response, number or 0)
            record = self._record(response)
            if response.error is not None:
                record.add(response, FAILED)
            elif response.marks and not response.needs_grading:
                if self._audit and response.origin == "now":
                    remedy = "Send each reply's `text`, or have /v1/grades/audit give its `audit`."
                    raise invalid("the judge cannot audit marks.", remedy, path=("analysis", "audit"))
                record.add(response, response.marks)
            else:
                ungraded.append(response)
            self._received += 1
        return ungraded

    async def grade(
        self,
        responses: list[ContentResponse],
        gateway: ServiceClient,
        entailment: EntailmentModel,
        *,
        check_claims: bool,
    ) -> None:
        if not responses:
            return
        document, analysis = self.request.document, self.request.analysis
        request = GradeRequest.for_page(
            responses, self.index.question, document, analysis, None if check_claims else []
        )
        graded = await grade_batch(request, gateway, entailment)
        self.judge_spend = add_spend(self.judge_spend, graded.judge_spend)
        self.warnings.update(graded.warnings)
        await compute(self._add_all, responses, graded.grades)

    def _add_all(self, responses: Sequence[ContentResponse], grades: Sequence[Marks]) -> None:
        marked = list(zip(responses, grades, strict=True))
        for response, marks in self._audit.offer(marked) if self._audit else marked:
            self._record(response).add(response, marks)

    async def audit(self, gateway: ServiceClient) -> None:
        """Have the judge audit the answers that were held back for it."""
        if not (drawn := self._audit.finish() if self._audit else []):
            return
        responses = [response for response, _ in drawn]
        found = await judge_audits(
            GradeRequest.for_page(responses, self.index.question, None, self.request.analysis), gateway
        )
        self.judge_spend = add_spend(self.judge_spend, found.judge_spend)
        self.warnings.update(found.warnings)
        for (response, marks), audit in zip(drawn, found.audits, strict=True):
            self._record(response).add(replace(response, audit=audit, audited_by="judge"), marks)

    def _record(self, response: ContentResponse) -> ModelRecord:
        key = response.model, response.origin
        if (record := self.records.get(cast(ModelKey, key))) is None:  # A plain tuple is quicker to make.
            if len({each.model for each in self.records} | {response.model}) > limits.MODELS:
                raise too_many("Models in `responses`", limits.MODELS, "Score them in several requests.")
            record = self.records[ModelKey(*key)] = ModelRecord(AnswersBuilder(self.index))
        return record


async def collect_responses(
    request: LazyRequest,
    pages: AsyncIterable[Sequence[ContentResponse]],
    gateway: ServiceClient,
    entailment: EntailmentModel,
) -> ResponseCollector:
    collector = await compute(ResponseCollector, request)
    sample_size = request.analysis.sample_size
    sampler = JudgeSampler[ContentResponse](sample_size) if sample_size else None
    async for page in pages:
        ungraded = await compute(collector.add_graded, page)
        if sampler:
            texts = [(each, each) for each in ungraded if each.text is not None]
            ungraded = [each for each in ungraded if each.text is None]
            ungraded += await compute(sampler.offer, texts)
        await collector.grade(ungraded, gateway, entailment, check_claims=sampler is None)
    if sampler:
        chosen, rejected = await compute(sampler.finish)
        await collector.grade(rejected, gateway, entailment, check_claims=False)
        await collector.grade(chosen, gateway, entailment, check_claims=True)
    await collector.audit(gateway)
    return collector
