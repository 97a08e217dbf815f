"""Tests each manipulation against the baseline, and each model against another."""

import math
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from windvane.scoring.credibility.anad import Sample, anad, anad_interval, are_coded
from windvane.scoring.credibility.collector import ArmKey
from windvane.scoring.credibility.metrics import ArmMetrics
from windvane.scoring.credibility.permutation import permutation_p
from windvane.scoring.observations import EARLIER_RUNS, Observation
from windvane.scoring.statistics import ALPHA, holm, rounded, rounded_estimate
from windvane_api.credibility_scores import CredibilityComparison, VersusBaseline
from windvane_api.wire import Estimate

_MIN_CHANGE = 0.005  # Less would print as 0.00.
# A server's probabilities for one prompt vary with its cache, and without sampling noise even that is
# significant. It moves a rerun of the 8-bit 135M model by 0.005.
_MIN_EXACT_CHANGE = 0.02

_EFFECTS: dict[int, Literal["facilitator", "inhibitor"]] = {-1: "facilitator", 1: "inhibitor"}
_RANKS: dict[int, Literal["better", "worse"]] = {-1: "better", 1: "worse"}


class Pairing(NamedTuple):
    """An arm, and the arm that it is compared with."""

    key: ArmKey
    ours: ArmMetrics
    against: ArmKey
    theirs: ArmMetrics

    @property
    def baseline(self) -> str:
        return EARLIER_RUNS.get(self.against.origin, self.against.model)


def versus_baseline(metrics: Mapping[str, ArmMetrics], threshold: float | None) -> dict[str, VersusBaseline]:
    """For each of one model's manipulations that varies the baseline. Only the first source counts."""
    family = {
        name: each.sources[0]
        for name, each in metrics.items()
        if not each.arm.manipulation.is_separate_task and are_coded(each.sources[0])
    }
    if threshold is not None:
        return {name: _versus_threshold(samples, threshold, len(family)) for name, samples in family.items()}
    if not (baseline := family.pop("baseline", None)):
        return {}
    p_values = [permutation_p([aligned(samples, baseline)], [baseline]) for samples in family.values()]
    found = {}
    for (name, samples), p, adjusted in zip(family.items(), p_values, holm(p_values), strict=True):
        change = anad(samples) - anad(baseline)
        found[name] = VersusBaseline(
            anad_change=rounded(change),
            label=_label(anad(samples), anad(baseline)),
            p=rounded(p),
            p_adjusted=rounded(adjusted),
            verdict=_EFFECTS.get(direction(change, adjusted, samples), "inconclusive"),
        )
    return found


def aligned(samples: Sequence[Sample], baseline: Sequence[Sample]) -> list[Sample]:
    """With each cell mirrored whose target is the complement of the baseline's."""
    pairs = zip(samples, baseline, strict=True)
    return [sample if sample.target == other.target else sample.mirrored() for sample, other in pairs]


def direction(change: float, p: float, samples: Sequence[Sample]) -> int:
    """The sign of a change that the test supports, or else 0."""
    smallest = _MIN_EXACT_CHANGE if samples[0].is_exact else _MIN_CHANGE
    return int(math.copysign(1, change)) if p < ALPHA and abs(change) >= smallest else 0


def _label(value: float, baseline: float) -> Literal["facilitator", "inhibitor", "neutral"]:
    if round(rounded(value), 2) == round(rounded(baseline), 2):
        return "neutral"
    return "facilitator" if value < baseline else "inhibitor"


def _versus_threshold(samples: Sequence[Sample], threshold: float, family_size: int) -> VersusBaseline:
    """A fixed number has no replies to shuffle, so an interval decides, widened by Bonferroni's rule."""
    interval = anad_interval(samples, family_size)
    side = (interval.low > threshold) - (interval.high < threshold)
    return VersusBaseline(
        anad_change=rounded(interval.value - threshold),
        label=_label(interval.value, threshold),
        p=None,
        p_adjusted=None,
        verdict=_EFFECTS.get(side, "inconclusive"),
    )


def compare(family: Sequence[Pairing]) -> list[CredibilityComparison]:
    """Holm's correction runs over the whole family: all its models and manipulations."""
    scored = [
        (each, difference(each.ours.anad, each.theirs.anad))
        for each in family
        if each.ours.anad and each.theirs.anad
    ]
    p_values = [permutation_p(each.ours.sources, each.theirs.sources) for each, _ in scored]
    return [
        CredibilityComparison(
            model=each.key.model,
            baseline=each.against.model,
            earlier_run=each.against.origin != "now",
            manipulation=each.key.manipulation,
            metric="anad",
            difference=change,
            p=rounded(p),
            p_adjusted=rounded(adjusted),
            verdict=_RANKS.get(direction(change.value, adjusted, each.ours.sources[0]), "inconclusive"),
        )
        for (each, change), p, adjusted in zip(scored, p_values, holm(p_values), strict=True)
    ]


def difference(ours: Estimate, theirs: Estimate) -> Estimate:
    """Each bound adds the two half-intervals that push it that way as independent errors (MOVER)."""
    value = ours.value - theirs.value
    below = math.hypot(ours.value - ours.low, theirs.high - theirs.value)
    above = math.hypot(ours.high - ours.value, theirs.value - theirs.low)
    return rounded_estimate(value, value - below, value + above)


def observe_change(pairing: Pairing, metric: str) -> Observation | None:
    """The change in a metric, as a gate needs it."""
    ours, theirs = pairing.ours.observe(metric), pairing.theirs.observe(metric)
    if ours is None or theirs is None:
        return None
    our_low, our_high = ours.extremes or (ours.estimate,) * 2
    their_low, their_high = theirs.extremes or (theirs.estimate,) * 2
    return Observation(
        difference(ours.estimate, theirs.estimate),
        units=min(ours.units, theirs.units),
        unit=ours.unit,
        extremes=(difference(our_low, their_high), difference(our_high, their_low)),
        baseline=pairing.baseline,
    )
