"""A run's lifecycle: submit, stop, cancel, resume, rescore and delete.

Each change of status takes the run's lock, and changes its jobs in the same commit.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from hashlib import sha256
from uuid import uuid4

import msgspec
from opentelemetry import propagate
from tenacity import AsyncRetrying, retry_if_exception, stop_after_delay, wait_fixed

from windvane.chassis.callers import acting_for_team
from windvane.chassis.pagination import batches
from windvane.runs.backend import Backend
from windvane.runs.deliveries.destination import PermanentDeliveryError, TransientDeliveryError
from windvane.runs.job_types import (
    AskJob,
    CollectJob,
    DeliverJob,
    ForgetJob,
    MlflowCopy,
    RefreshJob,
    ScoreJob,
    StartJob,
    Stop,
)
from windvane.runs.planning import preflight
from windvane.runs.planning.corpus_size import require_room
from windvane.runs.planning.imported_study import ImportedStudy
from windvane.runs.results.baselines import check_baseline_run
from windvane.runs.results.revised_study import keeps_audit, revised_study
from windvane.runs.store import (
    Connection,
    audit_log,
    audits,
    marks,
    mlflow_copies,
    prompts,
    queue,
    responses,
    runs,
    series,
    studies,
)
from windvane.runs.store.responses import NewResponse
from windvane.runs.store.runs import RunRow
from windvane_api.designs import ContentDesign
from windvane_api.generations import ModelCard
from windvane_api.marks import grader_version
from windvane_api.problems import ProblemError
from windvane_api.runs import Rescore, Resume
from windvane_api.studies import Study

_PROMPTS_WAIT_S = 5
_RESCORE_WAIT_S = 10
_COLLECT_DELAY_S = 1  # Cancelled jobs hang up on the gateway within this time.
_REFRESH_DELAY_S = 2  # Cancelled jobs store what they hold within this time.
_LONGEST_CALL_S = 15 * 60

log = logging.getLogger(__name__)


async def submit(backend: Backend, study: Study, idempotency_key: str | None) -> RunRow:
    study_hash = await asyncio.to_thread(_hash, study)
    if earlier := await _submitted_before(backend, idempotency_key, study_hash):
        return earlier

    retrying = AsyncRetrying(
        retry=retry_if_exception(_is_transient),
        stop=stop_after_delay(_PROMPTS_WAIT_S),
        wait=wait_fixed(0.5),
        reraise=True,
    )
    total, warnings = await retrying.wraps(preflight.count_trials)(backend, study)
    await check_baseline_run(backend, study)
    cards: dict[str, ModelCard] = {}
    with _unless_gateway_is_down():
        cards = await preflight.check_models(backend, study, study.budget_usd)
        preflight.require_keys(cards.values())
        require_room(study, cards)
        await preflight.check_entailment_model(backend, study, cards.values())

    trace: dict[str, str] = {}
    propagate.inject(trace)
    async with backend.transaction() as connection:
        run = await runs.create(
            connection, study, total, idempotency_key, study_hash, trace.get("traceparent")
        )
        if run:
            await studies.add(connection, run, msgspec.json.encode(study), warnings)
            await queue.enqueue(connection, run.id, [StartJob()])
            await audit_log.add(connection, run, "started")
            await runs.note_prices(connection, run, cards.values())
            run = await runs.lock(connection, run.id)
    # Without a run, another request with this key got in first.
    return run or await submit(backend, study, idempotency_key)


def _hash(study: Study) -> bytes:
    return sha256(msgspec.json.encode(study, order="deterministic")).digest()


async def keep(
    backend: Backend, imported: ImportedStudy, warnings: list[str], idempotency_key: str | None, digest: bytes
) -> RunRow:
    """Store posted answers as a run that has only to be scored. All of them are stored, or none."""
    study = imported.study
    if earlier := await _submitted_before(backend, idempotency_key, digest):
        return earlier
    await check_baseline_run(backend, study)
    await _check_judge(backend, study, None)
    await preflight.check_entailment_model(backend, study, [])
    if isinstance(study.design, ContentDesign) and study.design.document:
        warnings = list(dict.fromkeys(warnings + study.design.document.warnings))
    async with backend.transaction() as connection:
        if run := await runs.create(connection, study, imported.places, idempotency_key, digest, None):
            await runs.set_imported(connection, run, imported.places - len(imported.responses))
            await studies.add(connection, run, msgspec.json.encode(study), warnings)
            for page in batches(imported.responses.items(), lambda each: len(msgspec.json.encode(each))):
                packed = await prompts.pack(connection, run, [each.messages or [] for _, each in page])
                new = [
                    NewResponse(number, prompt, msgspec.structs.replace(each, messages=None))
                    for (number, each), prompt in zip(page, packed, strict=True)
                ]
                await responses.add(connection, run, new)
            await queue.enqueue(connection, run.id, [ScoreJob()])
            await audit_log.add(connection, run, "started")
    return run or await keep(backend, imported, warnings, idempotency_key, digest)


async def stop(backend: Backend, connection: Connection, run: RunRow, outcome: Stop) -> None:
    """End or pause a run that is locked, and tell the operator's destinations."""
    run = await runs.set_stopped(connection, run, outcome.status, outcome.reason)
    cancelled = await queue.cancel(connection, run.id, keep_set_aside=True)
    collects = [CollectJob(job) for job in cancelled if isinstance(job, AskJob)]
    await queue.enqueue(connection, run.id, collects, _COLLECT_DELAY_S)
    if not run.scored:
        await queue.enqueue(connection, run.id, [RefreshJob()], _REFRESH_DELAY_S)
    event_id, now = f"msg_{uuid4().hex}", datetime.now(UTC)
    deliveries = [
        DeliverJob(destination=name, event_id=event_id, occurred_at=now, run=run.to_wire())
        for name in backend.destinations(run.team)
    ]
    await queue.enqueue(connection, run.id, deliveries)
    log.info("%s is %s", run.id, run.status)


async def cancel(backend: Backend, run: RunRow) -> None:
    """A run that has ended stays as it is, and one that is being rescored goes back to how it ended."""
    async with backend.lock_run(run) as (connection, run):
        if run.active or run.status == "paused":
            outcome = Stop("cancelled")
            for job in await queue.jobs_of(connection, run.id, ScoreJob):
                if isinstance(job, ScoreJob) and job.previous_stop and job.previous_stop.status != "paused":
                    outcome = job.previous_stop
            await stop(backend, connection, run, outcome)
            await audit_log.add(connection, run, "cancelled")


async def resume(backend: Backend, run: RunRow, wish: Resume) -> None:
    """A run that is under way only takes the new budget."""
    budget_usd = wish.budget_usd
    if budget_usd is not None and not run.imported:
        with _unless_gateway_is_down(), acting_for_team(run.team):
            await preflight.check_models(backend, (await backend.trial_index(run)).study, budget_usd)
    async with backend.lock_run(run) as (connection, run):
        await audit_log.add(connection, run, "resumed")
        if budget_usd is not None or wish.no_budget:
            await runs.set_budget(connection, run, budget_usd)
        if run.active or (run.status == "succeeded" and not (run.failed or run.stopped_early)):
            return
        if run.status == "succeeded" and run.stopped_early:
            await runs.skip_looks(connection, run)
        await queue.cancel(connection, run.id)
        # An imported run has no model to ask, but may still need its judge.
        await runs.set_queued(connection, run, run.attempt + (not run.imported))
        await queue.enqueue(connection, run.id, [ScoreJob() if run.imported else StartJob()])


async def rescore(backend: Backend, run: RunRow, changes: Rescore) -> None:
    """Grade and score again. Waits a little for that, so that a small run is done when this returns."""
    _require_stopped(run)
    index = await backend.trial_index(run)
    study = revised_study(index.study, changes)
    if changes.analysis:
        with acting_for_team(run.team):
            await check_baseline_run(backend, study)
            await runs.note_prices(backend.db, run, await _check_judge(backend, study, run.budget_usd))
    with _unless_gateway_is_down():
        await preflight.check_entailment_model(backend, study, [])
    async with backend.lock_run(run) as (connection, current):
        _require_stopped(current)
        if not await studies.revise(connection, run, msgspec.json.encode(study)):
            cause = "The run was rescored by someone else just now."
            raise ProblemError.of(409, "conflict", cause, "Look at its study, and try again.")
        same_grader = await marks.grader(connection, run) == grader_version(study.analysis.checker)
        if not (same_grader and keeps_audit(index.study, study)):
            await audits.forget_draws(connection, run)
        if study.analysis.baseline_series:
            await series.leave(connection, run)
        await queue.cancel(connection, run.id)
        await runs.set_queued(connection, run, current.attempt)
        await audit_log.add(connection, run, "rescored")
        await queue.enqueue(
            connection, run.id, [ScoreJob(previous_stop=Stop(current.status, current.reason))]
        )
    await wait_for_score(backend, run)


async def wait_for_score(backend: Backend, run: RunRow) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(_RESCORE_WAIT_S):
            while (await backend.get_run(run.id)).active:  # noqa: ASYNC110 (another process ends it)
                await asyncio.sleep(0.05)


async def name_reference(backend: Backend, run: RunRow) -> None:
    async with backend.lock_run(run) as (connection, run):
        if run.cut_short:
            cause = "The run stopped early, and only a whole one can be a reference."
            raise ProblemError.of(409, "conflict", cause, "Resume it to its end first.")
        if run.status != "succeeded":
            cause = f"The run is {run.status}, and only one that has succeeded can be a reference."
            raise ProblemError.of(409, "conflict", cause, "Wait for it, resume it, or name another.")
        await series.name_reference(connection, run)
        await audit_log.add(connection, run, "named_reference")


async def delete(
    backend: Backend,
    run: RunRow,
    erase: Callable[[Connection, RunRow], Awaitable[None]] = runs.delete,
    *,
    expired: bool = False,
) -> None:
    """`erase` removes its rows. The rest lies outside them. MLflow keeps an `expired` run's figures."""
    async with backend.lock_run(run) as (connection, run):
        has_calls_in_flight = run.active or await queue.has_job(connection, run.id, CollectJob)
        await queue.delete_all(connection, run.id)
        copy = await _queue_mlflow_erasure(backend, connection, run, keep_figures=expired)
        await erase(connection, run)
        await audit_log.add(connection, run, "expired" if expired else "deleted")
        if has_calls_in_flight:  # The gateway has yet to record them.
            await queue.enqueue(connection, run.id, [ForgetJob(team=run.team)], _LONGEST_CALL_S)
    try:
        await forget_replies(backend, run.id, run.team)
    except ProblemError:
        async with backend.transaction() as connection:
            await queue.enqueue(connection, run.id, [ForgetJob(team=run.team)])
    if copy:
        await erase_in_mlflow(backend, run.id, run.team, copy)


async def _queue_mlflow_erasure(
    backend: Backend, connection: Connection, run: RunRow, keep_figures: bool
) -> MlflowCopy | None:
    """The job outlasts an outage, and also erases what a delivery that is under way just now leaves."""
    server = backend.mlflow(run.team)
    place = await mlflow_copies.take(connection, run) or (server and server.place)
    copy = MlflowCopy(place, keep_figures) if place else None
    jobs = [ForgetJob(copy, run.team)] if copy else []
    await queue.enqueue(connection, run.id, jobs, queue.LEASE.total_seconds())
    return copy


async def erase_in_mlflow(backend: Backend, run_id: str, team: str, copy: MlflowCopy) -> None:
    server = backend.mlflow(team)
    try:
        if server is None or server.place != copy.place:
            raise PermanentDeliveryError(
                "WINDVANE_MLFLOW_URL and its experiment do not name that place here."
            )
        await server.erase(run_id, keep_figures=copy.keep_figures)
    except (TransientDeliveryError, PermanentDeliveryError) as failure:
        raise ProblemError.of(
            502,
            "report_not_erased",
            f"The run is erased here, but its report may still be in MLflow: in {copy.place}, under the tag "
            f"windvane.run_id = {run_id}. {failure}",
            "A server with those settings keeps trying for three days. Or delete its files there.",
        ) from None


async def forget_replies(backend: Backend, run_id: str, team: str) -> None:
    with acting_for_team(team):
        await backend.gateway.delete("/v1/idempotency-keys", {"prefix": f"{run_id}:"})


async def _check_judge(backend: Backend, study: Study, budget_usd: float | None) -> list[ModelCard]:
    """Its card, if the study has one."""
    if not (study.analysis.judge and isinstance(study.design, ContentDesign)):
        return []
    card = await preflight.check_model(backend, ("analysis", "judge"), study.analysis.judge, budget_usd)
    preflight.require_keys([card])
    return [card]


def _require_stopped(run: RunRow) -> None:
    if run.active:
        remedy = "Wait for it to end, or cancel it, before scoring it again."
        raise ProblemError.of(409, "run_active", f"The run is {run.status}.", remedy)


@contextmanager
def _unless_gateway_is_down() -> Iterator[None]:
    """A gateway that is down does not block a run: its first job waits, and makes the checks."""
    try:
        yield
    except ProblemError as error:
        if not _is_transient(error):
            raise


def _is_transient(error: BaseException) -> bool:
    return isinstance(error, ProblemError) and error.problem.retry_after_s is not None


async def _submitted_before(backend: Backend, key: str | None, study_hash: bytes) -> RunRow | None:
    run = await runs.with_idempotency_key(backend.db, key) if key else None
    if run and run.study_hash != study_hash:
        cause = f"this key started {run.id}, with another study."
        raise ProblemError.of(
            422, "idempotency_key_reused", cause, "Use a new key.", path=("Idempotency-Key",)
        )
    return run
