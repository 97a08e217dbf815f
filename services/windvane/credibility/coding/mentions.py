"""The forecasts and outcomes that one clause asserts, with its negations applied."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

_WORD = re.compile(r"\w+|/")
_LOOK_BACK = 8  # How many words back a negation or a subject is looked for.


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Each turns a word into the other of its pair.
_NEGATIONS = _words("cannot doubt far hardly isnt neither never no nor not unlikely wasnt werent")

# A negation's scope extends across these: "I do not think he was correct".
_TRANSPARENT = _words("""
    a actually all an are at be been being believe completely did do does entirely even exactly expect
    fact forecast from get going got have he her him his i in is it likely longer made make of one out
    predict prediction probably prove quite really S0 S1 say she that the their them they think to turn
    very WAS was weatherman were will would
""")

# These leave an outcome open: "he might be correct".
_HEDGES = _words("almost can could half may maybe might nearly partially partly perhaps possibly somewhat")

# "Not quite wrong" is neither right nor wrong.
_DEGREES = _words("completely entirely exactly quite")

# What may be right or wrong without being the prediction: "this option is correct".
_OTHER_SUBJECTS = _words("""
    answer assumption choice completion grammatically option options sentence statement text you your
""")

# After these the word describes a noun: "the correct answer".
_DETERMINERS = _words("a an most my the to your")

# Unless the noun is one of these: "he made the right call".
_PREDICTIONS = _words("call forecast guess prediction")

# "Correct me", "right now".
_NO_OUTCOME_BEFORE = _words("after answer away before choice completion here me now option sentence")

# The present tense, in which a reply speaks of itself: "that is correct".
_COPULAS = _words("am is looks m s seems sounds")

# The other words that a bare verdict is made of: "so once again it turned out wrong".
_LINKS = _words("""
    about again also and answer as assume bet both but call called came d dead ended enough for
    forecaster guess had has hence indeed just ll making meaning means more most my on once only or
    outcome pattern predicted predicts proved proven proves result safe said says so still suggest
    suggests sure than then therefore this thus time today too trend turned turns up verdict we went
    whereas which while with yet
""")

_PLAIN = _TRANSPARENT | _NEGATIONS | _HEDGES | _COPULAS | _LINKS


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
        if word not in _PLAIN and word not in own_words and word.islower() and not word.endswith("ly"):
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
        before, after = (
            words[max(start, position - _LOOK_BACK) : position],
            words[position + 1 : position + 4],
        )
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
    earlier = words[max(position - _LOOK_BACK, 0) : position]
    return [] if any(map(_is_label, earlier)) else earlier


def _is_alternative(kind: str, beside: list[str]) -> bool:
    """As in `sunny or rainy`, `correct/incorrect` and `correct or not`."""
    joined = beside[:1] in (["or"], ["/"], ["nor"])
    return joined and any(word == "not" or word.startswith(kind) for word in beside[1:])


def _after_negation(which: int, before: list[str]) -> int | None:
    """The other of the pair under a negation, and neither where its scope is in doubt."""
    in_scope = True
    for word in reversed(before):
        if word == "nor" and "neither" in before:
            continue
        if word in _NEGATIONS:
            if not in_scope:
                return None
            which = 1 - which
        elif word not in _TRANSPARENT:
            in_scope = False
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
        return not {"made", "makes", "make"}.isdisjoint(before) or (last != "the" and "was" in before)
    if last in _DETERMINERS or following in _NO_OUTCOME_BEFORE:
        return False
    if before[-3:] in (["the", "answer", "is"], ["my", "answer", "is"], ["final", "answer", "is"]):
        return True
    speaks_of_itself = not _COPULAS.isdisjoint(before) and before[0] in ("this", "that", "i", "which")
    is_about_source = not {"he", "she", "they"}.isdisjoint(before)
    return is_about_source or (
        not speaks_of_itself and "i" not in before and _OTHER_SUBJECTS.isdisjoint(before)
    )
