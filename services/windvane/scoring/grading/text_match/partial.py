"""Whether a reply that lacks an accepted answer's exact words still gives that answer.

It does when it has enough of the words that the question did not give away, and nothing against the rest.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA

from windvane.language.dates import find_dates
from windvane.language.gazetteer import gazetteer_for
from windvane.language.quantities import find_quantities
from windvane.language.terms import is_month, is_number
from windvane.language.tokenized_text import WordSpan
from windvane.scoring.grading.parsed_reply import NOT_ASSERTED, ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase

_LONG_WORD = 7  # In letters. Words that share so many seldom do so by chance.
_VOWELS = re.compile("[aeiouy]+")
_DOUBLED = re.compile(r"(.)\1")
_FEW_WORDS = 4  # In a reply with no more words of its own than this, each of them is meant.


class PartialMatch(NamedTuple):
    span: WordSpan
    is_enough: bool
    is_full_name: bool


def partial_matches(phrases: Sequence[KeyPhrase], reply: ParsedReply) -> list[PartialMatch]:
    """One for each accepted answer of which the reply has a word."""
    said = AssertedTerms(reply)
    comparisons = (_Comparison(phrase, said) for phrase in phrases if said.has_any_of(phrase))
    return [
        PartialMatch(each.span, each.is_enough and not each.is_contradicted, each.is_full_name)
        for each in comparisons
        if each.found
    ]


class AssertedTerms:
    """The terms that a reply asserts, by their position among its terms."""

    def __init__(self, reply: ParsedReply) -> None:
        self.reply = reply
        self.terms = reply.terms.terms
        self.spans = reply.terms.spans
        self.positions: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            if not reply.stance[self.spans[at][0]] & NOT_ASSERTED:
                self.positions.setdefault(term, []).append(at)
        self.own = self.positions.keys() - reply.question.terms
        self._roots = {reply.vocabulary.root(term): term for term in self.positions}
        self._beginnings = {term[:2] for term in self.positions}

    def has_any_of(self, phrase: KeyPhrase) -> bool:
        return any(term[:2] in self._beginnings for term in phrase.terms.terms)

    def spelling_of(self, term: str, phrase: KeyPhrase, *, is_lone: bool) -> str | None:
        """The reply's word for a term. One letter can make another word, so only names may be misspelt."""
        if term in self.positions:
            if len(phrase.terms.terms) > 1:
                return term
            word = self.reply.words[self.spans[self.positions[term][0]][0]]
            if not phrase.is_derived(word) or len(word) > 2 * len(term):
                return None  # It was part of another name, or is as remote as `ironically` from `iron`.
        vocabulary = self.reply.vocabulary
        kin = self._roots.get(vocabulary.root(term))
        if kin in vocabulary.opposites.get(term, ()):
            return None
        if kin and not (is_lone and phrase.is_proper and self.is_capital(self.positions[kin][0])):
            return kin
        if kin := self._joined.get(term) or self._long_kin(term):
            return kin
        if not phrase.is_proper or len(term) < (9 if is_lone else 6) or is_number(term):
            return None
        return min((own for own in self.own if own[0] == term[0] and _is_respelt(own, term)), default=None)

    @cached_property
    def _joined(self) -> dict[str, str]:
        """`Steam Ship` is also `steamship`, which then stands where `Steam` does."""
        pairs = zip(self.reply.terms.compounds(), pairwise(self.terms), strict=True)
        return {whole: left for whole, (left, right) in pairs if left in self.own and right in self.positions}

    def _long_kin(self, term: str) -> str | None:
        """`Himalayan` for the Himalayas. But Nigeria is not Niger, nor the Dominican Republic Dominica."""
        if len(term) < _LONG_WORD or is_number(term):
            return None
        for own in sorted(own for own in self.own if own.startswith(term) and len(own) <= len(term) + 2):
            if not self.reply.is_a("renaming_after", self.spans[self.positions[own][0]][1]):
                return own
        return None

    def forenames_of(self, surname: int) -> Iterator[int]:
        """The term ahead of a surname, and up to two more while they have capitals and run on."""
        for position in range(surname - 1, max(surname - 4, -1), -1):
            yield position
            start = self.spans[position][0]
            if not self.reply.may_be_name(start) or self.reply.punctuation(start) not in ("", "."):
                return

    def names_more_than(self, terms: list[str]) -> bool:
        others = (self.positions[term][0] for term in self.own.difference(terms))
        return self.reply.has("and") or any(self.reply.may_be_name(self.spans[at][0]) for at in others)

    @cached_property
    def has_month(self) -> bool:
        return any(date.month for written in find_dates(self.reply) for date in written.candidates)

    def is_capital(self, position: int) -> bool:
        return self.reply.written[self.spans[position][0]][0].isupper()


class _Comparison:
    """One accepted answer, laid over the reply. `_positions` says where each of its terms stands there."""

    def __init__(self, phrase: KeyPhrase, said: AssertedTerms) -> None:
        self._phrase, self._said, self._terms = phrase, said, phrase.terms.terms
        question = said.reply.question
        everything = list(range(len(self._terms)))
        self._wanted = [
            at for at in everything if self._terms[at] not in question.terms and not phrase.has_title_at(at)
        ] or everything
        is_lone = len(self._wanted) == 1
        spellings = [said.spelling_of(term, phrase, is_lone=is_lone) for term in self._terms]
        for at, compound in enumerate(phrase.terms.compounds()):
            if compound in said.own:  # `minigame`, for mini-game.
                spellings[at : at + 2] = compound, compound
        self._positions = self._align(spellings)
        if phrase.is_proper:
            self._accept_short_forms()
        self.found = [at for at in self._wanted if at in self._positions]

    @property
    def span(self) -> WordSpan:
        found = [self._said.spans[self._positions[at]] for at in self.found]
        return min(found)[0], max(found)[1]

    @property
    def is_enough(self) -> bool:
        """Two words, half of them, a number, a surname or the main noun, or most of what the reply says."""
        first = self.found[0]
        if not self._covers_each_half():
            return False
        if self._phrase.is_proper and self._lacks_capital(first) and len(self.found) < len(self._wanted):
            return False
        if self._is_mere_prefix() or self._lacks_its_number():
            return False
        if self._has_core or len(self.found) > 1 or len(self._wanted) <= 2 or is_number(self._terms[first]):
            return True
        is_head = first == self._wanted[-1] and not self._replacements()
        return is_head or len(self._said.own) <= 2

    @property
    def _has_core(self) -> bool:
        wanted = [at for at in self._phrase.core if at in self._wanted]
        return bool(wanted) and all(at in self._positions for at in wanted)

    @property
    def is_full_name(self) -> bool:
        """`Taylor Momsen` for Taylor Michel Momsen: a first name and a surname, side by side."""
        given = [at for at, term in enumerate(self._terms) if term not in self._said.reply.vocabulary.titles]
        if len(given) < 2 or not self._phrase.is_proper or not self._said.reply.question.asks("person"):
            return False
        first, last = self._positions.get(given[0]), self._positions.get(given[-1])
        return first is not None and last == first + 1 and self._said.terms[first] == self._terms[given[0]]

    @property
    def is_contradicted(self) -> bool:
        """Emily Brontë is not Charlotte Brontë, nor Henry VII Henry VIII, nor the left lung the right."""
        said, vocabulary = self._said, self._said.reply.vocabulary
        if len(self._positions) == len(self._terms) and self._phrase.is_renamed(said.reply, *self.span):
            return True
        others = said.own.difference(self._terms)
        # Beside a date, a small number is a rival day only in a reply that names a month.
        is_undated = any(map(is_month, self._terms)) and not said.has_month
        figures = [other for other in others if not is_undated or is_month(other) or _is_large(other)]
        for term in (term for at, term in enumerate(self._terms) if at not in self._positions):
            if term in vocabulary.negations or not others.isdisjoint(vocabulary.opposites.get(term, ())):
                return True
            if term in vocabulary.renaming and not said.reply.question.asks("place"):  # New York
                return True
            if any(_are_rival_figures(term, other) for other in figures):
                return True
        if self._has_other_core(others) or self._has_other_unit():
            return True
        for at, position in self._replacements():
            is_name = (self._phrase.is_proper or at in self._phrase.core) and said.is_capital(position)
            if self._is_telling(at) and (is_name or len(said.own) <= _FEW_WORDS):
                return True
        return False

    def _has_other_core(self, others: set[str]) -> bool:
        """`The island of Elba` has all of `the island of Saint Helena` but its name."""
        core, said = self._phrase.core, self._said
        if not core or core.stop < len(self._terms) or not self._positions.keys().isdisjoint(core):
            return False
        later = (at for term in others for at in said.positions[term] if at > min(self._positions.values()))
        starts = (said.spans[at][0] for at in later)
        return any(said.reply.may_be_name(at) and not said.reply.starts_clause(at) for at in starts)

    def _has_other_unit(self) -> bool:
        """`82 miles` has the number of `82 km`."""
        phrase, reply = self._phrase, self._said.reply
        if not phrase.has_numbers:
            return False
        units = {each.value: set(each.units) for each in find_quantities(phrase.tokens) if each.units}
        said = (
            (each for each in find_quantities(reply) if each.units and each.value in units) if units else ()
        )
        fits = [not units[each.value].isdisjoint(each.units) for each in said]
        return bool(fits) and not any(fits)

    def _is_telling(self, at: int) -> bool:
        """`Carbon dioxide gas` is not sulfur dioxide gas, but a singles trophy is a singles title."""
        if self._has_core and (at < self._phrase.core.start or at not in self._wanted):
            return False
        is_first = at < self.found[0] if self._phrase.is_proper else at == self._wanted[0]
        is_flanked = at - 1 in self._positions and at + 1 in self._positions
        return len(self.found) == 1 or is_flanked or (is_first and at + 1 in self._positions)

    def _lacks_its_number(self) -> bool:
        """`Every year` is not every two years."""
        numbers = [at for at in self._wanted if is_number(self._terms[at])]
        is_measure = len(self._wanted) <= _FEW_WORDS and not (self._phrase.is_proper or self._phrase.core)
        return is_measure and bool(numbers) and self._positions.keys().isdisjoint(numbers)

    def _is_mere_prefix(self) -> bool:
        """`Carbon` is not carbon dioxide, though `citric` will do for citric acid."""
        if (
            self.found != [0]
            or self._wanted != [0, 1]
            or self._phrase.is_proper
            or not self._terms[0].isalpha()
        ):
            return False
        word = self._phrase.tokens.words[self._phrase.terms.spans[0][0]]
        return self._said.reply.vocabulary.root(self._terms[0]) == word

    def _covers_each_half(self) -> bool:
        """`Email and SMS` asks for both. Of two people, one who is named in full will do."""
        phrase = self._phrase
        joint = next((at for at in range(phrase.tokens.size) if phrase.tokens.is_a("and", at)), 0)
        sides = {phrase.terms.spans[at][0] > joint for at in self._wanted}
        if not joint or sides == {phrase.terms.spans[at][0] > joint for at in self.found}:
            return True
        question = self._said.reply.question
        is_one_person = phrase.is_proper and question.asks("person") and not question.asks("several")
        return is_one_person and len(self.found) > 1 and not self._said.names_more_than(self._terms)

    def _align(self, spellings: list[str | None]) -> dict[int, int]:
        """Each term as near as can be to the rarest one."""
        options = {at: self._said.positions[spelling] for at, spelling in enumerate(spellings) if spelling}
        if not options:
            return {}
        anchor = min(options, key=lambda at: (at not in self._wanted, len(options[at])))
        origin = options[anchor][0] - anchor
        return {at: min(spans, key=lambda span: abs(span - origin - at)) for at, spans in options.items()}

    def _accept_short_forms(self) -> None:
        """`B. R. Ambedkar` and `Pat Walshe`: an initial or a short form, ahead of a word that was found."""
        aliases = gazetteer_for(self._said.reply.vocabulary)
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
        said, titles = self._said, self._said.reply.vocabulary.titles
        others = said.own.difference(self._terms, titles, (said.terms[at] for at in self._positions.values()))
        return [
            (at, slot)
            for at, slot in slots
            if slot is not None and said.terms[slot] in others and not self._phrase.has_title_at(at)
        ]

    def _neighbour(self, at: int, side: int) -> int | None:
        """Where a missing term would stand in the reply, going by the found term on one side of it."""
        if at in self._positions or at + side not in self._positions:
            return None
        said, slot = self._said, self._positions[at + side] - side
        if not 0 <= slot < len(said.terms):
            return None
        left, right = sorted((said.spans[slot], said.spans[slot + side]))
        first, second = sorted((self._phrase.terms.spans[at], self._phrase.terms.spans[at + side]))
        is_as_close = right[0] - left[1] <= second[0] - first[1]
        # Savannah, Georgia is not Atlanta, Georgia. But Agra, India is Agra, Uttar Pradesh.
        joints = ("", ".", "-", self._phrase.tokens.punctuation(first[1]) if side == 1 else "")
        return slot if is_as_close and said.reply.punctuation(left[1]) in joints else None

    def _lacks_capital(self, at: int) -> bool:
        """`state` is no part of State College, in a reply that uses capitals."""
        is_titled = self._phrase.tokens.text.istitle() and self._terms[at].isalpha()
        return (
            is_titled and not self._said.is_capital(self._positions[at]) and not self._said.reply.is_caseless
        )


def _are_rival_figures(term: str, other: str) -> bool:
    """Two months, or two numbers of about one size: a day does not contradict a year."""
    if is_month(term):
        return is_month(other)
    return is_number(term) and is_number(other) and _is_large(term) == _is_large(other)


def _is_large(number: str) -> bool:
    return len(number) > len("#999;")


def _is_respelt(phrase: str, other: str) -> bool:
    """By one letter, or in the vowels and doubled letters that vary with a transliteration."""
    if phrase[:2] == other[:2] and OSA.distance(phrase, other, score_cutoff=1) <= 1:
        return True
    return _sounds(phrase) == _sounds(other) and OSA.distance(phrase, other, score_cutoff=2) <= 2


def _sounds(phrase: str) -> str:
    return _DOUBLED.sub(r"\1", _VOWELS.sub("a", phrase))
