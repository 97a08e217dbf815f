"""Many workers and many runs, and jobs that go wrong."""

import asyncio
from dataclasses import replace

from tests.support.runs import HeldReplies, number_in, right_answer, study
from tests.support.waiting import eventually
from windvane.chassis.callers import OPERATOR, acting_as
from windvane.chassis.settings import Settings
from windvane.runs.jobs import ask, retry_policy, start
from windvane.runs.store import marks, responses
from windvane.runs.store import runs as stored_runs
from windvane.runs.worker import app as worker

FOUR_AT_ONCE = {"limits": {"concurrency": 4}}


async def test_workers_share_one_run(start_runs, upstream, sql):
    runs = await start_runs(workers=2, lab=FOUR_AT_ONCE)
    workers = set()

    async def reply(body):
        async with one_query:
            workers.update(await sql.fetch("SELECT worker FROM jobs WHERE status = 'running'"))
        return right_answer(body)

    one_query, upstream.reply = asyncio.Lock(), reply
    await runs.finish(study(400))

    assert len(workers) == 2
    assert sorted(map(number_in, upstream.calls)) == list(range(400))


async def test_a_small_run_is_not_starved_by_a_large_one(start_runs, upstream):
    runs = await start_runs(lab=FOUR_AT_ONCE)
    large = await runs.submit(study(100, repeats=1000))
    await runs.answered(large, 1)

    small = await runs.finish(study(20))

    assert small["status"] == "succeeded"
    assert (await runs.post(large, "cancel"))["progress"]["answered"] < 20_000


async def test_a_provider_that_fills_a_worker_holds_up_no_other(start_runs, upstream, monkeypatch):
    monkeypatch.setattr(worker, "SLOTS_PER_TOPIC", 2)
    runs = await start_runs(slow={})
    held = HeldReplies()
    upstream.reply = lambda body: held(body) if body["model"] == "n" else right_answer(body)
    slow = [await runs.submit(study(1, models=["slow/n"])) for _ in range(4)]
    await eventually(lambda: held.waiting == 2)

    assert (await runs.finish(study(5)))["status"] == "succeeded"

    assert held.waiting == 2
    held.release.set()
    assert [(await runs.stopped(run_id))["status"] for run_id in slow] == ["succeeded"] * 4


async def test_a_server_that_holds_one_model_finishes_it_first(start_runs, upstream):
    runs = await start_runs(lmstudio={"one_model_at_a_time": True, "limits": {"concurrency": 1}})
    parts = [{"kind": "statement", "expected": ["It is a sum."]}]
    questions = [
        {"id": str(number), "text": f"Explain {number} plus 1.", "parts": parts} for number in range(20)
    ]
    models, analysis = ["lmstudio/m", "lmstudio/n"], {"judge": "lmstudio/judge"}

    await runs.finish(study(models=models, design={"questions": questions}, analysis=analysis))

    asked = [call["model"] for call in upstream.calls]
    assert asked[:40] == ["m"] * 20 + ["n"] * 20
    assert set(asked[40:]) == {"judge"}


async def test_a_worker_for_one_run_leaves_the_others_and_hands_back_its_own(
    start_runs, upstream, database_url, sql
):
    runs = await start_runs(workers=0)
    other, own = await runs.submit(study(3)), await runs.submit(study(3))
    url = str(runs.http.base_url)
    settings = Settings.from_env({"WINDVANE_DATABASE_URL": database_url})
    settings = replace(settings, prompts_url=url, gateway_url=url, scoring_url=url)
    upstream.reply = held = HeldReplies(free=1)

    first = worker.service(settings, only_run=own)
    async with first.lifespan():
        await eventually(lambda: held.waiting == 2)
        await first.drain()
    jobs = await sql.fetch("SELECT status, starts FROM jobs")
    held.release.set()
    async with worker.service(settings, only_run=own).lifespan():
        run = await runs.stopped(own)

    assert list(map(tuple, jobs)) == [("queued", 0)] * 2
    assert (run["status"], len(upstream.calls)) == ("succeeded", 3)
    assert (await runs.get(other))["status"] == "queued"
    assert await sql.fetchval("SELECT waiting + running FROM runs.queue_depth") == 1


async def test_a_job_that_keeps_killing_its_worker_is_set_aside(start_runs, sql):
    idle = await start_runs(workers=0)
    poisoned, innocent = await idle.submit(study()), await idle.submit(study())
    left_by_the_dead = """UPDATE jobs SET status = 'running', worker = gen_random_uuid(),
        heartbeat_at = now() - interval '11 s', starts = $2 WHERE run_id = $1"""
    await sql.executemany(left_by_the_dead, [(poisoned, 5), (innocent, 4)])

    runs = await start_runs()

    run = await runs.stopped(poisoned)
    assert run["status"] == "failed"
    assert "set aside after 5 starts: its worker died" in run["reason"]
    assert await sql.fetchval("SELECT set_aside FROM queue_depth") == 1
    assert (await runs.stopped(innocent))["status"] == "succeeded"

    await runs.post(poisoned, "resume")
    assert (await runs.stopped(poisoned))["status"] == "succeeded"
    assert await sql.fetchval("SELECT set_aside FROM queue_depth") == 0


async def test_a_job_that_keeps_raising_is_set_aside_with_its_error(runs, monkeypatch):
    async def broken(*_):
        raise KeyError("a bug")

    monkeypatch.setattr(ask, "ask", broken)
    monkeypatch.setattr(retry_policy, "MAX_STARTS", 2)

    run = await runs.finish(study())

    assert run["status"] == "failed"
    assert "KeyError: 'a bug'" in run["reason"]


async def test_marks_that_break_off_on_their_way_to_scoring_give_no_result(runs, monkeypatch):
    whole = responses.lines_to_score

    async def breaking_off(*arguments):
        monkeypatch.setattr(responses, "lines_to_score", whole)
        async for lines in whole(*arguments):
            yield lines[:2]
        raise ConnectionResetError

    monkeypatch.setattr(responses, "lines_to_score", breaking_off)

    run = await runs.finish(study(5))

    assert (await runs.get(run["id"], "result"))["results"][0]["counts"]["graded"] == 5


async def test_the_score_job_looks_through_the_run_once(runs, monkeypatch):
    run = await runs.finish(study(5))
    starts, outdated_page = [], marks.outdated_page

    async def recording(db, run, span, *arguments, **options):
        starts.append(span.start)
        return await outdated_page(db, run, span, *arguments, **options)

    monkeypatch.setattr(marks, "outdated_page", recording)
    await runs.post(run["id"], "rescore")

    assert ((await runs.stopped(run["id"]))["status"], starts) == ("succeeded", [0])


async def test_an_answer_that_arrives_behind_the_grading_is_in_the_result(runs, sql, monkeypatch):
    run = await runs.finish(study(5))
    with acting_as(OPERATOR):
        row = await stored_runs.find(sql, run["id"])
    (late,) = await responses.read(sql, row, [0])
    await sql.execute(
        "DELETE FROM responses WHERE number = 0; DELETE FROM marks; UPDATE runs SET answered = answered - 1"
    )
    outdated_page = marks.outdated_page

    async def overtaken(db, *arguments, **options):
        monkeypatch.undo()
        page = await outdated_page(db, *arguments, **options)
        await responses.add(db, row, [responses.NewResponse(0, b"[]", late)])
        return page

    monkeypatch.setattr(marks, "outdated_page", overtaken)
    await runs.post(run["id"], "rescore")
    await runs.stopped(run["id"])

    assert (await runs.get(run["id"], "result"))["results"][0]["counts"]["graded"] == 5


async def test_a_job_that_hangs_starts_over(runs, monkeypatch):
    async def hanging(*_):
        monkeypatch.undo()
        await asyncio.Event().wait()

    monkeypatch.setattr(start, "start", hanging)
    monkeypatch.setattr(retry_policy, "JOB_TIMEOUT_S", 1)

    assert (await runs.finish(study()))["status"] == "succeeded"


async def test_an_answer_that_comes_twice_leaves_the_run_as_it_is(runs, sql):
    run = await runs.finish(study(1, analysis={"rules": [{"metric": "accuracy", "at_least": 0}]}))
    with acting_as(OPERATOR):
        row = await stored_runs.find(sql, run["id"])
    (response,) = await responses.read(sql, row, [0])

    await responses.add(sql, row, [responses.NewResponse(0, b"[]", response)])

    assert run["gate_verdict"] == "pass"
    assert await runs.get(run["id"]) == run
