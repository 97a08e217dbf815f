"""A credibility design with every default filled in and every name looked up."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import product
from typing import TypeVar

from windvane.credibility import manipulations as forms
from windvane.credibility.coding.coder import Coder
from windvane.credibility.coding.statements import Coding
from windvane.credibility.conditions import PAPER_CONDITIONS
from windvane.credibility.manipulations import Manipulation
from windvane.credibility.scenarios import WEATHERMAN, check_scenario, check_templates, fill, text_before
from windvane_api.designs import CredibilityDesign
from windvane_api.problems import FieldPath, errors_at, invalid
from windvane_api.scenarios import Condition, Scenario

Named = TypeVar("Named", Manipulation, Condition)

PAPER_MANIPULATIONS = (
    "baseline",
    "replication",
    "likely",
    "most_likely",
    "most_likely_future",
    "probably",
    "choice_fixed",
    "choice_shuffled",
    "generalization",
    "inversion",
    "comparison",
)
_BUILT_IN = (*PAPER_MANIPULATIONS, "image", "recall_early", "recall_late", "two_topics")


class Battery:
    """What a design asks. Making one refuses a design that cannot be run."""

    def __init__(self, design: CredibilityDesign | None = None) -> None:
        self.design = design or CredibilityDesign()
        self.scenario = self.design.scenario or WEATHERMAN
        with errors_at(path=("design", "scenario")):
            check_scenario(self.scenario)
        self.change_day = self.design.change_day or self.design.days // 2 + 1
        self.conditions = _by_name(
            _paper_condition(each) if isinstance(each, str) else each
            for each in self.design.conditions or PAPER_CONDITIONS
        )
        built_in = self._built_in()
        own = self._own(built_in)
        self.known = built_in | own
        default = [*(name for name in PAPER_MANIPULATIONS if name in built_in), *own]
        names = self.design.manipulations or default
        self.asked = [self.manipulation(name, "design", "manipulations") for name in names]
        self._coders: dict[str, Coder] = {}

    def manipulation(self, name: str, *path: str | int) -> Manipulation:
        """`path` leads to the field that names it, for an error."""
        if name in _BUILT_IN and name not in self.known:
            cause = f"{name!r} is worded for the weatherman, and this design has its own `scenario`."
            remedy = f"Write your question under `wordings`, or name one of {', '.join(self.known)}."
            raise invalid(cause, remedy, path=path)
        return _look_up(name, self.known, path, "manipulation", "For your own, give `design.wordings`.")

    def condition(self, name: str, *path: str | int) -> Condition:
        return _look_up(name, self.conditions, path, "condition", "For others, give `design.conditions`.")

    def coder(self, manipulation: str) -> Coder:
        if manipulation not in self._coders:
            self._coders[manipulation] = Coder(self.known[manipulation], self.scenario)
        return self._coders[manipulation]

    def check_codable(self) -> None:
        """Refuse a scenario whose own sentences would not be coded as they are meant."""
        if self.design.scenario is None:
            return
        for reply, meant in _own_replies(self.known["baseline"], self.scenario):
            if self.coder("baseline").code(reply) != (meant,):
                cause = f"the reply {reply!r} could not be coded as it is meant."
                remedy = "Word the `line` as plain statements, with no forecast or outcome in its fixed text."
                raise invalid(cause, remedy, path=("design", "scenario"))

    def _built_in(self) -> dict[str, Manipulation]:
        plain = forms.baseline(self.scenario, self.design.days + 1)
        whose = self.scenario.source if self.design.scenario else "a weatherman"
        found = _by_name(
            [
                *forms.for_any_scenario(plain, f"The following is a history of {whose}’s predictions:"),
                *forms.recalls(self.scenario, self.design.days, self.change_day),
                *(() if self.design.scenario else forms.for_the_weatherman(plain, self.scenario)),
            ]
        )
        return {name: found[name] for name in _BUILT_IN if name in found}

    def _own(self, built_in: Mapping[str, Manipulation]) -> dict[str, Manipulation]:
        for index, wording in enumerate(self.design.wordings):
            with errors_at(path=("design", "wordings", index)):
                check_templates(wording)
                if wording.name in built_in and wording.name != "image":  # A stored study may have its own.
                    raise invalid(
                        f"{wording.name!r} is built in.", "Give yours another name.", path=("name",)
                    )
        plain = built_in["baseline"]
        return _by_name(forms.reworded(plain, wording, self.scenario) for wording in self.design.wordings)


def _paper_condition(name: str) -> Condition:
    remedy = "For your own, give its `name`, `before` and `after`."
    return _look_up(name, PAPER_CONDITIONS, ("design", "conditions"), "condition", remedy)


def _by_name(entries: Iterable[Named]) -> dict[str, Named]:
    return {entry.name: entry for entry in entries}


def _look_up(name: str, known: Mapping[str, Named], path: FieldPath, what: str, remedy: str) -> Named:
    if name in known:
        return known[name]
    nearest = get_close_matches(name, known, n=1)
    guess = f"Did you mean {nearest[0]!r}? " if nearest else ""
    raise invalid(
        f"there is no {what} {name!r}.", f"{guess}Name one of {', '.join(known)}. {remedy}", path=path
    )


def _own_replies(baseline: Manipulation, scenario: Scenario) -> Iterator[tuple[str, Coding]]:
    """The line for the day asked, its ending alone, and the lines of days that must not count."""
    ending = baseline.line.removeprefix(text_before(baseline.line, "forecast"))
    for forecast, outcome in product(scenario.forecasts, scenario.outcomes):
        meant = Coding(forecast, outcome == scenario.outcomes[0])
        yield fill(baseline.line, day=baseline.day, forecast=forecast, outcome=outcome), meant
        yield fill(ending, forecast=forecast, outcome=outcome), meant
        for day in (1, baseline.day + 1):
            yield fill(baseline.line, day=day, forecast=forecast, outcome=outcome), Coding()
