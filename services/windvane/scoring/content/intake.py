"""From a stream of responses to each model's marked answers. No text is kept beyond its page."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from windvane.chassis.model_calls import add_spend
from windvane.chassis.seeds import derive_seed
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.content.answers import AnswerSheet
from windvane.scoring.content.questions import LazyRequest, QuestionIndex
from windvane.scoring.gates import check_analysis
from windvane.scoring.grading.marking import mark, require_one_for_each_part, unknown_question
from windvane_api import limits
from windvane_api.analysis import Checker
from windvane_api.generations import Spend
from windvane_api.grading import GradeRequest
from windvane_api.marks import Marks
from windvane_api.problems import too_many
from windvane_api.responses import ContentResponse

_FAILED = Marks(parts=[], failed=True)


class Respondent(NamedTuple):
    model: str
    earlier_run: bool


@dataclass
class Record:
    """What one model answered, and under which circumstances."""

    sheet: AnswerSheet
    served_models: set[str] = field(default_factory=set)
    refused_params: set[str] = field(default_factory=set)
    checkers: set[Checker] = field(default_factory=set)
    unchecked: int = 0
    """How many answers have marks that say nothing of claims."""
    samples: bool = False
    """Whether any call may have had a temperature above 0."""

    def add(self, response: ContentResponse, marks: Marks) -> None:
        self.sheet.add(response, marks)
        if response.error is not None:
            return
        if response.served_by and response.served_by.model:
            self.served_models.add(response.served_by.model)
        if response.refused_params:
            self.refused_params.update(response.refused_params)
        if marks.checker:
            self.checkers.add(marks.checker)
        if marks.claims is None and not marks.failed:
            self.unchecked += 1
        if response.params is None or response.params.temperature != 0:
            self.samples = True


class Intake:
    """Checks and marks responses page by page. `records` lists the models in order of first response."""

    def __init__(self, request: LazyRequest) -> None:
        self.request = request
        self.index = QuestionIndex(request.questions)
        check_analysis(request.analysis, "content", set(self.index.groups))
        self.records: dict[Respondent, Record] = {}
        self.judge_spend: Spend | None = None
        self.warnings: dict[str, None] = {}
        analysis = request.analysis
        self.sample_size = analysis.judge_sample if analysis.checker == "judge" else None
        self._taken = 0

    def add_marked(self, page: Sequence[ContentResponse]) -> list[ContentResponse]:
        """Check a page, keep the responses that need no grading, and return the others."""
        unmarked = []
        for response in page:
            self._check(response)
            record = self._record(response)
            if response.error is not None:
                record.add(response, _FAILED)
            elif response.marks is not None and response.text is None and response.grades is None:
                record.add(response, response.marks)
            else:
                unmarked.append(response)
            self._taken += 1
        return unmarked

    async def mark(
        self, responses: list[ContentResponse], gateway: ServiceClient, *, check_claims: bool
    ) -> None:
        if not responses:
            return
        asked = dict.fromkeys(response.question for response in responses)
        request = GradeRequest(
            questions=[self.index.question(id) for id in asked],
            responses=responses,
            judge=self.request.analysis.judge,
            document=self.request.document,
            checker=self.request.analysis.checker,
            check_claims_of=None if check_claims else [],
        )
        graded = await mark(request, gateway)
        self.judge_spend = add_spend(self.judge_spend, graded.judge_spend)
        self.warnings |= dict.fromkeys(graded.warnings)
        await asyncio.to_thread(self._add_all, responses, graded.grades)

    def _add_all(self, responses: Sequence[ContentResponse], grades: Sequence[Marks]) -> None:
        for response, marks in zip(responses, grades, strict=True):
            self._record(response).add(response, marks)

    def _record(self, response: ContentResponse) -> Record:
        respondent = Respondent(response.model, response.earlier_run)
        if respondent not in self.records:
            if len({each.model for each in self.records} | {response.model}) > limits.MODELS:
                raise too_many("Models in `responses`", limits.MODELS, "Score them in several requests.")
            self.records[respondent] = Record(AnswerSheet(self.index))
        return self.records[respondent]

    def _check(self, response: ContentResponse) -> None:
        number = self.index.numbers.get(response.question)
        if number is None:
            raise unknown_question(self._taken, response.question)
        if response.grades is not None:
            name, given = "grades", len(response.grades)
        elif (
            response.text is None and response.error is None and response.marks and not response.marks.failed
        ):
            name, given = "marks.parts", len(response.marks.parts)
        else:
            return
        place = f"responses[{self._taken}].{name}"
        require_one_for_each_part(place, given, response.question, self.index.parts[number])


class _JudgeSample:
    """For each model, the replies whose labels hash lowest: the same ones in any order, and for any model."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._held: defaultdict[Respondent, list[ContentResponse]] = defaultdict(list)

    def offer(self, responses: list[ContentResponse]) -> list[ContentResponse]:
        """Returns those that are out of the sample for good."""
        passed_over = []
        for response in responses:
            if response.text is None:
                passed_over.append(response)
                continue
            held = self._held[Respondent(response.model, response.earlier_run)]
            held.append(response)
            if len(held) >= 2 * self._size:
                passed_over += self._trim(held)
        return passed_over

    def close(self) -> tuple[list[ContentResponse], list[ContentResponse]]:
        """The sample, and the last of the others."""
        passed_over = [response for held in self._held.values() for response in self._trim(held)]
        return [response for held in self._held.values() for response in held], passed_over

    def _trim(self, held: list[ContentResponse]) -> list[ContentResponse]:
        held.sort(key=_sample_rank)
        rest = held[self._size :]
        del held[self._size :]
        return rest


def _sample_rank(response: ContentResponse) -> tuple[int, str, int, int]:
    labels = (response.question, response.variant, response.repeat)
    return derive_seed("judge_sample", *labels), *labels


async def take_in(
    request: LazyRequest, pages: AsyncIterable[list[ContentResponse]], gateway: ServiceClient
) -> Intake:
    intake = await asyncio.to_thread(Intake, request)
    sample = _JudgeSample(intake.sample_size) if intake.sample_size else None
    async for page in pages:
        unmarked = await asyncio.to_thread(intake.add_marked, page)
        if sample:
            unmarked = await asyncio.to_thread(sample.offer, unmarked)
        await intake.mark(unmarked, gateway, check_claims=sample is None)
    if sample:
        chosen, passed_over = await asyncio.to_thread(sample.close)
        await intake.mark(passed_over, gateway, check_claims=False)
        await intake.mark(chosen, gateway, check_claims=True)
    return intake
