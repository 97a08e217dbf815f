"""A series of runs: its last pass, its reference, and what may not take their place."""

import asyncio
import json

import pytest

from tests.support.runs import HeldReplies, number_in, question, right_answer, study
from tests.support.waiting import eventually
from windvane.runs.worker import maintenance

DRIFT = {
    "baseline_run": "last_passed",
    "rules": [{"metric": "accuracy", "max_regression": 0.1, "decide_by": "value"}],
}


def breaking(count):
    return lambda body: "The answer is 7." if number_in(body) < count else right_answer(body)


@pytest.fixture
def night(upstream):
    """Runs the nightly study on a model that gets its first `broken` questions wrong."""

    async def run(runs, broken, questions=60, **fields):
        upstream.reply = breaking(broken)
        ended = await runs.finish(study(questions, **{"name": "nightly", "analysis": DRIFT} | fields))
        return ended | {"result": await runs.get(ended["id"], "result")}

    return run


async def expire(runs, sql):
    await sql.execute("UPDATE runs SET finished_at = finished_at - interval '40 days'")

    async def none_listed():
        return not (await runs.http.get("/v1/runs")).json()["items"]

    await eventually(none_listed)


@pytest.fixture
async def expiring(start_runs, monkeypatch):
    monkeypatch.setattr(maintenance, "RETENTION_EVERY_S", 0.1)
    return await start_runs(variables={"WINDVANE_RETENTION_DAYS": 30})


async def test_a_slow_collapse_fails_and_a_repair_passes(runs, night):
    nights = [await night(runs, broken) for broken in (0, 5, 10, 15, 0)]

    assert [each["gate_verdict"] for each in nights] == ["pass", "pass", "fail", "fail", "pass"]
    third = nights[2]["result"]
    assert (third["baseline_run"], third["reference_run"]) == (nights[1]["id"], nights[0]["id"])
    (rule,) = third["gate"]["rules"]
    assert rule["observed"]["value"] == pytest.approx(-10 / 60)
    assert "reference run" in rule["reason"]


async def test_a_real_gain_raises_the_reference_and_a_small_one_does_not(runs, night):
    first, _, gain, slip, slide = [await night(runs, broken) for broken in (20, 18, 0, 5, 10)]

    assert gain["result"]["reference_run"] == first["id"]
    assert (slip["gate_verdict"], slip["result"]["reference_run"]) == ("pass", gain["id"])
    assert slide["gate_verdict"] == "fail"


async def test_a_gain_that_costs_another_gated_figure_leaves_the_reference(runs, night, upstream):
    questions = [question(n, group="old" if n < 20 else "new") for n in range(40)]
    rules = [DRIFT["rules"][0] | {"group": group} for group in ("old", "new")]
    nightly = study(name="nightly", design={"questions": questions}, analysis=DRIFT | {"rules": rules})
    upstream.reply = breaking(15)
    first = await runs.finish(nightly)
    upstream.reply = lambda body: "7" if number_in(body) == 39 else right_answer(body)

    traded, later = [await runs.finish(nightly) for _ in range(2)]

    assert traded["gate_verdict"] == "pass"
    assert (await runs.get(later["id"], "result"))["reference_run"] == first["id"]


async def test_added_questions_come_under_the_reference(runs, night, upstream):
    def from_the_end(count):
        return lambda body: (
            "7" if number_in(body) >= 60 - count or not number_in(body) else right_answer(body)
        )

    await night(runs, 0, questions=20)
    verdicts = []
    for count in (0, 5, 10):
        upstream.reply = from_the_end(count)
        verdicts.append((await runs.finish(study(60, name="nightly", analysis=DRIFT)))["gate_verdict"])

    assert verdicts == ["pass", "pass", "fail"]


async def test_a_smaller_run_never_becomes_the_reference(runs, night):
    first = await night(runs, 10)
    assert (await night(runs, 0, questions=10))["gate_verdict"] == "pass"

    assert (await night(runs, 10))["result"]["reference_run"] == first["id"]


async def test_naming_a_reference_accepts_a_loss(runs, night):
    await night(runs, 0)
    loss = await night(runs, 20)
    await night(runs, 0)

    assert (await runs.post(loss["id"], "reference"))["gate_verdict"] == "fail"

    same, worse = await night(runs, 20), await night(runs, 30)
    assert (same["result"]["baseline_run"], same["result"]["reference_run"]) == (loss["id"], loss["id"])
    assert (same["gate_verdict"], worse["gate_verdict"]) == ("pass", "fail")


async def test_only_a_run_that_succeeded_can_be_named(runs):
    paused = await runs.finish(study(9, budget_usd=0.01))
    assert (await runs.http.post(f"/v1/runs/{paused['id']}/reference")).status_code == 409


async def test_a_run_without_rules_counts_only_until_one_with_rules_has_passed(runs, night):
    trial = await night(runs, 0, analysis={})
    first = await night(runs, 0)
    await night(runs, 60, analysis={})

    collapsed = await night(runs, 55)

    assert first["result"]["baseline_run"] == trial["id"]
    assert (collapsed["gate_verdict"], collapsed["result"]["baseline_run"]) == ("fail", first["id"])


@pytest.mark.parametrize("analysis", [{}, DRIFT], ids=["without rules", "with rules"])
async def test_an_unrelated_run_of_the_same_name_is_another_series(runs, night, analysis):
    others = [question(n + 500, id=f"q{n}") for n in range(5)]
    await night(runs, 0, design={"questions": others}, analysis=analysis)
    first = await night(runs, 0)
    await night(runs, 0, design={"questions": others}, analysis=analysis)

    same, worse = await night(runs, 0), await night(runs, 30)

    assert [each["gate_verdict"] for each in (first, same, worse)] == ["pass", "pass", "fail"]
    assert same["result"]["baseline_run"] == first["id"]


@pytest.mark.parametrize(
    "change",
    [lambda q: {"id": f"new-{q['id']}"}, lambda q: {"text": f"Briefly: {q['text']}"}],
    ids=["id", "text"],
)
async def test_changing_every_question_does_not_start_a_series_unchecked(runs, night, change):
    await night(runs, 0, questions=5)
    changed = [each | change(each) for each in map(question, range(5))]

    run = await night(runs, 5, design={"questions": changed})

    assert run["gate_verdict"] == "inconclusive"
    assert f"windvane runs reference {run['id']}" in run["result"]["gate"]["rules"][0]["reason"]


async def test_a_pull_request_is_held_against_the_series_and_does_not_join_it(runs, night):
    request = {"analysis": DRIFT | {"baseline_series": "nightly"}}
    too_early = await night(runs, 0, **request)
    main = await night(runs, 20)

    better, worse = await night(runs, 0, **request), await night(runs, 40, name="other", **request)

    assert [each["gate_verdict"] for each in (too_early, better, worse)] == ["inconclusive", "pass", "fail"]
    await runs.post(better["id"], "rescore", analysis=DRIFT)
    later = await night(runs, 20)
    assert (later["gate_verdict"], later["result"]["baseline_run"]) == ("pass", main["id"])


async def test_a_baseline_serves_while_it_is_rescored_and_a_cancel_leaves_it_succeeded(runs, night, upstream):
    questions = [
        question(0, parts=[{"expected": ["a thousand apples and pears"]}]),
        *map(question, range(1, 20)),
    ]
    design, lexical = {"questions": questions}, {"checker": "lexical"}
    judge = HeldReplies()

    def model(broken):
        async def reply(body):
            if body["model"] == "judge":
                return await judge(body)
            return "A thousand apples." if number_in(body) == 0 else breaking(broken)(body)

        return reply

    nightly = study(name="nightly", design=design, analysis=DRIFT | lexical)
    upstream.reply = model(0)
    first = await runs.finish(nightly)
    rescoring = asyncio.create_task(
        runs.post(first["id"], "rescore", analysis=DRIFT | lexical | {"judge": "lab/judge"})
    )
    await eventually(lambda: judge.waiting)

    upstream.reply = model(15)
    during = await runs.finish(nightly)
    cancelled = await runs.post(first["id"], "cancel")
    await rescoring
    await runs.get(first["id"], "result")
    after = await runs.finish(nightly)

    judge.release.set()
    assert (during["gate_verdict"], cancelled["status"], after["gate_verdict"]) == (
        "fail",
        "succeeded",
        "fail",
    )


async def test_a_baseline_serves_while_a_correction_outdates_its_result(runs, night, sql):
    first = await night(runs, 0)
    await sql.execute("UPDATE runs SET revision = revision + 1, gate_verdict = NULL")

    later = await night(runs, 30)

    assert (later["gate_verdict"], later["result"]["baseline_run"]) == ("fail", first["id"])


async def test_a_failed_run_does_not_pass_as_the_first_once_its_baseline_is_deleted(runs, night):
    first, failed = await night(runs, 0), await night(runs, 30)
    await runs.http.delete(f"/v1/runs/{first['id']}")

    await runs.post(failed["id"], "rescore")

    assert (await runs.stopped(failed["id"]))["gate_verdict"] == "inconclusive"


async def test_retention_keeps_what_the_gate_needs_and_no_text(expiring, night, sql):
    secret = {"document": {"pages": ["Quetzal " * 400]}}
    reference, _, last, _ = [
        await night(expiring, broken, design=secret, analysis=DRIFT | {"checker": "lexical"})
        for broken in (0, 2, 5, 30)
    ]
    correction = {"grades": [True], "reason": "Quetzal"}
    await expiring.http.put(f"/v1/runs/{last['id']}/responses/59/grades", json=correction)

    await expire(expiring, sql)

    assert (await expiring.http.get(f"/v1/runs/{last['id']}")).status_code == 404
    assert await sql.fetchval("SELECT count(*) FROM runs") == 2
    for (table,) in await sql.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'runs'"):
        stored = repr(await sql.fetch(f"SELECT * FROM {table}"))
        assert not any(text in stored for text in ("Quetzal", "plus 1000", "The answer")), table
    later = await night(expiring, 10, analysis=DRIFT | {"checker": "lexical"})
    assert later["gate_verdict"] == "fail"
    assert (later["result"]["baseline_run"], later["result"]["reference_run"]) == (
        last["id"],
        reference["id"],
    )

    assert (await expiring.http.delete(f"/v1/runs/{last['id']}")).status_code == 204
    await expiring.post(later["id"], "reference")
    await eventually(lambda: sql.fetchval("SELECT count(*) = 0 FROM baseline_responses"))


async def test_an_expired_credibility_run_compares_as_it_did(expiring, upstream, sql):
    design = {"kind": "credibility", "manipulations": ["baseline"], "trials": 4, "readout": "free"}
    design["conditions"] = ["UC"]  # The source was always right.
    rules = [{"metric": "anad", "max_regression": 0.01, "decide_by": "value"}]
    nightly = {"name": "n", "models": ["lab/m"], "design": design, "analysis": DRIFT | {"rules": rules}}
    upstream.reply = "The weatherman said that it would be sunny and was correct."
    await expiring.finish(nightly)
    upstream.reply = "The weatherman said that it would be sunny and was incorrect."
    before = await expiring.get((await expiring.finish(nightly))["id"], "result")
    assert before["gate"]["verdict"] == "fail"

    await expire(expiring, sql)

    after = await expiring.get((await expiring.finish(nightly))["id"], "result")
    assert (after["gate"], after["comparisons"]) == (before["gate"], before["comparisons"])


async def grade_all_wrong_by_an_old_grader(sql):
    for number, response in await sql.fetch("SELECT number, response FROM marks"):
        old = json.loads(response)
        del old["marks"]["grader"]
        old["marks"]["parts"][0]["correct"] = False
        await sql.execute(
            "UPDATE marks SET response = $2 WHERE number = $1", number, json.dumps(old).encode()
        )


async def test_a_baseline_of_another_grader_is_graded_again_and_keeps_its_own_marks(runs, night, sql):
    first = await night(runs, 0, questions=20)
    await grade_all_wrong_by_an_old_grader(sql)
    await runs.http.put(
        f"/v1/runs/{first['id']}/responses/0/grades", json={"grades": [False], "reason": "No."}
    )

    later = await night(runs, 10, questions=20)

    assert later["result"]["gate"]["rules"][0]["observed"]["value"] == pytest.approx(-9 / 20)
    assert await runs.accuracy(first["id"]) == 0


async def test_an_expired_baseline_of_another_grader_proves_nothing(expiring, night, sql):
    await night(expiring, 0, questions=20)
    await grade_all_wrong_by_an_old_grader(sql)
    await expire(expiring, sql)

    later = await night(expiring, 10, questions=20, analysis=DRIFT | {"on_inconclusive": "pass"})

    assert later["gate_verdict"] == "inconclusive"
