"""Text as a sequence of tagged tokens, for passage search and for checking claims and paraphrases."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain
from math import gcd
from operator import itemgetter
from typing import Literal

from msgspec import Struct

from windvane.language.dates import numeric_date, parse_time
from windvane.language.lexicon import languages_in, lexicon_for, read_word_lists
from windvane.language.markup import normalize_math
from windvane.language.numbers import ROMAN_NUMERALS, Number, full_year, parse_number
from windvane.language.quantities import Quantity, find_quantities, is_percent
from windvane.language.sentences import LONGEST_SENTENCE
from windvane.language.terms import month_term, number_term
from windvane.language.tokenized_text import TokenizedText
from windvane.language.tokenizer import UNSPACED, WORD, fold, words_of
from windvane.language.usage import Usage
from windvane.language.vocabulary import Unit, vocabulary_for

PERCENT, NOT = "%", "¬"  # The terms of every word for percent, and of every negation.
CONTENT = ("word", "number")  # The kinds of token that carry meaning.

_PUNCTUATION = re.compile(r"[,;:()\[\]|—]")
_LETTERS_OR_DIGITS = re.compile(r"[\d₀-₉]+|[^\d₀-₉⁰¹²³⁴-⁹]+")  # Raised digits are a footnote's.
_SLASHED = re.compile(r"(\d+) ?/ ?(\d+)")
_MAY_BE_SEVERAL = re.compile(r"^-?\d+ ?/|/ ?\d\d|\d{3}[¹²³⁴-⁹]")  # `30/392` and `2015²`, but not `2 1/2`.
# `391 393` at the end of a line or ahead of another number.
_TABLE_CELLS = re.compile(r"\d+(?: [1-9]\d\d)+(?:[.,]\d+)?(?:$|\s*\n|\s+[-(<]?\d)")
_ROLE_LISTS = ("framing", "pleasantries", "conjunctions", "denials", "undenying", "about", "above", "below")
_PREFIX_LETTERS = 7  # Of a word in a language that has no lexicon.
_MOST_DIGITS = 30


class Token(Struct, frozen=True, gc=False):
    kind: Literal["word", "number", "negation", "stop_word", "punctuation"]
    term: str  # Equal for "Trials" and "trial", and for "1,200.0" and "twelve hundred".
    text: str  # As it is written.
    value: float = 0
    step: float = 1  # What the last digit of a number is worth. 0 for a fraction.
    units: tuple[Unit, ...] = ()


Parse = list[Token]  # One way to read a few words.


class Analyzer:
    """Reads one language. Without one, every word counts, and its first letters stand for its stem."""

    def __init__(self, language: str | None) -> None:
        self.language = language
        self.vocabulary = vocabulary_for(language or "und")  # The code for "undetermined".
        self._tokens_of = lru_cache(maxsize=100_000)(self._read_piece)
        self._segments_of = lru_cache(maxsize=256)(self._read_segments)  # A claim is read twice.
        entries = read_word_lists("usages", language) if language else {}
        self._listed: dict[str, list[str]] = {}  # The words that have a role, by their stems.
        sides = [side for group in entries.get("opposites", ()) for side in group]
        for word in words_of(" ".join([*sides, *(entries.get(name, "") for name in _ROLE_LISTS)])):
            self._listed.setdefault(self.vocabulary.stem(word), []).append(word)
        self.usage = Usage(entries, lambda words: frozenset(token.term for token in self.tokens(words)))

    def terms(self, text: str) -> list[str]:
        """The terms that carry content, in every way that the text can be read."""
        return [token.term for token in self.tokens(text, lambda parse: True) if token.kind in CONTENT]

    def tokens(self, text: str, accepts: Callable[[Parse], bool] = lambda parse: False) -> list[Token]:
        """Some numbers can be read in several ways: `3/4` is two counts, or 0.75.

        `accepts` is offered all parses together, then each alone. If it takes none, the likeliest counts.
        """
        tokens: Parse = []
        read = self._segments_of if len(text) <= LONGEST_SENTENCE else self._read_segments
        for parses in read(text):
            likeliest = parses[0]
            if len(parses) > 1:
                together = likeliest + [each for parse in parses for each in parse if each not in likeliest]
                likeliest = next(filter(accepts, (together, *parses)), likeliest)
            tokens += likeliest
        return tokens

    def _read_segments(self, text: str) -> list[list[Parse]]:
        """The text piece by piece, with the ways to read each piece, the likeliest first."""
        text = text.replace("\t", "\n")  # A tab separates cells, and never thousands.
        text = text.replace("401(k)", "401k")  # Or the two spellings would be two numbers.
        words = TokenizedText(normalize_math(text), self.vocabulary)
        found = [(each.number_span[0], *self._parses(words, each, text)) for each in find_quantities(words)]
        if not text.isascii():
            found += ((start, end, [parse]) for start, end, parse in _character_bigrams(words))
        segments = []
        done = 0  # In pieces.
        for start, end, parses in sorted(found, key=itemgetter(0)):
            if 2 * start >= done:
                segments += [[self._read_pieces(words.pieces[done : 2 * start + 1])], parses]
                done = 2 * end
        return [*segments, [self._read_pieces(words.pieces[done:])]]

    def _read_pieces(self, pieces: list[str]) -> Parse:
        return list(chain.from_iterable(map(self._tokens_of, pieces)))

    def _read_piece(self, piece: str) -> Parse:
        """A word without regard to its neighbours, or the gap between two."""
        if not WORD.match(piece) or fold(piece)[0] == "^":  # A raised number is a footnote's.
            return [Token("punctuation", mark, mark) for mark in _PUNCTUATION.findall(piece)]
        if piece[0].isalpha() and fold(piece) not in self.vocabulary.units.first_words:
            return list(map(self._read_word, _LETTERS_OR_DIGITS.findall(piece)))  # `B12` is also `B-12`.
        return list(map(self._read_word, piece.split(" ")))

    def _read_word(self, written: str) -> Token:
        word, vocabulary = fold(written), self.vocabulary
        if not word[-1].isalnum() and len(word) == 1:
            return Token("stop_word", word, written)
        if self.language:
            if word in vocabulary.lists["negation"]:
                return Token("negation", NOT, written)
            word = word if word[1:2] == "'" and len(word) > 4 else word.partition("'")[0]  # Keep "O'Brien".
            if is_percent(vocabulary.units.at([word], 0)[1]):
                return Token("stop_word", PERCENT, written)
            if word in vocabulary.months and written[0].isupper():
                return Token("word", month_term(vocabulary.months[word]), written)
            if word in vocabulary.lists["stop_word"] and written not in ("US", "WHO", "IT"):
                return Token("stop_word", word, written)
            if word in vocabulary.ordinals:
                return _number(vocabulary.ordinals[word], written)
        if written in ROMAN_NUMERALS and len(written) > 1:
            return _number(ROMAN_NUMERALS[written], written)
        number = parse_number(TokenizedText(written, vocabulary), 0)
        if number and not vocabulary.counting_words.at([word], 0)[1]:  # `once` depends on its neighbours.
            return _parsed_number(number, written)
        return Token("word", self._stem(word) if self.language else word[:_PREFIX_LETTERS], written)

    def _stem(self, word: str) -> str:
        """`Computer` has the stem of `compute`, but must not get that word's role in `usage`."""
        stem, stemmer = self.vocabulary.stem(word), self.vocabulary.stemmer
        listed = self._listed.get(stem)
        return (
            stem if not listed or any(stemmer.are_inflections(word, each) for each in listed) else f"{stem}+"
        )

    def _parses(self, words: TokenizedText, quantity: Quantity, text: str) -> tuple[int, list[Parse]]:
        """Where the number ends, and the ways to read it, the likeliest first."""
        start, end = quantity.number_span
        if (date := numeric_date(words, start)) and date.end == start + 3:
            full = [each for each in date.candidates if (each.year or 0) >= 1000]
            return date.end, [self._word_by_word(words, start, date.end), *(_date(*each) for each in full)]
        if time := parse_time(words, start):
            term, end = time
            clock = Token("word", term, words.quote(start, end))
            return end, [self._word_by_word(words, start, end), [clock]]
        written = "-" * (quantity.value < 0 and quantity.modifier != "minus") + words.quote(start, end)
        whole = [_parsed_number(quantity, written, quantity.units)]
        if year := full_year(words, start):
            return end, [whole, [_number(year, str(year))]]
        if _is_two_counts(written):
            return end, [self._word_by_word(words, start, end)]
        if is_percent(quantity.units) and not quantity.ratio_to:
            whole, end = [*whole, *self._tokens_of(PERCENT)], quantity.end
        elif quantity.is_ordinal:
            end += 1
        if "below_zero" in self.vocabulary.number_links.before(words.words, end):
            return end, [[]]  # The number ahead of it has the sign.
        if end == start + 1 and words.is_a("stop_word", start):
            return end, [self._tokens_of(written)]  # The German article.
        if quantity.is_compound or _MAY_BE_SEVERAL.search(written) or _may_be_no_number(words, quantity):
            return end, [self._word_by_word(words, start, end), whole]
        if " " in written and _TABLE_CELLS.match(text, words.char_span(start, end)[0]):
            return end, [whole, self._word_by_word(words, start, end)]
        return end, [whole]

    def _word_by_word(self, words: TokenizedText, start: int, end: int) -> Parse:
        return [token for written in words.written[start:end] for token in self._tokens_of(written)]


def analyzer_for(language: str | None) -> Analyzer:
    """The analyzer for a code such as `de-AT`. None stands for a language with no file in `usages/`."""
    lexicon = lexicon_for(language) if language else None
    return _analyzer(lexicon.codes[0] if lexicon and lexicon.codes[0] in languages_in("usages") else None)


_analyzer = cache(Analyzer)


def _is_two_counts(written: str) -> bool:
    """`15/20` and `120/80` are not in the form of a fraction, and must not pass for `3/4` and `150/100`."""
    found = _SLASHED.fullmatch(written)
    return bool(found and (int(found[1]) > int(found[2]) or gcd(*map(int, found.groups())) > 1))


def _may_be_no_number(words: TokenizedText, quantity: Quantity) -> bool:
    """`Once you pay`, `a third party` and `HIV negative 45`, but not `half of them` or `it was minus 5`."""
    start, end = quantity.number_span
    if quantity.modifier == "minus":
        return start > 0 and not words.is_a("function_word", start - 1)
    is_idiom = words.is_a("seldom_counting", start) and not words.is_a("one", start) and quantity.value <= 2
    return is_idiom and not words.is_a("of", end)


def _number(value: int, text: str) -> Token:
    return Token("number", number_term(value), text, value)


def _parsed_number(number: Number | Quantity, text: str, units: tuple[Unit, ...] = ()) -> Token:
    if abs(number.value.adjusted()) >= _MOST_DIGITS:  # An identifier, or too large to compute with.
        return Token("word", number_term(number.value), text)
    return Token("number", number_term(number.value), text, float(number.value), float(number.step), units)


def _date(year: int | None, month: int | None, day: int | None) -> Parse:
    numbers = [_number(each, str(each)) for each in (year, day) if each]
    return [*numbers, Token("word", month_term(month), str(month))]


def _character_bigrams(words: TokenizedText) -> Iterator[tuple[int, int, Parse]]:
    """Where no space separates words, each two characters in a row stand for one."""
    start = 0
    for at in range(words.size if UNSPACED.search(words.text) else 0):
        if not UNSPACED.match(words.written[at]):
            start = at + 1
        elif words.gaps[at + 1] or not UNSPACED.match(words.word(at + 1)):
            pairs = [words.quote(each, each + 2) for each in range(start, at)] or [words.written[at]]
            yield start, at + 1, [Token("word", pair, pair) for pair in pairs]
            start = at + 1
