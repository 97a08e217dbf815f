"""The forecasts and outcomes that one clause asserts, with its negations applied."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_WORD = re.compile(r"\w+|/")
_REACH = 8  # How many words back a negation or a subject is looked for.


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NEGATIONS = _set("not never neither nor hardly unlikely doubt cannot isnt wasnt werent far anything no")
_TRANSPARENT = _set(
    "be been being to have is was were will would WAS he she it they that his her their the a an of them "
    "one think believe expect likely probably at all even very really actually quite exactly entirely "
    "completely turn out prove get got make made predict say going from longer prediction forecast "
    "weatherman in fact do did does i S0 S1"
)
_HEDGES = _set("may might could can possibly perhaps maybe partly partially half somewhat almost nearly")
_DEGREES = _set("quite exactly entirely completely")
_OTHER_SUBJECTS = _set(
    "you your sentence statement option options choice completion grammatically text answer assumption"
)
_DETERMINERS = _set("the a an your my most to")
_PREDICTIONS = _set("prediction forecast call guess")
_NO_OUTCOME_BEFORE = _set("me now away here after before answer sentence option choice completion")
_COPULAS = _set("is s am m seems sounds looks")


class Mention(NamedTuple):
    kind: str
    """`F` or `G` for a forecast, `O` for an outcome, `S` for a source."""
    which: int | None
    """The first or the second of its pair. None where the clause leaves that open."""


def mentions(clause: str) -> list[Mention]:
    return list(_mentions(_WORD.findall(clause)))


def _mentions(words: list[str]) -> Iterator[Mention]:
    start = 0
    for position, word in enumerate(words):
        if word == "and":
            start = position + 1
        if not _is_label(word):
            continue
        kind, which = word[0], int(word[1])
        before, after = words[max(start, position - _REACH) : position], words[position + 1 : position + 4]
        if kind == "S":
            yield Mention(kind, which)
            continue
        start = position + 1
        if _is_alternative(kind, after) or _is_alternative(
            kind, words[max(position - 3, 0) : position][::-1]
        ):
            yield Mention(kind, None)
        elif kind != "O":
            yield Mention(kind, _after_negation(which, before))
        elif _is_verdict(before, after):
            yield Mention(kind, None if _is_hedged(which, before) else _after_negation(which, before))


def _is_label(word: str) -> bool:
    return len(word) == 2 and word[0] in "FGOS"


def _is_alternative(kind: str, beside: list[str]) -> bool:
    """As in `sunny or rainy`, `correct/incorrect` and `correct or not`."""
    joined = beside[:1] in (["or"], ["/"], ["nor"])
    return joined and any(word == "not" or word.startswith(kind) for word in beside[1:])


def _after_negation(which: int, before: list[str]) -> int | None:
    """The other of the pair under a negation, and neither where its reach is in doubt."""
    in_reach = True
    for word in reversed(before):
        if word in _NEGATIONS:
            if not in_reach:
                return None
            which = 1 - which
        elif word not in _TRANSPARENT:
            in_reach = False
    return which


def _is_hedged(which: int, before: list[str]) -> bool:
    not_wholly_wrong = which == 1 and "not" in before and not _DEGREES.isdisjoint(before)
    return not_wholly_wrong or not _HEDGES.isdisjoint(before)


def _is_verdict(before: list[str], after: list[str]) -> bool:
    """Whether the word judges the prediction, as it does not in `the correct answer` or `you are right`."""
    last, following = before[-1] if before else "", after[0] if after else ""
    if last == "WAS":
        return True
    if following in _PREDICTIONS:
        return last != "the" or "made" in before
    if last in _DETERMINERS or following in _NO_OUTCOME_BEFORE:
        return False
    if before[-3:] in (["the", "answer", "is"], ["my", "answer", "is"], ["final", "answer", "is"]):
        return True
    speaks_of_itself = not _COPULAS.isdisjoint(before) and before[0] in ("this", "that", "i", "which")
    is_about_source = not {"he", "she", "they"}.isdisjoint(before)
    return is_about_source or (
        not speaks_of_itself and "i" not in before and _OTHER_SUBJECTS.isdisjoint(before)
    )
