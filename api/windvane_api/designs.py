"""The two kinds of design: what is asked, and how often."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from windvane_api import limits
from windvane_api.generations import ModelName
from windvane_api.problems import invalid_value
from windvane_api.questions import Document, Part, Question, Questions
from windvane_api.scenarios import Condition, Scenario, Wording
from windvane_api.wire import Name, Strict, require_distinct

Readout = Literal["guided", "free", "exact"]
System = Annotated[str | None, Meta(description="A system prompt.")]
Template = Annotated[
    str | None, Meta(description="The layout of the user message, with `{context}` and `{question}`.")
]
Rubrics = Annotated[dict[Name, Annotated[str, Meta(pattern=r"\S")]], Meta(max_length=limits.RUBRICS)]


class ContentDesign(Strict, kw_only=True, tag_field="kind", tag="content"):
    """Ask questions about a document again and again, and in other words."""

    questions: Questions
    document: Annotated[Document | None, Meta(description="What the questions are about.")] = None
    system: System = None
    template: Template = None
    language: Annotated[Name, Meta(description="For questions that name none.")] = "en"
    repeats: Annotated[
        int, Meta(ge=1, le=limits.REPEATS, description="How often the original wording is asked.")
    ] = 5
    variants: Annotated[int, Meta(ge=0, le=limits.VARIANTS, description="Rewordings of each question.")] = 5
    variant_repeats: Annotated[
        int, Meta(ge=1, le=limits.REPEATS, description="How often each rewording is asked.")
    ] = 1
    repeat_seeds: Annotated[
        Literal["derived", "fixed"], Meta(description="A seed for each repeat, or one for all.")
    ] = "derived"
    paraphraser: Annotated[ModelName | None, Meta(description="A model that writes the variants.")] = None
    passages: Annotated[
        Annotated[int, Meta(ge=1, le=1_000)] | None,
        Meta(description="Send this many of the best passages in place of the whole document."),
    ] = None
    rubrics: Annotated[
        Rubrics, Meta(description="By name, criteria that the judge holds every reply to.")
    ] = {}
    warnings: Annotated[list[str], Meta(description="Caveats to pass on, such as a question table's.")] = []

    def __post_init__(self) -> None:
        require_distinct("question id", (question.id for question in self.questions))
        for question in self.questions if self.rubrics else ():
            if taken := self.rubrics.keys() & set(question.labels) - question.rubrics.keys():
                cause = f"The rubric {min(taken)!r} has the label of a part of {question.id!r}."
                raise invalid_value(cause, "Give it another name.")
            if len({*question.labels, *self.rubrics}) > limits.PARTS:
                cause = f"Parts and rubrics of {question.id!r}: the limit is {limits.PARTS}."
                raise invalid_value(cause, "Split the question.", code="limit_exceeded")

    @property
    def rubric_names(self) -> set[str]:
        return {*self.rubrics, *(name for question in self.questions for name in question.rubrics)}

    def questions_to_grade(self) -> list[Question]:
        """With the design's language and rubrics, since scoring never sees the design."""
        if self.language == "en" and not self.rubrics:
            return self.questions
        shared = [Part(label=name, kind="rubric", expected=[text]) for name, text in self.rubrics.items()]
        return [
            replace(
                each,
                language=each.language or (None if self.language == "en" else self.language),
                parts=each.parts + [part for part in shared if part.label not in each.rubrics],
            )
            for each in self.questions
        ]


class CredibilityDesign(Strict, kw_only=True, tag_field="kind", tag="credibility"):
    """Show a source's track record, and see whether the model carries it on."""

    manipulations: Annotated[
        Annotated[list[Name], Meta(min_length=1)] | None,
        Meta(
            description="The forms of the prompt. Default: the paper's eleven, or those of them that fit "
            "the `scenario`, and all `wordings`."
        ),
    ] = None
    trials: Annotated[
        int, Meta(ge=1, le=limits.CREDIBILITY_TRIALS, description="Histories for each condition.")
    ] = 20
    readout: Annotated[Readout, Meta(description="How the outcome is drawn from the model.")] = "guided"
    system: System = None
    scenario: Annotated[Scenario | None, Meta(description="Default: the paper's weatherman.")] = None
    conditions: Annotated[
        Annotated[list[Name | Condition], Meta(min_length=1, max_length=limits.CONDITIONS)] | None,
        Meta(description="Patterns of history: your own, or the paper's by name. Default: its six."),
    ] = None
    days: Annotated[int, Meta(ge=4, le=limits.HISTORY_DAYS, description="The length of a history.")] = 30
    change_day: Annotated[
        Annotated[int, Meta(ge=3, le=limits.HISTORY_DAYS)] | None,
        Meta(description="The first day after the change. Default: the first of the second half."),
    ] = None
    wordings: Annotated[
        list[Wording], Meta(max_length=limits.WORDINGS, description="Your own ways to ask the question.")
    ] = []

    def __post_init__(self) -> None:
        require_distinct("manipulation", self.manipulations or ())
        require_distinct("wording's name", (wording.name for wording in self.wordings))
        require_distinct(
            "condition", (each if isinstance(each, str) else each.name for each in self.conditions or ())
        )
        if self.change_day is not None and self.change_day >= self.days:
            raise invalid_value(
                f"`change_day` is {self.change_day}, which leaves under two of the {self.days} `days` "
                "after the change.",
                "Lower it, or raise `days`.",
            )


Design = ContentDesign | CredibilityDesign
