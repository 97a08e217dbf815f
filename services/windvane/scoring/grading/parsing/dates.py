"""Dates as people write them."""

from typing import NamedTuple

from windvane.scoring.grading.parsing.numerals import compound_ordinal, read_numeral
from windvane.scoring.grading.parsing.prose import Prose


class Date(NamedTuple):
    year: int | None
    month: int | None = None
    day: int | None = None


class WrittenDate(NamedTuple):
    start: int
    end: int
    readings: tuple[Date, ...]  # Two for 03/04/2020, where the language does not say which comes first.
    in_digits: bool = False


def dates_in(prose: Prose) -> list[WrittenDate]:
    found = []
    at = 0
    while at < prose.size:
        date = (
            _in_digits(prose, at)
            or _day_first(prose, at)
            or _month_first(prose, at)
            or _year_first(prose, at)
        )
        if date:
            found.append(date)
        at = date.end if date else at + 1
    return found


def _in_digits(prose: Prose, at: int) -> WrittenDate | None:
    if not prose.words[at].isdecimal() or at + 1 == prose.size:
        return None
    separator = prose.gaps[at + 1]
    if separator not in ("-", "/", ".", ". "):
        return None
    fields = [word for word in prose.words[at : at + 3] if word.isdecimal() and len(word) <= 4]
    if len(fields) < 3 or prose.gaps[at + 2] != separator:
        return _year_and_month(prose, at)
    first, second, third = map(int, fields)
    if len(fields[0]) == 4:
        readings = [Date(first, second, third)]
    else:
        readings = [Date(third or 2000, second, first), Date(third or 2000, first, second)]
    readings = [date for date in dict.fromkeys(readings) if _is_possible(date)]
    day_first = separator.startswith(".") or prose.vocabulary.lexicon.day_first
    if day_first is not None:
        readings = readings[:1] if day_first else readings[-1:]
    return WrittenDate(at, at + 3, tuple(readings), len(fields[0]) < 4) if readings else None


def _year_and_month(prose: Prose, at: int) -> WrittenDate | None:
    """`1969-07` and `07/1969`."""
    month, year = sorted(prose.words[at : at + 2], key=len)
    if len(year) == 4 and len(month) == 2 and (year + month).isdecimal() and 1 <= int(month) <= 12:
        return WrittenDate(at, at + 2, (Date(int(year), int(month)),))
    return None


def _day_first(prose: Prose, at: int) -> WrittenDate | None:
    """`20 July 1969`, `the twentieth of July`, `20. Juli`."""
    day = _day(prose, at)
    if day is None:
        return None
    if (other := _other_day(prose, day[1])) and (date := _day_first(prose, other)):  # 8 or 9 November
        return WrittenDate(at, day[1], (date.readings[0]._replace(day=day[0]),))
    after = _skip_fillers(prose, day[1])
    month = prose.vocabulary.months.get(prose.word(after))
    if month is None or "\n" in prose.gaps[after]:
        return None
    year, end = _year(prose, after + 1, may_be_short=prose.gaps[after + 1] in ("-", " '", "/"))
    return WrittenDate(at, end, (Date(year, month, day[0]),))


def _other_day(prose: Prose, at: int) -> int | None:
    """Where a second day begins, after `or`, `to` or a dash."""
    if prose.is_a("or", at) or prose.is_a("to", at) or prose.is_a("and", at):
        at = _skip_fillers(prose, at + 1)
    elif prose.gaps[at] not in ("-", "/"):
        return None
    day = _day(prose, at) if at < prose.size else None
    return at if day and not (prose.is_a("or", day[1]) or prose.gaps[day[1]] in ("-", "/")) else None


def _month_first(prose: Prose, at: int) -> WrittenDate | None:
    """`July 20th, 1969`, `July 1969`, `July`."""
    month = prose.vocabulary.months.get(prose.words[at])
    if month is None:
        return None
    after = _skip_fillers(prose, at + 1)
    day = _day(prose, after) if after < prose.size and prose.sign(after) in ("", ".", "-") else None
    if day and _other_day(prose, day[1]):  # November 8 or 9: only the month is certain.
        return WrittenDate(at, day[1] + 1, (Date(None, month),))
    year, end = _year(prose, day[1] if day else at + 1, may_be_short=False)
    is_other_word = prose.words[at] in prose.vocabulary.stop_words or prose.written[at].islower()
    if day is None and year is None and is_other_word:
        return None
    return WrittenDate(at, end, (Date(year, month, day[0] if day else None),))


def _year_first(prose: Prose, at: int) -> WrittenDate | None:
    """`1969`, `1969 July 20`."""
    word = prose.words[at]
    if not (word.isdecimal() and 3 <= len(word) <= 4):
        return None
    rest = _month_first(prose, at + 1) if prose.runs_on(at + 1) else None
    if rest and rest.readings[0].year is None:
        return WrittenDate(at, rest.end, (rest.readings[0]._replace(year=int(word)),))
    return WrittenDate(at, at + 1, (Date(int(word)),))


def _day(prose: Prose, at: int) -> tuple[int, int] | None:
    word, ordinals = prose.words[at], prose.vocabulary.ordinals
    if word.isdecimal() and len(word) <= 2:
        day, end = int(word), at + 1 + (not prose.gaps[at + 1] and prose.is_a("ordinal_endings", at + 1))
    elif word in ordinals:
        day, end = ordinals[word], at + 1
    elif rank := compound_ordinal(prose, at):
        day, end = rank, at + 1
    elif word in prose.vocabulary.number_words and (numeral := read_numeral(prose, at)):
        day, end = int(numeral.value), numeral.end
        if prose.word(end) in ordinals:  # twenty-first
            day, end = day + ordinals[prose.words[end]], end + 1
    else:
        return None
    return (day, end) if 1 <= day <= 31 else None


def _year(prose: Prose, at: int, *, may_be_short: bool) -> tuple[int | None, int]:
    """The year there, if there is one, and where the date then ends."""
    after = _skip_fillers(prose, at)
    word = prose.word(after)
    if not word or "\n" in prose.gaps[after]:
        return None, at
    if word.isdecimal() and (3 <= len(word) <= 4 or (may_be_short and len(word) == 2)):
        return int(word), after + 1
    numeral = read_numeral(prose, after)
    if numeral and numeral.spelt and 1000 <= numeral.value < 3000:
        return int(numeral.value), numeral.end
    return None, at


def _skip_fillers(prose: Prose, at: int) -> int:
    return next((ahead for ahead in range(at, at + 4) if not prose.is_a("date_fillers", ahead)), at)


def _is_possible(date: Date) -> bool:
    return 1 <= (date.month or 0) <= 12 and 1 <= (date.day or 0) <= 31
