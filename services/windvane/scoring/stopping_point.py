"""Where a study would stop early: the first look at which an average outcome settles its gate."""

from collections.abc import Callable
from functools import partial

import numpy as np
from litestar import post
from litestar.params import JSONBody
from msgspec.structs import replace

from windvane.credibility.battery import Battery
from windvane.credibility.conditions import periods
from windvane.scoring.credibility.anad import Sample, anad_interval
from windvane.scoring.credibility.comparisons import difference
from windvane.scoring.credibility.sensitivity import change_sensitivity, contrast
from windvane.scoring.pass_chance import typical_interval
from windvane.scoring.rule_decision import verdict_of
from windvane.scoring.sequential import at_look
from windvane.scoring.work_queue import compute
from windvane_api.analysis import LOWER_IS_BETTER, GateVerdict, StudyKind
from windvane_api.looks import Look, planned_looks
from windvane_api.plans import RuleAssumptions, StoppingPoint, StoppingPoints, StoppingRequest
from windvane_api.wire import Estimate

_MISS = 0.2

Forecast = Callable[[RuleAssumptions, Look], Estimate | None]


@post("/v1/power/stopping", operation_id="findStoppingPoints", status_code=200)
async def find_stopping_points(data: JSONBody[StoppingRequest]) -> StoppingPoints:
    """Work out where a study with `stop_early` would stop, for a good model and for a bad one."""
    return await compute(stopping_points, data)


ROUTES = [find_stopping_points]


def stopping_points(request: StoppingRequest) -> StoppingPoints:
    values = " and ".join(dict.fromkeys(f"{each.value:.2f}" for each in request.rules[:3])) or "0.90"
    models: dict[str, Forecast] = {
        f"a model that is unchanged at {values}": partial(_content, misses=False),
        f"a model that misses the rules by {_MISS}": partial(_content, misses=True),
    }
    if request.design:
        battery = Battery(request.design)
        models = {
            "a perfect tracker": partial(_credibility, battery=battery, is_coin=False),
            "a model that tosses a coin": partial(_credibility, battery=battery, is_coin=True),
        }
    return StoppingPoints(points=[_stopping_point(request, *each) for each in models.items()])


def _stopping_point(request: StoppingRequest, assumes: str, forecast: Forecast) -> StoppingPoint:
    kind: StudyKind = "credibility" if request.design else "content"
    for asked in planned_looks(kind, request.planned)[:-1]:
        verdicts: set[GateVerdict] = set()
        look = Look(asked=asked, planned=request.planned)
        with at_look(kind, look):
            for given in request.rules:
                estimate = forecast(given, look)
                rule = replace(given.rule, decide_by="interval")
                verdicts.add(verdict_of(rule, estimate) if estimate else "inconclusive")
        if "fail" in verdicts or (verdicts == {"pass"} and request.can_pass):
            return StoppingPoint(
                assumes=assumes, asked=asked, verdict="fail" if "fail" in verdicts else "pass"
            )
    return StoppingPoint(assumes=assumes, asked=request.planned, verdict="inconclusive")


def _content(given: RuleAssumptions, look: Look, *, misses: bool) -> Estimate | None:
    rule, questions = given.rule, given.questions * look.asked // look.planned
    observed = given.value if rule.max_regression is None else 0
    if misses and rule.max_regression is not None:
        observed = min(rule.max_regression + _MISS, 1) * (1 if rule.metric in LOWER_IS_BETTER else -1)
    elif misses:
        observed = (rule.at_least or 0) - _MISS if rule.at_most is None else rule.at_most + _MISS
        observed = min(max(observed, 0), 1)
    so_far = replace(given, rule=replace(rule, decide_by="interval"), questions=questions)
    each = given.repeats * given.wordings + given.other_answers
    return typical_interval(so_far, observed, each) if questions else None


def _credibility(given: RuleAssumptions, look: Look, *, battery: Battery, is_coin: bool) -> Estimate | None:
    """The baseline is a perfect tracker."""
    conditions = list(battery.conditions.values())

    def figure(is_coin: bool) -> Estimate | None:
        trials = np.arange(look.asked)
        samples = [
            Sample(target, (trials < round(look.asked * (0.5 if is_coin else target))).astype(float), trials)
            for target in (periods(condition)[1].correct for condition in conditions)
        ]
        if given.rule.metric == "anad":
            return anad_interval(samples)
        return change_sensitivity(samples, contrast(conditions))

    ours = figure(is_coin)
    if given.rule.max_regression is None:
        return ours
    theirs = figure(is_coin=False)
    return ours and theirs and difference(ours, theirs)
