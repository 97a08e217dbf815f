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
    """The type of number that the key is."""

    units: Sequence[Unit]
    may_be_year: bool


def weigh_numbers(quantities: Sequence[Quantity], reply: ParsedReply, wanted: ExpectedNumber) -> list[float]:
    """A weight for each: 0 is neutral."""
    operands = _operands(quantities, reply)
    last_use = {quantities[at].value: at for at in sorted(operands)}
    result = _last_result(quantities, operands, reply)
    weights = []
    for at, quantity in enumerate(quantities):
        if at in operands or _is_label(quantity, reply):
            weights.append(_NO_ANSWER)
            continue
        weight = _type_fit(quantity, reply, wanted) + _wording(quantity, reply) + _echo(quantity, reply)
        previous = quantities[at - 1] if at and not reply.continues(quantity.end) else None
        if previous and reply.clause[quantity.start] > reply.clause[previous.start] and not quantity.units:
            # `A year has 365 days; a leap year has 366` leaves the noun out.
            weight += 1.5 * (reply.continues(quantity.start) and _is_counted(previous, reply))
        if previous and previous.share is not None:
            weight -= 1.5  # The two of `one in two`.
        if last_use.get(quantity.value, -1) > at and quantity.start > 2:
            weight -= 1.5  # The working goes on with it.
        weights.append(max(weight, 0) + 2 if at == result else weight)
    return weights


def _operands(quantities: Sequence[Quantity], reply: ParsedReply) -> set[int]:
    operands = {at for at, each in enumerate(quantities) if "√" in reply.gaps[each.start]}
    percents = [each.value for each in quantities if is_percent(each.units)][:5]
    for at, (left, right) in enumerate(pairwise(quantities)):
        is_part = percents and right.start - left.end < 4 and reply.has("of", range(left.end, right.start))
        if is_part and any(abs(each * right.value - 100 * left.value) < right.value for each in percents):
            # `309 of the 412 finished, which is 75%` works a share out, and counts those who finished.
            if reply.question.asks("share") or not reply.question.asks("count"):
                operands |= {at, at + 1}
            elif not reply.has_novel_word(range(right.end, reply.clause_around(right.start).stop)):
                operands.add(at + 1)
        if right.start - left.end > 2 or reply.sentence[left.start] != reply.sentence[right.start]:
            continue
        sign = reply.punctuation(right.start).strip(_BRACKETS)
        sign = sign.removesuffix("-").strip(_BRACKETS) if right.value < 0 else sign
        is_spelt = right.modifier == "operator" or (reply.word(right.start - 1) == "x" and not sign)
        after = reply.punctuation(right.end).lstrip(_BRACKETS)
        goes_on = after[:1] in _OPERATORS or after.startswith(_EQUALS) or reply.is_a("copula", right.end)
        is_range = sign == "-" and not goes_on
        if (sign in _OPERATORS and not is_range) or is_spelt:
            operands |= {at, at + 1}
        elif sign in _EQUALS and left.step == EXACT and right.start == left.end:
            operands.add(at)  # 84/12 = 7
    return operands


def _last_result(quantities: Sequence[Quantity], operands: set[int], reply: ParsedReply) -> int | None:
    """Where the working ends. A check that arrives at one of the question's numbers does not count."""
    results = []
    for at, quantity in enumerate(quantities):
        if at in operands or reply.punctuation(quantity.start).strip(_BRACKETS + "-") not in _EQUALS:
            continue
        before = quantity.start - 1
        follows_sum = at > 0 and (quantities[at - 1].end > before or at - 1 in operands)
        follows_name = before == 0 or (before > 0 and reply.gaps[before])
        if follows_sum or (follows_name and not reply.is_novel_word(before)):  # But not `SD = 6.1`.
            results.append(at)
    new = [at for at in results if quantities[at].value not in reply.question.numbers]
    return max(new or results, default=None)


def _is_label(quantity: Quantity, reply: ParsedReply) -> bool:
    """The digits of COVID-19, or a list item's number. An opening `8. A spider has...` may be the answer."""
    start, end = quantity.start, quantity.end
    if reply.gaps[start] in ("", "-") and reply.word(start - 1).isalpha():
        return not quantity.spelt and not reply.is_a("function_word", start - 1)
    if not reply.starts_line(start) or end == reply.size or not reply.words[start].isdecimal():
        return False
    is_marker = reply.gaps[end].lstrip("*")[:2] in (". ", ") ") and "\n" not in reply.gaps[end]
    return is_marker and quantity.value < 20 and (start > 0 or quantity.value == 1)


def _type_fit(quantity: Quantity, reply: ParsedReply, wanted: ExpectedNumber) -> float:
    """Whether it is the type of number that was asked for."""
    question, start, end = reply.question, quantity.start, quantity.end
    if _is_counted(quantity, reply) or not set(wanted.units).isdisjoint(quantity.units):
        return 2
    if is_percent(quantity.units):
        return 2 * question.asks("share")
    if quantity.units and wanted.units:
        return -1
    asks_year = wanted.may_be_year and question.asks("year")
    is_in_date = reply.is_a("month", start - 1) or reply.is_a("month", end)
    if end == start + 1 and len(reply.words[start]) == 4 and 1000 <= quantity.value <= 2100:
        is_year = is_in_date or reply.is_a("time_of", start - 1) or reply.is_a("month", start - 2)
        if asks_year or not is_year:
            return 2 * asks_year
        return -1.5 if wanted.may_be_year else -2.5
    return -1.5 * is_in_date - 0.5 * asks_year


def _is_counted(quantity: Quantity, reply: ParsedReply) -> bool:
    """`7 boxes` or `7 full boxes`, where the question was how many boxes."""
    counted, stem = reply.question.counted, reply.vocabulary.stem
    for at in (quantity.end, quantity.end + 1):
        if not counted or not reply.continues(at) or reply.is_a("stop_word", at):
            return False
        if stem(reply.words[at]) in counted:
            return not reply.is_a("each", at - 1)
    return False


def _wording(quantity: Quantity, reply: ParsedReply) -> float:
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
        follows_article = reply.is_a("article", start - 1)
        if reply.is_a("seldom_counting", start):
            weight -= 3 if reply.continues(end) or follows_article else 1
        elif follows_article:
            weight -= 3
    if reply.has("each", reply.clause_around(start)) and not reply.question.focus.has("each"):
        weight -= 1.5
    return weight


def _echo(quantity: Quantity, reply: ParsedReply) -> float:
    """A number from the question is seldom the answer, least of all among the question's own words."""
    start, end = quantity.start, quantity.end
    if quantity.value not in reply.question.numbers:
        return 0
    is_predicate = reply.is_a("copula", start - 1) and not reply.continues(end)
    if (is_predicate or reply.is_a("copula", end)) and not quantity.units:
        return -0.5
    # `You save £5`, where the question had £5 for the price: the number ends a statement of its own.
    follows_verb = reply.continues(start) and not reply.is_a("non_answer", start - 1)
    is_last = not reply.continues(end) or reply.is_a("and", end)
    if follows_verb and is_last and not reply.echoes_question(start - 1):
        return -0.5
    return -4 if any(map(reply.echoes_question, range(start - 1, end))) else -1.5
