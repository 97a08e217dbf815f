"""Concurrency limits: how many calls may be in flight, in one replica or in all together."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress

from windvane.gateway.limits.rate_limit import LimitHooks
from windvane.gateway.store import DATABASE_ERRORS, Share

_RENEW_S = 0.2
_ROTATE_S = 2


class ConcurrencyLimit:
    """A limit that each replica has to itself."""

    def __init__(self, limit: int) -> None:
        self.in_flight = 0
        self._usable = limit

    def free(self, waiting: int) -> int:
        """How many calls may start now, given that `waiting` want to."""
        return self._usable - self.in_flight


def fair_share(limit: int, others: Sequence[Share], turn: int) -> int:
    """The most that a replica may use: an even part, and whatever the others do not want of theirs.

    What cannot be divided goes to the replicas whose `turn`, modulo their number, is lowest.
    """
    wants = sorted(other.wanted for other in others if other.wanted)
    left = limit
    while wants and wants[0] <= left // (len(wants) + 1):
        left -= wants.pop(0)
    part, rest = divmod(left, len(wants) + 1)
    return part + (turn % (len(wants) + 1) < rest)


class SharedConcurrencyLimit(ConcurrencyLimit):
    """A limit for all replicas. Each holds a share that follows its demand, and fills it without asking."""

    def __init__(self, name: str, limit: int, hooks: LimitHooks) -> None:
        super().__init__(0)
        self._name = name
        self._limit = limit
        self._hooks = hooks
        self._share = Share(wanted=0, held=0)
        self._demand = 0  # The highest since the last renewal.
        self._wants_more = asyncio.Event()

    def free(self, waiting: int) -> int:
        self._demand = max(self._demand, min(self.in_flight + waiting, self._limit))
        if self._demand > self._share.wanted:
            self._wants_more.set()
        return self._usable - self.in_flight

    async def sync_forever(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RENEW_S if any(self._share) else None):
                    await self._wants_more.wait()
            try:
                await self._renew()
            except DATABASE_ERRORS:
                self._usable = 0
                self._wants_more.set()
                self._hooks.on_database_lost(self)
                await asyncio.sleep(_RENEW_S)
            self._hooks.wake()

    async def _renew(self) -> None:
        usable = 0

        def decide(others: list[Share], rank: int) -> Share:
            nonlocal usable
            wanted, self._demand = max(self._demand, self.in_flight), 0
            unheld = self._limit - sum(other.held for other in others)
            turn = rank + int(time.time() / _ROTATE_S)
            usable = max(0, min(wanted, unheld, fair_share(self._limit, others, turn)))
            # Slots are given up here before the others can see it, and gained only after the commit.
            self._usable = min(self._usable, usable)
            self._share = Share(wanted, held=max(usable, self.in_flight))
            self._wants_more.clear()
            return self._share

        await self._hooks.store.change_share(self._name, decide)
        self._usable = usable
