"""One claimed job, from its start to the commit that records how it ended."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from opentelemetry import metrics, propagate, trace
from tenacity import AsyncRetrying, retry_if_exception, wait_fixed

from windvane.chassis import database
from windvane.runs import asking, delivering, finishing, hindrances, starting, steering
from windvane.runs.backend import Backend
from windvane.runs.jobs import (
    Ask,
    Collect,
    Deliver,
    Forget,
    Later,
    Outcome,
    Refresh,
    Score,
    Start,
    Stop,
    Then,
    kind_of,
)
from windvane.runs.store import queue, runs
from windvane.runs.store.queue import Claim
from windvane.runs.store.runs import RunRow
from windvane.runs.turn import Turn
from windvane_api.problems import ProblemError

T = TypeVar("T")
Given = TypeVar("Given")

MOST_STARTS = 5
"""A job that was started this often, and stored nothing, is set aside."""

LONGEST_TURN_S = 15 * 60
"""A job then starts over, at no cost. It may have been waiting on a machine that is gone."""

_HAND_BACK_S = 3
_STEERS_THE_RUN = (Start, Ask, Score)

log = logging.getLogger(__name__)
_tracer = trace.get_tracer(__name__)
_jobs = metrics.get_meter(__name__).create_counter("windvane.jobs", description="Jobs, by how they ended.")


class Execution:
    def __init__(self, backend: Backend, claimed: Claim) -> None:
        self.claimed = claimed
        self.job = claimed.job
        self._backend = backend
        self.kind = kind_of(type(claimed.job))
        self._turn: Turn | None = None

    @property
    def progressed(self) -> bool:
        return self._turn is not None and self._turn.progressed

    async def execute(self) -> None:
        """Cancelling this hands the job back."""
        try:
            ending = await self._attempt()
        except asyncio.CancelledError:
            ending = "handed_back"
            await self._hand_back()
        _jobs.add(1, {"kind": self.kind, "outcome": ending})

    async def _attempt(self) -> str:
        if self.claimed.earlier_starts >= MOST_STARTS:
            return await _patiently(self._set_aside, "its worker died each time")
        try:
            async with asyncio.timeout(LONGEST_TURN_S):
                outcome = await self._outcome()
            await _patiently(self._settle, outcome)
        except Exception as error:
            return await _patiently(self._try_again, error)
        return "deferred" if isinstance(outcome, Later) else "done"

    async def _outcome(self) -> Outcome:
        job, run_id = self.job, self.claimed.run_id
        run = await runs.find(self._backend.db, run_id)
        parent = propagate.extract({"traceparent": run.traceparent} if run and run.traceparent else {})
        attributes = {"windvane.run.id": run_id, "windvane.job.kind": self.kind}
        with _tracer.start_as_current_span(
            f"process {self.kind}", parent, trace.SpanKind.CONSUMER, attributes, record_exception=False
        ):
            try:
                if isinstance(job, Forget):
                    await steering.forget(self._backend, run_id)
                return Then() if run is None else await self._work(run)
            except ProblemError as error:
                if error.problem.code == "internal_error":
                    raise
                return hindrances.outcome_of(error.problem, job)

    async def _work(self, run: RunRow) -> Outcome:
        job = self.job
        if isinstance(job, Deliver):
            return await delivering.deliver(self._backend, run, job)
        if isinstance(job, _STEERS_THE_RUN) and run.status == "queued":
            await runs.set_running(self._backend.db, run)
        self._turn = turn = await Turn.of(self._backend, run)
        match job:
            case Start() if run.active:
                return await starting.start(turn)
            case Ask() if run.active:
                return await asking.ask(turn, job)
            case Score() if run.active:
                return await finishing.score(turn, job)
            case Collect():
                return await asking.collect(turn, job)
            case Refresh():
                return await finishing.refresh(turn)
        return Then()

    async def _settle(self, outcome: Outcome) -> None:
        job, run_id = self.job, self.claimed.run_id
        async with self._backend.transaction() as connection:
            run = await runs.lock(connection, run_id)
            if not await queue.complete(connection, self.claimed):
                return
            steered = run if isinstance(job, _STEERS_THE_RUN) else None
            match outcome:
                case Later():
                    await queue.enqueue(connection, run_id, [outcome.job], outcome.delay_s)
                    if steered:
                        await runs.set_waiting(connection, steered, steering.storable(outcome.reason))
                case Stop() if steered:
                    await steering.stop(self._backend, connection, steered, outcome)
                case Stop():
                    log.error("A %s job of %s was dropped: %s", self.kind, run_id, outcome.reason)
                case Then():
                    await queue.enqueue(connection, run_id, outcome.jobs)
                    if isinstance(job, Ask) and not await queue.has_job(connection, run_id, Ask):
                        await queue.enqueue(connection, run_id, [Score()])

    async def _try_again(self, error: Exception) -> str:
        starts = 0 if self.progressed else self.claimed.earlier_starts
        if isinstance(error, TimeoutError) or _database_is_away(error):
            await queue.release(self._backend.db, self.claimed, starts=starts)
            return "deferred"
        if starts + 1 >= MOST_STARTS:
            log.error("A job of %s failed for the last time", self.claimed.run_id, exc_info=error)
            return await self._set_aside(f"it failed each time ({type(error).__name__}: {error})")
        if await queue.release(self._backend.db, self.claimed, starts=starts + 1, delay_s=2**starts):
            log.error("A job of %s failed, and will be tried again", self.claimed.run_id, exc_info=error)
        return "failed"

    async def _set_aside(self, cause: str) -> str:
        reason = steering.storable(f"A job ({self.kind}) was set aside after {MOST_STARTS} starts: {cause}.")
        async with self._backend.transaction() as connection:
            run = await runs.lock(connection, self.claimed.run_id)
            if await queue.set_aside(connection, self.claimed, reason or ""):
                log.error("%s: %s", self.claimed.run_id, reason)
                if run and isinstance(self.job, _STEERS_THE_RUN):
                    stop = Stop("failed", f"{reason} See the worker's log, and resume the run to try again.")
                    await steering.stop(self._backend, connection, run, stop)
        return "set_aside"

    async def _hand_back(self) -> None:
        try:
            async with asyncio.timeout(_HAND_BACK_S):
                await queue.release(self._backend.db, self.claimed, starts=self.claimed.earlier_starts)
        except database.CONNECTION_ERRORS:
            log.warning("A job of %s could not be handed back. It lapses instead", self.claimed.run_id)


async def _patiently(action: Callable[[Given], Awaitable[T]], argument: Given) -> T:
    """Wait for the database, however long it is away."""
    retrying = AsyncRetrying(retry=retry_if_exception(_database_is_away), wait=wait_fixed(0.5))
    return await retrying(action, argument)


def _database_is_away(error: BaseException) -> bool:
    is_bad_value = isinstance(error, ValueError)  # asyncpg raises it as an InterfaceError too.
    return isinstance(error, database.CONNECTION_ERRORS) and not is_bad_value
