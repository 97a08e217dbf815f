"""Periodic work: how often it is done, and measuring the queue."""

from opentelemetry import metrics
from opentelemetry.metrics import CallbackOptions, Observation

from windvane.runs.backend import Backend
from windvane.runs.store import queue, runs

MEASURE_EVERY_S = 5
RETENTION_EVERY_S = 600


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
