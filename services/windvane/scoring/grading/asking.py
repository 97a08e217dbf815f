"""What a question, or one part of it, asks for."""

import re
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from windvane.scoring.grading.parsing.prose import Prose
from windvane.scoring.grading.parsing.quantities import quantities_in
from windvane.scoring.grading.parsing.terms import Terms
from windvane.scoring.grading.parsing.vocabulary import Unit, Vocabulary

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-ZÄÖÜ])|\n")


class Asking:
    """`text` is all that the model was told for this part. `point` is the sentence that asks."""

    def __init__(self, text: str, vocabulary: Vocabulary, *, language_given: bool, point: str = "") -> None:
        self.vocabulary = vocabulary
        self.language_given = language_given
        self.prose = Prose(text, vocabulary)
        self.stems = frozenset(map(vocabulary.stem, self.prose.words))
        self._point_text = point

    @cached_property
    def point(self) -> Prose:
        if self._point_text:
            return Prose(self._point_text, self.vocabulary)
        questions = [sentence for sentence in _SENTENCE_END.split(self.prose.text) if sentence.endswith("?")]
        if not questions or questions[-1] == self.prose.text:
            return self.prose
        return Prose(questions[-1], self.vocabulary)

    @cached_property
    def topic(self) -> frozenset[str]:
        """The stems of what is asked about."""
        stem, light = self.vocabulary.stem, self.vocabulary.light_words
        return frozenset(stem(word) for word in self.point.words if word not in light)

    @cached_property
    def terms_in_order(self) -> Terms:
        return Terms(self.prose)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.terms_in_order.terms)

    @cached_property
    def is_negated(self) -> bool:
        return not self.vocabulary.negations.isdisjoint(self.point.words)

    @cached_property
    def numbers(self) -> frozenset[Decimal]:
        return frozenset(quantity.value for quantity in quantities_in(self.prose))

    @cached_property
    def word_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.prose.words))

    def asks(self, role: str) -> bool:
        """Whether it asks for a `count`, a `year`, a `share`, a `fraction`, a `place` or an `estimate`."""
        return f"asks_{role}" in self._cues

    @cached_property
    def counted(self) -> frozenset[str]:
        """The stems of what `how many` is about."""
        point, stems = self.point, set[str]()
        for at in self._cues.get("asks_count", ()):
            while at < point.size and point.words[at] not in self.vocabulary.stop_words and len(stems) < 4:
                stems.add(self.vocabulary.stem(point.words[at]))
                at += 1
        return frozenset(stems)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The unit that the answer is to be in: `in metres`, `how many hours`, or the only currency named."""
        for at in self._cues.get("asks_unit", ()):
            units = self.vocabulary.units.at(self.point.words, at)[1]
            if units:
                return units
        money = {unit for unit in self.units_named if unit.quantity == "money"}
        return tuple(money) if len(money) == 1 and not self.asks("count") and not self.asks("share") else ()

    @cached_property
    def units_named(self) -> frozenset[Unit]:
        words, table = self.prose.words, self.vocabulary.units
        starts = (at for at, word in enumerate(words) if word in table.openers)
        return frozenset(unit for at in starts for unit in table.at(words, at)[1])

    @cached_property
    def _cues(self) -> dict[str, list[int]]:
        """For each thing asked for, the words that follow the asking."""
        cues: dict[str, list[int]] = {}
        words, table = self.point.words, self.vocabulary.asks
        for at, word in enumerate(words):
            if word in table.openers:
                end, roles = table.at(words, at)
                for role in roles:
                    cues.setdefault(role, []).append(end)
        return cues
