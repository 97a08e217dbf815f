"""`windvane questions`."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from windvane.chassis.decoding import convert
from windvane.chassis.settings import Settings
from windvane.cli.exit_status import Exit
from windvane.cli.hosting import connect
from windvane.cli.inputs.document_files import read_documents
from windvane.cli.progress import showing_steps
from windvane.cli.signals import run_until_signal
from windvane.cli.terminal import print_error, print_json, print_status, print_text
from windvane.formats.question_writer import write_csv, write_xlsx
from windvane.report.plain_text import one_line
from windvane.report.written_questions import advice, estimate_sentence, progress_sentence
from windvane_api import AsyncClient
from windvane_api.problems import invalid
from windvane_api.writing import WriteRequest, WrittenQuestions

_WRITERS = {".csv": write_csv, ".xlsx": write_xlsx}
_AGAIN = "The same command carries on, and pays for nothing twice."


async def write_table(
    paths: list[Path],
    fields: dict[str, Any],
    out: Path,
    *,
    dry_run: bool,
    encoding: str | None,
    server: str | None,
    json: bool,
) -> Exit:
    """`fields` are those of the request, with None for what was not given."""
    if not dry_run:
        _prepare_file(out)
    given = {name: value for name, value in fields.items() if value is not None}
    request = convert(given | {"document": await read_documents(paths, encoding)}, WriteRequest)
    async with connect(server, ["prompts", "gateway", "scoring"]) as windvane:
        request.max_drafts = 0
        request.so_far = planned = await windvane.client.write_questions(request)
        (print_text if dry_run and not json else print_status)(estimate_sentence(planned))
        for warning in planned.warnings:
            print_status(f"! {one_line(warning)}")
        if not dry_run and await run_until_signal(_write(request, windvane.client)):
            print_status(f"Stopped. {_AGAIN}")
            return Exit.UNFINISHED
    written = request.so_far
    if json:
        print_json(written)
    if dry_run:
        return Exit.OK
    _report(written, print_status if json else print_text, planned.warnings)
    if written.questions:
        _save(_WRITERS[out.suffix.lower()](written.questions), out)
        print_status(f"Wrote {out}. {advice(written)}")
    if written.status == "budget_spent":
        print_error(f"The next call could pass the budget, so raise --budget-usd. {_AGAIN}")
    elif not written.questions:
        print_error("No draft passed the checks, so nothing was written. Try a stronger model.")
    return Exit.OK if written.questions and written.status == "finished" else Exit.UNFINISHED


async def _write(request: WriteRequest, client: AsyncClient) -> None:
    with showing_steps() as show:
        async for written in client.watch_writing(request):
            request.so_far = written
            if written.status == "unfinished":
                show(len(written.questions), request.count, progress_sentence(written))


def _report(written: WrittenQuestions, say: Callable[[str], None], shown: list[str]) -> None:
    say(progress_sentence(written))
    for reason, count in written.dropped.items():
        say(f"{count:6,}  {reason}")
    for warning in written.warnings:
        if warning not in shown:
            print_status(f"! {one_line(warning)}")


def _prepare_file(out: Path) -> None:
    """Find out before paying that it can be written, and that nobody's edits are lost."""
    if out.suffix.lower() not in _WRITERS:
        raise invalid(f"--out names {out.name}, which is no table.", "End it in .csv or .xlsx.")
    if out.exists() and not _record_of(out.read_bytes()).exists():
        raise invalid(
            "it is there already, and may hold your edits.", "Name another with --out.", file=str(out)
        )
    out.parent.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=out.parent).close()


def _save(table: bytes, out: Path) -> None:
    _prepare_file(out)  # Writing may take an hour.
    out.write_bytes(table)
    with suppress(OSError):
        _record_of(table).parent.mkdir(parents=True, exist_ok=True)
        _record_of(table).touch()


def _record_of(table: bytes) -> Path:
    """It exists for each table that this command wrote."""
    return Settings.from_env().home / "written" / sha256(table).hexdigest()
