"""A value within the key's range, or a year, a decade or a century within the key's period."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from windvane.language.quantities import Quantity, find_quantities
from windvane.language.terms import Terms, is_number
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.scoring.grading.parsed_reply import HEDGED, NOT_ASSERTED, ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase

EARLIEST_YEAR, LATEST_YEAR = 100, 2100  # Outside these, a bare number is no year.
# Events before this year are commonly dated by their century. Nobody dates the moon landing so.
_LONG_AGO = 1800
# The share of a period that `the late 1960s` and its like cover. People's thirds overlap.
_PARTS = {"early": (0, 0.45), "mid": (0.25, 0.75), "late": (0.55, 1)}


class Period(NamedTuple):
    first: float  # Negative before the year 1.
    last: float
    span: WordSpan = (0, 0)
    is_named: bool = False  # A decade or a century.

    def lies_within(self, other: "Period") -> bool:
        return other.first <= self.first and self.last <= other.last


def match_range(phrases: Sequence[KeyPhrase], reply: ParsedReply) -> WordSpan | None:
    """The reply's only number, if it lies in `10-12 years`."""
    if reply.question.asks("range") or reply.multi_part:
        return None
    ranges = []
    for phrase in phrases:
        if len(ends := find_quantities(phrase)) == 2 and phrase.has("before_era") == reply.has("before_era"):
            low, high = ends
            is_between = phrase.is_a("between", low.start - 1) and phrase.is_a("and", low.end)
            if is_between or phrase.punctuation(high.start) == "-" or phrase.is_a("to", low.end):
                ranges.append((low, high))
    numbers = [each for each in find_quantities(reply) if not _is_incidental(each, reply)] if ranges else []
    if len(numbers) != 1 or reply.stance[(said := numbers[0]).start] & (NOT_ASSERTED | HEDGED):
        return None
    fits = (low.value <= said.value <= high.value and said.units in ((), high.units) for low, high in ranges)
    return (said.start, said.end) if any(fits) else None


def _is_incidental(number: Quantity, reply: ParsedReply) -> bool:
    """A number from the question, the `one` of `in one bite`, or the day of a date."""
    is_idiom = reply.is_a("seldom_counting", number.start) and number.end == number.start + 1
    is_day = number.value <= 31 and (reply.is_a("month", number.start - 1) or reply.is_a("month", number.end))
    return is_idiom or is_day or number.value in reply.question.numbers


def match_period(accepted: Sequence[Period], reply: ParsedReply) -> WordSpan | None:
    """The reply's only time, if it lies within the key's, or is the century of an event long ago."""
    question = reply.question
    if not accepted or reply.multi_part or question.asks("range"):
        return None
    given = {period[:2] for period in find_periods(question.terms)}
    said = [period for period in find_periods(reply.terms) if period[:2] not in given]
    if len({period[:2] for period in said}) != 1 or reply.stance[said[0].span[0]] & (NOT_ASSERTED | HEDGED):
        return None
    time = said[0]
    may_be_vague = time.is_named and time.last <= _LONG_AGO and question.asks("time")
    for key in accepted:
        is_range = key.first < key.last and (time.first == time.last or time.is_named)
        if (is_range and time.lies_within(key)) or (may_be_vague and key.lies_within(time)):
            return time.span
    return None


def find_periods(terms: Terms) -> list[Period]:
    """Two that are joined, as in `1887-89` or `between 1887 and 1889`, make one."""
    tokens = terms.tokens
    periods: list[Period] = []
    for period in _single_periods(terms):
        if periods and _are_joined(periods[-1], period, tokens):
            earlier = periods.pop()
            if period.last < 0 < earlier.first and -earlier.last < period.first:  # 500-400 BC
                earlier = earlier._replace(first=-earlier.last)
            period = Period(earlier.first, period.last, (earlier.span[0], period.span[1]))
        periods.append(period)
    return periods


def _single_periods(terms: Terms) -> Iterator[Period]:
    tokens = terms.tokens
    for term, (start, end) in terms.items():
        if not (is_number(term) and term[1:-1].isdecimal() and len(term) <= len("#2000;")):
            continue
        first = last = number = int(term[1:-1])
        is_decade = number % 10 == 0 and tokens.is_a("decade", end) and tokens.gaps[end] in ("", "'")
        if tokens.is_a("century", end):
            first, last, end = 100 * number - 100, 100 * number, end + 1
        elif is_decade:
            first += 1900 * (number < 100)
            last, end = first + (100 if first % 100 == 0 and first < 2000 else 9), end + 1
        is_measure = tokens.continues(end) and tokens.units_at(end)
        eras = {tokens.word(end), tokens.word(end) + tokens.word(end + 1)}
        if eras & tokens.vocabulary.lists["before_era"]:
            first, last = -last, -first
        elif first == last and (not EARLIEST_YEAR <= number <= LATEST_YEAR or is_measure):
            continue
        low, high = next((part for role, part in _PARTS.items() if tokens.is_a(role, start - 1)), (0, 1))
        length = last - first
        yield Period(first + low * length, first + high * length, (start, end), is_named=length > 0)


def _are_joined(earlier: Period, later: Period, tokens: TokenizedText) -> bool:
    end, start = earlier.span[1], later.span[0]
    if start == end:
        return tokens.punctuation(start) in ("-", "/")
    is_range = tokens.is_a("between", earlier.span[0] - 1) or later.first == earlier.last + 1
    return start == end + 1 and (tokens.is_a("to", end) or (tokens.is_a("and", end) and is_range))
