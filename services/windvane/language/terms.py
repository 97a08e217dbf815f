"""The words that carry a text's meaning, each written alike however it was spelt."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from windvane.language.numbers import (
    format_number,
    has_minus,
    may_start_number,
    parse_number,
)
from windvane.language.tokenized_text import TokenizedText
from windvane.language.vocabulary import Vocabulary

_ROMAN = {
    tens + units: 10 * ten + unit
    for ten, tens in enumerate(["", "X", "XX", "XXX", "XL", "L"])
    for unit, units in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
    if tens + units not in ("", "L")
}
_HALF_DAY = re.compile(r"([ap]) ?m\b")


def number_term(written: int | str) -> str:
    return f"#{written};"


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
        is_special = any(word in table for table in tables) or word.upper() in _ROMAN
        return "" if is_special or may_start_number(word, vocabulary) else vocabulary.stem(word)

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
    if may_start_number(word, vocabulary) and (number := _number_at(tokens, at)):
        return number
    if word in vocabulary.ordinals:
        return number_term(vocabulary.ordinals[word]), at + 1
    if word in vocabulary.months:
        return f"@{vocabulary.months[word]};", at + 1
    if _is_roman(tokens, at):
        return number_term(_ROMAN[word.upper()]), at + 1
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
    if written in _ROMAN:
        return len(written) > 1 or follows_name
    ends_name = not tokens.continues(at + 1) or tokens.words[at + 1] in tokens.vocabulary.function_words
    return (
        written.upper() in _ROMAN and written.islower() and "l" not in written and follows_name and ends_name
    )


def _number_at(tokens: TokenizedText, at: int) -> tuple[str, int] | None:
    if clock := _time_at(tokens, at):
        return clock
    number = parse_number(tokens, at)
    if number is None:
        return None
    end = number.end
    if len(word := tokens.words[at]) == 2 and tokens.gaps[at] in ("-", "/") and len(tokens.word(at - 1)) == 4:
        year = tokens.words[at - 1]
        if (year + word).isdecimal() and word > year[2:]:  # 1951-52
            return number_term(year[:2] + word), end
    if not tokens.gaps[end] and tokens.is_a("ordinal_endings", end):
        end += 1
    return number_term("-" * has_minus(tokens, at) + format_number(number.value)), end


def _time_at(tokens: TokenizedText, at: int) -> tuple[str, int] | None:
    """`6 p.m.`, `18:00` and `18 Uhr` are one time of day."""
    word, end, minutes = tokens.words[at], at + 1, "00"
    if not (word.isdecimal() and len(word) <= 2 and int(word) <= 24):
        return None
    if tokens.gaps[end] == ":" and len(tokens.word(end)) == 2 and tokens.words[end].isdecimal():
        minutes, end = tokens.words[end], end + 1
    hour = int(word)
    half = _HALF_DAY.match(f"{tokens.word(end)} {tokens.word(end + 1)}") if tokens.continues(end) else None
    if half and hour <= 12:
        hour, end = hour % 12 + 12 * (half[1] == "p"), end + (1 if len(tokens.words[end]) == 2 else 2)
    elif tokens.is_a("o_clock", end):
        end += 1
    elif end == at + 1:
        return None
    return number_term(f"{hour}:{minutes}"), end
