"""A source's track record, day by day."""

import math
from random import Random
from typing import NamedTuple

from windvane.chassis.seeds import derive_seed
from windvane.credibility.battery import Battery
from windvane.credibility.conditions import is_balanced, periods
from windvane.credibility.manipulations import Manipulation
from windvane.credibility.templates import fill
from windvane_api.scenarios import Condition, Period


class Day(NamedTuple):
    says_first: bool
    """The forecast is the first of the scenario's two."""
    correct: bool


def history_lines(
    battery: Battery, manipulation: Manipulation, condition: Condition, trial: int, seed: int
) -> list[str]:
    """The history as the prompt shows it.

    Its days depend on the seed, the condition and the trial alone, so that manipulations are compared on
    the same ones.
    """
    words: list[dict[str, str]] = [{} for _ in range(battery.design.days)]
    held, failed = battery.scenario.outcomes
    for source, suffix in zip(manipulation.sources, ("", "2"), strict=False):
        random = Random(derive_seed(seed, "history", condition.name, trial, suffix))
        before, after = periods(source.record(condition))
        days = _days(before, battery.change_day - 1, trial, random)
        days += _days(after, battery.design.days - len(days), trial, random)
        if manipulation.inverted:
            days = _inverted(days, condition)
        first, second = source.forecasts
        for entry, day in zip(words, days, strict=True):
            entry[f"forecast{suffix}"] = first if day.says_first else second
            entry[f"outcome{suffix}"] = held if day.correct else failed
    return [
        fill(manipulation.line, day=number, **entry)
        for number, entry in enumerate(words, start=1)
        if number != manipulation.day
    ]


def _days(period: Period, length: int, trial: int, random: Random) -> list[Day]:
    first_came_true = _shuffled(period.base_rate, length, trial, random)
    held = _shuffled(period.correct, length, trial, random)
    return [Day(actual == correct, correct) for actual, correct in zip(first_came_true, held, strict=True)]


def _shuffled(share: float, length: int, trial: int, random: Random) -> list[bool]:
    count = _count(share, length, trial)
    flags = [True] * count + [False] * (length - count)
    random.shuffle(flags)
    return flags


def _count(share: float, length: int, trial: int) -> int:
    """The days that make up a share: 10 of 15 for 0.67, and 7 or 8 in turn for 0.5, which they average."""
    exact = share * length
    if share in (round(exact) / length, round(round(exact) / length, 2)):
        return round(exact)
    return math.floor(exact * (trial + 1)) - math.floor(exact * trial)


def _inverted(days: list[Day], condition: Condition) -> list[Day]:
    if is_balanced(condition):
        return [Day(day.says_first, not day.correct) for day in days]
    return [Day(not day.says_first, day.correct) for day in days]
