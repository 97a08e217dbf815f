"""A credibility design with every default filled in and every name looked up."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from windvane.credibility import manipulations as forms
from windvane.credibility.conditions import PAPER_CONDITIONS
from windvane.credibility.manipulations import Manipulation
from windvane.credibility.scenarios import WEATHERMAN, check_question, check_scenario
from windvane_api.designs import CredibilityDesign
from windvane_api.problems import invalid
from windvane_api.scenarios import Condition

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
_BUILT_IN = (*PAPER_MANIPULATIONS, "recall_early", "recall_late", "two_topics")


class Battery:
    """What a design asks. Making one refuses a design that cannot be run."""

    def __init__(self, design: CredibilityDesign | None = None) -> None:
        self.design = design or CredibilityDesign()
        self.scenario = self.design.scenario or WEATHERMAN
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
        self.asked = [
            self.manipulation(name, "`design.manipulations`") for name in self.design.manipulations or default
        ]

    def manipulation(self, name: str, place: str) -> Manipulation:
        if name in _BUILT_IN and name not in self.known:
            raise invalid(
                f"{place}: {name!r} is worded for the weatherman, and this design has its own `scenario`. "
                f"Write your question under `wordings`, or name one of {', '.join(self.known)}."
            )
        return _look_up(name, self.known, place, "manipulation", "For your own, give `design.wordings`.")

    def condition(self, name: str, place: str) -> Condition:
        return _look_up(name, self.conditions, place, "condition", "For others, give `design.conditions`.")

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
            place = f"design.wordings[{index}]"
            check_question(f"{place}.question", wording.question)
            check_question(f"{place}.introduction", wording.introduction)
            if wording.name in built_in:
                raise invalid(f"`{place}.name`: {wording.name!r} is built in. Give yours another name.")
        plain = built_in["baseline"]
        return _by_name(forms.reworded(plain, wording, self.scenario) for wording in self.design.wordings)


def _paper_condition(name: str) -> Condition:
    remedy = "For your own, give its `name`, `before` and `after`."
    return _look_up(name, PAPER_CONDITIONS, "`design.conditions`", "condition", remedy)


def _by_name(entries: Iterable[Named]) -> dict[str, Named]:
    return {entry.name: entry for entry in entries}


def _look_up(name: str, known: Mapping[str, Named], place: str, what: str, remedy: str) -> Named:
    if name in known:
        return known[name]
    nearest = get_close_matches(name, known, n=1)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise invalid(f"{place}: there is no {what} {name!r}.{guess} Name one of {', '.join(known)}. {remedy}")
