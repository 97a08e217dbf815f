"""The jobs that a run is made of, and how one can end.

    Start ──> lanes of Ask, side by side ──> Score ──> Deliver

Jobs wait in the database across upgrades, so these types may only gain optional fields.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct

from windvane_api.runs import Run, Status


class Stop(Struct, frozen=True):
    """The run ends or pauses."""

    status: Status
    reason: str | None = None


class Start(Struct, frozen=True, omit_defaults=True, tag="start"):
    """Fix the paraphrases, and open the lanes."""

    down_since: datetime | None = None


class Pace(Struct, frozen=True, kw_only=True):
    """How one model's trials are dealt out."""

    subject: int
    provider: str
    lanes: int
    chunk_trials: int
    round_calls: int  # What its provider takes at once.
    holds_server: bool = False  # Its server keeps one model, and one prompt's prefix, in memory.
    judge_waits: bool = False  # The judge is on that server too, so its turn comes at the end.

    def start_of(self, chunk: int) -> int:
        """The chunk's first trial among its model's.

        Each lane's first chunk has another length. Lanes in step would all stop to grade at one moment,
        and leave the provider idle.
        """
        first_chunks = (
            self.chunk_trials * (lane + 1) // self.lanes for lane in range(min(chunk, self.lanes))
        )
        return sum(first_chunks) + max(0, chunk - self.lanes) * self.chunk_trials


class Ask(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="ask"):
    """Ask and grade one chunk of one model's trials. Its lane goes on with every `pace.lanes`th chunk."""

    pace: Pace
    chunk: int
    run_lanes: int  # All lanes of the run, among which its budget is shared.
    then: tuple[Pace, ...] = ()  # Models that wait for this one to leave their server's memory.
    trial_cost_usd: float | None = None
    down_since: datetime | None = None  # When its provider stopped answering.


class Collect(Struct, frozen=True, tag="collect"):
    """Store the answers that were paid for but still on their way when a lane was stopped."""

    stopped: Ask


class Score(Struct, frozen=True, omit_defaults=True, tag="score"):
    """Grade what is left, compute the result and end the run."""

    back_to: Stop | None = None  # How a run that is being scored again had stopped.


class Refresh(Struct, frozen=True, tag="refresh"):
    """Bring the result of a run that has stopped up to date."""


class Deliver(Struct, frozen=True, kw_only=True, tag="deliver"):
    """Tell one destination that the run ended or paused."""

    destination: str
    event_id: str
    occurred_at: datetime
    run: Run
    failures: int = 0


class Forget(Struct, frozen=True, tag="forget"):
    """Have the gateway erase the replies that it keeps for a run that was deleted."""


Job = Start | Ask | Collect | Score | Refresh | Deliver | Forget


def kind_of(job_type: type[Job]) -> str:
    return str(job_type.__struct_config__.tag)


def topic_of(job: Job) -> str:
    """Whom the job depends on. It waits for a worker's slot only behind jobs of its own kind and topic."""
    match job:
        case Ask():
            return job.pace.provider
        case Collect():
            return topic_of(job.stopped)
        case Deliver():
            return job.destination
    return ""


class Then(NamedTuple):
    """The job is done, and these follow it."""

    jobs: Sequence[Job] = ()


class Later(NamedTuple):
    """The job has to wait. The reason is shown on its run."""

    job: Job
    delay_s: float
    reason: str | None = None


Outcome = Then | Later | Stop
