"""The normalized terms by which a reply is matched with an answer key: stems, numbers, months, synonyms."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from windvane.language.dates import parse_time
from windvane.language.numbers import ROMAN_NUMERALS, format_number, full_year, has_minus, parse_number
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.language.vocabulary import Vocabulary

_SIGNS = {"+": "+", "-": "-", "♯": "#", "♭": "♭"}
_SIGN_WORDS = {"positive": "+", "plus": "+", "negative": "-", "minus": "-", "sharp": "#", "flat": "♭"}


def number_term(value: Decimal | float) -> str:
    return f"#{format_number(Decimal(f'{value:.12g}' if isinstance(value, float) else value))};"


def month_term(month: int | None) -> str:
    return f"@{month};"


def is_number(term: str) -> bool:
    return term[0] == "#"


def is_month(term: str) -> bool:
    return term[0] == "@"


class Terms(list[str]):
    """`Henry the Eighth` and `Henry VIII` both give `henri` and `#8;`. Term i is the words `spans[i]`."""

    def __init__(self, tokens: TokenizedText) -> None:
        self.tokens = tokens
        self.spans: list[WordSpan] = []
        skipped, plain_term = tokens.vocabulary.lists["skipped"], _plain_terms(tokens.vocabulary)
        end = 0
        for at, word in enumerate(tokens.words):
            if at >= end and len(word) < 4 and (signed := _signed_name(tokens, at)):
                term, end = signed
                self.append(term)
                self.spans.append((at, end))
            if at < end or (word in skipped and (len(word) > 1 or not _is_letter_name(tokens, at))):
                continue
            term, end = plain_term(word), at + 1
            if not term:
                term, end = _term_at(tokens, at, word)
            self.append(term)
            self.spans.append((at, end))
        self.joined = "".join(self)
        self._edges: dict[int, int] = {}

    def items(self) -> Iterator[tuple[str, WordSpan]]:
        return zip(self, self.spans, strict=True)

    def word(self, position: int) -> str:
        """The word that a term is the stem of. A number, a unit or a synonym keeps its term."""
        word = self.tokens.words[self.spans[position][0]]
        return word if _plain_terms(self.tokens.vocabulary)(word) else self[position]

    def compounds(self) -> list[str]:
        """For each two terms in a row, the stem that they would have as one word."""
        words, stem = self.tokens.words, self.tokens.vocabulary.stem
        return [stem(words[left] + words[right]) for (left, _), (right, _) in pairwise(self.spans)]

    def find(self, joined: str) -> list[WordSpan]:
        """The words at which these terms stand in a row. Spaces do not count: `bee keeper` is `beekeeper`."""
        found: list[WordSpan] = []
        at = self.joined.find(joined) if joined else -1
        if at >= 0 and not self._edges:
            self._edges = {edge: n for n, edge in enumerate(accumulate(map(len, self), initial=0))}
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
    special = {*vocabulary.synonyms.first_words, *vocabulary.units.first_words}
    special |= {*vocabulary.ordinals, *vocabulary.months, *map(str.lower, ROMAN_NUMERALS)}

    @lru_cache(maxsize=32_768)
    def plain_term(word: str) -> str:
        return "" if word in special or vocabulary.may_start_number(word) else vocabulary.stem(word)

    return plain_term


def _signed_name(tokens: TokenizedText, at: int) -> tuple[str, int] | None:
    """`O-` and `O negative`, `Na+`, `B♭` and `C sharp`: the sign makes another name."""
    written = tokens.written[at]
    is_symbol = written.isupper() or (
        len(written) == 2 and written.istitle() and not tokens.is_a("non_answer", at)
    )
    if not is_symbol or not written.isalpha():
        return None
    if len(written) < 3 and tokens.continues(at + 1) and (sign := _SIGN_WORDS.get(tokens.word(at + 1))):
        return tokens.words[at] + sign, at + 2
    gap = tokens.gaps[at + 1]
    is_sign = gap[:1] in _SIGNS and (len(gap) > 1 or at + 1 == tokens.size) and gap[:2] != "--"
    return (tokens.words[at] + _SIGNS[gap[0]], at + 1) if is_sign else None


def _is_letter_name(tokens: TokenizedText, at: int) -> bool:
    """The A of `vitamin A` and the I of `Elizabeth I`."""
    if tokens.written[at] in ("A", "I") or (tokens.words[at] in ("a", "i") and at + 1 == tokens.size):
        return tokens.continues(at) and not tokens.is_a("non_answer", at - 1)
    return False


def _term_at(tokens: TokenizedText, at: int, word: str) -> tuple[str, int]:
    vocabulary = tokens.vocabulary
    if word in vocabulary.units.first_words and tokens.word(at - 1)[-1:].isdecimal() and tokens.continues(at):
        end, units = vocabulary.units.at(tokens.words, at)
        if units:
            return vocabulary.stem(vocabulary.unit_names[units[0]]), end
    if word in vocabulary.synonyms.first_words:
        end, names = vocabulary.synonyms.at(tokens.words, at)
        # `US` and `the us`, but not `tell us`.
        is_acronym = tokens.written[at].isupper() or tokens.size == 1 or tokens.is_a("article", at - 1)
        if names and (end > at + 1 or not tokens.is_a("stop_word", at) or is_acronym):
            return vocabulary.stem(names[0]), end
    if vocabulary.may_start_number(word) and (number := _number_at(tokens, at)):
        return number
    if word in vocabulary.ordinals:
        return number_term(vocabulary.ordinals[word]), at + 1
    if word in vocabulary.months:
        return month_term(vocabulary.months[word]), at + 1
    if tokens.written[at].upper() in ROMAN_NUMERALS and _is_roman(tokens, at):
        return number_term(ROMAN_NUMERALS[tokens.written[at].upper()]), at + 1
    return vocabulary.stem(word), at + 1


def _is_roman(tokens: TokenizedText, at: int) -> bool:
    """`Henry V` and `louis xiv`, but not `jet li` or `president xi jinping`."""
    written = tokens.written[at]
    follows_name = tokens.continues(at) and tokens.may_be_name(at - 1)
    if written.isupper():
        return len(written) > 1 or follows_name
    ends_name = not tokens.continues(at + 1) or tokens.is_a("function_word", at + 1)
    return written.islower() and "l" not in written and follows_name and ends_name


def _number_at(tokens: TokenizedText, at: int) -> tuple[str, int] | None:
    if (number := parse_number(tokens, at)) is None:
        return None
    value = full_year(tokens, at) or (-number.value if has_minus(tokens, at) else number.value)
    return parse_time(tokens, at) or (number_term(value), tokens.after_ordinal_ending(number.end))
