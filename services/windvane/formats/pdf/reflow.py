"""Typesetting undone: ligatures, words split at a line's end, and lines wrapped to a column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_INVISIBLE = dict.fromkeys([0x200B, 0xFEFF, 0xFFFF])
_UNNAMED = "\0"  # A glyph whose font does not say which letters it shows. Most are ligatures.
_CONTROLS = dict.fromkeys([*range(9), *range(0x0E, 0x1C), 0x7F], _UNNAMED)
# PDFium marks a hyphen at the end of a line with U+FFFE or U+0002, and drops the line break.
_PLAIN = _LIGATURES | _INVISIBLE | _CONTROLS | {0x02: "\ufffe", 0x2010: "-", 0x2011: "-"}
_SPACES = re.compile(r"[^\S\n]+")
_SOFT_HYPHEN = re.compile(r"\xad(?: ?\n)?")
_HYPHEN_AT_LINE_END = re.compile(r"(?<=[^\W\d_])- ?\n(?=[^\W\d_])")
_WORD = re.compile(r"[\w\0\ufffe-]+")
_CELL = r"[(\[<>≤≥±$€£−–-]{0,3}\d[\d.,/–-]{0,20}[%)\]*†‡§]{0,3}"
_ENDS_IN_CELLS = re.compile(rf"(?:^| ){_CELL}(?: to)? {_CELL}$|^{_CELL}$")
_ONLY_CELLS = re.compile(rf"{_CELL}(?: (?:to )?{_CELL}){{1,40}}")
_ENDS_IN_CELL = re.compile(rf" {_CELL}$")
_STARTS_ITEM = re.compile(r"[•●▪◦*†‡§¶]|[-–] |\(?(?:[a-z]|\d{1,3})[.)] |(?:Table|Figure|Fig\.?) \d+ [|A-Z]")
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw"})  # As in "pre- and postnatal".
_LEADING_WORDS = frozenset({"non", "self", "well", "half", "quasi"})


def reflow(pages: Sequence[str]) -> list[str]:
    """Each page with a line for each paragraph, heading and table row."""
    plain = [_plain(page) for page in pages]
    spelling = _Spelling(plain)
    return [_WORD.sub(spelling.repair, _unwrapped(page)) for page in plain]


def _plain(page: str) -> str:
    text = _SOFT_HYPHEN.sub("", _SPACES.sub(" ", page.translate(_PLAIN)))
    return unicodedata.normalize("NFC", _HYPHEN_AT_LINE_END.sub("\ufffe", text))


class _Spelling:
    """Tells a compound's hyphen from a typesetter's, by how the document spells words elsewhere."""

    def __init__(self, pages: Sequence[str]) -> None:
        words = [word for page in pages for word in _WORD.findall(page.lower())]
        pieces = [word.split("-") for word in words if "\ufffe" not in word and _UNNAMED not in word]
        self._words = Counter(piece for word in pieces for piece in word)
        self._pairs = Counter(pair for word in pieces for pair in pairwise(word))
        self._leading = _LEADING_WORDS | {left for left, _ in self._pairs if len(left) > 3}

    def repair(self, word: re.Match[str]) -> str:
        text = self._with_ligatures(word[0]) if _UNNAMED in word[0] else word[0]
        if "\ufffe" not in text:
            return text
        pieces = text.split("\ufffe")
        return pieces[0] + "".join(
            self._hyphen_between(left, right) + right for left, right in pairwise(pieces)
        )

    def _with_ligatures(self, word: str) -> str:
        guesses = (word.replace(_UNNAMED, letters) for letters in _LIGATURES.values())
        return next((guess for guess in guesses if guess.lower() in self._words), word.replace(_UNNAMED, ""))

    def _hyphen_between(self, before: str, after: str) -> str:
        left, right = before.rpartition("-")[2].lower(), after.partition("-")[0].lower()
        apart, together = self._pairs[left, right], self._words[left + right]
        if apart or together:
            return "-" if apart > together else ""
        if after in _CONJUNCTIONS:
            return "- "
        if not (left[-1:].isalpha() and right[:1].isalpha()) or (after[0].isupper() and before[-1].islower()):
            return "-"
        both_are_words = min(len(left), len(right)) > 3 and left in self._words and right in self._words
        repeats = left != right and right == before.partition("-")[0].lower()  # As in "day-to-day".
        return "-" if both_are_words or repeats or (left in self._leading and len(right) > 4) else ""


def _unwrapped(page: str) -> str:
    # A hyphen hides a line break, so the column's width is read from the stretches between both.
    widths = [len(stretch) for stretch in re.split("[\n\ufffe]", page) if len(stretch) > 30]
    full = 0.8 * median(widths or [80])
    pieces: list[str] = []
    above, apart = "", False
    for line in map(str.strip, page.split("\n")):
        if line:
            pieces += [_line_separator(above, line, full, apart) if above else "", line]
        above, apart = line or above, not line
    return "".join(pieces)


def _line_separator(above: str, below: str, full: float, apart: bool) -> str:
    above, below = above.rpartition("\ufffe")[2] or above, below.partition("\ufffe")[0] or below
    ending, next_ending = above[-60:], below[-60:]
    if _ONLY_CELLS.fullmatch(below) and not _ENDS_IN_CELL.search(" " + ending):
        return " "  # The cells of a row whose label took several lines.
    if apart or _STARTS_ITEM.match(below):
        return "\n"
    if ending[-1] in "-–" and ending[-2:-1].isalnum():
        return ""
    is_row = _ENDS_IN_CELLS.search(ending) and not (len(above) >= full and _is_prose(above, below))
    if is_row or (_ENDS_IN_CELL.search(ending) and _ENDS_IN_CELL.search(next_ending) and len(above) < full):
        return "\n"
    if below.removeprefix("(")[:1].islower() or below[0] in ",;)" or ending[-1] in ",(=":
        return " "
    if below[0].isupper() and (ending[-1].isdigit() or ending[-1] in "%)"):
        return "\n"
    runs_on = len(above) >= full and ending[-1] not in ".!?:" and not _ENDS_IN_CELLS.search(next_ending)
    return " " if runs_on else "\n"


def _is_prose(above: str, below: str) -> bool:
    """Whether a line that ends in numbers is running text, and no row of a table."""
    return above.count("(") > above.count(")") or (
        below[0].islower() and not _ENDS_IN_CELL.search(below[-60:])
    )
