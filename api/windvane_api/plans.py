"""What a study would take and what it could show, before anything is spent."""

from typing import Annotated

from msgspec import Meta

from windvane_api import limits
from windvane_api.designs import Design
from windvane_api.generations import Usage
from windvane_api.wire import Reply, Strict, Warnings


class PowerRequest(Strict, kw_only=True):
    """A design whose resolving power is asked for."""

    design: Annotated[Design, Meta(description="What would be asked.")]
    questions: Annotated[
        Annotated[int, Meta(ge=1, le=limits.QUESTIONS)] | None,
        Meta(description="For a content design: suppose that it had this many questions."),
    ] = None


class Power(Reply, kw_only=True):
    """The smallest difference between two models that a design would find four times in five."""

    metric: Annotated[str, Meta(description="The figure that it speaks of.")]
    difference: Annotated[float | None, Meta(description="Null where no difference could be shown.")]
    on_these_questions: Annotated[
        float | None, Meta(description="The same for the narrower test of a content study.")
    ] = None
    assumes: Annotated[str, Meta(description="What the figure rests on, in a sentence.")]


class ModelPlan(Reply, kw_only=True):
    """One model's share of a study."""

    model: Annotated[str, Meta(description="The subject, or a helper's role and model.")]
    trials: Annotated[int, Meta(description="Its trials.")]
    calls: Annotated[int, Meta(description="Its calls, with every step that a trial may take.")]
    tokens: Annotated[Usage, Meta(description="Roughly the tokens that they would use.")]
    cost_usd: Annotated[float | None, Meta(description="Null for a model with no price.")]


class Plan(Reply, kw_only=True):
    """The estimate for a study. Its totals cover both `models` and `helpers`."""

    trials: Annotated[int, Meta(description="Trials times models.")]
    calls: Annotated[int, Meta(description="Calls, with every step that a trial may take.")]
    tokens: Annotated[Usage, Meta(description="Roughly the tokens that they would use.")]
    cost_usd: Annotated[float | None, Meta(description="Null where a model has no price.")]
    least_time_s: Annotated[float | None, Meta(description="What rate limits allow. Null with none.")]
    detectable: Annotated[Power, Meta(description="The smallest difference that it could show.")]
    models: Annotated[list[ModelPlan], Meta(description="The same for each model.")]
    helpers: Annotated[list[ModelPlan], Meta(description="The same for a judge and a paraphraser.")] = []
    assumes: Annotated[list[str], Meta(description="What the counts rest on, a sentence each.")] = []
    warnings: Warnings
