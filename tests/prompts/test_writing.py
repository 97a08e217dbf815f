"""Questions written by a scripted model, honest or not."""

import json
import re
from collections import Counter

import pytest

from tests.support.runs import CENT_A_CALL, error
from tests.support.writers import TOWNS, depot, honest_writer
from windvane.cli.exit_status import Exit
from windvane.cli.questions import write_table
from windvane.formats.questions import read_question_table
from windvane.gateway import app as gateway
from windvane.prompts import app as prompts
from windvane.scoring import app as scoring
from windvane_api.problems import ProblemError

CORPUS = {"pages": list(map(depot, TOWNS)), "files": [{"name": f"{town}.md", "pages": 1} for town in TOWNS]}
QUOTE = "The Ghent depot employs 20 drivers."
ASKED = "How many drivers does the Ghent depot employ?"


@pytest.fixture
async def http(serve, upstream, database_url, tmp_path):
    upstream.reply = honest_writer
    config = upstream.providers_file(tmp_path, max_attempts=1, models={"m": CENT_A_CALL})
    services = (prompts.service, gateway.service, scoring.service)
    return await serve(*services, WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config)


async def write(http, **fields):
    request = {"document": CORPUS, "model": "lab/m", "count": 10, "checker": "lexical"} | fields
    return (await http.post("/v1/questions/write", json=request)).json()


async def test_three_groups_are_spread_over_the_corpus_with_their_evidence(http, upstream):
    planned = await write(http, max_drafts=0)
    assert (planned["estimate"]["cost_usd"] > 0, upstream.calls) == (True, [])
    written = await write(http, count=12, unanswerable=1 / 6)
    questions = written["questions"]
    assert Counter(each["group"] for each in questions) == {"easy": 5, "complex": 5, "unanswerable": 2}
    answerable = [each for each in questions if each["group"] != "unanswerable"]
    assert [each["evidence_source"] for each in answerable] == [f"{town}.md, p. 1" for town in TOWNS]
    assert answerable[1]["parts"] == [{"expected": ["21"]}, {"expected": ["1991"]}]
    assert answerable[1]["evidence"] == [
        "The Leeds depot employs 21 drivers.",
        "The Leeds depot opened in 1991.",
    ]
    assert all(each["parts"] == [{"kind": "decline"}] for each in questions if each not in answerable)


async def test_nothing_that_is_invented_or_given_away_survives(http, upstream):
    denial, both = "The depot does not take lorries.", "The yard opened in 1985 and holds 40 vans."
    document = {"pages": [f"{depot('Ghent')} {denial} {both}"]}
    for seed, (question, answer, quote, reason) in enumerate(
        [
            (ASKED, "70", "The Ghent depot employs 70 drivers.", "the quote is not in the documents"),
            (ASKED, "20", "Twenty drivers work at Ghent.", "the quote is not in the documents"),
            (ASKED, "70", QUOTE, "the quote does not support the key"),
            (ASKED, "1990", QUOTE, "the quote does not support the key"),
            ("What is the capital of Flanders?", "Ghent", QUOTE, "the quote does not support the key"),
            ("How many of its 20 drivers does Ghent employ?", "20", QUOTE, "the question gives its key away"),
            (
                "How many drivers does the passage name?",
                "20",
                QUOTE,
                "it makes sense only beside its passage",
            ),
            (ASKED, "70", "", "it has no quote"),
            ("What does the depot take?", "lorries", denial, "the quote does not support the key"),
            ("How many vans does the yard hold?", "1985", both, "the quote does not support the key"),
            (
                "What is the average age of the Ghent staff?",
                "20",
                QUOTE,
                "the quote does not support the key",
            ),
            ("When did the yard open?", "40", both, "the quote does not support the key"),
            (ASKED, "", QUOTE, "the reply was not in the form asked for"),
        ]
    ):
        upstream.reply = json.dumps({"question": question, "answer": answer, "quote": quote})
        written = await write(http, document=document, count=1, seed=seed)
        assert (written["questions"], written["dropped"]) == ([], {reason: 4}), (question, answer)


async def test_a_question_is_kept_once(http, upstream):
    upstream.reply = f"**Question:** {ASKED}\n**Answer:** 20\n**Quote:** “{QUOTE}”"
    written = await write(http, count=3, unanswerable=0)
    assert [each["text"] for each in written["questions"]] == [ASKED]
    assert written["dropped"] == {"it nearly repeats another question": 8}


@pytest.mark.parametrize(
    ("question", "found"),
    [
        ("When did the Gdansk depot open?", "NONE"),
        ("What is the headcount behind the wheel in Gdansk?", "29"),
    ],
    ids=["by its words", "by the model"],
)
async def test_a_question_that_another_file_answers_is_no_decline(http, upstream, question, found):
    upstream.reply = lambda body: found if "NONE" in body["messages"][0]["content"] else question
    written = await write(http, count=1, unanswerable=1)
    assert written["dropped"] == {"the documents seem to answer it": 4}


async def test_a_budget_and_an_outage_stop_it_and_nothing_is_paid_twice(
    http, upstream, tmp_path, monkeypatch
):
    monkeypatch.setenv("WINDVANE_HOME", str(tmp_path))
    (tmp_path / "help").mkdir()
    for town in TOWNS:
        (tmp_path / "help" / f"{town}.md").write_text(depot(town))
    out, flags = tmp_path / "questions.csv", {"dry_run": False, "encoding": None, "json": False}

    async def command(**fields):
        fields |= {"model": "lab/m", "count": 10, "unanswerable": 0, "checker": "lexical"}
        return await write_table([tmp_path / "help"], fields, out, server=str(http.base_url), **flags)

    assert await command(budget_usd=0.1) == Exit.UNFINISHED
    paid = len(upstream.calls)
    assert 0 < paid == len(read_question_table(out.read_bytes()).questions) < 10
    upstream.reply = lambda _: error(503, "Down.")
    with pytest.raises(ProblemError):
        await command()
    upstream.reply, upstream.calls = honest_writer, []
    assert await command() == Exit.OK
    assert len(upstream.calls) == 10 - paid
    table = read_question_table(out.read_bytes())
    assert (len(table.questions), table.warnings, table.questions[0].written_by) == (10, [], "lab/m")

    out.write_bytes(re.sub(b"drivers", b"staff", out.read_bytes()))
    with pytest.raises(ProblemError, match="may hold your edits"):
        await command()


async def test_a_question_whose_words_are_spread_over_a_passage_is_no_decline(http, upstream):
    asked = "How many days after the return of a bicycle can you expect to receive a refund?"
    upstream.reply = lambda body: "NONE" if "NONE" in body["messages"][0]["content"] else asked
    page = "A bicycle can be returned. It goes to Ghent. Postage is 7 euros. A refund takes 10 days."
    written = await write(http, document={"pages": [page]}, count=1, unanswerable=1)
    assert written["dropped"] == {"the documents seem to answer it": 4}
