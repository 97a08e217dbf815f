"""Spending a budget without passing it by much."""

from windvane.runs.jobs import Stop
from windvane.runs.store.runs import RunRow


def affordable(run: RunRow, trial_cost_usd: float | None, lanes: int, most: int) -> int:
    """How many trials one of a run's lanes may start at once.

    It begins with one, to learn the price. After that it risks half of its share of what is left, so the
    steps shrink toward the end and the budget is passed by about one trial for each lane.
    """
    if run.budget_left_usd is None or trial_cost_usd == 0:
        return most
    if trial_cost_usd is None:
        return 1
    return max(1, int(min(most, run.budget_left_usd / (2 * lanes * trial_cost_usd))))


def budget_stop(run: RunRow) -> Stop:
    spent = f"The budget of ${run.budget_usd:g} is spent: the run has cost ${run.cost_usd:.6g}."
    return Stop("paused", f"{spent} Resume it with a higher `budget_usd`.")
