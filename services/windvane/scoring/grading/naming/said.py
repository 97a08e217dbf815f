"""The words that a reply asserts, and which of them stands for a word of the key."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import OSA

from windvane.scoring.grading.naming.names import Name
from windvane.scoring.grading.parsing.dates import dates_in
from windvane.scoring.grading.parsing.terms import is_number
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading

_LONG_WORD = 7  # In letters. Words that share so many seldom do so by chance.
_VOWELS = re.compile("[aeiouy]+")
_DOUBLED = re.compile(r"(.)\1")


class Said:
    """The terms that a reply asserts, by their position among its terms."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.terms = reading.terms.terms
        self.places = reading.terms.places
        self.positions: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            if not reading.stance[self.places[at][0]] & NOT_ASSERTED:
                self.positions.setdefault(term, []).append(at)
        self.own = self.positions.keys() - reading.asking.terms
        self._roots = {reading.vocabulary.root(term): term for term in self.positions}
        self._beginnings = {term[:2] for term in self.positions}

    def has_any_of(self, name: Name) -> bool:
        return any(term[:2] in self._beginnings for term in name.terms.terms)

    def spelling_of(self, term: str, name: Name, *, is_lone: bool) -> str | None:
        """The reply's word for a term. One letter can make another word, so only names may be misspelt."""
        if term in self.positions:
            return term if len(name.terms.terms) > 1 else None  # Else it was part of another name.
        vocabulary = self.reading.vocabulary
        kin = self._roots.get(vocabulary.root(term))
        if kin in vocabulary.opposites.get(term, ()):
            return None
        if kin and not (is_lone and name.is_proper and self.is_capital(self.positions[kin][0])):
            return kin
        if kin := self._joined.get(term) or self._long_kin(term):
            return kin
        if not name.is_proper or len(term) < (9 if is_lone else 6) or is_number(term):
            return None
        return min((own for own in self.own if own[0] == term[0] and _is_respelt(own, term)), default=None)

    @cached_property
    def _joined(self) -> dict[str, str]:
        """`Steam Ship` is also `steamship`, which then stands where `Steam` does."""
        return {
            left + right: left
            for left, right in pairwise(self.terms)
            if left in self.own and right in self.positions
        }

    def _long_kin(self, term: str) -> str | None:
        """`Himalayan` for the Himalayas. But Nigeria is not Niger, nor the Dominican Republic Dominica."""
        if len(term) < _LONG_WORD or is_number(term):
            return None
        for own in sorted(own for own in self.own if own.startswith(term) and len(own) <= len(term) + 2):
            if not self.reading.is_a("renaming_after", self.places[self.positions[own][0]][1]):
                return own
        return None

    def forenames_of(self, surname: int) -> Iterator[int]:
        """The term ahead of a surname, and up to two more while they have capitals and run on."""
        for position in range(surname - 1, max(surname - 4, -1), -1):
            yield position
            start = self.places[position][0]
            if not self.reading.may_be_name(start) or self.reading.sign(start) not in ("", "."):
                return

    def names_more_than(self, terms: list[str]) -> bool:
        others = (self.positions[term][0] for term in self.own.difference(terms))
        return self.reading.has("and") or any(self.reading.may_be_name(self.places[at][0]) for at in others)

    @cached_property
    def has_month(self) -> bool:
        return any(date.month for written in dates_in(self.reading) for date in written.readings)

    def is_capital(self, position: int) -> bool:
        return self.reading.written[self.places[position][0]][0].isupper()


def _is_respelt(name: str, other: str) -> bool:
    """By one letter, or in the vowels and doubled letters that vary with a transliteration."""
    if name[:2] == other[:2] and OSA.distance(name, other, score_cutoff=1) <= 1:
        return True
    return _sounds(name) == _sounds(other) and OSA.distance(name, other, score_cutoff=2) <= 2


def _sounds(name: str) -> str:
    return _DOUBLED.sub(r"\1", _VOWELS.sub("a", name))
