"""Which words share a stem, for the grader and for the checker."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from windvane.language.analyzer import analyzer_for
from windvane.language.lexicon import lexicon_for
from windvane.language.stemmer import Stemmer
from windvane.language.vocabulary import Vocabulary
from windvane.scoring.grading.grader import Grader
from windvane_api.questions import Part, Question


def grade(expected, reply, kind="auto"):
    question = Question(id="q", text="What?", parts=[Part(expected=[expected], kind=kind)])
    return Grader(question).grade(reply).parts[0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("community", "communist"),
        ("university", "universe"),
        ("iron", "ironically"),
        ("general", "generous"),
        ("capital", "capitalism"),
        ("author", "authority"),
        ("comment", "committed"),
        ("apples", "applications"),
        ("series", "serious"),
        ("employer", "employee"),
        ("production", "productivity"),
        ("poet", "pot"),
        ("fuel", "ful"),
    ],
)
@pytest.mark.parametrize("kind", ["text", "statement"])
def test_another_word_is_wrong(first, second, kind):
    assert not grade(first, second, kind).correct
    assert not grade(second, first, kind).correct


@pytest.mark.parametrize(("first", "second"), [("positive", "negative"), ("rise", "fall"), ("more", "less")])
def test_a_statement_with_the_opposite_word_is_wrong(first, second):
    sentence = "Long trials show {} blood values".format
    assert not grade(sentence(first), sentence(second), "statement").correct


def test_community_and_communist_do_not_share_a_stem():
    assert analyzer_for("en").terms("community") != analyzer_for("en").terms("communist")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("kidney", "kidneys"),
        ("gas", "gases"),
        ("colour", "colors"),
        ("mouse", "mice"),
        ("DVD", "DVDs"),
        ("CPU", "CPUs"),
        ("NGO", "NGOs"),
        ("menu", "menus"),
        ("bureau", "bureaus"),
        ("Köln", "Koeln"),
        ("Müller", "Mueller"),
        ("toe", "toes"),
        ("shoe", "shoes"),
        ("hero", "heroes"),
        ("issue", "issued"),
        ("value", "values"),
    ],
)
def test_an_inflection_is_the_same_word_to_both(first, second):
    assert analyzer_for("en").terms(first) == analyzer_for("en").terms(second)
    assert grade(first, second).correct


def test_a_derived_word_is_never_surely_the_key():
    assert grade("biology", "biological")[:2] == (True, False)
    assert grade("electric", "electricity")[:2] == (True, False)
    assert not grade("capital", "capitalism").sure


def test_a_derived_word_does_not_take_the_role_of_its_base():
    analyzer = analyzer_for("en")
    assert analyzer.usage.framing.issuperset(analyzer.terms("computed namely"))
    assert analyzer.usage.framing.isdisjoint(analyzer.terms("computer named"))


def test_a_language_that_snowball_lacks_uses_its_own_suffixes():
    stemmer = Stemmer(replace(lexicon_for("en"), codes=("sw",), suffixes=frozenset({"ni"})))
    assert stemmer.stem("nyumbani") == stemmer.stem("nyumba") == "nyumba"


def test_a_lexicon_that_snowball_lacks_still_gives_roots():
    vocabulary = Vocabulary(replace(lexicon_for("en"), codes=("sw",)))
    assert vocabulary.root("farmers") == vocabulary.root("farming")


def test_threads_share_a_stemmer():
    stemmer = Stemmer(lexicon_for("en"))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(stemmer.stem, ["walking", "cats"] * 2_000)) == ["walk", "cat"] * 2_000
