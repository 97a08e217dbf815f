"""Whatever a model writes, the grader answers, and the readers give back what was written."""

from datetime import date
from decimal import Decimal

from hypothesis import given, reject, settings
from hypothesis import strategies as st

from tests.scoring.grading.samples import PARTS, TOKENS
from windvane.language.markup import normalize_markup
from windvane.scoring.grading.grader import Grader
from windvane_api.problems import InvalidValueError
from windvane_api.questions import NamedValue, Part, Question

PIECES = [
    *TOKENS, "0", "1", "1.250", "½", "⒈", "²", "٣", "㎏", "İ", "ß", "\u0301", "e", "999", "/", ":", "-",
    "%", "€", "km", " and ", " or ", " to ", "out of ", "half ", "million ", "point ", "pm", "of ",
    "the ", "1969", "hue ", "df", ")", "}", "**", "\\frac{1}{0}", "</think>", "than ", "but ", "is ",
    "Part ", "(b) ", "=", "<", "nicht ", "ein ", "Juli ",
    "万", "十", "年", "月", "ではなく", "l'", "و", "ألف ",
]  # fmt: skip
texts = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8"), max_size=14).map("".join)
answers = texts.filter(str.strip)
languages = st.sampled_from([None, "en", "de", "fr", "es-MX", "zh", "ja", "ar", "sw"])
kinds = st.sampled_from([None, "text", "number", "choice", "boolean", "date", "list", "statement", "decline"])


def grade(expected, reply, language=None):
    question = Question(id="q", text="What is it?", parts=[Part(expected=[expected])], language=language)
    return Grader(question).grade(reply).parts[0]


def check_grades(question, reply):
    grades = Grader(question).grade(reply).parts
    assert len(grades) == len(question.parts)
    assert all(0 <= each.span[0] < each.span[1] <= len(reply) for each in grades if each.span)


@settings(max_examples=100)
@given(texts, languages)
def test_any_reply_is_graded(reply, language):
    for parts in [*([part] for part in PARTS), PARTS]:
        check_grades(Question(id="q", text="Which?", parts=parts, language=language), reply)


@settings(max_examples=150)
@given(answers, answers, kinds, languages, st.lists(texts, max_size=3), texts)
def test_any_key_can_be_used(wording, expected, kind, language, options, reply):
    named = Part(values=[NamedValue(name=wording, expected=expected), NamedValue(name="df", expected="1")])
    try:
        part = Part(expected=[expected], kind=kind, options=options)
    except InvalidValueError:
        reject()
    for parts in ([part], [part, named]):
        question = Question(id="q", text=wording, parts=parts, language=language)
        check_grades(question, reply)
        check_grades(question, expected + reply)


@given(texts)
def test_normalized_markup_keeps_its_length(text):
    assert len(normalize_markup(text)) == len(text)


@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from(["en", "de"]))
def test_a_number_is_read_in_its_language_and_its_neighbour_is_wrong(number, language):
    def written(value):
        return f"{value:,}".translate(str.maketrans(",.", ".,") if language == "de" else {})

    assert grade(str(number), f"Result: {written(number)}.", language).correct
    neighbour = number + Decimal("0.01")
    assert not grade(str(number), f"Result: {written(neighbour)}.", language).correct


@given(
    st.dates(date(1000, 1, 1)), st.sampled_from(["%d %B %Y", "%B %d, %Y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%Y"])
)
def test_a_date_is_read_in_any_spelling_and_the_day_before_is_wrong(day, spelling):
    assert grade(day.isoformat(), day.strftime(spelling)).correct
    assert not grade(day.isoformat(), date.fromordinal(day.toordinal() - 1).strftime(spelling)).correct
