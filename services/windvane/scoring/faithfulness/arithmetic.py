"""Numbers that are one step of arithmetic away from the document's own."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from windvane.scoring.faithfulness.parsed_sentence import NumberMention

_MOST_OPERANDS = 20

Numbers = Sequence[NumberMention]
_Results = Iterator[tuple[str, float, str]]  # Each an operation, its result and its formula.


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
        for operation, result, written in _results(operands, target):
            if operation in allowed and abs(result - value) <= step * 0.5001:
                formula = formula or written
            elif operation in allowed and abs(result - value) <= reach:
                misses.add(result // step)
                # Each pool adds to the chance of a match. One that adds too much is passed over.
                if len(misses) * step / (2 * reach) > max_chance:
                    break
        else:
            if formula:
                return formula
            near_misses = misses
    return None


def _results(operands: list[NumberMention], target: NumberMention) -> _Results:
    ordered = sorted(operands, key=lambda number: -number.value)
    for larger, smaller in combinations(ordered, 2):
        yield from _of_pair(larger, smaller, target)
    for size in (3, 4):  # Longer sums only of numbers that stand in a row.
        for start in range(len(operands) - size + 1):
            run = operands[start : start + size]
            if all(number.kind == target.kind for number in run):
                total, formula = sum(each.value for each in run), " + ".join(each.operand for each in run)
                yield "sum", total, formula
                yield "mean", total / size, f"({formula}) / {size}"
    for number in operands:
        if number.kind == target.kind == "percent":
            yield "difference", 100 - number.value, f"100 − {number.operand}"


def _of_pair(larger: NumberMention, smaller: NumberMention, target: NumberMention) -> _Results:
    high, low, a, b = larger.value, smaller.value, larger.operand, smaller.operand
    if "year" in (larger.kind, smaller.kind):
        if larger.kind == smaller.kind and target.kind == "plain":
            yield "difference", high - low, f"{a} − {b}"
    elif larger.kind != smaller.kind:
        if target.kind == "plain":
            percent, whole = (a, b) if larger.kind == "percent" else (b, a)
            yield "portion", high * low / 100, f"{percent}% of {whole}"
    else:
        if larger.kind == "percent" or target.kind != "percent":
            yield "sum", high + low, f"{a} + {b}"
            yield "difference", high - low, f"{a} − {b}"
            yield "mean", (high + low) / 2, f"({a} + {b}) / 2"
        if target.kind == "percent":
            yield "share", 100 * low / high, f"{b} / {a}"
            yield "share", 100 * (high - low) / high, f"({a} − {b}) / {a}"
            yield "change", 100 * (high - low) / low, f"({a} − {b}) / {b}"
            if high + low:
                yield "part", 100 * low / (high + low), f"{b} / ({a} + {b})"
                yield "part", 100 * high / (high + low), f"{a} / ({a} + {b})"
        elif 1 not in (high, low):
            yield "product", high * low, f"{a} × {b}"
            yield "ratio", high / low, f"{a} / {b}"
            yield "ratio", low / high, f"{b} / {a}"
