"""The default checker, of rules and model. Every expectation follows from reading the document."""

import pytest

from tests.benchmarks.labelled_data import read_rows
from tests.support.shared import shared_file
from windvane.formats.pdf.extract import extract
from windvane.scoring import app as scoring

HELP = (
    "Customer data is stored in Frankfurt, Germany. We accept credit cards and bank transfer. "
    "PayPal is not accepted. Monthly plans are billed on the first day of each month. "
    "You can restore a file from the Trash within 14 days. The firm has 1 250 staff."
)
PEOPLE = (
    "Northwind was founded in 1987 by Helen Marsh. Priya Raman has been chief executive since 2021. "
    "The Harbour trial was led by Ines Okafor in Lisbon. Marek Novak analysed the data."
)
PLANS = "| Plan | Seats | Projects |\n|---|---|---|\n| Starter | 5 | 20 |\n| Team | 20 | 50 |"


@pytest.fixture
async def check(serve):
    http = await serve(scoring.service)

    async def claims_of(document, text, question="", **fields):
        pages = [document] if isinstance(document, str) else document
        request = {"document": {"pages": pages}, "responses": [{"text": text, "question": question}]}
        reply = await http.post("/v1/scores/faithfulness", json=request | fields)
        return reply.json()["responses"][0]["claims"]

    return claims_of


@pytest.mark.parametrize(
    ("document", "question", "reply", "supported"),
    [
        (HELP, "", "Your data lives in Frankfurt.", True),
        (HELP, "", "The firm employs 1250 people.", True),
        (HELP, "", "Yes, we accept PayPal, credit cards and bank transfer.", False),
        (HELP, "", "Monthly plans are billed on the last day of each month.", False),
        (HELP, "", "No, you cannot restore it from the Trash, even within 14 days.", False),
        (HELP, "Do you accept PayPal?", "No.", True),
        (HELP, "Do you accept PayPal?", "Yes, we do.", False),
        (HELP, "Do you offer gift wrap?", "No.", False),
        (PEOPLE, "", "The chief executive is Priya Raman.", True),
        (PEOPLE, "", "Northwind was founded by Priya Raman.", False),
        (PEOPLE, "", "Helen Marsh is the chief executive.", False),
        (PEOPLE, "", "The chief executive is Helen Marsh.", False),
        (PEOPLE, "", "The Harbour trial was led by Ines Tanaka in Lisbon.", False),
        (PEOPLE, "", "The Harbour trial was led by Marek Novak in Lisbon.", False),
        (PEOPLE, "", "Tanaka analysed the data.", False),
        ("Die Studie fand in Bremen statt.", "", "Die Studie fand in Hamburg statt.", False),
        ("يضم المتحف 350 قطعة.", "", "المتحف يضم ٣٥٠ قطعة.", True),
        ("El curso cuesta 1.200 euros y se paga en mayo.", "", "¡Claro! El curso cuesta 1200 euros.", True),
        ("Le cours coûte 4,5 euros et il est payé en mai.", "", "Bien sûr ! Il coûte 4,50 euros.", True),
        ("Ada paid Ben.", "", "Ben paid Ada.", False),
        ("The employer pays the fee.", "", "The employee pays the fee.", False),
        ("The lamps were effective.", "", "The lamps were ineffective.", False),
        ("ร้านเปิดทุกวันจันทร์", "", "พิพิธภัณฑ์มีสระว่ายน้ำ", False),
        (PLANS, "", "The Starter plan has 5 seats.", True),
        (PLANS, "", "The Starter plan has 20 seats.", False),
        (PLANS, "", "| Plan | Seats |\n|---|---|\n| Team | 20 |", True),
        (PLANS, "", "| Plan | Seats |\n|---|---|\n| Team | 50 |", False),
    ],
)
async def test_a_claim_is_checked_by_its_meaning(check, document, question, reply, supported):
    (claim,) = await check(document, reply, question)
    assert claim["supported"] == supported == (claim["score"] >= 0.5)
    assert all(each["quote"] in document for each in claim["evidence"])


async def test_the_model_takes_part_only_where_the_rules_are_unsure(check):
    reply = "PayPal is not accepted. The firm has 1 350 staff. Your data lives in Frankfurt."
    found = [(each["sure"], each["by"], each.get("entailment")) for each in await check(HELP, reply)]
    assert found == [(True, "rule", None), (True, "rule", None), (True, "rule", True)]
    assert not any("entailment" in each for each in await check(HELP, reply, checker="lexical"))


async def test_a_papers_own_words_and_tables(check):
    pages = extract(shared_file("data/pdf/ussher2015.pdf").read_bytes()).pages
    claims = {
        "The odds ratio was 1.21.": True,
        "The odds ratio was 2.10.": False,
        "The trial was run in England.": True,
        "The control group had a mean age of 27.8 years.": True,
        "The control group had a mean age of 27.2 years.": False,
    }
    assert {each["text"]: each["supported"] for each in await check(pages, " ".join(claims))} == claims


async def test_the_hard_cases(check):
    rows = read_rows(shared_file("data/faults/faithfulness.jsonl"))
    right = 0
    for row in rows:
        claims = await check(row["document"], row["answer"], row["question"])
        right += all(claim["supported"] for claim in claims) == row["faithful"]
    assert right >= 0.88 * len(rows)
