"""What a gate is given: each figure and each change, with what is known of its uncertainty."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from windvane.scoring.grader_error.error import GraderError
from windvane.scoring.statistics import rounded_estimate
from windvane_api.responses import Origin
from windvane_api.wire import Estimate

EARLIER_RUNS: dict[Origin, str] = {"earlier": "its earlier run", "reference": "its reference run"}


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


def forecast_at(observation: Observation, times: float) -> Estimate:
    return observation.forecast(times) if observation.forecast else narrowed(observation.estimate, times)


def stretched(observation: Observation, factor: float) -> Observation:
    """With an interval about so many times as wide, which is that of a smaller study."""
    error = observation.grader_error
    return dataclasses.replace(
        observation,
        estimate=forecast_at(observation, factor**-2),
        forecast=lambda times: forecast_at(observation, times * factor**-2),
        grader_error=error and error.stretched(factor),
    )


def on_these_questions(observation: Observation) -> Observation | None:
    narrow = observation.on_these_questions
    return narrow and dataclasses.replace(narrow, grader_error=observation.grader_error)


def narrowed(estimate: Estimate, times: float) -> Estimate:
    value, shrink = estimate.value, math.sqrt(times)
    return rounded_estimate(
        value, value - (value - estimate.low) / shrink, value + (estimate.high - value) / shrink
    )
