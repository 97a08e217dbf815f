"""What a command prints. Results go to stdout and all else to stderr, and no text is ever read as markup."""

import sys

import msgspec
from rich import box
from rich.console import Console
from rich.table import Column
from rich.table import Table as RichTable
from rich.text import Text

from windvane.report.plain_text import harmless, one_line
from windvane.report.tables import Table

_PIPED_WIDTH = 200  # A log has no right edge, so its tables need not wrap.

stdout = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED_WIDTH)
stderr = Console(highlight=False, stderr=True)


def say(text: str = "", style: str = "") -> None:
    stdout.print(Text(harmless(text), style), soft_wrap=not stdout.is_terminal)


def tell(text: str) -> None:
    stderr.print(Text(harmless(text)), soft_wrap=True)


def complain(text: str) -> None:
    stderr.print(Text.assemble(("Error: ", "bold red"), harmless(text)), soft_wrap=True)


def say_json(value: object) -> None:
    sys.stdout.buffer.write(as_json(value))
    sys.stdout.flush()


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def say_table(table: Table) -> None:
    columns = (Column(Text(one_line(name)), overflow="fold") for name in table.header)
    drawn = RichTable(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for row in table.rows:
        drawn.add_row(*(Text(one_line(cell)) for cell in row))
    if table.title:
        say(f"\n{table.title}", "bold")
    stdout.print(drawn)
