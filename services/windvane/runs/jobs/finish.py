"""The jobs at a run's end: its score, keeping that score current, and telling the destinations."""

import logging

from msgspec.structs import replace

from windvane.report.model import Report
from windvane.runs import lifecycle
from windvane.runs.backend import Backend, JobContext
from windvane.runs.deliveries.destination import Event, PermanentDeliveryError, TransientDeliveryError
from windvane.runs.deliveries.mlflow import MlflowServer
from windvane.runs.job_types import (
    DeliverJob,
    Done,
    ForgetJob,
    MlflowCopy,
    Outcome,
    Retry,
    ScoreJob,
    StartJob,
    Stop,
)
from windvane.runs.jobs import retry_policy
from windvane.runs.results.compute import gate_is_settled, has_result, refresh_result, store_result
from windvane.runs.results.exports import load_report
from windvane.runs.results.grading import grade_run
from windvane.runs.review.audit import audit_by_judge
from windvane.runs.store import marks, mlflow_copies, responses, runs
from windvane.runs.store.runs import RunRow
from windvane_api.looks import UNITS, Look
from windvane_api.problems import ProblemError

log = logging.getLogger(__name__)


async def score(context: JobContext, job: ScoreJob) -> Outcome:
    db = context.backend.db
    due = context.trials.trials_until(context.run.look_at) * len(context.trials.subjects)
    unfinished = job.previous_stop is None and await responses.has_pending(db, context.run, due)
    if unfinished and not context.run.budget_spent:
        return Done([StartJob()])  # The budget was raised just as the lanes ran into it.
    answered = context.run.answered
    await grade_run(context, with_judge=True)
    unjudged = await marks.count_provisional(db, context.run)
    if context.run.answered != answered or (unjudged and not context.run.budget_spent):
        return Done([job])  # A late answer or a person's correction came in behind the grading.
    unaudited = not (unjudged or unfinished or await audit_by_judge(context))
    look = context.trials.look(context.run.look_at)
    is_complete = not (job.previous_stop or unfinished or unjudged or unaudited)
    if look and look.is_early and is_complete and not context.run.stopped_early:
        return await _take_look(context, look)
    if context.run.unasked < context.run.total:
        await store_result(context)

    if job.previous_stop and job.previous_stop.status != "succeeded":
        return job.previous_stop
    if unfinished or unjudged or unaudited:
        return retry_policy.after_budget_spent(context.run)
    if context.run.answered == 0:
        (first,) = await responses.read(db, context.run, [0])
        return Stop("failed", f"All {context.run.failed:,} trials failed. The first one: {first.error}")
    if look and context.run.stopped_early:
        asked = f"{look.asked:,} of {look.planned:,} {UNITS[context.run.kind]}"
        return Stop("succeeded", f"It stopped early: its gate was settled after {asked}.")
    return Stop("succeeded")


async def _take_look(context: JobContext, look: Look) -> Outcome:
    """Every trial before the look is stored and graded, and none after it was asked."""
    stops = await gate_is_settled(context)
    look_at = look.asked if stops else next(each for each in context.trials.looks if each > look.asked)
    recorded = await runs.record_look(context.backend.db, context.run, look_at, stops=stops)
    return Done([StartJob() if recorded and not stops else ScoreJob()])


async def refresh(context: JobContext) -> Outcome:
    if has_result(context.run) and not context.run.scored:
        await refresh_result(context)
    return Done()


async def deliver(backend: Backend, run: RunRow, job: DeliverJob) -> Outcome:
    """Its failure never touches the run."""

    async def report() -> Report | None:
        return await load_report(backend, run) if has_result(run) else None

    destination = backend.destinations(run.team).get(job.destination)
    try:
        if destination is None:
            raise PermanentDeliveryError("This worker's settings do not name it.")
        if isinstance(destination, MlflowServer):
            await mlflow_copies.add(backend.db, run, destination.place)
        await destination.send(
            Event(id=job.event_id, occurred_at=job.occurred_at, run=job.run, report=report)
        )
    except TransientDeliveryError as failure:
        if (delay_s := retry_policy.delivery_delay_s(job.failures + 1, failure.retry_after_s)) is not None:
            log.warning("%s will be told of %s later: %s", job.destination, run.id, failure)
            return Retry(replace(job, failures=job.failures + 1), delay_s)
        log.error("%s was never told of %s: %s", job.destination, run.id, failure)
    except PermanentDeliveryError as failure:
        log.error("%s was never told of %s: %s", job.destination, run.id, failure)
    return Done()


async def erase_in_mlflow(backend: Backend, run_id: str, team: str, copy: MlflowCopy) -> Outcome:
    try:
        await lifecycle.erase_in_mlflow(backend, run_id, team, copy)
    except ProblemError as error:
        log.error("%s", error.problem.cause)
        if (delay_s := retry_policy.delivery_delay_s(copy.failures + 1)) is not None:
            return Retry(ForgetJob(replace(copy, failures=copy.failures + 1), team), delay_s)
    return Done()
