"""`windvane score`. Like a run, it has the answers graded page by page, and then scores their marks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from windvane.chassis.model_calls import add_spend
from windvane.chassis.pagination import PAGE_BYTES
from windvane.cli.exit_status import Exit, exit_for_gate
from windvane.cli.hosting import connect
from windvane.cli.inputs.response_store import ResponseStore
from windvane.cli.inputs.score_request import gather_inputs
from windvane.cli.inputs.study_file import read_study_or_rules
from windvane.cli.outputs import prepare_folder, show_report, write_files
from windvane.cli.progress import checking
from windvane.formats.columns import read_choices
from windvane.report.html import render_html
from windvane.report.model import Report, worst_questions
from windvane.scoring.grader_error.judge_audit import AuditSampler
from windvane.scoring.judge_sample import JudgeSampler
from windvane.scoring.validation import check_analysis, check_response
from windvane_api import AsyncClient, ContentResponse, ContentScoreRequest, Study
from windvane_api.generations import Spend
from windvane_api.grading import GradeRequest, ModelNeedRequest
from windvane_api.questions import Question
from windvane_api.responses import Response, StoredResponse, shared_fields

_PAGE_ANSWERS = 2_000
_PAGE_ANSWERS_FOR_THE_MODEL = 16  # So that the progress moves.
_SHOWN_OF_EACH = 200  # Question, or condition.

Answers = ResponseStore[ContentResponse]
Placed = tuple[int, ContentResponse]  # With its position among all responses.


async def score_files(
    paths: list[Path],
    study_path: Path | None,
    out: Path,
    server: str | None,
    json: bool,
    encoding: str | None,
    columns: list[str] | None = None,
) -> Exit:
    study = await read_study_or_rules(study_path, encoding) if study_path else None
    with ResponseStore[Any]() as responses:
        async with connect(None, ["prompts", "scoring"], deferred=["gateway"]) as own:
            request = await gather_inputs(
                responses, paths, study, own.client, encoding, read_choices(columns)
            )
            prepare_folder(out)
            name = study.name if isinstance(study, Study) and study.name else paths[0].stem
            # The gateway needs a database, and only the files can tell whether there is a judge to call.
            gateway = own.deferred if request.analysis.judge and not server else nullcontext()
            async with gateway, AsyncClient(server) if server else nullcontext(own.client) as client:
                if isinstance(request, ContentScoreRequest):
                    report = await _content_report(name, request, responses, client)
                else:
                    result = await client.score_credibility(request, responses)
                    shown = _first_of_each(responses, attrgetter("model", "manipulation", "condition"))
                    report = Report(name, result, responses=shown)
    write_files(out, report, render_html(report))
    show_report(report, json=json, folder=out)
    return exit_for_gate(report.result.gate.verdict if report.result.gate else None)


async def _content_report(
    name: str, request: ContentScoreRequest, responses: Answers, client: AsyncClient
) -> Report:
    judge_spend, warnings = await _grade(request, responses, client)
    marked = (each.for_scoring(each.marks) if each.marks else each for each in responses)
    result = await client.score_content(
        replace(request, analysis=replace(request.analysis, audit=None)), marked
    )
    result.judge_spend = judge_spend
    result.warnings += sorted(warnings)

    worst = worst_questions(result)
    shown = _first_of_each(responses.answers_to(worst), attrgetter("question"))
    return Report(
        name,
        result,
        document=request.document,
        questions=[question for question in request.questions if question.id in worst],
        responses=sorted(shown, key=lambda each: worst.index(each.question or "")),
    )


def _first_of_each(
    responses: Iterable[Response], group: Callable[[Response], object]
) -> list[StoredResponse]:
    """For the report to show."""
    seen, shown = Counter[object](), []
    for response in responses:
        seen[group(response)] += 1
        if seen[group(response)] <= _SHOWN_OF_EACH:
            shown.append(_as_stored(response))
    return shown


async def _grade(
    request: ContentScoreRequest, responses: Answers, client: AsyncClient
) -> tuple[Spend | None, set[str]]:
    """Give each answer its marks. Returns what the judge cost, and the warnings."""
    analysis, questions = request.analysis, {question.id: question for question in request.questions}
    ungraded = _check(request, questions, responses)
    judge_spend, warnings = None, set[str]()
    if not ungraded.count:
        return judge_spend, warnings

    def answers() -> Iterator[Placed]:
        return (each for each in responses.by_question() if each[1].needs_grading)

    sample = None if analysis.sample_size is None else _judge_sample(answers(), analysis.sample_size)
    has_source = bool(request.document) or ungraded.has_context
    need = ModelNeedRequest.of(request.questions, analysis.checker, has_source=has_source)
    is_slow = need and ungraded.has_text and (await client.prepare_entailment_model(need)).needed
    audit = AuditSampler(analysis.audit.size if analysis.audit else 0)
    drawn: list[Placed] = []
    pages = _pages(answers(), _PAGE_ANSWERS_FOR_THE_MODEL if is_slow else _PAGE_ANSWERS)
    for placed in checking(pages, ungraded.count):
        page = [response for _, response in placed]
        checked = None if sample is None else [at for at, each in enumerate(placed) if each[0] in sample]
        graded = await client.grade(
            GradeRequest.for_page(page, questions.__getitem__, request.document, analysis, checked)
        )
        for response, marks in zip(page, graded.grades, strict=True):
            response.marks = marks
        responses.update(placed)
        if analysis.audit:
            audit.offer(zip(page, graded.grades, strict=True))
            positions = {id(response): position for position, response in (*drawn, *placed)}
            drawn = [(positions[id(response)], response) for response, _ in audit.finish()]
        judge_spend = add_spend(judge_spend, graded.judge_spend)
        warnings.update(graded.warnings)
    if page := [response for _, response in drawn]:
        found = await client.audit_by_judge(
            GradeRequest.for_page(page, questions.__getitem__, None, analysis)
        )
        for response, grades in zip(page, found.audits, strict=True):
            response.audit, response.audited_by = grades, "judge"
        responses.update(drawn)
        judge_spend = add_spend(judge_spend, found.judge_spend)
        warnings.update(found.warnings)
    return judge_spend, warnings


@dataclass
class _Ungraded:
    count: int = 0
    has_text: bool = False
    has_context: bool = False


def _check(request: ContentScoreRequest, questions: dict[str, Question], responses: Answers) -> _Ungraded:
    """What scoring would refuse is refused before the judge is paid, and at its place among all responses."""
    rubrics = {name for each in request.questions for name in each.rubrics}
    check_analysis(
        request.analysis, "content", {each.group for each in request.questions if each.group}, rubrics
    )
    ungraded = _Ungraded()
    for position, response in enumerate(responses):
        question = questions.get(response.question)
        parts, rubric_parts = (len(question.parts), len(question.rubrics)) if question else (None, 0)
        check_response(position, response, parts, rubric_parts)
        ungraded.count += response.needs_grading
        ungraded.has_text |= bool(response.text)
        ungraded.has_context |= bool(response.text and response.context)
    return ungraded


def _judge_sample(answers: Iterable[Placed], size: int) -> set[int]:
    """The positions of the answers whose claims are to be checked."""
    sampler = JudgeSampler[int](size)
    sampler.offer(each for each in answers if each[1].text is not None)
    return set(sampler.finish()[0])


def _pages(answers: Iterable[Placed], count: int) -> Iterator[list[Placed]]:
    """A question's answers stay together where they fit, since equal ones in a page share a judge's call."""
    page: list[Placed] = []
    size = 0
    for position, answer in answers:
        if size > PAGE_BYTES or (len(page) >= count and answer.question != page[-1][1].question):
            yield page
            page, size = [], 0
        page.append((position, answer))
        size += len(msgspec.json.encode(answer))
    if page:
        yield page


def _as_stored(response: Response) -> StoredResponse:
    fields = shared_fields(response, StoredResponse)
    fields["id"] = response.id or ""
    if marks := fields.get("marks"):
        fields["wrong_because"] = marks.wrong_because
    return StoredResponse(**fields)
