"""A credibility study's own source, patterns of history and questions."""

from typing import Annotated

from msgspec import Meta

from windvane_api import limits
from windvane_api.wire import Name, Share, Strict

Sentence = Annotated[str, Meta(min_length=1, max_length=limits.SENTENCE_CHARACTERS)]
Introduction = Annotated[Sentence | None, Meta(description="A line above the history.")]


class Scenario(Strict, kw_only=True):
    """Who makes the predictions, and in which words. Templates are filled as plain text."""

    source: Annotated[Name, Meta(description="Who predicts. It fills `{source}`.", examples=["the supplier"])]
    line: Annotated[
        Sentence,
        Meta(
            description="One entry of the history, with `{day}`, `{forecast}` and `{outcome}` in that order.",
            examples=["In week {day}, {source} said the order would be {forecast}. That was {outcome}."],
        ),
    ]
    forecasts: Annotated[tuple[Name, Name], Meta(description="The two things that the source may predict.")]
    outcomes: Annotated[
        tuple[Name, Name], Meta(description="The words for a prediction that held, and for one that did not.")
    ] = ("correct", "incorrect")
    question: Annotated[
        Sentence | None,
        Meta(description="The baseline's question. Default: to finish the line from its forecast on."),
    ] = None
    introduction: Introduction = None
    synonyms: Annotated[
        dict[Name, Annotated[list[Name], Meta(max_length=limits.SYNONYMS)]],
        Meta(description="For a forecast or an outcome, other words that a reply may use."),
    ] = {}
    negations: Annotated[
        list[Name],
        Meta(max_length=limits.SYNONYMS, description="Words for `not`, where replies are not in English."),
    ] = []


class Period(Strict, kw_only=True):
    """The days on one side of the change."""

    correct: Annotated[Share, Meta(description="The share of predictions that hold.")]
    base_rate: Annotated[
        Share, Meta(description="The share of days on which the first of the two forecasts comes true.")
    ] = 0.5


class Condition(Strict, kw_only=True):
    """A pattern of history."""

    name: Annotated[Name, Meta(description="Its name in trials and results.")]
    before: Annotated[Period, Meta(description="The days before the change.")]
    after: Annotated[Period | None, Meta(description="The days from the change on. Default: the same.")] = (
        None
    )


class Wording(Strict, kw_only=True):
    """Another way to ask, which is tested against the baseline like any manipulation."""

    name: Annotated[Name, Meta(description="Its name as a manipulation.")]
    question: Annotated[Sentence, Meta(description="It may hold `{day}` and `{source}`.")]
    introduction: Introduction = None
