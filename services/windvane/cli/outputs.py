"""A result for people and for pipelines: in the terminal, and as files."""

import sys
from collections.abc import AsyncIterable
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile

import msgspec

from windvane.cli.own_files import require_own, with_digest
from windvane.cli.streams import reader_has_left
from windvane.cli.terminal import as_json, print_json, print_status, print_table, print_text
from windvane.report.junit import render_junit
from windvane.report.markdown import render_markdown
from windvane.report.model import Report
from windvane.report.plain_text import one_line
from windvane.report.summary import summarise
from windvane.report.tables import summary_tables

_FILES = ("result.json", "report.html", "junit.xml", "summary.md")
_WARNINGS = 10
_TONES = {"good": "bold green", "bad": "bold red", "open": "bold yellow", "plain": "bold"}


def check_folder(folder: Path) -> None:
    require_own((folder / name for name in _FILES), "Move it, or name another folder with --out.")


def prepare_folder(folder: Path) -> None:
    """Find out now that it can be written to, and leave no earlier result to be taken for this one."""
    check_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    TemporaryFile(dir=folder).close()
    for name in _FILES:
        (folder / name).unlink(missing_ok=True)


def write_files(folder: Path, report: Report, page: str) -> None:
    check_folder(folder)  # A run may take hours.
    summary = with_digest(render_markdown(report))
    contents = (as_json(report.result).decode(), page, render_junit(report), summary)
    for name, content in zip(_FILES, contents, strict=True):
        (folder / name).write_text(content, encoding="utf-8")


def show_report(report: Report, *, json: bool, folder: Path | None = None) -> None:
    if json:
        print_json(msgspec.to_builtins(report.result) | ({"run": report.run} if report.run else {}))
    else:
        _print_summary(report)
    if folder:
        print_status(f"\nThe full report is {folder / 'report.html'}")


async def write_stream(pieces: AsyncIterable[bytes], file: Path | None) -> None:
    """To stdout, or to a file that appears only once it is whole."""
    if file is None:
        async for piece in pieces:
            sys.stdout.buffer.write(piece)
            if reader_has_left():
                return
        sys.stdout.flush()
        return
    # A device or a pipe cannot be put in place afterwards.
    unfinished = file if is_special(file) else file.with_name(f"{file.name}.{token_hex(4)}.part")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with unfinished.open("wb") as output:
            async for piece in pieces:
                output.write(piece)
        unfinished.replace(file)
    finally:
        if unfinished != file:
            unfinished.unlink(missing_ok=True)


def is_special(file: Path) -> bool:
    return file.is_symlink() or (file.exists() and not file.is_file())


def _print_summary(report: Report) -> None:
    summary = summarise(report)
    print_text(f"\n{one_line(summary.headline.claim)}", _TONES[summary.headline.tone])
    if summary.headline.evidence:
        print_text(one_line(summary.headline.evidence))
    for caution in summary.cautions:
        print_text(one_line(caution), "dim")
    for table in summary_tables(report.result):
        print_table(table)
    if warnings := report.result.warnings:
        print_text()
        for warning in warnings[:_WARNINGS]:
            print_text(f"! {one_line(warning)}", "yellow")
        if len(warnings) > _WARNINGS:
            print_text(f"! The report has {len(warnings) - _WARNINGS:,} more.", "yellow")
