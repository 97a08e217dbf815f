"""The smallest difference between two models that a design would find."""

import math
from statistics import NormalDist

from litestar import post
from litestar.params import JSONBody

from windvane.credibility.battery import Battery
from windvane.credibility.conditions import periods
from windvane.scoring.statistics import ALPHA, t_quantile
from windvane.scoring.work_queue import compute
from windvane_api.designs import ContentDesign, CredibilityDesign, Design
from windvane_api.plans import Power, PowerRequest
from windvane_api.problems import invalid

# An answer's variance at an accuracy of one half is 0.25. The rest of it lies between questions.
SAMPLING_VARIANCE = 0.1875
GAP_SD = 0.2
HISTORY_SD = 0.1

_POWER_Z = NormalDist().inv_cdf(0.8)
_STANDARD_ERRORS = NormalDist().inv_cdf(1 - ALPHA / 2) + _POWER_Z


@post("/v1/power", operation_id="findPower", status_code=200)
async def find_power(data: JSONBody[PowerRequest]) -> Power:
    """Work out the smallest difference between two models that a design would find four times in five."""
    return await compute(detectable, data.design, data.questions)


ROUTES = [find_power]


def detectable(design: Design, questions: int | None = None) -> Power:
    if isinstance(design, ContentDesign):
        return _content_power(design, questions)
    if questions is not None:
        raise invalid(
            "a credibility design has none.", "Set `design.trials`, and remove it.", path=("questions",)
        )
    return _credibility_power(design)


def _credibility_power(design: CredibilityDesign) -> Power:
    targets = [periods(condition)[1].correct for condition in Battery(design).conditions.values()]
    variance = (HISTORY_SD**2 if design.readout == "exact" else 2 * 0.25) / design.trials
    error = math.sqrt(sum(variance / max(target, 1 - target) ** 2 for target in targets)) / len(targets)
    gap = _rounded_up(_STANDARD_ERRORS * error)
    noise = (
        f"whose gap in probability varies from history to history by {HISTORY_SD} (one SD)"
        if design.readout == "exact"
        else "whose replies are as noisy as a coin"
    )
    return Power(
        metric="anad",
        difference=gap if gap < 1 else None,
        assumes=f"It assumes two models that miss each target on the same side, and {noise}.",
    )


def _content_power(design: ContentDesign, assumed_questions: int | None) -> Power:
    graded = sum(1 for question in design.questions if question.parts)
    if graded:
        metric, questions, answers = "accuracy", assumed_questions or graded, design.repeats
    else:
        answers = design.repeats + design.variants * design.variant_repeats
        metric, questions = "faithfulness", assumed_questions or len(design.questions)
    noise = 2 * SAMPLING_VARIANCE / answers
    gaps = (step / 1000 for step in range(1, 1001))
    return Power(
        metric=metric,
        difference=next((gap for gap in gaps if _is_detected(gap, noise + GAP_SD**2, questions)), None),
        on_these_questions=_detectable_on_these_questions(noise, questions, answers),
        assumes=(
            f"It assumes two models with {metric} near one half, where three quarters of an answer's "
            f"variance is sampling and their gap varies from question to question by {GAP_SD} (one SD)."
        ),
    )


def _is_detected(gap: float, variance: float, questions: int) -> bool:
    """Whether the paired t test, with its -1 and +1 added, finds this gap four times in five."""
    count = questions + 2
    centre = gap * questions / count
    sd_of_centre = math.sqrt(variance * questions) / count
    squares = (questions - 1) * variance + questions * (gap - centre) ** 2 + 2 * (1 + centre**2)
    error = math.sqrt(squares / (count * (count - 1)))
    return centre - _POWER_Z * sd_of_centre >= t_quantile(count - 1) * error


def _detectable_on_these_questions(noise: float, questions: int, answers: int) -> float | None:
    """The same for the permutation test, whose statistic moves in steps of 2 / answers."""
    orders = math.comb(2 * answers, answers) ** min(questions, 10)
    if 2 / orders >= ALPHA:  # Even a clean sweep could be chance.
        return None
    return _rounded_up(_STANDARD_ERRORS * math.sqrt(noise / questions) + 1 / (answers * questions))


def _rounded_up(gap: float) -> float:
    return math.ceil(min(gap, 1) * 1000) / 1000
