import pytest
from hypothesis import given
from hypothesis import strategies as st

from windvane.language.analyzer import analyzer_for
from windvane.language.detection import detect_language


@pytest.mark.parametrize(
    ("text", "language", "numbers"),
    [
        ("1,250 and 1,250.50 and 1.250", "en", [1250, 1250.5, 1.25]),
        ("1.250 und 1.250,50 und 1,250", "de", [1250, 1250.5, 1.25]),
        ("3,5 or 1\u202f200", "en", [3.5, 1200]),
        ("p = .05, d = −0.3, aged 16-50", "en", [0.05, -0.3, 16, 50]),
        ("seventy-two of four hundred and twelve", "en", [72, 412]),
        ("one, two and three", "en", [1, 2, 3]),
        ("$2.5 million on the 21st", "en", [2_500_000, 21]),
        ("vierhundertzwölf", "de", [412]),
        ("on 12.03.2020", "en", [12, 3, 2020]),
        ("hundreds", "en", []),
    ],
)
def test_numbers(text, language, numbers):
    assert [token.value for token in analyzer_for(language).tokens(text) if token.kind == "number"] == numbers


@pytest.mark.parametrize(
    ("first", "second"),
    [("studies", "Study"), ("stopped", "stop"), ("Müller's", "Muller"), ("Sept", "September")],
)
def test_forms_of_a_word_are_one_term(first, second):
    assert analyzer_for("en").terms(first) == analyzer_for("en").terms(second) != []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The dose was low.", "en"),
        ("Die Dosis war gering.", "de"),
        ("412", "en"),
        ("Доза была низкой. " * 20, None),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


@given(st.text() | st.text("0123456789.,-−' ٣²e"), st.sampled_from(["en", "de", None]))
def test_any_text_can_be_read(text, language):
    assert all(token.text for token in analyzer_for(language).tokens(text))
