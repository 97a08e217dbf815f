"""A single number, in digits or in words."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from text_to_num import text2num

from windvane.scoring.grading.parsing.prose import Prose
from windvane.scoring.grading.parsing.vocabulary import Vocabulary

_ONE = Decimal(1)
_MOST_DIGITS = 400
_LONGEST_SPELLING = 14  # In words.
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_MINUS = re.compile(r"(?:^|[^-])-\Z")


class Numeral(NamedTuple):
    value: Decimal
    end: int  # The word after it.
    step: Decimal = _ONE  # The size of its last place.
    other: Decimal | None = None  # What it means where the point and the comma swap roles.
    foreign: bool = False  # Written with the decimal mark of another language.
    spelt: bool = False


def read_numeral(prose: Prose, at: int) -> Numeral | None:
    """The number that begins there, with its `million` if it has one, but without its sign."""
    word = prose.word(at)
    if not word:
        return None
    if word[0].isdecimal() or word[0] == ".":
        numeral = _in_digits(word, at + 1, prose.vocabulary.lexicon.decimal_mark)
    else:
        numeral = _in_words(prose, at)
    return numeral and _magnified(prose, numeral)


def may_open_numeral(word: str, vocabulary: Vocabulary) -> bool:
    if word[0].isdecimal() or word[0] == "." or word in vocabulary.number_words:
        return True
    return word in vocabulary.counting_words.openers or (len(word) > 8 and _is_compound(word, vocabulary))


def compound_ordinal(prose: Prose, at: int) -> int | None:
    """Such as `dreiundzwanzigsten`."""
    if not _is_compound(prose.words[at], prose.vocabulary):
        return None
    word = prose.written[at].lower()
    stems = (word.removesuffix(ending) for ending in prose.vocabulary.lists["ordinal_endings"])
    return next(filter(None, (_value_of(stem, prose.vocabulary) for stem in stems if stem != word)), None)


def has_minus(prose: Prose, at: int) -> bool:
    """Whether a sign stands ahead of the word. A hyphen, a range's dash and a bullet are none."""
    gap = prose.gaps[at]
    if not _MINUS.search(gap[-2:]):
        return False
    if gap == "-":
        return at == 0 or prose.word(at - 1) in ("$", "€", "£")
    return not (gap == " -" and prose.word(at - 1)[-1:].isdecimal())


def written_plainly(value: Decimal) -> str:
    return f"{value.normalize():f}" if abs(value.adjusted()) < 30 else f"{value:e}"


def _in_digits(word: str, end: int, decimal_mark: str | None) -> Numeral | None:
    if len(word) > _MOST_DIGITS:
        return None
    if word.isdecimal():
        return Numeral(Decimal(word), end)
    if "⁄" in word:
        above, _, below = word.partition("⁄")
        return Numeral(Decimal(above) / Decimal(below), end, Decimal(0))
    digits = word.replace(" ", "").replace("'", "")
    marks = [mark for mark in digits if mark in ".,"]
    whole = Decimal(digits.replace(".", "").replace(",", ""))
    if not marks or (len(marks) > 1 and marks[0] == marks[-1]):
        return Numeral(whole, end)
    step = _ONE.scaleb(digits.rindex(marks[-1]) + 1 - len(digits))
    if _EITHER_WAY.fullmatch(digits):
        if marks[0] == (decimal_mark or "."):
            return Numeral(whole * step, end, step, other=whole)
        return Numeral(whole, end, other=whole * step)
    # A decimal point is understood everywhere. `2,5` in English may also be two numbers.
    return Numeral(whole * step, end, step, foreign=marks == [","] and decimal_mark == ".")


def _in_words(prose: Prose, at: int) -> Numeral | None:
    vocabulary = prose.vocabulary
    end, counts = vocabulary.counting_words.at(prose.words, at)
    if counts:
        return Numeral(counts[0], end, Decimal(0) if counts[0] % 1 else _ONE, spelt=True)
    if prose.words[at] in vocabulary.articles and prose.word(at + 1) in vocabulary.fraction_words:
        return Numeral(_ONE, at + 1, spelt=True)  # A third.
    numeral = _spelt(prose, at)
    if numeral is None or not prose.runs_on(numeral.end):
        return numeral
    if prose.is_a("point", numeral.end):
        return _with_spelt_decimals(prose, numeral)
    if numeral.value in range(20, 100, 10) and (units := _ordinal_units(prose, numeral.end)):
        return numeral._replace(value=numeral.value + units, end=numeral.end + 1)
    rest = _spelt(prose, numeral.end) if 11 <= numeral.value <= 20 else None
    if rest and 10 <= rest.value <= 99:  # A year: nineteen eighty-nine.
        return rest._replace(value=numeral.value * 100 + rest.value)
    return numeral


def _ordinal_units(prose: Prose, at: int) -> int:
    """The 6 of `twenty-sixth`. A `twenty second` delay has none."""
    is_unit = prose.gaps[at] != "-" and prose.words[at] in prose.vocabulary.units.openers
    units = prose.vocabulary.ordinals.get(prose.words[at], 0)
    return units if units < 10 and not is_unit else 0


def _spelt(prose: Prose, at: int) -> Numeral | None:
    vocabulary = prose.vocabulary
    end = at
    while end - at < _LONGEST_SPELLING and end < prose.size and (end == at or prose.runs_on(end)):
        word = prose.words[end]
        joins = end > at and prose.is_a("and", end) and prose.words[end - 1] in vocabulary.magnitudes
        if not (joins or word in vocabulary.number_words or _is_compound(word, vocabulary)):
            break
        end += 1
    for last in range(end, at, -1):
        value = _value_of(" ".join(prose.written[at:last]).lower(), vocabulary)
        if value is not None and not prose.is_a("and", last - 1):
            step = vocabulary.magnitudes.get(prose.words[last - 1], _ONE)
            return Numeral(Decimal(value), last, step if step > 1000 else _ONE, spelt=True)
    return Numeral(_ONE, at + 1, spelt=True) if prose.is_a("one", at) else None


def _with_spelt_decimals(prose: Prose, whole: Numeral) -> Numeral:
    value, step, at = whole.value, _ONE, whole.end + 1
    while prose.runs_on(at) and at - whole.end < _LONGEST_SPELLING:
        digit = _value_of(prose.written[at].lower(), prose.vocabulary)
        if digit is None or digit > 9:
            break
        step /= 10
        value, at = value + digit * step, at + 1
    return whole if step == 1 else Numeral(value, at, step, spelt=True)


def _magnified(prose: Prose, numeral: Numeral) -> Numeral:
    at = numeral.end
    if not prose.runs_on(at):
        return numeral
    size = prose.vocabulary.magnitudes.get(prose.words[at])
    if size is None and not prose.gaps[at]:
        is_money = prose.word(at - 2) in ("$", "€", "£")
        size = Decimal(1000) if prose.words[at] == "k" else None
        if prose.written[at] == "M" or (is_money and prose.words[at] == "m"):
            size = Decimal(1_000_000)
    if size is None:
        return numeral
    step = numeral.step * size if size >= 1000 else _ONE
    return numeral._replace(value=numeral.value * size, step=step, end=at + 1, other=None)


@lru_cache(maxsize=16_384)
def _is_compound(word: str, vocabulary: Vocabulary) -> bool:
    """Such as `einundzwanzig`."""
    return 8 < len(word) < 80 and word.startswith(tuple(vocabulary.number_words))


@lru_cache(maxsize=4096)
def _value_of(spelling: str, vocabulary: Vocabulary) -> int | None:
    for code in vocabulary.lexicon.codes:
        try:
            return int(text2num(spelling, code))
        except ValueError:
            continue
    return None
