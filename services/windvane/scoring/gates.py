"""Where a gate is decided: each rule's verdict and the verdict over all, for either kind of study."""

import dataclasses
import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from windvane.scoring.grader_error.error import GraderError
from windvane.scoring.statistics import level, rounded_estimate, z_score
from windvane_api.analysis import (
    LOWER_IS_BETTER,
    METRICS,
    Gate,
    GateVerdict,
    MissingBaseline,
    Rule,
    RuleVerdict,
    StudyKind,
)
from windvane_api.content_scores import ContentScoreRequest
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.responses import Origin
from windvane_api.wire import Estimate

EARLIER_RUNS: dict[Origin, str] = {"earlier": "its earlier run", "reference": "its reference run"}

_SEVERITY: dict[GateVerdict, int] = {"pass": 0, "inconclusive": 1, "fail": 2}
_MOST_UNITS = 10_000_000
_ROUNDING = 1e-9


class MetricKey(NamedTuple):
    """Names one figure. Its scope is a group of questions or a manipulation."""

    model: str
    scope: str
    metric: str


@dataclass(frozen=True)
class Observation:
    """A figure, or its change from a baseline, with what a gate must know about it."""

    estimate: Estimate
    units: int
    """How many of `unit` lie behind it."""
    unit: str = "questions"
    extremes: tuple[Estimate, Estimate] | None = None
    """What it would be if the missing answers pushed it as low, or as high, as they could."""
    baseline: str | None = None
    """What a change is measured from."""
    forecast: Callable[[float], Estimate] | None = None
    """Its interval in a study so many times the size. Default: it narrows with the square root."""
    on_these_questions: "Observation | None" = None
    """The same for exactly the questions that were asked."""
    grader_error: GraderError | None = None
    """What true grades might add to it."""


Levels = Mapping[MetricKey, Observation | None]
Changes = Mapping[MetricKey, Sequence[Observation | None]]


class _Decision(NamedTuple):
    verdict: GateVerdict
    reason: str
    needed: int | None = None
    lacks_data: bool = False
    checks: int | None = None


class _Stopping(NamedTuple):
    """What a study that may stop early has to allow for."""

    is_early: bool
    checks: int
    """How many figures the gate holds against a bound."""


def decide_gate(
    request: ContentScoreRequest | CredibilityScoreRequest, levels: Levels, changes: Changes
) -> Gate | None:
    """Check every rule against every figure that it covers.

    `levels` has a key for each figure of the result, and `changes` one change for each of its baselines.
    """
    rules, missing = request.analysis.rules, request.missing_baseline
    if not rules:
        return None
    kind: StudyKind = "content" if isinstance(request, ContentScoreRequest) else "credibility"
    is_early = request.look is not None and request.look.is_early
    measurable = [rule for rule in rules if missing is None or rule.max_regression is None]
    figures = [_figures(rule, kind, levels, changes) for rule in measurable]
    stopping = _Stopping(is_early, checks=sum(len(each) for own in figures for each in own.values()))
    decided = [
        each
        for rule, own in zip(measurable, figures, strict=True)
        for each in _apply_rule(rule, kind, levels, own, stopping)
    ]
    if missing:
        decided += [
            _without_baseline(rule, kind, levels, missing, is_early)
            for rule in rules
            if rule not in measurable
        ]
    verdicts = {decision.verdict for _, decision in decided}
    verdict: GateVerdict = "pass"
    if "fail" in verdicts:
        verdict = "fail"
    elif "inconclusive" in verdicts or request.partial:
        # A team may accept a wide interval, but no setting passes a figure that is not there.
        unpassable = request.partial or any(decision.lacks_data for _, decision in decided)
        preferred = None if is_early else request.analysis.on_inconclusive  # The rest may yet settle it.
        verdict = "inconclusive" if preferred is None or (preferred == "pass" and unpassable) else preferred
    return Gate(verdict=verdict, rules=[entry for entry, _ in decided])


def _without_baseline(
    rule: Rule, kind: StudyKind, levels: Levels, missing: MissingBaseline, is_early: bool
) -> tuple[RuleVerdict, _Decision]:
    """The first run of a series has nothing to regress from. A baseline that was lost proves nothing."""
    decision = _Decision("inconclusive", missing.reason, lacks_data=True)
    if missing.first_run and is_early:
        decision = decision._replace(reason=f"{missing.reason} Only a whole run can start a series.")
    elif missing.first_run:
        figures = [levels[key] for key in _covered(rule, kind, levels)]
        if figures and all(figures):
            decision = _Decision("pass", missing.reason)
        else:
            decision = decision._replace(
                reason=f"The responses give no {rule.metric} to start a series with."
            )
    return _rule_verdict(rule, kind, rule.model, rule.group or rule.manipulation, None, decision), decision


def _scope(rule: Rule, kind: StudyKind) -> str | None:
    return (rule.group or "all") if kind == "content" else rule.manipulation


def _covered(rule: Rule, kind: StudyKind, levels: Levels) -> list[MetricKey]:
    scope = _scope(rule, kind)
    return [
        key
        for key in levels
        if key.metric == rule.metric and rule.model in (None, key.model) and scope in (None, key.scope)
    ]


def _figures(rule: Rule, kind: StudyKind, levels: Levels, changes: Changes) -> Changes:
    """For each figure that the rule covers: the figure, or its change from each baseline."""
    return {
        key: [levels[key]] if rule.max_regression is None else changes.get(key, [])
        for key in _covered(rule, kind, levels)
    }


def _apply_rule(
    rule: Rule, kind: StudyKind, levels: Levels, figures: Changes, stopping: _Stopping
) -> Iterator[tuple[RuleVerdict, _Decision]]:
    # The questions so far are a random sample, also of these very questions and of their value.
    applied = replace(rule, decide_by="interval") if stopping.is_early else rule
    for key, observations in figures.items():
        if applied.decide_by == "these_questions":
            observations = [each and _on_these_questions(each) for each in observations]
        if decided := [_check(applied, key, each, stopping) for each in observations]:
            observation, decision = max(decided, key=lambda each: _badness(rule, *each))
            yield _rule_verdict(rule, kind, key.model, key.scope, observation, decision), decision
    if not any(figures.values()):
        reason = _why_uncovered(rule, levels, bool(figures))
        if stopping.is_early and not figures:
            reason = f"The questions asked so far give no {rule.metric} for this rule."
        decision = _Decision("inconclusive", reason, lacks_data=True)
        yield _rule_verdict(rule, kind, rule.model, _scope(rule, kind), None, decision), decision


def _check(
    rule: Rule, key: MetricKey, observation: Observation | None, stopping: _Stopping
) -> tuple[Observation | None, _Decision]:
    """A pass takes every check, but a fail only one, so under stopping the checks share its error rate."""
    decision = _decide_rule(rule, key, observation)
    if observation is None or decision.verdict != "fail" or not level().is_sequential:
        return observation, decision
    factor = z_score(level().alpha / stopping.checks) / level().z
    wider = _stretched(observation, factor)
    decision = _decide_rule(rule, key, wider)
    if decision.verdict != "fail":
        return wider, decision._replace(lacks_data=True)  # So that `on_inconclusive` cannot pass it.
    ends = [
        _narrowed(each, factor**-2) for each in observation.extremes or () if each != observation.estimate
    ]
    if stopping.is_early and any(verdict_of(rule, each, wider.grader_error) != "fail" for each in ends):
        figure, bound = _describe(rule, key, wider)
        reason = f"{figure}, which misses {bound}, but failed calls or missing answers could overturn that."
        decision = _Decision("inconclusive", reason, lacks_data=True)
    return wider, decision


def _stretched(observation: Observation, factor: float) -> Observation:
    """With an interval about so many times as wide, which is that of a smaller study."""
    error = observation.grader_error
    return dataclasses.replace(
        observation,
        estimate=_forecast(observation, factor**-2),
        forecast=lambda times: _forecast(observation, times * factor**-2),
        grader_error=error and error.stretched(factor),
    )


def _forecast(observation: Observation, times: float) -> Estimate:
    return observation.forecast(times) if observation.forecast else _narrowed(observation.estimate, times)


def _on_these_questions(observation: Observation) -> Observation | None:
    narrow = observation.on_these_questions
    return narrow and dataclasses.replace(narrow, grader_error=observation.grader_error)


def _badness(rule: Rule, observation: Observation | None, decision: _Decision) -> tuple[int, bool, float]:
    """Of two baselines, the one against which the figure fares worse speaks for the rule."""
    change = observation.estimate.value if observation else 0
    return (
        _SEVERITY[decision.verdict],
        decision.lacks_data,
        change if rule.metric in LOWER_IS_BETTER else -change,
    )


def _why_uncovered(rule: Rule, levels: Levels, lacks_baseline: bool) -> str:
    models = sorted({key.model for key in levels})
    if lacks_baseline:
        if len(models) > 1 and rule.model is not None:
            return (
                f"{rule.model} has no baseline for {rule.metric} to regress from. "
                "Set the rule's `model` to another, or choose another `baseline_model`."
            )
        return f"There is no baseline for {rule.metric} to regress from: no other model and no earlier run."
    if rule.model is not None and rule.model not in models:
        return f"No response is from the model {rule.model!r}. There are responses from {', '.join(models)}."
    scopes = sorted({key.scope for key in levels if rule.model in (None, key.model)})
    return f"There is no {rule.metric} for {rule.manipulation or rule.group!r}, only for {', '.join(scopes)}."


def _rule_verdict(
    rule: Rule,
    kind: StudyKind,
    model: str | None,
    scope: str | None,
    observation: Observation | None,
    decision: _Decision,
) -> RuleVerdict:
    return RuleVerdict(
        rule=rule,
        metric=rule.metric,
        model=model,
        group=scope if kind == "content" else None,
        manipulation=scope if kind == "credibility" else None,
        observed=_with_error(rule, observation.estimate, observation.grader_error) if observation else None,
        verdict=decision.verdict,
        reason=decision.reason,
        needed=decision.needed,
        checks=decision.checks,
    )


def _decide_rule(rule: Rule, key: MetricKey, observation: Observation | None) -> _Decision:
    if observation is None:
        what = _metric_name(key) if rule.max_regression is None else f"change in {_metric_name(key)}"
        reason = f"The responses give no {what} to hold against the rule."
        return _Decision("inconclusive", reason, lacks_data=True)
    error = observation.grader_error
    verdict = verdict_of(rule, observation.estimate, error)
    figure, bound = _describe(rule, key, observation)
    if verdict == "fail":
        return _Decision("fail", f"{figure}, which misses {bound}.")
    if verdict == "pass" and all(
        verdict_of(rule, extreme, error) == "pass" for extreme in observation.extremes or ()
    ):
        return _Decision("pass", f"{figure}, which meets {bound}.")
    reversible = _failures_could_reverse(rule, observation)
    if verdict == "pass":
        doubt = "failed calls or unanswered questions could overturn that. Ask them again"
        if key.metric == "faithfulness":
            doubt = "replies that decline or claim nothing, or failed calls, could overturn that"
        elif key.metric in METRICS["credibility"]:
            doubt = "replies that name no outcome, or failed calls, could overturn that"
        reason = f"{figure}, which meets {bound}, but {doubt}."
        return _Decision("inconclusive", reason, lacks_data=reversible)
    needed = _units_needed(rule, observation)
    checks = _checks_needed(rule, observation)
    remedies = [f"{needed:,} {observation.unit}"] if needed else []
    remedies += [f"{checks:,} checked {'reply' if checks == 1 else 'replies'}"] if checks else []
    remedy = f"About {', or '.join(remedies)} would settle it" if remedies else "It is too close to settle"
    if error and not remedies:
        remedy = "It takes both more answers and an audit to settle it, or is too close"
    doubt = "but the grader's errors could carry it to" if checks and not needed else "so it may lie on"
    return _Decision(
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


def _with_error(rule: Rule, estimate: Estimate, error: GraderError | None) -> Estimate:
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


def verdict_of(rule: Rule, estimate: Estimate, error: GraderError | None = None) -> GateVerdict:
    """A rule by value sets chance aside, but not the grader's error."""
    if rule.decide_by == "value":
        estimate = replace(estimate, low=estimate.value, high=estimate.value)
    estimate = _with_error(rule, estimate, error)
    low, high = estimate.low, estimate.high
    lowest, highest = _passing_range(rule)
    if low >= lowest - _ROUNDING and high <= highest + _ROUNDING:
        return "pass"
    return "fail" if high < lowest - _ROUNDING or low > highest + _ROUNDING else "inconclusive"


def _metric_name(key: MetricKey) -> str:
    return f"{key.metric} of {key.model}" + ("" if key.scope == "all" else f" on {key.scope}")


def _describe(rule: Rule, key: MetricKey, observation: Observation) -> tuple[str, str]:
    """The figure and the rule's bound, in words."""
    estimate = _with_error(rule, observation.estimate, observation.grader_error)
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
            verdict_of(rule, _forecast(observation, size / observation.units), observation.grader_error)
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


def _narrowed(estimate: Estimate, times: float) -> Estimate:
    value, shrink = estimate.value, math.sqrt(times)
    return rounded_estimate(
        value, value - (value - estimate.low) / shrink, value + (estimate.high - value) / shrink
    )
