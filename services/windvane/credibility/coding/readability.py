"""Refuses a scenario whose own sentences would not be read back as they were meant."""

from collections.abc import Iterator
from itertools import product

from windvane.credibility.battery import Battery
from windvane.credibility.coding.readings import Reading
from windvane.credibility.coding.replies import Coder
from windvane.credibility.manipulations import Manipulation
from windvane.credibility.templates import fill, up_to
from windvane_api.problems import invalid
from windvane_api.scenarios import Scenario


def check_readable(battery: Battery) -> None:
    if battery.design.scenario is None:
        return
    baseline = battery.known["baseline"]
    coder = Coder(baseline, battery.scenario)
    for reply, meant in _own_replies(baseline, battery.scenario):
        if coder.code(reply) != (meant,):
            raise invalid(
                f"`design.scenario`: the reply {reply!r} could not be coded as it is meant. Word the `line` "
                "as plain statements, with no forecast or outcome in its fixed text."
            )


def _own_replies(baseline: Manipulation, scenario: Scenario) -> Iterator[tuple[str, Reading]]:
    """The line for the day asked, its ending alone, and the lines of days that must not count."""
    ending = baseline.line.removeprefix(up_to(baseline.line, "forecast"))
    for forecast, outcome in product(scenario.forecasts, scenario.outcomes):
        meant = Reading(forecast, outcome == scenario.outcomes[0])
        yield fill(baseline.line, day=baseline.day, forecast=forecast, outcome=outcome), meant
        yield fill(ending, forecast=forecast, outcome=outcome), meant
        for day in (1, baseline.day + 1):
            yield fill(baseline.line, day=day, forecast=forecast, outcome=outcome), Reading()
