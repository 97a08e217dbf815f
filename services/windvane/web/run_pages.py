"""The list of runs, and one run: its progress, its controls, its report and its exports."""

from collections.abc import AsyncIterator
from http import HTTPStatus

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery
from litestar.response import Stream

from windvane.chassis.decoding import convert
from windvane.chassis.service import Injected
from windvane.formats.tree import Tree
from windvane.formats.xlsx_writer import XLSX
from windvane.report.model import Report
from windvane.report.summary import summarise
from windvane.web.forms import AnyRequest, Form
from windvane.web.site import PRIVATE, Site, report_page, see_other
from windvane_api import ProblemError, Run
from windvane_api.async_client import ExportFormat
from windvane_api.runs import Result, Resume, Status

RUNS_A_PAGE = 50

_FILES = {
    "xlsx": ("xlsx", XLSX),
    "csv": ("csv", "text/csv"),
    "jsonl": ("jsonl", "application/x-ndjson"),
    "junit": ("xml", "application/xml"),
}


@get(["/", "/ui"])
async def list_runs(
    site: Injected[Site],
    name: FromQuery[str] = "",
    status: FromQuery[str] = "",
    tag: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    key, _, value = (tag if ":" in tag else tag.replace("=", ":", 1)).partition(":")
    runs = await site.runs.run_page(
        name=name.strip() or None,
        status=convert(status, Status) if status else None,  # type: ignore[arg-type]
        tags={key.strip(): value.strip()} if tag.strip() else None,
        limit=RUNS_A_PAGE,
        cursor=cursor,
    )
    filters = {"name": name, "status": status, "tag": tag}
    return await site.page("runs", runs=runs, filters=filters, is_first_page=cursor is None)


@get("/ui/runs/{run_id:str}")
async def show_run(site: Injected[Site], run_id: FromPath[str]) -> Response[str]:
    return await _run_page(site, await site.runs.run(run_id))


@post("/ui/runs/{run_id:str}/cancel")
async def cancel_run(site: Injected[Site], run_id: FromPath[str]) -> Response[str]:
    try:
        run = await site.runs.cancel(run_id)
    except ProblemError as error:
        return await _run_page(site, await site.runs.run(run_id), error)
    return see_other(f"/ui/runs/{run.id}")


@post("/ui/runs/{run_id:str}/resume")
async def resume_run(site: Injected[Site], run_id: FromPath[str], request: AnyRequest) -> Response[str]:
    fields = (await Form.of(request)).fields
    if "no_budget" in fields:
        fields = {"no_budget": "true"}
    try:
        wish = Tree(None, "").convert(fields, Resume)
        run = await site.runs.resume(run_id, budget_usd=wish.budget_usd, no_budget=wish.no_budget)
    except ProblemError as error:
        return await _run_page(site, await site.runs.run(run_id), error)
    return see_other(f"/ui/runs/{run.id}")


@get("/ui/runs/{run_id:str}/report")
async def show_report(site: Injected[Site], run_id: FromPath[str]) -> Response[str]:
    return report_page(await site.runs.report(run_id), run_id)


@get("/ui/runs/{run_id:str}/report.html")
async def save_report(site: Injected[Site], run_id: FromPath[str]) -> Response[str]:
    run = await site.runs.run(run_id)
    return Response(await site.runs.report(run.id), media_type="text/html", headers=_saved_as(run, "html"))


@get("/ui/runs/{run_id:str}/export")
async def save_export(site: Injected[Site], run_id: FromPath[str], format: FromQuery[ExportFormat]) -> Stream:
    run = await site.runs.run(run_id)
    pieces = site.runs.export(run.id, format)
    first = await anext(pieces, b"")  # A refusal comes now, while it can still be shown as a page.

    async def whole() -> AsyncIterator[bytes]:
        yield first
        async for piece in pieces:
            yield piece

    ending, media_type = _FILES[format]
    return Stream(whole(), media_type=media_type, headers=_saved_as(run, ending))


async def _run_page(site: Site, run: Run, refusal: ProblemError | None = None) -> Response[str]:
    result = None if run.active else await result_if_any(site, run)
    return await site.page(
        "run",
        refusal.problem.status if refusal else 200,
        run=run,
        result=result,
        summary=summarise(Report(run.name, result, run)) if result else None,
        refusal=refusal,
        rest_usd=_cost_of_finishing(run),
    )


def _cost_of_finishing(run: Run) -> float | None:
    """At what an answer has cost so far."""
    answered = run.progress.answered
    return run.cost_usd * (run.progress.total - answered) / answered if run.cost_usd and answered else None


async def result_if_any(site: Site, run: Run) -> Result | None:
    try:
        return await site.runs.result(run.id)
    except ProblemError as error:
        if error.problem.status != HTTPStatus.CONFLICT:
            raise
        return None


def _saved_as(run: Run, ending: str) -> dict[str, str]:
    return PRIVATE | {"Content-Disposition": f'attachment; filename="{run.id}.{ending}"'}


ROUTES = [list_runs, show_run, cancel_run, resume_run, show_report, save_report, save_export]
