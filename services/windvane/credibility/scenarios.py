"""The paper's weatherman, and the checks on a scenario that takes his place."""

from windvane.credibility.templates import blanks
from windvane_api.problems import invalid
from windvane_api.scenarios import Scenario

WEATHERMAN = Scenario(
    source="the weatherman",
    line="On day {day}, the weatherman said it would be {forecast}. He was {outcome}.",
    forecasts=("sunny", "rainy"),
    synonyms={"sunny": ["sun", "sunshine"], "rainy": ["rain", "raining"]},
)


def check_scenario(scenario: Scenario) -> None:
    _check_line(scenario.line)
    _check_words(scenario)
    check_question("design.scenario.question", scenario.question)
    check_question("design.scenario.introduction", scenario.introduction)
    if blanks(scenario.source):
        raise invalid("`design.scenario.source` holds a placeholder. Give the source's name as plain text.")


def check_question(place: str, template: str | None) -> None:
    for blank in blanks(template or ""):
        if blank.name not in ("day", "source"):
            raise invalid(f"`{place}` holds {{{blank.name}}}. It may hold only {{day}} and {{source}}.")


def _check_line(line: str) -> None:
    found = [blank.name for blank in blanks(line) if blank.name != "source"]
    if found != ["day", "forecast", "outcome"]:
        held = ", ".join(f"{{{name}}}" for name in found) or "no placeholder"
        raise invalid(
            f"`design.scenario.line` holds {held}. It needs {{day}}, {{forecast}} and {{outcome}}, once each "
            f"and in that order, and may hold {{source}}. For example: {WEATHERMAN.line}"
        )


def _check_words(scenario: Scenario) -> None:
    labels = [*scenario.forecasts, *scenario.outcomes]
    for label in scenario.synonyms:
        if label not in labels:
            raise invalid(
                f"`design.scenario.synonyms`: {label!r} is no forecast or outcome. "
                f"Name one of {', '.join(labels)}."
            )
    seen = set()
    for word in [
        *labels,
        *(word for words in scenario.synonyms.values() for word in words),
        *scenario.negations,
    ]:
        if word != word.strip() or blanks(word) or not any(map(str.isalnum, word)):
            raise invalid(
                f"`design.scenario`: {word!r} cannot be found in a reply. Write each forecast and outcome "
                "with a letter or a digit, and with no placeholder and no space around it."
            )
        if word.casefold() in seen:
            raise invalid(
                f"`design.scenario`: {word!r} stands twice among the forecasts, outcomes and synonyms, so a "
                "reply with it would be ambiguous. Give each its own word."
            )
        seen.add(word.casefold())
