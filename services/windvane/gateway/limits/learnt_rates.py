"""Keeps the pacers of one provider's models in step with the rates that all replicas share."""

import asyncio
from contextlib import suppress
from time import monotonic
from weakref import WeakKeyDictionary

import msgspec

from windvane.gateway.limits.adaptive_rate import LearntRate
from windvane.gateway.limits.pacer import FORGET_S, Pacer
from windvane.gateway.limits.rate_limit import LimitHooks
from windvane.gateway.store import DATABASE_ERRORS

_PATIENCE_S = 2
_ALONE_S = 5


class LearntRates:
    """While the database is away, a replica goes on alone from what it last knew."""

    def __init__(self, provider: str, hooks: LimitHooks) -> None:
        self._provider = provider
        self._hooks = hooks
        self._due: asyncio.Queue[str] = asyncio.Queue()
        self._pacers: dict[str, Pacer] = {}
        self._last_known = WeakKeyDictionary[Pacer, LearntRate]()
        self._clock_offset_s = 0.0
        self._alone_until = 0.0

    def exchange_soon(self, model: str, pacer: Pacer) -> None:
        if pacer.has_news and model not in self._pacers:
            self._pacers[model] = pacer
            self._due.put_nowait(model)

    async def sync_forever(self) -> None:
        while True:
            model = await self._due.get()
            pacer = self._pacers[model]
            await self._exchange(model, pacer)
            del self._pacers[model]
            self.exchange_soon(model, pacer)
            self._hooks.wake()

    async def _exchange(self, model: str, pacer: Pacer) -> None:
        def change(stored: bytes | None, shared_now: float) -> bytes:
            self._clock_offset_s = shared_now - monotonic()
            rate = LearntRate()
            with suppress(msgspec.ValidationError):  # Another version's is learnt again.
                rate = msgspec.json.decode(stored or b"{}", type=LearntRate)
            return msgspec.json.encode(self._apply(pacer, rate))

        if monotonic() > self._alone_until:
            try:
                async with asyncio.timeout(_PATIENCE_S):
                    name = f"learnt {self._provider}/{model}"
                    await self._hooks.store.change_learnt_rate(name, change)
                return
            except (*DATABASE_ERRORS, TimeoutError):
                self._alone_until = monotonic() + _ALONE_S
        self._apply(pacer, self._last_known.get(pacer) or LearntRate())

    def _apply(self, pacer: Pacer, rate: LearntRate) -> LearntRate:
        now = monotonic()
        shared_now = now + self._clock_offset_s
        rate = self._last_known[pacer] = rate if shared_now - rate.next_at < FORGET_S else LearntRate()
        rate.next_at = rate.next_at or shared_now
        pacer.exchange(rate, shared_now, now)
        return rate
