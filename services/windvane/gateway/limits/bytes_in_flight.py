"""Bounds the memory of a replica's calls in flight. Each holds its whole prompt until it is answered."""

from weakref import WeakSet

from windvane_api import limits

_MOST_BYTES = 48 * limits.MIB
_SHORT_BYTES = 16_384  # The limits on concurrency are enough for these.


class BytesInFlight:
    """One provider's. Those with long prompts under way get even parts, so a slow one holds up no other."""

    _busy: "WeakSet[BytesInFlight]" = WeakSet()

    def __init__(self) -> None:
        self._held = 0

    def allows(self, size: int) -> bool:
        return size < _SHORT_BYTES or not self._held or self._held + size <= _MOST_BYTES / len(self._busy)

    def take(self, size: int) -> None:
        if size >= _SHORT_BYTES:
            self._held += size
            self._busy.add(self)

    def give_back(self, size: int) -> None:
        if size >= _SHORT_BYTES:
            self._held -= size
            if not self._held:
                self._busy.discard(self)
