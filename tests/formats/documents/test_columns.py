from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.pdfs import column, pdf
from windvane.formats.pdf.extract import extract

LEFT = [
    "The trial enrolled adults who had slept badly",
    "for a year or more, and nurses gave each par-",
    "ticipant a lamp to use at home in the morning",
    "before they left for work or for their studies.",
]
RIGHT = [
    "Sleep improved in most of those who kept to",
    "the plan, though the effect on their concen-",
    "tration was small and faded within two months",
    "of the day on which the lamps went back.",
]
PROSE = [" ".join(lines).replace("- ", "") for lines in (LEFT, RIGHT)]


def across(rows, lefts=(50, 320), drop=0):
    """What draws each row from left to right before the next."""
    return b"".join(
        column([cell], left, 700 - 12 * row - drop * position)
        for row, cells in enumerate(rows)
        for position, (cell, left) in enumerate(zip(cells, lefts, strict=True))
    )


def lines_of(content):
    return extract(pdf([content])).pages[0].split("\n")


def test_columns_drawn_line_by_line_are_read_one_after_the_other():
    title = "A Trial of Morning Light for Adults with Insomnia in Three Cities of Portugal."
    body = across(zip(LEFT, RIGHT, strict=True))
    assert lines_of(column([title]) + body + column(["7"], 300, 40)) == [title, *PROSE, "7"]


def test_the_lines_of_the_columns_need_not_be_level():
    assert lines_of(across(zip(LEFT, RIGHT, strict=True), drop=5)) == PROSE


def test_a_table_keeps_its_rows():
    rows = [(f"Adults in the {size} group", f"Slept well on {size} nights.") for size in ("3", "4", "5", "6")]
    assert lines_of(across(rows)) == [" ".join(row) for row in rows]


def test_a_table_in_lower_case_keeps_its_rows():
    rows = [(f"mean of group {size}", f"{size}.1", f"no change in week {size}") for size in "3456"]
    assert " ".join(lines_of(across(rows, (50, 200, 320)))) == " ".join(map(" ".join, rows))


CELLS = st.sampled_from(
    ["", "7", "Total 12.5", "the nurses gave them lamps", "and they slept well for weeks"]
)


@settings(max_examples=40)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=12))
def test_no_word_is_lost_or_doubled(rows):
    written = [word for row in rows for cell in row for word in cell.split()]
    assert sorted(" ".join(lines_of(across(rows))).split()) == sorted(written)


def test_digits_one_above_the_other_are_two_numbers():
    assert lines_of(column(["7", "8"])) == ["7", "8"]
