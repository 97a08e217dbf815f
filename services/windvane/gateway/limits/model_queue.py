"""One model's waiting calls, in a fair order, and the limits that the first of them must pass."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from windvane.gateway.limits.adaptive_rate import MAX_WAIT_S
from windvane.gateway.limits.bytes_in_flight import BytesInFlight
from windvane.gateway.limits.circuit_breaker import CircuitBreaker
from windvane.gateway.limits.concurrency import ConcurrencyLimit
from windvane.gateway.limits.pacer import Pacer
from windvane.gateway.limits.rate_limit import SharedRateLimit
from windvane.gateway.protocols.errors import ProviderError

_RETRIES = object()

CHARACTERS_PER_TOKEN = 4

_UNKNOWN_REPLY_TOKENS = 1000
_NEWEST_WEIGHT = 0.1


@dataclass(slots=True, eq=False)
class Ticket:
    """One attempt's place in the queue."""

    caller: Hashable
    characters: int
    size: int  # The bytes of its prompt.
    max_tokens: int | None
    admitted: asyncio.Future[None]
    sent_at: float = 0
    moment: float | None = None  # Of the learnt rate.
    reserved_tokens: int = 0


class FairQueue:
    """Callers take turns of `quantum` calls, so that a small batch does not wait behind a large one."""

    def __init__(self, quantum: int) -> None:
        self._quantum = quantum
        self._served = 0
        self._count = 0
        self._by_caller: OrderedDict[Hashable, deque[Ticket]] = OrderedDict()

    def __len__(self) -> int:
        return self._count

    def add(self, ticket: Ticket, *, is_retry: bool) -> None:
        """A retry has had its wait, and goes first."""
        if is_retry:
            ticket.caller = _RETRIES
        self._by_caller.setdefault(ticket.caller, deque()).append(ticket)
        self._count += 1

    def first(self) -> Ticket:
        return (self._by_caller.get(_RETRIES) or next(iter(self._by_caller.values())))[0]

    def pop_first(self) -> Ticket:
        ticket = self.first()
        self._served += 1
        if self._served >= self._quantum:
            self._by_caller.move_to_end(ticket.caller)
            self._served = 0
        self.discard(ticket)
        return ticket

    def discard(self, ticket: Ticket) -> bool:
        """Whether it was waiting."""
        tickets = self._by_caller.get(ticket.caller)
        if tickets is None or ticket not in tickets:
            return False
        tickets.remove(ticket)
        self._count -= 1
        if not tickets:
            del self._by_caller[ticket.caller]
        return True


@dataclass(slots=True)
class TokenEstimator:
    """What a call will use: the worst case at first, and then what calls to this model have used."""

    per_character: float = 1 / CHARACTERS_PER_TOKEN
    reply: float | None = None

    def estimate(self, ticket: Ticket) -> int:
        reply = ticket.max_tokens or _UNKNOWN_REPLY_TOKENS
        if self.reply is not None:
            reply = min(round(self.reply), ticket.max_tokens or round(self.reply))
        return round(ticket.characters * self.per_character) + reply + 1

    def learn(self, ticket: Ticket, input_tokens: int, output_tokens: int) -> None:
        weight = 1 if self.reply is None else _NEWEST_WEIGHT
        # A short prompt is mostly its template, which says nothing about a long one.
        per_character = min(input_tokens / max(ticket.characters, 1), 1)
        self.per_character += weight * (per_character - self.per_character)
        rest = input_tokens + output_tokens - ticket.characters * per_character
        self.reply = (self.reply or 0) + weight * (rest - (self.reply or 0))


@dataclass(slots=True, eq=False)
class ModelQueue:
    model: str
    slots: list[ConcurrencyLimit]
    rates: list[SharedRateLimit]
    memory: BytesInFlight
    waiting: FairQueue
    pacer: Pacer = field(default_factory=Pacer)
    breaker: CircuitBreaker = field(default_factory=CircuitBreaker)
    token_estimator: TokenEstimator = field(default_factory=TokenEstimator)

    def fail_fast_error(self, now: float) -> ProviderError | None:
        """The error for queued calls while the circuit is open, or the provider asks for a long pause."""
        if self.breaker.cause and (wait_s := self.breaker.wait_s(now)) > 0:
            return replace(self.breaker.cause, retry_after_s=wait_s, should_retry=None, server_down=True)
        if (pause_s := self.pacer.paused_until - now) > MAX_WAIT_S:
            return ProviderError("upstream_rate_limited", "asked for a pause", retry_after_s=pause_s)
        return None

    def has_room(self, all_waiting: int) -> bool:
        """Whether the first call fits beside those in flight."""
        # The provider's slots, and then the model's own if it has any. Each learns of its demand here.
        free = self.slots[0].free(all_waiting)
        for own in self.slots[1:]:
            free = min(free, own.free(len(self.waiting)))
        return free > 0 and self.memory.allows(self.waiting.first().size)

    def admit_first(self, now: float) -> bool:
        """Take every limit for the first call, or none. It has room, and the pacer lets it go."""
        ticket = self.waiting.first()
        tokens = self.token_estimator.estimate(ticket) if self.rates else 0
        if self.rates and not all(rate.allows(tokens, len(self.waiting)) for rate in self.rates):
            return False
        for slots in self.slots:
            slots.in_flight += 1
        for rate in self.rates:
            rate.take(tokens)
        self.memory.take(ticket.size)
        self.breaker.sent(now)
        ticket.sent_at, ticket.moment, ticket.reserved_tokens = now, self.pacer.sent(now), tokens
        self.waiting.pop_first().admitted.set_result(None)
        return True

    def settle(self, ticket: Ticket, used_tokens: int) -> None:
        self.memory.give_back(ticket.size)
        for slots in self.slots:
            slots.in_flight -= 1
        for rate in self.rates:
            rate.settle(ticket.reserved_tokens, used_tokens)
