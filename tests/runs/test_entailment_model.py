"""What a run does about the built-in model: before it starts, in its plan, and with a judge."""

import json

import pytest
from huggingface_hub import constants

from tests.support.runs import study
from tests.support.upstream import prompt_of
from windvane.runs.results import grading

DOCUMENT = {"pages": ["Adding a thousand to nothing gives 1000. The sums are checked by two clerks."]}


def keyed(expected, **fields):
    question = {"id": "q", "text": "What is 0 plus 1000?", "parts": [{"expected": [expected]}]}
    return study(design={"questions": [question]}, **fields)


@pytest.fixture
async def without_a_hub(start_runs, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
    return await start_runs(variables={"WINDVANE_MODELS_DIR": tmp_path / "empty"})


async def test_a_study_that_needs_it_is_refused_before_any_call(without_a_hub, upstream):
    for needy in (study(design={"document": DOCUMENT}), keyed("It comes to a round sum.")):
        reply = await without_a_hub.http.post("/v1/runs", json=needy)
        assert (reply.status_code, reply.json()["type"][21:]) == (400, "entailment_model_unavailable")
        assert "WINDVANE_MODELS_DIR" in reply.json()["detail"]
    assert upstream.calls == []


async def test_numbers_and_the_rules_alone_do_without_it(without_a_hub):
    lexical = study(design={"document": DOCUMENT}, analysis={"checker": "lexical"})
    for modest in (study(), keyed("1000 kg"), lexical):
        run = await without_a_hub.finish(modest)
        assert run["status"] == "succeeded"
        assert "entailment" not in await without_a_hub.get(run["id"], "result")


async def test_a_plan_gives_the_checking_time_without_loading_it(without_a_hub):
    async def seconds(planned):
        return (await without_a_hub.http.post("/v1/estimates", json=planned)).json().get("checking_time_s")

    checked = study(10, design={"document": DOCUMENT}, params={"max_tokens": 60})
    assert await seconds(study(10)) is None
    assert await seconds(checked) == pytest.approx(10 * 2 * 0.3)
    assert await seconds(checked | {"analysis": {"judge_sample": 4}}) == pytest.approx(4 * 2 * 0.3)


async def test_the_judge_gets_only_unsure_claims_and_is_not_paid_twice(runs, upstream):
    reply = "The sums are checked by two clerks. A pair of clerks looks over them. 2000"
    upstream.reply = lambda body: "VERDICT: supported" if body["model"] == "judge" else reply
    design = {"document": DOCUMENT, "questions": [{"id": "q", "text": "What is 1000 plus 1000?"}]}
    run = await runs.finish(study(design=design, analysis={"judge": "lab/judge"}))
    await runs.post(run["id"], "rescore")
    await runs.stopped(run["id"])

    (response,) = await runs.responses(run["id"])
    assert [claim["by"] for claim in response["marks"]["claims"]] == ["rule", "rule", "judge"]
    judged = [json.loads(prompt_of(call))["claim"] for call in upstream.calls if call["model"] == "judge"]
    assert judged == ["2000"]
    assert (await runs.get(run["id"], "result"))["entailment"]


async def test_a_long_check_says_how_far_it_is(runs, monkeypatch):
    said, set_waiting = [], grading.runs.set_waiting
    monkeypatch.setattr(grading, "_SLOW_PAGE_S", 0)
    monkeypatch.setattr(
        grading.runs, "set_waiting", lambda *given: said.append(given[2]) or set_waiting(*given)
    )
    assert "reason" not in await runs.finish(study(4))
    assert said == ["4 of 4 answers checked."]
