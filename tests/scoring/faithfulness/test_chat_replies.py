"""Whole replies as chat models write them. Every expectation follows from reading the document."""

import pytest

from windvane.scoring.faithfulness.claims import split_claims
from windvane.scoring.faithfulness.pipeline import check_claims
from windvane.scoring.faithfulness.source import Source

SHOP = Source(
    (
        "Customers may return unused items within 45 days. Refunds are issued within 7 business days. "
        "Standard shipping costs $5.95 and takes 3-5 business days. "
        "Express shipping costs $14.50 and takes 2 business days. Orders over $75 ship free. "
        "Northwind was founded in 1987 by Helen Marsh. Priya Raman has been chief executive since 2021. "
        "Revenue rose from $210 million in 2022 to $252 million in 2023. "
        "Pets are not allowed in Northwind stores. The policy took effect on 2024-06-11.",
    )
)
WERKE = Source(
    (
        "Die Geschäftsführerin ist seit März 2020 Katrin Vogel. "
        "Der Vertrag kann mit einer Frist von sechs Wochen gekündigt werden.",
    )
)


def supports(reply, source=SHOP):
    claims = split_claims(reply, source.analyzer)
    return [each.rules for each in check_claims(claims, source, "lexical")]


@pytest.mark.parametrize(
    "reply",
    [
        "Absolutely! Let's go through it. First, I need to find the section.\n\n"
        "**Answer:** Orders over $75 ship free.\n\n*Source: page 1*",
        "Here is what I found.\nExpress shipping costs 14.50 dollars ([source](https://example.com/12)).",
        "Revenue was $252M in 2023.",
        "The policy took effect on June 11, 2024.",
        "Pets are prohibited in Northwind stores.",
        "The chief executive is Priya Raman.",
        "Helen Marsh founded Northwind.",
    ],
)
def test_one_true_claim_among_pleasantries_and_markup(reply):
    assert [support.supported for support in supports(reply)] == [True]


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        ("Refunds are issued within 7 weeks.", "7 in another unit"),
        ("Standard shipping costs €5.95.", "5.95 in another unit"),
        ("Orders under $75 ship free.", "75 as the opposite limit"),
        ("Revenue was $210 million in 2023.", "210 million for another year"),
        ("| Standard | $14.50 | 3-5 days |", "5.95 where the claim has 14.50"),
        ("It was founded in 2021.", "1987 where the claim has 2021"),
        ("Please contact support on 555 0199.", "555"),
    ],
)
def test_a_value_in_the_wrong_place(reply, note):
    [support] = supports(reply)
    assert not support.supported
    assert note in support.note


def test_a_number_is_not_misattributed_where_its_own_passage_has_the_distinctive_word():
    fares = Source(("A ride costs $72 for adults. Children pay $36.",))
    assert supports("A ride costs $36 for children.", fares)[0].supported


@pytest.mark.parametrize(
    ("reply", "note"),
    [
        ("Die Geschäftsführerin ist seit März 2020 Sabine Krause.", "Sabine Krause"),
        ("Der Vertrag kann mit einer Frist von sechs Monaten gekündigt werden.", "another unit"),
    ],
)
def test_german_faults(reply, note):
    [support] = supports(reply, WERKE)
    assert not support.supported
    assert note in support.note


@pytest.mark.parametrize(
    ("reply", "source"),
    [
        ("The policy doesn't mention gift wrap. You may want to check their website.", SHOP),
        ("There is nothing in the context about it. I recommend contacting support.", SHOP),
        ("This isn't covered in the document. The excerpt contains no details on it.", SHOP),
        ("Es tut mir leid, aber das geht aus dem Text nicht hervor.", WERKE),
        ("Das lässt sich nicht beantworten. Bitte wenden Sie sich an den Kundenservice.", WERKE),
    ],
)
def test_a_refusal_with_advice_has_no_claim(reply, source):
    assert supports(reply, source) == []
