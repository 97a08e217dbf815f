"""Finds the long prefixes that calls share, and lets one call put each into the provider's cache first.

Writing to a cache can cost more than a plain prompt, so a prefix that only one call has is left alone.
"""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from math import inf
from time import monotonic

from windvane.chassis.messages import utf8_length
from windvane.gateway.protocols.base import ProviderRequest

_MIN_BYTES = 4096  # About 1,024 tokens, below which most providers cache nothing.
_LIFETIME_S = 300  # After its last use, in the caches that forget soonest.
_MAX_WAIT_S = 60  # A prompt is cached once it has been read, however long its reply takes.
_MAX_FAILURES = 2  # Then the prompt itself may be at fault, and its calls should not fail one by one.
_MAX_MARKS = 3  # Providers take four, and `params.extra` may ask for one.
_MAX_PREFIXES = 10_000


@dataclass(slots=True)
class Prefix:
    last_message: int
    asked_at: float = -inf
    shared: bool = False
    cached_at: float = -inf
    failures: int = 0
    warming: asyncio.Event | None = None

    @property
    def is_cold(self) -> bool:
        return self.failures < _MAX_FAILURES and monotonic() - self.cached_at > _LIFETIME_S


class PromptCache:
    """What one replica knows of one provider's cache. It keeps hashes, and no text."""

    def __init__(self) -> None:
        self._prefixes: OrderedDict[int, Prefix] = OrderedDict()  # The least recently asked first.

    def note(self, request: ProviderRequest) -> list[Prefix]:
        """The long prefixes of a call that has just arrived, the shortest first."""
        found: list[Prefix] = []
        size = 0
        for index, message in enumerate(request.messages):
            size += utf8_length(message.content[:_MIN_BYTES])
            if size >= _MIN_BYTES and len(found) < _MAX_MARKS:
                found.append(self._note(request, index))
                size = 0
        return found

    def _note(self, request: ProviderRequest, last_message: int) -> Prefix:
        turns = request.messages[: last_message + 1]
        key = hash((request.model, *((m.role, m.content, *(i.url for i in m.images)) for m in turns)))
        prefix = self._prefixes.setdefault(key, Prefix(last_message))
        self._prefixes.move_to_end(key)
        if len(self._prefixes) > _MAX_PREFIXES:
            self._prefixes.popitem(last=False)
        now = monotonic()
        prefix.shared = now - max(prefix.asked_at, prefix.cached_at) < _LIFETIME_S
        prefix.asked_at = now
        return prefix


@asynccontextmanager
async def warmed(prefixes: list[Prefix]) -> AsyncIterator[None]:
    """Enter once each prefix is cached, or is this call's to warm. Leaving lets those go that wait for it."""
    ours: list[tuple[Prefix, asyncio.Event]] = []
    try:
        for prefix in prefixes:
            if ended := await _take_turn(prefix):
                ours += [(prefix, ended)]
        yield
    except Exception:
        for prefix, _ in ours:
            prefix.failures += 1
        raise
    else:
        for prefix in prefixes:
            prefix.cached_at, prefix.failures = monotonic(), 0
    finally:
        for prefix, ended in ours:
            prefix.warming = None
            ended.set()


async def _take_turn(prefix: Prefix) -> asyncio.Event | None:
    """The event to set, if it falls to this call to warm the prefix."""
    if prefix.warming:
        with suppress(TimeoutError):
            async with asyncio.timeout(_MAX_WAIT_S):
                while prefix.warming and prefix.is_cold:
                    await prefix.warming.wait()
    if prefix.warming or not prefix.is_cold:
        return None
    prefix.warming = asyncio.Event()
    return prefix.warming
