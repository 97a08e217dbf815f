"""How likely each number in a reply is to be its answer, as far as the number itself shows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from windvane.scoring.grading.parsing.quantities import EXACT, Quantity
from windvane.scoring.grading.parsing.vocabulary import Unit
from windvane.scoring.grading.reading import Reading

_OPERATORS = frozenset("+-×*·÷/^")
_EQUALS = ("=", "≈", "→", "->", "=>")
_BRACKETS = "()[]|"
_NO_ANSWER = -5.0


class Wanted(NamedTuple):
    """The sort of number that the key is."""

    units: Sequence[Unit]
    may_be_year: bool


def without_pointers(quantities: Sequence[Quantity], reading: Reading) -> list[Quantity]:
    """`Table 2` and `page 3` only say where to look, unless the question asks for just that."""
    stem, asked = reading.vocabulary.stem, reading.asking.topic
    return [
        each for each in quantities if each.lead != "locator" or stem(reading.word(each.start - 1)) in asked
    ]


def relevance(quantities: Sequence[Quantity], reading: Reading, wanted: Wanted) -> list[float]:
    """A weight for each: 0 is neutral."""
    if len(quantities) == 1 and quantities[0].end - quantities[0].start == reading.size:
        return [0]
    operands = _operands(quantities, reading)
    last_use = {quantities[at].value: at for at in sorted(operands)}
    result = _last_result(quantities, operands, reading)
    weights = []
    for at, quantity in enumerate(quantities):
        if at in operands or _numbers_a_line(quantity, reading) or _is_in_name(quantity, reading):
            weights.append(_NO_ANSWER)
            continue
        weight = _fit(quantity, reading, wanted) + _manner(quantity, reading) + _repetition(quantity, reading)
        if at and _leaves_noun_out(quantities[at - 1], quantity, reading):
            weight += 1.5
        if at and quantities[at - 1].share is not None and not reading.runs_on(quantity.end):
            weight -= 1.5  # The two of `one in two`.
        if last_use.get(quantity.value, -1) > at and quantity.start > 2:
            weight -= 1.5  # The working goes on with it.
        weights.append(max(weight, 0) + 2 if at == result else weight)
    return weights


def _operands(quantities: Sequence[Quantity], reading: Reading) -> set[int]:
    operands = {at for at, each in enumerate(quantities) if "√" in reading.gaps[each.start]}
    for at, (left, right) in enumerate(pairwise(quantities)):
        if right.start - left.end > 2 or reading.sentence[left.start] != reading.sentence[right.start]:
            continue
        sign = reading.sign(right.start).strip(_BRACKETS)
        sign = sign.removesuffix("-").strip(_BRACKETS) if right.value < 0 else sign
        is_spelt = right.lead == "operator" or (reading.word(right.start - 1) == "x" and not sign)
        is_range = sign == "-" and not _is_worked_out(right, reading)
        if (sign in _OPERATORS and not is_range) or is_spelt:
            operands |= {at, at + 1}
        elif sign in _EQUALS and left.step == EXACT and right.start == left.end:
            operands.add(at)  # 84/12 = 7
    return operands


def _is_worked_out(quantity: Quantity, reading: Reading) -> bool:
    sign = reading.sign(quantity.end).lstrip(_BRACKETS)
    return sign[:1] in _OPERATORS or sign.startswith(_EQUALS) or reading.is_a("copula", quantity.end)


def _last_result(quantities: Sequence[Quantity], operands: set[int], reading: Reading) -> int | None:
    """Where the working ends. A check that arrives at one of the question's numbers does not count."""
    results = []
    for at, quantity in enumerate(quantities):
        if at in operands or reading.sign(quantity.start).strip(_BRACKETS + "-") not in _EQUALS:
            continue
        before = quantity.start - 1
        follows_sum = at > 0 and (quantities[at - 1].end > before or at - 1 in operands)
        names_the_asked = (
            before >= 0 and bool(reading.gaps[before] or not before) and not reading.is_news(before)
        )
        if follows_sum or names_the_asked:  # But not `SD = 6.1`.
            results.append(at)
    new = [at for at in results if quantities[at].value not in reading.asking.numbers]
    return max(new or results, default=None)


def _numbers_a_line(quantity: Quantity, reading: Reading) -> bool:
    """`8. A spider has...` may be the answer, at the very start."""
    start, end = quantity.start, quantity.end
    if not reading.opens_line(start) or end == reading.size or not reading.words[start].isdecimal():
        return False
    is_marker = reading.gaps[end].lstrip("*")[:2] in (". ", ") ") and "\n" not in reading.gaps[end]
    return is_marker and quantity.value < 20 and (start > 0 or quantity.value == 1)


def _is_in_name(quantity: Quantity, reading: Reading) -> bool:
    """The digits of COVID-19."""
    before = reading.word(quantity.start - 1)
    is_attached = reading.gaps[quantity.start] in ("", "-") and before.isalpha() and not quantity.spelt
    return is_attached and before not in reading.vocabulary.light_words


def _fit(quantity: Quantity, reading: Reading, wanted: Wanted) -> float:
    """Whether it is the sort of number that was asked for."""
    asking, start, end = reading.asking, quantity.start, quantity.end
    if _is_counted(quantity, reading) or not set(wanted.units).isdisjoint(quantity.units):
        return 2
    if quantity.units and quantity.units[0].quantity == "share":
        return 2 * asking.asks("share")
    if quantity.units and wanted.units:
        return -1
    asks_year = wanted.may_be_year and asking.asks("year")
    months = reading.vocabulary.months
    is_in_date = reading.word(start - 1) in months or reading.word(end) in months
    if end == start + 1 and len(reading.words[start]) == 4 and 1000 <= quantity.value <= 2100:
        is_year = is_in_date or reading.is_a("time_of", start - 1) or reading.word(start - 2) in months
        if asks_year or not is_year:
            return 2 * asks_year
        return -1.5 if wanted.may_be_year else -2.5
    return -1.5 * is_in_date - 0.5 * asks_year


def _is_counted(quantity: Quantity, reading: Reading) -> bool:
    """`7 boxes` or `7 full boxes`, where the question was how many boxes."""
    counted, stem = reading.asking.counted, reading.vocabulary.stem
    for at in (quantity.end, quantity.end + 1):
        if not counted or not reading.runs_on(at) or reading.words[at] in reading.vocabulary.stop_words:
            return False
        if stem(reading.words[at]) in counted:
            return not reading.is_a("each", at - 1)
    return False


def _leaves_noun_out(previous: Quantity, quantity: Quantity, reading: Reading) -> bool:
    """`A year has 365 days; a leap year has 366.`"""
    is_bare = not quantity.units and not reading.runs_on(quantity.end) and reading.runs_on(quantity.start)
    return (
        is_bare
        and reading.clause[quantity.start] > reading.clause[previous.start]
        and _is_counted(previous, reading)
    )


def _manner(quantity: Quantity, reading: Reading) -> float:
    """`No one`, `the three`, `the 4th` and `24 hours each` seldom give the answer."""
    start, end = quantity.start, quantity.end
    weight = -1.0 * quantity.is_ordinal
    if reading.is_a("makes", start - 1):
        weight += 3
    if quantity.share is not None and reading.asking.asks("fraction"):
        return weight
    if quantity.value == 1 and reading.runs_on(end):
        weight -= 1  # One box holds 12.
    links = reading.vocabulary.number_links
    if any(reading.runs_on(at) and "total" in links.at(reading.words, at)[1] for at in (end, end + 1)):
        weight += 4  # 88 in all
    if quantity.spelt and end == start + 1 and not _is_counted(quantity, reading):
        follows_article = reading.word(start - 1) in reading.vocabulary.articles
        if reading.is_a("seldom_counting", start):
            weight -= 3 if reading.runs_on(end) or follows_article else 1
        elif follows_article:
            weight -= 3
    if reading.has("each", reading.clause_around(start)) and not reading.asking.point.has("each"):
        weight -= 1.5
    return weight


def _repetition(quantity: Quantity, reading: Reading) -> float:
    """A number from the question is seldom the answer, least of all among the question's own words."""
    asking, start, end = reading.asking, quantity.start, quantity.end
    if quantity.value not in asking.numbers:
        return 0
    is_predicate = reading.is_a("copula", start - 1) and not reading.runs_on(end)
    if (is_predicate or reading.is_a("copula", end)) and not quantity.units:
        return -0.5
    if _is_new_claim(quantity, reading):
        return -0.5
    pairs = ((reading.word(at), reading.word(at + 1)) for at in range(start - 1, end))
    return -1.5 if asking.word_pairs.isdisjoint(pairs) else -4


def _is_new_claim(quantity: Quantity, reading: Reading) -> bool:
    """`You save £5`, where the question had £5 for the price: the number ends a statement of its own."""
    verb = reading.word(quantity.start - 1)
    if not reading.runs_on(quantity.start) or verb in reading.vocabulary.mute_words:
        return False
    is_last = not reading.runs_on(quantity.end) or reading.is_a("and", quantity.end)
    return is_last and (verb, reading.words[quantity.start]) not in reading.asking.word_pairs
