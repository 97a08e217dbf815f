"""The commands that look at stored runs, and start no work."""

from http import HTTPStatus
from pathlib import Path

from windvane.cli.hosting import connect
from windvane.cli.inputs.flags import read_tags
from windvane.cli.outputs import prepare_folder, show_report, write_files, write_stream
from windvane.cli.progress import progress_summary
from windvane.cli.terminal import print_json, print_status, print_table, print_text
from windvane.report.formatting import MISSING, run_cost, with_interval
from windvane.report.labels import formatter
from windvane.report.model import Report
from windvane.report.tables import Table
from windvane.report.wrong_replies import fetch_wrong_replies
from windvane_api import AsyncClient, ProblemError, Run
from windvane_api.async_client import ExportFormat
from windvane_api.runs import Result, Status

_STORE = ("runs",)
_STORE_AND_SCORING = ("runs", "scoring")


async def list_runs(
    name: str | None,
    status: Status | None,
    tags: list[str] | None,
    limit: int,
    server: str | None,
    json: bool,
) -> None:
    async with connect(server, _STORE) as windvane:
        page = await windvane.client.run_page(name=name, status=status, tags=read_tags(tags), limit=limit)
    if json:
        print_json(page.items)
    elif page.items:
        header = ["Run", "Study", "Status", "Answered", "Figure", "Gate", "Cost", "Started"]
        print_table(Table("", header, [*map(_row, page.items)]))
    elif name or status or tags:
        print_status("No run matches.")
    else:
        print_status("There are no runs yet. `windvane run STUDY.yaml` starts one.")


async def show_run(run_id: str, out: Path | None, server: str | None, json: bool) -> None:
    async with connect(server, _STORE_AND_SCORING) as windvane:
        run = await windvane.client.run(run_id)
        if out:
            prepare_folder(out)
        if not json:
            print_text(_status_line(run))
        await present(windvane.client, run, out, json)


async def cancel_run(run_id: str, server: str | None, json: bool) -> None:
    async with connect(server, _STORE) as windvane:
        run = await windvane.client.cancel(run_id)
    if json:
        print_json(run)
    else:
        print_text(_status_line(run))


async def compare_runs(run_id: str, baseline: str, server: str | None, json: bool) -> None:
    async with connect(server, _STORE_AND_SCORING) as windvane:
        run = await windvane.client.run(run_id)
        result = await windvane.client.comparison(run_id, baseline)
    show_report(Report(run.name, result, run), json=json)


async def name_reference(run_id: str, server: str | None) -> None:
    async with connect(server, _STORE) as windvane:
        run = await windvane.client.name_reference(run_id)
    print_status(f"Later runs of {run.name} are held against {run.id}.")


async def export_run(run_id: str, format: ExportFormat, out: Path | None, server: str | None) -> None:
    async with connect(server, _STORE_AND_SCORING) as windvane:
        await write_stream(windvane.client.export(run_id, format), out)


async def delete_run(run_id: str, server: str | None) -> None:
    async with connect(server, _STORE) as windvane:
        await windvane.client.delete(run_id)
    print_status(f"Run {run_id} is erased.")


async def present(client: AsyncClient, run: Run, folder: Path | None, json: bool) -> Result | None:
    """Show a run's result and write its files, if it has a result."""
    try:
        result = await client.result(run.id)
    except ProblemError as error:
        if error.problem.status != HTTPStatus.CONFLICT:
            raise
        if json:
            print_json({"run": run})
        return None
    responses = await fetch_wrong_replies(client, run.id, result) if folder else []
    report = Report(run.name, result, run, responses=responses)
    if folder:
        write_files(folder, report, await client.report(run.id))
    show_report(report, json=json, folder=folder)
    return result


def _status_line(run: Run) -> str:
    reason = f" {run.reason}" if run.reason and not run.active else ""
    return f"Run {run.id} of {run.name}: {run.status}, {progress_summary(run).rstrip('.')}.{reason}"


def _row(run: Run) -> list[str]:
    return [
        run.id,
        run.title or run.name,
        run.status,
        f"{run.progress.answered:,}/{run.progress.total:,}",
        ", ".join(f"{each.metric} {with_interval(each, formatter(each.metric))}" for each in run.headline[:3])
        or MISSING,
        run.gate_verdict or MISSING,
        MISSING if run.cost_usd is None else run_cost(run),
        f"{run.created_at.astimezone():%Y-%m-%d %H:%M}",
    ]
