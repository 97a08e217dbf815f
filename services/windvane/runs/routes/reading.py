"""Routes that read runs, their responses and their results."""

from typing import Annotated

from litestar import MediaType, Response, get
from litestar.params import QueryParameter

from windvane.chassis.openapi import openapi_extras
from windvane.chassis.pagination import DEFAULT_LIMIT, Cursor, Limit, cursor_offset
from windvane.chassis.service import Injected
from windvane.runs import results
from windvane.runs.backend import Backend
from windvane.runs.routes import RunId
from windvane.runs.store import responses, runs
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result, Run
from windvane_api.studies import Study
from windvane_api.wire import Page

RunName = Annotated[str | None, QueryParameter(description="Only the runs of this name.")]
Model = Annotated[str | None, QueryParameter(description="Only this model's responses.")]
QuestionId = Annotated[str | None, QueryParameter(description="Only the responses to this question.")]
Unsure = Annotated[bool, QueryParameter(description="Only responses with a grade that is not `sure`.")]
BaselineRun = Annotated[str, QueryParameter(description="An earlier run's id, or `last_passed`.")]


@get("/v1/runs", operation_id="listRuns")
async def list_runs(
    backend: Injected[Backend], name: RunName = None, limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[Run]:
    """List runs, the newest first."""
    found = await runs.newest(
        backend.db, name=name, before_key=cursor_offset(cursor) or None, limit=limit + 1
    )
    next_cursor = str(found[limit - 1].key) if len(found) > limit else None
    return Page(items=[run.public() for run in found[:limit]], next_cursor=next_cursor)


@get("/v1/runs/{id:str}", operation_id="getRun")
async def get_run(id: RunId, backend: Injected[Backend]) -> Run:
    """Read a run's status, progress and totals."""
    return (await backend.run(id)).public()


@get(
    "/v1/runs/{id:str}/study",
    operation_id="getStudy",
    opt=openapi_extras(reply={MediaType.JSON.value: Study}),
)
async def get_study(id: RunId, backend: Injected[Backend]) -> Response[bytes]:
    """Read a run's study, with its paraphrases and any corrected expected answers."""
    return Response(await backend.stored_study(await backend.run(id)), media_type=MediaType.JSON)


@get(
    "/v1/runs/{id:str}/result",
    operation_id="getResult",
    opt=openapi_extras(reply={MediaType.JSON.value: Result}, errors=[409]),
)
async def get_result(id: RunId, backend: Injected[Backend]) -> Response[bytes]:
    """Read a run's figures. Those of a run that stopped early are marked `partial`."""
    return Response(await results.result_of(backend, await backend.run(id)), media_type=MediaType.JSON)


@get("/v1/runs/{id:str}/comparison", operation_id="compareRuns", opt=openapi_extras(errors=[409]))
async def compare_runs(id: RunId, baseline_run: BaselineRun, backend: Injected[Backend]) -> Result:
    """Read a run's figures with paired verdicts against an earlier run. Neither run is changed."""
    return await results.compare(backend, await backend.run(id), baseline_run)


@get("/v1/runs/{id:str}/responses", operation_id="listResponses")
async def list_responses(
    id: RunId,
    backend: Injected[Backend],
    model: Model = None,
    question: QuestionId = None,
    unsure: Unsure = False,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[StoredResponse]:
    """List a run's responses, in the order of its models and trials.

    A page of long responses may hold fewer than `limit`.
    """
    run, start = await backend.run(id), cursor_offset(cursor)
    spans = (await backend.layout(run)).spans(model, question)
    spans = [range(max(start, span.start), span.stop) for span in spans]
    numbers = await responses.numbers(backend.db, run, spans, limit + 1, "unsure" if unsure else "all")
    page = await responses.read(backend.db, run, numbers[:limit])
    return Page(items=page, next_cursor=str(numbers[len(page)]) if len(page) < len(numbers) else None)


ROUTES = [list_runs, get_run, get_study, get_result, compare_runs, list_responses]
