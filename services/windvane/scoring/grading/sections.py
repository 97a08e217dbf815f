"""A reply cut into the sections that answer its parts: at labels, or else by topic or by order."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from windvane.language.sentences import ends_sentence
from windvane.language.tokenized_text import Span
from windvane.language.tokenizer import words_of
from windvane.language.vocabulary import Vocabulary
from windvane.scoring.grading.parsed_question import ParsedQuestion

_OWN = 0  # The question's own labels come first among the alphabets.
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_WEAK_FORMS = ("stopped", "bare")  # Ordinary text looks like these too.
_LOOK_BACK = 120  # In characters.

_DECORATION = " #>*_|•`-"
_AFTER_BREAK = re.compile(r"[,;.!?:|{][ *\"']{0,6}\Z")
_OPERATOR = re.compile(r"[×÷+/]|\s[*x]\s")
_LAST_SENTENCE = re.compile(r"(?s).*(?:\n|[.!?] )")
_CELL = re.compile(r"[^|\n]+")
_TABLE_ROW = re.compile(r"^\|.*$", re.MULTILINE)
_LINE = r"\n"
_SENTENCE = rf"{_LINE}|;|[.!?]\s"
_CLAUSE = rf"{_SENTENCE}|,\s|,(?=\")|\|"
_MOST_PIECES = 400


class _Style(NamedTuple):
    alphabet: int
    form: str
    is_capital: bool


class _Marker(NamedTuple):
    start: int
    end: int
    part: int
    style: _Style
    starts_line: bool


class LabelParser:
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
        label, word = _any_of(self._meanings), _any_of(vocabulary.lexicon.phrases["part"])
        self._cell = re.compile(rf"[ *]*+(?:(?:{word}) )?\(?({label})[).]?[ *]*+", re.IGNORECASE)
        self._marker = re.compile(
            rf"""(?<![^\W_])(?:
                "(?:{word}|label|id)"\ ?:\ ?"?\(?(?P<field>{label})\)?(?!\w)"?          # "part": "a"
              | ["'](?:(?:{word})[\ _]?)?\(?(?P<key>{label})\)?["']\ ?:                 # "a":
              | (?:{word})[\ _]?\(?(?P<titled>{label})(?![\w']|[.,]\d)\)?               # Part A
              | [(\[](?P<bracketed>{label})[)\]]                                        # (a)
              | (?<![(\[.,/'-])(?P<closed>{label})\*{{0,2}}\)                           # a)
              | (?<![.,/'-])(?P<stopped>{label})\*{{0,2}}(?:\.(?=[\s*])|:(?!\d)|\ [-—=]\ )  # a.
              | (?<![.,/'-])(?P<bare>{label})(?=\*\*|\ {{0,40}}(?:\||\r?\n))            # A cell or a heading
            )""",
            re.IGNORECASE | re.VERBOSE,
        )

    def sections(self, text: str) -> list[list[Span]]:
        """For each part, the spans that stand under its label. None at all in a reply without labels."""
        if "|" in text and (columns := self._columns(text)):
            return columns
        found = [marker for match in self._marker.finditer(text) if (marker := self._read(match))]
        markers = self._in_main_style(_without_option_letters(found, text), text)
        sections: list[list[Span]] = [[] for _ in range(self._count)]
        for marker, following in zip(markers, [*markers[1:], None], strict=False):
            end = _end_before(following.start, marker.end, text) if following else len(text)
            if marker.style.form == "field":
                sections[marker.part] += _other_fields(marker, end, text)
            else:
                sections[marker.part].append((marker.end, end))
        return sections

    def _read(self, match: re.Match[str]) -> _Marker | None:
        form = match.lastgroup or ""
        name, (start, end) = match[form], match.span()
        if name.lower() not in self._meanings:
            return None
        before = match.string[max(start - _LOOK_BACK, 0) : start]
        starts_line = not before.rpartition("\n")[2].strip(_DECORATION)
        is_mere_number = name.isdecimal() and before.rstrip(" *")[-1:] not in ("|", "#")
        if form == "bare" and (not starts_line or is_mere_number):
            return None
        if not starts_line and form not in ("field", "key"):
            if self._is_mention(before, match.string[end : end + 3]):
                return None
            may_follow_words = name.isalpha() and name != "A"
            if form == "stopped" and not may_follow_words and not _AFTER_BREAK.search(before[-8:]):
                return None
        alphabet, part = self._meanings[name.lower()]
        return _Marker(start, end, part, _Style(alphabet, form, name.isupper()), starts_line)

    def _is_mention(self, before: str, after: str) -> bool:
        """`The people in (a)`, or `(a) × 2`."""
        last_word = before.rstrip(" ").rpartition(" ")[2].lower()
        return last_word in self._vocabulary.lists["reference"] or bool(_OPERATOR.search(before[-3:] + after))

    def _in_main_style(self, markers: list[_Marker], text: str) -> list[_Marker]:
        """Markers of another style are options or steps, unless they fill a gap or go back to a part."""
        styles: dict[_Style, list[_Marker]] = {}
        for marker in markers:
            styles.setdefault(marker.style, []).append(marker)
        if not styles:
            return []
        main = max(styles.values(), key=_style_rank)
        style, covered = main[0].style, {marker.part for marker in main}
        is_weak = style.form in _WEAK_FORMS and not main[0].starts_line
        if len(covered) == 1 and (style.alphabet != _OWN or is_weak):
            return []
        is_in_lines = {marker.part for marker in main if marker.starts_line} == covered
        chosen = []
        for marker in markers:
            fills_gap = marker.part not in covered
            is_clear = marker.style == style or marker.style.form not in _WEAK_FORMS
            has_case = marker.style.is_capital == style.is_capital
            if marker.style.alphabet != style.alphabet or not (has_case or fills_gap):
                continue
            if marker.starts_line:
                chosen.append(marker)
            elif (turn := self._correction_before(marker, text)) is not None:
                chosen.append(marker._replace(start=max(turn, chosen[-1].end if chosen else 0)))
            elif (fills_gap or not is_in_lines) and is_clear:
                chosen.append(marker)
        return chosen

    def _correction_before(self, marker: _Marker, text: str) -> int | None:
        """Where the sentence begins, if it corrects a part: `Correction: (a) is 7`."""
        earlier = _LAST_SENTENCE.match(text, max(marker.start - _LOOK_BACK, 0), marker.start)
        cues = self._vocabulary.stances.find_all(
            words_of(text[earlier.end() : marker.start]) if earlier else ()
        )
        is_correction = any(role in ("correction", "afterthought", "final") for _, _, role in cues)
        return earlier.end() if earlier and is_correction else None

    def _columns(self, text: str) -> list[list[Span]] | None:
        """A table whose header holds the labels."""
        rows = [list(_CELL.finditer(text, *row.span())) for row in _TABLE_ROW.finditer(text)]
        heads = [self._cell.fullmatch(cell[0]) for cell in rows[0]] if len(rows) > 1 else []
        names = {at: head[1].lower() for at, head in enumerate(heads) if head}
        if len(names) < self._count or not self._meanings.keys() >= set(names.values()):
            return None
        if rows[1] and self._cell.fullmatch(rows[1][0][0]):
            return None
        sections: list[list[Span]] = [[] for _ in range(self._count)]
        for at, name in names.items():
            sections[self._meanings[name][1]] = [row[at].span() for row in rows[1:] if at < len(row)]
        return sections


label_parser = lru_cache(maxsize=256)(LabelParser)


def _any_of(names: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


def _style_rank(markers: list[_Marker]) -> tuple[bool, int, bool, int]:
    """The question's own labels, if two or more are there. Then the most parts, at line starts, first."""
    parts = len({marker.part for marker in markers})
    return markers[0].style.alphabet == _OWN and parts > 1, parts, markers[0].starts_line, -markers[0].start


def _without_option_letters(markers: list[_Marker], text: str) -> list[_Marker]:
    """In a line such as `1. B) Whale`, only the first is a label."""
    letters = {
        second.start
        for first, second in pairwise(markers)
        if first.starts_line and not second.starts_line and not text[first.end : second.start].strip(" :*")
    }
    if sum(marker.starts_line for marker in markers) < 2:
        return markers
    return [marker for marker in markers if marker.start not in letters]


def _end_before(marker: int, start: int, text: str) -> int:
    """Where a section ends: short of a line such as `Summary:`, which leads in what follows."""
    body, line_end, last_line = text[start:marker].rstrip(_DECORATION + "\r\n").rpartition("\n")
    return start + len(body) if line_end and body.strip() and last_line.endswith(":") else marker


def _other_fields(label: _Marker, end: int, text: str) -> list[Span]:
    """The label is one field of a JSON object, and may be its last."""
    opening = text.rfind("{", max(label.start - 2000, 0), label.start)
    closing = text.find("}", label.end, end)
    before = [(opening, label.start)] if opening >= 0 else []
    return [*before, (label.end, end if closing < 0 else closing)]


def split_unlabelled(text: str, questions: Sequence[ParsedQuestion]) -> list[list[Span]]:
    """For each part, the span that seems to answer it, if one does."""
    vocabulary = questions[0].vocabulary
    joints = _any_of(vocabulary.lexicon.phrases["joints"])
    cuts = []
    for pattern in (_LINE, _SENTENCE, _CLAUSE, rf"{_CLAUSE}|\s(?:{joints})\s"):
        cuts.append(_pieces(text, pattern, vocabulary))
        if all(sections := _by_topic(text, cuts[-1], questions)):
            return sections
    for pieces in cuts:
        if len(pieces) == len(questions):
            return [[piece] for piece in pieces]
    return sections


def _pieces(text: str, separator: str, vocabulary: Vocabulary) -> list[Span]:
    """Those that hold a word, without an introduction that ends in a colon."""
    pieces, start = [], 0
    for cut in re.finditer(f"{separator}|\\Z", text):
        if cut[0] == ". " and not ends_sentence(text, cut.start(), vocabulary):
            continue
        piece = text[start : cut.start()]
        is_layout = piece.rstrip(" *").endswith(":") or piece.startswith("```")
        if any(map(str.isalnum, piece)) and not is_layout:
            pieces.append((start, cut.start()))
        start = cut.end()
        if len(pieces) == _MOST_PIECES:
            break
    return pieces


def _by_topic(text: str, pieces: list[Span], questions: Sequence[ParsedQuestion]) -> list[list[Span]]:
    """A piece goes to the part whose own words it has most of. One that has none continues the last."""
    stem = questions[0].vocabulary.stem
    common = frozenset.intersection(*(question.topic for question in questions))
    topics = [question.topic - common for question in questions]
    sections: list[list[Span]] = [[] for _ in questions]
    current = None
    for start, end in pieces:
        stems = set(map(stem, words_of(text[start:end])))
        shares = [len(topic & stems) / max(len(topic), 1) for topic in topics]
        best = max(shares)
        if best and shares.count(best) == 1 and shares.index(best) != current:
            current = shares.index(best)
            sections[current].append((start, end))
        elif current is not None:
            sections[current][-1] = sections[current][-1][0], end
    return sections
