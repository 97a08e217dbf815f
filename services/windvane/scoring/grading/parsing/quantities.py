"""Numbers as people write them: with signs, units and powers, as fractions, ratios and limits."""

from dataclasses import dataclass
from decimal import Decimal

from windvane.scoring.grading.parsing.numerals import Numeral, has_minus, may_open_numeral, read_numeral
from windvane.scoring.grading.parsing.prose import Prose
from windvane.scoring.grading.parsing.vocabulary import Unit

EXACT = Decimal(0)

_LARGEST_POWER = 400
_LIMIT_SIGNS = {"<": "less", "≤": "less", "<=": "less", ">": "more", "≥": "more", ">=": "more"}


@dataclass(slots=True)
class Quantity:
    value: Decimal
    start: int
    end: int
    step: Decimal  # The size of its last place. `EXACT` for a fraction.
    other: Decimal | None  # A less likely reading, such as with the point and the comma in swapped roles.
    foreign: bool
    spelt: bool
    units: tuple[Unit, ...] = ()  # More than one where the word is ambiguous, as `pound` is.
    ratio_to: Numeral | None = None  # The 4 of `3 : 4`.
    share: Decimal | None = None  # The 0.75 of `3 out of 4`.
    lead: str | None = None  # What the words ahead of it make of it: `less`, `more`, `locator`...
    is_ordinal: bool = False


def quantities_in(prose: Prose, *, spelt_ratios: bool = False) -> list[Quantity]:
    """`3 to 4` is two numbers, unless `spelt_ratios` are looked for."""
    found: list[Quantity] = []
    vocabulary = prose.vocabulary
    end = 0
    for at, word in enumerate(prose.words):
        if at < end or not may_open_numeral(word, vocabulary):
            continue
        numeral = read_numeral(prose, at)
        if numeral is None:
            continue
        value, after, step, other, foreign, spelt = numeral
        quantity = Quantity(value, at, after, step, other, foreign, spelt)
        _read_lead(prose, quantity, follows_number=end == at - 1 and bool(found))
        if quantity.lead != "locator":
            _read_rest(prose, quantity)
        if spelt_ratios and prose.is_a("ratio", quantity.end):
            _read_ratio(prose, quantity, quantity.end + 1)
        _read_unit(prose, quantity, earliest=end)
        _read_sign(prose, quantity, at)
        if not (found and _add_smaller_unit(prose, found[-1], quantity)):
            found.append(quantity)
        end = quantity.end
    return found


def _read_lead(prose: Prose, quantity: Quantity, *, follows_number: bool) -> None:
    at = quantity.start - (prose.word(quantity.start - 1) in ("$", "€", "£"))
    sign = prose.sign(at)
    if sign in _LIMIT_SIGNS and not (
        prose.opens_line(at) and prose.gaps[at].endswith("> ")
    ):  # `>` also opens a quotation.
        quantity.lead = _LIMIT_SIGNS[sign]
    elif sign in ("", ".", "-"):
        roles = prose.vocabulary.number_leads.before(prose.words, at)
        if "minus" in roles and not (follows_number and "operator" in roles):
            quantity.lead = "minus"
        elif roles and "\n" not in prose.gaps[at] and (sign != "." or len(prose.words[at - 1]) < 4):
            quantity.lead = roles[-1]


def _read_rest(prose: Prose, quantity: Quantity) -> None:
    if quantity.end == prose.size:
        return
    _read_power(prose, quantity)
    _read_fraction(prose, quantity)
    _read_added_fraction(prose, quantity)
    at = quantity.end
    gap = prose.gaps[at]
    if gap == ":" or (gap.strip(" ") == ":" and gap[0] == gap[-1] == " "):
        _read_ratio(prose, quantity, at)
    elif not gap and prose.is_a("ordinal_endings", at):
        quantity.is_ordinal, quantity.end = True, at + 1
    else:
        after, roles = prose.vocabulary.number_links.at(prose.words, at)
        whole = read_numeral(prose, after) if "out_of" in roles and prose.runs_on(at) else None
        if whole and whole.value > quantity.value:
            quantity.share = quantity.value / whole.value


def _read_ratio(prose: Prose, quantity: Quantity, at: int) -> None:
    if second := read_numeral(prose, at):
        quantity.ratio_to, quantity.end = second, second.end


def _read_power(prose: Prose, quantity: Quantity) -> None:
    """`2^6`, `3e8` and `3 × 10⁸`."""
    at = quantity.end
    if power := _exponent(prose, at):
        if quantity.value:
            quantity.value, quantity.end = quantity.value ** power[0], power[1]
            quantity.step, quantity.other = EXACT, None
        return
    if prose.word(at) == "e" and not prose.gaps[at] and prose.gaps[at + 1] in ("", "+", "-"):
        power = _whole_number(prose.gaps[at + 1] + prose.word(at + 1), at + 2)
    elif prose.word(at) == "x" and prose.word(at + 1) == "10":
        power = _exponent(prose, at + 2)
    elif prose.word(at) == "10" and prose.sign(at) in ("×", "*", "·"):
        power = _exponent(prose, at + 1)
    if power:
        quantity.value, quantity.step = quantity.value.scaleb(power[0]), quantity.step.scaleb(power[0])
        quantity.end, quantity.other = power[1], None


def _exponent(prose: Prose, at: int) -> tuple[int, int] | None:
    word = prose.word(at)
    if word.startswith("^") and not prose.gaps[at]:
        return _whole_number(word[1:], at + 1)
    sign = prose.sign(at).replace("(", "") if word else ""
    return _whole_number(sign[1:] + word, at + 1) if sign in ("^", "^-") else None


def _whole_number(text: str, end: int) -> tuple[int, int] | None:
    digits = text[1:] if text.startswith(("+", "-")) else text
    if digits.isdecimal() and len(digits) < 4 and int(digits) <= _LARGEST_POWER:
        return int(text), end
    return None


def _read_fraction(prose: Prose, quantity: Quantity) -> None:
    fraction = _fraction(prose, quantity.value, quantity.end) if quantity.step == 1 else None
    if fraction:
        quantity.value, quantity.end = fraction
        quantity.step, quantity.other = EXACT, None


def _fraction(prose: Prose, above: Decimal, at: int) -> tuple[Decimal, int] | None:
    """What `/4` or `quarters` makes of the number ahead of it."""
    word = prose.word(at)
    if word in prose.vocabulary.fraction_words and prose.runs_on(at):
        return above / prose.vocabulary.fraction_words[word], at + 1
    if word.isdecimal() and prose.sign(at) == "/" and "/" not in prose.gaps[at + 1] + prose.gaps[at - 1]:
        below = read_numeral(prose, at)
        if below and below.value:
            return above / below.value, below.end
    return None


def _read_added_fraction(prose: Prose, quantity: Quantity) -> None:
    """`2 1/2`, `2½` and `two and a half`."""
    at = quantity.end + prose.is_a("and", quantity.end)
    part = read_numeral(prose, at) if quantity.step == 1 and prose.runs_on(at) else None
    if part is None or (at > quantity.end and not part.spelt):
        return
    value, end = _fraction(prose, part.value, part.end) or (part.value, part.end)
    if 0 < value < 1 and (end > part.end or part.step == EXACT):
        quantity.value, quantity.end, quantity.step = quantity.value + value, end, EXACT


def _read_unit(prose: Prose, quantity: Quantity, earliest: int) -> None:
    table = prose.vocabulary.units
    if prose.runs_on(quantity.end):
        quantity.end, quantity.units = table.at(prose.words, quantity.end)
    ahead = quantity.start - 1
    if ahead >= earliest and prose.sign(quantity.start) in ("", "-") and len(prose.words[ahead]) <= 3:
        units = table.at(prose.words, ahead)[1]
        if units and units[0].quantity == "money":
            quantity.units, quantity.start = units, ahead


def _add_smaller_unit(prose: Prose, whole: Quantity, part: Quantity) -> bool:
    """`2 hours 30 minutes` and `5 dollars and 40 cents` are one quantity."""
    is_next = part.start == whole.end + prose.is_a("and", whole.end) and prose.runs_on(part.start)
    factors = [
        small.size / large.size for small in part.units for large in whole.units if small.scale == large.scale
    ]
    if not is_next or not factors:
        return False
    factor = factors[0]
    if part.value * factor >= 1 or factor >= 1:
        return False
    whole.value, whole.step, whole.end = whole.value + part.value * factor, part.step * factor, part.end
    return True


def _read_sign(prose: Prose, quantity: Quantity, digits_at: int) -> None:
    after = quantity.end + prose.is_a("degrees", quantity.end)
    below_zero = "below_zero" in prose.vocabulary.number_links.at(prose.words, after)[1]
    if (
        quantity.lead == "minus"
        or below_zero
        or has_minus(prose, digits_at)
        or has_minus(prose, quantity.start)
    ):
        quantity.value = -quantity.value
        quantity.other = quantity.other and -quantity.other
    elif prose.opens_line(digits_at) and prose.gaps[digits_at].endswith("- "):  # A bullet, most likely.
        quantity.other = quantity.other or -quantity.value
