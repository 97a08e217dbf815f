"""A study: a design, the models to put through it, and what to make of their answers."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import asdict, replace

from windvane_api import limits
from windvane_api.analysis import Analysis
from windvane_api.designs import ContentDesign, Design, Readout, System, Template
from windvane_api.generations import ModelName, Params
from windvane_api.problems import invalid_value
from windvane_api.questions import require_judge_for_rubrics
from windvane_api.wire import Name, Seed, Strict, require_distinct

Budget = Annotated[
    Annotated[float, Meta(gt=0)] | None, Meta(description="The run pauses once it has cost this many USD.")
]
Tags = Annotated[
    dict[Annotated[str, Meta(pattern=r"^[^:\x00-\x1f\x7f]{1,100}$(?!\n)")], Name],
    Meta(max_length=50, description="Your own labels, such as a commit. A key holds no colon."),
]


class Subject(Strict, kw_only=True):
    """A model under test, with the settings in which it differs from the study."""

    id: Annotated[Name, Meta(description="Its name in results.")]
    model: ModelName
    params: Annotated[Params | None, Meta(description="Each field overrides the study's.")] = None
    system: System = None
    template: Template = None
    readout: Annotated[Readout | None, Meta(description="For a credibility design.")] = None

    def applied_to(self, design: Design) -> Design:
        own = {"system": self.system, "template": self.template, "readout": self.readout}
        return replace(design, **_given(own))


class Study(Strict, kw_only=True):
    """Everything that a run needs."""

    name: Annotated[Name | None, Meta(description="Runs of one name form a series.")] = None
    models: Annotated[
        list[ModelName | Subject],
        Meta(min_length=1, max_length=limits.MODELS, description="The models under test."),
    ]
    design: Annotated[Design, Meta(description="What to ask.")]
    params: Annotated[Params, Meta(description="How models sample.")] = field(default_factory=Params)
    seed: Annotated[Seed, Meta(description="Decides every history, variant and sampling seed.")] = 0
    analysis: Annotated[Analysis, Meta(description="Grading, comparisons and gate.")] = field(
        default_factory=Analysis
    )
    budget_usd: Budget = None
    tags: Tags = {}

    def __post_init__(self) -> None:
        require_distinct("model id", (subject.id for subject in self.subjects))
        foreign = "readout" if isinstance(self.design, ContentDesign) else "template"
        for subject in self.subjects:
            if getattr(subject, foreign) is not None:
                raise invalid_value(
                    f"The model {subject.id!r} sets `{foreign}`, which this kind of design lacks.",
                    "Remove it.",
                )
        models = [subject.id for subject in self.subjects]
        if isinstance(self.design, ContentDesign):
            groups = {question.group for question in self.design.questions if question.group}
            rubrics = self.design.rubric_names
            self.analysis.require_known("content", models=models, groups=groups, rubrics=rubrics)
            require_judge_for_rubrics(self.analysis.judge, rubrics)
        else:
            self.analysis.require_known("credibility", models=models)

    @property
    def subjects(self) -> list[Subject]:
        return [Subject(id=each, model=each) if isinstance(each, str) else each for each in self.models]

    def design_for(self, subject: Subject) -> Design:
        """The design with the subject's own system prompt, template or readout."""
        return subject.applied_to(self.design)

    def params_for(self, subject: Subject) -> Params:
        """The study's parameters under the subject's own."""
        return replace(self.params, **_given(asdict(subject.params or Params())))


def _given(fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}
