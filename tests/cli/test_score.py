"""`windvane score` grades each answer once, and finds what one request to scoring would."""

import json
from collections import Counter

import pytest

from tests.support.runs import CENT_A_CALL
from windvane.cli import hosting, score
from windvane.gateway import app as gateway
from windvane.scoring import app as scoring
from windvane.scoring.grading.grader import Grader
from windvane_api.problems import ProblemError

PARTS = [{"kind": "statement", "expected": ["It rained all day."]}]
QUESTIONS = [
    {"id": f"q{number}", "text": f"Why was day {number} lost?", "parts": PARTS} for number in range(6)
]
REPLIES = [
    {"model": model, "question": f"q{number}", "text": f"{model} found that day {number} was wet."}
    for model in ("Bob", "Ann")
    for number in range(6)
]
WITHOUT_TEXT = [
    {"model": "Ann", "question": "q0", "repeat": 1, "error": "It timed out."},
    {"model": "Ann", "question": "q1", "repeat": 1, "grades": [True]},
]
REQUEST = {"questions": QUESTIONS, "document": {"pages": ["It rained."]}, "responses": REPLIES + WITHOUT_TEXT}
JUDGE = {"judge": "lab/judge"}


@pytest.fixture
async def server(serve, upstream, database_url, tmp_path, monkeypatch):
    """A server to score at. The command's own services get the same settings."""
    upstream.reply = lambda body: "SUPPORTED" if '"claim"' in body["messages"][-1]["content"] else "CORRECT"
    config = upstream.providers_file(tmp_path, models={"judge": CENT_A_CALL})
    variables = {"WINDVANE_HOME": tmp_path, "WINDVANE_CONFIG": config, "WINDVANE_DATABASE_URL": database_url}
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(hosting, "log_to", lambda *_: None)  # It would take over the tests' logging.
    monkeypatch.setattr(score, "_PAGE_ANSWERS", 3)
    return await serve(scoring.service, gateway.service, **variables)


async def score_file(folder, request, server_url=None):
    (folder / "request.json").write_text(json.dumps(request))
    await score.score_files([folder / "request.json"], None, folder / "out", server_url, True, None)
    return json.loads((folder / "out" / "result.json").read_text())


def record_calls(monkeypatch, owner, name, position):
    seen, original = Counter(), getattr(owner, name)

    def recording(*arguments):
        seen[arguments[position]] += 1
        return original(*arguments)

    monkeypatch.setattr(owner, name, recording)
    return seen


@pytest.mark.parametrize("remote", [False, True], ids=["own services", "--server"])
@pytest.mark.parametrize(
    ("analysis", "judge_calls"),
    [
        ({}, 0),
        (JUDGE | {"checker": "lexical"}, 12),
        (JUDGE, 12 + 12),  # Each reply has one claim, and it is unsure.
        (JUDGE | {"checker": "judge"}, 12 + 12),
        (JUDGE | {"checker": "judge", "judge_sample": 2}, 12 + 2 * 2),
    ],
)
async def test_each_answer_is_graded_once(
    server, upstream, tmp_path, monkeypatch, analysis, judge_calls, remote
):
    request = REQUEST | {"analysis": analysis}
    graded = record_calls(monkeypatch, Grader, "grade", 1)
    started = record_calls(monkeypatch, hosting, "build", 0)

    result = await score_file(tmp_path, request, str(server.base_url) if remote else None)

    assert graded == {each["text"]: 1 for each in REPLIES}
    assert (started["scoring"], started["gateway"]) == (1, judge_calls > 0 and not remote)
    assert len(upstream.calls) == judge_calls
    at_once = (await server.post("/v1/scores/content", json=request)).json()
    for spend in (result.pop("judge_spend", {}), at_once.pop("judge_spend", {})):
        assert (spend.get("calls", 0), spend.get("cost_usd", 0)) == (
            judge_calls,
            pytest.approx(judge_calls / 100),
        )
    assert result == at_once


async def test_equal_replies_share_one_call_to_the_judge_however_many_there_are(server, upstream, tmp_path):
    replies = [
        {"question": question, "repeat": repeat, "text": "It was wet."}
        for repeat in range(5)
        for question in ("q0", "q1")
    ]
    await score_file(tmp_path, {"questions": QUESTIONS, "responses": replies, "analysis": JUDGE})
    assert len(upstream.calls) == 2


async def test_a_judge_that_gives_no_verdict_is_warned_of_once(server, upstream, tmp_path):
    upstream.reply = "I would rather not say."
    result = await score_file(tmp_path, REQUEST | {"analysis": JUDGE | {"checker": "lexical"}})
    assert sum("lab/judge failed on some parts" in warning for warning in result["warnings"]) == 1
    assert (len(upstream.calls), result["judge_spend"]["failed"]) == (12, 12)


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"responses": [*REPLIES, {"question": "q9", "text": "No."}]}, ("responses", 12, "question")),
        ({"responses": [*REPLIES, {"question": "q0", "grades": []}]}, ("responses", 12, "grades")),
        (
            {"analysis": JUDGE | {"rules": [{"metric": "anad", "at_most": 1}]}},
            ("analysis", "rules", 0, "metric"),
        ),
    ],
)
async def test_a_fault_is_refused_before_the_judge_is_paid(server, upstream, tmp_path, fields, path):
    with pytest.raises(ProblemError) as raised:
        await score_file(tmp_path, REQUEST | {"analysis": JUDGE} | fields)
    assert (raised.value.problem.path, upstream.calls) == (path, [])


async def test_the_judge_audits_a_table_of_answers(shell, upstream):
    upstream.reply = "VERDICT: correct"
    shell.write(
        "answers.csv", "question,expected,answer\n" + "".join(f"Sum {n}?,{n},It is 99.\n" for n in range(9))
    )
    shell.write("rules.yaml", {"analysis": {"judge": "lab/m", "audit": {"by": "judge", "size": 4}}})

    done = await shell.run("score", "answers.csv", "--study", "rules.yaml", "--json")

    accuracy = json.loads(done.stdout)["results"][0]["accuracy"]
    assert (accuracy["value"], accuracy["graded"], len(upstream.calls)) == (1, 0, 4)
