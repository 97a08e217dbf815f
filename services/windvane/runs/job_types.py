"""The jobs that a run is made of, and how one can end.

    start ──> lanes of ask, side by side ──> score ──> deliver

A lane is a chain of ask jobs for one model, each of which queues the next. In a run that may stop
early the lanes end at each look, and score leads back to start until the gate is settled.
Jobs wait in the database across upgrades, so these types may only gain optional fields, and a field
that is renamed keeps its stored `name`.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct, field

from windvane_api.runs import Run, Status
from windvane_api.teams import DEFAULT_TEAM


class Stop(Struct, frozen=True):
    """The run ends or pauses."""

    status: Status
    reason: str | None = None


class StartJob(Struct, frozen=True, omit_defaults=True, tag="start"):
    """Generate the paraphrases, and open the lanes."""

    down_since: datetime | None = None


class LanePlan(Struct, frozen=True, kw_only=True):
    """How one model's trials are split into lanes and chunks."""

    subject: int
    provider: str
    lanes: int
    chunk_trials: int
    concurrency: int = field(name="round_calls")  # The calls that its provider takes at once.
    # Its server keeps one model, and one prompt's prefix, in memory.
    one_model_at_a_time: bool = field(default=False, name="holds_server")
    # The judge is on such a server, so it is called only at the end.
    defers_judge: bool = field(default=False, name="judge_waits")
    application: bool = False  # It finds its own context, so it is not sent the document.

    def chunk_start(self, chunk: int) -> int:
        """The chunk's first trial among its model's.

        Each lane's first chunk has another length. Lanes in step would all stop to grade at one moment,
        and leave the provider idle.
        """
        first_chunks = (
            self.chunk_trials * (lane + 1) // self.lanes for lane in range(min(chunk, self.lanes))
        )
        return sum(first_chunks) + max(0, chunk - self.lanes) * self.chunk_trials


class AskJob(Struct, frozen=True, kw_only=True, omit_defaults=True, tag="ask"):
    """Ask and grade one chunk of one model's trials. Its lane goes on with every `plan.lanes`th chunk."""

    plan: LanePlan = field(name="pace")
    chunk: int
    run_lanes: int  # All lanes of the run, among which its budget is shared.
    # Models that wait for this one to leave their server's memory.
    next_plans: tuple[LanePlan, ...] = field(default=(), name="then")
    trial_cost_usd: float | None = None
    down_since: datetime | None = None  # When its provider stopped answering.


class CollectJob(Struct, frozen=True, tag="collect"):
    """Store the answers that were paid for but still on their way when a lane was stopped."""

    stopped: AskJob


class ScoreJob(Struct, frozen=True, omit_defaults=True, tag="score"):
    """Grade what is left, compute the result and end the run."""

    previous_stop: Stop | None = field(default=None, name="back_to")  # Set for a rescore.


class RefreshJob(Struct, frozen=True, tag="refresh"):
    """Bring the result of a run that has stopped up to date."""


class DeliverJob(Struct, frozen=True, kw_only=True, tag="deliver"):
    """Tell one destination that the run ended or paused."""

    destination: str
    event_id: str
    occurred_at: datetime
    run: Run
    failures: int = 0


class MlflowCopy(Struct, frozen=True):
    """What is to be erased in MLflow."""

    place: str
    keep_figures: bool
    failures: int = 0


class ForgetJob(Struct, frozen=True, omit_defaults=True, tag="forget"):
    """Erase what others keep of a run that was deleted: the gateway's replies, or else MLflow's copy."""

    mlflow: MlflowCopy | None = None
    team: str = DEFAULT_TEAM


Job = StartJob | AskJob | CollectJob | ScoreJob | RefreshJob | DeliverJob | ForgetJob


def kind_of(job_type: type[Job]) -> str:
    return str(job_type.__struct_config__.tag)


def topic_of(job: Job) -> str:
    """Whom the job depends on. It waits for a worker's slot only behind jobs of its own kind and topic."""
    match job:
        case AskJob():
            return job.plan.provider
        case CollectJob():
            return topic_of(job.stopped)
        case DeliverJob():
            return job.destination
    return ""


class Done(NamedTuple):
    """The job is done, and these follow it."""

    jobs: Sequence[Job] = ()


class Retry(NamedTuple):
    """This job takes its place after a delay. The reason is shown on its run."""

    job: Job
    delay_s: float
    reason: str | None = None


Outcome = Done | Retry | Stop
