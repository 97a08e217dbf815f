"""Routes that answer with something other than JSON: events, the report and exports."""

import asyncio
from typing import Annotated, Literal

from litestar import MediaType, Response, get
from litestar.params import HeaderParameter, QueryParameter
from litestar.response import Stream

from windvane.chassis import ndjson
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.report.html import POLICY, render_html
from windvane.report.junit import render_junit
from windvane.runs import events, exports
from windvane.runs.backend import Backend
from windvane.runs.reports import report_of
from windvane.runs.routes import RunId
from windvane_api.responses import StoredResponse
from windvane_api.runs import Run

_EVENTS, _CSV, _XML = "text/event-stream", "text/csv", "application/xml"

Format = Annotated[Literal["csv", "jsonl", "junit"], QueryParameter(description="The kind of file.")]
LastEventId = Annotated[
    str | None, HeaderParameter(name="Last-Event-ID", description="What a browser sends when it reconnects.")
]


@get("/v1/runs/{id:str}/events", operation_id="followRun", opt=openapi_extras(reply={_EVENTS: Run}))
async def follow_run(id: RunId, backend: Injected[Backend], last_event_id: LastEventId = None) -> Stream:
    """Follow a run as Server-Sent Events, each of which holds the whole run.

    `progress` comes at once and with every change. `end` comes last, when the run has ended or paused.
    """
    run = await backend.run(id)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    if not run.active and last_event_id == events.event_id(run):
        return Stream([], status_code=204)  # Any other answer makes a browser ask again.
    return Stream(events.events(backend, run), media_type=_EVENTS, headers=headers)


@get(
    "/v1/runs/{id:str}/report",
    operation_id="getReport",
    opt=openapi_extras(reply={"text/html": str}, errors=[409]),
)
async def get_report(id: RunId, backend: Injected[Backend]) -> Response[str]:
    """Read a run's report: one HTML file that loads nothing else."""
    report = await report_of(backend, await backend.run(id))
    page = await asyncio.to_thread(render_html, report)
    return Response(page, media_type=MediaType.HTML, headers={"Content-Security-Policy": POLICY})


@get(
    "/v1/runs/{id:str}/export",
    operation_id="exportRun",
    opt=openapi_extras(reply={ndjson.MEDIA_TYPE: StoredResponse, _CSV: str, _XML: str}, errors=[409]),
)
async def export_run(id: RunId, backend: Injected[Backend], format: Format = "jsonl") -> Stream:
    """Download every response as JSON Lines or CSV, or the gate's verdicts as JUnit XML.

    JSON Lines keeps each text exactly. CSV shows control characters as signs, and puts an apostrophe
    before a text that a spreadsheet would take for a formula.
    """
    run = await backend.run(id)
    extension = "xml" if format == "junit" else format
    headers = {"Content-Disposition": f'attachment; filename="{run.id}.{extension}"'}
    if format == "junit":
        xml = await asyncio.to_thread(render_junit, await report_of(backend, run))
        return Stream([xml], media_type=_XML, headers=headers)
    if format == "csv":
        return Stream(exports.as_csv(backend, run), media_type=_CSV, headers=headers)
    return Stream(exports.as_jsonl(backend, run), media_type=ndjson.MEDIA_TYPE, headers=headers)


ROUTES = [follow_run, get_report, export_run]
