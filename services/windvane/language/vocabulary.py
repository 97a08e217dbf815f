"""A language's lexicon, arranged for quick look-up."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from windvane.language.lexicon import Lexicon, all_languages, lexicon_for
from windvane.language.stemmer import Stemmer
from windvane.language.tokenizer import PhraseTable, fold

# The phrases that say how a writer stands to the words around them.
_STANCES = (
    "final", "answer", "heading", "conclusion", "correction", "afterthought", "confirmation", "dismissal",
    "rejection", "endorsement", "no_denial", "contrast", "refusal", "hedge", "whether", "retort",
)  # fmt: skip
_NUMBER_MODIFIERS = ("minus", "less", "more", "locator", "between", "operator")


class Unit(NamedTuple):
    quantity: str  # Such as `money`.
    scale: str  # Units on one scale convert by their sizes. Dollars and euros are two scales.
    size: Decimal


class Vocabulary:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.stop_words = _folded(lexicon.stop_words)
        self.articles = _folded(lexicon.articles)
        self.negations = _folded(lexicon.negations)
        self.number_words = _folded(lexicon.number_words)
        self.months = {fold(word): month for word, month in lexicon.months.items()}
        self.ordinals = {fold(word): rank for word, rank in lexicon.ordinals.items()}
        self.fraction_words = {fold(word): parts for word, parts in lexicon.fraction_words.items()}
        self.magnitudes = {fold(word): Decimal(int(size)) for word, size in lexicon.magnitudes.items()}
        self.lists = {role: _folded(words) for role, words in lexicon.phrases.items()}

        negations = [(word, "negation") for word in lexicon.negations]
        self.stances = PhraseTable([*self._entries(_STANCES), *negations])
        self.number_modifiers = PhraseTable(self._entries(_NUMBER_MODIFIERS))
        self.number_links = PhraseTable(self._entries(("out_of", "operator", "below_zero", "total")))
        self.asks = PhraseTable(self._entries(role for role in self.lists if role.startswith("asks_")))
        self.counting_words = PhraseTable(
            (word, Decimal(str(n))) for word, n in lexicon.counting_words.items()
        )
        self.yes_or_no = PhraseTable(
            [*((word, True) for word in lexicon.yes), *((no, False) for no in lexicon.no)]
        )
        self.synonyms = PhraseTable((name, group[0]) for group in lexicon.synonyms for name in group)
        units = [
            (name, Unit(scale.partition("/")[0], scale, Decimal(size)))
            for scale, sizes in lexicon.units.items()
            for size, names in sizes.items()
            for name in sorted(names, key=lambda name: (len(name), name))
        ]
        self.units = PhraseTable(units)
        self.unit_names = {unit: fold(name) for name, unit in units}  # The longest.

        self._derivations = sorted(self.lists["derivations"], key=len, reverse=True)
        self.stemmer = Stemmer(lexicon)
        self.stem = lru_cache(maxsize=32_768)(self.stemmer.stem)
        self.root = lru_cache(maxsize=32_768)(self._root)
        self.may_start_number = lru_cache(maxsize=32_768)(self._may_start_number)
        self.opposites = {
            self.stem(fold(word)): {self.stem(fold(other)) for other in group if other != word}
            for group in lexicon.contrasts
            for word in group
        }
        self.titles = frozenset(map(self.stem, self.lists["titles"]))
        self.renaming = frozenset(map(self.stem, self.lists["renaming"]))
        # Words that tell two answers apart stay, though they are stop words elsewhere.
        telling = self.lists["also_names"] | {fold(word) for group in lexicon.contrasts for word in group}
        self.skipped_words = self.stop_words - telling
        self.function_words = self.stop_words | self.lists["filler"] | self.lists["copula"]
        talk = self.lists["second_thoughts"] | self.lists["contrast"] | self.lists["hedge"]
        self.non_answer_words = self.function_words | self.negations | talk

    def _entries(self, roles: Iterable[str]) -> list[tuple[str, str]]:
        return [(phrase, role) for role in roles for phrase in self.lexicon.phrases[role]]

    def is_compound_number(self, word: str) -> bool:
        """Such as `einundzwanzig`."""
        return 8 < len(word) < 80 and word.startswith(tuple(self.number_words))

    def _may_start_number(self, word: str) -> bool:
        is_spelt = word in self.number_words or word in self.counting_words.first_words
        return word[0].isdecimal() or word[0] == "." or is_spelt or self.is_compound_number(word)

    def _root(self, stem: str) -> str:
        """What `farmer` and `farming` have in common."""
        ending = next((end for end in self._derivations if stem.endswith(end) and stem[3 : -len(end)]), "")
        return stem.removesuffix(ending)


def vocabulary_for(language: str | None) -> Vocabulary:
    """A language with no lexicon borrows the words of all that have one, but none of their formats."""
    return _arranged(lexicon_for(language) or all_languages())


@cache
def _arranged(lexicon: Lexicon) -> Vocabulary:
    return Vocabulary(lexicon)


def _folded(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(fold, words))
