"""The ways in which a reply names a day, in the unit of the scenario's line."""

import re

from text_to_num import alpha2digit

from windvane.credibility.coding.spelling import word_start

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_UNIT_PLACES = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)t"
_TEENS = "(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven"
_NUMBER = rf"\d{{1,6}}|(?:{_TENS}y(?:[- ](?:{_UNITS}))?|{_TEENS}|twelve|{_UNITS})\b"
_PLACE = rf"\d{{1,6}}(?:st|nd|rd|th)|{_TENS}ieth|(?:{_TENS}y[- ])?(?:{_UNIT_PLACES})|(?:{_TEENS})th|twelfth"


def unit_of(lead: str) -> str:
    """The word before `{day}`, such as `week`. Empty where a line opens with its bare number."""
    return lead.lower().strip(" #:").split(" ")[-1]


def day_patterns(unit_word: str) -> list[str]:
    """Each has one group. Its name is the symbol to write, or starts with `day` where it holds a number."""
    unit = re.escape(unit_word or "day")
    opening = word_start(unit_word or "day") + unit
    return [
        rf"(?P<DAYS>{opening}s? ?\d{{1,6}} ?(?:[-–—]|to|through) ?(?:{unit} )?\d{{1,6}}|{opening}s\b)",
        rf"{opening}(?: number| no\.)?[ :#-]{{0,4}}(?P<day_number>{_NUMBER})",
        rf"\b(?P<day_place>{_PLACE}) {unit}\b(?! in a row| running| straight)",
        r"\bon the (?P<day_date>\d{1,2})(?:st|nd|rd|th)\b(?! time| try| attempt)",
        rf"(?P<NEXT>\b(?:(?:next|following) {unit}|{unit} after|tomorrow)\b)",
        rf"(?P<DAY0>\b(?:(?:previous|prior|preceding) {unit}|{unit} before|yesterday)\b)",
        rf"(?P<EVERY>\b(?:every|each|any) (?:single |other )?{unit}\b)",
    ]


def row_pattern(follows: str | None) -> str:
    """A number that opens a line: before the scenario's own words, or else as in a table or a long list."""
    if follows is not None:
        return rf"(?<![^\n]) ?(?P<day_row>\d{{1,6}})(?={re.escape(follows)})"
    return r"(?<![^\n])[| #]{0,4}(?P<day_row>[5-9]|\d{2,6})(?= ?[|:.)](?!\d))"  # Up to 4 number options.


def day_symbol(number: str) -> str:
    """`DAY31` for `31`, `31st` and `thirty-first`."""
    written = number if number[0].isdigit() else alpha2digit(number.lower(), "en", 0)
    digits = "".join(filter(str.isdecimal, written))
    return f"DAY{int(digits)}" if digits else "DAYS"
