"""How likely each number in a reply is to be its answer, as far as the number itself shows."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from windvane.language.numbers import EXACT
from windvane.language.quantities import Quantity, is_percent
from windvane.language.vocabulary import Unit
from windvane.scoring.grading.parsed_reply import ParsedReply

_OPERATORS = frozenset("+-×*·÷/^")
_EQUALS = ("=", "≈", "→", "->", "=>")
_BRACKETS = "()[]|"
_NO_ANSWER = -5.0


class ExpectedNumber(NamedTuple):
    """The sort of number that the key is."""

    units: Sequence[Unit]
    may_be_year: bool


def without_references(quantities: Sequence[Quantity], reply: ParsedReply) -> list[Quantity]:
    """`Table 2` and `page 3` only say where to look, unless the question asks for just that."""
    stem, asked = reply.vocabulary.stem, reply.question.topic
    return [
        each for each in quantities if each.modifier != "locator" or stem(reply.word(each.start - 1)) in asked
    ]


def weigh_numbers(quantities: Sequence[Quantity], reply: ParsedReply, wanted: ExpectedNumber) -> list[float]:
    """A weight for each: 0 is neutral."""
    if len(quantities) == 1 and quantities[0].end - quantities[0].start == reply.size:
        return [0]
    operands = _operands(quantities, reply)
    last_use = {quantities[at].value: at for at in sorted(operands)}
    result = _last_result(quantities, operands, reply)
    weights = []
    for at, quantity in enumerate(quantities):
        if at in operands or _numbers_a_line(quantity, reply) or _is_in_name(quantity, reply):
            weights.append(_NO_ANSWER)
            continue
        weight = _fit(quantity, reply, wanted) + _manner(quantity, reply) + _repetition(quantity, reply)
        if at and _leaves_noun_out(quantities[at - 1], quantity, reply):
            weight += 1.5
        if at and quantities[at - 1].share is not None and not reply.continues(quantity.end):
            weight -= 1.5  # The two of `one in two`.
        if last_use.get(quantity.value, -1) > at and quantity.start > 2:
            weight -= 1.5  # The working goes on with it.
        weights.append(max(weight, 0) + 2 if at == result else weight)
    return weights


def _operands(quantities: Sequence[Quantity], reply: ParsedReply) -> set[int]:
    operands = {at for at, each in enumerate(quantities) if "√" in reply.gaps[each.start]}
    for at, (left, right) in enumerate(pairwise(quantities)):
        if right.start - left.end > 2 or reply.sentence[left.start] != reply.sentence[right.start]:
            continue
        sign = reply.punctuation(right.start).strip(_BRACKETS)
        sign = sign.removesuffix("-").strip(_BRACKETS) if right.value < 0 else sign
        is_spelt = right.modifier == "operator" or (reply.word(right.start - 1) == "x" and not sign)
        is_range = sign == "-" and not _is_worked_out(right, reply)
        if (sign in _OPERATORS and not is_range) or is_spelt:
            operands |= {at, at + 1}
        elif sign in _EQUALS and left.step == EXACT and right.start == left.end:
            operands.add(at)  # 84/12 = 7
    return operands


def _is_worked_out(quantity: Quantity, reply: ParsedReply) -> bool:
    sign = reply.punctuation(quantity.end).lstrip(_BRACKETS)
    return sign[:1] in _OPERATORS or sign.startswith(_EQUALS) or reply.is_a("copula", quantity.end)


def _last_result(quantities: Sequence[Quantity], operands: set[int], reply: ParsedReply) -> int | None:
    """Where the working ends. A check that arrives at one of the question's numbers does not count."""
    results = []
    for at, quantity in enumerate(quantities):
        if at in operands or reply.punctuation(quantity.start).strip(_BRACKETS + "-") not in _EQUALS:
            continue
        before = quantity.start - 1
        follows_sum = at > 0 and (quantities[at - 1].end > before or at - 1 in operands)
        names_the_asked = (
            before >= 0 and bool(reply.gaps[before] or not before) and not reply.is_novel_word(before)
        )
        if follows_sum or names_the_asked:  # But not `SD = 6.1`.
            results.append(at)
    new = [at for at in results if quantities[at].value not in reply.question.numbers]
    return max(new or results, default=None)


def _numbers_a_line(quantity: Quantity, reply: ParsedReply) -> bool:
    """`8. A spider has...` may be the answer, at the very start."""
    start, end = quantity.start, quantity.end
    if not reply.starts_line(start) or end == reply.size or not reply.words[start].isdecimal():
        return False
    is_marker = reply.gaps[end].lstrip("*")[:2] in (". ", ") ") and "\n" not in reply.gaps[end]
    return is_marker and quantity.value < 20 and (start > 0 or quantity.value == 1)


def _is_in_name(quantity: Quantity, reply: ParsedReply) -> bool:
    """The digits of COVID-19."""
    before = reply.word(quantity.start - 1)
    is_attached = reply.gaps[quantity.start] in ("", "-") and before.isalpha() and not quantity.spelt
    return is_attached and before not in reply.vocabulary.function_words


def _fit(quantity: Quantity, reply: ParsedReply, wanted: ExpectedNumber) -> float:
    """Whether it is the sort of number that was asked for."""
    question, start, end = reply.question, quantity.start, quantity.end
    if _is_counted(quantity, reply) or not set(wanted.units).isdisjoint(quantity.units):
        return 2
    if is_percent(quantity.units):
        return 2 * question.asks("share")
    if quantity.units and wanted.units:
        return -1
    asks_year = wanted.may_be_year and question.asks("year")
    months = reply.vocabulary.months
    is_in_date = reply.word(start - 1) in months or reply.word(end) in months
    if end == start + 1 and len(reply.words[start]) == 4 and 1000 <= quantity.value <= 2100:
        is_year = is_in_date or reply.is_a("time_of", start - 1) or reply.word(start - 2) in months
        if asks_year or not is_year:
            return 2 * asks_year
        return -1.5 if wanted.may_be_year else -2.5
    return -1.5 * is_in_date - 0.5 * asks_year


def _is_counted(quantity: Quantity, reply: ParsedReply) -> bool:
    """`7 boxes` or `7 full boxes`, where the question was how many boxes."""
    counted, stem = reply.question.counted, reply.vocabulary.stem
    for at in (quantity.end, quantity.end + 1):
        if not counted or not reply.continues(at) or reply.words[at] in reply.vocabulary.stop_words:
            return False
        if stem(reply.words[at]) in counted:
            return not reply.is_a("each", at - 1)
    return False


def _leaves_noun_out(previous: Quantity, quantity: Quantity, reply: ParsedReply) -> bool:
    """`A year has 365 days; a leap year has 366.`"""
    is_bare = not quantity.units and not reply.continues(quantity.end) and reply.continues(quantity.start)
    return (
        is_bare
        and reply.clause[quantity.start] > reply.clause[previous.start]
        and _is_counted(previous, reply)
    )


def _manner(quantity: Quantity, reply: ParsedReply) -> float:
    """`No one`, `the three`, `the 4th` and `24 hours each` seldom give the answer."""
    start, end = quantity.start, quantity.end
    weight = -1.0 * quantity.is_ordinal
    if reply.is_a("makes", start - 1):
        weight += 3
    if quantity.share is not None and reply.question.asks("fraction"):
        return weight
    if quantity.value == 1 and reply.continues(end):
        weight -= 1  # One box holds 12.
    links = reply.vocabulary.number_links
    if any(reply.continues(at) and "total" in links.at(reply.words, at)[1] for at in (end, end + 1)):
        weight += 4  # 88 in all
    if quantity.spelt and end == start + 1 and not _is_counted(quantity, reply):
        follows_article = reply.word(start - 1) in reply.vocabulary.articles
        if reply.is_a("seldom_counting", start):
            weight -= 3 if reply.continues(end) or follows_article else 1
        elif follows_article:
            weight -= 3
    if reply.has("each", reply.clause_around(start)) and not reply.question.focus.has("each"):
        weight -= 1.5
    return weight


def _repetition(quantity: Quantity, reply: ParsedReply) -> float:
    """A number from the question is seldom the answer, least of all among the question's own words."""
    question, start, end = reply.question, quantity.start, quantity.end
    if quantity.value not in question.numbers:
        return 0
    is_predicate = reply.is_a("copula", start - 1) and not reply.continues(end)
    if (is_predicate or reply.is_a("copula", end)) and not quantity.units:
        return -0.5
    if _is_new_claim(quantity, reply):
        return -0.5
    pairs = ((reply.word(at), reply.word(at + 1)) for at in range(start - 1, end))
    return -1.5 if question.word_pairs.isdisjoint(pairs) else -4


def _is_new_claim(quantity: Quantity, reply: ParsedReply) -> bool:
    """`You save £5`, where the question had £5 for the price: the number ends a statement of its own."""
    verb = reply.word(quantity.start - 1)
    if not reply.continues(quantity.start) or verb in reply.vocabulary.non_answer_words:
        return False
    is_last = not reply.continues(quantity.end) or reply.is_a("and", quantity.end)
    return is_last and (verb, reply.words[quantity.start]) not in reply.question.word_pairs
