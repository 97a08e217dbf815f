"""Cuts a rewritten reply into sentences and clauses, and marks those that assert nothing."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SENTENCE = re.compile(r"([^.!?\n。]+)([.!?\n。 ,]*)")
# Phrases that look like a reason or a negation, and are neither.
_FILLER = re.compile(
    r"\b(?:as (?:expected|usual|always|before|predicted|well)|not (?:only|surprisingly)"
    r"|(?:no|without a|without) doubt|no surprise)\b"
)
# Words that open a clause which the sentence does not assert.
_ADJUNCT = (
    r"because|since(?! DAY)|as(?! [OF]\d)|like|unlike|(?<!the )given|although|though|despite|considering"
    r"|looking at|if|unless|whether|when|whenever|assuming|rather than|instead of"
)
_BASIS = r"based on|according to|(?<!the )following|continuing|judging"
_BREAK = re.compile(
    rf"[,;()|—–]| - |(?<![FO]\d ):|(?=\b(?:{_ADJUNCT}|{_BASIS}|but|so|therefore|thus|hence|while|whereas)\b)"
    r"|(?=\band (?:he|she|they|it|WAS|on DAY\d+)\b)"
)
_IS_ADJUNCT = re.compile(rf"(?:{_ADJUNCT}|{_BASIS})\b")
_BASIS_THEN_CLAIM = re.compile(rf"((?:{_BASIS})\b.*?)\b((?:SAYS|WAS|he|they)\b.*)")
_SUPPOSES = re.compile(r"(?:if|unless|when|whenever|assuming)\b(?! i )")
_LABEL = re.compile(r"[FO]\d")
_CANNOT_TELL = re.compile(
    r"\b(?:(?:cannot|can not|ca not|unable to|impossible to|not possible to|no way (?:to|of)|hard to"
    r"|difficult to|not) (?:\w+ ){0,2}?(?:say|tell|know|knowing|determine|predict|be sure|confirm|conclude"
    r"|assume|guarantee|mean)(?! (?:it )?[FO]\d| it would)|not (?:sure|certain|clear|known|stated|enough)"
    r"|unclear|unknown|uncertain|unsure|no (?:information|data|record|evidence|guarantee)"
    r"|remains to be seen|hope|hopes|hoped|hoping|hopefully|wish|wonder)\b"
)
# Other ways to say "not".
_OPPOSITE = re.compile(
    r"\b(?:anything but |less than |fail(?:ed|s)? to be |(?:in|un|non)- )(?=O\d)"
    r"|\bnot ?(?:\n ?|,[^,.\n]{1,30}, )(?=O\d)|\bnot (?:true|the case) that "
)
# These would otherwise be read as talk of the whole record.
_STRESS = re.compile(r"\b(?:mostly (?=F\d)|100 ?% (?=O\d))")
# "Was he correct? No", or a field such as "correct: false".
_YES_OR_NO = re.compile(r"(O\d) (?:[?:] ?){1,2}(?:(yes|true)|no|false)\b")


class Clause(NamedTuple):
    text: str
    asserts: bool
    """It is no reason, condition, question or admission of ignorance."""


class Sentence(NamedTuple):
    text: str
    clauses: list[Clause]
    is_item: bool
    """It is part of an item of a list."""
    is_unfinished: bool
    """It breaks off, as with a colon, so that the next one completes it."""
    ends_paragraph: bool


def sentences(text: str) -> Iterator[Sentence]:
    text = _OPPOSITE.sub("not ", _STRESS.sub("", text)).replace("(in) O0", "O0 or O1")
    text = _YES_OR_NO.sub(lambda found: f", {'' if found[2] else 'not '}{found[1]} ", _FILLER.sub(",", text))
    is_item = False
    for found in _SENTENCE.finditer(text):
        words, ending = found[1].strip(" #>"), found[2].replace(" ", "")
        is_item = is_item or words.startswith("•")
        if words := words.lstrip("• "):
            is_unfinished = ending.startswith(("\n", "..")) or not ending
            clauses = _clauses(words, is_question="?" in ending)
            yield Sentence(words, clauses, is_item, is_unfinished, ends_paragraph="\n\n" in ending)
        is_item = is_item and "\n" not in ending


def _clauses(sentence: str, *, is_question: bool) -> list[Clause]:
    pieces = list(_pieces(sentence))
    # "If it was sunny, he was correct" says nothing. "If the pattern holds, he was correct" does.
    opening = pieces[:1] if "DAY" in sentence else pieces[:2]
    if is_question or any(_SUPPOSES.match(piece) and _LABEL.search(piece) for piece in opening):
        return [Clause(piece, asserts=False) for piece in pieces]
    return [
        Clause(piece, not _IS_ADJUNCT.match(piece) and not _CANNOT_TELL.search(piece)) for piece in pieces
    ]


def _pieces(sentence: str) -> Iterator[str]:
    for piece in filter(None, map(str.strip, _BREAK.split(sentence))):
        joined = _BASIS_THEN_CLAIM.match(piece)
        yield from joined.groups() if joined else [piece]
