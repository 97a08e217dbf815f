"""An answer in words that is only one of several guesses."""

from typing import NamedTuple

from windvane.scoring.grading.candidates.commitment import corrections
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.reading import ASIDE, HEDGED, NOT_ASSERTED, Reading

_SHORT_REPLY = 30  # In words.
_LONGEST_ITEM = 3


class Rival(NamedTuple):
    place: Place
    wins: bool  # Otherwise it only casts doubt.


def spray_around(place: Place, reading: Reading, own: set[int]) -> Rival | None:
    """`It could be oxygen, nitrogen or argon`. `own` are the words of accepted answers."""
    sentence = reading.sentence_around(place[0])
    whole = sentence.start, sentence.stop
    is_hedged = bool(reading.stance[place[0]] & HEDGED)
    if is_hedged and len(reading.cues.get("hedge", ())) > 1:
        return Rival(whole, wins=reading.size < _SHORT_REPLY)
    joint = _alternative(place, reading, own)
    if joint is None:
        return _bare_row(place, reading, own)
    if is_hedged or reading.has("hedge", range(joint, joint + 4)):
        return Rival(whole, wins=True)
    commas = sum("," in reading.gaps[at] for at in sentence[1:])
    is_other_name = reading.has("naming", sentence) or (reading.sign(joint)[-1:] in ("(", ",") and commas < 2)
    news = sum(at not in own and reading.is_news(at) for at in sentence)
    is_all_there_is = news <= 2 * (commas + 1) and len(sentence) + 8 >= reading.size
    return Rival(whole, wins=is_all_there_is and not is_other_name)


def _alternative(place: Place, reading: Reading, own: set[int]) -> int | None:
    """The `or` or the slash that sets something else beside the answer."""
    sentence = reading.sentence_around(place[0])
    around = range(sentence.start, min(sentence.stop + 1, reading.size))
    for at in around if reading.has("or", around) else ():
        if not reading.is_a("or", at) or at in own or not _is_in_row(at, place, reading):
            continue
        is_quoted = (reading.words[at], reading.word(at + 1)) in reading.asking.word_pairs
        both_accepted = at - 1 in own and not own.isdisjoint((at + 1, at + 2))  # Holland or the Netherlands
        if not both_accepted and not (is_quoted and reading.is_news(place[0])):
            return at
    for at, other in ((place[0], place[0] - 1), (place[1], place[1])):
        if 0 < at < reading.size and reading.sign(at) == "/" and other not in own:
            return at
    return None


def _is_in_row(joint: int, place: Place, reading: Reading) -> bool:
    """Whether only the other items of a row stand between an `or` and the answer."""
    between = range(joint + 1, place[0]) if joint < place[0] else range(place[1], joint)
    words = _words_in(between, reading)
    if joint < place[0]:
        return words <= 1 and reading.sentence[joint] == reading.sentence[place[0]]
    is_broken = reading.has("copula", between) or reading.has("contrast", between)
    return not words or (reading.sign(place[1]) == "," and len(between) <= 10 and not is_broken)


def _bare_row(place: Place, reading: Reading, own: set[int]) -> Rival | None:
    """`Oxygen, nitrogen, argon`, where one was asked for. `Austin, Texas, USA` is one place."""
    if reading.size > _SHORT_REPLY or corrections(reading):
        return None
    sentence = reading.sentence_around(place[0])  # A doubt in a later one is about something else.
    has_hedge = any(start < sentence.stop for start, _ in reading.cues.get("hedge", ()))
    is_hedged = has_hedge or bool(reading.stance[place[0]] & HEDGED)
    clauses = reading.items()
    if len(clauses) == 1 or sum(_words_in(clause, reading) > _LONGEST_ITEM for clause in clauses) > is_hedged:
        return None
    others = [
        clause
        for clause in clauses
        if sum(map(reading.is_news, clause)) == _words_in(clause, reading) <= _LONGEST_ITEM
        and own.isdisjoint(clause)
        and (not clause.start or not (reading.has("copula", clause) or reading.has("pronoun", clause)))
        and not reading.stance[clause[-1]] & (NOT_ASSERTED | (0 if is_hedged else ASIDE))
        and any(reading.is_news(at) and reading.words[at].isalpha() for at in clause)
    ]
    if not others:
        return None
    if len(others) == 1 and not is_hedged:  # "Raphael and Leonardo" may be one answer too many.
        return Rival((0, reading.size), wins=False) if reading.has("and") else None
    may_be_address = len(others) == 2 and reading.written[place[0]].istitle() and reading.sentence[-1] == 0
    return Rival((0, reading.size), wins=is_hedged or not (may_be_address or reading.asking.asks("several")))


def _words_in(clause: range, reading: Reading) -> int:
    mute = reading.vocabulary.mute_words
    return len([word for word in reading.words[clause.start : clause.stop] if word not in mute])
