"""The checker reads each number as the grader does. Every value here is plain arithmetic."""

import pytest

from windvane.scoring.faithfulness.lexical import check_reply
from windvane.scoring.faithfulness.source import Source
from windvane.scoring.grading.grader import Grader
from windvane_api.questions import Part, Question

# A form, its value in digits, and another number.
FORMS = [
    ("1 250", "1250", "1 350"),
    ("1 250", "1250", "250"),
    ("1\u202f250", "1250", "1251"),
    ("1'250", "1250", "125"),
    ("１２５０", "1250", "1205"),
    ("1,25,000", "125000", "12500"),
    ("5k", "5,000", "5"),
    ("5k", "5,000", "6k"),
    ("2.5M", "2,500,000", "2.5"),
    ("1.2 bn", "1,200,000,000", "1.2 million"),
    ("two point five", "2.5", "two point six"),
    ("two point five", "2.5", "5"),
    ("twelve hundred and fifty", "1250", "50"),
    ("nineteen eighty-nine", "1989", "89"),
    ("a dozen", "12", "13"),
    ("half a dozen", "6", "12"),
    ("1.25e3", "1250", "1.25"),
    ("3 × 10⁴", "30000", "3 × 10⁵"),
    ("2^6", "64", "6"),
    ("3/4", "0.75", "0.25"),
    ("three quarters", "0.75", "one quarter"),
    ("¾", "0.75", "¼"),
    ("2½", "2.5", "3½"),
    ("2 1/4", "2.25", "4"),
    ("two and a half", "2.5", "three and a half"),
    ("one and a half million", "1,500,000", "500,000"),
    ("one and a quarter billion", "1,250,000,000", "1,000,000,000"),
    ("2 1/2 million", "2,500,000", "2,000,000"),
    ("2½ million", "2,500,000", "500,000"),
    ("half a million", "500,000", "1,000,000"),
    ("a quarter million", "250,000", "1,000,000"),
    ("three quarters of a million", "750,000", "1,000,000"),
    ("two million and a half", "2,500,000", "2,000,000"),
    ("a dozen and a half", "18", "12.5"),
    ("minus five", "-5", "minus six"),
    (r"$\frac{3}{4}$", "0.75", r"$\frac{1}{8}$"),
    (r"\boxed{1{,}250}", "1250", "250"),
    ("XXVI", "26", "XXVII"),
]


def is_supported(claim, document):
    [support] = check_reply([(claim, "")], Source((document,)))
    return support.supported


@pytest.mark.parametrize(("form", "digits", "other"), FORMS)
def test_a_form_is_its_value_in_a_grade_a_claim_and_a_document(form, digits, other):
    def sentence(number):
        return f"The final score was {number} on the test."

    question = Question(id="q", text="What was the final score?", parts=[Part(expected=[digits])])
    assert Grader(question).grade(form).parts[0].correct
    assert is_supported(sentence(form), sentence(digits))
    assert is_supported(sentence(digits), sentence(form))
    assert not is_supported(sentence(other), sentence(form))
    assert not is_supported(sentence(other), sentence(digits))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The trial enrolled 1 250 adults", "The trial enrolled 1250 adults"),
        ("The trial enrolled 5k adults.", "The trial enrolled 5,000 adults."),
        ("The fund holds $2B.", "The fund holds $2 billion."),
        ("The fund holds $5 m.", "The fund holds $5 million."),
        ("The fund holds $5 K.", "The fund holds $5,000."),
        ("The firm offers a 401k plan.", "The firm offers a 401(k) plan."),
        ("Patients took vitamin B12.", "Patients took vitamin B-12."),
        ("The fee is Rs50 a month.", "The fee is Rs 50 a month."),
        ("CO2 levels rose.", "CO₂ levels rose."),
        ("The room has 20 m2.", "The room has 20 m²."),
        ("Half of the adults slept well.", "50% of the adults slept well."),
        ("A third of the adults slept well.", "33% of the adults slept well."),
        ("The drug helped 3/4 of the adults.", "The drug helped 75 per cent of the adults."),
        ("The walk took 2 hours 30 minutes.", "The walk took 2.5 hours."),
        ("The lake was 5 degrees below zero.", "The lake was -5 degrees."),
        ("The shop closes at 6 p.m.", "The shop closes at 18:00."),
        ("The shop opened on 2024-06-11.", "The shop opened on June 11, 2024."),
        ("The shop opened on 11.06.2024.", "The shop opened on 11 June 2024."),
        ("Die Studie hatte zwei Komma fünf Jahre gedauert.", "Die Studie hatte 2,5 Jahre gedauert."),
    ],
)
def test_two_forms_support_each_other(first, second):
    assert is_supported(first, second)
    assert is_supported(second, first)


@pytest.mark.parametrize(("form", "digits"), [("1 250", "1250"), ("5k", "5000"), ("two point five", "2.5")])
@pytest.mark.parametrize("kind", ["auto", "number", "text"])
def test_a_short_answer_is_right_and_supported_whichever_side_has_the_form(form, digits, kind):
    for said, true in ((form, digits), (digits, form)):
        question = Question(id="q", text="How many adults?", parts=[Part(expected=[true], kind=kind)])
        assert Grader(question).grade(f"{said} adults").parts[0].correct
        assert is_supported(f"{said} adults", f"The trial enrolled {true} adults")


def test_a_label_after_a_price_is_no_billion():
    assert is_supported("The pen costs $5.", "The pen costs a) $5 b) $7 in gold.")


def test_a_short_answer_with_spaced_thousands_is_supported():
    assert is_supported("1 250 adults", "The trial enrolled 1250 adults")
    assert is_supported("1 250", "The trial enrolled 1250 adults")


@pytest.mark.parametrize(
    ("claim", "document"),
    [
        ("Half of the adults slept well.", "75% of the adults slept well."),
        ("The walk took 2 hours 30 minutes.", "The walk took 2.5 days."),
        ("The lake was minus 5 degrees.", "The lake was 5 degrees."),
        ("The shop opened on 2024-06-11.", "The shop opened on June 12, 2024."),
        ("The pressure was 120/80.", "The pressure was 150/100."),
        ("The pressure was 1.5.", "The pressure was 120/80."),
        ("The drug helped 30/40 patients.", "The drug helped 15/20 patients."),
        ("The drug helped 15/20 patients.", "The drug helped 3/4 patients."),
        ("The gene p53 was mutated in most lung tumours.", "The gene p63 was mutated in most lung tumours."),
        ("The app needs v2 of the payment tool to run.", "The app needs v3 of the payment tool to run."),
    ],
)
def test_another_value_is_unsupported(claim, document):
    assert not is_supported(claim, document)


@pytest.mark.parametrize(
    ("claim", "document"),
    [
        ("30 women stopped smoking.", "Of the women, 30/392 stopped smoking."),
        ("393 women were randomised.", "Women randomised 391 393\nAge 27 28"),
        ("393 women were randomised.", "Women randomised\t391\t393\tin all"),
        ("Refunds are issued once the parcel arrives.", "Refunds are issued when the parcel arrives."),
        ("A third party handles refunds.", "Refunds are handled by a third party."),
        ("The trial was led in Lisbon.", "The trial was led in Lisbon² by nurses."),
        ("The model's R² was 0.5.", "The model's R-squared was 0.5."),
        ("It opened in 2015.", "It opened in 2015³ with nurses."),
        ("About half of the adults slept well.", "48% of the adults slept well."),
    ],
)
def test_what_only_looks_like_one_number_is_still_supported(claim, document):
    assert is_supported(claim, document)
