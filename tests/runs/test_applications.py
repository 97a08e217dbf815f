"""Studies of a team's own application, which finds its own context."""

import json

import pytest

from tests.runs.deliveries.events import receiving
from tests.support.runs import study

SOURCE = "0 plus 1000 is 1000."
DESIGN = {"document": {"pages": [SOURCE]}, "system": "Be brief."}


@pytest.fixture
async def application():
    async with receiving() as server:
        server.reply = {"text": json.dumps({"answer": SOURCE, "sources": [{"text": SOURCE}]})}
        yield server


def entry(application, **fields):
    body = {"question": "{{prompt}}"}
    return {"protocol": "http", "base_url": application.url, "body": body, "answer_path": "answer"} | fields


async def test_an_application_is_sent_only_what_its_body_asks_for(start_runs, application):
    told = entry(application, body={"question": "{{prompt}}", "rules": "{{system}}"})
    runs = await start_runs(lab=entry(application), told=told)
    run = await runs.finish(study(1, models=["lab/m", "told/m"], design=DESIGN))
    asked = {"question": "What is 0 plus 1000?"}
    bodies = [json.loads(body) for _, body in application.requests]
    assert sorted(bodies, key=len) == [asked, asked | {"rules": "Be brief."}]
    result = await runs.get(run["id"], "result")
    assert [each["faithfulness"]["value"] for each in result["results"]] == [1, 1]
    (refused,) = [each for each in result["warnings"] if "refused" in each]
    assert refused.startswith("lab/m: the provider refused system,")

    await runs.finish(study(1, design=DESIGN | {"template": "{context} {question}"}))
    assert json.loads(application.requests[-1][1]) == {"question": f"{SOURCE} {asked['question']}"}


async def test_system_prompts_that_would_not_be_sent_cannot_be_compared(start_runs, application):
    runs = await start_runs(lab=entry(application))
    models = ["lab/m", {"id": "warm", "model": "lab/m", "system": "Be warm."}]
    problem = (await runs.http.post("/v1/runs", json=study(1, models=models))).json()
    assert (problem["status"], problem["path"]) == (400, ["models", 1, "system"])


async def test_a_context_path_that_matches_nothing_stops_the_run(start_runs, application):
    runs = await start_runs(lab=entry(application, context_path="sources.*.content"))
    run = await runs.finish(study(2))
    assert run["status"] == "failed"
    assert "`context_path` 'sources.*.content' (its fields are: answer, sources.*.text)" in run["reason"]


async def test_an_empty_retrieval_is_no_fault_of_the_path(start_runs, application):
    retrieved = [{"sources": [{"text": SOURCE}]}, {"sources": []}, {"sources": None}, {}]
    application.reply = lambda _: {"text": json.dumps({"answer": SOURCE} | retrieved.pop())}
    runs = await start_runs(lab=entry(application, context_path="sources.*.text"))
    run = await runs.finish(study(1, repeats=4))
    assert (await runs.get(run["id"], "result"))["results"][0]["faithfulness"]["value"] == 0.25

    application.reply = {"text": json.dumps({"answer": SOURCE, "renamed": [{"text": SOURCE}]})}
    assert (await runs.finish(study(1)))["status"] == "failed"


async def test_a_conversation_is_sent_before_its_question(start_runs, application, upstream):
    turns = [{"role": "user", "content": "I like sums."}, {"role": "assistant", "content": "Good."}]
    apart = entry(application, body={"question": "{{prompt}}", "earlier": "{{history}}"})
    runs = await start_runs(plain=entry(application), apart=apart)
    asked = study(1, models=["lab/m", "plain/m", "apart/m"], analysis={"checker": "lexical"})
    asked["design"] |= {"document": {"pages": [SOURCE]}, "variants": 1}
    asked["design"]["questions"][0] |= {"history": turns, "rewordings": ["Add 0 plus 1000."]}
    await runs.finish(asked)
    bodies = [json.loads(body) for _, body in application.requests]
    for wording in ("What is 0 plus 1000?", "Add 0 plus 1000."):
        assert {"question": wording, "earlier": turns} in bodies
        assert {"question": f"User: I like sums.\n\nAssistant: Good.\n\nUser: {wording}"} in bodies
        assert [f"{SOURCE}\n\nI like sums.", "Good.", wording] in [
            [turn["content"] for turn in call["messages"]] for call in upstream.calls
        ]
