"""The sheets of an XLSX workbook, as rows of text."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.cell import column_index_from_string

from windvane.formats.archives import Archive
from windvane.formats.columns import Columns
from windvane.formats.size_limits import check_question_count, too_many_rows, too_many_values
from windvane.formats.xlsx_cells import UnreadableCell, cell_text
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid, too_large

_LAST_ROW = 1_048_576
_COLUMNS_READ = 1_000
_ELEMENTS_OF_A_CELL = 2  # The cell and its value.
# openpyxl's streaming reader tells of neither merged cells nor formulas that were never calculated.
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_UNCALCULATED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_SHARED_TEXTS = "xl/sharedStrings.xml"
_TOP_CELLS = 2_000
_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"([^>/]{0,80})>(?:<v>|<is><t[^>]{0,40}>)([^<]*)')
_SHARED_TEXT = re.compile(rb"<si\b(?:><t[^>]{0,40}>([^<]*))?")

warnings.filterwarnings("ignore", module="openpyxl")  # It reports each style and extension that it skips.


def read_sheets(data: bytes, columns: Columns) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """The numbered rows of each visible sheet. A merged cell's value stands in every row that it spans."""
    archive = Archive(data)
    if "xl/workbook.xml" not in archive.names:
        raise invalid("The file is an archive, but not an XLSX workbook.", "Save the table as XLSX or CSV.")
    for name in archive.names:
        xml = archive.read(name)
        _check_size(xml)
        _check_sheet_question_count(xml, archive, columns)
    with _reporting_damage():
        sheets = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False).worksheets
    return {sheet.title: _rows(sheet, archive) for sheet in sheets if sheet.sheet_state == "visible"}


def _check_size(xml: bytes) -> None:
    """Counting elements takes a moment, where parsing them would take a minute."""
    if xml.count(b"<") - xml.count(b"</") > _ELEMENTS_OF_A_CELL * limits.FILE_VALUES:
        raise too_many_values()
    if xml.count(b"</c></row>") > limits.TABLE_ROWS:
        raise too_many_rows()


def _rows(sheet: Any, archive: Archive) -> Iterator[tuple[int, list[str]]]:
    with _reporting_damage():
        merges, uncalculated = _special_cells(archive.read(sheet._worksheet_path))
        sheet.reset_dimensions()  # Some writers state them wrongly.
        spanning: dict[int, tuple[int, str]] = {}  # By column: the merge's last row and its value.
        values = characters = 0  # Laid out, gaps become cells, and each use of a shared text is a copy.
        for number, row in enumerate(sheet.iter_rows(max_row=_LAST_ROW), start=1):
            if not row and number not in merges:
                continue
            cells = defaultdict(str, enumerate(map(_text, row[:_COLUMNS_READ])))
            for column in uncalculated.get(number, ()):
                cells[column] = UnreadableCell(
                    "it holds a formula that was never calculated.", "Open the workbook and save it again."
                )
            spanning = {column: span for column, span in spanning.items() if span[0] >= number}
            spanning |= {column: (last, cells[column]) for column, last in merges.get(number, ())}
            filled = any(cells.values())
            cells.update((column, value) for column, (_, value) in spanning.items())
            values += max(len(row), len(cells))
            characters += sum(map(len, cells.values()))
            if values > limits.FILE_VALUES:
                raise too_many_values()
            if characters > limits.UNPACKED_BYTES:
                raise too_large("A sheet's unpacked text", limits.UNPACKED_BYTES, "Split the file.")
            if filled:
                yield number, [cells[column] for column in range(max(cells) + 1)]


def _special_cells(xml: bytes) -> tuple[dict[int, list[tuple[int, int]]], dict[int, list[int]]]:
    """By row: the column and last row of each merge that starts there, and the uncalculated columns."""
    merges, uncalculated = defaultdict(list), defaultdict(list)
    for letters, first, last in _MERGED.findall(xml):
        merges[int(first)].append((_column(letters), int(last)))
    for letters, row in _UNCALCULATED.findall(xml):
        uncalculated[int(row)].append(_column(letters))
    return merges, uncalculated


def _column(letters: bytes) -> int:
    return column_index_from_string(letters.decode()) - 1


def _text(cell: Any) -> str:
    if cell.value is None:
        return ""
    if cell.data_type == "e":
        return UnreadableCell(
            f"it holds the error {cell.value}.", "Fix the formula, or format the cell as text."
        )
    return cell_text(cell.value, cell.number_format)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except ProblemError:
        raise
    except Exception as error:  # openpyxl raises whatever a damaged part leads to.
        raise invalid(f"The workbook is damaged ({error}).", "Open it and save it again as XLSX.") from None


def _check_sheet_question_count(xml: bytes, archive: Archive, columns: Columns) -> None:
    """Counted in the XML, since openpyxl would take half a minute over so long a sheet.

    One that is written in an unusual way passes here, and is counted as its rows are read.
    """
    if xml.count(b"</c></row>") <= limits.QUESTIONS:
        return
    header = _header(xml, archive, columns)
    counts = (_distinct(xml, header[name]) for name in ("id", "question") if name in header)
    check_question_count(min(counts, default=0) - 1)  # The heading is no question.


def _header(xml: bytes, archive: Archive, columns: Columns) -> dict[str | None, bytes]:
    """The letters of each column, by its name."""
    shared = archive.read(_SHARED_TEXTS) if _SHARED_TEXTS in archive.names else b""
    first_texts = islice(_SHARED_TEXT.finditer(shared), _TOP_CELLS)
    texts = {b"%d" % index: found[1] or b"" for index, found in enumerate(first_texts)}
    rows: dict[bytes, dict[str | None, bytes]] = {}
    for cell in islice(_CELL.finditer(xml), _TOP_CELLS):
        letters, row, attributes, value = cell.groups()
        text = texts.get(value, b"") if b't="s"' in attributes else value
        rows.setdefault(row, {})[columns.name_of(text.decode(errors="replace"))] = letters
    return next((row for row in rows.values() if row.keys() >= set(columns.required)), {})


def _distinct(xml: bytes, letters: bytes) -> int:
    cell = rb'<c r="%b\d+"[^>/]{0,80}>(?:<v>|<is><t[^>]{0,40}>)([^<]+)' % letters
    return len(set(re.findall(cell, xml)))
