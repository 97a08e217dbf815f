"""Tables as people save them: CSV, TSV, XLSX, or a list of records in JSON or YAML."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from windvane.formats import delimited
from windvane.formats.columns import Columns
from windvane.formats.rows import Row
from windvane.formats.size_limits import too_many_rows
from windvane.formats.text import decode_text, strip_code_fence
from windvane.formats.tree import Tree, as_text, is_null
from windvane_api import limits
from windvane_api.problems import FieldPath, Place, invalid

_HEADER_WITHIN_ROWS = 100
# After any comments: a bracket, a list item, a document marker or a key.
_STARTS_AS_TREE = re.compile(r"""(?>(?:\s*+#.*+)*)\s*+(?:[{\[%]|-[-\s]|["']?[\w$]+["']? *:(?:\s|$))""")
_STARTS_AS_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_NULL_IS_EMPTY = ("context", "evidence", "history")  # In YAML, a key or an answer may be the word itself.
_NOT_TABLES = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or is locked with a password",
    b"%PDF-": "a PDF",
    b"PAR1": "in Parquet format",
    b"\x1f\x8b": "compressed with gzip",
}


def decode_table(data: bytes, encoding: str | None = None) -> str:
    """The text of a file that is no archive."""
    for start, what in _NOT_TABLES.items():
        if data.startswith(start):
            raise invalid(f"The file is {what}.", "Save the table as XLSX or CSV.")
    text = strip_code_fence(decode_text(data, encoding))
    if not text or text.isspace():
        raise invalid(
            "The file is empty.", "Check that it was saved, and that its bytes are the request's body."
        )
    return text


def parse_if_tree(text: str, columns: Columns) -> Tree | None:
    """The text as JSON or YAML, unless it is a delimited table, whose title may be "Quiz: week 1"."""
    if _STARTS_AS_JSON.match(text) or (_STARTS_AS_TREE.match(text) and _best_delimiter(text, columns)[0] < 2):
        return Tree.parse(text)
    return None


def delimited_rows(text: str, columns: Columns) -> Iterator[Row]:
    _, delimiter = _best_delimiter(text, columns)
    return _below_header(delimited.read_rows(text, delimiter), columns, delimiter=delimiter)


def workbook_rows(data: bytes, columns: Columns) -> Iterator[Row]:
    """The rows of the one sheet that has the columns."""
    from windvane.formats.xlsx import read_sheets  # openpyxl takes a third of a second to import.

    sheets = read_sheets(data, columns)
    tops = {title: list(islice(rows, _HEADER_WITHIN_ROWS)) for title, rows in sheets.items()}
    fits = {
        title: max((_known_headings(cells, columns) for _, cells in top), default=0)
        for title, top in tops.items()
    }
    if not fits:
        raise invalid("The workbook has no visible sheet.", "Unhide the one that holds the table.")
    complete = [
        title
        for title, top in tops.items()
        if any(set(columns.required) <= set(map(columns.name_of, cells)) for _, cells in top)
    ]
    if len(complete) > 1:
        raise invalid(f"The sheets {complete} each hold such a table.", "Join them, or hide all but one.")
    title = complete[0] if complete else max(fits, key=fits.__getitem__)
    return _below_header(chain(tops[title], sheets[title]), columns, sheet=title)


def record_rows(tree: Tree, columns: Columns) -> Iterator[Row]:
    """A list of records, or the single one of a JSONL file with one line."""
    if not isinstance(tree.root, list):
        tree = Tree([tree.root], tree.text, lines=(1,))
    keys = {key: None for each in tree.root if isinstance(each, dict) for key in each}
    columns.require_chosen(list(keys), partial(tree.place, (0,)))
    columns.require(list(keys), partial(tree.place, (0,)))
    for index, record in enumerate(tree.root):
        yield record_row(tree, (index,), record, columns)


def record_row(tree: Tree, path: FieldPath, record: object, columns: Columns) -> Row:
    """A flat JSON or YAML record, read as a table's row is."""
    place = partial(tree.place, path)
    if not isinstance(record, dict):
        raise invalid("this is no record.", f"Give it the keys {', '.join(columns.required)}.", **place())
    values = list(record.values())
    cells: dict[str, str | list[str]] = {}
    header = columns.locate(list(record), place)
    for name, position in header.positions.items():
        value = None if name in _NULL_IS_EMPTY and is_null(values[position]) else values[position]
        items = value if isinstance(value, list) else [value]
        if any(isinstance(item, dict | list) for item in items):
            cells[name] = json.dumps(items, ensure_ascii=False)
            if name == "history" or (name in ("context", "evidence") and Row(cells, place).texts(name)):
                continue
            row = Row(cells, place, taken=header.taken)
            raise row.error(name, "it is nested.", "Give text, in quotes if it holds `: `.")
        texts = ["" if item is None else as_text(item) for item in items]
        cells[name] = texts if isinstance(value, list) else texts[0]
    return Row(cells, place, header.unread, header.taken)


def _is_filled(cells: Iterable[str]) -> bool:
    return any(map(str.strip, cells))


def _known_headings(cells: Sequence[str], columns: Columns) -> int:
    """How many of the columns a row names."""
    return len(set(map(columns.name_of, cells)) - {None})


def _best_delimiter(text: str, columns: Columns) -> tuple[int, str]:
    def merit(delimiter: str) -> tuple[int, int]:
        top = delimited.first_rows(text, delimiter, _HEADER_WITHIN_ROWS)
        return max(((_known_headings(cells, columns), len(cells)) for cells in top), default=(0, 0))

    best = max(delimited.possible_delimiters(text), key=merit)
    return merit(best)[0], best


def _below_header(
    rows: Iterable[tuple[int, list[str]]],
    columns: Columns,
    *,
    sheet: str | None = None,
    delimiter: str | None = None,
) -> Iterator[Row]:
    filled = ((number, cells) for number, cells in rows if _is_filled(cells))
    top = list(islice(filled, _HEADER_WITHIN_ROWS))
    if not top:
        raise invalid("The table is empty.", f"Start it with the header {', '.join(columns.required)}.")
    start = max(range(len(top)), key=lambda index: _known_headings(top[index][1], columns))
    number, header = top[start]
    header_place = partial(Place, sheet=sheet, row=number)
    columns.require_chosen(header, header_place)
    positions, taken, unread = columns.locate(header, header_place)
    columns.require(header, header_place)
    unnamed = [at for at, heading in enumerate(header) if not heading.strip()]
    last_required = max(positions.get(name, 0) for name in columns.required)
    for count, (number, cells) in enumerate(chain(top[start + 1 :], filled)):
        if count >= limits.TABLE_ROWS:
            raise too_many_rows()
        if delimiter and len(cells) > len(header) and _is_filled(cells[len(header) :]):
            raise invalid(
                f"it has {len(cells)} cells, and the header has {len(header)}.",
                f"Put quotes around a cell that holds {delimiter!r}.",
                row=number,
            )
        if delimiter:
            delimited.refuse_swallowed_rows(
                number, cells, delimiter, range(last_required + 1, len(header) + 1)
            )
        cells += [""] * (len(header) - len(cells))
        known = {name: cells[at] for name, at in positions.items()}
        if delimiter and columns.kind != "answers":  # Windvane writes the others.
            known = {name: delimited.unguard_formula(cell) for name, cell in known.items()}
        repeats_header = cells == header  # As joined files do.
        if not repeats_header and _is_filled(known.values()):
            stray = [at for at in (*unnamed, *range(len(header), len(cells))) if cells[at].strip()]
            names = unread + tuple(f"column {at + 1} (no heading)" for at in stray)
            yield Row(known, partial(Place, sheet=sheet, row=number), names, taken)
