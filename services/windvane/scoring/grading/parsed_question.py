"""What a question, or one part of it, asks for."""

from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from windvane.language.quantities import find_quantities
from windvane.language.sentences import sentence_spans
from windvane.language.terms import Terms
from windvane.language.tokenized_text import TokenizedText
from windvane.language.vocabulary import Unit, Vocabulary


class ParsedQuestion(TokenizedText):
    """`text` is all that the model was told for this part. `focus` is the sentence that asks."""

    def __init__(
        self, text: str, vocabulary: Vocabulary, *, language_given: bool, focus: str = "", source: str = ""
    ) -> None:
        super().__init__(text, vocabulary)
        self.source = source  # The whole question, with its markup.
        self.language_given = language_given
        self._focus_text = focus

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(self.vocabulary.stem, self.words))

    @property
    def focus(self) -> TokenizedText:
        return self._asking_sentence or self

    @cached_property
    def _asking_sentence(self) -> TokenizedText | None:
        """None where that is all of the text."""
        sentences = [self.text[start:end] for start, end in sentence_spans(self.text)]
        text = self._focus_text or [self.text, *[each for each in sentences if each.endswith("?")]][-1]
        return None if text == self.text else TokenizedText(text, self.vocabulary)

    @cached_property
    def topic(self) -> frozenset[str]:
        """The stems of what is asked about."""
        words = set(self.focus.words) - self.vocabulary.lists["function_word"]
        return frozenset(map(self.vocabulary.stem, words))

    @cached_property
    def terms(self) -> Terms:
        return Terms(self)

    @cached_property
    def term_set(self) -> frozenset[str]:
        return frozenset(self.terms)

    @cached_property
    def is_negated(self) -> bool:
        return self.focus.has("negation")

    @cached_property
    def numbers(self) -> frozenset[Decimal]:
        return frozenset(quantity.value for quantity in find_quantities(self))

    @cached_property
    def bigrams(self) -> frozenset[tuple[str, str]]:
        return frozenset(pairwise(self.words))

    def asks(self, role: str) -> bool:
        """Whether it asks for a `count`, a `year`, a `share`, a `fraction`, a `place` or an `estimate`."""
        return f"asks_{role}" in self._cues

    @cached_property
    def counted(self) -> frozenset[str]:
        """The stems of what `how many` is about."""
        focus, stems = self.focus, set[str]()
        for at in self._cues.get("asks_count", ()):
            while at < focus.size and not focus.is_a("stop_word", at) and len(stems) < 4:
                stems.add(self.vocabulary.stem(focus.words[at]))
                at += 1
        return frozenset(stems)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The unit that the answer is to be in: `in metres`, `how many hours`, or the only currency named."""
        for at in self._cues.get("asks_unit", ()):
            if units := self.focus.units_at(at):
                return units
        money = {unit for unit in self.units_named if unit.quantity == "money"}
        return tuple(money) if len(money) == 1 and not self.asks("count") and not self.asks("share") else ()

    @cached_property
    def units_named(self) -> frozenset[Unit]:
        return frozenset(unit for _, _, unit in self.vocabulary.units.find_all(self.words))

    @cached_property
    def _cues(self) -> dict[str, list[int]]:
        """For each thing asked for, where each phrase that asks for it ends."""
        cues: dict[str, list[int]] = {}
        for _, end, role in self.vocabulary.asks.find_all(self.focus.words):
            cues.setdefault(role, []).append(end)
        return cues
