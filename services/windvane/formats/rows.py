"""The columns that a kind of table has, and a row whose cells are read by their names."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from msgspec import Struct
from rapidfuzz.distance import OSA

from windvane.formats.names import as_name, join_first
from windvane.formats.xlsx_cells import UnreadableCell
from windvane_api.problems import Place, ProblemError, describe_place, invalid

_LIST_SEPARATOR = re.compile(r"(?<!\\)\|")
_DECIMAL = re.compile(r"(?:±|\+/?-)? ?((?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?)", re.IGNORECASE)
_WHOLE = re.compile(r"\d{1,9}(?:[.,]0{1,2}|(?:\.\d{1,20})?[eE]\+?\d{1,2})?")
_MISSING = {"NA", "N/A", "n/a", "NaN"}  # How R and others write an empty cell.
_COLUMNS_WHERE_NA_IS_TEXT = {"id", "question", "expected", "answer", "model", "group", "part"}
_WORDS_THAT_ARE_NO_TYPO = {"content", "mode"}


@dataclass(frozen=True, eq=False)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...]
    synonyms: Mapping[str, str] = field(default_factory=dict)

    def name_of(self, heading: str) -> str | None:
        """The column that a heading stands for, in any case, singular or plural."""
        return _name_of(self, heading)

    def name_or_typo_of(self, heading: str) -> str | None:
        """The same, or else the column that it is a typo of."""
        return self.name_of(heading) or _mistyped(self, heading)

    def locate(self, headings: Sequence[str], place: Callable[[], Place]) -> dict[str, int]:
        """Where each known column is. Other columns are left alone, unless they look like a typo."""
        positions: dict[str, int] = {}
        for position, heading in enumerate(headings):
            if (name := self.name_of(heading)) and positions.setdefault(name, position) != position:
                raise invalid(f"there are two `{name}` columns.", "Remove or rename one of them.", **place())
        for heading in headings:
            if (name := _mistyped(self, heading)) and name not in positions:
                remedy = f"Did you mean `{name}`? If not, give it a name less like that one."
                raise invalid(f"unknown column `{heading.strip()}`.", remedy, **place())
        return positions

    def unread(self, headings: Iterable[str]) -> tuple[str, ...]:
        return tuple(f"`{as_name(each, 60)}`" for each in headings if each.strip() and not self.name_of(each))

    def require(self, headings: Sequence[str], place: Callable[[], Place]) -> None:
        found = set(map(self.name_of, headings))
        for name in self.required:
            if name not in found:
                shown = [heading.strip()[:40] for heading in headings[:20] if heading.strip()]
                others = [heading for heading in shown if not self.name_of(heading)]
                nearest = get_close_matches(name, others, n=1)
                raise invalid(
                    f"there is no `{name}` column among {shown}.",
                    f"Rename {f'`{nearest[0]}`' if nearest else 'one'} to `{name}`, or add it. "
                    f"The table needs the columns {', '.join(self.required)}.",
                    code="missing_column",
                    **place(),
                )


class Row(Struct, frozen=True, gc=False):
    cells: Mapping[str, str | list[str]]
    place: Callable[[], Place]  # Lazy, since finding a line in YAML means parsing it again.
    unread: Sequence[str] = ()  # The columns that the row has beside these cells, as a message names them.

    def cited(self) -> str:
        """Its place, inside a sentence."""
        return describe_place(**self.place())

    def error(self, column: str, cause: str, remedy: str) -> ProblemError:
        return invalid(cause, remedy, column=column).at(**self.place())

    def verbatim(self, column: str) -> str:
        cell = self.cells.get(column, "")
        if isinstance(cell, UnreadableCell):
            raise self.error(column, cell, cell.remedy)
        if isinstance(cell, list):
            raise self.error(column, "it holds a list.", "Give one value.")
        return "" if cell in _MISSING and column not in _COLUMNS_WHERE_NA_IS_TEXT else cell

    def text(self, column: str) -> str:
        return self.verbatim(column).strip()

    def name(self, column: str) -> str:
        """Text that can serve as an id or a label."""
        name = unicodedata.normalize("NFC", " ".join(self.verbatim(column).split()))
        if len(name) > 300 or re.search(r"[\x00-\x1f\x7f]", name):
            raise self.error(
                column, "a name has up to 300 characters and no control characters.", "Shorten it."
            )
        return name

    def items(self, column: str) -> list[str]:
        cell = self.cells.get(column)
        if isinstance(cell, list):
            items = [item.strip() for item in cell]
        elif not (text := self.text(column)):
            return []
        else:
            items = [item.strip().replace("\\|", "|") for item in _LIST_SEPARATOR.split(text)]
            items = items if items[-1] else items[:-1]
        if not all(items):
            raise self.error(
                column, "an item of the list is empty.", "Remove it, or write `\\|` for a `|` in the text."
            )
        return items

    def count(self, column: str) -> int | None:
        if not (text := self.text(column)):
            return None
        number = float(text.replace(",", ".")) if _WHOLE.fullmatch(text) else math.nan
        if not (number.is_integer() and number < 2**31):
            raise self.error(column, f"{text[:40]!r} is not a whole number.", "Write 0, 1, 2 and so on.")
        return int(number)

    def amount(self, column: str) -> float | None:
        if not (text := self.text(column)):
            return None
        if re.fullmatch(r"\D*[1-9]\d{0,2},\d{3}", text):
            raise self.error(
                column, f"the comma in {text!r} may mark thousands or decimals.", "Write it without."
            )
        if len(text) > 40 or not (number := _DECIMAL.fullmatch(text)):
            raise self.error(column, f"{text[:40]!r} is not a number of 0 or more.", "Write one such as 0.5.")
        return float(number[1].replace(",", "."))


def unread_warnings(rows: Iterable[Row], columns: Columns) -> list[str]:
    if not (unread := list(dict.fromkeys(name for row in rows for name in row.unread))):
        return []
    known = ", ".join((*columns.required, *columns.optional))
    return [f"These columns were not read: {join_first(unread, 50)}. Those that can be are {known}."]


@lru_cache(maxsize=1024)
def _name_of(columns: Columns, heading: str) -> str | None:
    word = _plain(heading)
    for name in (*columns.required, *columns.optional):
        if word.removesuffix("s") == name.removesuffix("s"):
            return name
    return columns.synonyms.get(word)


@lru_cache(maxsize=1024)
def _mistyped(columns: Columns, heading: str) -> str | None:
    """The column that a heading misses by a letter, or by two for a long name."""
    word = _plain(heading)
    if columns.name_of(heading) or word in _WORDS_THAT_ARE_NO_TYPO:
        return None
    for name in (*columns.required, *columns.optional):
        allowed = 2 if len(name) >= 9 else 1 if len(name) >= 5 else 0
        if OSA.distance(word, name, score_cutoff=allowed) <= allowed or sorted(word) == sorted(name):
            return name
    return None


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]+", "_", heading[:80].casefold().strip().rstrip(":*").strip())
