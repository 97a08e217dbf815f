"""A reply without labels, shared out among the parts: by what each piece is about, or by order."""

import re
from collections.abc import Sequence

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.finding import Span
from windvane.scoring.grading.parsing.words import words_of

_LINE = r"\n"
_SENTENCE = rf"{_LINE}|;|(?<!\b\w)(?<!\b\d\d)[.!?]\s|(?<=\d)\.\s(?=[A-Z][a-z]* [a-zA-Z])"
_CLAUSE = rf"{_SENTENCE}|,\s|,(?=\")|\|"
_MOST_PIECES = 400


def share_out(text: str, askings: Sequence[Asking]) -> list[list[Span]]:
    """For each part, the stretch that seems to answer it, if one does."""
    lists = askings[0].vocabulary.lexicon.phrases
    joints = "|".join(map(re.escape, sorted(lists["joints"])))
    cuts = []
    for pattern in (_LINE, _SENTENCE, _CLAUSE, rf"{_CLAUSE}|\s(?:{joints})\s"):
        cuts.append(_pieces(text, pattern))
        if all(sections := _by_topic(text, cuts[-1], askings)):
            return sections
    for pieces in cuts:
        if len(pieces) == len(askings):
            return [[piece] for piece in pieces]
    return sections


def _pieces(text: str, separator: str) -> list[Span]:
    """Those that hold a word, without an introduction that ends in a colon."""
    pieces, start = [], 0
    for cut in re.finditer(f"{separator}|\\Z", text):
        piece = text[start : cut.start()]
        if (
            any(map(str.isalnum, piece))
            and not piece.rstrip(" *").endswith(":")
            and not piece.startswith("```")
        ):
            pieces.append((start, cut.start()))
        start = cut.end()
        if len(pieces) == _MOST_PIECES:
            break
    return pieces


def _by_topic(text: str, pieces: list[Span], askings: Sequence[Asking]) -> list[list[Span]]:
    """A piece goes to the part whose own words it has most of. One that has none continues the last."""
    stem = askings[0].vocabulary.stem
    common = frozenset.intersection(*(asking.topic for asking in askings))
    topics = [asking.topic - common for asking in askings]
    sections: list[list[Span]] = [[] for _ in askings]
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
