"""Stated rate limits: requests or tokens a minute, for all replicas together."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from windvane.gateway.store import DATABASE_ERRORS, Store

_BURST_S = 0.3
_LEASE_S = 0.1  # The most that a replica takes at once, unless a single call needs more.
_POLL_S = 0.5  # Another replica may have given tokens back.


class LimitHooks(NamedTuple):
    """What a limit that is shared between replicas needs of its scheduler."""

    store: Store
    wake: Callable[[], None]
    on_database_lost: Callable[[object], None]


class SharedRateLimit:
    """A replica leases only what its waiting calls need, so one that dies takes nothing with it."""

    def __init__(self, name: str, per_minute: float, hooks: LimitHooks, *, counts_tokens: bool) -> None:
        self._name = name
        self._per_second = per_minute / 60
        self._hooks = hooks
        self._counts_tokens = counts_tokens
        self._leased = 0
        self._asked = 0
        self._owed = 0  # Tokens used beyond their reservation, or less than 0 for those to give back.
        self._changed = asyncio.Event()

    def allows(self, tokens: int, calls: int) -> bool:
        """Whether one call may start now. If not, a lease is sought for up to `calls` like it."""
        cost = tokens if self._counts_tokens else 1
        if self._leased >= cost:
            return True
        at_once = max(1, min(calls, int(_LEASE_S * self._per_second / cost)))
        # The largest request wins, or one model's small calls would starve another's large one.
        self._asked = max(self._asked, at_once * cost - self._leased)
        self._changed.set()
        return False

    def take(self, tokens: int) -> None:
        self._leased -= tokens if self._counts_tokens else 1

    def settle(self, reserved_tokens: int, used: int) -> None:
        if self._counts_tokens and used != reserved_tokens:
            self._owed += used - reserved_tokens
            self._changed.set()

    async def sync_forever(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            try:
                wait_s = await self._lease()
            except DATABASE_ERRORS:
                self._hooks.on_database_lost(self)
                wait_s = _POLL_S
            if wait_s:
                await self._wait(min(wait_s, _POLL_S))
            self._hooks.wake()

    async def _lease(self) -> float:
        owed, asked = self._owed, self._asked
        wait_s = await self._hooks.store.take_rate(
            self._name, owed_s=owed / self._per_second, asked_s=asked / self._per_second, burst_s=_BURST_S
        )
        self._owed -= owed
        self._leased += 0 if wait_s else asked
        self._asked = 0  # Calls that still wait will ask again when they are woken.
        if not self._owed:
            self._changed.clear()
        return wait_s

    async def _wait(self, seconds: float) -> None:
        """Sleep, but not while there are tokens to give back, since those shorten the wait."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._owed >= 0:
                    self._changed.clear()
                    await self._changed.wait()
        if self._owed:
            self._changed.set()
