"""Where a gate is decided: which figures each rule covers, and the verdict over all."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from windvane.scoring.observations import (
    Changes,
    Levels,
    MetricKey,
    Observation,
    narrowed,
    on_these_questions,
    stretched,
)
from windvane.scoring.rule_decision import Decision, decide_rule, describe, verdict_of, with_error
from windvane.scoring.statistics import level, z_score
from windvane_api.analysis import (
    LOWER_IS_BETTER,
    Gate,
    GateVerdict,
    MissingBaseline,
    Rule,
    RuleVerdict,
    StudyKind,
)
from windvane_api.content_scores import ContentScoreRequest
from windvane_api.credibility_scores import CredibilityScoreRequest

_SEVERITY: dict[GateVerdict, int] = {"pass": 0, "inconclusive": 1, "fail": 2}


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
) -> tuple[RuleVerdict, Decision]:
    """The first run of a series has nothing to regress from. A baseline that was lost proves nothing."""
    decision = Decision("inconclusive", missing.reason, lacks_data=True)
    if missing.first_run and is_early:
        decision = decision._replace(reason=f"{missing.reason} Only a whole run can start a series.")
    elif missing.first_run:
        figures = [levels[key] for key in _covered(rule, kind, levels)]
        if figures and all(figures):
            decision = Decision("pass", missing.reason)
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
) -> Iterator[tuple[RuleVerdict, Decision]]:
    # The questions so far are a random sample, also of these very questions and of their value.
    applied = replace(rule, decide_by="interval") if stopping.is_early else rule
    for key, observations in figures.items():
        if applied.decide_by == "these_questions":
            observations = [each and on_these_questions(each) for each in observations]
        if decided := [_check(applied, key, each, stopping) for each in observations]:
            observation, decision = max(decided, key=lambda each: _badness(rule, *each))
            yield _rule_verdict(rule, kind, key.model, key.scope, observation, decision), decision
    if not any(figures.values()):
        reason = _why_uncovered(rule, levels, bool(figures))
        if stopping.is_early and not figures:
            reason = f"The questions asked so far give no {rule.metric} for this rule."
        decision = Decision("inconclusive", reason, lacks_data=True)
        yield _rule_verdict(rule, kind, rule.model, _scope(rule, kind), None, decision), decision


def _check(
    rule: Rule, key: MetricKey, observation: Observation | None, stopping: _Stopping
) -> tuple[Observation | None, Decision]:
    """A pass takes every check, but a fail only one, so under stopping the checks share its error rate."""
    decision = decide_rule(rule, key, observation)
    if observation is None or decision.verdict != "fail" or not level().is_sequential:
        return observation, decision
    factor = z_score(level().alpha / stopping.checks) / level().z
    wider = stretched(observation, factor)
    decision = decide_rule(rule, key, wider)
    if decision.verdict != "fail":
        return wider, decision._replace(lacks_data=True)  # So that `on_inconclusive` cannot pass it.
    ends = [narrowed(each, factor**-2) for each in observation.extremes or () if each != observation.estimate]
    if stopping.is_early and any(verdict_of(rule, each, wider.grader_error) != "fail" for each in ends):
        figure, bound = describe(rule, key, wider)
        reason = f"{figure}, which misses {bound}, but failed calls or missing answers could overturn that."
        decision = Decision("inconclusive", reason, lacks_data=True)
    return wider, decision


def _badness(rule: Rule, observation: Observation | None, decision: Decision) -> tuple[int, bool, float]:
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
    decision: Decision,
) -> RuleVerdict:
    return RuleVerdict(
        rule=rule,
        metric=rule.metric,
        model=model,
        group=scope if kind == "content" else None,
        manipulation=scope if kind == "credibility" else None,
        observed=with_error(rule, observation.estimate, observation.grader_error) if observation else None,
        verdict=decision.verdict,
        reason=decision.reason,
        needed=decision.needed,
        checks=decision.checks,
    )
