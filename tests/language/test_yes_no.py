import pytest

from windvane.language.yes_no import affirmed_by_yes, split_yes_or_no


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Yes.", (True, "")),
        ("No, it isn't.", (False, "")),
        ("Yes, they can!", (True, "")),
        ("Nein.", (False, "")),
        ("Oui.", (True, "")),
        ("No, pets are not allowed.", (False, "pets are not allowed.")),
        ("No pets are allowed.", (None, "No pets are allowed.")),
    ],
)
def test_an_opening_yes_or_no(sentence, expected):
    assert split_yes_or_no(sentence) == expected


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Can gift cards be refunded?", "Gift cards can be refunded."),
        ("I have a van. Can I park my van here?", "You can park your van here."),
        ("Do you ship to Norway?", "We ship to Norway."),
        ("Is there a fee? Answer yes or no.", "There is a fee."),
        ("¿Se imparte en línea?", "Se imparte en línea."),
        ("Who pays?", None),
        ("Could you please tell me the opening hours?", None),
        ("Is it open? Is it free?", None),
        ("", None),
    ],
)
def test_what_a_yes_affirms(question, statement):
    assert affirmed_by_yes(question) == statement
