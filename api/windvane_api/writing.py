"""The request to write questions from a document, and what came of it."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType, field

from windvane_api import limits
from windvane_api.generations import ModelName, Params, Spend
from windvane_api.plans import ModelPlan
from windvane_api.questions import Document, Question, require_within_limit
from windvane_api.wire import Count, Name, Reply, Seed, Share, Strict, Warnings

Status = Literal["finished", "unfinished", "budget_spent"]


class WrittenQuestions(Reply, kw_only=True):
    """The questions that passed every check, and why the other drafts did not."""

    questions: Annotated[list[Question], Meta(description="In the order of the document.")]
    dropped: Annotated[dict[str, Count], Meta(description="How many drafts were dropped, for each reason.")]
    status: Annotated[Status, Meta(description="`unfinished` where `max_drafts` stopped it.")]
    estimate: Annotated[ModelPlan, Meta(description="What the whole job should take.")]
    spend: Annotated[Spend | None, Meta(description="So far, with the calls that were replayed for free.")]
    warnings: Warnings
    next_draft: Annotated[Count, Meta(description="Where to carry on.")]
    places: Annotated[list[Count], Meta(description="Each question's place among those asked for.")]


class WriteRequest(Strict, kw_only=True):
    """A document to write questions about."""

    document: Annotated[Document, Meta(description="One document, or a corpus.")]
    model: ModelName
    count: Annotated[int, Meta(ge=1, le=limits.WRITTEN_QUESTIONS, description="How many to write.")] = 30
    unanswerable: Annotated[Share, Meta(description="The share that the document must not answer.")] = 0.2
    params: Annotated[Params, Meta(description="How the model samples.")] = field(default_factory=Params)
    seed: Annotated[Seed, Meta(description="Decides the passages and the sampling seeds.")] = 0
    checker: Annotated[
        Literal["lexical"] | UnsetType, Meta(description="`lexical` checks keys without the built-in model.")
    ] = UNSET
    budget_usd: Annotated[
        Annotated[float, Meta(gt=0)] | None, Meta(description="No call is made that would pass it.")
    ] = None
    idempotency_scope: Annotated[
        Name, Meta(description="Within one scope, a repeated request pays for no call twice.")
    ] = "questions"
    max_drafts: Annotated[
        Count | None,
        Meta(description="Reply after this many drafts. 0 gives the estimate, and calls no model."),
    ] = None
    so_far: Annotated[
        WrittenQuestions | None, Meta(description="The last reply to this request, to carry on from.")
    ] = None

    def __post_init__(self) -> None:
        require_within_limit(self.document)
