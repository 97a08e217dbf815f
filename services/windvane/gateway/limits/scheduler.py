"""Admits one provider's calls. Its models take turns, as far as the limits of each allow."""

import asyncio
from math import inf
from time import monotonic

from windvane.chassis.database import outage_problem
from windvane.gateway.limits.bytes_in_flight import BytesInFlight
from windvane.gateway.limits.concurrency import ConcurrencyLimit, SharedConcurrencyLimit
from windvane.gateway.limits.learnt_rates import LearntRates
from windvane.gateway.limits.model_queue import FairQueue, ModelQueue, Ticket
from windvane.gateway.limits.rate_limit import LimitHooks, SharedRateLimit
from windvane.gateway.providers_file import Limits, ProviderEntry
from windvane.gateway.store import Store
from windvane_api.problems import ProblemError

DEFAULT_CONCURRENCY = 64
DEFAULT_MAX_WAITING = 10_000

# A server with one model in memory and one prompt in its cache is slowed by each change.
_ONE_MODEL_QUANTUM = 50
_MAX_UNLISTED_QUEUES = 500  # Callers choose model names, so what is kept for each name has a bound.


class Scheduler:
    def __init__(self, provider: str, entry: ProviderEntry, store: Store, *, shared: bool) -> None:
        """A provider that is not `shared` runs beside each replica, which has its concurrency to itself."""
        self.waiting = 0
        self._provider = provider
        self._max_waiting = entry.max_waiting or DEFAULT_MAX_WAITING
        self._hooks = LimitHooks(store, self._admit, self._fail_waiting)
        self._learnt_rates = LearntRates(provider, self._hooks)
        self.shared_limits: list[SharedConcurrencyLimit | SharedRateLimit | LearntRates] = [
            self._learnt_rates
        ]
        self._memory = BytesInFlight()
        self._shared = shared
        self._timer: asyncio.TimerHandle | None = None
        self._quantum = _ONE_MODEL_QUANTUM if entry.one_model_at_a_time else 1
        self._served = 0
        self._active: dict[ModelQueue, None] = {}  # In the order of their turns.
        self._slots, self._rates = self._make_limits(provider, entry.limits or Limits())
        self._slots = self._slots or [ConcurrencyLimit(default_concurrency(entry))]
        self._unlisted: dict[str, ModelQueue] = {}
        self._listed: dict[str, ModelQueue] = {}
        for model, listed in (entry.models or {}).items():
            slots, rates = self._make_limits(f"{provider}/{model}", listed.limits)
            self._listed[model] = self._make_queue(model, self._slots + slots, rates + self._rates)

    @property
    def in_flight(self) -> int:
        return self._slots[0].in_flight

    def queue_for(self, model: str) -> ModelQueue:
        queue = self._listed.get(model) or self._unlisted.get(model)
        if queue is None:
            if len(self._unlisted) >= _MAX_UNLISTED_QUEUES:
                del self._unlisted[next(iter(self._unlisted))]
            queue = self._unlisted[model] = self._make_queue(model, self._slots, self._rates)
        return queue

    async def acquire(self, queue: ModelQueue, ticket: Ticket, *, is_retry: bool) -> None:
        """Wait for the ticket's turn, then `release`. A retry is let in even if the queue is full."""
        if self.waiting >= self._max_waiting and not is_retry:
            raise self._queue_full()
        queue.waiting.add(ticket, is_retry=is_retry)
        self.waiting += 1
        self._active[queue] = None
        self._admit()
        try:
            await ticket.admitted
        except asyncio.CancelledError:
            if ticket.sent_at:
                self.release(queue, ticket, used_tokens=0)
            elif queue.waiting.discard(ticket):
                self.waiting -= 1
            raise

    def release(self, queue: ModelQueue, ticket: Ticket, used_tokens: int) -> None:
        queue.settle(ticket, used_tokens)
        self._learnt_rates.exchange_soon(queue.model, queue.pacer)
        self._admit()

    def _admit(self) -> None:
        now = monotonic()
        while True:
            for moved in list(self._active):
                if self._admit_one(moved, now):
                    break
            else:
                return
            self._served += 1
            if self._served % self._quantum == 0:
                self._active[moved] = self._active.pop(moved)

    def _admit_one(self, queue: ModelQueue, now: float) -> bool:
        """Whether a call has left the queue."""
        if not queue.waiting:
            del self._active[queue]
            return False
        if queue.waiting.first().admitted.cancelled():
            queue.waiting.pop_first()
        elif error := queue.fail_fast_error(now):
            queue.waiting.pop_first().admitted.set_exception(error)
        elif not (queue.has_room(self.waiting) and self._is_due(queue, now) and queue.admit_first(now)):
            return False
        self.waiting -= 1
        return True

    def _is_due(self, queue: ModelQueue, now: float) -> bool:
        wait_s = queue.pacer.wait_s(now, len(queue.waiting), self._hooks.store.live_replicas)
        if wait_s == inf:
            self._learnt_rates.exchange_soon(queue.model, queue.pacer)
        elif wait_s > 0:
            self._wake_in(wait_s)
        return wait_s <= 0

    def _wake_in(self, wait_s: float) -> None:
        loop = asyncio.get_running_loop()
        if self._timer is None or self._timer.when() > loop.time() + wait_s + 0.002:
            if self._timer:
                self._timer.cancel()
            self._timer = loop.call_later(max(wait_s, 0.001), self._on_timer)

    def _on_timer(self) -> None:
        self._timer = None
        self._admit()

    def _fail_waiting(self, limit: object) -> None:
        """Without the database, a shared limit cannot be kept."""
        for queue in self._active:
            while queue.waiting and limit in (*queue.slots, *queue.rates):
                self.waiting -= 1
                if not (admitted := queue.waiting.pop_first().admitted).cancelled():
                    admitted.set_exception(outage_problem())

    def _make_queue(
        self, model: str, slots: list[ConcurrencyLimit], rates: list[SharedRateLimit]
    ) -> ModelQueue:
        return ModelQueue(model, slots, rates, self._memory, FairQueue(self._quantum))

    def _make_limits(self, name: str, limits: Limits) -> tuple[list[ConcurrencyLimit], list[SharedRateLimit]]:
        rates = [
            SharedRateLimit(f"{unit} {name}", limit, self._hooks, counts_tokens=unit == "tokens")
            for unit in ("tokens", "requests")
            if (limit := getattr(limits, f"{unit}_per_minute"))
        ]
        self.shared_limits += rates
        if not limits.concurrency:
            return [], rates
        if not self._shared:
            return [ConcurrencyLimit(limits.concurrency)], rates
        self.shared_limits.append(slots := SharedConcurrencyLimit(name, limits.concurrency, self._hooks))
        return [slots], rates

    def _queue_full(self) -> ProblemError:
        cause = (
            f"The queue of the provider {self._provider!r} is full: "
            f"the limit is {self._max_waiting:,} waiting calls."
        )
        remedy = "Try again shortly, or raise its `max_waiting`."
        return ProblemError.of(429, "queue_full", cause, remedy, retryable=True, retry_after_s=1)


def default_concurrency(entry: ProviderEntry) -> int:
    """For a provider that states none. It leaves room for what its models state."""
    stated = (model.limits.concurrency or 0 for model in (entry.models or {}).values())
    return max(DEFAULT_CONCURRENCY, sum(stated))
