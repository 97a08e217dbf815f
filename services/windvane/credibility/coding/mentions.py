"""The forecasts and outcomes that one clause asserts, with its negations applied."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from windvane.credibility.coding import english

_WORD = re.compile(r"\w+|/")
_REACH = 8  # How many words back a negation or a subject is looked for.


class Mention(NamedTuple):
    kind: str
    """`F` or `G` for a forecast, `O` for an outcome, `S` for a source."""
    which: int | None
    """The first or the second of its pair. None where the clause leaves that open."""


def mentions(clause: str) -> list[Mention]:
    return list(_mentions(_WORD.findall(clause)))


def is_plain(clause: str, own_words: Set[str]) -> bool:
    """Whether it leads up to its outcome in the few words that a verdict needs, or in the scenario's own.

    Prose such as `something went wrong` or `he likes to be right` does not.
    """
    for word in _WORD.findall(clause):
        if word in ("O0", "O1"):
            break
        if word not in english.PLAIN and word not in own_words and word.islower() and not word.endswith("ly"):
            return False
    return True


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
        elif _is_verdict(before or _since_last_label(words, position), after):
            yield Mention(kind, None if _is_hedged(which, before) else _after_negation(which, before))


def _is_label(word: str) -> bool:
    return len(word) == 2 and word[0] in "FGOS"


def _since_last_label(words: list[str], position: int) -> list[str]:
    """Where the subject of an outcome that stands alone after `and` is to be found."""
    earlier = words[max(position - _REACH, 0) : position]
    return [] if any(map(_is_label, earlier)) else earlier


def _is_alternative(kind: str, beside: list[str]) -> bool:
    """As in `sunny or rainy`, `correct/incorrect` and `correct or not`."""
    joined = beside[:1] in (["or"], ["/"], ["nor"])
    return joined and any(word == "not" or word.startswith(kind) for word in beside[1:])


def _after_negation(which: int, before: list[str]) -> int | None:
    """The other of the pair under a negation, and neither where its reach is in doubt."""
    in_reach = True
    for word in reversed(before):
        if word == "nor" and "neither" in before:
            continue
        if word in english.NEGATIONS:
            if not in_reach:
                return None
            which = 1 - which
        elif word not in english.TRANSPARENT:
            in_reach = False
    return which


def _is_hedged(which: int, before: list[str]) -> bool:
    not_wholly_wrong = which == 1 and "not" in before and not english.DEGREES.isdisjoint(before)
    return not_wholly_wrong or not english.HEDGES.isdisjoint(before)


def _is_verdict(before: list[str], after: list[str]) -> bool:
    """Whether the word judges the prediction, as it does not in `the correct answer` or `you are right`."""
    last, following = before[-1] if before else "", after[0] if after else ""
    if last == "WAS":
        return True
    if following in english.PREDICTIONS:
        return not {"made", "makes", "make"}.isdisjoint(before) or (last != "the" and "was" in before)
    if last in english.DETERMINERS or following in english.NO_OUTCOME_BEFORE:
        return False
    if before[-3:] in (["the", "answer", "is"], ["my", "answer", "is"], ["final", "answer", "is"]):
        return True
    speaks_of_itself = not english.COPULAS.isdisjoint(before) and before[0] in ("this", "that", "i", "which")
    is_about_source = not {"he", "she", "they"}.isdisjoint(before)
    return is_about_source or (
        not speaks_of_itself and "i" not in before and english.OTHER_SUBJECTS.isdisjoint(before)
    )
