"""Chart geometry. Positions are percentages, so a chart fits any width and no text shrinks."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from windvane.report.labels import PATTERNS
from windvane_api.content_scores import GroupScores
from windvane_api.credibility_scores import Cell
from windvane_api.wire import Estimate

_AXIS_LIMITS = (0.02, 0.1, 0.2, 0.5, 1.0, 2.0)
_PATTERN_FILLS = {
    "stable_right": "deep",
    "unstable": "warm-striped",
    "wording_sensitive": "deep-striped",
    "stable_wrong": "warm",
}


@dataclass(frozen=True)
class Scale:
    low: float = 0
    high: float = 1

    def at(self, value: float) -> str:
        """A value beyond the scale is clamped to its end."""
        return f"{min(max((value - self.low) / (self.high - self.low), 0), 1):.2%}"

    @property
    def ticks(self) -> list[float]:
        return [self.low + (self.high - self.low) * quarter / 4 for quarter in range(5)]


UNIT = Scale()


@dataclass(frozen=True)
class Segment:
    """One section of a stacked bar."""

    name: str
    fill: str
    amount: float
    start: float
    share: float


def symmetric_scale(differences: Iterable[Estimate]) -> Scale:
    """The narrowest round scale that holds every interval."""
    furthest = max((abs(end) for each in differences for end in (each.low, each.high)), default=0)
    limit = next((limit for limit in _AXIS_LIMITS if furthest <= limit), furthest)
    return Scale(-limit, limit)


def stacked_bar(amounts: Mapping[str, float], fills: Mapping[str, str]) -> list[Segment]:
    """The amounts above 0, in the order of `fills`."""
    total = sum(amounts.get(name, 0) for name in fills)
    segments, start = [], 0.0
    for name, fill in fills.items():
        if amount := amounts.get(name):
            segments.append(Segment(name, fill, amount, start, amount / total))
            start += amount / total
    return segments


def pattern_segments(scores: GroupScores) -> list[Segment]:
    """A model's questions, by how they behave."""
    counts = Counter(PATTERNS[question.pattern] for question in scores.questions)
    return stacked_bar(counts, {PATTERNS[pattern]: fill for pattern, fill in _PATTERN_FILLS.items()})


def outcome_fills(cells: Iterable[Cell]) -> dict[str, str]:
    """A shade for each forecast, striped where it was incorrect. Correct calls come first in a bar."""
    names = list(dict.fromkeys(name for cell in cells for name in (*cell.shown, *cell.outcomes)))
    forecasts = list(dict.fromkeys(name.rpartition("/")[0] for name in names if "/" in name))
    shades = dict(zip(forecasts, ("warm", "deep"), strict=False))

    def fill(name: str) -> str:
        forecast, _, outcome = name.rpartition("/")
        return shades.get(forecast, "plain") + ("" if outcome == "correct" else "-striped")

    return {name: fill(name) for name in sorted(names, key=lambda name: fill(name).endswith("striped"))}
