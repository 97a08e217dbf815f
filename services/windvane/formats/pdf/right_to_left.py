"""Arabic and Hebrew put in reading order. PDFium gives some words so, and others as they are drawn."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

Box = tuple[float, float, float, float]  # Left, bottom, right and top.

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r"\S+")
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "S", "ET": "T"}
# By class, as drawn. Arabic has its percent sign to the left of a number, so that is read after it.
_NUMBER = r"T*D+(?:SD+)*[TP]*"
_LEFT_TO_RIGHT_RUN = re.compile(rf"(?:{_NUMBER})?L(?:[^R]*[LD])?|{_NUMBER}")
_RIGHT_TO_LEFT_RUN = re.compile(r"R(?:[^L]*R)?")
_BRACKETED = re.compile(r"(?<!\w)[()]([^()]+)[()](?!\w)")
_NESTED = re.compile(r"\([^()]*\([^()]*\)[^()]*\)")
_SPACE = 0.18  # The least gap that is one, in heights of the line.


class _Glyph(NamedTuple):
    text: str  # A letter with its vowel signs, or the letters of a ligature.
    box: Box
    word: int

    @property
    def middle(self) -> float:
        return round((self.box[0] + self.box[2]) / 2, 2)


def lines_as_read(letters: list[str], text: str, box: Callable[[int], Box]) -> Iterator[tuple[int, int, str]]:
    """The start, the end and the wording of each line with such letters. Its words are of `letters`."""
    if not _RIGHT_TO_LEFT.search(text):
        return
    for start, end in _lines(text, box):
        if _RIGHT_TO_LEFT.search(text, start, end):
            words = enumerate(_WORD.finditer(text, start, end))
            drawn = [
                _Glyph(letters[at], box(at), number) for number, word in words for at in range(*word.span())
            ]
            yield start, end, _as_read(list(_with_spaces(_left_to_right(drawn))))


def _lines(text: str, box: Callable[[int], Box]) -> list[tuple[int, int]]:
    """PDFium breaks a line wherever a vowel sign is raised."""
    lines: list[tuple[int, int]] = []
    level = None
    for line in _LINE.finditer(text):
        first = next((at for at in range(*line.span()) if text[at].isalpha()), None)
        start, above = line.start(), level
        level = above if first is None else box(first)
        is_at_sign = any(map(_is_sign, text[max(0, start - 5) : start + 3]))
        if is_at_sign and above and level and above[1] < (level[1] + level[3]) / 2 < above[3]:
            start = lines.pop()[0]
        lines.append((start, line.end()))
    return lines


def _left_to_right(drawn: list[_Glyph]) -> list[_Glyph]:
    """The letters of a ligature share a place. A vowel sign follows the letter that it is nearest to."""
    letters = sorted((each for each in drawn if not _is_sign(each.text)), key=lambda each: each.middle)
    groups = [list(same) for _, same in groupby(letters, lambda each: each.middle)]
    for sign in (each for each in drawn if _is_sign(each.text) and groups):
        min(groups, key=lambda group: abs(group[0].middle - sign.middle)).append(sign)
    return [group[0]._replace(text="".join(each.text for each in group)) for group in groups]


def _with_spaces(glyphs: list[_Glyph]) -> Iterator[str]:
    """PDFium knows where a word ends, but may put a punctuation mark with the wrong one."""
    for at, glyph in enumerate(glyphs):
        if at:
            before = glyphs[at - 1]
            gap = (glyph.box[0] - before.box[2]) / (glyph.box[3] - glyph.box[1] or 1)
            is_plain = before.text[:1].isalnum() and glyph.text[:1].isalnum()
            if before.word != glyph.word and gap > 0 if is_plain else gap > _SPACE:
                yield " "
        yield glyph.text


def _as_read(glyphs: list[str]) -> str:
    """The Unicode bidirectional algorithm undone, for one level of embedding."""
    classes = "".join(map(_class_of, glyphs))
    runs = (
        [(0, len(classes))]
        if _runs_right_to_left(classes)
        else [run.span() for run in _RIGHT_TO_LEFT_RUN.finditer(classes)]
    )
    for start, end in runs:
        for inner in _LEFT_TO_RIGHT_RUN.finditer(classes, start, end):
            glyphs[inner.start() : inner.end()] = reversed(glyphs[inner.start() : inner.end()])
        glyphs[start:end] = reversed(glyphs[start:end])
    return _with_paired_brackets("".join(glyphs))


def _with_paired_brackets(line: str) -> str:
    """Some files name a bracket by its shape, which is mirrored here, and others by its meaning."""
    return _BRACKETED.sub(lambda found: f"({found[1].strip()})", line) if not _NESTED.search(line) else line


def _runs_right_to_left(classes: str) -> bool:
    strong = re.sub("[^LR]", "", classes)
    ends = (strong[:1] + strong[-1:]).count("R")
    return ends == 2 or (1 + ends) * strong.count("R") > strong.count("L")


def _class_of(glyph: str) -> str:
    return "P" if glyph in ("%", "٪") else _CLASSES.get(unicodedata.bidirectional(glyph[:1] or " "), "N")


def _is_sign(letter: str) -> bool:
    return len(letter) == 1 and unicodedata.category(letter) == "Mn"
