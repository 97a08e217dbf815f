"""The worker: it claims jobs, sends heartbeats for them, and releases them when it stops."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from uuid import uuid4

from windvane.chassis import database
from windvane.chassis.background import periodic_task
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.runs.backend import Backend
from windvane.runs.job_types import DeliverJob, kind_of, topic_of
from windvane.runs.store import Db, queue
from windvane.runs.store.queue import ClaimFilter
from windvane.runs.worker import maintenance
from windvane.runs.worker.executor import JobExecutor
from windvane.runs.worker.retention import erase_expired_runs

SLOTS_PER_TOPIC = 24
"""Each provider has its own slots in a worker, so a slow one holds up no other."""

_HEARTBEAT_S = 0.5  # This is also how soon a cancelled run's calls stop.
_POLL_S = 1
_QUERY_TIMEOUT_S = 5
_CLAIM_DELAY_PER_JOB_S = 0.002
_LAST_DELIVERIES_S = 15
_SUSPECT_STARTS = 2


def service(settings: Settings, only_run: str | None = None) -> Service:
    """With `only_run`, it takes the jobs of that run alone, and so spends nothing on any other."""
    worker = Worker(settings, only_run)
    return Service("worker", lifespan=worker.lifespan, ready=worker.ready, drain=worker.drain)


class Worker:
    def __init__(self, settings: Settings, only_run: str | None) -> None:
        self._backend = Backend(settings)
        self._retention = settings.days("WINDVANE_RETENTION_DAYS", at_most=100_000)
        self._only_run = only_run
        self._id = uuid4()
        self._running: dict[JobExecutor, asyncio.Task[None]] = {}
        self._wake = asyncio.Event()
        self._claiming = asyncio.Lock()

    @asynccontextmanager
    async def lifespan(self) -> AsyncIterator[None]:
        backend = self._backend
        # The queue has connections of its own, so that no heartbeat waits behind a job's queries.
        async with (
            backend.opened(),
            backend.database.own_pool(3) as self._pool,
            periodic_task(self._heartbeat, _HEARTBEAT_S),
            periodic_task(self._claim_forever, _POLL_S),
            periodic_task(partial(maintenance.measure_queue, backend), maintenance.MEASURE_EVERY_S),
            periodic_task(
                partial(erase_expired_runs, backend, self._retention),
                maintenance.RETENTION_EVERY_S,
            ),
        ):
            try:
                yield
            finally:
                backend.stopping.set()
                await _release(list(self._running.values()))

    async def ready(self) -> bool:
        return not self._backend.stopping.is_set() and await self._backend.database.ready()

    async def drain(self) -> None:
        """Calls in flight go on in the gateway, which replays them for whoever takes the job next."""
        self._backend.stopping.set()
        async with self._claiming:
            tasks = [task for each, task in self._running.items() if not isinstance(each.job, DeliverJob)]
        await _release(tasks)
        with suppress(*database.CONNECTION_ERRORS):
            async with asyncio.timeout(_LAST_DELIVERIES_S):
                await self._claim_all(self._pool)
                if self._running:
                    await asyncio.wait(self._running.values())

    async def _claim_forever(self) -> None:
        async with self._pool.acquire() as connection:
            try:
                await queue.listen(connection, self._wake.set)
                while True:
                    self._wake.clear()
                    await self._claim_all(connection)
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_POLL_S):
                            await self._wake.wait()
            finally:
                with suppress(*database.CONNECTION_ERRORS):
                    connection.terminate()  # It is still listening.

    async def _claim_all(self, db: Db) -> None:
        while True:
            # The busier a worker, the later it looks, so the least busy one gets the job.
            await asyncio.sleep(_CLAIM_DELAY_PER_JOB_S * min(len(self._running), SLOTS_PER_TOPIC))
            async with self._claiming, asyncio.timeout(_QUERY_TIMEOUT_S):
                wanted = self._claim_filter()
                claimed = await queue.claim(db, self._id, wanted) if wanted else None
                if claimed is None:
                    return
                self._start(JobExecutor(self._backend, claimed))

    def _claim_filter(self) -> ClaimFilter | None:
        own_ids = [each.claimed.id for each in self._running]  # Their leases expire in a database outage.
        if self._backend.stopping.is_set():  # Nobody else will come for the deliveries of `only_run`.
            return (
                ClaimFilter(self._only_run, kind_of(DeliverJob), except_ids=own_ids)
                if self._only_run
                else None
            )
        slots = Counter((each.kind, topic_of(each.job)) for each in self._running)
        # Jobs that were running when workers died go one at a time, so only the guilty one is set aside.
        has_suspect = any(
            each.claimed.earlier_starts >= _SUSPECT_STARTS and not each.progressed for each in self._running
        )
        return ClaimFilter(
            self._only_run,
            starts_below=_SUSPECT_STARTS if has_suspect else None,
            except_ids=own_ids,
            except_topics=[topic for topic, taken in slots.items() if taken >= SLOTS_PER_TOPIC],
        )

    def _start(self, executor: JobExecutor) -> None:
        def ended(_: object) -> None:
            del self._running[executor]
            self._wake.set()

        self._running[executor] = task = asyncio.create_task(executor.execute())
        task.add_done_callback(ended)

    async def _heartbeat(self) -> None:
        if tasks := {each.claimed.id: task for each, task in self._running.items()}:
            progressed = [each.claimed.id for each in self._running if each.progressed]
            async with asyncio.timeout(_QUERY_TIMEOUT_S):
                owned = await queue.heartbeat(self._pool, self._id, tasks, progressed)
            for job_id in tasks.keys() - owned:
                _cancel(tasks[job_id])


async def _release(tasks: list[asyncio.Task[None]]) -> None:
    """Each task puts its job back in the queue as it is cancelled."""
    await asyncio.sleep(0)  # One that is cancelled before its first step would not.
    for task in tasks:
        _cancel(task)
    if tasks:
        await asyncio.wait(tasks, timeout=_QUERY_TIMEOUT_S)


def _cancel(task: asyncio.Task[None]) -> None:
    if not task.cancelling():  # A second time would cut its last commit short.
        task.cancel()
