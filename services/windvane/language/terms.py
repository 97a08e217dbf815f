"""The words that carry a text's meaning, each written alike however it was spelt."""

from collections.abc import Callable
from decimal import Decimal
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from windvane.language.dates import parse_time
from windvane.language.numbers import (
    ROMAN_NUMERALS,
    format_number,
    full_year,
    has_minus,
    parse_number,
)
from windvane.language.tokenized_text import TokenizedText
from windvane.language.vocabulary import Vocabulary


def number_term(value: Decimal | float) -> str:
    return f"#{format_number(Decimal(f'{value:.12g}' if isinstance(value, float) else value))};"


def month_term(month: int | None) -> str:
    return f"@{month};"


def is_number(term: str) -> bool:
    return term[0] == "#"


def is_month(term: str) -> bool:
    return term[0] == "@"


class Terms:
    """`Henry the Eighth` and `Henry VIII` both give `henr` and `#8;`. Term i is the words `places[i]`."""

    def __init__(self, tokens: TokenizedText) -> None:
        self.tokens = tokens
        self.terms: list[str] = []
        self.spans: list[tuple[int, int]] = []
        empty = tokens.vocabulary.skipped_words
        end = 0
        plain_term = _plain_terms(tokens.vocabulary)
        for at, word in enumerate(tokens.words):
            if at < end or (word in empty and (len(word) > 1 or not _is_meant(tokens, at))):
                continue
            term, end = plain_term(word), at + 1
            if not term:
                term, end = _term_at(tokens, at, word)
            if term:
                self.terms.append(term)
                self.spans.append((at, end))
        self.joined = "".join(self.terms)
        self._edges: dict[int, int] = {}

    def compounds(self) -> list[str]:
        """For each two terms in a row, the stem that they would have as one word."""
        words, stem = self.tokens.words, self.tokens.vocabulary.stem
        return [stem(words[left] + words[right]) for (left, _), (right, _) in pairwise(self.spans)]

    def find(self, joined: str) -> list[tuple[int, int]]:
        """The words at which these terms stand in a row. Spaces do not count: `bee keeper` is `beekeeper`."""
        found: list[tuple[int, int]] = []
        at = self.joined.find(joined) if joined else -1
        if at >= 0 and not self._edges:
            self._edges = {edge: n for n, edge in enumerate(accumulate(map(len, self.terms), initial=0))}
        while at >= 0:
            first, after = self._edges.get(at), self._edges.get(at + len(joined))
            if first is not None and after is not None:
                found.append((self.spans[first][0], self.spans[after - 1][1]))
                at += len(joined) - 1
            at = self.joined.find(joined, at + 1)
        return found


@cache
def _plain_terms(vocabulary: Vocabulary) -> Callable[[str], str]:
    """Gives a word's term, or nothing if that depends on its neighbours. Most words are that simple."""
    tables = (
        vocabulary.synonyms.first_words,
        vocabulary.units.first_words,
        vocabulary.ordinals,
        vocabulary.months,
    )

    @lru_cache(maxsize=32_768)
    def plain_term(word: str) -> str:
        is_special = any(word in table for table in tables) or word.upper() in ROMAN_NUMERALS
        return "" if is_special or vocabulary.may_start_number(word) else vocabulary.stem(word)

    return plain_term


def _is_meant(tokens: TokenizedText, at: int) -> bool:
    """The A of `vitamin A` and the I of `Elizabeth I`."""
    if tokens.written[at] in ("A", "I") or (tokens.words[at] in ("a", "i") and at + 1 == tokens.size):
        return tokens.continues(at) and tokens.words[at - 1] not in tokens.vocabulary.non_answer_words
    return False


def _term_at(tokens: TokenizedText, at: int, word: str) -> tuple[str, int]:
    vocabulary = tokens.vocabulary
    if word in vocabulary.units.first_words and tokens.word(at - 1)[-1:].isdecimal() and tokens.continues(at):
        end, units = vocabulary.units.at(tokens.words, at)
        if units:
            return vocabulary.stem(vocabulary.unit_names[units[0]]), end
    if word in vocabulary.synonyms.first_words:
        end, names = vocabulary.synonyms.at(tokens.words, at)
        if names and (end > at + 1 or word not in vocabulary.stop_words or _is_acronym(tokens, at)):
            return vocabulary.stem(names[0]), end
    if vocabulary.may_start_number(word) and (number := _number_at(tokens, at)):
        return number
    if word in vocabulary.ordinals:
        return number_term(vocabulary.ordinals[word]), at + 1
    if word in vocabulary.months:
        return month_term(vocabulary.months[word]), at + 1
    if _is_roman(tokens, at):
        return number_term(ROMAN_NUMERALS[word.upper()]), at + 1
    return vocabulary.stem(word), at + 1


def _is_acronym(tokens: TokenizedText, at: int) -> bool:
    """`US` and `the us`, but not `tell us`."""
    return (
        tokens.written[at].isupper() or tokens.size == 1 or tokens.word(at - 1) in tokens.vocabulary.articles
    )


def _is_roman(tokens: TokenizedText, at: int) -> bool:
    """`Henry V` and `louis xiv`, but not `jet li` or `president xi jinping`."""
    written = tokens.written[at]
    follows_name = tokens.continues(at) and tokens.may_be_name(at - 1)
    if written in ROMAN_NUMERALS:
        return len(written) > 1 or follows_name
    ends_name = not tokens.continues(at + 1) or tokens.words[at + 1] in tokens.vocabulary.function_words
    return (
        written.upper() in ROMAN_NUMERALS
        and written.islower()
        and "l" not in written
        and follows_name
        and ends_name
    )


def _number_at(tokens: TokenizedText, at: int) -> tuple[str, int] | None:
    if time := parse_time(tokens, at):
        return time
    number = parse_number(tokens, at)
    if number is None:
        return None
    if year := full_year(tokens, at):
        return number_term(year), number.end
    end = number.end + (not tokens.gaps[number.end] and tokens.is_a("ordinal_endings", number.end))
    return number_term(-number.value if has_minus(tokens, at) else number.value), end
