"""Which number of a reply goes with which name: `CFI = .97`, `24 df`, `CFI and TLI were .97 and .95`."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from windvane.scoring.grading.parsing.quantities import Quantity
from windvane.scoring.grading.reading import Reading

_FURTHEST = 8  # Words between a name and its number.
_RELATIONS = ("=", ":", "<", ">", "≈")


class Label(NamedTuple):
    """Where a value's name stands."""

    start: int
    end: int
    owner: int  # The position of the value in the key.


def pair(labels: Sequence[Label], numbers: Sequence[Quantity], reading: Reading) -> dict[int, list[Quantity]]:
    """For each owner, the numbers that stand with its name."""
    starts = [quantity.start for quantity in numbers]
    rows = _rows(labels, starts, reading)
    pairs: dict[int, list[Quantity]] = {}
    used = -1
    for row, limit in zip(rows, [*(row[0].start for row in rows[1:]), reading.size], strict=False):
        at = bisect_left(starts, row[-1].end)
        if len(row) == 1 and at - 1 > used and _trails(row[0], numbers[at - 1], reading):
            found, used = [numbers[at - 1]], at - 1
        else:
            found = [quantity for quantity in numbers[at : at + len(row) + 1] if quantity.start < limit]
            found = [quantity for quantity in found if not _has_other_name(quantity, row[-1], reading)]
            if not found or found[0].start - row[-1].end > _FURTHEST:
                continue
            used = at + len(row) - 1
        for label, quantity in zip(row[-len(found) :], found, strict=False):
            pairs.setdefault(label.owner, []).append(quantity)
    return pairs


def is_degrees_of_freedom(quantity: Quantity, reading: Reading) -> bool:
    """The 24 of `χ²(24) = 85.3`, and of `χ²(24, N = 300) = 85.3`."""
    start, end = quantity.start, quantity.end
    if not start or reading.sign(start) != "(" or quantity.step != 1 or reading.words[start - 1][-1:] == "%":
        return False
    return reading.sign(end)[:2] in (")=", "):") or reading.word(end) == "n" or reading.is_a("copula", end)


def _rows(labels: Sequence[Label], number_starts: list[int], reading: Reading) -> list[list[Label]]:
    """Names that stand together, ahead of their numbers: `CFI and TLI`, `CFI/TLI`, or a table's header."""
    rows: list[list[Label]] = []
    for label in labels:
        last = rows[-1][-1] if rows else None
        is_next = last and bisect_left(number_starts, last.start) == bisect_left(number_starts, label.start)
        if last and is_next and label.start - last.end <= 3 and _are_listed(last, label, reading):
            rows[-1].append(label)
        else:
            rows.append([label])
    return rows


def _are_listed(first: Label, second: Label, reading: Reading) -> bool:
    """But not `χ² (df = 24)`."""
    is_joined = reading.sign(second.start) in ("/", ",") or reading.is_a("and", first.end)
    return first.owner != second.owner and (is_joined or not reading.sign(second.end).startswith("="))


def _has_other_name(quantity: Quantity, label: Label, reading: Reading) -> bool:
    """The 300 of `N = 300`, where another name was looked for."""
    before = quantity.start - 1
    return before >= label.end and reading.sign(quantity.start) == "=" and reading.written[before].isupper()


def _trails(label: Label, number: Quantity, reading: Reading) -> bool:
    """`24 df`, `.95 (CFI)` and `.95 for the CFI` put the name after its number."""
    if reading.sign(label.end).startswith(_RELATIONS) or reading.is_a("copula", label.end):
        return False
    between = range(number.end, label.start)
    if reading.is_a("of", label.end) or len(between) > 3 or reading.has("and", between):
        return False
    is_plain = all(reading.words[at] in reading.vocabulary.stop_words for at in between)
    return is_plain and reading.sign(number.end) in ("", "(") and not reading.opens_line(number.end)
