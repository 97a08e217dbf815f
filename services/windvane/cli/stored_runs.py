"""The commands that look at stored runs, and start no work."""

from http import HTTPStatus
from pathlib import Path

from windvane.cli.hosting import reach
from windvane.cli.outputs import prepare_folder, show_report, write_files, write_stream
from windvane.cli.progress import dollars, progress_of
from windvane.cli.terminal import say, say_json, say_table, tell
from windvane.report.formatting import MISSING
from windvane.report.model import Report
from windvane.report.tables import Table
from windvane_api import AsyncClient, ProblemError, Run
from windvane_api.async_client import ExportFormat

_STORE = ("runs",)
_STORE_AND_SCORING = ("runs", "scoring")


async def list_runs(name: str | None, limit: int, server: str | None, json: bool) -> None:
    async with reach(server, _STORE) as windvane:
        page = await windvane.client.run_page(name=name, limit=limit)
    if json:
        say_json(page.items)
    elif page.items:
        header = ["Run", "Study", "Status", "Answered", "Gate", "Cost", "Started"]
        say_table(Table("", header, [*map(_row, page.items)]))
    else:
        tell("There are no runs yet. `windvane run STUDY.yaml` starts one.")


async def show_run(run_id: str, out: Path | None, server: str | None, json: bool) -> None:
    async with reach(server, _STORE_AND_SCORING) as windvane:
        run = await windvane.client.run(run_id)
        if out:
            prepare_folder(out)
        if not json:
            say(_in_a_line(run))
        await present(windvane.client, run, out, json)


async def cancel_run(run_id: str, server: str | None, json: bool) -> None:
    async with reach(server, _STORE) as windvane:
        run = await windvane.client.cancel(run_id)
    if json:
        say_json(run)
    else:
        say(_in_a_line(run))


async def compare_runs(run_id: str, baseline: str, server: str | None, json: bool) -> None:
    async with reach(server, _STORE_AND_SCORING) as windvane:
        run = await windvane.client.run(run_id)
        result = await windvane.client.comparison(run_id, baseline)
    show_report(Report(run.name, result, run), json=json)


async def export_run(run_id: str, format: ExportFormat, out: Path | None, server: str | None) -> None:
    async with reach(server, _STORE_AND_SCORING) as windvane:
        await write_stream(windvane.client.export(run_id, format), out)


async def delete_run(run_id: str, server: str | None) -> None:
    async with reach(server, _STORE) as windvane:
        await windvane.client.delete(run_id)
    tell(f"Run {run_id} is erased.")


async def present(client: AsyncClient, run: Run, folder: Path | None, json: bool) -> None:
    """Show a run's result and write its files, if it has a result."""
    try:
        report = Report(run.name, await client.result(run.id), run)
    except ProblemError as error:
        if error.problem.status != HTTPStatus.CONFLICT:
            raise
        if json:
            say_json({"run": run})
        return
    if folder:
        write_files(folder, report, await client.report(run.id))
    show_report(report, json=json, folder=folder)


def _in_a_line(run: Run) -> str:
    reason = f" {run.reason}" if run.reason and not run.active else ""
    return f"Run {run.id} of {run.name}: {run.status}, {progress_of(run).rstrip('.')}.{reason}"


def _row(run: Run) -> list[str]:
    return [
        run.id,
        run.name,
        run.status,
        f"{run.progress.answered:,}/{run.progress.total:,}",
        run.gate_verdict or MISSING,
        MISSING if run.cost_usd is None else dollars(run.cost_usd),
        f"{run.created_at.astimezone():%Y-%m-%d %H:%M}",
    ]
