"""What a process does on the side: it measures the queue, and erases what is past its time."""

import logging
from contextlib import suppress
from datetime import timedelta

from opentelemetry import metrics
from opentelemetry.metrics import CallbackOptions, Observation

from windvane.chassis.settings import Settings
from windvane.runs import steering
from windvane.runs.backend import Backend
from windvane.runs.store import queue, runs
from windvane_api.problems import ProblemError, invalid

MEASURE_EVERY_S = 5
TIDY_EVERY_S = 600

_LONGEST_RETENTION_DAYS = 100_000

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


def retention_period(settings: Settings) -> timedelta | None:
    days = settings.env.get("WINDVANE_RETENTION_DAYS")
    if days is None:
        return None
    with suppress(ValueError):
        if 0 < float(days) <= _LONGEST_RETENTION_DAYS:
            return timedelta(days=float(days))
    raise invalid("WINDVANE_RETENTION_DAYS is not a number of days above 0. Unset it to keep runs for good.")


async def tidy(backend: Backend, retention: timedelta | None) -> None:
    for run_id in await runs.finished_before(backend.db, retention) if retention else ():
        with suppress(ProblemError):  # Another worker was quicker.
            run = await backend.run(run_id)
            if run.finished_at:  # It may have been resumed since.
                await steering.erase(backend, run)
                log.info("%s was erased at the end of its retention period", run_id)
