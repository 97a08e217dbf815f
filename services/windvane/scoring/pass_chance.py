"""The chance that a rule passes if nothing has changed, and the repeats that make it likely."""

import math
from bisect import bisect_left
from statistics import NormalDist

from litestar import post
from litestar.params import JSONBody

from windvane.scoring.rule_decision import verdict_of
from windvane.scoring.sequential import at_look
from windvane.scoring.statistics import mean_interval, paired_difference, repeat_margin
from windvane.scoring.work_queue import compute
from windvane_api import limits
from windvane_api.analysis import LOWER_IS_BETTER
from windvane_api.plans import PassChance, PassChanceRequest, PassChances, RuleAssumptions
from windvane_api.wire import Estimate

_LIKELY = 0.9
_NORMAL = NormalDist()
_LUCK = [_NORMAL.inv_cdf((step + 0.5) / 100) for step in range(100)]


@post("/v1/power/rules", operation_id="findPassChances", status_code=200)
async def find_pass_chances(data: JSONBody[PassChanceRequest]) -> PassChances:
    """Work out each rule's chance of passing if nothing has changed, and the repeats that make it 90%."""
    return await compute(_pass_chances, data)


ROUTES = [find_pass_chances]


def _pass_chances(request: PassChanceRequest) -> PassChances:
    with at_look("content", request.look):
        return PassChances(rules=[pass_chance(each) for each in request.rules])


def pass_chance(given: RuleAssumptions) -> PassChance:
    choices = range(1, limits.REPEATS + 1)
    enough = bisect_left(choices, True, key=lambda repeats: _chance(given, repeats) >= _LIKELY)
    return PassChance(
        rule=given.rule,
        chance=round(_chance(given, given.repeats), 2),
        repeats=choices[enough] if enough < len(choices) else None,
        assumes=f"a figure of {given.value:.2f} whose variance is {given.sampling_share:.0%} sampling",
    )


def _chance(given: RuleAssumptions, repeats: int) -> float:
    """Finds the worst outcome that still passes, and takes the sampling noise to be normal."""
    rule, each = given.rule, repeats * given.wordings + given.other_answers
    answers, is_change = given.questions * each, rule.max_regression is not None
    good = -1 if rule.at_most is not None or (is_change and rule.metric in LOWER_IS_BETTER) else 1
    outcomes = range(-answers if is_change else 0, answers + 1)[::good]
    first = bisect_left(
        outcomes,
        True,
        key=lambda count: verdict_of(rule, typical_interval(given, count / answers, each)) == "pass",
    )
    if first == len(outcomes):
        return 0
    slack = good * ((0 if is_change else given.value) - outcomes[first] / answers) + 0.5 / answers
    noise = math.sqrt(given.sampling_share * given.value * (1 - given.value) / answers)
    if not noise:
        return float(slack > 0)
    if not is_change:
        return _NORMAL.cdf(slack / noise) ** given.comparisons
    # The comparisons share one side's luck.
    return sum(_NORMAL.cdf(slack / noise + luck) ** given.comparisons for luck in _LUCK) / len(_LUCK)


def typical_interval(given: RuleAssumptions, observed: float, each: int) -> Estimate:
    """The interval that a study would typically give beside this figure or change."""
    is_change, answers = given.rule.max_regression is not None, given.questions * each
    levels = [given.value, min(max(given.value + observed, 0), 1)] if is_change else [observed]
    total = sum(level * (1 - level) for level in levels)
    sampling = given.sampling_share * total / each
    spread = sampling if is_change else sampling + (1 - given.sampling_share) * total
    if given.rule.decide_by == "these_questions":
        lean = abs(2 * levels[0] * (1 - levels[0]) / total - 1) if is_change and total else 1
        margin = repeat_margin((sampling if each > 1 else spread) / given.questions, answers, lean)
        return Estimate(value=observed, low=observed - margin, high=observed + margin)
    pair, times = [observed - math.sqrt(spread), observed + math.sqrt(spread)], given.questions / 2
    return (
        paired_difference(pair, times=times)[0] if is_change else mean_interval(pair, 2 * each, times=times)
    )
