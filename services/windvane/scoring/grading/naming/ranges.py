"""A value that lies within the range that the key gives."""

from collections.abc import Sequence

from windvane.scoring.grading.naming.names import Name
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.parsing.quantities import Quantity, quantities_in
from windvane.scoring.grading.reading import HEDGED, NOT_ASSERTED, Reading


def within_range(names: Sequence[Name], reading: Reading) -> Place | None:
    """The reply's only number, if it lies in `10-12 years`."""
    if reading.asking.asks("range") or reading.crowded:
        return None
    numbered = (name for name in names if name.has_numbers)
    of_its_era = (name for name in numbered if name.prose.has("before_era") == reading.has("before_era"))
    ranges = [ends for name in of_its_era if (ends := _ends_of(name))]
    said = _only_figure(reading) if ranges else None
    if said is None or reading.stance[said.start] & (NOT_ASSERTED | HEDGED):
        return None
    fits = any(
        low.value <= said.value <= high.value and said.units in ((), high.units) for low, high in ranges
    )
    return (said.start, said.end) if fits else None


def _ends_of(name: Name) -> tuple[Quantity, Quantity] | None:
    prose = name.prose
    figures = quantities_in(prose)
    if len(figures) != 2:
        return None
    low, high = figures
    is_between = prose.is_a("between", low.start - 1) and prose.is_a("and", low.end)
    return (low, high) if is_between or prose.sign(high.start) == "-" or prose.is_a("to", low.end) else None


def _only_figure(reading: Reading) -> Quantity | None:
    figures = [each for each in quantities_in(reading) if not _is_incidental(each, reading)]
    return figures[0] if len(figures) == 1 else None


def _is_incidental(figure: Quantity, reading: Reading) -> bool:
    """A number from the question, the `one` of `in one bite`, or the day of a date."""
    is_small_word = reading.is_a("seldom_counting", figure.start) and figure.end == figure.start + 1
    neighbours = reading.word(figure.start - 1), reading.word(figure.end)
    is_day = figure.value <= 31 and any(word in reading.vocabulary.months for word in neighbours)
    return is_small_word or is_day or figure.value in reading.asking.numbers
