"""What the grader's mistakes would do to a figure, or to a difference between two."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from windvane.scoring.grader_error.rates import ErrorRates
from windvane.scoring.grader_error.strata import DIRECTIONS, IS_JUDGED, NAMES, PRIOR_LABELS, PRIOR_RATES
from windvane.scoring.statistics import Floats, level, rounded_estimate
from windvane_api.wire import Estimate

Ints = NDArray[np.int64]

_DRAWS = 4_000
_FEWEST_CHECKS = 20  # Fewer would miss whole strata, whatever the forecast.
# Two runs of one model are misgraded alike, but for as much as this many labels would leave open.
_RERUN_LABELS = 200


class Exposure(NamedTuple):
    """The grades that may be mistaken, each with how far that would move its question's score."""

    questions: Ints
    texts: Ints
    """Equal for identical replies."""
    strata: Ints
    weights: Floats
    rates: ErrorRates

    def select(self, wanted: NDArray[np.bool]) -> "Exposure":
        return Exposure(
            self.questions[wanted], self.texts[wanted], self.strata[wanted], self.weights[wanted], self.rates
        )

    def by_question(self, questions: int) -> Floats:
        """For each stratum and question, the weight of its grades."""
        cells = self.strata * questions + self.questions
        totals = np.bincount(cells, self.weights, len(NAMES) * questions).astype(np.float64)
        return totals.reshape(len(NAMES), questions)


@dataclass(frozen=True)
class GraderError:
    """What true grades would add to a figure."""

    measured: float
    """By the audit. It moves the figure's value."""
    low: float
    middle: float
    high: float
    unchecked: Floats
    """For each stratum, its distinct replies that nobody has checked."""
    variances: Floats
    """For each stratum, its part in the doubt."""
    labels: Floats
    """For each stratum, what its rate rests on."""

    def correct(self, plain: Estimate, floor: float = 0) -> Estimate:
        """Moved by what the audit found, and no wider."""
        shift = self.measured
        return _clipped(plain.value + shift, plain.low + shift, plain.high + shift, floor)

    def widen(self, plain: Estimate, floor: float = 0) -> Estimate:
        """Sampling and grading err independently. A prior alone never makes a bound easier to meet."""
        moved, centre = self.correct(plain, floor), plain.value + self.middle
        low = centre - math.hypot(plain.value - plain.low, self.middle - self.low)
        high = centre + math.hypot(plain.high - plain.value, self.high - self.middle)
        return _clipped(moved.value, min(low, moved.low), max(high, moved.high), floor)

    def p_value(self, difference: float, sampling_error: float) -> float:
        """Two-sided, for the sign that the corrected difference has."""
        sign = math.copysign(1, difference + self.measured)
        spread = (self.middle - self.low if sign > 0 else self.high - self.middle) / level().z
        distance, error = sign * (difference + self.middle), math.hypot(sampling_error, spread)
        return math.erfc(distance / error / math.sqrt(2)) if distance > 0 and error else float(distance <= 0)

    def after(self, checks: int) -> Self:
        """As it would be after so many more audited replies, if they left the figure where it is."""
        share = checks / self.unchecked.sum()
        left = self.variances * (1 - share) * self.labels / (self.labels + share * self.unchecked)
        shrink = math.sqrt(max(left.sum(), 0) / self.variances.sum()) if self.variances.any() else 0
        low, middle, high = (
            self.measured + shrink * (end - self.measured) for end in (self.low, self.middle, self.high)
        )
        return replace(self, low=low, middle=middle, high=high)

    def stretched(self, factor: float) -> Self:
        """With an interval so many times as wide."""
        low, high = (self.middle + factor * (end - self.middle) for end in (self.low, self.high))
        return replace(self, low=low, high=high)

    def checks_until(self, is_enough: Callable[[Self], bool]) -> int | None:
        most = int(self.unchecked.sum())
        counts = range(min(_FEWEST_CHECKS, most), most + 1)
        first = bisect_left(counts, True, key=lambda checks: is_enough(self.after(checks)))
        return counts[first] if first < len(counts) else None


def figure_error(exposure: Exposure, scored: NDArray[np.bool]) -> GraderError | None:
    """Of a mean over the `scored` questions. None where no grade can be mistaken."""
    exposure = exposure.select(scored[exposure.questions])
    if not len(exposure.weights):
        return None
    random, weights = np.random.default_rng(0), exposure.by_question(len(scored)) / scored.sum()
    rates = exposure.rates.with_borrowed()
    draws = _mistakes(weights, _draw_rates(rates, weights, random), rates, random)
    return _summarise(draws, _measured(weights, rates), rates, exposure)


def difference_error(
    ours: Exposure, theirs: Exposure, scored: NDArray[np.bool], *, one_model: bool
) -> GraderError | None:
    """Mistakes cancel on identical replies, and largely within one model. Two models err apart."""
    whole = [each.select(scored[each.questions]) for each in (ours, theirs)]
    sides = _without_shared(*whole)
    if not any(len(each.weights) for each in sides):
        return None
    random = np.random.default_rng(0)
    our_weights, their_weights = (each.by_question(len(scored)) / scored.sum() for each in sides)
    our_rates, their_rates = map(_rates_of_rest, whole, sides)
    measured = _measured(our_weights, our_rates) - _measured(their_weights, their_rates)
    both = our_weights + their_weights
    our_draws, their_draws = _draw_rates(our_rates, both, random), _draw_rates(their_rates, both, random)
    draws = np.zeros_like(our_draws)
    if one_model and not (our_rates.replies and their_rates.replies and ours.rates is not theirs.rates):
        # Where one side's rate is high, so is the other's.
        ranks = our_draws.argsort(axis=1).argsort(axis=1)
        their_draws = np.take_along_axis(np.sort(their_draws, axis=1), ranks, axis=1)
        if np.array_equal(our_rates.posterior, their_rates.posterior):
            their_draws = our_draws
        common = np.minimum(our_weights, their_weights)
        our_weights, their_weights = our_weights - common, their_weights - common
        apart = random.normal(
            our_draws - their_draws, np.sqrt(2 * our_draws * (1 - our_draws) / _RERUN_LABELS)
        )
        draws = DIRECTIONS[:, None] * common.sum(axis=1, keepdims=True) * apart
    draws += _mistakes(our_weights, our_draws, our_rates, random)
    draws -= _mistakes(their_weights, their_draws, their_rates, random)
    return _summarise(draws, measured, our_rates, *sides)


def _rates_of_rest(whole: Exposure, rest: Exposure) -> ErrorRates:
    """What a stratum has gained lies among the replies that did not cancel."""
    before, after = (np.bincount(each.strata, each.weights, len(NAMES)) for each in (whole, rest))
    grades = np.bincount(whole.strata, minlength=len(NAMES))
    return whole.rates.with_borrowed(grades * after / np.where(before > 0, before, 1))


def _without_shared(ours: Exposure, theirs: Exposure) -> tuple[Exposure, Exposure]:
    """What is left of each side once the same reply with the same grade has cancelled."""
    labels = np.concatenate([np.stack(each[:3], axis=1) for each in (ours, theirs)])
    distinct, which = np.unique(labels, axis=0, return_inverse=True)
    totals = np.bincount(which.ravel(), np.concatenate([ours.weights, -theirs.weights]), len(distinct))
    net = totals.astype(np.float64).round(12)
    questions, texts, strata = distinct.T
    return (
        Exposure(questions, texts, strata, net, ours.rates).select(net > 0),
        Exposure(questions, texts, strata, -net, theirs.rates).select(net < 0),
    )


def _draw_rates(rates: ErrorRates, weights: Floats, random: np.random.Generator) -> Floats:
    mistaken, sound = rates.posterior
    drawn = np.zeros((len(NAMES), _DRAWS))
    for stratum in np.flatnonzero(weights.any(axis=1) & (mistaken > 0)):
        drawn[stratum] = random.beta(mistaken[stratum], sound[stratum], _DRAWS)
    return rates.among_unchecked(drawn.T).T


def _mistakes(weights: Floats, drawn: Floats, rates: ErrorRates, random: np.random.Generator) -> Floats:
    """What each stratum's mistakes add to the figure. The replies to one question are misgraded together."""
    added = np.zeros_like(drawn)
    for stratum in np.flatnonzero(weights.any(axis=1)):
        total = weights[stratum].sum()
        questions = round(total**2 / np.square(weights[stratum]).sum())
        added[stratum] = DIRECTIONS[stratum] * total * random.binomial(questions, drawn[stratum]) / questions
    if rates.by_judge:  # Where it overrules the grader, it may itself be the one that errs.
        judge = PRIOR_RATES[IS_JUDGED].mean()
        added *= random.beta(PRIOR_LABELS * (1 - judge), PRIOR_LABELS * judge, _DRAWS)
    return added


def _measured(weights: Floats, rates: ErrorRates) -> float:
    return float(np.sum(DIRECTIONS * weights.sum(axis=1) * rates.measured))


def _summarise(draws: Floats, measured: float, rates: ErrorRates, *sides: Exposure) -> GraderError:
    tail = level().grader_alpha / 2
    low, middle, high = np.quantile(draws.sum(axis=0), [tail, 0.5, 1 - tail]).tolist()
    unchecked = np.zeros(len(NAMES))
    for side in sides:
        _, firsts = np.unique(side.texts ^ side.questions, return_index=True)
        unchecked += np.bincount(side.strata[firsts], minlength=len(NAMES))
    labels = np.add(*rates.posterior) + 1
    return GraderError(measured, low, middle, high, unchecked, draws.var(axis=1), labels)


def _clipped(value: float, low: float, high: float, floor: float) -> Estimate:
    return rounded_estimate(*(min(max(each, floor), 1) for each in (value, low, high)))
