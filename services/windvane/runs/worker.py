"""The worker: it claims jobs, shows that it is alive, and hands them back when it stops."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

from windvane.chassis import database
from windvane.chassis.background import periodic_task
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.runs import upkeep
from windvane.runs.backend import Backend
from windvane.runs.execution import Execution
from windvane.runs.jobs import Deliver, kind_of, topic_of
from windvane.runs.store import Connection, queue
from windvane.runs.store.queue import Claim, Due

JOBS_OF_A_TOPIC = 24
"""Each provider has its own places in a worker, so a slow one holds up no other."""

_HEARTBEAT_S = 0.5  # This is also how soon a cancelled run's calls stop.
_POLL_S = 1
_QUERY_S = 5
_COURTESY_S = 0.002
_LAST_DELIVERIES_S = 15
_SUSPECT_STARTS = 2


def service(settings: Settings, only_run: str | None = None) -> Service:
    """With `only_run`, it takes the jobs of that run alone, and so spends nothing on any other."""
    worker = Worker(settings, only_run)
    return Service("worker", lifespan=worker.working, ready=worker.ready, drain=worker.drain)


class _Held(NamedTuple):
    execution: Execution
    task: asyncio.Task[None]

    @property
    def claimed(self) -> Claim:
        return self.execution.claimed


class Worker:
    def __init__(self, settings: Settings, only_run: str | None) -> None:
        self._backend = Backend(settings)
        self._retention = upkeep.retention_period(settings)
        self._only_run = only_run
        self._id = queue.new_worker_id()
        self._held: dict[int, _Held] = {}
        self._look_again = asyncio.Event()
        self._claiming = asyncio.Lock()

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        backend = self._backend
        # The queue has connections of its own, so that no heartbeat waits behind a job's queries.
        async with (
            backend.opened(),
            backend.database.own_pool(3) as self._pool,
            periodic_task(self._beat, _HEARTBEAT_S),
            periodic_task(self._claim_forever, _POLL_S),
            periodic_task(partial(upkeep.measure_queue, backend), upkeep.MEASURE_EVERY_S),
            periodic_task(partial(upkeep.tidy, backend, self._retention), upkeep.TIDY_EVERY_S),
        ):
            try:
                yield
            finally:
                backend.stopping.set()
                await self._hand_back(list(self._held.values()))

    async def ready(self) -> bool:
        return not self._backend.stopping.is_set() and await self._backend.database.ready()

    async def drain(self) -> None:
        """Calls in flight go on in the gateway, which replays them for whoever takes the job next."""
        self._backend.stopping.set()
        async with self._claiming:
            held = [each for each in self._held.values() if not isinstance(each.claimed.job, Deliver)]
        await self._hand_back(held)
        with suppress(*database.CONNECTION_ERRORS):
            async with asyncio.timeout(_LAST_DELIVERIES_S):
                if self._only_run:
                    async with self._pool.acquire() as connection:
                        await self._claim_all(connection)
                if self._held:
                    await asyncio.wait([each.task for each in self._held.values()])

    async def _claim_forever(self) -> None:
        async with self._pool.acquire() as connection:
            try:
                await queue.listen(connection, self._look_again.set)
                while True:
                    self._look_again.clear()
                    await self._claim_all(connection)
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_POLL_S):
                            await self._look_again.wait()
            finally:
                with suppress(*database.CONNECTION_ERRORS):
                    connection.terminate()  # It is still listening.

    async def _claim_all(self, connection: Connection) -> None:
        while True:
            # The busier a worker, the later it looks, so the least busy one gets the job.
            await asyncio.sleep(_COURTESY_S * min(len(self._held), JOBS_OF_A_TOPIC))
            async with self._claiming, asyncio.timeout(_QUERY_S):
                wanted = next(filter(self._wants, await queue.due(connection)), None)
                claimed = wanted and await queue.claim(connection, self._id, wanted)
                if claimed is None:
                    return
                await self._begin(connection, claimed)

    def _wants(self, due: Due) -> bool:
        if self._only_run not in (None, due.run_id):
            return False
        if self._backend.stopping.is_set():  # Nobody else will come for the deliveries of `only_run`.
            return self._only_run is not None and due.topic.startswith(kind_of(Deliver))
        topics = Counter(topic_of(each.claimed.job) for each in self._held.values())
        return topics[due.topic] < JOBS_OF_A_TOPIC and self._may_risk(due.earlier_starts)

    def _may_risk(self, earlier_starts: int) -> bool:
        """Jobs that were there when workers died go one at a time, so only the guilty one is set aside."""
        return earlier_starts < _SUSPECT_STARTS or all(
            each.claimed.earlier_starts < _SUSPECT_STARTS or each.execution.advanced
            for each in self._held.values()
        )

    async def _begin(self, connection: Connection, claimed: Claim) -> None:
        if claimed.id in self._held:  # Its heartbeats lapsed while the database was away.
            return
        if not self._may_risk(claimed.earlier_starts):
            await queue.release(connection, claimed, starts=claimed.earlier_starts, delay_s=_POLL_S)
            return
        execution = Execution(self._backend, claimed)
        task = asyncio.create_task(execution.execute())
        self._held[claimed.id] = _Held(execution, task)
        task.add_done_callback(lambda _: self._ended(claimed))

    def _ended(self, claimed: Claim) -> None:
        del self._held[claimed.id]
        self._look_again.set()

    async def _beat(self) -> None:
        held = dict(self._held)
        if held:
            advanced = [job_id for job_id, each in held.items() if each.execution.advanced]
            async with asyncio.timeout(_QUERY_S):
                kept = await queue.keep(self._pool, self._id, held, advanced)
            for job_id in held.keys() - kept:
                _cancel(held[job_id].task)

    async def _hand_back(self, held: list[_Held]) -> None:
        await asyncio.sleep(0)  # A task that is cancelled before its first step would hand nothing back.
        for each in held:
            _cancel(each.task)
        if held:
            await asyncio.wait([each.task for each in held], timeout=_QUERY_S)


def _cancel(task: asyncio.Task[None]) -> None:
    if not task.cancelling():  # A second time would cut its last commit short.
        task.cancel()
