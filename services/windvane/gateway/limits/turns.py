"""The order in which waiting calls start."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Hashable
from dataclasses import dataclass

_RETRIES = object()


@dataclass(slots=True, eq=False)
class Ticket:
    """One attempt's place in the queue."""

    caller: Hashable
    characters: int
    max_tokens: int | None
    admitted: asyncio.Future[None]
    sent_at: float = 0
    reserved: int = 0


class Turns:
    """Callers take turns of `stint` calls, so that a small batch does not wait behind a large one."""

    def __init__(self, stint: int) -> None:
        self._stint = stint
        self._served = 0
        self._count = 0
        self._lines: OrderedDict[Hashable, deque[Ticket]] = OrderedDict()

    def __len__(self) -> int:
        return self._count

    def add(self, ticket: Ticket, *, again: bool) -> None:
        """A call that comes `again` has had its wait, and goes first."""
        if again:
            ticket.caller = _RETRIES
        self._lines.setdefault(ticket.caller, deque()).append(ticket)
        self._count += 1

    def first(self) -> Ticket:
        return (self._lines.get(_RETRIES) or next(iter(self._lines.values())))[0]

    def pop_first(self) -> Ticket:
        ticket = self.first()
        self._served += 1
        if self._served >= self._stint:
            self._lines.move_to_end(ticket.caller)
            self._served = 0
        self.discard(ticket)
        return ticket

    def discard(self, ticket: Ticket) -> bool:
        """Whether it was waiting."""
        line = self._lines.get(ticket.caller)
        if line is None or ticket not in line:
            return False
        line.remove(ticket)
        self._count -= 1
        if not line:
            del self._lines[ticket.caller]
        return True
