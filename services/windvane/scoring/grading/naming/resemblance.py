"""Whether a reply that lacks an accepted answer's exact words still gives that answer.

It does when it has enough of the words that the question did not give away, and nothing against the rest.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from windvane.scoring.grading.naming.names import Name
from windvane.scoring.grading.naming.said import Said
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.parsing.quantities import quantities_in
from windvane.scoring.grading.parsing.terms import is_month, is_number
from windvane.scoring.grading.parsing.things import aliases_for
from windvane.scoring.grading.reading import Reading

_FEW_WORDS = 4  # In a reply with no more words of its own than this, each of them is meant.


class Likeness(NamedTuple):
    place: Place
    is_enough: bool
    is_full_name: bool


def likenesses(names: Sequence[Name], reading: Reading) -> list[Likeness]:
    """One for each accepted answer of which the reply has a word."""
    said = Said(reading)
    comparisons = (_Comparison(name, said) for name in names if said.has_any_of(name))
    return [
        Likeness(each.place, each.is_enough and not each.is_contradicted, each.is_full_name)
        for each in comparisons
        if each.found
    ]


class _Comparison:
    """One accepted answer, laid over the reply. `_positions` says where each of its terms stands there."""

    def __init__(self, name: Name, said: Said) -> None:
        self._name, self._said, self._terms = name, said, name.terms.terms
        asking = said.reading.asking
        everything = list(range(len(self._terms)))
        self._wanted = [
            at for at in everything if self._terms[at] not in asking.terms and not name.has_title_at(at)
        ] or everything
        is_lone = len(self._wanted) == 1
        spellings = [said.spelling_of(term, name, is_lone=is_lone) for term in self._terms]
        for at, compound in enumerate(map("".join, pairwise(self._terms))):
            if compound in said.own:  # `minigame`, for mini-game.
                spellings[at : at + 2] = compound, compound
        self._positions = self._align(spellings)
        if name.is_proper:
            self._accept_short_forms()
        self.found = [at for at in self._wanted if at in self._positions]

    @property
    def place(self) -> Place:
        found = [self._said.places[self._positions[at]] for at in self.found]
        return min(found)[0], max(found)[1]

    @property
    def is_enough(self) -> bool:
        """Two words, half of them, a number, a surname or the main noun, or most of what the reply says."""
        first = self.found[0]
        if not self._covers_each_half():
            return False
        if self._name.is_proper and self._lacks_capital(first) and len(self.found) < len(self._wanted):
            return False
        if self._is_mere_prefix() or self._lacks_its_number():
            return False
        if self._has_core or len(self.found) > 1 or len(self._wanted) <= 2 or is_number(self._terms[first]):
            return True
        is_head = first == self._wanted[-1] and not self._replacements()
        return is_head or len(self._said.own) <= 2

    @property
    def _has_core(self) -> bool:
        wanted = [at for at in self._name.core if at in self._wanted]
        return bool(wanted) and all(at in self._positions for at in wanted)

    @property
    def is_full_name(self) -> bool:
        """`Taylor Momsen` for Taylor Michel Momsen: a first name and a surname, side by side."""
        given = [
            at for at, term in enumerate(self._terms) if term not in self._said.reading.vocabulary.titles
        ]
        if len(given) < 2 or not self._name.is_proper or not self._said.reading.asking.asks("person"):
            return False
        first, last = self._positions.get(given[0]), self._positions.get(given[-1])
        return first is not None and last == first + 1 and self._said.terms[first] == self._terms[given[0]]

    @property
    def is_contradicted(self) -> bool:
        """Emily Brontë is not Charlotte Brontë, nor Henry VII Henry VIII, nor the left lung the right."""
        said, vocabulary = self._said, self._said.reading.vocabulary
        if len(self._positions) == len(self._terms) and self._name.is_renamed(said.reading, *self.place):
            return True
        others = said.own.difference(self._terms)
        # Beside a date, a small number is a rival day only in a reply that names a month.
        is_undated = any(map(is_month, self._terms)) and not said.has_month
        figures = [other for other in others if not is_undated or is_month(other) or _is_large(other)]
        for term in (term for at, term in enumerate(self._terms) if at not in self._positions):
            if term in vocabulary.negations or not others.isdisjoint(vocabulary.opposites.get(term, ())):
                return True
            if term in vocabulary.renaming and not said.reading.asking.asks("place"):  # New York
                return True
            if any(_are_rival_figures(term, other) for other in figures):
                return True
        if self._has_other_core(others) or self._has_other_unit():
            return True
        for at, position in self._replacements():
            is_name = (self._name.is_proper or at in self._name.core) and said.is_capital(position)
            if self._is_telling(at) and (is_name or len(said.own) <= _FEW_WORDS):
                return True
        return False

    def _has_other_core(self, others: set[str]) -> bool:
        """`The island of Elba` has all of `the island of Saint Helena` but its name."""
        core, said = self._name.core, self._said
        if not core or core.stop < len(self._terms) or not self._positions.keys().isdisjoint(core):
            return False
        later = (at for term in others for at in said.positions[term] if at > min(self._positions.values()))
        starts = (said.places[at][0] for at in later)
        return any(said.reading.may_be_name(at) and not said.reading.opens_clause(at) for at in starts)

    def _has_other_unit(self) -> bool:
        """`82 miles` has the number of `82 km`."""
        name, reading = self._name, self._said.reading
        if not name.has_numbers:
            return False
        units = {each.value: set(each.units) for each in quantities_in(name.prose) if each.units}
        said = (
            (each for each in quantities_in(reading) if each.units and each.value in units) if units else ()
        )
        fits = [not units[each.value].isdisjoint(each.units) for each in said]
        return bool(fits) and not any(fits)

    def _is_telling(self, at: int) -> bool:
        """`Carbon dioxide gas` is not sulfur dioxide gas, but a singles trophy is a singles title."""
        if self._has_core and (at < self._name.core.start or at not in self._wanted):
            return False
        is_first = at < self.found[0] if self._name.is_proper else at == self._wanted[0]
        is_flanked = at - 1 in self._positions and at + 1 in self._positions
        return len(self.found) == 1 or is_flanked or (is_first and at + 1 in self._positions)

    def _lacks_its_number(self) -> bool:
        """`Every year` is not every two years."""
        numbers = [at for at in self._wanted if is_number(self._terms[at])]
        is_measure = len(self._wanted) <= _FEW_WORDS and not (self._name.is_proper or self._name.core)
        return is_measure and bool(numbers) and self._positions.keys().isdisjoint(numbers)

    def _is_mere_prefix(self) -> bool:
        """`Carbon` is not carbon dioxide, though `citric` will do for citric acid."""
        if (
            self.found != [0]
            or self._wanted != [0, 1]
            or self._name.is_proper
            or not self._terms[0].isalpha()
        ):
            return False
        word = self._name.prose.words[self._name.terms.places[0][0]]
        return self._said.reading.vocabulary.root(self._terms[0]) == word

    def _covers_each_half(self) -> bool:
        """`Email and SMS` asks for both. Of two people, one who is named in full will do."""
        name = self._name
        joint = next((at for at in range(name.prose.size) if name.prose.is_a("and", at)), 0)
        sides = {name.terms.places[at][0] > joint for at in self._wanted}
        if not joint or sides == {name.terms.places[at][0] > joint for at in self.found}:
            return True
        asking = self._said.reading.asking
        is_one_person = name.is_proper and asking.asks("person") and not asking.asks("several")
        return is_one_person and len(self.found) > 1 and not self._said.names_more_than(self._terms)

    def _align(self, spellings: list[str | None]) -> dict[int, int]:
        """Each term as near as can be to the rarest one."""
        options = {at: self._said.positions[spelling] for at, spelling in enumerate(spellings) if spelling}
        if not options:
            return {}
        anchor = min(options, key=lambda at: (at not in self._wanted, len(options[at])))
        origin = options[anchor][0] - anchor
        return {at: min(places, key=lambda place: abs(place - origin - at)) for at, places in options.items()}

    def _accept_short_forms(self) -> None:
        """`B. R. Ambedkar` and `Pat Walshe`: an initial or a short form, ahead of a word that was found."""
        aliases = aliases_for(self._said.reading.vocabulary)
        for at in reversed(range(len(self._terms) - 1)):
            position = self._neighbour(at, side=1)
            if position is not None and not is_number(self._terms[at]):
                short, full = sorted((self._said.terms[position], self._terms[at]), key=len)
                if full.startswith(short[:3]) or aliases.are_one_given_name(short, full):
                    self._positions[at] = position
        surname = self._positions.get(len(self._terms) - 1)
        if surname and 0 not in self._positions:  # Either side may have middle names that the other lacks.
            for position in self._said.forenames_of(surname):
                said, given = self._said.terms[position], self._terms[0]
                if (
                    said.startswith(given)
                    or given.startswith(said)
                    or aliases.are_one_given_name(said, given)
                ):
                    self._positions[0] = position

    def _replacements(self) -> list[tuple[int, int]]:
        """Each missing term in whose place the reply has a word of its own, and that word's position."""
        slots = [(at, self._neighbour(at, side)) for at in range(len(self._terms)) for side in (1, -1)]
        said, titles = self._said, self._said.reading.vocabulary.titles
        others = said.own.difference(self._terms, titles, (said.terms[at] for at in self._positions.values()))
        return [
            (at, slot)
            for at, slot in slots
            if slot is not None and said.terms[slot] in others and not self._name.has_title_at(at)
        ]

    def _neighbour(self, at: int, side: int) -> int | None:
        """Where a missing term would stand in the reply, going by the found term on one side of it."""
        if at in self._positions or at + side not in self._positions:
            return None
        said, slot = self._said, self._positions[at + side] - side
        if not 0 <= slot < len(said.terms):
            return None
        left, right = sorted((said.places[slot], said.places[slot + side]))
        first, second = sorted((self._name.terms.places[at], self._name.terms.places[at + side]))
        is_as_close = right[0] - left[1] <= second[0] - first[1]
        # Savannah, Georgia is not Atlanta, Georgia. But Agra, India is Agra, Uttar Pradesh.
        joints = ("", ".", "-", self._name.prose.sign(first[1]) if side == 1 else "")
        return slot if is_as_close and said.reading.sign(left[1]) in joints else None

    def _lacks_capital(self, at: int) -> bool:
        """`state` is no part of State College, in a reply that uses capitals."""
        is_titled = self._name.prose.text.istitle() and self._terms[at].isalpha()
        return (
            is_titled
            and not self._said.is_capital(self._positions[at])
            and not self._said.reading.is_caseless
        )


def _are_rival_figures(term: str, other: str) -> bool:
    """Two months, or two numbers of about one size: a day does not contradict a year."""
    if is_month(term):
        return is_month(other)
    return is_number(term) and is_number(other) and _is_large(term) == _is_large(other)


def _is_large(number: str) -> bool:
    return len(number) > len("#999;")
