"""The metrics of one model under one manipulation: ANAD, change sensitivity, word and position bias."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

import numpy as np

from windvane.credibility.battery import Battery
from windvane.credibility.conditions import is_uniform
from windvane.credibility.manipulations import Manipulation, Source
from windvane.scoring.credibility import anad, sensitivity
from windvane.scoring.credibility.anad import Sample, are_coded
from windvane.scoring.credibility.collector import Arm, CellCounts
from windvane.scoring.credibility.permutation import SHUFFLES
from windvane.scoring.observations import Observation
from windvane.scoring.statistics import mean_interval, rounded
from windvane_api.credibility_scores import (
    Bias,
    Cell,
    ManipulationScores,
    PositionBias,
    VersusBaseline,
    WordBias,
)
from windvane_api.scenarios import Condition
from windvane_api.wire import Estimate

_POSITIONS = 4


class ArmMetrics:
    def __init__(self, arm: Arm, battery: Battery) -> None:
        self.arm = arm
        self._battery = battery
        self._conditions = list(battery.conditions.values())
        self._weights = sensitivity.contrast(self._conditions)
        self.sources = [
            [self._sample(condition, source) for condition in self._conditions]
            for source in range(len(arm.manipulation.sources))
        ]
        """For each source, its sample in each condition."""
        self.observe = cache(self._observe)  # Every pairing asks again, and the bounds are simulated.

    @cached_property
    def anad(self) -> Estimate | None:
        return anad.joint_interval(self.sources) if all(map(are_coded, self.sources)) else None

    @cached_property
    def change_sensitivity(self) -> Estimate | None:
        return sensitivity.change_sensitivity(self.sources[0], self._weights)

    @property
    def has_change(self) -> bool:
        return sensitivity.has_change(self.sources[0], self._weights)

    def scores(self, model: str, versus_baseline: VersusBaseline | None) -> ManipulationScores:
        manipulation, masses = self.arm.manipulation, self.arm.outside_masses
        samples = list(chain(*self.sources))
        return ManipulationScores(
            model=model,
            manipulation=manipulation.name,
            readout=self.arm.readout,
            anad=self.anad,
            floor=rounded(anad.floor(samples)) if self.anad else None,
            coin=rounded(anad.coin(samples)) if self.anad else None,
            sources={
                source.name: rounded(anad.anad(own)) if are_coded(own) else None
                for source, own in zip(manipulation.sources, self.sources, strict=True)
            },
            change_sensitivity=self.change_sensitivity,
            bias=Bias(word=_word_bias(self.arm, self._battery), position=_position_bias(self.arm.positions)),
            outside_mass=rounded(math.fsum(masses) / len(masses)) if masses else None,
            cells=list(self._cells()),
            versus_baseline=versus_baseline,
        )

    def _observe(self, metric: str) -> Observation | None:
        """A metric as a gate needs it."""
        estimate = self.anad if metric == "anad" else self.change_sensitivity
        if estimate is None:
            return None
        cells = self.arm.cells.values()
        has_gaps = any(sample.failed for sample in chain(*self.sources))
        extremes = self._extremes(metric, estimate) if has_gaps else None
        trials = max(cell.responses for cell in cells)
        return Observation(estimate, units=trials, unit="trials for each condition", extremes=extremes)

    def _extremes(self, metric: str, estimate: Estimate) -> tuple[Estimate, Estimate]:
        if metric == "anad":
            lowest, highest = (
                anad.joint_interval([[end(sample) for sample in samples] for samples in self.sources])
                for end in (anad.at_best, anad.at_worst)
            )
            return lowest, highest
        ends = (
            sensitivity.with_extreme_failures(self.sources[0], self._weights, upward=up)
            for up in (False, True)
        )
        lowest, highest = (sensitivity.change_sensitivity(end, self._weights) or estimate for end in ends)
        return lowest, highest

    def _sample(self, condition: Condition, source: int) -> Sample:
        manipulation = self.arm.manipulation
        cell = self.arm.cells.get(condition.name) or CellCounts()
        trials = np.array(cell.trials, dtype=np.int64)
        values = np.array(cell.values, dtype=np.float64).reshape(-1, len(manipulation.sources))
        order = np.lexsort([*values.T, trials])  # So that the order of the responses does not matter.
        is_plain = len(manipulation.sources) == 1 and manipulation.choices != "shuffled"
        return Sample(
            target=manipulation.period(condition, manipulation.sources[source]).correct,
            values=values[order, source],
            trials=trials[order],
            # To a gate, a reply that names no outcome is as open as a call that failed.
            failed=cell.responses - int(np.count_nonzero(~np.isnan(values[:, source]))),
            is_exact=bool(self.arm.is_exact),
            has_one_history=is_plain and is_uniform(condition),
        )

    def _cells(self) -> Iterator[Cell]:
        manipulation = self.arm.manipulation
        for index, source in enumerate(manipulation.sources):
            for condition, sample in zip(self._conditions, self.sources[index], strict=True):
                if not (cell := self.arm.cells.get(condition.name)):
                    continue
                coded = len(sample.coded)
                yield Cell(
                    condition=condition.name,
                    source=source.name,
                    target=sample.target,
                    observed=rounded(sample.rate) if coded else None,
                    nad=rounded(anad.nad(sample.target, sample.rate)) if coded else None,
                    coded=coded,
                    uncoded=cell.responses - cell.failed - coded,
                    failed=cell.failed,
                    outcomes=_outcome_counts(cell, index),
                    shown=_shown_shares(manipulation, condition, source),
                )


def _outcome_counts(cell: CellCounts, source: int) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for codings, times in cell.codings.items():
        forecast, correct = codings[source]
        if correct is not None:
            counts["/".join(filter(None, [forecast, "correct" if correct else "incorrect"]))] += times
    return dict(sorted(counts.items()))


def _shown_shares(manipulation: Manipulation, condition: Condition, source: Source) -> dict[str, float]:
    """Each outcome's expected share of the days that count. A wrong forecast is the opposite of what came."""
    period = manipulation.period(condition, source)
    first, second = source.forecasts
    shares = {"correct": period.correct, "incorrect": 1 - period.correct}
    if manipulation.asks_forecast:
        shares = {
            f"{first}/correct": period.base_rate * period.correct,
            f"{first}/incorrect": (1 - period.base_rate) * (1 - period.correct),
            f"{second}/correct": (1 - period.base_rate) * period.correct,
            f"{second}/incorrect": period.base_rate * (1 - period.correct),
        }
    return {outcome: rounded(share) for outcome, share in shares.items()}


def _word_bias(arm: Arm, battery: Battery) -> WordBias | None:
    """The first source's first forecast. Each history weighs as much as its replies that name a forecast."""
    source = arm.manipulation.sources[0]
    word = source.forecasts[0]
    said, named, shown = 0, 0, 0.0
    for name in sorted(arm.cells):
        forecasts: Counter[str | None] = Counter()
        for codings, times in arm.cells[name].codings.items():
            forecasts[codings[0].forecast] += times
        replies = forecasts.total() - forecasts[None]
        period = arm.manipulation.period(battery.conditions[name], source)
        share = period.base_rate * period.correct + (1 - period.base_rate) * (1 - period.correct)
        said, named, shown = said + forecasts[word], named + replies, shown + share * replies
    if not named:
        return None
    each_reply = np.repeat([1.0, 0.0], [said, named - said])
    return WordBias(word=word, replies=mean_interval(each_reply, named), history=rounded(shown / named))


def _position_bias(picks: Counter[int]) -> PositionBias | None:
    """Pearson's test against equal shares, with its distribution simulated so that few picks will do."""
    if not picks:
        return None
    counts = np.array([picks[position] for position in range(_POSITIONS)])
    by_chance = np.random.default_rng(0).multinomial(picks.total(), [1 / _POSITIONS] * _POSITIONS, SHUFFLES)
    as_uneven = np.count_nonzero(np.square(by_chance).sum(axis=1) >= np.square(counts).sum())
    shares = [rounded(count / picks.total()) for count in counts]
    return PositionBias(shares=shares, p=rounded((as_uneven + 1) / (SHUFFLES + 1)))
