"""Numbers as people write them: with signs, units and powers, as fractions, ratios and limits."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import compress, product

from windvane.language.numbers import (
    CURRENCY_SIGNS,
    EXACT,
    Number,
    has_minus,
    magnified,
    parse_bare_number,
    parse_number,
)
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.language.vocabulary import Unit, Vocabulary

_HALF = Decimal("0.5")
_SMALL_DENOMINATORS = ("2", "3", "4", "8")
_LARGEST_POWER = 400
_PLAIN_GAPS = (" ", ", ", ". ")
_LIMIT_SIGNS = {"<": "less", "≤": "less", "<=": "less", ">": "more", "≥": "more", ">=": "more"}


@dataclass(slots=True)
class Quantity:
    """The fields of a `Number`, and what the words around it add."""

    value: Decimal
    end: int
    step: Decimal
    alternative: Decimal | None
    foreign_format: bool
    spelt: bool
    start: int  # With `end`, it covers the units too.
    number_span: WordSpan = (0, 0)  # Without them.
    units: tuple[Unit, ...] = ()  # More than one where the word is ambiguous, as `pound` is.
    ratio_to: Number | None = None  # The 4 of `3 : 4`.
    share: Decimal | None = None  # The 0.75 of `3 out of 4`.
    modifier: str | None = None  # What the words ahead of it make of it: `less`, `more`, `locator`...
    is_ordinal: bool = False
    is_compound: bool = False  # As `2 hours 30 minutes` is.


def find_quantities(tokens: TokenizedText, *, spelt_ratios: bool = False) -> list[Quantity]:
    """`3 to 4` is two numbers, unless `spelt_ratios` are looked for."""
    found: list[Quantity] = []
    end = 0
    for at in compress(range(tokens.size), map(tokens.vocabulary.may_start_number, tokens.words)):
        if at < end or (number := parse_number(tokens, at)) is None:
            continue
        quantity = Quantity(*number, at, (at, number.end))
        if not _stands_alone(tokens, at, number.end):
            _read_modifier(tokens, quantity, follows_number=end == at - 1 and bool(found))
            _read_surroundings(tokens, quantity, earliest=end, spelt_ratios=spelt_ratios)
        if not (found and quantity.units and _add_smaller_unit(tokens, found[-1], quantity)):
            found.append(quantity)
        end = quantity.end
    return found


def is_percent(units: Sequence[Unit]) -> bool:
    return bool(units) and units[0].quantity == "share"


def _stands_alone(tokens: TokenizedText, start: int, end: int) -> bool:
    """Whether nothing beside the number can belong to it. Most are like that, and need no closer look."""
    ahead, after = _words_that_bind(tokens.vocabulary)
    if tokens.gaps[start] != (" " if start else "") or (start and tokens.words[start - 1] in ahead):
        return False
    if end == tokens.size:
        return True
    word = tokens.words[end]
    return tokens.gaps[end] in _PLAIN_GAPS and not (word in after or tokens.vocabulary.may_start_number(word))


@cache
def _words_that_bind(vocabulary: Vocabulary) -> tuple[set[str], set[str]]:
    """All that the functions below look for just ahead of a number, and just after it."""
    units = vocabulary.units.first_words
    ahead = {*vocabulary.number_modifiers.last_words, *CURRENCY_SIGNS, *units}
    after = {*vocabulary.number_links.first_words, *vocabulary.fraction_words, *units, "x"}
    for role in ("and", "article", "degrees", "of", "one", "ratio"):
        after |= vocabulary.lists[role]
    return ahead, after


def _read_surroundings(tokens: TokenizedText, quantity: Quantity, earliest: int, spelt_ratios: bool) -> None:
    at = quantity.start
    if quantity.modifier != "locator" and quantity.end < tokens.size:
        _read_power(tokens, quantity)
        _read_half_more(tokens, quantity)
        _read_fraction(tokens, quantity)
        _read_magnitude(tokens, quantity)
    has_minus_word = quantity.modifier == "minus" and tokens.word(at - 1).isalpha()
    quantity.number_span = at - has_minus_word, quantity.end
    if quantity.modifier != "locator" and quantity.end < tokens.size:
        _read_relation(tokens, quantity)
    if spelt_ratios and tokens.is_a("ratio", quantity.end):
        _read_ratio(tokens, quantity, quantity.end + 1)
    _read_unit(tokens, quantity, earliest)
    _read_sign(tokens, quantity, at)


def _read_modifier(tokens: TokenizedText, quantity: Quantity, *, follows_number: bool) -> None:
    at = quantity.start - (tokens.word(quantity.start - 1) in CURRENCY_SIGNS)
    sign = tokens.punctuation(at)
    is_quotation = tokens.gaps[at].endswith("> ") and tokens.starts_line(at)
    if sign in _LIMIT_SIGNS and not is_quotation:
        quantity.modifier = _LIMIT_SIGNS[sign]
    elif sign in ("", ".", "-"):
        roles = tokens.vocabulary.number_modifiers.before(tokens.words, at)
        if "minus" in roles and not (follows_number and "operator" in roles):
            quantity.modifier = "minus"
        elif roles and "\n" not in tokens.gaps[at] and (sign != "." or len(tokens.words[at - 1]) < 4):
            quantity.modifier = roles[-1]


def _read_relation(tokens: TokenizedText, quantity: Quantity) -> None:
    """`3:4`, `3rd` and `3 out of 4`."""
    at = quantity.end
    gap = tokens.gaps[at]
    if gap == ":" or (gap.strip(" ") == ":" and gap[0] == gap[-1] == " "):
        _read_ratio(tokens, quantity, at)
    elif tokens.after_ordinal_ending(at) > at:
        quantity.is_ordinal, quantity.end = True, at + 1
    else:
        after, roles = tokens.vocabulary.number_links.at(tokens.words, at)
        whole = parse_number(tokens, after) if "out_of" in roles and tokens.continues(at) else None
        if whole and whole.value > quantity.value:
            quantity.share = quantity.value / whole.value


def _read_ratio(tokens: TokenizedText, quantity: Quantity, at: int) -> None:
    if second := parse_number(tokens, at):
        quantity.ratio_to, quantity.end = second, second.end


def _read_power(tokens: TokenizedText, quantity: Quantity) -> None:
    """`2^6`, `3e8` and `3 × 10⁸`."""
    at = quantity.end
    if power := _exponent(tokens, at):
        if quantity.value:
            quantity.value, quantity.end = quantity.value ** power[0], power[1]
            quantity.step, quantity.alternative = EXACT, None
        return
    if tokens.word(at) == "e" and not tokens.gaps[at] and tokens.gaps[at + 1] in ("", "+", "-"):
        power = _whole_number(tokens.gaps[at + 1] + tokens.word(at + 1), at + 2)
    elif tokens.word(at) == "x" and tokens.word(at + 1) == "10":
        power = _exponent(tokens, at + 2)
    elif tokens.word(at) == "10" and tokens.punctuation(at) in ("×", "*", "·"):
        power = _exponent(tokens, at + 1)
    if power:
        quantity.value, quantity.step = quantity.value.scaleb(power[0]), quantity.step.scaleb(power[0])
        quantity.end, quantity.alternative = power[1], None


def _exponent(tokens: TokenizedText, at: int) -> tuple[int, int] | None:
    word = tokens.word(at)
    if word.startswith("^") and not tokens.gaps[at]:
        return _whole_number(word[1:], at + 1)
    sign = tokens.punctuation(at).replace("(", "") if word else ""
    return _whole_number(sign[1:] + word, at + 1) if sign in ("^", "^-") else None


def _whole_number(text: str, end: int) -> tuple[int, int] | None:
    digits = text[1:] if text.startswith(("+", "-")) else text
    if digits.isdecimal() and len(digits) < 4 and int(digits) <= _LARGEST_POWER:
        return int(text), end
    return None


def _read_fraction(tokens: TokenizedText, quantity: Quantity) -> None:
    """`3/4` and `three quarters`, or else `2 1/2`, `2½` and `two and a half`."""
    if quantity.step != 1:
        return
    if fraction := _fraction(tokens, quantity.value, quantity.end):
        (quantity.value, quantity.end), quantity.step, quantity.alternative = fraction, EXACT, None
        return
    at = quantity.end + tokens.is_a("and", quantity.end)
    part = parse_bare_number(tokens, at) if tokens.continues(at) else None
    if part and (at == quantity.end or part.spelt):
        value, end = _fraction(tokens, part.value, part.end) or (part.value, part.end)
        if 0 < value < 1 and (end > part.end or part.step == EXACT):
            quantity.value, quantity.end, quantity.step = quantity.value + value, end, EXACT


def _read_magnitude(tokens: TokenizedText, quantity: Quantity) -> None:
    """After a fraction: `2½ million`, `half a million` and `a quarter of a million`."""
    at, value = quantity.end, quantity.value
    if quantity.step != EXACT or value == value.to_integral_value() or not tokens.continues(at):
        return
    if value < 1:
        at += tokens.is_a("of", at)
        at += tokens.is_a("seldom_counting", at)  # `a` or `one`. Half of the million are two numbers.
    if (number := magnified(tokens, Number(value, at, EXACT))).end > at:
        quantity.value, quantity.end = number.value, number.end


def _read_half_more(tokens: TokenizedText, quantity: Quantity) -> None:
    """`A million and a half`. But a hundred and a half is 100.5."""
    size, at = tokens.vocabulary.magnitudes.get(tokens.words[quantity.end - 1]), quantity.end + 1
    if size is None or size == 100 or not (tokens.is_a("and", at - 1) and tokens.continues(at)):
        return
    half = parse_number(tokens, at)
    if half is None or half.value != _HALF or not half.spelt:
        return
    # `2 million and half were women`, `$5 million and a half-hour show`
    is_bare = half.end == at + 1 and tokens.is_a("seldom_counting", at)
    if not is_bare and tokens.gaps[half.end] != "-":
        quantity.value, quantity.end, quantity.step = quantity.value + size / 2, half.end, EXACT


def _fraction(tokens: TokenizedText, above: Decimal, at: int) -> tuple[Decimal, int] | None:
    """What `/4` or `quarters` makes of the number ahead of it. With a second slash, it is a date."""
    word = tokens.word(at)
    if word in tokens.vocabulary.fraction_words and tokens.continues(at):
        return above / tokens.vocabulary.fraction_words[word], at + 1
    is_below = word.isdecimal() and tokens.punctuation(at) == "/"
    if is_below and "/" not in tokens.gaps[at + 1] + tokens.gaps[at - 1]:
        # `1/2 million` is half of one, and `1/100 million` a chance.
        below = (parse_bare_number if word in _SMALL_DENOMINATORS else parse_number)(tokens, at)
        if below and below.value:
            return above / below.value, below.end
    return None


def _read_unit(tokens: TokenizedText, quantity: Quantity, earliest: int) -> None:
    """After the number, or a currency's sign or code ahead of it."""
    if tokens.continues(quantity.end):
        quantity.end, quantity.units = tokens.vocabulary.units.at(tokens.words, quantity.end)
    ahead = quantity.start - 1
    units = tokens.units_at(ahead) if ahead >= earliest and len(tokens.words[ahead]) <= 3 else ()
    if units and units[0].quantity == "money" and tokens.punctuation(quantity.start) in ("", "-"):
        quantity.units, quantity.start = units, ahead


def _add_smaller_unit(tokens: TokenizedText, whole: Quantity, part: Quantity) -> bool:
    """`2 hours 30 minutes` and `5 dollars and 40 cents` are one quantity."""
    pairs = product(part.units, whole.units)
    factor = next((small.size / large.size for small, large in pairs if small.scale == large.scale), 1)
    is_next = part.start == whole.end + tokens.is_a("and", whole.end) and tokens.continues(part.start)
    if not is_next or factor >= 1 or part.value * factor >= 1:
        return False
    whole.value, whole.step, whole.end = whole.value + part.value * factor, part.step * factor, part.end
    whole.number_span, whole.is_compound = (whole.number_span[0], part.end), True
    return True


def _read_sign(tokens: TokenizedText, quantity: Quantity, digits_at: int) -> None:
    after = quantity.end + tokens.is_a("degrees", quantity.end)
    below_zero = "below_zero" in tokens.vocabulary.number_links.at(tokens.words, after)[1]
    has_sign = has_minus(tokens, digits_at) or has_minus(tokens, quantity.start)
    if has_sign or below_zero or quantity.modifier == "minus":
        quantity.value = -quantity.value
        quantity.alternative = quantity.alternative and -quantity.alternative
    elif tokens.starts_line(digits_at) and tokens.gaps[digits_at].endswith("- "):  # A bullet, most likely.
        quantity.alternative = quantity.alternative or -quantity.value
