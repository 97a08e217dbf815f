import pytest
from hypothesis import given
from hypothesis import strategies as st

from windvane.formats.pdf.reflow import reflow


@pytest.mark.parametrize(
    ("page", "elsewhere", "expected"),
    [
        ("an e\ufb03cient \ufb02ow", "", "an efficient flow"),
        ("preg\ufffenant", "", "pregnant"),
        ("preg-\r\nnant", "", "pregnant"),
        ("preg\xadnant", "", "pregnant"),
        ("follow\ufffeup", "at follow-up", "follow-up"),
        ("non\ufffesmokers", "", "non-smokers"),
        ("anti\ufffeSemitic", "", "anti-Semitic"),
        ("pre\ufffeand postnatal", "", "pre- and postnatal"),
        ("from 19.0-\n44.1", "", "from 19.0-44.1"),
        ("the \x7frst visit", "first", "the first visit"),
        ("Results\nThe dose was\nlow.", "", "Results\nThe dose was low."),
        ("placebo 12 14\ncontrol 9 11", "", "placebo 12 14\ncontrol 9 11"),
        ("Smoked before\npregnancy\n20 (12) 21 (13)", "", "Smoked before pregnancy 20 (12) 21 (13)"),
        ("They gave\na) blood\nb) saliva", "", "They gave\na) blood\nb) saliva"),
    ],
)
def test_reflow(page, elsewhere, expected):
    assert reflow([page, elsewhere])[0] == expected


@given(st.text("ab AB019-.,()\n\r\ufffe\x02\x7f\xad"))
def test_no_digit_is_lost_and_no_marker_is_left(page):
    [text] = reflow([page])
    assert list(filter(str.isdigit, text)) == list(filter(str.isdigit, page))
    assert text.replace("\n", "").isprintable()
