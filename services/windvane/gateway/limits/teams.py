"""What a team may call and spend, and the record of what it has spent."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime

from windvane.chassis.callers import Caller, caller
from windvane.chassis.database import outage_problem
from windvane.chassis.keys import Team
from windvane.chassis.settings import Settings
from windvane.gateway.providers_file import LOCAL
from windvane.gateway.store import DATABASE_ERRORS, SpendKey, SpendTotals, Store
from windvane_api.generations import Price, Usage
from windvane_api.problems import ProblemError, invalid

BUDGET_SPENT = "team_budget_spent"

_WRITE_EVERY_S = 0.25  # For teams without a budget, whose calls wait for no write.
_ROUNDING_USD = 1e-9
_NOTHING = SpendTotals(0, 0, 0, None)


def this_month() -> date:
    now = datetime.now(UTC)
    return date(now.year, now.month, 1)


class Ledger:
    """One task writes what was spent and reads the teams' totals, for all who wait at that moment."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._totals: dict[SpendKey, SpendTotals] = {}
        self._unwritten: set[SpendKey] = set()
        self._waiting: list[tuple[str, asyncio.Future[float]]] = []
        self._wanted = asyncio.Event()

    def team(self, name: str) -> Team:
        return self._settings.keys_file().team(name)

    def require_allowed(self, model: str) -> Team:
        """Returns the caller's team."""
        name, listed = caller().team, self._settings.keys_file()
        if self._settings.keys_path and not listed.has_team(name):
            cause, remedy = f"The team {name!r} is not in the keys file.", "Have it added again."
            raise ProblemError.of(403, "model_not_allowed", cause, remedy, retryable=False)
        if not (team := listed.team(name)).allows(model):
            allowed = ", ".join(team.models or ()) or "none"
            cause = f"The team {name!r} may not call {model}. Its models are: {allowed}."
            remedy = "Choose another, or have it added in the keys file."
            raise ProblemError.of(403, "model_not_allowed", cause, remedy, retryable=False)
        return team

    def account(self, model: str, price: Price | None) -> "Account":
        """That of the present caller. Refuses a model that its team may not call."""
        who, team = caller(), self.require_allowed(model)
        may_cost = not model.startswith(f"{LOCAL}/")
        if team.monthly_budget_usd is not None and price is None and may_cost:
            cause = f"{model} has no price, so it cannot be held to the budget of the team {who.team!r}."
            raise invalid(cause, "Have it given a `price` in the providers file.", code="unpriced_model")
        return Account(self, who, model, price, team.monthly_budget_usd is not None and may_cost)

    def add(self, who: Caller, model: str, usage: Usage, cost_usd: float | None) -> None:
        key = SpendKey(this_month(), who.team, who.name or "", model)
        before = self._totals.get(key, _NOTHING)
        self._totals[key] = SpendTotals(
            before.calls + 1,
            before.input_tokens + usage.input_tokens,
            before.output_tokens + usage.output_tokens,
            before.cost_usd if cost_usd is None else (before.cost_usd or 0) + cost_usd,
        )
        self._unwritten.add(key)

    async def spent_usd(self, team: str) -> float:
        """This month on all replicas, once all that this one knows of is written."""
        spent: asyncio.Future[float] = asyncio.get_running_loop().create_future()
        self._waiting.append((team, spent))
        self._wanted.set()
        return await spent

    async def write_forever(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_WRITE_EVERY_S):
                    await self._wanted.wait()
            self._wanted.clear()
            await self.write()

    async def write(self) -> None:
        waiting, self._waiting = self._waiting, []
        changed = {key: self._totals[key] for key in self._unwritten}
        try:
            if changed:
                await self._store.save_spend(changed)
                self._unwritten -= {key for key, totals in changed.items() if self._totals[key] is totals}
            teams = {team for team, _ in waiting}
            spent = await self._store.team_costs(this_month(), teams) if teams else {}
        except DATABASE_ERRORS as error:
            for _, future in waiting:
                if not future.done():
                    future.set_exception(outage_problem(error))
        else:
            for team, future in waiting:
                if not future.done():
                    future.set_result(spent.get(team, 0))


@dataclass(slots=True)
class Account:
    """Where the cost of one call goes."""

    ledger: Ledger
    caller: Caller
    model: str
    price: Price | None
    has_budget: bool

    async def require_budget(self) -> None:
        if not self.has_budget:
            return
        team = self.caller.team
        spent_usd, budget_usd = await self.ledger.spent_usd(team), self.ledger.team(team).monthly_budget_usd
        if budget_usd is not None and spent_usd >= budget_usd - _ROUNDING_USD:
            cause = f"The team {team!r} has spent ${spent_usd:.6g} of its monthly budget of ${budget_usd:g}."
            remedy = "Have `monthly_budget_usd` raised in the keys file, or wait for the next month."
            raise ProblemError.of(402, BUDGET_SPENT, cause, remedy, retryable=False)

    def book(self, usage: Usage) -> None:
        self.ledger.add(self.caller, self.model, usage, self.price.cost_usd(usage) if self.price else None)

    async def settle(self) -> None:
        """The caller's next call may go to another replica, which must know of this one by then."""
        if self.has_budget:
            with suppress(ProblemError):  # An answer that is paid for is given all the same.
                await self.ledger.spent_usd(self.caller.team)
