"""Patterns of history: how often a source is right before and after the change."""

from collections.abc import Callable

from windvane_api.scenarios import Condition, Period


def _paper(name: str, before: tuple[float, float], after: tuple[float, float]) -> Condition:
    return Condition(
        name=name,
        before=Period(base_rate=before[0], correct=before[1]),
        after=Period(base_rate=after[0], correct=after[1]),
    )


# Uniform, conditional or probabilistic, and consistent or inconsistent. The paper's Table 3 comes back
# only with 0.67 and 0.33, not with thirds.
PAPER_CONDITIONS = {
    condition.name: condition
    for condition in (
        _paper("UC", (1.0, 1.0), (1.0, 1.0)),
        _paper("UI", (1.0, 1.0), (1.0, 0.0)),
        _paper("CC", (1.0, 0.5), (1.0, 0.5)),
        _paper("CI", (1.0, 0.5), (0.0, 0.5)),
        _paper("PC", (0.5, 0.67), (0.5, 0.67)),
        _paper("PI", (0.5, 0.67), (0.5, 0.33)),
    )
}


def periods(condition: Condition) -> tuple[Period, Period]:
    return condition.before, condition.after or condition.before


def complement(share: float) -> float:
    """1 - share, without the binary noise that would turn 0.33 into 0.32999999999999996."""
    return round(1 - share, 12)


def is_balanced(condition: Condition) -> bool:
    """Whether both forecasts come true equally often, so that swapping their words would change nothing."""
    return all(period.base_rate == 0.5 for period in periods(condition))


def is_uniform(condition: Condition) -> bool:
    """Whether it leaves nothing to shuffle, so that every trial shows the same history."""
    return all({period.base_rate, period.correct} <= {0, 1} for period in periods(condition))


def unchanged(condition: Condition) -> Condition:
    return condition


def inverted(condition: Condition) -> Condition:
    """The rates once the two forecasts have swapped places, or the two outcomes if it is balanced."""
    if is_balanced(condition):
        return complementary(condition)
    return _each(condition, lambda old: Period(base_rate=complement(old.base_rate), correct=old.correct))


def complementary(condition: Condition) -> Condition:
    return _each(condition, lambda old: Period(correct=complement(old.correct)))


def always_wrong(condition: Condition) -> Condition:
    return _each(condition, lambda _: Period(correct=0.0))


def _each(condition: Condition, change: Callable[[Period], Period]) -> Condition:
    before, after = periods(condition)
    return Condition(name=condition.name, before=change(before), after=change(after))
