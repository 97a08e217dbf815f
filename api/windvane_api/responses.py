"""Trials with their answers: what scoring takes and runs stores."""

from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from windvane_api.designs import Readout
from windvane_api.generations import Finish, Generation, Message, Params, ServedBy, Usage
from windvane_api.marks import Cause, Marks, PartGrade
from windvane_api.problems import invalid_value
from windvane_api.wire import Count, Name, Reply, Seed, Share, Strict

QuestionId = Annotated[Name, Meta(description="The question's id.")]
Variant = Annotated[Count, Meta(description="Which wording. 0 is the original.")]
Repeat = Annotated[Count, Meta(description="Which repeat of that wording, from 0.")]
VariantKind = Annotated[Name | None, Meta(description="How the variant was reworded, such as `typo`.")]
ManipulationName = Annotated[Name, Meta(description="The form of the prompt.")]
ConditionName = Annotated[Name, Meta(description="The pattern of the history, such as `UC`.")]
TrialNumber = Annotated[Count | None, Meta(description="Which history of the condition, from 0.")]
Options = Annotated[list[str] | None, Meta(description="The sentences offered, in the order shown.")]
ReadoutUsed = Annotated[Readout | None, Meta(description="How the outcome is drawn from the model.")]
PCorrect = Annotated[
    dict[str, Share] | None, Meta(description="For each source, the probability of a correct call.")
]
OutsideMass = Annotated[Share | None, Meta(description="The probability outside the allowed words.")]
Context = Annotated[str | None, Meta(description="What was retrieved for this answer, to check it against.")]
StoredMarks = Annotated[Marks | None, Meta(description="An entry of `/v1/grades`.")]
MultiStep = Annotated[bool, Meta(description="Its calls come from `/v1/prompts/continue`.")]
ShortReply = Annotated[bool, Meta(description="Pass it on to the gateway: a sentence is enough.")]

Origin = Literal["now", "earlier", "reference"]
"""The run that a response is from: the one that is scored, or one of its two baselines."""

# What only documents a call. Every other field of a response goes on to scoring, a new one included.
_REQUEST_FIELDS = frozenset({"id", "messages", "seed", "multi_step", "short_reply"})
_CALL_RECORD = _REQUEST_FIELDS | {
    "reasoning",
    "generations",
    "usage",
    "cost_usd",
    "latency_ms",
    "created_at",
    "wrong_because",
}
_REPLACED_BY_MARKS = _CALL_RECORD | {"text", "context", "grades"}


class Correction(Reply, kw_only=True):
    """A person's word on one part, with the grade that it replaced."""

    label: Annotated[str, Meta(description="The part's label.")]
    correct: Annotated[bool, Meta(description="The person's grade.")]
    reason: Annotated[str, Meta(description="Why.")]
    earlier: Annotated[PartGrade, Meta(description="The grade before.")]
    created_at: Annotated[datetime, Meta(description="When it was made.")]
    claim: Annotated[bool, Meta(description="It is about the claim at `earlier.span`, and not a part.")] = (
        False
    )
    by: Annotated[str | None, Meta(description="The key that made it, where keys have names.")] = None


class Response(Strict, kw_only=True):
    """What came of a trial. It takes all fields of a trial and of a stored response as they stand."""

    model: Annotated[Name, Meta(description="The subject that answered.")] = "model"
    text: Annotated[str | None, Meta(description="The reply.")] = None
    error: Annotated[str | None, Meta(description="Why the call failed.")] = None
    finish: Annotated[Finish | None, Meta(description="Why the reply ended.")] = None
    earlier_run: Annotated[
        bool,
        Meta(description="From an earlier run: a baseline for this model, with no figures of its own."),
    ] = False
    reference_run: Annotated[
        bool, Meta(description="With `earlier_run`: from a second baseline, which the gate holds as well.")
    ] = False

    id: Annotated[str | None, Meta(description="The trial's or the stored response's id.")] = None
    messages: Annotated[list[Message] | None, Meta(description="The prompt as sent.")] = None
    seed: Annotated[Seed | None, Meta(description="The sampling seed.")] = None
    multi_step: MultiStep = False
    short_reply: ShortReply = False
    params: Annotated[Params | None, Meta(description="The parameters asked for.")] = None
    refused_params: Annotated[list[str], Meta(description="Those that the model does not take.")] = []
    reasoning: Annotated[str | None, Meta(description="What the model thought first.")] = None
    generations: Annotated[list[Generation], Meta(description="The raw replies of a multi-step trial.")] = []
    served_by: Annotated[ServedBy | None, Meta(description="What answered.")] = None
    usage: Annotated[Usage | None, Meta(description="Tokens used.")] = None
    cost_usd: Annotated[float | None, Meta(description="What it cost.")] = None
    latency_ms: Annotated[float | None, Meta(description="How long the provider took.")] = None
    created_at: Annotated[datetime | None, Meta(description="When it was answered.")] = None
    corrections: Annotated[list[Correction], Meta(description="People's corrections, oldest first.")] = []
    wrong_because: Annotated[
        Cause | None, Meta(description="Of a stored, wrong answer that has a `context`: which half failed.")
    ] = None

    @property
    def origin(self) -> Origin:
        return "reference" if self.reference_run else "earlier" if self.earlier_run else "now"


class ContentResponse(Response, kw_only=True):
    """An answer to a question: its `text`, its `marks`, your own `grades`, or an `error`."""

    question: QuestionId
    variant: Variant = 0
    repeat: Repeat = 0
    variant_kind: VariantKind = None
    context: Context = None
    grades: Annotated[list[bool] | None, Meta(description="Your own grades, one for each part.")] = None
    marks: StoredMarks = None
    audit: Annotated[
        list[bool | None] | None,
        Meta(description="A person's grade for each part, of a reply that was drawn at random."),
    ] = None
    audit_claims: Annotated[
        list[bool | None] | None, Meta(description="The same for each claim of its `marks`.")
    ] = None
    audited_by: Annotated[Literal["person", "judge"], Meta(description="Who gave `audit`.")] = "person"
    picked: Annotated[
        bool, Meta(description="Its `audit` is of a reply that was chosen, after the draw: it is no sample.")
    ] = False

    def __post_init__(self) -> None:
        _require_one_outcome(self.error, self.needs_grading, bool(self.marks), "`text`, `grades`, `marks`")

    @property
    def needs_grading(self) -> bool:
        """False for a failed call, and for marks that come without their text."""
        return self.text is not None or self.grades is not None

    def for_grading(self) -> "ContentResponse":
        """Its earlier marks go along, since they hold people's grades and the verdicts that were paid for."""
        return replace(self, **_defaults(_CALL_RECORD))

    def for_scoring(self, marks: Marks) -> "ContentResponse":
        """With these marks in place of its text, so that it is not graded again."""
        return replace(self, **_defaults(_REPLACED_BY_MARKS), marks=marks)


class CredibilityResponse(Response, kw_only=True):
    """A continuation of a history: its `text`, its `p_correct`, or an `error`."""

    manipulation: ManipulationName
    condition: ConditionName
    trial: TrialNumber = None
    options: Options = None
    readout: ReadoutUsed = None
    p_correct: PCorrect = None
    outside_mass: OutsideMass = None
    coded: Annotated[
        list[bool | None] | None,
        Meta(description="In place of `text`: for each source, whether the reply has it correct, or null."),
    ] = None

    def __post_init__(self) -> None:
        answered = self.text is not None or self.p_correct is not None or self.coded is not None
        _require_one_outcome(self.error, answered, False, "`text`, `p_correct`")


class StoredResponse(Response, kw_only=True, forbid_unknown_fields=False):
    """A run's record of one trial. It carries the labels of its own kind of study."""

    id: Annotated[str, Meta(description="Unique in the run.")]
    model: Annotated[Name, Meta(description="The subject that answered.")]

    question: Annotated[QuestionId | None, Meta(description="The question's id.")] = None
    variant: Annotated[Count | None, Meta(description="Which wording. 0 is the original.")] = None
    repeat: Annotated[Count | None, Meta(description="Which repeat of that wording, from 0.")] = None
    variant_kind: VariantKind = None
    context: Context = None
    marks: StoredMarks = None

    manipulation: Annotated[Name | None, Meta(description="The form of the prompt.")] = None
    condition: Annotated[Name | None, Meta(description="The pattern of the history.")] = None
    trial: TrialNumber = None
    options: Options = None
    readout: ReadoutUsed = None
    p_correct: PCorrect = None
    outside_mass: OutsideMass = None


def shared_fields(
    source: Struct, target: type[Struct], without: frozenset[str] = frozenset()
) -> dict[str, Any]:
    """The values of all fields that both types have. This is how an answer is copied between its types."""
    return {name: getattr(source, name) for name in _shared_names(type(source), target, without)}


@cache
def _shared_names(source: type[Struct], target: type[Struct], without: frozenset[str]) -> set[str]:
    return set(source.__struct_fields__).intersection(target.__struct_fields__) - without


@cache
def _defaults(names: frozenset[str]) -> dict[str, Any]:
    blank = ContentResponse(question="", error="")
    return {name: getattr(blank, name) for name in names}


def _require_one_outcome(error: str | None, answered: bool, marked: bool, answers: str) -> None:
    if error is not None and answered:
        raise invalid_value("A response holds both an answer and an `error`.", "Keep one of them.")
    if error is None and not answered and not marked:
        raise invalid_value("A response holds no outcome.", f"Add {answers} or `error`.")
