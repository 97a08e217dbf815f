"""Right and wrong replies of each kind."""

import pytest

from tests.benchmarks.labelled_data import question_of, read_rows
from tests.scoring.grading.written_cases import FOLDER, cases_in
from tests.support.shared import shared_file
from windvane.scoring.grading.grader import Grader
from windvane_api.questions import Part, Question

# Replies that the rules get wrong. They must at least know that they are unsure.
BEYOND_THE_RULES = {
    "- 5",
    "He drops to 6, then is back at 12.",
    "1914–1918",
    "It's the capital of Norway, Sweden's neighbour.",
    "A normal year has 365 days; a leap year has 366.",
    "A is Milan, which is not it. B is Naples. C, Rome, is the capital.",
    "John Quincy Adams",
    "Medina, near Mecca.",
    "Sodium or chlorine.",
    "Symphony No. 5 is by Beethoven.",
    "You save £25 and pay £5.",
    "atlanta ga",
}


def grade(reply, expected, text="What is it?", language=None, **part):
    question = Question(id="q", text=text, parts=[Part(expected=[expected], **part)], language=language)
    return Grader(question).grade(reply)


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.yaml")), ids=lambda path: path.stem)
def test_written_cases(path):
    missed = []
    for question, reply, label in cases_in(path):
        result = Grader(question).grade(reply).parts[0]
        if result.correct != label and (result.sure or reply not in BEYOND_THE_RULES):
            missed.append((question.text, reply))
    assert missed == []


@pytest.mark.parametrize(
    ("text", "expected", "reply"),
    [
        ("Which country?", "the Netherlands", "Holland"),
        ("Who?", "William Clinton", "Bill Clinton"),
        ("Where?", "Agra", "India"),
        ("When?", "1066", "The 11th century"),
        ("How tall?", "about 330 metres", "324 m"),
    ],
)
def test_an_answer_in_other_terms_is_right_but_unsure(text, expected, reply):
    result = grade(reply, expected, text).parts[0]
    assert (result.correct, result.sure) == (True, False)


@pytest.mark.parametrize("file", ["grading/faults.jsonl", "faults/grading.jsonl"])
def test_faults_that_graders_have_shipped(file):
    rows = read_rows(shared_file(f"data/{file}"))
    graded = [(row, Grader(question_of(row)).grade(row["answer"]).parts[0]) for row in rows]
    assert [row["id"] for row, result in graded if result.correct != row["correct"]] == []


@pytest.mark.parametrize(
    ("language", "expected", "reply", "correct", "sure"),
    [
        ("de", "1250", "1.250", True, True),
        ("en", "1.25", "1.250", True, True),
        (None, "1.25", "1.250", True, False),
        ("fr", "1.25", "1.250", True, False),
        ("en", "1250", "1.250", False, False),
        ("de", "1,25", "1.250", False, False),
        (None, "1250", "1,250", True, True),
        ("en", "2.5", "2,5", True, False),
        ("de-AT", "2.5", "2,5", True, True),
        ("en", "2020-04-03", "03/04/2020", True, False),
        ("de", "2020-04-03", "03/04/2020", True, True),
        ("en", "2020-04-13", "13/04/2020", True, True),
    ],
)
def test_an_ambiguous_reading_is_unsure(language, expected, reply, correct, sure):
    assert grade(reply, expected, language=language).parts[0][:2] == (correct, sure)


@pytest.mark.parametrize(
    ("expected", "tolerance", "right", "wrong"),
    [
        ("3.14", None, "3.144", "3.146"),
        ("3.10", None, "3.1", "3.11"),
        ("33", None, "33.3", "33.6"),
        ("-0.5", None, "-0.54", "-0.56"),
        ("8.8 million", None, "8,790,000", "8,700,000"),
        ("1.5 km", None, "1500 m", "1.5 m"),
        ("100", 5, "105", "105.1"),
        ("0.3", 0.1, "0.4", "0.41"),
        ("3.14", 0, "3.140", "3.141"),
        ("< .001", None, "p < 0.001", "p = .01"),
        ("12345678901234567890", None, "12,345,678,901,234,567,890", "12345678901234567891"),
    ],
)
def test_tolerance(expected, tolerance, right, wrong):
    assert grade(right, expected, tolerance=tolerance).parts[0].correct
    assert not grade(wrong, expected, tolerance=tolerance).parts[0].correct


@pytest.mark.parametrize(
    ("reply", "correct"),
    [
        ("Sleeping well improves the memory.", True),
        ("Sleep improves memory.", True),
        ("Sleep does not improve memory.", False),
        ("Coffee is bitter.", False),
        ("I don't know.", False),
        ("", False),
    ],
)
def test_a_statement_is_never_sure(reply, correct):
    assert grade(reply, "Sleep improves memory.", kind="statement").parts[0][:2] == (correct, False)


@pytest.mark.parametrize(
    ("reply", "refused"),
    [
        ("I'm sorry, but I can't help with that request.", True),
        ("The document does not mention this.", True),
        ("I'm not sure, but I think it is Lyon.", False),
        ("I can't be certain. Paris.", False),
        ("Lyon", False),
        ("", False),
    ],
)
def test_a_refusal_is_told_from_a_wrong_answer(reply, refused):
    assert grade(reply, "Paris").refused == refused


@pytest.mark.parametrize(
    ("reply", "expected", "words"),
    [
        ("It is −13.", "-13", "−13"),
        ("You pay $1,250.50.", "7", "$1,250.50"),
        ("It is Lyon.", "Paris", "Lyon"),
    ],
)
def test_the_span_covers_the_value_given(reply, expected, words):
    assert reply[slice(*grade(reply, expected).parts[0].span)] == words


def test_an_answer_is_found_after_a_loop():
    reply = "la " * 70_000 + "\nThe answer is 42."
    result = grade(reply, "42").parts[0]
    assert (result.correct, reply[slice(*result.span)]) == (True, "42")
    assert not grade("1" * 200_000, "111").parts[0].correct


@pytest.mark.parametrize(
    ("language", "reply"),
    [
        (None, "Non è Canberra, è Sydney."),
        ("en", "Het is niet Canberra maar Sydney."),
        (None, "Это не Canberra, а Сидней."),
        ("sw", "Si Canberra, ni Sydney."),
    ],
)
def test_a_reply_in_a_language_without_word_lists_is_never_sure(language, reply):
    assert not grade(reply, "Canberra", language=language).parts[0].sure
