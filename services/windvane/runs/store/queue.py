"""The job queue: one table, claimed with SKIP LOCKED and leased by heartbeats.

A job ends in the transaction that records its outcome and queues what follows it, and only if its worker
still owns it. So the queue always holds exactly the work that is left.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from typing import NamedTuple
from uuid import UUID

import msgspec

from windvane.runs.job_types import CollectJob, DeliverJob, Job, kind_of, topic_of
from windvane.runs.store import Connection, Db, storable_text

LEASE = timedelta(seconds=10)
"""A job goes to another worker once its own has sent no heartbeat for this long."""

_CHANNEL = "windvane_jobs"

_decode = msgspec.json.Decoder(Job).decode


class Claim(NamedTuple):
    """A job that a worker owns."""

    id: int
    run_id: str
    job: Job
    worker: UUID
    earlier_starts: int


class ClaimFilter(NamedTuple):
    """Which jobs a worker will take just now. None sets no limit."""

    run_id: str | None = None
    kind: str | None = None
    starts_below: int | None = None
    except_ids: Collection[int] = ()
    except_topics: Collection[tuple[str, str]] = ()  # Pairs of kind and topic.


async def enqueue(db: Db, run_id: str, jobs: Sequence[Job], delay_s: float = 0) -> None:
    if jobs:
        await db.execute(
            f"""WITH queued AS (
                INSERT INTO jobs (run_id, due_at, kind, topic, payload)
                SELECT $1, now() + $2::interval, * FROM unnest($3::text[], $4::text[], $5::bytea[])
            )
            SELECT pg_notify('{_CHANNEL}', '')""",
            run_id,
            timedelta(seconds=delay_s),
            [kind_of(type(job)) for job in jobs],
            [topic_of(job) for job in jobs],
            [msgspec.json.encode(job) for job in jobs],
        )


async def listen(connection: Connection, on_new_job: Callable[[], None]) -> None:
    await connection.add_listener(_CHANNEL, lambda *_: on_new_job())


async def claim(db: Db, worker: UUID, wanted: ClaimFilter) -> Claim | None:
    """Take the oldest job that is due, or whose lease has expired.

    The start is counted here, since a job that kills its worker leaves no other trace.
    """
    record = await db.fetchrow(
        """UPDATE jobs SET status = 'running', worker = $1, heartbeat_at = now(), starts = starts + 1
        WHERE id = (
            SELECT id FROM jobs
            WHERE (status = 'queued' AND due_at <= now()
                    OR status = 'running' AND heartbeat_at < now() - $2::interval)
                AND ($3::text IS NULL OR run_id = $3)
                AND ($4::text IS NULL OR kind = $4)
                AND ($5::int IS NULL OR starts < $5)
                AND id <> ALL($6)
                AND (kind, topic) NOT IN (SELECT * FROM unnest($7::text[], $8::text[]))
            ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED
        )
        RETURNING id, run_id, payload, starts""",
        *(worker, LEASE, wanted.run_id, wanted.kind, wanted.starts_below, list(wanted.except_ids)),
        [kind for kind, _ in wanted.except_topics],
        [topic for _, topic in wanted.except_topics],
    )
    if record is None:
        return None
    return Claim(record["id"], record["run_id"], _decode(record["payload"]), worker, record["starts"] - 1)


async def heartbeat(db: Db, worker: UUID, ids: Collection[int], progressed: Collection[int]) -> set[int]:
    """Renew the worker's leases, and return the jobs that it still owns.

    A job that has `progressed` is not what ended its earlier starts, so those no longer count.
    """
    records = await db.fetch(
        """WITH renewed AS (
            UPDATE jobs SET heartbeat_at = now(), starts = CASE WHEN id = ANY($3) THEN 1 ELSE starts END
            WHERE id IN (SELECT id FROM jobs WHERE id = ANY($2) AND worker = $1 FOR UPDATE SKIP LOCKED)
        )
        SELECT id FROM jobs WHERE id = ANY($2) AND worker = $1""",
        *(worker, list(ids), list(progressed)),
    )
    return {job_id for (job_id,) in records}


async def complete(db: Db, claimed: Claim) -> bool:
    """Take the job off the queue."""
    return await _if_owned(db, claimed, "DELETE FROM jobs")


async def release(db: Db, claimed: Claim, *, starts: int, delay_s: float = 0) -> bool:
    """Put the job back, with the number of starts that count against it."""
    statement = "UPDATE jobs SET status = 'queued', worker = NULL, starts = $3, due_at = now() + $4::interval"
    return await _if_owned(db, claimed, statement, starts, timedelta(seconds=delay_s))


async def set_aside(db: Db, claimed: Claim, reason: str) -> bool:
    """Dead-letter the job: it stays, and no worker takes it."""
    statement = "UPDATE jobs SET status = 'set_aside', worker = NULL, reason = $3"
    return await _if_owned(db, claimed, statement, storable_text(reason))


async def _if_owned(db: Db, claimed: Claim, statement: str, *arguments: object) -> bool:
    """False, and no change, where the job was cancelled or has gone to another worker."""
    query = f"{statement} WHERE id = $1 AND worker = $2 RETURNING true"
    return bool(await db.fetchval(query, claimed.id, claimed.worker, *arguments))


async def has_job(db: Db, run_id: str, job_type: type[Job], *, or_running: bool = True) -> bool:
    """Whether the run has a job of this type that is queued."""
    query = """SELECT EXISTS (
        SELECT FROM jobs WHERE run_id = $1 AND kind = $2 AND (status = 'queued' OR $3 AND status = 'running')
    )"""
    return bool(await db.fetchval(query, run_id, kind_of(job_type), or_running))


async def jobs_of(db: Db, run_id: str, job_type: type[Job]) -> list[Job]:
    """The run's jobs of this type, whether or not a worker has them."""
    query = "SELECT payload FROM jobs WHERE run_id = $1 AND kind = $2"
    return [_decode(payload) for (payload,) in await db.fetch(query, run_id, kind_of(job_type))]


async def cancel(db: Db, run_id: str, *, keep_set_aside: bool = False) -> list[Job]:
    """Delete and return a run's jobs, but not those that follow a stop. A worker notices at its heartbeat."""
    records = await db.fetch(
        """DELETE FROM jobs WHERE run_id = $1 AND kind <> ALL($2) AND NOT ($3 AND status = 'set_aside')
        RETURNING payload""",
        *(run_id, [kind_of(DeliverJob), kind_of(CollectJob)], keep_set_aside),
    )
    return [_decode(payload) for (payload,) in records]


async def delete_all(db: Db, run_id: str) -> None:
    await db.execute("DELETE FROM jobs WHERE run_id = $1", run_id)


async def depth(db: Db) -> dict[str, int]:
    (record,) = await db.fetch("SELECT * FROM queue_depth")
    return dict(record)
