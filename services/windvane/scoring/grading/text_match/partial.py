"""Whether a reply that lacks an accepted answer's exact words still gives that answer.

It does when it has enough of the words that the question did not give away, and nothing against the rest.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from rapidfuzz.distance import OSA

from windvane.language.dates import find_dates
from windvane.language.gazetteer import gazetteer_for
from windvane.language.quantities import find_quantities
from windvane.language.terms import is_month, is_number
from windvane.scoring.grading.parsed_reply import ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase

_LONG_WORD = 7  # In letters. Words that share so many seldom do so by chance.
_VOWELS = re.compile("[aeiouy]+")
_DOUBLED = re.compile(r"(.)\1")
_FEW_WORDS = 4  # In a reply with no more words of its own than this, each of them is meant.


def partial_matches(phrases: Sequence[KeyPhrase], reply: ParsedReply) -> list["PartialMatch"]:
    """One for each accepted answer of which the reply has a word."""
    said = AssertedTerms(reply)
    beginnings = {term[:2] for term in said.positions}
    related = (phrase for phrase in phrases if any(term[:2] in beginnings for term in phrase.terms))
    return [match for phrase in related if (match := PartialMatch(phrase, said)).found]


class AssertedTerms:
    """The terms that a reply asserts, by their position among its terms."""

    def __init__(self, reply: ParsedReply) -> None:
        self.reply = reply
        self.terms = reply.terms
        self.spans = reply.terms.spans
        self.positions: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            if reply.is_asserted(self.spans[at][0]):
                self.positions.setdefault(term, []).append(at)
        self.own = self.positions.keys() - reply.question.term_set
        self._words = {self.terms.word(at): term for term, own in self.positions.items() for at in own}
        self._roots = {reply.vocabulary.root(word): term for word, term in self._words.items()}

    def spelling_of(self, at: int, phrase: KeyPhrase, *, is_lone: bool) -> str | None:
        """The reply's word for a term. One letter can make another word, so only names may be misspelt."""
        term, word, vocabulary = phrase.terms[at], phrase.terms.word(at), self.reply.vocabulary
        words = (self.reply.written[self.spans[position][0]] for position in self.positions.get(term, ()))
        if not all(map(phrase.is_derived, words)):
            return term if len(phrase.terms) > 1 else None  # A lone word was part of another name.
        related = self._roots.get(vocabulary.root(word))
        if related in vocabulary.opposites.get(term, ()):
            return None
        if related and not (is_lone and phrase.is_proper and self.is_capital(self.positions[related][0])):
            return related
        if related := self._joined.get(term) or self._longer_form(term, word):
            return related
        if not phrase.is_proper or len(term) < (9 if is_lone else 6) or is_number(term):
            return None
        return min((own for own in self.own if own[0] == term[0] and _is_respelt(own, term)), default=None)

    @cached_property
    def _joined(self) -> dict[str, str]:
        """`Steam Ship` is also `steamship`, which then stands where `Steam` does."""
        pairs = zip(self.reply.terms.compounds(), pairwise(self.terms), strict=True)
        return {whole: left for whole, (left, right) in pairs if left in self.own and right in self.positions}

    def _longer_form(self, term: str, word: str) -> str | None:
        """`Himalayan` for the Himalayas. But Nigeria is not Niger, nor the Dominican Republic Dominica."""
        light_stem = self.reply.vocabulary.light_stem
        if len(light_stem(word)) < _LONG_WORD or is_number(term):
            return None
        for said, own in self._words.items():
            is_longer = _extends(own, term) and _extends(light_stem(said), light_stem(word))
            is_renamed = self.reply.is_a("renaming_after", self.spans[self.positions[own][0]][1])
            if is_longer and own in self.own and not is_renamed:
                return own
        return None

    @cached_property
    def has_month(self) -> bool:
        return any(date.month for written in find_dates(self.reply) for date in written.candidates)

    def is_capital(self, position: int) -> bool:
        return self.reply.is_capital(self.spans[position][0])


class PartialMatch:
    """One accepted answer, laid over the reply. `_positions` says where each of its terms stands there."""

    def __init__(self, phrase: KeyPhrase, said: AssertedTerms) -> None:
        self._phrase, self._said, self._terms = phrase, said, phrase.terms
        self._reply, self._question = said.reply, said.reply.question
        everything = list(range(len(self._terms)))
        novel = (at for at in everything if self._terms[at] not in self._question.term_set)
        self._wanted = [at for at in novel if not phrase.has_title_at(at)] or everything
        is_lone = len(self._wanted) == 1
        spellings = [said.spelling_of(at, phrase, is_lone=is_lone) for at in everything]
        for at, compound in enumerate(phrase.terms.compounds()):
            if compound in said.own:  # `minigame`, for mini-game.
                spellings[at : at + 2] = compound, compound
        self._positions = self._align(spellings)
        if phrase.is_proper:
            self._accept_short_forms()
        self.found = [at for at in self._wanted if at in self._positions]
        spans = [said.spans[self._positions[at]] for at in self.found] or [(0, 0)]
        self.span = min(spans)[0], max(spans)[1]

    @property
    def is_enough(self) -> bool:
        """Two words, half of them, a number, a surname or the main noun, or most of what the reply says."""
        if not self._covers_each_half() or self._lacks_a_key_word() or self._is_contradicted():
            return False
        first = self.found[0]
        if self._has_core or len(self.found) > 1 or len(self._wanted) <= 2 or is_number(self._terms[first]):
            return True
        is_head = first == self._wanted[-1] and not self._replacements()
        return is_head or len(self._said.own) <= 2

    def _lacks_a_key_word(self) -> bool:
        phrase, first = self._phrase, self.found[0]
        if phrase.is_proper:  # `state` is no part of State College, in a reply that uses capitals.
            is_titled = phrase.text.istitle() and self._terms[first].isalpha() and not self._reply.is_caseless
            is_partial = len(self.found) < len(self._wanted)
            return is_titled and is_partial and not self._said.is_capital(self._positions[first])
        # `Carbon` is not carbon dioxide, though `citric` will do for citric acid.
        is_prefix = self.found == [0] and self._wanted == [0, 1] and self._terms[0].isalpha()
        word = phrase.words[self._terms.spans[0][0]]
        if is_prefix and phrase.vocabulary.root(self._terms.word(0))[0] == word:
            return True
        # `Every year` is not every two years.
        numbers = [at for at in self._wanted if is_number(self._terms[at])]
        is_measure = bool(numbers) and len(self._wanted) <= _FEW_WORDS and not phrase.core
        return is_measure and self._positions.keys().isdisjoint(numbers)

    @property
    def _has_core(self) -> bool:
        wanted = [at for at in self._phrase.core if at in self._wanted]
        return bool(wanted) and all(at in self._positions for at in wanted)

    @property
    def is_full_name(self) -> bool:
        """`Taylor Momsen` for Taylor Michel Momsen: a first name and a surname, side by side."""
        given = [at for at, term in enumerate(self._terms) if term not in self._reply.vocabulary.titles]
        if len(given) < 2 or not self._phrase.is_proper or not self._question.asks("person"):
            return False
        first, last = self._positions.get(given[0]), self._positions.get(given[-1])
        return first is not None and last == first + 1 and self._said.terms[first] == self._terms[given[0]]

    def _is_contradicted(self) -> bool:
        """Emily Brontë is not Charlotte Brontë, nor Henry VII Henry VIII, nor the left lung the right."""
        said, vocabulary = self._said, self._reply.vocabulary
        if len(self._positions) == len(self._terms) and self._phrase.is_renamed(self._reply, *self.span):
            return True
        others = said.own.difference(self._terms)
        # Beside a date, a small number is another day only in a reply that names a month.
        is_undated = any(map(is_month, self._terms)) and not said.has_month
        kinds = {_numeric_kind(other) for other in others} - {None, "small" if is_undated else None}
        for term in (term for at, term in enumerate(self._terms) if at not in self._positions):
            if term in vocabulary.lists["negation"] or others & vocabulary.opposites.get(term, set()):
                return True
            if term in vocabulary.renaming and not self._question.asks("place"):  # New York
                return True
            if _numeric_kind(term) in kinds:
                return True
        # `82 miles` has the number of `82 km`.
        measures = find_quantities(self._phrase) if self._phrase.has_numbers else []
        units = {each.value: set(each.units) for each in measures if each.units}
        quantities = find_quantities(self._reply) if units else []
        given = [each for each in quantities if each.units and each.value in units]
        has_other_unit = given and all(units[each.value].isdisjoint(each.units) for each in given)
        if has_other_unit or self._has_other_core(others):
            return True
        for at, position in self._replacements():
            is_name = (self._phrase.is_proper or at in self._phrase.core) and said.is_capital(position)
            if self._is_distinctive(at) and (is_name or len(said.own) <= _FEW_WORDS):
                return True
        return False

    def _has_other_core(self, others: set[str]) -> bool:
        """`The island of Elba` has all of `the island of Saint Helena` but its name."""
        core, said = self._phrase.core, self._said
        if not core or core.stop < len(self._terms) or not self._positions.keys().isdisjoint(core):
            return False
        later = (at for term in others for at in said.positions[term] if at > min(self._positions.values()))
        starts = (said.spans[at][0] for at in later)
        return any(self._reply.may_be_name(at) and not self._reply.starts_clause(at) for at in starts)

    def _is_distinctive(self, at: int) -> bool:
        """`Carbon dioxide gas` is not sulfur dioxide gas, but a singles trophy is a singles title."""
        if self._has_core and (at < self._phrase.core.start or at not in self._wanted):
            return False
        is_first = at < self.found[0] if self._phrase.is_proper else at == self._wanted[0]
        is_flanked = at - 1 in self._positions and at + 1 in self._positions
        return len(self.found) == 1 or is_flanked or (is_first and at + 1 in self._positions)

    def _covers_each_half(self) -> bool:
        """`Email and SMS` asks for both. Of two people, one who is named in full will do."""
        phrase = self._phrase
        joint = next((at for at in range(phrase.size) if phrase.is_a("and", at)), 0)
        sides = {phrase.terms.spans[at][0] > joint for at in self._wanted}
        if not joint or sides == {phrase.terms.spans[at][0] > joint for at in self.found}:
            return True
        asks = self._question.asks
        is_one_person = phrase.is_proper and asks("person") and not asks("several")
        others = (self._said.positions[term][0] for term in self._said.own.difference(self._terms))
        starts = (self._said.spans[at][0] for at in others)
        names_more = self._reply.has("and") or any(map(self._reply.may_be_name, starts))
        return is_one_person and len(self.found) > 1 and not names_more

    def _align(self, spellings: list[str | None]) -> dict[int, int]:
        """Each term as near as can be to the rarest one."""
        options = {at: self._said.positions[spelling] for at, spelling in enumerate(spellings) if spelling}
        if not options:
            return {}
        anchor = min(options, key=lambda at: (at not in self._wanted, len(options[at])))
        origin = options[anchor][0] - anchor
        return {at: min(found, key=lambda each: abs(each - origin - at)) for at, found in options.items()}

    def _accept_short_forms(self) -> None:
        """`B. R. Ambedkar` and `Pat Walshe`: an initial or a short form, ahead of a word that was found."""
        gazetteer = gazetteer_for(self._reply.vocabulary)
        for at in reversed(range(len(self._terms) - 1)):
            position = self._neighbour(at, side=1)
            if position is not None and not is_number(self._terms[at]):
                short, full = sorted((self._said.terms[position], self._terms[at]), key=len)
                if full.startswith(short[:3]) or gazetteer.are_one_given_name(short, full):
                    self._positions[at] = position
        surname = self._positions.get(len(self._terms) - 1)
        if surname and 0 not in self._positions:  # Either side may have middle names that the other lacks.
            for position in range(surname - 1, max(surname - 4, -1), -1):
                short, full = sorted((self._said.terms[position], self._terms[0]), key=len)
                if full.startswith(short) or gazetteer.are_one_given_name(short, full):
                    self._positions[0] = position
                start = self._said.spans[position][0]
                if not self._reply.may_be_name(start) or self._reply.punctuation(start) not in ("", "."):
                    break

    def _replacements(self) -> list[tuple[int, int]]:
        """Each missing term in whose place the reply has a word of its own, and that word's position."""
        slots = [(at, self._neighbour(at, side)) for at in range(len(self._terms)) for side in (1, -1)]
        said, titles = self._said, self._reply.vocabulary.titles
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
        joints = ("", ".", "-", self._phrase.punctuation(first[1]) if side == 1 else "")
        return slot if is_as_close and self._reply.punctuation(left[1]) in joints else None


def _extends(longer: str, stem: str) -> bool:
    return longer.startswith(stem) and len(longer) <= len(stem) + 2


def _numeric_kind(term: str) -> str | None:
    """Two terms of one kind contradict each other, but a day does not contradict a year."""
    if is_number(term):
        return "large" if len(term) > len("#999;") else "small"
    return "month" if is_month(term) else None


def _is_respelt(name: str, other: str) -> bool:
    """By one letter, or in the vowels and doubled letters that vary with a transliteration."""
    distance = OSA.distance(name, other, score_cutoff=2)
    sounds = {_DOUBLED.sub(r"\1", _VOWELS.sub("a", each)) for each in (name, other) if distance <= 2}
    return (distance <= 1 and name[:2] == other[:2]) or len(sounds) == 1
