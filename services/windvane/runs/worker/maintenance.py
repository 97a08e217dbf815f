"""Periodic work: measuring the queue, and deleting runs at the end of their retention period."""

import logging
from contextlib import suppress
from datetime import timedelta

from opentelemetry import metrics
from opentelemetry.metrics import CallbackOptions, Observation

from windvane.runs import lifecycle
from windvane.runs.backend import Backend
from windvane.runs.store import queue, runs
from windvane_api.problems import ProblemError

MEASURE_EVERY_S = 5
RETENTION_EVERY_S = 600

log = logging.getLogger(__name__)


def _gauge(name: str, label: str, description: str) -> dict[str, int]:
    """A gauge that shows whatever the returned counts hold."""
    counts: dict[str, int] = {}

    def observe(_: CallbackOptions) -> list[Observation]:
        return [Observation(count, {label: value}) for value, count in counts.copy().items()]

    metrics.get_meter(__name__).create_observable_gauge(name, [observe], description=description)
    return counts


_jobs = _gauge("windvane.queue.jobs", "state", "Jobs in the queue that all workers share.")
_runs = _gauge("windvane.runs", "status", "Runs that have not ended.")


async def measure_queue(backend: Backend) -> None:
    _jobs.update(await queue.depth(backend.db))
    _runs.update(await runs.count_unfinished(backend.db))


async def delete_expired_runs(backend: Backend, retention: timedelta | None) -> None:
    for run_id in await runs.finished_before(backend.db, retention) if retention else ():
        with suppress(ProblemError):  # Another worker was quicker.
            run = await backend.get_run(run_id)
            if run.finished_at:  # It may have been resumed since.
                await lifecycle.delete(backend, run, keep_figures=True)
                log.info("%s was erased at the end of its retention period", run_id)
