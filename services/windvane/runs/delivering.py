"""The job that tells one destination about a run. Its failure never touches the run."""

import logging

from msgspec.structs import replace

from windvane.report.model import Report
from windvane.runs import results
from windvane.runs.backend import Backend
from windvane.runs.deliveries import Event, GiveUp, RetryLater, retry_gap_s
from windvane.runs.jobs import Deliver, Later, Outcome, Then
from windvane.runs.reports import report_of
from windvane.runs.store.runs import RunRow

log = logging.getLogger(__name__)


async def deliver(backend: Backend, run: RunRow, job: Deliver) -> Outcome:
    async def report() -> Report | None:
        return await report_of(backend, run) if results.has_result(run) else None

    destination = backend.destinations.get(job.destination)
    try:
        if destination is None:
            raise GiveUp("This worker's settings do not name it.")
        await destination.send(
            Event(id=job.event_id, occurred_at=job.occurred_at, run=job.run, report=report)
        )
    except RetryLater as failure:
        if (gap_s := retry_gap_s(job.failures + 1, failure.after_s)) is not None:
            log.warning("%s will be told of %s later: %s", job.destination, run.id, failure)
            return Later(replace(job, failures=job.failures + 1), gap_s)
        log.error("%s was never told of %s: %s", job.destination, run.id, failure)
    except GiveUp as failure:
        log.error("%s was never told of %s: %s", job.destination, run.id, failure)
    return Then()
