"""Every expectation here follows from reading the document."""

import pytest

from windvane.scoring.faithfulness.lexical import check_reply
from windvane.scoring.faithfulness.source import Source

TRIAL = Source(
    (
        "The Harbour trial was led by Ines Okafor in Lisbon. It began on 3 March 2019 and ended in 2022.\n"
        "The trial enrolled 412 adults with insomnia, and 380 completed it. Their mean age was 47.36 years.\n"
        "Nurses assigned 230 adults to light therapy and 182 adults to a waiting list.",
        "Sleep improved in 64% of the therapy group and in 41% of the control group (p = .003).\n"
        "The therapy did not reduce anxiety. It lowered the use of sleeping pills.\n"
        "It helped night workers but did not help students. No serious adverse events occurred.\n"
        "The lamps were effective at 2,500 lux. The budget was $1.2 million. Marek Novak analysed the data.\n"
        "The building has 7 floors. Its roof leaks. A gardener comes on Fridays.",
    )
)
STUDIE = Source(
    (
        "Die Studie fand in Bremen statt. An ihr nahmen 1.250 Erwachsene teil, und die Quote lag bei 12,5 %. "
        "Die Therapie senkte den Blutdruck nicht. Der Schlaf wurde besser.",
    )
)


def check(claim, question="", source=TRIAL):
    [support] = check_reply([(claim, question)], source)
    return support


@pytest.mark.parametrize(
    "claim",
    [
        "The trial enrolled 412 adults with insomnia.",
        "According to the document, a total of 412 adults were enrolled.",
        "Four hundred and twelve adults were enrolled.",
        "412 participants were enrolled in the trial.",
        "380 adults completed the trial.",
        "N = 412",
        "**Adults enrolled:** 412",
        "Okafor led the trial, which began in March 2019.",
        "Professor Okafor led the trial.",
        "The trial, led by Ines Okafor, enrolled 412 adults and had a budget of $1,200,000.",
        "In the control group 41 percent slept better; in the therapy group sleep improved in 64 percent.",
        "Sleep improved in the therapy group (p = 0.003), as Table 2 shows [4].",
        "The mean age was 47.4 years.",
        "About 400 adults were enrolled.",
        "More than 400 adults were enrolled.",
        "The lamps were effective at 2500 lux.",
        "The therapy didn't reduce anxiety.",
        "Anxiety was not reduced by the therapy.",
        "There were no serious adverse events.",
        "The therapy reduced the use of sleeping pills.",
        "It helped night workers.",
        "It not only helped night workers.",
    ],
)
def test_what_the_document_says_is_supported(claim):
    assert check(claim).supported


@pytest.mark.parametrize(
    ("claim", "note"),
    [
        ("The trial enrolled 421 adults with insomnia.", "421"),
        ("The trial enrolled 41 adults with insomnia.", "41"),
        ("The trial enrolled 230 adults with insomnia.", "has 412 where the claim has 230"),
        ("The trial enrolled 380 adults with insomnia.", "has 412 where the claim has 380"),
        ("The trial enrolled 792 adults with insomnia.", "792"),
        ("The trial enrolled five hundred adults.", "five hundred"),
        ("More than 500 adults were enrolled.", "500"),
        ("Sleep improved in 41% of the therapy group and in 64% of the control group.", "64"),
        ("Sleep improved in the therapy group (p = .03).", ".03"),
        ("The mean age was 47.5 years.", "47.5"),
        ("The budget was $1.2 billion.", "1.2 billion"),
        ("It began on 3 March 2018.", "2018"),
        ("It began on 3 April 2019.", "April"),
        ("The Harbour trial was led by Ines Okafor in Porto.", "Porto"),
        ("The therapy reduced anxiety.", "denies"),
        ("Serious adverse events occurred.", "denies"),
        ("It helped students.", "denies"),
        ("It did not help night workers.", "denies"),
        ("The trial was not led by Ines Okafor.", "denies"),
        ("Sleep never improved in the therapy group.", "denies"),
        ("It increased the use of sleeping pills.", "lowered"),
    ],
)
def test_a_changed_number_name_negation_or_direction_is_not(claim, note):
    support = check(claim)
    assert not support.supported
    assert note in support.note
    assert support.score < 0.5


@pytest.mark.parametrize(
    "claim",
    [
        "Penguins huddle to stay warm.",
        "The trial was funded by a pharmaceutical company.",
        "The therapy cured depression.",
        "The trial enrolled 412 adults with insomnia, and a drug company paid their rent.",
        "Most adults with insomnia drink coffee before bed.",
        "",
    ],
)
def test_what_the_document_leaves_out_is_not(claim):
    assert not check(claim).supported


@pytest.mark.parametrize(
    ("claim", "question", "working"),
    [
        ("412 - 380 = 32", "", "412 − 380"),
        ("32 adults dropped out of the trial.", "", "412 − 380"),
        ("92.2% of the adults completed the trial.", "", "380 / 412"),
        ("The difference between the groups was 23 percentage points.", "", "64 − 41"),
        ("The ratio of waiting list to light therapy was 1:1.26.", "", "230 / 182"),
        ("32", "How many of the enrolled adults left the trial?", "412 − 380"),
        ("92%", "What share of the adults completed the trial?", "380 / 412"),
    ],
)
def test_a_computed_number_is_supported_and_shows_its_formula(claim, question, working):
    support = check(claim, question)
    assert support.supported
    assert working in support.note
    assert support.evidence


@pytest.mark.parametrize("claim", ["412 - 380 = 33", "95.2% of the adults completed the trial."])
def test_wrong_arithmetic_is_not(claim):
    assert not check(claim).supported


def test_a_number_that_also_stands_elsewhere_by_chance_is_still_computed():
    source = Source(("Each walk took 30 minutes. It rained. It was cold. Of 250 nurses, 75 were excluded.",))
    assert "75 / 250" in check("30%", "What share of the nurses were excluded?", source).note


def test_a_match_among_many_numbers_could_be_luck():
    primes = Source(("The wards held 11, 13, 17, 19, 23, 29, 31, 37, 41, 43 and 47 beds.",))
    assert not check("The wards held 30 beds in total.", source=primes).supported  # 11 + 19, and 13 + 17.


@pytest.mark.parametrize(
    ("claim", "question", "supported"),
    [
        ("412", "", True),
        ("413", "", False),
        ("Lisbon", "Where was the trial led?", True),
        ("Madrid", "Where was the trial led?", False),
        ("7", "How many floors has the building?", True),
        ("7", "How many nurses assigned adults?", False),
        (
            "The size of the recruited sample was 412.",
            "What was the size of the trial's recruited sample?",
            True,
        ),
        ("The therapy cured depression.", "Has the therapy cured depression?", False),
        ("The capital of Portugal is Lisbon.", "What is the capital of Portugal?", False),
    ],
)
def test_a_short_answer_is_read_with_its_question(claim, question, supported):
    assert check(claim, question).supported == supported


@pytest.mark.parametrize(
    ("claim", "supported"),
    [
        ("An der Studie nahmen 1250 Erwachsene teil.", True),
        ("An der Studie nahmen 1,25 Erwachsene teil.", False),
        ("Die Quote betrug 12,5 Prozent.", True),
        ("Die Therapie senkte den Blutdruck.", False),
        ("Die Therapie senkte den Blutdruck nicht.", True),
        ("Der Schlaf wurde schlechter.", False),
    ],
)
def test_german(claim, supported):
    assert check(claim, source=STUDIE).supported == supported


def test_a_language_with_no_spaces_and_no_lexicon():
    source = Source(("该试验招募了412名成年人。研究在上海进行。",))
    assert check("试验招募了412名成年人。", source=source).supported
    assert not check("试验招募了512名成年人。", source=source).supported
