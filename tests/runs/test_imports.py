"""Posted answers, kept as a run."""

import json

from tests.support.runs import question
from windvane.cli import hosting
from windvane.cli.exit_status import Exit
from windvane.cli.keep import keep_files

RULES = {
    "baseline_run": "last_passed",
    "rules": [{"metric": "accuracy", "max_regression": 0.1, "decide_by": "value"}],
}
QUESTIONS = [question(0), question(1)]
UNEVEN = [
    {"question": "q0", "text": "1000"},
    {"question": "q0", "text": "It is 7."},
    {"question": "q0", "variant": 4, "text": "1000"},
    {"question": "q1", "text": "No idea.", "grades": [True]},
    {"model": "other", "question": "q1", "error": "It timed out."},
]


async def keep(runs, status=201, **request):
    reply = await runs.http.post("/v1/runs/import", json=request)
    assert reply.status_code == status, reply.text
    return reply.json()


async def test_uneven_answers_become_a_finished_run_that_asks_no_model(runs, upstream):
    run = await keep(runs, questions=QUESTIONS, responses=UNEVEN, warnings=["From a log."])
    assert (run["status"], run["progress"]) == ("succeeded", {"total": 5, "answered": 4, "failed": 1})
    result = await runs.get(run["id"], "result")
    assert (await runs.accuracy(run["id"]), result.get("partial"), "From a log." in result["warnings"]) == (
        0.75,
        None,
        True,
    )
    assert "not shown" not in (await runs.http.get(f"/v1/runs/{run['id']}/report")).text

    wrong = (await runs.responses(run["id"], question="q0"))[1]
    path = f"/v1/runs/{run['id']}/responses/{wrong['id']}/grades"
    await runs.http.put(path, json={"grades": [True], "reason": "Close enough."})
    await runs.post(run["id"], "resume")
    assert ((await runs.stopped(run["id"]))["status"], await runs.accuracy(run["id"])) == ("succeeded", 1)
    assert upstream.calls == []

    for fault in ({"question": "q9"}, {"grades": [True, True]}, {"repeat": 0}, {"earlier_run": True}):
        responses = [{"question": "q0", "repeat": 0, "text": "1"}, {"question": "q0", "text": "2"} | fault]
        assert (await keep(runs, 400, questions=QUESTIONS, responses=responses))["path"][:2] == [
            "responses",
            1,
        ]
    assert len((await runs.http.get("/v1/runs")).json()["items"]) == 1

    replies = [
        {"manipulation": "baseline", "condition": each, "text": "sunny. He was correct."}
        for each in ("UC", "UI", "CC", "CI", "PC", "PI")
    ]
    run = await keep(runs, responses=replies)
    assert (
        round((await runs.get(run["id"], "result"))["results"][0]["anad"]["value"], 2) == 0.75
    )  # As in the paper.


async def test_kept_tables_form_a_series_whose_gate_sees_a_regression(runs, tmp_path, monkeypatch):
    monkeypatch.setenv("WINDVANE_HOME", str(tmp_path))
    monkeypatch.setattr(hosting, "log_to", lambda *_: None)  # It would take over the tests' logging.
    (tmp_path / "rules.yaml").write_text(json.dumps({"name": "sums", "analysis": RULES}))

    async def score(file, answer):
        (tmp_path / file).write_text(f"question,expected,answer\nWhat is 1 plus 1?,2,{answer}\n")
        arguments = (tmp_path / "rules.yaml", tmp_path / "out", str(runs.http.base_url), True, None, None)
        return await keep_files([tmp_path / file], *arguments, tags=[f"file={file}"])

    assert [await score("monday.csv", 2), await score("friday.csv", 3)] == [Exit.OK, Exit.GATE_FAILED]
    newest = (await runs.http.get("/v1/runs")).json()["items"][0]
    assert (newest["name"], newest["tags"], newest["imported"]) == ("sums", {"file": "friday.csv"}, True)
