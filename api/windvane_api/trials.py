"""Trials, and the requests that make and continue them: the prompts service's types."""

from typing import Annotated

from msgspec import Meta

from windvane_api import limits
from windvane_api.designs import ContentDesign, Design
from windvane_api.generations import Call, Finish, Generation, Message, SharedTexts, Spend
from windvane_api.questions import Questions, require_within_limit
from windvane_api.responses import (
    MultiStep,
    Options,
    OutsideMass,
    PCorrect,
    ReadoutUsed,
    ShortReply,
    TrialNumber,
    VariantKind,
)
from windvane_api.wire import Count, Name, Page, Reply, Seed, Strict, Warnings

StudySeed = Annotated[Seed, Meta(description="Decides every history, variant and sampling seed.")]


class Trial(Strict, kw_only=True):
    """One prompt, with the labels that scoring takes back."""

    id: Annotated[str, Meta(description="Unique in the design, and the same in every slice of it.")]
    messages: Annotated[list[Message], Meta(min_length=1, description="The prompt.")]
    seed: Annotated[Seed, Meta(description="The sampling seed.")]
    multi_step: MultiStep = False
    short_reply: ShortReply = False

    question: Annotated[Name | None, Meta(description="The question's id.")] = None
    variant: Annotated[Count | None, Meta(description="Which wording. 0 is the original.")] = None
    repeat: Annotated[Count | None, Meta(description="Which repeat of that wording, from 0.")] = None
    variant_kind: VariantKind = None

    manipulation: Annotated[Name | None, Meta(description="The form of the prompt.")] = None
    condition: Annotated[Name | None, Meta(description="The pattern of the history.")] = None
    trial: TrialNumber = None
    options: Options = None
    readout: ReadoutUsed = None


class TrialsRequest(Strict, kw_only=True):
    """A design to turn into trials."""

    design: Annotated[Design, Meta(description="What to ask.")]
    seed: StudySeed = 0
    context_apart: Annotated[
        bool,
        Meta(
            description="Cut a `template` between context and question, into messages that the gateway joins."
        ),
    ] = False
    by_history: Annotated[
        bool,
        Meta(description="For credibility: every condition's first history, then its second, and so on."),
    ] = False
    share_texts: Annotated[
        bool,
        Meta(description="Move each long message that several trials hold to the page's `shared_texts`."),
    ] = False

    def __post_init__(self) -> None:
        if isinstance(self.design, ContentDesign):
            require_within_limit(self.design.document, self.design.questions)


class TrialPage(Page[Trial], kw_only=True):
    """Trials in the order to send them: those that share a prefix are neighbours.

    A cursor is the number of trials to skip. A page of long prompts may hold fewer than `limit`.
    """

    total: Annotated[int, Meta(description="Trials in the whole design.")]
    warnings: Warnings = []
    shared_texts: SharedTexts = []


class TrialSoFar(Strict, kw_only=True):
    """A trial, and the replies to its calls so far."""

    trial: Annotated[Trial, Meta(description="As `/v1/prompts` gave it.")]
    generations: Annotated[
        list[Generation], Meta(description="One for each call handed out so far, in that order.")
    ] = []


class ContinueRequest(Strict, kw_only=True):
    """Trials under way."""

    design: Annotated[Design | None, Meta(description="Needed where it has its own scenario.")] = None
    trials: Annotated[list[TrialSoFar], Meta(max_length=limits.BATCH_CALLS, description="The trials.")]


class FinishedTrial(Trial, kw_only=True):
    """A trial with its answer. Scoring takes it as it stands."""

    text: Annotated[str | None, Meta(description="The reply, joined from its steps.")] = None
    finish: Annotated[Finish | None, Meta(description="Why the reply ended.")] = None
    p_correct: PCorrect = None
    outside_mass: OutsideMass = None
    error: Annotated[str | None, Meta(description="Why the replies give no answer.")] = None


class Step(Reply, kw_only=True):
    """What comes next for one trial: more calls, or its response."""

    id: Annotated[str, Meta(description="The trial's id.")]
    calls: Annotated[list[Call], Meta(description="Make these, and send the trial again.")] = []
    response: Annotated[FinishedTrial | None, Meta(description="Set once the trial is finished.")] = None


class Steps(Reply, kw_only=True):
    """The next step of each trial."""

    steps: Annotated[list[Step], Meta(description="In the order of the request.")]


class ParaphraseRequest(Strict, kw_only=True):
    """Questions for a design's `paraphraser` to reword."""

    design: Annotated[ContentDesign, Meta(description="A design that names a `paraphraser`.")]
    seed: StudySeed = 0
    idempotency_scope: Annotated[
        Name | None, Meta(description="Within one scope, a repeated request pays for no call twice.")
    ] = None

    def __post_init__(self) -> None:
        require_within_limit(self.design.document, self.design.questions)


class Paraphrased(Reply, kw_only=True):
    """Questions with their `paraphrases` filled in."""

    questions: Questions
    spend: Annotated[Spend, Meta(description="What the paraphrases cost.")]
    warnings: Warnings
