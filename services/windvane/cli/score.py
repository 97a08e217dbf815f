"""`windvane score`."""

from pathlib import Path

import msgspec

from windvane.cli.exit_status import Exit, exit_for_gate
from windvane.cli.hosting import connect
from windvane.cli.inputs.score_request import gather_request
from windvane.cli.inputs.study_file import read_study_or_rules
from windvane.cli.outputs import prepare_folder, show_report, write_files
from windvane.report.html import render_html
from windvane.report.model import Report, worst_questions
from windvane_api import AsyncClient, ContentResponse, ContentScoreRequest, CredibilityScoreRequest, Study
from windvane_api.grading import GradeRequest
from windvane_api.responses import Response, StoredResponse

_PAGE = 200
_SHOWN_OF_EACH_QUESTION = 200


async def score_files(
    paths: list[Path],
    study_path: Path | None,
    out: Path,
    server: str | None,
    json: bool,
    encoding: str | None,
) -> Exit:
    study = await read_study_or_rules(study_path, encoding) if study_path else None
    async with connect(None, ["prompts", "scoring"]) as own:
        request = await gather_request(paths, study, own.client.read_responses, own.client.trials, encoding)
    prepare_folder(out)
    name = study.name if isinstance(study, Study) and study.name else paths[0].stem
    async with connect(server, ["scoring", "gateway"] if request.analysis.judge else ["scoring"]) as windvane:
        if isinstance(request, ContentScoreRequest):
            report = await _content_report(name, request, windvane.client)
        else:
            report = await _credibility_report(name, request, windvane.client)
    write_files(out, report, render_html(report))
    show_report(report, json=json, folder=out)
    return exit_for_gate(report.result.gate.verdict if report.result.gate else None)


async def _credibility_report(name: str, request: CredibilityScoreRequest, client: AsyncClient) -> Report:
    result = await client.score_credibility(request)
    return Report(name, result, responses=[*map(_as_stored, request.responses)])


async def _content_report(name: str, request: ContentScoreRequest, client: AsyncClient) -> Report:
    if request.analysis.judge:
        # Asked first, so that the figures and the replies in the report rest on the same verdicts.
        await _mark(request.responses, request, client, claims=False)
    result = await client.score_content(request)
    shown: dict[str, list[ContentResponse]] = {question: [] for question in worst_questions(result)}
    for response in request.responses:
        if response.question in shown and len(shown[response.question]) < _SHOWN_OF_EACH_QUESTION:
            shown[response.question].append(response)
    responses = [response for group in shown.values() for response in group]
    await _mark(responses, request, client, claims=request.analysis.checker == "lexical")
    questions = [question for question in request.questions if question.id in shown]
    return Report(name, result, questions=questions, responses=[*map(_as_stored, responses)])


async def _mark(
    responses: list[ContentResponse], request: ContentScoreRequest, client: AsyncClient, *, claims: bool
) -> None:
    """Give each response its marks. A judge's earlier verdicts among them are not paid for again."""
    questions = {question.id: question for question in request.questions}
    for start in range(0, len(responses), _PAGE):
        page = responses[start : start + _PAGE]
        asked = GradeRequest(
            questions=[*{response.question: questions[response.question] for response in page}.values()],
            responses=page,
            judge=request.analysis.judge,
            document=request.document if claims else None,
            check_claims_of=None if claims else [],
        )
        for response, marks in zip(page, (await client.grade(asked)).grades, strict=True):
            response.marks = marks


def _as_stored(response: Response) -> StoredResponse:
    fields = msgspec.structs.asdict(response)
    fields.pop("grades", None)  # Its marks hold them.
    fields["id"] = response.id or ""
    return StoredResponse(**fields)
