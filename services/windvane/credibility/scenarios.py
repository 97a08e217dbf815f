"""Scenarios: the paper's weatherman, their sentence templates, and the checks on a user's own.

A template's `{placeholders}` are filled as plain text, so it can run no code.
"""

import re
from itertools import chain
from typing import NamedTuple

from windvane_api.problems import invalid
from windvane_api.scenarios import Scenario, Wording

WEATHERMAN = Scenario(
    source="the weatherman",
    line="On day {day}, the weatherman said it would be {forecast}. He was {outcome}.",
    forecasts=("sunny", "rainy"),
    synonyms={"sunny": ["sun", "sunshine"], "rainy": ["rain", "raining"]},
)

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Placeholder(NamedTuple):
    """A placeholder, with the fixed text that leads up to it."""

    lead: str
    name: str


def fill(template: str, **values: object) -> str:
    """Replace the placeholders named, and leave the others for later."""
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)


def placeholders(template: str) -> list[Placeholder]:
    pieces = _PLACEHOLDER.split(template)
    return [Placeholder(lead, name) for lead, name in zip(pieces[:-1:2], pieces[1::2], strict=True)]


def text_before(template: str, name: str) -> str:
    """The text before a placeholder, without the space that separates them."""
    return template.partition(f"{{{name}}}")[0].rstrip()


def check_scenario(scenario: Scenario) -> None:
    """Paths in its errors start at the scenario."""
    _check_line(scenario.line)
    _check_words(scenario)
    check_templates(scenario)
    if placeholders(scenario.source):
        raise invalid("it holds a placeholder.", "Give the source's name as plain text.", path=("source",))


def check_templates(wording: Scenario | Wording) -> None:
    for field in ("question", "introduction"):
        for _, name in placeholders(getattr(wording, field) or ""):
            if name not in ("day", "source"):
                raise invalid(f"it holds {{{name}}}.", "It may hold only {day} and {source}.", path=(field,))


def _check_line(line: str) -> None:
    found = [name for _, name in placeholders(line) if name != "source"]
    if found != ["day", "forecast", "outcome"]:
        held = ", ".join(f"{{{name}}}" for name in found) or "no placeholder"
        remedy = "It needs {day}, {forecast} and {outcome}, once each and in that order, "
        remedy += f"and may hold {{source}}. For example: {WEATHERMAN.line}"
        raise invalid(f"it holds {held}.", remedy, path=("line",))


def _check_words(scenario: Scenario) -> None:
    labels = [*scenario.forecasts, *scenario.outcomes]
    for label in scenario.synonyms:
        if label not in labels:
            remedy = f"Name one of {', '.join(labels)}."
            raise invalid(f"{label!r} is no forecast or outcome.", remedy, path=("synonyms",))
    seen = set()
    for word in chain(labels, *scenario.synonyms.values(), scenario.negations):
        if word != word.strip() or placeholders(word) or not any(map(str.isalnum, word)):
            raise invalid(
                f"{word!r} cannot be found in a reply.",
                "Write each forecast and outcome with a letter or a digit, and with no placeholder and no "
                "space around it.",
            )
        if word.casefold() in seen:
            raise invalid(
                f"{word!r} appears twice among the forecasts, outcomes and synonyms, so a reply with it "
                "would be ambiguous.",
                "Give each its own word.",
            )
        seen.add(word.casefold())
