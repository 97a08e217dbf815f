"""Whether a text declines to answer, or says that its source has no answer."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import pairwise

from windvane.language.lexicon import languages_in, read_word_lists
from windvane.language.sentences import sentence_spans
from windvane.language.tokenized_text import Span
from windvane.language.tokenizer import ACCENTS

_FOLDER = "decline_patterns"
_LONGEST = 2000  # In characters. A longer text says more than that it cannot answer.
_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "n't": " not", "'m ": " am "}
_EMPHASIS = str.maketrans("’", "'", '*_`"“”«»')
_PART_LABEL = r"\s(?=\(?[a-z]\) )"
_FIRST_WORD, _LAST_WORD = re.compile(r"\w"), re.compile(r"[\w?؟]")


def declines(text: str) -> bool:
    """True if it declines and adds nothing but apologies, reasons and offers. Every language is tried."""
    return read_decline(text)[1]


@lru_cache(maxsize=4096)
def read_decline(text: str) -> tuple[tuple[Span, ...], bool]:
    """The clauses that decline, and whether no other clause might answer."""
    if len(text.strip()) > _LONGEST or not _any_hint(text.isascii()).search(plain := _plain(text)):
        return (), False
    found: tuple[Span, ...] = ()
    for code in languages_in(_FOLDER):
        if not _pattern(code, "hint").search(plain):
            continue
        clauses = {span: _plain(text[slice(*span)]) for span in _clauses(text, code)}
        own = tuple(span for span, words in clauses.items() if _pattern(code, "decline").search(words))
        others = (words for span, words in clauses.items() if words and span not in own)
        if own and all(map(_pattern(code, "aside").search, others)):
            return own, True
        found = found or own
    return found, False


def _clauses(text: str, code: str) -> list[Span]:
    spans: list[Span] = []
    for start, end in sentence_spans(text):
        cuts = (cut.end() for cut in _pattern(code, "clause_break").finditer(text, start, end))
        spans += pairwise([start, *cuts, end])
    return spans


def _plain(text: str) -> str:
    text = _without_accents(text).lower().translate(_EMPHASIS)
    for short, full in _CONTRACTIONS.items():
        text = text.replace(short, full)
    text = " ".join(text.split())
    start, end = _FIRST_WORD.search(text), _LAST_WORD.search(text[::-1])
    return text[start.start() : len(text) - end.start()] if start and end else ""


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


_entries = cache(read_word_lists)


@cache
def _any_hint(in_ascii: bool) -> re.Pattern[str]:
    """A hint in Latin letters opens a word, and is found much sooner if only those places are tried."""
    hints = "|".join(_pattern(code, "hint").pattern for code in languages_in(_FOLDER))
    return re.compile(rf"\b(?=\w)(?:{hints})" if in_ascii else hints)


@cache
def _pattern(code: str, name: str) -> re.Pattern[str]:
    entries = _entries(_FOLDER, code)
    source = re.sub(r"<([a-z_]+)>", lambda word: f"(?:{entries['words'][word[1]]})", "|".join(entries[name]))
    if name == "clause_break":  # It sees the text as it is written.
        return re.compile(f"{source}|{_PART_LABEL}", re.IGNORECASE)
    return re.compile(_without_accents(source))
