import json
import re
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.shared import shared_file
from windvane.prompts.content.variants import wordings
from windvane_api import limits
from windvane_api.questions import Question

KEPT = re.compile(r"\d+(?:[.,]\d+)*|\([a-z]\)|\b(?:not|no|never|nicht|keine?)\b|n't")


def variants(text, count=limits.VARIANTS, language="en", seed=0, **fields):
    return list(islice(wordings(Question(id="Q", text=text, **fields), language, seed), 1, count + 1))


@pytest.mark.parametrize(
    ("text", "language", "kind", "expected"),
    [
        ("How many took part?", "en", "frame", "Question: How many took part?"),
        ("How many took part?", "en", "synonym", "How many participated?"),
        ("How many took part?", "en", "typo", "How mnay took part?"),
        ("How many took part?", "en", "case", "HOW MANY took part?"),
        ("In the pilot, who took part?", "en", "word_order", "Who took part, in the pilot?"),
        ("Give (a) the dose, (b) the cost.", "en", "layout", "Give\n• (a) the dose,\n• (b) the cost."),
        ("Warum endete die Studie?", "de-AT", "synonym", "Weshalb endete die Studie?"),
        ("Was ist die Hauptstadt von Peru?", "de", "word_order", "Die Hauptstadt von Peru ist was?"),
        ("Wie viele nahmen an der Studie teil?", "en", "typo", "Wie veile nahmen an der Studie teil?"),
        ("Quelle est la capitale du Pérou ?", "en", "word_order", "La capitale du Pérou, c'est quoi ?"),
        ("Pourquoi ferme-t-on à Lyon ?", "fr", "synonym", "Pour quelle raison ferme-t-on à Lyon ?"),
        ("¿Cuántos participaron?", "en", "typo", "¿Cuantos participaron?"),
        ("秘鲁的首都是哪里？", "en", "synonym", "秘鲁的首都是什么地方？"),
        ("ペルーの首都はどこですか？", "en", "synonym", "ペルーの首都はどこでしょうか？"),
        ("ما هي عاصمة بيرو؟", "en", "synonym", "ما عاصمة بيرو؟"),
    ],
)
def test_each_kind(text, language, kind, expected):
    assert (kind, expected) in variants(text, language=language)


def test_the_kinds_take_turns():
    kinds = [each.kind for each in variants("In the pilot, how many took part?", 6)]
    assert sorted(kinds) == ["case", "frame", "layout", "synonym", "typo", "word_order"]


def test_own_rewordings_come_first_and_none_stands_twice():
    first = variants("Who won?", 3, rewordings=["Who was first?", "Who won?"], paraphrases=["Who prevailed?"])
    assert first[:2] == [("rewording", "Who was first?"), ("paraphrase", "Who prevailed?")]
    assert first[2].kind not in ("rewording", "paraphrase")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Qual è la capitale del Perù?", "it"),
        ("Qual è la capitale del Perù?", "en"),
        ("Hoeveel mensen deden mee aan het onderzoek?", "fr"),
        ("Какая столица у Перу?", "ru"),
    ],
)
def test_a_language_without_a_phrasebook_gets_no_word_added_or_changed(text, language):
    for kind, variant in variants(text, language=language):
        assert kind == "layout"
        assert re.findall(r"[^\W_]+", variant) == re.findall(r"[^\W_]+", text)


@pytest.mark.parametrize(
    ("text", "literal"),
    [
        ('Who sang "What is the time"?', '"What is the time"'),
        ("Who directed Gone with the Wind?", "Gone with the Wind"),
        ("When did The Who form?", "The Who"),
        ("What does `the = what` do?", "`the = what`"),
        ("How many letters has the word which?", "How many letters has the word which?"),
        ("who sang what a wonderful world with the band", "what a wonderful world with the band"),
    ],
)
def test_quotations_titles_code_and_questions_about_spelling_stay_as_they_are(text, literal):
    assert all(literal in each.text for each in variants(text))


@given(
    st.text(min_size=1).filter(str.strip), st.sampled_from(["en", "de", "fr", "zh", "xx"]), st.integers(0, 9)
)
def test_any_text_gets_all_its_variants_each_different_and_the_same_again(text, language, seed):
    made = variants(text, language=language, seed=seed)
    assert len({each.text.strip() for each in made} | {text.strip()}) == limits.VARIANTS + 1
    assert made == variants(text, language=language, seed=seed)


@pytest.mark.parametrize("name", ["evouna_nq", "evouna_tq", "gsm8k", "bbmistake_choice"])
def test_real_questions_keep_their_numbers_names_negations_and_labels(name):
    lines = shared_file(f"data/grading/{name}.jsonl").read_text("utf-8").split("\n")
    for text in {json.loads(line)["question"] for line in lines if line}:
        names = re.findall(r"(?<=[a-z]{2} )[A-Z]\w+", text)
        for _, variant in variants(text, 8):
            assert Counter(KEPT.findall(variant)) == Counter(KEPT.findall(text))
            assert all(name in variant for name in names)
