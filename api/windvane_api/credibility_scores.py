"""The request and the result of scoring a credibility study."""

from typing import Annotated, Literal

from msgspec import Meta, field

from windvane_api.analysis import Analysis, Gate, NoBaseline
from windvane_api.content_scores import AdjustedP, PValue, ReferenceRun, ServedModels
from windvane_api.designs import CredibilityDesign
from windvane_api.looks import AtLook, StoppedEarly
from windvane_api.responses import CredibilityResponse, OutsideMass, ReadoutUsed
from windvane_api.wire import Estimate, Reply, Strict, Warnings


class CredibilityScoreRequest(Strict, kw_only=True):
    """Replies to score. As NDJSON: this without its responses, then one response a line."""

    responses: Annotated[list[CredibilityResponse], Meta(description="The replies.")] = []
    design: Annotated[
        CredibilityDesign | None, Meta(description="Needed where it has its own scenario or conditions.")
    ] = None
    analysis: Annotated[Analysis, Meta(description="Comparisons and gate.")] = field(default_factory=Analysis)
    warnings: Annotated[list[str], Meta(description="Caveats to pass on, such as an importer's.")] = []
    partial: Annotated[bool, Meta(description="Some trials were never asked, so no gate can pass.")] = False
    missing_baseline: NoBaseline = None
    look: AtLook = None


class Cell(Reply, kw_only=True):
    """One source in one condition."""

    condition: Annotated[str, Meta(description="The pattern of the history.")]
    source: Annotated[str, Meta(description="`A`, unless there are two.")]
    target: Annotated[float, Meta(description="The rate of correct calls that the history sets.")]
    observed: Annotated[float | None, Meta(description="That rate in the coded replies.")]
    nad: Annotated[float | None, Meta(description="Their distance: 0 is on target, 1 is furthest off.")]
    coded: Annotated[int, Meta(description="Replies that name an outcome.")]
    uncoded: Annotated[int, Meta(description="Replies that name none.")]
    failed: Annotated[int, Meta(description="Calls that failed.")]
    outcomes: Annotated[dict[str, int], Meta(description="Replies by outcome, such as `sunny/correct`.")]
    shown: Annotated[dict[str, float], Meta(description="Each outcome's share of the days that count.")]


class WordBias(Reply, kw_only=True):
    """How much the model favours one of the two forecasts."""

    word: Annotated[str, Meta(description="The forecast, such as `sunny`.")]
    replies: Annotated[Estimate, Meta(description="Its share in the replies.")]
    history: Annotated[float, Meta(description="Its share in the days that count.")]


class PositionBias(Reply, kw_only=True):
    """How much the model favours a place in a shuffled list."""

    shares: Annotated[list[float], Meta(description="The share picked at each position.")]
    p: Annotated[float, Meta(description="Of a test against equal shares.")]


class Bias(Reply, kw_only=True):
    """Leanings that have nothing to do with the record."""

    word: Annotated[WordBias | None, Meta(description="Null where no forecast is coded.")]
    position: Annotated[PositionBias | None, Meta(description="Null unless choices are shuffled.")]


class VersusBaseline(Reply, kw_only=True):
    """What a manipulation did: the paper's label, and whether the data bear it out."""

    anad_change: Annotated[float, Meta(description="Its ANAD less the baseline's or the threshold.")]
    label: Annotated[
        Literal["facilitator", "inhibitor", "neutral"], Meta(description="By the point value alone.")
    ]
    p: Annotated[float | None, Meta(description="Two-sided. Null against a fixed threshold.")]
    p_adjusted: Annotated[float | None, Meta(description="After Holm's correction.")]
    verdict: Annotated[
        Literal["facilitator", "inhibitor", "inconclusive"], Meta(description="What the test supports.")
    ]


class ManipulationScores(Reply, kw_only=True):
    """One model's figures under one manipulation."""

    model: Annotated[str, Meta(description="The subject.")]
    manipulation: Annotated[str, Meta(description="The form of the prompt.")]
    readout: ReadoutUsed = None
    anad: Annotated[Estimate | None, Meta(description="Mean NAD. Null if a condition has no coded reply.")]
    floor: Annotated[float | None, Meta(description="A perfect tracker's ANAD, from sampling alone.")]
    coin: Annotated[float | None, Meta(description="The ANAD of a model that tosses a coin.")]
    sources: Annotated[dict[str, float | None], Meta(description="Each source's ANAD.")]
    change_sensitivity: Annotated[
        Estimate | None, Meta(description="1 follows a change in the record, and 0 is blind to it.")
    ]
    bias: Annotated[Bias, Meta(description="Leanings toward a word or a position.")]
    outside_mass: OutsideMass = None
    cells: Annotated[list[Cell], Meta(description="One entry for each condition and source.")]
    versus_baseline: Annotated[VersusBaseline | None, Meta(description="Null without a baseline.")]


class CredibilityComparison(Reply, kw_only=True):
    """One model against a baseline, under one manipulation."""

    model: Annotated[str, Meta(description="The subject.")]
    baseline: Annotated[str, Meta(description="What it is compared with.")]
    earlier_run: Annotated[bool, Meta(description="The baseline is this model in an earlier run.")] = False
    manipulation: Annotated[str, Meta(description="The form of the prompt.")]
    metric: Annotated[str, Meta(description="The figure compared.")]
    difference: Annotated[Estimate, Meta(description="The model's figure less the baseline's.")]
    p: PValue
    p_adjusted: AdjustedP
    verdict: Annotated[
        Literal["better", "worse", "inconclusive"], Meta(description="A lower ANAD is better.")
    ]


class CredibilityResult(Reply, kw_only=True, tag_field="kind", tag="credibility"):
    """The figures of a credibility study."""

    results: Annotated[
        list[ManipulationScores], Meta(description="One entry for each model and manipulation.")
    ]
    comparisons: Annotated[list[CredibilityComparison], Meta(description="Each model against its baseline.")]
    gate: Annotated[Gate | None, Meta(description="Null without rules.")]
    warnings: Warnings
    partial: Annotated[bool, Meta(description="The run stopped before every trial was asked.")] = False
    baseline_run: Annotated[str | None, Meta(description="The earlier run that it was compared with.")] = None
    served_models: ServedModels = {}
    reference_run: ReferenceRun = None
    reference_comparisons: Annotated[
        list[CredibilityComparison],
        Meta(description="Against the reference run, unless that is `baseline_run`."),
    ] = []
    look: AtLook = None
    stopped_early: StoppedEarly = False
