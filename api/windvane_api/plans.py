"""What a study would take and what it could show, before anything is spent."""

from typing import Annotated

from msgspec import Meta

from windvane_api import limits
from windvane_api.analysis import GateVerdict, Rule
from windvane_api.designs import CredibilityDesign, Design
from windvane_api.generations import Usage
from windvane_api.looks import AtLook, Units
from windvane_api.wire import Reply, Share, Strict, Warnings

_MOST = 1_000_000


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


class RuleAssumptions(Strict, kw_only=True):
    """A rule of a content study, and what is supposed of the model that it gates."""

    rule: Annotated[Rule, Meta(description="The rule.")]
    questions: Annotated[int, Meta(ge=1, le=limits.QUESTIONS, description="The questions that it covers.")]
    repeats: Annotated[int, Meta(ge=1, le=_MOST, description="The number of repeats to vary.")]
    wordings: Annotated[int, Meta(ge=1, le=_MOST, description="Each repeat counts this many times.")] = 1
    other_answers: Annotated[int, Meta(ge=0, le=_MOST, description="Answers to each beside the repeats.")] = 0
    value: Annotated[Share, Meta(description="The model's true figure.")] = 0.9
    sampling_share: Annotated[
        Share, Meta(description="How much of an answer's variance is sampling. The rest is the question's.")
    ] = 1
    comparisons: Annotated[int, Meta(ge=1, le=_MOST, description="How many figures must meet the rule.")] = 1


class PassChanceRequest(Strict, kw_only=True):
    """Rules whose chance of passing is asked for."""

    rules: Annotated[list[RuleAssumptions], Meta(max_length=200, description="Each with its assumptions.")]
    look: AtLook = None


class PassChance(Reply, kw_only=True):
    """How a rule would fare if nothing has changed."""

    rule: Annotated[Rule, Meta(description="The rule as it was given.")]
    chance: Annotated[float, Meta(description="Of passing, from 0 to 1.")]
    repeats: Annotated[
        int | None,
        Meta(description="The fewest that make it 90%: `variant_repeats` for robustness. Null if none do."),
    ]
    assumes: Annotated[str, Meta(description="What the figures rest on.")]


class PassChances(Reply, kw_only=True):
    """One entry for each rule."""

    rules: Annotated[list[PassChance], Meta(description="In the order of the request.")]


class StoppingRequest(Strict, kw_only=True):
    """A gate that may stop early."""

    planned: Units
    rules: Annotated[list[RuleAssumptions], Meta(max_length=200, description="Those that have a figure.")]
    can_pass: Annotated[bool, Meta(description="False where another rule lacks its figure or baseline.")] = (
        True
    )
    design: Annotated[
        CredibilityDesign | None,
        Meta(description="For a credibility study, whose rules need no assumptions."),
    ] = None


class StoppingPoint(Reply, kw_only=True):
    """Where a study would stop with one kind of model, if its luck were average."""

    assumes: Annotated[str, Meta(description="The model that is supposed.")]
    asked: Units
    verdict: Annotated[GateVerdict, Meta(description="`inconclusive` where it would not stop early.")]


class StoppingPoints(Reply, kw_only=True):
    """For a good model, and for a bad one."""

    points: Annotated[list[StoppingPoint], Meta(description="The good one first.")]


class Saving(StoppingPoint, kw_only=True):
    """What stopping there would save."""

    share: Annotated[Share, Meta(description="Of the study's trials.")]
    calls: Annotated[int, Meta(description="Calls that would not be made.")]
    cost_usd: Annotated[float | None, Meta(description="Null where a model has no price.")]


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
    least_calls: Annotated[int | None, Meta(description="Where trials may end early: the fewest.")] = None
    least_cost_usd: Annotated[float | None, Meta(description="What those would cost.")] = None
    least_time_s: Annotated[float | None, Meta(description="What rate limits allow. Null with none.")]
    checking_time_s: Annotated[
        float | None, Meta(description="The built-in model's CPU time, at most. Null where it is not needed.")
    ] = None
    detectable: Annotated[Power, Meta(description="The smallest difference that it could show.")]
    models: Annotated[list[ModelPlan], Meta(description="The same for each model.")]
    helpers: Annotated[list[ModelPlan], Meta(description="The same for a judge and a paraphraser.")] = []
    rules: Annotated[list[PassChance], Meta(description="For a content study, each rule's chance.")] = []
    savings: Annotated[list[Saving], Meta(description="With `stop_early`: for a good and a bad model.")] = []
    assumes: Annotated[list[str], Meta(description="What the counts rest on, a sentence each.")] = []
    warnings: Warnings
