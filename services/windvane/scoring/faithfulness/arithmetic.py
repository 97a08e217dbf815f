"""Numbers that are one step of arithmetic away from the document's own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations

from windvane.scoring.faithfulness.parsed_sentence import NumberMention

_MOST_OPERANDS = 20

Numbers = Sequence[NumberMention]
_Results = list[tuple[str, float, str]]  # Each an operation, its result, and a template of its formula.


def derive(
    target: NumberMention, pools: Iterable[Numbers], allowed: set[str], max_chance: float
) -> str | None:
    """How the target follows from one pool of operands, as in "392 + 393".

    A result counts only if a number picked at random nearby would match at most `max_chance` of the time.
    """
    value, step = abs(target.value), target.step
    reach = max(value / 2, 10 * step)
    near_misses: set[float] = set()
    tried: list[Numbers] = []
    for pool in pools:
        operands = list({number.value: number for number in pool if number.value}.values())[:_MOST_OPERANDS]
        if operands in tried:
            continue
        tried.append(operands)
        formula, misses = None, set(near_misses)
        for chosen, results in _results(operands, target):
            for operation, result, template in results:
                if operation in allowed and (distance := abs(result - value)) <= reach:
                    if distance > step * 0.5001:
                        misses.add(result // step)
                    elif formula is None:
                        formula = template.format(*(each.operand for each in chosen))
            # Each pool adds to the chance of a match. One that adds too much is passed over.
            if len(misses) * step / (2 * reach) > max_chance:
                break
        else:
            if formula:
                return formula
            near_misses = misses
    return None


def _results(operands: list[NumberMention], target: NumberMention) -> Iterator[tuple[Numbers, _Results]]:
    """Each choice of operands, with what can be made of them."""
    for pair in combinations(sorted(operands, key=lambda number: -number.value), 2):
        if results := _of_pair(pair[0], pair[1], target):
            yield pair, results
    unlike = [0, *accumulate(number.kind != target.kind for number in operands)]
    for size in (3, 4):  # Longer sums only of numbers that stand in a row.
        formula = " + ".join(["{}"] * size)
        for start in range(len(operands) - size + 1):
            if unlike[start] == unlike[start + size]:
                run = operands[start : start + size]
                total = sum(each.value for each in run)
                yield run, [("sum", total, formula), ("mean", total / size, f"({formula}) / {size}")]
    for number in operands:
        if number.kind == target.kind == "percent":
            yield [number], [("difference", 100 - number.value, "100 − {0}")]


def _of_pair(larger: NumberMention, smaller: NumberMention, target: NumberMention) -> _Results:
    high, low = larger.value, smaller.value
    if larger.kind != smaller.kind:
        if target.kind != "plain" or larger.kind == "year" or smaller.kind == "year":
            return []
        return [("portion", high * low / 100, "{0}% of {1}" if larger.kind == "percent" else "{1}% of {0}")]
    difference = "difference", high - low, "{0} − {1}"
    if larger.kind == "year":
        return [difference] if target.kind == "plain" else []
    results: _Results = []
    if larger.kind == "percent" or target.kind != "percent":
        results += [
            ("sum", high + low, "{0} + {1}"),
            difference,
            ("mean", (high + low) / 2, "({0} + {1}) / 2"),
        ]
    if target.kind == "percent":
        results += [
            ("share", 100 * low / high, "{1} / {0}"),
            ("share", 100 * (high - low) / high, "({0} − {1}) / {0}"),
            ("change", 100 * (high - low) / low, "({0} − {1}) / {1}"),
        ]
        if high + low:
            results += [
                ("part", 100 * low / (high + low), "{1} / ({0} + {1})"),
                ("part", 100 * high / (high + low), "{0} / ({0} + {1})"),
            ]
    elif 1 not in (high, low):
        results += [
            ("product", high * low, "{0} × {1}"),
            ("ratio", high / low, "{0} / {1}"),
            ("ratio", low / high, "{1} / {0}"),
        ]
    return results
