import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from windvane.language.analyzer import analyzer_for
from windvane.scoring.faithfulness.claims import question_for_part, split_claims
from windvane.scoring.faithfulness.pipeline import check_claims
from windvane.scoring.faithfulness.source import Source

ENGLISH = analyzer_for("en")


@pytest.mark.parametrize(
    ("reply", "claims"),
    [
        ("It began in 2019. Dr. Okafor led it.", ["It began in 2019.", "Dr. Okafor led it."]),
        (
            "Sure! Here are the answers:\n**(a)** 412\n**(b)** Lisbon; (c) No.\nI hope this helps!",
            ["412", "Lisbon"],
        ),
        ("a) 412, b) -3", ["412", "-3"]),
        ("1. 412\n2. 380\n3. 7", ["412", "380", "7"]),
        ('{"a": 412, "b": 380}', ["412", "380"]),
        ("| Group | Adults |\n|---|---|\n| Therapy | 230 |", ["Therapy | 230"]),
        ("## Results\n**Key findings**\n- Sleep improved", ["Sleep improved"]),
        ("(a) How many were enrolled? 412", ["412"]),
        ("<think>It may be 9.</think>It is 412.", ["It is 412."]),
        ("The text does not state the cost, but it was $5.", ["it was $5."]),
    ],
)
def test_claims(reply, claims):
    assert [claim.text for claim in split_claims(reply, ENGLISH)] == claims


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Yes, it did.",
        "The answer is B.",
        "I don't know.",
        "I’m sorry, but I couldn’t find any information about the Harbour trial.",
        "The document does not mention the budget.",
        "Which trial do you mean?",
        "<think>It was cut off at 412",
    ],
)
def test_replies_with_no_claim(reply):
    assert split_claims(reply, ENGLISH) == []


def test_a_part_answer_is_read_with_its_own_part_of_the_question():
    [_, second] = split_claims("(a) 412 (b) 47", ENGLISH)
    assert question_for_part("Give (a) the size, (b) the age.", second.part).split() == [
        "Give",
        "the",
        "age.",
    ]


PIECES = st.sampled_from(
    re.split(" ", "(a) b) 1. 0 -3 2.5 100 % not No but total ratio Lisbon UK trial higher : . , \n ** # [3]")
)
TEXTS = st.text() | st.lists(PIECES, max_size=30).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_reply_can_be_checked_against_any_document(reply, question, page):
    source = Source((page,))
    for each in check_claims(split_claims(reply, source.analyzer), question, source, for_judge=True):
        assert reply[slice(*each.claim.span)] == each.claim.text
        assert each.supported == (each.lexical.score >= 0.5)
        assert all(passage.text in page for passage in each.evidence)
