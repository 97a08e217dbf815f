"""One rule against one figure: the verdict, its reason, and what would settle it."""

import math
from bisect import bisect_left
from typing import NamedTuple

from msgspec.structs import replace

from windvane.scoring.grader_error.error import GraderError
from windvane.scoring.observations import MetricKey, Observation, forecast_at
from windvane_api.analysis import LOWER_IS_BETTER, METRICS, GateVerdict, Rule
from windvane_api.wire import Estimate

_MOST_UNITS = 10_000_000
_ROUNDING = 1e-9


class Decision(NamedTuple):
    verdict: GateVerdict
    reason: str
    needed: int | None = None
    lacks_data: bool = False
    checks: int | None = None


def verdict_of(rule: Rule, estimate: Estimate, error: GraderError | None = None) -> GateVerdict:
    """A rule by value sets chance aside, but not the grader's error."""
    if rule.decide_by == "value":
        estimate = replace(estimate, low=estimate.value, high=estimate.value)
    estimate = with_error(rule, estimate, error)
    low, high = estimate.low, estimate.high
    lowest, highest = _passing_range(rule)
    if low >= lowest - _ROUNDING and high <= highest + _ROUNDING:
        return "pass"
    return "fail" if high < lowest - _ROUNDING or low > highest + _ROUNDING else "inconclusive"


def decide_rule(rule: Rule, key: MetricKey, observation: Observation | None) -> Decision:
    if observation is None:
        what = _metric_name(key) if rule.max_regression is None else f"change in {_metric_name(key)}"
        reason = f"The responses give no {what} to hold against the rule."
        return Decision("inconclusive", reason, lacks_data=True)
    error = observation.grader_error
    verdict = verdict_of(rule, observation.estimate, error)
    figure, bound = describe(rule, key, observation)
    if verdict == "fail":
        return Decision("fail", f"{figure}, which misses {bound}.")
    if verdict == "pass" and all(
        verdict_of(rule, extreme, error) == "pass" for extreme in observation.extremes or ()
    ):
        return Decision("pass", f"{figure}, which meets {bound}.")
    reversible = _failures_could_reverse(rule, observation)
    if verdict == "pass":
        doubt = "failed calls or unanswered questions could overturn that. Ask them again"
        if key.metric == "faithfulness":
            doubt = "replies that decline or claim nothing, or failed calls, could overturn that"
        elif key.metric in METRICS["credibility"]:
            doubt = "replies that name no outcome, or failed calls, could overturn that"
        reason = f"{figure}, which meets {bound}, but {doubt}."
        return Decision("inconclusive", reason, lacks_data=reversible)
    needed = _units_needed(rule, observation)
    checks = _checks_needed(rule, observation)
    remedies = [f"{needed:,} {observation.unit}"] if needed else []
    remedies += [f"{checks:,} checked {'reply' if checks == 1 else 'replies'}"] if checks else []
    remedy = f"About {', or '.join(remedies)} would settle it" if remedies else "It is too close to settle"
    if error and not remedies:
        remedy = "It takes both more answers and an audit to settle it, or is too close"
    doubt = "but the grader's errors could carry it to" if checks and not needed else "so it may lie on"
    return Decision(
        "inconclusive", f"{figure}, {doubt} either side of {bound}. {remedy}.", needed, reversible, checks
    )


def _failures_could_reverse(rule: Rule, observation: Observation) -> bool:
    """Whether they could fail the rule outright, or carry the figure itself across the bound."""
    error, by_value = observation.grader_error, replace(rule, decide_by="value")
    estimate, *extremes = (
        error.correct(each, _floor(rule)) if error else each
        for each in (observation.estimate, *(observation.extremes or ()))
    )
    deciding = by_value if verdict_of(by_value, estimate) == "pass" else rule
    return any(verdict_of(deciding, extreme) == "fail" for extreme in extremes)


def _floor(rule: Rule) -> float:
    return 0 if rule.max_regression is None else -1


def with_error(rule: Rule, estimate: Estimate, error: GraderError | None) -> Estimate:
    return error.widen(estimate, _floor(rule)) if error else estimate


def _passing_range(rule: Rule) -> tuple[float, float]:
    """The lowest and the highest figure that meet the rule."""
    if rule.max_regression is not None:
        slack = rule.max_regression
        return (-math.inf, slack) if rule.metric in LOWER_IS_BETTER else (-slack, math.inf)
    return (
        -math.inf if rule.at_least is None else rule.at_least,
        math.inf if rule.at_most is None else rule.at_most,
    )


def _metric_name(key: MetricKey) -> str:
    return f"{key.metric} of {key.model}" + ("" if key.scope == "all" else f" on {key.scope}")


def describe(rule: Rule, key: MetricKey, observation: Observation) -> tuple[str, str]:
    """The figure and the rule's bound, in words."""
    estimate = with_error(rule, observation.estimate, observation.grader_error)
    style = ".3f" if rule.max_regression is None else "+.3f"
    number = f"{estimate.value:{style}}"
    if rule.decide_by != "value":
        scope = " on these questions" if rule.decide_by == "these_questions" else ""
        number += f" ({estimate.low:{style}} to {estimate.high:{style}}{scope})"
    if rule.max_regression is not None:
        figure = f"The change in {_metric_name(key)} from {observation.baseline} is {number}"
        return figure, f"the limit of {rule.max_regression:g} worse"
    bound = (
        f"the minimum of {rule.at_least:g}" if rule.at_most is None else f"the maximum of {rule.at_most:g}"
    )
    return f"The {_metric_name(key)} is {number}", bound


def _units_needed(rule: Rule, observation: Observation) -> int | None:
    """The size at which the interval would clear the bound, if the figure stayed where it is."""
    if any(abs(observation.estimate.value - bound) <= _ROUNDING for bound in _passing_range(rule)):
        return None
    sizes = range(observation.units + 1, _MOST_UNITS)
    first = bisect_left(
        sizes,
        True,
        key=lambda size: (
            verdict_of(rule, forecast_at(observation, size / observation.units), observation.grader_error)
            != "inconclusive"
        ),
    )
    if first == len(sizes):
        return None
    step: int = 10 ** max(len(str(sizes[first])) - 2, 0)  # Two digits are all that a forecast is worth.
    return math.ceil(sizes[first] / step) * step


def _checks_needed(rule: Rule, observation: Observation) -> int | None:
    """The audit that would settle the rule, if it left the figure where it is."""
    if observation.grader_error is None:
        return None
    return observation.grader_error.checks_until(
        lambda less: verdict_of(rule, observation.estimate, less) != "inconclusive"
    )
