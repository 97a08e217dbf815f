"""Telling a bad retrieval from a bad answer."""

import pytest

from windvane.report.markdown import render_markdown
from windvane.report.model import Report
from windvane.scoring import app
from windvane.scoring.grading.retrieval import note_retrieval
from windvane_api import (
    Analysis,
    AsyncClient,
    ContentResponse,
    ContentScoreRequest,
    Document,
    Part,
    Question,
    Rule,
)
from windvane_api.grading import GradeRequest
from windvane_api.marks import Marks

TOWNS = ["Ghent", "Leeds", "Porto", "Turin"]
FACTS = [f"The {town} depot employs {120 + at} drivers." for at, town in enumerate(TOWNS)]
GHENT, LEEDS = FACTS[:2]


def questions(*, evidence):
    return [
        Question(
            id=town,
            text=f"How many drivers has {town}?",
            parts=[Part(expected=[str(120 + at)])],
            evidence=[FACTS[at]] * evidence,
        )
        for at, town in enumerate(TOWNS)
    ]


def replies(model, at):
    """`searches` finds the next town's passage once reworded, and `reads` adds 7 to what it finds."""
    for variant in (0, 1):
        found = (at + variant) % 4 if model == "searches" else at
        number, context = 120 + found + 7 * (model == "reads"), f"{FACTS[found]}\n\nParking is free."
        yield ContentResponse(
            model=model, question=TOWNS[at], variant=variant, text=str(number), context=context
        )


@pytest.mark.parametrize("evidence", [True, False], ids=["from evidence", "from the key"])
async def test_the_report_blames_the_half_with_the_planted_fault(serve, evidence):
    responses = [each for model in ("searches", "reads") for at in range(4) for each in replies(model, at)]
    analysis = Analysis(
        checker="lexical", rules=[Rule(metric="context_recall", at_least=0.9, decide_by="value")]
    )
    async with AsyncClient(str((await serve(app.service)).base_url)) as client:
        result = await client.score_content(
            ContentScoreRequest(
                questions=questions(evidence=evidence), responses=responses, analysis=analysis
            )
        )
    searches, reads = result.results
    assert (searches.context_recall.value, searches.context_precision.value) == (0.5, 0.25)
    assert (reads.context_recall.value, reads.context_precision.value) == (1, 0.5)
    assert [(each.retrieval.not_retrieved, each.retrieval.misread) for each in result.results] == [
        (4, 0),
        (0, 8),
    ]
    assert [each.retrieval.changed_by_rewording.value for each in result.results] == [1, 0]
    assert [each.retrieval.recall_change.value for each in result.results] == [-1, 0]
    assert [each.verdict for each in result.gate.rules] == ["fail", "pass"]
    summary = render_markdown(Report("faults", result))
    assert "The wrong answers of searches come from its retrieval." in summary
    assert "The wrong answers of reads come from its reading" in summary


@pytest.mark.parametrize(
    ("key", "evidence", "context", "recall"),
    [
        pytest.param("120", [GHENT], "THE GHENT DEPOT\nemploys **120** drivers", 1, id="other layout"),
        pytest.param(
            "120", [GHENT], "It is old. The Ghent depot\n\nemploys 120 drivers.", 1, id="cut in two"
        ),
        pytest.param(
            "120", [GHENT], "The Leeds depot employs 120 drivers.\n\nGhent is old.", 0, id="lookalike"
        ),
        pytest.param("120", [GHENT, LEEDS], LEEDS, 0.5, id="one of two quotes"),
        pytest.param("120", [GHENT], "", 0, id="nothing retrieved"),
        pytest.param("120", ["See chapter 9."], GHENT, 1, id="evidence that is no quote"),
        pytest.param("120", [], "It has 1200 drivers.", 0, id="part of a number"),
        pytest.param("12", [], "Ghent has twelve drivers.", 1, id="a number in words"),
        pytest.param("12", [], "Lunch is at 12.", 0, id="a small number by chance"),
        pytest.param("241", [], f"{GHENT} {LEEDS}", None, id="a sum that no passage holds"),
        pytest.param("yes", [], GHENT, None, id="yes or no"),
    ],
)
def test_what_counts_as_retrieved(key, evidence, context, recall):
    question = Question(
        id="q", text="How many drivers has Ghent?", parts=[Part(expected=[key])], evidence=evidence
    )
    request = GradeRequest(
        questions=[question],
        responses=[ContentResponse(question="q", text="", context=context)],
        document=Document(pages=[*FACTS, "Lunch is at 12."]),
    )
    note_retrieval(request, [marks := Marks(parts=[])])
    assert marks.retrieval.recall == recall


async def test_answers_without_a_repeat_are_numbered(serve):
    http, question = await serve(app.service), {"id": "q", "text": "Sum?", "parts": [{"expected": ["2"]}]}
    responses = [{"question": "q", "text": "2"}, {"question": "q", "text": "3"}]
    responses += [{"question": "q", "text": "2", "repeat": repeat} for repeat in (1, 0)]
    scored = await http.post("/v1/scores/content", json={"questions": [question], "responses": responses})
    assert scored.json()["results"][0]["accuracy"]["value"] == 0.75
    twice = await http.post("/v1/scores/content", json={"questions": [question], "responses": responses * 2})
    assert "twice" in twice.json()["detail"]
