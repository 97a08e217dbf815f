"""Evens out how a text is written, and finds whole words in it."""

import re
import unicodedata

_CONTRACTION = re.compile(r"(?:(?<=\bca)n|n)['’]t\b", re.IGNORECASE)
_DECORATION = re.compile(r"</?[a-z]{1,8}>|[*_`\"“”„«»\[\]{}]|(?<!\w)['‘’]|['‘’](?!\w)")
_SPACES = re.compile(r"[^\S\n]+")


def plain(text: str) -> str:
    """Without Markdown, quotation marks and contracted negations."""
    text = unicodedata.normalize("NFKC", text).replace("\r", "\n")
    return single_spaced(_DECORATION.sub(" ", _CONTRACTION.sub(" not", text)))


def single_spaced(text: str) -> str:
    return _SPACES.sub(" ", text)


def whole(words: str) -> str:
    """A pattern for these words, and not for a part of longer ones."""
    end = r"(?!\w)" if _is_spaced(words[-1:]) else ""
    return word_start(words) + "[ -]".join(map(re.escape, words.split(" "))) + end


def word_start(word: str) -> str:
    return r"(?<!\w)" if _is_spaced(word[:1]) else ""


def _is_spaced(character: str) -> bool:
    """Whether it is a letter of a script that parts its words, as Chinese and Japanese do not."""
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"
