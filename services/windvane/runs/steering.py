"""Every change of a run's status. Each takes the run's lock, and changes its jobs in the same commit."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime
from uuid import uuid4

import msgspec

from windvane.runs import baselines, preflight
from windvane.runs.backend import Backend
from windvane.runs.jobs import Ask, Collect, Deliver, Forget, Refresh, Score, Start, Stop
from windvane.runs.revisions import revised
from windvane.runs.store import Connection, queue, runs, studies
from windvane.runs.store.runs import RunRow
from windvane.runs.submission import checked_again_at_start
from windvane_api.problems import ProblemError
from windvane_api.runs import Rescore

_REASON_CHARACTERS = 2_000
_LAST_CALLS_S = 1  # Cancelled jobs hang up on the gateway within this time.
_LAST_ANSWERS_S = 2  # Cancelled jobs store what they hold within this time.
_RESCORE_WAIT_S = 10
_LONGEST_CALL_S = 15 * 60

log = logging.getLogger(__name__)


async def stop(backend: Backend, connection: Connection, run: RunRow, how: Stop) -> None:
    """End or pause a run that is locked, and tell the operator's destinations."""
    run = await runs.set_stopped(connection, run, how.status, storable(how.reason))
    withdrawn = await queue.cancel(connection, run.id, keep_set_aside=True)
    lanes = [Collect(job) for job in withdrawn if isinstance(job, Ask)]
    await queue.enqueue(connection, run.id, lanes, _LAST_CALLS_S)
    if not run.scored:
        await queue.enqueue(connection, run.id, [Refresh()], _LAST_ANSWERS_S)
    event_id, now = f"msg_{uuid4().hex}", datetime.now(UTC)
    deliveries = [
        Deliver(destination=name, event_id=event_id, occurred_at=now, run=run.public())
        for name in backend.destinations
    ]
    await queue.enqueue(connection, run.id, deliveries)
    log.info("%s is %s", run.id, run.status)


def storable(reason: str | None) -> str | None:
    """A reason may quote a provider, and PostgreSQL's text holds no NUL."""
    return reason and reason[:_REASON_CHARACTERS].replace("\0", "\ufffd")


async def cancel(backend: Backend, run: RunRow) -> None:
    """A run that has ended stays as it is."""
    async with backend.locked(run) as (connection, run):
        if run.active or run.status == "paused":
            await stop(backend, connection, run, Stop("cancelled"))


async def resume(backend: Backend, run: RunRow, budget_usd: float | None) -> None:
    """A run that is under way only takes the new budget."""
    if budget_usd is not None:
        with checked_again_at_start():
            await preflight.check_models(backend, (await backend.layout(run)).study, budget_usd)
    async with backend.locked(run) as (connection, run):
        if budget_usd is not None:
            await runs.set_budget(connection, run, budget_usd)
        if run.active or (run.status == "succeeded" and not run.failed):
            return
        await queue.cancel(connection, run.id)
        await runs.set_queued(connection, run, run.attempt + 1)
        await queue.enqueue(connection, run.id, [Start()])


async def rescore(backend: Backend, run: RunRow, changes: Rescore) -> None:
    """Grade and score again. Waits a little for that, so that a small run is done when this returns."""
    _require_stopped(run)
    layout = await backend.layout(run)
    study = revised(layout.study, changes)
    if changes.analysis:
        await baselines.check_named(backend, study)
        if study.analysis.judge and layout.content:
            card = await preflight.check_model(
                backend, "analysis.judge", study.analysis.judge, run.budget_usd
            )
            preflight.require_keys([card])
    async with backend.locked(run) as (connection, current):
        _require_stopped(current)
        if not await studies.revise(connection, run, msgspec.json.encode(study)):
            detail = "The run was rescored by someone else just now. Look at its study, and try again."
            raise ProblemError.of(409, "conflict", detail)
        await queue.cancel(connection, run.id)
        await runs.set_queued(connection, run, current.attempt)
        await queue.enqueue(connection, run.id, [Score(back_to=Stop(current.status, current.reason))])
    with suppress(TimeoutError):
        async with asyncio.timeout(_RESCORE_WAIT_S):
            while (await backend.run(run.id)).active:  # noqa: ASYNC110 (another process ends it)
                await asyncio.sleep(0.05)


async def erase(backend: Backend, run: RunRow) -> None:
    async with backend.locked(run) as (connection, run):
        has_calls_in_flight = run.active or await queue.has_job(connection, run.id, Collect)
        await queue.delete_all(connection, run.id)
        await runs.erase(connection, run)
        if has_calls_in_flight:  # The gateway has yet to record them.
            await queue.enqueue(connection, run.id, [Forget()], _LONGEST_CALL_S)
    try:
        await forget(backend, run.id)
    except ProblemError:
        async with backend.transaction() as connection:
            await queue.enqueue(connection, run.id, [Forget()])


async def forget(backend: Backend, run_id: str) -> None:
    await backend.gateway.delete("/v1/idempotency-keys", {"prefix": f"{run_id}:"})


def _require_stopped(run: RunRow) -> None:
    if run.active:
        detail = f"The run is {run.status}. Wait for it to end, or cancel it, before scoring it again."
        raise ProblemError.of(409, "run_active", detail)
