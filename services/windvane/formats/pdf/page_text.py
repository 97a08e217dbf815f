"""A page's text, with what only the places of its letters show."""

import re
from collections.abc import Iterator
from ctypes import c_double
from statistics import median

import pypdfium2 as pdfium
from pypdfium2 import raw

from windvane.formats.pdf.columns import Word, interleaved_blocks
from windvane.formats.pdf.right_to_left import Box, lines_as_read

_AFTER_DIGIT = re.compile(r"(?<=\d)[.,]?([-−]?\d)")
_LINE_BREAK = re.compile(r"(\S) {0,9}\r(\n) {0,9}(?=\S)")
_HYPHEN_MARKS = "\ufffe\x02"  # PDFium's, for a hyphen at the end of a line. No line break follows them.
_WORD = re.compile(rf"[^\s{_HYPHEN_MARKS}]+[{_HYPHEN_MARKS}]?")
_RAISED = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_DIGIT_PAIR = re.compile(r"\d(?=\d)")
_LEAST_DROP = 6  # Points: more than a subscript sinks.
_LEAST_RISE = 1.5  # Points.
_GAP = 1.6  # In ordinary steps from line to line.


class PageText:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page = page
        self._text: str = page.get_text_range(errors="replace")
        self._letters = list(self._text)

    def read(self) -> str:
        self._keep_superscripts()
        self._separate_stacked_digits()
        self._separate_blocks()
        self._order_right_to_left()
        self._order_columns()
        return "".join(self._letters)

    def _keep_superscripts(self) -> None:
        """Raised digits after a number stay raised, or 10³ would read 103 and a footnote join a year."""
        for found in _AFTER_DIGIT.finditer(self._text):
            base, at = found.start() - 1, found.start(1)
            while self._letters[base].isascii() and (self._rise(base, at) or 0) > _LEAST_RISE:
                self._letters[at] = self._text[at].translate(_RAISED)
                at += 1

    def _separate_stacked_digits(self) -> None:
        """PDFium runs lone digits on successive lines together, so a 7 above a 7 would read 77."""
        for found in _DIGIT_PAIR.finditer(self._text):
            if (self._rise(found.start(), found.end()) or 0) < -_LEAST_DROP:
                self._letters[found.start()] += "\n"

    def _separate_blocks(self) -> None:
        """A blank line where the next line stands apart: after a header, a column or a box of a chart."""
        breaks = _LINE_BREAK.finditer(self._text)
        rises = {found: self._rise(found.start(1), found.end()) or 0 for found in breaks}
        step = median([-rise for rise in rises.values() if rise < -5] or [12])
        for found, rise in rises.items():
            if abs(rise) > _GAP * step and abs(rise) > _GAP * self._size(found.start(1)):
                self._letters[found.start(2)] = "\n\n"

    def _order_right_to_left(self) -> None:
        for start, end, line in list(lines_as_read(self._letters, self._text, self._box)):
            self._letters[start:end] = [line] + [""] * (end - start - 1)

    def _box(self, position: int) -> Box:
        index = raw.FPDFText_GetCharIndexFromTextIndex(self._page, position)
        box: Box = self._page.get_charbox(index, loose=True)
        return box

    def _order_columns(self) -> None:
        for spans in interleaved_blocks(self._text, list(self._words()), self._page.page.get_width()):
            lines = ["".join(self._letters[start:end]) for start, end in spans]
            block = "".join(line if line[-1] in _HYPHEN_MARKS else line + "\n" for line in lines)
            start, end = min(spans)[0], max(spans)[1]
            self._letters[start:end] = [block.removesuffix("\n")] + [""] * (end - start - 1)

    def _words(self) -> Iterator[Word]:
        first, last = raw.FS_RECTF(), raw.FS_RECTF()
        page = self._page.raw
        for word in _WORD.finditer(self._text):
            for position, box in ((word.start(), first), (word.end() - 1, last)):
                raw.FPDFText_GetLooseCharBox(
                    page, raw.FPDFText_GetCharIndexFromTextIndex(page, position), box
                )
            yield Word(*word.span(), first.left, last.right, first.bottom, first.top)

    def _size(self, position: int) -> float:
        """The height of a letter's line. A title's lines lie further apart than the rest."""
        _, bottom, _, top = self._box(position)
        return top - bottom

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
