"""Routes that read runs, with their responses, results, reports and exports."""

import asyncio
from typing import Annotated, Literal

from litestar import MediaType, Response, get
from litestar.params import QueryParameter
from litestar.response import Stream

from windvane.chassis import ndjson
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.pagination import DEFAULT_LIMIT, Cursor, Limit, cursor_offset
from windvane.chassis.service import Injected
from windvane.formats.xlsx_writer import XLSX
from windvane.report.html import POLICY, render_html
from windvane.report.junit import render_junit
from windvane.runs.backend import Backend, JobContext
from windvane.runs.results.compute import compare, result_json
from windvane.runs.results.exports import export_csv, export_jsonl, export_xlsx, load_report
from windvane.runs.results.history import series_of, with_overview
from windvane.runs.results.search import find_responses
from windvane.runs.routes import RunId
from windvane.runs.store import audit_log, runs
from windvane_api.problems import invalid
from windvane_api.responses import StoredResponse
from windvane_api.runs import Outcome, Result, Run, Series, Status
from windvane_api.studies import Study
from windvane_api.wire import Page

_CSV, _XML = "text/csv", "application/xml"

Format = Annotated[Literal["xlsx", "csv", "jsonl", "junit"], QueryParameter(description="The kind of file.")]
RunName = Annotated[str | None, QueryParameter(description="Only the runs of this name.")]
RunStatus = Annotated[Status | None, QueryParameter(description="Only the runs with this status.")]
Team = Annotated[str | None, QueryParameter(description="Only this team's runs. Admins see all teams.")]
Tag = Annotated[list[str] | None, QueryParameter(description="Only the runs with each such KEY:VALUE.")]
Model = Annotated[str | None, QueryParameter(description="Only this model's responses.")]
QuestionId = Annotated[str | None, QueryParameter(description="Only the responses to this question.")]
Unsure = Annotated[bool, QueryParameter(description="Only responses with a grade that is not `sure`.")]
WithOutcome = Annotated[Outcome | None, QueryParameter(description="Only responses that came out so.")]
Search = Annotated[str | None, QueryParameter(description="Only where reply or question holds these words.")]
BaselineRun = Annotated[str, QueryParameter(description="An earlier run's id, or `last_passed`.")]


@get("/v1/runs", operation_id="listRuns")
async def list_runs(
    backend: Injected[Backend],
    name: RunName = None,
    status: RunStatus = None,
    tag: Tag = None,
    team: Team = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[Run]:
    """List runs, the newest first."""
    before_key, tags = cursor_offset(cursor) or None, [*map(_split_tag, tag or ())]
    found = await runs.newest(
        backend.db, name=name, team=team, status=status, tags=tags, before_key=before_key, limit=limit + 1
    )
    next_cursor = str(found[limit - 1].key) if len(found) > limit else None
    return Page(
        items=[(await with_overview(backend, run)).to_wire() for run in found[:limit]],
        next_cursor=next_cursor,
    )


def _split_tag(tag: str) -> tuple[str, str]:
    key, colon, value = tag.partition(":")
    if not colon:
        raise invalid(f"{tag[:100]!r} has no value.", "Write KEY:VALUE.", path=("tag",))
    return key, value


@get("/v1/runs/{id:str}", operation_id="getRun")
async def get_run(id: RunId, backend: Injected[Backend]) -> Run:
    """Read a run's status, progress and totals."""
    return (await with_overview(backend, await backend.get_run(id))).to_wire()


@get("/v1/runs/{id:str}/series", operation_id="getSeries")
async def get_series(id: RunId, backend: Injected[Backend]) -> Series:
    """Read a run's series: each run's figures and served models, the last pass and the reference."""
    return await series_of(await JobContext.load(backend, await backend.get_run(id)))


@get(
    "/v1/runs/{id:str}/study",
    operation_id="getStudy",
    opt=openapi_extras(reply={MediaType.JSON.value: Study}),
)
async def get_study(id: RunId, backend: Injected[Backend]) -> Response[bytes]:
    """Read a run's study, with its paraphrases and any corrected expected answers."""
    return Response(await backend.study_json(await backend.get_run(id)), media_type=MediaType.JSON)


@get(
    "/v1/runs/{id:str}/result",
    operation_id="getResult",
    opt=openapi_extras(reply={MediaType.JSON.value: Result}, errors=[409]),
)
async def get_result(id: RunId, backend: Injected[Backend]) -> Response[bytes]:
    """Read a run's figures. Those of a run that stopped early are marked `partial`."""
    return Response(await result_json(backend, await backend.get_run(id)), media_type=MediaType.JSON)


@get("/v1/runs/{id:str}/comparison", operation_id="compareRuns", opt=openapi_extras(errors=[409]))
async def compare_runs(id: RunId, baseline_run: BaselineRun, backend: Injected[Backend]) -> Result:
    """Read a run's figures with paired verdicts against an earlier run. Neither run is changed."""
    return await compare(backend, await backend.get_run(id), baseline_run)


@get("/v1/runs/{id:str}/responses", operation_id="listResponses")
async def list_responses(
    id: RunId,
    backend: Injected[Backend],
    model: Model = None,
    question: QuestionId = None,
    unsure: Unsure = False,
    outcome: WithOutcome = None,
    search: Search = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[StoredResponse]:
    """List a run's responses, in the order of its models and trials.

    A page of long responses, or of a long search, may hold fewer than `limit`.
    """
    context = await JobContext.load(backend, await backend.get_run(id))
    spans, start = context.trials.spans(model, question), cursor_offset(cursor)
    async with backend.reading(context.run):
        return await find_responses(
            context, spans, start, limit, "unsure" if unsure else "all", outcome, search
        )


@get(
    "/v1/runs/{id:str}/report",
    operation_id="getReport",
    opt=openapi_extras(reply={"text/html": str}, errors=[409]),
)
async def get_report(id: RunId, backend: Injected[Backend]) -> Response[str]:
    """Read a run's report: one HTML file that loads nothing else."""
    report = await load_report(backend, await backend.get_run(id))
    page = await asyncio.to_thread(render_html, report)
    return Response(page, media_type=MediaType.HTML, headers={"Content-Security-Policy": POLICY})


@get(
    "/v1/runs/{id:str}/export",
    operation_id="exportRun",
    opt=openapi_extras(
        reply={ndjson.MEDIA_TYPE: StoredResponse, XLSX: str, _CSV: str, _XML: str}, errors=[409]
    ),
)
async def export_run(id: RunId, backend: Injected[Backend], format: Format = "jsonl") -> Stream:
    """Download every response as JSON Lines, XLSX or CSV, or the gate's verdicts as JUnit XML.

    JSON Lines keeps each text exactly. The tables show control characters as signs. In XLSX every text is
    a text cell, while CSV puts an apostrophe before one that a spreadsheet would take for a formula.
    """
    run = await backend.get_run(id)
    await audit_log.add(backend.db, run, "exported", format)
    extension = "xml" if format == "junit" else format
    headers = {"Content-Disposition": f'attachment; filename="{run.id}.{extension}"'}
    if format == "junit":
        xml = await asyncio.to_thread(render_junit, await load_report(backend, run))
        return Stream([xml], media_type=_XML, headers=headers)
    if format == "xlsx":
        return Stream(export_xlsx(backend, run), media_type=XLSX, headers=headers)
    if format == "csv":
        return Stream(export_csv(backend, run), media_type=_CSV, headers=headers)
    return Stream(export_jsonl(backend, run), media_type=ndjson.MEDIA_TYPE, headers=headers)


ROUTES = [
    list_runs,
    get_run,
    get_series,
    get_study,
    get_result,
    compare_runs,
    list_responses,
    get_report,
    export_run,
]
