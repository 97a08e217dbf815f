"""Ways to give an answer that need none of its words: by initials, or as a value within its range."""

from collections.abc import Sequence
from decimal import Decimal

from windvane.scoring.grading.naming.names import Name
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.parsing.quantities import Quantity, quantities_in
from windvane.scoring.grading.parsing.terms import is_number
from windvane.scoring.grading.reading import HEDGED, NOT_ASSERTED, Reading

_ACRONYM_LENGTHS = range(3, 7)  # Two letters fit too many names.


def by_initials(names: Sequence[Name], reading: Reading) -> Place | None:
    """`WHO` for the World Health Organization, or the other way round."""
    spelt_out = {
        "".join(name.prose.words[start][0] for start, _ in name.terms.places)
        for name in names
        if name.is_proper and len(name.terms.terms) in _ACRONYM_LENGTHS
    }
    shortened = {
        name.prose.words[0] for name in names if name.prose.size == 1 and _is_acronym(name.prose.text)
    }
    places = _capitalised_runs(reading, shortened) if shortened else []
    if spelt_out:
        places += [
            (at, at + 1)
            for at, word in enumerate(reading.words)
            if word in spelt_out and _is_acronym(reading.written[at])
        ]
    for start, end in places:
        # "What does NATO stand for?" is not answered by "NATO".
        is_given = reading.stems_in(range(start, end)) <= reading.asking.stems
        if not is_given and not reading.stance[start] & NOT_ASSERTED:
            return start, end
    return None


def within_range(names: Sequence[Name], reading: Reading) -> Place | None:
    """The reply's only number, if it lies in `10-12 years`, `the 1990s` or `the 18th century`."""
    if reading.asking.asks("range") or reading.crowded:
        return None
    ranged = [(name, ends) for name in names if name.has_numbers and (ends := _range_of(name))]
    said = _only_figure(reading) if ranged else None
    if said is None or reading.stance[said.start] & (NOT_ASSERTED | HEDGED):
        return None
    for name, (low, high, last) in ranged:
        is_same_era = name.prose.has("before_era") == reading.has("before_era")
        if low <= said.value <= high and said.units in ((), last.units) and is_same_era:
            return said.start, said.end
    return None


def _is_acronym(word: str) -> bool:
    return word.isupper() and word.isalpha() and len(word) in _ACRONYM_LENGTHS


def _capitalised_runs(reading: Reading, acronyms: set[str]) -> list[Place]:
    """Where words in a row, the small ones aside, have one of these for their initials."""
    places = reading.terms.places
    initials = "".join(reading.written[start][0] for start, _ in places)
    found = ((initials.find(acronym.upper()), len(acronym)) for acronym in sorted(acronyms))
    runs = [(places[at][0], places[at + length - 1][1]) for at, length in found if at >= 0]
    return [(start, end) for start, end in runs if all(map(reading.runs_on, range(start + 1, end)))]


def _range_of(name: Name) -> tuple[Decimal, Decimal, Quantity] | None:
    """Its least and its greatest value, and its last number, which carries the unit."""
    prose = name.prose
    figures = quantities_in(prose)
    if not figures:
        return None
    first, last = figures[0], figures[-1]
    if len(figures) == 2 and (prose.sign(last.start) == "-" or prose.is_a("to", first.end)):
        return first.value, last.value, last
    if sum(map(is_number, name.terms.terms)) > 1:
        return None
    if prose.is_a("century", last.end):
        return 100 * last.value - 100, 100 * last.value, last
    is_decade = last.value >= 1000 and last.value % 10 == 0 and prose.is_a("decade", last.start + 1)
    return (last.value, last.value + 9, last) if is_decade and not prose.gaps[last.start + 1] else None


def _only_figure(reading: Reading) -> Quantity | None:
    figures = [each for each in quantities_in(reading) if not _is_incidental(each, reading)]
    return figures[0] if len(figures) == 1 else None


def _is_incidental(figure: Quantity, reading: Reading) -> bool:
    """A number from the question, the `one` of `in one bite`, or the day of a date."""
    is_small_word = reading.is_a("seldom_counting", figure.start) and figure.end == figure.start + 1
    neighbours = reading.word(figure.start - 1), reading.word(figure.end)
    is_day = figure.value <= 31 and any(word in reading.vocabulary.months for word in neighbours)
    return is_small_word or is_day or figure.value in reading.asking.numbers
