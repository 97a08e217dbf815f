"""Corrections, rescoring, the judge and paraphrases: what is decided or paid for once, stays."""

from hashlib import blake2b

import pytest

from tests.support.runs import error, question, right_answer, study
from tests.support.upstream import prompt_of

GATE = {"rules": [{"metric": "accuracy", "at_least": 0.9, "decide_by": "value"}]}


def statements(count):
    """Without a judge, no answer to these is graded for sure."""
    parts = [{"kind": "statement", "expected": ["Sunlight is scattered by the air."]}]
    return [{"id": f"s{n}", "text": f"Why is sky number {n} blue?", "parts": parts} for n in range(count)]


def judge_calls(upstream):
    return sum(call["model"] == "judge" for call in upstream.calls)


def reply_or_verdict(body):
    return "CORRECT" if body["model"] == "judge" else f"Rayleigh explained it in essay {body['seed']}."


async def correct(runs, run_id, response_id, **body):
    return await runs.http.put(f"/v1/runs/{run_id}/responses/{response_id}/grades", json=body)


async def test_the_result_follows_a_correction_which_survives_a_rescore(runs, upstream):
    upstream.reply = "The answer is 1000."
    run = await runs.finish(study(2, analysis=GATE))
    assert (await runs.accuracy(run["id"]), run["gate_verdict"]) == (0.5, "fail")

    reply = await correct(
        runs, run["id"], "1", parts=[{"label": "a", "correct": True}], reason="Near \0 enough"
    )

    (correction,) = reply.json()["corrections"]
    assert (correction["reason"], correction["earlier"]["correct"]) == ("Near \0 enough", False)
    await runs.until(run["id"], lambda run: run.get("gate_verdict") == "pass")
    assert await runs.accuracy(run["id"]) == 1

    await runs.post(run["id"], "rescore")
    await runs.stopped(run["id"])
    assert await runs.accuracy(run["id"]) == 1
    assert (await runs.responses(run["id"]))[1] == reply.json()


async def test_a_correction_that_does_not_fit_is_refused(runs):
    run = await runs.finish(study(1))

    for response_id, body, status in [
        ("0", {"parts": [{"label": "z", "correct": True}]}, 400),
        ("0", {"grades": [True, True]}, 400),
        ("1", {"grades": [True]}, 404),
        ("9" * 30, {"grades": [True]}, 404),
    ]:
        assert (await correct(runs, run["id"], response_id, reason="Why", **body)).status_code == status


async def test_rescore_takes_new_keys_and_rules_and_calls_no_model(runs, upstream):
    upstream.reply = "The answer is 1000."
    run = await runs.finish(study(2))

    key = question(1, parts=[{"expected": ["1000"]}])
    await runs.post(run["id"], "rescore", questions=[key], analysis=GATE)
    run = await runs.stopped(run["id"])

    assert (run["status"], run["gate_verdict"], len(upstream.calls)) == ("succeeded", "pass", 2)
    assert (await runs.get(run["id"], "study"))["design"]["questions"][1] == key
    for faulty, named in [
        ({"questions": [question(5)]}, "no question 'q5'"),
        ({"questions": [question(1, text="Something else?")]}, "`text`"),
        ({"analysis": {"baseline_model": "lab/x"}}, "lab/x"),
        ({"analysis": {"judge": "nowhere/x"}}, "analysis.judge: "),
    ]:
        problem = (await runs.http.post(f"/v1/runs/{run['id']}/rescore", json=faulty)).json()
        assert problem["status"] == 400
        assert named in problem["detail"]


async def test_rescoring_a_paused_run_leaves_it_paused(runs, upstream):
    run = await runs.finish(study(30, budget_usd=0.05))
    calls = len(upstream.calls)

    await runs.post(run["id"], "rescore", analysis=GATE)
    after = await runs.stopped(run["id"])

    assert (after["status"], after["reason"], len(upstream.calls)) == ("paused", run["reason"], calls)


async def test_a_judges_verdicts_are_paid_for_once(runs, upstream):
    upstream.reply = reply_or_verdict
    run = await runs.finish(study(design={"questions": [*statements(3), question(1)]}))
    assert [each["question"] for each in await runs.responses(run["id"], unsure=True)][:3] == [
        "s0",
        "s1",
        "s2",
    ]

    await runs.post(run["id"], "rescore", analysis={"judge": "lab/judge"})
    judged, paid = await runs.stopped(run["id"]), judge_calls(upstream)
    result = await runs.get(run["id"], "result")
    assert paid >= 3
    assert judged["cost_usd"] == pytest.approx((4 + paid) / 100)
    assert await runs.responses(run["id"], unsure=True) == []

    await runs.post(run["id"], "rescore")
    assert (await runs.stopped(run["id"]))["cost_usd"] == judged["cost_usd"]
    assert (await runs.get(run["id"], "result"), judge_calls(upstream)) == (result, paid)


async def test_a_judge_whose_quota_is_spent_pauses_the_run(runs, upstream):
    spent = (429, "No quota left.", "insufficient_quota")
    upstream.reply = lambda body: error(*spent) if body["model"] == "judge" else reply_or_verdict(body)

    run = await runs.finish(study(design={"questions": statements(3)}, analysis={"judge": "lab/judge"}))

    assert (run["status"], run["progress"]["answered"]) == ("paused", 3)
    assert "No quota left." in run["reason"]
    assert (await runs.get(run["id"], "result"))["partial"]

    upstream.reply = reply_or_verdict
    await runs.post(run["id"], "resume")
    assert ((await runs.stopped(run["id"]))["status"], await runs.accuracy(run["id"])) == ("succeeded", 1)


async def test_the_judge_counts_toward_the_budget(runs, upstream):
    upstream.reply = reply_or_verdict
    run = await runs.finish(study(design={"questions": statements(40)}, budget_usd=0.5))

    await runs.post(run["id"], "rescore", analysis={"judge": "lab/judge"})
    run = await runs.stopped(run["id"])

    assert run["status"] == "paused"
    assert 10 <= judge_calls(upstream) <= 12
    assert (await runs.get(run["id"], "result"))["partial"]

    await runs.post(run["id"], "resume", budget_usd=1)
    assert ((await runs.stopped(run["id"]))["status"], judge_calls(upstream)) == ("succeeded", 40)


async def test_a_rescore_with_no_budget_left_keeps_the_verdicts_on_claims(runs, upstream):
    upstream.reply = lambda body: "SUPPORTED" if body["model"] == "judge" else right_answer(body)
    analysis = {"judge": "lab/judge", "checker": "judge"}
    asked = study(20, design={"document": {"pages": ["Sums are easy."]}}, analysis=analysis, budget_usd=0.3)
    run = await runs.finish(asked)
    assert (run["status"], judge_calls(upstream) > 0) == ("paused", True)

    await runs.post(run["id"], "rescore")
    await runs.stopped(run["id"])
    await runs.post(run["id"], "resume", budget_usd=1)

    assert ((await runs.stopped(run["id"]))["status"], judge_calls(upstream)) == ("succeeded", 20)


async def test_a_judge_checks_the_claims_of_the_same_sample_as_in_scoring(runs, upstream):
    upstream.reply = lambda body: (
        "SUPPORTED" if body["model"] == "judge" else f"The tower is {body['seed']} m tall."
    )
    design = {"document": {"pages": ["The tower is tall."]}, "variants": 2, "variant_repeats": 2}
    analysis = {"judge": "lab/judge", "checker": "judge", "judge_sample": 5}
    asked = study(4, repeats=3, design=design, analysis=analysis)

    run = await runs.finish(asked)

    responses = await runs.responses(run["id"])
    assert sum("claims" in each["marks"] for each in responses) == 5
    unmarked = [{name: value for name, value in each.items() if name != "marks"} for each in responses]
    request = {
        "questions": asked["design"]["questions"],
        "document": design["document"],
        "analysis": analysis,
    }
    scored = await runs.http.post("/v1/scores/content", json=request | {"responses": unmarked})
    assert scored.json()["results"] == (await runs.get(run["id"], "result"))["results"]


async def test_a_paused_run_resumes_with_the_same_sample(runs, upstream):
    upstream.reply = lambda body: "SUPPORTED" if body["model"] == "judge" else right_answer(body)
    analysis = {"judge": "lab/judge", "checker": "judge", "judge_sample": 6}
    asked = study(20, design={"document": {"pages": ["Sums are easy."]}}, analysis=analysis)
    paused = await runs.finish(asked | {"budget_usd": 0.1})
    assert (paused["status"], 0 < paused["progress"]["answered"] < 20) == ("paused", True)

    await runs.post(paused["id"], "resume", budget_usd=1)
    await runs.stopped(paused["id"])

    def rank(question):
        return blake2b(f'["judge_sample","{question}",0,0]'.encode(), digest_size=4).digest()

    checked = {each["question"] for each in await runs.responses(paused["id"]) if "claims" in each["marks"]}
    assert checked == set(sorted((f"q{number}" for number in range(20)), key=rank)[:6])
    assert judge_calls(upstream) == 6


async def test_paraphrases_are_fixed_once_for_all_models_and_attempts(runs, upstream):
    def reply(body):
        return "How much is 0 plus 1000?" if body["model"] == "judge" else right_answer(body)

    upstream.reply = reply
    design = {"variants": 1, "paraphraser": "lab/judge"}
    run = await runs.finish(study(1, repeats=9, models=["lab/m", "lab/n"], design=design, budget_usd=0.05))
    paid = judge_calls(upstream)

    await runs.post(run["id"], "resume", budget_usd=1)
    run = await runs.stopped(run["id"])

    assert (run["status"], judge_calls(upstream)) == ("succeeded", paid)
    assert run["cost_usd"] == pytest.approx((20 + paid) / 100)
    reworded = [call["model"] for call in upstream.calls if prompt_of(call) == "How much is 0 plus 1000?"]
    assert sorted(reworded) == ["m", "n"]
