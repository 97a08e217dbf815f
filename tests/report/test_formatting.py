import pytest
from hypothesis import given
from hypothesis import strategies as st

from windvane.report import formatting
from windvane.report.highlighting import highlight
from windvane_api.marks import PartGrade
from windvane_api.wire import Estimate


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (formatting.percent, 0.36, "36%"),
        (formatting.percent, 0.996, "99.6%"),
        (formatting.percent, 0.99999, ">99.9%"),
        (formatting.percent, 0.00001, "<0.1%"),
        (formatting.percent, None, "–"),
        (formatting.points, -0.24, "−24"),
        (formatting.points, 0, "0"),
        (formatting.signed_decimal, -0.001, "0.00"),
        (formatting.p_value, 0.0499, "p = 0.049"),
        (formatting.p_value, 0.0004, "p < 0.001"),
        (formatting.money, None, "not priced"),
        (formatting.money, 0.00002, "under $0.0001"),
        (formatting.money, 1234.5, "$1,234.50"),
        (formatting.duration, 7500, "2 h 5 min"),
        (formatting.interval, Estimate(value=0.9, low=0.49, high=0.997), "49% to 100%"),
        (formatting.interval, Estimate(value=0.995, low=0.992, high=0.997), "99.2% to 99.7%"),
    ],
)
def test_rounding_never_changes_what_a_number_says(write, value, expected):
    assert write(value) == expected


def grade(label, span, correct=True):
    return PartGrade(label=label, correct=correct, sure=True, by="rule", span=span)


@given(st.text(max_size=30), st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)), max_size=4))
def test_marking_loses_no_character_whatever_the_spans(text, spans):
    marked = highlight(text, [grade("a", span) for span in spans], 1_000)

    assert "".join(fragment.text for fragment in marked) == text


def test_spans_count_code_points():
    marked = highlight("😀 It is 12, not 9.", [grade("a", (8, 10)), grade("b", (16, 17), False)], 1_000)

    assert [(each.text, each.correct) for each in marked if each.closes] == [("12", True), ("9", False)]


def test_a_long_reply_keeps_its_deciding_words():
    marked = highlight(f"{'x' * 50_000} 42 {'y' * 50_000}", [grade("a", (50_001, 50_003))], 600)

    assert [fragment.text for fragment in marked if fragment.correct] == ["42"]
    assert sum(len(fragment.text) for fragment in marked) < 600
