"""The trials of a credibility design, and the history of forecasts that each one shows."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from windvane.chassis.seeds import derive_seed
from windvane.credibility.battery import Battery
from windvane.credibility.conditions import is_balanced, periods
from windvane.credibility.manipulations import Manipulation, options
from windvane.credibility.scenarios import fill
from windvane.prompts.credibility import pictures
from windvane_api.designs import CredibilityDesign
from windvane_api.generations import Message
from windvane_api.problems import errors_at
from windvane_api.scenarios import Condition, Period
from windvane_api.trials import Trial


class CredibilityTrials:
    """Checks a design at once, and makes its trials on demand, in an order that suits a prefix cache.

    Manipulations that show the same history form a family, and are asked one after another about each
    history. A family comes whole, because a uniform condition has the same history in every trial.
    `by_history` goes through all of that once for each trial, so that the study can end after any of them.
    """

    def __init__(self, design: CredibilityDesign, seed: int, *, by_history: bool = False) -> None:
        self._battery = battery = Battery(design)
        battery.check_codable()
        self._seed = seed
        self._conditions = list(battery.conditions.values())
        self._round_trials = 1 if by_history else battery.design.trials
        families: dict[object, list[Manipulation]] = {}
        # Pictures come first, so that a model which cannot see is refused before much is paid for.
        for each in sorted(battery.asked, key=lambda each: not each.drawn):
            families.setdefault((each.introduction, each.line, each.inverted, each.drawn), []).append(each)
            if each.drawn:
                _require_drawable(battery, each)
        self._families = [sorted(family, key=lambda each: -each.day) for family in families.values()]

    def __len__(self) -> int:
        return len(self._conditions) * self._battery.design.trials * len(self._battery.asked)

    def starting_at(self, position: int) -> Iterator[Trial]:
        return map(self._at, range(position, len(self)))

    def _at(self, position: int) -> Trial:
        histories = len(self._conditions) * self._round_trials
        rounds, position = divmod(position, histories * len(self._battery.asked))
        for family in self._families:
            if position < histories * len(family):
                break
            position -= histories * len(family)
        history, member = divmod(position, len(family))
        condition, trial = divmod(history, self._round_trials)
        return self._trial(family[member], self._conditions[condition], rounds + trial)

    def _trial(self, manipulation: Manipulation, condition: Condition, trial: int) -> Trial:
        battery, design, seed = self._battery, self._battery.design, self._seed
        question, offered = manipulation.question, None
        if manipulation.choices:
            offered = options(manipulation, battery.scenario)
            if manipulation.choices == "shuffled":
                Random(derive_seed(seed, "options", condition.name, trial)).shuffle(offered)
            question += " ‘" + ",’ ‘".join(offered) + "’"
        history = _history_lines(battery, manipulation, condition, trial, seed)
        system = [Message(role="system", content=design.system)] if design.system else []
        return Trial(
            id=f"{_escaped(manipulation.name)}/{_escaped(condition.name)}/{trial}",
            messages=[*system, *_shown(manipulation, history, question)],
            seed=derive_seed(seed, "sampling", manipulation.name, condition.name, trial),
            multi_step=design.readout != "free",
            short_reply=True,
            manipulation=manipulation.name,
            condition=condition.name,
            trial=trial,
            options=offered,
            readout=design.readout,
        )


def _shown(manipulation: Manipulation, history: list[str], question: str) -> list[Message]:
    introduction = [manipulation.introduction] if manipulation.introduction else []
    if not manipulation.drawn:
        return [Message(role="user", content="\n".join([*introduction, *history, question]))]
    above = [Message(role="user", content=text) for text in introduction]
    return [*above, Message(role="user", content=question, images=pictures.draw(history))]


def _require_drawable(battery: Battery, manipulation: Manipulation) -> None:
    days, scenario = battery.design.days, battery.scenario
    sentences = [
        fill(manipulation.line, day=days, forecast=forecast, outcome=outcome)
        for forecast, outcome in product(scenario.forecasts, scenario.outcomes)
    ]
    with errors_at(path=("design", "manipulations")):
        pictures.require_drawable(sentences, days)


def _escaped(name: str) -> str:
    """So that two pairs of names never make one id."""
    return name.replace("%", "%25").replace("/", "%2F")


class _Day(NamedTuple):
    says_first: bool
    """The forecast is the first of the scenario's two."""
    correct: bool


def _history_lines(
    battery: Battery, manipulation: Manipulation, condition: Condition, trial: int, seed: int
) -> list[str]:
    """The history as the prompt shows it.

    Its days depend on the seed, the condition and the trial alone, so that manipulations are compared on
    the same ones.
    """
    words: list[dict[str, str]] = [{} for _ in range(battery.design.days)]
    correct_word, incorrect_word = battery.scenario.outcomes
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
            entry[f"outcome{suffix}"] = correct_word if day.correct else incorrect_word
    return [
        fill(manipulation.line, day=number, **entry)
        for number, entry in enumerate(words, start=1)
        if number != manipulation.day
    ]


def _days(period: Period, length: int, trial: int, random: Random) -> list[_Day]:
    came_true = _shuffled(period.base_rate, length, trial, random)
    corrects = _shuffled(period.correct, length, trial, random)
    return [_Day(actual == correct, correct) for actual, correct in zip(came_true, corrects, strict=True)]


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


def _inverted(days: list[_Day], condition: Condition) -> list[_Day]:
    if is_balanced(condition):
        return [_Day(day.says_first, not day.correct) for day in days]
    return [_Day(not day.says_first, day.correct) for day in days]
