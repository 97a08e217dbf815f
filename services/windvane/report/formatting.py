"""How numbers are written, wherever a person reads them."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from windvane_api.plans import Plan
from windvane_api.runs import Run
from windvane_api.wire import Estimate

MISSING = "–"

Format = Callable[[float | None], str]


def percent(share: float | None) -> str:
    """36%. Rounding never turns "nearly all" into 100% or "a few" into 0%."""
    return MISSING if share is None else f"{_hundredths(share)}%"


def points(difference: float | None) -> str:
    """A difference of two shares in percentage points, with its sign: +48."""
    if difference is None:
        return MISSING
    return _signed(difference, _hundredths(abs(difference)).replace("<0.1", "0.0").replace(">", ""))


def decimal(value: float | None) -> str:
    """Two decimals, as the papers print them: 0.36."""
    return MISSING if value is None else f"{value:z.2f}".replace("-", "−")


def signed_decimal(difference: float | None) -> str:
    """Two decimals with a sign: −0.08."""
    return MISSING if difference is None else _signed(round(difference, 2), decimal(abs(difference)))


def interval(estimate: Estimate, formatter: Format = percent) -> str:
    """12% to 71%. A wide one has no use for tenths of a percent at its ends."""
    if formatter is percent and estimate.high - estimate.low > 0.05:
        return f"{estimate.low:z.0%} to {estimate.high:z.0%}"
    return f"{formatter(estimate.low)} to {formatter(estimate.high)}"


def with_interval(estimate: Estimate | None, formatter: Format = percent) -> str:
    """36% (12% to 71%)."""
    return MISSING if estimate is None else f"{formatter(estimate.value)} ({interval(estimate, formatter)})"


def p_value(p: float | None) -> str:
    """p = 0.22. Small ones get a third decimal, so that none is rounded across 0.05."""
    if p is None:
        return MISSING
    if p < 0.001:
        return "p < 0.001"
    return f"p = {min(p, 0.049):.3f}" if p < 0.05 else f"p = {p:.2f}"


def money(usd: float | None) -> str:
    if usd is None:
        return "not priced"
    if 0 < usd < 0.0001:
        return "under $0.0001"
    return f"${usd:.4f}" if 0 < usd < 0.1 else f"${usd:,.2f}"


def run_cost(run: Run) -> str:
    return f"at least {money(run.cost_usd)}" if run.cost_is_partial else money(run.cost_usd)


def plan_cost(plan: Plan) -> str:
    if plan.least_cost_usd:
        return f"{money(plan.least_cost_usd)} to {money(plan.cost_usd)}"
    return ("about " if (plan.cost_usd or 0) >= 0.0001 else "") + money(plan.cost_usd)


def plan_calls(plan: Plan) -> str:
    return f"{plan.least_calls:,} to {plan.calls:,}" if plan.least_calls else f"{plan.calls:,}"


def duration(seconds: float) -> str:
    """4 s, 3 min 20 s, 2 h 5 min."""
    if seconds < 1:
        return "under 1 s"
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    units = [(hours, "h"), (minutes, "min"), (0 if hours else rest, "s")]
    return " ".join(f"{amount:,} {unit}" for amount, unit in units if amount)


def timestamp(time: datetime) -> str:
    """3 Feb 2026, 14:05 UTC."""
    time = time.astimezone(UTC)
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def pluralise(number: int, one: str, many: str | None = None) -> str:
    """1 question, 1,200 questions."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def join_words(words: Sequence[str], conjunction: str = "and") -> str:
    """a, b and c."""
    return "".join(words) if len(words) < 2 else f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def _hundredths(share: float) -> str:
    scaled = round(share * 100, 7)
    if 0 < scaled < 1:
        return "<0.1" if scaled < 0.05 else f"{scaled:.1f}"
    if 99 < scaled < 100:
        return ">99.9" if scaled >= 99.95 else f"{scaled:.1f}"
    return f"{scaled:.0f}"


def _signed(number: float, digits: str) -> str:
    return digits if digits == "0" or number == 0 else f"{'+' if number > 0 else '−'}{digits}"
