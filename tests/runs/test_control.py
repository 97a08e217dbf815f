"""Cancelling, pausing, resuming and erasing."""

import asyncio
from datetime import timedelta

import pytest

from tests.support.runs import HeldReplies, completion_of, error, number_in, right_answer, study
from tests.support.waiting import eventually
from windvane.gateway import metrics
from windvane.runs.jobs import retry_policy
from windvane.runs.worker import maintenance

FOUR_AT_ONCE = {"limits": {"concurrency": 4}}
PASSING_RULE = {"rules": [{"metric": "accuracy", "at_least": 0}]}


def calls_at_the_gateway():
    return sum(each.scheduler.waiting + each.scheduler.in_flight for each in metrics.watched)


async def test_cancel_keeps_the_answers_and_resume_pays_for_nothing_twice(start_runs, upstream):
    runs = await start_runs(lab=FOUR_AT_ONCE)
    upstream.reply = held = HeldReplies(free=10)
    run_id = await runs.submit(study(60, analysis=PASSING_RULE))
    await runs.answered(run_id, 10)
    assert (await runs.http.get(f"/v1/runs/{run_id}/result")).status_code == 409

    assert (await runs.post(run_id, "cancel"))["status"] == "cancelled"
    await eventually(lambda: calls_at_the_gateway() == 4)
    held.release.set()
    await eventually(lambda: calls_at_the_gateway() == 0)

    run = await runs.answered(run_id, 14)
    assert (run["status"], run["cost_usd"], len(upstream.calls)) == ("cancelled", pytest.approx(0.14), 14)
    result = await runs.get(run_id, "result")
    assert (result["partial"], result["gate"]["verdict"]) == (True, "inconclusive")
    assert result["results"][0]["counts"]["graded"] == 14
    assert "46 of 60" in result["warnings"][0]

    await runs.post(run_id, "resume")
    run = await runs.stopped(run_id)

    assert sorted(map(number_in, upstream.calls)) == list(range(60))
    assert (run["status"], run["gate_verdict"], run["cost_usd"]) == ("succeeded", "pass", pytest.approx(0.6))
    assert "partial" not in await runs.get(run_id, "result")
    assert await runs.post(run_id, "cancel") == await runs.post(run_id, "resume") == run


async def test_a_budget_pauses_the_run_and_can_be_raised(runs, upstream):
    run = await runs.finish(study(20, repeats=50, budget_usd=2))

    assert run["status"] == "paused"
    assert "budget" in run["reason"]
    assert 200 <= len(upstream.calls) <= 200 + 64
    assert run["cost_usd"] == pytest.approx(len(upstream.calls) / 100)

    calls = len(upstream.calls)
    await runs.post(run["id"], "resume")
    assert ((await runs.stopped(run["id"]))["status"], len(upstream.calls)) == ("paused", calls)

    await runs.post(run["id"], "resume", budget_usd=10.5)
    run = await runs.stopped(run["id"])
    assert (run["status"], run["cost_usd"], len(upstream.calls)) == ("succeeded", pytest.approx(10), 1000)


async def test_a_budget_holds_when_calls_suddenly_cost_more(start_runs, upstream):
    runs = await start_runs(lab=FOUR_AT_ONCE)
    upstream.reply = lambda body: completion_of(right_answer(body), 1 if len(upstream.calls) < 30 else 10_000)

    run = await runs.finish(study(200, budget_usd=5))

    dollar_calls = len(upstream.calls) - 29
    assert run["status"] == "paused"
    assert 5 <= dollar_calls <= 5 + 2 * 4
    await runs.until(run["id"], lambda run: run["progress"]["answered"] == len(upstream.calls))


@pytest.mark.parametrize(
    ("status", "code", "said"),
    [(429, "insufficient_quota", "No quota left."), (401, "invalid_api_key", "Wrong key.")],
)
async def test_a_refusal_that_needs_a_person_pauses_the_run(start_runs, upstream, status, code, said):
    runs = await start_runs(lab={"limits": {"concurrency": 1}})
    upstream.reply = lambda body: (
        right_answer(body) if len(upstream.calls) <= 3 else error(status, said, code)
    )

    run = await runs.finish(study(10))

    assert (run["status"], run["progress"]) == ("paused", {"total": 10, "answered": 3, "failed": 0})
    assert said in run["reason"]

    upstream.reply = right_answer

    async def resumed():  # The gateway holds a refusal against a provider for a moment.
        await runs.post(run["id"], "resume")
        return (await runs.stopped(run["id"]))["status"] == "succeeded"

    await eventually(resumed)
    assert await runs.accuracy(run["id"]) == 1


async def test_a_provider_that_is_down_makes_the_run_wait_and_in_the_end_pause(runs, upstream, monkeypatch):
    upstream.reply = lambda _: error(503, "Overloaded.")
    run_id = await runs.submit(study(8))
    waiting = await runs.until(run_id, lambda run: "reason" in run)
    assert (waiting["status"], waiting["progress"]["failed"]) == ("running", 0)

    monkeypatch.setattr(retry_policy, "MAX_OUTAGE", timedelta(seconds=0.5))
    paused = await runs.stopped(run_id)
    assert (paused["status"], paused["progress"]["failed"]) == ("paused", 0)
    assert "Overloaded." in paused["reason"]

    monkeypatch.undo()
    upstream.reply = right_answer
    await runs.post(run_id, "resume")
    assert (await runs.stopped(run_id))["progress"] == {"total": 8, "answered": 8, "failed": 0}


async def tables_that_hold(sql, text):
    tables = await sql.fetch(
        "SELECT schemaname, tablename FROM pg_tables WHERE schemaname IN ('runs', 'gateway')"
    )
    query = "SELECT count(*) FROM {}.{} AS t WHERE t::text LIKE $1 OR t::text LIKE $2"
    patterns = f"%{text}%", f"%{text.encode().hex()}%"
    return {name for schema, name in tables if await sql.fetchval(query.format(schema, name), *patterns)}


async def test_deleting_a_run_erases_it_everywhere_and_spares_the_others(runs, upstream, sql):
    kept = await runs.finish(study(2))
    upstream.reply = "A secret."
    run = await runs.finish(study(2, design={"system": "A secret. " * 60}))
    assert {"responses", "long_messages", "studies"} < await tables_that_hold(sql, "A secret")

    assert (await runs.http.delete(f"/v1/runs/{run['id']}")).status_code == 204

    assert await tables_that_hold(sql, "A secret") == set()
    assert await tables_that_hold(sql, run["id"]) == {"audit_log"}
    assert await sql.fetchval("SELECT (SELECT count(*) FROM marks) + (SELECT count(*) FROM results)") == 3
    assert await runs.accuracy(kept["id"]) == 1


async def test_deleting_a_run_that_is_under_way_stops_its_calls(start_runs, upstream):
    runs = await start_runs(lab=FOUR_AT_ONCE)
    upstream.reply = held = HeldReplies()
    run_id = await runs.submit(study(40))
    await eventually(lambda: held.waiting == 4)

    await runs.http.delete(f"/v1/runs/{run_id}")
    await eventually(lambda: calls_at_the_gateway() == 4)
    held.release.set()

    assert (await runs.finish(study(1)))["status"] == "succeeded"
    assert len(upstream.calls) == 5


async def test_runs_are_erased_after_the_retention_period(start_runs, sql, upstream, monkeypatch):
    monkeypatch.setattr(maintenance, "RETENTION_EVERY_S", 0.1)
    runs = await start_runs(variables={"WINDVANE_RETENTION_DAYS": 30})
    old, recent, paused = await asyncio.gather(
        *map(runs.finish, [study(1), study(1), study(9, budget_usd=0.01)])
    )
    age = """UPDATE runs SET created_at = created_at - $2 * interval '1 day',
        finished_at = finished_at - $2 * interval '1 day' WHERE id = $1"""
    await sql.executemany(age, [(old["id"], 31), (recent["id"], 29), (paused["id"], 31)])

    await eventually(lambda: sql.fetchval("SELECT count(*) = 2 FROM runs"))

    assert {run_id for (run_id,) in await sql.fetch("SELECT id FROM runs")} == {recent["id"], paused["id"]}
