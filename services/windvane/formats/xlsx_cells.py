"""A spreadsheet cell as the text that its author saw."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Self

_DIGITS = re.compile(r"[#,]*(?P<whole>0+)(?:\.(?P<decimals>0*)#*)?(?P<percent> ?%)?")
_PART_OF_A_DATE = re.compile(r"(?:\[.*?\])?(?:d+\W+m+|m+\W+d+|m+\W+y+)\W*$", re.IGNORECASE)
_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|[$€£¥ ]')


class UnreadableCell(str):
    """In place of a cell without a value: the cause. It is an error only if the cell is used."""

    remedy: str

    def __new__(cls, cause: str, remedy: str) -> Self:
        cell = super().__new__(cls, cause)
        cell.remedy = remedy
        return cell


def cell_text(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "TRUE" if value else "FALSE"
        case int() | float():
            return _number_text(value, number_format)
        case datetime() if value.time() == time() and _PART_OF_A_DATE.match(number_format):
            # A typed `1-5` or `3/4` becomes a day of the current year, in a format without the year.
            return UnreadableCell(
                f"the spreadsheet made the date {value.date()} of what was typed.",
                "Format the cell as text, and type it again.",
            )
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case time():
            return _time_text(value, number_format.lower())
        case datetime() if not value.second:
            return value.isoformat(timespec="minutes").replace("T", " ")
        case date() | timedelta():
            return str(value)
    # Excel writes a carriage return as _x000D_.
    return re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))


def _time_text(value: time, number_format: str) -> str:
    twelve_hours = "am/pm" in number_format
    hour = f"{value:%I}" if twelve_hours else f"{value:%H}"
    seconds = f":{value:%S}" if value.second or "s" in _DECORATION.sub("", number_format) else ""
    half = (" PM" if value.hour >= 12 else " AM") if twelve_hours else ""
    return f"{hour if 'hh' in number_format else int(hour)}:{value:%M}{seconds}{half}"


def _number_text(value: float, number_format: str) -> str:
    """Excel stores a typed `007`, `1.10` or `45%` as 7, 1.1 or 0.45, and keeps the rest in the format.

    The format pads but never rounds: a narrow column must not change an answer key.
    """
    number = Decimal(f"{value:.15g}") if isinstance(value, float) else Decimal(value)
    layout = _DIGITS.fullmatch(_DECORATION.sub("", number_format.partition(";")[0]))
    if layout is None:
        return f"{number:f}"
    if layout["percent"]:
        number = number.scaleb(2)
    whole, _, decimals = f"{abs(number):f}".partition(".")
    decimals = decimals.ljust(len(layout["decimals"] or ""), "0")
    digits = f"{whole.zfill(len(layout['whole']))}.{decimals}".removesuffix(".")
    return f"{'-' if number < 0 else ''}{digits}{'%' if layout['percent'] else ''}"
