"""Years, decades and centuries as stretches of time, so that one can lie within another."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from windvane.scoring.grading.parsing.prose import Place, Prose
from windvane.scoring.grading.parsing.terms import Terms, is_number
from windvane.scoring.grading.reading import HEDGED, NOT_ASSERTED, Reading

EARLIEST_YEAR, LATEST_YEAR = 100, 2100  # Outside these, a bare number is no year.
# Events before this year are commonly dated by their century. Nobody dates the moon landing so.
_LONG_AGO = 1800
# The share of a period at which each part of it starts and ends. People's thirds overlap.
_PARTS = {"early": (0, 0.45), "mid": (0.25, 0.75), "late": (0.55, 1)}


class Period(NamedTuple):
    first: float  # Negative before the year 1.
    last: float
    place: Place = (0, 0)
    is_named: bool = False  # A decade or a century.

    def lies_within(self, other: "Period") -> bool:
        return other.first <= self.first and self.last <= other.last


def by_period(accepted: Sequence[Period], reading: Reading) -> Place | None:
    """The reply's only time, if it lies within the key's, or is the century of an event long ago."""
    asking = reading.asking
    if not accepted or reading.crowded or asking.asks("range"):
        return None
    given = {period[:2] for period in periods_in(asking.terms_in_order)}
    said = [period for period in periods_in(reading.terms) if period[:2] not in given]
    if len({period[:2] for period in said}) != 1 or reading.stance[said[0].place[0]] & (
        NOT_ASSERTED | HEDGED
    ):
        return None
    time = said[0]
    may_be_vague = time.is_named and time.last <= _LONG_AGO and asking.asks("time")
    for key in accepted:
        is_stretch = key.first < key.last and (time.first == time.last or time.is_named)
        if (is_stretch and time.lies_within(key)) or (may_be_vague and key.lies_within(time)):
            return time.place
    return None


def periods_in(terms: Terms) -> list[Period]:
    """Two that are joined, as in `1887-89` or `between 1887 and 1889`, make one."""
    prose = terms.prose
    periods: list[Period] = []
    for period in _single_periods(terms):
        if periods and _are_joined(periods[-1], period, prose):
            earlier = periods.pop()
            if period.last < 0 < earlier.first and -earlier.last < period.first:  # 500-400 BC
                earlier = earlier._replace(first=-earlier.last)
            period = Period(earlier.first, period.last, (earlier.place[0], period.place[1]))
        periods.append(period)
    return periods


def _single_periods(terms: Terms) -> Iterator[Period]:
    prose = terms.prose
    for term, (start, end) in zip(terms.terms, terms.places, strict=True):
        if not (is_number(term) and term[1:-1].isdecimal() and len(term) <= len("#2000;")):
            continue
        first = last = number = int(term[1:-1])
        is_decade = number % 10 == 0 and prose.is_a("decade", end) and prose.gaps[end] in ("", "'")
        if prose.is_a("century", end):
            first, last, end = 100 * number - 100, 100 * number, end + 1
        elif is_decade:
            first += 1900 * (number < 100)
            last, end = first + (100 if first % 100 == 0 and first < 2000 else 9), end + 1
        if _is_before_era(prose, end):
            first, last = -last, -first
        elif first == last and (not EARLIEST_YEAR <= number <= LATEST_YEAR or _is_measure(prose, end)):
            continue
        yield _narrowed(Period(first, last, (start, end), is_named=first < last), prose)


def _is_before_era(prose: Prose, at: int) -> bool:
    return (
        prose.is_a("before_era", at)
        or prose.word(at) + prose.word(at + 1) in prose.vocabulary.lists["before_era"]
    )


def _is_measure(prose: Prose, at: int) -> bool:
    return prose.runs_on(at) and bool(prose.vocabulary.units.at(prose.words, at)[1])


def _narrowed(period: Period, prose: Prose) -> Period:
    """`The late 1960s`."""
    length = period.last - period.first
    for role, (start, end) in _PARTS.items():
        if prose.is_a(role, period.place[0] - 1):
            return period._replace(first=period.first + start * length, last=period.first + end * length)
    return period


def _are_joined(earlier: Period, later: Period, prose: Prose) -> bool:
    end, start = earlier.place[1], later.place[0]
    if start == end:
        return prose.sign(start) in ("-", "/")
    is_stretch = prose.is_a("between", earlier.place[0] - 1) or later.first == earlier.last + 1
    return start == end + 1 and (prose.is_a("to", end) or (prose.is_a("and", end) and is_stretch))
