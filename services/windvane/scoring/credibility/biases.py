"""Word and position bias: preferences that have nothing to do with the record."""

from collections import Counter

import numpy as np

from windvane.credibility.battery import Battery
from windvane.credibility.manipulations import Manipulation, Source
from windvane.scoring.credibility.collector import Arm
from windvane.scoring.credibility.permutation import SHUFFLES
from windvane.scoring.statistics import mean_interval, rounded
from windvane_api.credibility_scores import Bias, PositionBias, WordBias
from windvane_api.scenarios import Condition

_POSITIONS = 4


def biases(arm: Arm, battery: Battery) -> Bias:
    return Bias(word=_word_bias(arm, battery), position=_position_bias(arm.positions))


def shown_shares(manipulation: Manipulation, condition: Condition, source: Source) -> dict[str, float]:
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
