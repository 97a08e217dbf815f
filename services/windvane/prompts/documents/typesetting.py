"""Typesetting undone: ligatures, words split at a line's end, and lines wrapped to a column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from statistics import median

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_CONTROLS = dict.fromkeys([*range(9), *range(0x0E, 0x20), 0x7F, 0x200B, 0xFEFF, 0xFFFF])
# PDFium marks a hyphen at the end of a line with U+FFFE or U+0002, and drops the line break.
_PLAIN = _LIGATURES | _CONTROLS | {0x02: "\ufffe", 0x2010: "-", 0x2011: "-"}
_SPACES = re.compile(r"[^\S\n]+")
_SOFT_HYPHEN = re.compile(r"\xad(?: ?\n)?")
_HYPHEN_AT_LINE_END = re.compile(r"(?<=[^\W\d_])- ?\n(?=[^\W\d_])")
_WORD = re.compile(r"[\w\ufffe-]+")
_CELL = r"[(\[<>≤≥±$€£−–-]{0,3}\d[\d.,/–-]{0,20}[%)\]*†‡§]{0,3}"
_ENDS_IN_CELLS = re.compile(rf"(?:^| ){_CELL}(?: to)? {_CELL}$|^{_CELL}$")
_ENDS_IN_CELL = re.compile(rf" {_CELL}$")
_STARTS_ITEM = re.compile(r"[•●▪◦*†‡§¶]|[-–] |\(?(?:[a-z]|\d{1,3})[.)] |(?:Table|Figure|Fig\.?) \d+ [|A-Z]")
_CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw"})  # As in "pre- and postnatal".
_LEADING_WORDS = frozenset({"non", "self", "well", "half", "quasi"})


def reflow(pages: Sequence[str]) -> list[str]:
    """Each page with a line for each paragraph, heading and table row."""
    plain = [_plain(page) for page in pages]
    spelling = _Spelling(plain)
    return [_WORD.sub(spelling.mend, _unwrapped(page)) for page in plain]


def _plain(page: str) -> str:
    text = _SOFT_HYPHEN.sub("", _SPACES.sub(" ", page.translate(_PLAIN)))
    return unicodedata.normalize("NFC", _HYPHEN_AT_LINE_END.sub("\ufffe", text))


class _Spelling:
    """Tells a compound's hyphen from a typesetter's, by how the document spells words elsewhere."""

    def __init__(self, pages: Sequence[str]) -> None:
        words = [word for page in pages for word in _WORD.findall(page.lower()) if "\ufffe" not in word]
        pieces = [word.split("-") for word in words]
        self._words = Counter(piece for word in pieces for piece in word)
        self._pairs = Counter(pair for word in pieces for pair in pairwise(word))
        self._leading = _LEADING_WORDS | {left for left, _ in self._pairs if len(left) > 3}

    def mend(self, word: re.Match[str]) -> str:
        if "\ufffe" not in word[0]:
            return word[0]
        first, *_ = pieces = word[0].split("\ufffe")
        return first + "".join(self._joint(left, right) + right for left, right in pairwise(pieces))

    def _joint(self, before: str, after: str) -> str:
        left, right = before.rpartition("-")[2].lower(), after.partition("-")[0].lower()
        apart, together = self._pairs[left, right], self._words[left + right]
        if apart or together:
            return "-" if apart > together else ""
        if after in _CONJUNCTIONS:
            return "- "
        if not (left[-1:].isalpha() and right[:1].isalpha()) or (after[0].isupper() and before[-1].islower()):
            return "-"
        both_are_words = min(len(left), len(right)) > 3 and left in self._words and right in self._words
        return "-" if both_are_words or (left in self._leading and len(right) > 4) else ""


def _unwrapped(page: str) -> str:
    lines = [stripped for line in page.split("\n") if (stripped := line.strip())]
    # A hyphen hides a line break, so the column's width is read from the stretches between both.
    widths = [len(stretch) for line in lines for stretch in line.split("\ufffe") if len(stretch) > 30]
    joint = partial(_line_joint, full=0.8 * median(widths or [80]))
    return "".join(lines[:1]) + "".join(joint(above, below) + below for above, below in pairwise(lines))


def _line_joint(above: str, below: str, full: float) -> str:
    above, below = above.rpartition("\ufffe")[2] or above, below.partition("\ufffe")[0] or below
    ending, next_ending = above[-60:], below[-60:]
    if _STARTS_ITEM.match(below):
        return "\n"
    if ending[-1] in "-–" and ending[-2:-1].isalnum():
        return ""
    is_row = _ENDS_IN_CELLS.search(ending) and not (len(above) >= full and _is_prose(above, below))
    if is_row or (_ENDS_IN_CELL.search(ending) and _ENDS_IN_CELL.search(next_ending) and len(above) < full):
        return "\n"
    if below[0].islower() or ending[-1] in ",(=":
        return " "
    runs_on = len(above) >= full and ending[-1] not in ".!?:" and not _ENDS_IN_CELLS.search(next_ending)
    return " " if runs_on else "\n"


def _is_prose(above: str, below: str) -> bool:
    """Whether a line that ends in numbers is running text, and no row of a table."""
    return above.count("(") > above.count(")") or (
        below[0].islower() and not _ENDS_IN_CELL.search(below[-60:])
    )
