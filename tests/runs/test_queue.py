"""The jobs table, as several workers see it."""

import asyncio
from uuid import uuid4

import pytest

from windvane.chassis.database import Database
from windvane.chassis.settings import Settings
from windvane.runs import store
from windvane.runs.job_types import RefreshJob, ScoreJob, StartJob
from windvane.runs.store import queue
from windvane.runs.store.queue import ClaimFilter

ANY_JOB = ClaimFilter()


@pytest.fixture
async def db(database_url):
    settings = Settings.from_env({"WINDVANE_DATABASE_URL": database_url})
    async with Database(settings, store.SCHEMA, store.MIGRATIONS) as database:
        yield database.pool


async def expire_leases(db):
    await db.execute("UPDATE jobs SET heartbeat_at = now() - interval '11 s'")


async def test_workers_that_claim_at_once_get_each_job_once(db):
    await queue.enqueue(db, "run", [StartJob()] * 30)

    claims = await asyncio.gather(*(queue.claim(db, uuid4(), ANY_JOB) for _ in range(40)))

    assert sorted(each.id for each in claims if each) == list(range(1, 31))


async def test_a_worker_whose_lease_expired_can_no_longer_end_the_job(db):
    await queue.enqueue(db, "run", [StartJob()])
    first = await queue.claim(db, uuid4(), ANY_JOB)
    await expire_leases(db)
    assert await queue.heartbeat(db, first.worker, [first.id], []) == {first.id}
    assert await queue.claim(db, uuid4(), ANY_JOB) is None

    await expire_leases(db)
    second = await queue.claim(db, uuid4(), ANY_JOB)

    assert (second.id, first.earlier_starts, second.earlier_starts) == (first.id, 0, 1)
    assert await queue.heartbeat(db, first.worker, [first.id], []) == set()
    assert not await queue.complete(db, first)
    assert not await queue.release(db, first, starts=0)
    assert not await queue.set_aside(db, first, "No reason.")
    assert await queue.complete(db, second)


@pytest.mark.parametrize(
    ("wanted", "job_id"),
    [
        (ANY_JOB, 2),
        (ClaimFilter(run_id="b"), 4),
        (ClaimFilter(kind="score"), 3),
        (ClaimFilter(starts_below=2), 3),
        (ClaimFilter(except_ids=[2, 3]), 4),
        (ClaimFilter(except_topics=[("start", ""), ("score", "lab")]), 3),
    ],
)
async def test_the_oldest_job_that_is_due_and_wanted_is_claimed(db, wanted, job_id):
    await queue.enqueue(db, "a", [RefreshJob()], delay_s=60)
    await queue.enqueue(db, "a", [StartJob(), ScoreJob()])
    await queue.enqueue(db, "b", [StartJob()])
    await db.execute("UPDATE jobs SET starts = 2 WHERE id = 2")

    assert (await queue.claim(db, uuid4(), wanted)).id == job_id
