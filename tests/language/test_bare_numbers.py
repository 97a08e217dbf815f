"""A number with nothing beside it takes a shorter way through the reader, which must change nothing."""

from random import Random

import pytest

from windvane.language import quantities
from windvane.language.lexicon import known_languages
from windvane.language.tokenized_text import TokenizedText
from windvane.language.vocabulary import vocabulary_for

GAPS = [" "] * 12 + ["", "-", " -", ", ", ". ", "\n", "\n- ", "/", ":", " : ", "^", "> ", "<", " × "]


@pytest.mark.parametrize("language", known_languages())
def test_the_short_way_finds_what_the_long_one_does(language, monkeypatch):
    vocabulary, random = vocabulary_for(language), Random(0)
    listed = {phrase for phrases in vocabulary.lexicon.phrases.values() for phrase in phrases}
    listed |= {*vocabulary.units.first_words, *vocabulary.fraction_words, *vocabulary.number_words, *"ex$k"}
    fraction = next(iter(vocabulary.fraction_words), "")
    texts = [f"{word} 7 {word} {then}" for word in sorted(listed) for then in ("10^2", fraction)]
    words = sorted(listed) + ["7", "10", "2.5"] * (len(listed) // 3)
    texts += ["".join(random.choice(GAPS) + word for word in random.sample(words, 4)) for _ in range(500)]

    def read():
        return [
            quantities.find_quantities(TokenizedText(text, vocabulary), spelt_ratios=True) for text in texts
        ]

    short = read()
    monkeypatch.setattr(quantities, "_stands_alone", lambda *_: False)
    assert short == read()
