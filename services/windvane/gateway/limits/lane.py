"""The calls to one model, and all that decides whether the first of them may start."""

from dataclasses import dataclass, field, replace

from windvane.gateway.failures import FailedAttemptError
from windvane.gateway.limits.outage import Outage
from windvane.gateway.limits.pace import LONGEST_WAIT_S, Pace
from windvane.gateway.limits.rates import SharedRate
from windvane.gateway.limits.slots import Slots
from windvane.gateway.limits.turns import Ticket, Turns

CHARACTERS_PER_TOKEN = 4

_UNKNOWN_REPLY_TOKENS = 1000
_NEWEST_WEIGHT = 0.1


@dataclass(slots=True)
class TokenGuess:
    """What a call will use: the worst case at first, and then what calls to this model have used."""

    per_character: float = 1 / CHARACTERS_PER_TOKEN
    reply: float | None = None

    def of(self, ticket: Ticket) -> int:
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
class Lane:
    slots: list[Slots]
    rates: list[SharedRate]
    waiting: Turns
    pace: Pace = field(default_factory=Pace)
    outage: Outage = field(default_factory=Outage)
    tokens: TokenGuess = field(default_factory=TokenGuess)

    def barrier(self, now: float) -> FailedAttemptError | None:
        """Why waiting here is of no use for now."""
        if self.outage.cause and (wait_s := self.outage.wait_s(now)) > 0:
            return replace(self.outage.cause, hint_s=wait_s, retryable=True, away=True)
        if (pause_s := self.pace.paused_until - now) > LONGEST_WAIT_S:
            return FailedAttemptError("upstream_rate_limited", "asked for a pause", "", True, pause_s)
        return None

    def admit_first(self, now: float, all_waiting: int) -> bool:
        """Take every limit for the first call, or none."""
        ticket = self.waiting.first()
        calls = len(self.waiting)
        # The provider's slots, and then the model's own if it has any. Each learns of its demand here.
        free = [slots.free(wanting) for slots, wanting in zip(self.slots, (all_waiting, calls), strict=False)]
        if min(free) <= 0:
            return False
        tokens = self.tokens.of(ticket) if self.rates else 0
        if not all(rate.allows(tokens, calls) for rate in self.rates):
            return False
        for slots in self.slots:
            slots.busy += 1
        for rate in self.rates:
            rate.take(tokens)
        self.pace.sent(now)
        self.outage.sent(now)
        ticket.sent_at, ticket.reserved = now, tokens
        self.waiting.pop_first().admitted.set_result(None)
        return True

    def settle(self, ticket: Ticket, used_tokens: int) -> None:
        for slots in self.slots:
            slots.busy -= 1
        for rate in self.rates:
            rate.settle(ticket.reserved, used_tokens)
