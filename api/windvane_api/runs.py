"""Runs, and the requests that change them."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from windvane_api.analysis import Analysis, GateVerdict
from windvane_api.content_scores import ContentResult, ServedModels
from windvane_api.credibility_scores import CredibilityResult
from windvane_api.designs import Rubrics
from windvane_api.generations import Usage
from windvane_api.looks import StoppedEarly
from windvane_api.problems import invalid_value
from windvane_api.questions import Question
from windvane_api.responses import StoredResponse
from windvane_api.studies import Budget, Tags
from windvane_api.teams import DEFAULT_TEAM
from windvane_api.wire import Count, Estimate, Reply, Strict

Result = ContentResult | CredibilityResult
Outcome = Literal["right", "wrong", "unsupported", "refused", "failed"]
Status = Literal["queued", "running", "paused", "succeeded", "failed", "cancelled"]


class Progress(Reply, kw_only=True):
    """How far a run has come."""

    total: Annotated[int, Meta(description="Trials times models.")]
    answered: Annotated[int, Meta(description="Trials with a reply.")]
    failed: Annotated[int, Meta(description="Trials whose call failed for good.")]


class Headline(Estimate, kw_only=True):
    """One figure of one model, over all questions."""

    model: Annotated[str, Meta(description="The subject.")]
    metric: Annotated[str, Meta(description="Which figure.")]


class Run(Reply, kw_only=True):
    """One execution of a study."""

    id: Annotated[str, Meta(description="The run's id.")]
    name: Annotated[str, Meta(description="The study's name, or else its kind.")]
    kind: Annotated[Literal["content", "credibility"], Meta(description="The kind of its design.")]
    status: Annotated[Status, Meta(description="`paused` means that a person has to act.")]
    reason: Annotated[
        str | None, Meta(description="Why it paused, failed or is waiting, or how far a long check is.")
    ] = None
    progress: Annotated[Progress, Meta(description="How far it has come.")]
    usage: Annotated[Usage, Meta(description="Tokens so far, judge and paraphrases included.")]
    cost_usd: Annotated[float | None, Meta(description="Left out where no model has a price.")] = None
    budget_usd: Budget = None
    elapsed_s: Annotated[float, Meta(description="Time spent running, pauses left out.")]
    gate_verdict: Annotated[GateVerdict | None, Meta(description="Set once a gate has decided.")] = None
    created_at: Annotated[datetime, Meta(description="When it was submitted.")]
    finished_at: Annotated[datetime | None, Meta(description="When it ended.")] = None
    tags: Tags = {}
    imported: Annotated[bool, Meta(description="Its answers were made elsewhere.")] = False
    title: Annotated[str, Meta(description="Its name, or else what it asks of whom.")] = ""
    models: Annotated[list[str], Meta(description="The ids of its subjects.")] = []
    document: Annotated[str | None, Meta(description="The name of its document.")] = None
    headline: Annotated[list[Headline], Meta(description="Each model's accuracy, or else first figure.")] = []
    cost_is_partial: Annotated[bool, Meta(description="`cost_usd` leaves out a model with no price.")] = False
    collecting: Annotated[bool, Meta(description="It has stopped, but calls under way still come in.")] = (
        False
    )
    team: Annotated[str, Meta(description="The team that it belongs to.")] = DEFAULT_TEAM
    stopped_early: StoppedEarly = False

    @property
    def active(self) -> bool:
        """Whether it will move on without anyone's help."""
        return self.status in ("queued", "running")


class SeriesRun(Reply, kw_only=True):
    """A run as part of its series."""

    run: Annotated[Run, Meta(description="The run.")]
    figures: Annotated[list[Headline], Meta(description="All its figures over all questions.")]
    served_models: ServedModels = {}


class Series(Reply, kw_only=True):
    """The runs of one name that share questions."""

    name: Annotated[str, Meta(description="Their name.")]
    runs: Annotated[list[SeriesRun], Meta(description="Up to the newest 200, the oldest first.")]
    last_passed: Annotated[str | None, Meta(description="The id of the next run's baseline.")]
    reference_run: Annotated[str | None, Meta(description="The id of its reference.")]


class Resume(Strict, kw_only=True):
    """How to carry on."""

    budget_usd: Budget = None
    no_budget: Annotated[bool, Meta(description="Lift the budget altogether.")] = False

    def __post_init__(self) -> None:
        if self.no_budget and self.budget_usd is not None:
            raise invalid_value("`no_budget` and `budget_usd` contradict each other.", "Give one of them.")


class Rescore(Strict, kw_only=True):
    """What to change before scoring again."""

    questions: Annotated[
        list[Question] | None, Meta(description="Corrected answer keys. Others stay as they are.")
    ] = None
    analysis: Annotated[Analysis | None, Meta(description="Takes the place of the study's.")] = None
    rubrics: Annotated[Rubrics | None, Meta(description="Take the place of the design's.")] = None


class CorrectedPart(Strict, kw_only=True):
    """A person's grade of one part."""

    label: Annotated[str, Meta(description="The part's label.")]
    correct: Annotated[bool, Meta(description="Whether the reply gets it right.")]


class CorrectedClaim(Strict, kw_only=True):
    """A person's verdict on one claim."""

    position: Annotated[Count, Meta(description="Its place among the response's claims, from 0.")]
    supported: Annotated[bool, Meta(description="Whether the source bears it out.")]


class CorrectionRequest(Strict, kw_only=True):
    """A person's correction of a response: `parts` by label or `grades` for all of them, and `claims`."""

    parts: Annotated[list[CorrectedPart], Meta(description="The parts to set.")] = []
    grades: Annotated[list[bool], Meta(description="One grade for each part, in order.")] = []
    claims: Annotated[list[CorrectedClaim], Meta(description="The claims to set.")] = []
    reason: Annotated[str, Meta(min_length=1, max_length=10_000, description="Why.")]
    apply_to: Annotated[
        Literal["response", "identical"],
        Meta(
            description="`identical`: also every identical reply, in this run and later ones of its series."
        ),
    ] = "response"
    seen: Annotated[
        Count | None, Meta(description="How many `corrections` you saw. If it has another number now, a 409.")
    ] = None

    def __post_init__(self) -> None:
        if (self.parts and self.grades) or not (self.parts or self.grades or self.claims):
            raise invalid_value(
                "A correction needs either `parts` or `grades`, or `claims`.", "Give one of them."
            )


class DistinctReply(Reply, kw_only=True):
    """A reply that stands for all identical ones to its question."""

    response: Annotated[StoredResponse, Meta(description="The first of them.")]
    copies: Annotated[int, Meta(description="How many there are, itself included.")]


class Review(Reply, kw_only=True):
    """One page of the replies to look at."""

    items: Annotated[list[DistinctReply], Meta(description="The entries of this page.")]
    next_cursor: Annotated[str | None, Meta(description="Send it as `cursor` for the next page.")]
    total: Annotated[int, Meta(description="The entries of all pages.")]
