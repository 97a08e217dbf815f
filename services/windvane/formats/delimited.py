"""CSV and TSV, as rows of text."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from windvane.formats.size_limits import check_value_count, too_many_rows
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid

_DELIMITERS = ",;\t"
_STATED_DELIMITER = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
# That of a sentence, and the commas of thousands.
_PUNCTUATION = re.compile(r"[,;](?= )|(?<![,;])[,;]$|(?<=\d),(?=\d{3}\b(?![,;]))", re.MULTILINE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How people keep Excel from dropping the zeros of 007.

csv.field_size_limit(limits.BODY_BYTES)  # A context or a reply may be far longer than the default.
# Spreadsheets skip white space before a formula, and some take the full-width signs too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_SIGNED_NUMBER = re.compile(r"[-+]\d[\d.]*")


def possible_delimiters(text: str) -> str:
    stated = _STATED_DELIMITER.match(text)
    return stated[1] if stated and stated[1] not in '" ' else _DELIMITERS


def first_rows(text: str, delimiter: str, count: int) -> list[list[str]]:
    """The top of the file, read leniently, in which to look for the header."""
    return list(islice(filter(any, _reader(text[: limits.MIB], delimiter, strict=False)), count))


def read_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Rows with their numbers as a spreadsheet shows them, where a cell may span lines."""
    text = text.rstrip(f"{delimiter}\n")  # Spreadsheets export empty rows that were once formatted.
    check_value_count(text, delimiter)
    quoting = True
    try:
        deque(_records(text, delimiter, quoting), maxlen=0)  # Refuse a bad file before any row is stored.
    except ProblemError as error:
        if delimiter != "\t" or error.problem.code == "limit_exceeded":
            raise
        quoting = False  # Plain TSV has no quoting, so its quotes are text.
    if '="' not in text:
        yield from _records(text, delimiter, quoting)
        return
    for number, cells in _records(text, delimiter, quoting):
        yield number, [kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell for cell in cells]


def refuse_swallowed_rows(number: int, cells: list[str], delimiter: str, widths: range) -> None:
    """In a file written without quoting, a text that opens with a quote runs on to one that ends with one.

    `widths` are the numbers of cells that a row of this table can have.
    """
    spanning = [cell for cell in cells if delimiter in cell and ("\n" in cell or len(cells) < widths.start)]
    if not any(delimiter in _PUNCTUATION.sub("", cell) for cell in spanning):
        return
    if delimiter != "\t":  # Texts seldom hold tabs, but often commas. So those must fit exactly.
        widths = widths[-1:]
    lines = [line for line in delimiter.join(cells).split("\n") if line.strip()]
    are_rows = [_looks_like_row(line, delimiter, widths) for line in lines]
    if all(are_rows) or (delimiter == "\t" and sum(are_rows) > 1):
        raise invalid(
            "a cell that opens with a quote runs on over what look like whole rows or cells.",
            'If its quotes are text, double each ("") and put quotes around the cell. If it is one cell, '
            "save the table as XLSX or JSON.",
            row=number,
        )


def _looks_like_row(line: str, delimiter: str, widths: range) -> bool:
    cells = line.split("\t") if delimiter == "\t" else _PUNCTUATION.sub("", line).split(delimiter)
    is_indented_text = not cells[0] and sum(map(bool, cells)) < 2
    return len(cells) in widths and not is_indented_text


def _records(text: str, delimiter: str, quoting: bool) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, cells in enumerate(_reader(text, delimiter, strict=True, quoting=quoting), start=1):
            if number > limits.TABLE_ROWS:
                raise too_many_rows()
            yield number, cells
    except csv.Error:
        raise invalid(
            "a cell opens with a quote and does not end with one.",
            'Put quotes around the whole cell, and double each quote inside it ("").',
            row=number + 1,
        ) from None


def _reader(text: str, delimiter: str, *, strict: bool, quoting: bool = True) -> Iterator[list[str]]:
    return csv.reader(
        (line[0] for line in _LINE.finditer(text)),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )


def guard_formula(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run. A signed number is no formula."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def unguard_formula(cell: str) -> str:
    """The reverse. A sign in quotes, as in `'=' means what?`, was never guarded."""
    return cell[1:] if cell[:1] == "'" and cell[2:3] != "'" and _FORMULA.match(cell, 1) else cell
