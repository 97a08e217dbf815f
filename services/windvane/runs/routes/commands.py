"""Routes that start runs and change them."""

import asyncio
from io import BytesIO
from typing import Annotated, Any

from litestar import Request, Response, delete, post
from litestar.params import JSONBody, QueryParameter

from windvane.chassis.decoding import no_body
from windvane.chassis.openapi import IdempotencyKey, openapi_extras
from windvane.chassis.service import Injected
from windvane.runs import lifecycle
from windvane.runs.backend import Backend
from windvane.runs.planning.estimate import estimate
from windvane.runs.routes import RunId
from windvane.runs.study_json import decode_study
from windvane_api.plans import Plan
from windvane_api.runs import Rescore, Resume, Run
from windvane_api.studies import Study

Probe = Annotated[
    bool, QueryParameter(description="Also check that each model is there. This pays for nothing.")
]


@post(
    "/v1/runs",
    operation_id="submitRun",
    status_code=202,
    opt=openapi_extras(request={"application/json": Study}, errors=[422]),
)
async def submit_run(
    request: Request[Any, Any, Any], backend: Injected[Backend], idempotency_key: IdempotencyKey = None
) -> Response[Run]:
    """Start a run of a study.

    Whatever can be known to be wrong without calling a model is refused here. `Location` names the run.
    """
    run = await lifecycle.submit(backend, await _read_study(request), idempotency_key)
    return Response(run.to_wire(), headers={"Location": f"/v1/runs/{run.id}"})


async def _read_study(request: Request[Any, Any, Any]) -> Study:
    """Litestar would hold the body beside the study until the reply is sent."""
    buffer = BytesIO()
    async for chunk in request.stream():
        buffer.write(chunk)
    if not (body := buffer.getvalue()):
        raise no_body()
    return await asyncio.to_thread(decode_study, body)


@post("/v1/estimates", operation_id="estimateStudy", status_code=200, opt=openapi_extras(errors=[502, 504]))
async def estimate_study(data: JSONBody[Study], backend: Injected[Backend], probe: Probe = False) -> Plan:
    """Estimate a study's calls, tokens, cost and time, and the difference that it could detect.

    No model is called. A faulty study is refused as at submission, but only `probe` minds a missing key.
    """
    return await estimate(backend, data, probe=probe)


@post("/v1/runs/{id:str}/cancel", operation_id="cancelRun", status_code=200)
async def cancel_run(id: RunId, backend: Injected[Backend]) -> Run:
    """Stop a run and keep what was answered. A run that has ended stays as it is."""
    await lifecycle.cancel(backend, await backend.get_run(id))
    return (await backend.get_run(id)).to_wire()


@post("/v1/runs/{id:str}/resume", operation_id="resumeRun", status_code=200)
async def resume_run(id: RunId, backend: Injected[Backend], data: JSONBody[Resume | None] = None) -> Run:
    """Ask for what is missing or failed, with a new budget if one is given."""
    await lifecycle.resume(backend, await backend.get_run(id), data or Resume())
    return (await backend.get_run(id)).to_wire()


@post(
    "/v1/runs/{id:str}/rescore", operation_id="rescoreRun", status_code=200, opt=openapi_extras(errors=[409])
)
async def rescore_run(id: RunId, backend: Injected[Backend], data: JSONBody[Rescore | None] = None) -> Run:
    """Grade and score a stopped run again, with corrected expected answers or a new analysis.

    No model under test is called. People's corrections stand, as does each verdict of the judge that still
    applies. The reply comes when this is done, or after ten seconds with the run still `running`.
    """
    await lifecycle.rescore(backend, await backend.get_run(id), data or Rescore())
    return (await backend.get_run(id)).to_wire()


@post(
    "/v1/runs/{id:str}/reference",
    operation_id="nameReference",
    status_code=200,
    opt=openapi_extras(errors=[409]),
)
async def name_reference(id: RunId, backend: Injected[Backend]) -> Run:
    """Make a run both the reference and the last pass of its series, whatever its verdict.

    That is how a team accepts a known loss.
    """
    await lifecycle.name_reference(backend, await backend.get_run(id))
    return (await backend.get_run(id)).to_wire()


@delete("/v1/runs/{id:str}", operation_id="deleteRun", opt=openapi_extras(errors=(502,)))
async def delete_run(id: RunId, backend: Injected[Backend]) -> None:
    """Erase a run with its study, responses, result and copy in MLflow. One that is under way stops."""
    await lifecycle.delete(backend, await backend.get_run(id, or_expired=True))


ROUTES = [
    submit_run,
    estimate_study,
    cancel_run,
    resume_run,
    rescore_run,
    name_reference,
    delete_run,
]
