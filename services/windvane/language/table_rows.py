"""A table's rows as sentences that name their headings, so that each cell keeps its meaning."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby

Span = tuple[int, int]
_Line = re.Match[str]

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_LONGEST_ROW = 800
_HEADING_WORDS = 8
_RULE = re.compile(r"[|\s:+=-]+")
_YEAR = re.compile(r"(?:19|20)\d\d")
_UNIT = re.compile(r"(.+?) ?\(([^\s()]{1,5})\)")
_PLAIN_NUMBER = re.compile(r"[-−]?[\d.,]+")
_MARKS = dict.fromkeys("✓✔✅", "yes") | dict.fromkeys("✗✘❌", "no")
# Where only spaces part the cells, as in a PDF, a cell is a number with what it has in brackets.
_SPACED_CELL = re.compile(
    r"""(?:^|[ ])(
          (?:n=\d+,[ ]|\d+,[ ])?[<>≤≥$€£−-]{0,2}\d[\d.,/–]*(?<![.,])[%*†‡]?
          (?:[ ](?:[KMGT]B|kg|km|mg|ml|cm|mm|min|hours?|days?|weeks?|months?|years?))?(?:[ ]\([^()]{1,30}\))?
        | [—–-] | Yes | No | Unlimited | Free | None | N/A)$""",
    re.VERBOSE,
)
_NEXT_HEADING = re.compile(r" (?=[A-ZÄÖÜ]|(?:19|20)\d\d\b)(?![^()]*\))")


def read_table_rows(text: str) -> dict[Span, str]:
    """Each row's sentence, by the row's place. A line of headings has an empty one."""
    lines = list(_LINE.finditer(text))
    rows = dict(_spaced_rows(lines))
    for delimiter in ",;\t|":
        rows |= _delimited_rows(lines, delimiter)
    return rows


def _delimited_rows(lines: list[_Line], delimiter: str) -> Iterator[tuple[Span, str]]:
    """Markdown, and lines with the same number of commas, semicolons or tabs."""

    def cells(line: _Line) -> list[str]:
        text = line[0]
        if delimiter not in text or len(text) > _LONGEST_ROW or "\r" in text:
            return []
        if delimiter == "|":
            return [
                each.strip(" *`") for each in re.split(r"(?<!\\)\|", text.removeprefix("|").removesuffix("|"))
            ]
        return next(csv.reader([text], delimiter=delimiter))

    split = ((line, cells(line)) for line in lines)
    for _, group in groupby(split, lambda each: len(each[1]) if delimiter in ",;" else bool(each[1])):
        block = list(group)
        ruled = [at - 1 for at, (line, _) in enumerate(block) if at and _RULE.fullmatch(line[0])]
        if len(block) < 2 or not (ruled or _opens_table(block[0][1], block[1][1])):
            continue
        headings: list[str] = []
        for at, (line, row) in enumerate(block):
            if at in (ruled or [0]):
                headings = row
                yield line.span(), ""
            elif _RULE.fullmatch(line[0]):
                yield line.span(), ""
            elif delimiter == "\t" and len(row) == len(headings) + 1:  # The empty corner was stripped.
                yield line.span(), _sentence(["", *headings], row)
            elif 1 < len(row) <= len(headings):
                yield line.span(), _sentence(headings, row)


def _opens_table(first: list[str], second: list[str]) -> bool:
    """With a space after its commas, it is prose unless a cell below is a number."""
    is_prose = any(each[:1] == " " for each in first) and not any(
        _SPACED_CELL.fullmatch(each) for each in second
    )
    return len(second) >= len(first) > 1 and not is_prose and _are_headings(first)


def _are_headings(cells: list[str]) -> bool:
    """A sentence ends in a stop, and data has numbers other than two or more years."""
    numbers = [each for each in map(str.strip, cells) if re.match(r"\W?\d", each)]
    if len(numbers) == 1 or not all(map(_YEAR.fullmatch, numbers)) or cells[-1].endswith((".", "!", ",")):
        return False
    return all(len(each.split()) <= _HEADING_WORDS for each in cells)


def _spaced_rows(lines: list[_Line]) -> Iterator[tuple[Span, str]]:
    """Rows that end in numbers, under a line or a few that can be cut into as many headings."""
    headings: list[str] = []
    above: list[str] = []  # The lines since the last row.
    for line in lines:
        label, cells = line[0], list[str]()
        while len(line[0]) <= _LONGEST_ROW and (cell := _SPACED_CELL.search(label)):
            label, cells = label[: cell.start()], [cell[1], *cells]
        if not label or all(_YEAR.fullmatch(each) and not headings for each in cells):
            above.append(line[0])
            if len(line[0].split()) > _HEADING_WORDS or line[0].endswith(".") or len(above) > 1:
                headings = []
            continue
        if above:
            found = _spaced_headings(above[-len(cells) - 2 :], len(cells))
            headings, above = found if not headings or (found and found[0]) else headings, []
        if headings and len(cells) >= len(headings) - 1:
            extra = len(cells) - len(headings) + 1  # One may belong to the label, as in "Week 4".
            if extra < 2 and all(map(str.isdigit, cells[:extra])):
                yield line.span(), _sentence(headings, [" ".join([label, *cells[:extra]]), *cells[extra:]])


def _spaced_headings(above: list[str], count: int) -> list[str]:
    """With that of the labels' column, or an empty one. Each begins with a capital, or has its own line."""
    if above[-1].endswith(":"):  # It names a group of rows.
        above = above[:-1]
    stacked = [] if any(map(_NEXT_HEADING.search, above[-count:])) else above[-count:]
    for found in (_NEXT_HEADING.split(above[-1]) if above else [], stacked):
        if max(count, 2) <= len(found) <= count + 1 and found[0][0].isalnum() and _are_headings(found):
            return ["", *found][-count - 1 :]
    return []


def _sentence(headings: list[str], row: list[str]) -> str:
    """`Plan | Seats` and `Starter | 5` give "Plan Starter: Seats is 5."."""
    facts = [_fact(*each) for each in zip(headings[1:], row[1:], strict=False) if each[1].strip("—–- ")]
    return f"{headings[0]} {row[0]}: {', '.join(facts)}.".strip()


def _fact(heading: str, cell: str) -> str:
    heading, cell = heading.strip(), _MARKS.get(cell.strip(), cell.strip())
    if _YEAR.fullmatch(heading):
        return f"{cell} in {heading}"
    if (unit := _UNIT.fullmatch(heading)) and _PLAIN_NUMBER.fullmatch(cell):
        heading, cell = unit[1], f"{cell} {unit[2]}"
    if cell.lower() in ("yes", "no"):
        return f"{'has' if cell.lower() == 'yes' else 'does not have'} {heading}"
    return f"{heading} is {cell}" if heading else cell
