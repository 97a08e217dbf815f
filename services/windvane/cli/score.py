"""`windvane score`. Like a run, it has the answers graded page by page, and then scores their marks."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

import msgspec
from msgspec.structs import replace

from windvane.chassis.model_calls import add_spend
from windvane.chassis.pagination import PAGE_BYTES
from windvane.cli.exit_status import Exit, exit_for_gate
from windvane.cli.hosting import connect
from windvane.cli.inputs.score_request import gather_request
from windvane.cli.inputs.study_file import read_study_or_rules
from windvane.cli.outputs import prepare_folder, show_report, write_files
from windvane.cli.progress import checking
from windvane.formats.columns import read_choices
from windvane.report.html import render_html
from windvane.report.model import Report, worst_questions
from windvane.scoring.grader_error.judge_audit import AuditSampler
from windvane.scoring.validation import check_analysis, check_response
from windvane_api import AsyncClient, ContentResponse, ContentScoreRequest, Study
from windvane_api.analysis import Analysis
from windvane_api.generations import Spend
from windvane_api.grading import AnswerLabel, GradeRequest, JudgeSampleRequest, ModelNeedRequest
from windvane_api.responses import Response, StoredResponse, shared_fields

_PAGE_ANSWERS = 2_000
_PAGE_ANSWERS_FOR_THE_MODEL = 16  # So that the progress moves.
_SHOWN_OF_EACH_QUESTION = 200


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
    async with connect(None, ["prompts", "scoring"], deferred=["gateway"]) as own:
        request = await gather_request(paths, study, own.client, encoding, read_choices(columns))
        prepare_folder(out)
        name = study.name if isinstance(study, Study) and study.name else paths[0].stem
        # The gateway needs a database, and only the files can tell whether there is a judge to call.
        gateway = own.deferred if request.analysis.judge and not server else nullcontext()
        async with gateway, AsyncClient(server) if server else nullcontext(own.client) as client:
            if isinstance(request, ContentScoreRequest):
                report = await _content_report(name, request, client)
            else:
                result = await client.score_credibility(request)
                report = Report(name, result, responses=[*map(_as_stored, request.responses)])
    write_files(out, report, render_html(report))
    show_report(report, json=json, folder=out)
    return exit_for_gate(report.result.gate.verdict if report.result.gate else None)


async def _content_report(name: str, request: ContentScoreRequest, client: AsyncClient) -> Report:
    judge_spend, warnings = await _grade(request, client)
    marked = (each.for_scoring(each.marks) if each.marks else each for each in request.responses)
    result = await client.score_content(
        replace(request, responses=[], analysis=replace(request.analysis, audit=None)), marked
    )
    result.judge_spend = judge_spend
    result.warnings += sorted(warnings)

    shown: dict[str, list[StoredResponse]] = {question: [] for question in worst_questions(result)}
    for response in request.responses:
        if response.question in shown and len(shown[response.question]) < _SHOWN_OF_EACH_QUESTION:
            shown[response.question].append(_as_stored(response))
    questions = [question for question in request.questions if question.id in shown]
    return Report(
        name,
        result,
        document=request.document,
        questions=questions,
        responses=[each for group in shown.values() for each in group],
    )


async def _grade(request: ContentScoreRequest, client: AsyncClient) -> tuple[Spend | None, set[str]]:
    """Give each answer its marks. Returns what the judge cost, and the warnings."""
    questions = {question.id: question for question in request.questions}
    # What scoring would refuse is refused before the judge is paid, and at its place among all responses.
    rubrics = {name for each in request.questions for name in each.rubrics}
    check_analysis(
        request.analysis, "content", {each.group for each in request.questions if each.group}, rubrics
    )
    for position, response in enumerate(request.responses):
        question = questions.get(response.question)
        check_response(
            position,
            response,
            None if question is None else len(question.parts),
            len(question.rubrics) if question else 0,
        )

    answers = [each for each in request.responses if each.needs_grading]
    answers.sort(key=lambda each: each.question)
    sample = await _judge_sample(answers, request.analysis.sample_size, client)
    judge_spend, warnings = None, set[str]()
    has_source = bool(request.document) or any(each.context for each in answers if each.text)
    need = ModelNeedRequest.of(request.questions, request.analysis.checker, has_source=has_source)
    is_slow = (
        need and any(each.text for each in answers) and (await client.prepare_entailment_model(need)).needed
    )
    pages = _pages(answers, _PAGE_ANSWERS_FOR_THE_MODEL if is_slow else _PAGE_ANSWERS)
    for span in checking(pages, len(answers)):
        page = answers[span.start : span.stop]
        checked = None if sample is None else [at - span.start for at in span if at in sample]
        graded = await client.grade(
            GradeRequest.for_page(page, questions.__getitem__, request.document, request.analysis, checked)
        )
        for response, marks in zip(page, graded.grades, strict=True):
            response.marks = marks
        judge_spend = add_spend(judge_spend, graded.judge_spend)
        warnings.update(graded.warnings)
    if drawn := _audit_sample(answers, request.analysis):
        found = await client.audit_by_judge(
            GradeRequest.for_page(drawn, questions.__getitem__, None, request.analysis)
        )
        for response, audit in zip(drawn, found.audits, strict=True):
            response.audit, response.audited_by = audit, "judge"
        judge_spend = add_spend(judge_spend, found.judge_spend)
        warnings.update(found.warnings)
    return judge_spend, warnings


def _audit_sample(answers: Sequence[ContentResponse], analysis: Analysis) -> list[ContentResponse]:
    if analysis.audit is None:
        return []
    sampler = AuditSampler(analysis.audit.size)
    sampler.offer((each, each.marks) for each in answers if each.marks)
    return [response for response, _ in sampler.finish()]


async def _judge_sample(
    answers: Sequence[ContentResponse], size: int | None, client: AsyncClient
) -> set[int] | None:
    """The positions of the answers whose claims are to be checked. None stands for all."""
    if size is None:
        return None
    with_text = [at for at, each in enumerate(answers) if each.text is not None]
    labels = [AnswerLabel(**shared_fields(answers[at], AnswerLabel)) for at in with_text]
    sample = await client.judge_sample(JudgeSampleRequest(size=size, responses=labels))
    return {with_text[position] for position in sample.positions}


def _pages(answers: Sequence[ContentResponse], count: int) -> Iterator[range]:
    """A question's answers stay together where they fit, since equal ones in a page share a judge's call."""
    start = size = 0
    for at, answer in enumerate(answers):
        is_full = at - start >= count and answer.question != answers[at - 1].question
        if is_full or size > PAGE_BYTES:
            yield range(start, at)
            start, size = at, 0
        size += len(msgspec.json.encode(answer))
    if answers:
        yield range(start, len(answers))


def _as_stored(response: Response) -> StoredResponse:
    fields = shared_fields(response, StoredResponse)
    fields["id"] = response.id or ""
    if marks := fields.get("marks"):
        fields["wrong_because"] = marks.wrong_because
    return StoredResponse(**fields)
