"""The route that reports spend."""

from datetime import date
from typing import Annotated

from litestar import get
from litestar.params import QueryParameter

from windvane.chassis.callers import caller
from windvane.chassis.service import Injected
from windvane.gateway.limits.teams import Ledger, this_month
from windvane.gateway.store import Store
from windvane_api.problems import invalid
from windvane_api.teams import MonthlyUsage, TeamSpend

Month = Annotated[str | None, QueryParameter(description="As YYYY-MM. Default: this one, in UTC.")]


@get("/v1/usage", operation_id="getUsage", opt={"role": "runner"})
async def get_usage(store: Injected[Store], ledger: Injected[Ledger], month: Month = None) -> MonthlyUsage:
    """Read a month's spend by team, key and model. A runner sees its own team's."""
    first_day, who = _first_day(month) if month else this_month(), caller()
    await ledger.spent_usd(who.team)  # This replica's last calls are written by then.
    items = await store.spend(first_day)
    teams = [
        TeamSpend(
            team=team,
            cost_usd=round(sum(each.cost_usd or 0 for each in items if each.team == team), 12),
            monthly_budget_usd=ledger.team(team).monthly_budget_usd,
        )
        for team in ([who.visible_team] if who.visible_team else sorted({each.team for each in items}))
    ]
    return MonthlyUsage(month=first_day.isoformat()[:7], teams=teams, items=items)


def _first_day(month: str) -> date:
    try:
        return date.fromisoformat(f"{month}-01")
    except ValueError:
        raise invalid(f"{month[:100]!r} is not a month.", "Write it like 2026-12.", path=("month",)) from None


ROUTES = [get_usage]
