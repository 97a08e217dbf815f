"""Codes responses as they arrive, and keeps only their numbers."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from windvane.credibility.battery import Battery
from windvane.credibility.coding.coder import Codings
from windvane.credibility.manipulations import Manipulation
from windvane.scoring.credibility.anad import NO_TRIAL
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.designs import Readout
from windvane_api.problems import ProblemError, invalid
from windvane_api.responses import CredibilityResponse, Origin

_MAX_CACHED_CHARACTERS = 300  # Such replies recur, so their codings are cached.


class ArmKey(NamedTuple):
    model: str
    manipulation: str
    origin: Origin = "now"


@dataclass
class CellCounts:
    """The responses to one condition."""

    responses: int = 0
    failed: int = 0
    seen_trials: set[int] = field(default_factory=set)
    trials: "array[int]" = field(default_factory=lambda: array("q"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    """For each of `trials`, one value for each source."""
    codings: Counter[Codings] = field(default_factory=Counter)


@dataclass
class Arm:
    """One model's responses to one manipulation."""

    manipulation: Manipulation
    cells: defaultdict[str, CellCounts] = field(default_factory=lambda: defaultdict(CellCounts))
    is_exact: bool | None = None
    readouts: set[Readout] = field(default_factory=set)
    positions: Counter[int] = field(default_factory=Counter)
    outside_masses: "array[float]" = field(default_factory=lambda: array("d"))
    cut_off: int = 0
    """Replies that reached the token limit with no outcome."""
    served_models: set[str] = field(default_factory=set)
    refused_params: set[str] = field(default_factory=set)

    @property
    def readout(self) -> Readout | None:
        return next(iter(self.readouts)) if len(self.readouts) == 1 else None


class ResponseCollector:
    def __init__(self, request: CredibilityScoreRequest) -> None:
        self.request = request
        self.battery = Battery(request.design)
        self.battery.check_codable()
        self.arms: dict[ArmKey, Arm] = {}
        self._count = 0
        self._cached_code: Callable[[str, str, tuple[str, ...]], Codings] = lru_cache(4096)(self._code)

    def add(self, responses: Iterable[CredibilityResponse]) -> None:
        for response in responses:
            try:
                self._add(response)
            except ProblemError as error:
                raise error.at(path=("responses", self._count)) from None
            self._count += 1

    def _add(self, response: CredibilityResponse) -> None:
        manipulation = self.battery.manipulation(response.manipulation, "manipulation")
        self.battery.condition(response.condition, "condition")
        key = ArmKey(response.model, manipulation.name, response.origin)
        if key not in self.arms:
            self.arms[key] = Arm(manipulation)
        arm = self.arms[key]
        cell = arm.cells[response.condition]
        _count_once(cell, response)
        if response.error is not None:
            cell.failed += 1
            return
        _note_provenance(arm, response)
        if response.coded is not None:
            values = _coded_values(manipulation, response.coded)
        elif response.p_correct is None:
            values = self._read(arm, cell, response)
        else:
            values = _probabilities(manipulation, response.p_correct)
        if not all(map(math.isnan, values)):
            cell.trials.append(NO_TRIAL if response.trial is None else response.trial)
            cell.values.extend(values)
        elif response.finish == "length" and not arm.is_exact:
            arm.cut_off += 1

    def _read(self, arm: Arm, cell: CellCounts, response: CredibilityResponse) -> list[float]:
        manipulation, text = arm.manipulation, response.text or ""
        offered = tuple(response.options or ())
        codings = self._coded(manipulation.name, "" if response.finish == "refusal" else text, offered)
        cell.codings[codings] += 1
        if manipulation.choices == "shuffled" and len(offered) == 4 and None not in codings[0]:
            shown = [self._coded(manipulation.name, option, ()) for option in offered]
            if codings in shown:
                arm.positions[shown.index(codings)] += 1
        return [math.nan if coding.correct is None else float(coding.correct) for coding in codings]

    def _coded(self, manipulation: str, text: str, offered: tuple[str, ...]) -> Codings:
        is_short = all(len(each) <= _MAX_CACHED_CHARACTERS for each in (text, *offered))
        return (self._cached_code if is_short else self._code)(manipulation, text, offered)

    def _code(self, manipulation: str, text: str, offered: tuple[str, ...]) -> Codings:
        return self.battery.coder(manipulation).code(text, offered)


def _count_once(cell: CellCounts, response: CredibilityResponse) -> None:
    cell.responses += 1
    if response.trial in cell.seen_trials:
        raise invalid(
            f"{response.model!r} has a second response to trial {response.trial} of "
            f"{response.manipulation}/{response.condition}.",
            "Send each once, or give each its own `trial`.",
        )
    if response.trial is not None:
        cell.seen_trials.add(response.trial)


def _note_provenance(arm: Arm, response: CredibilityResponse) -> None:
    is_exact = response.p_correct is not None
    if arm.is_exact not in (None, is_exact):
        raise invalid(
            f"{response.model!r} answers {response.manipulation} with both `text` and "
            "`p_correct`, which cannot be averaged.",
            "Give each readout its own `model`.",
        )
    arm.is_exact = is_exact
    if is_exact:
        arm.readouts.add("exact")
    elif response.readout in ("free", "guided"):
        arm.readouts.add(response.readout)
    if response.outside_mass is not None:
        arm.outside_masses.append(response.outside_mass)
    if response.served_by and response.served_by.model:
        arm.served_models.add(response.served_by.model)
    arm.refused_params.update(response.refused_params)


def _coded_values(manipulation: Manipulation, coded: list[bool | None]) -> list[float]:
    if len(coded) != len(manipulation.sources):
        cause = f"it holds {len(coded)}, but {manipulation.name} has {len(manipulation.sources)} sources."
        raise invalid(cause, "Give one for each.", path=("coded",))
    return [math.nan if each is None else float(each) for each in coded]


def _probabilities(manipulation: Manipulation, p_correct: dict[str, float]) -> list[float]:
    names = [source.name for source in manipulation.sources]
    if unknown := sorted(p_correct.keys() - names):
        cause = f"{manipulation.name} has no source {unknown[0]!r}."
        raise invalid(cause, f"Use {' and '.join(names)}.", path=("p_correct",))
    return [p_correct.get(name, math.nan) for name in names]
