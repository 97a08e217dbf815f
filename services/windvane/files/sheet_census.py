"""The questions of a very long sheet, counted in its XML: openpyxl would take half a minute over them."""

import re
from itertools import islice

from windvane.files.archives import Archive
from windvane.files.bounds import require_few_questions
from windvane.files.rows import Columns
from windvane_api import limits

_SHARED_TEXTS = "xl/sharedStrings.xml"
_TOP_CELLS = 2_000
_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"([^>/]{0,80})>(?:<v>|<is><t[^>]{0,40}>)([^<]*)')
_SHARED_TEXT = re.compile(rb"<si\b(?:><t[^>]{0,40}>([^<]*))?")


def require_few_in_sheet(xml: bytes, archive: Archive, columns: Columns) -> None:
    """A sheet that is written in an unusual way passes here, and is counted as its rows are read."""
    if xml.count(b"</c></row>") <= limits.QUESTIONS:
        return
    header = _header(xml, archive, columns)
    counts = (_distinct(xml, header[name]) for name in ("id", "question") if name in header)
    require_few_questions(min(counts, default=0) - 1)  # The heading is no question.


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
