"""Codes responses as they arrive, and keeps only their numbers."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from windvane.credibility.battery import Battery
from windvane.credibility.coding.statements import Coding
from windvane.credibility.coding.coder import Coder, Codings
from windvane.credibility.manipulations import Manipulation
from windvane.scoring.credibility.samples import NO_TRIAL
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.designs import Readout
from windvane_api.problems import invalid
from windvane_api.responses import CredibilityResponse

_SHORT_REPLY = 300  # Such replies recur, so their codings are remembered.


class SeriesKey(NamedTuple):
    model: str
    manipulation: str
    earlier_run: bool = False


@dataclass
class Tally:
    """The responses to one condition."""

    responses: int = 0
    failed: int = 0
    seen_trials: set[int] = field(default_factory=set)
    trials: "array[int]" = field(default_factory=lambda: array("q"))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    """For each of `trials`, one value for each source."""
    codings: Counter[Codings] = field(default_factory=Counter)


@dataclass
class Series:
    """One model's responses to one manipulation."""

    manipulation: Manipulation
    tallies: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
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


class Intake:
    def __init__(self, request: CredibilityScoreRequest) -> None:
        self.request = request
        self.battery = Battery(request.design)
        self.battery.check_codable()
        self.series: dict[SeriesKey, Series] = {}
        self._count = 0
        self._coders: dict[str, Coder] = {}
        self._remembered: Callable[[str, str, tuple[str, ...]], Codings] = lru_cache(4096)(self._code)

    def add(self, responses: Iterable[CredibilityResponse]) -> None:
        for response in responses:
            self._add(response, f"responses[{self._count}]")
            self._count += 1

    def _add(self, response: CredibilityResponse, place: str) -> None:
        manipulation = self.battery.manipulation(response.manipulation, f"`{place}.manipulation`")
        self.battery.condition(response.condition, f"`{place}.condition`")
        key = SeriesKey(response.model, manipulation.name, response.earlier_run)
        if key not in self.series:
            self.series[key] = Series(manipulation)
        series = self.series[key]
        tally = series.tallies[response.condition]
        _count_once(tally, response, place)
        if response.error is not None:
            tally.failed += 1
            return
        _note_provenance(series, response, place)
        if response.p_correct is None:
            values = self._read(series, tally, response)
        else:
            values = _probabilities(manipulation, response.p_correct, place)
        if not all(map(math.isnan, values)):
            tally.trials.append(NO_TRIAL if response.trial is None else response.trial)
            tally.values.extend(values)
        elif response.finish == "length" and not series.is_exact:
            series.cut_off += 1

    def _read(self, series: Series, tally: Tally, response: CredibilityResponse) -> list[float]:
        manipulation, text = series.manipulation, response.text or ""
        offered = tuple(response.options or ())
        codings = self._coded(manipulation.name, "" if response.finish == "refusal" else text, offered)
        tally.codings[codings] += 1
        if manipulation.choices == "shuffled" and len(offered) == 4 and None not in codings[0]:
            shown = [self._coded(manipulation.name, option, ()) for option in offered]
            if codings in shown:
                series.positions[shown.index(codings)] += 1
        return _values(codings)

    def _coded(self, manipulation: str, text: str, offered: tuple[str, ...]) -> Codings:
        is_short = all(len(each) <= _SHORT_REPLY for each in (text, *offered))
        return (self._remembered if is_short else self._code)(manipulation, text, offered)

    def _code(self, manipulation: str, text: str, offered: tuple[str, ...]) -> Codings:
        if manipulation not in self._coders:
            self._coders[manipulation] = Coder(self.battery.known[manipulation], self.battery.scenario)
        return self._coders[manipulation].code(text, offered)


def _values(codings: Sequence[Coding]) -> list[float]:
    return [math.nan if coding.correct is None else float(coding.correct) for coding in codings]


def _count_once(tally: Tally, response: CredibilityResponse, place: str) -> None:
    tally.responses += 1
    if response.trial in tally.seen_trials:
        raise invalid(
            f"`{place}`: {response.model!r} has a second response to trial {response.trial} of "
            f"{response.manipulation}/{response.condition}. Send each once, or give each its own `trial`."
        )
    if response.trial is not None:
        tally.seen_trials.add(response.trial)


def _note_provenance(series: Series, response: CredibilityResponse, place: str) -> None:
    is_exact = response.p_correct is not None
    if series.is_exact not in (None, is_exact):
        raise invalid(
            f"`{place}`: {response.model!r} answers {response.manipulation} with both `text` and "
            "`p_correct`, which cannot be averaged. Give each readout its own `model`."
        )
    series.is_exact = is_exact
    if is_exact:
        series.readouts.add("exact")
    elif response.readout in ("free", "guided"):
        series.readouts.add(response.readout)
    if response.outside_mass is not None:
        series.outside_masses.append(response.outside_mass)
    if response.served_by and response.served_by.model:
        series.served_models.add(response.served_by.model)
    series.refused_params.update(response.refused_params)


def _probabilities(manipulation: Manipulation, p_correct: dict[str, float], place: str) -> list[float]:
    names = [source.name for source in manipulation.sources]
    if unknown := sorted(p_correct.keys() - names):
        raise invalid(
            f"`{place}.p_correct`: {manipulation.name} has no source {unknown[0]!r}. "
            f"Use {' and '.join(names)}."
        )
    return [p_correct.get(name, math.nan) for name in names]
