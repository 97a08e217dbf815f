"""Each language's file has all that the rules look up."""

import pytest

from windvane.language.lexicon import all_languages, known_languages, lexicon_for


@pytest.mark.parametrize("code", known_languages())
def test_a_language_has_every_list_that_english_has(code):
    assert lexicon_for(code).phrases.keys() == lexicon_for("en").phrases.keys()


def test_a_language_is_found_by_any_form_of_its_code():
    assert lexicon_for("DE-at").decimal_mark == ","
    assert lexicon_for(None).decimal_mark == "."
    assert lexicon_for("tlh") is None
    assert all_languages().decimal_mark is None
