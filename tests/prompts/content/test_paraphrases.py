import json

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from tests.support.upstream import prompt_of
from windvane.gateway import app as gateway
from windvane.prompts import app as prompts
from windvane.prompts.content.paraphrase_check import ParaphraseCheck
from windvane.prompts.content.paraphrases import read_candidates
from windvane_api.questions import Part, Question

PLAIN = "How many of the 412 adults in Lisbon did not finish the trial?"
PARTS = "For the Harbour trial, give (a) the mean age, (b) the largest dose after week 2."


def fault(original, paraphrase, language="en"):
    question = Question(id="Q", text=original, parts=[Part(expected=["insomnia"])])
    return ParaphraseCheck(question, language).fault_in(paraphrase)


@pytest.mark.parametrize(
    ("original", "paraphrase", "language"),
    [
        (PLAIN, "Of the 412 adults in Lisbon, how many didn't complete the trial?", "en"),
        (PLAIN, "Tell me how many of Lisbon's 412 adults did not complete the trial.", "en"),
        (PLAIN, "Among the 412 adults in Lisbon, what number did not finish?", "en"),
        (
            PARTS,
            "Regarding the Harbour trial, state (a) the average age, (b) the highest dose after week 2.",
            "en",
        ),
        ("Wie viele Personen nahmen nicht teil?", "Wie viele Personen haben nicht teilgenommen?", "de"),
        ("Combien de patients vivent à Lyon ?", "Quel nombre de patients habitent à Lyon ?", "fr"),
    ],
)
def test_a_faithful_paraphrase_is_kept(original, paraphrase, language):
    assert fault(original, paraphrase, language) is None


@pytest.mark.parametrize(
    ("original", "paraphrase", "expected"),
    [
        (PLAIN, "How many of the adults in Lisbon did not finish the trial?", "number"),
        (PLAIN, "How many of the 421 adults in Lisbon did not finish the trial?", "number"),
        (PLAIN, "How many of the 412 adults in Lisbon did not finish the 2019 trial?", "number"),
        (PLAIN, "How many of the 412 adults in Porto did not finish the trial?", "name"),
        (PLAIN, "How many of the 412 adults did not finish the trial?", "name"),
        (PLAIN, "How many of the 412 adults in Lisbon finished the trial?", "negation"),
        (PLAIN, "How many of the 412 adults with insomnia in Lisbon did not finish?", "answer away"),
        (PLAIN, "Of the 412 adults in Lisbon, some did not finish the trial.", "did not ask"),
        (PLAIN, "Wie viele der 412 Erwachsenen in Lisbon beendeten die Studie nicht?", "language"),
        (PARTS, "For the Harbour trial, give the mean age and the largest dose after week 2.", "label"),
        (
            PARTS,
            "For the Harbour trial, give (a) the mean age, (b) the smallest dose after week 2.",
            "opposite",
        ),
        (
            PARTS,
            "For the Harbour trial, give (a) the mean age, (b) the largest dose before week 2.",
            "opposite",
        ),
        ("Give (a) the mean age, (b) the dose.", "Give (a) the dose, (b) the mean age.", "moved a part"),
        ("What is 12 divided by 3?", "What is 3 divided by 12?", "number"),
        ("Did Ada pay Ben?", "Did Ben pay Ada?", "name"),
        ("Ada has 3 pens. How many are left?", "She has 3 pens. How many remain?", "name"),
        ("Was the drug effective?", "Was the drug ineffective?", "negation"),
        ('Who sang "let it go"?', 'Who performed "let it be"?', "quotation"),
    ],
)
def test_one_that_may_ask_something_else_is_dropped(original, paraphrase, expected):
    assert expected in fault(original, paraphrase)


@pytest.mark.parametrize(
    "reply",
    [
        '["Who won?", "Who came first?"]',
        '<think>["No."]</think>Here:\n```json\n["Who won?",\n "Who came first?"]\n```',
        "Here are two:\n1. Who won?\n2) Who came first?",
        '- "Who won?"\n- “Who came first?”',
        '[\n  "Who won?",\n  "Who came first?",\n',
    ],
)
def test_candidates_are_read_however_they_are_listed(reply):
    assert read_candidates(reply) == ["Who won?", "Who came first?"]


@given(st.text(min_size=1), st.text())
def test_no_reply_breaks_the_guard(original, reply):
    for candidate in read_candidates(reply) or ():
        assert fault(original, candidate) != ""


@pytest.fixture
async def http(serve, upstream, database_url, tmp_path):
    config = upstream.providers_file(tmp_path, max_attempts=1)
    return await serve(
        prompts.service, gateway.service, WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config
    )


def design(**changes):
    questions = [
        {"id": "Q", "text": PLAIN, "parts": [{"expected": ["32"]}]},
        {"id": "full", "text": "Who won?", "rewordings": ["Who was first?", "Who prevailed?"]},
    ]
    return {"kind": "content", "questions": questions, "variants": 2, "paraphraser": "lab/m"} | changes


async def test_paraphrases_become_variants_and_are_paid_for_once(http, upstream):
    good = "Of the 412 adults in Lisbon, how many did not complete the trial?"
    upstream.reply = json.dumps([PLAIN.upper(), good, PLAIN.replace("412", "400")])
    request = {"design": design(), "idempotency_scope": "run-1"}
    reply = (await http.post("/v1/paraphrases", json=request)).json()
    assert (await http.post("/v1/paraphrases", json=request)).json() == reply
    assert [prompt_of(call) for call in upstream.calls] == [PLAIN]
    assert "for 1 of 2 questions" in reply["warnings"][0]
    assert "1 changed a number" in reply["warnings"][0]

    fixed = design(questions=reply["questions"], paraphraser=None, repeats=1)
    _, first, second, *_ = (await http.post("/v1/prompts", json={"design": fixed})).json()["items"]
    assert (first["variant_kind"], first["messages"][0]["content"]) == ("paraphrase", good)
    assert second["variant_kind"] != "paraphrase"


async def test_a_paraphraser_that_cannot_be_used_is_an_error(http, upstream):
    upstream.reply = lambda _: web.json_response({"error": {"message": "Bad key."}}, status=401)
    for model, code in [
        ("lab/m", "upstream_auth"),
        ("nowhere/m", "unknown_provider"),
        (None, "invalid_input"),
    ]:
        reply = await http.post("/v1/paraphrases", json={"design": design(paraphraser=model)})
        assert reply.json()["code"] == code
