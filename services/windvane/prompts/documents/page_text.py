"""A page's text, with what only the places of its letters show."""

import re
from ctypes import c_double
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

_AFTER_DIGIT = re.compile(r"(?<=\d)[.,]?([-−]?\d)")
_LINE_BREAK = re.compile(r"(\S) {0,9}\r(\n) {0,9}(?=\S)")
_RAISED = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_LEAST_RISE = 1.5  # Points.
_GAP = 1.6  # In ordinary steps from line to line.


class PageText:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page = page
        self._text: str = page.get_text_range(errors="replace")
        self._letters = list(self._text)

    def read(self) -> str:
        self._keep_superscripts()
        self._part_blocks()
        return "".join(self._letters)

    def _keep_superscripts(self) -> None:
        """Raised digits after a number stay raised, or 10³ would read 103 and a footnote join a year."""
        for found in _AFTER_DIGIT.finditer(self._text):
            base, at = found.start() - 1, found.start(1)
            while self._letters[base].isascii() and (self._rise(base, at) or 0) > _LEAST_RISE:
                self._letters[at] = self._text[at].translate(_RAISED)
                at += 1

    def _part_blocks(self) -> None:
        """A blank line where the next line stands apart: after a header, a column or a box of a chart."""
        breaks = _LINE_BREAK.finditer(self._text)
        rises = {found: self._rise(found.start(1), found.end()) or 0 for found in breaks}
        step = median([-rise for rise in rises.values() if rise < -5] or [12])
        for found, rise in rises.items():
            if abs(rise) > _GAP * step and abs(rise) > _GAP * self._size(found.start(1)):
                self._letters[found.start(2)] = "\n\n"

    def _size(self, position: int) -> float:
        """The height of a letter's line. A title's lines lie further apart than the rest."""
        index = raw.FPDFText_GetCharIndexFromTextIndex(self._page, position)
        _, bottom, _, top = self._page.get_charbox(index, loose=True)
        return float(top - bottom)

    def _rise(self, first: int, second: int) -> float | None:
        """How far the second letter stands above the first."""
        low, high = self._height(first), self._height(second)
        return None if low is None or high is None else high - low

    def _height(self, position: int) -> float | None:
        letter = self._text[position : position + 1]
        index = raw.FPDFText_GetCharIndexFromTextIndex(self._page, position)
        if not letter.strip() or raw.FPDFText_GetUnicode(self._page, index) != ord(letter):
            return None
        if raw.FPDFText_GetCharAngle(self._page, index) != 0:  # In turned text, height means nothing.
            return None
        across, up = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._page, index, across, up)
        return up.value
