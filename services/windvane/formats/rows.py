"""A table's row, whose cells are read by the names of their columns."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from windvane.formats.columns import Columns
from windvane.formats.contexts import join_context
from windvane.formats.list_cells import parse_list, parse_texts
from windvane.formats.names import as_name, join_first
from windvane.formats.xlsx_cells import UnreadableCell
from windvane_api.problems import Place, ProblemError, describe_place, invalid

_LIST_SEPARATOR = re.compile(r"(?<!\\)\|")
_DECIMAL = re.compile(r"(?:±|\+/?-)? ?((?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?)", re.IGNORECASE)
_WHOLE = re.compile(r"\d{1,9}(?:[.,]0{1,2}|(?:\.\d{1,20})?[eE]\+?\d{1,2})?")
_MISSING = {"NA", "N/A", "n/a", "NaN"}  # How R and others write an empty cell.
_COLUMNS_WHERE_NA_IS_TEXT = {"id", "question", "expected", "answer", "text", "model", "group", "part"}
_ROLES = {"human": "user", "ai": "assistant"}  # As LangChain and Ragas name them.


class Row(Struct, frozen=True, gc=False):
    cells: Mapping[str, str | list[str]]
    place: Callable[[], Place]  # Lazy, since finding a line in YAML means parsing it again.
    unread: Sequence[str] = ()  # The columns that the row has beside these cells, as a message names them.
    taken: Mapping[str, str] = {}  # The heading of each column that stands under another name than ours.

    def cited(self) -> str:
        """Its place, inside a sentence."""
        return describe_place(**self.place())

    def error(self, column: str, cause: str, remedy: str) -> ProblemError:
        return invalid(cause, remedy, column=self.taken.get(column, column)).at(**self.place())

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

    def texts(self, column: str) -> list[str] | None:
        """The cell's list, also where it was saved as text. None for a cell that holds none."""
        cell = self.cells.get(column)
        return cell if isinstance(cell, list) else parse_texts(self.text(column))

    def context(self) -> str | None:
        """An empty list says that nothing was retrieved, and an empty cell says nothing."""
        passages = self.texts("context")
        return self.text("context") or None if passages is None else join_context(passages)

    def quotes(self) -> list[str]:
        """Blank lines separate them, since a quoted table has `|`."""
        quotes = self.texts("evidence")
        if quotes is None:
            quotes = re.split(r"\n\s*\n", self.text("evidence"))
        return [quote.strip() for quote in quotes if quote.strip()]

    def history(self) -> list[object]:
        if not self.cells.get("history") or not (text := self.text("history")):
            return []
        if (turns := parse_list(text)) is None:
            remedy = 'Write [{"role": "user", "content": "…"}, {"role": "assistant", "content": "…"}].'
            raise self.error("history", "it is no JSON list of turns.", remedy)
        return list(map(_turn, turns))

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


def column_warnings(rows: Sequence[Row], columns: Columns) -> list[str]:
    """Which columns were taken for ours, and which were not read."""
    warnings = []
    if taken := dict.fromkeys(pair for row in rows for pair in row.taken.items()):
        pairs = [
            f"`{as_name(heading, 60)}` as `{name.split()[0].removeprefix('also_')}`"
            for name, heading in taken
        ]
        warnings.append(f"These columns were read under other names: {join_first(pairs, 50)}.")
    if unread := list(dict.fromkeys(name for row in rows for name in row.unread)):
        known = ", ".join(columns.names)
        warnings.append(
            f"These columns were not read: {join_first(unread, 50)}. Those that can be are {known}."
        )
    return warnings


def _turn(item: object) -> object:
    match item:
        case {"role": str(role), "content": content} | {"type": str(role), "content": content}:
            return {"role": _ROLES.get(role.lower(), role.lower()), "content": content}
    return item
