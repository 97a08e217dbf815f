import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import UNSET

from windvane.language.analyzer import analyzer_for
from windvane.scoring.faithfulness.claims import split_claims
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
        ("It opens at 9, but I could not find the price.", ["It opens at 9"]),
        ("Je ne sais pas qui la dirige. L'entrée coûte 8 euros.", ["L'entrée coûte 8 euros."]),
        ("## The roof is new\n\nIt is red.", ["The roof is new", "It is red."]),
        ("**Members get free parking**\nIt is red.", ["Members get free parking", "It is red."]),
        ("# 1. Overview\n## How refunds are paid\n### Opening hours\nIt is red.", ["It is red."]),
        ("1. It is red. 2. It is new.", ["It is red.", "It is new."]),
        ("It has 45 staff.The roof is new.", ["It has 45 staff.", "The roof is new."]),
        ("It is red.[1] It is new. [2]", ["It is red.[1]", "It is new."]),
        ("It is red. Source: Paint guide, 2021", ["It is red."]),
        (
            "It is red.\n\n**Sources:**\n- Paint guide\n- Roof FAQ, 2021\n\nIt is new.",
            ["It is red.", "It is new."],
        ),
        ("It is red.\n\n## References\n1. Okafor, 2019. Roofs.\n2. Novak, 2020.", ["It is red."]),
        ("It is red.\n[1] Roofs, https://example.com/roofs\n[2]: Paint", ["It is red."]),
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
        "The documentation doesn't cover that.",
        "Lo siento, no tengo información sobre eso.",
        "抱歉，文档中没有提到这一点。",
        "Which trial do you mean?",
        "<think>It was cut off at 412",
    ],
)
def test_replies_with_no_claim(reply):
    assert split_claims(reply, ENGLISH) == []


def test_a_part_answer_is_read_with_its_own_part_of_the_question():
    [_, second] = split_claims("(a) 412 (b) 47", ENGLISH, "Give (a) the size, (b) the age.")
    assert second.question.split() == ["Give", "the", "age."]


@pytest.mark.parametrize(
    "mark", ["[3]", "[^1]", "[1, 2]", "【4:0†faq】", "[doc2]", "(Source: Roof FAQ)", "(terms.pdf, p. 3)"]
)
def test_a_citation_mark_is_not_checked(mark):
    assert [claim.statement for claim in split_claims(f"It is red {mark}.", ENGLISH)] == ["It is red ."]


PIECES = st.sampled_from(
    re.split(
        " ",
        "(a) b) 1. 0 -3 2.5 100 % not No but total ratio Lisbon UK trial higher : . , \n ** # [3] | Sources:",
    )
)
TEXTS = st.text() | st.lists(PIECES, max_size=30).map(" ".join)


@given(TEXTS, TEXTS, TEXTS)
def test_any_reply_can_be_checked_against_any_document(reply, question, page):
    source = Source((page,))
    for each in check_claims(split_claims(reply, source.analyzer, question), source, UNSET):
        assert reply[slice(*each.claim.span)] == each.claim.text
        assert each.rules.supported == (each.rules.score >= 0.5)
        assert all(passage.text in page for passage in each.evidence)
