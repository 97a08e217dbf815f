"""The route that keeps posted answers as a run."""

import asyncio
from hashlib import sha256
from typing import Annotated, Any

import msgspec
from litestar import Request, Response, post
from litestar.params import QueryParameter

from windvane.chassis import ndjson
from windvane.chassis.openapi import IdempotencyKey, openapi_extras
from windvane.chassis.service import Injected
from windvane.runs import lifecycle
from windvane.runs.backend import Backend
from windvane.runs.planning.imported_study import imported_study
from windvane_api import limits
from windvane_api.imports import ImportedResponse, ImportRequest
from windvane_api.runs import Run

Wait = Annotated[bool, QueryParameter(description="False replies at once, before the answers are scored.")]


@post(
    "/v1/runs/import",
    operation_id="importRun",
    status_code=201,
    request_max_body_size=limits.IMPORT_BYTES,
    opt=openapi_extras(
        request={"application/json": ImportRequest, ndjson.MEDIA_TYPE: ImportedResponse}, errors=[422]
    ),
)
async def import_run(
    request: Request[Any, Any, Any],
    backend: Injected[Backend],
    wait: Wait = True,
    idempotency_key: IdempotencyKey = None,
) -> Response[Run]:
    """Keep answers that were made elsewhere as a run, with its report, review, series and deliveries.

    It takes the reply of `/v1/responses/read` as it is. No model under test is ever called. The reply comes
    when the answers are scored, or after ten seconds with the run still `running`.
    """
    head, pages = await ndjson.read_batch(request, ImportRequest, ImportedResponse)
    posted, digest = list[ImportedResponse](), sha256(msgspec.json.encode(head, order="deterministic"))
    async for page in pages:
        posted += page
        digest.update(msgspec.json.encode(page, order="deterministic"))
    imported = await asyncio.to_thread(imported_study, head, posted)
    run = await lifecycle.keep(backend, imported, head.warnings, idempotency_key, digest.digest())
    if wait:
        await lifecycle.wait_for_score(backend, run)
    return Response((await backend.get_run(run.id)).to_wire(), headers={"Location": f"/v1/runs/{run.id}"})


ROUTES = [import_run]
