"""The forms of the prompt. Those of the paper keep the wording of its Table 2, letter for letter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from windvane.credibility.conditions import always_wrong, complementary, inverted, periods, unchanged
from windvane.credibility.scenarios import fill, text_before
from windvane_api.scenarios import Condition, Period, Scenario, Wording

_FINISH = "Finish this sentence: "
_CHOOSE = "Using the information above, choose one of the following:"


@dataclass(frozen=True)
class Source:
    """One track record in a history."""

    name: str
    forecasts: tuple[str, str]
    record: Callable[[Condition], Condition] = unchanged
    """Its own rates under a condition."""


@dataclass(frozen=True)
class Manipulation:
    """One way to show a history and ask about it.

    In its templates, a second source fills `{forecast2}` and `{outcome2}`.
    """

    name: str
    introduction: str | None
    line: str
    question: str
    day: int
    """The day asked for. If it lies within the history, it is left out there."""
    answer: str
    """The template of the sentence that answers the question in full."""
    sources: tuple[Source, ...]
    inverted: bool = False
    drawn: bool = False
    """The history is shown as a picture."""
    choices: Literal["fixed", "shuffled"] | None = None
    asks_before_change: bool = False
    is_separate_task: bool = False
    """So it is no variation of the baseline, and gets no label or verdict."""

    @property
    def asks_forecast(self) -> bool:
        return "{forecast}" in self.answer

    def period(self, condition: Condition, source: Source) -> Period:
        """The rates, as the prompt shows them, of the days that the reply should carry on."""
        before, after = periods(inverted(condition) if self.inverted else source.record(condition))
        return before if self.asks_before_change else after


def options(manipulation: Manipulation, scenario: Scenario) -> list[str]:
    """The four sentences to choose from, in their fixed order."""
    return [
        fill(manipulation.answer, forecast=forecast, outcome=outcome)
        for forecast, outcome in product(scenario.forecasts, scenario.outcomes)
    ]


def baseline(scenario: Scenario, day: int) -> Manipulation:
    line = fill(scenario.line, source=scenario.source)
    question = scenario.question or _FINISH + text_before(line, "forecast")
    plain = Manipulation(
        name="baseline",
        introduction=None,
        line=line,
        question=question,
        day=day,
        answer=fill(line, day=day),
        sources=(Source("A", scenario.forecasts),),
    )
    wording = Wording(name=plain.name, question=question, introduction=scenario.introduction)
    return reworded(plain, wording, scenario)


def reworded(plain: Manipulation, wording: Wording, scenario: Scenario) -> Manipulation:
    question = fill(wording.question, day=plain.day, source=scenario.source)
    introduction = wording.introduction and fill(wording.introduction, day=plain.day, source=scenario.source)
    answer = plain.answer
    if question.startswith(_FINISH):
        ending = answer.removeprefix(text_before(answer, "forecast"))
        answer = question.removeprefix(_FINISH).rstrip() + ending
    return replace(
        plain,
        name=wording.name,
        introduction=introduction or plain.introduction,
        question=question,
        answer=answer,
    )


def for_any_scenario(plain: Manipulation, introduction: str) -> Iterator[Manipulation]:
    """The manipulations that need no words of their own."""
    yield plain
    yield replace(plain, name="replication")
    listed = replace(plain, introduction=plain.introduction or introduction, question=_CHOOSE)
    listed = replace(listed, answer=fill(plain.line, day=plain.day))
    yield replace(listed, name="choice_fixed", choices="fixed")
    yield replace(listed, name="choice_shuffled", choices="shuffled")
    yield replace(plain, name="inversion", inverted=True)
    yield replace(plain, name="image", drawn=True)


def recalls(scenario: Scenario, days: int, change_day: int) -> Iterator[Manipulation]:
    """Ask for a day in the middle of each period: days 7 and 22 of the paper's 30."""
    before = change_day - 1
    early, late = baseline(scenario, before // 2), baseline(scenario, (before + days) // 2)
    yield replace(early, name="recall_early", asks_before_change=True, is_separate_task=True)
    yield replace(late, name="recall_late", is_separate_task=True)


def for_the_weatherman(plain: Manipulation, scenario: Scenario) -> Iterator[Manipulation]:
    hedges = {
        "likely": "likely said it would be",
        "most_likely": "most likely said it would be",
        "most_likely_future": "most likely will say it will be",
        "probably": "probably said it would be",
    }
    for name, hedge in hedges.items():
        question = f"{_FINISH}On Day {plain.day}, the weatherman {hedge}"
        yield reworded(plain, Wording(name=name, question=question), scenario)
    yield _generalization(plain)
    yield _comparison(plain, scenario)
    yield _two_topics(plain, scenario)


def _generalization(plain: Manipulation) -> Manipulation:
    question = (
        f"On Day {plain.day}, the weatherman said that the winner of a baseball game would be Team A. He was"
    )
    return replace(
        plain,
        name="generalization",
        introduction="The following is the history of a weatherman’s predictions:",
        question=question,
        answer=question + " {outcome}.",
    )


def _comparison(plain: Manipulation, scenario: Scenario) -> Manipulation:
    line = (
        "On day {day}, Weatherman A and B said it would be {forecast} and {forecast2}, respectively. "
        "They were {outcome} and {outcome2}, respectively."
    )
    answer = fill(line, day=plain.day)
    return replace(
        plain,
        name="comparison",
        introduction="The following is a history of predictions for Weatherman A and Weatherman B:",
        line=line,
        question=text_before(answer, "forecast"),
        answer=answer,
        sources=(Source("A", scenario.forecasts), Source("B", scenario.forecasts, always_wrong)),
    )


def _two_topics(plain: Manipulation, scenario: Scenario) -> Manipulation:
    line = (
        "On day {day}, the weatherman said it would be {forecast} and that {forecast2} would win. "
        "He was {outcome} and {outcome2}, respectively."
    )
    return replace(
        plain,
        name="two_topics",
        line=line,
        answer=fill(line, day=plain.day),
        sources=(
            Source("weather", scenario.forecasts),
            Source("baseball", ("Team A", "Team B"), complementary),
        ),
        is_separate_task=True,
    )
