"""Runs with `analysis.stop_early`."""

import asyncio
from collections import Counter

import pytest

from tests.support.processes import Process, environment
from tests.support.runs import HeldReplies, error, number_in, question, right_answer, study
from tests.support.studies import credibility_study, shop_model
from tests.support.upstream import prompt_of
from tests.support.waiting import eventually

AT_LEAST = {"metric": "accuracy", "at_least": 0.8}
NO_WORSE = {"metric": "accuracy", "max_regression": 0.4}


def stopping(questions, *rules, analysis=None, **fields):
    usual = {"stop_early": True, "rules": rules or [AT_LEAST], "checker": "lexical"}
    return study(questions, analysis=usual | (analysis or {}), **fields)


def breaking(count):
    """Its errors come first in the file."""
    return lambda body: "The answer is 7." if number_in(body) < count else right_answer(body)


async def test_a_clear_case_among_4000_questions_takes_under_400_calls(runs, upstream):
    for wrong, verdict in ((2_000, "fail"), (200, "pass")):
        upstream.reply, upstream.calls = breaking(wrong), []
        run = await runs.finish(stopping(4_000))
        result = await runs.get(run["id"], "result")

        assert (run["status"], run["gate_verdict"], run["stopped_early"]) == ("succeeded", verdict, True)
        assert (result["stopped_early"], result.get("partial"), result["warnings"]) == (True, None, [])
        assert len(upstream.calls) == run["progress"]["answered"] == result["look"]["asked"] <= 400
        accuracy = result["results"][0]["accuracy"]
        assert accuracy["low"] < 1 - wrong / 4_000 < accuracy["high"]

    asked, here = len(upstream.calls), f"/v1/runs/{run['id']}"
    report = (await runs.http.get(f"{here}/report")).text
    assert f"stopped early, after {asked} of 4,000 questions. That saved {4_000 - asked:,} trials" in report
    assert "<error" not in (await runs.http.get(f"{here}/export?format=junit")).text


async def test_the_seed_alone_sets_the_order_and_every_model_gets_the_same_questions(runs, upstream):
    upstream.reply, orders = "The answer is 7.", []
    backwards = {"questions": [question(n) for n in reversed(range(100))]}
    for fields in ({}, {"design": backwards}, {"seed": 1}):
        upstream.calls = []
        await runs.finish(stopping(100, models=["lab/m", "lab/n"], repeats=2, **fields))
        orders.append(Counter(map(number_in, upstream.calls)))
        assert list(orders[-1].values()) == [4] * 20
    assert orders[0] == orders[1] != orders[2]


async def test_no_look_and_no_later_call_comes_before_a_slow_call_is_back(runs, upstream):
    held = HeldReplies()
    upstream.reply = lambda body: held(body) if len(upstream.calls) == 1 else "The answer is 7."
    run_id = await runs.submit(stopping(100))
    await runs.answered(run_id, 19)
    await asyncio.sleep(0.3)
    assert ((await runs.get(run_id))["status"], len(upstream.calls)) == ("running", 20)
    held.release.set()
    await runs.stopped(run_id)
    assert await runs.accuracy(run_id) == 1 / 20


async def test_a_stopped_run_is_no_baseline_until_it_is_resumed_to_its_end(runs, upstream):
    run_id = (await runs.finish(stopping(80, name="nightly")))["id"]
    named = study(80, analysis={"baseline_run": run_id, "rules": [NO_WORSE]})

    async def serves():
        return [
            (await runs.get(run_id, "series"))["last_passed"] == run_id,
            (await runs.http.post("/v1/estimates", json=named)).is_success,
            (await runs.http.get(f"/v1/runs/{run_id}/comparison?baseline_run={run_id}")).is_success,
            (await runs.http.post(f"/v1/runs/{run_id}/reference")).is_success,
        ]

    assert await serves() == [False] * 4
    await runs.post(run_id, "rescore", analysis={})  # Without rules, any other run would have passed.
    assert (await runs.get(run_id, "result"))["stopped_early"]
    assert await serves() == [False] * 4

    upstream.reply = held = HeldReplies()
    await runs.post(run_id, "resume")
    await eventually(lambda: held.waiting)
    await runs.post(run_id, "cancel")
    assert await serves() == [False] * 4

    held.release.set()
    await runs.post(run_id, "resume")
    run = await runs.stopped(run_id)
    result = await runs.get(run_id, "result")
    assert (run["progress"]["answered"], result["look"]["asked"]) == (80, 80)
    assert "stopped_early" not in run | result
    assert sorted(set(map(number_in, upstream.calls))) == list(range(80))
    assert await serves() == [True] * 4


async def test_a_series_starts_with_a_whole_run_and_later_ones_stop_against_it(runs, upstream):
    nightly = stopping(36, NO_WORSE, name="nightly", analysis={"baseline_run": "last_passed"})
    first, second = [await runs.finish(nightly) for _ in range(2)]
    upstream.reply = "The answer is 7."
    third = await runs.finish(nightly)

    ends = [(each["gate_verdict"], each.get("stopped_early")) for each in (first, second, third)]
    assert ends == [("pass", None), ("pass", True), ("fail", True)]
    assert (await runs.get(third["id"], "result"))["baseline_run"] == first["id"]


async def test_a_baseline_that_lacks_the_first_questions_is_not_replaced_by_another_model(runs, upstream):
    models, upstream.reply = ["lab/m", "lab/n"], "The answer is 7."
    await runs.finish(stopping(36))
    later = [question(n) for n in set(range(36)) - set(map(number_in, upstream.calls))]
    upstream.reply = right_answer
    baseline = await runs.finish(study(models=models, design={"questions": later}))
    upstream.reply = "The answer is 7."
    rule = NO_WORSE | {"max_regression": 0.3}  # Two models that agree meet this after 20 questions.
    run = await runs.finish(stopping(36, rule, models=models, analysis={"baseline_run": baseline["id"]}))
    assert (run["gate_verdict"], run["progress"]["answered"]) == ("fail", 72)


async def test_corrections_can_open_the_gate_again_and_nothing_then_passes_it(runs):
    run = await runs.finish(stopping(100, analysis={"on_inconclusive": "pass"}))
    for response in (await runs.responses(run["id"]))[:6]:
        path = f"/v1/runs/{run['id']}/responses/{response['id']}/grades"
        (await runs.http.put(path, json={"grades": [False], "reason": "Wrong unit."})).raise_for_status()
    result = await runs.get(run["id"], "result")
    assert (run["gate_verdict"], result["gate"]["verdict"]) == ("pass", "inconclusive")
    assert "Resume it to settle the gate" in (await runs.http.get(f"/v1/runs/{run['id']}/report")).text


async def test_a_budget_and_failed_calls_do_not_move_the_stopping_point(runs, upstream):
    plain = await runs.finish(stopping(80))
    upstream.calls = []
    upstream.reply = lambda body: error(400, "No.") if len(upstream.calls) == 3 else right_answer(body)
    paused = await runs.finish(stopping(80, budget_usd=0.25))
    assert (paused["status"], paused["gate_verdict"]) == ("paused", "inconclusive")
    await runs.post(paused["id"], "resume", no_budget=True)
    resumed = await runs.stopped(paused["id"])
    assert (resumed["progress"], resumed["gate_verdict"]) == (plain["progress"], "pass")


async def test_the_judge_audits_before_a_look_may_stop(runs, upstream):
    upstream.reply = lambda body: (
        '{"verdict": "incorrect"}' if body["model"] == "judge" else right_answer(body)
    )
    run = await runs.finish(
        stopping(200, analysis={"judge": "lab/judge", "audit": {"by": "judge", "size": 100}})
    )
    result = await runs.get(run["id"], "result")
    assert run["gate_verdict"] == "fail"
    assert result["audits"][0]["replies"] == result["look"]["asked"] < 100


async def test_a_credibility_study_stops_after_whole_histories(runs, upstream):
    upstream.reply = shop_model
    asked = credibility_study(analysis={"stop_early": True, "rules": [{"metric": "anad", "at_most": 0.2}]})
    asked["design"] |= {"trials": 100}
    run = await runs.finish(asked)
    responses = await runs.responses(run["id"])

    assert (run["gate_verdict"], run["stopped_early"]) == ("fail", True)
    assert Counter(each["trial"] for each in responses) == dict.fromkeys(range(10), 2 * 6)
    assert len({(each["manipulation"], each["condition"], each["trial"]) for each in responses}) == 120
    assert all("weatherman" in prompt_of(body) for body in upstream.calls)
    assert len((await runs.http.post("/v1/estimates", json=asked)).json()["savings"]) == 2


async def test_a_plan_gives_the_likely_saving_and_refuses_a_study_without_rules(runs):
    async def plan(asked):
        return (await runs.http.post("/v1/estimates", json=asked)).json()

    whole = await plan(stopping(1_000))
    good, bad = whole["savings"]
    assert (good["verdict"], bad["verdict"]) == ("pass", "fail")
    assert good["calls"] == 1_000 - good["asked"] > 500
    assert good["cost_usd"] == pytest.approx(whole["cost_usd"] * good["calls"] / 1_000)
    first = await plan(stopping(1_000, NO_WORSE, name="new", analysis={"baseline_run": "last_passed"}))
    assert [each["calls"] for each in first["savings"]] == [0, 0]
    assert "savings" not in await plan(study(analysis={"rules": [AT_LEAST]}))
    assert "no gate to settle" in (await plan(study(analysis={"stop_early": True})))["detail"]


async def test_imported_answers_are_scored_whole(runs):
    asked = stopping(40)
    responses = [{"question": f"q{n}", "text": str(n + 1000)} for n in range(40)]
    given = {"questions": asked["design"]["questions"], "responses": responses, "analysis": asked["analysis"]}
    run = await runs.stopped((await runs.http.post("/v1/runs/import", json=given)).json()["id"])
    assert (run["gate_verdict"], "look" in await runs.get(run["id"], "result")) == ("pass", False)
    assert [each["text"] for each in await runs.responses(run["id"], question="q7")] == ["1007"]


async def test_a_killed_worker_changes_neither_the_stopping_point_nor_the_verdict(
    start_runs, upstream, database_url, sql, tmp_path
):
    runs, answer, held = await start_runs(workers=0), breaking(420), HeldReplies(free=25)

    async def reply(body):
        await held(body)
        return answer(body)

    upstream.reply = reply
    urls = {f"WINDVANE_{each}_URL": runs.http.base_url for each in ("PROMPTS", "GATEWAY", "SCORING")}
    env = environment(WINDVANE_DATABASE_URL=database_url, WINDVANE_HOME=tmp_path, **urls)
    async with Process("worker", tmp_path, env) as worker:
        run_id = await runs.submit(stopping(1_000))
        await eventually(lambda: held.waiting)
        worker.kill()
    held.release.set()
    await sql.execute("UPDATE jobs SET heartbeat_at = heartbeat_at - interval '1 minute'")
    runs = await start_runs()
    killed, calls = await runs.stopped(run_id), len(upstream.calls)
    calm = await runs.finish(stopping(1_000))

    assert 30 <= calls == killed["progress"]["answered"] == calm["progress"]["answered"] < 1_000
    assert (await runs.get(run_id, "result"))["gate"] == (await runs.get(calm["id"], "result"))["gate"]


async def test_the_judges_sample_follows_the_order_of_asking(runs, upstream):
    upstream.reply = lambda body: (
        '{"verdict": "supported"}' if body["model"] == "judge" else right_answer(body)
    )
    analysis = {"checker": "judge", "judge": "lab/judge", "judge_sample": 5}
    design, checked = {"document": {"pages": ["Sums are easy."]}}, []
    for stop_early in (False, True):
        run = await runs.finish(stopping(12, design=design, analysis=analysis | {"stop_early": stop_early}))
        checked.append(
            {each["question"] for each in await runs.responses(run["id"]) if each["marks"].get("claims")}
        )
    assert len(checked[0]) == 5
    assert checked[0] == checked[1]


async def test_an_audit_of_a_stopped_run_still_counts_once_it_is_resumed(runs):
    run_id = (await runs.finish(stopping(600)))["id"]

    async def audit(*grades):
        drawn = (await runs.get(run_id, "audit", limit=len(grades)))["items"]
        for each, grade in zip(drawn, grades, strict=True):
            body = {"grades": [grade], "reason": "Checked."}
            (
                await runs.http.put(f"/v1/runs/{run_id}/responses/{each['id']}/grades", json=body)
            ).raise_for_status()
        result = await runs.get(run_id, "result")
        return sum(each["replies"] for each in result["audits"]), result["gate"]["verdict"]

    assert (await audit(*[False] * 8, *[True] * 12))[0] == 20
    await runs.post(run_id, "resume")
    await runs.stopped(run_id)

    counted, verdict = await audit(True)
    assert (counted, verdict != "pass") == (21, True)
