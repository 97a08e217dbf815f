"""What a question, or one part of it, asks for."""

from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from windvane.language.quantities import find_quantities
from windvane.language.sentences import sentence_spans
from windvane.language.terms import Terms
from windvane.language.tokenized_text import TokenizedText
from windvane.language.vocabulary import Unit, Vocabulary


class ParsedQuestion:
    """`text` is all that the model was told for this part. `point` is the sentence that asks."""

    def __init__(self, text: str, vocabulary: Vocabulary, *, language_given: bool, focus: str = "") -> None:
        self.vocabulary = vocabulary
        self.language_given = language_given
        self.tokens = TokenizedText(text, vocabulary)
        self.stems = frozenset(map(vocabulary.stem, self.tokens.words))
        self._focus_text = focus

    @cached_property
    def focus(self) -> TokenizedText:
        if self._focus_text:
            return TokenizedText(self._focus_text, self.vocabulary)
        text = self.tokens.text
        questions = [text[start:end] for start, end in sentence_spans(text) if text[end - 1] == "?"]
        if not questions or questions[-1] == self.tokens.text:
            return self.tokens
        return TokenizedText(questions[-1], self.vocabulary)

    @cached_property
    def topic(self) -> frozenset[str]:
        """The stems of what is asked about."""
        stem, light = self.vocabulary.stem, self.vocabulary.function_words
        return frozenset(stem(word) for word in self.focus.words if word not in light)

    @cached_property
    def terms_in_order(self) -> Terms:
        return Terms(self.tokens)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.terms_in_order.terms)

    @cached_property
    def is_negated(self) -> bool:
        return not self.vocabulary.negations.isdisjoint(self.focus.words)

    @cached_property
    def numbers(self) -> frozenset[Decimal]:
        return frozenset(quantity.value for quantity in find_quantities(self.tokens))

    @cached_property
    def word_pairs(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.tokens.words))

    def asks(self, role: str) -> bool:
        """Whether it asks for a `count`, a `year`, a `share`, a `fraction`, a `place` or an `estimate`."""
        return f"asks_{role}" in self._cues

    @cached_property
    def counted(self) -> frozenset[str]:
        """The stems of what `how many` is about."""
        focus, stems = self.focus, set[str]()
        for at in self._cues.get("asks_count", ()):
            while at < focus.size and focus.words[at] not in self.vocabulary.stop_words and len(stems) < 4:
                stems.add(self.vocabulary.stem(focus.words[at]))
                at += 1
        return frozenset(stems)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The unit that the answer is to be in: `in metres`, `how many hours`, or the only currency named."""
        for at in self._cues.get("asks_unit", ()):
            units = self.vocabulary.units.at(self.focus.words, at)[1]
            if units:
                return units
        money = {unit for unit in self.units_named if unit.quantity == "money"}
        return tuple(money) if len(money) == 1 and not self.asks("count") and not self.asks("share") else ()

    @cached_property
    def units_named(self) -> frozenset[Unit]:
        words, table = self.tokens.words, self.vocabulary.units
        starts = (at for at, word in enumerate(words) if word in table.first_words)
        return frozenset(unit for at in starts for unit in table.at(words, at)[1])

    @cached_property
    def _cues(self) -> dict[str, list[int]]:
        """For each thing asked for, the words that follow the asking."""
        cues: dict[str, list[int]] = {}
        words, table = self.focus.words, self.vocabulary.asks
        for at, word in enumerate(words):
            if word in table.first_words:
                end, roles = table.at(words, at)
                for role in roles:
                    cues.setdefault(role, []).append(end)
        return cues
