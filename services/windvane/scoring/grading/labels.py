"""A reply cut into sections at the labels of its parts: (a), a), A., 1., headings, tables and JSON."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from windvane.scoring.grading.finding import Span
from windvane.scoring.grading.vocabulary import Vocabulary
from windvane.scoring.grading.words import words_of

_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_LOOK_BACK = 48  # In characters.
_LINE_OPENING = re.compile(r"(?:\A|\n)[ #>*_|•`-]{0,16}\Z")
_AFTER_BREAK = re.compile(r"[,;.!?:|{][ *\"']{0,6}\Z")
_OPERATOR = re.compile(r"[×÷+/−]|\s[-*x]\s")
_CELL = re.compile(r"[^|\n]+")
_TABLE_ROW = re.compile(r"^ *\|.*$", re.MULTILINE)


class _Marker(NamedTuple):
    start: int
    end: int
    part: int
    style: tuple[int, str, bool]  # Its alphabet, its punctuation, and whether it is a capital.
    opens_line: bool


class Labels:
    """Finds the labels of one question's parts. A reply may also number them, or letter them."""

    def __init__(self, labels: Sequence[str], vocabulary: Vocabulary) -> None:
        self._count = len(labels)
        self._vocabulary = vocabulary
        own = [label.strip("().: ").lower() or label for label in labels]
        numbers = [str(number + 1) for number in range(len(labels))]
        self._meanings: dict[str, tuple[int, int]] = {}
        for alphabet, names in enumerate((own, ascii_lowercase, numbers, _ROMAN)):
            for part, name in enumerate(names[: len(labels)]):
                self._meanings.setdefault(name, (alphabet, part))
        label = "|".join(map(re.escape, sorted(self._meanings, key=len, reverse=True)))
        word = "|".join(map(re.escape, sorted(vocabulary.lexicon.phrases["part"], key=len, reverse=True)))
        self._cell = re.compile(rf"[ *]*+(?:(?:{word}) )?\(?({label})[).]?[ *]*+", re.IGNORECASE)
        self._marker = re.compile(
            rf"""(?<![^\W_])(?:
                "(?:{word}|label|id)"\ ?:\ ?"?\(?(?P<field>{label})\)?(?!\w)"?
              | ["'](?:(?:{word})[\ _]?)?\(?(?P<key>{label})\)?["']\ ?:
              | (?:{word})[\ _]?\(?(?P<titled>{label})(?![\w']|[.,]\d)\)?
              | [(\[<](?P<bracketed>{label})[)\]>]
              | (?<![(\[.,/'-])(?P<closed>{label})\*{{0,2}}\)
              | (?<![.,/'-])(?P<stopped>{label})\*{{0,2}}(?:\.(?=[\s*])|:(?!\d)|\ [-—=]\ |=)
              | (?<![.,/'-])(?P<bare>{label})(?=\*\*|\ {{0,40}}(?:\||\r?\n))
            )""",
            re.IGNORECASE | re.VERBOSE,
        )

    def sections(self, text: str) -> list[list[Span]]:
        """For each part, the stretches that stand under its label. All are empty in a reply without labels."""
        if columns := self._columns(text):
            return columns
        markers = self._chosen([marker for match in self._marker.finditer(text) if (marker := self._read(match))], text)
        sections: list[list[Span]] = [[] for _ in range(self._count)]
        for marker, following in zip(markers, [*markers[1:], None], strict=False):
            start, end = marker.end, following.start if following else len(text)
            if marker.style[1] == "field":  # The label is one field of an object, and may be its last.
                start = max(text.rfind("{", max(marker.start - 2000, 0), marker.start), 0)
                end = text.find("}", marker.end, end) + 1 or end
                sections[marker.part] += [(start, marker.start)] if text[start : marker.start].strip("{ \n") else []
                start = marker.end
            sections[marker.part].append((start, end))
        return sections

    def _read(self, match: re.Match[str]) -> _Marker | None:
        form = match.lastgroup or ""
        name = match[form]
        if name.lower() not in self._meanings:
            return None
        alphabet, part = self._meanings[name.lower()]
        before = match.string[max(match.start() - _LOOK_BACK, 0) : match.start()]
        opens_line = bool(_LINE_OPENING.search(before))
        if not opens_line and form not in ("field", "key"):
            words = words_of(before)
            is_mention = bool(words) and before[-2:-1].isalpha() and words[-1] in self._vocabulary.lists["reference"]
            if form == "bare" or is_mention or _OPERATOR.search(before[-3:] + match.string[match.end() : match.end() + 3].replace("-", "")):
                return None
            is_loose = form == "stopped" and not _AFTER_BREAK.search(before)
            if is_loose and not (name.isalpha() and before.endswith(" ") and name != "A"):
                return None
        if form == "bare" and name.isdecimal() and not before.rstrip(" *").endswith(("|", "#")):
            return None
        return _Marker(match.start(), match.end(), part, (alphabet, form, name.isupper()), opens_line)

    def _chosen(self, markers: list[_Marker], text: str) -> list[_Marker]:
        """The markers of the reply's main style. Others are option letters or steps, unless they fill a gap."""
        styles: dict[tuple[int, str, bool], list[_Marker]] = {}
        for marker in markers:
            styles.setdefault(marker.style, []).append(marker)
        if not styles:
            return []
        main = max(styles.values(), key=_merit)
        alphabet, form, is_capital = main[0].style
        covered = {marker.part for marker in main}
        if len(covered) == 1 and (alphabet > 0 or (form in ("stopped", "bare") and not main[0].opens_line)):
            return []
        is_in_lines = {marker.part for marker in main if marker.opens_line} == covered
        chosen: list[_Marker] = []
        for marker in markers:
            is_kin = marker.style[0] == alphabet and (marker.style[2] == is_capital or marker.part not in covered)
            if not is_kin or (chosen and marker.part != chosen[-1].part and _is_answer(chosen[-1], marker, text)):
                continue
            is_plain = marker.style[1] not in ("stopped", "bare") or marker.style[1] == form
            if marker.opens_line or (is_plain and (not is_in_lines or marker.part not in covered or self._revises(marker, text))):
                chosen.append(marker)
        return chosen

    def _revises(self, marker: _Marker, text: str) -> bool:
        """Whether the line turns back to a part: `Correction: (a) is 7`."""
        line = text[max(marker.start - 120, 0) : marker.start].rpartition("\n")[2]
        words = words_of(line)
        roles = {role for at in range(len(words)) for role in self._vocabulary.stances.at(words, at)[1]}
        return not roles.isdisjoint(("correction", "afterthought", "final"))

    def _columns(self, text: str) -> list[list[Span]] | None:
        """A table with one column for each part."""
        rows = [list(_CELL.finditer(text, *row.span())) for row in _TABLE_ROW.finditer(text)] if "|" in text else []
        if len(rows) < 2:
            return None
        heads = [self._cell.fullmatch(cell[0]) for cell in rows[0]]
        meanings = {at: self._meanings.get(head[1].lower()) for at, head in enumerate(heads) if head}
        if len(meanings) < 2 or not all(meanings.values()) or any(head and head[1].isdecimal() for head in heads[1:]) and len(meanings) < self._count:
            return None
        if len(rows) > 1 and len(rows[1]) > 0 and self._cell.fullmatch(rows[1][0][0]) and "-" not in rows[1][0][0]:
            return None
        sections: list[list[Span]] = [[] for _ in range(self._count)]
        for at, meaning in meanings.items():
            if meaning:
                sections[meaning[1]] = [row[at].span() for row in rows[1:] if at < len(row) and row[at][0].strip(" :-")]
        return sections


@lru_cache(maxsize=256)
def labels_for(labels: tuple[str, ...], vocabulary: Vocabulary) -> Labels:
    return Labels(labels, vocabulary)


def _merit(markers: list[_Marker]) -> tuple[bool, int, bool, int]:
    """The question's own labels, if two or more are there. Then the most parts, at line starts, first."""
    parts = len({marker.part for marker in markers})
    return markers[0].style[0] == 0 and parts > 1, parts, markers[0].opens_line, -markers[0].start


def _is_answer(previous: _Marker, marker: _Marker, text: str) -> bool:
    """In `(a) (b)`, with a line for each part, the second is an option's letter."""
    between = text[previous.end : marker.start] if marker.start - previous.end < 8 else "…"
    return previous.opens_line and not between.strip(" :*") and not text[marker.end : marker.end + 2].strip(" .")[:1].isalnum() and "\n" in text[marker.end : marker.end + 40] + "\n" * (len(text) - marker.end < 3)
