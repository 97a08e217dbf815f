"""What a command prints. Results go to stdout and all else to stderr, and no text is ever read as markup."""

import asyncio
import re
import sys
from concurrent.futures import Future
from threading import Thread

import msgspec
from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from windvane.report.plain_text import one_line, sanitise
from windvane.report.tables import Table

_PIPED_WIDTH = 200  # A log has no right edge, so its tables need not wrap.

stdout = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED_WIDTH)
stderr = Console(highlight=False, stderr=True)


def print_text(text: str = "", style: str = "") -> None:
    stdout.print(Text(sanitise(text), style), soft_wrap=not stdout.is_terminal)


def print_status(text: str) -> None:
    stderr.print(Text(sanitise(text)), soft_wrap=True)


def print_error(text: str) -> None:
    stderr.print(Text.assemble(("Error: ", "bold red"), sanitise(text)), soft_wrap=True)


async def read_line(prompt: str) -> str:
    """Empty at the end of the input. A daemon thread reads, so that Ctrl-C need not wait for a line."""
    stderr.print(Text(prompt), end="")
    line: Future[str] = Future()
    Thread(target=lambda: line.set_result(sys.stdin.readline()), daemon=True).start()
    return await asyncio.wrap_future(line)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(as_json(value))
    sys.stdout.flush()


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def print_table(table: Table) -> None:
    """One that is too wide is cut up by model, which spares it that column."""
    if table.header[0] != "Model" or _width(table) <= stdout.width:
        _draw(table)
        return
    for model in dict.fromkeys(row[0] for row in table.rows):
        rows = [row[1:] for row in table.rows if row[0] == model]
        _draw(Table(f"{model}: {table.title}" if table.title else model, table.header[1:], rows))


def _width(table: Table) -> int:
    return sum(max(map(len, column)) + 2 for column in zip(table.header, *table.rows, strict=True))


def _draw(table: Table) -> None:
    # A run's id is there to be copied, so it stays in one piece.
    columns = (Column(Text(one_line(name)), overflow="fold", no_wrap=name == "Run") for name in table.header)
    drawn = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    is_tight = _width(table) > stdout.width
    for row in table.rows:
        cells = map(one_line, row)
        drawn.add_row(*(Text(_on_two_lines(cell) if is_tight else cell) for cell in cells))
    if table.title:
        print_text(f"\n{one_line(table.title)}", "bold")
    stdout.print(drawn)


def _on_two_lines(cell: str) -> str:
    """A figure above its interval, or a verdict above its p."""
    return re.sub(r"^(\S+?),? (\(\S+ to \S+\)|p [=<] \S+)$", r"\1\n\2", cell)
