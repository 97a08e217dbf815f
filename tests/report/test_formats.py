import pytest
from hypothesis import given
from hypothesis import strategies as st

from windvane.report import formats
from windvane.report.marked_text import pieces
from windvane_api.marks import PartGrade
from windvane_api.wire import Estimate


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (formats.percent, 0.36, "36%"),
        (formats.percent, 0.996, "99.6%"),
        (formats.percent, 0.99999, ">99.9%"),
        (formats.percent, 0.00001, "<0.1%"),
        (formats.percent, None, "–"),
        (formats.points, -0.24, "−24"),
        (formats.points, 0, "0"),
        (formats.change, -0.001, "0.00"),
        (formats.p_value, 0.0499, "p = 0.049"),
        (formats.p_value, 0.0004, "p < 0.001"),
        (formats.money, None, "not priced"),
        (formats.money, 0.00002, "under $0.0001"),
        (formats.money, 1234.5, "$1,234.50"),
        (formats.duration, 7500, "2 h 5 min"),
        (formats.interval, Estimate(value=0.9, low=0.49, high=0.997), "49% to 100%"),
        (formats.interval, Estimate(value=0.995, low=0.992, high=0.997), "99.2% to 99.7%"),
    ],
)
def test_rounding_never_changes_what_a_number_says(write, value, expected):
    assert write(value) == expected


def grade(label, span, correct=True):
    return PartGrade(label=label, correct=correct, sure=True, by="rule", span=span)


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=4))
def test_marking_loses_no_character_whatever_the_spans(text, spans):
    marked = pieces(text, [grade("a", span) for span in spans], 1_000)

    assert "".join(piece.text for piece in marked) == text


def test_spans_count_code_points():
    marked = pieces("😀 It is 12, not 9.", [grade("a", (8, 10)), grade("b", (16, 17), False)], 1_000)

    assert [(each.text, each.correct) for each in marked if each.closes] == [("12", True), ("9", False)]


def test_a_long_reply_keeps_its_deciding_words():
    marked = pieces(f"{'x' * 50_000} 42 {'y' * 50_000}", [grade("a", (50_001, 50_003))], 600)

    assert [piece.text for piece in marked if piece.correct] == ["42"]
    assert sum(len(piece.text) for piece in marked) < 600
