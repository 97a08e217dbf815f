"""A language's lexicon, arranged for quick look-up."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from windvane.language.lexicon import Lexicon, all_languages, lexicon_for, with_formats
from windvane.language.stemmer import Stemmer
from windvane.language.tokenizer import WORD, PhraseTable, fold

# The phrases that say whether the words around them are asserted, denied, hedged or corrected.
_STANCES = (
    "final", "answer", "heading", "conclusion", "correction", "afterthought", "confirmation", "dismissal",
    "rejection", "endorsement", "no_denial", "contrast", "refusal", "hedge", "whether", "retort", "negation",
)  # fmt: skip

# Of both stems. The light one alone joins `community` and `communist`, Snowball's `comment` and `committed`.
Root = tuple[str, str]


class Unit(NamedTuple):
    quantity: str  # Such as `money`.
    scale: str  # Units on one scale convert by their sizes. Dollars and euros are two scales.
    size: Decimal


class Vocabulary:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.stemmer = Stemmer(lexicon)
        self.stem = lru_cache(maxsize=32_768)(self.stemmer.stem)
        self.light_stem = lru_cache(maxsize=32_768)(self.stemmer.light_stem)
        self.root = lru_cache(maxsize=32_768)(self._root)
        self.may_start_number = lru_cache(maxsize=32_768)(self._may_start_number)

        self.word = _word_pattern(lexicon)
        self.months = {fold(word): month for word, month in lexicon.months.items()}
        self.ordinals = {fold(word): rank for word, rank in lexicon.ordinals.items()}
        self.fraction_words = {fold(word): parts for word, parts in lexicon.fraction_words.items()}
        self.magnitudes = {fold(word): Decimal(int(size)) for word, size in lexicon.magnitudes.items()}
        self.numerals = {fold(word): value for word, value in lexicon.numerals.items()}
        self.number_words = _folded(lexicon.number_words or [*self.numerals, *self.magnitudes])
        self.counting_words = PhraseTable(lexicon.counting_words.items(), self.word)
        units = [
            (name, Unit(scale.partition("/")[0], scale, Decimal(size)))
            for scale, sizes in lexicon.units.items()
            for size, names in sizes.items()
            for name in sorted(names, key=lambda name: (len(name), name))
        ]
        self.units = PhraseTable(units, self.word)
        self.unit_names = {unit: fold(name) for name, unit in units}  # The longest.

        phrases = lexicon.phrases | {"negation": lexicon.negations}

        def table(*roles: str) -> PhraseTable[str]:
            return PhraseTable(((phrase, role) for role in roles for phrase in phrases[role]), self.word)

        self.stances = table(*_STANCES)
        self.number_modifiers = table("minus", "less", "more", "locator", "between", "operator")
        self.number_links = table("out_of", "operator", "below_zero", "total")
        self.asks = table(*(role for role in phrases if role.startswith("asks_")))
        self.yes_or_no = PhraseTable(
            ((word, word in lexicon.yes) for word in lexicon.yes | lexicon.no), self.word
        )
        self.synonyms = PhraseTable((name, group[0]) for group in lexicon.synonyms for name in group)

        # Words by their role: the lexicon's `phrases`, and a few sets made from them.
        phrases |= {
            "stop_word": lexicon.stop_words,
            "article": lexicon.articles,
            "month": frozenset(self.months),
        }
        self.lists = lists = {role: _folded(words) for role, words in phrases.items()}
        lists["function_word"] = lists["stop_word"] | lists["filler"] | lists["copula"]
        talk = lists["second_thoughts"] | lists["contrast"] | lists["hedge"]
        lists["non_answer"] = lists["function_word"] | lists["negation"] | talk
        # Words that tell two answers apart stay, though they are stop words elsewhere.
        lists["skipped"] = lists["stop_word"].difference(
            lists["also_names"], *map(_folded, lexicon.contrasts)
        )

        self.titles = frozenset(map(self.stem, lists["titles"]))
        self.renaming = frozenset(map(self.stem, lists["renaming"]))
        self.opposites = {
            self.stem(fold(word)): {self.stem(fold(other)) for other in group if other != word}
            for group in lexicon.contrasts
            for word in group
        }

    def is_compound_number(self, word: str) -> bool:
        """Such as `einundzwanzig` and 二十一."""
        if self.lexicon.unspaced:
            return self.number_words.issuperset(word)
        return 8 < len(word) < 80 and word.startswith(tuple(self.number_words))

    def _may_start_number(self, word: str) -> bool:
        is_spelt = word in self.number_words or word in self.counting_words.first_words
        return word[0].isdecimal() or word[0] == "." or is_spelt or self.is_compound_number(word)

    def _root(self, word: str) -> Root:
        """What `farmer` and `farming` have in common."""
        light, full = map(self._without_derivation, (self.light_stem(word), self.stem(word)))
        return light, full.removesuffix("e")  # Snowball leaves `smoke` of `smoking`.

    def _without_derivation(self, stem: str) -> str:
        endings = (end for end in self.lists["derivations"] if stem.endswith(end) and stem[3 : -len(end)])
        return stem.removesuffix(max(endings, key=len, default=""))


_vocabulary = cache(Vocabulary)


def vocabulary_for(language: str | None, written_in: str | None = None) -> Vocabulary:
    """A language with no lexicon borrows words, but no formats. `written_in` changes the words alone."""
    lexicon = lexicon_for(language) or all_languages()
    if written_in and (words := lexicon_for(written_in)) and words.codes != lexicon.codes:
        formats = {name: getattr(lexicon, name) for name in ("decimal_mark", "group_mark", "day_first")}
        lexicon = with_formats(words, **formats)
    return _vocabulary(lexicon)


def _word_pattern(lexicon: Lexicon) -> re.Pattern[str]:
    """Where no space parts words, the longest that the lexicon knows is taken."""
    if not lexicon.word_pattern:
        return WORD
    units = (names for sizes in lexicon.units.values() for names in sizes.values())
    lists = [
        lexicon.stop_words,
        lexicon.negations,
        lexicon.yes,
        lexicon.no,
        lexicon.counting_words,
        lexicon.names,
    ]
    words = {
        word for each in (*lists, *units, *lexicon.phrases.values()) for word in each if lexicon.unspaced
    }
    known = sorted(
        (re.escape(word) for word in words if word[1:] and not word.isascii()), key=len, reverse=True
    )
    return re.compile(f"({'|'.join([*known, lexicon.word_pattern])}|{WORD.pattern[1:]}", re.VERBOSE)


def _folded(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(fold, words))
