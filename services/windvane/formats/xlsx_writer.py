"""Rows as an XLSX file in which text stays text: `007` keeps its zeros, and nothing runs as a formula."""

from collections.abc import Container, Iterable, Sequence
from typing import IO

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_MOST_ROWS = 1_048_576
_LONGEST_CELL = 32_767


class XlsxWriter:
    """Rows are spooled to disk. Past a sheet's limit, they go on in another under the same headings."""

    def __init__(self, title: str, headings: Sequence[str], wide: Container[str]) -> None:
        from openpyxl import Workbook  # It takes a third of a second to import.
        from openpyxl.styles import Alignment

        self._workbook, self._title, self._headings = Workbook(write_only=True), title, headings
        self._wide, self._wrapped = wide, Alignment(wrap_text=True, vertical="top")
        self._new_sheet()

    def add(self, rows: Iterable[Iterable[object]]) -> None:
        for row in rows:
            if self._rows == _MOST_ROWS:
                self._new_sheet()
            self._sheet.append([self._text(cell) if isinstance(cell, str) else cell for cell in row])
            self._rows += 1

    def save(self, file: IO[bytes]) -> None:
        self._workbook.save(file)

    def _new_sheet(self) -> None:
        from openpyxl.utils import get_column_letter

        self._sheet, self._rows = self._workbook.create_sheet(self._title), 0
        for position, name in enumerate(self._headings, start=1):
            self._sheet.column_dimensions[get_column_letter(position)].width = (
                60 if name in self._wide else 18
            )
        self._sheet.freeze_panes = "A2"
        self.add([self._headings])

    def _text(self, text: str) -> object:
        from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

        if len(text) > _LONGEST_CELL:
            text = f"{text[: _LONGEST_CELL - 100]} [… cut: a cell cannot hold its {len(text):,} characters]"
        cell = WriteOnlyCell(self._sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", text) or None)
        cell.data_type, cell.number_format, cell.alignment = "s", "@", self._wrapped
        return cell
