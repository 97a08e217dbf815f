"""A single number, in digits or in words. `quantities` adds its sign, its unit, fractions and powers."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from text_to_num import text2num

from windvane.language.lexicon import Lexicon
from windvane.language.tokenized_text import TokenizedText
from windvane.language.tokenizer import fold
from windvane.language.vocabulary import Vocabulary

EXACT = Decimal(0)
CURRENCY_SIGNS = frozenset("$€£¥")
ROMAN_NUMERALS = {
    tens + units: 10 * ten + unit
    for ten, tens in enumerate(["", "X", "XX", "XXX", "XL", "L"])
    for unit, units in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
    if tens + units not in ("", "L")
}

_ONE = Decimal(1)
_MOST_DIGITS = 400
_LONGEST_SPELLING = 14  # In words.
_SUFFIXES = {"k": Decimal(10**3), "K": Decimal(10**3), "M": Decimal(10**6)}
_MONEY_SUFFIXES = _SUFFIXES | {"m": Decimal(10**6), "b": Decimal(10**9)}  # A bare `5m` may be metres.
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


class Number(NamedTuple):
    value: Decimal
    end: int  # The word after it.
    step: Decimal = _ONE  # The size of its last place. `EXACT` for a fraction.
    alternative: Decimal | None = None  # What it means where the point and the comma swap roles.
    foreign_format: bool = False  # Written with the decimal mark of another language.
    spelt: bool = False


def parse_number(tokens: TokenizedText, at: int) -> Number | None:
    """The number that begins there, with its `million` if it has one, but without its sign."""
    number = parse_bare_number(tokens, at)
    return number and magnified(tokens, number)


def parse_bare_number(tokens: TokenizedText, at: int) -> Number | None:
    """Without the `million` of `½ million`, which may belong to more than the half."""
    word = tokens.word(at)
    if not word:
        return None
    if word[0].isdecimal() or word[0] == ".":
        return _in_digits(word, at + 1, tokens.vocabulary.lexicon)
    return _in_words(tokens, at)


def compound_ordinal(tokens: TokenizedText, at: int) -> int | None:
    """Such as `dreiundzwanzigsten`."""
    if not tokens.vocabulary.is_compound_number(tokens.words[at]):
        return None
    word = tokens.written[at].lower()
    stems = (word.removesuffix(ending) for ending in tokens.vocabulary.lists["ordinal_endings"])
    return next(filter(None, (_value_of(stem, tokens.vocabulary) for stem in stems if stem != word)), None)


def has_minus(tokens: TokenizedText, at: int) -> bool:
    """Whether a sign stands ahead of the word. A hyphen, a range's dash and a bullet are none."""
    gap = tokens.gaps[at]
    if not gap.endswith("-") or gap.endswith("--"):
        return False
    if gap == "-":
        return at == 0 or tokens.word(at - 1) in CURRENCY_SIGNS
    return not (gap == " -" and tokens.word(at - 1)[-1:].isdecimal())


def full_year(tokens: TokenizedText, at: int) -> int | None:
    """The 1952 of `1951-52`."""
    year, word = tokens.word(at - 1), tokens.words[at]
    is_short = len(word) == 2 and len(year) == 4 and tokens.gaps[at] in ("-", "/")
    return int(year[:2] + word) if is_short and (year + word).isdecimal() and word > year[2:] else None


def format_number(value: Decimal) -> str:
    return f"{value.normalize():f}" if abs(value.adjusted()) < 30 else f"{value:e}"


def _in_digits(word: str, end: int, lexicon: Lexicon) -> Number | None:
    if len(word) > _MOST_DIGITS:
        return None
    if word.isdecimal():
        return Number(Decimal(word), end)
    if "⁄" in word:
        above, _, below = word.partition("⁄")
        return Number(Decimal(above) / Decimal(below), end, EXACT)
    digits = word.replace(" ", "").replace("'", "")
    marks = [mark for mark in digits if mark in ".,"]
    whole = Decimal(digits.replace(".", "").replace(",", ""))
    if not marks or (len(marks) > 1 and marks[0] == marks[-1]):
        return Number(whole, end)
    step = _ONE.scaleb(digits.rindex(marks[-1]) + 1 - len(digits))
    if _EITHER_WAY.fullmatch(digits):
        if marks[0] == lexicon.decimal_mark or (marks[0] == "." != lexicon.group_mark):
            return Number(whole * step, end, step, whole, foreign_format=marks[0] != lexicon.decimal_mark)
        return Number(whole, end, alternative=whole * step)
    # A decimal point is understood everywhere. `2,5` in English may also be two numbers.
    return Number(whole * step, end, step, foreign_format=marks == [","] and lexicon.decimal_mark == ".")


def _in_words(tokens: TokenizedText, at: int) -> Number | None:
    vocabulary = tokens.vocabulary
    end, counts = vocabulary.counting_words.at(tokens.words, at)
    if counts:
        return Number(Decimal(str(counts[0])), end, EXACT if counts[0] % 1 else _ONE, spelt=True)
    if tokens.is_a("article", at) and tokens.word(at + 1) in vocabulary.fraction_words:
        return Number(_ONE, at + 1, spelt=True)  # A third.
    number = _spelt(tokens, at)
    if number is None or not tokens.continues(number.end):
        return number
    if tokens.is_a("point", number.end):
        return _with_spelt_decimals(tokens, number)
    if number.value in range(20, 100, 10) and (units := _ordinal_units(tokens, number.end)):
        return number._replace(value=number.value + units, end=number.end + 1)
    rest = _spelt(tokens, number.end) if 11 <= number.value <= 20 else None
    if rest and 10 <= rest.value <= 99:  # A year: nineteen eighty-nine.
        return rest._replace(value=number.value * 100 + rest.value)
    return number


def _ordinal_units(tokens: TokenizedText, at: int) -> int:
    """The 6 of `twenty-sixth`. A `twenty second` delay has none."""
    is_unit = tokens.gaps[at] != "-" and tokens.words[at] in tokens.vocabulary.units.first_words
    units = tokens.vocabulary.ordinals.get(tokens.words[at], 0)
    return units if units < 10 and not is_unit else 0


def _spelt(tokens: TokenizedText, at: int) -> Number | None:
    vocabulary = tokens.vocabulary
    end = at
    while end - at < _LONGEST_SPELLING and end < tokens.size and (end == at or tokens.continues(end)):
        word = tokens.words[end]
        joins = end > at and tokens.is_a("and", end) and tokens.words[end - 1] in vocabulary.magnitudes
        if not (joins or word in vocabulary.number_words or vocabulary.is_compound_number(word)):
            break
        end += 1
    for last in range(end, at, -1):
        value = _value_of(" ".join(tokens.written[at:last]).lower(), vocabulary)
        if value is not None and not tokens.is_a("and", last - 1):
            step = vocabulary.magnitudes.get(tokens.words[last - 1], _ONE)
            return Number(Decimal(value), last, step if step > 1000 else _ONE, spelt=True)
    return Number(_ONE, at + 1, spelt=True) if tokens.is_a("one", at) else None


def _with_spelt_decimals(tokens: TokenizedText, whole: Number) -> Number:
    value, step, at = whole.value, _ONE, whole.end + 1
    while tokens.continues(at) and at - whole.end < _LONGEST_SPELLING:
        digit = _value_of(tokens.written[at].lower(), tokens.vocabulary)
        if digit is None or digit > 9:
            break
        step /= 10
        value, at = value + digit * step, at + 1
    return whole if step == 1 else Number(value, at, step, spelt=True)


def magnified(tokens: TokenizedText, number: Number) -> Number:
    at = number.end
    if not tokens.continues(at):
        return number
    size = tokens.vocabulary.magnitudes.get(tokens.words[at])
    is_label = tokens.gaps[at] and tokens.words[at] == "b"  # As in `a) $5 b) $7`.
    if size is None and tokens.word(at - 2) in CURRENCY_SIGNS and not is_label:
        size = _MONEY_SUFFIXES.get(tokens.words[at])
    elif size is None and not tokens.gaps[at]:
        size = _SUFFIXES.get(tokens.written[at])
    if size is None:
        return number
    step = number.step * size if size >= 1000 else _ONE
    number = number._replace(value=number.value * size, step=step, end=at + 1, alternative=None)
    if (
        tokens.word(at + 1) in tokens.vocabulary.magnitudes
        and tokens.word(at + 2) not in tokens.vocabulary.magnitudes
    ):
        return magnified(tokens, number)  # 3 mil millones
    is_next = (
        tokens.vocabulary.lexicon.unspaced and tokens.continues(at + 1) and tokens.words[at + 1].isdecimal()
    )
    rest = (
        parse_number(tokens, at + 1)
        if is_next and tokens.vocabulary.magnitudes.get(tokens.word(at + 2), 0) < size
        else None
    )
    return rest._replace(value=number.value + rest.value) if rest and rest.value < size else number  # 3万5000


@lru_cache(maxsize=4096)
def _value_of(spelling: str, vocabulary: Vocabulary) -> int | None:
    if vocabulary.numerals:
        return _sum_of(
            spelling.replace(" ", "") if vocabulary.lexicon.unspaced else spelling.split(), vocabulary
        )
    for code in vocabulary.lexicon.codes:
        try:
            return int(text2num(spelling, code))
        except ValueError:
            continue
    return None


def _sum_of(numerals: Iterable[str], vocabulary: Vocabulary) -> int | None:
    """Numerals add up, and a magnitude multiplies the smaller ones ahead of it. 二〇二一 is four digits."""
    values: list[int] = []
    for numeral in map(fold, numerals):
        if size := int(vocabulary.magnitudes.get(numeral, 0)):
            values = [each for each in values if each >= size] + [
                size * (sum(each for each in values if each < size) or 1)
            ]
        elif numeral in vocabulary.numerals:
            values.append(vocabulary.numerals[numeral])
        else:
            return None
    return int("".join(map(str, values))) if vocabulary.lexicon.unspaced and max(values) < 10 else sum(values)
