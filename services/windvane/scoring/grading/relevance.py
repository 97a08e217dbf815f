"""How likely each number in a reply is to be its answer, as far as the number itself shows."""

from collections.abc import Sequence

from windvane.scoring.grading.quantities import Quantity
from windvane.scoring.grading.reading import Reading
from windvane.scoring.grading.vocabulary import Unit

_OPERATORS = frozenset("+-×*·÷/^")
_EQUALS = ("=", "≈", "→", "->", "=>")


def relevance(quantities: Sequence[Quantity], reading: Reading, units: Sequence[Unit]) -> list[float]:
    """A weight for each: 0 is neutral. `units` are those that the answer is expected in."""
    operands = _operands(quantities, reading)
    last_use = {quantities[at].value: at for at in sorted(operands)}
    results = [at for at, each in enumerate(quantities) if _is_result(each, reading) and at not in operands]
    weights = []
    for at, quantity in enumerate(quantities):
        if at in operands or _is_pointer(quantity, reading):
            weights.append(-5.0)
            continue
        weight = _fit(quantity, reading, units) + _repetition(quantity, reading)
        if last_use.get(quantity.value, -1) > at and quantity.start > 2:
            weight -= 1.5  # The working goes on with it.
        if results and at == results[-1]:
            weight = max(weight, 0) + 2
        weights.append(weight)
    return weights


def _operands(quantities: Sequence[Quantity], reading: Reading) -> set[int]:
    operands = set()
    for at, (left, right) in enumerate(zip(quantities, quantities[1:], strict=False)):
        if right.start - left.end > 2 or reading.sentence[left.start] != reading.sentence[right.start]:
            continue
        sign = reading.sign(right.start).strip("()")
        is_spelt = right.lead == "operator" or (reading.word(right.start - 1) == "x" and not sign)
        is_range = sign == "-" and not _equals_follows(right, reading)
        if (sign in _OPERATORS and not is_range) or is_spelt:
            operands |= {at, at + 1}
        elif sign in _EQUALS and left.step == 0 and right.start == left.end:
            operands.add(at)  # 84/12 = 7
    return operands


def _equals_follows(quantity: Quantity, reading: Reading) -> bool:
    sign = reading.sign(quantity.end).lstrip(")")
    return sign[:1] in _OPERATORS or sign.startswith(_EQUALS) or reading.is_a("copula", quantity.end)


def _is_result(quantity: Quantity, reading: Reading) -> bool:
    """After an equals sign that follows a number. `N = 120` only names one."""
    before = reading.word(quantity.start - 1)
    follows_number = before[-1:].isdecimal() or reading.word(quantity.start - 2)[-1:].isdecimal()
    return follows_number and reading.sign(quantity.start).strip("()-") in _EQUALS


def _is_pointer(quantity: Quantity, reading: Reading) -> bool:
    """A page, a step, the number of a list's line, or the digits in a name such as COVID-19."""
    start, end = quantity.start, quantity.end
    if quantity.lead == "locator":
        return True
    if reading.opens_line(start) and end < reading.size and reading.gaps[end].lstrip("*")[:2] in (". ", ") "):
        return quantity.value < 20 and _is_numbered_line(quantity, reading)
    is_attached = start > 0 and reading.gaps[start] in ("", "-") and reading.words[start - 1].isalpha()
    return is_attached and not quantity.spelt and reading.words[start - 1] not in reading.vocabulary.light_words


def _is_numbered_line(quantity: Quantity, reading: Reading) -> bool:
    """`8. A spider has...` may be the answer. In a list, a neighbouring number opens a line too."""
    return quantity.start > 0 or (quantity.value == 1 and "\n2" in reading.text[:2000])


def _fit(quantity: Quantity, reading: Reading, units: Sequence[Unit]) -> float:
    asking, vocabulary = reading.asking, reading.vocabulary
    start, end = quantity.start, quantity.end
    following = [vocabulary.stem(reading.words[at]) for at in (end, end + 1) if reading.runs_on(at)]
    is_counted = reading.runs_on(end) and not asking.counted.isdisjoint(following)
    is_year = end == start + 1 and len(reading.words[start]) == 4 and 1000 <= quantity.value <= 2100
    weight = 0.0
    if is_counted or not set(units).isdisjoint(quantity.units):
        weight += 2
    elif quantity.units and quantity.units[0].quantity == "share":
        weight += 2 * asking.asks("share")
    elif quantity.units and units:
        weight -= 1
    if asking.asks("year"):
        weight += 2 if is_year else -0.5
    elif is_year and (asking.asks("count") or reading.is_a("time_of", start - 1)) and not is_counted:
        weight -= 1.5
    if quantity.is_ordinal:
        weight -= 1
    if not is_year and (reading.word(start - 1) in vocabulary.months or reading.word(end) in vocabulary.months):
        weight -= 1.5
    if quantity.spelt and end == start + 1 and not is_counted and reading.is_a("seldom_counting", start):
        weight -= 3 if reading.runs_on(end) or reading.word(start - 1) in vocabulary.articles else 1
    clause = reading.clause_around(start)
    if any(reading.is_a("each", at) and vocabulary.stem(reading.words[at]) not in asking.topic for at in clause):
        weight -= 1
    return weight


def _repetition(quantity: Quantity, reading: Reading) -> float:
    """A number from the question is seldom the answer, least of all among the question's own words."""
    asking = reading.asking
    if quantity.value not in asking.numbers:
        return 0
    start, end = quantity.start, quantity.end
    before = reading.word(start - 1), reading.words[start]
    after = reading.words[end - 1], reading.word(end)
    if reading.is_a("copula", start - 1) and not reading.runs_on(end) and not quantity.units:
        return -0.5
    is_echo = before in asking.word_pairs or after in asking.word_pairs
    is_echo = is_echo or (end > start + 1 and (reading.words[start], reading.words[start + 1]) in asking.word_pairs)
    return -4 if is_echo else -1.5
