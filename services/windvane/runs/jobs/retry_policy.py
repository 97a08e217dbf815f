"""Where a job's retry is decided: whether it waits, stops its run or is set aside, and for how long.

A single call to a provider is retried by the gateway, before anything here hears of it.
"""

import random
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from msgspec.structs import replace

from windvane.chassis import database
from windvane.chassis.model_calls import NEEDS_OPERATOR
from windvane.runs.job_types import AskJob, Job, Retry, StartJob, Stop
from windvane.runs.store.runs import RunRow
from windvane_api.problems import Problem, ProblemError

MAX_STARTS = 5
"""A job that was started this often, and stored nothing, is set aside."""

JOB_TIMEOUT_S = 15 * 60
"""A job then starts over, at no cost. It may have been waiting on a machine that is gone."""

MAX_OUTAGE = timedelta(minutes=10)
"""A run pauses once a provider has given it no answer for this long."""

_FATAL_CODES = {
    "unknown_provider",
    "unknown_model",
    "upstream_redirect",
    "prefix_unsupported",
    "images_unsupported",
    "context_path_unmatched",
    "local_model_unavailable",
}
_MAX_DELAY_S = 60

_MINUTE_S, _HOUR_S = 60, 3_600
# The schedule that Standard Webhooks suggests. It spans three days.
_DELIVERY_DELAYS_S = (
    5,
    5 * _MINUTE_S,
    30 * _MINUTE_S,
    *(hours * _HOUR_S for hours in (2, 5, 10, 14, 20, 24)),
)


class Requeue(NamedTuple):
    """The same job goes back into the queue."""

    starts: int  # Those that count toward MAX_STARTS.
    delay_s: float = 0


def retries_trial(problem: Problem) -> bool:
    """Whether a trial whose call met this problem is asked again, and so is not stored as failed."""
    return problem.code in NEEDS_OPERATOR or problem.retry_after_s is not None


def interrupts_job(problem: Problem) -> bool:
    """Whether one call's problem is the whole job's, because other calls will meet it too."""
    return retries_trial(problem) or problem.code in _FATAL_CODES


def after_problem(error: ProblemError, job: Job) -> Retry | Stop:
    """For a job that a service or a provider refused. A bug in a service is raised, like one of our own."""
    problem = error.problem
    if problem.code == "internal_error":
        raise error
    if problem.code in NEEDS_OPERATOR:
        return Stop("paused", f"{problem.detail} Then resume the run.")
    if problem.retry_after_s is None:
        return Stop("failed", problem.detail)
    if isinstance(job, StartJob | AskJob) and problem.code.startswith("upstream_"):
        now = datetime.now(UTC)
        down_since = job.down_since or now
        if now - down_since >= MAX_OUTAGE:
            return Stop("paused", f"No answer for ten minutes. {problem.detail} Then resume the run.")
        job = replace(job, down_since=down_since)
    return Retry(job, min(max(problem.retry_after_s, 1), _MAX_DELAY_S), f"Waiting. {problem.detail}")


def after_exception(error: Exception, earlier_starts: int) -> Requeue | None:
    """For a job that raised. None means that it is set aside."""
    if isinstance(error, TimeoutError) or is_database_outage(error):
        return Requeue(earlier_starts, 1)  # A full disk may let this through, and no more.
    return Requeue(earlier_starts + 1, 2**earlier_starts) if earlier_starts + 1 < MAX_STARTS else None


def after_budget_spent(run: RunRow) -> Stop:
    spent = f"The budget of ${run.budget_usd:g} is spent: the run has cost ${run.cost_usd:.6g}."
    return Stop("paused", f"{spent} Resume it with a higher `budget_usd`.")


def delivery_delay_s(failures: int, retry_after_s: float | None = None) -> float | None:
    """How long a delivery waits after so many failures, from 1. None once it is time to give up."""
    if failures > len(_DELIVERY_DELAYS_S):
        return None
    delay_s = max(_DELIVERY_DELAYS_S[failures - 1], min(retry_after_s or 0, _DELIVERY_DELAYS_S[-1]))
    return delay_s * random.uniform(1, 1.2)  # Deliveries that failed together should not return together.


def is_database_outage(error: BaseException) -> bool:
    is_bad_value = isinstance(error, ValueError)  # asyncpg raises it as an InterfaceError too.
    return isinstance(error, database.CONNECTION_ERRORS) and not is_bad_value
