"""Dates and times of day as people write them."""

import re
from typing import NamedTuple

from windvane.language.numbers import compound_ordinal, parse_number
from windvane.language.tokenized_text import TokenizedText

_MONTHS, _DAYS = range(1, 13), range(1, 32)
_HALF_DAY = re.compile(r"([ap]) ?m\b")


class Date(NamedTuple):
    year: int | None
    month: int | None = None
    day: int | None = None


class DateMention(NamedTuple):
    start: int
    end: int
    candidates: tuple[Date, ...]  # Two for 03/04/2020, where the language does not say which comes first.
    in_digits: bool = False


def find_dates(tokens: TokenizedText) -> list[DateMention]:
    found = []
    at = 0
    while at < tokens.size:
        date = numeric_date(tokens, at) or _marked_date(tokens, at) or _day_first(tokens, at)
        date = date or _month_first(tokens, at) or _year_first(tokens, at)
        if date:
            found.append(date)
        at = date.end if date else at + 1
    return found


def numeric_date(tokens: TokenizedText, at: int) -> DateMention | None:
    """`1969-07-20`, `20.7.69`, `07/1969`."""
    if not tokens.words[at].isdecimal() or at + 1 == tokens.size:
        return None
    separator = tokens.gaps[at + 1]
    if separator not in ("-", "/", ".", ". "):
        return None
    fields = [word for word in tokens.words[at : at + 3] if word.isdecimal() and len(word) <= 4]
    if len(fields) < 3 or tokens.gaps[at + 2] != separator:
        return _year_and_month(tokens, at)
    first, second, third = map(int, fields)
    if len(fields[0]) == 4:
        candidates = [Date(first, second, third)]
    else:
        candidates = [Date(third or 2000, second, first), Date(third or 2000, first, second)]
    candidates = [date for date in dict.fromkeys(candidates) if date.month in _MONTHS and date.day in _DAYS]
    day_first = separator.startswith(".") or tokens.vocabulary.lexicon.day_first
    if day_first is not None:
        candidates = candidates[:1] if day_first else candidates[-1:]
    return DateMention(at, at + 3, tuple(candidates), len(fields[0]) < 4) if candidates else None


def _marked_date(tokens: TokenizedText, at: int) -> DateMention | None:
    """`2021年4月9日`, or its first or last two fields."""
    fields, end = [], at
    for marks in tokens.vocabulary.lexicon.date_marks:
        number = parse_number(tokens, end) if tokens.word(end + 1) in set(marks) else None
        fields.append(number and int(number.value))
        end += 2 * bool(number)
    return DateMention(at, end, (Date(*fields),)) if any(fields[:2]) else None


def _year_and_month(tokens: TokenizedText, at: int) -> DateMention | None:
    """`1969-07` and `07/1969`."""
    month, year = sorted(tokens.words[at : at + 2], key=len)
    if len(year) == 4 and len(month) == 2 and (year + month).isdecimal() and int(month) in _MONTHS:
        return DateMention(at, at + 2, (Date(int(year), int(month)),))
    return None


def _day_first(tokens: TokenizedText, at: int) -> DateMention | None:
    """`20 July 1969`, `the twentieth of July`, `20. Juli`."""
    day = _day(tokens, at)
    if day is None:
        return None
    if (other := _other_day(tokens, day[1])) and (date := _day_first(tokens, other)):  # 8 or 9 November
        return DateMention(at, day[1], (date.candidates[0]._replace(day=day[0]),))
    after = _skip_fillers(tokens, day[1])
    month = tokens.vocabulary.months.get(tokens.word(after))
    if month is None or "\n" in tokens.gaps[after]:
        return None
    year, end = _year(tokens, after + 1, may_be_short=tokens.gaps[after + 1] in ("-", " '", "/"))
    return DateMention(at, end, (Date(year, month, day[0]),))


def _other_day(tokens: TokenizedText, at: int) -> int | None:
    """Where a second day begins, after `or`, `to` or a dash."""
    if tokens.is_any(("or", "to", "and"), at):
        at = _skip_fillers(tokens, at + 1)
    elif tokens.gaps[at] not in ("-", "/"):
        return None
    day = _day(tokens, at) if at < tokens.size else None
    return at if day and not (tokens.is_a("or", day[1]) or tokens.gaps[day[1]] in ("-", "/")) else None


def _month_first(tokens: TokenizedText, at: int) -> DateMention | None:
    """`July 20th, 1969`, `July 1969`, `July`."""
    month = tokens.vocabulary.months.get(tokens.words[at])
    if month is None:
        return None
    after = _skip_fillers(tokens, at + 1)
    day = _day(tokens, after) if after < tokens.size and tokens.punctuation(after) in ("", ".", "-") else None
    if day and _other_day(tokens, day[1]):  # November 8 or 9: only the month is certain.
        return DateMention(at, day[1] + 1, (Date(None, month),))
    year, end = _year(tokens, day[1] if day else at + 1, may_be_short=False)
    is_other_word = tokens.is_a("stop_word", at) or tokens.written[at].islower()
    if day is None and year is None and is_other_word:
        return None
    return DateMention(at, end, (Date(year, month, day[0] if day else None),))


def _year_first(tokens: TokenizedText, at: int) -> DateMention | None:
    """`1969`, `1969 July 20`."""
    word = tokens.words[at]
    if not (word.isdecimal() and 3 <= len(word) <= 4):
        return None
    rest = _month_first(tokens, at + 1) if tokens.continues(at + 1) else None
    if rest and rest.candidates[0].year is None:
        return DateMention(at, rest.end, (rest.candidates[0]._replace(year=int(word)),))
    return DateMention(at, at + 1, (Date(int(word)),))


def _day(tokens: TokenizedText, at: int) -> tuple[int, int] | None:
    word, ordinals = tokens.words[at], tokens.vocabulary.ordinals
    if word.isdecimal() and len(word) <= 2:
        day, end = int(word), tokens.after_ordinal_ending(at + 1)
    elif word in ordinals:
        day, end = ordinals[word], at + 1
    elif rank := compound_ordinal(tokens, at):
        day, end = rank, at + 1
    elif word in tokens.vocabulary.number_words and (number := parse_number(tokens, at)):
        day, end = int(number.value), number.end
        if tokens.word(end) in ordinals:  # twenty-first
            day, end = day + ordinals[tokens.words[end]], end + 1
    else:
        return None
    return (day, end) if day in _DAYS else None


def _year(tokens: TokenizedText, at: int, *, may_be_short: bool) -> tuple[int | None, int]:
    """The year there, if there is one, and where the date then ends."""
    after = _skip_fillers(tokens, at)
    word = tokens.word(after)
    if not word or "\n" in tokens.gaps[after]:
        return None, at
    if word.isdecimal() and (3 <= len(word) <= 4 or (may_be_short and len(word) == 2)):
        return int(word), after + 1
    number = parse_number(tokens, after)
    if number and number.spelt and 1000 <= number.value < 3000:
        return int(number.value), number.end
    return None, at


def _skip_fillers(tokens: TokenizedText, at: int) -> int:
    return next((ahead for ahead in range(at, at + 4) if not tokens.is_a("date_fillers", ahead)), at)


def parse_time(tokens: TokenizedText, at: int) -> tuple[str, int] | None:
    """`6 p.m.`, `18:00` and `18 Uhr` give one term. Also where the time ends."""
    word, end, minutes = tokens.words[at], at + 1, "00"
    if not (word.isdecimal() and len(word) <= 2 and int(word) <= 24):
        return None
    if tokens.gaps[end] == ":" and len(tokens.word(end)) == 2 and tokens.words[end].isdecimal():
        minutes, end = tokens.words[end], end + 1
    hour = int(word)
    half = _HALF_DAY.match(f"{tokens.word(end)} {tokens.word(end + 1)}") if tokens.continues(end) else None
    if half and hour <= 12:
        hour, end = hour % 12 + 12 * (half[1] == "p"), end + (1 if len(tokens.words[end]) == 2 else 2)
    elif tokens.is_a("o_clock", end):
        end += 1
    elif end == at + 1:
        return None
    return f"#{hour}:{minutes};", end
