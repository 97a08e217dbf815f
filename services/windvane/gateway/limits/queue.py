"""One provider's queue. Its models take turns, as far as the limits of each allow."""

import asyncio
from time import monotonic

from windvane.gateway.limits.lane import Lane
from windvane.gateway.limits.rates import SharedRate
from windvane.gateway.limits.slots import SharedSlots, Slots
from windvane.gateway.limits.turns import Ticket, Turns
from windvane.gateway.providers_file import Limits, ProviderEntry
from windvane.gateway.store import Store, database_away
from windvane_api.problems import ProblemError

DEFAULT_CONCURRENCY = 64
DEFAULT_MAX_WAITING = 10_000

_DESK_STINT = 50  # A server with one model in memory and one prompt in its cache is slowed by each change.
# Calls that start in one pass of the event loop end in one, and each then waits for all the others before
# its connection is used again. Starting a few at a time breaks such a convoy up.
_STARTS_A_PASS = 4
_MOST_LANES = 500  # Callers choose model names, so what is kept for each name has a bound.


class Queue:
    def __init__(self, provider: str, entry: ProviderEntry, store: Store, *, shared: bool) -> None:
        """A provider that is not `shared` runs beside each replica, which has its concurrency to itself."""
        self.waiting = 0
        self.gates: list[Slots | SharedRate] = []
        self._provider = provider
        self._max_waiting = entry.max_waiting or DEFAULT_MAX_WAITING
        self._store = store
        self._shared = shared
        self._alarm: asyncio.TimerHandle | None = None
        self._stint = _DESK_STINT if entry.one_model_at_a_time else 1
        self._served = 0
        self._started_this_pass = 0
        self._occupied: dict[Lane, None] = {}  # In the order of their turns.
        self._slots, self._rates = self._gates(provider, entry.limits or Limits())
        self._slots = self._slots or [Slots(default_concurrency(entry))]
        self._passing: dict[str, Lane] = {}
        self._listed: dict[str, Lane] = {}
        for model, listed in (entry.models or {}).items():
            slots, rates = self._gates(f"{provider}/{model}", listed.limits)
            self._listed[model] = Lane(self._slots + slots, rates + self._rates, Turns(self._stint))

    @property
    def in_flight(self) -> int:
        return self._slots[0].busy

    def lane(self, model: str) -> Lane:
        lane = self._listed.get(model) or self._passing.get(model)
        if lane is None:
            if len(self._passing) >= _MOST_LANES:
                del self._passing[next(iter(self._passing))]
            lane = self._passing[model] = Lane(self._slots, self._rates, Turns(self._stint))
        return lane

    async def enter(self, lane: Lane, ticket: Ticket, *, again: bool) -> None:
        """Wait for the ticket's turn, then `leave`. A call that comes `again` is never turned away."""
        if self.waiting >= self._max_waiting and not again:
            raise self._full()
        lane.waiting.add(ticket, again=again)
        self.waiting += 1
        self._occupied[lane] = None
        self._admit()
        try:
            await ticket.admitted
        except asyncio.CancelledError:
            if ticket.sent_at:
                self.leave(lane, ticket, used_tokens=0)
            elif lane.waiting.discard(ticket):
                self.waiting -= 1
            raise

    def leave(self, lane: Lane, ticket: Ticket, used_tokens: int) -> None:
        lane.settle(ticket, used_tokens)
        self._admit()

    def _admit(self) -> None:
        now = monotonic()
        while self._started_this_pass < _STARTS_A_PASS or self.waiting == 1:
            moved = next((lane for lane in list(self._occupied) if self._admit_one(lane, now)), None)
            if moved is None:
                return
            self._served += 1
            if self._served % self._stint == 0:
                self._occupied[moved] = self._occupied.pop(moved)

    def _admit_one(self, lane: Lane, now: float) -> bool:
        """Whether the lane has moved."""
        if not lane.waiting:
            del self._occupied[lane]
            return False
        if lane.waiting.first().admitted.cancelled():
            lane.waiting.pop_first()
        elif barrier := lane.barrier(now):
            lane.waiting.pop_first().admitted.set_exception(barrier)
        elif (wait_s := lane.pace.wait_s(now)) > 0:
            self._wake_in(wait_s)
            return False
        elif not lane.admit_first(now, self.waiting):
            return False
        else:
            self._count_start()
        self.waiting -= 1
        return True

    def _count_start(self) -> None:
        if not self._started_this_pass:
            asyncio.get_running_loop().call_soon(self._next_pass)
        self._started_this_pass += 1

    def _next_pass(self) -> None:
        self._started_this_pass = 0
        self._admit()

    def _wake_in(self, wait_s: float) -> None:
        loop = asyncio.get_running_loop()
        if self._alarm is None or self._alarm.when() > loop.time() + wait_s + 0.002:
            if self._alarm:
                self._alarm.cancel()
            self._alarm = loop.call_later(max(wait_s, 0.001), self._ring)

    def _ring(self) -> None:
        self._alarm = None
        self._admit()

    def _send_away(self, gate: object) -> None:
        """Without the database, a shared limit cannot be kept."""
        for lane in self._occupied:
            while lane.waiting and gate in (*lane.slots, *lane.rates):
                self.waiting -= 1
                if not (admitted := lane.waiting.pop_first().admitted).cancelled():
                    admitted.set_exception(database_away())

    def _gates(self, name: str, limits: Limits) -> tuple[list[Slots], list[SharedRate]]:
        callbacks = (self._admit, self._send_away)
        slots: list[Slots] = []
        if limit := limits.concurrency:
            slots = [SharedSlots(name, limit, self._store, *callbacks) if self._shared else Slots(limit)]
        rates = [
            SharedRate(f"{unit} {name}", limit, self._store, *callbacks, counts_tokens=unit == "tokens")
            for unit, limit in (
                ("tokens", limits.tokens_per_minute),
                ("requests", limits.requests_per_minute),
            )
            if limit
        ]
        self.gates += [*slots, *rates]
        return slots, rates

    def _full(self) -> ProblemError:
        detail = (
            f"The queue of the provider {self._provider!r} is full: the limit is {self._max_waiting:,} "
            "waiting calls. Try again shortly, or raise its `max_waiting`."
        )
        return ProblemError.of(429, "queue_full", detail, retryable=True, retry_after_s=1)


def default_concurrency(entry: ProviderEntry) -> int:
    """For a provider that states none. It leaves room for what its models state."""
    stated = (model.limits.concurrency or 0 for model in (entry.models or {}).values())
    return max(DEFAULT_CONCURRENCY, sum(stated))
