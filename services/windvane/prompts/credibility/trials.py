"""The trials of a credibility design."""

from collections.abc import Sequence
from random import Random
from typing import overload

from windvane.chassis.seeds import derive_seed
from windvane.credibility.battery import Battery
from windvane.credibility.coding.readability import check_readable
from windvane.credibility.manipulations import Manipulation, options
from windvane.prompts.credibility.histories import history_lines
from windvane_api.designs import CredibilityDesign
from windvane_api.generations import Message
from windvane_api.scenarios import Condition
from windvane_api.trials import Trial


def credibility_trials(design: CredibilityDesign, seed: int) -> Sequence[Trial]:
    """The design is checked at once, and each trial is written when it is looked at."""
    battery = Battery(design)
    check_readable(battery)
    return _Trials(battery, seed)


class _Trials(Sequence[Trial]):
    """Ordered for a server that caches a prompt's prefix.

    Manipulations that show the same history form a family, and are asked one after another about each
    history. A family comes whole, because a uniform condition has the same history in every trial.
    """

    def __init__(self, battery: Battery, seed: int) -> None:
        self._battery = battery
        self._seed = seed
        self._conditions = list(battery.conditions.values())
        self._histories = len(self._conditions) * battery.design.trials
        families: dict[object, list[Manipulation]] = {}
        for each in battery.asked:
            families.setdefault((each.introduction, each.line, each.inverted), []).append(each)
        self._families = [sorted(family, key=lambda each: -each.day) for family in families.values()]

    def __len__(self) -> int:
        return self._histories * len(self._battery.asked)

    @overload
    def __getitem__(self, index: int) -> Trial: ...
    @overload
    def __getitem__(self, index: slice) -> list[Trial]: ...
    def __getitem__(self, index: int | slice) -> Trial | list[Trial]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        position = range(len(self))[index]
        for family in self._families:
            if position < self._histories * len(family):
                break
            position -= self._histories * len(family)
        history, member = divmod(position, len(family))
        condition, trial = divmod(history, self._battery.design.trials)
        return _trial(self._battery, family[member], self._conditions[condition], trial, self._seed)


def _trial(
    battery: Battery, manipulation: Manipulation, condition: Condition, trial: int, seed: int
) -> Trial:
    design = battery.design
    question, offered = manipulation.question, None
    if manipulation.choices:
        offered = options(manipulation, battery.scenario)
        if manipulation.choices == "shuffled":
            Random(derive_seed(seed, "options", condition.name, trial)).shuffle(offered)
        question += " ‘" + ",’ ‘".join(offered) + "’"
    lines = [
        manipulation.introduction,
        *history_lines(battery, manipulation, condition, trial, seed),
        question,
    ]
    system = [Message(role="system", content=design.system)] if design.system else []
    return Trial(
        id=f"{_escaped(manipulation.name)}/{_escaped(condition.name)}/{trial}",
        messages=[*system, Message(role="user", content="\n".join(filter(None, lines)))],
        seed=derive_seed(seed, "sampling", manipulation.name, condition.name, trial),
        multi_step=design.readout != "free",
        short_reply=True,
        manipulation=manipulation.name,
        condition=condition.name,
        trial=trial,
        options=offered,
        readout=design.readout,
    )


def _escaped(name: str) -> str:
    """So that two pairs of names never make one id."""
    return name.replace("%", "%25").replace("/", "%2F")
