"""One claimed job, from its start to the commit that records how it ended."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from opentelemetry import metrics, propagate, trace
from tenacity import AsyncRetrying, retry_if_exception, wait_fixed

from windvane.chassis import database
from windvane.chassis.callers import OPERATOR, acting_as
from windvane.runs import lifecycle
from windvane.runs.backend import Backend, JobContext
from windvane.runs.job_types import (
    AskJob,
    CollectJob,
    DeliverJob,
    Done,
    ForgetJob,
    Outcome,
    RefreshJob,
    Retry,
    ScoreJob,
    StartJob,
    Stop,
    kind_of,
)
from windvane.runs.jobs import ask, finish, retry_policy, start
from windvane.runs.store import queue, runs
from windvane.runs.store.queue import Claim
from windvane.runs.store.runs import RunRow
from windvane_api.problems import ProblemError

T = TypeVar("T")
Argument = TypeVar("Argument")

_RELEASE_TIMEOUT_S = 3

log = logging.getLogger(__name__)
_tracer = trace.get_tracer(__name__)
_jobs = metrics.get_meter(__name__).create_counter("windvane.jobs", description="Jobs, by how they ended.")


class JobExecutor:
    def __init__(self, backend: Backend, claimed: Claim) -> None:
        self.claimed = claimed
        self.job = claimed.job
        self.kind = kind_of(type(claimed.job))
        self._backend = backend
        self._run_id = claimed.run_id
        self._drives_run = isinstance(self.job, StartJob | AskJob | ScoreJob)  # The others follow a stop.
        self._context: JobContext | None = None

    @property
    def progressed(self) -> bool:
        return self._context is not None and self._context.progressed

    async def execute(self) -> None:
        """Cancelling this puts the job back in the queue."""
        try:
            with acting_as(OPERATOR):
                ending = await self._attempt()
        except asyncio.CancelledError:
            ending = "handed_back"
            await self._release()
        _jobs.add(1, {"kind": self.kind, "outcome": ending})

    async def _attempt(self) -> str:
        if self.claimed.earlier_starts >= retry_policy.MAX_STARTS:
            return await _outlasting_outages(self._set_aside, "its worker died each time")
        try:
            async with asyncio.timeout(retry_policy.JOB_TIMEOUT_S):
                outcome = await self._run_traced()
            await _outlasting_outages(self._commit, outcome)
        except Exception as error:
            return await _outlasting_outages(self._on_exception, error)
        return "deferred" if isinstance(outcome, Retry) else "done"

    async def _run_traced(self) -> Outcome:
        run = await runs.find(self._backend.db, self._run_id)
        parent = propagate.extract({"traceparent": run.traceparent} if run and run.traceparent else {})
        attributes = {"windvane.run.id": self._run_id, "windvane.job.kind": self.kind}
        with _tracer.start_as_current_span(
            f"process {self.kind}", parent, trace.SpanKind.CONSUMER, attributes, record_exception=False
        ):
            try:
                if isinstance(self.job, ForgetJob) and self.job.mlflow:
                    return await finish.erase_in_mlflow(
                        self._backend, self._run_id, self.job.team, self.job.mlflow
                    )
                if isinstance(self.job, ForgetJob):
                    await lifecycle.forget_replies(self._backend, self._run_id, self.job.team)
                if run is None:
                    return Done()
                with acting_as(run.owner):
                    return await self._dispatch(run)
            except ProblemError as error:
                return retry_policy.after_problem(error, self.job)

    async def _dispatch(self, run: RunRow) -> Outcome:
        job = self.job
        if isinstance(job, DeliverJob):
            return await finish.deliver(self._backend, run, job)
        if self._drives_run and run.status == "queued":
            await runs.set_running(self._backend.db, run)
        self._context = context = await JobContext.load(self._backend, run)
        match job:
            case StartJob() if run.active:
                return await start.start(context)
            case AskJob() if run.active:
                return await ask.ask(context, job)
            case ScoreJob() if run.active:
                return await finish.score(context, job)
            case CollectJob():
                return await ask.collect(context, job)
            case RefreshJob():
                return await finish.refresh(context)
        return Done()

    async def _commit(self, outcome: Outcome) -> None:
        run_id = self._run_id
        async with self._backend.transaction() as connection:
            run = await runs.lock(connection, run_id)
            if not await queue.complete(connection, self.claimed):
                return
            match outcome:
                case Retry():
                    await queue.enqueue(connection, run_id, [outcome.job], outcome.delay_s)
                    if run and self._drives_run:
                        await runs.set_waiting(connection, run, outcome.reason)
                case Stop() if run and self._drives_run:
                    await lifecycle.stop(self._backend, connection, run, outcome)
                case Stop():
                    log.error("A %s job of %s was dropped: %s", self.kind, run_id, outcome.reason)
                case Done():
                    await queue.enqueue(connection, run_id, outcome.jobs)
                    if isinstance(self.job, AskJob) and not await queue.has_job(connection, run_id, AskJob):
                        await queue.enqueue(connection, run_id, [ScoreJob()])  # It was the last lane.

    async def _on_exception(self, error: Exception) -> str:
        earlier_starts = 0 if self.progressed else self.claimed.earlier_starts
        requeue = retry_policy.after_exception(error, earlier_starts)
        if requeue is None:
            log.error("A job of %s failed for the last time", self._run_id, exc_info=error)
            return await self._set_aside(f"it failed each time ({type(error).__name__}: {error})")
        owned = await queue.release(
            self._backend.db, self.claimed, starts=requeue.starts, delay_s=requeue.delay_s
        )
        if requeue.starts == earlier_starts:
            return "deferred"
        if owned:
            log.error("A job of %s failed, and will be tried again", self._run_id, exc_info=error)
        return "failed"

    async def _set_aside(self, cause: str) -> str:
        reason = f"A job ({self.kind}) was set aside after {retry_policy.MAX_STARTS} starts: {cause}."
        async with self._backend.transaction() as connection:
            run = await runs.lock(connection, self._run_id)
            if await queue.set_aside(connection, self.claimed, reason):
                log.error("%s: %s", self._run_id, reason)
                if run and self._drives_run:
                    stop = Stop("failed", f"{reason} See the worker's log, and resume the run to try again.")
                    await lifecycle.stop(self._backend, connection, run, stop)
        return "set_aside"

    async def _release(self) -> None:
        try:
            async with asyncio.timeout(_RELEASE_TIMEOUT_S):
                await queue.release(self._backend.db, self.claimed, starts=self.claimed.earlier_starts)
        except database.CONNECTION_ERRORS:
            log.warning("A job of %s could not be released. Its lease expires instead", self._run_id)


async def _outlasting_outages(action: Callable[[Argument], Awaitable[T]], argument: Argument) -> T:
    """Wait for the database, however long it is down."""
    retrying = AsyncRetrying(retry=retry_if_exception(retry_policy.is_database_outage), wait=wait_fixed(0.5))
    return await retrying(action, argument)
