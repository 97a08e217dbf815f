"""What a problem means for a run: a trial that failed, a wait, or a stop."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from windvane.chassis.model_calls import NEEDS_OPERATOR
from windvane.runs.jobs import Ask, Job, Later, Start, Stop
from windvane_api.problems import Problem

OUTAGE = timedelta(minutes=10)
"""A run pauses once a provider has given it no answer for this long."""

NEVER_WORKS = {
    "unknown_provider",
    "unknown_model",
    "upstream_redirect",
    "prefix_unsupported",
    "local_model_unavailable",
}

_LONGEST_WAIT_S = 60


def spares_the_trial(problem: Problem) -> bool:
    """Whether the same trial is to be asked again, and so gets no response for now."""
    return problem.code in NEEDS_OPERATOR or problem.retry_after_s is not None


def outcome_of(problem: Problem, job: Job) -> Later | Stop:
    """What becomes of a job that met this problem."""
    if problem.code in NEEDS_OPERATOR:
        return Stop("paused", f"{problem.detail} Then resume the run.")
    if problem.retry_after_s is None:
        return Stop("failed", problem.detail)
    if isinstance(job, Start | Ask) and problem.code.startswith("upstream_"):
        now = datetime.now(UTC)
        down_since = job.down_since or now
        if now - down_since >= OUTAGE:
            return Stop("paused", f"No answer for ten minutes. {problem.detail} Then resume the run.")
        job = replace(job, down_since=down_since)
    return Later(job, min(max(problem.retry_after_s, 1), _LONGEST_WAIT_S), f"Waiting. {problem.detail}")
