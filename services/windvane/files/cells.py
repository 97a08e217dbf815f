"""A spreadsheet cell as the text that its author saw."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

_DIGITS = re.compile(r"[#,]*(?P<whole>0+)(?:\.(?P<decimals>0*)#*)?(?P<percent> ?%)?")
_DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|[$€£¥ ]')


class Unreadable(str):
    """In place of a cell without a value: the cause and the remedy. It matters only if the cell is used."""

    __slots__ = ()


def cell_text(value: object, number_format: str) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "TRUE" if value else "FALSE"
        case int() | float():
            return _number_text(value, number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime() | time() if not value.second:
            return value.isoformat(timespec="minutes").replace("T", " ")
        case date() | time() | timedelta():
            return str(value)
    # Excel writes a carriage return as _x000D_.
    return re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value))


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
