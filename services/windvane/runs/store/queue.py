"""The work queue. Nothing else knows that it is pgqueuer.

A job ends in the transaction that records its outcome and queues what follows it. So the queue always
holds exactly the work that is left, and pgqueuer's own dispatcher, which ends a job afterwards, is not used.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from typing import Any, NamedTuple, cast
from uuid import uuid4

import msgspec
from pgqueuer import AsyncpgDriver, Queries
from pgqueuer.adapters.persistence.qb import QueryBuilderEnvironment, QueryQueueBuilder
from pgqueuer.domain.settings import DBSettings
from pgqueuer.ports.repository import EntrypointExecutionParameter
from pgqueuer.types import QueueEntrypoint, QueueManagerId

from windvane.runs.jobs import Collect, Deliver, Job, kind_of, topic_of
from windvane.runs.store import Connection, Db

LAPSE = timedelta(seconds=10)
"""A job goes to another worker once its own has been silent for this long."""

# The migration fixes the tables' names, so no PGQUEUER_* variable may change them.
_NAMES = DBSettings.model_construct()
_BUILDERS = QueryBuilderEnvironment(_NAMES), QueryQueueBuilder(_NAMES)

_OF_RUN = "split_part(entrypoint, ' ', 1) = $1"
_KIND = "split_part(entrypoint, ' ', 2)"

_decode = msgspec.json.Decoder(Job).decode


class Due(NamedTuple):
    """One or more jobs of one run and topic."""

    run_id: str
    topic: str
    earlier_starts: int  # The fewest among them.


class Claim(NamedTuple):
    """A job in the hands of a worker."""

    id: int
    run_id: str
    job: Job
    worker: QueueManagerId
    earlier_starts: int


def new_worker_id() -> QueueManagerId:
    return QueueManagerId(uuid4())


async def add(connection: Connection, run_id: str, jobs: Sequence[Job], delay_s: float = 0) -> None:
    if jobs:
        await _queries(connection).enqueue(
            [f"{run_id} {topic_of(job)}" for job in jobs],
            [msgspec.json.encode(job) for job in jobs],
            [0] * len(jobs),
            [timedelta(seconds=delay_s)] * len(jobs),
        )


async def listen(connection: Connection, on_new_job: Callable[[], None]) -> None:
    def notified(payload: str | bytes | bytearray) -> None:
        if msgspec.json.decode(payload).get("operation") == "insert":
            on_new_job()

    await _queries(connection).driver.add_listener(_NAMES.channel, notified)


async def due(db: Db) -> list[Due]:
    """What there is to claim, the longest waiting first. That includes the jobs of a silent worker."""
    records = await db.fetch(
        """SELECT entrypoint, min(attempts) FROM pgqueuer
        WHERE status = 'queued' AND execute_after < now()
            OR status = 'picked' AND heartbeat < now() - $1::interval
        GROUP BY entrypoint ORDER BY min(id)""",
        LAPSE,
    )
    found = []
    for entrypoint, earlier_starts in records:
        run_id, _, topic = entrypoint.partition(" ")
        found.append(Due(run_id, topic, earlier_starts))
    return found


async def claim(connection: Connection, worker: QueueManagerId, wanted: Due) -> Claim | None:
    """None where another worker was quicker."""
    entrypoints = {QueueEntrypoint(f"{wanted.run_id} {wanted.topic}"): EntrypointExecutionParameter(0)}
    for job in await _queries(connection).dequeue(1, entrypoints, worker, None, LAPSE):
        return Claim(job.id, wanted.run_id, _decode(job.payload or b""), worker, job.attempts)
    return None


async def keep(db: Db, worker: QueueManagerId, held: Collection[int], advanced: Collection[int]) -> set[int]:
    """Show that the worker is alive, and get the jobs that are still its own.

    A job that has `advanced` is not what ended its earlier starts, so those no longer count.
    """
    records = await db.fetch(
        """WITH beat AS (
            UPDATE pgqueuer SET heartbeat = now(), attempts = CASE WHEN id = ANY($3) THEN 1 ELSE attempts END
            WHERE id IN (
                SELECT id FROM pgqueuer WHERE id = ANY($2) AND queue_manager_id = $1 FOR UPDATE SKIP LOCKED
            )
        )
        SELECT id FROM pgqueuer WHERE id = ANY($2) AND queue_manager_id = $1""",
        *(worker, list(held), list(advanced)),
    )
    return {job_id for (job_id,) in records}


async def count_start(db: Db, claimed: Claim) -> None:
    """Counted beforehand, since a job that kills its worker leaves no other trace."""
    await db.execute("UPDATE pgqueuer SET attempts = attempts + 1 WHERE id = $1", claimed.id)


async def finish(db: Db, claimed: Claim) -> bool:
    """Take the job off the queue. False where it is no longer this worker's, and so has no say."""
    query = "DELETE FROM pgqueuer WHERE id = $1 AND queue_manager_id = $2 RETURNING true"
    return bool(await db.fetchval(query, claimed.id, claimed.worker))


async def release(db: Db, claimed: Claim, *, starts: int, delay_s: float = 0) -> bool:
    """Put the job back, with the number of starts that count against it."""
    return bool(
        await db.fetchval(
            """UPDATE pgqueuer SET status = 'queued', queue_manager_id = NULL, attempts = $3,
                execute_after = now() + $4::interval
            WHERE id = $1 AND queue_manager_id = $2 RETURNING true""",
            *(claimed.id, claimed.worker, starts, timedelta(seconds=delay_s)),
        )
    )


async def set_aside(db: Db, claimed: Claim, reason: str) -> bool:
    """Hold the job where no worker takes it. False where it is no longer this worker's."""
    return bool(
        await db.fetchval(
            """UPDATE pgqueuer SET status = 'failed', queue_manager_id = NULL,
                headers = jsonb_build_object('reason', $3::text)
            WHERE id = $1 AND queue_manager_id = $2 RETURNING true""",
            *(claimed.id, claimed.worker, reason),
        )
    )


async def holds(db: Db, run_id: str, kind: type[Job], *, started: bool = True) -> bool:
    """Whether the run has a job of this kind that is waiting, or with `started` under way."""
    query = f"""SELECT EXISTS (
        SELECT FROM pgqueuer WHERE {_OF_RUN} AND {_KIND} = $2
            AND (status = 'queued' OR $3 AND status = 'picked')
    )"""
    return bool(await db.fetchval(query, run_id, kind_of(kind), started))


async def withdraw(db: Db, run_id: str, *, keep_set_aside: bool = False) -> list[Job]:
    """Drop and return a run's jobs, but not those that follow a stop. A worker notices at its heartbeat."""
    records = await db.fetch(
        f"""DELETE FROM pgqueuer WHERE {_OF_RUN} AND {_KIND} <> ALL($2) AND NOT ($3 AND status = 'failed')
        RETURNING payload""",
        *(run_id, [kind_of(Deliver), kind_of(Collect)], keep_set_aside),
    )
    return [_decode(payload) for (payload,) in records]


async def erase(db: Db, run_id: str) -> None:
    await db.execute(f"DELETE FROM pgqueuer WHERE {_OF_RUN}", run_id)
    await db.execute(f"DELETE FROM pgqueuer_log WHERE {_OF_RUN}", run_id)


async def trim_log(db: Db) -> None:
    await db.execute("DELETE FROM pgqueuer_log WHERE created < now() - interval '1 hour'")


async def depth(db: Db) -> dict[str, int]:
    (record,) = await db.fetch("SELECT * FROM queue_depth")
    return dict(record)


def _queries(connection: Connection) -> Queries:
    return Queries(AsyncpgDriver(cast(Any, connection)), *_BUILDERS)
